import io
import json
import os
import random
import signal
import sys
from fractions import Fraction
from itertools import accumulate, count, product
from math import comb, factorial, isqrt

import gmpy2
import numpy as np
import pytest
import sympy
from flint import fmpz
from hypothesis import given, settings
from hypothesis import strategies as st

import oeisgen
from oeisgen import (
    BFile,
    HookError,
    LimitError,
    Sequence,
    UsageError,
    _deadline,
    guess,
    register,
    verify,
)
from oeisgen._guessing import linear
from oeisgen._guessing.modular import PRIME

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))
TINY = sympy.Rational(1, 10**60)  # so that each coefficient of a series has digits of its own


def recurrent(signature, start, size):
    terms = list(start)
    while len(terms) < size:
        terms.append(sum(c * terms[-lag] for lag, c in enumerate(signature, 1)))
    return terms


def fibonacci(size):
    return recurrent([1, 1], [0, 1], size)


def catalan(size):
    return [comb(2 * n, n) // (n + 1) for n in range(size)]


def motzkin(size):
    return [sum(comb(n, 2 * k) * c for k, c in enumerate(catalan(n // 2 + 1))) for n in range(size)]


def formulas(terms, **options):
    return [each.formula for each in guess(terms, **options)]


def at(expression, x, y=0):
    """A printed generating function or equation at a rational point."""
    return sympy.sympify(expression.replace("A(x)", "y"), {"x": x, "y": y})


def partial_sum(terms, offset, x):
    return sum(term * x**n for n, term in enumerate(terms, offset))


def test_fibonacci():
    [found] = guess(fibonacci(12))
    assert (found.kind, found.formula) == ("linear", "a(n) = a(n-1) + a(n-2) for n >= 2")
    assert (found.signature, found.gf, found.start) == ([1, 1], "x/(1 - x - x^2)", 2)
    assert (found.fitted, found.confirmed) == (5, 7)


def test_fourteen_catalan_numbers_have_no_constant_coefficients():
    assert [(each.kind, each.formula) for each in guess(catalan(14))] == [
        ("holonomic", "(n + 1)*a(n) = 2*(2*n - 1)*a(n-1) for n >= 1"),
        ("algebraic", "G.f. A(x) satisfies x*A(x)^2 - A(x) + 1 = 0"),
    ]
    for size in (*range(1, 18), 30, 59):
        assert "linear" not in [each.kind for each in guess(catalan(size))]


def test_motzkin():
    assert formulas(motzkin(16)) == [
        "(n + 2)*a(n) = (2*n + 1)*a(n-1) + 3*(n - 1)*a(n-2) for n >= 2",
        "G.f. A(x) satisfies x^2*A(x)^2 - (1 - x)*A(x) + 1 = 0",
    ]


def test_the_recurrence_of_a390860(cli):
    status, out, _ = cli("guess A390860 --n 20000 --format json")
    [found] = json.loads(out)["guesses"]
    assert (status, found["kind"], found["start"]) == (0, "linear", 2995)
    assert found["formula"] == "a(n) = a(n-1) + a(n-2797) - a(n-2798) for n >= 2995"
    assert found["signature"] == [1, *[0] * 2795, 1, -1]
    assert (found["fitted"], found["confirmed"]) == (5988, 14012)


def test_the_published_terms_of_a390860_suggest_nothing():
    assert guess(oeisgen.A390860.published, offset=1) == []


def test_seeded_linear_recurrences():
    rng = random.Random(1)
    for trial in range(60 * SCALE):
        order, offset = rng.randint(1, 30), rng.randint(-5, 5)
        bound = 10 ** rng.choice([1, 1, 3, 40])
        signature = [rng.randint(-bound, bound) for _ in range(order - 1)] + [rng.randint(2, bound)]
        start = [rng.randint(1, 10**6) for _ in range(order)]
        terms = recurrent(signature, start, 2 * order + 10)
        [found] = guess(terms, offset=offset)
        assert (found.signature, found.start) == (signature, offset + order), trial
        assert (found.fitted, found.confirmed) == (2 * order, 10)


@pytest.mark.slow
def test_nothing_in_random_sequences():
    rng = random.Random(2)
    for trial in range(100 * SCALE):
        low, high = rng.choice([(0, 1), (-1, 1), (0, 9), (1, 3), (-100, 100), (0, 10**20)])
        terms = [rng.randint(low, high) for _ in range(rng.randint(1, 50))]
        assert guess(list(accumulate(terms)) if trial % 3 == 0 else terms) == [], terms


def test_no_ten_bits_are_enough():
    assert not any(guess(bits) for bits in product((0, 1), repeat=10))


@settings(max_examples=25 * SCALE)
@given(
    st.lists(st.integers(-3, 3), min_size=1, max_size=4),
    st.lists(st.integers(-3, 3), min_size=4, max_size=7),
    st.integers(-3, 3),
)
def test_what_is_printed_is_true_and_starts_as_early_as_it_can(signature, start, offset):
    terms = recurrent(signature, start, 80)
    [found] = guess(terms, offset=offset)
    assert found.fitted + found.confirmed == 80
    assert abs(at(found.gf, TINY) - partial_sum(terms[:30], offset, TINY)) < TINY ** (offset + 29)
    data = BFile(offset, terms, [])
    assert verify(data, formula=found.formula).ok
    if found.start > offset:
        sooner = found.formula.replace(f">= {found.start}", f">= {found.start - 1}")
        assert not verify(data, formula=sooner).ok


@pytest.mark.parametrize(
    ("terms", "offset", "formula"),
    [
        ([n * n for n in range(10)], 0, "n^2"),
        ([n * n for n in range(10)], 1, "(n - 1)^2"),
        ([comb(n, 3) for n in range(20)], 0, "n*(n - 1)*(n - 2)/6"),
        ([1 - n - n * n for n in range(-5, 20)], -5, "-n^2 - n + 1"),
        ([n**12 for n in range(18)], 0, "n^12"),
        (range(1, 19), 1, "n"),
        ([0] * 16, 0, "0"),
        ([1] + [0] * 16, 0, "0 for n >= 1"),
        ([3, 1, 4] + [5] * 17, 1, "5 for n >= 4"),
        (range(20), 10**30, f"n - {10**30}"),
    ],
)
def test_a_polynomial_is_the_only_guess(terms, offset, formula):
    [found] = guess(terms, offset=offset)
    assert (found.kind, found.formula) == ("polynomial", f"a(n) = {formula}")


@pytest.mark.parametrize("offset", [-2, 0, 3])
@pytest.mark.parametrize(
    ("terms", "kinds"),
    [
        ([factorial(n) for n in range(12)], "he"),
        ([sum((comb(n, k) * comb(n + k, k)) ** 2 for k in range(n + 1)) for n in range(20)], "h"),
        ([term for c in catalan(20) for term in (c, 0, 0)], "ha"),
        ([comb(4 * n, n) // (3 * n + 1) for n in range(30)], "ha"),
        ([9, 9, 9, *catalan(40)], "ha"),
        ([0] * 12 + motzkin(30), "ha"),
    ],
    ids=["factorials", "Apery", "aerated", "quartic", "late", "shifted"],
)
def test_polynomial_coefficients_and_algebraic_equations(terms, kinds, offset):
    guesses = guess(terms, offset=offset)
    assert "".join(each.kind[0] for each in guesses) == kinds
    recurrence, data = guesses[0], BFile(offset, terms, [])
    assert verify(data, formula=recurrence.formula).ok
    sooner = recurrence.formula.replace(f">= {recurrence.start}", f">= {recurrence.start - 1}")
    assert not verify(data, formula=sooner).ok
    assert all(verify(data, formula=each.formula).ok for each in guesses)
    for each in (each for each in guesses if each.kind == "algebraic"):
        left = each.formula.removeprefix("G.f. A(x) satisfies ").removesuffix(" = 0")
        near, nearer = (at(left, TINY, partial_sum(terms[:k], offset, TINY)) for k in (18, 24))
        assert abs(nearer / near) < TINY**5


@pytest.mark.parametrize("make", [fibonacci, catalan, motzkin, lambda size: list(range(size))])
@pytest.mark.parametrize("error", [1, PRIME], ids=["by one", "unseen modulo the prime"])
@pytest.mark.parametrize("place", [-1, -3, -13])
def test_one_wrong_term_spoils_every_guess(make, error, place):
    terms = make(40)
    terms[place] += error
    assert guess(terms) == []


def test_terms_beyond_the_window_of_the_search_are_checked(monkeypatch):
    monkeypatch.setattr(linear, "_MAX_ORDER", 10)
    assert len(guess(fibonacci(40))) == 1
    assert guess([*fibonacci(40), 0]) == []


@pytest.mark.parametrize(
    "terms",
    [
        [int(n in (1, 2, 6, 24)) for n in range(119)],
        [0] * 40 + [1] + [0] * 60,
        [len(str(n)) for n in range(1, 1000)],
        [(n + isqrt(5 * n * n)) // 2 for n in range(86)],
        [1000 * n + isqrt(2 * n * n) for n in range(66)],
        [2**n + isqrt(n) for n in range(62)],
        [2**n * n.bit_length() for n in range(1, 72)],
        [2**k for k in range(20, -1, -1)],
    ],
    ids=["sparse", "lone", "digits", "Beatty", "steep", "jumps", "pieces", "halving"],
)
def test_cheap_agreement_is_not_believed(terms):
    assert guess(terms) == []


def test_a_long_irregular_start_is_believed_if_it_is_dense():
    orbit = [27]
    while len(orbit) < 1000:
        orbit.append(3 * orbit[-1] + 1 if orbit[-1] % 2 else orbit[-1] // 2)
    assert formulas(orbit) == ["a(n) = a(n-3) for n >= 112"]


def test_leading_zeros_are_no_irregularity():
    assert formulas([0] * 30 + fibonacci(15)) == ["a(n) = a(n-1) + a(n-2) for n >= 32"]


def test_nothing_found_says_what_was_searched():
    assert str(guess([n % 2 for n in range(14)], offset=1)).splitlines() == [
        "Nothing found in 14 terms, n = 1..14. Searched:",
        "  polynomial: degree up to 9",
        "  linear recurrence with constant coefficients: order up to 4;"
        " one fits, but more terms are needed to rule out chance",
        "  recurrence with polynomial coefficients: from order 1 with degree up to 4,"
        " to 3 with up to 1",
        "  algebraic generating function: from degree 2 with degree in x up to 2,"
        " to 4 with up to 1",
        "  quasi-polynomial: period up to 5, degree up to 4",
        "  exponential generating function: in x and exp(x), with up to 10 unknowns",
        "  infinite product: exponents of period up to 8, degree up to 6",
        "  multiplicative rule: too few terms",
    ]
    assert str(guess([5])).count("too few terms") == 8


def test_long_terms_and_long_formulas():
    big = 10**5000
    assert formulas([big * n for n in range(20)]) == ["a(n) = 1" + "0" * 5000 + "*n"]
    text = str(guess([big * (n % 20 == 0) for n in range(100)]))
    assert "signature (0 [19 times], 1)" in text
    assert "given only in the JSON" in text


@pytest.mark.parametrize("kind", [gmpy2.mpz, fmpz, sympy.Integer, np.int64])
def test_any_integer_type(kind):
    assert guess(map(kind, fibonacci(90))) == guess(fibonacci(90)) != []


def test_sources_bring_their_offset():
    assert formulas(oeisgen.A167179()) == formulas("a167179") == ["a(n) = 5*n - 15 for n >= 6"]
    assert guess(oeisgen.A167179, count=50).indices == range(1, 51)
    assert formulas(BFile(3, list(range(20)), [])) == ["a(n) = n - 3"]
    assert formulas(count(), count=20) == ["a(n) = n"]


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        ([], {}, "no terms"),
        ([1, 2.0], {"offset": 4}, r"a\(5\) must be an integer, not 2.0"),
        ([True], {}, "must be an integer"),
        ([Fraction(1)], {}, "must be an integer"),
        ({1: 2}, {}, "not a dict"),
        (None, {}, "not a NoneType"),
        ([1], {"offset": 1.0}, "offset must be an integer"),
        ([1], {"offset": -(10**101)}, "limit is 10\\^100"),
        ([1], {"count": 0}, "at least 1"),
        ("A167179", {"offset": 0}, "offset of their own"),
    ],
)
def test_bad_arguments(terms, options, message):
    with pytest.raises(UsageError, match=message):
        guess(terms, **options)


@pytest.mark.parametrize("endless", [count, lambda: (1 << n for n in count())])
def test_an_endless_iterator_is_refused(monkeypatch, endless):
    monkeypatch.setattr("oeisgen._guessing.guess.MAX_TERMS", 30_000)  # above the other limit's
    with pytest.raises(LimitError, match="give a count"):
        guess(endless())


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_term_that_never_comes_is_abandoned(monkeypatch, cli):
    monkeypatch.setattr(_deadline, "PATIENCE", 0.5)

    @register
    class Stuck(Sequence):
        offset = 0

        def term(self, n):
            while n == 20:
                pass
            return n * n

    status, out, _ = cli("guess Stuck")
    assert (status, out.splitlines()[1]) == (0, "Conjecture: a(n) = n^2.")
    assert "n = 0..19 (the default 0.5 seconds ran out" in out


def test_sequences_that_end_explode_or_fail():
    class Short(Sequence):
        offset = 0

        def generate(self):
            return fibonacci(15)

    class Tower(Sequence):
        offset = 0

        def term(self, n):
            return 2**2**n

    class Broken(Tower):
        def term(self, n):
            return 1 // (5 - n)

    assert guess(Short)[0].confirmed == 10
    assert "n = 0..15 (the next term has over 10000 digits" in str(guess(Tower))
    with pytest.raises(HookError, match="ZeroDivisionError"):
        guess(Broken)


@pytest.mark.parametrize(
    ("text", "options", "start"),
    [
        ("# A comment.\n" + "".join(f"{n} {t}\n" for n, t in enumerate(fibonacci(15), 3)), "", 5),
        (", ".join(map(str, fibonacci(15))), "", 2),
        ("\n".join(map(str, fibonacci(15))), "--offset 1", 3),
        (str([*fibonacci(15), 7]), "--offset 1 --n 15", 3),
        (str([*fibonacci(15), 7]), "--count 15", 2),
        (f"%I A999999\n%S A999999 {','.join(map(str, fibonacci(15)))}\n%O A999999 7,4\n", "", 9),
    ],
)
def test_files_and_standard_input(cli, tmp_path, monkeypatch, text, options, start):
    (tmp_path / "terms").write_text(text)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    for source in ("terms", "-"):
        status, out, _ = cli(f"guess {source} {options} --format json")
        [found] = json.loads(out)["guesses"]
        assert (status, found["signature"], found["start"]) == (0, [1, 1], start)
        assert found["fitted"] + found["confirmed"] == 15


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("absent.txt", 2, "cannot read absent.txt"),
        ("A999999", 2, "unknown sequence"),
        ("1,2,3", 2, "from a pipe"),
        ("'1 2 3'", 2, "from a pipe"),
        ("A390860 --offset 0", 2, "--offset is for files"),
        ("A390860 --n 10^7", 2, "the limit is 1000000"),
        ("three.txt --n 9", 2, "ends at n = 3"),
        ("three.txt --n 2 --count 2", 2, "given twice"),
        ("three.txt --rows 2", 2, "give --n or --count"),
        ("gap.txt", 1, "gap.txt:2"),
    ],
)
def test_bad_commands(cli, tmp_path, arguments, status, message):
    (tmp_path / "three.txt").write_text("1 1\n2 2\n3 3\n")
    (tmp_path / "gap.txt").write_text("1 1\n3 3\n4 4\n")
    outcome = cli(f"guess {arguments}")
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_real_entries(shared):
    def guesses(name):
        return guess(oeisgen.read_entry(shared / "corpus" / "entries" / f"{name}.seq"))

    assert guesses("A236191")[0].signature == [0, 0, -4, 0, 0, 1]
    assert guesses("A147316")[0].start == -18
    assert guesses("A000040") == guesses("A025086") == []
    assert [each.formula for each in guesses("A000041")] == ["G.f.: Product_{k>=1} 1/(1 - x^k)"]
