"""What a user may say about the layout of a file of terms."""

from typing import NamedTuple


class Hints(NamedTuple):
    """None is what was left unsaid."""

    separator: str | None = None
    columns: tuple[int, ...] | None = None  # counted from 1
    pattern: str | None = None

    @property
    def given(self) -> list[str]:
        return [field for field in self._fields if getattr(self, field) is not None]
