"""What an entry says of how far its terms have been sought."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from oeisgen._formats.entry import Entry

_BOUND = re.compile(
    r"(?:a\((?P<n>-?[0-9]{1,9})\)(?:,? if it exists,?)?(?: is| must be)?"
    r" *(?:>=?|greater than|larger than|exceeds)"
    r"|\b[Nn]o (?:more|further|other|additional) terms?(?: \w+)??"
    r" (?:up to|through|below|less than|<=?))"
    r" *(?:(?P<factor>[0-9]{1,3}(?:,[0-9]{3})+|[0-9]{1,60}(?:\.[0-9]{1,9})?)(?: *\* *|(?![0-9^])))?"
    r"(?:(?P<base>[0-9]{1,3})\^(?P<exponent>[0-9]{1,4}))?"
)


class Bound(NamedTuple):
    n: int
    value: int
    words: str


def bounds_of(entry: Entry) -> Iterator[Bound]:
    """A remark that there are no more terms up to some point is one on the term after DATA."""
    following = (entry.offset or 0) + len(entry.terms)
    for line in entry.texts("NCFeE"):
        yield from _bounds_in(line, following)


def has_bound(entry: Entry, bound: str) -> bool:
    """Whether it tells of a search that went at least as far."""
    [ours] = _bounds_in(bound, 0)
    return any(each.n == ours.n and each.value >= ours.value for each in bounds_of(entry))


def _bounds_in(text: str, following: int) -> Iterator[Bound]:
    for match in _BOUND.finditer(text):
        n, factor, base, exponent = match.groups()
        if factor or base:
            top, bottom = Decimal((factor or "1").replace(",", "")).as_integer_ratio()
            value = top * int(base or 1) ** int(exponent or 0) // bottom
            yield Bound(int(n) if n else following, value, match[0])
