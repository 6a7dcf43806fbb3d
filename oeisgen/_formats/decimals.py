"""Whole numbers that a program printed with a point or an exponent."""

import re
from math import isinf

from oeisgen._formats.bfile_lines import GROUPED, MINUS_SIGNS, strict_integer

NUMBER = r"[-+\u2212]?[0-9]++(?:\.(?!\.)[0-9]*+)?+(?:[eE][-+]?[0-9]++)?+"  # whole or not

_DECIMAL = re.compile(r"([-+]?)(0|[1-9][0-9]*+)(?:\.([0-9]*+))?(?:[eE]([-+]?[0-9]{1,8}))?")
_EXACT_FLOATS = 2**53


def exact_integer(text: str) -> str | None:
    """The strict spelling, if the text shows every digit and no float can have rounded them."""
    if (digits := strict_integer(text)) is not None:
        return digits
    text = text.translate(MINUS_SIGNS)
    if not (match := _DECIMAL.fullmatch(text)) or GROUPED.fullmatch(text):  # 1.000 may be 1000
        return None
    sign, whole, fraction, exponent = match.groups("")
    shown, point = whole + fraction, len(whole) + int(exponent or 0)
    if not 0 < point <= len(shown) or shown[point:].strip("0"):
        return None
    digits = shown[:point].lstrip("0") or "0"
    return None if _may_be_rounded(digits) else strict_integer(sign + digits)


def _may_be_rounded(digits: str) -> bool:
    """A large float prints as its exact value, or as its first digits and then zeros."""
    nearest = float(digits)
    if nearest < _EXACT_FLOATS or isinf(nearest):
        return False
    significant = digits.rstrip("0")
    printed = f"{nearest:.{len(significant) - 1}e}"
    return printed.partition("e")[0].replace(".", "") == significant
