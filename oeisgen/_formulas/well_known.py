"""The sequences that formulas use as plain functions, so that they need no terms at hand."""

from collections.abc import Callable
from functools import cache

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Formula
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.terms import Terms
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.values.operations import integer
from oeisgen._formulas.values.work import meter

# The offset of each, and its term at n
FORMULAS = {
    "A000007": (0, "0^n"),
    "A000012": (0, "1"),
    "A000027": (1, "n"),
    "A000032": (0, "Lucas(n)"),
    "A000035": (0, "n mod 2"),
    "A000079": (0, "2^n"),
    "A000110": (0, "Bell(n)"),
    "A000120": (0, "wt(n)"),
    "A000129": (0, "Pell(n)"),
    "A000142": (0, "n!"),
    "A000166": (0, "subfactorial(n)"),
    "A000196": (0, "floor(sqrt(n))"),
    "A000217": (0, "n*(n+1)/2"),
    "A000225": (0, "2^n - 1"),
    "A000244": (0, "3^n"),
    "A000265": (1, "n/2^valuation(n, 2)"),
    "A000290": (0, "n^2"),
    "A000292": (0, "binomial(n+2, 3)"),
    "A000312": (0, "n^n"),
    "A000578": (0, "n^3"),
    "A000720": (1, "primepi(n)"),
    "A000984": (0, "binomial(2*n, n)"),
    "A001065": (1, "sigma(n) - n"),
    "A001147": (0, "(2*n-1)!!"),
    "A001157": (1, "sigma(n, 2)"),
    "A001221": (1, "omega(n)"),
    "A001222": (1, "bigomega(n)"),
    "A001405": (0, "binomial(n, floor(n/2))"),
    "A001414": (1, "sopfr(n)"),
    "A001511": (1, "valuation(2*n, 2)"),
    "A002110": (0, "Product_{k=1..n} prime(k)"),
    "A003415": (0, "if(n < 2, 0, Sum_{p^e || n} n*e/p)"),
    "A003418": (0, "if(n < 1, 1, Lcm_{k=1..n} k)"),
    "A003961": (1, "Product_{p^e || n} nextprime(p)^e"),
    "A004086": (0, "reverse(n)"),
    "A006519": (1, "2^valuation(n, 2)"),
    "A006530": (1, "gpf(n)"),
    "A007814": (1, "valuation(n, 2)"),
    "A007913": (1, "core(n)"),
    "A007947": (1, "rad(n)"),
    "A007949": (1, "valuation(n, 3)"),
    "A007953": (0, "digitsum(n)"),
    "A008472": (1, "sopf(n)"),
    "A008683": (1, "mu(n)"),
    "A010051": (1, "[n is prime]"),
    "A010052": (0, "[n is a square]"),
    "A020639": (1, "lpf(n)"),
    "A064989": (1, "Product_{p^e || n, p > 2} prevprime(p)^e"),
}


def well_known(name: str) -> Terms | None:
    return Terms(name, FORMULAS[name][0], [], _function(name)) if name in FORMULAS else None


def _function(name: str) -> Callable[[int], int]:
    spent = meter.steps  # its work counts towards that of the formula which uses it
    context = Evaluator(Formula(), [], Terms(name, 0, []), _nothing, Choices())
    context.steps = spent
    term = context.compile(Parser(FORMULAS[name][1], Choices()).expression())

    @cache
    def at(n: int) -> int:
        return integer(term({"n": n}), name)

    return at


def _nothing(name: str) -> Terms:
    raise unknown_name(name)
