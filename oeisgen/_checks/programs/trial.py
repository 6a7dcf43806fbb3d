"""One program against the known terms, attempt by attempt."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from typing import Literal, NamedTuple

from oeisgen._checks.programs.attempts import Attempt
from oeisgen._deadline import TimeUp
from oeisgen._errors import OeisgenError
from oeisgen._numbers.integers import brief, counted
from oeisgen._sequence.block import Block
from oeisgen._sequence.known import KnownTerms, compare
from oeisgen._sequence.span import Demand, Span
from oeisgen._sequence.streams import Chunks

ENOUGH = 4  # terms, if the time does not allow for all of DATA

_PLAINLY_MEANT = 10  # terms that a guess must match before a later difference is the program's
_SECOND_CHANCE = 3  # seconds for an attempt to clear a program that has differed
_OUT_OF_MEMORY = ("stack overflows", "not enough memory", "MemoryError")

Launch = Callable[[Attempt, Demand], Chunks]


class Verdict(NamedTuple):
    verdict: Literal["agrees", "differs", "failed", "not-run"]
    tested: int = 0
    reason: str = ""


@dataclass
class _Outcome:
    attempt: Attempt
    next: int  # the first n that has not agreed
    agreed: int = 0
    difference: str | None = None
    failure: str | None = None
    is_late: bool = False


@dataclass(frozen=True)
class Trial:
    """`data` is the entry's, and `later` goes on from there."""

    data: KnownTerms
    later: KnownTerms | None
    deadline: float

    @property
    def last(self) -> int:
        return max(self.data.last or 0, (self.later or self.data).last or 0)

    def term(self, n: int) -> int:
        return self._source(n).blocks(range(n, n + 1))[0].terms[0]

    def verdict(self, attempts: list[Attempt], launch: Launch) -> Verdict:
        outcomes: list[_Outcome] = []
        for attempt in attempts:
            if outcomes and monotonic() >= self.deadline:
                break
            patience = (self.deadline - monotonic()) / (1 if attempt is attempts[-1] else 2)
            differing = [each for each in outcomes if self._differs(each)]
            if any(_is_beside_the_point(attempt, each) for each in differing):
                continue
            if disputed := [each.next for each in differing]:
                patience = min(patience, _SECOND_CHANCE)
            outcome = self._run(attempt, launch, patience, max(disputed, default=attempt.first))
            if self._agrees(outcome) and self._outweighs(outcome, outcomes):
                return Verdict("agrees", outcome.agreed, self._remark(outcome, differing))
            outcomes.append(outcome)
        if not outcomes:
            return Verdict("failed", 0, "it has no function that could give the terms")
        best = max(outcomes, key=lambda outcome: (outcome.agreed >= ENOUGH) * outcome.agreed)
        differing = [each for each in outcomes if self._differs(each)]
        if differing and (self._differs(best) or best.agreed < ENOUGH or self._agrees(best)):
            best = max(differing, key=lambda outcome: outcome.agreed)
            return Verdict("differs", best.agreed + 1, best.difference or "")
        return Verdict("failed", best.agreed, self._excuse(best))

    def _run(self, attempt: Attempt, launch: Launch, patience: float, test: int) -> _Outcome:
        """It gets all of the time once it has passed a(`test`), and until then its `patience`."""
        outcome = _Outcome(attempt, attempt.first)
        span = Span(attempt.reading.offset, self.last - attempt.shift)
        demand = Demand(span, deadline=monotonic() + patience)
        try:
            with closing(launch(attempt, demand)) as chunks:
                for chunk in _less_the_last(chunks, attempt.unsure_tail):
                    self._compare(Block(outcome.next, chunk), outcome)
                    if outcome.difference or outcome.next > self.last:
                        return outcome
                    if outcome.next > test:
                        demand.deadline = self.deadline
        except TimeUp:
            outcome.is_late = True
        except OeisgenError as error:
            outcome.failure = str(error).partition(": ")[2] or str(error)
        else:
            if attempt.reading.shape == "filter":
                missed = f"a({outcome.next}) = {brief(self.term(outcome.next))}"
                outcome.difference = f"it does not accept {missed}"
        return outcome

    def _compare(self, block: Block, outcome: _Outcome) -> None:
        for source, part in self._parts(block):
            shared, differences = compare(part, source)
            for n, ours, theirs in differences[:1]:
                there = f"{source.label} has {brief(theirs)}"
                outcome.difference = f"it gives a({n}) = {brief(ours)}, but {there}"
                outcome.agreed, outcome.next = outcome.agreed + n - shared[0].start, n
                return
            outcome.agreed += sum(map(len, shared))
        outcome.next = min(block.last, self.last) + 1

    def _parts(self, block: Block) -> Iterator[tuple[KnownTerms, Block]]:
        yield self.data, block
        if self.later and block.last > (end := self.data.last or 0):
            yield self.later, block.starting_at(end + 1)

    def _source(self, n: int) -> KnownTerms:
        return self.later if self.later and n > (self.data.last or 0) else self.data

    def _agrees(self, outcome: _Outcome) -> bool:
        has_all_data = outcome.next > (self.data.last or 0)
        is_whole = has_all_data and outcome.attempt.first <= self.data.offset
        is_at_a_limit = any(words in (outcome.failure or "") for words in _OUT_OF_MEMORY)
        if outcome.difference or (outcome.failure and not (has_all_data or is_at_a_limit)):
            return False
        if not (outcome.attempt.is_sure or has_all_data):
            return self._are_telling(outcome)
        return is_whole or outcome.agreed >= ENOUGH

    def _outweighs(self, outcome: _Outcome, earlier: list[_Outcome]) -> bool:
        """To clear a program that has differed, an attempt must reach the term in dispute."""
        disputed = [each.next for each in earlier if self._differs(each)]
        return not disputed or (outcome.next > max(disputed) and self._are_telling(outcome))

    def _are_telling(self, outcome: _Outcome) -> bool:
        """A few terms may agree by chance, above all if they are much the same."""
        if not ENOUGH <= outcome.agreed < _PLAINLY_MEANT:
            return outcome.agreed >= _PLAINLY_MEANT
        indices = range(outcome.next - outcome.agreed, outcome.next)
        return len({abs(self.term(n)) for n in indices}) > 2

    def _differs(self, outcome: _Outcome) -> bool:
        is_meant = outcome.attempt.is_sure or outcome.agreed >= _PLAINLY_MEANT
        return outcome.difference is not None and is_meant

    def _remark(self, outcome: _Outcome, differing: list[_Outcome]) -> str:
        remarks, function = [outcome.attempt.remark], outcome.attempt.reading.function
        if differing and (other := differing[0].attempt.reading.function) != function:
            remarks.append(f"by {function or 'its output'}, and not by {other or 'its output'}")
        if outcome.next <= self.last:
            ending = "its time ran out" if outcome.is_late else "it gives no more terms"
            remarks.append(outcome.failure or ending)
        return "; ".join(filter(None, remarks))

    def _excuse(self, outcome: _Outcome) -> str:
        if outcome.difference:
            return "no way of calling it that was tried gives the terms"
        ending = "in its time" if outcome.is_late else "in all"
        return outcome.failure or f"it gives {counted(outcome.agreed, 'term')} {ending}"


def _is_beside_the_point(attempt: Attempt, differing: _Outcome) -> bool:
    """Another function's right terms do not excuse one that is plainly meant to give them."""
    ours, theirs = attempt.reading, differing.attempt.reading
    if None in (ours.function, theirs.function) or ours.function == theirs.function:
        return False
    return differing.agreed >= _PLAINLY_MEANT or (attempt.is_helper and ours.shape == theirs.shape)


def _less_the_last(chunks: Chunks, count: int) -> Chunks:
    held: list[int] = []
    for chunk in chunks:
        held += chunk
        ready = max(0, len(held) - count)
        yield held[:ready]
        del held[:ready]
