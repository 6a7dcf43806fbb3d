"""The argument SEQ in all its forms, and the options that go with it."""

import os
import re
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from oeisgen._cli.options import integer_option
from oeisgen._cli.printing import tell
from oeisgen._errors import UnknownSequenceError, UsageError
from oeisgen._library.known_terms import Surroundings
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
    get,
)
from oeisgen._library.wishes import SHAPES, Wishes
from oeisgen._sequence.base import Sequence
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.listed import NOT_COMPUTED

if TYPE_CHECKING:
    from oeisgen._programs.program import Program

_GP_FILE = re.compile(r"(.+\.gp)(?::(\w*))?", re.IGNORECASE | re.DOTALL)
_OTHER_LANGUAGE = re.compile(r".+\.(c|cc|cpp|rs|go|java|jl|hs|js|pl|rb|sh|sage|ipynb|exe)")
_PREFIXES = ("gp:", "exec:")
_FORMS = """\b
SEQ is one of:
  A390860, mine.py:Idea           a known sequence, or a class in a file
  mine.py:a                       a Python function or generator function
  prog.gp, prog.gp:isok           PARI/GP, which runs in your gp
  "gp:a(n) = sigma(n)"            the same, without a file
  "exec:./search {start} {stop}"  any program that prints terms
  b123456.txt                     listed terms, in any file that convert reads"""

_OPTIONS = (
    click.option("--name", metavar="NAME", help="The sequence's A-number, or a draft's name."),
    click.option("--title", metavar="TEXT", help="Its title."),
    integer_option("--offset", metavar="N", help="The first index of a program or a list."),
    click.option(
        "--shape",
        type=click.Choice(SHAPES, case_sensitive=False),
        help="What a program gives, if its function's name does not tell.",
    ),
    integer_option("--start", metavar="K", help="A filter's first candidate."),
    click.option("--among", metavar="SEQ", help="A filter tests only these increasing terms."),
    integer_option("--search-to", metavar="K", help="A filter's last candidate."),
    click.option("--prove", is_flag=True, help="Prove the probable primes above 2^64."),
)


def sequence_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The command gets them all as `wishes`, and its help ends with the forms of SEQ."""

    @wraps(command)
    def with_wishes(**arguments: Any) -> Any:
        wishes = Wishes(*(arguments.pop(field) for field in Wishes._fields))
        among = None if wishes.among is None else open_sequence(str(wishes.among), Wishes())
        return command(wishes=wishes._replace(among=among).checked(), **arguments)

    with_wishes.__doc__ = f"{command.__doc__}\n    " + _FORMS.replace("\n", "\n    ")
    decorated: Callable[..., Any] = with_wishes
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def open_sequence(argument: str, wishes: Wishes) -> Sequence:
    """No entry is looked for yet: `definition_for` does that, once it knows the files in use."""
    subject = _subject(argument, wishes)
    if isinstance(subject, Sequence) and not wishes.given:
        return subject
    from oeisgen._library.given import settled

    return settled(subject, wishes, None)


def open_for_study(argument: str, wishes: Wishes, surroundings: Surroundings) -> Definition:
    """For a guess, a plot or a formula, to which an entry gives its listed terms.

    What was assumed is told here, as a formula is tested without a run.
    """
    definition = _to_study(argument, wishes, surroundings)
    for notice in definition.description.notices:
        if notice != NOT_COMPUTED:  # which nobody claims here
            tell(notice)
    return definition.without_notices()


def _to_study(argument: str, wishes: Wishes, surroundings: Surroundings) -> Definition:
    from oeisgen._cli.listed_terms import terms_of_entry, terms_to_study

    if _is_file(argument):
        return terms_to_study(argument, wishes, surroundings)
    try:
        return definition_for(open_sequence(argument, wishes), surroundings)
    except UnknownSequenceError:
        if listed := terms_of_entry(canonical_name(argument), wishes, surroundings):
            return listed
        raise


def is_a_name(argument: str) -> bool:
    """As opposed to a program or a file."""
    if not argument.startswith(_PREFIXES) and (match := IN_A_FILE.fullmatch(argument)):
        return _has_class(*match.groups())
    return not (_is_program(argument) or _is_file(argument))


def _subject(argument: str, wishes: Wishes) -> "Sequence | Program":
    _refuse_a_likely_slip(argument)
    if is_a_name(argument):
        return get(argument)
    from oeisgen._cli.listed_terms import terms_in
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
    return terms_in(argument, wishes.offset, takes_entry=False)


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
    elif re.match(r"\w+\([\w, ]*\) *=", argument):
        raise UsageError(f'if that is PARI/GP, write "gp:{argument}"')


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


def _is_file(argument: str) -> bool:
    """One with terms in it."""
    if _is_program(argument):
        return False
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return find(canonical_name(argument)) is None
    return re.search(r"[./\\]", argument) is not None
