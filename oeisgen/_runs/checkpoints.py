"""A target's checkpoint folder, with a journal for each definition that has left work there."""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._runs.journal import discard, recover, upgrade
from oeisgen._sequence.definition import Definition, Recipe

_JOURNAL = re.compile("[0-9a-f]{24}(-trusting)?")
_TRUSTING = "-trusting"
_LONGEST_NAME = 240  # bytes

# A run may change what a fingerprint covers, as by filling a memo. For a rerun in the same
# process, this leads from the fingerprint that it left to the one that it began with.
_began_as: dict[str, str] = {}


def checkpoint_path(target: str) -> str:
    """Beside the file itself, so that all ways to name it share one lock, and on its disk."""
    folder, name = os.path.split(os.path.realpath(target))
    return os.path.join(folder, os.fsdecode(os.fsencode(name)[:_LONGEST_NAME]) + ".checkpoint")


class Checkpoints:
    """Use this only while the folder is locked."""

    def __init__(self, folder: str, definition: Definition, tell: Tell) -> None:
        self.folder, self._definition = folder, definition
        try:
            digest = _digest(self._definition)
        except Exception as error:  # from some object of the user's
            tell(f"Warning: this run cannot be resumed, as its code cannot be read: {error!r}.")
            digest = os.urandom(12).hex()
        self._digest = _began_as.get(digest, digest)
        is_as_in_format_1 = not (isinstance(definition.owner, Recipe) or _options(definition))
        if is_as_in_format_1 and self._journals():
            with suppress(Exception):
                self._adopt_format_1()

    def journal_path(self, trusted: int) -> str:
        """Terms taken on trust are kept apart, never to pass for computed ones."""
        computed = os.path.join(self.folder, self._digest)
        return computed + _TRUSTING if trusted and _count(computed) < trusted else computed

    def remember_definition(self) -> None:
        with suppress(Exception):
            _began_as[_digest(self._definition)] = self._digest

    def others(self, own: str) -> Iterator[tuple[str, str]]:
        """The journals that are not resumed, each with the reason."""
        for path in self._journals():
            if path != own:
                is_same = os.path.basename(path).startswith(self._digest)
                yield path, "--trust-existing differs" if is_same else "the definition has changed"

    def discard_all(self) -> None:
        for path in self._journals():
            discard(path)

    def discard_overtaken(self, count: int) -> None:
        """Once a file of `count` terms is in place, a journal with fewer has nothing to give."""
        for path in self._journals():
            with suppress(UsageError):  # a later format is left alone
                if _count(path) < count:
                    discard(path)

    def _journals(self) -> list[str]:
        paths = (entry.path for entry in os.scandir(self.folder) if _JOURNAL.fullmatch(entry.name))
        return sorted(path for path in paths if os.path.isfile(os.path.join(path, "log")))

    def _adopt_format_1(self) -> None:
        from oeisgen._runs.fingerprint_1 import former_digests

        for digest, suffix in product(former_digests(self._definition.owner), ("", _TRUSTING)):
            old, new = (os.path.join(self.folder, name + suffix) for name in (digest, self._digest))
            if old in self._journals() and not os.path.exists(new):
                upgrade(old)
                os.rename(old, new)


def _digest(definition: Definition) -> str:
    if definition.description.is_built_in:  # it counts by name, which is quicker to see
        digest = f"{zlib.crc32(type(definition.owner).__name__.encode()):024x}"
    else:
        from oeisgen._runs.fingerprint import Fingerprint

        digest = Fingerprint.of(definition.owner).digest
    if (options := _options(definition)) is None:
        return digest
    from hashlib import sha256

    return sha256(f"{digest} {options}".encode()).hexdigest()[:24]


def _options(definition: Definition) -> str | None:
    """Those that change the terms, or how sure they are. Where a search ends is not one."""
    start, among = definition.start, definition.among
    if start is None and among is None and not definition.proves:
        return None
    return f"{start and hex(start)} {among and _digest(among)} {definition.proves}"


def _count(journal: str) -> int:
    return recover(journal)[0].terms
