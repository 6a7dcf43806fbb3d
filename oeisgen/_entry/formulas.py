"""The formulas that are to go into an entry: whether it has them already, and whether they hold."""

import os
import re
from collections.abc import Iterable

from oeisgen._errors import MismatchError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._library.known_terms import Copies
from oeisgen._numbers.integers import counted
from oeisgen._sequence.definition import Description

_LONGEST_SHOWN = 80  # characters
_SIGNATURE = re.compile(r" - _[^_]*_.*")
_BETWEEN_CLAUSES = re.compile(r";|,(?= *\w+\([^()]*\) *=)|\b(?:for|where|with|if)\b")
_BETWEEN_SIDES = re.compile(r"(?<![<>!])[=:](?![^(){}]*[)}])")


def as_lines(formulas: Iterable[object]) -> list[str]:
    """Each on one line, and with its full stop."""
    lines = []
    for formula in formulas:
        if not isinstance(formula, str) or not formula.strip():
            raise UsageError(f"a formula must be a text such as a(n) = n^2, not {formula!r}")
        line = " ".join(formula.split())
        lines.append(line if line.endswith(".") or _SIGNATURE.search(line) else f"{line}.")
    return list(dict.fromkeys(lines))


def declared_lines(description: Description) -> list[str]:
    lines = (line for formula in description.formulas for line in str(formula).splitlines())
    return [line for line in lines if line.strip()]


def is_signed(formula: str) -> bool:
    return _SIGNATURE.search(formula) is not None


def is_a_description(formula: str) -> bool:
    """One of a set, as "Numbers k such that" is. It is no equation, and goes among the comments."""
    return re.match(r"(?:Numbers|Primes|Integers)\b", formula) is not None


def shown(formula: str) -> str:
    """For a message: its beginning tells it from the others."""
    text = formula.removesuffix(".")
    return repr(text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}...")


def is_written_in(formula: str, entry: Entry) -> bool:
    return _bare(formula) in map(_bare, entry.texts("NCF"))


def is_said_in(formula: str, entry: Entry) -> bool:
    """Whether its main expression is there, perhaps with other letters or in another order."""
    sides = _BETWEEN_SIDES.split(max(_clauses(formula), key=len))
    ours = [_parts(each, entry) for each in sides[1:] or sides]
    clauses = (clause for line in entry.texts("NCF") for clause in _clauses(line))
    return any(_parts(each, entry) in ours for c in clauses for each in _BETWEEN_SIDES.split(c))


def _clauses(line: str) -> list[str]:
    return _BETWEEN_CLAUSES.split(_SIGNATURE.sub("", line))


def _bare(line: str) -> str:
    return "".join(_SIGNATURE.sub("", line).split()).rstrip(".")


def _parts(expression: str, entry: Entry) -> list[str]:
    expression = re.sub(rf"\b(?:[A-Za-z]|{re.escape(entry.sequence)})\(", "a(", expression)
    return sorted(re.split(r"[-+*]", re.sub(r"[\s()]", "", expression).rstrip(".,")))


def require_true(
    entry: Entry,
    given: list[str],
    own: list[str],
    bfile: str | None,
    copies: Copies,
    seconds: float,
    tell: Tell,
) -> None:
    """The `given` ones must hold. The sequence's `own` may also be beyond what can be tested."""
    if not (formulas := [*given, *own]):
        return
    from oeisgen._checks.formulas.lines import EntryToTest, outcomes_if_added

    folder = os.path.dirname(bfile or "") or os.curdir
    job = EntryToTest(entry, entry.terms, folder, bfile, copies, seconds)
    for formula, outcome in zip(formulas, outcomes_if_added(job, formulas), strict=True):
        words = f"formula {shown(formula)}"
        if outcome.verdict == "fails":
            raise MismatchError(f"{entry.sequence}: the {words} fails: {outcome.reason}")
        if outcome.verdict == "holds":
            tell(f"The {words} holds for {counted(outcome.tested, 'term')}.")
        elif formula in own:
            tell(f"The {words} cannot be tested on these terms: {outcome.reason}.")
        else:
            raise UsageError(
                f"the {words} cannot be tested: {outcome.reason}; "
                "if it is right as it stands, add it by hand"
            )
