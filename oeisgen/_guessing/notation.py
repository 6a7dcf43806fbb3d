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
    is_handier = _width(*powers) < _FACTORING_SLACK * _width(*whole)
    return unit, [*(powers if is_handier else whole), *factors]


def polynomial_in_n(polynomial: fmpq_poly) -> str:
    numerator, denominator = polynomial.numer(), polynomial.denom()
    factored = total([times(numerator, "n")])
    if denominator != 1:
        return f"{factored}/{denominator}"
    return min(factored, _expanded(numerator, "n"), key=_width)


def earlier_term(lag: int) -> str:
    return f"a(n-{lag})" if lag else "a(n)"


def fraction_in_x(numerator: fmpz_poly, denominator: fmpz_poly, offset: int) -> str:
    """x^offset * numerator/denominator, where the denominator has the constant term 1."""
    if numerator.is_zero():
        return "0"
    zeros = lowest_degree(numerator)
    number, factors = times(numerator.right_shift(zeros), "x")
    above = total([(number, [*power("x", offset + zeros), *factors])])
    below = times(denominator, "x")[1]
    if len(below) > 1:
        return f"{above}/({'*'.join(below)})"
    return "/".join([above, *below])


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
    """Series in x ascend, and polynomials in n descend."""
    monomials = [(int(c), power(variable, i)) for i, c in enumerate(polynomial.coeffs())]
    return total(monomials if variable == "x" else reversed(monomials))


def _bracketed(polynomial: fmpz_poly, variable: str) -> str:
    text = _expanded(polynomial, variable)
    return f"({text})" if " " in text else text


def _width(*factors: str) -> int:
    return len("*".join(factors).replace(" ", ""))


def _product(number: int, factors: list[str]) -> str:
    return "*".join(factors if number == 1 and factors else [to_decimal(number), *factors])
