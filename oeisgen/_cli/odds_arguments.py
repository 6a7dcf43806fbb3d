"""The ranges and chances that `odds` takes."""

import re
from fractions import Fraction

import click

from oeisgen._cli.options import Integer

_MAX_NUMBERS = 10**6
_QUOTIENT = r"[0-9]{1,1000}/0{0,50}[1-9][0-9]{0,999}"
_DECIMAL = r"[0-9]{0,50}\.?[0-9]{1,1000}(?:[eE]-[0-9]{1,4})?"
_CHANCE = re.compile(f"({_QUOTIENT}|{_DECIMAL}) ?(%?)")


def numbers(ctx: click.Context, param: click.Parameter, text: str | None) -> list[int] | None:
    """Read 5, 1..10, 100..1000..100 or several of those with commas between."""
    if text is None:
        return None
    found: list[int] = []
    for part in text.split(","):
        pieces = part.split("..")
        # 1,000 is probably a thousand, and certainly not 1 and 0.
        if len(pieces) > 3 or not all(pieces) or re.match(r"0[0-9]", part):
            raise click.BadParameter(f"{text!r} is not like 5, 1..10, 100..1000..100 or 1,2,5")
        first, *rest = (Integer().convert(piece, param, ctx) for piece in pieces)
        last, step = [*(rest or [first]), 1][:2]
        if last < first or step < 1:
            raise click.BadParameter(f"the range {part} is empty; write FIRST..LAST[..STEP]")
        span = range(first, last + 1, step)
        if span[_MAX_NUMBERS - len(found) :]:
            raise click.BadParameter(f"{text} is too long: the limit is {_MAX_NUMBERS} numbers")
        found += span
    return list(dict.fromkeys(found))


def chances(
    ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]
) -> dict[str, Fraction]:
    """Read 90%, 0.9, 9/10, 1e-30 or 10^-30, with commas between; each keeps its spelling."""
    found = {}
    for part in (part.strip() for text in texts for part in text.split(",")):
        match = _CHANCE.fullmatch(re.sub(r"^10\^", "1e", part))
        chance = Fraction(match[1]) / (100 if match[2] else 1) if match else 0
        if not 0 < chance < 1:
            raise click.BadParameter(
                f"{part!r} is not a chance above 0 and below 1, such as 90%, 0.9, 9/10 or 1e-30"
            )
        found[part] = Fraction(chance)
    return found
