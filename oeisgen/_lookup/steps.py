"""What may be done to terms before they are compared, and how a formula says it."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import islice, pairwise, takewhile
from math import isqrt
from operator import is_not
from typing import NamedTuple

from oeisgen._errors import DefinitionError
from oeisgen._lookup import MOST_TERMS
from oeisgen._numbers.integers import to_decimal
from oeisgen._sequence.layout import Layout
from oeisgen._transforms.table import TRANSFORMS


class Source(NamedTuple):
    """A sequence in a formula. Its terms are read from the index `first` on."""

    name: str
    first: int

    def at(self, shift: int, variable: str = "n") -> str:
        total = self.first + shift
        return variable + (f"{'+' if total > 0 else '-'}{to_decimal(abs(total))}" if total else "")

    def term(self, shift: int, variable: str = "n") -> str:
        """The one at the place `variable` + `shift`, counted from 0."""
        return f"{self.name}({self.at(shift, variable)})"


class Step(NamedTuple):
    """`function(terms, offset)` gives a new list, and `formula(source, c)` its term at place n + c.

    A formula with a `first_n` is written only for that numbering. Without a formula, the `title`
    stands for the list, which is then numbered from `first_n`.
    """

    name: str  # as the index stores it
    title: str
    function: Callable[[list[int], int], Iterable[int]]
    formula: Callable[[Source, int], str] | None = None
    first_n: int | None = None
    undone_by: str | None = None
    lead: int = 0  # by how many places the new list is shorter
    picks: range | None = None  # if it takes every so many terms: its start and its step
    is_transform: bool = True  # as opposed to a change of signs, or of the zeros between terms
    is_from_a_first_term: bool = False  # on which every new term depends
    gives_indices: bool = False  # which depend on the offset
    drops_signs: bool = False

    @property
    def drops_zeros(self) -> bool:
        return self.picks is not None and not self.is_transform

    def applied_to(self, terms: list[int], offset: int, most: int = MOST_TERMS) -> list[int]:
        """Empty if these terms have no such transform."""
        try:
            return list(islice(self.function(terms, offset), most)) if terms else []
        except DefinitionError:
            return []

    def least_next(self, terms: list[int], offset: int) -> int | None:
        """What these terms tell of the first term of the new list that they do not give."""
        if self.name == "complement":
            return terms[-1] + 1 if len(self.applied_to(terms, offset)) < MOST_TERMS else None
        return offset + len(terms) if self.gives_indices else None


@cache
def step_named(name: str) -> Step:
    """Such as "binomial", "column(2)" or "unsigned section(3,1)". KeyError if there is none."""
    if name.startswith("unsigned "):
        return _unsigned(name, step_named(name.removeprefix("unsigned ")))
    kind, *numbers = re.split("[(,]", name.removesuffix(")"))
    if kind == "section":
        return _section(name, *map(int, numbers))
    if kind in _OWN:
        return _OWN[kind]
    return _from_the_table(name, kind, *map(int, numbers))


def _from_the_table(name: str, kind: str, *numbers: int) -> Step:
    transform = TRANSFORMS[kind]
    function, title = transform.function, transform.title.format("{0}", *numbers or ["{0}"])
    if transform.kind == "of_rows":
        on_rows = partial(_of_triangle, function, numbers)
        return Step(name, f"{title} as a triangle", on_rows, partial(_OF_ROWS[kind], *numbers))
    if transform.kind == "whole":
        return _of_the_whole(name, kind, title)
    formula = partial(_RUNNING[kind], *numbers) if kind in _RUNNING else None
    first_n = numbers[0] if kind == "first_occurrence" else 1
    return Step(
        name,
        title,
        lambda terms, offset: function(terms, 0 if kind == "bisection" else offset, *numbers),
        formula,
        None if formula else first_n,
        _UNDOING.get(kind),
        lead=int(kind == "differences"),
        picks=range(numbers[0], MOST_TERMS, 2) if kind == "bisection" else None,
        gives_indices=kind in ("record_positions", "positions", "first_occurrence"),
    )


def _of_the_whole(name: str, kind: str, title: str) -> Step:
    """A transform of two sequences takes the same one twice."""
    transform, (first_n, template) = TRANSFORMS[kind], _WHOLE[kind]
    sources = 2 if transform.parameter == "SEQ" else 1
    skipped = 1 if kind == "euler" else 0  # the 1 that it puts in front
    return Step(
        name,
        title.replace("{0} and {0}", "{0} with itself"),
        lambda terms, offset: islice(transform.function(*[terms] * sources), skipped, None),
        partial(_from_template, template) if template else None,
        first_n,
        _UNDOING.get(kind),
        is_from_a_first_term=True,
    )


def _from_template(template: str, source: Source, shift: int) -> str:
    """In it, u(k) counts the source's terms from 0, and v(k) from 1."""
    return re.sub(
        r"\b([uv])\((.*?)\)", lambda each: source.term(-(each[1] == "v"), each[2]), template
    )


def _of_triangle(
    function: Callable[..., Iterable[int]], numbers: tuple[int, ...], terms: list[int], offset: int
) -> Iterable[int]:
    """A column or a diagonal also reaches into a last row that is incomplete."""
    rows = _rows(len(terms))
    cells = [*terms, *[None] * (rows[-1].stop - len(terms))]
    lines = function(map(cells.__getitem__, rows if numbers else rows[:-1]), _TRIANGLE, *numbers)
    return takewhile(partial(is_not, None), lines)


