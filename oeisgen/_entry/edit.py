"""An edit of an entry that exists. It only adds, or mends what the new terms outdate."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing

from oeisgen._entry import formulas
from oeisgen._entry.edit_link import own_link
from oeisgen._entry.edit_terms import TermsEdit
from oeisgen._entry.editor import Edit, Editor
from oeisgen._entry.options import EntryOptions, defining_entry
from oeisgen._entry.programs import Code, besides, own_program
from oeisgen._errors import UsageError
from oeisgen._findings import Tell
from oeisgen._formats.entry import Entry
from oeisgen._formats.names import is_a_number
from oeisgen._formats.stored_terms import StoredTerms
from oeisgen._library.known_terms import Finder
from oeisgen._library.registry import SequenceLike, fetch_advice
from oeisgen._library.undefined import UndefinedEntryError
from oeisgen._numbers.integers import counted
from oeisgen._sequence.definition import Definition, Description

_BUILT_IN_SECONDS = 3  # for its formulas, which are known to hold: nobody should wait for those


def edit_entry(
    opened: Callable[[], SequenceLike], options: EntryOptions, tell: Tell, needs_terms: bool
) -> Edit:
    """Raises MismatchError if a term disagrees with the known ones, or a formula with the terms.

    An entry that cannot be computed can still gain a formula or a program, unless the caller has
    options of its own and so `needs_terms`.
    """
    try:
        definition = options.definition_of(opened())
    except UndefinedEntryError as error:
        if needs_terms or options.has_range or options.b_file or options.correcting:
            raise UsageError(
                f"{error}\nTo edit its terms, give a program, a formula or a b-file as SEQ, "
                f"with --name {error.entry.sequence}"
            ) from None
        return _without_terms(error.entry, error.file, options, tell)
    finder = options.finder_for(definition.name)
    agreement = options.agreement(definition, finder, tell)
    editor = Editor(_entry_to_edit(definition, finder), options, tell)
    terms = options.terms_of(definition, tell)
    with closing(terms.computed):
        TermsEdit(editor, definition, terms).apply(agreement)
    sound = _first_bfile(each.known for each in agreement.tallies if not (each.wrong or each.shift))
    _add_formulas(editor, definition.description, options.b_file or sound)
    _add_programs(editor, own_program(definition, options.programs, tell))
    return _finished(editor, _first_bfile(each.known for each in agreement.tallies))


def _without_terms(entry: Entry, file: str | None, options: EntryOptions, tell: Tell) -> Edit:
    tell(f"No line of {entry.sequence} gives more terms, so DATA stays as it is.")
    editor, finder = Editor(_editable([entry]), options, tell), options.finder_for(entry.sequence)
    beside = map(finder.bfile_in, (os.path.dirname(file or ""), os.curdir))
    bfile = _first_bfile([*beside, *finder.in_copies()])
    _add_formulas(editor, Description(), bfile)
    _add_programs(editor, None)
    return _finished(editor, bfile)


def _first_bfile(sources: Iterable[object]) -> str | None:
    return next((each.path for each in sources if isinstance(each, StoredTerms)), None)


def _entry_to_edit(definition: Definition, finder: Finder) -> Entry:
    name, own = definition.name, defining_entry(definition)
    entries = [own] if own else finder.entries
    if entries and (entry := _editable(entries)).terms and entry.offset is not None:
        return entry
    if entries:
        raise UsageError(f"the entry {name} has no terms or no offset; write it without --edit")
    if not is_a_number(name):
        raise UsageError("--edit needs the A-number of the entry to change: give --name")
    raise UsageError(f"--edit needs a readable entry of {name} at hand: {fetch_advice(name)}")


def _editable(entries: list[Entry]) -> Entry:
    for entry in entries:
        if entry._origin != "page":
            return entry
    raise UsageError(
        "a pasted page has lost the addresses of its links, so an edit of it would lose them too: "
        + fetch_advice(entries[0].sequence)
    )


def _add_formulas(editor: Editor, description: Description, bfile: str | None) -> None:
    old, options, given = editor.old, editor.options, []
    for formula in options.formulas:
        if formulas.is_written_in(formula, old):
            editor.tell(f"The entry has the formula {formulas.shown(formula)} already.")
        else:
            given.append(formula)
    declared = formulas.as_lines(formulas.declared_lines(description))
    own = [each for each in declared if not (each in given or formulas.is_said_in(each, old))]
    if not (given or own):
        return
    signature = editor.signature
    entry, seconds = editor.lines.entry, options.seconds
    if description.is_built_in and not given and options.time_limit is None:
        seconds = _BUILT_IN_SECONDS
    testable = [each for each in own if not formulas.is_a_description(each)]
    formulas.require_true(entry, given, testable, bfile, options.copies, seconds, editor.tell)
    for formula in (*given, *own):
        text = formula if formulas.is_signed(formula) else f"{formula} - {signature}"
        editor.lines.append("C" if formulas.is_a_description(formula) else "F", text)
    counts = {"formula": len(given) + len(testable), "comment": len(own) - len(testable)}
    for noun, count in counts.items():
        if count:
            editor.changes.append(f"{counted(count, noun)} {'are' if count > 1 else 'is'} added")
    if own and description.is_built_in:
        editor.tell("oeisgen's own formulas bear your signature: keep those you can vouch for.")


def _add_programs(editor: Editor, own: Code | None) -> None:
    for code in filter(None, [own, *besides(own, editor.options.programs)]):
        if code.is_in(editor.old):
            continue
        editor.lines.append("o", *code.tagged(editor.author))
        editor.changes.append(f"a {code.language} program is added")
        if code is not own:
            editor.tell("A --program is not run; `oeisgen check --run-programs` tests the result.")


def _finished(editor: Editor, published_bfile: str | None) -> Edit:
    name = editor.old.sequence
    if (
        (editor.changes or editor.options.correcting)
        and own_link(editor.old)
        and not published_bfile
    ):
        editor.warn(
            "the b-file that the entry links is not at hand, so nothing was compared with it; "
            f"`oeisgen fetch {name}` downloads it"
        )
    return editor.finished()
