"""A table's cells may be numbered in several ways, but not against what its entry says."""

import re

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.patterns import regex
from oeisgen._formulas.terms import Table, Terms, without_sums

AS_AN_ARRAY = "only if the triangle is read as an array, by antidiagonals"

_OF_AN_ARRAY = regex(r"(?i:array|square|rectang|diagonal)|\bA\(")


def forbidden_numbering(subject: Terms, text: str, picks: dict[str, int]) -> str | None:
    """How these picks number the cells, if the name or the custom of the OEIS rules that out."""
    if "tabl" not in subject.keywords or not picks.get(f"layout of {subject.name}"):
        return None
    table, usual = Table(subject, Choices(picks)), Table(subject, Choices())
    if table.is_array and not usual.is_array:
        is_triangle = "triang" in subject.title.lower()
        if is_triangle and not _OF_AN_ARRAY.search(f"{subject.title} {text}"):
            return AS_AN_ARRAY
    if table.is_array != usual.is_array or _stated_start("[km]", text) == table.first_column:
        return None
    starts = {"n": table.first_row, "[km]": table.first_column}
    is_against_name = any(
        _stated_start(letter, subject.title) not in (None, start)
        for letter, start in starts.items()
    )
    is_right_of_diagonal = table.first_column > max(table.first_row, usual.first_column)
    if is_against_name or (is_right_of_diagonal and not table.is_array):
        return with_first_cell(table)
    return None


def with_first_cell(table: Table) -> str:
    cell = f"T({table.first_row}, {table.first_column})"
    return f"with the indices shifted, so that the first cell is {cell}"


def _stated_start(letter: str, text: str) -> int | None:
    """As in "k >= 1" and "1 <= k"."""
    bound = re.search(rf"\b{letter} *>= *([0-9])|([0-9]) *<= *{letter}\b", without_sums(text))
    return int(bound[1] or bound[2]) if bound else None
