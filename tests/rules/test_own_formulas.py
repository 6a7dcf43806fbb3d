"""A user's formula defines the terms that its words say, or else it is refused with the reason."""

import pickle
from fractions import Fraction
from itertools import count, islice, product
from math import comb, factorial, gcd, isqrt
from pathlib import Path

import pytest
import sympy as sp
from sympy.functions.combinatorial.numbers import stirling

from oeisgen import (
    Array,
    Filter,
    OeisgenError,
    Sequence,
    UnknownSequenceError,
    define,
    get,
    make_entry,
    read_bfile,
    register,
    write_bfile,
)

COUNT = 60


def hits(test, start=1):
    return filter(test, count(start))


def by_index(term, offset=1):
    return map(term, count(offset))


def by_rows(cell, first=0):
    return (cell(n, k) for n in count(first) for k in range(first, n + 1))


def values(form, low=0, test=sp.isprime):
    return sorted({v for x, y in product(range(low, 60), repeat=2) if test(v := form(x, y))})


def greedy(first, fits):
    terms = list(first)
    while len(terms) < COUNT:
        terms.append(next(k for k in count(1) if k not in terms and fits(k, terms[-1])))
    return terms


def hofstadter():
    terms = [1, 1]
    while len(terms) < COUNT:
        terms.append(terms[-terms[-1]] + terms[-terms[-2]])
    return terms


def digits(number):
    return map(int, str(sp.N(number, 2 * COUNT)).replace(".", "").lstrip("0"))


