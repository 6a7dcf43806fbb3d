"""a(n) / per(n) as a plot needs it, and the n at which there is no such ratio."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import copysign, inf, ldexp, log10, nan, ulp

from oeisgen._deadline import TimeUp, check_clock, cut_off
from oeisgen._formulas.errors import BeforeStartError, PastEndError
from oeisgen._formulas.terms import Terms
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import UndecidedError, UndefinedError
from oeisgen._plots.divisors import Divisor, scaled
from oeisgen._plots.points import MAX_POINTS, Points, too_many_points
from oeisgen._sequence.definition import Definition

_RECENT = 64  # terms that are kept, so that a(n-1) is not computed again
_FLOAT_DIGITS = 300
_LOG_2 = log10(2)
_MOST_RUNS = 3


class Ratios(Points):
    """A ratio that is left out is NaN. One that is too small for a float keeps its sign."""

    def __init__(self, definition: Definition, divisor: Divisor) -> None:
        super().__init__(definition.offset)
        self.divisor = divisor
        self._recent: dict[int, int] = {}
        self._omitted: dict[str, _Indices] = {}  # by what is wrong with the divisor
        computed = replace(Terms.computed(definition), name="a")

        def term(n: int) -> int:
            return self._recent[n] if n in self._recent else computed.term(n)

        self._value_at = divisor.applied_to(replace(computed, later=term))

    def extend_until(self, deadline: float, terms: Iterable[int]) -> None:
        """The divisor may be far slower than the sequence, whose run cannot see that."""
        try:
            with cut_off(deadline):
                for term in terms:
                    self.append(term)
                    check_clock()
        except TimeUp:
            del self._values[len(self._logs) :]  # it may have come between the two

    def append(self, term: int) -> None:
        if len(self) == MAX_POINTS:
            raise too_many_points()
        n = self.offset + len(self)
        self._recent[n] = term
        self._recent.pop(n - _RECENT, None)
        value, log = self._ratio(n, term)
        self._values.append(value)
        self._logs.append(log)

    @property
    def is_blank(self) -> bool:
        return sum(each.count for each in self._omitted.values()) >= len(self)

    @property
    def omissions(self) -> str:
        """Such as "n = 0, where n*log(n) is undefined, and n = 1, where it is 0"."""
        return ", and ".join(self._omissions())

    def _omissions(self) -> Iterator[str]:
        text = self.divisor.text
        subject = text if len(text) <= 40 else "the divisor"
        for fault, indices in self._omitted.items():
            yield f"n = {indices}, where {subject} {fault}"
            subject = "it"

    def _ratio(self, n: int, term: int) -> tuple[float, float]:
        """With log10 of its absolute value."""
        try:
            below = self._value_at(n)
        except (BeforeStartError, PastEndError):
            return self._omit(n, "lacks a term")
        except UndefinedError:
            return self._omit(n, "is undefined")
        except UndecidedError:
            return self._omit(n, "may be 0 or undefined")
        except OverflowError:
            return self._omit(n, "overflows a float")
        if not below.mantissa:
            return self._omit(n, "is 0")
        if not term:
            return 0, -inf
        above = scaled(term)
        quotient, shift = above.mantissa / below.mantissa, above.exponent - below.exponent
        log = log10(abs(quotient)) + shift * _LOG_2
        if abs(log) < _FLOAT_DIGITS:
            return ldexp(quotient, shift), log
        return copysign(inf if log > 0 else ulp(0), quotient), log

    def _omit(self, n: int, fault: str) -> tuple[float, float]:
        self._omitted.setdefault(fault, _Indices()).add(n)
        return nan, nan


@dataclass
class _Indices:
    """The first few runs of them, and their number."""

    runs: list[range] = field(default_factory=list)
    count: int = 0

    def add(self, n: int) -> None:
        self.count += 1
        if self.runs and self.runs[-1].stop == n:
            self.runs[-1] = range(self.runs[-1].start, n + 1)
        elif len(self.runs) < _MOST_RUNS:
            self.runs.append(range(n, n + 1))

    def __str__(self) -> str:
        texts = [brief(run[0]) + f"..{brief(run[-1])}" * (len(run) > 1) for run in self.runs]
        rest = self.count - sum(map(len, self.runs))
        return ", ".join(texts) + f" and {rest} more" * (rest > 0)
