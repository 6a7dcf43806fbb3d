"""An entry's lines while they are being changed. Those that are left alone keep every byte."""

import re
from datetime import date

from oeisgen._errors import DefinitionError
from oeisgen._formats.entry import ORDER, Entry, Field
from oeisgen._formats.names import DATE, MONTHS, Author
from oeisgen._formats.text import quoted

_LINE_BREAKING = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")  # or a control character


class Lines:
    def __init__(self, entry: Entry) -> None:
        self._original, self._fields = entry, list(entry._fields)

    @property
    def entry(self) -> Entry:
        if tuple(self._fields) == self._original._fields:
            return self._original
        return Entry(self._original.sequence, tuple(self._fields))

    def append(self, tag: str, *texts: str) -> None:
        """After the last line with this tag, or else where the tag belongs."""
        self._insert(self._place_after(tag) or self._place_after(_tags_before(tag)), tag, texts)

    def prepend(self, tag: str, text: str) -> None:
        first = next((i for i, each in enumerate(self._fields) if each.tag == tag), None)
        self._insert(self._place_after(_tags_before(tag)) if first is None else first, tag, (text,))

    def replace(self, tag: str, text: str) -> None:
        """The one line with this tag."""
        old = self.entry._tagged(tag)
        self.append(tag, text)
        self.remove(*old)

    def remove(self, *fields: Field) -> None:
        self._fields = [each for each in self._fields if not any(each is old for old in fields)]

    def _place_after(self, tags: str) -> int:
        return max((i + 1 for i, each in enumerate(self._fields) if each.tag in tags), default=0)

    def _insert(self, place: int, tag: str, texts: tuple[str, ...]) -> None:
        for text in texts:
            if _LINE_BREAKING.search(text):
                raise DefinitionError(
                    f"{self._original.sequence}: the entry's %{tag} line cannot hold a line break "
                    f"or a control character, as in {quoted(text)}"
                )
        self._fields[place:place] = [Field(tag, text) for text in texts]


def dated(author: Author) -> str:
    """With today's date, unless the name came with one."""
    if re.search(DATE, author.signed):
        return author.signed
    today = date.today()
    return f"{author.signed}, {MONTHS[today.month - 1]} {today:%d %Y}"


def _tags_before(tag: str) -> str:
    return ORDER[: ORDER.index(tag)]