# The offset that each states or implies, and its terms from their definition
FORMULAS = {
    "n^2 + 1": (1, lambda: by_index(lambda n: n * n + 1)),
    "a(n) = sigma(n, 2)": (1, lambda: by_index(lambda n: sp.divisor_sigma(n, 2))),
    "a(n) = floor(n*sqrt(2)) for n >= 0": (0, lambda: by_index(lambda n: isqrt(2 * n * n), 0)),
    "a(n) = (n - 3)!": (3, lambda: by_index(factorial, 0)),
    "a(n) = numerator(Sum_{k=1..n} 1/k)": (1, lambda: by_index(lambda n: sp.harmonic(n).p)),
    "a(n) = [x^n] (1 + x)^(2*n)": (0, lambda: by_index(lambda n: comb(2 * n, n), 0)),
    "a(n) = A000040(n) - A000720(n)": (1, lambda: by_index(lambda n: sp.prime(n) - sp.primepi(n))),
    "a(n) = a(n-1) + a(n-2), a(0) = 2, a(1) = 1": (0, lambda: by_index(sp.lucas, 0)),
    "(n+1)*a(n) = (4*n-2)*a(n-1) with a(0) = 1": (0, lambda: by_index(sp.catalan, 0)),
    "a(0) = 0, a(2*n) = a(n), a(2*n+1) = a(n) + 1": (0, lambda: by_index(int.bit_count, 0)),
    "a(n) = a(n-a(n-1)) + a(n-a(n-2)), a(1) = a(2) = 1": (1, hofstadter),
    "Multiplicative with a(p^e) = e + 1": (1, lambda: by_index(sp.divisor_count)),
    "Completely additive with a(p) = 1": (1, lambda: by_index(sp.primeomega)),
    "G.f.: x/(1 - x - x^2)": (0, lambda: by_index(sp.fibonacci, 0)),
    "G.f.: Product_{k>=1} 1/(1 - x^k)": (0, lambda: by_index(sp.partition, 0)),
    "G.f.: Sum_{k=-oo..oo} x^(k^2)": (
        0,
        lambda: by_index(lambda n: (isqrt(n) ** 2 == n) + (isqrt(n) ** 2 == n > 0), 0),
    ),
    "E.g.f.: exp(exp(x) - 1)": (0, lambda: by_index(sp.bell, 0)),
    "E.g.f. A(x) satisfies A'(x) = A(x)^2, A(0) = 1": (0, lambda: by_index(factorial, 0)),
    "G.f. A(x) satisfies x*A(x)^2 - A(x) + 1 = 0": (0, lambda: by_index(sp.catalan, 0)),
    "G.f. A(x) satisfies A(x) = x + A(x)^2": (0, lambda: [0, *map(sp.catalan, range(COUNT))]),
    "Dirichlet g.f.: zeta(s-1)/zeta(s)": (1, lambda: by_index(sp.totient)),
    "T(n,k) = gcd(n,k), 1 <= k <= n": (1, lambda: by_rows(gcd, 1)),
    "T(n,k) = T(n-1,k-1) + k*T(n-1,k), T(0,0) = 1": (0, lambda: by_rows(stirling)),
    "A(n,k) = n^k": (0, lambda: by_rows(lambda d, n: n ** (d - n))),
    "G.f.: 1/(1 - x - x*y)": (0, lambda: by_rows(comb)),
    "E.g.f.: exp(y*(exp(x) - 1))": (0, lambda: by_rows(stirling)),
    "Riordan array (1/(1-x), x/(1-x))": (0, lambda: by_rows(comb)),
    "Numbers k such that k^2+1 is prime": (1, lambda: hits(lambda k: sp.isprime(k * k + 1))),
    "Odd numbers n > 5 such that phi(n) | n - 1.": (1, lambda: hits(sp.isprime, 6)),
    "Numbers k such that f(k) is even, where f(m) = tau(m)": (
        1,
        lambda: hits(lambda k: isqrt(k) ** 2 < k),
    ),
    "Numbers k such that tau(k - 2) = 2": (1, lambda: hits(lambda k: sp.isprime(k - 2))),
    "Primes p such that 2*p + 1 is also prime": (
        1,
        lambda: hits(lambda p: sp.isprime(p) and sp.isprime(2 * p + 1)),
    ),
    "Primes congruent to {1, 4} mod 5": (
        1,
        lambda: hits(lambda p: sp.isprime(p) and p % 5 in (1, 4)),
    ),
    "Even numbers k such that k/2 is in A000040": (1, lambda: by_index(lambda n: 2 * sp.prime(n))),
    "Positions of 2 in A000005": (1, lambda: hits(sp.isprime)),
    "Primes of the form 4*k + 3": (1, lambda: hits(lambda p: sp.isprime(p) and p % 4 == 3)),
    "Numbers of the form k^2 - 10*k + 30, k >= 1": (1, lambda: by_index(lambda k: k * k + 5, 0)),
    "Numbers of the form k*(k + 1)/4 with k > 0": (
        1,
        lambda: (k * (k + 1) // 4 for k in count(1) if k % 4 in (0, 3)),
    ),
    "Primes of the form x^2 + 2*y^2": (1, lambda: values(lambda x, y: x * x + 2 * y * y)),
    "Primes of the form 2x^2 + xy + 3y^2": (
        1,
        lambda: values(lambda x, y: 2 * x * x + x * y + 3 * y * y, -60),
    ),
    "Numbers of the form 2^i*3^j": (1, lambda: values(lambda i, j: 2**i * 3**j, test=bool)),
    "Least k such that k*n + 1 is prime": (
        1,
        lambda: by_index(lambda n: next(hits(lambda k: sp.isprime(k * n + 1)))),
    ),
    "a(1) = 1, a(2) = 2; a(n) is the least unused k such that gcd(k, a(n-1)) > 1": (
        1,
        lambda: greedy([1, 2], lambda k, last: gcd(k, last) > 1),
    ),
    "a(1) = 1; a(n) is the smallest number not yet used such that a(n) + a(n-1) is prime": (
        1,
        lambda: greedy([1], lambda k, last: sp.isprime(k + last)),
    ),
    "Decimal expansion of 100*Pi^2/6": (3, lambda: digits(sp.pi**2 / 6)),
    "Decimal expansion of exp(-5)": (-2, lambda: digits(sp.exp(-5))),
    "Decimal expansion of 1/7": (0, lambda: [1, 4, 2, 8, 5, 7] * 10),
    "Continued fraction of sqrt(7)": (0, lambda: [2] + [1, 1, 1, 4] * 15),
    "Continued fraction of e - 1": (0, lambda: (t for k in count(1) for t in (1, 1, 2 * k))),
}


@pytest.mark.parametrize("formula", FORMULAS)
def test_the_terms(formula):
    offset, expected = FORMULAS[formula]
    a = define(formula)
    assert (a.offset, a.first(COUNT)) == (offset, list(islice(expected(), COUNT)))
    assert pickle.loads(pickle.dumps(a))[offset + 7] == a[offset + 7]


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("a(n) = 1/2n", "it may mean 'a(n) = 1/2*n' or 'a(n) = 1/(2*n)'"),
        ("a(n) = [n/2]", "it may mean 'a(n) = floor(n/2)' or 'a(n) = n/2'"),
        ("Numbers k such that k + 1 mod 3 = 0", "'((k + 1) mod 3) = 0' or 'k + (1 mod 3) = 0'"),
        ("a(n) = p(n)", "prime (2, 3, 5, 7, 11, 13, 17, 19) or numbpart (1, 2, 3, 5, 7,"),
        ("Expansion of exp(x)", "or its exponential one (1, 1, 1,"),
        ("Primes p such that p +- 6 are prime", "+- may mean both signs"),
        ("Numbers k such that k < 3, k > 9 or k = 5", "brackets must show what or joins"),
        ("a(n) = Sum_{d|n} d mod 2", "brackets must show the scope of mod; it may mean"),
        ("a(n) = Sum_{k=1..n} n mod k", "brackets must show the scope of mod; it may mean"),
        ("a(n) = 2^2n", "it may mean 'a(n) = 2^2*n' or 'a(n) = 2^(2*n)'"),
        ("Numbers k such that k and k+2 are not both prime", "expected"),
        ("Decimal expansion of Pi (in base 2)", "a remark in brackets may change its meaning"),
        ("Numbers k such that k^2 is a palindrome (in base 2)", "may change its meaning"),
        ("Numbers of the form k(3k-1)/2, with k in Z", "it is not known for a negative k"),
        ("T(n,k) = 10n+k, -n <= k <= n", "must begin with one and the same column"),
        ("a(n) = Sum_{k=1,2,4,...,n} k", "do not rise in equal steps"),
        ("a(n) = n^2 [conj.]", "it is conjectured or empirical"),
        ("Conjecture: a(n) = n^2", "it is conjectured or empirical"),
        ("a(n) = n^2 (empirical)", "it is conjectured or empirical"),
        ("a(n) = n^2 for n = 1..10", "it is stated only for a range of n"),
        ("a(n) = a(n-1) + a(n-2)", "it needs a(0), which lies below the offset"),
        ("a(n) = n/2", "at n = 1: it gives 1/2, which is no integer"),
        ("a(n) = A999001(n)", "`oeisgen fetch A999001` downloads that entry"),
        ("a(n) = __import__('os')", "column 8 of the formula: unknown name"),
        ("a(n) > n", "it does not determine the terms"),
        ("G.f.: 1/(2 - x)", "it gives a(0) = 1/2, which is no integer"),
        ("G.f.: Sum_{k>=1} x^((k - 900)^2 mod 999)", "not known to converge"),
        ("G.f. A(x) satisfies A(x)^2 = 1 + 4*x", "does not determine the coefficient of x^0"),
        ("G.f.: 1/(1 - x - x*y^2)", "its series has a term beside row 1, in column 2"),
        ("Primes of the form x^2 - 2*y^2", "not known to rise"),
        ("Decimal expansion of Sum_{k>=1} 1/k^2", "can only be estimated"),
        ("Continued fraction of sin(1)^2 + cos(1)^2", "is undecided"),
        ("T(n,k) = n, 0 <= k <= 1/(2 - n)", "gives no term at the end of row 2: it divides by 0"),
        ("a(n) = u + v + w + y + z", "it does not say what u is"),
        ("a(n) = sigma(2, n)", "may be meant in the other order; use a subscript"),
        ("gp:a(n) = n", "define runs no program"),
    ],
)
def test_refusals(formula, words):
    with pytest.raises(OeisgenError) as raised:
        define(formula).first(5)
    assert words in str(raised.value)


