"""An entry's %o lines."""

import re
from datetime import date

from oeisgen._formats.names import DATE, MONTHS, Author

_COMMENT = {"PARI": "\\\\", "Python": "#"}


def program_lines(
    own: tuple[str, str] | None, added: str | None, author: Author | None
) -> list[str]:
    """`own` is what the sequence was made from. `added` is Python, and stays as it is."""
    lines = _signed(*own, author) if own else []
    if added and not (own and _lines_of(own[1]) == _lines_of(added)):
        lines += ["(Python)", *_lines_of(added)]
    return lines


def _signed(language: str, text: str, author: Author | None) -> list[str]:
    lines = _lines_of(re.sub(rf"\A\s*\({language}\) *", "", text))
    if author and not re.search(DATE, lines[-1]):
        today = date.today()
        dated = (
            "" if re.search(DATE, author.signed) else f", {MONTHS[today.month - 1]} {today:%d %Y}"
        )
        lines[-1] += f" {_COMMENT[language]} {author.signed}{dated}"
    if language == "PARI":
        return [f"(PARI) {lines[0]}", *lines[1:]]
    return [f"({language})", *lines]


def _lines_of(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]
