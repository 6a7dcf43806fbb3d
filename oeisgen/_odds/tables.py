"""Tables of odds, in which every digit is correctly rounded from a fraction or proved bounds."""

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from itertools import product

from oeisgen._errors import LimitError
from oeisgen._numbers.integers import brief, counted, require_integer
from oeisgen._odds.games import Case, Game, Risk
from oeisgen.models import dice
from oeisgen.models._enclosure import SPARE_BITS, Enclosure
from oeisgen.models._risk_costs import exact_singly

Value = int | Decimal | Fraction | str | None
Columns = dict[str, list[Value]]

MAX_DIGITS = 50
_MAX_EXACT_SECONDS = 60
_MAX_BITS = 4096
_SMALL_CASE, _SMALL_TABLE, _BRIEF_SECONDS = 1000, 10**4, 3  # for fractions that nobody asked for
_MAX_SURVIVOR_SIDE, _MAX_SURVIVOR_PRODUCT = 10**5, 10**9


def all_cases(game: Game, firsts: Collection[int], seconds: Collection[int]) -> list[Case]:
    """Each pair of these numbers, if the game can answer them all."""
    if (size := len(firsts) * len(seconds)) > game.max_cases:
        raise LimitError(f"a table of {size} cells is out of reach: the limit is {game.max_cases}")
    for axis, numbers, minimum in zip(game.axes, (firsts, seconds), game.minimums, strict=True):
        for extreme in (min(numbers), max(numbers)):
            require_integer(axis, extreme, minimum, game.limit)
    return list(product(firsts, seconds))


def peak_cases(game: Game, sides: Collection[int]) -> list[Case]:
    """Each die with its likeliest total above its sides."""
    return [(n, dice.likeliest_total(n)) for n, _ in all_cases(game, sides, [0])]


def chance_columns(game: Game, cases: list[Case], digits: int, exact: bool) -> Columns:
    """The cases, their percentages, and their fractions if those are small or `exact` is set."""
    fractions = None
    if exact:
        _check_time(game.exact_seconds(cases), "the fractions", "do without them")
    if exact or _is_small(game, cases):
        fractions = game.exact(cases)
        units = [round(chance * 10 ** (digits + 2)) for chance in fractions]
    else:
        units = _certified(game, cases, 10 ** (digits + 2))
    return {
        game.axes[0]: [first for first, _ in cases],
        game.axes[1]: [second for _, second in cases],
        "percent": [_decimal(each, digits) for each in units],
        "text": [
            _percent_text(each, digits, game.is_foregone(case))
            for each, case in zip(units, cases, strict=True)
        ],
        "fraction": [None] * len(cases) if fractions is None else [*fractions],
    }


def percent_text(chance: Fraction, digits: int) -> str:
    return _percent_text(round(chance * 10 ** (digits + 2)), digits, chance in (0, 1))


def survivor_columns(game: Risk, cases: list[Case], digits: int) -> Columns:
    """The mean armies that each side has at the end, counting 0 where it lost."""
    from oeisgen.models._risk_survivors import exact_survivors, survivor_bounds

    attackers, defenders = map(max, zip(*cases, strict=True))
    too_many = attackers * defenders > _MAX_SURVIVOR_PRODUCT
    if too_many or max(attackers, defenders) > _MAX_SURVIVOR_SIDE:
        raise LimitError(
            f"the survivors of {brief(attackers)} against {brief(defenders)} are out of reach: the "
            f"limit is {_MAX_SURVIVOR_SIDE} armies on a side and {_MAX_SURVIVOR_PRODUCT} for their "
            "product"
        )
    units = {
        case: [side.rounded(10**digits) for side in sides]
        for case, sides in zip(cases, survivor_bounds(game.rules, cases), strict=True)
    }
    doubtful = [case for case in units if None in units[case]]
    _check_time(
        exact_singly(game.rules, doubtful), "so many digits of the survivors", "ask for fewer"
    )
    for case in doubtful:
        units[case] = [side.rounded(10**digits) for side in exact_survivors(game.rules, *case)]
    return {
        name: [_decimal(units[case][side] or 0, digits) for case in cases]
        for side, name in enumerate(("attackers_left", "defenders_left"))
    }


def _is_small(game: Game, cases: list[Case]) -> bool:
    return (
        len(cases) <= _SMALL_TABLE
        and max(map(game.size, cases)) <= _SMALL_CASE
        and game.exact_seconds(cases) <= _BRIEF_SECONDS
    )


def _certified(game: Game, cases: list[Case], factor: int) -> list[int]:
    """Each chance times `factor`, rounded: by ever tighter bounds, and by fractions if need be."""
    units: dict[Case, int] = {}

    def settle(doubtful: list[Case], bounds: list[Enclosure]) -> list[Case]:
        for case, enclosure in zip(doubtful, bounds, strict=True):
            if (nearest := enclosure.rounded(factor)) is not None:
                units[case] = nearest
        return [case for case in doubtful if case not in units]

    bits = factor.bit_length() + SPARE_BITS
    doubtful = settle(cases, game.bounds(cases, bits))
    # Twice the bits cost several times as much, so ever fewer cases may go on.
    while doubtful and bits < _MAX_BITS and len(doubtful) * bits**2 < 10**8:
        bits *= 2
        doubtful = settle(doubtful, game.bounds(doubtful, bits))
    if doubtful:
        first, second = map(brief, doubtful[0])
        example = f"{game.axes[0]} = {first}, {game.axes[1]} = {second}"
        wanted = f"the last digit of {counted(len(doubtful), 'chance')} (as at {example})"
        _check_time(game.exact_seconds(doubtful), wanted, "ask for one digit more")
        settle(doubtful, list(map(Enclosure.exactly, game.exact(doubtful))))
    return [units[case] for case in cases]


def _check_time(seconds: float, wanted: str, advice: str) -> None:
    if seconds > _MAX_EXACT_SECONDS:
        raise LimitError(
            f"{wanted} would take more than the limit, about a minute of exact arithmetic: {advice}"
        )


def _percent_text(units: int, digits: int, foregone: bool) -> str:
    """Only a certainty is called 0% or 100%."""
    if not foregone and units == 0:
        return f"<{_decimal(1, digits):f}%"
    if not foregone and units == 10 ** (digits + 2):
        return f">{_decimal(units - 1, digits):f}%"
    return f"{_decimal(units, digits):f}%"


def _decimal(units: int, digits: int) -> Decimal:
    return Decimal(f"{units}e-{digits}")  # from text, because arithmetic would round to a context
