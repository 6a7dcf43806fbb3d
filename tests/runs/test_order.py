"""Hooks that keep something from call to call, and those that only seem to."""

import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pytest

import oeisgen
from oeisgen import get, read_bfile, write_bfile
from oeisgen._runs import crew, journal
from shapes import PROBE, SCALE

HEAD = """
import functools, itertools, random, numpy
from oeisgen import Array, Filter, Sequence, Triangle
from shapes import PROBE
"""
FILTER = "class Mine(Filter):\n 'A title.'\n{}\n def accepts(self, k):\n  PROBE(k)\n  {}\n"
TERM = (
    "class Mine(Sequence):\n 'A title.'\n offset = 1\n{}\n def term(self, n):\n  PROBE(n)\n  {}\n"
)
GREEDY = "return not any(2 * b - k in {0} for b in {0}) and not {0}.add(k)"

STATEFUL = {
    "attribute": FILTER.format(
        " def __init__(self): self.seen = set()", GREEDY.format("self.seen")
    ),
    "of the class": FILTER.format(" seen = set()", GREEDY.format("self.seen")),
    "global": "SEEN = set()\n" + FILTER.format("", GREEDY.format("SEEN")),
    "cached property": FILTER.format(
        " @functools.cached_property\n def seen(self): return set()", GREEDY.format("self.seen")
    ),
    "default": "def is_new(v, seen=set()):\n return v not in seen and not seen.add(v)\n"
    + FILTER.format("", "return is_new(k * k % 1009)"),
    "first occurrence": "FIRST = {}\n"
    + FILTER.format("", "v = k * k % 101 + k // 30\n  return FIRST.setdefault(v, k) == k"),
    "closure": "def summer():\n total = 0\n def add(n):\n  nonlocal total\n  total += n\n"
    "  return total\n return add\nadd = summer()\n" + TERM.format("", "return add(n)"),
    "rare": "BIAS = 0\n" + TERM.format("", "global BIAS\n  BIAS += n == 3\n  return n + BIAS"),
    "late": "BIAS = 0\n" + TERM.format("", "global BIAS\n  BIAS += n == 40\n  return n + BIAS"),
    "nested": "ROWS = [[0]]\n" + TERM.format("", "ROWS[0].append(n)\n  return sum(ROWS[0])"),
    "helper": "class Box:\n __slots__ = ('total',)\nBOX = Box()\nBOX.total = 0\n"
    + TERM.format("", "BOX.total += n\n  return BOX.total"),
    "array": "A = numpy.zeros(3, int)\n" + TERM.format("", "A[n % 3] += n\n  return int(A.sum())"),
    "seeded": "R = random.Random(1)\n" + TERM.format("", "return R.randrange(99)"),
    "iterator": "ODD = itertools.count(1, 2)\n" + TERM.format("", "return next(ODD)"),
    "local of its name": TERM.format(
        " best = 0", "best = n % 31\n  self.best = max(best, self.best)\n  return self.best"
    ),
    "by getattr": TERM.format("", "self.sum = sum = getattr(self, 'sum', 0) + n\n  return sum"),
    "ordinal": "C = {}\ndef bump(v):\n c = C.get(v, 0)\n C[v] = c + 1\n return c\n"
    + TERM.format("", "return bump(n % 3)"),
    "numbering": "import collections\nIDS = collections.defaultdict(lambda: len(IDS))\n"
    + TERM.format("", "return IDS[n * n % 17]"),
    "partial": "def step(box, n):\n box[0] += n\n return box[0]\nF = functools.partial(step, [0])\n"
    + TERM.format("", "return F(n)"),
    "queue": "import queue\nQ = queue.PriorityQueue()\nQ.put(1)\n"
    + TERM.format("", "x = Q.get()\n  Q.put(2 * x)\n  Q.put(3 * x)\n  return x"),
    "row": "class Mine(Triangle):\n 'A title.'\n offset = 1\n last_row = []\n def row(self, n):\n"
    "  PROBE(n)\n  self.last_row = [n, sum(self.last_row)]\n  return self.last_row\n",
    "cell": "class Mine(Array):\n 'A title.'\n offset = 1\n total = 0\n def cell(self, n, k):\n"
    "  PROBE(n)\n  self.total += n\n  return self.total\n",
    "beside the state": "class Mine(Sequence):\n 'A title.'\n offset = 1\n"
    " def generate_from(self, n):\n  self.total = 0 if n is None else getattr(self, 'total', 0)\n"
    "  for n in itertools.count(n or 1):\n   PROBE(n)\n   self.total += n > 9\n"
    "   yield self.total, n + 1\n",
}
HARMLESS = {
    "cache": "@functools.cache\ndef f(n): return n * n\n" + TERM.format("", "return f(n)"),
    "memo": "M = {}\n" + TERM.format("", "if n not in M: M[n] = n * n\n  return M[n]"),
    "memo of two": "def f(n, k, memo={}):\n key = n, k\n if key in memo: return memo[key]\n"
    " memo[key] = value = n * k\n return value\n" + TERM.format("", "return f(n, n)"),
    "lazy list": "L = [0]\n"
    + TERM.format("", "while len(L) <= n: L.append(L[-1] + 3)\n  return L[n]"),
    "memo of a part": "M = {}\n"
    + TERM.format("", "m = n % 9\n  if m not in M: M[m] = m * m\n  return M[m] + n"),
    "memo by a decorator": "def memoized(f):\n known = {}\n"
    " def g(*args):\n  value = known.get(args)\n"
    "  if value is None: known[args] = value = f(*args)\n  return value\n"
    " return g\nF = memoized(abs)\n" + TERM.format("", "return F(n)"),
    "lazy value": "T = None\n"
    + TERM.format("", "global T\n  if T is None: T = list(range(99))\n  return T[n]"),
    "cached number": TERM.format(
        " @functools.cached_property\n def base(self): return 7", "return pow(self.base, n)"
    ),
    "counter": "def walk(n):\n global FOUND\n FOUND += 1\n if n: walk(n - 1)\n"
    + TERM.format("", "global FOUND\n  FOUND = 0\n  walk(n)\n  return FOUND"),
    "log": "LOG = []\n" + TERM.format(" tally = 0", "LOG.append(n)\n  self.tally += 1\n  return n"),
}