@cache
def _rows(count: int) -> list[slice]:
    """The whole ones of so many terms, and the next."""
    rows = map(_TRIANGLE.indices, range(_TRIANGLE.row_of(count) + 1))
    return [slice(row.start, row.stop) for row in rows]


def _cell(source: Source, row: int, column: int, variable: str = "") -> str:
    """In row n + `row`. It goes by the flat index, since dumps do not tell how T(n,k) is meant."""
    factors = [Source("", row).at(i) for i in (0, 1)]
    product = "*".join(each if each == "n" else f"({each})" for each in factors)
    return source.term(column, f"{product}/2{variable}")


def _section(name: str, step: int, remainder: int) -> Step:
    """For terms that have only zeros between them."""
    return Step(
        name,
        "{0} without the zeros between its terms",
        lambda terms, offset: terms[remainder::step],
        lambda u, c: u.term(step * c + remainder, f"{step}*n"),
        picks=range(remainder, MOST_TERMS, step),
        is_transform=False,
    )


def _unsigned(name: str, step: Step) -> Step:
    formula = step.formula
    return step._replace(
        name=name,
        title=f"{step.title} without signs",
        function=lambda terms, offset: map(abs, step.function(terms, offset)),
        formula=formula and (lambda u, c: f"abs({formula(u, c)})"),
        drops_signs=True,
    )


def _quotients(terms: list[int], offset: int) -> list[int]:
    pairs = list(pairwise(terms))
    is_exact = all(earlier and later % earlier == 0 for earlier, later in pairs)
    return [later // earlier for earlier, later in pairs] if is_exact else []


def _root(others: Callable[[list[int], int], int], terms: list[int], offset: int) -> list[int]:
    """The list whose convolution with itself is `terms`, if it begins with a positive integer.

    `others(root, n)` sums the products in term n of which the first term is no factor.
    """
    if terms[0] <= 0 or isqrt(terms[0]) ** 2 != terms[0]:
        return []
    root = [isqrt(terms[0])]
    for n in range(1, len(terms)):
        term, rest = divmod(terms[n] - others(root, n), 2 * root[0])
        if rest:
            return []
        root.append(term)
    return root


def _inner_products(root: list[int], n: int) -> int:
    return sum(root[k] * root[n - k] for k in range(1, n))


def _inner_divisor_products(root: list[int], place: int) -> int:
    n = place + 1
    return sum(root[d - 1] * root[n // d - 1] for d in range(2, n) if n % d == 0)


_TRIANGLE = Layout(0)
_RUNNING: dict[str, Callable[..., str]] = {
    "partial_sums": lambda u, c: f"Sum_{{k={u.first}..{u.at(c)}}} {u.name}(k)",
    "partial_products": lambda u, c: f"Product_{{k={u.first}..{u.at(c)}}} {u.name}(k)",
    "differences": lambda u, c: f"{u.term(c + 1)} - {u.term(c)}",
    "bisection": lambda r, u, c: u.term(2 * c + r, "2*n"),
}
_OF_ROWS: dict[str, Callable[..., str]] = {
    "row_sums": lambda u, c: f"Sum_{{k=0..{Source('', c).at(0)}}} {_cell(u, c, 0, '+k')}",
    "column": lambda k, u, c: _cell(u, c + k, k),
    "diagonal": lambda k, u, c: _cell(u, c + k + 1, -1 - k),
}
_WHOLE = {
    "binomial": (0, "Sum_{k=0..n} binomial(n,k)*u(k)"),
    "inverse_binomial": (0, "Sum_{k=0..n} (-1)^(n-k)*binomial(n,k)*u(k)"),
    "euler": (1, "[x^n] Product_{k=1..n} 1/(1 - x^k)^v(k)"),
    "inverse_euler": (1, None),
    "moebius": (1, "Sum_{d|n} mu(n/d)*v(d)"),
    "inverse_moebius": (1, "Sum_{d|n} v(d)"),
    "invert": (1, "[x^n] 1/(1 - Sum_{k=1..n} v(k)*x^k)"),
    "inverse_invert": (1, "-[x^n] 1/(1 + Sum_{k=1..n} v(k)*x^k)"),
    "convolution": (0, "Sum_{k=0..n} u(k)*u(n-k)"),
    "dirichlet": (1, "Sum_{d|n} v(d)*v(n/d)"),
}
_INVERTIBLE = ("binomial", "euler", "moebius", "invert")
_UNDOING = {
    "partial_sums": "differences",
    "differences": "partial_sums",
    **{kind: f"inverse_{kind}" for kind in _INVERTIBLE},
    **{f"inverse_{kind}": kind for kind in _INVERTIBLE},
}

SAME = Step("same", "{0}", lambda terms, offset: terms, Source.term, is_transform=False)
UNSIGNED = _unsigned("unsigned", SAME)
_OWN = {
    each.name: each
    for each in (
        SAME,
        UNSIGNED,
        Step("nonzero", "Nonzero terms of {0}", lambda terms, _: filter(None, terms), first_n=1),
        Step(
            "quotients",
            "Quotients of successive terms of {0}",
            _quotients,
            lambda u, c: f"{u.term(c + 1)}/{u.term(c)}",
            undone_by="partial_products",
            lead=1,
        ),
        Step(
            "convolution_root",
            "Convolution square root of {0}",
            partial(_root, _inner_products),
            first_n=0,
            undone_by="convolution",
            is_from_a_first_term=True,
        ),
        Step(
            "dirichlet_root",
            "Dirichlet square root of {0}",
            partial(_root, _inner_divisor_products),
            first_n=1,
            undone_by="dirichlet",
            is_from_a_first_term=True,
        ),
    )
}
