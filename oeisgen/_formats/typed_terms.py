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
    """As opposed to a formula or a name. A faulty list counts too, so that its fault is told."""
    if re.search("[A-Za-z]", text):
        return _OPENING.match(text) is not None and not re.search(r"[=^*/!]", text)
    return re.search("[0-9]", text) is not None


def typed_terms(text: str) -> list[int]:
    """Brackets around them, and dots after them, mean nothing."""
    text = text.strip().lstrip("[{( ")
    text = text[: next(each.start() for each in _ENDING.finditer(text))]
    if grouped := _grouped_number(text):
        raise UsageError(f"{grouped} may be one term or several; write terms without inner commas")
    if _is_numbered(text):
        raise UsageError("these lines look like n and a(n); give them as a file, or as - for stdin")
    terms = []
    for place, word in enumerate(re.split(r"\s*+[,;]\s*+|\s++", text), 1):
        if (digits := strict_integer(word)) is None:
            fault = term_fault(word)[1] if word else "it is missing"
            raise UsageError(f"term {place} of the list: {fault}")
        terms.append(from_decimal(digits))
    return terms


def _is_numbered(text: str) -> bool:
    lines = [line.replace(",", " ").split() for line in text.splitlines() if line.strip()]
    return len(lines) > 1 and all(len(fields) == 2 for fields in lines)


def _grouped_number(text: str) -> str | None:
    """Such as 1,430 where every other comma has a space after it, or 1,024 anywhere."""
    grouped = r"(?<![0-9])[0-9]{1,3}(?:,[0-9]{3})++(?![0-9])"
    is_spaced = re.search(r"\s", text) and not re.search(r",\S", re.sub(grouped, "0", text))
    found = re.search(grouped if is_spaced else r"[0-9]++,0[0-9]{2}(?![0-9])", text)
    return found[0] if found else None
