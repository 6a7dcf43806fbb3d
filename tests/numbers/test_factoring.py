import os
import random

import gmpy2

from oeisgen import A000005, A000010, A000203, A005117
from oeisgen._numbers.factoring import prime_factors

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand


def test_a_prime_that_flint_lists_twice_counts_once():
    p, q = 60209, 170669
    n = p**3 * q
    assert n == 37251081523559471101
    assert A000005()[n] == 8
    assert A000010()[n] == p**2 * (p - 1) * (q - 1)
    assert A000203()[n] == (1 + p + p**2 + p**3) * (1 + q)
    assert 524423461445968307983 % 180949**2 == 0
    assert 524423461445968307983 not in A005117()


def test_products_with_a_repeated_prime():
    chance = random.Random(1)
    for _ in range(20 * SCALE):  # FLINT lists p twice in about one of six
        p, q, r = (int(gmpy2.next_prime(k)) for k in chance.sample(range(10**4, 10**6, 500), 3))
        assert prime_factors(p * p * q * r) == {p: 2, q: 1, r: 1}
