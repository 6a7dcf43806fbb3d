"""A b-file that is already there, read in step with a run."""

from collections.abc import Iterator

from oeisgen._errors import MismatchError
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import Terms, survey_bfile
from oeisgen._integers import brief
from oeisgen._sequence.block import Block


class OldFile:
    """Opening surveys the whole file, so that a fault or a shorter range is refused up front."""

    def __init__(self, path: str) -> None:
        self.survey = survey_bfile(path)
        self.path, self.indices = path, self.survey.indices
        self.agreed = 0
        self._items = self.survey.ascending()
        self._next: Terms | Comment | None = None

    def check_start(self, name: str, offset: int) -> None:
        if self.indices and self.indices.start < offset:
            raise MismatchError(
                f"{self.path} starts at n = {brief(self.indices.start)}, "
                f"but {name} starts at n = {offset}"
            )

    def merge(self, block: Block) -> Iterator[Block | Comment]:
        """The block, once it agrees with the file, with the file's comments in their places."""
        pending = block
        while (item := self._next or next(self._items, None)) is not None:
            self._next = None
            if isinstance(item, Comment):
                if self.agreed:
                    after = self.indices[self.agreed - 1]
                    yield pending.ending_at(after)
                    pending = pending.starting_at(after + 1)
                if not item.is_synthesized_mark:
                    yield item
            elif not self._compare(item, block):
                break
        yield pending

    def close(self) -> None:
        self._items.close()

    def _compare(self, item: Terms, block: Block) -> bool:
        """Compare as much of `item` as the block covers; True if that is all of it."""
        done = self.indices.start + self.agreed - item.indices.start
        covered = max(done, min(len(item.digits), block.last + 1 - item.indices.start))
        part = Terms(item.line, item.indices[done:covered], item.digits[done:covered])
        computed = block.terms[part.indices.start - block.first : part.indices.stop - block.first]
        if (found := part.values()) != computed:
            i = next(i for i, term in enumerate(found) if term != computed[i])
            n = part.indices[i]
            raise MismatchError(
                f"{self.path}:{item.line_of(n)}: a({brief(n)}) is {brief(found[i])} there, "
                f"but is computed as {brief(computed[i])}"
            )
        self.agreed += len(found)
        self._next = item if covered < len(item.digits) else None
        return self._next is None
