"""Checking a b-file, in one pass."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from oeisgen._checks.collector import Collector
from oeisgen._checks.comparison import Comparison
from oeisgen._checks.confirming import known_term
from oeisgen._checks.evidence import CheckOptions, Evidence
from oeisgen._checks.report import Result
from oeisgen._findings import Finding
from oeisgen._formats.bfile_reader import (
    ORDER_CODES,
    TermLines,
    long_terms,
    scan_bfile,
    turned_round,
)
from oeisgen._formats.bfile_writer import UPLOAD_LIMIT, file_name
from oeisgen._formats.ending import may_be_cut
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT, Text, unpacked_name, unpacked_size
from oeisgen._sequence.block import Block


def check_bfile(
    source: Text, path: str, options: CheckOptions, cut_line: int | None = None
) -> Result:
    """`cut_line` is the last line, if it ended within its term until the file was fixed."""
    only_entry = options.entries[0].sequence if len(options.entries) == 1 else None
    name = options.sequence or sequence_of_file(path) or only_entry
    name = name or (options.program.name if options.program else None)
    with closing(Evidence(options, name, path)) as evidence:
        collector, published = Collector(path), evidence.for_bfile()
        comparison = Comparison(path, evidence.generator, published)
        final: deque[TermLines] = deque(maxlen=1)
        count = _compare(_runs(source, collector, final), comparison, collector, evidence, options)
        if cut_line and final:
            n = final[0].indices[-1]
            if known_term(n, [*published, evidence.generator]) is None:  # else it was compared
                message = f"the last line had no line feed, so {may_be_cut(n)}"
                collector.add(cut_line, "warning", "cut-term", message)
    collector.extend(evidence.findings())
    if path is not STANDARD_INPUT:
        _check_name_and_size(collector, name, count)
    return collector.result(
        name, count, comparison.extent(), options.require_generator, evidence.notices
    )


def _compare(
    runs: Iterator[TermLines],
    comparison: Comparison,
    collector: Collector,
    evidence: Evidence,
    options: CheckOptions,
) -> int:
    """Returns the number of terms."""
    if (opening := next(runs, None)) is None:
        return 0
    runs, count = chain([opening], runs), 0
    if opening.indices.step < 0 and comparison.has_sources:  # generators only go up
        ascending = [run for run in turned_round(runs) if isinstance(run, TermLines)]
        opening, runs = ascending[0], iter(ascending)
    for run in runs:
        count, last = count + len(run.digits), run.indices[-1]
        if comparison.has_sources:
            comparison.take(Block(run.indices.start, run.values()), run.line_of)
    collector.extend(comparison.findings(opening.indices.start, opening.line, options.incomplete))
    if any(data.last is not None and last < data.last for data in evidence.own_data):
        collector.add(None, "warning", "short-b-file", "the file ends before the entry's DATA")
    return count


def _runs(source: Text, collector: Collector, final: deque[TermLines]) -> Iterator[TermLines]:
    disordered_line = None
    for item in scan_bfile(source, collector.path):
        if isinstance(item, Finding):
            collector.extend([item])
            disordered_line = item.line if item.code in ORDER_CODES else disordered_line
        elif isinstance(item, TermLines):
            final.append(item)
            collector.extend(long_terms(item, collector.path))
            # A lone index out of order is reported already, and could send a generator far away.
            if len(item.digits) > 1 or item.line != disordered_line:
                yield item


def _check_name_and_size(collector: Collector, name: str | None, count: int) -> None:
    path = collector.path
    if not os.path.isfile(path):
        return
    if name is None:
        message = "the name does not tell the sequence: call it bNNNNNN.txt, or give --sequence"
        collector.add(None, "warning", "file-name", message)
    elif unpacked_name(path) != file_name(name):
        message = f"the b-file of {name} must be called {file_name(name)}"
        collector.add(None, "warning", "file-name", message)
    # A file without terms may be a packed one that was refused.
    if count and (size := unpacked_size(path)) > UPLOAD_LIMIT:
        message = f"the file has {size / 1e6:,.1f} MB; the OEIS takes about 10 MB"
        collector.add(None, "warning", "file-size", message)
