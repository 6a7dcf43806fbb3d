"""From an author's class to a definition. This is the only code that looks into such a class.

It reads the public hooks and attributes alone, so any other name is the author's own.
"""

import inspect
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple, TypeVar

from oeisgen._errors import DefinitionError
from oeisgen._sequence.ambient import Ambient, ambient_of, ambients
from oeisgen._sequence.block import Block
from oeisgen._sequence.bytecode import names_used_by
from oeisgen._sequence.definition import Definition, Description, Facts, Recipe
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.method import Independent, Indexed, Method, Order, call_of, stream_call
from oeisgen._sequence.reader import Reader
from oeisgen._sequence.streams import Chunks, Generated, GeneratedWithState, InBulk, InChunks

DESCRIPTION = ("published", "source", "keywords", "formulas", "crossrefs")
READER = "oeisgen reader"  # its key in an instance's __dict__, which no attribute can have

Instance = TypeVar("Instance")

_CARRIED = "oeisgen recipe"
_FLAT_HOOKS = {"term": 1, "generate_from": 1, "generate": 0}  # with their numbers of arguments
_BULK = "in bulk"


class Shape(NamedTuple):
    """What a base class makes of its subclasses."""

    hook: str | None = None
    method: Callable[[Any, str, Ambient | None], Method] | None = None  # from that hook
    parameters: tuple[str, ...] = ()  # attributes that nothing but that hook heeds
    check: Callable[[Any], None] = lambda cls: None
    layout: Callable[[Any], Layout | None] = lambda cls: None
    limit: int | None = None
    is_constant: bool = False


class Shortcuts(NamedTuple):
    """What a built-in knows beyond its hooks. A subclass with other terms keeps only the limits."""

    facts: Facts = Facts()
    bulk: Callable[[int], Iterator[Block]] | None = None  # an array's antidiagonals falling
    growth: int = 0  # of a triangle's rows
    chunks: Callable[[Callable[[], Order]], Chunks] | None = None  # for a run from the offset on


shapes: dict[type, Shape] = {}  # of oeisgen's base classes
shortcuts: dict[type, Shortcuts] = {}  # of its built-ins


def shape_of(cls: type) -> Shape:
    return next(shapes[base] for base in cls.__mro__ if base in shapes)


def is_function(value: object) -> bool:
    """Whether it is callable, and not merely as every sequence is."""
    definers = (base for base in type(value).__mro__ if "__call__" in vars(base))
    return any(base not in shapes for base in definers)


def reader_of(sequence: object, without: str = "") -> Reader:
    """`without` a hook, it reads what a subclass's own hook of that name builds on."""
    reader: Reader | None = vars(sequence).get(READER + without)
    if reader is None or not (reader.definition.owner is sequence or carried_by(sequence)):
        recipe = carried_by(sequence)
        reader = Reader(recipe.definition() if recipe else _defined(sequence, without))
        vars(sequence)[READER + without] = reader
    return reader


def forget_terms(sequence: object) -> None:
    for key in [key for key in vars(sequence) if key.startswith(READER)]:
        vars(sequence).pop(key, None)


def carrying(cls: type[Instance], recipe: Recipe) -> Instance:
    """An instance with a definition of its own, which no class of an author's stands behind."""
    sequence, definition = object.__new__(cls), recipe.definition()
    own = {field: getattr(definition.description, field) for field in DESCRIPTION}
    vars(sequence).update(own, offset=definition.offset, last=definition.last)
    if definition.first_candidate is not None:
        vars(sequence)["start"] = definition.first_candidate
    if definition.layout and definition.layout.is_array:
        vars(sequence)["antidiagonals"] = definition.layout.order
    vars(sequence)[_CARRIED] = recipe
    return sequence


def carried_by(sequence: object) -> Recipe | None:
    carried: Recipe | None = vars(sequence).get(_CARRIED)
    return carried


