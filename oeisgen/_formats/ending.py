"""Whether a text ends within a number, as that of a killed run may."""

import re

from oeisgen._formats.text import Lines, Text
from oeisgen._numbers.integers import brief


class Ending:
    """Once the text is read, `open_line` is its last line, if a number there has no line feed."""

    def __init__(self) -> None:
        self.open_line: int | None = None
        self.open_text = ""

    def watch(self, source: Text) -> Text:
        last = Lines(1, "")
        for item in source:
            if isinstance(item, Lines):
                last = item
            elif item.code == "final-newline":
                text = last.text[:-1].rpartition("\n")[2]
                if "#" not in text and re.fullmatch("[0-9.]", text[-1:]):
                    self.open_line, self.open_text = last.first + last.text.count("\n") - 1, text
            yield item


def may_be_cut(n: int) -> str:
    return f"a({brief(n)}) may be cut short, as by a killed run, and no source confirms it"
