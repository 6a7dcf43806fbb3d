"""Arithmetic on any values. Short integers are Python's own, as that is quickest."""

from flint import arb, fmpq

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values import arithmetic
from oeisgen._formulas.values.work import check_size
from oeisgen._numbers import reals
from oeisgen._numbers.integers import brief
from oeisgen._numbers.reals import Enclosed, Real, UndefinedError

_SHORT = 2**13  # bits
_RATIONAL = (int, fmpq)


class Formal:
    """A value that is no real number, such as a power series. It does its own arithmetic."""

    noun = "a value"

    def widened_for(self, other: "Value") -> "Formal":
        """The same value, in a form that can be combined with the other."""
        return self

    def plus(self, other: "Value") -> "Value":
        raise self.refusal("adds something to")

    def times(self, other: "Value") -> "Value":
        raise self.refusal("multiplies something by")

    def power(self, exponent: "Value") -> "Value":
        raise self.refusal("takes a power of")

    def as_exponent_of(self, base: "Value") -> "Value":
        raise self.refusal("raises something to")

    def refusal(self, deed: str) -> UnreadError:
        return UnreadError(f"it {deed} {self.noun} in a way that cannot be computed")


Value = int | Real | Formal


def by_squaring(base: Value, count: int) -> Value:
    """A power, for a value that only knows how to multiply."""
    result: Value = 1
    for bit in bin(count)[2:]:
        result = multiply(result, result)
        if bit == "1":
            result = multiply(result, base)
    return result


class Listing(Formal):
    """Such as the parameters of a hypergeometric function."""

    noun = "a list"

    def __init__(self, items: list[Value]) -> None:
        self.items = items


class Complex(Formal):
    """Its imaginary part is not known to be 0."""

    noun = "a complex number"

    def __init__(self, real: Value, imaginary: Value) -> None:
        self.real, self.imaginary = real, imaginary

    def plus(self, other: Value) -> Value:
        if isinstance(other, Complex):
            return complex_of(add(self.real, other.real), add(self.imaginary, other.imaginary))
        return complex_of(add(self.real, plain(real(other))), self.imaginary)

    def times(self, other: Value) -> Value:
        a, b = self.real, self.imaginary
        c, d = (other.real, other.imaginary) if isinstance(other, Complex) else (real(other), 0)
        real_part = subtract(multiply(a, c), multiply(b, d))
        return complex_of(real_part, add(multiply(a, d), multiply(b, c)))

    def power(self, exponent: Value) -> Value:
        count, base = integer(exponent, "a power of a complex number"), self
        if count < 0:
            norm = add(power(self.real, 2), power(self.imaginary, 2))
            base = Complex(divide(self.real, norm), divide(negate(self.imaginary), norm))
        if count.bit_length() > 16:
            raise self.refusal("takes a power of")
        return by_squaring(base, abs(count))


def complex_of(real: Value, imaginary: Value) -> Value:
    return real if isinstance(imaginary, int) and not imaginary else Complex(real, imaginary)


def plain(x: Real) -> Value:
    if type(x) is fmpq and x.q == 1 and x.height_bits() < _SHORT:
        return int(x.p)
    return x


def _of_rational(x: fmpq) -> Value:
    if (bits := x.height_bits()) >= _SHORT:
        check_size(bits)
        return x
    return int(x.p) if x.q == 1 else x


def of_int(x: int) -> Value:
    return x if x.bit_length() < _SHORT else fmpq(x)


def real(x: Value) -> Real:
    if isinstance(x, Formal):
        raise UnreadError(f"it has {x.noun} where only a number is known")
    return fmpq(x) if isinstance(x, int) else x


def rational(x: Value, taker: str) -> fmpq:
    if not isinstance(value := real(x), fmpq):
        raise UnreadError(f"{taker} is known only for rational numbers")
    return value


def integer(x: Value, taker: str) -> int:
    if isinstance(x, int):
        return x
    whole = reals.floor(value := real(x))
    if not are_equal(value, whole):
        raise UndefinedError(f"{taker} needs an integer, not {describe(value)}")
    return int(whole.p)


