"""Checking entries: their fields, their offset, and their DATA against every source."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import pairwise

from oeisgen._checks.collector import Collector
from oeisgen._checks.comparison import Comparison
from oeisgen._checks.duplicates import duplicate_remarks
from oeisgen._checks.entry_keywords import PLACEHOLDERS, keyword_remarks
from oeisgen._checks.entry_links import link_remarks
from oeisgen._checks.entry_signatures import signature_remarks
from oeisgen._checks.entry_style import style_remarks
from oeisgen._checks.evidence import CheckOptions, Evidence
from oeisgen._checks.formulas.dispatch import Awaited
from oeisgen._checks.formulas.examples import example_remarks
from oeisgen._checks.formulas.remarks import formula_remarks, formula_summary
from oeisgen._checks.programs.results import program_remarks, program_results, program_summary
from oeisgen._checks.report import FormulaResult, Result
from oeisgen._findings import Finding, Remark
from oeisgen._formats.entry import ORDER, SIGNED_DATA_TAGS, Entry, scan_data
from oeisgen._formats.entry_reader import NO_ENTRY, scan_entries
from oeisgen._formats.entry_writer import second_offset
from oeisgen._formats.names import is_a_number, sequence_of_file
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formats.text import STANDARD_INPUT, Text
from oeisgen._numbers.integers import brief
from oeisgen._sequence.block import Block
from oeisgen._sequence.known import KnownTerms

Finishing = Callable[[], Result]  # it may have to wait for a worker

_REQUIRED = {
    "I": "identification line",
    "S": "terms",
    "N": "name",
    "K": "keywords",
    "O": "offset",
    "A": "author",
}
_SEARCH = 10_000  # terms beyond DATA in which the second offset number is sought


def check_entries(source: Text, path: str, options: CheckOptions) -> Iterator[Finishing]:
    """For each entry in a file."""
    collector = Collector(path)
    held: tuple[Entry, Collector] | None = None  # until it is known whether another follows
    earlier: set[str] = set()
    for item in scan_entries(source, path, options.sequence):
        if isinstance(item, Finding):
            collector.extend([item])
            continue
        if held:
            earlier.add(held[0].sequence)
            yield _check(*held, options)
        held, collector = (item, collector), Collector(path)
    if held is None:
        if not collector.has_errors:
            collector.add(None, "error", "no-entry", NO_ENTRY)
        extent = Comparison(path, None, []).extent()
        yield partial(collector.result, options.sequence, 0, extent, require_generator=False)
        return
    leftover = collector.findings()
    entry, collector = held
    collector.extend(leftover)
    # A file of several entries is often named after a search, not after one of them.
    expected = options.sequence or (None if earlier else sequence_of_file(path))
    if expected not in (None, entry.sequence, *earlier):
        message = f"this is the entry of {entry.sequence}, and the file has none of {expected}"
        collector.add(entry._line("I"), "error", "a-number", message)
    yield _check(entry, collector, options)


def _check(entry: Entry, collector: Collector, options: CheckOptions) -> Finishing:
    with closing(Evidence(options, entry.sequence, collector.path, entry)) as evidence:
        return _check_against(entry, evidence, collector, options)


def _check_against(
    entry: Entry, evidence: Evidence, collector: Collector, options: CheckOptions
) -> Finishing:
    path, name = collector.path, entry.sequence
    bfile, generator = evidence.bfile_beside(), evidence.generator
    published = evidence.for_entry() + ([bfile] if bfile else [])
    comparison = Comparison(path, generator, published)
    data = _sound_data(entry)
    lines, terms = [line for line, _ in data], [term for _, term in data]
    sources = [*published[::-1], *([generator] if generator else [])]
    # Without an offset of its own, DATA is still compared, from where the sources begin.
    offset = sources[0].offset if entry.offset is None and sources else entry.offset
    if offset is not None and terms:
        comparison.take(Block(offset, terms), lambda n: lines[n - offset])
        collector.extend(comparison.findings(offset, entry._line("O"), options.incomplete))
    programs = program_results(entry, terms, bfile, options)
    duplicates, of_duplicates = duplicate_remarks(entry, terms, options.copies)
    for remarks in (
        _field_remarks(entry),
        _second_offset_remarks(entry, terms, sources) if terms == entry.terms else (),
        _number_remarks(entry),
        duplicates,
        keyword_remarks(entry),
        link_remarks(
            entry,
            bfile.survey if bfile else None,
            generator.definition.regular_layout if generator else None,
        ),
        signature_remarks(entry),
        () if PLACEHOLDERS.intersection(entry.keywords) else style_remarks(entry),
        program_remarks(programs),
        example_remarks(entry, terms, options.require_formulas) if options.formulas else (),
    ):
        collector.extend(Finding(path, *remark) for remark in remarks)
    collector.extend(evidence.findings())
    awaited = _formulas_of(entry, terms, path, bfile, options)
    extent, told = comparison.extent(), evidence.notices

    def finish() -> Result:
        formulas = awaited()
        remarks = formula_remarks(formulas, options.require_formulas)
        collector.extend(Finding(path, *remark) for remark in remarks)
        notices = [*told, *of_duplicates, *formula_summary(formulas)]
        if options.run_programs:
            notices.append(program_summary(programs))
        result = collector.result(name, len(terms), extent, options.require_generator, notices)
        return replace(result, formulas=formulas, programs=programs)

    return finish


def _formulas_of(
    entry: Entry, terms: list[int], path: str, bfile: StoredTerms | None, options: CheckOptions
) -> Awaited:
    if options.formulas is None:
        return list[FormulaResult]
    from oeisgen._checks.formulas.lines import EntryToTest

    folder = None if path is STANDARD_INPUT else os.path.dirname(path)
    job = EntryToTest(
        entry, terms, folder, bfile.path if bfile else None, options.copies, options.time_limit
    )
    return options.formulas.submit(job)


def _sound_data(entry: Entry) -> list[tuple[int | None, int]]:
    """DATA up to its first error, after which a term's index is in doubt."""
    data = []
    for item in scan_data(entry, ""):
        if not isinstance(item, Finding):
            data.append(item)
        elif item.severity == "error":
            break
    return data


