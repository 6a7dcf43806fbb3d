"""The rules that are a real number: its decimal digits, or its continued fraction."""

from dataclasses import dataclass
from functools import cache

from flint import arb, fmpq
from gmpy2 import mpz

from oeisgen._deadline import check_clock
from oeisgen._formulas.tree import Expression
from oeisgen._formulas.values.operations import real
from oeisgen._formulas.values.work import patiently
from oeisgen._numbers.reals import Real, UndecidedError, ball, working_precision
from oeisgen._rules.faults import FAULTS, explained
from oeisgen._rules.prefixes import prefix_method
from oeisgen._rules.rule import Plan, Rule, Scope
from oeisgen._rules.scalar import Scalar
from oeisgen._sequence.expansion import digits_method

_BITS_PER_TERM = 4  # of a continued fraction, to begin with; most numbers need 3.4
_PATIENCE = 2**16  # bits that give no further term


def real_of(tree: Expression, scope: Scope) -> Real:
    return real(Scalar(scope).compile(tree)({}))


@dataclass(frozen=True, kw_only=True)
class Digits(Rule):
    value: Expression

    @property
    def effort(self) -> float:
        return 4 + bool(self.scope.sources)

    def plan(self, name: str) -> Plan:
        number = cache(lambda: real_of(self.value, self.scope))

        def value() -> fmpq | arb:
            try:
                return found if isinstance(found := number(), fmpq) else found.ball()
            except FAULTS as error:
                raise explained(error, name, "its first digit") from None

        method = digits_method(name, self.offset, value)
        method.settings = patiently
        words = "from a ball that surely holds the number"
        return Plan(method, lambda: words, is_constant=True)


@dataclass(frozen=True, kw_only=True)
class ContinuedFraction(Rule):
    value: Expression

    def plan(self, name: str) -> Plan:
        method = prefix_method(name, self.offset, self._terms)
        return Plan(method, lambda: "as those that both ends of a ball around the number share")

    def _terms(self, count: int) -> list[int]:
        number = real_of(self.value, self.scope)
        if isinstance(number, fmpq):
            return _shared_terms(number, number, count)
        bits, progress = _BITS_PER_TERM * count + 64, (0, 0)
        while True:
            with working_precision(bits):
                enclosure = ball(number)
                is_finite, ends = enclosure.is_finite(), (enclosure.lower(), enclosure.upper())
            terms = _shared_terms(ends[0].fmpq(), ends[1].fmpq(), count) if is_finite else []
            if len(terms) >= count:
                return terms
            progress = (len(terms), bits) if len(terms) > progress[0] else progress
            if bits > 4 * progress[1] + _PATIENCE:
                raise UndecidedError(f"{bits} bits do not tell a({self.offset + len(terms)})")
            bits *= 2


def _shared_terms(low: fmpq, high: fmpq, count: int) -> list[int]:
    """Every number between the two begins with these too."""
    a, b, c, d = (mpz(int(each)) for each in (low.p, low.q, high.p, high.q))
    terms: list[int] = []
    while b and d and len(terms) < count:
        check_clock()
        (term, rest), (other, other_rest) = divmod(a, b), divmod(c, d)
        if term != other:
            break
        terms.append(int(term))
        a, b, c, d = b, rest, d, other_rest
    return terms
