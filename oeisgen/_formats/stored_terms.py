"""A b-file on disk as known terms, read in step with whoever asks."""

from collections.abc import Iterator
from contextlib import closing

from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import TermLines, survey_bfile
from oeisgen._numbers.packed import Digits
from oeisgen._sequence.block import Block
from oeisgen._sequence.window import LITTLE_MEMORY, Window


class StoredTerms:
    """Opening surveys the whole file, and raises FormatError at its first error."""

    def __init__(self, label: str, path: str) -> None:
        self.label, self.path, self.survey = label, path, survey_bfile(path)
        self.indices = self.survey.indices
        self.offset, self.last = self.indices.start, self.indices.stop - 1
        self._window = Window(self.offset, lambda demand: self.stream(), False, LITTLE_MEMORY)
        self._window.end = self.indices.stop

    def blocks(self, indices: range) -> list[Block]:
        return self._window.blocks(indices)

    def stream(self) -> Iterator[Block]:
        """All the terms, from a reading of their own."""
        return (Block(lines.indices.start, Digits(lines.digits)) for lines in self._term_lines())

    def line_of(self, n: int) -> int:
        return next(lines.line_of(n) for lines in self._term_lines() if n in lines.indices)

    def comments(self) -> Iterator[tuple[int | None, str]]:
        """Those worth keeping, each with the n that it follows, or None at the top."""
        after = None
        with closing(self.survey.ascending()) as items:
            for item in items if self.survey.has_comments else ():
                if not isinstance(item, Comment):
                    after = item.indices[-1]
                elif not item.is_synthesized_mark:
                    yield after, item.text

    def close(self) -> None:
        self._window.close()

    def _term_lines(self) -> Iterator[TermLines]:
        return (item for item in self.survey.ascending() if isinstance(item, TermLines))
