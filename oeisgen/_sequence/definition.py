"""What an author gives a sequence, and how blocks of exact terms come from those hooks."""

from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import Any, ClassVar, Literal, SupportsIndex

from oeisgen._errors import DefinitionError, LimitError
from oeisgen._numbers.integers import brief
from oeisgen._sequence.block import Block, exact_term
from oeisgen._user_code import FAILURES, blame

DESCRIPTION = ("published", "source", "keywords", "formulas", "crossrefs")
STREAM_HOOKS = ("generate_from", "generate")


class Definition:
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

    def term(self, n: int) -> SupportsIndex:
        raise NotImplementedError

    def generate(self) -> Iterable[SupportsIndex]:
        raise NotImplementedError

    def generate_from(self, state: Any) -> Iterable[tuple[SupportsIndex, Any]]:
        """Hook, in place of `generate`: yield (term, state), with the state for the next term.

        It is first called with None. A state is plain data, which a long run saves to resume from.
        """
        raise NotImplementedError

    @property
    def name(self) -> str:
        return type(self).__name__

    @property
    def title(self) -> str:
        return (type(self).__doc__ or "").strip().partition("\n")[0].strip()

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
        own = () if cls._hooks is Definition._hooks else (*cls._hooks, *cls._parameters)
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
        if not isinstance(cls.published, Collection) or isinstance(cls.published, str):
            raise DefinitionError(f"{name}: `published` must be a tuple of terms, such as (1,)")
        for field in ("keywords", "formulas", "crossrefs"):
            if isinstance(getattr(cls, field), str):
                raise DefinitionError(f"{name}: `{field}` must be a tuple of strings, not a string")

    def _blocks(self, start: int) -> Iterator[Block]:
        """Bulk hook: consecutive blocks of ints, the first at or before `start`."""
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

    def _check_reach(self, n: int) -> None:
        if self._limit is not None and n > self._limit:
            raise LimitError(
                f"n = {brief(n)} is out of reach for {self.name}: the limit is n = {self._limit}"
            )
