"""Plain Python values as JSON and back. Unlike a pickle, the result can never run anything."""

import json
from fractions import Fraction
from typing import Any

from oeisgen._numbers.integers import as_integer

_SAFE = 2**53  # every JSON reader holds the integers below this
_COLLECTIONS = {"tuple": tuple, "set": set, "frozenset": frozenset}


def dumps(value: Any) -> str:
    """Raises TypeError, naming the type, for what is not plain data."""
    return json.dumps(_encode(value), separators=(",", ":"))


def _encode(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, str):
        return value
    if kind is list:
        return [x if type(x) is int and -_SAFE < x < _SAFE else _encode(x) for x in value]
    if kind in _COLLECTIONS.values():
        return {kind.__name__: _encode(list(value))}
    if kind is dict:
        return {"dict": _encode([[key, item] for key, item in value.items()])}
    if kind is Fraction:
        return {"fraction": _encode([value.numerator, value.denominator])}
    if kind is float:
        return {"float": value.hex()}
    if kind is bytes:
        return {"bytes": value.hex()}
    if (number := as_integer(value)) is None:
        raise TypeError(kind.__name__)
    return number if -_SAFE < number < _SAFE else {"int": hex(number)}


def loads(text: str | bytes) -> Any:
    """Raises ValueError for anything that `dumps` could not have given."""
    try:
        return json.loads(text, object_hook=_untag)
    except (TypeError, RecursionError, ZeroDivisionError) as error:
        raise ValueError(str(error)) from error


def _untag(tagged: dict[str, Any]) -> Any:
    [(tag, content)] = tagged.items()
    match tag:
        case "int":
            return int(content, 16)
        case "float":
            return float.fromhex(content)
        case "bytes":
            return bytes.fromhex(content)
        case "dict":
            return dict(content)
        case "fraction":
            return Fraction(*content)
    if tag not in _COLLECTIONS:
        raise ValueError(f"unknown tag {tag!r}")
    return _COLLECTIONS[tag](content)