def _field_remarks(entry: Entry) -> Iterator[Remark]:
    keywords = set(entry.keywords)
    excused = "SNOA" if keywords & PLACEHOLDERS else "A" if "dead" in keywords else ""
    for tag, what in _REQUIRED.items():
        present = entry.texts(tag) if tag == "I" else "".join(entry.texts(tag)).strip(" ,\t")
        if not present and tag not in excused:
            yield entry._line(tag), "error", "missing-field", f"the entry has no {what} (%{tag})"
    if entry.texts(SIGNED_DATA_TAGS):
        message = "%V, %W and %X are retired: signs belong in %S, %T and %U"
        yield entry._line(SIGNED_DATA_TAGS), "warning", "retired-field", message
    for before, field in pairwise(entry._tagged(ORDER)):
        if ORDER.index(field.tag) < ORDER.index(before.tag):
            yield field.line, "warning", "field-order", f"%{field.tag} goes before %{before.tag}"


def _second_offset_remarks(
    entry: Entry, terms: list[int], sources: list[KnownTerms]
) -> Iterator[Remark]:
    offset, stated, line = entry.offset, entry.second_offset, entry._line("O")
    if offset is None or not terms:
        return
    position, searched = second_offset(terms), len(terms)
    for source in sources:
        while position is None and searched < len(terms) + _SEARCH:
            n = offset + searched
            if not (blocks := source.blocks(range(n, n + 1))):
                break
            searched += 1
            position = searched if abs(blocks[0].terms[0]) > 1 else None
    rule = "the position, counted from 1, of the first term above 1 in absolute value"
    if position is not None and stated != position:
        message = f"the second offset number must be {position}: {rule}"
        # Old entries leave it out, or put 1 when DATA shows no such term.
        lenient = stated is None or (stated == 1 and position > len(terms))
        yield line, "warning" if lenient else "error", "second-offset", message
    elif position is None and stated is not None and stated != 1 and stated <= searched:
        message = f"the second offset number cannot be {brief(stated)}: it is {rule}, or else 1"
        yield line, "error", "second-offset", message


def _number_remarks(entry: Entry) -> Iterator[Remark]:
    if not is_a_number(entry.sequence):
        message = f"{entry.sequence} is a draft's name, and the OEIS will assign the A-number"
        yield entry._line("I"), "warning", "draft", message
    for field in entry._tagged("NCFeYE"):
        digits = "{3,5}" if field.tag == "Y" else "{5}"
        for match in re.finditer(
            rf"(?<![\w/])A(?:[0-9]{digits}|[0-9]{{7,9}})(?![0-9])", field.text
        ):
            message = f"{match[0]} is not an A-number, which is A and six digits"
            yield field.line, "error" if field.tag == "Y" else "warning", "a-number", message
