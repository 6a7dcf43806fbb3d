"""The trace that a spreadsheet leaves in long terms: zeros after the 15th digit."""

from oeisgen._formats.bfile_reader import TermLines

KEPT_DIGITS = 15
_TYPICAL_DIGITS = 13  # a rounded term seldom has three more zeros by chance
_LEAST_ZEROS = 2  # one term in ten ends in a zero anyway


class RoundingWatch:
    """Factorials and powers of ten end in zeros too, but so do their shorter terms."""

    def __init__(self) -> None:
        self._first: TermLines | None = None  # the first long term
        self._before = ""  # the term before it
        self._is_cleared = self._is_typical = False
        self._zeros = 0

    @property
    def suspect(self) -> TermLines | None:
        is_likely = self._is_typical and self._zeros >= _LEAST_ZEROS and not self._is_cleared
        return self._first if is_likely else None

    def take(self, lines: TermLines) -> None:
        if self._is_cleared:
            return
        if max(map(len, lines.digits)) <= KEPT_DIGITS:
            self._before = lines.digits[-1]
            return
        for n, digits in zip(lines.indices, lines.digits, strict=True):
            if (length := len(digits.lstrip("-"))) <= KEPT_DIGITS:
                self._before = digits
                continue
            if self._first is None:
                self._first = TermLines(lines.line_of(n), range(n, n + 1), [digits])
                self._is_cleared = self._before.endswith("00")
            significant = len(digits.strip("-0"))
            self._is_cleared |= significant > KEPT_DIGITS
            self._is_typical |= significant >= _TYPICAL_DIGITS
            self._zeros += length - KEPT_DIGITS
