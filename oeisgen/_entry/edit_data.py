"""The OEIS's habits for a DATA that changes: its length, its keywords and its credit."""

from oeisgen._entry.lines import Lines
from oeisgen._formats.entry import DATA_TAGS, SIGNED_DATA_TAGS, Entry
from oeisgen._formats.entry_writer import FULL_DATA, MIN_TERMS, displayed_length, wrap_data
from oeisgen._numbers.integers import to_decimal, to_decimals

_MOST_NAMED = 10  # new terms
_MOST_RUNS = 4  # of corrected terms


def is_short(entry: Entry) -> bool:
    if {"full", "dead"} & set(entry.keywords):
        return False
    return "more" in entry.keywords or displayed_length(to_decimals(entry.terms)) < FULL_DATA


def set_data(lines: Lines, data: list[int]) -> None:
    lines.remove(*lines.entry._tagged(DATA_TAGS + SIGNED_DATA_TAGS))
    for tag, text in zip(DATA_TAGS, wrap_data(to_decimals(data)), strict=False):
        lines.append(tag, text)


def mended_keywords(
    old: Entry, data: list[int], *, has_negative: bool, is_full: bool, is_complete: bool
) -> list[str]:
    """`is_full` says that DATA has no room left, and `is_complete` that there are no more terms."""
    words = old.keywords
    if has_negative or min(old.terms, default=0) < 0:
        sign = "sign" if has_negative else "nonn"
        words = [sign if word in ("nonn", "sign") else word for word in words]
    outdated = {
        "more": is_full or is_complete,
        "bref": len(data) >= MIN_TERMS,
        "full": len(data) > len(old.terms) and not is_complete,
    }
    words = [word for word in words if not outdated.get(word)]
    return list(dict.fromkeys([*words, *["fini", "full"] * is_complete]))


def extension_in_words(old: Entry, offset: int, data: list[int]) -> str:
    """A few terms are named, as are those that were too hard to fill DATA with."""
    new = range(offset + len(old.terms), offset + len(data))
    is_few = len(new) <= _MOST_NAMED or displayed_length(to_decimals(data)) < FULL_DATA
    has_other_indices = {"tabl", "tabf", "cons"} & set(old.keywords)
    return _run_in_words(new) if is_few and not has_other_indices else "More terms"


def corrections_in_words(indices: list[int]) -> str:
    runs: list[range] = []
    for n in sorted(set(indices)):
        start = runs.pop().start if runs and runs[-1].stop == n else n
        runs.append(range(start, n + 1))
    if len(runs) > _MOST_RUNS:
        return f"a({to_decimal(runs[0].start)}) and later terms"
    *others, last = map(_run_in_words, runs)
    return f"{', '.join(others)} and {last}" if others else last


def _run_in_words(run: range) -> str:
    return "-".join(f"a({to_decimal(n)})" for n in dict.fromkeys((run[0], run[-1])))
