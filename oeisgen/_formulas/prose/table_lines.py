"""A sequence as one line of a table, as in "Column 2 of A007318" and "Column 2 is A000217"."""

import re
from fractions import Fraction

from oeisgen._formulas.patterns import any_of, in_any_case
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.tree import Expression, N, node, number

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_A_LINE = rf"""
    (?:the\s+)?
    (?: (?P<kind>column|row) \s+ (?:[a-z]\s*=\s*)? (?P<index>[0-9]{{1,3}})
      | (?P<ordinal>{"|".join(_ORDINALS)}) \s+ (?P<counted>column|row)
      | (?:main|principal) \s+ diagonal )
"""
_OTHER = r"(?P<other>A[0-9]{6}) (?= \s* (?:[.;,]|$) )"
_OF_ANOTHER = in_any_case(rf"""
    {_A_LINE} \s+ (?:of|in) \s+ (?:the\s+)?
    (?: (?:square\s+)? (?:triangle|array|table) \s+ (?:in\s+)? )? {_OTHER}
""")
_OF_THIS = in_any_case(rf"{_A_LINE} \s* (?: [:=] | {any_of('is, gives, equals')} ) \s* {_OTHER}")


def read_table_line(draft: Draft) -> bool:
    p = draft.parser
    if words := p.phrase(_OF_ANOTHER):
        draft.add(node("=", node("a", N), node(words["other"], *_cell(draft, words))))
    elif draft.topic.is_table and (words := p.phrase(_OF_THIS)):
        draft.add(node("=", node("a", *_cell(draft, words)), node(words["other"], N)))
    else:
        return False
    p.choices.guess("it does not say how the row, column or diagonal is numbered")
    return True


def _cell(draft: Draft, words: re.Match[str]) -> tuple[Expression, Expression]:
    """That of term n. A triangle's column may be numbered by its rows, or from its own start."""
    choices = draft.parser.choices
    if words["ordinal"]:
        fixed = _ORDINALS.index(words["ordinal"].lower()) + choices.pick("first line")
    else:
        fixed = int(words["index"] or 0)
    shifts = list(dict.fromkeys((0, fixed, 1, -1, fixed - 1)))
    shift = shifts[choices.pick("start of the line", len(shifts))]
    running = node("+", N, number(shift)) if shift else N
    kind = (words["kind"] or words["counted"] or "diagonal").lower()
    if kind == "diagonal":
        return running, running
    return (running, Fraction(fixed)) if kind == "column" else (Fraction(fixed), running)
