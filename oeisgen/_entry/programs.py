"""An entry's %o lines."""

import re
from datetime import date

from oeisgen._findings import Tell
from oeisgen._formats.names import DATE, MONTHS, Author
from oeisgen._programs.python_function import FunctionRecipe
from oeisgen._programs.python_listing import listing_of
from oeisgen._sequence.definition import Definition

_COMMENT = {"PARI": "\\\\", "Python": "#"}


def own_program(definition: Definition, tell: Tell) -> tuple[str, str] | None:
    """The language and the text. A notebook's function is listed as it is now, not at `define`."""
    recipe, program = definition.owner, definition.description.program
    if program or not isinstance(recipe, FunctionRecipe) or recipe.module is None:
        return program
    with definition.method.settings:
        text = listing_of(recipe.function, recipe.reading.shape)
    if text is None:
        tell("Warning: the function's text cannot be put together; give its file as `program`.")
    return ("Python", text) if text else None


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
