"""Trees that are polynomials, or ratios of them."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import factorial, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from oeisgen._formulas.tree import Expression, Node, name_of, operands_of
from oeisgen._rules.algebra import constant, whole

Ratio = tuple[fmpq_poly, fmpq_poly]

_HIGHEST_POWER, _MOST_MONOMIALS = 64, 1000
_HIGHEST_DEGREE = 3000  # in a ratio


def as_fmpq(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def unknowns(names: Iterable[str]) -> dict[str, fmpq_mpoly]:
    """The monomials of a polynomial have their exponents in this order."""
    names = list(names)
    return dict(zip(names, fmpq_mpoly_ctx.get(("t", len(names))).gens(), strict=True))


def polynomial(tree: Expression, values: Mapping[str, fmpq_mpoly]) -> fmpq_mpoly | None:
    """With these values, of which there is at least one, for all its variables."""
    zero = next(iter(values.values())) * 0
    if (number := constant(tree)) is not None:
        return zero + as_fmpq(number)
    name, operands = name_of(tree), operands_of(tree)
    if not operands:
        return values.get(name)
    if name in ("^", "binomial"):
        base, count = polynomial(operands[0], values), whole(operands[1])
        if base is None or count is None or not 0 <= count <= _HIGHEST_POWER:
            return None
        factors = [base if name == "^" else base - i for i in range(count)]
        power = _product([zero + 1, *factors])
        return power if power is None or name == "^" else power / factorial(count)
    parts = [part for each in operands if (part := polynomial(each, values)) is not None]
    if len(parts) < len(operands) or name not in ("+", "-", "*"):
        return None
    return _product(parts) if name == "*" else sum(parts, zero) * (-1 if name == "-" else 1)


def _product(factors: list[fmpq_mpoly]) -> fmpq_mpoly | None:
    result, *others = factors
    for factor in others:
        if len(result := result * factor) > _MOST_MONOMIALS:
            return None
    return result


def ratio(tree: Expression, variable: Node) -> Ratio | None:
    """Its numerator and denominator, in lowest terms."""
    one = fmpq_poly([1])
    if tree == variable:
        return fmpq_poly([0, 1]), one
    if isinstance(tree, Fraction):
        return one * as_fmpq(tree), one
    count = whole(tree.operands[1]) if tree.name == "^" else None
    if count is None and (tree.name not in ("+", "-", "*", "/") or not tree.operands):
        return None
    operands = tree.operands if count is None else tree.operands[:1]
    parts = [part for each in operands if (part := ratio(each, variable))]
    if len(parts) < len(operands):
        return None
    if count and abs(count) * max(*(each.degree() for each in parts[0]), 1) > _HIGHEST_DEGREE:
        return None
    top, bottom = _combined(tree.name, parts, count)
    if not bottom or max(len(top), len(bottom)) > _HIGHEST_DEGREE:
        return None
    common = top.gcd(bottom)
    return top // common, bottom // common


def _combined(name: str, parts: list[Ratio], count: int | None) -> Ratio:
    top, bottom = parts[0]
    if count is not None:
        top, bottom = (top**count, bottom**count) if count >= 0 else (bottom**-count, top**-count)
    elif name == "+":
        for above, below in parts[1:]:
            top, bottom = top * below + above * bottom, bottom * below
    elif name == "*":
        top, bottom = (prod(column, start=fmpq_poly([1])) for column in zip(*parts, strict=True))
    else:
        top, bottom = (-top, bottom) if name == "-" else (bottom, top)
    return top, bottom
