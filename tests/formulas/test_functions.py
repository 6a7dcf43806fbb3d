"""Every function, property, constant, transform and well-known sequence, against another source."""

import math
from fractions import Fraction
from itertools import accumulate, product

import mpmath as mp
import pytest
import sympy as sp
from evaluating import decimal, fraction, value_of
from sympy.functions.combinatorial.numbers import stirling

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values import functions
from oeisgen._formulas.well_known import FORMULAS, well_known
from oeisgen._numbers.reals import UndefinedError

HALF = sp.Rational(1, 2)
NATURAL, POSITIVE, WHOLE = range(13), [*range(1, 40), 360, 1024, 9973], range(-7, 9)
RATIONAL = [*map(sp.Rational, ["-7/2", "-1", "-1/3", "0", "1/2", "1", "5/2", "4"])]
FEW, BASES, LONG = range(7), [2, 3, 8, 10, 16, 36], [0, 7, 10, 120, 255, 10**20 + 9]


def digits(n, base=10):
    return sp.ntheory.digits(n, base)[1:]


def from_digits(digits, base=10):
    return sum(digit * base**place for place, digit in enumerate(reversed(digits)))


def primes_of(n):
    return sp.factorint(n, multiple=True)


def divisors_with(test):
    return lambda n: [d for d in range(1, n + 1) if n % d == 0 and test(d, n // d)]


def pell(n):
    return sum(math.comb(n, k) * 2 ** (k // 2) for k in range(1, n + 1, 2))


def core(n):
    return min(divisors_with(lambda d, rest: math.isqrt(rest) ** 2 == rest)(n))


def binomial(x, k):
    return sp.ff(x, k) / sp.factorial(k) if k >= 0 else 0


def gegenbauer(n, order, x):
    return sum(
        (-1) ** k
        * sp.rf(order, n - k)
        * (2 * x) ** (n - 2 * k)
        / (sp.factorial(k) * sp.factorial(n - 2 * k))
        for k in range(n // 2 + 1)
    )


def laguerre(n, order, x):
    return sum(binomial(order + n, n - k) * (-x) ** k / sp.factorial(k) for k in range(n + 1))


# The name, the reference, and the values of each argument
EXACT = [
    ("floor", sp.floor, RATIONAL),
    ("ceiling", sp.ceiling, RATIONAL),
    ("round", lambda x: sp.floor(x + HALF), RATIONAL),
    ("frac", sp.frac, RATIONAL),
    ("abs", abs, RATIONAL),
    ("sign", sp.sign, RATIONAL),
    ("min", min, RATIONAL, RATIONAL, [0]),
    ("max", max, RATIONAL, RATIONAL),
    ("mod", sp.Mod, RATIONAL, [-3, HALF, 2]),
    ("numerator", sp.numer, RATIONAL),
    ("denominator", sp.denom, RATIONAL),
    ("Re", sp.re, RATIONAL),
    ("Im", sp.im, RATIONAL),
    ("factorial", math.factorial, NATURAL),
    ("gamma", sp.gamma, range(1, 9)),
    ("zeta", sp.zeta, range(-8, 1)),
    ("binomial", binomial, [*RATIONAL, 5000], range(-2, 7)),
    ("multinomial", lambda n, j, k, m: 7 * 6 * 5, [7], [2], [2], [3]),
    ("pochhammer", sp.rf, RATIONAL, FEW),
    ("fallfac", sp.ff, RATIONAL, FEW),
    ("subfactorial", sp.subfactorial, NATURAL),
    ("fibonacci", sp.fibonacci, WHOLE),
    ("lucas", sp.lucas, WHOLE),
    ("pell", pell, NATURAL),
    ("catalan", sp.catalan, NATURAL),
    ("bell", sp.bell, NATURAL),
    ("bell", sp.bell, FEW, RATIONAL),
    ("bernoulli", lambda n: sp.bernoulli(n, 0), NATURAL),
    ("bernoulli", sp.bernoulli, FEW, RATIONAL),
    ("euler", sp.euler, NATURAL),
    ("euler", sp.euler, FEW, RATIONAL),
    ("harmonic", sp.harmonic, NATURAL),
    ("harmonic", lambda n, r: sum(Fraction(k + 1) ** -r for k in range(n)), FEW, range(-2, 4)),
    ("stirling1", lambda n, k: stirling(n, k, kind=1, signed=True), FEW, FEW),
    ("unsignedstirling1", lambda n, k: stirling(n, k, kind=1), FEW, FEW),
    ("stirling2", stirling, FEW, FEW),
    ("numbpart", sp.partition, POSITIVE[:-1]),
    ("triangular", lambda n: n * (n + 1) // 2, WHOLE),
    ("chebyshevt", sp.chebyshevt, range(-1, 6), RATIONAL),
    ("chebyshevu", sp.chebyshevu, range(-1, 6), RATIONAL),
    ("chebyshevs", lambda n, x: sp.chebyshevu(n, x / 2), range(-1, 6), RATIONAL),
    ("legendrep", sp.legendre, FEW, RATIONAL),
    ("gegenbauerc", gegenbauer, FEW, [-2, HALF, 3], RATIONAL[:3]),
    ("hermiteh", sp.hermite, FEW, RATIONAL),
    ("laguerrel", sp.laguerre, FEW, RATIONAL),
    ("laguerrel", laguerre, FEW, [-1, HALF, 2], RATIONAL[:3]),
    ("qpochhammer", lambda a, q, n: math.prod(1 - a * q**k for k in range(n)), [3], RATIONAL, FEW),
    ("gcd", math.gcd, WHOLE, [0, -6, 4]),
    ("lcm", math.lcm, WHOLE, [0, -6, 4], [1, 5]),
    ("prime", sp.prime, [1, 2, 25, 8192, 8193]),
    ("primepi", sp.primepi, [*RATIONAL, 97, 84017, 10**5]),
    ("nextprime", sp.nextprime, [*WHOLE, 10**20]),
    ("prevprime", sp.prevprime, [3, 4, 5, 10**20]),
    ("primorial", lambda n: math.prod(sp.primerange(n + 1)), NATURAL),
    ("phi", sp.totient, POSITIVE),
    ("eulerphi", sp.totient, POSITIVE),
    ("psi", lambda n: n * math.prod(1 + Fraction(1, p) for p in sp.primefactors(n)), POSITIVE),
    ("sigma", sp.divisor_sigma, POSITIVE),
    ("sigma", lambda n, k: sum(Fraction(d) ** k for d in sp.divisors(n)), [1, 7, 72], [-1, 0, 3]),
    ("usigma", lambda n: sum(divisors_with(lambda d, e: math.gcd(d, e) == 1)(n)), POSITIVE),
    ("tau", sp.divisor_count, POSITIVE),
    ("mu", sp.mobius, POSITIVE),
    ("liouville", lambda n: (-1) ** len(primes_of(n)), POSITIVE),
    ("omega", sp.primenu, POSITIVE),
    ("Omega", sp.primeomega, POSITIVE),
    ("rad", lambda n: math.prod(sp.primefactors(n)), POSITIVE),
    ("core", core, POSITIVE),
    ("sopf", lambda n: sum(sp.primefactors(n)), POSITIVE),
    ("sopfr", lambda n: sum(primes_of(n)), POSITIVE),
    ("gpf", lambda n: max([1, *primes_of(n)]), POSITIVE),
    ("lpf", lambda n: min(primes_of(n) or [1]), POSITIVE),
    ("valuation", lambda n, p: sp.multiplicity(p, n), [-48, 1, 81, 1000], [2, 3, 10]),
    ("kronecker", sp.kronecker_symbol, WHOLE, WHOLE),
    ("digitsum", lambda n: sum(digits(n)), LONG),
    ("digitsum", lambda n, base: sum(digits(n, base)), LONG, BASES),
    ("digitproduct", lambda n: math.prod(digits(n)), LONG),
    ("reverse", lambda n: int(str(n)[::-1]), LONG),
    ("reverse", lambda n, base: from_digits(digits(n, base)[::-1], base), LONG, BASES),
    ("concat", lambda m, n: int(f"{m}{n}"), LONG, LONG),
    ("wt", int.bit_count, LONG),
    ("bitxor", int.__xor__, WHOLE, [0, 5, -3]),
    ("bitor", int.__or__, WHOLE, [0, 5, -3]),
    ("bitand", int.__and__, WHOLE, [0, 5, -3]),
]
INSIDE, ABOVE_1 = ["-2/3", "1/5"], ["3/2", "7"]
ANY = INSIDE + ABOVE_1
REAL = [
    *((name, getattr(mp, name), ANY) for name in functions._ELEMENTARY),
    *((f"arc{name}", getattr(mp, f"a{name}"), INSIDE) for name in ("sin", "cos", "tan", "tanh")),
    ("sin", mp.sin, ["1000000"]),
    ("arcsinh", mp.asinh, ANY),
    ("arccosh", mp.acosh, ABOVE_1),
    ("arccot", mp.acot, ANY),
    ("arccoth", mp.acoth, ABOVE_1),
    ("cotan", mp.cot, ANY),
    ("cosech", mp.csch, ANY),
    ("sqrt", mp.sqrt, ABOVE_1),
    ("exp", mp.exp, ANY),
    ("log", mp.log, ABOVE_1),
    ("log", mp.log, ABOVE_1, ["1/5", "49"]),
    ("log2", lambda x: mp.log(x, 2), ABOVE_1),
    ("log10", mp.log10, ABOVE_1),
    ("gamma", mp.gamma, ANY),
    ("gamma", mp.gammainc, ["1/5", "3"], ABOVE_1),
    ("factorial", mp.factorial, ANY),
    ("digamma", mp.digamma, ANY),
    ("zeta", mp.zeta, ANY),
    ("zeta", mp.zeta, ABOVE_1, ["1/5", "3"]),
    ("eta", mp.altzeta, ANY),
    ("erf", mp.erf, ANY),
    ("erfc", mp.erfc, ANY),
    ("Ei", mp.ei, ANY),
    ("lambertw", mp.lambertw, ["-1/5", *ABOVE_1]),
    ("polylog", mp.polylog, ["2", "-1"], INSIDE),
    ("besseli", mp.besseli, ["0", "1/2", "2"], ABOVE_1),
    ("besselj", mp.besselj, ["0", "1/2", "2"], ABOVE_1),
    ("besselk", mp.besselk, ["0", "1/2"], ABOVE_1),
    ("agm", mp.agm, ABOVE_1),
    ("agm", mp.agm, ABOVE_1, ["1/5"]),
    ("hypergeom", mp.hyp2f1, ["-3", "1/2"], ["2"], ["5/3"], INSIDE),
    ("theta", lambda kind, q: mp.jtheta(int(kind), 0, q), ["2", "3", "4"], ["1/5"]),
]
ONLY_OF_SERIES = ["revert", "O", "chi", "ramanujanf", "cubica", "cubicb", "cubicc"]  # test_series


def named(each):
    return each[0]


def exactly(number):
    return Fraction(str(number))


@pytest.mark.parametrize("row", EXACT, ids=named)
def test_exact_functions(row):
    name, reference, *ranges = row
    function = functions.function_named(name, len(ranges))
    values = [[value_of(str(each)) for each in numbers] for numbers in ranges]
    for arguments, given in zip(product(*ranges), product(*values), strict=True):
        assert fraction(function(*given)) == exactly(reference(*arguments)), arguments


@pytest.mark.parametrize("row", REAL, ids=named)
def test_real_functions(row):
    name, reference, *ranges = row
    for arguments in product(*ranges):
        with mp.workdps(45):
            expected = reference(*(mp.mpf(sp.Rational(x).p) / sp.Rational(x).q for x in arguments))
            found = mp.mpf(decimal(value_of(f"{name}({', '.join(arguments)})")))
            assert mp.almosteq(found, expected, 1e-30), arguments


def test_no_function_is_left_out():
    tried = {row[0] for row in EXACT + REAL} | set(ONLY_OF_SERIES)
    assert [names for names in functions._TABLE if tried.isdisjoint(names.split())] == []
    for (_, count), meanings in functions.HABITS.items():
        assert all(functions.function_named(meaning, count) for meaning in meanings)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("7!! + 8!! + 0!! + (-1)!! + (-3)!!", 490),
        ("10#", 210),
        ("sigma_2(6) + log_2(32)", 55),
        ("Re((2 + i)^3) + 100*Im((2 + i)^3) + abs(3 + 4*i) + Re(2/(1 + i))", 1108),
        ("sqrt(-4)^2 + Im(sqrt(-9)) + (1 + sqrt(-3))^3", -9),
        ("(-1)^(1/2)*(-1)^(3/2)", 1),
        ("exp(i*Pi) + 2*cos(Pi/3) + tan(-Pi/4) + 4*sin(Pi/12)*sin(5*Pi/12)", 0),
        ("hypergeom([-2, 3], [-2], 1) + hypergeom([-3], [], 2)", 9),
        ("floor(ChebyshevT(60, cos(Pi/180))*10 + 1/2)", 5),
        ("[7/2 is an integer] + [sqrt(4) is even] + [0 | 0] + [0 | 3] + [3 | -6]", 3),
        ("[1/2 == 4 (mod 7)] + [8 is a power of 2] + [12 is a power of 2]", 2),
    ],
)
def test_signs_and_awkward_values(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    "text",
    "phi(0) mu(-1) prime(0) prevprime(2) (-5)!! Gamma(0) Catalan(-1) valuation(0,2) wt(-1) "  # noqa: SIM905
    "digitsum(5,1) multinomial(5,2,2) tan(Pi/2) log(0) sigma(1/2) hypergeom([-3],[-1],1)".split(),
)
def test_what_has_no_value(text):
    with pytest.raises(UndefinedError):
        value_of(text)


@pytest.mark.parametrize("text", ["sigma(1, 2, 3)", "O(2)", "numerator(Pi)", "floor([1, 2])"])
def test_what_cannot_be_computed(text):
    with pytest.raises(UnreadError):
        value_of(text)


def test_properties():
    span = range(-30, 131)
    members = {
        "primepower": {p**e for p in sp.primerange(131) for e in range(1, 8)},
        "prime": set(sp.primerange(131)),
        "composite": {j * k for j in range(2, 66) for k in range(2, 66)},
        "semiprime": {p * q for p in sp.primerange(131) for q in sp.primerange(131)},
        "squarefree": {n for n in range(1, 131) if all(n % k**2 for k in range(2, 12))},
        "square": {k * k for k in span},
        "cube": {k**3 for k in span},
        "triangular": set(accumulate(range(20))),
        "palindrome": {n for n in span if str(n) == str(n)[::-1]},
        "odd": set(range(-31, 132, 2)),
        "even": set(range(-30, 132, 2)),
        "positive": set(range(1, 131)),
        "negative": set(range(-30, 0)),
        "integer": set(span),
    }
    for name, test in functions.PROPERTIES.items():
        assert set(filter(test, span)) == members[name] & set(span), name


def test_constants():
    expected = {
        **dict.fromkeys(("Pi", "pi"), mp.pi),
        **dict.fromkeys(("e", "E"), mp.e),
        **dict.fromkeys(("phi", "Phi", "GoldenRatio"), mp.phi),
        **dict.fromkeys(("gamma", "EulerGamma"), mp.euler),
        "Catalan": mp.catalan,
        "Glaisher": mp.glaisher,
    }
    for name in functions.CONSTANTS.keys() - {"i", "I"}:
        with mp.workdps(45):
            assert mp.almosteq(mp.mpf(decimal(value_of(name))), +expected[name], 1e-35)
    assert value_of("i*I") == -1


def shifted_primes(n, shift):
    return math.prod(map(shift, primes_of(n)))


WELL_KNOWN = {
    7: (0, lambda n: int(n == 0)),
    12: (0, lambda n: 1),
    27: (1, int),
    32: (0, sp.lucas),
    35: (0, lambda n: n % 2),
    79: (0, lambda n: 2**n),
    110: (0, sp.bell),
    120: (0, int.bit_count),
    129: (0, pell),
    142: (0, math.factorial),
    166: (0, sp.subfactorial),
    196: (0, math.isqrt),
    217: (0, lambda n: sum(range(n + 1))),
    225: (0, lambda n: 2**n - 1),
    244: (0, lambda n: 3**n),
    265: (1, lambda n: n // (n & -n)),
    290: (0, lambda n: n * n),
    292: (0, lambda n: n * (n + 1) * (n + 2) // 6),
    312: (0, lambda n: n**n),
    578: (0, lambda n: n**3),
    720: (1, sp.primepi),
    984: (0, lambda n: math.comb(2 * n, n)),
    1065: (1, lambda n: sum(sp.divisors(n)[:-1])),
    1147: (0, lambda n: math.prod(range(1, 2 * n, 2))),
    1157: (1, lambda n: sp.divisor_sigma(n, 2)),
    1221: (1, sp.primenu),
    1222: (1, sp.primeomega),
    1405: (0, lambda n: math.comb(n, n // 2)),
    1414: (1, lambda n: sum(primes_of(n))),
    1511: (1, lambda n: (n & -n).bit_length()),
    2110: (0, lambda n: sp.primorial(n) if n else 1),
    3415: (0, lambda n: sum(n // p for p in primes_of(n or 1))),
    3418: (0, lambda n: math.lcm(*range(1, n + 1))),
    3961: (1, lambda n: shifted_primes(n, sp.nextprime)),
    4086: (0, lambda n: int(str(n)[::-1])),
    6519: (1, lambda n: n & -n),
    6530: (1, lambda n: max([1, *primes_of(n)])),
    7814: (1, lambda n: sp.multiplicity(2, n)),
    7913: (1, core),
    7947: (1, lambda n: math.prod(sp.primefactors(n))),
    7949: (1, lambda n: sp.multiplicity(3, n)),
    7953: (0, lambda n: sum(digits(n))),
    8472: (1, lambda n: sum(sp.primefactors(n))),
    8683: (1, sp.mobius),
    10051: (1, lambda n: int(sp.isprime(n))),
    10052: (0, lambda n: int(math.isqrt(n) ** 2 == n)),
    20639: (1, lambda n: min(primes_of(n) or [1])),
    64989: (1, lambda n: shifted_primes(n, lambda p: sp.prevprime(p) if p > 2 else 1)),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_well_known_sequences(name):
    offset, term = WELL_KNOWN[int(name[1:])]
    sequence = well_known(name)
    assert sequence.offset == offset
    assert sequence.first(40) == [term(n) for n in range(offset, offset + 40)]
