"""The argument SEQ in all its forms."""

import os
import re
from typing import TYPE_CHECKING

from oeisgen._errors import UsageError
from oeisgen._formats.hints import Hints
from oeisgen._library.at_hand import sequence_at_hand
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
    OF_A_FORMULA,
    canonical_name,
    find,
)
from oeisgen._library.wishes import Wishes
from oeisgen._sequence.base import Sequence

if TYPE_CHECKING:
    from oeisgen._library.derived import Wording
    from oeisgen._programs.program import Program

_GP_FILE = re.compile(r"(.+\.gp)(?::(\w*))?", re.IGNORECASE | re.DOTALL)
_OTHER_LANGUAGE = re.compile(r".+\.(c|cc|cpp|rs|go|java|jl|hs|js|pl|rb|sh|sage|ipynb|exe)")
_PREFIXES = ("gp:", "exec:")


def is_a_name(argument: str) -> bool:
    """As opposed to a program or a file."""
    if not argument.startswith(_PREFIXES) and (match := IN_A_FILE.fullmatch(argument)):
        return _has_class(*match.groups())
    return not (_is_program(argument) or is_file(argument) or _is_formula(argument))


def is_a_file_or_program(argument: str) -> bool:
    """Where anything else is an expression, as n/2 and 1.5 are. A file named n is not meant."""
    has_suffix = re.fullmatch(r"[^=^*+!(]*[^\s.]\.[A-Za-z]{2,4}", argument) is not None
    is_there = os.path.isfile(argument) and re.search(r"[./\\]", argument) is not None
    return argument == "-" or has_suffix or is_there or _is_program(argument)


def subject_of(
    argument: str, wishes: Wishes, hints: Hints, surroundings: Surroundings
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
    if not hints.given and (entry := entry_in(argument, wishes.name)):
        from oeisgen._library.derived import of_entry

        return of_entry(entry, argument, surroundings)
    return terms_in(argument, wishes, hints, surroundings.copies)


def _refuse_a_likely_slip(argument: str) -> None:
    if argument.startswith(_PREFIXES):
        return
    if os.path.isfile(argument):
        if _OTHER_LANGUAGE.fullmatch(argument) and is_file(argument):
            raise UsageError(
                f"{argument} is neither Python, PARI/GP nor a list of terms; a command that prints "
                'terms is given as in "exec:./search {start} {stop}"'
            )
    elif re.fullmatch(r"[-0-9\s]*[0-9][,\s]+[-0-9][-0-9,\s]*", argument):
        raise UsageError(
            "terms are read from a file, or from a pipe, as in `echo 1,2,3 | oeisgen guess -`"
        )


def _has_class(path: str, name: str | None) -> bool:
    """Also if it is a class that the name was surely meant for."""
    if not name:
        refuse_a_script(path)
    module = run_file(path)
    value = getattr(module, name or "", None)
    if name and callable(value):  # as a sequence is too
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
    return OF_A_FORMULA.search(re.sub(r"^[A-Za-z]:\\", "", argument)) is not None


def is_file(argument: str) -> bool:
    """One with terms in it."""
    if _is_program(argument) or _is_formula(argument):
        return False
    if argument == "-" or (os.path.exists(argument) and not os.path.isdir(argument)):
        return find(canonical_name(argument)) is None
    return re.search(r"[./\\]", argument) is not None
