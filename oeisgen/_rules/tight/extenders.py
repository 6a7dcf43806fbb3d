"""The tight loop of a recurrence."""

from contextlib import suppress

from oeisgen._formulas.tree import ONE, N, Node
from oeisgen._rules.algebra import affine, negative, whole
from oeisgen._rules.kinds import UNDEFINED, Term
from oeisgen._rules.reference import History
from oeisgen._rules.scalar import Scalar, as_term
from oeisgen._rules.shortcuts import DeclinedError, Extender
from oeisgen._rules.tight import runtime
from oeisgen._rules.tight.code import Coder, Names
from oeisgen._rules.tight.functions import TOO_MUCH, defined, words_of
from oeisgen._rules.tight.loops import loop_code

_MOST_RECENT = 3  # terms that are kept in the variables t1, t2, ...
_SOURCE = """
def function(stop, max_bits):
    terms, first = history.terms, history.first
    append = terms.append
    {load}
    for n in range(first + len(terms), stop):
        {shift}
        append(t1)
        {check}
"""


def extender(rule: Term, history: History) -> Extender | None:
    """For a recursive rule. A helper's recursion stays shallow only in the one plain evaluator."""
    if rule.scope.helpers:
        return None
    writer = _Writer(rule, history)
    try:
        function = defined(writer.coder, writer.source())
    except TOO_MUCH:
        return None

    def extend(stop: int, max_bits: int) -> None:
        with suppress(ArithmeticError, IndexError):  # the latter for a term that is not there
            function(stop, max_bits)

    words = words_of(writer.coder, "in a tight loop over the list of earlier terms")
    return Extender(words, extend)


class _Writer:
    def __init__(self, rule: Term, history: History) -> None:
        self._rule, self._history, self._recent = rule, history, 0
        self._outside = Scalar(rule.scope).compile(rule.outside)
        unused = runtime.Unused(lambda: history.terms)
        self.coder = Coder(Scalar(rule.scope, self._own, unused), loop_code)
        self.coder.own, self.coder.unused = self._code_of_term, unused

    def source(self) -> str:
        text, namespace = self.coder.whole(self._rule.body, {N.name: "n"}), self.coder.namespace
        has_only_ints = all(each == self._own for each in namespace.values())
        namespace["history"] = self._history
        recent = [f"t{i}" for i in range(1, self._recent + 1)]
        values = [text if has_only_ints else f"int({text})", *recent[:-1]]
        grows_slowly = has_only_ints and "*" not in text
        return _SOURCE.format(
            load="; ".join(f"{name} = terms[-{name[1:]}]" for name in recent),
            shift=f"{', '.join(recent or ['t1'])} = {', '.join(values)}",
            check="" if grows_slowly else "if t1.bit_length() > max_bits: return",
        )

    def _own(self, m: int) -> int:
        rule, history = self._rule, self._history
        if m < rule.offset and rule.outside != UNDEFINED:
            return as_term(self._outside({N.name: int(m)}))
        if not history.first <= m < history.stop:
            raise DeclinedError
        return history.terms[m - history.first]

    def _code_of_term(self, call: Node, names: Names) -> str:
        coder, [index] = self.coder, call.operands
        pair = affine(index, N) if names.get(N.name) == "n" else None
        distance = negative(pair[1]) if pair and pair[0] == ONE else None
        if distance is not None and (fixed := whole(distance) or 0) > 0:
            if fixed > _MOST_RECENT:
                return f"terms[-{fixed:#x}]"
            self._recent = max(self._recent, fixed)
            return f"t{fixed}"
        if not coder.may_bind:
            return coder.call(self._own, coder.whole(index, names))
        i = coder.fresh_name()
        if distance is not None and self._rule.outside == UNDEFINED:
            test, other = f"({i} := {coder.whole(distance, names)}) > 0", f"n - {i}"
            return f"(terms[-{i}] if {test} else {coder.call(self._own, other)})"
        test, other = f"({i} := {coder.whole(index, names)} - first) >= 0", f"{i} + first"
        return f"(terms[{i}] if {test} else {coder.call(self._own, other)})"
