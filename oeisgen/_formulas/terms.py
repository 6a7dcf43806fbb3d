"""The terms that a formula refers to: a(k), prime(k) and other sequences."""

import sys
from array import array
from itertools import islice

from oeisgen._errors import LimitError, NoSuchTermError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._library.registry import canonical_name, get
from oeisgen._numbers.integers import brief
from oeisgen._numbers.primes import prime_blocks
from oeisgen._numbers.reals import UndefinedError
from oeisgen._sequence.base import Sequence

MAX_TERMS = 10**7
_MAX_HELD = 2**28  # bytes of terms, for each sequence
_NEAR = 64  # terms; the stream is followed this far ahead, and beyond that the sequence is indexed


class BeforeStartError(UndefinedError):
    """A term below the offset is wanted, as a recurrence does at first."""


class PastEndError(UndefinedError):
    """A term after the last one is wanted."""


class Terms:
    """Looks up terms by the name that a formula uses; `name` is that of the subject, "a"."""

    def __init__(self, subject: Sequence | BFile, name: str) -> None:
        self._subject = _Memory(subject)
        self._memories = {"a": self._subject, name: self._subject}
        self._primes, self._sieve = array("q"), prime_blocks(1)

    def is_subject(self, name: str) -> bool:
        """This also refuses an unknown A-number."""
        return self._memory(name) is self._subject

    def __call__(self, name: str, index: int) -> int:
        offset = 1 if name == "prime" else self._memory(name).offset
        if index < offset:
            raise BeforeStartError(f"there is no {name}({brief(index)})")
        if index - offset >= MAX_TERMS:
            raise LimitError(
                f"{name}({brief(index)}) is out of reach: "
                f"a formula may use the first {MAX_TERMS} terms"
            )
        try:
            return self._prime(index) if name == "prime" else self._memory(name).term(index)
        except NoSuchTermError:
            raise PastEndError(f"there is no {name}({brief(index)})") from None

    def _prime(self, index: int) -> int:
        while len(self._primes) < index:
            self._primes.extend(next(self._sieve)[1].tolist())
        return self._primes[index - 1]

    def _memory(self, name: str) -> "_Memory":
        if name not in self._memories:
            known = self._memories.get(canonical_name(name))
            self._memories[name] = known or _Memory(get(name))
        return self._memories[name]


class _Memory:
    """Keeps the first terms of a sequence, so that a(n-1) and a(floor(n/2)) cost nothing."""

    def __init__(self, source: Sequence | BFile) -> None:
        self.offset, self._source = source.offset, source
        self._held = source.terms if isinstance(source, BFile) else []
        self._stream = iter(source) if isinstance(source, Sequence) else iter(())
        self._bytes = 0

    def term(self, index: int) -> int:
        position = index - self.offset
        missing = position + 1 - len(self._held)
        if 0 < missing <= _NEAR and self._bytes < _MAX_HELD:
            for term in islice(self._stream, missing):
                self._held.append(term)
                self._bytes += sys.getsizeof(term)
        if position < len(self._held):
            return self._held[position]
        if isinstance(self._source, BFile):
            raise NoSuchTermError
        return self._source[index]
