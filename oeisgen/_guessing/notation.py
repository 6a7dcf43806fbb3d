"""Polynomials, recurrences and generating functions, written as the OEIS writes them."""

from collections.abc import Iterable

from flint import fmpq_poly, fmpz_poly

from oeisgen._numbers.integers import to_decimal

_MAX_FACTORED = 100  # degree
_FACTORING_SLACK = 1.5  # so (3*n - 1)*(3*n - 2) is factored, and 1 - x^2 is not

Product = tuple[int, list[str]]  # a number and its other factors


def power(base: str, exponent: int) -> list[str]:
    """The power as a list of factors, which is empty for the exponent 0."""
    if exponent in (0, 1):
        return [base] * exponent
    return [f"{base}^{exponent}" if exponent > 0 else f"{base}^({exponent})"]


def total(products: Iterable[Product]) -> str:
    text = "".join(
        f" {'-' if number < 0 else '+'} {_product(abs(number), factors)}"
        for number, factors in products
        if number
    )
    return ("-" if text.startswith(" -") else "") + text[3:] or "0"


def times(polynomial: fmpz_poly, variable: str, *factors: str) -> Product:
    """The polynomial times further factors. It is factored, unless that is much longer."""
    if polynomial.is_zero():
        return 0, []
    unit, rest = _normalised(polynomial, variable)
    whole = [] if rest.is_one() else [_bracketed(rest, variable)]
    if rest.degree() > _MAX_FACTORED:
        return unit, [*whole, *factors]
    parts = [(_normalised(part, variable)[1], exponent) for part, exponent in rest.factor()[1]]
    parts.sort(key=lambda each: (each[0].degree(), [abs(c) for c in each[0].coeffs()[::-1]]))
    powers = [power(_bracketed(part, variable), exponent)[0] for part, exponent in parts]
    return unit, [*handier(powers, whole), *factors]


def polynomial_in(variable: str, polynomial: fmpq_poly) -> str:
    numerator, denominator = polynomial.numer(), polynomial.denom()
    factored = total([times(numerator, variable)])
    if denominator != 1:
        return f"{factored}/{denominator}"
    return shortest([factored, _expanded(numerator, variable)])


def monomials_in(variable: str, polynomial: fmpz_poly) -> list[Product]:
    """Series in x ascend, and other polynomials descend."""
    monomials = [(int(c), power(variable, i)) for i, c in enumerate(polynomial.coeffs())]
    return monomials if variable == "x" else monomials[::-1]


def shifted(text: str, shift: int) -> str:
    """An index or an exponent, which has no spaces."""
    return f"{text}{'+' * (shift > 0)}{to_decimal(shift)}" if shift else text


def raised(base: str, exponent: str) -> str:
    if exponent == "1":
        return base
    return f"{base}^{exponent}" if exponent.isalnum() else f"{base}^({exponent})"


def quotient(number: int, above: list[str], below: list[str]) -> str:
    text = total([(number, above)])
    return f"{text}/({'*'.join(below)})" if len(below) > 1 else "/".join([text, *below])


def sum_of(texts: Iterable[str]) -> str:
    """Of summands that are written already, each with its sign."""
    return " + ".join(texts).replace(" + -", " - ") or "0"


def shortest(texts: Iterable[str]) -> str:
    return min(texts, key=_width)


def handier(factors: list[str], whole: list[str]) -> list[str]:
    """A product is left factored, unless that is much longer."""
    return factors if _width(*factors) < _FACTORING_SLACK * _width(*whole) else whole


def fraction_in_x(numerator: fmpz_poly, denominator: fmpz_poly, offset: int) -> str:
    """x^offset * numerator/denominator, where the denominator has the constant term 1."""
    if numerator.is_zero():
        return "0"
    zeros = lowest_degree(numerator)
    number, factors = times(numerator.right_shift(zeros), "x")
    return quotient(number, [*power("x", offset + zeros), *factors], times(denominator, "x")[1])


def shapes(first: str, second: str, bounds: dict[int, int]) -> str | None:
    """The reach of a search whose bound on one size falls as another rises."""
    if not bounds:
        return None
    low, high = min(bounds), max(bounds)
    text = f"{first} {low} with {second} up to {bounds[low]}"
    return text if low == high else f"from {text}, to {high} with up to {bounds[high]}"


def lowest_degree(polynomial: fmpz_poly) -> int:
    return next(i for i in range(polynomial.length()) if polynomial[i])


def _normalised(polynomial: fmpz_poly, variable: str) -> tuple[int, fmpz_poly]:
    """Take out the content, with the sign that makes the first monomial written positive."""
    first = lowest_degree(polynomial) if variable == "x" else polynomial.degree()
    unit = polynomial.content() * (1 if polynomial[first] > 0 else -1)
    return int(unit), polynomial // unit


def _expanded(polynomial: fmpz_poly, variable: str) -> str:
    return total(monomials_in(variable, polynomial))


def _bracketed(polynomial: fmpz_poly, variable: str) -> str:
    text = _expanded(polynomial, variable)
    return f"({text})" if " " in text else text


def _width(*factors: str) -> int:
    return len("*".join(factors).replace(" ", ""))


def _product(number: int, factors: list[str]) -> str:
    return "*".join(factors if number == 1 and factors else [to_decimal(number), *factors])
