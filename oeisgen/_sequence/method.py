"""How terms are computed. A method is indexed, searched or streamed, and works in batches.

A batch covers consecutive *units*: terms, a triangle's rows, or a search's candidates.
"""

import threading
from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from time import monotonic
from typing import Any, ClassVar, NamedTuple

from oeisgen._deadline import NEVER, TimeUp, cut_off
from oeisgen._numbers.integers import brief
from oeisgen._numbers.probable_primes import PrimeWatch
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.exact import TermChecker
from oeisgen._sequence.own_terms import Memo, Trail
from oeisgen._user_code import FAILURES, blame

NO_LIMIT = 2**62  # on a count


class Order(NamedTuple):
    """Units from `start` to before `stop`, but no further than the other fields allow."""

    start: int
    stop: int
    seconds: float = NEVER  # the clock is read after each unit
    wanted: int = NO_LIMIT  # terms
    max_bits: int = NO_LIMIT  # a longer term ends the run, and the next might never come
    candidates: Sequence[int] | None = None  # of a search, if not every unit is one
    proves: bool = False  # no probable prime may pass
    following: int = 0  # so many units from `stop` on will be ordered next

    @property
    def units(self) -> Sequence[int]:
        return range(self.start, self.stop) if self.candidates is None else self.candidates


@dataclass(slots=True)
class Batch:
    """The outcome of the units from `start` to before `stop`."""

    start: int
    stop: int
    values: Sequence[Any] = field(default_factory=list)  # terms, or rows of them
    seconds: float = 0.0
    failure: BaseException | None = None  # at unit `stop`
    is_last: bool = False  # a stream has ended
    doubt: str | None = None
    is_probable: bool = False  # a large probable prime was taken for a prime
    tried: int = 0  # units, less those that are no candidates


class Runner:
    """Computes whole orders, as another process does, in place of a method's function."""

    starts_for_each_order = False

    def fill(self, batch: Batch, values: list[Any], order: Order) -> None:
        """Append to the batch's `values`, and leave its `stop` right however this ends.

        For several units it may instead replace the values, and go on into the `following` ones.
        """
        raise NotImplementedError

    def for_one_search(self) -> "Runner":
        """Itself, unless a verdict depends on the candidates before it."""
        return self

    def rest(self) -> None:
        """End any process that is idle. A later order starts another."""


class _Activity(threading.local):
    is_running = False
    trail: Trail | None = None


