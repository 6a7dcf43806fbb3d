"""Single terms in a line of an example: "a(3) = 11", "T(4,2) = 6" and "G.f. = 1 + 3*x + ..."."""

import re
from collections.abc import Iterator
from itertools import product

from oeisgen._numbers.integers import brief, from_decimal

_LONGEST_LINE = 10_000  # characters
_NUMBER = re.compile(r" *(-?[0-9]+) *")
_GROUPED = re.compile(r" *(-?[0-9]{1,3}(?:[, ][0-9]{3})+)")
_TERM = re.compile(r"([aTA])\( *(-?[0-9]{1,9}) *(?:, *([0-9]{1,9}) *)?\)")
# A term begins a claim at the start of a clause, and not within an expression.
_CLAIM = re.compile(rf"(?:^ *|[.,;:] +|(?<=[A-Za-z]{{2}}) +|(?<![\w)])\()(?={_TERM.pattern} *=)")
_SIDE = re.compile(
    r"(?:[^=,;:.()\[\]{}A-Za-z]|\.[0-9]|[A-Za-z]\w*\(.*?\)|[A-Za-z]\b|\([^a-z=]*?\))*"
)
_WITHOUT_END = re.compile(r"\.\.|[(\[{]\S|(?:times|million|billion|choose|mod|plus|minus|or|to)\b")
_NOT_ASSERTED = re.compile(
    r"(?i)\b(would|could|cannot|can't|impossible|if|suppos\w+|assum\w+|try|tried|instead"
    r"|base|binary|ternary|hexadecimal|modulo)\b"
)
_SERIES = re.compile(r" *(?:O\.g\.f\.|G\.f\.)[ :=]+(?:[A-Z]\([xz]\) *= *)?(.*?)\+? *\.\.\.")
_MONOMIAL = re.compile(r" *([-+]?) *([0-9]*)\*?(?:([xz])(?:\^([0-9]{1,6}))?)? *")
_FIRST_COLUMNS = (0, 1, 2)
_MOST_WRONG = 2  # coefficients; with more, the series is likely to be another one


def term_faults(text: str, offset: int, terms: list[int], keywords: list[str]) -> Iterator[str]:
    if len(text) > _LONGEST_LINE or "cons" in keywords or _NOT_ASSERTED.search(text):
        return
    for claim in _CLAIM.finditer(text):
        sides = _sides(text, claim.end())
        values = [from_decimal(plain[1]) for side in sides if (plain := _NUMBER.fullmatch(side))]
        for term in filter(None, (_TERM.fullmatch(side.strip()) for side in sides)):
            known = _named_terms(term, offset, terms, keywords)
            if values and known and set(known).isdisjoint(values):
                yield f"says {term[0]} = {brief(values[0])}, but DATA has {brief(known[0])}"


def series_faults(text: str, offset: int, terms: list[int]) -> Iterator[str]:
    series = _SERIES.match(text[:_LONGEST_LINE])
    coefficients = _coefficients(series[1]) if series else {}
    last = min(max(coefficients, default=offset - 1), offset + len(terms) - 1)
    indices = range(max(offset, 0), last + 1)
    wrong = [n for n in indices if coefficients.get(n, 0) != terms[n - offset]]
    if wrong and len(wrong) <= _MOST_WRONG and len(coefficients) > 2 * len(wrong) + 1:
        given, term = coefficients.get(wrong[0], 0), terms[wrong[0] - offset]
        yield f"has the coefficient {brief(given)} where DATA has a({wrong[0]}) = {brief(term)}"


def _sides(text: str, position: int) -> list[str]:
    """Those of the chain of equations that begins here. One that words go on with is left out."""
    sides = []
    while side := _SIDE.match(text, position):
        grouped, position = _GROUPED.match(text, position), side.end()
        sides += [re.sub("[, ]", "", grouped[1])] if grouped else []
        is_whole = side[0][-1:] in " " or not text[position : position + 1].isalpha()
        if is_whole and not _WITHOUT_END.match(text, position):
            sides.append(side[0])
        if not text.startswith("=", position):
            break
        position += 1
    return sides


def _named_terms(
    term: re.Match[str], offset: int, terms: list[int], keywords: list[str]
) -> list[int]:
    """A cell may lie in several places, as the entry does not say how it is laid out."""
    n = int(term[2])
    if term[3] is None:
        is_known = term[1] == "a" and 0 <= n - offset < len(terms) and "tabf" not in keywords
        return [terms[n - offset]] if is_known else []
    k, places = int(term[3]), list[int]()
    for first_row, first_column in product((offset, 0, 1), (offset, *_FIRST_COLUMNS)):
        row, column = n - first_row, k - first_column
        if 0 <= column <= row:
            places.append(row * (row + 1) // 2 + column)
        if min(row, column) >= 0:
            start = (row + column) * (row + column + 1) // 2
            places += start + row, start + column
    is_known = "tabl" in keywords and k <= n and bool(places) and places[0] < len(terms)
    return [terms[place] for place in places if place < len(terms)] if is_known else []


def _coefficients(polynomial: str) -> dict[int, int]:
    """By exponent; none unless it is a plain sum of monomials."""
    coefficients = {}
    for text in re.split(r"(?<=\S) *(?=[-+])", polynomial.strip()):
        monomial = _MONOMIAL.fullmatch(text)
        if monomial is None or not (monomial[2] or monomial[3]):
            return {}
        sign, digits, variable, exponent = monomial.groups()
        size = from_decimal(digits or "1")
        coefficients[int(exponent or 1) if variable else 0] = -size if sign == "-" else size
    return coefficients
