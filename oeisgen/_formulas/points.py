"""The values of a claim's variables at which it is tested."""

from collections.abc import Iterable
from math import isqrt

from flint import fmpq

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import OF_LINES, SERIES_LETTERS, Claim
from oeisgen._formulas.tree import (
    Expression,
    Node,
    conjuncts_of,
    integer_in,
    name_of,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.unknown_names import unknown_name
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.functions import CONSTANTS
from oeisgen._formulas.values.number_theory import is_prime
from oeisgen._formulas.values.series import Series

MAX_LEAD = 1000  # how far below the offset a stated range is followed

_SECOND_VARIABLE = fmpq(1, 121)  # the value of y in a series in x and y; it has a root
_MOST_VARIABLES = 4
_FLIPPED = {"<": ">", "<=": ">="}


class Points:
    """The `integers` run over the terms at hand. The `formal` variables are those of series."""

    def __init__(self, claim: Claim, context: Context) -> None:
        self._context = context
        calls = [each for each in nodes_in(claim.statement) if each.name == "a"]
        lines = [each for each in nodes_in(claim.statement) if each.name in OF_LINES]
        indices = [index for call in calls for index in call.operands]
        indices += [line.operands[1] for line in lines]
        self.is_of_cells = bool(lines) or any(len(call.operands) > 1 for call in calls)
        self.stated = _lower_bounds(claim.condition)

        conditioned = {} if claim.condition is None else context.symbols_of(claim.condition)
        symbols = context.symbols_of(claim.statement) | conditioned
        in_indices = {name for index in indices for name in context.symbols_of(index)}
        integers = in_indices - {"Pi", "phi", "oo"}
        if "p" not in symbols and not _has_exponent_e(indices):
            integers.discard("e")
        integers |= conditioned.keys() - {*SERIES_LETTERS, *CONSTANTS, "oo"}
        integers |= {"n", "k"} if context.subject.is_table else {"n"}
        self.integers = [name for name in symbols if name in integers]
        letters = (*SERIES_LETTERS, "s")
        self.formal = [name for name in letters if name in symbols and name not in integers]

        if unknown := symbols.keys() - {*integers, *letters, *CONSTANTS, "oo"}:
            raise unknown_name(min(unknown))
        if len(self.integers) > _MOST_VARIABLES or len(self.formal) > 2:
            raise UnreadError("it has too many variables")
        for name in self.integers:
            if name != "n" and name not in in_indices:
                context.choices.guess(f"it is not clear how {name} depends on n")

    def is_beyond_doubt(self, point: Variables) -> bool:
        """Unless a range says so, a claim need not hold where its variables are very low."""
        for name in self.integers:
            usual = self._context.subject.offset if name == "n" else int(not self.is_of_cells)
            value = point[name]
            if isinstance(value, int) and value < self.stated.get(name, usual):
                return False
        return True

    def values_of(self, name: str) -> Iterable[int]:
        least, most = self._least(name), self._most(name)
        has_prime = "p" in self.integers
        if name == "p" or (name == "q" and has_prime):
            return filter(is_prime, range(max(least, 2), most + 1))
        if name == "e" or (name != "n" and has_prime):  # an exponent
            least = max(least, 0 if name in self.stated else 1)
            most = min(most, most.bit_length() + 2)
        return range(least, most + 1)

    def _least(self, name: str) -> int:
        offset = self._context.subject.offset
        least = min(offset, 0) if name == "n" else 0
        if name in self.stated:
            least = max(least, self.stated[name]) if self.is_of_cells else self.stated[name]
        return max(least, offset - MAX_LEAD)

    def _most(self, name: str) -> int:
        subject, count = self._context.subject, len(self.integers)
        if self.is_of_cells:
            table = self._context.table("a")
            rows = max(table.first_row, 0) + table.whole_rows + 1
            return rows if name == self.integers[0] else max(rows, table.width)
        most = subject.last + 3
        if count == 1 or "p" in self.integers:
            return most
        # Several variables together get about as many points as one alone.
        share = 8 + isqrt(16 * len(subject.values)) // (count - 1) ** 2
        return min(most, max(subject.offset, 0) + share)

    @property
    def formal_order(self) -> list[str]:
        """Of two, the first is that of the series."""
        is_swapped = self._context.choices.pick("variable of the rows")
        return self.formal[::-1] if is_swapped else self.formal

    @property
    def second_variable(self) -> str:
        """What stands for it, in words."""
        first, second = self.formal_order
        return f"with {second} = {first if self._is_of_array else 1}/{_SECOND_VARIABLE.q}"

    @property
    def _is_of_array(self) -> bool:
        return self._context.subject.is_table and self._context.table("a").is_array

    def formal_values(self, size: int, y: fmpq = _SECOND_VARIABLE) -> Variables:
        """Of two variables one is the number y, or in an array that multiple of the other."""
        if self.formal == ["s"]:
            return {"s": Abscissa(fmpq(1), fmpq(0), size)}
        if len(self.formal) < 2:
            return {name: Series.variable(size) for name in self.formal}
        (first, second), x = self.formal_order, Series.variable(size)
        return {first: x, second: x.times(y) if self._is_of_array else y}


def _has_exponent_e(indices: list[Expression]) -> bool:
    powers = (each for index in indices for each in nodes_in(index) if each.name == "^")
    return any(power.operands[1] == Node("e") for power in powers)


def _lower_bounds(condition: Expression | None) -> dict[str, int]:
    """Those that are plain numbers."""
    bounds = {}
    for part in conjuncts_of(condition):
        sign, sides = name_of(part), operands_of(part)
        if sign in _FLIPPED:
            sign, sides = _FLIPPED[sign], sides[::-1]
        if sign in (">", ">=", "=") and (bound := integer_in(sides[1])) is not None:
            bounds[name_of(sides[0])] = bound + 1 if sign == ">" else bound
    return bounds
