"""Plain Python functions, from a file or a notebook."""

import copy
import functools
import json
import math
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest
from scratch_files import pairs_in, terms_of, write, write_entry

import oeisgen
from oeisgen import Array, DefinitionError, Filter, Triangle, UsageError, define, write_bfile
from runs.workforces import impatient

__all__ = ["impatient"]

IMPORTS = "from itertools import count, islice\n"
SQUARE = "def a(n): return n*n\n"
CELL = "def T(n, k): return 10*n + k\n"
TEST = "def ok(n): return n % 3 == 0\n"


def run(cli, program, options=""):
    write("mine.py", IMPORTS + program)
    return cli(f"terms mine.py --count 5 {options}")


@pytest.mark.parametrize(
    ("program", "terms"),
    [
        (SQUARE, [1, 4, 9, 16, 25]),
        ("a = lambda n: n*n", [1, 4, 9, 16, 25]),
        ("def A999001(n, base=2): return base**n", [2, 4, 8, 16, 32]),
        ("def half(n): return n // 2\ndef a(n): return half(n)", [0, 1, 1, 2, 2]),
        (TEST, [3, 6, 9, 12, 15]),
        ("def ok(n):\n    if n % 3 == 0: return True", [3, 6, 9, 12, 15]),
        ("def row(n): return [n] * (n + 1)", [0, 1, 1, 2, 2]),
        ("def row(n): yield from range(n + 1)", [0, 0, 1, 0, 1]),
        (CELL, [0, 10, 11, 20, 21]),
        ("def A(n, k): return 10*n + k", [0, 1, 10, 2, 11]),
        ("def agen(): yield from count(7)", [7, 8, 9, 10, 11]),
        ("def agen(n=7): yield from count(n)", [7, 8, 9, 10, 11]),
        ("def A999001_gen(startvalue=2): return count(max(startvalue, 1))", [2, 3, 4, 5, 6]),
        ("def aupto(limit): return list(range(0, limit, 50))", [0, 50, 100, 150, 200]),
        ("def agen(limit=9): yield from range(0, limit, 50)", [0, 50, 100, 150, 200]),
        (
            "L = [1]\ndef aupto(n):\n    while len(L) < n: L.append(2*L[-1])\n    return L[:n]",
            [1, 2, 4, 8, 16],
        ),
        ("def aupton(terms): return [[n] * n for n in range(terms)]", [1, 2, 2, 3, 3]),
    ],
)
def test_the_habits_of_the_oeis(cli, program, terms):
    assert terms_of(run(cli, program)) == terms


@pytest.mark.parametrize(
    "ending",
    [
        "print([boom(n) for n in range(9)])",
        "for n in count(1): print(boom(n), end=', ')",
        "n = 1\nwhile True:\n    print(n, boom(n)); n += 1",
        "A999001_list = list(islice(map(boom, count(1)), 9))",
        "A999001_list = []\nfor n in count(1): A999001_list.append(boom(n))",
        "terms = boom(9)\nprint(terms)",
        "[boom(n) for n in range(9)]",
        "boom(9)",
        "assert boom(1)",
        "import sys\nprint(boom(int(sys.argv[99])))",
        "size = int(input())\nprint(boom(size))",
        "def main(): print(boom(1))\nmain()",
        "print(boom(1))\ndef later(x, y): return x",
        "f = open('out.txt', 'w')\nfor n in count(1): f.write(str(boom(n)))\nf.close()",
        "class Node(object): pass\nprint(boom(1))",
        "from oeisgen import get\nprint(boom(1))",
    ],
)
def test_what_only_shows_terms_is_not_run(cli, ending):
    write("mine.py", f"{IMPORTS}def boom(n): return 1 // 0\n{SQUARE}{ending}")
    assert terms_of(cli("terms mine.py:a --offset 1 --count 3")) == [1, 4, 9]
    assert os.listdir() == ["mine.py"]


