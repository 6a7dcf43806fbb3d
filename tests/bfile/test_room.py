"""What cannot fit, or could never be reached, is refused."""

import os
import shutil

import pytest

from oeisgen import A005117, LimitError, Sequence, register, write_bfile


@pytest.fixture(autouse=True)
def _a_disk_of_one_terabyte(monkeypatch):
    usage = shutil.disk_usage(".")._replace(free=10**12)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: usage)


@pytest.mark.parametrize(
    "request_", ["A000045 --n 1e9", "A000108 --n 1e8", "A000041 --n 1e9", "A007318 --rows 50000"]
)
def test_a_built_in_is_refused_at_once(cli, request_):
    status, _, err = cli(f"b-file {request_} --max-digits 0")
    assert (status, "would not fit: it needs at least" in err, os.listdir()) == (2, True, [])


def test_a_class_of_the_users_is_refused_once_its_growth_shows():
    powers = type("Powers", (Sequence,), {"offset": 0, "term": lambda self, n: 3**n})
    with pytest.raises(LimitError, match="as its terms grow"):
        write_bfile(powers, n=10**9, max_digits=0)


@pytest.mark.filterwarnings("ignore:.*range was not reached")
def test_a_run_that_will_end_early_is_not_refused():
    assert write_bfile("A000045", n=10**9).last == 4786
    assert write_bfile("A000045", "b.txt", n=10**9, max_digits=0, time_limit=0.05).last > 0


def test_a_far_term_of_what_cannot_jump(cli):
    register(type("Stream", (Sequence,), {"offset": 0, "generate": lambda self: iter(int, 1)}))
    for name in ("A005117", "Stream"):
        status, _, err = cli(f"terms {name} --from 1e30 --count 1")
        assert (status, "out of reach" in err) == (2, True)
    with pytest.raises(LimitError):
        A005117()[10**30]
