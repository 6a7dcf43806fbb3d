"""Lists as PARI, Mathematica, Maple and Python print them, and DATA lines. Nothing is evaluated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_lines import term_fault
from oeisgen._formats.decimals import exact_integer
from oeisgen._formats.text import quoted

# What a program puts before a list: "a := ", "a(n) = ", an A-number or DATA.
_LABEL = r"[ \t]*+(?:[A-Za-z_]\w*+(?:\(n\))? *+:?=|A[0-9]{6} ,|DATA\b:?)"
_WRAPPER = r"(?:(?:np\.|numpy\.)?array|Vec(?:small)?|Mat|List|Vector|Array|list|c)\("
_ELEMENT_TYPE = r"(?:BigInt|U?Int[0-9]++|Float64|Any)(?=\[)"  # as Julia prints it
_WHOLE = r"[-+\u2212]?[0-9]++(?:\.0*+)?+(?![0-9])"
OPENING = re.compile(rf"(?:{_LABEL})?[ \t]*+(?:{_WRAPPER}|{_ELEMENT_TYPE})?[\[{{(]|\s*+c\(")
LABELLED_TERMS = re.compile(rf"{_LABEL}\s*+[-+\u2212]?[0-9]++ *+,(?! *+[A-Za-z]{{3}})")
# Any words up to a colon are a label too, if what follows is plainly a list.
LABELLED_LIST = re.compile(
    r"\s*+(?![A-Za-z]\w*+[(\[]-?[0-9]++[)\]] *+:?=)[^\W\d](?:(?![0-9], ?-?[0-9])[^:=\n]){0,200}+"
    rf"(?::=?|=)[ \t]*+(?=[\[{{]\s*+{_WHOLE}|{_WHOLE}(?:,[ \t]*+(?:\n|$)"
    rf"|, *+{_WHOLE},|(?:[ \t]++{_WHOLE}){{2}}))"
)

_GROUPED = re.compile(r"[0-9][, \u00a0\u202f]0[0-9]{2}(?![0-9])")
_TYPED = re.compile(r"\b(?:mpz|fmpz|Integer|np\.u?int[0-9]+)\((-?[0-9]++)\)")
_QUOTED = re.compile(r"""(["'])(.*)\1""")  # JSON has only text for keys
_TOKEN = re.compile(
    r"(?P<line>\n)|(?P<mark>[\[\]{}(),;:]|->)|(?P<word>(?:[^\[\]{}(),;:\n-]|-(?!>))++)"
)
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
_MAX_DEPTH = 3


class Number(NamedTuple):
    line: int
    digits: str


Node = Number | list["Node"]


def parse_list(text: str, line: int, path: str, note: Tell) -> list[list[Number]]:
    """Rows of one number (a term) or two (an index and a term). The text begins on `line`."""
    items = _Parser(_tokens(text, line, path), path).items(closer=None, depth=0)
    if len(items) == 1 and isinstance(items[0], list):  # the outer brackets
        items = items[0]
    if all(isinstance(item, Number) for item in items):
        return [[item] for item in items if isinstance(item, Number)]
    rows = [_flat(item, line, path) for item in items]
    return pairs_or_rows(rows, line, path, note)


def pairs_or_rows(rows: list[list[Number]], line: int, path: str, note: Tell) -> list[list[Number]]:
    """Lists that all have two numbers are pairs, and ragged ones the rows of a triangle."""
    widths = {len(row) for row in rows}
    if widths <= {1} or widths == {2}:
        return rows
    if len(widths) == 1:
        reason = "the order in which to read a rectangular table is ambiguous; flatten it first"
        raise FormatError(path, line, reason)
    if sum(len(row) == 2 for row in rows) > len(rows) / 2:
        odd = next((row[0].line for row in rows if row and len(row) != 2), line)
        raise FormatError(path, odd, "among pairs of an index and a term, one item is no pair")
    note(f"The {len(rows)} inner lists were taken as the rows of a triangle.")
    if min(widths) > 1 and counts_up([row[0].digits for row in rows]):
        note("Warning: their first numbers count up; if those are row numbers, remove them.")
    elif len(rows) == 2 and len(rows[0]) > 1:
        note("Warning: if the two lists are different results, keep only one of them.")
    return [[number] for row in rows for number in row]


def counts_up(numbers: list[str]) -> bool:
    """As the numbers of rows do."""
    if not re.fullmatch(r"-?[0-9]{1,18}", numbers[0]):
        return False
    return all(number == str(n) for n, number in enumerate(numbers, int(numbers[0])))


def with_commas(text: str, line: int, path: str, separator: str | None) -> str:
    """A list with commas between its terms, whatever stood there."""
    if separator is None and (grouped := _grouped_number(text)):
        line += text.count("\n", 0, grouped.start())
        raise UsageError(
            f"{path}:{line}: the separator is ambiguous: {quoted(grouped[0])} may be part "
            "of one number with grouped digits; if it is not, give --separator"
        )
    if separator not in (None, " ") and not OPENING.match(text):
        return text.replace(separator or ",", ",")
    if "," in text:
        return text
    text = text if OPENING.match(text) else re.sub("[;|]", ",", text)
    return re.sub(r"""(?<=[0-9."])(?=\s++"?[-\u2212]?[0-9])""", ",", text)  # as numpy and R print


def _grouped_number(text: str) -> re.Match[str] | None:
    """No term begins with 0, and a list that puts a space after its commas does so throughout."""
    spaced = re.search(r"[0-9], [-0-9]", text)
    return _GROUPED.search(text) or (spaced and re.search(r"[0-9],[0-9]{3}(?![0-9])", text))


def _flat(node: Node, line: int, path: str) -> list[Number]:
    if isinstance(node, list):
        numbers = [each for each in node if isinstance(each, Number)]
        if len(numbers) == len(node):
            return numbers
    reason = "the list mixes numbers and lists, or is nested too deeply; flatten it first"
    raise FormatError(path, line, reason)


def _tokens(text: str, line: int, path: str) -> Iterator[tuple[int, str]]:
    label = re.match(rf"(?:{_LABEL})?[ \t]*+(?:{_ELEMENT_TYPE})?", text)
    text = _TYPED.sub(r"\1", text[label.end() if label else 0 :])
    if wrapper := re.match(_WRAPPER, text):
        text = re.sub(
            r"(?:, ?\s*+(?:dtype=\w++|shape=\([0-9, ]*+\)))*+\)\s*+$", "", text[wrapper.end() :]
        )
    text = text.rstrip().removesuffix(";").removesuffix(":").removesuffix("~").replace("=>", "->")
    for match in _TOKEN.finditer(text):
        if match["line"]:
            line += 1
        elif token := match[0].strip().removeprefix(">").strip().removesuffix("\\").strip():
            yield line, token


class _Parser:
    def __init__(self, tokens: Iterator[tuple[int, str]], path: str) -> None:
        self._tokens, self._path, self._line = tokens, path, 1

    def items(self, closer: str | None, depth: int) -> list[Node]:
        """The items up to `closer`; "a: b" and "a -> b" are pairs, and ";" ends a matrix row."""
        rows: list[Node] = []
        items: list[Node] = []
        mark = ","  # what stands before the next item; "" if nothing does
        for line, token in self._tokens:
            self._line = line
            if token == closer:
                break
            if token in (",", ";", ":", "->"):
                if mark:
                    raise self._error(f"a term is missing before {token!r}")
                if token == ";":
                    rows.append(items)
                    items = []
                mark = token
                continue
            item = self._item(token, depth)
            # A program that prints a list on each line puts no commas between them.
            if not mark and not (isinstance(item, list) and isinstance(items[-1], list)):
                raise self._error(f"a comma is missing before {quoted(token)}")
            items.append([items.pop(), item] if mark in (":", "->") else item)
            mark = ""
        else:
            if closer:
                raise self._error(f"the list ends without its {closer}, so it was cut off")
        if mark in (":", "->"):
            raise self._error(f"a term is missing after {mark!r}")
        return [*rows, items] if rows else items

    def _item(self, token: str, depth: int) -> Node:
        if token in _CLOSERS:
            if depth == _MAX_DEPTH:
                raise self._error("the list is nested too deeply; flatten it first")
            return self.items(_CLOSERS[token], depth + 1)
        in_quotes = _QUOTED.fullmatch(token)
        if (digits := exact_integer(in_quotes[2] if in_quotes else token)) is not None:
            return Number(self._line, digits)
        if re.search(r"\.\.\.|\u2026|<<|\+\+\+", token):
            raise self._error(
                f"{quoted(token)} stands for terms that were left out; print them all"
            )
        raise self._error(term_fault(token)[1])

    def _error(self, reason: str) -> FormatError:
        return FormatError(self._path, self._line, reason)