@pytest.mark.parametrize(
    ("formula", "offset", "terms"),
    [
        ("Square array T(n,k) = n*k, n >= 1, k >= 1, read by antidiagonals", 1, [1, 2, 2, 3, 4, 3]),
        ("Array read by ascending antidiagonals: A(n,k) = 10n+k", 0, [0, 10, 1, 20, 11, 2]),
        ("Triangle read by rows: A(n,k) = 10n+k", 0, [0, 10, 11, 20, 21, 22]),
        ("T(n,k) = 10n+k, 0 <= k < n", 1, [10, 20, 21, 30, 31, 32]),
        ("Numbers k such that k is not a square or a cube", 1, [2, 3, 5, 6, 7, 10]),
        ("Numbers k such that k is not divisible by 2 or 3", 1, [1, 5, 7, 11, 13, 17]),
        ("Numbers k such that k is divisible by 2 and 3", 1, [6, 12, 18, 24, 30, 36]),
        ("Numbers k such that neither k nor k+2 is prime", 1, [4, 6, 8, 10, 12, 14]),
        ("Primes p such that p+2 or p-2 is prime", 1, [3, 5, 7, 11, 13, 17]),
        ("Numbers that are not congruent to 1 or 3 mod 5", 1, [2, 4, 5, 7, 9, 10]),
        ("a(n) = Sum_{k=1,3,5,...,2n-1} k", 1, [1, 4, 9, 16, 25, 36]),
        ("Least nonnegative k such that n+k is a square", 0, [0, 0, 2, 1, 0, 4]),
        ("Smallest k such that n divides k!", 1, [1, 2, 3, 4, 5, 3]),
        ("Least k > 0 such that k*n + 1 is prime, or 0 if no such k exists", 1, [1, 1, 2, 1, 2, 1]),
        ("Triangular numbers: a(n) = n*(n+1)/2, n >= 0", 0, [0, 1, 3, 6, 10, 15]),
        ("Smallest prime > n", 1, [2, 3, 5, 5, 7, 7]),
        ("Largest prime <= n", 2, [2, 3, 3, 5, 5, 7]),
        ("a(1) = 2; a(n) is the smallest prime > 2*a(n-1)", 1, [2, 5, 11, 23, 47, 97]),
        ("Number of divisors d of n such that d+1 is prime", 1, [1, 2, 1, 3, 1, 3]),
        ("Primes of the form prime(k) + 2", 1, [5, 7, 13, 19, 31, 43]),
        ("Decimal expansion of 1 - 1", 0, [0] * 6),
        ("Expansion of 1/eta(q)^24", -1, [1, 24, 324, 3200, 25650, 176256]),
        ("a(n) = n^2, except a(3) = 5", 1, [1, 4, 5, 16, 25, 36]),
    ],
)
def test_the_words_are_heeded(formula, offset, terms):
    assert (define(formula).offset, define(formula).first(6)) == (offset, terms)


