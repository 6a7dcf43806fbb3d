"""The argument SEQ in all its forms, and the options that go with it."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from oeisgen._cli.options import integer_option
from oeisgen._cli.printing import tell
from oeisgen._errors import UsageError
from oeisgen._library.at_hand import listed_at_hand, sequence_at_hand
from oeisgen._library.known_terms import Copies, Surroundings
from oeisgen._library.loading import (
    classes_in,
    instances_in,
    is_sequence_class,
    refuse_a_script,
    run_file,
)
from oeisgen._library.registry import (
    IN_A_FILE,
    canonical_name,
    definition_for,
    find,
)
from oeisgen._library.wishes import SHAPES, Wishes
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.hooks import definition_of
from oeisgen._sequence.listed import NOT_COMPUTED
from oeisgen._sequence.method import Independent
from oeisgen._sequence.streams import InBulk

if TYPE_CHECKING:
    from oeisgen._library.derived import Wording
    from oeisgen._programs.program import Program

_GP_FILE = re.compile(r"(.+\.gp)(?::(\w*))?", re.IGNORECASE | re.DOTALL)
_OTHER_LANGUAGE = re.compile(r".+\.(c|cc|cpp|rs|go|java|jl|hs|js|pl|rb|sh|sage|ipynb|exe)")
_OF_GP = r"[;\\#]|\b(?:my|local|for\w*|while|vec\w+|is\w+|pol\w+|factor)\("
_PREFIXES = ("gp:", "exec:")
_FORMS = """\b
SEQ is one of:
  A390860, mine.py:Idea           a known sequence, or a class in a file
  "a(n) = Sum_{d|n} d*phi(d)"     a formula, as an entry writes it
  A057660.seq, A057660            an entry in a file or at hand, by its name or formulas
  mine.py:a                       a Python function or generator function
  prog.gp, prog.gp:isok           PARI/GP, which runs in your gp
  "gp:a(n) = sigma(n)"            the same, without a file
  "exec:./search {start} {stop}"  any program that prints terms
  b123456.txt                     listed terms, in any file that convert reads"""

_OPTIONS = (
    click.option("--name", metavar="NAME", help="The sequence's A-number, or a draft's name."),
    click.option("--title", metavar="TEXT", help="Its title."),
    integer_option(
        "--offset", metavar="N", help="The first index of a formula, a program or a list."
    ),
    click.option(
        "--shape",
        type=click.Choice(SHAPES, case_sensitive=False),
        help="What a program gives, if its function's name does not tell.",
    ),
    integer_option("--start", metavar="K", help="A filter's first candidate."),
    click.option("--among", metavar="SEQ", help="A filter tests only these increasing terms."),
    integer_option("--search-to", metavar="K", help="A filter's last candidate."),
    click.option("--prove", is_flag=True, help="Prove the probable primes above 2^64."),
    click.option(
        "--then",
        multiple=True,
        metavar="TRANSFORM",
        help='Such as partial-sums or "column(2)"; may be repeated.',
    ),
    click.option("--explain", is_flag=True, help="Tell by which method the terms are computed."),
)


def sequence_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them all as an `opener`, and its help ends with the forms of SEQ."""

    @wraps(command)
    def with_opener(**arguments: Any) -> Any:
        wishes = Wishes(*(arguments.pop(field) for field in Wishes._fields))
        copies = Copies.at(arguments.pop("cache"), arguments.pop("oeisdata"), is_for_command=True)
        plain = Opener(Wishes(), (), False, copies)
        among = None if wishes.among is None else plain.open(str(wishes.among))
        wishes = wishes._replace(among=among).checked()
        opener = Opener(wishes, arguments.pop("then"), arguments.pop("explain"), copies)
        return command(opener=opener, **arguments)

    with_opener.__doc__ = f"{command.__doc__}\n    " + _FORMS.replace("\n", "\n    ")
    decorated: Callable[..., Any] = with_opener
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


