"""A program made a sequence: what its user has not said comes from its entry, or from habit."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._library.background import Background, background_of, offset_of_bfile
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.wishes import Wishes
from oeisgen._programs.habits import Loops, choose, habit_of, loops_over, number_in, takes_size
from oeisgen._programs.program import Columns, Function, Program, Reading, Shape
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.filter import Filter
from oeisgen._sequence.hooks import carried_by, carrying, definition_of
from oeisgen._sequence.method import IndexedRows
from oeisgen._sequence.tables import Array, Triangle

DRAFT = "Draft"

_TITLED = re.compile(r"(?:OEIS )?(A[0-9]{6})\b[\s:.,-]*")
_GENERIC_NAME = re.compile(r"[a-zA-Z]|a?gen|main")


class _Origin(NamedTuple):
    """What it was settled from, so that a command which finds more at hand can do it again."""

    program: Program
    wishes: Wishes
    background: Background | None


@dataclass(frozen=True)
class _Given(Recipe):
    """A run's workers and checkpoint see only the `base`."""

    name: str
    base: Recipe | Sequence
    wishes: Wishes
    description: tuple[tuple[str, Any], ...] = ()  # fields to replace
    origin: _Origin | None = field(default=None, compare=False)

    def essence(self) -> object:
        base = self.base.essence() if isinstance(self.base, Recipe) else self.base
        return base, self.wishes.start, self.wishes.among, self.wishes.search_to, self.wishes.prove

    def check_tools(self) -> None:
        for part in (self.base, self.wishes.among):
            if recipe := carried_by(part) if isinstance(part, Sequence) else part:
                recipe.check_tools()

    def definition(self) -> Definition:
        definition, fields = definition_of(self.base), dict(self.description)
        fields["notices"] = (*fields.get("notices", ()), *definition.description.notices)
        description = definition.description._replace(**fields)
        return self.wishes.applied_to(definition._replace(description=description))

    def __getstate__(self) -> object:
        return vars(replace(self, origin=None))  # a file's other functions need not travel


def settled(
    subject: Program | Sequence, wishes: Wishes, surroundings: Surroundings | None
) -> Sequence:
    """Without `surroundings`, no file is looked at."""
    wishes = wishes.checked()
    if isinstance(subject, Program):
        return _carried(_settle(_Origin(subject, wishes, None), surroundings))
    recipe = carried_by(subject)
    if isinstance(recipe, _Given) and (origin := recipe.origin):
        if origin.wishes.offset is not None:
            Wishes(offset=wishes.offset).applied_to(recipe.definition())
        background = origin.background if wishes.name is None else None
        origin = _Origin(origin.program, wishes.over(origin.wishes), background)
        return _carried(_settle(origin, surroundings))
    if not wishes.given:
        return subject
    return _carried(_Given(wishes.name or definition_of(subject).name, subject, wishes))


def named(sequence: Sequence, name: str, surroundings: Surroundings) -> Sequence:
    """The same under this name, unless its user has given it one or it has an A-number."""
    recipe = carried_by(sequence)
    is_wished = isinstance(recipe, _Given) and recipe.wishes.name is not None
    if is_wished or (is_a_number(sequence.name) and not is_a_number(name)):
        return sequence
    return settled(sequence, Wishes(name), surroundings)


def _carried(recipe: _Given) -> Sequence:
    definition, cls = recipe.definition(), Sequence
    if definition.first_candidate is not None:
        cls = Filter
    elif isinstance(definition.of_shape, IndexedRows):
        cls = Triangle
    elif definition.of_shape and definition.layout:
        cls = Array
    return carrying(cls, recipe)


def _settle(origin: _Origin, surroundings: Surroundings | None) -> _Given:
    program, wishes, background = origin
    if wishes.prove and not program.can_prove:
        raise UsageError("--prove cannot reach into a command or a list of terms")
    number = wishes.name if wishes.name and is_a_number(wishes.name) else _number_of(program)
    function, shape = choose(program, number, cast(Shape | None, wishes.shape))
    name = wishes.name or _name(program, function, surroundings and surroundings.name)
    if surroundings and name and not background:
        background = background_of(name, program.file, surroundings)
    if background and background.is_array and shape == "triangle" and not wishes.shape:
        shape = "array"
    loops = loops_over(function and function.name, program.printing)
    offset, notice = _offset(origin._replace(background=background), name, surroundings)
    if offset is None:
        offset, notice = _assumed_offset(program, shape, loops)
    reading = _reading(function, shape, offset, loops, wishes, background)
    notices = [notice] if notice else []
    if shape == "filter":
        wishes = _search_wishes(wishes, loops, background, notices)
    text = function.text if function and function.text else program.text
    description = {
        "title": _title(text) or (background.title if background else ""),
        "text": text,
        "file": program.file,
        "is_nameless": name is None,
        "program": program.listing,
        "notices": tuple(notices),
    }
    return _Given(
        name or DRAFT,
        program.make(name or DRAFT, reading),
        wishes._replace(offset=None, shape=None),
        tuple(description.items()),
        origin._replace(background=background),
    )


