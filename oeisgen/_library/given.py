"""A program or a formula made a sequence, with its name and whatever its user has wished."""

import os
import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from oeisgen._errors import UsageError
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._library.background import Background, background_of, offset_of_bfile
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.wishes import Wishes
from oeisgen._programs.program import Function, Program, Shape
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition, Recipe
from oeisgen._sequence.derived import Derived, is_pure
from oeisgen._sequence.filter import Filter
from oeisgen._sequence.hooks import carried_by, carrying, definition_of, home_of
from oeisgen._sequence.method import IndexedRows
from oeisgen._sequence.tables import Array, Triangle

DRAFT = "Draft"

_TITLED = re.compile(r"(?:OEIS )?(A[0-9]{6})\b[\s:.,-]*")
_GENERIC_NAME = re.compile(r"[a-zA-Z]|a?gen|main")


class Derivation(NamedTuple):
    """A recipe, and the fields of its description."""

    recipe: Recipe
    description: dict[str, Any]


class Derivable:
    """A formula. What it means depends on its offset, and on the sequences that it names."""

    def derivation(
        self,
        wishes: Wishes,
        background: Background | None,
        found_offset: tuple[int, str] | None,
        surroundings: Surroundings | None,
    ) -> Derivation:
        raise NotImplementedError


class _Origin(NamedTuple):
    """What it was settled from, so that a command which finds more at hand can do it again."""

    program: Program | Derivable
    wishes: Wishes
    background: Background | None
    derived: tuple[object, Derivation] | None = None  # a formula's, with all that it rests on
    surroundings: Surroundings | None = None  # in which the sequences that it names were found


@dataclass(frozen=True)
class _Given(Recipe):
    """A run's workers and checkpoint see only the `base`."""

    name: str
    base: Recipe | Sequence
    wishes: Wishes
    description: tuple[tuple[str, Any], ...] = ()  # fields to replace
    origin: _Origin | None = field(default=None, compare=False)

    @property
    def home(self) -> str:
        return home_of(self.base) if isinstance(self.base, Derived) else super().home

    @property
    def is_pure(self) -> bool:
        return is_pure(self.base) and self.wishes.among is None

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
    subject: Program | Derivable | Sequence, wishes: Wishes, surroundings: Surroundings | None
) -> Sequence:
    """Without `surroundings`, no file is looked at."""
    wishes = wishes.checked()
    if isinstance(subject, Program | Derivable):
        return _carried(_settle(_Origin(subject, wishes, None), surroundings))
    recipe = carried_by(subject)
    if isinstance(recipe, _Given) and (origin := recipe.origin):
        if origin.wishes.offset is not None:
            Wishes(offset=wishes.offset).applied_to(recipe.definition())
        background = origin.background if wishes.name is None else None
        origin = origin._replace(wishes=wishes.over(origin.wishes), background=background)
        return _carried(_settle(origin, surroundings))
    if isinstance(recipe, _Given) and isinstance(recipe.base, Sequence):
        subject, wishes = recipe.base, wishes.over(recipe.wishes)
    if not wishes.given:
        return subject
    wishes = _with_settled_candidates(wishes, surroundings)
    return _carried(_Given(wishes.name or definition_of(subject).name, subject, wishes))


def of_recipe(recipe: Recipe, **description: Any) -> Sequence:
    return _carried(_Given(recipe.name, recipe, Wishes(), tuple(description.items())))


def named(sequence: Sequence, name: str, surroundings: Surroundings) -> Sequence:
    """The same under this name, unless its user has given it one or it has an A-number."""
    recipe = carried_by(sequence)
    is_wished = isinstance(recipe, _Given) and recipe.wishes.name is not None
    if is_wished or (is_a_number(sequence.name) and not is_a_number(name)):
        return sequence
    return settled(sequence, Wishes(name), surroundings)


def candidates_of(sequence: Sequence) -> Sequence | None:
    """The very sequence that its user gave as `among`."""
    recipe = carried_by(sequence)
    return recipe.origin.wishes.among if isinstance(recipe, _Given) and recipe.origin else None


def _with_settled_candidates(wishes: Wishes, surroundings: Surroundings | None) -> Wishes:
    """Their entry tells where they begin. The files in use are not theirs, but the folders are."""
    if wishes.among is None or surroundings is None:
        return wishes
    folders = tuple(os.path.join(os.path.dirname(path), "") for path in surroundings.in_use)
    surroundings = surroundings._replace(in_use=folders, name=None)
    return wishes._replace(among=settled(wishes.among, Wishes(), surroundings))


