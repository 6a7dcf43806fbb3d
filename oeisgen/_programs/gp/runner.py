"""A gp function's terms, verdicts or rows, order by order."""

import threading
from bisect import bisect_left
from typing import Any, NamedTuple

from oeisgen._deadline import NEVER
from oeisgen._numbers.integers import brief, to_decimal
from oeisgen._programs.gp.code import ROUNDING, Code
from oeisgen._programs.gp.rewriting import Manner
from oeisgen._programs.gp.session import Fault, Reply, Session
from oeisgen._programs.program import Reading
from oeisgen._sequence.method import NO_LIMIT, Batch, Order, Runner

_MOST_PRECISION = 2**12  # times the program's own
_SAME_DIGITS = 10**20  # two terms that begin alike so far differ only for want of digits


class _Outcome(NamedTuple):
    """That of the units before `stop`."""

    values: list[Any]
    stop: int
    fault: Fault | None = None  # at unit `stop`


class _Team:
    """One gp, or two at different precisions."""

    def __init__(self, manner: Manner) -> None:
        self.manner, self.is_probable = manner, False
        self.sessions: list[Session] = []
        self.next: int | None = None  # the unit after the last that it computed

    def close(self) -> None:
        for session in self.sessions:
            session.close()


class GpRunner(Runner):
    """Each thread that is at work has a team. With a state, the function is called in order."""

    def __init__(self, code: Code, reading: Reading, has_state: bool) -> None:
        self._code, self._reading, self._has_state = code, reading, has_state
        self._is_search, self._precision = reading.shape == "filter", 1
        self._lock, self._idle, self._busy = threading.Lock(), list[_Team](), set[_Team]()

    def fill(self, batch: Batch, values: list[Any], order: Order) -> None:
        while order.units and batch.stop == order.start:
            team = self._team(order)
            try:
                if self._fill(team, batch, values, order):
                    with self._lock:
                        self._busy.discard(team)
                        self._idle.append(team)
            finally:
                if team in self._busy:
                    self._busy.discard(team)
                    team.close()
        if not order.units:
            batch.stop = order.stop

    def rest(self) -> None:
        with self._lock:
            teams, self._idle = self._idle, []
        for team in teams:
            team.close()

    def close(self) -> None:
        self.rest()
        for team in list(self._busy):
            team.close()

    def _team(self, order: Order) -> _Team:
        manner = Manner(self._precision, order.proves)
        with self._lock:
            team = self._idle.pop() if self._idle else _Team(manner)
            is_ahead = self._has_state and team.next is not None and team.next > order.start
            if team.manner != manner or is_ahead:
                team.close()
                team = _Team(manner)
            self._busy.add(team)
        return team

    def _fill(self, team: _Team, batch: Batch, values: list[Any], order: Order) -> bool:
        """Returns whether the team can go on."""
        if not team.sessions:
            self._start(team)
        if self._has_state and not self._is_search:
            self._catch_up(team, order)
        if self._has_state and len(team.sessions) > 1:
            order = order._replace(seconds=NEVER)  # both must stop at the same unit
        replies: list[Reply] = []
        try:
            for session in team.sessions:
                session.begin(self._job(order))
            for session in team.sessions:
                replies.append(session.reply(shows_output=not replies))
        except BaseException:
            replies += (session.salvage() for session in team.sessions[len(replies) :])
            raise
        finally:
            outcome = self._agreed([self._outcome(reply, order) for reply in replies], order)
            values += outcome.values
            batch.stop = team.next = outcome.stop
            batch.is_probable |= team.is_probable or any(each.is_probable for each in replies)
        if outcome.fault is None:
            return True
        can_raise = not self._has_state and team.manner.precision < _MOST_PRECISION
        if outcome.fault.kind == "e_PREC" and can_raise:
            self._precision = max(self._precision, 2 * team.manner.precision)
            return False
        raise self._code.error(self._reading.call(outcome.stop), outcome.fault)

    def _start(self, team: _Team) -> None:
        manner = team.manner
        for factor in (1, 2) if self._code.needs_two_precisions else (1,):
            session, is_probable = self._code.start(
                Manner(factor * manner.precision, manner.proves)
            )
            team.sessions.append(session)
            team.is_probable |= is_probable

    def _catch_up(self, team: _Team, order: Order) -> None:
        team.next = self._reading.offset if team.next is None else team.next
        while team.next < order.start:
            earlier = Order(team.next, min(order.start, team.next + 2**16), proves=order.proves)
            self._fill(team, Batch(earlier.start, earlier.start), [], earlier)

    def _job(self, order: Order) -> str:
        reading, function = self._reading, self._function()
        first, last = to_decimal(order.start), to_decimal(order.stop - 1)
        milliseconds = int(min(1000 * order.seconds, NO_LIMIT))
        if self._is_search:
            candidates = (
                f"[{','.join(map(to_decimal, order.candidates))}]" if order.candidates else 0
            )
            count = len(order.candidates or ()) or order.stop - order.start
            # A vector of zeros would count as none.
            if order.candidates and count == 1:
                first, candidates = to_decimal(order.candidates[0]), 0
            limits = f"{milliseconds},{order.wanted}"
            return f"oeis_search({function},{first},{count},{candidates},{limits})"
        limits = f"{first},{last},{milliseconds},{order.max_bits}"
        if reading.shape in ("row", "triangle"):
            return f"oeis_rows({function},{limits},{order.wanted})"
        return f"oeis_terms({function},{limits})"

    def _function(self) -> str:
        """That of one unit, in gp's language."""
        name, offset, shift = self._reading.function, self._reading.offset, self._reading.shift
        first, slope, extra = self._reading.columns
        if self._reading.shape == "triangle":
            columns = f"[{first}..{slope}*oeis_n+({extra})]"
            return f"oeis_n->oeis_n+=({shift});[{name}(oeis_n,oeis_k)|oeis_k<-{columns}]"
        if self._reading.shape != "array":
            return str(name)
        n, k = "oeis_i", "oeis_d-oeis_i"
        n, k = (n, k) if self._reading.order == "falling" else (k, n)
        return (
            f"oeis_i->oeis_i-=({offset});my(oeis_d=(sqrtint(8*oeis_i+1)-1)\\2);"
            f"oeis_i-=oeis_d*(oeis_d+1)/2;{name}({n}+({offset + shift}),{k}+({first}))"
        )

    def _outcome(self, reply: Reply, order: Order) -> _Outcome:
        if not self._is_search:
            return _Outcome(reply.values, order.start + len(reply.values), reply.fault)
        rest = order.units[reply.tried : reply.tried + 1]
        stop = rest[0] if rest else order.stop
        return _Outcome(reply.values[: bisect_left(reply.values, stop)], stop, reply.fault)

    def _agreed(self, outcomes: list[_Outcome], order: Order) -> _Outcome:
        """As far as all precisions give the same."""
        if len(outcomes) < 2:
            return outcomes[0] if outcomes else _Outcome([], order.start)
        shorter = min(outcomes, key=lambda outcome: (outcome.stop, not outcome.fault))
        if self._is_search:
            low, high = ({k for k in each.values if k < shorter.stop} for each in outcomes)
            if (k := min(low ^ high, default=None)) is None:
                return shorter
            return _Outcome(sorted(hit for hit in low if hit < k), k, self._doubt(None, None))
        pairs = zip(outcomes[0].values, outcomes[1].values, strict=False)
        for count, (one, other) in enumerate(pairs):
            if one != other:
                return _Outcome(
                    shorter.values[:count], order.start + count, self._doubt(one, other)
                )
        return shorter

    def _doubt(self, one: Any, other: Any) -> Fault:
        """More digits help only a long term. At a near tie, two precisions agree by chance."""
        if isinstance(one, list):
            pairs = zip(one, other, strict=False)
            one, other = next((pair for pair in pairs if pair[0] != pair[1]), (None, None))
        if one is None:
            return Fault("value", f"changes with gp's precision; {ROUNDING}")
        words = f"is {brief(one)}, but {brief(other)} at twice the precision"
        if abs(one - other) * _SAME_DIGITS < abs(one):
            return Fault("e_PREC", words)
        return Fault("value", f"{words}; {ROUNDING}")
