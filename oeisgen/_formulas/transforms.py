"""The named transforms. Each takes the first terms, and gives all that those determine."""

from collections.abc import Callable
from itertools import accumulate, pairwise

from flint import fmpq, fmpq_series

from oeisgen._formulas.values.operations import rational
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import check_size, spend

Numbers = list[fmpq]

_MOST_LEFT_OUT = 10**4


def _binomial(terms: Numbers, sign: int = 1) -> Numbers:
    transformed = []
    while terms:
        transformed.append(terms[0])
        spend(len(terms) * (1 + terms[-1].height_bits() // 2**12) // 4)
        terms = [later + sign * earlier for earlier, later in pairwise(terms)]
    return transformed


def _dirichlet(first: Numbers, second: Numbers) -> Numbers:
    size = min(len(first), len(second))
    product = [fmpq()] * size
    for j in range(1, size + 1):
        for k in range(1, size // j + 1):
            product[j * k - 1] += first[j - 1] * second[k - 1]
    return product


def _inverse_moebius(terms: Numbers) -> Numbers:
    return _dirichlet(terms, [fmpq(1)] * len(terms))


def _moebius(terms: Numbers) -> Numbers:
    terms = list(terms)
    for d in range(1, len(terms) + 1):
        for multiple in range(2 * d, len(terms) + 1, d):
            terms[multiple - 1] -= terms[d - 1]
    return terms


def _series(terms: Numbers, low: int = 0) -> Series:
    return Series.of_terms(terms, low, len(terms) + 1)


def _coefficients(series: Series, low: int, count: int) -> Numbers:
    indices = (n for n in range(low, low + count) if n < series.known)
    return [rational(series.coefficient(n), "a transform") for n in indices]


def _euler(terms: Numbers) -> Numbers:
    """It begins with 1."""
    sums = _inverse_moebius([n * term for n, term in enumerate(terms, 1)])
    logarithm = _series([each / n for n, each in enumerate(sums, 1)], 1)
    return _coefficients(logarithm.mapped(fmpq_series.exp), 0, len(terms) + 1)


def _inverse_euler(terms: Numbers) -> Numbers:
    logarithm = _series(terms, 1).plus(1).mapped(fmpq_series.log, at=1)
    sums = _coefficients(logarithm.derivative(), 0, len(terms))
    return [each / n for n, each in enumerate(_moebius(sums), 1)]


def _invert(terms: Numbers, sign: int = 1) -> Numbers:
    inverse = _series(terms, 1).times(-sign).plus(1).power(-1)
    return _coefficients(inverse.times(sign), 1, len(terms))


def _convolution(first: Numbers, second: Numbers) -> Numbers:
    return _coefficients(_series(first).times(_series(second)), 0, min(len(first), len(second)))


def _partial_products(terms: Numbers) -> Numbers:
    products = terms[:1]
    for term in terms[1:]:
        products.append(products[-1] * term)
        check_size(products[-1].height_bits())
    return products


def _complement(terms: Numbers) -> Numbers:
    present, end = set(terms), min(int(terms[-1].floor()), _MOST_LEFT_OUT)
    return [fmpq(k) for k in range(1, max(end, 1)) if fmpq(k) not in present]


def _record_positions(terms: Numbers) -> list[int]:
    highs = list(accumulate(terms, max))
    return [place for place, high in enumerate(highs) if not place or high > highs[place - 1]]


TRANSFORMS: dict[str, Callable[..., Numbers]] = {
    "partial_sums": lambda terms: list(accumulate(terms)),
    "partial_products": _partial_products,
    "differences": lambda terms: [later - earlier for earlier, later in pairwise(terms)],
    "records": lambda terms: [terms[place] for place in _record_positions(terms)],
    "complement": _complement,
    "bisection": lambda terms: terms[::2],
    "binomial": _binomial,
    "inverse_binomial": lambda terms: _binomial(terms, -1),
    "euler": _euler,
    "inverse_euler": _inverse_euler,
    "moebius": _moebius,
    "inverse_moebius": _inverse_moebius,
    "invert": _invert,
    "inverse_invert": lambda terms: _invert(terms, -1),
    "convolution": _convolution,
    "convolution_inverse": lambda terms: _coefficients(_series(terms).power(-1), 0, len(terms)),
    "dirichlet": _dirichlet,
}
