"""The method of a rule that uses its own terms."""

from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any

from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.integers import brief
from oeisgen._numbers.packed import Words
from oeisgen._rules.faults import FAULTS, SpotCheck, at_term, explained
from oeisgen._rules.independent import PLAINLY
from oeisgen._rules.kinds import Term
from oeisgen._rules.reference import History, PlainTerms
from oeisgen._rules.rule import Plan
from oeisgen._sequence import plain_data
from oeisgen._sequence.method import Batch, Order
from oeisgen._sequence.streams import SavedState, Streamed

_WORTH_NUMPY = 2**14  # terms in a batch
_SAVE_SECONDS = 0.25  # between two states, at least
_SECONDS_PER_SAVED_TERM = 2e-5  # or computing the terms again is about as quick as reading them


@dataclass(eq=False, repr=False)
class _Recurrence(Streamed):
    """Its state is the terms that later ones may need."""

    rule: Term
    _saved: SavedState | None = field(default=None, init=False)
    _saved_at: float = field(default=0.0, init=False)

    def saved_state(self, n: int) -> SavedState | None:
        terms = self._history.terms
        is_due = monotonic() - self._saved_at > _SAVE_SECONDS + _SECONDS_PER_SAVED_TERM * len(terms)
        if is_due and self._history.stop == n + 1 and not self.rule.scope.helpers:
            self._saved, self._saved_at = (n, plain_data.dumps(list(terms))), monotonic()
        return self._saved

    def _open(self, n: int, saved: SavedState | None) -> int:
        from oeisgen._rules.tight.extenders import extender

        rule = self.rule
        self._saved = saved if saved and saved[0] < n else None
        self._history: History = History(rule.offset, list(rule.first))
        start = rule.offset
        if self._saved:
            terms, start = plain_data.loads(self._saved[1]), self._saved[0] + 1
            self._history = History(start - len(terms), terms)
        if rule.look_back is None:
            self._history.pack()
        self._plain, self._extender = PlainTerms(rule, self._history), extender(rule, self._history)
        self._check, self._look_back = SpotCheck(self.name), rule.look_back
        self._saved_at = monotonic()
        return start

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        history, began = self._history, monotonic()
        try:
            self._extend(order, due)
        finally:
            stop = min(history.stop, order.stop)
            terms = history.terms[order.start - history.first : stop - history.first]
            batch.values = found = _for_output(terms)
            batch.stop = order.start + len(terms)
        if self._extender and terms and self._check.is_due(monotonic() - began):
            batch.values, batch.stop = [], order.start  # until they have been checked
            self._check.compare(f"n = {stop - 1}", terms[-1], partial(self._plain.term, stop - 1))
            batch.values, batch.stop = found, stop
        if self._look_back is not None and (old := stop - history.first - self._look_back) > 0:
            del history.terms[:old]
            history.first += old

    def _extend(self, order: Order, due: float) -> None:
        history = self._history
        while (n := history.stop) < order.stop:
            if self._extender:
                with suppress(*FAULTS):
                    self._extender.extend(order.stop, order.max_bits)
            if history.stop == n:
                try:
                    history.append(self._plain.term(n))
                except FAULTS as error:
                    raise explained(error, self.name, f"n = {brief(n)}") from None
            if monotonic() > due or history.terms[-1].bit_length() > order.max_bits:
                return


def _for_output(terms: Sequence[int]) -> Sequence[int]:
    if not isinstance(terms, array) or len(terms) < _WORTH_NUMPY:
        return list(terms)
    import numpy as np

    return Words(np.frombuffer(terms, np.int64))


def recurrence_plan(name: str, rule: Term) -> Plan:
    def explain() -> str:
        from oeisgen._rules.tight.extenders import extender

        found = extender(rule, History(rule.offset, list(rule.first)))
        return found.words if found else f"in order, {PLAINLY}"

    method = _Recurrence(name, at_term, None, rule)
    method.settings = patiently
    return Plan(method, explain)
