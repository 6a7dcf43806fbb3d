from collections.abc import Callable, Mapping
from fractions import Fraction

import click

from oeisgen._cli import odds_arguments
from oeisgen._cli.odds_layout import as_csv, as_grid, as_json, chances_text
from oeisgen._cli.options import Decorated, debug_option, format_option, integer_option
from oeisgen._cli.printing import show, tell
from oeisgen._numbers.integers import readable, require_integer
from oeisgen._odds import tables as odds
from oeisgen._odds.games import Dicewars, Die, Game, Risk
from oeisgen.models._risk_methods import fewest_attackers
from oeisgen.models._risk_rules import Rules

_MAX_RISK_SIDES, _MAX_DICEWARS_SIDES = 10**100, 10**6
_WHO_COUNTS = "Attackers are the armies that fight: the one left at home is not counted."


def _digits(ctx: click.Context, param: click.Parameter, value: int) -> int:
    return require_integer("digits", value, 0, odds.MAX_DIGITS)


def _output_options(function: Decorated) -> Decorated:
    for option in (
        debug_option,
        format_option("text", "csv", "json"),
        click.option("--exact", is_flag=True, help="Give every fraction, however long."),
        click.option("--digits", default=2, callback=_digits, help="Decimal places; 2 by default."),
    ):
        function = option(function)
    return function


def _range_argument(
    name: str, metavar: str, required: bool = True
) -> Callable[[Decorated], Decorated]:
    return click.argument(name, metavar=metavar, required=required, callback=odds_arguments.numbers)


_sides_option = integer_option("--sides", metavar="N", help="Sides of each die; 6 by default.")


@click.group()
def command() -> None:
    """Give the odds in Risk, Dicewars and die sums.

    Any number may be a range (1..10, or 100..1000..100 with a step) or a list (1,2,5).

    \b
    Examples:
      oeisgen odds risk 10 8 --survivors
      oeisgen odds risk --needed 90% 1..10
      oeisgen odds risk 853414373 10^9 --digits 28
      oeisgen odds dicewars 1..8 1..8
      oeisgen odds die 6 1..12 --format csv
    """


@command.command()
@_range_argument("first", "[ATTACKERS]", required=False)
@_range_argument("second", "DEFENDERS", required=False)
@click.option("--survivors", is_flag=True, help="Add the armies that each side can expect to keep.")
@click.option(
    "--needed",
    metavar="CHANCE",
    multiple=True,
    callback=odds_arguments.chances,
    help="Find the fewest attackers for a chance such as 90%; give only DEFENDERS.",
)
@_sides_option
@integer_option(
    "--attack-dice", metavar="N", help="The most that the attacker rolls; 3 by default."
)
@integer_option("--defense-dice", metavar="N", help="The most for the defender; 2 by default.")
@_output_options
def risk(
    first: list[int] | None,
    second: list[int] | None,
    survivors: bool,
    needed: dict[str, Fraction],
    digits: int,
    exact: bool,
    form: str,
    **dice: int | None,
) -> None:
    """The chance that the attackers win a battle fought to the end.

    ATTACKERS are the armies that fight, without the one left at home.
    """
    rules = Rules.checked(*Rules(**{name: n for name, n in dice.items() if n is not None}))
    require_integer("sides", rules.sides, limit=_MAX_RISK_SIDES)
    game, header = Risk(rules), {**rules._asdict(), "note": _WHO_COUNTS}
    if needed:
        if first is None or second or survivors or exact:
            raise click.UsageError("--needed takes DEFENDERS alone, without --survivors or --exact")
        _show_needed(game, first, needed, header, form)
        return
    if first is None or second is None:
        raise click.UsageError("give ATTACKERS and DEFENDERS, or --needed CHANCE and DEFENDERS")
    cases = odds.all_cases(game, first, second)
    means = odds.survivor_columns(game, cases, digits) if survivors else {}
    columns = odds.chance_columns(game, cases, digits, exact) | means
    subject = f"{_armies(first[0], 'attacker')} against {_armies(second[0], 'defender')}"
    _show(game, header, columns, form, lambda: chances_text(subject, columns, exact))


@command.command()
@_range_argument("attackers", "ATTACKERS")
@_range_argument("defenders", "DEFENDERS")
@_sides_option
@_output_options
def dicewars(
    attackers: list[int],
    defenders: list[int],
    sides: int | None,
    digits: int,
    exact: bool,
    form: str,
) -> None:
    """The chance that the attacker's dice total more than the defender's."""
    sides = require_integer("sides", 6 if sides is None else sides, 2, _MAX_DICEWARS_SIDES)
    game = Dicewars(sides)
    columns = odds.chance_columns(game, odds.all_cases(game, attackers, defenders), digits, exact)
    subject = f"{attackers[0]} {'die' if attackers[0] == 1 else 'dice'} against {defenders[0]}"
    header = {"sides": game.sides, "note": "The attacker needs the greater total; a tie loses."}
    _show(game, header, columns, form, lambda: chances_text(subject, columns, exact))


@command.command()
@_range_argument("sides", "SIDES")
@_range_argument("totals", "[TOTAL]", required=False)
@_output_options
def die(sides: list[int], totals: list[int] | None, digits: int, exact: bool, form: str) -> None:
    """The chance that a die's running total is ever TOTAL.

    Without TOTAL, this is the likeliest total above SIDES.
    """
    game = Die()
    cases = odds.all_cases(game, sides, totals) if totals else odds.peak_cases(game, sides)
    columns = odds.chance_columns(game, cases, digits, exact)
    limit = "2/(sides + 1)"
    if len(sides) == 1:
        chance = Fraction(2, sides[0] + 1)
        limit = f"{odds.percent_text(chance, digits)} ({chance})"
    peak = "" if totals else "No other total above the number of sides is as likely. "
    header = {"note": f"{peak}For large totals the chance tends to {limit}."}
    subject = f"The running total of a die with {sides[0]} sides hits {cases[0][1]}"
    _show(game, header, columns, form, lambda: chances_text(subject, columns, exact))


def _show_needed(
    game: Risk,
    defenders: list[int],
    chances: dict[str, Fraction],
    header: Mapping[str, object],
    form: str,
) -> None:
    odds.all_cases(game, [1], defenders)
    needed = {text: fewest_attackers(game.rules, chances[text], defenders) for text in chances}
    rows = [(d, text, needed[text][i]) for i, d in enumerate(defenders) for text in chances]
    columns: odds.Columns = {
        "defenders": [d for d, _, _ in rows],
        "chance": [text for _, text, _ in rows],
        "attackers": [attackers for _, _, attackers in rows],
    }

    def as_text() -> str:
        if len(rows) > 1:
            return (
                f"The fewest attackers with at least this chance\n{as_grid(columns, 'attackers')}"
            )
        d, text, attackers = rows[0]
        return (
            f"A chance of at least {text} against {_armies(d, 'defender')} takes "
            f"{_armies(attackers, 'attacker')}, or {attackers + 1} armies in the territory."
        )

    _show(game, header, columns, form, as_text)


def _armies(count: int, noun: str) -> str:
    return f"{readable(count)} {noun}{'' if count == 1 else 's'}"


def _show(
    game: Game,
    header: Mapping[str, object],
    columns: odds.Columns,
    form: str,
    as_text: Callable[[], str],
) -> None:
    if form == "json":
        show(as_json({"game": game.name, **header}, columns))
    elif form == "csv":
        show(as_csv(columns))
        tell(str(header["note"]))
    else:
        show(f"{as_text()}\n{header['note']}")