def _number_of(program: Program) -> str | None:
    titled = _TITLED.match(program.text)
    of_file = "" if program.is_in_passing else sequence_of_file(program.file or "") or ""
    return of_file if is_a_number(of_file) else titled[1] if titled else None


def _name(program: Program, function: Function | None, being_checked: str | None) -> str | None:
    """An A-number if there is any, or else a name that says more than a(n) or isok(k) does."""
    titled = _TITLED.match(function.text) if function else None
    of_function = number_in(function.name) if function else None
    if number := of_function or (titled and titled[1]) or _number_of(program) or being_checked:
        return number
    is_telling = function and function.name.isidentifier() and not _is_generic(function)
    if function and is_telling:
        return function.name
    if program.file is None or program.is_in_passing:
        return None
    stem = sequence_of_file(program.file) or os.path.splitext(os.path.basename(program.file))[0]
    word = re.sub(r"\W+", "_", stem)
    return word if word.isidentifier() else None


def _is_generic(function: Function) -> bool:
    is_habit = habit_of(function._replace(streams=False)) is not None
    return bool(_GENERIC_NAME.fullmatch(function.name)) or (is_habit and "_" not in function.name)


def _title(text: str) -> str:
    line = text.strip().partition("\n")[0].strip()
    return line[titled.end() :] if (titled := _TITLED.match(line)) else line


def _offset(
    origin: _Origin, name: str | None, surroundings: Surroundings | None
) -> tuple[int | None, str | None]:
    """With a notice, unless it is beyond doubt."""
    program, wishes, background = origin
    if program.listed_from is not None:
        if wishes.offset not in (None, program.listed_from):
            raise UsageError(f"the terms have indices of their own, from {program.listed_from}")
        return program.listed_from, None
    if wishes.offset is not None:
        return wishes.offset, None
    if background:
        return background.offset, None
    if surroundings is None:
        return None, None
    is_run = program.first_index and surroundings.may_run
    if is_run and program.first_index and (first := program.first_index()) is not None:
        return first, None
    if found := offset_of_bfile(name, program.file, surroundings):
        return found[0], f"n starts at {found[0]}, as in {found[1]}; --offset changes that."
    return None, None


def _assumed_offset(program: Program, shape: Shape, loops: Loops) -> tuple[int, str]:
    if loops.first is not None and shape not in ("filter", "stream" if program.functions else ""):
        offset, reason = loops.first, "as in the program's own loop"
    elif program.is_list:
        return 0, "The terms have no indices, so n starts at 0; --offset changes that."
    else:
        offset, reason = int(shape in ("term", "filter", "stream")), "as no offset is given"
    return offset, f"n starts at {offset}, {reason}; --offset changes that."


def _reading(
    function: Function | None,
    shape: Shape,
    offset: int,
    loops: Loops,
    wishes: Wishes,
    background: Background | None,
) -> Reading:
    # An entry's offset counts a table's terms, and its rows may be numbered otherwise.
    is_shifted = shape in ("triangle", "array") and wishes.offset is None
    first_row = loops.first if is_shifted and loops.first is not None else offset
    columns = loops.columns if loops.first in (None, first_row) else None
    return Reading(
        shape,
        function.name if function else None,
        offset,
        columns or Columns(first_row),
        first_row - offset,
        "rising" if background and background.is_rising else "falling",
        takes_size=bool(function and shape == "stream" and takes_size(function)),
    )


def _search_wishes(
    wishes: Wishes, loops: Loops, background: Background | None, notices: list[str]
) -> Wishes:
    if wishes.start is None and background and background.opening:
        wishes = wishes._replace(start=min(1, background.opening[0]))
    if wishes.among is None and loops.is_over_primes:
        from oeisgen._builtin.classics import A000040

        notices.append("The candidates are the primes, as in the program's own loop.")
        wishes = wishes._replace(among=A000040())
    return wishes
