"""Elementary and special functions, of real numbers in balls and of power series exactly."""

from collections.abc import Callable, Iterator
from itertools import count, islice

from flint import arb, fmpq, fmpq_series

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values import arithmetic
from oeisgen._formulas.values.balls import quick, special
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.number_theory import paid_for, within
from oeisgen._formulas.values.operations import (
    Complex,
    Listing,
    Value,
    add,
    complex_of,
    divide,
    integer,
    multiply,
    negate,
    plain,
    power,
    rational,
    real,
    sign,
    subtract,
)
from oeisgen._formulas.values.series import RootSeries, Series
from oeisgen._formulas.values.work import spend
from oeisgen._numbers.reals import Enclosed

HALF = fmpq(1, 2)

_MOST_TERMS = 10**4
_MOST_PARAMETERS, _LARGEST_PARAMETER = 40, 1000
_RECIPROCALS = {
    "sec": "cos",
    "csc": "sin",
    "cot": "tan",
    "sech": "cosh",
    "csch": "sinh",
    "coth": "tanh",
}


def sqrt(x: Value) -> Value:
    return power(x, HALF)


def exp(x: Value) -> Value:
    if isinstance(x, Series):
        return x.mapped(fmpq_series.exp, effort=4)
    if isinstance(x, RootSeries):
        root = RootSeries(x.rational.like(0), x.irrational, x.radicand)
        return multiply(exp(x.rational), add(elementary("cosh", root), elementary("sinh", root)))
    if isinstance(x, Complex):
        turn = complex_of(elementary("cos", x.imaginary), elementary("sin", x.imaginary))
        return multiply(exp(x.real), turn)
    return plain(arithmetic.exp(real(x)))


def log(x: Value, base: Value | None = None) -> Value:
    if base is not None:
        return divide(log(x), log(base))
    if isinstance(x, Series):
        return x.mapped(fmpq_series.log, at=1)
    return plain(arithmetic.log(real(x)))


def elementary(name: str, x: Value) -> Value:
    """A trigonometric or hyperbolic function, or its inverse."""
    if name in _RECIPROCALS:
        return divide(1, elementary(_RECIPROCALS[name], x))
    if isinstance(x, Series):
        if name in ("acos", "acosh"):
            raise UnreadError(f"the series of {name} has no rational coefficients")
        if not x.poly:  # FLINT refuses some functions of 0
            return x.plus(int(name in ("cos", "cosh")))
        return x.mapped(getattr(fmpq_series, name), effort=4)
    if isinstance(x, RootSeries):
        return _of_root_times_series(name, x)
    if isinstance(x, int) and not x and name not in ("acos", "acosh"):
        return int(name in ("cos", "cosh"))
    if (exact := arithmetic.circular(name, real(x))) is not None:
        return plain(exact)
    return quick(getattr(arb, name), x)


def _of_root_times_series(name: str, x: RootSeries) -> Value:
    """Each of these functions is even or odd, so only the square of the root comes into it."""
    if x.rational.poly:
        raise x.refusal(f"takes the {name} of")
    inner, is_odd = x.irrational, name not in ("cos", "cosh")
    plainly = inner.like(elementary(name, Series.variable(inner.size)))
    scaled = (multiply(plainly.coefficient(k), power(fmpq(x.radicand), k // 2)) for k in count())
    series = taylor(inner, scaled).truncated(x.rational.known)
    return x.of_parts(inner.like(0), series) if is_odd else series


def zeta(s: Value, start: Value = 1) -> Value:
    if isinstance(s, Abscissa) and start == 1:
        return s.series_of([1] * s.size)
    if isinstance(s, int) and s <= 0 and start == 1:
        return plain(fmpq.bernoulli(paid_for(1 - s, 10**4, "zeta")) / (s - 1)) if s else -HALF
    return special(arb.zeta, s, start)


def lambert_w(x: Value) -> Value:
    if not isinstance(x, Series):
        return quick(arb.lambertw, x)
    return taylor(x, (divide(power(-k, k - 1), factorial(k)) if k else 0 for k in count()))


def polylog(order: Value, x: Value) -> Value:
    if isinstance(x, Series):
        return taylor(x, (power(k, negate(order)) if k else 0 for k in count()))
    return special(lambda s, z: z.polylog(s), order, x, limit=_LARGEST_PARAMETER)


def bessel(is_modified: bool, order: Value, x: Value) -> Value:
    if not isinstance(x, Series):
        return special(lambda v, z: z.bessel_i(v) if is_modified else z.bessel_j(v), order, x)
    degree, half = integer(order, "a Bessel series"), divide(x, 2)
    square = multiply(power(half, 2), 1 if is_modified else -1)
    scale = divide(power(half, degree), factorial(degree))
    return multiply(scale, hypergeometric(Listing([]), Listing([degree + 1]), square))


def agm(x: Value, y: Value = 1) -> Value:
    if not (series := next((each for each in (x, y) if isinstance(each, Series)), None)):
        return special(arb.agm, x, y)
    for _ in range(series.size.bit_length() + 1):  # each step doubles the agreeing coefficients
        x, y = divide(add(x, y), 2), power(multiply(x, y), HALF)
    return series.like(x).truncated(series.like(subtract(x, y)).valuation)


def hypergeometric(*arguments: Value) -> Value:
    """With two lists of parameters, or as 2F1(a, b; c; x)."""
    match arguments:
        case Listing(items=above), Listing(items=below), x:
            pass
        case a, b, c, x:
            above, below = [a, b], [c]
        case _:
            raise UnreadError("a hypergeometric function needs two lists and an argument")
    if isinstance(x, Series):
        return taylor(x, _hypergeometric_terms(above, below, 1))
    within(len(above) + len(below), _MOST_PARAMETERS, "the number of parameters")
    ends = [-each for each in above if isinstance(each, int) and each <= 0]
    if not ends:
        split = len(above)
        return special(
            lambda z, *given: z.hypgeom([*given[:split]], [*given[split:]]),
            *(x, *above, *below),
            limit=_LARGEST_PARAMETER,
        )
    total: Value = 0
    length = within(min(ends), _MOST_TERMS, "a hypergeometric sum") + 1
    for term in islice(_hypergeometric_terms(above, below, x), length):
        total = add(total, term)
    return total


def taylor(x: Series, coefficients: Iterator[Value]) -> Series:
    first = [rational(each, x.noun) for each in islice(coefficients, x.size)]
    return Series.of_terms(first, 0, x.size).composed_with(x)


def of_series(function: Callable[[Series], Series]) -> Callable[[Value], Value]:
    def apply(x: Value) -> Value:
        if not isinstance(x, Series):
            raise UnreadError("it has a number where only a power series is known")
        return function(x)

    return apply


def remainder_term(x: Series) -> Series:
    """O(x)."""
    return x.unknown_from(x.valuation)


def dirichlet_eta(s: Value) -> Value:
    return multiply(subtract(1, power(2, subtract(1, s))), zeta(s))


def absolute(x: Value) -> Value:
    if isinstance(x, Complex):
        return power(add(power(x.real, 2), power(x.imaginary, 2)), HALF)
    return quick(abs, x) if isinstance(x, Enclosed) else multiply(x, sign(x))


def _hypergeometric_terms(above: list[Value], below: list[Value], x: Value) -> Iterator[Value]:
    term: Value = 1
    for k in count():
        yield term
        spend(2 * (len(above) + len(below) + 1))
        for each in above:
            term = multiply(term, add(each, k))
        if term != 0:
            for each in (*below, 1):
                term = divide(term, add(each, k))
        term = multiply(term, x)
