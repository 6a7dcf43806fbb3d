"""What a report says of an entry's formulas."""

from collections import Counter
from collections.abc import Iterator

from oeisgen._checks.report import FormulaResult
from oeisgen._findings import Remark, Severity


def formula_remarks(results: list[FormulaResult], are_required: bool) -> Iterator[Remark]:
    """A formula that runs over several lines has one finding."""
    severity: Severity = "error" if are_required else "warning"
    for result in results:
        noun = "conjectured formula" if result.conjecture else "formula"
        if result.verdict == "fails" and not result.continues:
            yield result.line, severity, "formula-fails", f"the {noun} fails: {result.reason}"
        elif result.verdict == "unread" and are_required and not result.continues:
            message = f"the {noun} is not tested: {result.reason}"
            yield result.line, severity, "formula-unread", message


def formula_summary(results: list[FormulaResult]) -> list[str]:
    counts = Counter(result.verdict for result in results)
    words = {
        "holds": ("holds", "hold"),
        "fails": ("fails", "fail"),
        "unread": ("is unread", "are unread"),
    }
    parts = [
        f"{counts[key]} {forms[counts[key] > 1]}" for key, forms in words.items() if counts[key]
    ]
    return [f"Formula lines: {', '.join(parts)}"] if parts else []
