"""Which values the variable of a sum, a product or a search takes."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.context import Compiled, Context, Variables
from oeisgen._formulas.tree import (
    INFINITY,
    MINUS_INFINITY,
    ZERO,
    Expression,
    Node,
    integer_in,
    is_symbol,
    joined,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values import number_theory
from oeisgen._formulas.values.operations import integer
from oeisgen._formulas.values.work import spend


class Extent:
    """The values of one variable, as far as bounds tell them; the rest is left to `tests`.

    They lie between all the `lows` and all the `highs`, which are integers. With a `multiple`, they
    are positive divisors of its absolute value. `assumed` is what the conditions left unsaid.
    """

    def __init__(self, variable: str, parts: list[Expression], choices: Choices) -> None:
        self.variable, self._symbol = variable, Node(variable)
        self.lows: list[Expression] = []
        self.highs: list[Expression] = []
        self.multiple: Expression | None = None
        self.assumed: list[Expression] = []
        self._is_two_sided = False
        self._rough_highs: list[Expression] = []  # such as n, from k*m <= n
        self.is_prime = node("is_prime", self._symbol) in parts
        self.parts = parts
        self.tests = [part for part in parts if not self._take(part)]
        if not (self.lows or self._is_two_sided or self.is_prime):
            self._guess_the_start(choices)
        has_multiple = self.multiple is not None
        if not (self.highs or has_multiple):  # a rough one is wrong if that m is 0
            self.highs = self._rough_highs
            if any(_may_be_negative(low, []) for low in self.lows):  # 2*k is less than k below 0
                self.highs = [node("max", each, ZERO) for each in self.highs]
        self.is_ascending = bool(self.lows or has_multiple or self.is_prime)
        self.is_endless = not (self.is_ascending and (self.highs or has_multiple))

    @property
    def bounds(self) -> list[Expression]:
        """The `lows` and `highs` as tests."""
        lows = [node(">=", self._symbol, each) for each in self.lows]
        return [*lows, *(node("<=", self._symbol, each) for each in self.highs)]

    def _guess_the_start(self, choices: Choices) -> None:
        if self.variable == "p":
            self.is_prime = self.multiple is None or not choices.pick("any p")
            is_positive = node(">=", self._symbol, number(1))
            self.assumed.append(node("is_prime", self._symbol) if self.is_prime else is_positive)
        elif self.multiple is None:
            least = number(1 - choices.pick("least value"))
            choices.guess(f"it does not say where {self.variable} begins")
            self.lows.append(least)
            self.assumed.append(node(">=", self._symbol, least))

    def _take(self, part: Expression) -> bool:
        """Use it as a bound, and tell whether that says all of it."""
        sign, sides = name_of(part), operands_of(part)
        if sign in ("is_integer", "is_prime"):
            return sides == (self._symbol,)
        if sign not in ("<", "<=", "|", "=") or len(sides) != 2:
            return False
        left, right = sides
        if self.variable not in symbols_in(right):
            if sign == "|":
                return self._take_multiple(left, right)
            return self._take_upper(sign, left, right)
        if sign in ("<", "<=") and right == self._symbol and self.variable not in symbols_in(left):
            self._take_lower(sign, left)
            return True
        return False

    def _take_lower(self, sign: str, low: Expression) -> None:
        if low == MINUS_INFINITY:
            self._is_two_sided = True
        else:
            self.lows.append(_bound(low, "floor", 1) if sign == "<" else _bound(low, "ceiling"))

    def _take_upper(self, sign: str, left: Expression, high: Expression) -> bool:
        """As in k <= n, and also in k^2 <= n."""
        if not _is_at_least(left, self._symbol):
            return False
        if high == INFINITY:
            return True
        if left != self._symbol:
            self._rough_highs.append(_bound(_room(left, high, [self.variable]), "floor"))
            return False
        if sign == "=":
            self.lows.append(_bound(high, "ceiling"))
        self.highs.append(_bound(high, "ceiling", -1) if sign == "<" else _bound(high, "floor"))
        return True

    def _take_multiple(self, divisor: Expression, multiple: Expression) -> bool:
        """As in d | n and d^2 | n. Of such as (p - 1) | n, it only makes an upper bound."""
        if _is_multiple(divisor, self._symbol):
            if self.multiple is not None:
                return False
            self.multiple = multiple
            return divisor == self._symbol
        size = node("abs", multiple)
        if _is_at_least(divisor, self._symbol):
            self._rough_highs.append(_bound(size, "floor"))
        elif name_of(divisor) == "+" and len(terms := operands_of(divisor)) == 2:
            shift = integer_in(terms[1])
            if shift is not None and _is_at_least(terms[0], self._symbol):
                self._rough_highs.append(_bound(size, "floor", -shift))
        return False


def _bound(limit: Expression, rounding: str, step: int = 0) -> Expression:
    if (whole := integer_in(limit)) is not None:
        return number(whole + step)
    return node("+", node(rounding, limit), number(step)) if step else node(rounding, limit)


def _room(left: Expression, high: Expression, variables: list[str]) -> Expression:
    """What left <= high leaves for the summands that use these variables."""
    summands = operands_of(left) if name_of(left) == "+" else ()
    others = [each for each in summands if symbols_in(each) and not uses_any(each, variables)]
    return joined("+", [high, *(node("-", each) for each in others)])


def _may_be_negative(bound: Expression, variables: list[str]) -> bool:
    """Even if these `variables` are not."""
    has_minus = any(each.name == "-" for each in nodes_in(bound))
    return has_minus or any(name not in variables for name in symbols_in(bound))


class Domain:
    """An extent, ready to be gone through."""

    def __init__(self, extent: Extent, context: Context) -> None:
        self.extent = extent
        self._lows = list(map(context.compile, extent.lows))
        self._highs = list(map(context.compile, extent.highs))
        self._multiple = None if extent.multiple is None else context.compile(extent.multiple)
        self.tests = [context.compile(part, is_in_loop=True) for part in extent.tests]

    def values(self, variables: Variables) -> Iterable[int]:
        low = max(_values(self._lows, variables), default=None)
        high = min(_values(self._highs, variables), default=None)
        if self._multiple:
            multiple = abs(integer(self._multiple(variables), "a sum over divisors"))
            find = number_theory.factors if self.extent.is_prime else number_theory.divisors
            divisors = find(multiple)
            spend(len(divisors))
            low, high = low or 0, multiple if high is None else high
            return [d for d in divisors if low <= d <= high]
        if self.extent.is_prime:
            return filter(number_theory.is_prime, _integers(max(low or 2, 2), high))
        return _integers(low, high)


def _values(bounds: list[Compiled], variables: Variables) -> list[int]:
    return [integer(bound(variables), "a bound") for bound in bounds]


def ascending(part: Expression) -> Expression:
    """The same comparison, with the lesser side on the left."""
    if name_of(part) in (">", ">="):
        return node(name_of(part).replace(">", "<"), *reversed(operands_of(part)))
    return part


def implied_bounds(variable: str, parts: list[Expression], inner: list[str]) -> list[Expression]:
    """The upper ones that hold through later variables, as in i < j <= n and i + j = n.

    They may be too low, as for i*j = 0, and so a variable that has one of its own gets none.
    """
    symbol, variables = Node(variable), [variable, *inner]
    comparisons = [operands_of(part)[:2] for part in parts if name_of(part) in ("<", "<=", "=")]
    multiples = [operands_of(part) for part in parts if name_of(part) == "|"]
    for left, right in (*comparisons, *multiples):
        if left == symbol and right != INFINITY and not uses_any(right, variables):
            return []
    may_be_negative = any(
        _may_be_negative(left, variables) and name_of(right) in variables
        for left, right in comparisons
    )
    bounds: list[Expression] = []
    above = [symbol]
    for each in above:
        for left, right in comparisons:
            if not _is_at_least(left, each) or (may_be_negative and left != each):
                continue
            if isinstance(right, Node) and is_symbol(right) and right.name in inner:
                if right not in above:
                    above.append(right)
            elif uses_any(left, inner) and not uses_any(right, variables):
                bounds.append(node("<=", symbol, _room(left, right, variables)))
    return bounds


def uses_any(expression: Expression, variables: list[str]) -> bool:
    return not symbols_in(expression).keys().isdisjoint(variables)


def _integers(low: int | None, high: int | None) -> Iterable[int]:
    if low is None:
        return _outward() if high is None else count(high, -1)
    if high is None:
        return count(low)
    spend(max(0, high - low + 1))  # so that a huge range is refused before its first term
    return range(low, high + 1)


def _outward() -> Iterator[int]:
    for k in count():
        yield -k
        yield k + 1


def _is_multiple(side: Expression, variable: Node) -> bool:
    if name_of(side) == "^":
        return operands_of(side)[0] == variable
    if name_of(side) == "*" and _only_grows(side):
        return any(_is_multiple(factor, variable) for factor in operands_of(side))
    return side == variable


def _is_at_least(side: Expression, variable: Node) -> bool:
    """Whether it is plainly no less than the variable, as 2*k + 1 and prime(k) are."""
    return _only_grows(side) and variable.name in symbols_in(side)


def _only_grows(side: Expression) -> bool:
    if isinstance(side, Fraction):
        return side.denominator == 1
    is_growing = not side.operands or side.name in ("+", "*", "^", "!", "prime")
    return is_growing and all(map(_only_grows, side.operands))
