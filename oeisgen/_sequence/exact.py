"""What may pass for a term. Anything inexact or unordered is refused."""

import numbers
from collections.abc import Iterable
from typing import Any

from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import BOOL_NAMES, as_integer, brief

_FOREIGN_BOOLS = (*BOOL_NAMES, "BooleanTrue", "BooleanFalse")  # sympy's too
_FOREIGN_FRACTIONS = ("fmpq", "mpq")
_UNORDERED: tuple[type, ...] = (set, frozenset, type(iter({0})))
_MARGIN, _STEEPEST = 4, 16  # bits


class TermChecker:
    """Turns what the hooks of one sequence give into plain ints.

    `doubt` is set once a fixed-width integer comes near the point where it would silently wrap.
    """

    def __init__(self, name: str) -> None:
        self._name, self._bits = name, 0
        self.doubt: str | None = None
        self.function: str | None = None  # a plain one, which stands in place of the hook
        self.is_streamed = False  # by that function

    def term(self, value: Any, *index: int) -> int:
        """The int for a(n) or T(n, k)."""
        if (term := as_integer(value)) is None:
            return self._whole_fraction(value, index)
        if self.doubt is None and type(value).__module__ == "numpy":
            self._watch_width(term, value.dtype, index)
        return term

    def row(self, values: object, row: int, first_column: int) -> list[int]:
        numbered = enumerate(self.in_order(values, self._call("row", row)), first_column)
        return [value if type(value) is int else self.term(value, row, k) for k, value in numbered]

    def in_order(self, values: object, call: str) -> Iterable[object]:
        if isinstance(values, _UNORDERED):
            raise DefinitionError(
                f"{self._name}: {call} gives a set, which has no order; put sorted() around it"
            )
        if not isinstance(values, Iterable):
            raise DefinitionError(
                f"{self._name}: {call} must give its terms, not {values!r}{self._advice}"
            )
        return values

    def verdict(self, value: object, k: int) -> bool:
        # Truthiness would hide a forgotten `return` or `all`, and sympy's None for "unknown".
        if type(value).__name__ in _FOREIGN_BOOLS or as_integer(value) is not None:
            return bool(value)
        shown = "None; a `return` may be missing" if value is None else repr(value)
        raise DefinitionError(
            f"{self._name}: {self._call('accepts', k)} must return True or False, not {shown}"
        )

    def _call(self, hook: str, unit: int) -> str:
        return f"{self.function or hook}({brief(unit)})"

    @property
    def _advice(self) -> str:
        return f"; say what {self.function} gives with --shape" if self.function else ""

    def _whole_fraction(self, value: Any, index: tuple[int, ...]) -> int:
        kind = type(value).__name__
        is_fraction = isinstance(value, numbers.Rational) or kind in _FOREIGN_FRACTIONS
        if is_fraction and kind not in BOOL_NAMES:
            if value.denominator == 1:
                return int(value.numerator)
            shown = f"{brief(int(value.numerator))}/{brief(int(value.denominator))}"
        else:
            shown = repr(value) + " (/ gives a float; // is exact)" * isinstance(value, float)
            if self.function and self.is_streamed and isinstance(value, Iterable):
                shown += "; yield one term at a time, or a row with `yield from`"
            elif kind in _FOREIGN_BOOLS or isinstance(value, Iterable):
                shown += self._advice
        raise DefinitionError(f"{self._name}: {_place(index)} must be an integer, not {shown}")

    def _watch_width(self, term: int, dtype: Any, index: tuple[int, ...]) -> None:
        bits, width = term.bit_length(), 8 * dtype.itemsize - (dtype.kind == "i")
        # Terms that grow fast could step over a fixed margin.
        growth, self._bits = bits - self._bits, bits
        margin = growth if _MARGIN < growth <= min(_STEEPEST, bits // 2) else _MARGIN
        if dtype.kind in "iu" and bits + min(margin, width // 4) > width:
            self.doubt = (
                f"{self._name}: {_place(index)} is a numpy {dtype} near that type's limit, so it "
                "or a later term may have wrapped around; compute with Python's int"
            )


def _place(index: tuple[int, ...]) -> str:
    return f"{'aT'[len(index) - 1]}({', '.join(map(brief, index))})"
