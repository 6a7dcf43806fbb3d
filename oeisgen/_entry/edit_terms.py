"""What a sequence's terms change in its entry: DATA, the link, keywords, the offset and credits."""

from oeisgen._entry import edit_data, edit_link
from oeisgen._entry.data import MAX_DATA, EntryTerms
from oeisgen._entry.edit_bounds import bounds_of, has_bound
from oeisgen._entry.editor import Editor
from oeisgen._errors import MismatchError, NothingReachedError, UsageError
from oeisgen._formats.entry_writer import second_offset
from oeisgen._formats.text import quoted
from oeisgen._numbers.integers import brief, counted
from oeisgen._runs.agreement import CORRECTING, Agreement
from oeisgen._runs.run import Run
from oeisgen._sequence.definition import Definition
from oeisgen._sequence.layout import Layout


class TermsEdit:
    def __init__(self, editor: Editor, definition: Definition, terms: EntryTerms) -> None:
        self._editor, self._old, self._options = editor, editor.old, editor.options
        self._definition, self._offset, self._terms = definition, definition.offset, terms
        self._linked_end = edit_link.linked_end(self._old, definition.regular_layout)

    def apply(self, agreement: Agreement) -> None:
        editor, old, terms = self._editor, self._old, self._terms
        data = self._data()
        run = terms.compare(agreement, is_patient=self._options.time_limit is not None)
        for correction in agreement.corrections():
            editor.tell(correction)
        self._heed_its_end(max(self._offset + len(data) - 1, run.last if run else self._offset))
        is_corrected = self._credit_corrections(data, agreement, run)
        if len(data) > len(old.terms):
            self._credit_extension(data)
        is_linked = run is not None and self._link(run, is_corrected)
        if data != old.terms:
            edit_data.set_data(editor.lines, data)
        if data != old.terms or is_linked or self._offset != old.offset:
            self._mend_keywords(data)
            self._mend_offset(data)
        self._add_bound()

    def _data(self) -> list[int]:
        old, options, terms = self._old.terms, self._options, self._terms
        if options.has_range:
            data = terms.data(options.n, options.count, options.rows)
            if len(data) < len(old) and not options.correcting:
                raise UsageError(f"DATA has {len(old)} terms, and an edit does not shorten it")
            return data
        data = terms.lengthened(len(old), max(len(old), self._room()))
        if len(data) >= len(old):
            return self._in_whole_rows(data)
        if terms.computed.last is not None:
            return data
        if options.correcting and data != old[: len(data)]:
            raise NothingReachedError(
                f"DATA has {len(old)} terms to correct, but only {len(data)} came: "
                f"{terms.computed.gave_up}"
            )
        return old

    def _room(self) -> int:
        """For terms in DATA, which must not outgrow the b-file unless a search is to go on."""
        if not edit_data.is_short(self._old):
            return 0
        if self._terms.file:
            return len(self._terms.file.indices)
        if self._linked_end is None or self._definition.search_to is not None:
            return MAX_DATA
        return self._linked_end + 1 - self._offset

    def _in_whole_rows(self, data: list[int]) -> list[int]:
        if "tabl" not in self._old.keywords or len(data) == len(self._old.terms):
            return data
        layout = self._definition.regular_layout or Layout(self._offset)
        whole = layout.indices(layout.row_of(self._offset + len(data))).start - self._offset
        return data[: max(whole, len(self._old.terms))]

    def _heed_its_end(self, last: int) -> None:
        old, name = self._old, self._old.sequence
        end = max(self._offset + len(old.terms) - 1, self._linked_end or self._offset)
        if last <= end or (self._linked_end is None and edit_link.own_link(old)):
            return
        if "full" in old.keywords and not self._options.correcting:
            raise MismatchError(
                f"{name}: the terms go on to n = {brief(last)}, but the entry has the keyword full "
                f"and ends at n = {brief(end)}; {CORRECTING}"
            )
        if "fini" in old.keywords and not self._is_complete:
            self._editor.warn(f"{name} is finite (keyword fini); see that the terms end in time")

    @property
    def _is_complete(self) -> bool:
        """A generator may end only because its loop has a bound, so the entry must agree."""
        is_finite = self._definition.last is not None or "fini" in self._old.keywords
        return is_finite and self._terms.reached == self._terms.computed.last

    def _credit_corrections(self, data: list[int], agreement: Agreement, run: Run | None) -> bool:
        """Returns whether there are any."""
        editor, old = self._editor, self._old.terms
        pairs = enumerate(zip(old, data, strict=False), self._offset)
        wrong = [n for n, (before, after) in pairs if before != after]
        differing = [each.n for tally in agreement.tallies for each in tally.differences]
        in_bfile = [n for n in differing if run and self._offset + len(old) <= n <= run.last]
        deeds = []
        if self._old.offset != self._offset:
            deeds.append("Offset corrected")
        if wrong:
            deeds.append(f"{edit_data.corrections_in_words(wrong)} corrected")
        if in_bfile:
            deeds.append(f"{edit_data.corrections_in_words(in_bfile)} in the b-file corrected")
        if len(data) < len(old):
            deeds.append("DATA shortened")
        for deed in deeds:
            editor.lines.append("E", f"{deed} by {editor.signature}")
            editor.changes.append(f'the line "{deed} by ..." is added')
        if (deeds or differing) and not run and edit_link.own_link(self._old):
            editor.warn("the linked b-file must be corrected too: write one, and give --b-file")
        return bool(deeds)

    def _credit_extension(self, data: list[int]) -> None:
        editor, count = self._editor, len(self._old.terms)
        words = edit_data.extension_in_words(self._old, self._offset, data)
        editor.lines.append("E", f"{words} from {editor.signature}")
        editor.changes.append(f"DATA goes from {counted(count, 'term')} to {len(data)}")
        for bound in bounds_of(self._old):
            if count <= (place := bound.n - self._offset) < len(data):
                how = "outdates" if data[place] >= bound.value else "contradicts"
                editor.warn(f"a({bound.n}) {how} the entry's remark {bound.words!r}")

    def _link(self, run: Run, is_corrected: bool) -> bool:
        """Returns whether the link changes."""
        editor, old = self._editor, self._old
        link, gain = edit_link.own_link(old), edit_link.gain(old, run)
        count = run.last + 1 - self._offset
        if count < len(old.terms) and not is_corrected:
            raise UsageError(
                f"{self._options.b_file} has {counted(count, 'term')}, but DATA has "
                f"{len(old.terms)} already; write a longer b-file, or leave out --b-file"
            )
        if link and gain is None:
            editor.warn(f"see that the new b-file is longer than the old one, {quoted(link.text)}")
        elif gain == 0 and not is_corrected:
            editor.tell("The entry links a b-file of this range already, so its link stays.")
            return False
        elif gain is not None and gain < 0 and not self._options.correcting:
            raise UsageError(
                f"{self._options.b_file} is shorter than the entry's b-file, which has "
                f"{edit_link.linked_extent(self._old)}; write a longer one, or give --correcting "
                "if that one is wrong"
            )
        run.exhausted = self._is_complete
        if link:
            editor.lines.remove(link.field)
        editor.lines.prepend("H", edit_link.link_with_credit(self._old, run, editor.author))
        editor.changes.append(f"the b-file's link is {'replaced' if link else 'added'}")
        return True

    def _mend_keywords(self, data: list[int]) -> None:
        old, terms = self._old.keywords, self._terms
        words = edit_data.mended_keywords(
            self._old,
            data,
            has_negative=terms.has_negative or min(data) < 0,
            is_full="more" in old and terms.is_full(data),
            is_complete=self._is_complete,
        )
        if words != old:
            self._editor.lines.replace("K", ",".join(words))
            self._editor.changes.append(
                f"the keywords go from {','.join(old)} to {','.join(words)}"
            )

    def _mend_offset(self, data: list[int]) -> None:
        """A second number that the old DATA bore out, or that lies beyond every term, stays."""
        old, second = self._old, self._old.second_offset
        position = second_offset(data) or self._terms.position_above_1()
        if position is not None and position != second_offset(old.terms):
            second = position
        if (self._offset, second) != (old.offset, old.second_offset):
            text = f"{self._offset},{second or position or 1}"
            self._editor.lines.replace("O", text)
            self._editor.changes.append(f"the offset is now {text}")

    def _add_bound(self) -> None:
        """How far a search comes by default is an accident, and no result to sign."""
        editor, bound = self._editor, self._terms.search_bound
        is_meant = self._definition.search_to is not None or self._options.time_limit is not None
        if bound and is_meant and not has_bound(self._old, bound):
            editor.lines.append("C", f"{bound}. - {editor.signature}")
            editor.changes.append(f"the bound {bound} is added")
