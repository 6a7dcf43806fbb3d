"""Checkpoints, time limits, and extending a file."""

import functools
import json
import os
import random
import shutil
import signal
import sys
import time
import zlib
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import oeisgen
from oeisgen import DefinitionError, MismatchError, PathError, Sequence, register, write_bfile
from oeisgen._deadline import TimeUp
from oeisgen._runs import journal
from oeisgen._runs.fingerprint_1 import FormerFingerprint
from oeisgen._sequence import plain_data, streams
from shapes import (
    PROBE,
    SCALE,
    SHAPES,
    Grid,
    Ragged,
    Regular,
    Sparse,
    Stateful,
    Stream,
    Terms,
    expected,
)

TARGET, CHECKPOINT = Path("b.txt"), Path("b.txt.checkpoint")
every_shape = pytest.mark.parametrize("cls", SHAPES)


@pytest.fixture(autouse=True)
def _save_at_every_step(monkeypatch):
    monkeypatch.setattr(journal, "_COMMIT_SECONDS", 0)
    monkeypatch.setattr(journal, "_SAVE_POINT_SHARE", 0)
    monkeypatch.setattr(streams, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(streams, "_SAVE_SHARE", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    PROBE.reset()


def interrupt(cls, after, path=TARGET, **options):
    PROBE.reset(fail_at=after)
    with pytest.raises(KeyboardInterrupt):
        write_bfile(cls, path, **{"count": 60} | options)
    done = PROBE.calls
    PROBE.reset()
    return done


@pytest.mark.parametrize("cls", [Terms, Sparse, Regular, Ragged, Grid])
def test_only_the_last_finished_unit_is_computed_again(cls):
    whole = expected(cls, 60)
    done = interrupt(cls, 8)
    assert not TARGET.exists()
    summary = write_bfile(cls, TARGET, count=60)
    assert (TARGET.read_text(), os.listdir()) == (whole, ["b.txt"])
    assert (summary.resumed > 0, len(set(done) & set(PROBE.calls)) <= 1) == (True, True)


@every_shape
@pytest.mark.parametrize("seed", range(5 * SCALE))
@pytest.mark.filterwarnings("ignore:.*range was not reached")
def test_any_history_ends_in_the_same_file(cls, seed):
    chance = random.Random(f"{cls.__name__} {seed}")
    count = chance.randint(1, 90)
    whole = expected(cls, count)
    for _ in range(chance.randint(2, 4)):
        PROBE.reset(
            chance.randint(0, min(30, count // 3)), chance.choice([KeyboardInterrupt, TimeUp])
        )
        try:
            write_bfile(cls, TARGET, count=count)
        except (KeyboardInterrupt, oeisgen.OeisgenError) as error:
            assert isinstance(error, KeyboardInterrupt) or "time limit" in str(error)  # noqa: PT017
        assert not TARGET.exists() or whole.startswith(TARGET.read_text())
        torn, size = chance.choice(["terms", "log", "position", "none"]), chance.randint(1, 90)
        for file in CHECKPOINT.glob(f"*/{torn}"):
            file.write_bytes(file.read_bytes()[:-size] + b"7" * (size % 2))
    PROBE.reset()
    write_bfile(cls, TARGET, count=count)
    assert (TARGET.read_text(), os.listdir()) == (whole, ["b.txt"])


def test_a_spoilt_digit_in_a_checkpoint_is_not_taken():
    whole = expected(Terms, 60)
    interrupt(Terms, 40)
    [terms] = CHECKPOINT.glob("*/terms")
    terms.write_bytes(terms.read_bytes().replace(b"\n20 7950", b"\n20 7951"))
    assert 0 < write_bfile(Terms, TARGET, count=60).resumed < 23
    assert TARGET.read_text() == whole


def test_a_filter_remembers_a_search_without_a_hit():
    class Late(Sparse):
        def accepts(self, k):
            return super().accepts(k) and k > 500

    interrupt(Late, 400)
    assert write_bfile(Late, TARGET, count=1).resumed == 0
    assert PROBE.calls == list(range(401, 505))


def test_a_stream_says_that_it_replays_unless_it_has_a_state():
    interrupt(Stream, 20)
    notes = write_bfile(Stream, TARGET, count=60).notes
    assert (PROBE.calls[0], "replays n = 1..20" in notes[-1]) == (1, True)
    interrupt(Stateful, 40, "c.txt")
    notes = write_bfile(Stateful, "c.txt", count=60).notes
    assert (PROBE.calls[0] > 20, "replays" in str(notes)) == (True, False)


def test_a_replay_that_differs_is_refused():
    class FromFile(Stream):
        def generate(self):
            return (term + len(Path("data").read_text()) for term in super().generate())

    Path("data").write_text("")
    interrupt(FromFile, 20)
    Path("data").write_text("x")
    with pytest.raises(MismatchError, match="--restart"):
        write_bfile(FromFile, TARGET, count=60)
    assert write_bfile(FromFile, TARGET, count=60, restart=True).resumed == 0


def test_a_changed_data_file_is_noticed_if_a_term_is_cheap():
    class FromFile(Terms):
        def term(self, n):
            return super().term(n) + len(Path("data").read_text())

    Path("data").write_text("")
    interrupt(FromFile, 20)
    Path("data").write_text("x")
    with pytest.raises(MismatchError, match="--restart"):
        write_bfile(FromFile, TARGET, count=60)


def test_a_hook_that_recurses_through_a_cache_is_replayed():
    @functools.cache
    def total(n):
        PROBE(n)
        return n and n + total(n - 1)

    cls = type("Deep", (Sequence,), {"offset": 0, "term": lambda self, n: total(n)})
    interrupt(cls, 4000, count=5000)
    total.cache_clear()
    summary = write_bfile(cls, TARGET, count=5000)
    assert (summary.resumed, "recurses too deeply" in str(summary)) == (4000, True)
    assert oeisgen.read_bfile(TARGET).terms == [n * (n + 1) // 2 for n in range(5000)]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (lambda n: (n, n), r"yields with a\(1\) does not lead to a\(2\)"),
        (lambda n: (n, object()), "must be plain data.* holds a object"),
        (lambda n: n, r"must yield \(term, state\)"),
    ],
)
def test_a_faulty_state_is_found_at_once(step, words, monkeypatch):
    monkeypatch.setattr(streams, "_TRIAL_SECONDS", 60)
    members = {"offset": 1, "generate_from": lambda self, n: map(step, range(n or 1, 99))}
    with pytest.raises(DefinitionError, match=words):
        write_bfile(type("Draft", (Sequence,), members), n=50)


texts = st.text('a"\\\n\0\xe9\U0001f600')
atoms = st.none() | st.booleans() | texts | st.binary() | st.floats(allow_nan=False)
numbers = st.fractions() | st.integers() | st.integers(1, 2).map(lambda k: (-7) ** (9000 + k))
plain = st.recursive(
    atoms | numbers | st.frozensets(st.integers()) | st.sets(texts),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=8,
)


@settings(max_examples=20 * SCALE)
@given(plain)
@example([None, True, "\ud800", b"\xff", -0.5, Fraction(1, 2**64), 2**53, -(2**53), 1 - 2**53])
@example({(-7) ** 9001: ({"a"}, frozenset({2**63}))})
def test_plain_data_comes_back_the_same(value):
    back = plain_data.loads(plain_data.dumps(value))
    assert (type(back), back == value) == (type(value), True)


def test_a_shorter_range_takes_from_the_checkpoint_and_leaves_it():
    interrupt(Ragged, 20)
    assert write_bfile(Ragged, TARGET, rows=4).last == 6
    assert "Rows n = 1..7" in write_bfile(Ragged, TARGET, n=12).link_line
    assert (list(PROBE.calls), TARGET.read_text()) == ([], expected(Ragged, 12))
    assert write_bfile(Ragged, TARGET, count=60).resumed == 30


def test_a_shorter_range_keeps_a_search_and_can_end_among_saved_cells():
    interrupt(Sparse, 13)
    assert write_bfile(Sparse, TARGET, count=3).resumed == 3
    PROBE.reset()
    write_bfile(Sparse, TARGET, count=4)
    assert PROBE.calls == [8, 14]
    interrupt(Grid, 9, "grid.txt")
    assert write_bfile(Grid, "grid.txt", n=8).link_line.endswith("n = 1..8</a>")


def test_no_cell_is_computed_after_one_that_is_too_long():
    class Tower(Grid):
        def cell(self, n, k):
            return 10**2000 if (n, k) == (2, 3) else super().cell(n, k)

    assert (write_bfile(Tower).last, PROBE.calls[-1]) == (6, (1, 4))


SOURCE = """
from functools import cache
from random import randrange
from mpmath import mp
from sympy import Function, sieve
from oeisgen import Sequence, get
from shapes import PROBE
import flint, gmpy2
FOREIGN = gmpy2.mpz(2), flint.nmod(1, 7), Function("f"), sieve
class Named(Sequence):
    offset = 1
    def term(self, n): return 5
import sibling
STEP = {"a": 1, "b": {"x", "y", "z"}}
memo = {}
@cache
def helper(n): return n + 2
class Mine(Sequence):
    "A title."
    offset = 1
    scale = 3
    def term(self, n):
        from lazy import ZERO
        from tools import deep
        PROBE(n)
        memo[n] = randrange(1), FOREIGN, get("Named")[1]
        return self.scale * helper(n) + STEP["a"] + sibling.f(n) + ZERO + deep.ONE
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "resumes"),
    [
        ("mine.py", "", "", True),
        ("mine.py", "memo = {}", "# a comment\n\nmemo = {}\nclass Other: pass", True),
        ("mine.py", '"A title."', '"Another."\n    keywords = ("easy",)', True),
        ("mine.py", "self.scale *", "self.scale +", False),
        ("mine.py", "scale = 3", "scale = 4", False),
        ("mine.py", "n + 2", "n + 3", False),
        ("mine.py", '"a": 1', '"a": 2', False),
        ("mine.py", "memo = {}", "memo = {}; mp.dps = 50", False),
        ("mine.py", "memo = {}", "memo = {}; flint.ctx.cap = 50", False),
        ("mine.py", "mpz(2)", "mpz(3)", False),
        ("mine.py", "nmod(1, 7)", "nmod(1, 5)", False),
        ("mine.py", "return 5", "return 6", False),
        ("mine.py", "memo = {}", "memo = {}; sieve.extend(10**5)", True),
        ("sibling.py", "-n", "+n", False),
        ("lazy.py", "0", "1", False),
        ("tools/deep.py", "1", "2", False),
    ],
)
def test_a_changed_definition_is_never_resumed(cli, monkeypatch, file, old, new, resumes):
    monkeypatch.setattr(mpmath.mp, "prec", 53)
    monkeypatch.setattr(flint.ctx, "cap", 10)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run():
        for name in ("sibling", "lazy", "tools", "tools.deep"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        return cli("b-file mine.py:Mine --n 30")

    sources = {"mine.py": SOURCE, "sibling.py": "def f(n): return -n", "lazy.py": "ZERO = 0"}
    sources |= {"tools/__init__.py": "", "tools/deep.py": "ONE = 1"}
    Path("tools").mkdir()
    for name, source in sources.items():
        Path(name).write_text(source)
    PROBE.reset(fail_at=20)
    saved = "the work up to n = 20 is saved in b_Mine.txt.checkpoint"
    assert run() == (130, "", f"oeisgen: interrupted; {saved}, and a rerun resumes from there\n")
    Path(file).write_text(sources[file].replace(old, new))
    if old:
        Path("mine.py").write_text(Path("mine.py").read_text() + "\n")  # as a new process would
    PROBE.reset()
    err = run().err
    assert (f"Resuming: {saved}" in err, "the definition has changed" in err) == (
        resumes,
        not resumes,
    )
    assert PROBE.calls[0] == (20 if resumes else 1)


def test_the_work_of_another_definition_is_kept_until_it_is_overtaken():
    interrupt(Terms, 30)
    write_bfile(Stream, TARGET, count=5)
    assert write_bfile(Terms, TARGET, count=60, force=True).resumed == 30
    interrupt(Terms, 30, force=True)
    write_bfile(Stream, TARGET, count=50, force=True)
    assert os.listdir() == ["b.txt"]


def test_an_instance_with_other_parameters_is_another_definition():
    class Scaled(Terms):
        def __init__(self, factor):
            self.factor = factor

    interrupt(Scaled(Fraction(1, 2)), 30)
    assert write_bfile(Scaled(Fraction(1, 3)), TARGET, count=9).resumed == 0
    assert write_bfile(Scaled(Fraction(1, 2)), TARGET, count=9).resumed == 9


def test_a_checkpoint_of_format_1_opens(root):
    shutil.copytree(root / "tests" / "stored" / "checkpoint-1", "b005117.txt.checkpoint")
    summary = write_bfile("A005117", n=100)
    assert (summary.resumed, summary.agreed) == (6, {"OEIS A005117": 71})


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="each version compiles differently")
def test_the_fingerprint_of_format_1_stays_what_it_was():
    Path("mine.py").write_text(
        "import math, oeisgen\nSTEPS = {'a': {1, 2}}\n"
        "class Mine(oeisgen.Triangle):\n offset = 0\n"
        " def row(self, n): return [math.comb(n, k) for k in STEPS['a']]\n"
    )
    assert FormerFingerprint.of(oeisgen.get("mine.py")).digest == "48b25be1a11ecee4342d277d"


def test_a_checkpoint_of_a_later_format_is_left_alone():
    interrupt(Terms, 5)
    [log] = CHECKPOINT.glob("*/log")
    header = json.dumps({"version": 3}).encode()
    log.write_bytes(content := b"%08x %b\n" % (zlib.crc32(header), header))
    with pytest.raises(oeisgen.UsageError, match="format 3, from a later oeisgen"):
        write_bfile(Terms, TARGET)
    assert log.read_bytes() == content


def test_two_runs_on_one_target_cannot_mix():
    refusals = []

    class Meddling(Terms):
        def term(self, n):
            with pytest.raises(PathError, match="another run of oeisgen is writing it") as caught:
                write_bfile(Stream, Path.cwd() / TARGET, force=True)
            refusals.append(caught)
            return n

    write_bfile(Meddling, TARGET, count=2)
    assert (TARGET.read_text(), len(refusals)) == ("-2 -2\n-1 -1\n", 2)


class Stuck(Sequence):
    offset = 1

    def term(self, n):
        time.sleep(600 * (n > 5))
        return n


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize(("arguments", "status"), [("", 0), ("--n 9", 1)])
def test_the_time_limit_ends_a_slow_term(cli, arguments, status):
    register(Stuck)
    outcome = cli(f"b-file Stuck --time-limit 0.2s {arguments}")
    assert (outcome.status, oeisgen.read_bfile("b_Stuck.txt").last) == (status, 5)
    assert "the time limit ran out; a rerun goes on from here" in outcome.err
    assert signal.getsignal(signal.SIGALRM) == signal.SIG_DFL


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
def test_a_bare_except_cannot_turn_the_time_limit_into_a_term(cli):
    @register
    class Swallowing(Stuck):
        def term(self, n):
            try:
                return super().term(n)
            except BaseException:
                return -1

    cli("b-file Swallowing --time-limit 0.2")
    assert -1 not in oeisgen.read_bfile("b_Swallowing.txt").terms


def test_in_python_the_time_limit_lets_a_term_finish_and_each_run_advances():
    members = {"offset": 1, "term": lambda self, n: time.sleep(0.3) or n}
    slow = type("Slow", (Sequence,), members)
    assert [write_bfile(slow, time_limit=0.25).last for _ in range(2)] == [1, 2]


def test_timed_runs_go_on_from_each_other_and_credit_only_the_first_file():
    whole = expected(Grid, 55)
    TARGET.write_text("# theirs\n" + expected(Grid, 10))
    PROBE.reset(4, TimeUp)
    with pytest.raises(oeisgen.OeisgenError, match=r"at n = 3, so b.txt, which goes to n = 10, is"):
        write_bfile(Grid, TARGET, rows=10)
    PROBE.reset(20, TimeUp)
    with pytest.warns(UserWarning, match="time limit"):
        assert write_bfile(Grid, TARGET, rows=10).last == 21  # a whole antidiagonal
    PROBE.reset()
    summary = write_bfile(Grid, TARGET, rows=10, credit="Them & co")
    assert (len(PROBE.calls), TARGET.read_text()) == (55 - 24 + 2, "# theirs\n" + whole)
    assert summary.link_line.endswith("flattened</a> (terms 1..10 from Them &amp; co)")


@pytest.mark.parametrize(
    ("link", "options", "ending"),
    [
        (None, {}, "</a> (terms 1..3 from ...)"),
        (None, {"credit": ""}, "</a>"),
        ("They, <a {}>n = 1..3</a>", {}, "</a> (terms 1..3 from They)"),
        ("They, <a {}>n = 1..9</a>", {}, "</a> (terms 1..3 from ...)"),
        (
            "They, <a {}>n = 1..3</a> (two from Others)",
            {},
            "(terms 1..3 from They; two from Others)",
        ),
        ("Me, <a {}>n = 1..3</a> (two from Others)", {"author": "Me"}, "</a> (two from Others)"),
    ],
)
def test_the_credit(link, options, ending):
    assert write_bfile("A390860", n=3).link_line.endswith("</a>")
    if link:
        link = link.format('href="/A390860/b390860.txt"')
        Path("A390860.seq").write_text(f"%I A390860\n%H A390860 {link}\n")
    assert write_bfile("A390860", n=6, **options).link_line.endswith(ending)


@pytest.mark.parametrize(
    ("cls", "trusted"),
    [(Terms, 37), (Sparse, 37), (Grid, 37), (Regular, 36), (Ragged, 0), (Stream, 0)],
)
def test_trusting_the_old_file(cls, trusted):
    whole = expected(cls, 60)
    write_bfile(cls, TARGET, count=40)
    early_unit = PROBE.calls[5]
    PROBE.reset()
    summary = write_bfile(cls, TARGET, count=60, trust_existing=True)
    assert (TARGET.read_text(), early_unit in PROBE.calls) == (whole, not trusted)
    assert (summary.trusted, summary.agreed) == (trusted, {"the old file": 40 - trusted})
    assert ("and not recomputed" if trusted else "whole old file is recomputed") in str(summary)


def test_trust_does_not_believe_a_mistaken_keyword():
    cls = type("Lie", (Ragged,), {"keywords": ("tabl",)})
    write_bfile(cls, TARGET, count=40)
    assert write_bfile(cls, TARGET, count=60, trust_existing=True).trusted == 0


def test_trust_still_finds_a_wrong_last_term_and_never_passes_for_computing():
    lines = expected(Terms, 40)
    TARGET.write_text(lines.replace("\n37 ", "\n37 1"))
    with pytest.raises(MismatchError, match=r"b.txt:40: a\(37\)"):
        write_bfile(Terms, TARGET, count=60, trust_existing=True)
    TARGET.write_text(lines.replace("\n7 ", "\n7 1"))
    interrupt(Terms, 10, trust_existing=True)
    with pytest.raises(MismatchError, match=r"b.txt:10: a\(7\)"):
        write_bfile(Terms, TARGET, count=60)
    summary = write_bfile(Terms, TARGET, count=60, trust_existing=True)
    assert (summary.resumed, summary.trusted) == (47, 37)


@pytest.mark.parametrize(
    "arguments", ["--time-limit soon", "--time-limit -1", "--jobs -1", "--force --trust-existing"]
)
def test_a_wrong_call(cli, arguments):
    status, _, err = cli(f"b-file A390860 {arguments}")
    assert (status, err.count("\n"), os.listdir()) == (2, 1, [])


def test_a_timed_run_needs_none_of_the_signals_that_windows_lacks(cli, monkeypatch):
    for name in ("SIGALRM", "SIGHUP", "setitimer", "getitimer", "pthread_sigmask"):
        monkeypatch.delattr(signal, name, raising=False)
    assert cli("b-file A005117 --n 10^7 --time-limit 0.1 --jobs 2").status == 1
    assert Path("b005117.txt").read_text().startswith("1 1\n")
