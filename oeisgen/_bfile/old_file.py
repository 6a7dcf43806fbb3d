"""A b-file that is already there, read in step with a run."""

from collections.abc import Iterator
from contextlib import closing

from oeisgen._errors import MismatchError
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import TermLines, survey_bfile
from oeisgen._numbers.integers import brief
from oeisgen._numbers.packed import Digits
from oeisgen._sequence.block import Block


class OldFile:
    """Opening surveys the whole file, so that a fault or a shorter range is refused up front."""

    def __init__(self, path: str) -> None:
        self.survey = survey_bfile(path)
        self.path, self.indices = path, self.survey.indices
        self.agreed = 0
        self._items = self.survey.ascending()
        self._terms = (item for item in self._items if isinstance(item, TermLines))
        self._next: TermLines | None = None

    def check_start(self, name: str, offset: int) -> None:
        if self.indices and self.indices.start < offset:
            raise MismatchError(
                f"{self.path} starts at n = {brief(self.indices.start)}, "
                f"but {name} starts at n = {offset}"
            )

    def compare(self, block: Block) -> None:
        """Blocks come in order. Raises MismatchError at the first term that differs."""
        while item := self._next or next(self._terms, None):
            done = self.indices.start + self.agreed - item.indices.start
            covered = max(done, min(len(item.digits), block.last + 1 - item.indices.start))
            self._compare(
                TermLines(item.line, item.indices[done:covered], item.digits[done:covered]),
                item,
                block,
            )
            self._next = item if covered < len(item.digits) else None
            if self._next:
                return

    def blocks(self, last: int) -> Iterator[Block]:
        """The file's own terms up to a(last), from a reading of their own."""
        with closing(self.survey.ascending()) as items:
            for item in items:
                if isinstance(item, TermLines):
                    if item.indices.start > last:
                        return
                    yield Block(item.indices.start, Digits(item.digits)).ending_at(last)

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
        self._items.close()

    def _compare(self, part: TermLines, whole: TermLines, block: Block) -> None:
        computed = block.terms[part.indices.start - block.first : part.indices.stop - block.first]
        is_same_text = isinstance(computed, Digits) and computed.texts == part.digits
        if not is_same_text and (found := part.values()) != list(computed):
            i = next(i for i, term in enumerate(found) if term != computed[i])
            n = part.indices[i]
            raise MismatchError(
                f"{self.path}:{whole.line_of(n)}: a({brief(n)}) is {brief(found[i])} there, "
                f"but is computed as {brief(computed[i])}"
            )
        self.agreed += len(part.digits)