@pytest.fixture(autouse=True)
def _quick_saves(monkeypatch):
    monkeypatch.setattr(journal, "_COMMIT_SECONDS", 0)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr(crew.WorkerCrew, "_is_worth_workers", lambda *arguments: True)
    PROBE.reset()


def fresh(source):
    """As in a new process: a file is run again only if it has changed."""
    path = Path("mine.py")
    path.write_text(path.read_text() + "\n" if path.exists() else HEAD + source)
    return get("mine.py")


def written(sequence, **options):
    return read_bfile(write_bfile(sequence, "out.txt", count=60, **options).path).terms


def interrupted(sequence):
    PROBE.reset(fail_at=25)
    with pytest.raises(KeyboardInterrupt):
        written(sequence)
    PROBE.reset()


@pytest.fixture(params=STATEFUL)
def stateful(request):
    """A source, and its terms in one pass."""
    source = STATEFUL[request.param]
    return source, fresh(source).first(60)


def test_a_resumed_run_gives_the_uninterrupted_file(stateful):
    source, terms = stateful
    interrupted(fresh(source))
    assert written(fresh(source)) == terms


def test_so_it_does_in_the_same_process_or_is_refused(stateful):
    source, terms = stateful
    interrupted(sequence := fresh(source))
    if "next(ODD)" in source:  # which cannot be wound back
        with pytest.raises(oeisgen.MismatchError):
            written(sequence)
    else:
        assert written(sequence) == terms


def test_threads_and_jobs_give_way_to_one_process(stateful):
    source, terms = stateful
    with ThreadPoolExecutor(2) as threads:
        assert written(fresh(source), executor=threads) == terms
    if "n == 40" not in source:  # which would start workers
        assert written(fresh(source), jobs=2, force=True) == terms


@pytest.mark.slow
def test_a_worker_tells_of_a_state():
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        for name in ("attribute", "late", "row"):
            Path("mine.py").unlink(missing_ok=True)
            terms = fresh(STATEFUL[name]).first(60)
            assert written(fresh(None), executor=pool, force=True) == terms


def test_every_command_computes_them_in_order(cli, stateful):
    source, terms = stateful
    Path("b_Mine.txt").write_text("".join(f"{n} {t}\n" for n, t in enumerate(terms[:30], 1)))
    commands = ["verify Mine", "check b_Mine.txt", "entry Mine --b-file b_Mine.txt --n 9"]
    # The three compute alike, so by default they take turns over the sources.
    for command in commands if SCALE > 1 else [commands[[*STATEFUL.values()].index(source) % 3]]:
        fresh(source)
        assert cli(command).status == 0
    fresh(source)
    assert cli("terms Mine --from 38 --n 42").out == f"{str(terms[37:42])[1:-1]}\n"


@pytest.mark.parametrize("name", HARMLESS)
def test_a_plain_cache_or_counter_is_resumed_without_a_replay(name):
    terms = fresh(HARMLESS[name]).first(60)
    interrupted(fresh(None))
    assert (written(fresh(None)), PROBE.calls[0]) == (terms, 25)


def test_the_user_is_told_why_and_keeps_the_state():
    interrupted(fresh(STATEFUL["attribute"]))
    summary = write_bfile(sequence := fresh(None), "out.txt", count=60)
    assert "of Mine in order, as it changes `seen` as it goes" in str(summary)
    assert sorted(sequence.seen) == read_bfile("out.txt").terms