def _carried(recipe: _Given) -> Sequence:
    definition, cls = recipe.definition(), Sequence
    if definition.first_candidate is not None:
        cls = Filter
    elif definition.layout and definition.layout.is_array:
        cls = Array
    elif definition.regular_layout or isinstance(definition.of_shape, IndexedRows):
        cls = Triangle
    return carrying(cls, recipe)


def _settle(origin: _Origin, surroundings: Surroundings | None) -> _Given:
    program, wishes, background, *_ = origin
    if isinstance(program, Derivable):
        return _settle_formula(program, origin, surroundings)
    from oeisgen._library.readings import Interpretation, chosen_from

    if wishes.prove and not program.can_prove:
        raise UsageError("--prove cannot reach into a command or a list of terms")
    number = wishes.name if wishes.name and is_a_number(wishes.name) else _number_of(program)
    chosen = chosen_from(program, number, cast(Shape | None, wishes.shape))
    function = chosen.function
    being_checked = surroundings.name if surroundings else None
    name = wishes.name or _name(program, function, being_checked)
    if being_checked and name and not is_a_number(name):  # a draft is of whatever file is checked
        name = being_checked
    if surroundings and name and not background:
        background = background_of(name, program.file, surroundings)
    meant = Interpretation(chosen, name, wishes, background, surroundings)
    text = function.text if function and function.text else program.text
    description = {
        "title": _title(text) or (background.title if background else ""),
        "text": text,
        "file": program.file,
        "is_nameless": name is None,
        "program": _listing(program, function),
        "notices": tuple(meant.notices),
    }
    return _Given(
        name or DRAFT,
        program.make(name or DRAFT, meant.reading),
        _with_settled_candidates(meant.wishes._replace(name=wishes.name and name), surroundings),
        tuple(description.items()),
        origin._replace(background=background),
    )


def _settle_formula(
    wording: Derivable, origin: _Origin, surroundings: Surroundings | None
) -> _Given:
    """It is read again only if more is known than before, since that may take seconds."""
    _, wishes, background, derived, _ = origin
    name = wishes.name
    if surroundings and surroundings.name and not (name and is_a_number(name)):
        name = surroundings.name
    found = None
    if surroundings and name and not background:
        background = background_of(name, None, surroundings)
        found = None if background else offset_of_bfile(name, None, surroundings)
    of_sources = origin.surroundings or surroundings
    basis = name, wishes.title, wishes.offset, wishes.shape, wishes.start, background, found
    if derived is None or derived[0] != basis:
        known = wishes._replace(name=name or DRAFT)
        derived = basis, wording.derivation(known, background, found, of_sources)
    recipe, description = derived[1]
    if wishes.shape in ("term", "filter", "stream"):
        Wishes(shape=wishes.shape).applied_to(recipe.definition())  # which refuses another shape
    left = wishes._replace(name=wishes.name and name, shape=None)
    return _Given(
        name or DRAFT,
        recipe,
        _with_settled_candidates(left, surroundings),
        (*description.items(), ("is_nameless", name is None)),
        origin._replace(background=background, derived=derived, surroundings=of_sources),
    )


def _listing(program: Program, function: Function | None) -> tuple[str, str] | None:
    """Of a Python file with several sequences, only the part that this one needs."""
    from oeisgen._programs.python_text import without_other_sequences

    listing = program.listing
    if listing and function and listing[0] == "Python" and len(program.functions) > 1:
        return "Python", without_other_sequences(listing[1], function.name)
    return listing


def _number_of(program: Program) -> str | None:
    titled = _TITLED.match(program.text)
    of_file = "" if program.is_in_passing else sequence_of_file(program.file or "") or ""
    return of_file if is_a_number(of_file) else titled[1] if titled else None


def _name(program: Program, function: Function | None, being_checked: str | None) -> str | None:
    """An A-number if there is any, or else a name that says more than a(n) or isok(k) does."""
    from oeisgen._programs.habits import number_in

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
    from oeisgen._programs.habits import habit_of

    is_habit = habit_of(function._replace(streams=False)) is not None
    return bool(_GENERIC_NAME.fullmatch(function.name)) or (is_habit and "_" not in function.name)


def _title(text: str) -> str:
    line = text.strip().partition("\n")[0].strip()
    return line[titled.end() :] if (titled := _TITLED.match(line)) else line
