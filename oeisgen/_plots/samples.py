"""The terms that go into a plot."""

from typing import NamedTuple

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._numbers.integers import brief
from oeisgen._plots.points import MAX_POINTS, Points, too_many_points
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.span import Span, plan_span

DEFAULT_TERMS = 1000
DEFAULT_ROWS = 64
_DEFAULT_CELLS = 10**5  # for rows that grow fast
_DEFAULT_DIGITS = 300_000  # for terms that grow fast


class Sample(NamedTuple):
    """`lengths` are those of an irregular table's rows; the last may be incomplete.

    `remark` says why a default range was cut short.
    """

    title: str
    points: Points
    layout: Layout | None = None
    lengths: list[int] | None = None
    remark: str | None = None


def take_sample(
    definition: Definition, n: int | None, count: int | None, rows: int | None, tell: Tell
) -> Sample:
    """With no range: all listed terms, or else a default number, as far as they come in time."""
    offset, layout, description = definition.offset, definition.layout, definition.description
    span = plan_span(
        definition, n=n, count=count, rows=rows, default_last=_default_last(definition)
    )
    if (span.exact_size or 0) > MAX_POINTS:
        raise too_many_points()
    is_bounded = not (span.requested or description.is_listed)
    if is_bounded and layout:
        span = span._replace(last_row=offset + DEFAULT_ROWS - 1)
    run = Run(definition, span, max_digits=_DEFAULT_DIGITS if is_bounded else 0)
    points, parts = Points(offset), []
    for block in run.blocks(Workforce(), tell, patient_deadline() if is_bounded else NEVER):
        points.extend(block.terms)
        parts.append((block.row, len(block.terms)))
    remark = out_of_patience() if run.timed_out else None
    if run.too_long is not None:
        remark = f"{run.early_end}; give a range to go on"
    if run.early_end and run.search_bound:
        remark = f"{remark or run.early_end}; {run.search_bound}"
    if not points:
        raise UsageError("there are no terms to plot" + (f": {remark}" if remark else ""))
    if run.fell_short:
        ending = f"{definition.name} ends before a({brief(run.last + 1)})"
        raise UsageError(f"{ending}: {remark}" if remark else ending)
    name, title = definition.name, description.title
    return Sample(
        f"{name}: {title}" if title else name, points, layout, _lengths(parts, offset), remark
    )


def shaped_like(definition: Definition, sample: Sample) -> Sample:
    """A file's terms with the title of its sequence, and with its rows if that is a table."""
    sample = sample._replace(
        title=f"{sample.title}: {definition.description.title or definition.name}"
    )
    offset, size = definition.offset, len(sample.points)
    if sample.points.offset != offset or not definition.layout:
        return sample
    if definition.regular_layout:
        return sample._replace(layout=definition.layout)
    # Only its generator knows how long a triangle's rows are, so that gets the usual time.
    run = Run(definition, Span(offset, offset + size - 1))
    rows = run.blocks(Workforce(), lambda notice: None, patient_deadline())
    lengths = _lengths([(block.row, len(block.terms)) for block in rows], offset)
    return sample if run.fell_short else sample._replace(layout=definition.layout, lengths=lengths)


def _default_last(definition: Definition) -> int:
    offset = definition.offset
    if definition.description.is_listed:
        return offset + MAX_POINTS
    if layout := definition.regular_layout:
        return layout.indices(offset + DEFAULT_ROWS - 1)[-1]
    return offset + (_DEFAULT_CELLS if definition.layout else DEFAULT_TERMS) - 1


def _lengths(parts: list[tuple[int | None, int]], offset: int) -> list[int]:
    """Of all rows, empty ones too, from the row and the size of each block."""
    lengths: list[int] = []
    for row, size in parts:
        if row is not None:
            lengths += [0] * (row - offset + 1 - len(lengths))
            lengths[-1] += size
    return lengths
