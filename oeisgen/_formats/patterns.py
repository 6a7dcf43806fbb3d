"""Any log, by a pattern such as "n={n} a(n)={a}". It is the user's text, matched in linear time."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from oeisgen._errors import FormatError, UsageError
from oeisgen._formats.bfile_lines import MINUS_SIGNS, term_fault
from oeisgen._formats.decimals import exact_integer
from oeisgen._formats.lists import Number
from oeisgen._formats.skipping import Skipped
from oeisgen._formats.text import Line, quoted
from oeisgen._numbers.integers import from_decimal, to_decimal

_LONGEST = 200  # characters
_LOOKED_BACK = 100  # lines above the first match
_FIELD = re.compile(r"\{(\w*+|\*)\}")
_VALUE = r"[-+]?[0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+"
_NOT_WITHIN = r"(?<![\w.])(?<![0-9][-+,/^*])"
# What makes a number only the start of a longer one, or of an expression.
_GOES_ON = re.compile(
    r"[,.'_ \u00a0\u202f][0-9]{3}\b|,[0-9]++$| ?[-+/^*] ?[0-9]|[\w!^\\\u2026]|\.\."
)


class _Found(NamedTuple):
    fields: list[str]  # the index, if the pattern has one, and the term
    end: int


class Pattern:
    """{n} is the index, {a} the term, and any other field any text. Spaces match any or none."""

    def __init__(self, text: str) -> None:
        pieces = _FIELD.split(text.translate(MINUS_SIGNS).strip())
        literals, names = pieces[::2], pieces[1::2]
        if names.count("a") != 1 or len(text) > _LONGEST:
            raise UsageError(
                f'a pattern has one {{a}} for the term, as in "n={{n}} a(n)={{a}}", and at most '
                f"{_LONGEST} characters"
            )
        if re.search(r"\{[na]\}\{[na]\}", text):
            raise UsageError("a pattern needs some text between {n} and {a}")
        self.text, self.has_index = text, "n" in names
        self._words = [each.strip() for each in literals if re.search(r"[^\W\d]", each)]
        self._before_index = literals[names.index("n")].strip()[-1:] if self.has_index else ""
        self._after_term = literals[names.index("a") + 1]
        ends = [(names[0], literals[0]), (names[-1], literals[-1])]
        self._takes_whole_lines = any(name not in ("n", "a") and not text for name, text in ends)
        # Between wildcards, each stretch is sought once, from where the one before it ended.
        stretches = [[literals[0]]]
        for name, literal in zip(names, literals[1:], strict=True):
            if name in ("n", "a"):
                stretches[-1] += [name, literal]
            else:
                stretches.append([literal])
        self._stretches = [
            (_compiled(each, after_wildcard=place > 0), each[1::2])
            for place, each in enumerate(stretches)
        ]

    def rows(self, lines: Iterable[Line], path: str, skipped: Skipped) -> Iterator[list[Number]]:
        """A line that does not match is skipped, unless it looks like one with the next term."""
        above: deque[Line] = deque(maxlen=_LOOKED_BACK)
        doubtful: Line | None = None
        last: str | None = None
        for line, text in lines:
            text = text if text.isascii() else text.translate(MINUS_SIGNS)
            if rows := list(self._rows_in(line, text, path)):
                if last is None:
                    self._refuse_earlier_row(above, rows[0][0].digits, path)
                yield from rows
                last, doubtful = rows[-1][0].digits, None  # a lost index would show as a gap
            elif text.strip():
                if not self.has_index:
                    self._refuse_lookalike((line, text), last is not None, path)
                elif last is None:
                    above.append((line, text))
                elif doubtful is None and self._has_neighbour(text, last, 1):
                    doubtful = line, text
                skipped.add(line, text)
        if doubtful:
            raise _unmatched(path, doubtful)
        if last is None:
            raise FormatError(path, None, f"no line matches the pattern {quoted(self.text)}")

    def _rows_in(self, line: int, text: str, path: str) -> Iterator[list[Number]]:
        start = 0
        while found := self._find(text, start):
            row = []
            for field in found.fields:
                if (digits := exact_integer(field)) is None:
                    raise FormatError(path, line, term_fault(field)[1])
                row.append(Number(line, digits))
            if len({each.digits for each in row[:-1]}) > 1:
                raise FormatError(path, line, "this line has two different values for {n}")
            yield row[-2:]
            start = found.end

    def _find(self, text: str, start: int) -> _Found | None:
        indices, term = [], ""
        for stretch, names in self._stretches:
            if not (match := stretch.search(text, start)):
                return None
            for group, name in enumerate(names, 1):
                if name == "n":
                    indices.append(match[group])
                else:
                    term = self._whole_term(text, *match.span(group))
            start = match.end()
        return _Found([*indices, term], len(text) if self._takes_whole_lines else start)

    def _whole_term(self, text: str, start: int, end: int) -> str:
        """With whatever shows that the digits are only a part of it, so that it is refused."""
        if re.fullmatch(r"[0-9]\s0[0-9]{2}", text[max(start - 2, 0) : end]):
            return text[start - 2 : end]
        if not (more := _GOES_ON.match(text, end)):
            return text[start:end]
        is_foreseen = self._after_term.strip() or (self._after_term and more[0][0] == " ")
        lacks_its_space = self._after_term.startswith(", ")
        is_grouped = re.fullmatch(r"\W0[0-9]{2}" + r"|,[0-9]{3}" * lacks_its_space, more[0])
        return text[start : end if is_foreseen and not is_grouped else more.end()]

    def _refuse_earlier_row(self, lines: Iterable[Line], first: str, path: str) -> None:
        for line in lines:
            if self._has_neighbour(line[1], first, -1):
                raise _unmatched(path, line)

    def _refuse_lookalike(self, line: Line, has_begun: bool, path: str) -> None:
        """Without indices, no gap would show that a term was lost."""
        has_words = any(word in line[1] for word in self._words)
        if has_words and (has_begun or re.search("[0-9]", line[1])):
            raise _unmatched(path, line)

    def _has_neighbour(self, text: str, index: str, step: int) -> bool:
        """Whether a line has the index next to this one, and then a number that is no bound."""
        before = re.escape(self._before_index) or "^"
        n = to_decimal(from_decimal(index) + step)
        match = re.search(rf"{before}\s*+{n}(?![0-9.]|:[0-9]{{2}}:)", text)
        return bool(match and re.match(r"[^<>0-9]*+[0-9]", text[match.end() :]))


def _unmatched(path: str, line: Line) -> FormatError:
    reason = f"{quoted(line[1])} may hold a term, but does not match the pattern"
    return FormatError(path, line[0], f"{reason}; correct it, or begin it with '# '")


def _compiled(stretch: list[str], after_wildcard: bool) -> re.Pattern[str]:
    """Literals and fields take turns. Nothing in the result can backtrack."""
    parts, last = [], len(stretch) - 1
    for place, piece in enumerate(stretch):
        if place % 2:
            is_first = place == 1 and not stretch[0].strip()
            parts.append(f"{_NOT_WITHIN if is_first else '(?<![0-9])'}({_VALUE})")
        elif tokens := re.findall(r"\w++|\S", piece):
            start = r"\s*+" if place else r"(?<!\w)" * tokens[0][0].isalpha()
            parts.append(start + r"\s*+".join(map(re.escape, tokens)) + r"\s*+" * (place < last))
        elif place == 0 and piece and after_wildcard:  # which then stands for at least a word
            parts.append(r"\S\s++")
        elif 0 < place < last:
            parts.append(r"\s++")
    return re.compile("".join(parts))
