"""Columns never wrap around, and the sieves agree with factoring."""

import operator
import random
from math import prod

import numpy as np
import pytest
from flint import fmpz_poly

from oeisgen import A000005, A000010, A000041, A000203, A005117
from oeisgen._numbers.columns import LARGEST, Column
from oeisgen._numbers.factoring import prime_factors
from oeisgen._numbers.primes import primes_between
from oeisgen._numbers.sieves import Sieve, count_squarefree, sigma_at, squarefree_between
from oeisgen._rules.primes.presieve import MOST_SIEVED, roots_modulo

NEAR_AN_EDGE = [
    sign * max(0, min(edge + step, LARGEST))
    for edge in (0, 7, 2**31, 3037000499, 2**52, 2**53, 2**62, LARGEST)
    for step in range(-3, 4)
    for sign in (1, -1)
]
OPERATIONS = [operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod]


def column(values):
    return Column.of(np.array(values, np.int64))


@pytest.mark.parametrize("operation", OPERATIONS)
def test_an_operation_is_exact(operation):
    chance = random.Random(1)
    for count in [1, 2, 3] * 60:
        assert_exact(operation, [chance.choices(NEAR_AN_EDGE, k=2) for _ in range(count)])


def assert_exact(operation, pairs):
    columns = list(map(column, zip(*pairs, strict=True)))
    if operation in OPERATIONS[3:] and 0 in columns[1].values:
        with pytest.raises(ZeroDivisionError):
            operation(*columns)
        return
    for x, scale in (columns[0], 1), (columns[0] * 2**40, 2**40):
        found, expected = operation(x, columns[1]), [operation(x * scale, y) for x, y in pairs]
        assert found.values.tolist() == expected
        assert found.low <= min(expected) <= max(expected) <= found.high


@pytest.mark.parametrize(("base", "fits"), [(2, 62), (-3, 39), (10, 18), (3037000499, 2)])
def test_powers_across_the_edge(base, fits):
    for exponents in ([1, fits], [1, fits + 1], [fits + 1] * 2):
        powers = column([base, base]) ** column(exponents)
        assert powers.values.tolist() == [base**each for each in exponents]
        assert powers.is_wide == (exponents[1] > fits)
    for exponents in ([-1, 1], [1, 10**12]):
        with pytest.raises(ArithmeticError):
            column([base, base]) ** column(exponents)


def test_floats_tell_a_multiple_just_below_their_limit():
    numbers, divisors = [2**53 - 1, 2**53 - 2, 2**53 - 1, 2**60 + 1], [2**53 - 2, 3, 6361, 2]
    for count in (3, 4):
        found = column(numbers[:count]).is_multiple_of(column(divisors[:count]))
        assert found.tolist() == [False, True, True, False][:count]


@pytest.mark.parametrize(
    ("low", "k"), [(1, 1), (10**6, 3), (2**21 - 99, 2), (97**4 - 99, 2), (10**11, 1)]
)
def test_a_sieve_agrees_with_factoring(low, k):
    def sigma(n):
        return prod((p ** (k * e + k) - 1) // (p**k - 1) for p, e in prime_factors(n).items())

    found = Sieve(lambda p, e: sigma_at(p, e, k)).between(low, low + 2000)
    assert found.tolist() == list(map(sigma, range(low, low + 2000)))


@pytest.mark.parametrize("value", [7, 3000, 10**5 + 1, 10**10])
def test_a_table_of_values_that_outgrow_each_size(value):
    sieve = Sieve(lambda p, e: value)
    for numbers in ([1, 2, 6], [29, 30], [209, 210, 211], [5, 30], [510_510]):
        expected = [value ** len(prime_factors(n)) for n in numbers]
        assert sieve.at(column(numbers)).values.tolist() == expected


def test_a_sum_in_which_large_values_cancel():
    sieve = Sieve(lambda p, e: (p % 4 - 2) * (2**53 + 1) + 1, np.add)
    assert sieve.between(3 * 1009, 3 * 1009 + 1).tolist() == [2]


@pytest.mark.parametrize("low", [1, 10**9 + 7])
def test_squarefree_numbers(low):
    expected = [k for k in range(low, low + 999) if A005117().accepts(k)]
    assert squarefree_between(low, low + 999).tolist() == expected
    assert count_squarefree(low + 998) - count_squarefree(low - 1) == len(expected)


@pytest.mark.parametrize("sequence", [A000005, A000010, A000203])
@pytest.mark.parametrize("first", [1, 10**12 - 5000, 10**18])
def test_the_classics_in_bulk(sequence, first):
    indices = range(first, first + (70 if first > 10**12 else 6000))
    assert sequence()[first : indices.stop] == list(map(sequence().term, indices))


def test_far_squarefree_numbers_have_the_right_index():
    terms = A005117().first(200_000)
    assert [A005117()[n] for n in (199_999, 123_456)] == [terms[199_998], terms[123_455]]


def test_partition_numbers_in_bulk():
    assert A000041().first(3000) == list(map(A000041().term, range(3000)))


@pytest.mark.parametrize(
    "coefficients",
    [[1, 0, 1], [-7, 3, 22], [3, 2**70], [10**30 + 1, 5, 1], [2, 0, 0, 1], [4, -4, 1]],
)
def test_roots_modulo_primes(coefficients):
    polynomial, small = fmpz_poly(coefficients), primes_between(11, 300)
    found = set(zip(*(each.tolist() for each in roots_modulo(polynomial, small)), strict=True))
    assert found == {(p, k) for p in small.tolist() for k in range(p) if polynomial(k) % p == 0}
    large = np.append(primes_between(MOST_SIEVED - 3000, MOST_SIEVED), [65537, 7340033, 23068673])
    primes, roots = roots_modulo(polynomial, large)
    assert len(primes) > len(large) // 2
    assert not any(polynomial(k) % p for p, k in zip(primes.tolist(), roots.tolist(), strict=True))