@pytest.mark.parametrize(
    "program",
    [
        "def a(n): return table[n]\ntable = [0]\nfor n in range(9): table.append(7); print(n)",
        "def a(n): return total\ns = 0\nfor i in range(7): s += 1; print(s)\ntotal = s",
        "def fill():\n    global c\n    c = 7\n    print(c)\ndef a(n): return c\nfill()",
        "c = 7\nprint(c)\ndef a(n, c=c): return c",
        "def f(c, n): return c[0]\nfrom functools import partial\nc = [7 for _ in 'x']\n"
        "a = partial(f, c)\nprint(list(map(a, range(3))))",
        "from mpmath import *\ndef a(n): return int(mpf(10)**30 + 7) % 10\n"
        "mp.dps = 50\nprint(mp.dps)",
    ],
)
def test_what_a_function_needs_is_run(cli, program):
    write("mine.py", program)
    assert terms_of(cli("terms mine.py:a --offset 1 --count 2")) == [7, 7]


@pytest.mark.parametrize(
    ("program", "offset", "terms"),
    [
        (SQUARE + "print([a(n) for n in range(9)])", 0, [0, 1, 4, 9, 16]),
        (SQUARE + "print(list(map(a, range(2, 9))))", 2, [4, 9, 16, 25, 36]),
        (SQUARE + "for n in count(): print(n, a(n))", 0, [0, 1, 4, 9, 16]),
        (SQUARE + "print([a(i + 3) for i in range(9)])", 3, [9, 16, 25, 36, 49]),
        (
            SQUARE + "def main():\n    for n in range(9): print('%d' % a(n))\n"
            "if __name__ == '__main__': main()",
            0,
            [0, 1, 4, 9, 16],
        ),
        (CELL + "[T(n, k) for n in range(1, 9) for k in range(1, n+1)]", 1, [11, 21, 22, 31, 32]),
        (CELL + "[T(n, k) for n in range(9) for k in range(1, n+1)]", 1, [11, 21, 22, 31, 32]),
        (
            "def row(n): return [n] * n\nprint([x for n in range(2, 9) for x in row(n)])",
            2,
            [2, 2, 3, 3, 3],
        ),
        (CELL + "[T(n, k) for n in range(1, 9) for k in range(n)]", 1, [10, 20, 21, 30, 31]),
        (CELL + "[T(n, k) for n in range(9) for k in range(2*n + 1)]", 0, [0, 10, 11, 12, 20]),
        (CELL + "[T(d - k, k) for d in range(9) for k in range(d + 1)]", 0, [0, 10, 1, 20, 11]),
        (
            CELL + "for d in range(1, 9): print([T(k, d + 1 - k) for k in range(1, d + 1)])",
            1,
            [11, 12, 21, 13, 22],
        ),
    ],
)
def test_a_programs_own_loop_tells_its_indices(cli, program, offset, terms):
    outcome = run(cli, program, "--format json")
    assert json.loads(outcome.out) == {"sequence": "mine", "offset": offset, "terms": terms}
    assert outcome.err.startswith(f"n starts at {offset}, as in the program's own loop;")
    assert "Warning" not in outcome.err


@pytest.mark.parametrize(
    "program",
    [
        SQUARE + "print([a(2*n + 1) for n in range(9)])",
        SQUARE + "print([a(n) % 10 for n in range(9)])",
        SQUARE + "print([n for n in range(9) if a(n) > 9])",
        SQUARE + "for n in range(9):\n    if n % 2: print(a(n))",
        "def a(n, base=2): return base**n\nprint([a(n, base=3) for n in range(9)])",
        "def agen(base=2): yield from count(base)\nprint(list(islice(agen(7), 9)))",
        "def aupto(n): return list(range(n))\nprint(aupto(9)[1:])",
        TEST + "print([k*k for k in range(99) if ok(k)])",
        TEST + "print([k for k in range(99) if not ok(k)])",
        TEST + "print([k for k in range(1, 99, 2) if ok(k)])",
        TEST + "print(list(filter(ok, (k*k for k in range(9)))))",
        CELL + "print([T(n, k) for n in range(9) for k in range(2**n)])",
    ],
)
def test_a_loop_that_prints_other_terms_is_warned_of(cli, program):
    assert "the program's own loop prints something else" in run(cli, program).err


def test_the_function_that_is_printed_is_meant(cli):
    program = SQUARE + "def ok(k): return a(k) % 10 == 6\nprint(list(filter(ok, range(1, 99))))"
    assert terms_of(run(cli, program)) == [4, 6, 14, 16, 24]
    assert terms_of(run(cli, program, "--shape term")) == [1, 4, 9, 16, 25]


