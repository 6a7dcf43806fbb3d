"""The ways in which an entry's program may be meant to give its terms, the likeliest first."""

from collections.abc import Iterator
from itertools import pairwise, product, takewhile
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._programs.habits import (
    Loops,
    fits,
    habit_of,
    likely_shape,
    main_functions,
    number_in,
    takes_size,
)
from oeisgen._programs.loops import shown_in
from oeisgen._programs.program import Columns, Function, Program, Reading, Shape
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.layout import ReadingOrder

if TYPE_CHECKING:  # each child that runs a Python program loads this module, so it stays light
    from oeisgen._library.background import Background

_MOST_FUNCTIONS = 4
_MOST_LEFT_OUT = 2  # first terms that are there by convention, and that a loop does not print
_MOST_DIGITS = 10**5
_PRIME_PARAMETERS = (("p",), ("q",), ("P",))
_CORNERS = ((0, 0), (1, 1), (1, 0), (0, 1), (2, 1), (2, 0), (2, 2), (1, 2))  # a table's first n, k


class Subject(NamedTuple):
    """What the entry says."""

    name: str
    background: "Background"
    keywords: frozenset[str]
    size: int  # the number of known terms


class Attempt(NamedTuple):
    """If a sure one gives other terms, the program differs. Any other may be a wrong guess."""

    reading: Reading
    is_sure: bool
    start: int | None = None  # a filter's first candidate
    is_among_primes: bool = False
    remark: str = ""  # what was assumed
    unsure_tail: int = 0  # so many of its last terms may be spoilt by its precision
    shift: int = 0  # from the reading's indices to the entry's
    is_helper: bool = False  # its function is called by the main one

    @property
    def first(self) -> int:
        """The n of its first term, which may lie off the entry's offset."""
        return self.reading.offset + self.shift

    def definition(self, program: Program, name: str, search_to: int) -> Definition:
        definition = program.make(name, self.reading).definition()
        if self.reading.shape != "filter":
            return definition
        from oeisgen._builtin.classics import A000040

        among = definition_of(A000040()) if self.is_among_primes else None
        return definition._replace(start=self.start, among=among, search_to=search_to)


def attempts_at(program: Program, subject: Subject) -> list[Attempt]:
    """Its main functions go first, as they can reach further than its own printing does."""
    mains = main_functions(program, subject.name)
    others = [each for each in reversed(program.functions) if each not in mains]
    others = [each for each in others if number_in(each.name) in (None, subject.name)]
    attempts: list[Attempt] = []
    for function in mains[:_MOST_FUNCTIONS]:
        attempts += _of_function(function, program, subject, is_main=len(mains) == 1)
    if program.own_shapes:
        of_script = list(_of_script(program, subject))
        # A loop that prints a(n) itself leaves no room to renumber what it prints.
        attempts += of_script[:1] if _shows_terms_of(mains, program) else of_script
    for function in others[:_MOST_FUNCTIONS]:
        is_helper = any(function.name in main.calls for main in mains)
        for attempt in _of_function(function, program, subject, is_main=False):
            attempts.append(attempt._replace(is_helper=is_helper))
    distinct: dict[Attempt, Attempt] = {}
    for attempt in sorted(attempts, key=lambda attempt: not attempt.is_sure):
        distinct.setdefault(attempt._replace(is_sure=False, remark=""), attempt)
    return list(distinct.values())


def _shows_terms_of(mains: list[Function], program: Program) -> bool:
    if len(mains) != 1 or habit_of(mains[0]) != "term":
        return False
    shown = shown_in(program, mains[0], "term")
    return shown.loops.first is not None and not shown.is_otherwise


def _of_script(program: Program, subject: Subject) -> Iterator[Attempt]:
    offset = subject.background.offset
    reading = Reading("stream", None, offset, Columns(offset), heeds_indices=False)
    if "cons" in subject.keywords:
        reading = reading._replace(digits=min(subject.size, _MOST_DIGITS))
    yield from _of_stream(reading, subject, True, shown_in(program, None, "stream").loops.first)


def _of_stream(
    reading: Reading, subject: Subject, is_sure: bool, first: int | None = None
) -> Iterator[Attempt]:
    """Its terms have no indices, and a vector from a series lacks its leading zeros."""
    offset, opening = subject.background.offset, subject.background.opening
    tail = 2 if subject.keywords & {"cofr", "cons"} and not reading.digits else 0
    yield Attempt(reading, is_sure, unsure_tail=tail)
    zeros = len(list(takewhile(lambda term: term == 0, opening)))
    for n in (first, offset + zeros, *range(offset + 1, offset + 1 + max(zeros, _MOST_LEFT_OUT))):
        if n is not None and n != offset and n < offset + len(opening):
            remark = f"its first term is taken for a({n})"
            yield Attempt(reading._replace(offset=n), False, remark=remark, unsure_tail=tail)


