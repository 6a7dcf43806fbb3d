"""Transforms of sequences. Each takes a sequence or its name, and gives a new sequence.

>>> partial_sums("A000005").first(6)
[1, 3, 5, 8, 10, 14]
"""

from oeisgen._library import transforming as _transforming
from oeisgen._library.at_hand import sequence_at_hand as _resolve
from oeisgen._library.registry import SequenceLike as _SequenceLike
from oeisgen._numbers.integers import require_integer as _require_integer
from oeisgen._sequence.base import Sequence as _Sequence

__all__ = [
    "binomial",
    "bisection",
    "column",
    "complement",
    "convolution",
    "diagonal",
    "differences",
    "dirichlet",
    "euler",
    "first_occurrence",
    "inverse_binomial",
    "inverse_euler",
    "inverse_invert",
    "inverse_moebius",
    "invert",
    "moebius",
    "partial_products",
    "partial_sums",
    "positions",
    "record_positions",
    "records",
    "row_sums",
    "runs",
]


def partial_sums(a: _SequenceLike) -> _Sequence:
    """b(n) is the sum of the terms up to a(n)."""
    return _transforming.transformed("partial_sums", _resolve(a))


def partial_products(a: _SequenceLike) -> _Sequence:
    """b(n) is the product of the terms up to a(n)."""
    return _transforming.transformed("partial_products", _resolve(a))


def differences(a: _SequenceLike) -> _Sequence:
    """b(n) = a(n+1) - a(n)."""
    return _transforming.transformed("differences", _resolve(a))


def records(a: _SequenceLike) -> _Sequence:
    """The terms that are greater than all before them, from b(1) on."""
    return _transforming.transformed("records", _resolve(a))


def record_positions(a: _SequenceLike) -> _Sequence:
    """The indices of those terms, from b(1) on."""
    return _transforming.transformed("record_positions", _resolve(a))


def first_occurrence(a: _SequenceLike, v: int | None = None) -> _Sequence:
    """b(n) is the least k with a(k) = n, from n = v on.

    Without v, it begins with 1, or with 0 if one of the first 20 terms is not positive.
    """
    return _transforming.transformed(
        "first_occurrence", _resolve(a), None if v is None else _require_integer("v", v)
    )


def positions(a: _SequenceLike, v: int) -> _Sequence:
    """The indices of the terms that are equal to v, from b(1) on."""
    return _transforming.transformed("positions", _resolve(a), _require_integer("v", v))


def complement(a: _SequenceLike) -> _Sequence:
    """The positive integers that are no terms, from b(1) on. The terms must never fall."""
    return _transforming.transformed("complement", _resolve(a))


def runs(a: _SequenceLike) -> _Sequence:
    """The lengths of the runs of equal terms, from b(1) on."""
    return _transforming.transformed("runs", _resolve(a))


def bisection(a: _SequenceLike, r: int) -> _Sequence:
    """b(n) = a(2*n + r)."""
    return _transforming.transformed("bisection", _resolve(a), _require_integer("r", r))


def binomial(a: _SequenceLike) -> _Sequence:
    """b(n) = Sum_{k=0..n} binomial(n,k)*a(k), where both count their first term as term 0."""
    return _transforming.transformed("binomial", _resolve(a))


def inverse_binomial(a: _SequenceLike) -> _Sequence:
    """b(n) = Sum_{k=0..n} (-1)^(n-k)*binomial(n,k)*a(k), counted in the same way."""
    return _transforming.transformed("inverse_binomial", _resolve(a))


def euler(a: _SequenceLike) -> _Sequence:
    """The coefficients of Product_{k>=1} 1/(1 - x^k)^a(k), from b(0) = 1 on."""
    return _transforming.transformed("euler", _resolve(a))


def inverse_euler(a: _SequenceLike) -> _Sequence:
    """The b(1), b(2), ... whose Euler transform is 1, a(1), a(2), ..."""
    return _transforming.transformed("inverse_euler", _resolve(a))


def moebius(a: _SequenceLike) -> _Sequence:
    """b(n) = Sum_{d|n} mu(n/d)*a(d), from b(1) on."""
    return _transforming.transformed("moebius", _resolve(a))


def inverse_moebius(a: _SequenceLike) -> _Sequence:
    """b(n) = Sum_{d|n} a(d), from b(1) on."""
    return _transforming.transformed("inverse_moebius", _resolve(a))


def invert(a: _SequenceLike) -> _Sequence:
    """1 + B(x) = 1/(1 - A(x)), where each first term is the coefficient of x."""
    return _transforming.transformed("invert", _resolve(a))


def inverse_invert(a: _SequenceLike) -> _Sequence:
    """1 - B(x) = 1/(1 + A(x)), where each first term is the coefficient of x."""
    return _transforming.transformed("inverse_invert", _resolve(a))


def convolution(a: _SequenceLike, other: _SequenceLike) -> _Sequence:
    """b(n) = Sum_k a(k)*other(n-k), over the k for which both have terms."""
    return _transforming.transformed("convolution", _resolve(a), _resolve(other))


def dirichlet(a: _SequenceLike, other: _SequenceLike) -> _Sequence:
    """b(n) = Sum_{d|n} a(d)*other(n/d), from b(1) on."""
    return _transforming.transformed("dirichlet", _resolve(a), _resolve(other))


def row_sums(a: _SequenceLike) -> _Sequence:
    """The sums of a triangle's rows, or of an array's antidiagonals."""
    return _transforming.transformed("row_sums", _resolve(a))


def column(a: _SequenceLike, k: int) -> _Sequence:
    """b(n) = T(n, k), from the first row that has this column."""
    return _transforming.transformed("column", _resolve(a), _require_integer("k", k))


def diagonal(a: _SequenceLike, k: int) -> _Sequence:
    """b(n) = T(n, n - k). In a triangle, that is the term k places before the end of row n."""
    return _transforming.transformed("diagonal", _resolve(a), _require_integer("k", k))
