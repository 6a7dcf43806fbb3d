"""The compiled code of a user's function, with that of the functions inside it."""

from collections.abc import Iterator
from types import CodeType


def codes_within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_within(constant)


def names_used_by(function: object) -> set[str]:
    """Of globals and attributes; none unless it is written in Python."""
    code = getattr(function, "__code__", None)
    codes = codes_within(code) if isinstance(code, CodeType) else ()
    return {name for each in codes for name in each.co_names}
