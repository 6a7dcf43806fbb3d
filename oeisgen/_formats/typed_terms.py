"""Terms as they are typed or pasted into a command: 1, 1, 2, 5, 14, ..."""

import re

from oeisgen._errors import UsageError
from oeisgen._formats.bfile_lines import strict_integer, term_fault
from oeisgen._numbers.integers import from_decimal

_OPENING = re.compile(
    r"[\s\[{(]*+[-+\u2212\u2013]?[0-9][0-9.eE]*+(?:\s*+[,;]|\s++[-+\u2212]?[0-9])"
)
_ENDING = re.compile(r"[\s,;.\u2026\]})]*+\Z")


def are_typed_terms(text: str) -> bool:
    """As opposed to a formula or a name. It takes two terms to tell."""
    return _OPENING.match(text) is not None and not re.search(r"[=^*/!]", text)


def typed_terms(text: str) -> list[int]:
    """Brackets around them, and dots after them, mean nothing."""
    text = text.strip().lstrip("[{( ")
    text = text[: next(each.start() for each in _ENDING.finditer(text))]
    if grouped := _grouped_number(text):
        raise UsageError(f"{grouped} may be one term or several; write terms without inner commas")
    terms = []
    for place, word in enumerate(re.split(r"\s*+[,;]\s*+|\s++", text), 1):
        if (digits := strict_integer(word)) is None:
            fault = term_fault(word)[1] if word else "it is missing"
            raise UsageError(f"term {place} of the list: {fault}")
        terms.append(from_decimal(digits))
    return terms


def _grouped_number(text: str) -> str | None:
    """Such as 1,430 where every other comma has a space after it, or 1,024 anywhere."""
    grouped = r"(?<![0-9])[0-9]{1,3}(?:,[0-9]{3})++(?![0-9])"
    is_spaced = re.search(r"\s", text) and not re.search(",[^ ]", re.sub(grouped, "0", text))
    found = re.search(grouped if is_spaced else r"[0-9]++,0[0-9]{2}(?![0-9])", text)
    return found[0] if found else None
