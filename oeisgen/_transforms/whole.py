"""Transforms by convolutions. Each takes the first terms, and gives all that those determine."""

from math import isqrt
from operator import add

from flint import fmpz_poly

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integer_series import coefficients, exponential, reciprocal


def binomial(terms: list[int], sign: int = 1) -> list[int]:
    """With y = 1 - sign*x, its g.f. is the sum of a(k)*x^k*y^(size-1-k), divided by y^size."""
    size, weights = len(terms), [1]
    shifted = fmpz_poly(terms[::-1])(fmpz_poly([-sign, 1]))
    for k in range(1, size):
        weights.append(weights[-1] * sign * (size + k - 1) // k)
    return convolution(coefficients(shifted, size)[::-1], weights)


def inverse_binomial(terms: list[int]) -> list[int]:
    return binomial(terms, -1)


def euler(terms: list[int]) -> list[int]:
    """It begins with 1."""
    return exponential(inverse_moebius([n * term for n, term in enumerate(terms, 1)]))


def inverse_euler(terms: list[int]) -> list[int]:
    series, size = fmpz_poly([1, *terms]), len(terms)
    sums = coefficients(series.derivative().mul_low(reciprocal(series, size), size), size)
    return [each // n for n, each in enumerate(moebius(sums), 1)]


def moebius(terms: list[int]) -> list[int]:
    size = len(terms)
    mu, is_composite = [1] * size, bytearray(size + 1)
    for p in range(2, size + 1):
        if not is_composite[p]:
            is_composite[p::p] = b"\1" * (size // p)
            mu[p - 1 :: p] = [-each for each in mu[p - 1 :: p]]
            mu[p * p - 1 :: p * p] = [0] * (size // (p * p))
    return dirichlet(terms, mu)


def inverse_moebius(terms: list[int]) -> list[int]:
    return dirichlet(terms, [1] * len(terms))


def invert(terms: list[int], sign: int = 1) -> list[int]:
    size = len(terms) + 1
    return coefficients(sign * reciprocal(1 - sign * fmpz_poly([0, *terms]), size), size)[1:]


def inverse_invert(terms: list[int]) -> list[int]:
    return invert(terms, -1)


def convolution(first: list[int], second: list[int]) -> list[int]:
    size = min(len(first), len(second))
    return coefficients(fmpz_poly(first).mul_low(fmpz_poly(second), size), size)


def convolution_inverse(terms: list[int]) -> list[int]:
    if terms[:1] not in ([1], [-1]):
        raise DefinitionError("a convolution inverse has integer terms only after 1 or -1")
    return coefficients(reciprocal(fmpz_poly(terms), len(terms)), len(terms))


def dirichlet(first: list[int], second: list[int]) -> list[int]:
    """Each pair of indices is taken with its lesser one, j, so that the slices are long."""
    size = min(len(first), len(second))
    product = [0] * size
    for j in range(1, isqrt(size) + 1):
        for factor, others, least in (first[j - 1], second, j), (second[j - 1], first, j + 1):
            if factor:
                multiples = slice(j * least - 1, None, j)
                parts = [factor * each for each in others[least - 1 : size // j]]
                product[multiples] = map(add, product[multiples], parts)
    return product
