"""`plot` and `plot_odds`. matplotlib is loaded only when one of them is called."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal

from oeisgen._errors import UsageError
from oeisgen._library.for_study import Studiable
from oeisgen._library.known_terms import AnyPath, Copies
from oeisgen._numbers.integers import as_integer, require_integer, to_decimal
from oeisgen._sequence.base import Sequence

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from oeisgen._plots.divisors import Divisor

Game = Literal["risk", "die", "dicewars"]

KINDS = ("auto", "pin", "scatter", "heat")
SCALES = ("auto", "linear", "log")
GAMES: tuple[Game, ...] = ("risk", "die", "dicewars")


def plot(
    source: Studiable | Iterable[Studiable] | Mapping[Any, Studiable],
    *others: Studiable,
    labels: Iterable[str] | None = None,
    per: Studiable | Callable[[int], object] | None = None,
    offset: int | None = None,
    n: int | None = None,
    count: int | None = None,
    rows: int | None = None,
    kind: Literal["auto", "pin", "scatter", "heat"] = "auto",
    scale: Literal["auto", "linear", "log"] = "auto",
    ax: "Axes | None" = None,
    oeisdata: AnyPath | None = None,
    cache: AnyPath | None = None,
) -> "Axes":
    """Plot a sequence, its name, a formula, a b-file, an entry or terms; return the Axes.

    A formula and bare terms start at n = `offset`, the terms by default at 0. The index of a pandas
    Series is n. The range ends with index `n`, with `count` terms, or with row `rows`.

    Several share one plot, with `labels` in its legend. They may also come as a list, as a dict by
    label, or as a DataFrame. `per` plots a(n)/per(n), for a formula such as "n*log(n)", a
    function of n, or another sequence.

    By default a table is a heat map, up to 200 terms are pins, and all else is a scatter plot.
    The figure is unknown to pyplot unless `ax` is given: save it with `axes.figure.savefig`.
    """
    from oeisgen._plots.drawing import draw
    from oeisgen._plots.samples import Range, take_samples
    from oeisgen._plots.subjects import labelled, subjects_of

    _require_choice("kind", kind, KINDS)
    _require_choice("scale", scale, SCALES)
    copies = Copies.at(cache, oeisdata)
    subjects = subjects_of((source, *others), offset, copies, rereads=per is not None)
    subjects = labelled(subjects, labels)
    check_kind(kind, len(subjects), per is not None)
    divisor = None if per is None else _divisor(per, copies)
    samples = take_samples(subjects, Range(n, count, rows), divisor, warnings.warn)
    return draw(ax, samples, kind, scale)


def plot_odds(
    game: Game,
    *,
    n: int | None = None,
    sides: int = 6,
    ax: "Axes | None" = None,
) -> "Axes":
    """The picture of a game, up to `n` defenders, totals or attack dice; return the Axes."""
    from oeisgen._plots.canvas import new_axes
    from oeisgen._plots.game_charts import DRAWERS

    _require_choice("game", game, GAMES)
    axes = ax or new_axes()[0]
    DRAWERS[game](axes, n, require_integer("sides", sides, 2, 1000))
    return axes


def check_kind(kind: str, count: int, is_ratio: bool) -> None:
    if kind == "heat" and (count > 1 or is_ratio):
        raise UsageError(
            "a heat map shows the terms of one table, and neither several nor a ratio; "
            "choose another kind"
        )


def _divisor(per: object, copies: Copies) -> "Divisor":
    from oeisgen._plots.divisors import Divisor
    from oeisgen._plots.subjects import subject_of

    if isinstance(per, str):
        return Divisor.of_formula(per, copies)
    if (constant := as_integer(per)) is not None:
        return Divisor.of_formula(to_decimal(constant), copies)
    if isinstance(per, float):
        raise UsageError(f'per takes no float; give the number as text, as in "{per!r}"')
    if callable(per) and not isinstance(per, type | Sequence):
        return Divisor.of_function(per)
    subject = subject_of(per, None, copies, rereads=True)
    return Divisor.of_sequence(subject.definition, subject.label)


def _require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
