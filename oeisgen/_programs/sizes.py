"""A function such as first(n) or lista(nn), which gives the first terms, called at growing sizes.

Its argument may be a count or a bound, and the last terms of a result may be wrong.
"""

from collections.abc import Callable
from contextlib import closing
from math import log
from time import monotonic

from oeisgen._deadline import check_clock
from oeisgen._errors import DefinitionError, HookError
from oeisgen._sequence.streams import Chunks

_FIRST_SIZE = 2
_TOO_SMALL = 32  # a function may fail below this size
_LARGEST_SIZE = 2**256
_EVIDENCE = 4  # terms of a result that the next one must confirm, before results are taken whole
_QUICK_SECONDS = 0.02
_COST_GROWTH = 4  # from one call to the next, as far as that can be foreseen
_LEAST_GROWTH = 1.1


class GrowingCalls:
    """A term goes out once two results agree on it, or at once if all results so far have."""

    def __init__(
        self, label: str, call: Callable[[int], Chunks], wanted: Callable[[], int]
    ) -> None:
        self._label, self._call, self._wanted = label, call, wanted  # how many more terms
        self._latest: list[int] = []
        self._sent = 0
        self._is_trusted = self._has_erred = False

    def chunks(self) -> Chunks:
        size, growth, seconds, surplus = _FIRST_SIZE, 2.0, _QUICK_SECONDS, None
        while size <= _LARGEST_SIZE:
            check_clock()
            began, before = monotonic(), seconds
            try:
                yield from self._new_terms(size)
            except (HookError, DefinitionError):
                if self._sent or size >= _TOO_SMALL:
                    raise
            seconds = max(monotonic() - began, _QUICK_SECONDS)
            growth **= log(_COST_GROWTH) / log(max(seconds / before, 1.5))
            growth = min(max(growth, _LEAST_GROWTH), 2)
            is_a_count, surplus = surplus == len(self._latest) - size, len(self._latest) - size
            step = int(size * (growth - 1))
            if is_a_count and self._is_trusted:
                step = min(step, max(self._wanted(), size // 4))
            size += max(step, 1)

    def _new_terms(self, size: int) -> Chunks:
        earlier, terms, common = self._latest, list[int](), 0
        with closing(self._call(size)) as chunks:
            for chunk in chunks:
                terms += chunk
                shared = min(len(terms), len(earlier))
                while common < shared and terms[common] == earlier[common]:
                    common += 1
                if common < min(shared, self._sent) or common < shared // 2 - _TOO_SMALL:
                    raise DefinitionError(
                        f"{self._label}({size}) does not begin with the terms that a smaller "
                        "argument gave; if it gives something else, say what with --shape"
                    )
                self._has_erred |= common < shared
                self._is_trusted = not self._has_erred and len(earlier) >= _EVIDENCE
                is_whole = self._is_trusted and common == len(earlier)
                fresh = terms[self._sent : None if is_whole else common]
                self._sent += len(fresh)
                yield fresh
        if len(terms) >= self._sent:
            self._latest = terms
