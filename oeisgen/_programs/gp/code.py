"""The statements that one reading of a gp program needs, and starting gp on them."""

from dataclasses import dataclass

from oeisgen._errors import DefinitionError, HookError, OeisgenError
from oeisgen._programs.child import Setting
from oeisgen._programs.gp.rewriting import Manner, for_gp, may_use_reals
from oeisgen._programs.gp.session import Fault, Session, quoted_for_gp
from oeisgen._programs.gp.syntax import Statement, text_of, tokens_in

ROUNDING = "raise its precision with default(realprecision, 1000), or compute with integers"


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

    @property
    def needs_two_precisions(self) -> bool:
        nodes = [node for statement in self.statements for node in (*statement.nodes, ";")]
        return self.compares_precisions and may_use_reals(nodes)

    def job(self, statement: Statement, manner: Manner) -> str:
        """As a string to evaluate, so that no fault in it can swallow what follows."""
        tokens = set().union(*(tokens_in(each.nodes) for each in self.statements))
        is_parallel = any(token.startswith(("parap", "parf", "pars", "parv")) for token in tokens)
        return f"eval({quoted_for_gp(for_gp(statement.nodes, manner, not is_parallel))})"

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
