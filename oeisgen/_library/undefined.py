"""The refusal of an entry as a sequence, which an edit of that entry can get over."""

from oeisgen._errors import UsageError
from oeisgen._formats.entry import Entry


class UndefinedEntryError(UsageError):
    """No line of the `entry`, which is in `file`, can extend it."""

    def __init__(self, message: str, entry: Entry, file: str | None) -> None:
        super().__init__(message)
        self.entry, self.file = entry, file

    def __reduce__(self) -> tuple[type, tuple[str, Entry, str | None]]:
        return type(self), (str(self), self.entry, self.file)
