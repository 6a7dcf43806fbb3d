"""An entry's %o lines."""

import os
import re
from typing import NamedTuple

from oeisgen._entry.lines import dated
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import DATE, Author
from oeisgen._formats.text import whole_text
from oeisgen._programs.python_function import FunctionRecipe
from oeisgen._programs.python_listing import listing_of
from oeisgen._sequence.definition import Definition

_COMMENT = {"PARI": "\\\\", "Python": "#"}
_OTHER_LANGUAGES = (".m", ".wl", ".nb", ".mpl", ".mw", ".mag", ".g", ".jl", ".hs", ".c", ".cpp")


class Code(NamedTuple):
    language: str
    text: str

    @classmethod
    def in_file(cls, path: str | os.PathLike[str]) -> "Code":
        path = os.fspath(path)
        if path.lower().endswith(_OTHER_LANGUAGES):
            raise UsageError(
                f"{path} is neither Python nor PARI/GP; paste it into the form by hand"
            )
        return cls("PARI" if path.lower().endswith(".gp") else "Python", whole_text(path))

    @property
    def lines(self) -> list[str]:
        text = re.sub(rf"\A\s*\({self.language}\) *", "", self.text)
        return [line.rstrip() for line in text.splitlines() if line.strip()]

    def is_in(self, entry: Entry) -> bool:
        return "".join("".join(self.lines).split()) in "".join("".join(entry.texts("o")).split())

    def tagged(self, author: Author | None = None) -> list[str]:
        lines = self.lines
        if author and not re.search(DATE, lines[-1]):
            lines[-1] += f" {_COMMENT[self.language]} {dated(author)}"
        if self.language == "PARI":
            return [f"(PARI) {lines[0]}", *lines[1:]]
        return [f"({self.language})", *lines]


def own_program(definition: Definition, added: tuple[Code, ...], tell: Tell) -> Code | None:
    """What the sequence was made from. A notebook's function is listed as it is now."""
    recipe, program = definition.owner, definition.description.program
    if program or added or not isinstance(recipe, FunctionRecipe) or recipe.module is None:
        return Code(*program) if program else None
    with definition.method.settings:
        text = listing_of(recipe.function, recipe.reading.shape)
    if text is None:
        tell("Warning: the function's text cannot be put together; give its file as `program`.")
    return Code("Python", text) if text else None


def besides(own: Code | None, added: tuple[Code, ...]) -> list[Code]:
    """Those that are not empty, each once."""
    distinct = {tuple(each.lines): each for each in added}
    return [each for each in distinct.values() if each.lines and each.lines != (own and own.lines)]
