"""Whether the OEIS has an entry's DATA under another number, if there is an index to ask."""

from oeisgen._errors import FormatError, PathError
from oeisgen._findings import Remark
from oeisgen._formats.entry import Entry
from oeisgen._library.known_terms import UNUSABLE, Copies
from oeisgen._lookup import MOST_TERMS


def duplicate_remarks(
    entry: Entry, terms: list[int], copies: Copies
) -> tuple[list[Remark], list[str]]:
    """With a sentence for the summary. Editors have accepted a published entry as it is."""
    if not terms or "dead" in entry.keywords or not copies.cache.index_path.exists():
        return [], []
    from oeisgen._lookup.matches import duplicates_of

    try:
        found = duplicates_of(entry.sequence, terms[:MOST_TERMS], entry.offset or 0, copies)
    except (FormatError, PathError) as error:
        return [(None, "warning", "unusable-source", f"{UNUSABLE}: {error}")], []
    if found.is_published:
        others = ", ".join(each.sequence for each in found.matches)
        return [], [f"Its DATA also agrees with that of {others}"] if others else []
    remarks: list[Remark] = []
    for match in found.matches:
        other = f'{match.sequence}, "{match.name}"' if match.name else match.sequence
        extent = f"on {'all ' * (match.wrong is None)}{match.matched} common terms"
        message = f"DATA is that of {other} {extent}: {match.relation}"
        remarks.append((entry._line("S"), "warning", "duplicate", message))
    if remarks:
        return remarks, []
    if found.by_chance:
        return [], [f"DATA is too short to tell whether it is a duplicate of {found.by_chance}"]
    return [], [f"No duplicate was found among {found.searched}"]
