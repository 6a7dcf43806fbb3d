"""Where the terms of a file begin, and whether the text above them may hold one."""

import re

from oeisgen._errors import FormatError
from oeisgen._findings import Tell
from oeisgen._formats.bfile_lines import INVISIBLE, MINUS_SIGNS
from oeisgen._formats.decimals import NUMBER
from oeisgen._formats.lists import LABELLED_LIST, LABELLED_TERMS, OPENING
from oeisgen._formats.rows import ROW_LABEL
from oeisgen._formats.text import Line, quoted
from oeisgen._numbers.integers import from_decimal, to_decimal

SEPARATORS = "\t;,|:="
TERM_NAME = re.compile(r"^\s*+([A-Za-z]\w*+)[(\[](-?[0-9]++)[)\]] *+:?=")  # as in a(5) = 6

_LONGEST = 5000  # characters of a heading that are searched
_IF_A_TERM = "if that is a term, every index is wrong"
# Text that stands for a lost term must never pass for a title.
_LOST = re.compile(
    r"[-+$]?(nan|(complex)?inf(inity)?|z?oo|none|null|na|n/a|true|false|indeterminate|undefined"
    r"|fail(ed)?|missing|nothing|overflow|err(or|:\d+))",
    re.IGNORECASE,
)
_GAVE_UP = re.compile(r"(?i)\$?aborted|timed? ?out")  # which may also close a run
# Such as #N/A or #NUM!, in any language: a lost term, and no comment.
_SPREADSHEET_ERROR = re.compile(r"\s*+#(?!A[0-9]{6})[^\sa-z,;]++\s*+($|[,;])")
# A date, a title that begins with a count, or Julia's "5-element Vector{BigInt}:".
_NUMBERED_TITLE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}.*|[0-9]++(?: ++[^\W\d]{2,}+){2,}+.*"
    r"|[0-9]++(?:-[a-z]++|[x\u00d7][0-9]++) [A-Za-z].*"
)
_SEVERAL_TERMS = re.compile(r"[0-9], ?-?[0-9]++,(?: ?-?[0-9]|\s*+$)|[(\[{]-?[0-9]++[)\]}]\s*+$")
_GIVES = r"(?:[:=>]|\s-\s|\b(?:is|are|gives|equals|found|value|terms?|result))"
_ENDS_IN_A_NUMBER = re.compile(rf"(?:[\s:=>,;\u2026]|\.\.\.){NUMBER}$")
_ENDS_IN_A_TERM = re.compile(
    rf"(?:(?<![0-9]){_GIVES}\s*+{NUMBER}(?:[\s,;]++{NUMBER})*+|(?:\s{NUMBER}){{3}})$", re.IGNORECASE
)
_ENDS_IN_A_SETTING = re.compile(
    r"\b(?:[b-w]|offset|count|limit|bound|n?max\w*+|length|size|seed|base|date|year|version"
    rf"|parameters?|(?:number|no\.) of \w++) *+<?[:=] *+{NUMBER}(?:[\s,]++{NUMBER})*+$",
    re.IGNORECASE,
)
_IS_A_RANGE = re.compile(r"(?i)\b(?:range|interval|bounds|[nk])\b")
_ENDS_IN_A_PAIR = re.compile(rf"[\s:=]{NUMBER}[\s,]++{NUMBER}$")


def is_comment(text: str) -> bool:
    return text.lstrip().startswith("#") and not _SPREADSHEET_ERROR.match(text)


def is_lost_term(text: str) -> bool:
    return bool(_LOST.fullmatch(_first_cell(text)) or _SPREADSHEET_ERROR.match(text))


def has_content(text: str) -> bool:
    return bool(text.strip(f'{SEPARATORS}"{INVISIBLE} \u00a0').strip())


def plain(text: str) -> str:
    """Programs print "a(5) = 6" and "5 -> 6" for a pair."""
    text = TERM_NAME.sub(r"\2=", text.translate(MINUS_SIGNS).strip(INVISIBLE))
    return text.replace("->", "=").replace("=>", "=")


def begins_table(text: str) -> bool:
    """Whether a line belongs to a table, and is no title or header."""
    first = _first_cell(text)
    if _NUMBERED_TITLE.fullmatch(first):
        return False
    if has_content(text) and not re.search(r"[^\W\d_]", text):  # a heading has a letter
        return not re.fullmatch(r"[-=_*+|: \t]{3,}", text)  # or else is a ruled line
    return bool(
        re.match(r"[-+'$]?[\d?.#]", first) or _LOST.fullmatch(first) or _GAVE_UP.fullmatch(first)
    )


def begins_data(text: str) -> bool:
    """The same for any layout."""
    text = text.translate(MINUS_SIGNS)
    has_number = re.search(r"[\[{(]\s*+($|[\"']?[-0-9]|f?mpz|np\.)", text)
    labelled = LABELLED_TERMS.match(text) or LABELLED_LIST.match(text) or ROW_LABEL.match(text)
    return bool((OPENING.match(text) and has_number) or labelled) or begins_table(text)


def heading_or_term(path: str, line: Line) -> FormatError:
    advice = "remove the label before its terms, or delete the line if it has none"
    return FormatError(path, line[0], f"{quoted(line[1])} may be a heading or a term; {advice}")


def refuse_listed_terms(path: str, heading: Line) -> None:
    if _SEVERAL_TERMS.search(plain(heading[1])):
        raise heading_or_term(path, heading)


def refuse_earlier_row(path: str, heading: Line, indices: list[str]) -> None:
    """A heading that gives a number for the index before the first may be a spoilt row."""
    first, *others = map(from_decimal, indices[:2])
    before = to_decimal(first + 1 if others and others[0] < first else first - 1)
    text = heading[1][-_LONGEST:].translate(MINUS_SIGNS).rstrip()
    row = rf"(?<![\w.-]){before}(?:[\s,;|)\]\"]++|(?![0-9.])\D*{_GIVES}\s*+)-?[0-9]"
    is_lone_list = not others and first not in (0, 1) and _ENDS_IN_A_PAIR.search(text)
    if re.search(row, text) or is_lone_list:
        raise heading_or_term(path, heading)


def refuse_earlier_term(path: str, heading: Line, note: Tell) -> None:
    """Without indices, only its wording tells whether the last heading ends in the first term."""
    text = heading[1][-_LONGEST:].translate(MINUS_SIGNS).rstrip(",;\t\"' ")
    if LABELLED_LIST.match(text) and text.endswith(("]", "}")) and not _IS_A_RANGE.search(text):
        raise heading_or_term(path, heading)
    if not _ENDS_IN_A_NUMBER.search(text):
        if re.match(r"\s*+-?[0-9]++ (?!terms|values|numbers|rows)", text):
            note(f"Warning: line {heading[0]} begins with a number; {_IF_A_TERM}.")
        return
    if _ENDS_IN_A_TERM.search(text) and not _ENDS_IN_A_SETTING.search(text):
        raise heading_or_term(path, heading)
    note(f"Warning: line {heading[0]} ends in a number; {_IF_A_TERM}.")


def _first_cell(text: str) -> str:
    cells = re.split(f"[{SEPARATORS}]", plain(text).replace('"', ""))
    return next((cell.strip() for cell in cells if cell.strip()), "")
