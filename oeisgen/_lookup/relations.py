"""A relation between given terms and an entry, tested exactly on all the terms that they share."""

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, log2
from typing import NamedTuple

from oeisgen._lookup import chance
from oeisgen._lookup.disguises import Side
from oeisgen._lookup.index_file import IndexedEntry
from oeisgen._lookup.steps import SAME, step_named

_UNUSUAL_OFFSET_BITS = 0.5
_PROBED = 50  # terms
_BEYOND_DATA = 10**1000


class Affine(NamedTuple):
    """y goes to (factor*y + constant)/divisor. The divisor is positive."""

    factor: int = 1
    constant: int = 0
    divisor: int = 1

    @classmethod
    def through(cls, points: list[tuple[int, int]]) -> "Affine | None":
        """From the first point (x, y) and the next with another y."""
        (x0, y0), others = points[0], (each for each in points if each[1] != points[0][1])
        x1, y1 = next(others, points[0])
        if x1 == x0:
            return None
        common = gcd(x1 - x0, y1 - y0) * (1 if y1 > y0 else -1)
        factor, divisor = (x1 - x0) // common, (y1 - y0) // common
        return cls(factor, divisor * x0 - factor * y0, divisor)

    def of(self, y: int) -> Fraction:
        return Fraction(self.factor * y + self.constant, self.divisor)

    @property
    def bits(self) -> float:
        return log2(abs(self.factor) * self.divisor * (abs(self.constant) + 1))


IDENTITY = Affine()


class Given:
    """The terms that are looked up, and what each step makes of them."""

    def __init__(self, terms: list[int], offset: int) -> None:
        self.terms, self.offset = terms, offset
        self._lists: dict[Side, list[int]] = {}
        self._bits: dict[int, float] = {}

    def after(self, side: Side) -> list[int]:
        """A list whose terms outgrow those of any DATA is not continued."""
        if side not in self._lists:
            terms = side.applied_to(self.terms[:_PROBED], self.offset)
            if len(self.terms) > _PROBED and max(map(abs, terms), default=0) < _BEYOND_DATA:
                terms = side.applied_to(self.terms, self.offset)
            self._lists[side] = terms
        return self._lists[side]

    def bits_in_first(self, count: int) -> float:
        if count not in self._bits:
            self._bits[count] = chance.bits_in(self.terms[:count])
        return self._bits[count]


class Relation(NamedTuple):
    """At each of these `places`, list `ours` has `affine` of what `theirs` has `shift` further on.

    The exception is the place `wrong`. `offset` is the entry's, be it known or assumed.
    """

    entry: IndexedEntry
    offset: int
    ours: Side
    theirs: Side
    shift: int
    places: range
    affine: Affine
    wrong: int | None

    @property
    def matched(self) -> int:
        return len(self.places) - (self.wrong is not None)

    @property
    def is_unchanged(self) -> bool:
        """The same terms, though perhaps shifted, and perhaps with a wrong one."""
        return self.ours.step is SAME and self.theirs.step is SAME and self.affine == IDENTITY

    @property
    def is_plain(self) -> bool:
        return self.is_unchanged and self.wrong is None


class Evidence(NamedTuple):
    """The bits that agree, and those that it takes to say which match this is."""

    bits: float
    cost: float


def relation(
    given: Given, entry: IndexedEntry, offset: int, ours: Side, theirs: Side, shift: int
) -> Relation | None:
    """None unless it holds on every common term, or on all but one where that is allowed."""
    xs, ys = given.after(ours), theirs.applied_to(entry.terms, offset)
    places = range(max(0, -shift), min(len(xs), len(ys) - shift))
    points = [(xs[i], ys[i + shift]) for i in places]
    near = None
    for affine in _likely_changes(points):
        factor, constant, divisor = affine
        pairs = zip(places, points, strict=True)
        misses = [i for i, (x, y) in pairs if divisor * x != factor * y + constant]
        if not misses:
            found = Relation(entry, offset, ours, theirs, shift, places, affine, None)
            return None if _ends_too_soon(found, given, ys) else found
        may_miss = ours.step is SAME and theirs.step is SAME and len(misses) == 1
        if may_miss and near is None and affine.of(ys[misses[0] + shift]).denominator == 1:
            near = Relation(entry, offset, ours, theirs, shift, places, affine, misses[0])
    return near if len(places) > 1 else None


