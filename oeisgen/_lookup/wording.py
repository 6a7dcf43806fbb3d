"""A relation in the notation of the OEIS, and in a few words."""

from collections.abc import Callable

from oeisgen._lookup.disguises import Side
from oeisgen._lookup.relations import IDENTITY, Affine, Given, Relation
from oeisgen._lookup.steps import SAME, UNSIGNED, Source
from oeisgen._numbers.integers import to_decimal


def formula_of(found: Relation, given: Given) -> str:
    """Remarks follow a semicolon."""
    ours = Source("a", given.offset + found.ours.unread)
    theirs = Source(found.entry.sequence, found.offset + found.theirs.unread)
    place = _place_at_0(found, ours)
    left, of_left = _expression(found.ours, ours, place)
    right, of_right = _expression(found.theirs, theirs, place + found.shift)
    formula = _with_signs(found, given, ours, theirs, place) or (
        f"{left} = {_changed(right, found.affine)}"
    )
    conditions, remarks = [], []
    if found.places.start or found.ours.unread or left not in ("a(n)", "abs(a(n))"):
        conditions.append(f"n >= {to_decimal(found.places.start - place)}")
    if found.wrong is not None:
        n, term = to_decimal(found.wrong - place), to_decimal(given.terms[found.wrong])
        expected = to_decimal(int(found.affine.of(found.entry.terms[found.wrong + found.shift])))
        conditions.append(f"n != {n}")
        remarks.append(f"a({n}) is {term}, where the entry gives {expected}")
    if found.ours.step.drops_zeros:
        remarks.append("the other terms are 0")
    formula += f" for {' and '.join(conditions)}" * bool(conditions)
    return "; ".join([formula, *of_left, *of_right, *remarks])


def disguise_of(found: Relation) -> str:
    ours, theirs, words = found.ours, found.theirs, []
    if ours.step.drops_signs or theirs.step.drops_signs or found.affine == Affine(-1):
        words.append("other signs")
    if ours.step.drops_zeros:
        words.append("zeros between")
    if theirs.step.is_transform:
        words.append(_title(theirs, "the entry"))
    if ours.step.is_transform:
        words.append(_title(ours, "the given terms"))
    if found.affine not in (IDENTITY, Affine(-1)):
        words.append("an affine change")
    if found.wrong is not None:
        words.append("one wrong term")
    return ", ".join(words) or "the same terms"


def _place_at_0(found: Relation, ours: Source) -> int:
    """The place in our list that n = 0 stands for. It is a(n) where a formula leaves a choice."""
    if (first_n := found.ours.step.first_n) is not None:
        return -first_n
    if found.theirs.step.formula and (first_n := found.theirs.step.first_n) is not None:
        return -first_n - found.shift
    if picks := found.ours.step.picks:
        return -((ours.first + picks.start) // picks.step)
    return -ours.first


def _expression(side: Side, source: Source, place: int) -> tuple[str, list[str]]:
    """For the term at the place n + `place`, with the remark that it needs."""
    step = side.step
    if step.formula is not None:
        return step.formula(source, place), []
    helper = Source("b", step.first_n or 0)
    start = f" from {source.name}({to_decimal(source.first)}) on" * step.is_from_a_first_term
    first = f", starting with b({helper.first})"
    return helper.term(place), [f"b = {_title(side, source.name)}{start}{first}"]


def _title(side: Side, name: str) -> str:
    title = side.step.title.format(name)
    is_proper = title.startswith(("Euler", "Moebius", "Dirichlet"))
    return title if is_proper else title[0].lower() + title[1:]


def _changed(expression: str, affine: Affine) -> str:
    if affine == IDENTITY:
        return expression
    factor, constant, divisor = affine
    is_simple = " " not in expression and "/" not in expression
    term = expression if is_simple else f"({expression})"
    term = term if abs(factor) == 1 else f"{to_decimal(abs(factor))}*{term}"
    if not constant:
        total = "-" * (factor < 0) + term
    elif factor < 0 < constant:
        total = f"{to_decimal(constant)} - {term}"
    else:
        sign = "+" if constant > 0 else "-"
        total = f"{'-' * (factor < 0)}{term} {sign} {to_decimal(abs(constant))}"
    if divisor == 1:
        return total
    return f"({total})/{to_decimal(divisor)}" if constant else f"{total}/{to_decimal(divisor)}"


def _with_signs(
    found: Relation, given: Given, ours: Source, theirs: Source, place: int
) -> str | None:
    """If the signs follow a rule, a formula that says more than one about absolute values."""
    steps = {found.ours.step, found.theirs.step}
    if UNSIGNED not in steps or steps - {SAME, UNSIGNED} or found.affine != IDENTITY:
        return None
    left, right = ours.term(place), theirs.term(place + found.shift)
    terms = [(i - place, given.terms[i], found.entry.terms[i + found.shift]) for i in found.places]
    rules: dict[str, Callable[[int, int], int]] = {
        "-{}": lambda n, y: -y,
        "(-1)^n*{}": lambda n, y: -y if n % 2 else y,
        "(-1)^(n+1)*{}": lambda n, y: y if n % 2 else -y,
        "abs({})": lambda n, y: abs(y),
        "-abs({})": lambda n, y: -abs(y),
    }
    for template, rule in rules.items():
        if all(x == rule(n, y) for n, x, y in terms):
            return f"{left} = {template.format(right)}"
    return None
