"""An edit of an entry that exists. It only adds, or mends what the new terms outdate."""

import re
from contextlib import closing
from typing import NamedTuple

from oeisgen._checks.entry_style import style_remarks
from oeisgen._entry import edit_link, edit_terms, formulas
from oeisgen._entry.data import MAX_DATA, EntryTerms
from oeisgen._entry.lines import Lines, dated
from oeisgen._entry.options import EntryOptions
from oeisgen._entry.programs import besides, own_program
from oeisgen._errors import NothingReachedError, UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._formats.entry_writer import second_offset
from oeisgen._formats.names import Author, is_a_number
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._formats.text import quoted
from oeisgen._library.registry import SequenceLike, fetch_advice
from oeisgen._library.undefined import UndefinedEntryError
from oeisgen._numbers.integers import counted
from oeisgen._runs.agreement import Agreement
from oeisgen._runs.run import Run
from oeisgen._sequence.definition import Definition

_IS_A_DESCRIPTION = re.compile(r"(?:Numbers|Primes|Integers)\b")  # and so a comment


class Edit(NamedTuple):
    before: Entry
    after: Entry


def edit_of(sequence: SequenceLike, options: EntryOptions, tell: Tell) -> Edit:
    """Raises MismatchError if a term disagrees with the known ones, or a formula with the terms."""
    definition = options.definition_of(sequence)
    finder = options.finder_for(definition.name)
    agreement = options.agreement(definition, finder, tell)
    editor = _Editor(_entry_to_edit(definition, finder.entries), options, tell)
    terms = options.terms_of(definition, tell)
    with closing(terms.computed):
        editor.take_terms(definition, terms, agreement)
    sound = [tally.known for tally in agreement.tallies if not (tally.wrong or tally.shift)]
    bfiles = [each.path for each in sound if isinstance(each, StoredTerms)]
    editor.add_formulas(definition, options.b_file or next(iter(bfiles), None))
    editor.add_programs(definition)
    return editor.finished()


def edit_without_terms(error: UndefinedEntryError, options: EntryOptions, tell: Tell) -> Edit:
    """An entry that cannot be computed can still gain a formula or a program."""
    if options.has_range or options.b_file or options.correcting:
        raise UsageError(
            f"{error}\nTo edit its terms, give a program, a formula or a b-file as SEQ, "
            f"with --name {error.entry.sequence}"
        )
    tell(f"No line of {error.entry.sequence} gives more terms, so DATA stays as it is.")
    editor = _Editor(_editable([error.entry]), options, tell)
    editor.add_formulas(None, None)
    editor.add_programs(None)
    return editor.finished()


def _entry_to_edit(definition: Definition, at_hand: list[Entry]) -> Entry:
    name, own = definition.name, definition.description.entry
    entries = [own] if isinstance(own, Entry) and own.sequence == name else at_hand
    if entries and (entry := _editable(entries)).terms and entry.offset is not None:
        return entry
    if entries:
        raise UsageError(f"the entry {name} has no terms or no offset; write it without --edit")
    if not is_a_number(name):
        raise UsageError("--edit needs the A-number of the entry to change: give --name")
    raise UsageError(
        f"--edit needs the entry of {name}, which is not at hand: {fetch_advice(name)}"
    )


def _editable(entries: list[Entry]) -> Entry:
    for entry in entries:
        if entry._origin != "page":
            return entry
    raise UsageError(
        "a pasted page has lost the addresses of its links, so an edit of it would lose them too: "
        + fetch_advice(entries[0].sequence)
    )