def test_a_loop_over_the_primes_gives_the_candidates(cli):
    program = "def ok(p): return p % 4 == 1\nprint(list(filter(ok, sympy.primerange(2, 99))))"
    assert terms_of(run(cli, program)) == [5, 13, 17, 29, 37]


def test_a_filter_starts_at_1_unless_its_entry_bears_out_its_loop(cli):
    program = TEST + "print([k for k in range(10, 99) if ok(k)])"
    outcome = run(cli, program)
    assert terms_of(outcome)[0] == 3
    assert "not at 10 as in the program's own loop; --start" in outcome.err
    write_entry("A999001.seq", [12, 15, 18, 21], 1)
    assert terms_of(run(cli, program, "--name A999001"))[0] == 12


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("for n in count(1): print(n)", "has no function; put its loop into `def agen():`"),
        ("def afind():\n    for k in count(1): print(k)\nafind()", "prints and returns nothing"),
        ("def agen(base): yield from count(base)", "agen(2) does not end"),
        (
            "L = []\ndef aupto(n):\n    L.extend(range(n))\n    return L",
            "aupto cannot be called with growing arguments, as it changes `L`",
        ),
        ("def agen(): yield 1, 1", "yield one term at a time"),
        ("def aupto(n): return [(k, k*k) for k in range(n)]", "must be an integer, not (0, 0)"),
        ("def a(n): return n / 2", "a(1) must be an integer, not 0.5 (/ gives a float"),
        ("def a(n): return n > 1", "say what a gives with --shape"),
        ("def ok(n): return {0: True}.get(n)", "True or False, not None; a `return` may be"),
        ("def f(x): return x", "the name does not tell what f(x) gives; say with --shape"),
        ("def f(n): return n\ndef g(n): return n", "(f, g); name one, as in mine.py:g"),
        ("def a(n): return a(n + 1)", "@functools.cache lets a function build"),
        (
            SQUARE + "if __name__ == '__main__':\n    mp.dps = 99\n    print(a(1))",
            "has `mp.dps = 99` in the part that prints",
        ),
    ],
)
def test_refusals_name_the_cause(cli, program, words):
    outcome = run(cli, program)
    assert (outcome.status != 0, outcome.out) == (True, "")
    assert words in outcome.err


@pytest.mark.parametrize(
    ("file", "program", "name"),
    [
        ("mine.py", SQUARE, "mine"),
        ("A999001.py", SQUARE, "A999001"),
        ("mine.py", "def a999002_gen(): yield 1", "A999002"),
        ("mine.py", "# A999003: Squares.\n" + SQUARE, "A999003"),
        ("mine.py", "def squares(n): return n*n", "squares"),
    ],
)
def test_the_name(cli, file, program, name):
    outcome = cli(f"terms {write(file, program)} --count 1 --format json")
    assert json.loads(outcome.out)["sequence"] == name


def a(n):
    """The cubes."""
    return n**3


def ok(k):
    return k % 3 == 0


def test_a_defined_sequence_is_an_ordinary_one():
    cubes = define(a, offset=0)
    assert (cubes[10], cubes[1:4], cubes.first(2)) == (1000, [1, 8, 27], [0, 1])
    assert (cubes.name, cubes.title, cubes.offset) == ("Draft", "The cubes.", 0)
    for twin in (pickle.loads(pickle.dumps(cubes)), copy.deepcopy(cubes)):
        assert (twin == cubes, twin[2]) == (True, 8)
    assert cubes != define(a, offset=1)
    assert "0, 1, 8, 27" in repr(cubes.preview())
    assert "a(n) = n^3" in str(oeisgen.guess(define(a), count=12))


def test_each_shape_has_its_class():
    multiples = define(ok, start=4)
    assert isinstance(multiples, Filter)
    assert (multiples[1], 9 in multiples, 3 in multiples) == (6, True, False)
    pascal = define(math.comb, shape="triangle")
    assert isinstance(pascal, Triangle)
    assert (pascal[4, 2], pascal.row(2), pascal[3:6]) == (6, [1, 2, 1], [1, 2, 1])
    powers = define(lambda n, k: n**k, shape="array", offset=1)
    assert isinstance(powers, Array)
    assert (powers[2, 10], powers.antidiagonal(3)) == (1024, [1, 4, 3])


