"""The plain claims in an entry's examples, against its DATA."""

from collections.abc import Iterator

from oeisgen._checks.formulas.example_terms import series_faults, term_faults
from oeisgen._findings import Remark, Severity
from oeisgen._formats.entry import Entry
from oeisgen._formats.example_rows import TYPOGRAPHY, row_faults


def example_remarks(entry: Entry, terms: list[int], is_required: bool) -> Iterator[Remark]:
    if (offset := entry.offset) is None:
        return
    severity: Severity = "error" if is_required else "warning"
    for field in entry._tagged("e"):
        text = field.text.translate(TYPOGRAPHY)
        faults = term_faults(text, offset, terms, entry.keywords)
        for fault in (*faults, *series_faults(text, offset, terms)):
            yield field.line, severity, "example-fails", f"the example {fault}"
    for line, fault in row_faults(entry, terms):
        yield line, severity, "example-fails", f"the example {fault}"
