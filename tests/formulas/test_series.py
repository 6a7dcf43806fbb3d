"""Power series and Dirichlet series: right as far as they claim to be known, and no further."""

import math
from fractions import Fraction
from itertools import accumulate

import pytest
import sympy as sp
from evaluating import SCALE, coefficients, fraction, series_of, value_of
from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from oeisgen import LimitError
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.series import Series
from oeisgen._numbers.reals import UndefinedError

COUNT = 10
SPAN = range(-COUNT, COUNT + 1)


def times(first, second):
    return [sum(first[k] * second[n - k] for k in range(n + 1)) for n in range(COUNT)]


def product_of(powers):
    """Of 1 + c*x^k, over the pairs (c, k)."""
    total = [1] + [0] * (COUNT - 1)
    for c, k in powers:
        total = times(total, [(n == 0) + c * (n == k) for n in range(COUNT)])
    return total


def sum_of(powers):
    """Of c*x^k, over the pairs (c, k)."""
    powers = list(powers)
    return [sum(c for c, k in powers if k == n) for n in range(COUNT)]


def each(term):
    return [Fraction(str(term(n))) for n in range(COUNT)]


HEXAGONAL = [(j, k, j * j + j * k + k * k) for j in SPAN for k in SPAN]
EXPANSIONS = {
    "1/(1 - x - x^2)": each(lambda n: sp.fibonacci(n + 1)),
    "(1 - sqrt(1 - 4*x))/(2*x)": each(sp.catalan),
    "Catalan(x)": each(sp.catalan),
    "(8 + x)^(2/3)": each(lambda n: 4 * sp.binomial(sp.Rational(2, 3), n) / 8**n),
    "(1 + x)^(10^15)": each(lambda n: math.comb(10**15, n)),
    "sqrt(x)*sqrt(x^3 + x^4)^2*x^(-7/2)": sum_of([(1, 0), (1, 1)]),
    "exp(exp(x) - 1)": each(lambda n: sp.bell(n) / sp.factorial(n)),
    "log(1/(1 - x))": each(lambda n: n and Fraction(1, n)),
    "(1 + x)^x/exp(x*log(1 + x)) + exp(x - x) + cos(0*x) + log(1 + 0*x)": sum_of([(3, 0)]),
    "revert(x - x^2)/x": each(sp.catalan),
    "revert(2*x)": sum_of([(Fraction(1, 2), 1)]),
    "LambertW(x*exp(x)) + LambertW(0*x)": sum_of([(1, 1)]),
    "polylog(2, -x^2)": sum_of((Fraction((-1) ** k, k * k), 2 * k) for k in range(1, COUNT)),
    "BesselI(1, 2*x)": sum_of(
        (Fraction(1, math.factorial(k) * math.factorial(k + 1)), 2 * k + 1) for k in range(COUNT)
    ),
    "BesselJ(0, 2*x)": sum_of(
        (Fraction((-1) ** k, math.factorial(k) ** 2), 2 * k) for k in range(COUNT)
    ),
    "1/agm(1, sqrt(1 - 16*x))": each(lambda n: math.comb(2 * n, n) ** 2),
    "hypergeom([1/2, 1/2], [1], 16*x)": each(lambda n: math.comb(2 * n, n) ** 2),
    "d/dx 1/(1 - x)": each(lambda n: n + 1),
    "Integral 1/(1 + x) dx": each(lambda n: n and Fraction(-((-1) ** n), n)),
    "phi(x)": sum_of((1, k * k) for k in SPAN),
    "psi(x)": sum_of((1, k * (k + 1) // 2) for k in range(COUNT)),
    "theta_2(x)/x^(1/4)": sum_of((1, k * (k + 1)) for k in SPAN),
    "theta_3(0, x^2)": sum_of((1, 2 * k * k) for k in SPAN),
    "theta_4(x)": sum_of((1 - k % 2 * 2, k * k) for k in SPAN),
    "x*ramanujanf(1/x, x^4)": sum_of((1, 1 + (3 * k * k - 5 * k) // 2) for k in SPAN),
    "chi(x)": product_of((1, k) for k in range(1, COUNT, 2)),
    "eta(x)/x^(1/24)": product_of((-1, k) for k in range(1, COUNT)),
    "ramanujanf(-x)": product_of((-1, k) for k in range(1, COUNT)),
    "(-x; x^2)_oo": product_of((1, k) for k in range(1, COUNT, 2)),
    "(x^2; x)_3": product_of((-1, k) for k in (2, 3, 4)),
    "cubica(x)": sum_of((1, norm) for j, k, norm in HEXAGONAL),
    "cubicb(x)": sum_of((Fraction(-1, 2) if (j - k) % 3 else 1, m) for j, k, m in HEXAGONAL),
    "cubicc(x)/x^(1/3)": sum_of((1, norm + j + k) for j, k, norm in HEXAGONAL),
    "Product_{k>=1} 1/(1 - x^k)": each(sp.partition),
    "Sum_{k>=1} k*x^k/(1 - x^k)": each(lambda n: n and sp.divisor_sigma(n)),
    "Sum_{k=-oo..oo} x^(3*k^2 - 2*k)": sum_of((1, 3 * k * k - 2 * k) for k in SPAN),
    "Sum_{k>=0} x^floor(k/3)": each(lambda n: 3),
    "Sum_{k>=0} x^((k - 6)^2)": sum_of((1, k * k) for k in range(-6, COUNT)),
    "Sum_{k>=0} x^(2^(2^k))": sum_of([(1, 2), (1, 4)]),
    "Sum_{k>=0} binomial(4, k)*x^k": each(lambda n: math.comb(4, n)),
    "Product_{p prime} (1 + x^p)": product_of((1, p) for p in (2, 3, 5, 7)),
    "cosh(sqrt(5)*x)": each(lambda n: 0 if n % 2 else Fraction(5 ** (n // 2), math.factorial(n))),
    "2*exp(x/2)*sinh(sqrt(5)*x/2)/sqrt(5)": each(lambda n: sp.fibonacci(n) / sp.factorial(n)),
    "exp((1 + sqrt(2))*x) + exp((1 - sqrt(2))*x)": each(
        lambda n: sp.expand((1 + sp.sqrt(2)) ** n + (1 - sp.sqrt(2)) ** n) / sp.factorial(n)
    ),
    "1/(1 - sqrt(3)*x) + 1/(1 + sqrt(3)*x)": sum_of((2 * 3**k, 2 * k) for k in range(COUNT)),
}


@pytest.mark.parametrize("text", EXPANSIONS)
def test_expansions(text):
    assert coefficients(series_of(text, COUNT + 3), COUNT) == EXPANSIONS[text]


@pytest.mark.parametrize(
    "name", ["sin", "cos", "tan", "sec", "sinh", "cosh", "tanh", "asin", "atan", "asinh", "atanh"]
)
def test_elementary_functions(name):
    x = sp.Symbol("x")
    derivatives = accumulate([x] * 5, sp.diff, initial=getattr(sp, name)(x))
    expected = [each.subs(x, 0) * 2**n / sp.factorial(n) for n, each in enumerate(derivatives)]
    assert coefficients(series_of(f"{name}(2*x)"), 6) == expected


@pytest.mark.parametrize(
    ("text", "known"),
    [
        ("(1 + x)^3", math.inf),
        ("(1 + x + O(x^4))*x^2", 6),
        ("(x + O(x^4))^3", 6),
        ("1/(x^2 + O(x^5))", 1),
        ("O(x/x^2)^2", -2),
        ("1/(1 + x + O(x^(5/2)))", Fraction(5, 2)),
        ("exp(x + O(x^(5/2)))", Fraction(5, 2)),
        ("d/dx (x + O(x^4))", 3),
        ("0*O(x)", math.inf),
        ("1 + x^(10^400)", 10**12),
    ],
)
def test_how_far_a_series_is_known(text, known):
    assert series_of(text).known == known


LEAVES = ["x", "x^2", "2", "1/x", "sqrt(x)^2", "(x - x)", "(1 + x)", "x^7", "A", "A", "(x*A)"]
FORMS = [
    *("({0} + {1})", "({0} - {1})", "({0}*{1})", "({0}/{1})", "({0})^3", "({0})^(-2)"),
    *("sqrt(1 + x*{0})", "exp(x*{0})", "log(1 + {0})", "cos({0})", "revert(x + x*{0})"),
    *("(d/dx ({0}))", "(Integral ({0}) dx)", "Catalan({0})", "LambertW({0})", "psi({0})"),
    *("polylog(1, {0})", "({0}; x)_oo", "(Sum_{{k>=1}} x^k*({0})^k)", "agm(1, 1 + {0})"),
    "(Product_{{k>=1}} (1 + x^k*{0}))",
]


def formed(parts):
    return st.builds(str.format, st.sampled_from(FORMS), parts, parts)


@settings(max_examples=50 * SCALE, derandomize=True, deadline=None)
@given(
    st.recursive(st.sampled_from(LEAVES), formed, max_leaves=5),
    st.lists(st.integers(-2, 2), min_size=16, max_size=16),
    st.integers(1, 5),
    st.integers(2, 7),
)
def test_no_coefficient_is_claimed_that_more_terms_would_change(text, terms, count, size):
    try:
        short = series_of(text, size, A=Series.of_terms(terms[:count], 0, size))
        long = series_of(text, 16, A=Series.of_terms(terms, 0, 16))
    except (UnreadError, UndefinedError, LimitError):
        assume(False)
    assume(isinstance(short, Series))
    for n in range(-30, 30):
        if n < min(short.known, long.known):
            assert short.coefficient(n) == long.coefficient(n), n


@pytest.mark.parametrize(
    "text",
    [
        "exp(1 + x)",
        "log(2 + x)",
        "x + sqrt(x)",
        "Pi*x",
        "revert(x^2)",
        "Integral 1/x dx",
        "Catalan(x)^Pi",
        "LambertW(1 + x)",
        "eta(2*x)",
        "(x; 1/x)_oo",
        "Sum_{k>=1} x/k",
        "Sum_{k>=1} 1/x^k",
        "Product_{k>=1} (2 + x^k)",
    ],
)
def test_what_is_no_rational_series(text):
    with pytest.raises(UnreadError):
        series_of(text)


def test_a_sum_over_the_terms_at_hand_ends_with_them():
    assert series_of("Sum_{k>=0} a(k)*x^k", terms=[1, 2, 3, 4, 5]).known == 5
    assert series_of("Sum_{k>=0} a(k)*x^floor(k/2)", terms=[1, 2, 3, 4, 5]).known <= 2
    assert series_of("Product_{k>=1} (1 + a(k)*x^k)", terms=[1, 2, 3, 4, 5]).known == 5


def test_coefficients():
    central = [value_of("[x^n] (1 + x + x^2)^n", n=n) for n in range(6)]
    assert central == [1, 1, 3, 7, 19, 51]
    assert value_of("Sum_{k=0..20} [x^k] x^5/(x^5 - x^6)") == 21
    assert value_of("[x^4/4!] exp(2*x)") == 16
    assert value_of("[x^(-2)] (1 + 1/x)^4") == 6


DIRICHLET = {
    "zeta(s)^2": sp.divisor_count,
    "zeta(s-1)/zeta(s)": sp.totient,
    "zeta(s)/zeta(2*s)": lambda n: abs(sp.mobius(n)),
    "zeta(s)*zeta(s+1)": lambda n: sp.divisor_sigma(n) / n,
    "eta(s)": lambda n: (-1) ** (n + 1),
    "zeta(s)*2^s/(2^s + 1)": lambda n: 1 - sp.multiplicity(2, n) % 2,
    "1/2^s + 1/3^s + 0*zeta(s)": lambda n: int(n in (2, 3)),
    "Product_{p prime} (1 - p^(-s))": sp.mobius,
    "Sum_{k>=2} k/k^s": lambda n: n * (n > 1),
    "Sum_{k>=2} 1/floor(k/2)^s": lambda n: 2,
}


@pytest.mark.parametrize("text", DIRICHLET)
def test_dirichlet_series(text):
    series = value_of(text, s=Abscissa(fmpq(1), fmpq(0), 30))
    found = {fraction(series.scale * k): fraction(c) for k, c in series.terms.items()}
    last = int(fraction(series.scale * series.size))
    assert last >= 15
    assert found == {n: c for n in range(1, last + 1) if (c := DIRICHLET[text](n))}


@pytest.mark.parametrize("text", ["0^s", "(-2)^s", "zeta(s/2)", "s^2", "Sum_{k>=1} 2^(-s)/k^2"])
def test_what_is_no_dirichlet_series(text):
    with pytest.raises(UnreadError):
        value_of(text, s=Abscissa(fmpq(1), fmpq(0), 30))