@dataclass(eq=False, repr=False)
class Method:
    name: str  # of the sequence
    call: Callable[[int], str]  # words the computing of a unit for a message, as in "term(3)"
    ambient: Ambient | None
    runner: Runner | None = field(default=None, kw_only=True)
    most_units: float = field(default=2**22, kw_only=True)  # in a batch

    noun: ClassVar[str] = "n"  # of a unit

    def __post_init__(self) -> None:
        self.settings: AbstractContextManager[object] = self.ambient or nullcontext()
        self.checker, self.activity = TermChecker(self.name), _Activity()
        self.reads_itself = False

    def compute(self, order: Order, deadline: float = NEVER, trail: Trail | None = None) -> Batch:
        """This never raises: what was finished before a failure is returned with it."""
        began, activity, values = monotonic(), self.activity, list[Any]()
        batch, primes = Batch(order.start, order.start, values), PrimeWatch(order.proves)
        outer = activity.is_running, activity.trail
        try:
            activity.is_running, activity.trail = True, trail
            if trail:
                trail.growing = values
            with self.settings, primes, nullcontext() if deadline == NEVER else cut_off(deadline):
                try:
                    if self.runner:
                        self.runner.fill(batch, values, order)
                    else:
                        self._fill(batch, values, order, began + order.seconds)
                except BaseException as error:
                    batch.failure = blame(error, self.culprit(batch.stop))
        except BaseException as error:
            # A bare `except` in the hook may have turned the time limit into a term.
            if not (isinstance(error, TimeUp) and isinstance(batch.failure, TimeUp)):
                batch = Batch(order.start, order.start, failure=error)
        finally:
            activity.is_running, activity.trail = outer
        batch.seconds, batch.doubt = monotonic() - began, batch.doubt or self.checker.doubt
        batch.is_probable |= primes.has_assumed
        batch.tried = batch.stop - batch.start
        if order.candidates is not None:
            batch.tried = bisect_left(order.candidates, batch.stop)
        return batch

    def close(self) -> None:
        if self.runner:
            self.runner.rest()

    def culprit(self, unit: int) -> str:
        return f"{self.name}: {self.call(unit)}"

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        """Append to the batch's `values`, and leave its `stop` right however this ends."""
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class Independent(Method):
    """Each unit can be computed alone, so a run can jump, and can split over workers."""

    function: Callable[[int], Any]

    def __post_init__(self) -> None:
        super().__post_init__()
        self._memo = Memo(self._checked, self.culprit)

    def one(self, unit: int) -> Any:
        """A term, a row or a verdict. The hook's own calls of this are remembered."""
        activity = self.activity
        if activity.is_running:
            return self._memo(unit)
        try:
            activity.is_running = True
            with self.settings:
                if not self._memo.values:
                    return self._checked(unit)
                self._memo.forget_if_stale()
                return self._memo(unit)
        finally:
            activity.is_running = False

    def _hook(self) -> Callable[[int], Any]:
        return self._memo if self._memo.values else self.function

    def _checked(self, unit: int) -> Any:
        try:
            return self._exact(self.function(unit), unit)
        except FAILURES as error:
            raise blame(error, self.culprit(unit))  # noqa: B904

    def _exact(self, value: object, unit: int) -> Any:
        raise NotImplementedError


@dataclass(eq=False, repr=False)
class Indexed(Independent):
    """A function of n gives a(n). In an array, `place` turns n into the two indices."""

    place: Callable[[int], tuple[int, ...]] = lambda n: (n,)

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        term_at, max_bits = self._hook(), order.max_bits
        try:
            for n in range(order.start, order.stop):
                if type(term := term_at(n)) is not int:
                    term = self._exact(term, n)
                values.append(term)
                if monotonic() > due or term.bit_length() > max_bits:
                    break
        finally:
            batch.stop = order.start + len(values)

    def _exact(self, value: object, unit: int) -> int:
        return value if type(value) is int else self.checker.term(value, *self.place(unit))


@dataclass(eq=False, repr=False)
class IndexedRows(Independent):
    """The same for a triangle: a function of n gives row n, whose columns begin at `offset`."""

    offset: int

    noun = "row"

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        row_at, wanted = self._hook(), order.wanted
        try:
            for n in range(order.start, order.stop):
                values.append(row := self._exact(row_at(n), n))
                wanted -= len(row)
                bits = max(map(int.bit_length, row), default=0)
                if wanted <= 0 or bits > order.max_bits or monotonic() > due:
                    break
        finally:
            batch.stop = order.start + len(values)

    def _exact(self, value: object, unit: int) -> list[int]:
        return self.checker.row(value, unit, self.offset)


@dataclass(eq=False, repr=False)
class Searched(Independent):
    """A function of k tells whether k is a term. The candidates begin at `start`."""

    start: int

    noun = "k"

    def _fill(self, batch: Batch, values: list[Any], order: Order, due: float) -> None:
        accepts, k = self._hook(), order.start
        try:
            for k in order.units:
                verdict = accepts(k)
                if verdict is not False and (verdict is True or self._exact(verdict, k)):
                    values.append(k)
                    if len(values) >= order.wanted:
                        break
                if monotonic() > due:
                    break
            else:
                k = order.stop - 1
            k += 1
        finally:
            batch.stop = max(k, values[-1] + 1) if values else k

    def _exact(self, value: object, unit: int) -> bool:
        return self.checker.verdict(value, unit)


def call_of(hook: str) -> Callable[[int], str]:
    return lambda unit: f"{hook}({brief(unit)})"


def stream_call(stream: str) -> Callable[[int], str]:
    return lambda n: f"{stream}, at a({brief(n)}),"
