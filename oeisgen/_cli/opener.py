"""The options that go with SEQ, and the sequence that comes of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import Any, NamedTuple

import click

from oeisgen._cli.file_options import file_options
from oeisgen._cli.options import integer_option
from oeisgen._cli.printing import tell
from oeisgen._cli.sources import is_file, subject_of
from oeisgen._errors import UsageError
from oeisgen._formats.hints import Hints
from oeisgen._library.at_hand import listed_at_hand
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.registry import canonical_name, definition_for
from oeisgen._library.wishes import SHAPES, Wishes
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.listed import NOT_COMPUTED
from oeisgen._sequence.method import Independent
from oeisgen._sequence.streams import InBulk

_OF_GP = r"[;\\#]|\b(?:my|local|for\w*|while|vec\w+|is\w+|pol\w+|factor)\("

_OPTIONS = (
    click.option("--name", metavar="NAME", help="The sequence's A-number, or a draft's name."),
    click.option("--title", metavar="TEXT", help="Its title, which is the name in its entry."),
    integer_option(
        "--offset", metavar="N", help="The first index of a formula, a program or a list."
    ),
    click.option(
        "--shape",
        type=click.Choice(SHAPES, case_sensitive=False),
        metavar="SHAPE",
        help=f"What a program gives: {', '.join(SHAPES)}.",
    ),
    integer_option("--start", metavar="K", help="A filter's first candidate."),
    click.option("--among", metavar="SEQ", help="A filter tests only these increasing terms."),
    integer_option("--search-to", metavar="K", help="A filter's last candidate."),
    click.option("--prove", is_flag=True, help="Prove the probable primes above 2^64."),
    click.option(
        "--then",
        multiple=True,
        metavar="TRANSFORM",
        help='Apply a transform, such as partial-sums or "column(2)"; may be repeated.',
    ),
    click.option("--explain", is_flag=True, help="Tell by which method the terms are computed."),
)


def sequence_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them all as an `opener`."""

    @wraps(command)
    def with_opener(hints: Hints, **arguments: Any) -> Any:
        wishes = Wishes(*(arguments.pop(field) for field in Wishes._fields))
        copies = Copies.at(arguments.pop("cache"), arguments.pop("oeisdata"), is_for_command=True)
        plain = Opener(Wishes(), (), False, copies)
        among = None if wishes.among is None else plain.open(str(wishes.among))
        wishes = wishes._replace(among=among).checked()
        opener = Opener(wishes, arguments.pop("then"), arguments.pop("explain"), copies, hints)
        return command(opener=opener, **arguments)

    decorated: Callable[..., Any] = file_options(with_opener)
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


class Opener(NamedTuple):
    """The options that go with SEQ."""

    wishes: Wishes
    then: tuple[str, ...]
    explains: bool
    copies: Copies
    hints: Hints = Hints()

    @property
    def given(self) -> list[str]:
        """Those of them that were, as the user writes them."""
        names = [*self.wishes.given, *["then"] * bool(self.then), *["explain"] * self.explains]
        return [f"--{name.replace('_', '-')}" for name in (*names, *self.hints.given)]

    def for_one_of(self, arguments: Iterable[str], argument: str) -> "Opener":
        """Among several SEQ, the options for files are for those that are files."""
        is_for_others = self.hints.given and not is_file(argument) and any(map(is_file, arguments))
        return self._replace(hints=Hints()) if is_for_others else self

    def open(self, argument: str, *in_use: str | None) -> Sequence:
        """A program's entry is sought later, by `definition_for`, once all the files are known."""
        surroundings = Surroundings(self.copies, tuple(filter(None, in_use)))
        self._require_a_file(argument)
        subject = subject_of(argument, self.wishes, self.hints, surroundings)
        wishes = self._of_the_source
        if wishes.given or not isinstance(subject, Sequence):
            from oeisgen._library.given import Derivable, settled

            is_needed = self.then or isinstance(subject, Derivable)
            with _advising_gp(argument) if isinstance(subject, Derivable) else nullcontext():
                subject = settled(subject, wishes, surroundings if is_needed else None)
        return self._finished(subject, surroundings)

    def open_for_study(self, argument: str) -> Definition:
        """For a guess, a plot or a formula, to which an entry gives its listed terms.

        What was assumed is told here, as a formula is tested without a run.
        """
        from oeisgen._cli.listed_terms import terms_to_study

        surroundings, wishes, name = Surroundings(self.copies), self._of_the_source, None
        self._require_a_file(argument)
        listed: Sequence | None
        if is_file(argument):
            listed, name = terms_to_study(argument, wishes, self.hints, surroundings)
        elif (listed := listed_at_hand(argument, surroundings, wishes)) is not None:
            tell(f"{canonical_name(argument)} has no generator, so the DATA of its entry is taken.")
        sequence = self.open(argument) if listed is None else self._finished(listed, surroundings)
        definition = definition_for(sequence, surroundings if listed is None else None)
        for notice in definition.description.notices:
            if notice != NOT_COMPUTED:  # which nobody claims here
                tell(notice)
        if name and not self.then:
            definition = definition._replace(name=name)
        return definition.without_notices()

    def open_typed(self, terms: list[int], offset: int | None = None) -> Definition:
        """Terms on the command line, which begin with a(0) unless told otherwise."""
        from oeisgen._library.given import settled
        from oeisgen._programs.lists import listed_program

        self._require_a_file(None)
        program = listed_program(terms, (self.wishes.offset or 0) if offset is None else offset)
        listed = settled(program, self._of_the_source, None)
        return definition_of(self._finished(listed, Surroundings(self.copies))).without_notices()

    @property
    def _of_the_source(self) -> Wishes:
        """A name and a title are those of the last transform."""
        return self.wishes._replace(name=None, title=None) if self.then else self.wishes

    def _require_a_file(self, argument: str | None) -> None:
        if self.hints.given and not (argument and is_file(argument)):
            raise UsageError(f"--{self.hints.given[0]} is for a file of terms")

    def _finished(self, sequence: Sequence, surroundings: Surroundings) -> Sequence:
        if self.then:
            from oeisgen._library.given import settled
            from oeisgen._library.transforming import then

            plain = Opener(Wishes(), (), False, self.copies)
            for step in self.then:
                sequence = then(sequence, step, lambda other: plain._settled(other, surroundings))
            sequence = settled(sequence, Wishes(self.wishes.name, self.wishes.title), surroundings)
        if self.explains:
            tell(f"The terms are computed {_method_in_words(definition_of(sequence))}.")
        return sequence

    def _settled(self, argument: str, surroundings: Surroundings) -> Sequence:
        from oeisgen._library.given import settled

        return settled(self.open(argument, *surroundings.in_use), Wishes(), surroundings)


@contextmanager
def _advising_gp(formula: str) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        if re.match(r"\w+\([\w, ]*\) *=", formula) and re.search(_OF_GP, formula):
            raise UsageError(f'{error}; if that is PARI/GP, write "gp:{formula}"') from None
        raise


def _method_in_words(definition: Definition) -> str:
    if definition.facts.explain:
        return definition.facts.explain()
    if definition.description.is_listed:
        return "by no method: they are listed"
    owner = "its built-in method" if definition.description.is_built_in else "its own program"
    if isinstance(definition.method, Independent):
        return f"by {owner}, for one {definition.method.noun} at a time"
    return f"by {owner}, {'in bulk' if isinstance(definition.method, InBulk) else 'in order'}"
