"""No line of a file of terms is passed over in silence."""

from oeisgen._findings import Tell
from oeisgen._formats.text import quoted
from oeisgen._numbers.integers import counted

_MOST_NAMED = 10


class Skipped:
    """Names the first lines that were skipped, and counts the rest."""

    def __init__(self, note: Tell) -> None:
        self._note, self._count, self._last = note, 0, 0

    def add(self, line: int, text: str) -> None:
        self._count, self._last = self._count + 1, max(line, self._last)
        if self._count <= _MOST_NAMED:
            self._note(f"Line {line}, {quoted(text.strip())}, was skipped.")

    def close(self) -> None:
        if (rest := self._count - _MOST_NAMED) > 0:
            self._note(f"Skipped {counted(rest, 'more line')}, up to line {self._last}.")
