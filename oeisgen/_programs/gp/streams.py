"""A gp program that prints its terms, or gives a vector of the first ones."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass

from oeisgen._errors import DefinitionError, HookError
from oeisgen._numbers.integers import brief
from oeisgen._numbers.probable_primes import note_probable_prime
from oeisgen._programs.gp.code import Code
from oeisgen._programs.gp.faults import ROUNDING
from oeisgen._programs.gp.rewriting import Manner
from oeisgen._programs.gp.session import Reply, Session
from oeisgen._programs.printed import PrintedError, loose_terms
from oeisgen._programs.program import Reading
from oeisgen._programs.sizes import GrowingCalls
from oeisgen._sequence.method import Order
from oeisgen._sequence.streams import Chunks


@dataclass(frozen=True)
class GpStream:
    code: Code
    reading: Reading

    def chunks(self, order: Callable[[], Order]) -> Chunks:
        manner = Manner(proves=order().proves)
        low = self._chunks(manner, order)
        if not self.code.needs_two_precisions:
            return low
        return self._agreed(low, self._chunks(manner._replace(precision=2), order))

    def _agreed(self, low: Chunks, high: Chunks) -> Chunks:
        n, ahead = self.reading.offset, list[int]()
        with closing(low), closing(high):
            for chunk in low:
                while len(ahead) < len(chunk) and (more := next(high, None)) is not None:
                    ahead += more
                for count, term in enumerate(chunk):
                    if ahead[count : count + 1] != [term]:
                        yield chunk[:count]
                        raise DefinitionError(
                            f"{self.code.name}: a({brief(n + count)}) changes with gp's "
                            f"precision; {ROUNDING}"
                        )
                yield chunk
                n, ahead = n + len(chunk), ahead[len(chunk) :]

    def _chunks(self, manner: Manner, order: Callable[[], Order]) -> Chunks:
        code, function = self.code, self.reading.function
        if function is None:
            session = Session(code.name, manner, code.setting)
        else:
            session, is_probable = code.start(manner)
            note_probable_prime(is_probable)

        def call(size: object) -> Chunks:
            return self._terms(session, [(f"{function}({size})", f"{function}({size})")])

        try:
            if function is None:
                jobs = [(code.line_of(each), code.job(each, manner)) for each in code.statements]
                yield from self._terms(session, jobs)
            elif self.reading.takes_size:
                label = f"{code.name}: {function}"
                yield from GrowingCalls(label, call, lambda: order().wanted).chunks()
            else:
                yield from call("")
        except PrintedError as error:
            # Only here, or a larger size would be tried while gp is still in the middle of a job.
            raise HookError(f"{code.name}: {code.place} {error}") from None
        finally:
            session.close()

    def _terms(self, session: Session, jobs: list[tuple[str, str]]) -> Chunks:
        """What the jobs print, or else the last one's value. Each has its words for a message."""
        has_printed, last = False, jobs[-1][0]
        offset = self.reading.offset if self.reading.heeds_indices else None
        for terms in loose_terms(self._output(session, jobs), offset):
            has_printed |= bool(terms)
            yield terms
        if has_printed or (self.reading.takes_size and self._is_void(session)):
            return
        digits = self.reading.digits
        session.begin(f"oeis_digits(oeis_last,{digits})" if digits else "oeis_listed(oeis_last)")
        reply = session.reply(shows_output=False)
        self._take(reply, f"{last} prints no term, and")
        yield reply.values

    def _is_void(self, session: Session) -> bool:
        """As after a loop that found nothing to print."""
        session.begin("if(oeis_last===0,listput(oeis_values,0))")
        return bool(session.reply(shows_output=False).values)

    def _output(self, session: Session, jobs: list[tuple[str, str]]) -> Iterator[bytes]:
        for culprit, job in jobs:
            session.begin(f"oeis_last={job}")
            reply = yield from session.output()
            if reply.fault:
                yield b" "
            self._take(reply, culprit)

    def _take(self, reply: Reply, culprit: str) -> None:
        note_probable_prime(reply.is_probable)
        if reply.fault:
            raise self.code.error(culprit, reply.fault)
