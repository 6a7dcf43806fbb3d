"""Putting a run's lines in place, with the comments that belong among them."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO

from oeisgen._output.files import Write
from oeisgen._output.replacement import Replacement

if TYPE_CHECKING:
    from oeisgen._formats.stored_terms import StoredTerms

_LINES = 1000  # that are copied at a time


def publish_copy(
    lines: str, indices: range, header: list[str], old: "StoredTerms | None", target: Replacement
) -> None:
    """Write the target from the first lines of the file `lines`, which has one for each index."""
    with open(lines, "rb") as source, target.writing(f"{lines}.draft") as write:
        done = 0
        for place, comment in _comments(indices, header, old):
            _copy_lines(source, place - done, write)
            write(f"{comment}\n".encode())
            done = place
        _copy_lines(source, len(indices) - done, write)


def _copy_lines(source: BinaryIO, count: int, write: Write) -> None:
    for start in range(0, count, _LINES):
        write(b"".join(islice(source, min(_LINES, count - start))))


def _comments(
    indices: range, header: list[str], old: "StoredTerms | None"
) -> Iterator[tuple[int, str]]:
    """Each with the number of lines before it."""
    yield from ((0, line) for line in header)
    # A header that the old file opens with is not written twice, so a rerun gives the same bytes.
    repeats = list(header)
    for after, text in old.comments() if old else ():
        if after is None and text in repeats:
            repeats.remove(text)
        else:
            yield 0 if after is None else max(0, after + 1 - indices.start), text
