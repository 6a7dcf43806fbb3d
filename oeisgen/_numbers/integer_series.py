"""Power series whose coefficients are integers. No denominator is formed, so they stay small."""

from operator import mul

from flint import fmpz_poly

from oeisgen._deadline import check_clock

_PLAIN = 32  # coefficients, for which a product of polynomials does not pay


def coefficients(poly: fmpz_poly, count: int) -> list[int]:
    found = list(map(int, poly.coeffs()[:count]))
    return found + [0] * (count - len(found))


def reciprocal(poly: fmpz_poly, size: int) -> fmpz_poly:
    """By Newton's iteration, for a series that begins with 1 or -1."""
    if size <= 1:
        return poly.truncate(1)
    half = (size + 1) // 2
    inverse = reciprocal(poly, half)
    check_clock()
    error = poly.mul_low(inverse, size).right_shift(half)
    return inverse - inverse.mul_low(error, size - half).left_shift(half)


def exponential(sums: list[int]) -> list[int]:
    """The a(0) = 1, a(1), ... with n*a(n) = Sum_{k=1..n} s(k)*a(n-k), for the s(1), s(2), ...

    Their g.f. is exp(Sum s(k)*x^k/k). ArithmeticError tells that one of them is no integer.
    """
    terms, weights = [1] + [0] * len(sums), fmpz_poly([0, *sums])

    def finish(low: int, high: int) -> None:
        """Each of these places holds that part of its sum which comes from before `low`."""
        if high - low <= _PLAIN:
            for n in range(max(low, 1), high):
                total = terms[n] + sum(map(mul, reversed(terms[low:n]), sums))
                terms[n], rest = divmod(total, n)
                if rest:
                    raise ArithmeticError(f"coefficient {n} is no integer")
            return
        middle = (low + high) // 2
        finish(low, middle)
        check_clock()
        parts = fmpz_poly(terms[low:middle]).mul_low(weights, high - low).right_shift(middle - low)
        for n, part in enumerate(parts.coeffs(), middle):
            terms[n] += int(part)
        finish(middle, high)

    finish(0, len(terms))
    return terms
