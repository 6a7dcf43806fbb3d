"""Sequence, the base class of everything that oeisgen computes."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib import import_module
from itertools import chain, count
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self, SupportsIndex, overload

from oeisgen._errors import (
    DefinitionError,
    LimitError,
    NoSuchTermError,
    UndecidableError,
    UsageError,
)
from oeisgen._integers import as_integer, brief, require_integer
from oeisgen._sequence.block import Block, exact_term
from oeisgen._sequence.cursor import Cursor
from oeisgen._user_code import FAILURES, blame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DESCRIPTION = ("published", "source", "keywords", "formulas", "crossrefs")
STREAM_HOOKS = ("generate_from", "generate")
_MAX_LIST = 10**8
_MAX_SEARCH = 10**6
_SHORT_SLICE = 64  # up to here, looking terms up beats starting a stream


class Sequence:
    """An integer sequence: an immutable definition, indexed by the n of the OEIS.

    A subclass is named by its A-number (any other name makes a draft), has its title as the first
    line of its docstring, sets `offset`, and defines `term` or `generate`.

    >>> class A000290(Sequence):
    ...     '''The squares.'''
    ...     offset = 0
    ...     def term(self, n): return n * n
    >>> A000290()[12], A000290()[1:4]
    (144, [1, 4, 9])
    """

    offset: ClassVar[int]
    last: ClassVar[int | None] = None
    published: ClassVar[tuple[int, ...]] = ()
    source: ClassVar[str] = ""
    keywords: ClassVar[tuple[str, ...]] = ()
    formulas: ClassVar[tuple[str, ...]] = ()
    crossrefs: ClassVar[tuple[str, ...]] = ()

    # What a built-in may add, besides the hooks `_blocks` and `_digits_at_least`.
    _limit: ClassVar[int | None] = None  # the last index that its stream can plausibly reach
    _jumps: ClassVar[bool] = False  # `_blocks` starts anywhere cheaply
    _nondecreasing: ClassVar[Literal[True]]  # and unbounded, so that `in` can bisect

    _hooks: ClassVar[tuple[str, ...]] = ("term", "generate", "generate_from", "_blocks")
    _parameters: ClassVar[tuple[str, ...]] = ()  # attributes that a base's own hooks depend on
    _cursor: Cursor

    def term(self, n: int) -> SupportsIndex:
        """Hook: compute a(n) alone. Readers use `a[n]`, which works whichever hook is defined."""
        return self._streamed_term(self._checked_index(n))

    def generate(self) -> Iterable[SupportsIndex]:
        """Hook: yield the terms from the offset on; ending makes the sequence finite."""
        blocks = self._blocks_from(self._method("_blocks", "generate_from", "term"), self.offset)
        return chain.from_iterable(block.terms for block in blocks)

    def generate_from(self, state: Any) -> Iterable[tuple[SupportsIndex, Any]]:
        """Hook, in place of `generate`: yield (term, state), with the state for the next term.

        It is first called with None. A state is plain data, which a long run saves to resume from.
        """
        raise NotImplementedError

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        cls._check_definition()
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise DefinitionError(
                f"{cls.__name__}() takes no arguments; a term is {cls.__name__}()[n]"
            )
        self = super().__new__(cls)
        self._cursor = Cursor()
        return self

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def title(self) -> str:
        return (type(self).__doc__ or "").strip().partition("\n")[0].strip()

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | list[int]:
        if isinstance(index, slice):
            return self._slice(index)
        return self._lookup(self._checked_index(index))

    def first(self, count: int) -> list[int]:
        """The first `count` terms."""
        return self[self.offset : self.offset + require_integer("count", count, minimum=0)]

    def items(self, start: int | None = None) -> Iterator[tuple[int, int]]:
        """A fresh lazy stream of (n, a(n)), from `start` or else the offset."""
        blocks = self._stream(self.offset if start is None else self._checked_index(start))
        return chain.from_iterable(enumerate(block.terms, block.first) for block in blocks)

    # These three reach up a layer, so they import it only when called.
    def plot(self, **options: Any) -> "Axes":
        """Plot the terms and return the matplotlib Axes; the options are `oeisgen.plot`'s."""
        axes: Axes = import_module("oeisgen._explore.plots").plot(self, **options)
        return axes

    def preview(self, count: int | None = None) -> object:
        """Compute the first `count` terms, or rows of a table, for a notebook to display."""
        return import_module("oeisgen._explore.display").computed_preview(self, count)

    def _repr_html_(self) -> str:
        return str(import_module("oeisgen._explore.display").quick_preview(self)._repr_html_())

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(block.terms for block in self._stream(self.offset))

    def __reversed__(self) -> Iterator[int]:
        return reversed(self.first(len(self)))

    def __len__(self) -> int:
        if self.last is None:
            raise UndecidableError(
                f"{self.name} has no known last term; take some with .first(count) or a slice"
            )
        return self.last - self.offset + 1

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: object) -> bool:
        if self.last is not None and self.last - self.offset < _MAX_SEARCH:
            return any(term == value for term in self)
        number = as_integer(value)
        is_sorted = self._hook("_nondecreasing", "last", *self._hooks) == "_nondecreasing"
        if number is not None and is_sorted:
            return self._bisect(number)
        raise self._cannot_search()

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__getstate__() == self.__getstate__()

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{self.name}()"

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("offset", "last", *DESCRIPTION, *self._parameters):
            raise AttributeError(f"{name} is part of the definition: set it in a subclass")
        super().__setattr__(name, value)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_cursor"}

    @classmethod
    def _hook(cls, *hooks: str) -> str | None:
        """Which of `hooks` the nearest class defines; the first of them, if it has several.

        So a subclass that overrides one hook of a built-in is not bypassed by an inherited other.
        """
        authors = (vars(base) for base in cls.__mro__ if "_hooks" not in vars(base))
        return next((hook for defined in authors for hook in hooks if hook in defined), None)

    @classmethod
    def _method(cls, *preferred: str) -> str | None:
        """The nearest of the `preferred` hooks, unless the hook of a shape is nearer still."""
        own = () if cls._hooks is Sequence._hooks else (*cls._hooks, *cls._parameters)
        hook = cls._hook(*preferred, *own)
        return cls._hooks[0] if hook in own else hook

    @classmethod
    def _check_definition(cls) -> None:
        name = cls.__name__
        if type(getattr(cls, "offset", None)) is not int:
            raise DefinitionError(f"{name} needs `offset`, the int index of its first term")
        if cls.last is not None and (type(cls.last) is not int or cls.last < cls.offset):
            raise DefinitionError(f"{name}: `last` must be an int, and not below the offset")
        if cls._hook(*cls._hooks) is None:
            hooks = " or ".join(f"{hook}()" for hook in cls._hooks[:2])
            raise DefinitionError(f"{name} needs a method {hooks}")
        for field in ("keywords", "formulas", "crossrefs"):
            if isinstance(getattr(cls, field), str):
                raise DefinitionError(f"{name}: `{field}` must be a tuple of strings, not a string")

    def _blocks(self, start: int) -> Iterator[Block]:
        """Bulk hook: consecutive blocks of plain ints, the first at or before `start`."""
        raise NotImplementedError

    def _derived_blocks(self, start: int) -> Iterator[Block]:
        """The same, as a base class of some shape derives them from its hook."""
        raise NotImplementedError

    def _digits_at_least(self, last: int) -> int:
        """A lower bound on the digits of all terms up to a(last) together."""
        return last - self.offset + 1

    def _blocks_from(self, hook: str | None, start: int) -> Iterator[Block]:
        # One term to a block, so that no user's term is computed before it is wanted.
        if hook == "term":
            return (Block(n, [self._computed_term(n)]) for n in count(start))
        if hook in STREAM_HOOKS:
            return self._generated_blocks(hook)
        return self._blocks(start) if hook == "_blocks" else self._derived_blocks(start)

    def _computed_term(self, n: int) -> int:
        try:
            return exact_term(self.term(n), self.name, n)
        except FAILURES as error:
            raise blame(error, f"{self.name}: term({brief(n)})")  # noqa: B904

    def _generated_blocks(self, hook: str) -> Iterator[Block]:
        n = self.offset
        try:
            values = self.generate() if hook == "generate" else (t for t, _ in self._steps(None))
            for value in values:
                yield Block(n, [exact_term(value, self.name, n)])
                n += 1
        except FAILURES as error:
            raise blame(error, f"{self.name}: {hook}(), at a({brief(n)}),")  # noqa: B904

    def _steps(self, state: object) -> Iterator[tuple[object, object]]:
        for step in self.generate_from(state):
            if type(step) is not tuple or len(step) != 2:
                raise DefinitionError(f"{self.name}: generate_from() must yield (term, state)")
            yield step

    def _bounded_blocks(self, hook: str | None, start: int) -> Iterator[Block]:
        """A hook's blocks, stopped at `last` or the limit. Some may be empty."""
        self._check_reach(start)
        end = self._limit if self.last is None else self.last
        reached = start - 1
        for block in self._blocks_from(hook, start):
            reached = block.last
            if end is not None and reached >= end:
                yield block.ending_at(end)
                break
            yield block
        self._check_end(reached)
        if self.last is None and end is not None:
            self._check_reach(end + 1)

    def _check_end(self, reached: int) -> None:
        if self.last is not None and reached < self.last:
            raise DefinitionError(f"{self.name} ends before its declared last = {brief(self.last)}")

    def _best_hook(self, jumping: bool) -> str | None:
        plain = ("term", *STREAM_HOOKS) if jumping else (*STREAM_HOOKS, "term")
        return self._method("_blocks", *plain)

    def _blocks_towards(self, start: int) -> Iterator[Block]:
        """Blocks from as near a(start) as the best hook can begin. Some may be empty."""
        return self._bounded_blocks(self._best_hook(jumping=start != self.offset), start)

    def _stream(self, start: int, wanted: int | None = None) -> Iterator[Block]:
        """Blocks from exactly a(start) on; they may end after the `wanted` number of terms."""
        for block in self._blocks_towards(start):
            if block.terms and block.last >= start:
                yield block.starting_at(start)

    def _can_jump(self, hook: str | None) -> bool:
        """Whether the hook's blocks start anywhere cheaply."""
        return hook == "term" or (self._jumps and hook not in (*STREAM_HOOKS, "accepts"))

    def _has_random_access(self) -> bool:
        return self._method("term", "_blocks", *STREAM_HOOKS) == "term"

    def _other_method(self) -> tuple[str, Iterator[int]] | None:
        """The name and terms of a method that streaming does not use, to check it with."""
        if not self._has_random_access() or self._best_hook(jumping=False) == "term":
            return None
        return "indexing", map(self._computed_term, count(self.offset))

    def _lookup(self, n: int) -> int:
        return self._computed_term(n) if self._has_random_access() else self._streamed_term(n)

    def _streamed_term(self, n: int) -> int:
        self._check_reach(n)
        hook = self._method("_blocks", *STREAM_HOOKS)
        jumps = self._can_jump(hook)
        term = self._cursor.term(n, partial(self._bounded_blocks, hook), jumps)
        if term is None:
            raise self._ends_before(n)
        return term

    def _slice(self, index: slice) -> list[int]:
        step = 1 if index.step is None else require_integer("the step of a slice", index.step, 1)
        start = self.offset if index.start is None else require_integer("an index", index.start)
        if index.stop is None and self.last is None:
            raise UsageError(f"a slice of {self.name} needs a stop; .items(start) streams forever")
        stop = self.offset + len(self) if index.stop is None else index.stop
        indices = range(start, require_integer("an index", stop), step)
        if not indices:
            return []
        first, last = self._checked_index(start), self._checked_index(indices[-1])
        if indices[_MAX_LIST:]:
            raise LimitError(f"a list holds at most {_MAX_LIST} terms; stream them with .items()")
        if not self._has_random_access():
            self._check_reach(last)
        if step > 1 or len(indices) <= _SHORT_SLICE:
            return [self._lookup(n) for n in indices]
        terms: list[int] = []
        for block in self._stream(first):
            terms += block.ending_at(last).terms
            if block.last >= last:
                return terms
        raise self._ends_before(last)

    def _bisect(self, number: int) -> bool:
        low, size = self.offset, 1
        while self[low + size] < number:
            low, size = low + size, 2 * size
            # Even with random access, doubling past a thousand digits would look like a hang.
            if size > (2**4000 if self._has_random_access() else _MAX_SEARCH // 10):
                raise self._cannot_search()
        while size > 1:
            size //= 2
            if self[low + size] < number:
                low += size
        return number in (self[low], self[low + 1])

    def _checked_index(self, index: object) -> int:
        n = as_integer(index)
        if n is None:
            raise TypeError(f"an index of {self.name} must be an integer, not {index!r}")
        if n < self.offset:
            raise NoSuchTermError(f"{self.name} starts at n = {self.offset}: no a({brief(n)})")
        if self.last is not None and n > self.last:
            raise NoSuchTermError(f"{self.name} ends at n = {self.last}: no a({brief(n)})")
        return n

    def _check_reach(self, n: int) -> None:
        if self._limit is not None and n > self._limit:
            raise LimitError(
                f"n = {brief(n)} is out of reach for {self.name}: the limit is n = {self._limit}"
            )

    def _ends_before(self, n: int) -> NoSuchTermError:
        return NoSuchTermError(f"{self.name} ends before a({brief(n)})")

    def _cannot_search(self) -> UndecidableError:
        return UndecidableError(
            f"searching {self.name} might never end; bound it, as in `x in a.first(1000)`"
        )
