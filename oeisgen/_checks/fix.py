"""Repairs that cannot change a term."""

from collections.abc import Iterator

from oeisgen._errors import FormatError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import scan_bfile
from oeisgen._formats.entry_reader import entry_form
from oeisgen._formats.text import Text, head_of, open_text
from oeisgen._output import open_output

_TEXT_HABITS = {"bom", "encoding", "line-ending"}
_BFILE_HABITS = _TEXT_HABITS.union(
    ("final-newline", "whitespace", "number-form", "inline-comment", "continued-term")
)


def fix_file(path: str, findings: list[Finding], *, is_entry: bool) -> list[str]:
    """Rewrite a file atomically, and return the codes repaired.

    A b-file is left alone if any line of it cannot be read for certain.
    """
    habits = _TEXT_HABITS if is_entry else _BFILE_HABITS
    codes = sorted({finding.code for finding in findings if finding.code in habits})
    if not codes or (is_entry and entry_form(head_of(path)) != "internal"):
        return []
    try:
        with open_output(path) as write, open_text(path) as source:
            for text in _entry_text(source) if is_entry else _bfile_text(source, path):
                write(text.encode("utf-8", "surrogateescape"))
    except FormatError:
        return []
    return codes


def _entry_text(source: Text) -> Iterator[str]:
    for item in source:
        if isinstance(item, Finding):
            raise_if_error(item)
        else:
            yield item.text


def _bfile_text(source: Text, path: str) -> Iterator[str]:
    for item in scan_bfile(source, path):
        if isinstance(item, Finding):
            raise_if_error(item)
        else:
            yield f"{item.raw}\n" if isinstance(item, Comment) else item.strict_text()
