"""The digits of a constant, each one certain."""

from bisect import bisect
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._deadline import check_clock
from oeisgen._errors import DefinitionError
from oeisgen._numbers.integers import brief, counted
from oeisgen._sequence.ambient import Ambient
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.block import Block
from oeisgen._sequence.hooks import Shape, shapes
from oeisgen._sequence.streams import InBulk

if TYPE_CHECKING:
    from oeisgen._numbers.reals import Real

_FIRST_DIGITS = 128
_PATIENCE = 2**15  # digits of precision beyond a doubtful digit, at least
_BLOCK = 2**15


class DecimalExpansion(Sequence):
    """The digits of a constant's absolute value; `offset` of them stand before the point.

    >>> from flint import arb
    >>> class RootTwo(DecimalExpansion):
    ...     offset = 1
    ...     def value(self): return arb(2).sqrt()
    >>> RootTwo().first(6)
    [1, 4, 1, 4, 2, 1]
    """

    def value(self) -> object:
        """Hook: the constant, as a python-flint arb, a Fraction or a sympy constant.

        It is called again at ever higher precision, so an arb must be computed within the call.
        """
        raise NotImplementedError


class _Digits(NamedTuple):
    name: str
    offset: int
    value: Callable[[], object]

    def blocks_from(self, start: int) -> Iterator[Block]:
        done = start - self.offset
        size = done + _FIRST_DIGITS
        while True:
            digits, real = self._certain_digits(size)
            for place in range(done, len(digits), _BLOCK):
                yield Block(self.offset + place, list(map(int, digits[place : place + _BLOCK])))
            done = max(done, len(digits))
            if size > 4 * done + _PATIENCE:
                raise self._never_certain(self.offset + len(digits), size, real)
            check_clock()
            size *= 2

    def _certain_digits(self, size: int) -> tuple[str, "Real"]:
        """As many of the first `size` digits as are certain at a precision to match."""
        from oeisgen._numbers.reals import working_precision
        from oeisgen._sequence.constants import as_real, scaled_bounds

        with working_precision(size * 10 // 3 + 64):
            real = as_real(self.value(), f"{self.name}: value()")
            bounds = scaled_bounds(real, size - self.offset, size + _PATIENCE)
        if bounds is None:
            return "", real
        low, high = map(str, bounds)
        too_small = len(high) < size and self.offset > 0
        if len(low) > size or too_small:
            if len(low) != len(high):  # the right offset is not known yet
                return "", real
            before = len(low) - size + self.offset
            before = max(0, before) if too_small else before
            raise DefinitionError(
                f"{self.name}: the offset is {self.offset}, but must be {before}: "
                f"the value has {counted(max(0, before), 'digit')} before the point"
            )
        if len(high) > size or (len(low) < size and self.offset > 0):
            return "", real
        low, high = low.zfill(size), high.zfill(size)
        return low[: bisect(range(size), False, key=lambda i: low[: i + 1] != high[: i + 1])], real

    def _never_certain(self, n: int, size: int, real: "Real") -> DefinitionError:
        from oeisgen._sequence.constants import shown

        if "nan" in shown(real):
            return DefinitionError(f"{self.name}: value() is not a finite real number")
        return DefinitionError(
            f"{self.name}: the digit a({brief(n)}) never becomes certain: with {size} digits of "
            f"precision the value is {shown(real)}. If it is a terminating decimal, return a "
            "Fraction; otherwise check the offset, and compute every arb within value()"
        )


def digits_method(
    name: str, offset: int, value: Callable[[], object], ambient: Ambient | None = None
) -> InBulk:
    return InBulk(name, lambda n: "value()", ambient, _Digits(name, offset, value).blocks_from)


def _digits(constant: DecimalExpansion, name: str, ambient: Ambient | None) -> InBulk:
    return digits_method(name, constant.offset, constant.value, ambient)


shapes[DecimalExpansion] = Shape("value", _digits, limit=10**9, is_constant=True)
