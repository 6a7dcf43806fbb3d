"""The statements that one reading of a gp program needs, and starting gp on them."""

import re
from dataclasses import dataclass
from functools import cached_property

from oeisgen._errors import DefinitionError, HookError, OeisgenError
from oeisgen._programs.child import Setting
from oeisgen._programs.gp.faults import ROUNDING, Fault
from oeisgen._programs.gp.rewriting import Manner, for_gp, may_use_reals
from oeisgen._programs.gp.session import Session, quoted_for_gp
from oeisgen._programs.gp.syntax import Statement, definition_in, steps_of, text_of, tokens_in

_PARALLEL = re.compile(r"par(apply|eval|select|sum|vector|for(each|prime|primestep|vec)?)")
_CATCHING = frozenset({"iferr", "trap", "alarm"})
_LOOP = re.compile(r"for([a-z]*)|while|until")


@dataclass(frozen=True)
class Code:
    name: str  # of the sequence
    place: str  # of the program, for a message
    statements: tuple[Statement, ...]
    setting: Setting
    compares_precisions: bool

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(text_of(statement.nodes).rstrip(";") for statement in self.statements)

    @cached_property
    def needs_two_precisions(self) -> bool:
        nodes = [node for statement in self.statements for node in (*statement.nodes, ";")]
        return self.compares_precisions and may_use_reals(nodes)

    @cached_property
    def bears_an_alarm(self) -> bool:
        """A program that catches errors would take the alarm for one, and go on with a term."""
        return not (self._is_parallel or self._tokens & _CATCHING)

    @cached_property
    def _tokens(self) -> set[str]:
        return set().union(*(tokens_in(each.nodes) for each in self.statements))

    @cached_property
    def _is_parallel(self) -> bool:
        """gp's threads know none of our functions."""
        return any(map(_PARALLEL.fullmatch, self._tokens))

    def is_called_only_by_us(self, function: str | None) -> bool:
        mentions = re.findall(rf"\b(?:{function}|self)\b", ";".join(self.texts))
        return len(mentions) == 1

    def may_lack_a_value(self, function: str | None) -> bool:
        """Whether it ends in a loop, and does not plainly give 0 within that."""
        for statement in reversed(self.statements):
            if (definition := definition_in(statement.nodes)) and definition.name == function:
                last = (steps_of(definition.body) or [[""]])[-1]
                is_loop = len(last) == 2 and bool(_LOOP.fullmatch(str(last[0])))
                is_endless = bool(re.match(r"while\(1,|for\w*\([^,]*,(\+?oo)?,", text_of(last)))
                gives_zero = re.search(r"return(\(0?\)|[^(])", text_of(definition.body))
                return is_loop and not (is_endless or gives_zero)
        return False

    def job(self, statement: Statement, manner: Manner) -> str:
        """As a string to evaluate, so that no fault in it can swallow what follows."""
        return f"eval({quoted_for_gp(for_gp(statement.nodes, manner, not self._is_parallel))})"

    def start(self, manner: Manner) -> tuple[Session, bool]:
        """A gp that has run them all, and whether that took a probable prime for a prime."""
        session, is_probable = Session(self.name, manner, self.setting), False
        try:
            for statement in self.statements:
                session.begin(self.job(statement, manner))
                reply = session.reply(shows_output=False)
                if reply.fault:
                    raise self.error(self.line_of(statement), reply.fault)
                is_probable |= reply.is_probable
        except BaseException:
            session.close()
            raise
        return session, is_probable

    def line_of(self, statement: Statement) -> str:
        return f"line {statement.line} of {self.place}"

    def error(self, culprit: str, fault: Fault) -> OeisgenError:
        message = f"{self.name}: {culprit} {fault.words}"
        if fault.kind == "value":
            return DefinitionError(message)
        return HookError(message + f"; {ROUNDING}" * (fault.kind == "e_PREC"))
