"""What a look-up has to report."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from oeisgen._findings import one_line
from oeisgen._html import Code, Link, markup, table, without_math
from oeisgen._numbers.integers import counted

_LONGEST_NAME = 200  # characters, in the text


@dataclass(frozen=True)
class Match:
    """An entry, and the `relation` in which the given terms a(n) stand to it.

    `matched` counts the terms on which it holds, and `disguise` puts it in a few words. Each of
    its `bits` halves the chance of a coincidence. `wrong` is the n of a wrong term, and `untested`
    counts the terms that follow when the entry's DATA has ended.
    """

    sequence: str
    name: str
    relation: str
    matched: int
    disguise: str
    bits: int
    wrong: int | None = None
    untested: int = 0

    def __str__(self) -> str:
        name = self.name
        name = name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 4]} ..."
        evidence = f"{self.disguise[0].upper()}{self.disguise[1:]}: {self.matched} "
        evidence += "term agrees" if self.matched == 1 else "terms agree"
        if self.untested:
            evidence += f", and its DATA ends before the other {self.untested}"
        lines = [f"{self.sequence} {name}".strip(), self.relation, f"{evidence}."]
        return "\n  ".join(map(one_line, lines))


class Matches(list[Match]):
    """A list of matches, best first, that prints as the command's output.

    `indices` are the n whose terms were used, and `searched` says in how many entries.
    """

    def __init__(
        self, matches: Iterable[Match], indices: range, searched: str, remarks: list[str]
    ) -> None:
        super().__init__(matches)
        self.indices, self.searched, self.remarks = indices, searched, remarks

    def to_json(self) -> dict[str, Any]:
        return {
            "matches": list(map(asdict, self)),
            "first": self.indices[0],
            "last": self.indices[-1],
            "searched": self.searched,
            "remarks": self.remarks,
        }

    def __str__(self) -> str:
        return "\n".join([self._heading(), *map(str, self), *self.remarks])

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))

    def _repr_html_(self) -> str:
        headings = "Entry", "Name", "Relation", "Disguise", "Terms"
        rows = [(Link(m.sequence), m.name, Code(m.relation), m.disguise, m.matched) for m in self]
        heading, *remarks = (f"<p>{markup(each)}</p>" for each in (self._heading(), *self.remarks))
        return without_math("".join([heading, table(headings, rows) if rows else "", *remarks]))

    def _heading(self) -> str:
        terms = f"{counted(len(self.indices), 'term')}, n = {self.indices[0]}..{self.indices[-1]}"
        if self:
            return f"For {terms}, among {self.searched}:"
        return f"No match for {terms}, among {self.searched}."