@pytest.mark.parametrize(
    ("arguments", "notice"),
    [
        ("'Numbers that are congruent to 0 or 3 mod 4'", "--start 0 makes 0 a term"),
        ("'a(n) = Product_{p|n} p - 1'", "the - 1 stands outside the sum or product"),
        ("'Primes of the form 2^k - 1' --count 99 --search-to 1e70", "a(13) > 10^70"),
    ],
)
def test_a_notice(cli, arguments, notice):
    assert notice in cli(f"terms {arguments}").err


@pytest.mark.parametrize(
    ("arguments", "notices"),
    [
        ("", ["The candidates start at 2, as the test has no value before that."]),
        ("--start 3", []),
    ],
)
def test_a_notice_names_the_first_candidate_that_is_tested(cli, arguments, notices):
    """The test holds at 0, and has no value at 1."""
    outcome = cli(f"terms 'Numbers k such that (k^2 + 1)/(k - 1) is odd' --count 1 {arguments}")
    assert (outcome.out, outcome.err.splitlines()) == ("3\n" if arguments else "2\n", notices)


@pytest.mark.parametrize(
    ("subject", "start", "terms"),
    [
        ("Numbers k > 5", 0, [6, 8]),
        ("Numbers k > 5", 7, [8, 10]),
        ("Positive integers k", -4, [2, 4]),
        ("Nonnegative integers k", -4, [0, 2]),
        ("Integers k", -4, [-4, -2]),
    ],
)
def test_a_start_does_not_overrule_the_words(subject, start, terms):
    assert define(f"{subject} such that k is even", start=start).first(2) == terms


