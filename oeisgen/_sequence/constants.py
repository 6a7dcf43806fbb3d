"""Real constants as exact fractions or as balls that surely hold them. Anything else is refused."""

import math
import numbers
import sys
from collections.abc import Callable
from typing import Any

from flint import arb, fmpq
from gmpy2 import mpq, mpz

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import as_integer

Real = arb | fmpq

# sympy's own evalf proves nothing, so its expressions are evaluated in balls.
_CONSTANTS: dict[str, Callable[[], arb]] = {
    "Pi": arb.pi,
    "Exp1": arb.const_e,
    "EulerGamma": arb.const_euler,
    "Catalan": arb.const_catalan,
    "GoldenRatio": lambda: (1 + arb(5).sqrt()) / 2,
}
_SAME_NAME = "exp log sin cos tan cot sec csc asin acos atan sinh cosh tanh coth asinh acosh atanh"
_FUNCTIONS = {
    **{name: getattr(arb, name) for name in _SAME_NAME.split()},
    **{name: getattr(arb, name) for name in ("gamma", "zeta", "erf", "erfc")},
    "Abs": abs,
    "Ei": arb.ei,
    "LambertW": arb.lambertw,
    "factorial": lambda x: (x + 1).gamma(),
}


def as_real(value: Any, culprit: str) -> Real:
    """Call this at the working precision."""
    if isinstance(value, arb):
        if value.is_finite() and value.is_exact() and not value.is_integer():
            raise DefinitionError(
                f"{culprit} is the exact ball {shown(value)}, which may come from a float as in "
                "arb(1/3); for a rational number return a Fraction"
            )
        return value
    if (number := as_integer(value)) is not None:
        return fmpq(number)
    if isinstance(value, numbers.Rational | fmpq | mpq) and not isinstance(value, bool):
        return fmpq(int(value.numerator), int(value.denominator))
    if (sympy := sys.modules.get("sympy")) and isinstance(value, sympy.Expr):
        return _ball(value, culprit)
    raise DefinitionError(
        f"{culprit} must return a python-flint arb, a Fraction or a sympy constant, "
        f"not the {type(value).__name__} {str(value)[:40]}"
    )


def scaled_bounds(real: Real, places: int, most_digits: int) -> tuple[mpz, mpz] | None:
    """Bounds on floor(|real| 10^places); None if the ball is too wide or too large to tell."""
    if isinstance(real, fmpq):
        exact = mpz(int((abs(real) * fmpq(10) ** places).floor()))
        return exact, exact
    if not abs(real) < arb(10) ** (most_digits - places):  # false for nan, too
        return None
    if real.is_exact():
        return scaled_bounds(real.fmpq(), places, most_digits)
    scaled = abs(real) * arb(10) ** places
    low, high = (int(end.floor().fmpz()) for end in (scaled.lower(), scaled.upper()))
    return mpz(max(0, low)), mpz(high)


def shown(real: Real) -> str:
    return str(arb(real).str(20, more=True))


def _ball(expression: Any, culprit: str) -> arb:
    kind = type(expression).__name__
    if expression.is_Rational:
        return arb(fmpq(int(expression.p), int(expression.q)))
    if kind in _CONSTANTS:
        return _CONSTANTS[kind]()
    is_known = kind in ("Add", "Mul", "Pow") or (kind in _FUNCTIONS and len(expression.args) == 1)
    if not is_known or not type(expression).__module__.startswith("sympy."):
        advice = "use Rational" if expression.is_Float else "compute it with python-flint's arb"
        raise DefinitionError(f"{culprit} holds {expression}, which cannot be certified; {advice}")
    parts = [_ball(part, culprit) for part in expression.args]
    if kind == "Add":
        return sum(parts, arb(0))
    if kind == "Mul":
        return math.prod(parts, start=arb(1))
    ball: arb = parts[0] ** parts[1] if kind == "Pow" else _FUNCTIONS[kind](parts[0])
    return ball
