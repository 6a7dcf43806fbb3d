"""The values of a claim's variables at which it is tested."""

from collections.abc import Iterator
from itertools import takewhile
from math import isqrt

from flint import fmpq

from oeisgen._formulas.context import Context, Variables
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import OF_LINES, Claim
from oeisgen._formulas.resolution import SERIES_LETTERS
from oeisgen._formulas.tree import (
    Expression,
    Node,
    conjuncts_of,
    integer_in,
    name_of,
    nodes_in,
    operands_of,
)
from oeisgen._formulas.values.dirichlet import Abscissa
from oeisgen._formulas.values.functions import CONSTANTS
from oeisgen._formulas.values.number_theory import is_prime
from oeisgen._formulas.values.series import Series

SECOND_VARIABLE = fmpq(1, 121)  # the value of y in a series in x and y; it has a root

MAX_LEAD = 1000  # how far below the offset a stated range is followed
_MOST_VARIABLES = 4
_FLIPPED = {"<": ">", "<=": ">="}


class Points:
    """Integer variables run over the terms at hand. The others are those of series."""

    def __init__(self, claim: Claim, context: Context) -> None:
        self._context, statement = context, claim.statement
        calls = [each for each in nodes_in(statement) if each.name == "a" and each.operands]
        lines = [each for each in nodes_in(statement) if each.name in OF_LINES]
        indices = [index for call in calls for index in call.operands]
        indices += (line.operands[1] for line in lines)
        conditioned = context.symbols_of(claim.condition or Node("list"))
        symbols = context.symbols_of(statement) | conditioned
        in_indices = {name for index in indices for name in context.symbols_of(index)}
        self.is_of_cells = bool(lines) or any(call.operands[1:] for call in calls)
        self.integers = [
            name
            for name in symbols
            if name == "n"
            or (name == "k" and context.subject.is_table)
            or (
                name in in_indices
                and name not in ("Pi", "phi", "oo")
                and (name != "e" or "p" in symbols or _is_exponent(indices))
            )
            or (name in conditioned and name not in (*SERIES_LETTERS, *CONSTANTS, "oo"))
        ]
        self.formal = [
            name for name in SERIES_LETTERS + "s" if name in symbols and name not in self.integers
        ]
        for name in symbols.keys() - {*self.integers, *self.formal, *CONSTANTS, "oo"}:
            raise UnreadError(f"it does not say what {name} is")
        if len(self.integers) > _MOST_VARIABLES or len(self.formal) > 2:
            raise UnreadError("it has too many variables")
        for name in set(self.integers) - in_indices - {"n"}:
            context.choices.guess(f"it is not clear how {name} depends on n")
        self.stated = _lower_bounds(claim.condition)

    def is_beyond_doubt(self, point: Variables) -> bool:
        """Unless a range says so, a claim need not hold where its variables are very low."""
        offset = self._context.subject.offset
        for name in self.integers:
            least = self.stated.get(name, offset if name == "n" else 0 if self.is_of_cells else 1)
            value = point[name]
            if isinstance(value, int) and value < least:
                return False
        return True

    def values_of(self, name: str) -> Iterator[int]:
        subject, count = self._context.subject, len(self.integers)
        is_prime_power = "p" in self.integers
        if self.is_of_cells:
            table = self._context.table("a")
            most = max(table.first_row, 0) + table.whole_rows + 1
            most = max(most, table.width) if name != self.integers[0] else most
        else:
            most = subject.last + 3
            if count > 1 and not is_prime_power:
                most = min(
                    most,
                    max(subject.offset, 0)
                    + 8
                    + isqrt(16 * len(subject.values)) // (count - 1) ** 2,
                )
        least = min(subject.offset, 0) if name == "n" else 0
        least = max(least, self.stated.get(name, least), subject.offset - MAX_LEAD)
        if name in self.stated and not self.is_of_cells:
            least = max(self.stated[name], subject.offset - MAX_LEAD)
        if name == "p" or (name == "q" and is_prime_power):
            return filter(is_prime, range(max(least, 2), most + 1))
        if name != "n" and (is_prime_power or name == "e"):
            return takewhile(
                lambda e: 2**e <= 8 * most,
                iter(range(max(least, name not in self.stated), most + 1)),
            )
        return iter(range(least, most + 1))

    def formal_values(self, size: int) -> Variables:
        """Of two variables one is a number, or in an array a multiple of the other."""
        if self.formal == ["s"]:
            return {"s": Abscissa(fmpq(1), fmpq(0), size)}
        x, names = Series.variable(size), self.formal
        if len(names) < 2:
            return dict.fromkeys(names, x)
        first, second = names[:: -1 if self._context.choices.pick("variable of the rows") else 1]
        is_array = self._context.subject.is_table and self._context.table("a").is_array
        return {first: x, second: x.times(SECOND_VARIABLE) if is_array else SECOND_VARIABLE}


def _is_exponent(indices: list[Expression]) -> bool:
    return any(
        each.name == "^" and each.operands[1] == Node("e") for i in indices for each in nodes_in(i)
    )


def _lower_bounds(condition: Expression | None) -> dict[str, int]:
    """Those that are plain numbers."""
    bounds = {}
    for part in conjuncts_of(condition):
        sign, sides = name_of(part), operands_of(part)
        if sign in _FLIPPED:
            sign, sides = _FLIPPED[sign], sides[::-1]
        if sign in (">", ">=", "=") and (bound := integer_in(sides[1])) is not None:
            bounds[name_of(sides[0])] = bound + (sign == ">")
    return bounds