def test_other_callables():
    assert define(lambda x: x + 1).first(2) == [2, 3]
    assert define(lambda: count(5)).first(2) == [5, 6]
    assert define(functools.partial(math.comb, 5), shape="term").first(2) == [5, 10]


def test_displaying_runs_nothing():
    assert "preview() computes" in define(lambda n: 1 // 0)._repr_html_()


@pytest.mark.slow
def test_plotting():
    assert define(a).plot(count=5).get_title("left") == "The cubes."


def test_wrong_arguments():
    with pytest.raises(DefinitionError, match="give the generator function itself"):
        define(count())
    with pytest.raises(DefinitionError, match="is a sequence already"):
        define(define(a))
    with pytest.raises(UsageError, match="wrong number of arguments"):
        define(a, shape="triangle")
    for call in (write_bfile, oeisgen.make_entry, oeisgen.register, oeisgen.guess):
        with pytest.raises(oeisgen.OeisgenError, match=r"define\(\)"):
            call(a)


INTERRUPTED = """
    import os
    def a(n):
        if n == 40 and os.path.exists("stop"): raise KeyboardInterrupt
        return {}
    print([a(n) for n in range(1, {})])
"""


def test_only_an_unchanged_function_resumes(cli):
    write("stop", "")
    for term, is_resumed in (("n*n", True), ("n*n + 1", False)):
        write("mine.py", INTERRUPTED.format("n*n", 9))
        assert cli("b-file mine.py --n 50 --restart --force").status == 130
        os.rename("stop", "gone")
        write("mine.py", INTERRUPTED.format(term, 99) + "    # A remark.\n")
        outcome = cli("b-file mine.py --n 50 --force")
        assert ("Resuming: the work up to n = 39" in outcome.err) == is_resumed
        assert ("the definition has changed" in outcome.err) != is_resumed
        assert pairs_in(Path("b_mine.txt").read_text())[0] == (1, 1 if is_resumed else 2)
        os.rename("gone", "stop")


STATEFUL = """
    seen = set()
    def a(n):
        k = next(k for k in range(1, 10**6) if k not in seen and (k + n) % 3 == 0)
        seen.add(k)
        return k
    first = [a(n) for n in range(1, 5)]
"""


def test_a_function_with_a_state_is_called_in_order(cli):
    write("mine.py", STATEFUL)
    assert terms_of(cli("terms mine.py --count 8")) == [2, 1, 3, 5, 4, 6, 8, 7]
    assert terms_of(cli("terms mine.py --from 7 --count 2")) == [8, 7]


@pytest.mark.parametrize(
    "program",
    [
        "from functools import cache\n@cache\ndef a(n): return n and a(n - 1) + 2",
        "m = {0: 0}\ndef a(n):\n    if n not in m: m[n] = a(n - 1) + 2\n    return m[n]",
    ],
)
def test_a_remembered_recursion_reaches_far_terms(cli, program):
    outcome = cli(f"terms {write('mine.py', program)} --from 5000 --count 1")
    assert terms_of(outcome) == [10_000]
    assert "would not need" not in outcome.err


def test_a_closure_goes_to_threads():
    factor = 3
    with ThreadPoolExecutor(2) as threads:
        write_bfile(define(lambda n: factor * n), "b.txt", n=50, executor=threads)
    assert pairs_in(Path("b.txt").read_text()) == [(n, 3 * n) for n in range(1, 51)]


NOTEBOOK = """
import os, time
from functools import cache
@cache
def helper(n): return n % 7
def leave_a_trace(): open(f"{FOLDER}/{os.getpid()}.pid", "w").close()
def made(factor):
    return lambda n: time.sleep(0.004) or leave_a_trace() or factor * helper(n)
"""


@pytest.mark.slow
@pytest.mark.usefixtures("impatient")
def test_a_function_without_a_file_goes_to_workers():
    cell = {"__name__": "__main__", "FOLDER": os.getcwd()}
    exec(NOTEBOOK, cell)
    write_bfile(define(cell["made"](2)), "b.txt", n=50, jobs=2)
    assert pairs_in(Path("b.txt").read_text()) == [(n, 2 * (n % 7)) for n in range(1, 51)]
    assert len(list(Path().glob("*.pid"))) > 1
