"""Whether a converted file may take the place of an old one."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import chain
from operator import ne
from typing import BinaryIO

from oeisgen._errors import FormatError
from oeisgen._formats.bfile_lines import Comment
from oeisgen._formats.bfile_reader import TermLines, scan_bfile, survey_bfile
from oeisgen._formats.text import is_packed, read_lines
from oeisgen._output.targets import is_special


def would_lose(target: str, copy: BinaryIO, indices: range) -> bool:
    """Whether the target has any term or comment that the new copy has not."""
    if target == "-" or is_special(target) or not os.path.isfile(target):
        return False
    if is_packed(target):
        return True
    try:
        old = survey_bfile(target)
    except FormatError:
        return True
    if not old.indices:
        return os.path.getsize(target) > 0
    if old.indices.start != indices.start or old.indices.stop > indices.stop:
        return True

    def new_items() -> Iterator[object]:
        copy.seek(0)
        return scan_bfile(read_lines(copy, target), target)

    with closing(old.ascending()) as old_items:
        if any(map(ne, _terms(old_items), _terms(new_items()))):
            return True
    if not old.has_comments:
        return False
    # Only comments that are out of step are held in memory.
    in_step = _comments(new_items())
    others = {comment for comment in _comments(old.ascending()) if comment not in in_step}
    others.difference_update(_comments(new_items()) if others else ())
    return bool(others)


def _terms(items: Iterable[object]) -> Iterator[str]:
    return chain.from_iterable(item.digits for item in items if isinstance(item, TermLines))


def _comments(items: Iterable[object]) -> Iterator[str]:
    return (item.text[1:].strip() for item in items if isinstance(item, Comment))
