"""Regular expressions that are written so that they can be read.

Each is compiled at its first use: a formula needs few, and all would take longer than most runs.
"""

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        vars(self)[name] = member = getattr(re.compile(self._source, self._flags), name)
        return member


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Lazy(pattern, flags))


def any_of(phrases: str) -> str:
    """A group for a verbose pattern, from phrases that commas part. A space may be several."""
    options = (r"\s+".join(phrase.split()) for phrase in phrases.split(","))
    return f"(?:{'|'.join(options)})"


def verbose(pattern: str) -> re.Pattern[str]:
    return regex(pattern, re.VERBOSE)


def in_any_case(pattern: str) -> re.Pattern[str]:
    """It is verbose too."""
    return regex(pattern, re.VERBOSE | re.IGNORECASE)


SENTENCE_END = r"(?: \.\s+(?-i:[A-Z]) | \.?$ )"
