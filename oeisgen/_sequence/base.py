"""Sequence, the base class of everything that oeisgen computes.

It has no private attribute, so that an author may use any name that is not a public one.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from importlib import import_module
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex, TypeVar, cast, overload

from oeisgen._errors import DefinitionError, UsageError
from oeisgen._numbers.integers import require_integer
from oeisgen._sequence.ambient import note_definition
from oeisgen._sequence.hooks import (
    DESCRIPTION,
    READER,
    Shape,
    carried_by,
    carrying,
    check_class,
    forget_terms,
    reader_of,
    shape_of,
    shapes,
)

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes

AnyMethod = TypeVar("AnyMethod", bound=Callable[..., Any])


def _giving_way(method: AnyMethod) -> AnyMethod:
    """For a name that an author's mixin may have had first, even one that comes after Sequence."""

    @wraps(method)
    def chosen(self: "Sequence", /, *args: Any, **kwargs: Any) -> Any:
        theirs = getattr(super(Sequence, self), method.__name__, None)
        return method(self, *args, **kwargs) if theirs is None else theirs(*args, **kwargs)

    return cast(AnyMethod, chosen)


class Sequence:
    """An integer sequence: an immutable definition, indexed by the n of the OEIS.

    A subclass is named by its A-number (any other name makes a draft), has its title as the first
    line of its docstring, sets `offset`, and defines `term` or `generate`.

    >>> class A000290(Sequence):
    ...     '''The squares.'''
    ...     offset = 0
    ...     def term(self, n): return n * n
    >>> A000290()[12], A000290()(12), A000290()[1:4]
    (144, 144, [1, 4, 9])
    """

    offset: ClassVar[int]
    last: ClassVar[int | None] = None
    published: ClassVar[tuple[int, ...]] = ()
    source: ClassVar[str] = ""
    keywords: ClassVar[tuple[str, ...]] = ()
    formulas: ClassVar[tuple[str, ...]] = ()
    crossrefs: ClassVar[tuple[str, ...]] = ()

    def term(self, n: int) -> SupportsIndex:
        """Hook: compute a(n) alone. Readers use `a[n]`, which works whichever hook is defined."""
        is_by_super = type(self).term is not Sequence.term
        reader = reader_of(self, without="term" if is_by_super else "")
        return reader.term(reader.checked_index(n))

    def generate(self) -> Iterable[SupportsIndex]:
        """Hook: yield the terms from the offset on; ending makes the sequence finite."""
        return map(itemgetter(1), reader_of(self, without="generate").items(self.offset))

    def generate_from(self, state: Any) -> Iterable[tuple[SupportsIndex, Any]]:
        """Hook, in place of `generate`: yield (term, state), with the state for the next term.

        It is first called with None. A state is plain data, which a long run saves to resume from.
        """
        raise NotImplementedError

    @property
    def name(self) -> str:
        return carried.name if (carried := carried_by(self)) else type(self).__name__

    @property
    def title(self) -> str:
        if carried_by(self):
            return reader_of(self).definition.description.title
        return (type(self).__doc__ or "").strip().partition("\n")[0].strip()

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        note_definition(cls)

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        check_class(cls)
        if (args or kwargs) and cls.__init__ is object.__init__:
            raise DefinitionError(
                f"{cls.__name__}() takes no arguments; a term is {cls.__name__}()[n]"
            )
        return super().__new__(cls)

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | list[int]:
        reader = reader_of(self)
        if isinstance(index, slice):
            return reader.slice(index)
        return reader.term(reader.checked_index(index))

    @_giving_way
    def __call__(self, *indices: SupportsIndex) -> int:
        """`a(n)` is `a[n]`, and `T(n, k)` is `T[n, k]`."""
        return self[indices[0] if len(indices) == 1 else cast(SupportsIndex, indices)]

    def first(self, count: int) -> list[int]:
        """The first `count` terms."""
        stop = self.offset + require_integer("count", count, minimum=0)
        return reader_of(self).slice(slice(self.offset, stop))

    def items(self, start: int | None = None) -> Iterator[tuple[int, int]]:
        """A fresh lazy stream of (n, a(n)), from `start` or else the offset."""
        reader = reader_of(self)
        return reader.items(self.offset if start is None else reader.checked_index(start))

    @_giving_way
    def to_pandas(self, count: int | None = None) -> "pandas.Series":
        """The first `count` terms, or all of a sequence with a `last`, as a Series indexed by n.

        Its values are Python's ints, with dtype object, so that none is rounded or wraps around.
        """
        try:
            import pandas
        except ModuleNotFoundError as error:
            raise UsageError("to_pandas needs pandas: pip install pandas") from error
        reader = reader_of(self)
        name = reader.definition.name
        if count is None and self.last is None:
            raise UsageError(f"{name} has no known last term; give a count, as in to_pandas(100)")
        terms = Sequence.first(self, reader.length() if count is None else count)
        indices = range(self.offset, self.offset + len(terms))
        is_small = max(abs(indices.start), abs(indices.stop)) < 2**63
        index = pandas.Index(indices if is_small else [*indices], None if is_small else object)
        return pandas.Series(terms, index.rename("n"), dtype=object, name=name)

    # These three reach up to the plots, so they import them only when called.
    def plot(self, *others: Any, **options: Any) -> "Axes":
        """Plot the terms, with any `others`; return the Axes. The options are `oeisgen.plot`'s."""
        axes: Axes = import_module("oeisgen._plots.plots").plot(self, *others, **options)
        return axes

    def preview(self, count: int | None = None) -> object:
        """Compute the first `count` terms, or rows of a table, for a notebook to display."""
        return import_module("oeisgen._plots.display").computed_preview(self, count)

    def _repr_html_(self) -> str:
        return str(import_module("oeisgen._plots.display").quick_preview(self)._repr_html_())

    def __iter__(self) -> Iterator[int]:
        return map(itemgetter(1), reader_of(self).items(self.offset))

    def __reversed__(self) -> Iterator[int]:
        reader = reader_of(self)
        return reversed(reader.slice(slice(self.offset + reader.length())))

    def __len__(self) -> int:
        return reader_of(self).length()

    def __bool__(self) -> bool:
        return True

    def __contains__(self, value: object) -> bool:
        return reader_of(self).contains(value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__getstate__() == self.__getstate__()

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        name = reader_of(self).definition.name
        return f"<{type(self).__name__} {name}>" if carried_by(self) else f"{name}()"

    def __setattr__(self, name: str, value: object) -> None:
        if name in ("offset", "last", *DESCRIPTION, *shape_of(type(self)).parameters):
            raise AttributeError(f"{name} is part of the definition: set it in a subclass")
        super().__setattr__(name, value)
        if (reader := vars(self).get(READER)) and not reader.is_within_hook:
            forget_terms(self)  # they may depend on it

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        recipe = carried_by(self)
        return (carrying, (type(self), recipe)) if recipe else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith(READER)}


shapes[Sequence] = Shape()
