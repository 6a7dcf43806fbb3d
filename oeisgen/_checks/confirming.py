"""A second opinion on a file's offset, or on one term that is in doubt."""

from collections.abc import Iterable
from contextlib import closing, suppress
from typing import NamedTuple

from oeisgen._checks.evidence import CheckOptions, Evidence
from oeisgen._errors import OeisgenError
from oeisgen._library.known_terms import Copies
from oeisgen._sequence.known import KnownTerms

_TIME_LIMIT = 5.0  # seconds; all that is at stake is a warning


class SourcesOfFile(NamedTuple):
    """Those that `check` would compare with the file at `path`, of the sequence `name`."""

    name: str | None
    path: str
    copies: Copies

    def offset(self) -> int | None:
        with self._evidence() as evidence:
            sources = [evidence.generator] if evidence.generator else evidence.for_bfile()
            return next((source.offset for source in sources), None)

    def term(self, n: int) -> int | None:
        with suppress(OeisgenError), self._evidence() as evidence:
            return known_term(n, [*evidence.for_bfile(), evidence.generator])
        return None

    def _evidence(self) -> closing[Evidence]:
        options = CheckOptions(self.copies, time_limit=_TIME_LIMIT)
        return closing(Evidence(options, self.name, self.path))


def known_term(n: int, sources: Iterable[KnownTerms | None]) -> int | None:
    """From the first source that has a(n), so put a generator last."""
    for source in sources:
        if source and n >= source.offset and (blocks := source.blocks(range(n, n + 1))):
            return blocks[0].terms[0]
    return None
