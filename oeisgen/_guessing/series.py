"""Quotients of power series, exactly."""

from flint import fmpq, fmpq_poly, fmpz_poly

from oeisgen._numbers.integer_series import reciprocal


def divided(numerator: fmpz_poly | fmpq_poly, denominator: fmpz_poly, size: int) -> list[fmpq]:
    """The first coefficients. The denominator may begin with any number but 0."""
    first = denominator[0]
    # With x scaled by that number, the series is a multiple of one that begins with 1.
    unit = denominator.truncate(size)(fmpz_poly([0, first])) // first
    above = fmpq_poly(numerator).truncate(size)(fmpq_poly([0, first]))
    scaled = above.mul_low(fmpq_poly(reciprocal(unit, size)), size)
    return [scaled[i] / first ** (i + 1) for i in range(size)]
