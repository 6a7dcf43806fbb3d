"""A gp function's terms, verdicts or rows, order by order."""

import threading
from typing import Any

from oeisgen._deadline import NEVER
from oeisgen._errors import DefinitionError, HookError
from oeisgen._numbers.packed import Digits
from oeisgen._programs.gp.code import Code
from oeisgen._programs.gp.jobs import job_for
from oeisgen._programs.gp.outcomes import Outcome, outcome_of
from oeisgen._programs.gp.primes import SMALL
from oeisgen._programs.gp.rewriting import Manner
from oeisgen._programs.gp.session import GpEndedError, Reply, Session
from oeisgen._programs.program import Reading
from oeisgen._sequence.method import Batch, Order, Runner

_MOST_PRECISION = 2**12  # times the program's own
_CHEAP = 1024  # the units are, if an order has so many
_CATCHING_UP = 2**16  # units at a time


class _Team:
    """One gp, or two at different precisions."""

    def __init__(self, manner: Manner) -> None:
        self.manner, self.is_probable = manner, False
        self.sessions: list[Session] = []
        self.next: int | None = None  # the unit after the last that it computed
        self.begun: Order | None = None  # whose replies have not been read

    def start(self, code: Code) -> None:
        for factor in (1, 2) if code.needs_two_precisions else (1,):
            manner = self.manner._replace(precision=factor * self.manner.precision)
            session, is_probable = code.start(manner)
            self.sessions.append(session)
            self.is_probable |= is_probable

    def begin(self, order: Order, job: str) -> None:
        self.begun = order
        for session in self.sessions:
            session.begin(job)

    def gather(self, replies: list[Reply]) -> None:
        """However this ends, `replies` has what was finished."""
        self.begun = None
        try:
            for session in self.sessions:
                replies.append(session.reply(shows_output=not replies))
        except BaseException:
            replies += [session.salvage() for session in self.sessions[len(replies) :]]
            raise

    def close(self) -> None:
        for session in self.sessions:
            session.close()


class GpRunner(Runner):
    """Each thread that is at work has a team. With a state, the function is called in order."""

    def __init__(self, code: Code, reading: Reading, has_state: bool) -> None:
        self._code, self._reading, self._has_state = code, reading, has_state
        self._is_search, self._precision = reading.shape == "filter", 1
        self._may_lack_a_value = code.may_lack_a_value(reading.function)
        self._is_only_ours = code.is_called_only_by_us(reading.function) and not has_state
        self._lock, self._idle = threading.Lock(), list[_Team]()
        self._is_for_one_search = False

    def fill(self, batch: Batch, values: list[Any], order: Order) -> None:
        if not order.units:
            batch.stop = order.stop
        while order.units and batch.stop == order.start:
            team, can_go_on = self._team(order), False
            try:
                can_go_on = self._fill(team, batch, order)
            finally:
                if can_go_on:
                    with self._lock:
                        self._idle.append(team)
                else:
                    team.close()
        if batch.stop == order.start + 1 and batch.values is not values:
            values += batch.values
            batch.values = values

    def for_one_search(self) -> Runner:
        if not self._has_state:
            return self
        runner = GpRunner(self._code, self._reading, has_state=True)
        runner._is_for_one_search = True
        return runner

    def rest(self) -> None:
        with self._lock:
            teams, self._idle = self._idle, []
        for team in teams:
            team.close()

    def _team(self, order: Order) -> _Team:
        is_small = self._is_only_ours and order.start > -SMALL and order.stop < SMALL
        manner = Manner(self._precision, order.proves, self._reading.function if is_small else None)
        with self._lock:
            team = self._idle.pop() if self._idle else None
        if self._has_state and self._is_search:
            if not self._is_for_one_search:
                raise DefinitionError(
                    f"{self._code.name}: {self._reading.call(order.start)} depends on the "
                    "candidates before it; compute the terms from the first on, in one process"
                )
            return team or _Team(manner)
        if team and team.manner == manner and self._can_take(team, order):
            return team
        if team:
            team.close()
        return _Team(manner)

    def _can_take(self, team: _Team, order: Order) -> bool:
        if not all(session.is_usable for session in team.sessions):
            return False
        if begun := team.begun:
            return begun.start == order.start and begun.stop <= order.stop + order.following
        return not (self._has_state and team.next is not None and team.next > order.start)

    def _fill(self, team: _Team, batch: Batch, order: Order) -> bool:
        """Returns whether the team can go on."""
        if not team.sessions:
            team.start(self._code)
        if self._has_state and not self._is_search:
            self._catch_up(team, order)
        begun, replies = team.begun or self._begin(team, order), list[Reply]()
        try:
            team.gather(replies)
            self._work_ahead(team, order, replies)
        except GpEndedError as error:
            calls = self._reading.call(begun.units[0])
            calls += f" to {self._reading.call(begun.units[-1])}" * (len(begun.units) > 1)
            raise HookError(f"{self._code.name}: in {calls}, {error.words}") from None
        finally:
            if len(replies) < len(team.sessions):  # a second interrupt has cut the salvage short
                replies.clear()
            outcome = outcome_of(replies, begun, self._reading.shape)
            batch.values, batch.stop, team.next = outcome.values, outcome.stop, outcome.stop
            batch.is_probable |= team.is_probable or any(each.is_probable for each in replies)
            batch.doubt = self._doubt(outcome)
        if outcome.fault is None:
            return True
        can_raise = not self._has_state and team.manner.precision < _MOST_PRECISION
        if outcome.fault.kind == "e_PREC" and can_raise:
            self._precision = max(self._precision, 2 * team.manner.precision)
            return False
        raise self._code.error(self._reading.call(outcome.stop), outcome.fault)

    def _begin(self, team: _Team, order: Order) -> Order:
        if self._has_state and len(team.sessions) > 1:
            order = order._replace(seconds=NEVER)  # both must stop at the same unit
        sprints = len(order.units) >= _CHEAP and self._code.bears_an_alarm and not self._has_state
        team.begin(order, job_for(order, self._reading, sprints))
        return order

    def _work_ahead(self, team: _Team, order: Order, replies: list[Reply]) -> None:
        """Cheap terms take as long to read and write as to compute, so gp goes on meanwhile."""
        reply, is_of_terms = replies[0], self._reading.shape in ("term", "array")
        if not (is_of_terms and order.following) or reply.fault or reply != replies[-1]:
            return
        start = order.start + reply.tried
        count = min(len(order.units), order.stop + order.following - start)
        if min(reply.tried, count) >= _CHEAP:
            self._begin(team, order._replace(start=start, stop=start + count))

    def _catch_up(self, team: _Team, order: Order) -> None:
        team.next = self._reading.offset if team.next is None else team.next
        while (start := team.next) < order.start:
            earlier = Order(start, min(order.start, start + _CATCHING_UP), proves=order.proves)
            self._fill(team, passed := Batch(start, start), earlier)
            team.is_probable |= passed.is_probable

    def _doubt(self, outcome: Outcome) -> str | None:
        """gp does not tell the want of a value from the integer 0."""
        terms = outcome.values
        if not (self._may_lack_a_value and isinstance(terms, Digits) and "0" in terms.texts):
            return None
        call = self._reading.call(outcome.stop - len(terms) + terms.texts.index("0"))
        return (
            f"{self._code.name}: {call} is 0, as it is if the function's last loop ends without "
            "a return; if 0 is meant there, write it after the loop"
        )
