"""The digest by which checkpoints of format 1 are named. It must stay as it is."""

import re
from collections.abc import Iterable
from types import BuiltinFunctionType, CodeType, FunctionType
from typing import Any

from oeisgen._runs.fingerprint import Fingerprint, outside_of, reduced
from oeisgen._sequence.ambient import Ambient, ambient_of, ambients, settings_of
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.hooks import DESCRIPTION
from oeisgen._sequence.settings import current_settings

_BOOKKEEPING = re.compile(
    r"_abc_impl|__(module|doc|dict|weakref|firstlineno|static_attributes|annotat\w+|slotnames"
    r"|orig_bases|parameters|dataclass_\w+)__"
)


def former_digests(sequence: object) -> set[str]:
    """Format 1 also counted the settings of other loaded files, which do no harm if not used."""
    own = FormerFingerprint.of(sequence)
    with settings_of(type(sequence)):
        settings = current_settings()
    for ambient in ambients.values():
        settings |= {
            key: value
            for key, value in ambient.settings.items()
            if key[0] not in own.libraries.used
        }
    with Ambient(settings, covers=ambient_of(type(sequence))):
        return {own.digest, FormerFingerprint.of(sequence).digest}


class FormerFingerprint(Fingerprint):
    def _state(self, sequence: object) -> object:
        return sequence.__getstate__()

    def _atoms(self, atoms: list[Any]) -> list[Any]:
        return atoms

    def _code(self, code: CodeType) -> object:
        return code

    def _uses(self, code: CodeType) -> Iterable[tuple[str, str]]:
        codes = [code]
        for each in codes:
            codes += (constant for constant in each.co_consts if type(constant) is CodeType)
            yield from self._uses_in(each)

    def _class(self, cls: type) -> Iterable[object]:
        ignored = DESCRIPTION if issubclass(cls, Sequence) else ()
        members = sorted(
            (name, member)
            for name, member in vars(cls).items()
            if name not in ignored and not _BOOKKEEPING.fullmatch(name)
        )
        return cls.__name__, cls.__bases__, *members

    def _content(self, value: Any) -> object:
        return reduced(value) or outside_of(value)

    def _function_name(self, function: FunctionType) -> str:
        return self._library_name(function)

    def _library_name(self, value: Any) -> str:
        return f"{str(value.__module__).partition('.')[0]} {value.__qualname__}"

    def _library_object(self, module: str, name: str) -> str:
        return name

    def _built_in_name(self, function: BuiltinFunctionType) -> str:
        return function.__name__
