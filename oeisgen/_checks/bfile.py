"""Checking a b-file, in one pass."""

import os
from collections.abc import Iterator
from contextlib import closing
from itertools import chain

from oeisgen._checks.collector import Collector
from oeisgen._checks.comparison import Comparison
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
from oeisgen._formats.names import sequence_of_file
from oeisgen._formats.text import STANDARD_INPUT, Text
from oeisgen._sequence.block import Block


def check_bfile(source: Text, path: str, options: CheckOptions) -> Result:
    only_entry = options.entries[0].sequence if len(options.entries) == 1 else None
    name = options.sequence or sequence_of_file(path) or only_entry
    name = name or (options.program.name if options.program else None)
    with closing(Evidence(options, name, path)) as evidence:
        collector, comparison = (
            Collector(path),
            Comparison(path, evidence.generator, evidence.for_bfile()),
        )
        count = _compare(_runs(source, collector), comparison, collector, evidence, options)
    collector.extend(evidence.findings())
    if path is not STANDARD_INPUT:
        _check_name_and_size(collector, name)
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


def _runs(source: Text, collector: Collector) -> Iterator[TermLines]:
    disordered_line = None
    for item in scan_bfile(source, collector.path):
        if isinstance(item, Finding):
            collector.extend([item])
            disordered_line = item.line if item.code in ORDER_CODES else disordered_line
        elif isinstance(item, TermLines):
            collector.extend(long_terms(item, collector.path))
            # A lone index out of order is reported already, and could send a generator far away.
            if len(item.digits) > 1 or item.line != disordered_line:
                yield item


def _check_name_and_size(collector: Collector, name: str | None) -> None:
    path = collector.path
    if not os.path.isfile(path):
        return
    if name is None:
        message = "the name does not tell the sequence: call it bNNNNNN.txt, or give --sequence"
        collector.add(None, "warning", "file-name", message)
    elif os.path.basename(path) != file_name(name):
        message = f"the b-file of {name} must be called {file_name(name)}"
        collector.add(None, "warning", "file-name", message)
    if (size := os.path.getsize(path)) > UPLOAD_LIMIT:
        message = f"the file has {size / 1e6:,.1f} MB; the OEIS takes about 10 MB"
        collector.add(None, "warning", "file-size", message)
