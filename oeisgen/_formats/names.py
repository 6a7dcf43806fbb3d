"""A-numbers, the file names that carry them, and signatures."""

import re
from typing import NamedTuple

from oeisgen._errors import UsageError
from oeisgen._formats.text import unpacked_name

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
DATE = rf"(?:{'|'.join(MONTHS)}) [0-9]{{2}} [0-9]{{4}}"


def is_a_number(name: str) -> bool:
    return re.fullmatch(r"A[0-9]{6}", name) is not None


def sequence_of_file(path: str) -> str | None:
    """The sequence in a name such as b000045.txt, "b45 (1).txt", A000045.seq or b_Draft.txt."""
    name = unpacked_name(path)
    if match := re.fullmatch(r"b_(\w+)\.txt", name):
        return match[1]
    match = re.match(r"[Bb]([0-9]{2,6})(?:\.| \()", name) or re.search(
        r"(?<![A-Za-z0-9])[AaBb]([0-9]{6})(?![0-9])", name
    )
    return f"A{match[1].zfill(6)}" if match else None


class Author(NamedTuple):
    """A name as a link line gives it, and as an author line does."""

    plain: str
    signed: str

    @classmethod
    def parse(cls, text: str) -> "Author":
        """Take a name, with or without the underscores of a registered user and a date."""
        text = text.strip()
        name = re.sub(f", *{DATE}$", "", text)
        plain = name.replace("_", "").strip()
        if not plain or not text.isprintable():
            raise UsageError(f"an author must be a name on one line, not {text!r}")
        marked = name if "_" in name else " and ".join(f"_{one}_" for one in name.split(" and "))
        return cls(plain, marked + text[len(name) :])
