"""Linear algebra modulo primes, and the way back to integers.

Nothing here is trusted: an unlucky prime can only hide a formula, since each is then checked.
"""

from collections.abc import Callable, Iterator
from itertools import chain, count, islice
from math import isqrt, lcm

from flint import fmpz, nmod_mat

from oeisgen._guessing.evidence import MIN_CONFIRMED

Columns = list[list[int]]

MAX_UNKNOWNS = 200
MAX_PRIMES = 200  # for coefficients of some 1800 digits
_MARGIN = 2**24  # by which a fraction must be smaller than any residue could be made to look


def _primes() -> Iterator[int]:
    # Far from any power of 2 or 10, so that no sequence is likely to be built on them.
    return (k for k in count(0x3A5C_9E17_64B2_D0F1, 2) if fmpz(k).is_prime())


PRIME = next(_primes())


def lift(image: Callable[[int], list[int]], max_primes: int = MAX_PRIMES) -> list[int] | None:
    """The least integer multiple of a rational vector, from its images modulo primes."""
    residues: list[int] = []
    modulus = 1
    for prime in islice(_primes(), max_primes):
        more = image(prime)
        residues = residues or [0] * len(more)
        if len(more) != len(residues):
            return None
        inverse = pow(modulus, -1, prime)
        pairs = zip(residues, more, strict=True)
        residues = [old + modulus * ((new - old) * inverse % prime) for old, new in pairs]
        modulus *= prime
        if vector := _without_denominators(residues, modulus):
            return vector
    return None


def first_relation(
    columns: Callable[[int], Columns], is_promising: Callable[[list[int]], bool] = bool
) -> dict[int, int] | None:
    """Integer weights, by column, that cancel the earliest columns that are dependent.

    `columns(p)` is the matrix modulo p. A relation is ignored if it has too few equations to spare,
    or if its weights modulo PRIME are not promising.
    """
    matrix = columns(PRIME)
    residues = _first_kernel_vector(matrix, PRIME)
    support = [i for i, weight in enumerate(residues) if weight]
    equations = sum(map(any, zip(*(matrix[i] for i in support), strict=True)))
    if equations < len(support) - 1 + MIN_CONFIRMED or not is_promising(residues):
        return None

    def image(prime: int) -> list[int]:
        reduced = matrix if prime == PRIME else columns(prime)
        return _first_kernel_vector([reduced[i] for i in support], prime)

    weights = lift(image) or []
    return dict(zip(support, weights, strict=True)) if len(weights) == len(support) else None


def equations_needed(columns: Columns) -> int:
    """The least number of leading equations from which all the others follow, modulo PRIME."""
    echelon, rank = _transposed(columns, PRIME).rref()
    return next(j + 1 for j in range(echelon.ncols()) if echelon[rank - 1, j]) if rank else 0


def independent_equations(columns: Columns) -> list[int]:
    """The positions of those that do not follow from earlier ones, modulo PRIME."""
    echelon, rank = _transposed(columns, PRIME).rref()
    return [next(j for j in range(i, echelon.ncols()) if echelon[i, j]) for i in range(rank)]


def columns_needed(columns: Columns) -> int:
    """The least number of leading columns that are dependent modulo PRIME, or 0 if all are not."""
    return len(_first_kernel_vector(columns, PRIME))


def _first_kernel_vector(columns: Columns, prime: int) -> list[int]:
    """Weights up to the first column that depends on earlier ones, which gets 1; or none."""
    echelon, rank = _transposed(columns, prime).transpose().rref()
    free = next((i for i in range(rank) if not echelon[i, i]), rank)
    return [int(-echelon[i, free]) for i in range(free)] + [1] if free < len(columns) else []


def _transposed(columns: Columns, prime: int) -> nmod_mat:
    return nmod_mat(len(columns), len(columns[0]), list(chain.from_iterable(columns)), prime)


def _without_denominators(residues: list[int], modulus: int) -> list[int] | None:
    bound, scale = isqrt(modulus // _MARGIN), 1
    for residue in residues:
        scale = lcm(scale, _denominator(residue, modulus, bound))
        if scale > bound:
            return None
    half = modulus // 2
    return [(residue * scale + half) % modulus - half for residue in residues]


def _denominator(residue: int, modulus: int, bound: int) -> int:
    """Rational reconstruction: Euclid's algorithm, stopped at a numerator within the bound."""
    larger, numerator, previous, denominator = modulus, residue, 0, 1
    while numerator > bound:
        quotient = larger // numerator
        larger, numerator = numerator, larger - quotient * numerator
        previous, denominator = denominator, previous - quotient * denominator
    return abs(denominator)
