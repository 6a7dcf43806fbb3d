"""The divisibility test that deletes the last digit and adds a multiple of it to the rest."""

from dataclasses import dataclass

from oeisgen._errors import UsageError
from oeisgen._numbers.integers import brief, require_integer

__all__ = ["DigitTest", "digit_test", "multiplier"]


@dataclass(frozen=True)
class DigitTest:
    """The verdict, and the numbers passed on the way: either all are multiples, or none is."""

    divisible: bool
    multiplier: int
    steps: tuple[int, ...]


def multiplier(divisor: int) -> int:
    """The inverse of 10 modulo a prime other than 2 and 5, or any other divisor coprime to 10.

    >>> multiplier(7), multiplier(13)
    (5, 4)
    """
    divisor = require_integer("divisor", divisor, minimum=2)
    if divisor % 2 == 0 or divisor % 5 == 0:
        raise UsageError(f"{brief(divisor)} shares a factor with 10, so it has no multiplier")
    return pow(10, -1, divisor)


def digit_test(number: int, divisor: int) -> DigitTest:
    """Shorten abs(`number`) for as long as a step makes it smaller, then judge what is left.

    What is left is below 10 * divisor. Going on would never end: for 7, 49 leads to 49.

    >>> digit_test(3206, 7)
    DigitTest(divisible=True, multiplier=5, steps=(3206, 350, 35, 28))
    """
    factor = multiplier(divisor)
    steps = [abs(require_integer("number", number))]
    while True:
        rest, digit = divmod(steps[-1], 10)
        shorter = rest + digit * factor
        if shorter >= steps[-1]:
            return DigitTest(steps[-1] % int(divisor) == 0, factor, tuple(steps))
        steps.append(shorter)
