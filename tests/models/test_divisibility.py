from itertools import count, pairwise

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import definitions
from oeisgen._errors import UsageError
from oeisgen._numbers import primes as _primes
from oeisgen.models import divisibility

PRIMES = definitions.primes_below(50_000)
primes_from_seven = st.sampled_from(PRIMES[3:])


def primes_from(index, wanted):
    found = []
    for first, block in _primes.prime_blocks(index):
        found += block[max(0, index - first) :].tolist()
        if len(found) >= wanted:
            return found[:wanted]
    raise AssertionError("the primes never end")


@given(primes_from_seven)
def test_the_three_definitions_agree(p):
    inverse = next(x for x in range(p) if 10 * x % p == 1)
    ends_in_nine = next(multiple for multiple in count(p, p) if multiple % 10 == 9)
    assert inverse == pow(10, p - 2, p) == (ends_in_nine + 1) // 10
    assert inverse == divisibility.multiplier(p) == _primes.inverses_of_ten(np.array([p]))[0]


def test_the_sieve_matches_trial_division_across_segments():
    assert primes_from(1, len(PRIMES)) == PRIMES


@given(st.integers(2, 10**8), st.integers(0, 300))
@example(2, 0)
@example(2, 8)
@example(9973**2 - 5, 6)
def test_any_segment_matches_trial_division(low, size):
    expected = [k for k in range(low, low + size) if definitions.is_prime(k)]
    assert _primes.primes_between(low, low + size).tolist() == expected


@given(st.integers(0, 50) | st.integers(0, 49_999))
def test_counting_primes_matches_listing_them(x):
    assert _primes.count_primes(x) == sum(p <= x for p in PRIMES)


def test_jumping_to_a_prime_matches_sieving_to_it():
    sieved = primes_from(1, 400_010)
    for index in (99_999, 100_000, 123_457, 400_000):
        assert primes_from(index, 10) == sieved[index - 1 : index + 9]


@given(st.integers(-(10**40), 10**40), primes_from_seven, st.booleans())
def test_the_digit_test_keeps_divisibility_at_every_step(number, p, make_multiple):
    number *= p if make_multiple else 1
    result = divisibility.digit_test(number, p)
    assert result.divisible == (number % p == 0)
    assert result.steps[0] == abs(number)
    assert result.steps[-1] < 10 * p
    for before, after in pairwise(result.steps):
        assert after == before // 10 + before % 10 * result.multiplier
        assert (after % p == 0) == result.divisible


def test_the_digit_test_ends_on_fixed_points_and_cycles():
    assert divisibility.digit_test(49, 7).steps == (49,)
    for p in PRIMES[3:12]:
        verdicts = [divisibility.digit_test(number, p).divisible for number in range(20 * p)]
        assert verdicts == [number % p == 0 for number in range(20 * p)]


@pytest.mark.parametrize("divisor", [2, 5, 15])
def test_a_divisor_that_shares_a_factor_with_ten(divisor):
    with pytest.raises(UsageError, match=f"{divisor} shares a factor with 10"):
        divisibility.multiplier(divisor)
