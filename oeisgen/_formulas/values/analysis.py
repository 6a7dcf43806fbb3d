"""Elementary and special functions, of real numbers in balls and of power series exactly."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, islice
from math import inf

from flint import acb, arb, fmpq, fmpq_poly, fmpq_series

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values import arithmetic
from oeisgen._formulas.values.combinatorics import factorial
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.number_theory import within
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
from oeisgen._formulas.values.series import Series
from oeisgen._numbers.reals import Enclosed, UndefinedError, ball, magnitude

HALF = fmpq(1, 2)

_MOST_TERMS = 10**4
_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan", "sech": "cosh", "csch": "sinh"}
_RECIPROCALS |= {"coth": "tanh"}


def in_balls(function: Callable[..., arb], *values: Value) -> Enclosed:
    numbers = list(map(real, values))
    for each in numbers:
        arithmetic.check_size(magnitude(each) * 1000)
    return Enclosed(lambda: function(*map(ball, numbers)))


def exp(x: Value) -> Value:
    if isinstance(x, Series):
        return x.mapped(fmpq_series.exp)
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
        if not hasattr(fmpq_series, name):
            raise UnreadError(f"the series of {name} has no rational coefficients")
        return x.mapped(getattr(fmpq_series, name))
    if isinstance(x, int) and not x and name not in ("acos", "acosh"):
        return int(name in ("cos", "cosh"))
    if (exact := arithmetic.circular(name, real(x))) is not None:
        return plain(exact)
    return in_balls(getattr(arb, name), x)


def zeta(s: Value, start: Value = 1) -> Value:
    if isinstance(s, Abscissa) and start == 1:
        return s.series_of([1] * s.size)
    if isinstance(s, int) and s <= 0 and start == 1:
        return plain(fmpq.bernoulli(within(1 - s, 10**4, "zeta")) / (s - 1)) if s else -HALF
    return in_balls(arb.zeta, s, start)


def lambert_w(x: Value) -> Value:
    if not isinstance(x, Series):
        return in_balls(arb.lambertw, x)
    return taylor(x, (divide(power(-k, k - 1), factorial(k)) if k else 0 for k in count()))


def polylog(order: Value, x: Value) -> Value:
    if isinstance(x, Series):
        return taylor(x, (power(k, negate(order)) if k else 0 for k in count()))
    return in_balls(lambda s, z: z.polylog(s), order, x)


def bessel(is_modified: bool, order: Value, x: Value) -> Value:
    if not isinstance(x, Series):
        return in_balls(lambda v, z: z.bessel_i(v) if is_modified else z.bessel_j(v), order, x)
    degree, half = integer(order, "a Bessel series"), divide(x, 2)
    square = multiply(power(half, 2), 1 if is_modified else -1)
    scale = divide(power(half, degree), factorial(degree))
    return multiply(scale, hypergeometric(Listing([]), Listing([degree + 1]), square))


def agm(x: Value, y: Value = 1) -> Value:
    if not (series := next((each for each in (x, y) if isinstance(each, Series)), None)):
        return in_balls(arb.agm, x, y)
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
    ends = [-each for each in above if isinstance(each, int) and each <= 0]
    if not ends:
        split = len(above)
        return in_balls(lambda z, *p: z.hypgeom([*p[:split]], [*p[split:]]), x, *above, *below)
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
    return Series(fmpq_poly(), 0, x.valuation, x.size)


def theta(a: Value, b: Value) -> Series:
    """Ramanujan's f(a, b): the sum of a^(k(k+1)/2) * b^(k(k-1)/2) over all integers k."""
    if not (isinstance(product := multiply(a, b), Series) and 0 < product.valuation < inf):
        raise UnreadError("a theta function is known only as a power series")
    total = product.like(1)
    for k in range(1, product.size + 2):
        up, down = k * (k + 1) // 2, k * (k - 1) // 2
        terms = [product.like(power(a, i)).times(power(b, j)) for i, j in ((up, down), (down, up))]
        if min(term.valuation for term in terms) >= product.size and k > 2:
            break
        total = total.plus(terms[0]).plus(terms[1])
    return total.truncated(product.size)


def euler_function(q: Series) -> Series:
    """The product of 1 - q^k."""
    return theta(negate(q), negate(power(q, 2)))


def eta(q: Series) -> Series:
    return euler_function(q).times(root_of_monomial(q, 24))


def dirichlet_eta(s: Value) -> Value:
    return multiply(subtract(1, power(2, subtract(1, s))), zeta(s))


def cubic_b(q: Series) -> Series:
    """The Borweins' b(q)."""
    return euler_function(q).power(3).times(euler_function(q.power(3)).power(-1))


def cubic_c(q: Series) -> Series:
    ratio = euler_function(q.power(3)).power(3).times(euler_function(q).power(-1))
    return ratio.times(root_of_monomial(q, 3)).times(3)


def jacobi_theta(kind: Value, *rest: Value) -> Value:
    q = rest[-1] if rest[:-1] in ((), (0,)) else None
    if q is None or kind not in (2, 3, 4):
        raise UnreadError("only theta_2(q), theta_3(q) and theta_4(q) are known")
    if not isinstance(q, Series):
        place = integer(kind, "theta") - 1
        return in_balls(
            lambda z: acb.modular_theta(acb(0), acb(0, -z.log() / arb.pi()))[place].real, q
        )
    if kind == 2:
        return theta(1, power(q, 2)).times(root_of_monomial(q, 4))
    return theta(q, q) if kind == 3 else theta(negate(q), negate(q))


def q_pochhammer(a: Value, q: Value | None = None, length: Value | None = None) -> Value:
    q = a if q is None else q
    if length is None and not isinstance(q, Series):
        raise UnreadError("an endless q-Pochhammer symbol is known only as a power series")
    size = q.size + 1 if isinstance(q, Series) and length is None else integer(length or 0, "q")
    result: Value = 1
    for _ in range(within(size, _MOST_TERMS, "a q-Pochhammer symbol")):
        result, a = multiply(result, subtract(1, a)), multiply(a, q)
    return result


def root_of_monomial(q: Series, degree: int) -> Series:
    """Of its power of x alone, so that eta(-q) has the same factor as eta(q)."""
    return Series(fmpq_poly([1]), Fraction(q.low) / degree, inf, q.size)


def absolute(x: Value) -> Value:
    if isinstance(x, Complex):
        return power(add(power(x.real, 2), power(x.imaginary, 2)), HALF)
    return in_balls(abs, x) if isinstance(x, Enclosed) else multiply(x, sign(x))


def _hypergeometric_terms(above: list[Value], below: list[Value], x: Value) -> Iterator[Value]:
    term: Value = 1
    for k in count():
        yield term
        for each in above:
            term = multiply(term, add(each, k))
        for each in (*below, 1) if term != 0 else ():
            if (divisor := add(each, k)) == 0:
                raise UndefinedError("it divides by 0")
            term = divide(term, divisor)
        term = multiply(term, x)
