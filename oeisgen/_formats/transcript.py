"""What a session prints around its result: prompts, timings, fences and closing remarks."""

import re
from collections.abc import Iterator

from oeisgen._errors import FormatError
from oeisgen._formats.headings import begins_data, heading_or_term, is_comment, is_lost_term
from oeisgen._formats.skipping import Skipped
from oeisgen._formats.text import FENCE, Line, Lines, Text, gathered, quoted

_MOST_CLOSING_LINES = 1000
_LONGEST_REMARK = 500  # characters

_PLAIN_DATA = re.compile(r"""(?:[ \t"]*+-?[0-9]++(?:\n|(?:[",;\t]| ++[-0-9]).*+\n))++""")
_PROMPT = re.compile(
    r"\s*+(?:(?:\?|>)(?= ++[A-Za-z\[#\\]|\s*+$)|>>>|(?:\([0-9:]++\) )?(?:gp ?|gap|julia)>|sage:"
    r"|In ?\[[0-9]++\] ?:?=?)"
)
_MORE_INPUT = re.compile(r"\s*+(?:\.\.\.(?:\.?:)?|\+)(?: |$)")
_PROMPTS = re.compile(rf"(?:{_PROMPT.pattern}|{_MORE_INPUT.pattern}|\s*+[>?] )*+")
_PRINTED = re.compile(
    r"\s*+(?:\w++[(\[](?=[0-9]++[)\]] *+=))?[-\s\[{(]*+[0-9][-0-9\s,:=\[\]{}()]*+"
)
_RESULT_LABEL = re.compile(r"\s*+(?:%[0-9]++ =|Out ?\[[0-9]++\](?://\w++)? ?[=:])")
_COLUMN_NUMBERS = re.compile(r"(?:\s*+\[,[0-9]++\])++\s*+|[\s|\[]*+[nk] ?[\\/] ?[nkm]\b[^A-Za-z]*+")
_TIMING = re.compile(
    r"\W*+(?:(?:cpu |wall )?times?\b|(?:memory|bytes) used|last result|[0-9]++\.[0-9]++ seconds)",
    re.IGNORECASE,
)
_GIVING_UP = re.compile(r"(?i)limit|exceed|\bout\b|abort|interrupt")  # perhaps in place of a term
# A number that is plainly no term: it has a unit, or is a time or a part of a name.
_MEASURE = re.compile(
    r"(?<![0-9.,])[0-9][0-9.,]*+ ?(?:[kM] )?(?:%|(?:[mn\u00b5\u03bc]?s|(?:milli)?sec(?:ond)?s?"
    r"|min(?:ute)?s?|h|[kMG]i?B|bytes|allocations?|terms|rows|columns)\b)"
    r"|\b(?:time|elapsed|length|used|alloc)\b[ :=]*+[0-9][0-9.:]*+"
    r"|\b(?:[0-9]++m[0-9.]++s|[0-9]++:[0-9]{2}:[0-9.]++|[0-9]{4}-[0-9]{2}-[0-9]{2}|[a-z]\w*+)",
    re.IGNORECASE,
)


def without_chatter(source: Text, path: str, skipped: Skipped) -> Iterator[Lines]:
    """Headings and comments stay, and so does any line that may hold a term."""
    chunks = (item for item in source if isinstance(item, Lines))
    kept = gathered(_Transcript(path, skipped).lines(chunks))
    return (item for item in kept if isinstance(item, Lines))


class _Transcript:
    def __init__(self, path: str, skipped: Skipped) -> None:
        self._path, self._skipped = path, skipped
        self._has_begun = self._after_prompt = self._after_chatter = False
        self._is_session = False  # elsewhere a lone ? stands for an unknown term
        self._held: list[Line] = []  # they close the file, unless more terms follow

    def lines(self, chunks: Iterator[Lines]) -> Iterator[Lines]:
        for line, text in chunks:
            start = 0
            while start < len(text):
                if self._has_begun and not self._held and (data := _PLAIN_DATA.match(text, start)):
                    end = data.end()
                    yield Lines(line, data[0])
                else:
                    end = text.index("\n", start) + 1
                    for number, kept in self._take(line, text[start : end - 1]):
                        yield Lines(number, f"{kept}\n")
                line, start = line + text.count("\n", start, end), end
        for line, text in self._held:
            if is_comment(text):
                yield Lines(line, f"{text}\n")
            elif text.strip():
                self._skipped.add(line, text)

    def _take(self, line: int, text: str) -> list[Line]:
        is_timing = _TIMING.match(text) and re.search("[0-9]", text) and _is_remark(text)
        if is_timing and not _GIVING_UP.search(text):
            return self._skip(line, text)
        return self._in_the_result(line, text) if self._has_begun else self._above(line, text)

    def _above(self, line: int, text: str) -> list[Line]:
        self._after_prompt = self._is_input(line, text)
        if self._after_prompt or FENCE.match(text) or _COLUMN_NUMBERS.fullmatch(text):
            return self._skip(line, text)
        if label := _RESULT_LABEL.match(text):
            text, self._after_chatter, self._is_session = text[label.end() :], True, True
        if self._after_chatter and not text.strip():
            return []
        self._after_chatter = False
        self._has_begun = not is_comment(text) and begins_data(text)
        self._is_session |= self._has_begun and "[" in text
        return [(line, text)]

    def _in_the_result(self, line: int, text: str) -> list[Line]:
        if not text.strip() or is_comment(text):
            may_close = bool(self._held)
        else:
            may_close = bool(self._is_input(line, text) or FENCE.match(text) or _is_remark(text))
        if may_close and len(self._held) < _MOST_CLOSING_LINES:
            self._held.append((line, text))
            return []
        held, self._held = self._held, []
        for number, each in held:
            if _PROMPT.match(each):
                reason = f"more numbers follow the command {quoted(each)}; keep only one result"
                raise FormatError(self._path, number, reason)
            if FENCE.match(each):
                self._skipped.add(number, each)
        return [*(each for each in held if not FENCE.match(each[1])), (line, text)]

    def _is_input(self, line: int, text: str) -> bool:
        if not _PROMPT.match(text):
            return self._after_prompt and not self._has_begun and bool(_MORE_INPUT.match(text))
        # In a pipe, output follows all the prompts for the lines that made it.
        if _PRINTED.fullmatch(_PROMPTS.sub("", text, count=1)):
            raise heading_or_term(self._path, (line, text))
        self._is_session |= text.strip() != "?"
        return self._is_session

    def _skip(self, line: int, text: str) -> list[Line]:
        self._skipped.add(line, text)
        self._after_chatter = True
        return []


def _is_remark(text: str) -> bool:
    """Words, with no number that may be a term and no bracket that ends a list."""
    if len(text) > _LONGEST_REMARK or not re.search(r"[^\W\d_]{2}", text):
        return False
    closes_a_list = sum(map(text.count, ")]}")) > sum(map(text.count, "([{"))
    return not (re.search(r"\d", _MEASURE.sub("", text)) or closes_a_list or is_lost_term(text))