def _of_function(
    function: Function, program: Program, subject: Subject, is_main: bool
) -> Iterator[Attempt]:
    habit = habit_of(function)
    offset, is_table = subject.background.offset, bool(subject.keywords & {"tabl", "tabf"})
    for shape in _shapes_of(function):
        reading = Reading(shape, function.name, offset, Columns(offset), heeds_indices=False)
        is_sure, loops = is_main and shape == habit, shown_in(program, function, shape).loops
        if shape == "term":
            yield from _of_term(reading, is_sure, loops)
        elif shape == "filter":
            takes_primes = function.required[:1] in _PRIME_PARAMETERS
            loops = loops._replace(is_over_primes=loops.is_over_primes or takes_primes)
            yield from _of_filter(reading, subject, is_sure, loops)
        elif shape == "stream":
            sized = reading._replace(takes_size=takes_size(function))
            yield from _of_stream(sized, subject, is_sure)
        elif shape == "row" and is_table:
            yield from _of_rows(reading, is_sure, loops)
        elif shape == "triangle":
            is_sure = is_main and habit is not None and "tabl" in subject.keywords
            yield from _of_table(reading, subject.background, is_sure, loops)


def _shapes_of(function: Function) -> list[Shape]:
    """Any table counts as a triangle here."""
    shapes: list[Shape] = ["term", "filter", "stream", "row", "triangle"]
    if function.streams:
        shapes = ["stream"]
    shapes.sort(key=lambda shape: shape != likely_shape(function))
    return [shape for shape in shapes if fits(function, shape)]


def _of_rows(reading: Reading, is_sure: bool, loops: Loops) -> Iterator[Attempt]:
    for first in (reading.offset, loops.first, 0, 1, 2):
        if first is not None:
            shift = reading.offset - first
            yield Attempt(reading._replace(offset=first), is_sure and not shift, shift=shift)


def _of_term(reading: Reading, is_sure: bool, loops: Loops) -> Iterator[Attempt]:
    yield Attempt(reading, is_sure)
    if loops.first is not None and loops.first > reading.offset:
        remark = f"from n = {loops.first} on, as in its own loop"
        yield Attempt(reading._replace(offset=loops.first), False, remark=remark)


def _of_filter(
    reading: Reading, subject: Subject, is_sure: bool, loops: Loops
) -> Iterator[Attempt]:
    from gmpy2 import is_prime

    terms = subject.background.opening
    if sum(term <= earlier for earlier, term in pairwise(terms)) > 1:  # one may be a misprint
        return
    yield Attempt(reading, is_sure, min(1, terms[0]))
    if loops.first is not None:
        yield Attempt(reading, False, loops.first, remark=f"from k = {loops.first} on")
    if terms[0] > 1:
        yield Attempt(reading, False, 2, remark="from k = 2 on")
    if loops.is_over_primes and all(is_prime(term) for term in terms if term.bit_length() < 1000):
        for start in dict.fromkeys((2, min(3, terms[0]))):
            yield Attempt(reading, False, start, is_among_primes=True, remark="on primes only")


def _of_table(
    reading: Reading, background: "Background", is_sure: bool, loops: Loops
) -> Iterator[Attempt]:
    """An entry does not say where n and k begin, nor which way its antidiagonals run."""
    offset = reading.offset
    corners = [(offset, offset), *_CORNERS]
    if loops.first is not None and loops.first_column is not None:
        corners.insert(0, (loops.first, loops.first_column))
    triangles = [
        reading._replace(columns=Columns(k, 1, k - n), shift=n - offset) for n, k in corners
    ]
    if loops.first is not None and loops.columns:
        triangles.insert(0, reading._replace(columns=loops.columns, shift=loops.first - offset))
    orders: tuple[ReadingOrder, ...] = "falling", "rising"
    arrays = [
        reading._replace(shape="array", columns=Columns(k), shift=n - offset, order=order)
        for (n, k), order in product(corners, orders[:: -1 if background.is_rising else 1])
    ]
    first, *others = [*arrays, *triangles] if background.is_array else [*triangles, *arrays]
    yield Attempt(first, is_sure)
    yield from (Attempt(other, False) for other in others)
