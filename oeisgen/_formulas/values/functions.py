"""The one table of the functions, constants and properties that a formula may name."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from math import prod
from typing import Any

import gmpy2
from flint import arb, fmpq, fmpz

from oeisgen._formulas.values import analysis as an
from oeisgen._formulas.values import combinatorics as comb
from oeisgen._formulas.values import number_theory as nt
from oeisgen._formulas.values import operations as op
from oeisgen._formulas.values import q_series as qs
from oeisgen._formulas.values.balls import special
from oeisgen._formulas.values.operations import Complex, Value
from oeisgen._formulas.values.series import Series
from oeisgen._formulas.values.work import check_size
from oeisgen._numbers.reals import PiTimes, through

Function = Callable[..., Value]

SEVERAL = 0  # stands for any number of arguments from 2 on


def _on_integers(function: Callable[..., Any]) -> Function:
    def apply(*values: Value) -> Value:
        result: Value | fmpz = function(*[op.integer(v, "a function of integers") for v in values])
        if isinstance(result, int | fmpz | gmpy2.mpz):
            return op.of_int(int(result))
        return op.plain(result) if isinstance(result, fmpq) else result

    return apply


def _up_to(limit: int, function: Callable[[Any], Any], name: str, growth: int = 2) -> Function:
    return _on_integers(lambda n: function(nt.paid_for(n, limit, name, growth)))


def _extreme(direction: int, *values: Value) -> Value:
    return reduce(lambda x, y: y if op.sign(op.subtract(y, x)) == direction else x, values)


def _either(of_number: Function, of_series: Callable[[Series], Value]) -> Function:
    """For a name with two meanings, as phi is Euler's totient and Ramanujan's theta function."""
    return lambda x: of_series(x) if isinstance(x, Series) else of_number(x)


def _catalan_series(x: Series) -> Value:
    return op.divide(2, op.add(1, op.power(op.subtract(1, x.times(4)), an.HALF)))


def _factorial(x: Value) -> Value:
    is_fraction = isinstance(x, fmpq) and x.q != 1
    return comb.gamma(op.add(x, 1)) if is_fraction else comb.factorial(op.integer(x, "!"))


def _stirling(kind: int, is_signed: bool = True) -> Function:
    def number(n: int, k: int) -> Value:
        return op.multiply(comb.stirling(kind, n, k), 1 if is_signed or (n - k) % 2 == 0 else -1)

    return _on_integers(number)


def _gcd(*values: Value) -> Value:
    return op.of_int(int(gmpy2.gcd(*[op.integer(each, "gcd") for each in values])))


def _lcm(*values: Value) -> Value:
    multiple = gmpy2.mpz(1)
    for each in values:
        multiple = gmpy2.lcm(multiple, op.integer(each, "lcm"))
        check_size(multiple.bit_length())
    return op.of_int(int(multiple))


def _digit_sum(n: int, base: int = 10) -> int:
    return sum(nt.digits(n, base))


def _chebyshev_t(n: Value, x: Value) -> Value:
    return comb.chebyshev(x, n, op.multiply(2, x))


def _chebyshev_u(n: Value, x: Value) -> Value:
    return comb.chebyshev(op.multiply(2, x), n, op.multiply(2, x))


_totient = _on_integers(nt.multiplicative(lambda p, e: (p - 1) * p ** (e - 1)))
_dedekind = _on_integers(nt.multiplicative(lambda p, e: (p + 1) * p ** (e - 1)))
_INVERTIBLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_ELEMENTARY = (*_INVERTIBLE, "cot", "sec", "csc", "coth", "sech", "csch")

# By the names, and then by the number of arguments. A name in lower case stands for any case.
_TABLE: dict[str, dict[int, Function]] = {
    "floor": {1: op.floor},
    "ceiling ceil": {1: op.ceiling},
    "round nint": {1: lambda x: op.floor(op.add(x, an.HALF))},
    "frac fract": {1: lambda x: op.subtract(x, op.floor(x))},
    "abs": {1: an.absolute},
    "sign sgn signum": {1: op.sign},
    "min": {SEVERAL: partial(_extreme, -1)},
    "max": {SEVERAL: partial(_extreme, 1)},
    "mod": {2: op.remainder},
    "numerator numer": {1: lambda x: op.plain(fmpq(op.rational(x, "numerator").p))},
    "denominator denom": {1: lambda x: op.plain(fmpq(op.rational(x, "denominator").q))},
    "Re": {1: lambda x: x.real if isinstance(x, Complex) else x},
    "Im": {1: lambda x: x.imaginary if isinstance(x, Complex) else 0},
    # Analysis
    "sqrt": {1: an.sqrt},
    "exp": {1: an.exp},
    "log ln": {1: an.log, 2: an.log},
    "log2": {1: lambda x: an.log(x, 2)},
    "log10": {1: lambda x: an.log(x, 10)},
    **{name: {1: partial(an.elementary, name)} for name in _ELEMENTARY},
    **{f"arc{name} a{name}": {1: partial(an.elementary, f"a{name}")} for name in _INVERTIBLE},
    "cotan": {1: partial(an.elementary, "cot")},
    "cosech": {1: partial(an.elementary, "csch")},
    "arccot": {1: lambda x: an.elementary("atan", op.divide(1, x))},
    "arccoth": {1: lambda x: an.elementary("atanh", op.divide(1, x))},
    "gamma": {1: comb.gamma, 2: partial(special, lambda s, z: z.gamma_upper(s))},
    "digamma Psi": {1: partial(special, arb.digamma)},
    "zeta": {1: an.zeta, 2: an.zeta},
    "erf": {1: partial(special, arb.erf)},
    "erfc": {1: partial(special, arb.erfc)},
    "Ei expintegralei": {1: partial(special, arb.ei)},
    "lambertw productlog": {1: an.lambert_w},
    "polylog Li": {2: an.polylog},
    "besseli": {2: partial(an.bessel, True)},
    "besselj": {2: partial(an.bessel, False)},
    "besselk": {2: partial(special, lambda v, z: z.bessel_k(v))},
    "agm": {1: an.agm, 2: an.agm},
    "hypergeom hypergeometric hypergeometricpfq hypergeometric2f1": {SEVERAL: an.hypergeometric},
    # Power series
    "series_reversion serreverse reversion revert": {1: an.of_series(Series.reverted)},
    "O": {1: an.of_series(an.remainder_term)},
    "eta": {1: _either(an.dirichlet_eta, qs.eta)},
    "theta": {2: qs.jacobi_theta, 3: qs.jacobi_theta},
    "chi": {1: an.of_series(qs.chi)},
    "ramanujanf": {1: an.of_series(lambda q: qs.euler_function(q.times(-1))), 2: qs.theta},
    "cubica": {1: an.of_series(qs.cubic_a)},
    "cubicb": {1: an.of_series(qs.cubic_b)},
    "cubicc": {1: an.of_series(qs.cubic_c)},
    "qpochhammer": dict.fromkeys((1, 2, 3), qs.q_pochhammer),
    # Combinatorics
    "factorial": {1: _factorial},
    "binomial binom": {2: comb.binomial},
    "multinomial": {SEVERAL: comb.multinomial},
    "pochhammer risefac risingfactorial": {2: comb.rising},
    "fallfac fallingfactorial": {2: comb.falling},
    "subfactorial": {1: _on_integers(comb.subfactorial)},
    "fibonacci fib": {1: _on_integers(comb.fibonacci)},
    "lucas lucasl": {1: _on_integers(comb.lucas)},
    "pell": {1: _on_integers(comb.pell)},
    "catalan catalannumber": {1: _either(_on_integers(comb.catalan), _catalan_series)},
    "bell bellb bellpolynomial": {
        1: _up_to(3000, fmpz.bell_number, "Bell"),
        2: comb.bell_polynomial,
    },
    "bernoulli bernoullib": {
        1: _up_to(10**4, fmpq.bernoulli, "Bernoulli"),
        2: comb.bernoulli_polynomial,
    },
    "euler eulere": {1: _up_to(3000, fmpz.euler_number, "Euler"), 2: comb.euler_polynomial},
    "harmonic harmonicnumber": {1: _on_integers(comb.harmonic), 2: _on_integers(comb.harmonic)},
    "stirling1 stirlings1": {2: _stirling(1)},
    "unsignedstirling1": {2: _stirling(1, is_signed=False)},
    "stirling2 stirlings2": {2: _stirling(2)},
    "numbpart partitionsp": {
        1: _up_to(10**8, lambda n: fmpz(n).partitions_p(), "numbpart", growth=1)
    },
    "triangular": {1: lambda n: comb.binomial(op.add(n, 1), 2)},
    "chebyshevt": {2: _chebyshev_t},
    "chebyshevu": {2: _chebyshev_u},
    "chebyshevs": {2: lambda n, x: comb.chebyshev(x, n, x)},
    "legendrep": {2: lambda n, x: comb.gegenbauer(n, an.HALF, x)},
    "gegenbauerc": {3: comb.gegenbauer},
    "hermiteh": {2: comb.hermite},
    "laguerrel": {2: lambda n, x: comb.laguerre(n, 0, x), 3: comb.laguerre},
    # Number theory
    "gcd": {SEVERAL: _gcd},
    "lcm": {SEVERAL: _lcm},
    "prime": {1: lambda n: nt.prime(op.integer(n, "prime"))},
    "primepi pi": {1: lambda x: nt.prime_count(op.integer(op.floor(x), "primepi"))},
    "nextprime": {1: _on_integers(nt.next_prime)},
    "prevprime": {1: _on_integers(nt.previous_prime)},
    "primorial": {1: _up_to(10**6, gmpy2.primorial, "primorial", growth=1)},
    "phi": {1: _either(_totient, lambda q: qs.theta(q, q))},
    "eulerphi totient": {1: _totient},
    "psi": {1: _either(_dedekind, lambda q: qs.theta(q, op.power(q, 3)))},
    "sigma": {1: _on_integers(nt.sigma), 2: _on_integers(nt.sigma)},
    "usigma": {1: _on_integers(nt.multiplicative(lambda p, e: p**e + 1))},
    "tau numdiv": {1: _on_integers(nt.multiplicative(lambda p, e: e + 1))},
    "mu moebius mobius moebiusmu": {
        1: _on_integers(nt.multiplicative(lambda p, e: -1 if e == 1 else 0))
    },
    "liouville lambda": {1: _on_integers(nt.multiplicative(lambda p, e: (-1) ** e))},
    "omega": {1: _on_integers(lambda n: len(nt.factors(n)))},
    "bigomega Omega": {1: _on_integers(lambda n: sum(nt.factors(n).values()))},
    "rad": {1: _on_integers(lambda n: prod(nt.factors(n)))},
    "core": {1: _on_integers(nt.multiplicative(lambda p, e: p ** (e % 2)))},
    "sopf": {1: _on_integers(lambda n: sum(nt.factors(n)))},
    "sopfr": {1: _on_integers(lambda n: sum(p * e for p, e in nt.factors(n).items()))},
    "gpf": {1: _on_integers(lambda n: max(nt.factors(n), default=1))},
    "lpf spf": {1: _on_integers(lambda n: min(nt.factors(n), default=1))},
    "valuation": {2: _on_integers(nt.valuation)},
    "kronecker jacobi legendre": {2: _on_integers(gmpy2.kronecker)},
    # Digits
    "digitsum digsum sumdigits": dict.fromkeys((1, 2), _on_integers(_digit_sum)),
    "digitproduct": {1: _on_integers(lambda n: prod(nt.digits(n)))},
    "reverse reversal": {1: _on_integers(nt.reversal), 2: _on_integers(nt.reversal)},
    "concat": {SEVERAL: _on_integers(nt.concatenation)},
    "wt hammingweight": {1: _on_integers(lambda n: sum(nt.digits(n, 2)))},
    "bitxor xor": {2: _on_integers(operator.xor)},
    "bitor OR": {2: _on_integers(operator.or_)},
    "bitand AND": {2: _on_integers(operator.and_)},
}

PROPERTIES: dict[str, Callable[[int], bool]] = {
    "primepower": lambda n: n > 0 and len(nt.factors(n)) == 1,
    "prime": nt.is_prime,
    "composite": lambda n: n > 3 and not nt.is_prime(n),
    "semiprime": lambda n: n > 0 and sum(nt.factors(n).values()) == 2,
    "squarefree": lambda n: n > 0 and max(nt.factors(n).values(), default=1) == 1,
    "square": lambda n: bool(gmpy2.is_square(n)),
    "cube": lambda n: bool(gmpy2.iroot(abs(n), 3)[1]),
    "triangular": lambda n: bool(gmpy2.is_square(8 * n + 1)),
    "palindrome": lambda n: n >= 0 and nt.reversal(n) == n,
    "odd": lambda n: n % 2 == 1,
    "even": lambda n: n % 2 == 0,
    "positive": lambda n: n > 0,
    "negative": lambda n: n < 0,
    "integer": lambda n: True,
}

CONSTANTS: dict[str, Value] = {
    **dict.fromkeys(("Pi", "pi"), PiTimes(fmpq(1))),
    **dict.fromkeys(("e", "E"), through("Exp1")),
    **dict.fromkeys(("i", "I"), Complex(0, 1)),
    **dict.fromkeys(("phi", "Phi", "GoldenRatio"), op.divide(op.add(1, op.power(5, an.HALF)), 2)),
    **dict.fromkeys(("gamma", "EulerGamma"), special(arb.const_euler)),
    "Catalan": special(arb.const_catalan),
    "Glaisher": special(arb.const_glaisher),
}

# What a letter that a line does not define may stand for, by its number of arguments.
HABITS: dict[tuple[str, int], tuple[str, ...]] = {
    ("B", 1): ("bernoulli", "bell"),
    ("C", 1): ("catalan",),
    ("c", 1): ("catalan",),
    ("d", 1): ("tau",),
    ("F", 1): ("fibonacci",),
    ("F", 4): ("hypergeom",),
    ("f", 1): ("ramanujanf",),
    ("f", 2): ("ramanujanf",),
    ("H", 1): ("harmonic",),
    ("L", 1): ("lucas",),
    ("p", 1): ("prime", "numbpart"),
    ("S", 2): ("chebyshevs", "stirling2"),
    ("s", 2): ("stirling1",),
    ("S1", 2): ("stirling1",),
    ("S2", 2): ("stirling2",),
    ("T", 1): ("triangular",),
    ("T", 2): ("chebyshevt",),
    ("U", 2): ("chebyshevu",),
    ("W", 1): ("lambertw",),
}

_BY_NAME = {name: forms for names, forms in _TABLE.items() for name in names.split()}
_FIRST_NAMES = {name: names.split()[0] for names in _TABLE for name in names.split()}


def standard_name(name: str) -> str:
    """The first of a function's names in the table."""
    return _FIRST_NAMES.get(name) or _FIRST_NAMES.get(name.lower(), name)


def function_names() -> list[str]:
    return list(_BY_NAME)


def is_function_name(name: str) -> bool:
    return len(name) > 1 and (name in _BY_NAME or name.lower() in _BY_NAME)


def function_named(name: str, count: int) -> Function | None:
    """Of so many arguments."""
    if (name, count) == ("C", 2):
        return comb.binomial
    forms = _BY_NAME.get(name) or _BY_NAME.get(name.lower(), {})
    return forms.get(count) or (forms.get(SEVERAL) if count > 1 else None)
