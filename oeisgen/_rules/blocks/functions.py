"""The functions and properties that are known on columns, by their names in formulas."""

from collections.abc import Callable
from functools import cache, lru_cache, partial, reduce
from math import factorial

import numpy as np

from oeisgen._formulas.values.functions import function_named
from oeisgen._formulas.values.operations import Value, integer
from oeisgen._numbers.columns import LARGEST, Column, Flags, chosen
from oeisgen._numbers.primes import Integers, primes_between
from oeisgen._numbers.sieves import ADDITIVE, MULTIPLICATIVE, Sieve, sigma_at
from oeisgen._rules.primes.arrays import are_prime

Function = Callable[..., Column]

SIEVED = (*MULTIPLICATIVE, *ADDITIVE, "gpf", "lpf")

_DIGIT_TABLE = 2**16  # entries, at most
_RISING_STEEPLY = "!", "factorial", "fibonacci", "lucas", "pell", "catalan", "numbpart", "primorial"
_MOST_TABULATED = 128
_MOST_PRIME_BITS = 26
_MOST_FACTORS = 20  # in a binomial coefficient


def _single(column: Column) -> int:
    if column.low != column.high:
        raise ArithmeticError
    return column.low


def _base(column: Column | None) -> int:
    if not 2 <= (base := 10 if column is None else _single(column)) <= 36:
        raise ArithmeticError
    return base


@cache
def _digit_sums(base: int) -> Integers:
    sums = np.zeros(1, np.int64)
    while len(sums) * base <= _DIGIT_TABLE:
        sums = np.add.outer(sums, np.arange(base)).ravel()
    return sums


def _digit_sum(numbers: Column, base: Column | None = None) -> Column:
    table, rest = _digit_sums(_base(base)), numbers.at_least(0)
    first, last = rest.low // len(table), rest.high // len(table)
    if first > 0 and (last - first) * len(table) < 2 * rest.values.size:  # they are close together
        sums = np.add.outer(_digit_sum(Column.range(first, last + 1), base).values, table)
        return Column(sums.take(rest.values - first * len(table)), 1, int(sums[:, -1].max()))
    total, groups = np.zeros_like(rest.values), 1
    while rest.high >= len(table):
        higher = rest // len(table)
        total += table.take(rest.values - higher.values * len(table))
        rest, groups = higher, groups + 1
    total += table.take(rest.values)
    return Column(total, int(numbers.low > 0), groups * int(table[-1]))