def test_a_late_term_of_an_endless_sum_is_not_missed():
    """Its powers rise past those that are wanted, and come back only at k = 60."""
    terms = define("G.f.: Sum_{k>=0} x^(k*(k - 60)^2)").first(30)
    assert terms == [2] + [0] * 29


def test_a_special_function_has_any_number_of_digits():
    expected = str(sp.N(sp.zeta(3), 1100)).replace(".", "")[:1000]
    assert define("Decimal expansion of zeta(3)").first(1000) == list(map(int, expected))


def test_a_condition_on_n_makes_it_no_variable_of_the_sum():
    assert define("a(n) = Sum_{k=1..n, n >= 2*k} k").first(6) == [0, 1, 1, 3, 3, 6]


def test_a_rational_number_has_a_finite_continued_fraction():
    assert list(define("Continued fraction of 355/113")) == [3, 7, 16]
    assert Fraction(355, 113) == 3 + 1 / (7 + Fraction(1, 16))


def test_a_recurrence_outgrows_machine_integers():
    terms = define("a(1) = 1; a(n) = a(n-1)*3 + a(floor(n/2))").first(200)
    assert all(terms[n - 1] == 3 * terms[n - 2] + terms[n // 2 - 1] for n in range(2, 201))


def test_it_is_an_ordinary_sequence():
    search = define("Numbers k such that k is a square", start=0, among="A000045")
    assert (isinstance(search, Filter), 144 in search, 145 in search) == (True, True, False)
    assert isinstance(define("T(n,k) = n - k", shape="array"), Array)
    assert define("T(n,k) = 10*n + k, n >= 1, 0 <= k < n")[3, 0] == 30
    assert define("a(n) = sigma(n)")[10**20] == sp.divisor_sigma(10**20)
    assert 2**607 - 1 in define("Primes of the form 2^k - 1")


def test_get_learns_no_formula():
    with pytest.raises(UnknownSequenceError):
        get("a(n) = n^2")


def test_a_formula_may_name_a_draft():
    @register
    class Idea(Sequence):
        offset = 1

        def term(self, n):
            return 7 * n

    assert define("a(n) = Idea(n + 1) - n").first(3) == [13, 19, 25]


def test_its_entry_has_the_formula_as_its_name_or_as_a_formula():
    assert make_entry(define("a(n) = n^3 + 2")).name == "a(n) = n^3 + 2."
    entry = make_entry(define("a(n) = n^3 + 2", title="Two more than a cube."))
    assert (entry.name, entry.texts("F")) == ("Two more than a cube.", ["a(n) = n^3 + 2."])


def test_the_summary_tells_what_was_assumed(cli):
    outcome = cli("b-file 'Least k such that k*2^(n+70) + 1 is prime' --n 3 -o b.txt")
    assert "n starts at 1, as no offset is given" in outcome.err
    assert "k is taken to start at 1" in outcome.err
    assert "probable primes" in outcome.err
    assert "probable" not in cli("terms 'Primes of the form 2^k - 1' --n 11 --prove").err


def test_no_test_for_a_prime_is_begun_that_would_outlast_the_time_limit(cli):
    outcome = cli("b-file 'Numbers k such that 2^(2^(k+19)) + 1 is prime' --time-limit 30")
    assert "the time limit ran out; the next test for a prime needs more time" in outcome.err


def test_a_small_factor_is_found_though_a_test_would_outlast_the_time_limit(cli, monkeypatch):
    monkeypatch.setattr("oeisgen._rules.tight.runtime._LEAST_TEST_SECONDS", 10**9)
    assert cli("b-file 'a(n) = [53^(100*n) is prime]' --n 2 --time-limit 30 -o b.txt").status == 0
    assert Path("b.txt").read_text().splitlines()[-2:] == ["1 0", "2 0"]


def test_the_offset_of_an_old_file_is_kept(cli):
    Path("b999001.txt").write_text("0 0\n1 1\n")
    assert cli("b-file n^2 --name A999001 --n 3").status == 0
    assert read_bfile("b999001.txt").terms == [0, 1, 4, 9]
    assert cli("check b999001.txt --sequence n^2 --require-generator").status == 0
    assert cli("check b999001.txt --sequence n^3").status == 1


@pytest.mark.parametrize(
    ("argument", "words"),
    [
        ("a(n) = Sum_{d|n} d*phi(d)", "a segmented sieve for a divisor sum"),
        ("Numbers k such that k^2 + 1 is prime", "by sieving the candidates"),
        ("a(n) = Sum_{k=0..n} binomial(n,k)^3", "the ratios of neighbouring terms"),
        ("G.f. A(x) satisfies A(x) = 1 + x*A(x)^3", "by Newton's iteration"),
        ("G.f.: 1/(1 - x - x^2)", "a tight loop over the list of earlier terms"),
        ("A000010", "by its built-in method, in bulk"),
    ],
)
def test_explain(cli, argument, words):
    assert words in cli("terms --explain", argument).err
    assert "The terms are computed" not in cli("terms", argument).err


@pytest.mark.parametrize("argument", ["no such file.txt", "data (1)/b000001.txt"])
def test_a_missing_file_is_not_taken_for_a_formula(cli, argument):
    outcome = cli("terms", argument)
    assert (outcome.status, "formula" in outcome.err) == (2, False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "formula",
    [
        "a(n) = Sum_{k=1..n} gcd(n, k)^2*A000041(k mod 9)",
        "Numbers k such that sigma(k) > 3*k",
        "Primes of the form k^2 + 1",
        "T(n,k) = binomial(n,k) mod 7",
        "a(n) = a(n-a(n-1)) + a(n-a(n-2)), a(1) = a(2) = 1",
        "Partial sums of A000005",
    ],
)
def test_it_resumes_and_splits(formula):
    write_bfile(define(formula), "whole.txt", n=700)
    interrupt_at_its_end(formula)
    summary = write_bfile(define(f" {formula}"), "b.txt", n=700, jobs=2)
    assert summary.resumed >= 300
    assert Path("b.txt").read_bytes() == Path("whole.txt").read_bytes()


def test_another_formula_resumes_nothing():
    interrupt_at_its_end("a(n) = n^2")
    assert write_bfile(define("a(n) = n^3"), "b.txt", n=300).resumed == 0


def interrupt_at_its_end(formula):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("oeisgen._bfile.writer.BFileWriter._publish", interrupt)
        with pytest.raises(KeyboardInterrupt):
            write_bfile(define(formula), "b.txt", n=300)
