"""Terms, cells and verdicts by the plain evaluator, with the recursion that a rule may need."""

from array import array
from collections.abc import Callable, MutableSequence
from contextlib import suppress
from dataclasses import dataclass, field

from oeisgen._errors import LimitError
from oeisgen._formulas.errors import BeforeStartError
from oeisgen._formulas.tree import N
from oeisgen._formulas.values.operations import floor, integer, sign
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndefinedError
from oeisgen._rules.kinds import UNDEFINED, Cell, Condition, Term
from oeisgen._rules.scalar import Scalar, as_term

Index = tuple[int, ...]

_DEEPEST = 10**5  # terms that wait for one another
_MOST_KEPT = 10**6  # terms beyond the history


@dataclass
class History:
    """The latest terms, from a(`first`) on. Only a rule with a `look_back` forgets any."""

    first: int
    terms: MutableSequence[int] = field(default_factory=list)

    def pack(self) -> None:
        """As machine integers, many terms take a fifth of the memory, and are found sooner."""
        with suppress(OverflowError):
            self.terms = array("q", self.terms)

    def append(self, term: int) -> None:
        try:
            self.terms.append(term)
        except OverflowError:
            self.terms = [*self.terms, term]

    @property
    def stop(self) -> int:
        return self.first + len(self.terms)


class _Wanted(Exception):  # noqa: N818
    """A value needs that at another index."""


class Memo:
    """Recursion without Python's stack: `compute` is begun again once it has what it lacked."""

    def __init__(self, compute: Callable[..., int]) -> None:
        self._compute, self.known = compute, dict[Index, int]()

    def lookup(self, *index: int) -> int:
        """For `compute` to call."""
        try:
            return self.known[index]
        except KeyError:
            raise _Wanted(index) from None

    def value(self, *index: int) -> int:
        known, waiting = self.known, {index: None}
        while index not in known:
            latest = next(reversed(waiting))
            try:
                known[latest] = self._compute(*latest)
                del waiting[latest]
            except _Wanted as wanted:
                if (other := wanted.args[0]) in waiting:
                    raise UndefinedError(f"{_named(other)} depends on itself") from None
                if len(waiting) > _DEEPEST:
                    raise LimitError(f"its recursion goes over {_DEEPEST} terms deep") from None
                waiting[other] = None
        return known[index]


def _named(index: Index) -> str:
    return f"{'aT'[len(index) - 1]}({', '.join(map(brief, index))})"


def verdict_of(rule: Condition) -> Callable[[int], bool]:
    body = Scalar(rule.scope).compile(rule.body)
    return lambda n: sign(body({"n": n})) != 0


class PlainTerms:
    """A recursive rule reads its earlier terms from the `history`, which must reach a(n - 1)."""

    def __init__(self, rule: Term, history: History | None = None) -> None:
        self._rule, self._history = rule, history or History(rule.offset)
        self._scalar = Scalar(rule.scope, self._own, self._is_unused)
        self._body, self._outside = map(self._scalar.compile, (rule.body, rule.outside))
        self._later, self._n = Memo(self._computed), rule.offset
        self._used, self._used_to = set[int](), rule.offset
        self._is_recursive = rule.is_recursive

    def term(self, n: int) -> int:
        if not self._is_recursive:
            return self._computed(n)
        if len(self._later.known) > _MOST_KEPT:
            self._later.known.clear()
        self._n = n
        term = self._later.value(n)
        del self._later.known[n,]
        return term

    def _computed(self, n: int) -> int:
        rule = self._rule
        if n - rule.offset < len(rule.first):
            return rule.first[n - rule.offset]
        return as_term(self._body({"n": n}), rule.is_integer)

    def _own(self, m: int) -> int:
        history = self._history
        if m >= self._n:
            return self._later.lookup(m)
        if m >= self._rule.offset:
            return history.terms[m - history.first]
        if self._rule.outside == UNDEFINED:
            raise BeforeStartError(
                f"it needs a({brief(m)}), which lies below the offset; state its first terms"
            )
        return as_term(self._outside({"n": m}))

    def _is_unused(self, k: int) -> bool:
        if self._used_to != self._n:
            first = self._history.first
            if self._used_to > self._n:
                self._used, self._used_to = set(), first
            self._used.update(self._history.terms[self._used_to - first : self._n - first])
            self._used_to = self._n
        return k not in self._used


class PlainCells:
    """`quicker` may make another function of n and k from the look-up of the table's own cells."""

    def __init__(
        self,
        rule: Cell,
        quicker: Callable[["PlainCells"], Callable[[int, int], int]] | None = None,
    ) -> None:
        self._rule, self._scalar = rule, Scalar(rule.scope, self.own)
        self._body, self._outside = map(self._scalar.compile, (rule.body, rule.outside))
        self._last = self._scalar.compile(N if rule.grid.last is None else rule.grid.last)
        self._last_columns: dict[int, int] = {}
        compute = quicker(self) if quicker else self.computed
        self._memo = Memo(compute)
        self.cell = self._memo.value if "a" in rule.names else compute

    def columns(self, n: int) -> range:
        """Of a triangle's row."""
        if n not in self._last_columns:
            self._last_columns[n] = integer(floor(self._last({"n": n})), "a row's length")
        return range(self._rule.grid.column, self._last_columns[n] + 1)

    def computed(self, n: int, k: int) -> int:
        return as_term(self._body({"n": n, "k": k}), self._rule.is_integer)

    def again(self, n: int, k: int) -> int:
        """A cell that has been computed, once more by the plain evaluator."""
        while True:
            try:
                return self.computed(n, k)
            except _Wanted as wanted:
                self._memo.value(*wanted.args[0])

    def own(self, n: int, k: int) -> int:
        """A cell within the formula for another."""
        if (known := self._memo.known.get((n, k))) is not None:
            return known
        grid = self._rule.grid
        if n < grid.row or k < grid.column or (grid.last is not None and k not in self.columns(n)):
            return as_term(self._outside({"n": n, "k": k}))
        return self._memo.lookup(n, k)