def add(x: Value, y: Value) -> Value:
    if type(x) is int and type(y) is int:
        return x + y
    if isinstance(x, _RATIONAL) and isinstance(y, _RATIONAL):
        return _of_rational(fmpq(x) + y if isinstance(x, int) else x + y)
    if isinstance(x, Formal):
        return x.widened_for(y).plus(y)
    if isinstance(y, Formal):
        return y.widened_for(x).plus(x)
    return plain(arithmetic.add(real(x), real(y)))


def subtract(x: Value, y: Value) -> Value:
    return x - y if type(x) is int and type(y) is int else add(x, negate(y))


def negate(x: Value) -> Value:
    return -x if isinstance(x, _RATIONAL) else multiply(x, -1)


def multiply(x: Value, y: Value) -> Value:
    if type(x) is int and type(y) is int:
        product = x * y
        return product if product.bit_length() < _SHORT else fmpq(product)
    if isinstance(x, _RATIONAL) and isinstance(y, _RATIONAL):
        return _of_rational(fmpq(x) * y if isinstance(x, int) else x * y)
    if isinstance(x, Formal):
        return x.widened_for(y).times(y)
    if isinstance(y, Formal):
        return y.widened_for(x).times(x)
    return plain(arithmetic.multiply(real(x), real(y)))


def divide(x: Value, y: Value) -> Value:
    if type(x) is int and type(y) is int and y:
        quotient, rest = divmod(x, y)
        return fmpq(x, y) if rest else quotient
    if isinstance(x, _RATIONAL) and isinstance(y, _RATIONAL) and y:
        return _of_rational(fmpq(x) / y if isinstance(x, int) else x / y)
    if isinstance(x, Formal) or isinstance(y, Formal):
        return multiply(x, power(y, -1))
    return plain(arithmetic.divide(real(x), real(y)))


def power(base: Value, exponent: Value) -> Value:
    if type(base) is int and type(exponent) is int:
        if base == -1:
            return -1 if exponent % 2 else 1
        if 0 <= exponent < _SHORT // (base.bit_length() + 1):
            result: int = base**exponent
            return result
    if isinstance(exponent, Formal):
        return exponent.as_exponent_of(base)
    if isinstance(base, Formal):
        return base.power(exponent)
    return plain(arithmetic.power(real(base), real(exponent)))


def floor(x: Value) -> Value:
    return x if type(x) is int else plain(reals.floor(real(x)))


def ceiling(x: Value) -> Value:
    return negate(floor(negate(x)))


def remainder(x: Value, modulus: Value) -> Value:
    if type(x) is int and type(modulus) is int and modulus:
        return x % modulus
    return subtract(x, multiply(modulus, floor(divide(x, modulus))))


def sign(x: Value) -> int:
    if isinstance(x, int | fmpq):
        return (x > 0) - (x < 0)
    return reals.sign(real(x), "the two sides apart, nor are they known to be equal")


def are_equal(x: Value, y: Value) -> bool:
    """Balls can refute this, but never confirm it; then it is undecided."""
    if isinstance(x, int | fmpq) and isinstance(y, int | fmpq):
        return bool(x == y)
    difference = subtract(x, y)
    if isinstance(difference, Complex):
        return sign(difference.real) == sign(difference.imaginary) == 0
    return sign(difference) == 0


def are_close(x: Value, y: Value) -> bool:
    """The same as a numerical test: whether they agree to 30 places, or to all that are given."""
    difference = subtract(x, y)
    if isinstance(difference, Complex):
        return _vanishes(difference.real) and _vanishes(difference.imaginary)
    return _vanishes(difference)


def _vanishes(x: Value) -> bool:
    radii: list[arb] = []

    def verdict(ball: arb) -> bool | None:
        radii.append(ball.rad())
        is_at_its_best = len(radii) > 1 and radii[-2] < 2 * radii[-1] < arb(2) ** -10
        if ball.contains(0):
            return True if is_at_its_best or ball.rad() < arb(2) ** -100 else None
        return False

    if not isinstance(value := real(x), Enclosed):
        return not value
    return reals.settle(value, verdict, "whether the two sides agree")


def describe(x: Value) -> str:
    if isinstance(x, Formal):
        return x.noun
    if isinstance(value := real(x), Enclosed):
        return f"about {reals.digits(value)}"
    return brief(int(value.p)) + (f"/{brief(int(value.q))}" if value.q != 1 else "")
