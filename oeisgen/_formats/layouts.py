"""Telling how another program laid out its terms, and reading them as rows of numbers."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from oeisgen._errors import FormatError, UsageError
from oeisgen._findings import Finding, raise_if_error
from oeisgen._formats.bfile_lines import GROUPED, MINUS_SIGNS, Comment
from oeisgen._formats.columns import Line, begins_data, parse_columns, refuse_heading_with_terms
from oeisgen._formats.lists import LABEL, OPENING, Number, parse_list
from oeisgen._formats.text import Text, numbered_lines, quoted

_MAX_LIST = 2 * 10**7  # characters; a list is parsed in memory
_FENCE = "```"  # around text pasted from Markdown
_INTEGER = r"[-+\u2212]?[0-9]++"
_BFILE_LINE = re.compile(rf"\s*+{_INTEGER}\s++{_INTEGER}\\?\s*+(#.*)?")
_LABELLED_TERMS = re.compile(rf"{LABEL}\s*+{_INTEGER} *+,")
# Such as #N/A or #NUM!, in any language: a lost term, and no comment.
_SPREADSHEET_ERROR = re.compile(r"\s*+#(?!A[0-9]{6})[^\sa-z,;]++\s*+($|[,;])")
_GROUPED_IN_LIST = re.compile(r"[0-9][, ]0[0-9]{2}(?![0-9])")
_PROMPT = re.compile(r"\s*+(?:\? +[A-Za-z\[]|>>> |> +[A-Za-z]|gp ?> |In ?\[[0-9]+\]|time = )")
_IDLE_PROMPT = re.compile(r"\s*+(\?|>>>|>|time = .*)\s*+")


@dataclass
class Layout:
    """Reads one file. `comments` fills as `rows` is consumed."""

    path: str
    separator: str | None
    columns: tuple[int, ...] | None
    note: Callable[[str], None]
    comments: list[Comment] = field(default_factory=list)

    def is_bfile(self, head: str) -> bool:
        sample = [line for line in _sample(head) if not line.lstrip().startswith("#")]
        unguided = self.separator is None and self.columns is None and _FENCE not in head
        return not sample or (unguided and _BFILE_LINE.fullmatch(sample[0]) is not None)

    def rows(self, head: str, source: Text) -> Iterable[list[Number]]:
        """Rows of one number (a term) or two (an index and a term)."""
        sample, lines = _sample(head), self._lines(source)
        opening = next((i for i, line in enumerate(sample) if _opens_data(line)), len(sample))
        heading = sample[opening - 1] if opening else ""
        if self.columns is None and sample[opening:] and self._is_list(sample[opening:], heading):
            return self._list(lines)
        return parse_columns(lines, self.path, self.separator, self.columns, self.note)

    def _lines(self, source: Text) -> Iterator[Line]:
        for item in numbered_lines(source):
            if isinstance(item, Finding):
                raise_if_error(item)
            elif _is_comment(item[1]):
                self.comments.append(Comment(item[0], item[1].strip()))
            elif not item[1].startswith(_FENCE):
                yield item

    def _is_list(self, sample: list[str], heading: str) -> bool:
        """A list opens with a bracket or a label, or runs on across commas; a table does not."""
        first = sample[0].strip()
        if OPENING.match(first) or _LABELLED_TERMS.match(first):
            return True
        if 0 < heading.count(",") == first.count(","):  # a header over its columns
            return False
        if len(sample) > 1:
            runs_on = [line.rstrip().endswith((",", "\\")) for line in sample]
            has_two_columns = first.rstrip(", ").count(",") == 1
            return "," in first and all(runs_on[:-1]) and not (runs_on[-1] and has_two_columns)
        numbers = len(re.findall(_INTEGER, first))
        if numbers == 2 and heading:
            return False
        is_pair = re.fullmatch(rf"{_INTEGER} *+[,;] *+{_INTEGER}", first)
        if self.separator is None and (is_pair or GROUPED.fullmatch(first)):
            raise UsageError(
                f"{self.path}: the separator is ambiguous in {quoted(first)}: give --separator if "
                "it stands between terms, or --columns 1,2 for an index and a term"
            )
        return numbers > 1

    def _list(self, lines: Iterator[Line]) -> list[list[Number]]:
        parts: list[str] = []
        start = size = 0
        for number, text in lines:
            if start or _opens_data(text):
                start, size = start or number, size + len(text)
                if size > _MAX_LIST:
                    raise FormatError(self.path, number, f"a list may have {_MAX_LIST} characters")
                parts += [""] * (number - start - len(parts))  # where comments stood
                parts.append(text)
            elif text.strip():
                if not _PROMPT.match(text):
                    refuse_heading_with_terms(self.path, (number, text))
                self.note(f"Line {number}, {quoted(text)}, was taken as a heading.")
        while len(parts) > 1 and (not parts[-1].strip() or _IDLE_PROMPT.fullmatch(parts[-1])):
            parts.pop()
        text = self._with_commas("\n".join(parts).strip(), start)
        return parse_list(text, start, self.path, self.note)

    def _with_commas(self, text: str, line: int) -> str:
        if self.separator is None and (grouped := _grouped_number(text)):
            line += text.count("\n", 0, grouped.start())
            raise UsageError(
                f"{self.path}:{line}: the separator is ambiguous: {quoted(grouped[0])} may be part "
                "of one number with grouped digits; if it is not, give --separator"
            )
        if self.separator not in (None, " ") and not OPENING.match(text):
            return text.replace(self.separator or ",", ",")
        if "," in text:
            return text
        text = text if OPENING.match(text) else re.sub("[;|]", ",", text)
        return re.sub(r"(?<=[0-9])(?=\s++[-\u2212]?[0-9])", ",", text)  # as numpy and PARI print


def _grouped_number(text: str) -> re.Match[str] | None:
    """No term begins with 0, and a list that puts a space after its commas does so throughout."""
    spaced = re.search(r"[0-9], [-0-9]", text)
    return _GROUPED_IN_LIST.search(text) or (spaced and re.search(r"[0-9],[0-9]{3}(?![0-9])", text))


def _sample(head: str) -> list[str]:
    lines = (line for line in head.split("\n") if line.strip())
    return [line for line in lines if not (_is_comment(line) or line.startswith(_FENCE))]


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("#") and not _SPREADSHEET_ERROR.match(text)


def _opens_data(text: str) -> bool:
    if _PROMPT.match(text):
        return False
    text = text.translate(MINUS_SIGNS)
    opens_list = OPENING.match(text) and re.search(r"[\[{(]\s*+($|[-0-9]|f?mpz|np\.)", text)
    return bool(opens_list or _LABELLED_TERMS.match(text)) or begins_data(text)
