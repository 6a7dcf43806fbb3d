"""A-numbers and signatures."""

import re
from typing import NamedTuple

from oeisgen._errors import UsageError

DATE = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) [0-9]{2} [0-9]{4}"


def is_a_number(name: str) -> bool:
    return re.fullmatch(r"A[0-9]{6}", name) is not None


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