def definition_of(owner: object) -> Definition:
    """A fresh one, as for a run: nothing that the sequence has computed so far goes into it."""
    if recipe := owner if isinstance(owner, Recipe) else carried_by(owner):
        return recipe.definition()
    forget_terms(owner)
    return reader_of(owner).definition


def home_of(owner: object) -> str:
    """The module of its code."""
    return owner.home if isinstance(owner, Recipe) else type(owner).__module__


def ambient_for(owner: object) -> Ambient | None:
    return ambients.get(owner.home) if isinstance(owner, Recipe) else ambient_of(type(owner))


def check_class(cls: Any) -> None:
    name, shape = cls.__name__, shape_of(cls)
    if type(getattr(cls, "offset", None)) is not int:
        raise DefinitionError(f"{name} needs `offset`, the int index of its first term")
    if cls.last is not None and (type(cls.last) is not int or cls.last < cls.offset):
        raise DefinitionError(f"{name}: `last` must be an int, and not below the offset")
    needed = [shape.hook] if shape.hook else [*_FLAT_HOOKS, _BULK]
    base: Any = next((base for base in _authors(cls) if _hooks_in(base, needed)), None)
    if base is None:
        raise DefinitionError(f"{name} needs a method {shape.hook or 'term() or generate'}()")
    if base in shortcuts and not shape.hook and cls.offset < base.offset:
        raise DefinitionError(f"{name}: the offset is too low, as n starts at {base.offset}")
    if not isinstance(cls.published, Collection) or isinstance(cls.published, str):
        raise DefinitionError(f"{name}: `published` must be a tuple of terms, such as (1,)")
    for field in ("keywords", "formulas", "crossrefs"):
        if isinstance(getattr(cls, field), str):
            raise DefinitionError(f"{name}: `{field}` must be a tuple of strings, not a string")
    shape.check(cls)


def _defined(sequence: Any, without: str) -> Definition:
    cls, shape = type(sequence), shape_of(type(sequence))
    name, ambient = _attribute(sequence, "name", cls.__name__), ambient_of(cls)
    base, hooks = _nearest_hooks(cls, shape, without)
    facts, layout = _facts(cls, shape, base), _layout(cls, shape)
    shaped = shape.method(sequence, name, ambient) if shape.method else None
    direct = Indexed(name, call_of("term"), ambient, sequence.term) if "term" in hooks else None
    method = _stream(sequence, name, ambient, base, hooks, layout) or direct or shaped
    if method is None:
        raise DefinitionError(f"{name} has no method for super().{without}() to build on")
    if isinstance(shaped, Indexed) and hooks.isdisjoint(_FLAT_HOOKS):
        direct = shaped
    of_shape = shaped if isinstance(shaped, Independent) else None
    description = _description(sequence, shape)
    return Definition(
        name, cls.offset, cls.last, method, direct, of_shape, layout, description, facts, sequence
    )


def _stream(
    sequence: Any,
    name: str,
    ambient: Ambient | None,
    base: type,
    hooks: set[str],
    layout: Layout | None,
) -> Method | None:
    """The quickest way to the terms in order, if `base` has one besides its other hooks."""
    cls = type(sequence)
    if _BULK in hooks and (bulk := shortcuts[base].bulk):
        is_rising = layout is not None and layout.order == "rising"
        return InBulk(name, stream_call("its method"), None, _rising(bulk) if is_rising else bulk)
    for hook, kind in (("generate_from", GeneratedWithState), ("generate", Generated)):
        if hook in hooks:
            return kind(
                name, stream_call(f"{hook}()"), ambient, getattr(sequence, hook), cls.offset
            )
    if chunks := _kept_shortcuts(cls, base).chunks:
        return InChunks(name, stream_call("its method"), None, chunks, cls.offset)
    return None


def _authors(cls: type) -> list[type]:
    return [base for base in cls.__mro__ if base not in shapes]