class Opener(NamedTuple):
    """The options that go with SEQ."""

    wishes: Wishes
    then: tuple[str, ...]
    explains: bool
    copies: Copies

    @property
    def given(self) -> list[str]:
        """Those of them that were, as the user writes them."""
        names = [*self.wishes.given, *["then"] * bool(self.then), *["explain"] * self.explains]
        return [f"--{name.replace('_', '-')}" for name in names]

    def open(self, argument: str, *in_use: str | None) -> Sequence:
        """A program's entry is sought later, by `definition_for`, once all the files are known."""
        surroundings = Surroundings(self.copies, tuple(filter(None, in_use)))
        subject, wishes = _subject(argument, self.wishes, surroundings), self._of_the_source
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
        listed: Sequence | None
        if _is_file(argument):
            listed, name = terms_to_study(argument, wishes, surroundings)
        elif (listed := listed_at_hand(argument, surroundings, wishes)) is not None:
            tell(f"{canonical_name(argument)} has no generator, so the DATA of its entry is taken.")
        sequence = self.open(argument) if listed is None else self._finished(listed, surroundings)
        definition = definition_for(sequence, surroundings if listed is None else None)
        for notice in definition.description.notices:
            if notice != NOT_COMPUTED:  # which nobody claims here
                tell(notice)
        return definition.without_notices()._replace(
            name=name if name and not self.then else definition.name
        )

    @property
    def _of_the_source(self) -> Wishes:
        """A name and a title are those of the last transform."""
        return self.wishes._replace(name=None, title=None) if self.then else self.wishes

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


def is_a_name(argument: str) -> bool:
    """As opposed to a program or a file."""
    if not argument.startswith(_PREFIXES) and (match := IN_A_FILE.fullmatch(argument)):
        return _has_class(*match.groups())
    return not (_is_program(argument) or _is_file(argument) or _is_formula(argument))


def _subject(
    argument: str, wishes: Wishes, surroundings: Surroundings
) -> "Sequence | Program | Wording":
    _refuse_a_likely_slip(argument)
    if _is_formula(argument):
        from oeisgen._library.derived import Wording

        return Wording(argument)
    if is_a_name(argument):
        return sequence_at_hand(argument, surroundings)
    from oeisgen._cli.listed_terms import entry_in, terms_in
    from oeisgen._library.program_files import gp_file, in_python_file

    if argument.startswith("gp:"):
        from oeisgen._programs.gp.program import gp_program

        return gp_program(argument.removeprefix("gp:"), None, None, os.getcwd())
    if argument.startswith("exec:"):
        from oeisgen._programs.executable import command_words, executable

        return executable(command_words(argument.removeprefix("exec:")), os.getcwd())
    if match := IN_A_FILE.fullmatch(argument):
        return in_python_file(match[1], match[2] or None)
    if match := _GP_FILE.fullmatch(argument):
        return gp_file(match[1], match[2] or None)
    if entry := entry_in(argument, wishes.name):
        from oeisgen._library.derived import of_entry

        return of_entry(entry, argument, surroundings)
    return terms_in(argument, wishes.offset)


def _refuse_a_likely_slip(argument: str) -> None:
    if argument.startswith(_PREFIXES):
        return
    if os.path.isfile(argument):
        if _OTHER_LANGUAGE.fullmatch(argument) and _is_file(argument):
            raise UsageError(
                f"{argument} is neither Python, PARI/GP nor a list of terms; a command that prints "
                'terms is given as in "exec:./search {start} {stop}"'
            )
    elif re.fullmatch(r"[-0-9\s]*[0-9][,\s]+[-0-9][-0-9,\s]*", argument):
        raise UsageError("terms are read from a file, or from standard input if FILE is -")


def _has_class(path: str, name: str | None) -> bool:
    """Also if it is a class that the name was surely meant for."""
    if not name:
        refuse_a_script(path)
    module = run_file(path)
    value = getattr(module, name or "", None)
    if name and (callable(value) or isinstance(value, Sequence)):
        return is_sequence_class(value)
    is_instance = any(each.name == name for each in instances_in(module).values())
    return bool(classes_in(module)) and not is_instance


def _is_program(argument: str) -> bool:
    in_a_file = IN_A_FILE.fullmatch(argument) or _GP_FILE.fullmatch(argument)
    return bool(in_a_file) or argument.startswith(_PREFIXES)


def _is_formula(argument: str) -> bool:
    """A path may have spaces and brackets too, but one that is missing ends in its suffix."""
    if argument.startswith(_PREFIXES) or os.path.exists(argument) or _is_program(argument):
        return False
    if re.search(r"[^\s.]\.[A-Za-z]{2,4}$", argument) and "=" not in argument:
        return False
    return re.search(r"[=^*+!(:]|\S\s+\S", re.sub(r"^[A-Za-z]:\\", "", argument)) is not None


def _is_file(argument: str) -> bool:
    """One with terms in it."""
    if _is_program(argument) or _is_formula(argument):
        return False
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return find(canonical_name(argument)) is None
    return re.search(r"[./\\]", argument) is not None
