"""The values of an expression: which variables it has, where they begin, and that it rises."""

from math import inf

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.tree import (
    Expression,
    Node,
    name_of,
    node,
    nodes_in,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.functions import CONSTANTS
from oeisgen._rules.forms import Form
from oeisgen._rules.intervals import Interval, rises
from oeisgen._rules.polynomials import polynomial, unknowns
from oeisgen._rules.reading.beginnings import least_n
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer

_MOST_EARLY = 1024  # values before it rises
_MOST_VARIABLES = 4
_LEAST = {"is_prime": 2, "is_positive": 1}


def form_rule(
    value: Expression,
    conditions: list[Expression],
    tests: list[Expression],
    has_any_sign: bool,
    standardizer: Standardizer,
    setting: Setting,
) -> Form:
    """With `has_any_sign`, the text calls its variables integers."""
    names = [name for name in symbols_in(value) if name not in CONSTANTS or name in ("i", "e")]
    if not 0 < len(names) <= _MOST_VARIABLES:
        raise UnreadError(f"a form has from 1 to {_MOST_VARIABLES} variables")
    value = standardizer.tree(value, names)
    conditions = [standardizer.tree(each, names) for each in conditions]
    conditions = [each for each in conditions if name_of(each) != "is_integer"]
    notices, lows = list[str](), dict[str, int]()
    quadratic = None if conditions else _definite(value, names)
    if quadratic and quadratic[1] and not setting.choices.pick("signs in a form"):
        notices.append(f"{' and '.join(names)} are taken to be any integers.")
        names = []
    for name in names:
        if (low := _stated_low(name, conditions)) is None and name in ("p", "q"):
            notices.append(f"{name} is taken to be any prime.")
            conditions.append(node("is_prime", Node(name)))
            low = _LEAST["is_prime"]
        elif low is None:
            if has_any_sign and setting.choices.is_strict and not quadratic:
                raise UnreadError(f'it is not known for a negative {name}; add "with {name} >= 0"')
            is_from_1 = node("prime", Node(name)) in nodes_in(value)
            low = 1 if is_from_1 else setting.choices.pick("least value in a form")
            notices.append(
                f'{name} is taken to start at {low}; "with {name} > {low}" changes that.'
            )
        lows[name] = low
    return Form(
        offset=setting.offset_or(1, 1)[0],
        scope=standardizer.scope(value, *conditions, *tests),
        notices=tuple(notices) if setting.choices.is_strict else (),
        value=value,
        lows=tuple(lows.items()),
        conditions=tuple(conditions),
        tests=tuple(tests),
        early=_early_values(value, lows),
        quadratic=None if lows else quadratic,
    )


def _stated_low(name: str, conditions: list[Expression]) -> int | None:
    own = [each for each in conditions if operands_of(each) == (Node(name),)]
    lows = [_LEAST.get(name_of(each)) for each in own] + [least_n(conditions, Node(name))]
    return max((low for low in lows if low is not None), default=None)


def _definite(value: Expression, names: list[str]) -> tuple[int, int, int] | None:
    if len(names) != 2 or (poly := polynomial(value, unknowns(names))) is None:
        return None
    coefficients = dict(poly.terms())
    found = [coefficients.pop(powers, 0) for powers in ((2, 0), (1, 1), (0, 2))]
    if coefficients or any(each != int(each) for each in found):
        return None
    a, b, c = map(int, found)
    return (a, b, c) if a > 0 and b * b < 4 * a * c else None


def _early_values(value: Expression, lows: dict[str, int]) -> int:
    """Without a proof that it rises, a later value might belong among the earlier terms."""
    early = 0
    while early <= (_MOST_EARLY if len(lows) == 1 else 0):
        ranges = {name: Interval(low + early, inf) for name, low in lows.items()}
        if all(rises(value, name, ranges) for name in lows):
            return early
        early = 2 * early or 1
    raise UnreadError("its values are not known to rise with each variable, so they have no order")
