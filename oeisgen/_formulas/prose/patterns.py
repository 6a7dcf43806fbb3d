"""Regular expressions that are written so that they can be read."""

import re


def any_of(phrases: str) -> str:
    """A group for a verbose pattern, from phrases that commas part. A space may be several."""
    options = (r"\s+".join(phrase.split()) for phrase in phrases.split(","))
    return f"(?:{'|'.join(options)})"


def verbose(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE)


def in_any_case(pattern: str) -> re.Pattern[str]:
    """It is verbose too."""
    return re.compile(pattern, re.VERBOSE | re.IGNORECASE)


SENTENCE_END = r"(?: \.\s+(?-i:[A-Z]) | \.?$ )"
