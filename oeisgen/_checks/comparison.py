"""A file's terms against every source, with the shift that explains a mismatch, if any."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from oeisgen._checks.sources import Generated, Source
from oeisgen._findings import Compared, Finding, Severity
from oeisgen._numbers.integers import brief, counted

LineOf = Callable[[int], int | None]

_SHIFTS = sorted(set(range(-5, 6)) - {0}, key=abs)
_HEAD = 50  # opening terms kept, to tell a shifted file from a dropped term
_EVIDENCE = 3  # terms that a shift must fit before it is named


@dataclass
class _Mismatch:
    n: int
    line: int | None
    found: int
    expected: int
    count: int = 0
    fits: dict[int, int] = field(default_factory=lambda: dict.fromkeys(_SHIFTS, 0))  # by shift


class _Tally:
    """How the file has fared against one source."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.compared = 0
        self.mismatch: _Mismatch | None = None
        self._head_fits: set[int] = set()

    def take(self, terms: dict[int, int], head: dict[int, int], line_of: LineOf) -> set[int]:
        """Compare consecutive terms, and return the indices that the source had."""
        indices = range(next(iter(terms)), next(reversed(terms)) + 1)
        known = self.source.terms(indices)
        shared = terms.keys() & known.keys()
        self.compared += len(shared)
        wrong = [n for n in shared if terms[n] != known[n]]
        if wrong and self.mismatch is None:
            n = min(wrong)
            self.mismatch = _Mismatch(n, line_of(n), terms[n], known[n])
            if n in head:
                self._head_fits = set(self._fitting(head, _SHIFTS))
        if (mismatch := self.mismatch) is not None:
            mismatch.count += len(wrong)
            if mismatch.fits and (later := {n: terms[n] for n in indices if n >= mismatch.n}):
                fitting = self._fitting(later, list(mismatch.fits))
                mismatch.fits = {shift: mismatch.fits[shift] + n for shift, n in fitting.items()}
        return shared

    def explanation(self, first: int) -> str:
        mismatch = self.mismatch
        if mismatch is None or mismatch.count < 2:
            return ""
        shift = next((shift for shift, n in mismatch.fits.items() if n >= _EVIDENCE), None)
        if shift is None:
            return ""
        if shift in self._head_fits and first != self.source.offset:
            return f"; the terms fit with every index {_moved(shift)}"
        cause = "dropped" if shift > 0 else "inserted"
        terms = "a term was" if abs(shift) == 1 else f"{abs(shift)} terms were"
        return f"; the rest fit with every index {_moved(shift)}, as if {terms} {cause} here"

    def _fitting(self, terms: dict[int, int], shifts: list[int]) -> dict[int, int]:
        """The shifts that no term contradicts, each with the number of terms that it fits."""
        known = self.source.terms(range(min(terms) + min(shifts), max(terms) + max(shifts) + 1))
        fits = {}
        for shift in shifts:
            verdicts = [known[n + shift] == term for n, term in terms.items() if n + shift in known]
            if all(verdicts):
                fits[shift] = len(verdicts)
        return fits


class Comparison:
    """Feed it the terms in ascending order, then ask for the findings."""

    def __init__(self, path: str, generator: Generated | None, published: Sequence[Source]) -> None:
        self._path, self._generator = path, generator
        self._tallies = [_Tally(source) for source in (generator, *published) if source]
        self._head: dict[int, int] = {}
        self._first_unknown: tuple[int, int | None] | None = None  # to the generator, and its line
        self.compared = Compared(generator=0, published=0)

    @property
    def has_sources(self) -> bool:
        return bool(self._tallies)

    @property
    def has_generator(self) -> bool:
        return self._generator is not None

    def take(self, first: int, values: list[int], line_of: LineOf) -> None:
        if not values:
            return
        terms = dict(enumerate(values, first))
        if len(self._head) < _HEAD and (not self._head or first - 1 in self._head):
            self._head.update(enumerate(values[:_HEAD], first))
        published: set[int] = set()
        for tally in self._tallies:
            shared = tally.take(terms, self._head, line_of)
            if tally.source is not self._generator:
                published |= shared
                continue
            self.compared["generator"] += len(shared)
            if len(shared) < len(terms) and self._first_unknown is None:
                missed = (n for n in terms if n not in shared and n >= tally.source.offset)
                self._first_unknown = next(((n, line_of(n)) for n in missed), None)
        self.compared["published"] += len(published)

    def findings(self, first: int, line: int | None, incomplete: Severity) -> Iterator[Finding]:
        """`first` is the file's offset, stated on `line`. Sources that say the same speak once."""
        offsets: dict[int, list[_Tally]] = {}
        mismatches: dict[tuple[int, int], list[_Tally]] = {}
        for tally in self._tallies:
            if tally.source.offset != first:
                offsets.setdefault(tally.source.offset, []).append(tally)
            if tally.mismatch:
                mismatches.setdefault((tally.mismatch.n, tally.mismatch.expected), []).append(tally)
        for offset, tallies in offsets.items():
            message = f"the terms start at n = {brief(first)}, but at n = {brief(offset)}"
            cause = tallies[0].explanation(first)
            yield Finding(
                self._path, line, "error", "offset", f"{message} in {_names(tallies)}{cause}"
            )
        for tallies in mismatches.values():
            yield from self._wrong_term(tallies, first)
        yield from self._beyond_the_generator(incomplete)

    def summary(self) -> str:
        parts = [f"{tally.compared} with {tally.source.label}" for tally in self._tallies]
        if not parts:
            return "checked for format only: there is no generator and no published term"
        return f"compared {', '.join(parts)}" + ("" if self._generator else "; no generator")

    def _wrong_term(self, tallies: list[_Tally], first: int) -> Iterator[Finding]:
        tally = tallies[0]
        if mismatch := tally.mismatch:
            verb = "differs" if mismatch.count == 1 else "differ"
            message = (
                f"a({brief(mismatch.n)}) is {brief(mismatch.found)}, "
                f"but {brief(mismatch.expected)} in {_names(tallies)}; "
                f"{mismatch.count} of {counted(tally.compared, 'term')} {verb}"
                f"{tally.explanation(first)}"
            )
            yield Finding(self._path, mismatch.line, "error", "wrong-term", message)

    def _beyond_the_generator(self, incomplete: Severity) -> Iterator[Finding]:
        if self._generator is None or self._first_unknown is None:
            return
        (n, line), end = self._first_unknown, self._generator.end
        if end is not None and n >= end:
            message = f"there is no a({brief(n)}): the generator ends at n = {brief(end - 1)}"
            yield Finding(self._path, line, "error", "past-the-end", message)
        else:
            reason = self._generator.gave_up or "the indices are out of order"
            message = f"from a({brief(n)}) on, terms were not compared with the generator: {reason}"
            yield Finding(self._path, line, incomplete, "not-compared", message)


def _moved(shift: int) -> str:
    return f"{'raised' if shift > 0 else 'lowered'} by {abs(shift)}"


def _names(tallies: list[_Tally]) -> str:
    return " and ".join(tally.source.label for tally in tallies)
