"""Enclosed numbers, and the questions about them that balls can settle.

A `Real` is rational or `Enclosed`. The subclasses of `Enclosed` are irrational, and known exactly.
"""

import math
import operator
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from flint import arb, ctx, fmpq, fmpz

from oeisgen._deadline import check_clock
from oeisgen._errors import LimitError

MAX_PRECISION = 2**20  # bits
_MAX_MAGNITUDE = 2**25  # bits; FLINT aborts on an integer that is much too long
_LARGEST = arb(2) ** _MAX_MAGNITUDE
_PRECISION_LOCK = threading.RLock()

Answer = TypeVar("Answer")

_SAME_NAME = "exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh coth asinh acosh atanh"
# Every constant and function on balls, by sympy's name for it if it has one.
FUNCTIONS: dict[str, Callable[..., arb]] = {
    "Pi": arb.pi,
    "Exp1": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
    "GoldenRatio": lambda: (1 + arb(5).sqrt()) / 2,
    "Add": lambda *terms: sum(terms, arb(0)),
    "Mul": lambda *factors: math.prod(factors, start=arb(1)),
    "Div": operator.truediv,
    "Pow": operator.pow,
    "Abs": abs,
    "Ei": arb.ei,
    "LambertW": arb.lambertw,
    "factorial": lambda x: (x + 1).gamma(),
    **{name: getattr(arb, name) for name in (*_SAME_NAME.split(), "gamma", "zeta", "erf", "erfc")},
}


class UndefinedError(ArithmeticError):
    """The formula has no value at this n."""


class UndecidedError(ArithmeticError):
    """No precision within reach settles a question."""


class Enclosed:
    """A number that is known through `ball()`, which encloses it at the working precision."""

    def __init__(self, ball: Callable[[], arb]) -> None:
        self._enclose = ball
        self._latest: tuple[int, arb] | None = None

    def ball(self) -> arb:
        """It is kept, or a value that a recurrence uses twice would double the work each time."""
        latest = self._latest
        if latest is None or latest[0] != ctx.prec:
            check_clock()
            latest = self._latest = ctx.prec, _within_reach(self._enclose())
        return latest[1]


class Surd(Enclosed):
    """The sum of c*sqrt(m) over the items m: c of `parts`, where m = 1 is the rational part.

    No two m have a square product, so the roots are linearly independent over the rationals.
    """

    def __init__(self, parts: dict[fmpz, fmpq]) -> None:
        super().__init__(lambda: sum((arb(m).sqrt() * c for m, c in parts.items()), arb()))
        self.parts = parts


class Log(Enclosed):
    """factor*log(base), for a rational base > 1 and a factor other than 0."""

    def __init__(self, factor: fmpq, base: fmpq) -> None:
        super().__init__(lambda: arb(base).log() * factor)
        self.factor, self.base = factor, base


class PiTimes(Enclosed):
    """factor*Pi, for a factor other than 0."""

    def __init__(self, factor: fmpq) -> None:
        super().__init__(lambda: arb.pi() * factor)
        self.factor = factor


Real = fmpq | Enclosed


class _Limit(threading.local):
    bits = math.inf


_limit = _Limit()


@contextmanager
def giving_up_at(bits: int) -> Iterator[None]:
    """Meanwhile this thread leaves a question undecided sooner."""
    before, _limit.bits = _limit.bits, bits
    try:
        yield
    finally:
        _limit.bits = before


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for all threads, and `workprec` alone lets them undo each other's."""
    with _PRECISION_LOCK, ctx.workprec(bits):
        yield


def _within_reach(enclosure: arb) -> arb:
    if enclosure.abs_upper() < _LARGEST:
        return enclosure
    if enclosure.is_finite() and enclosure.abs_lower() >= _LARGEST:
        raise LimitError(f"a value is out of reach: the limit is {_MAX_MAGNITUDE} bits")
    return arb.nan()


def sum_of_roots(terms: Iterable[tuple[fmpz, fmpq]]) -> fmpq | Surd:
    """The sum of c*sqrt(m) over the pairs (m, c). Like roots are merged, without any factoring."""
    parts = {fmpz(1): fmpq()}
    for radicand, coefficient in terms:
        like = next((m for m in parts if (m * radicand).is_square()), radicand)
        parts[like] = parts.get(like, fmpq()) + coefficient * (like * radicand).isqrt() / like
    parts = {m: c for m, c in parts.items() if c}
    return Surd(parts) if any(m != 1 for m in parts) else parts.get(fmpz(1), fmpq())


def ball(value: Real) -> arb:
    return value.ball() if isinstance(value, Enclosed) else arb(value)


def through(function: str, *values: Real) -> Enclosed:
    return Enclosed(lambda: FUNCTIONS[function](*map(ball, values)))


def sign(value: Real, question: str) -> int:
    if isinstance(value, fmpq):
        return (value > 0) - (value < 0)
    return settle(value, lambda x: 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None, question)


def floor(value: Real) -> fmpq:
    if isinstance(value, fmpq):
        return fmpq(value.floor())
    question = "which side of an integer a value is on"
    return fmpq(settle(value, lambda x: x.floor().unique_fmpz(), question))


def magnitude(value: Real) -> fmpz:
    """An integer bound on the absolute value, and a close one."""

    def bound(x: arb) -> fmpz | None:
        is_tight = x.rel_one_accuracy_bits() > 8
        return x.abs_upper().ceil().upper().unique_fmpz() if is_tight else None

    if isinstance(value, fmpq):
        return abs(value).ceil()
    return settle(value, bound, "the size of a value")


def digits(value: Enclosed) -> str:
    """A decimal approximation for a message."""

    def text(x: arb) -> str | None:
        if x.rel_accuracy_bits() > 55:
            return x.str(15, radius=False)
        return "0" if x.rel_one_accuracy_bits() > 1000 else None

    return settle(value, text, "the digits of a value")


def settle(value: Enclosed, answer: Callable[[arb], Answer | None], question: str) -> Answer:
    """The first answer other than None, at a rising precision."""
    bits, most = 64, min(MAX_PRECISION, _limit.bits)
    while bits <= most:
        check_clock()
        with working_precision(bits):
            try:
                enclosure = value.ball()
            except RecursionError:
                raise LimitError("the formula chains too many irrational values") from None
            if enclosure.is_finite() and (result := answer(enclosure)) is not None:
                return result
        bits *= 4
    raise UndecidedError(f"{most} bits do not tell {question}")
