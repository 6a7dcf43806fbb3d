"""A pandas Series as terms with their n. Whoever has one has loaded pandas, so this never does."""

import re
import reprlib
import sys
from numbers import Real
from typing import Any

from oeisgen._errors import UsageError
from oeisgen._formats.bfile_reader import BFile
from oeisgen._numbers.integers import as_integer, brief, require_integer

_RENUMBER = "to number the terms afresh, pass series.tolist()"


def is_series(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), "Series", ()))


def is_data_frame(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("pandas"), "DataFrame", ()))


def series_name(value: Any) -> str:
    """Empty if it has no name, or is no Series."""
    return str(value.name) if is_series(value) and value.name is not None else ""


def series_terms(value: Any, offset: int | None = None) -> BFile | None:
    """The terms of a Series, whose index is n.

    None for anything else, and for a Series whose labels are no integers, such as dates or words:
    that is a plain list of terms. `offset` is the one that the user gave, if any. It numbers a
    Series whose index is pandas' own count from 0, or cannot be n; any other index must agree.
    """
    if is_data_frame(value):
        column = reprlib.repr(value.columns.tolist()[-1]) if len(value.columns) else "name"
        raise UsageError(f"a DataFrame is not one sequence; choose a column, as in frame[{column}]")
    if not is_series(value):
        return None
    if value.empty:
        raise UsageError("the Series is empty, so there are no terms")
    labels = value.index.tolist()
    indices = list(map(_as_index, labels))
    if all(n is None for n in indices) or any(map(_is_fractional, labels)):
        return None
    fault = _fault_of_index(labels, indices)
    if offset is None:
        if fault:
            raise UsageError(fault)
        offset = indices[0]
    first = require_integer("offset", offset)
    if first != indices[0] and not fault and not _is_default(value.index):
        raise UsageError(
            f"the index of the Series starts at n = {brief(indices[0] or 0)}, but offset is "
            f"{brief(first)}; leave out the offset, or {_RENUMBER}"
        )
    return BFile(first, _exact_terms(value, first), [])


def _as_index(label: object) -> int | None:
    """A file's column of indices may have been read as floats, or as text."""
    if isinstance(label, float):
        return int(label) if label.is_integer() and abs(label) < 2**53 else None
    if isinstance(label, str):
        return int(label) if re.fullmatch(r" *-?[0-9]{1,100} *", label) else None
    return as_integer(label)


def _is_fractional(label: object) -> bool:
    return isinstance(label, float) and label % 1 > 0


def _is_default(index: Any) -> bool:
    is_range = isinstance(index, sys.modules["pandas"].RangeIndex)
    return is_range and index.start == 0 and index.name is None


def _fault_of_index(labels: list[object], indices: list[int | None]) -> str | None:
    previous = None
    for position, n in enumerate(indices):
        if n is None:
            label = reprlib.repr(labels[position])
            cause = f"has {label} at position {position}, which is no integer; drop that row"
        elif previous is None or n == previous + 1:
            previous = n
            continue
        elif n == previous:
            cause = f"has {brief(n)} twice; drop one of those rows"
        elif n < previous:
            cause = f"falls from {brief(previous)} to {brief(n)}; use series.sort_index()"
        elif previous + 1 in indices:
            cause = f"has {brief(n)} before {brief(previous + 1)}; use series.sort_index()"
        else:
            cause = f"has a gap between {brief(previous)} and {brief(n)}; fill it"
        return f"the index of a Series is n, but this one {cause}, or {_RENUMBER}"
    return None


def _exact_terms(series: Any, first: int) -> list[int]:
    # One missing value turns all the others into floats, so it is the cause to name.
    missing = series.isna().tolist()
    if any(missing):
        raise UsageError(
            f"a({brief(first + missing.index(True))}) is missing (NaN or NA) from the Series; "
            "take a part that has all its terms, and keep them exact with dtype=object"
        )
    terms = []
    for n, value in enumerate(series.tolist(), first):
        if (term := as_integer(value)) is None:
            shown = reprlib.repr(value)
            raise UsageError(f"a({brief(n)}) must be an integer, not {shown}{_advice(value)}")
        terms.append(term)
    return terms


def _advice(value: object) -> str:
    if isinstance(value, str | bool):
        return "; series.map(int) converts the Series"
    if isinstance(value, Real):
        return "; floats lose digits, so build the Series from ints with dtype=object"
    return ""
