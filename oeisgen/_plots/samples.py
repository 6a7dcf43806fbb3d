"""The terms that go into a plot."""

from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from oeisgen._deadline import NEVER, out_of_patience, patient_deadline
from oeisgen._errors import LimitError, UsageError
from oeisgen._findings import Tell
from oeisgen._library.for_study import faults_of_lists
from oeisgen._numbers.integers import brief, require_integer
from oeisgen._plots.points import MAX_POINTS, Points, too_many_points
from oeisgen._plots.subjects import Subject
from oeisgen._runs.run import Run
from oeisgen._runs.workforce import Workforce
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout
from oeisgen._sequence.span import Span, plan_span

if TYPE_CHECKING:
    from oeisgen._plots.divisors import Divisor

DEFAULT_TERMS = 1000
DEFAULT_ROWS = 64
_DEFAULT_CELLS = 10**5  # for rows that grow fast
_DEFAULT_DIGITS = 300_000  # for terms that grow fast
_MOST_SEQUENCES = 16


@dataclass(frozen=True)
class Range:
    """As the user gave it."""

    n: int | None
    count: int | None
    rows: int | None


class Sample(NamedTuple):
    """`lengths` are those of an irregular table's rows; the last may be incomplete.

    `remark` says why a range was cut short. If the points are ratios, `ratio` is their formula, and
    `omissions` tells of the n that have none.
    """

    title: str
    points: Points
    layout: Layout | None = None
    lengths: list[int] | None = None
    remark: str | None = None
    ratio: str = ""
    omissions: str = ""

    @property
    def last(self) -> int:
        return self.points.offset + len(self.points) - 1


def take_samples(
    subjects: list[Subject], wanted: Range, divisor: "Divisor | None", tell: Tell
) -> list[Sample]:
    """With no range: all listed terms, and computed ones as far as the listed ones go.

    If none are listed, that is a default number. Either way they must come in time.
    """
    if not subjects:
        raise UsageError("there are no terms to plot")
    if len(subjects) > _MOST_SEQUENCES:
        raise LimitError(
            f"{len(subjects)} sequences cannot be told apart: the limit is {_MOST_SEQUENCES}"
        )
    is_alone, base, ends = len(subjects) == 1, None, list[int]()
    samples: dict[int, Sample] = {}
    is_computed = [not subject.definition.description.is_listed for subject in subjects]
    for place in sorted(range(len(subjects)), key=is_computed.__getitem__):
        definition, label = subjects[place]
        reach = max((end for end in ends if end >= definition.offset), default=None)
        try:
            span = _span(definition, wanted if is_alone else _within(definition, wanted), reach)
            sample = _sample(definition, span, base, divisor, tell, may_end=not is_alone)
        except UsageError as error:
            if is_alone or str(error).startswith("per: "):
                raise
            raise type(error)(f"sequence {place + 1}: {error}") from None
        samples[place], base = sample._replace(title=label), sample.points.base
        if not is_computed[place]:
            ends.append(sample.last)
    return [samples[place] for place in range(len(subjects))]


def _within(definition: Definition, wanted: Range) -> Range:
    """One sequence of several may end before the range does."""
    n, count = wanted.n, wanted.count
    if definition.last is None:
        return wanted
    if n is not None:
        n = min(require_integer("n", n), definition.last)
    if count is not None:
        count = min(require_integer("count", count), definition.last - definition.offset + 1)
    return replace(wanted, n=n, count=count)


def _span(definition: Definition, wanted: Range, reach: int | None) -> Span:
    """`reach` is the last n of the listed terms that it is drawn with."""
    offset, is_listed = definition.offset, definition.description.is_listed
    last, follows = _default_last(definition), False
    if reach is not None and not is_listed and reach - offset < MAX_POINTS:
        last, follows = reach, True
    span = plan_span(
        definition, n=wanted.n, count=wanted.count, rows=wanted.rows, default_last=last
    )
    if (span.exact_size or 0) > MAX_POINTS:
        raise too_many_points()
    if definition.layout and not (span.requested or is_listed or follows):
        return span._replace(last_row=offset + DEFAULT_ROWS - 1)
    return span


def _sample(
    definition: Definition,
    span: Span,
    base: int | None,
    divisor: "Divisor | None",
    tell: Tell,
    may_end: bool,
) -> Sample:
    is_bounded = not (span.requested or definition.description.is_listed)
    deadline = patient_deadline() if is_bounded else NEVER
    run = Run(definition, span, max_digits=_DEFAULT_DIGITS if is_bounded else 0)
    ratios = None
    if divisor:
        from oeisgen._plots.ratios import Ratios

        ratios = Ratios(definition, divisor)
    points = Points(definition.offset, base) if ratios is None else ratios
    parts, is_late = [], False
    with closing(run.blocks(Workforce(), tell, deadline)) as blocks, faults_of_lists():
        for block in blocks:
            if ratios is None:
                points.extend(block.terms)
            else:
                ratios.extend_until(deadline, block.terms)
            parts.append((block.row, len(block.terms)))
            if is_late := points.offset + len(points) <= block.last:
                break
    remark = out_of_patience() if is_late else _remark(run)
    if not points:
        raise UsageError("there are no terms to plot" + (f": {remark}" if remark else ""))
    if run.fell_short and not may_end:
        ending = f"{definition.name} ends before a({brief(run.last + 1)})"
        raise UsageError(f"{ending}: {remark}" if remark else ending)
    if ratios is None:
        return Sample("", points, definition.layout, _lengths(parts, definition.offset), remark)
    if ratios.is_blank:
        raise UsageError(f"there is no ratio to plot at {ratios.omissions}")
    return Sample("", points, remark=remark, ratio=ratios.divisor.ratio, omissions=ratios.omissions)


def _remark(run: Run) -> str | None:
    remark = out_of_patience() if run.timed_out else None
    if run.too_long is not None:
        remark = f"{run.early_end}; give a range to go on"
    if run.early_end and run.search_bound:
        remark = f"{remark or run.early_end}; {run.search_bound}"
    return remark


def shaped_like(definition: Definition, sample: Sample) -> Sample:
    """A file's terms with the rows of its sequence, if that is a table."""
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