def _hooks_in(base: type, names: list[str]) -> set[str]:
    has_bulk = base in shortcuts and shortcuts[base].bulk is not None
    return {name for name in names if name in vars(base) or (name == _BULK and has_bulk)}


def _nearest_hooks(cls: Any, shape: Shape, without: str) -> tuple[type, set[str]]:
    """The nearest class with a hook decides, so an override is not bypassed by an inherited one."""
    names = [name for name in (*_FLAT_HOOKS, _BULK, shape.hook) if name and name != without]
    if cls not in shortcuts:
        names = [name for name in names if not _is_helper(cls, name, shape)] or names
    base: Any
    for base in _authors(cls):
        if hooks := _hooks_in(base, names):
            if _has_moved(cls, base) and shape.hook:
                hooks.discard(_BULK)
            elif _has_moved(cls, base) and "term" in hooks:  # a stream would begin as before
                hooks -= {"generate", "generate_from"}
            return base, hooks
        if any(name in vars(base) for name in shape.parameters):
            break
    return cls, set()


def _is_helper(cls: type, name: str, shape: Shape) -> bool:
    """Whether something has a hook's name, such as `term`, but is plainly not meant as one."""
    if name not in _FLAT_HOOKS or not any(name in vars(base) for base in _authors(cls)):
        return False
    member = getattr(cls, name)
    if not is_function(member) or (shape.hook is not None and name in _names_used(cls)):
        return True
    if inspect.isfunction(member):
        takes_self = not isinstance(inspect.getattr_static(cls, name), staticmethod)
        arguments = [None] * (takes_self + _FLAT_HOOKS[name])
        try:
            inspect.signature(member, follow_wrapped=False).bind(*arguments)
        except TypeError:
            return True
    return False


def _names_used(cls: type) -> set[str]:
    """By the methods other than the flat hooks."""
    names: set[str] = set()
    for base in _authors(cls):
        for name, member in vars(base).items():
            if name not in _FLAT_HOOKS and is_function(member):
                names |= names_used_by(inspect.unwrap(member))
    return names


def _has_moved(cls: Any, base: type) -> bool:
    return bool(getattr(base, "offset", cls.offset) != cls.offset)


def _kept_shortcuts(cls: type, base: type) -> Shortcuts:
    return Shortcuts() if _has_moved(cls, base) else shortcuts.get(base, Shortcuts())


def _facts(cls: type, shape: Shape, base: type) -> Facts:
    limits = next((shortcuts[each].facts for each in cls.__mro__ if each in shortcuts), Facts())
    facts = _kept_shortcuts(cls, base).facts
    return facts._replace(limit=limits.limit or shape.limit, row_limit=limits.row_limit)


def _layout(cls: type, shape: Shape) -> Layout | None:
    if (layout := shape.layout(cls)) is None or layout.is_regular:
        return layout
    base = next(base for base in _authors(cls) if shape.hook in vars(base))
    return layout._replace(growth=_kept_shortcuts(cls, base).growth)


def _rising(bulk: Callable[[int], Iterator[Block]]) -> Callable[[int], Iterator[Block]]:
    return lambda n: (block._replace(terms=block.terms[::-1]) for block in bulk(n))


def _description(sequence: Any, shape: Shape) -> Description:
    cls = type(sequence)
    text, is_own = cls.__doc__ or "", cls not in shortcuts
    defaults = Description._field_defaults
    return Description(
        title=_attribute(sequence, "title", text.strip().partition("\n")[0].strip()),
        text=text,
        file=getattr(sys.modules.get(cls.__module__), "__file__", None) if is_own else None,
        inherits_published="published" not in vars(cls),
        is_built_in=not is_own,
        is_constant=shape.is_constant,
        **{field: _attribute(sequence, field, defaults[field]) for field in DESCRIPTION},
    )


def _attribute(sequence: object, name: str, default: Any) -> Any:
    value = getattr(sequence, name)
    is_helper = is_function(value) or (isinstance(default, str) and not isinstance(value, str))
    return default if is_helper else value
