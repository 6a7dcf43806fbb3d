"""Sums, products, searches and integrals, against brute force."""

import math
from fractions import Fraction

import mpmath as mp
import pytest
from evaluating import compiled, fraction, value_of
from sympy import factorint, isprime, prime

from oeisgen import OeisgenError, define
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._numbers.reals import UndefinedError, ball, working_precision

ALL = range(1, 60)
PAIRS = [(i, j) for i in range(20) for j in range(20)]

LOOPS = {
    "Sum_{k=1..n} k^2": lambda n: sum(k * k for k in range(n + 1)),
    "Sum_{k=n..3} k": lambda n: sum(range(n, 4)),
    "Sum_{k=-n..n/2} k": lambda n: sum(range(-n, n // 2 + 1)),
    "Sum_{n/3 < k < sqrt(9*n)} k": lambda n: sum(k for k in ALL if n < 3 * k and k * k < 9 * n),
    "Sum_{k=1..n} k + 1": lambda n: sum(range(n + 1)) + 1,
    "Sum_{k=1..n} 1 + k": lambda n: sum(range(n + 1)) + n,
    "Sum_{k=1..n} k / Sum_{k=1..n} 1": lambda n: Fraction(n + 1, 2),
    "Sum_{k=1..n, k odd, gcd(k, n) = 1} k": lambda n: sum(
        k for k in range(1, n + 1, 2) if math.gcd(k, n) == 1
    ),
    "Sum_{k>=1, k^2 <= n} k": lambda n: sum(k for k in ALL if k * k <= n),
    "Sum_{d|n} d": lambda n: sum(d for d in ALL if n % d == 0),
    "Sum_{d|n, 1 < d < n} d": lambda n: sum(d for d in range(2, n) if n % d == 0),
    "Sum_{d|n, d|12} d": lambda n: sum(d for d in ALL if n % d == 0 == 12 % d),
    "Sum_{d^2|n} d": lambda n: sum(d for d in ALL if n % d**2 == 0),
    "Sum_{d>=1, (d+1)|n} d": lambda n: sum(d for d in ALL if n % (d + 1) == 0),
    "Sum_{d||n} d": lambda n: sum(d for d in ALL if n % d == 0 and math.gcd(d, n // d) == 1),
    "Product_{p prime, (p-1)|n} p": lambda n: math.prod(
        p for p in ALL if isprime(p) and n % (p - 1) == 0
    ),
    "Product_{p|n} p": lambda n: math.prod(factorint(n)),
    "Sum_{p<=n} p": lambda n: sum(filter(isprime, range(n + 1))),
    "Sum_{p^e || n, p > 2} p*e": lambda n: sum(p * e for p, e in factorint(n).items() if p > 2),
    "Sum_{1 <= i < j <= n} i*j": lambda n: sum(i * j for i, j in PAIRS if i < j <= n),
    "Sum_{i>=0, j>=0, i + 2*j = n} 2^i": lambda n: sum(2**i for i, j in PAIRS if i + 2 * j == n),
    "Sum_{i=0..n, j=0..n, i - j = 1} i": lambda n: sum(range(n + 1)),
    "Sum_{i=0..n, j=0..n, i*j = 0} 1": lambda n: 2 * n + 1,
    "Sum_{i=-n..n, j=-n..n, i + j = 0} 1": lambda n: 2 * n + 1,
    "Sum_{-n <= i < j <= n} 1": lambda n: math.comb(2 * n + 1, 2),
    "Sum_{k=1..n, (k+1)|(n-1)} 1": lambda n: sum((n - 1) % (k + 2) == 0 for k in range(n)),
    "Sum_{k=-n..n, 2*k <= -2} 1": lambda n: n,
    "Sum_{k>=-n, 2*k <= -2} 1": lambda n: n,
    "Sum_{m=-n..0} Sum_{k>=m, 2*k <= -2} 1": lambda n: math.comb(n + 1, 2),
    "Sum_{i=-n..n} Sum_{j>=0, i + j <= 0} 1": lambda n: math.comb(n + 2, 2),
    "Sum_{m=-n..0} Sum_{i>=0, j>=0, i + j + m = 0} 1": lambda n: math.comb(n + 2, 2),
    "Sum_{k=1..n} Product_{j=1..k} j": lambda n: sum(map(math.factorial, range(1, n + 1))),
    "Sum_{k>=1} floor(n/2^k)": lambda n: n - n.bit_count(),
    "Sum_{k=n..oo} binomial(20, k)": lambda n: sum(math.comb(20, k) for k in range(n, 21)),
    "Sum_{k=-oo..0} binomial(n, -k)": lambda n: 2**n,
    "Max_{k=0..n} k*(n - k)": lambda n: n * n // 4,
    "Min_{d|n} (d + n/d)": lambda n: min(d + n // d for d in ALL if n % d == 0),
    "Gcd_{k=1..n} (k^2 + k)": lambda n: 2,
    "Lcm_{k=1..n} k": lambda n: math.lcm(*range(1, n + 1)),
    "min{k > n : k is prime}": lambda n: next(filter(isprime, range(n + 1, 99))),
    "max{k^2 mod 7 : k = 1..n}": lambda n: max(k * k % 7 for k in range(n + 1)),
    "the least k >= 0 such that 2^k > n": int.bit_length,
    "#{k : 1 <= k <= n, k is a square}": math.isqrt,
    "1 + 2 + ... + n": lambda n: n * (n + 1) // 2,
    "1 + 4 + 9 + ... + n^2": lambda n: sum(k * k for k in range(n + 1)),
    "1 + 1/2 + 1/3 + ... + 1/n": lambda n: sum(Fraction(1, k + 1) for k in range(n)),
    "1 + 3 + 3^2 + ... + 3^(n-1) + 3^n": lambda n: 3 ** (n + 1) // 2,
    "5 - 1 - 2 - ... - n": lambda n: 5 - n * (n + 1) // 2,
    "1*n + 2*(n-1) + ... + n*1": lambda n: math.comb(n + 2, 3),
    "1*3*5*...*(2n-1)": lambda n: math.prod(range(1, 2 * n, 2)),
    "2*3*5*...*prime(n)": lambda n: math.prod(map(prime, range(1, n + 1))),
    "20*19*...*(21-n)/n!": lambda n: math.comb(20, n),
    "(n+1)(n+2)...(2n)": lambda n: math.perm(2 * n, n),
}


@pytest.mark.parametrize("text", LOOPS)
def test_loops(text):
    value = compiled(text)
    for n in range(1, 19):
        assert fraction(value({"n": n})) == LOOPS[text](n), n


def test_negative_variables_imply_no_bound():
    text = "a(n) = Sum_{i>=-n, j>=-n, i + j = 0} 1"
    with pytest.raises(OeisgenError, match="endless"):
        define(text, offset=1).first(3)
    bounded = define(text.replace("i>=-n", "i=-n..n"), offset=1)
    assert bounded.first(50) == [2 * n + 1 for n in range(1, 51)]


def test_an_ellipsis_is_a_guess():
    value_of("1 + ... + n", choices=(choices := Choices()), n=3)
    assert "ellipsis" in choices.guesses[0]


@pytest.mark.parametrize("text", ["Min_{k=1..0} k", "Max_{k=1..0} k", "Sum_{d|0} d"])
def test_loops_without_a_value(text):
    with pytest.raises(UndefinedError):
        value_of(text)


def enclosure(text):
    with working_precision(200):
        return ball(value_of(text))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Sum_{k>=0} 1/k!", lambda: mp.e),
        ("Sum_{k>=1} 1/k^2", lambda: mp.zeta(2)),
        ("Sum_{k>=0} (-1)^k/(2*k+1)", lambda: mp.pi / 4),
        ("Product_{k>=1} (1 - 1/2^k)", lambda: mp.qp(0.5)),
        ("Product_{k>=2} (1 - 1/k^2)", lambda: mp.mpf(0.5)),
        ("Integral_{x=0..1} 4/(1 + x^2) dx", lambda: mp.pi),
        ("Integral_{t=1..0} log(t)/sqrt(t) dt", lambda: mp.mpf(4)),
        ("Integral_{x>=0} x^(1/3)*exp(-x) dx", lambda: mp.gamma(mp.mpf(4) / 3)),
        ("Integral_{x=-oo..oo} 1/(1 + x^2) dx", lambda: mp.pi),
        ("Integral_{0..Pi/2} sin(x) dx", lambda: mp.mpf(1)),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_estimates_enclose_the_value_closely(text, value):
    estimate = enclosure(text)
    with mp.workdps(70), working_precision(230):
        assert estimate.overlaps(type(estimate)(str(+value()), "1e-60"))
    assert estimate.rad() < 1e-9


@pytest.mark.parametrize(
    "text",
    [
        "Sum_{k>=1} 1/k",
        "Sum_{k>=1} (-1)^k",
        "Max_{k>=1} 1/k",
        "Min_{k=-oo..3} k",
        "Integral_{x=0..1} 1/x dx",
        "Integral_{x>=0} sin(x) dx",
        "1 + 2 + 4 + ... + n",
        "1 + 2 + ... + f(n)",
    ],
)
def test_what_has_no_estimate(text):
    with pytest.raises(UnreadError):
        enclosure(text)