class _Editor:
    def __init__(self, entry: Entry, options: EntryOptions, tell: Tell) -> None:
        self._old, self._lines, self._options, self._tell = entry, Lines(entry), options, tell
        self._changes: list[str] = []

    def take_terms(self, definition: Definition, terms: EntryTerms, agreement: Agreement) -> None:
        old, offset, options = self._old, definition.offset, self._options
        data = self._data(definition, terms)
        run = terms.compare(agreement, is_patient=options.time_limit is not None)
        for correction in agreement.corrections():
            self._tell(correction)
        corrects_bfile = self._credit_terms(offset, data, agreement)
        is_linked = run is not None and self._link(run, corrects_bfile)
        if data != old.terms:
            edit_terms.set_data(self._lines, data)
        if data != old.terms or is_linked or offset != old.offset:
            self._mend_keywords(data, terms)
            self._mend_offset(offset, data, terms)
        # How far a search comes by default is an accident, and no result to sign.
        is_meant = definition.search_to is not None or options.time_limit is not None
        bound = terms.search_bound
        if bound and is_meant and not edit_terms.has_bound(old, bound):
            self._add("C", self._signed(f"{bound}."), f"the bound {bound}")

    def add_formulas(self, definition: Definition | None, bfile: str | None) -> None:
        old, options, given = self._old, self._options, []
        for formula in options.formulas:
            if formulas.is_written_in(formula, old):
                self._tell(f"The entry has the formula {quoted(formula)} already.")
            else:
                given.append(formula)
        declared = formulas.as_lines(_own_formulas(definition))
        own = [each for each in declared if not (each in given or formulas.is_said_in(each, old))]
        entry, seconds = self._lines.entry, options.seconds
        formulas.require_true(entry, given, own, bfile, options.copies, seconds, self._tell)
        for formula in (*given, *own):
            tag = "C" if _IS_A_DESCRIPTION.match(formula) else "F"
            text = formula if formulas.is_signed(formula) else self._signed(formula)
            self._lines.append(tag, text)
        if count := len(given) + len(own):
            self._changes.append(
                f"{counted(count, 'formula')} {'are' if count > 1 else 'is'} added"
            )

    def add_programs(self, definition: Definition | None) -> None:
        added = self._options.programs
        own = definition and own_program(definition, added, self._tell)
        for code in filter(None, [own, *besides(own, added)]):
            if not code.is_in(self._old):
                self._lines.append("o", *code.tagged(self._author))
                self._changes.append(f"a {code.language} program is added")

    def finished(self) -> Edit:
        name, changes, entry = self._old.sequence, "; ".join(self._changes), self._lines.entry
        known = {remark[-1] for remark in style_remarks(self._old)}
        for *_, advice in style_remarks(entry):
            if advice not in known:
                self._tell(f"Warning: {advice}.")
        self._tell(f"In {name}, {changes}." if changes else f"There is nothing to add to {name}.")
        return Edit(self._old, entry)

    def _data(self, definition: Definition, terms: EntryTerms) -> list[int]:
        old, options = self._old.terms, self._options
        if options.has_range:
            data = terms.data(options.n, options.count, options.rows)
            if len(data) < len(old) and not options.correcting:
                raise UsageError(f"DATA has {len(old)} terms, and an edit does not shorten it")
            return data
        most = len(old)
        if edit_terms.is_short(self._old):  # but DATA must not outgrow the b-file
            end = edit_link.linked_end(self._old, definition.regular_layout)
            end = terms.file.last if terms.file else None if definition.search_to else end
            most = MAX_DATA if end is None else max(most, end + 1 - definition.offset)
        data = terms.lengthened(len(old), most)
        if len(data) >= len(old) or terms.computed.last is not None:
            return data
        if options.correcting and data != old[: len(data)]:
            raise NothingReachedError(
                f"DATA has {len(old)} terms to correct, but only {len(data)} came: "
                f"{terms.computed.gave_up}"
            )
        return old

    def _credit_terms(self, offset: int, data: list[int], agreement: Agreement) -> bool:
        """Returns whether the new b-file corrects the old one."""
        old = self._old.terms
        pairs = enumerate(zip(old, data, strict=False), offset)
        wrong = [n for n, (before, after) in pairs if before != after]
        beyond = [
            each.n
            for tally in agreement.tallies
            for each in tally.differences
            if self._options.b_file and each.n >= offset + len(old)
        ]
        deeds = ["Offset corrected"] * (self._old.offset not in (None, offset))
        for indices, where in (wrong, ""), (beyond, " in the b-file"):
            if indices:
                deeds.append(f"{edit_terms.corrections_in_words(indices)}{where} corrected")
        deeds += ["DATA shortened"] * (len(data) < len(old))
        for deed in deeds:
            self._add("E", f"{deed} by {dated(self._author)}", f'the line "{deed} by ..."')
        if len(data) > len(old):
            words = edit_terms.extension_in_words(self._old, offset, data)
            self._lines.append("E", f"{words} from {dated(self._author)}")
            self._changes.append(f"DATA goes from {counted(len(old), 'term')} to {len(data)}")
        return bool(deeds)

    def _link(self, run: Run, is_correction: bool) -> bool:
        old, options = self._old, self._options
        if not options.correcting:
            edit_link.require_no_shorter(old, run, options.b_file or "")
        end = edit_link.linked_end(old, run.definition.regular_layout)
        if run.last == end and not is_correction:
            self._tell("The entry links a b-file of this range already, so its link stays.")
            return False
        if link := edit_link.own_link(old):
            self._lines.remove(link.field)
        self._lines.prepend("H", edit_link.link_with_credit(old, run, self._author))
        self._changes.append(f"the b-file's link is {'replaced' if link else 'added'}")
        return True

    def _mend_keywords(self, data: list[int], terms: EntryTerms) -> None:
        old = self._old.keywords
        words = edit_terms.mended_keywords(
            self._old,
            data,
            has_negative=terms.has_negative or min(data) < 0,
            is_full="more" in old and terms.is_full(data),
            is_complete=terms.reached == terms.computed.last,
        )
        if words != old:
            self._lines.replace("K", ",".join(words))
            self._changes.append(f"the keywords go from {','.join(old)} to {','.join(words)}")

    def _mend_offset(self, offset: int, data: list[int], terms: EntryTerms) -> None:
        """A second number that the old DATA bore out, or that lies beyond every term, stays."""
        old, second = self._old, self._old.second_offset
        position = second_offset(data) or terms.position_above_1()
        if position is not None and position != second_offset(old.terms):
            second = position
        if (offset, second) != (old.offset, old.second_offset):
            text = f"{offset},{second or position or 1}"
            self._lines.replace("O", text)
            self._changes.append(f"the offset is now {text}")

    def _add(self, tag: str, text: str, what: str) -> None:
        self._lines.append(tag, text)
        self._changes.append(f"{what} is added")

    def _signed(self, text: str) -> str:
        return f"{text} - {dated(self._author)}"

    @property
    def _author(self) -> Author:
        if self._options.author is None:
            raise UsageError('what an edit adds must be signed: give --author "Your Name"')
        return self._options.author


def _own_formulas(definition: Definition | None) -> list[str]:
    declared = definition.description.formulas if definition else ()
    return [line for formula in declared for line in str(formula).splitlines() if line.strip()]
