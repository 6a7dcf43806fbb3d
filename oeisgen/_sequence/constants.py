"""Real constants as exact fractions or as balls that surely hold them. Anything else is refused."""

import numbers
import sys
from typing import Any

from flint import arb, fmpq
from gmpy2 import mpq, mpz

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer
from oeisgen._numbers.reals import FUNCTIONS, Enclosed, Real, ball


def as_real(value: Any, culprit: str) -> Real:
    """Call this at the working precision: the result keeps the one ball that it had then."""
    if isinstance(value, arb):
        real = Enclosed(lambda: value)
        if value.is_finite() and value.is_exact() and not value.is_integer():
            raise DefinitionError(
                f"{culprit} is the exact ball {shown(real)}, which may come from a float as in "
                "arb(1/3); for a rational number return a Fraction"
            )
        return real
    if (number := as_integer(value)) is not None:
        return fmpq(number)
    if isinstance(value, numbers.Rational | fmpq | mpq) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if (sympy := sys.modules.get("sympy")) and isinstance(value, sympy.Expr):
        enclosure = _ball(value, culprit)
        return Enclosed(lambda: enclosure)
    raise DefinitionError(
        f"{culprit} must return a python-flint arb, a Fraction or a sympy constant, "
        f"not the {type(value).__name__} {str(value)[:40]}"
    )


def scaled_bounds(real: Real, places: int, most_digits: int) -> tuple[mpz, mpz] | None:
    """Bounds on floor(|real| 10^places); None if the ball is too wide or too large to tell."""
    if isinstance(real, fmpq):
        exact = mpz(int((abs(real) * fmpq(10) ** places).floor()))
        return exact, exact
    size = abs(real.ball())
    if not size < arb(10) ** (most_digits - places):  # false for nan, too
        return None
    if size.is_exact():
        return scaled_bounds(size.fmpq(), places, most_digits)
    scaled = size * arb(10) ** places
    low, high = (int(end.floor().fmpz()) for end in (scaled.lower(), scaled.upper()))
    return mpz(max(0, low)), mpz(high)


def shown(real: Real) -> str:
    return str(ball(real).str(20, more=True))


def _ball(expression: Any, culprit: str) -> arb:
    """sympy's own evalf proves nothing, so its expressions are evaluated in balls."""
    if expression.is_Rational:
        return arb(fmpq(int(expression.p), int(expression.q)))
    kind = type(expression).__name__
    is_known = kind in FUNCTIONS and (len(expression.args) < 2 or kind in ("Add", "Mul", "Pow"))
    if not is_known or not str(type(expression).__module__).startswith("sympy."):
        advice = "use Rational" if expression.is_Float else "compute it with python-flint's arb"
        raise DefinitionError(f"{culprit} holds {expression}, which cannot be certified; {advice}")
    return FUNCTIONS[kind](*[_ball(part, culprit) for part in expression.args])
