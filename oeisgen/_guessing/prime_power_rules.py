"""A formula for a(p^e): a polynomial in p, p^e, e and (-1)^e, over one in p."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations_with_replacement, product
from typing import NamedTuple

from flint import fmpq_mpoly_ctx
from gmpy2 import remove

from oeisgen._guessing import notation
from oeisgen._guessing.continuation import NoTermError, exact_quotient
from oeisgen._guessing.evidence import MIN_CONFIRMED
from oeisgen._guessing.expressions import Alphabet, Exponents
from oeisgen._guessing.modular import (
    PRIME,
    Columns,
    columns_needed,
    first_relation,
    independent_equations,
)

_RING = fmpq_mpoly_ctx.get(("q", "p", "e", "s"))  # q is p^e, and s is (-1)^e
_HELD_BACK = 2  # the highest exponents, which must have no part in the fit
_HIGHEST_IN_THREES = 4  # power of p^e, in a formula with three kinds of summand

Kind = tuple[int, int, int]  # the powers of p^e, e and (-1)^e in a summand


class Sample(NamedTuple):
    """The term at p^e. The order is that in which they are fitted."""

    e: int
    p: int
    value: int


@dataclass(frozen=True)
class PrimePowerRule:
    above: dict[Exponents, int]  # coefficients, by the powers of the variables of _RING
    below: dict[int, int]  # by the power of p

    def at(self, p: int, e: int) -> int:
        above = 0
        for (in_q, in_p, in_e, in_sign), c in self.above.items():
            above += c * p ** (in_q * e + in_p) * e**in_e * (-1) ** (in_sign * e)
        return exact_quotient(above, sum(c * p**i for i, c in self.below.items()))

    def written(self, prime: str) -> str:
        """`prime` is "p", or "2" for a rule that has no p of its own."""
        if not self.above:
            return "0"
        above = self.above
        below: dict[Exponents, int] = {(0, i, 0, 0): c for i, c in self.below.items()}
        if prime == "2" and any(exponents[0] for exponents in above):
            above, below = _with_twos_as_p(above, below)
        alphabet = Alphabet(
            partial(_monomial, prime),
            order=lambda exponents: tuple(-each for each in exponents),
            sign=lambda polynomial: 1 if polynomial.leading_coefficient() > 0 else -1,
        )
        return alphabet.product(*alphabet.factored(_RING.from_dict(above), _RING.from_dict(below)))


class Fit(NamedTuple):
    rule: PrimePowerRule
    fitted: list[Sample]


def fit_rule(samples: list[Sample], degree: int) -> Fit | None:
    """The simplest that the samples bear out. `degree` is that of a(p), as a polynomial.

    The primes say nothing of how a rule depends on e, so higher powers must be left to confirm it.
    """
    samples = sorted(samples)
    if not any(each.value for each in samples):
        zero = Fit(PrimePowerRule({}, {0: 1}), samples[:1])
        return zero if _is_confirmed(samples, zero.fitted) else None
    primes = sorted({each.p for each in samples})
    higher = sum(each.e > 1 for each in samples)
    # Most rules give 1 for e = 0, and with that fewer terms determine them.
    at_zero = [Sample(0, p, 1) for p in primes]
    for kinds, assumed in product(_shapes(degree), (at_zero, [])):
        rows = assumed + samples
        # With more powers of p than this, the higher powers could not fix the unknowns.
        most = (higher + degree + 1) // max(1, len(kinds) - 1)
        powers = 1 if len(primes) == 1 else min(most, degree + 4)
        columns = partial(_columns, rows, kinds, powers)
        if not powers or not (size := columns_needed(matrix := columns(PRIME))):
            continue
        fitted = [rows[i] for i in independent_equations(matrix[:size]) if rows[i].e]
        if _is_confirmed(samples, fitted) and (weights := first_relation(columns)):
            rule = _rule(weights, kinds)
            if gives(rule.at, samples):  # 0/0 satisfies the equations too
                return Fit(rule, fitted)
    return None


def gives(at: Callable[[int, int], int], samples: list[Sample]) -> bool:
    try:
        return all(at(p, e) == value for e, p, value in samples)
    except NoTermError:
        return False


def _is_confirmed(samples: list[Sample], fitted: list[Sample]) -> bool:
    spare = sum(each.e > 1 for each in samples) - sum(each.e > 1 for each in fitted)
    highest = max((each.e for each in fitted), default=1)
    return spare >= MIN_CONFIRMED and highest + _HELD_BACK <= samples[-1].e


@cache
def _shapes(degree: int) -> list[tuple[Kind, ...]]:
    """The kinds of summand that a rule may have, the fewest first."""
    plain = [(j, 0) for j in range(max(degree, 1) + 2)]
    signed = [(j, 1) for j in range(min(degree, 2) + 1)]
    choices = [
        *(each for size in (1, 2) for each in combinations_with_replacement(plain + signed, size)),
        *combinations_with_replacement(plain[: _HIGHEST_IN_THREES + 1] + signed[:1], 3),
        *combinations_with_replacement(plain[:3], 4),
        *(tuple(plain[:size] * times) for size, times in ((1, 6), (2, 3), (3, 2), (5, 1), (4, 3))),
    ]
    return list(dict.fromkeys(tuple(_kinds(bases)) for bases in choices))


def _kinds(bases: tuple[tuple[int, int], ...]) -> Iterator[Kind]:
    """A base that is repeated is multiplied by e, e^2 and so on."""
    for place, (in_q, in_sign) in enumerate(bases):
        yield in_q, bases[:place].count((in_q, in_sign)), in_sign


def _columns(rows: list[Sample], kinds: tuple[Kind, ...], powers: int, prime: int) -> Columns:
    """For each power of p: the terms times that power, and then each kind of summand times it."""
    layer = [[each.value % prime for each in rows]]
    for in_q, in_e, in_sign in kinds:
        layer.append(
            [p ** (in_q * e) * e**in_e * (-1) ** (in_sign * e) % prime for e, p, _ in rows]
        )
    columns = list(layer)
    for _ in range(powers - 1):
        layer = [[v * row.p % prime for v, row in zip(each, rows, strict=True)] for each in layer]
        columns += layer
    return columns


def _rule(weights: dict[int, int], kinds: tuple[Kind, ...]) -> PrimePowerRule:
    above: dict[Exponents, int] = {}
    below = {}
    for column, weight in weights.items():
        in_p, place = divmod(column, len(kinds) + 1)
        if place == 0:
            below[in_p] = -weight
        else:
            in_q, in_e, in_sign = kinds[place - 1]
            above[in_q, in_p, in_e, in_sign] = weight
    return PrimePowerRule(above, below)


def _with_twos_as_p(
    above: dict[Exponents, int], below: dict[Exponents, int]
) -> tuple[dict[Exponents, int], dict[Exponents, int]]:
    """So that 2*2^e is written 2^(e+1), and 2^e/2 is written 2^(e-1)."""

    def moved(terms: dict[Exponents, int], is_due: bool) -> dict[Exponents, int]:
        result: dict[Exponents, int] = {}
        for (in_q, _, *others), c in terms.items():
            twos = remove(c, 2)[1] if in_q or is_due else 0
            result[(in_q, twos, *others)] = c >> twos
        return result

    return moved(above, False), moved(below, all(exponents[0] for exponents in above))


def _monomial(prime: str, exponents: Exponents) -> tuple[list[str], list[str]]:
    in_q, in_p, in_e, in_sign = exponents
    factors = ["(-1)^e"] * in_sign + notation.power("e", in_e)
    if in_q:
        exponent = notation.shifted(notation.total([(in_q, ["e"])]), in_p)
        return [*factors, notation.raised(prime, exponent)], []
    return [*factors, *notation.power(prime, max(in_p, 0))], notation.power(prime, max(-in_p, 0))
