"""A b-file that is already there, read in step with a run."""

from collections.abc import Generator, Iterator

from oeisgen._errors import MismatchError
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import Terms, read_items
from oeisgen._integers import brief
from oeisgen._sequence.block import Block


class OldFile:
    """Opening surveys the whole file, so that a fault or a shorter range is refused up front."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.agreed = 0
        self.has_non_ascii_comments = False
        self._descends = False
        ends: set[int] = set()
        for item in read_items(path, may_be_empty=True):
            if isinstance(item, Comment):
                self.has_non_ascii_comments |= not item.text.isascii()
            else:
                ends |= {item.indices[0], item.indices[-1]}
                ends = {min(ends), max(ends)}
                self._descends = item.indices.step < 0
        self.indices = range(min(ends), max(ends) + 1) if ends else range(0)
        self._items = self._ascending()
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
            line = item.line + (done + i) * (-1 if self._descends else 1)
            raise MismatchError(
                f"{self.path}:{line}: a({brief(part.indices[i])}) is {brief(found[i])} there, "
                f"but is computed as {brief(computed[i])}"
            )
        self.agreed += len(found)
        self._next = item if covered < len(item.digits) else None
        return self._next is None

    def _ascending(self) -> Generator[Terms | Comment, None, None]:
        items = (
            item
            for item in read_items(self.path, may_be_empty=True)
            if not (isinstance(item, Comment) and item.is_synthesized_mark)
        )
        if not self._descends:
            yield from items
            return
        # A descending file is rare, and is turned round in memory with its comments on top.
        everything = list(items)
        yield from (item for item in everything if isinstance(item, Comment))
        for item in reversed(everything):
            if isinstance(item, Terms):
                yield Terms(item.line + len(item.digits) - 1, item.indices[::-1], item.digits[::-1])