def _ends_too_soon(found: Relation, given: Given, ys: list[int]) -> bool:
    """Whether one list goes on with a position, say, at which the other's source has none."""
    xs, end, affine = given.after(found.ours), found.places.stop, found.affine
    if end < len(xs):
        least = found.theirs.step.least_next(found.entry.terms, found.offset)
        y = Fraction(affine.divisor * xs[end] - affine.constant, affine.factor)
        return least is not None and y < least
    if end + found.shift < len(ys):
        least = found.ours.step.least_next(given.terms, given.offset)
        return least is not None and affine.of(ys[end + found.shift]) < least
    return False


def _likely_changes(points: list[tuple[int, int]]) -> Iterator[Affine]:
    """If one term is wrong, it is not at both ends."""
    if points:
        yield IDENTITY
        yield from filter(None, map(Affine.through, (points, points[::-1])))


def evidence(found: Relation, given: Given, entry_bits: float) -> Evidence:
    xs = given.after(found.ours)
    agreeing = [xs[i] for i in found.places if i != found.wrong]
    cost = entry_bits + chance.PLACE_BITS * log2(1 + abs(found.shift))
    cost += bits_of_sides(found.ours, found.theirs)
    if found.affine == IDENTITY:
        bits = chance.bits_in(agreeing)
    else:
        bits, cost = chance.bits_in_shape(agreeing), cost + chance.AFFINE_BITS
    # A part may look more surprising than the whole, whose habits show only over many terms.
    bits = min(bits, given.bits_in_first(len(given.terms)) * len(agreeing) / len(xs))
    if found.ours.step.is_transform:  # it cannot make more surprise than it was given
        read = -(-len(given.terms) * found.places.stop // len(xs))
        bits = min(bits, given.bits_in_first(read))
    if found.wrong is not None:
        cost += chance.WRONG_TERM_BITS + log2(len(found.places))
    if found.is_plain:  # or else 1, 2, 3, ... could never be found
        bits = max(bits, len(agreeing))
    return Evidence(bits, cost)


def bits_of_sides(ours: Side, theirs: Side) -> float:
    if ours.step.is_transform or theirs.step.is_transform:
        return chance.TRANSFORM_BITS + bool(ours.unread)
    drops_signs = ours.step.drops_signs or theirs.step.drops_signs
    return chance.SIGN_BITS * drops_signs + chance.ZERO_BITS * ours.step.drops_zeros


def clumsiness(found: Relation, given: Given) -> float:
    """Among relations that are equally true, the one with the least is told."""
    shift = found.shift + found.theirs.unread + found.offset - given.offset
    is_usual = found.offset == given.offset
    return found.affine.bits + bool(shift) + (0 if is_usual else _UNUSUAL_OFFSET_BITS)


def solved(found: Relation, given: Given) -> Relation:
    """The same fact with the transform on the entry's side, if it can be put so."""
    step = found.ours.step
    if step.undone_by is None or found.theirs.step is not SAME:
        return found
    undoing, forms = step_named(step.undone_by), []
    for unread in dict.fromkeys((max(0, found.shift - step.lead), max(0, found.shift), 0)):
        shift = found.shift - step.lead - unread - undoing.lead
        if undoing.first_n is not None and shift:
            continue
        ours, theirs = Side(SAME, found.ours.unread), Side(undoing, unread)
        form = relation(given, found.entry, found.offset, ours, theirs, shift)
        if form and form.matched >= found.matched and form.affine.bits <= found.affine.bits + 1:
            forms.append(form)
    best = min(forms, key=lambda form: (form.affine.bits, -form.matched), default=found)
    return found if step.formula and best.theirs.step.formula is None else best