def _by_digits(
    step: Callable[[Column, Column, int], Column], numbers: Column, base: Column | None = None
) -> Column:
    """From the last digit to the first."""
    radix, rest = _base(base), numbers.at_least(0)
    value = rest % radix
    while (rest := rest // radix).high:
        value = chosen(rest.values > 0, step(value, rest % radix, radix), value)
    return value


_reversal = partial(_by_digits, lambda value, digit, base: value * base + digit)


def _root(numbers: Column) -> Column:
    """The float is within 1 of it."""
    if numbers.at_least(0).high >= 2**62:
        raise OverflowError
    roots = np.sqrt(numbers.values.astype(np.float64)).astype(np.int64)
    roots -= roots * roots > numbers.values
    return Column.of(roots + ((roots + 1) * (roots + 1) <= numbers.values))


def _valuation(numbers: Column, base: Column) -> Column:
    rest, radix = abs(numbers).at_least(1), _single(base.at_least(2))
    counts = np.zeros_like(rest.values)
    while (is_multiple := (rest % radix).values == 0).any():
        counts += is_multiple
        rest = chosen(is_multiple, rest // radix, rest)
    return Column.of(counts)


def _binomial(upper: Column, lower: Column) -> Column:
    if not 0 <= (count := _single(lower)) <= _MOST_FACTORS:
        raise ArithmeticError
    falling = reduce(Column.__mul__, [upper - i for i in range(count)], Column.of(1))
    return falling // factorial(count)


def _power_mod(base: Column, exponent: Column, modulus: Column) -> Column:
    exponent, modulus = exponent.at_least(0), modulus.at_least(1)
    base, power = base % modulus, Column.of(1) % modulus
    for bit in reversed(range(exponent.high.bit_length())):
        power = power * power % modulus
        power = power * chosen(exponent.values >> bit & 1 == 1, base, 1) % modulus
    return power


@lru_cache(1)
def _primes_below(bits: int) -> Integers:
    if bits > _MOST_PRIME_BITS:
        raise OverflowError
    return primes_between(2, 2**bits)


def _prime(indices: Column) -> Column:
    """The table's size is estimated from n*log(n). If that is too short, it declines."""
    high = Column.of(indices.at_least(1).values).high
    primes = _primes_below(max(20, (high * (2 + high.bit_length() * 4 // 5)).bit_length()))
    if high > len(primes):
        raise OverflowError
    return Column.of(primes.take(indices.values - 1))


def _prime_count(numbers: Column) -> Column:
    primes = _primes_below(max(20, Column.of(numbers.values).size.bit_length()))
    return Column.of(primes.searchsorted(numbers.values, side="right"))


def _elementwise(operation: np.ufunc) -> Function:
    """For one whose values fit wherever its operands do."""
    return lambda *columns: Column.of(reduce(operation, [each.values for each in columns]))


def _lcm(*columns: Column) -> Column:
    return reduce(lambda x, y: abs(x // _elementwise(np.gcd)(x, y) * y).narrow(), columns)


def _by_table(plain: Callable[..., Value]) -> Function:
    """For a function that outgrows a column at once, but may be taken of an exponent or a digit."""

    @lru_cache(_MOST_TABULATED)
    def value(n: int) -> int:
        return integer(plain(n), "a block")

    def function(numbers: Column) -> Column:
        numbers = Column.of(numbers.values)
        if numbers.size > _MOST_TABULATED:
            raise OverflowError
        table = Column.of(
            np.array([value(n) for n in range(numbers.low, numbers.high + 1)], object)
        )
        return table.like(table.values.take(numbers.values - numbers.low))

    return function


def _is_square(numbers: Column) -> Flags:
    roots = _root(abs(numbers)).values
    flags: Flags = roots * roots == numbers.values
    return flags


_FUNCTIONS: dict[str, Function] = {
    "abs": abs,
    "sign": lambda x: Column(np.sign(x.values), -1, 1),
    "min": _elementwise(np.minimum),
    "max": _elementwise(np.maximum),
    "gcd": _elementwise(np.gcd),
    "bitxor": _elementwise(np.bitwise_xor),
    "bitor": _elementwise(np.bitwise_or),
    "bitand": _elementwise(np.bitwise_and),
    "lcm": _lcm,
    "binomial": _binomial,
    "triangular": lambda n: n * (n + 1) // 2,
    "valuation": _valuation,
    "digitsum": _digit_sum,
    "wt": lambda n: _digit_sum(n, Column.of(2)),
    "digitproduct": partial(_by_digits, lambda value, digit, base: value * digit),
    "reverse": _reversal,
    "prime": _prime,
    "primepi": _prime_count,
    "isqrt": _root,
    "powmod": _power_mod,
}


def _sieve_of(name: str, power: int, k: int) -> Sieve:
    if name in ("gpf", "lpf"):
        return Sieve(lambda p, e: p, np.maximum if name == "gpf" else np.minimum)
    local = partial(sigma_at, k=k) if name == "sigma" else (MULTIPLICATIVE | ADDITIVE)[name]
    return Sieve(lambda p, e: local(p, e * power), np.add if name in ADDITIVE else np.multiply)


class Functions:
    """Those of one rule, whose sieves share their work."""

    def __init__(self) -> None:
        self._sieves: dict[tuple[str, int, int], Sieve] = {}

    def named(self, name: str, count: int) -> Function | None:
        if name in SIEVED:
            return partial(self.arithmetic, name, 1)
        if name in _FUNCTIONS:
            return _FUNCTIONS[name]
        plain = function_named("factorial" if name == "!" else name, count)
        return _by_table(plain) if plain and name in _RISING_STEEPLY else None

    def arithmetic(self, name: str, power: int, numbers: Column, k: Column | None = None) -> Column:
        """At this power of the numbers. Only sigma has a k."""
        key = name, power, 1 if k is None else _single(k.at_least(0))
        if key not in self._sieves:
            self._sieves[key] = _sieve_of(*key)
        values = self._sieves[key].at(numbers)
        return Column.of(np.minimum(values.values, numbers.values)) if name == "lpf" else values

    def property_named(self, name: str) -> Callable[[Column], Flags] | None:
        def positive(n: Column) -> Column:
            return n if n.low > 0 else Column(np.maximum(n.values, 1), 1, LARGEST)

        def count(kind: str, n: Column) -> Integers:
            return self.arithmetic(kind, 1, positive(n)).values

        properties: dict[str, Callable[[Column], Flags]] = {
            "prime": lambda n: are_prime(n.values),
            "composite": lambda n: (n.values > 3) & ~are_prime(n.values),
            "primepower": lambda n: count("omega", n) == 1,
            "semiprime": lambda n: count("bigomega", n) == 2,
            "squarefree": lambda n: (n.values > 0) & (count("mu", n) != 0),
            "square": _is_square,
            "triangular": lambda n: _is_square((n * 8 + 1).narrow()),
            "palindrome": lambda n: _reversal(abs(n)).values == n.values,
            "odd": lambda n: n.values & 1 == 1,
            "even": lambda n: n.values & 1 == 0,
            "positive": lambda n: n.values > 0,
            "negative": lambda n: n.values < 0,
            "integer": lambda n: np.ones(1, np.bool_),
        }
        return properties.get(name.removeprefix("is_")) if name.startswith("is_") else None
