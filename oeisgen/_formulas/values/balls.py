"""Functions of real numbers that are known only through balls."""

from collections.abc import Callable

from flint import arb, ctx

from oeisgen._errors import LimitError
from oeisgen._formulas.values.operations import Value, real
from oeisgen._formulas.values.work import check_size, meter, spend
from oeisgen._numbers.reals import Enclosed, ball, magnitude, working_precision

# A special function cannot be broken off, and beyond these it could take minutes. The user of
# a formula that defines a sequence will wait for any precision.
_MOST_BITS = 2**11
_LARGEST_ARGUMENT = 10**4


def quick(function: Callable[[arb], arb], x: Value) -> Enclosed:
    """One that is quick at any precision, as the sine is."""
    number = real(x)
    spend(20)
    check_size(100 * magnitude(number).bit_length())
    return Enclosed(lambda: function(ball(number)))


def special(
    function: Callable[..., arb], *values: Value, limit: int = _LARGEST_ARGUMENT
) -> Enclosed:
    numbers = list(map(real, values))
    if any(magnitude(each) > limit for each in numbers):
        raise LimitError(f"a special function is out of reach: the limit is {limit}")
    if numbers:
        spend(200)

    def enclosure() -> arb:
        with working_precision(ctx.prec if meter.patience else min(ctx.prec, _MOST_BITS)):
            return function(*map(ball, numbers))

    return Enclosed(enclosure)
