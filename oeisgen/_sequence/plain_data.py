"""Plain Python values as JSON and back. Unlike a pickle, the result can never run anything.

Containers are listed one after another, inner ones first, and refer to each other by their place.
So any depth is possible, and a container that is held twice comes back as one.
"""

import json
from fractions import Fraction
from itertools import chain
from typing import Any

from oeisgen._numbers.integers import as_integer

_SAFE = 2**53  # every JSON reader holds the integers below this
_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
_KINDS = frozenset(_CONTAINERS.values())


def dumps(value: Any) -> str:
    """Raises TypeError, naming the culprit, for what is not plain data."""
    places: dict[int, int] = {}  # by id
    parts: list[object] = []
    pending: list[Any] = [[value]]
    begun = set()
    while pending:
        container = pending[-1]
        if id(container) in places:
            pending.pop()
            continue
        members = [*chain(*container.items())] if type(container) is dict else container
        inner = [each for each in members if type(each) in _KINDS and id(each) not in places]
        if inner and id(container) in begun:
            raise TypeError(f"a {type(container).__name__} that holds itself")
        begun.add(id(container))
        pending += inner
        if not inner:
            places[id(container)] = len(parts)
            encoded = [
                x if type(x) is int and -_SAFE < x < _SAFE else _encoded(x, places) for x in members
            ]
            parts.append({"part": [type(container).__name__, encoded]})
    return json.dumps({"parts": parts}, separators=(",", ":"))


def _encoded(value: Any, places: dict[int, int]) -> object:
    kind = type(value)
    if value is None or kind in (bool, str):
        return value
    if kind in _KINDS:
        return {"place": places[id(value)]}
    if kind is Fraction:
        return {"fraction": [_encoded(each, places) for each in value.as_integer_ratio()]}
    if kind in (float, bytes):
        return {kind.__name__: value.hex()}
    if (number := as_integer(value)) is None:
        raise TypeError(f"a {kind.__name__}")
    return number if -_SAFE < number < _SAFE else {"int": hex(number)}


def loads(text: str | bytes) -> Any:
    """Raises ValueError for anything else. It also reads the nested form of checkpoint format 1."""
    parts: list[Any] = []

    def untag(tagged: dict[str, Any]) -> Any:
        match next(iter(tagged.items())):
            case "part", [kind, members]:
                pairs = zip(members[::2], members[1::2], strict=True)
                parts.append(_CONTAINERS[kind](pairs if kind == "dict" else members))
            case "parts", _:
                return parts[-1][0]
            case "place", place:
                return parts[place]
            case "int", digits:
                return int(digits, 16)
            case "float" | "bytes" as kind, digits:
                return (float if kind == "float" else bytes).fromhex(digits)
            case "fraction", ratio:
                return Fraction(*ratio)
            case kind, members:
                return _CONTAINERS[kind](members)
        return None

    try:
        return json.loads(text, object_hook=untag)
    except (TypeError, LookupError, StopIteration, RecursionError, ZeroDivisionError) as error:
        raise ValueError(str(error)) from error
