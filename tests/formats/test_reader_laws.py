"""The fuzzer's laws, on its seeds and on everything that it ever found."""

import pytest

from reader_laws import SEEDS, check_laws

FOUND = [
    b"# a comment\n%H A167179 \0\n",  # NUL bytes were refused on the first line only
    b"10\xa06\n",  # convert told the layout before decoding a Windows-1252 no-break space
    b"\n#a\0\n0\n",  # convert moved a comment with NUL bytes to the first line
]


@pytest.mark.parametrize("data", SEEDS + FOUND, ids=lambda data: repr(data[:20]))
def test_the_laws_hold(data, tmp_path):
    check_laws(data, tmp_path)
