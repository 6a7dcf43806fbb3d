import json
import os
from pathlib import Path

import numpy  # noqa: F401 - pytester would unload it after a run, and it loads only once
import pytest

from oeisgen import check

SQUARES = [n * n for n in range(20)]
PRIMES = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37]
PASCAL = [1, 1, 1, 1, 2, 1, 1, 3, 3, 1, 1, 4, 6, 4, 1]
POWERS = [1, 1, 2, 1, 4, 3, 1, 8, 9, 4, 1, 16, 27, 16, 5]  # n^k by antidiagonals, from 1


def write_entry(programs, terms=SQUARES, offset=0, keywords="nonn", name="A test."):
    lines = [
        "%I A999999",
        f"%S A999999 {','.join(map(str, terms))}",
        f"%N A999999 {name}",
        *(f"%o A999999 {line}" for line in programs.split("\n")),
        f"%K A999999 {keywords}",
        f"%O A999999 {offset},1",
        "%A A999999 _Your Name_",
    ]
    Path("A999999.seq").write_text("\n".join([*lines, ""]))
    return "A999999.seq"


def results(*entry, time_limit=5, **details):
    report = check(write_entry(*entry, **details), run_programs=True, time_limit=time_limit)
    return report.results[0].programs


def test_without_the_flag_nothing_runs_and_each_program_is_listed(cli, tmp_path):
    mark = tmp_path / "mark"
    programs = f'(PARI) system("touch {mark}")\n(Python)\nopen(r"{mark}", "w")\n(Magma) [1];'
    report = json.loads(cli("check --format json", write_entry(programs)).out)
    found = [
        (p["line"], p["language"], p["verdict"], p["tested"])
        for p in report["files"][0]["programs"]
    ]
    assert found == [
        (4, "PARI", "not-run", 0),
        (5, "Python", "not-run", 0),
        (7, "Magma", "not-run", 0),
    ]
    assert not mark.exists()


def test_the_help_says_that_it_is_no_sandbox(cli):
    assert "no sandbox" in " ".join(cli("check --help").out.split())


@pytest.mark.parametrize(
    ("program", "entry"),
    [
        ("a(n) = n^2 \\\\ _Your Name_, Jan 05 2025", {}),
        ("{A999999(n) = my(s); for(k=1, n, s += 2*k-1); s} /* a comment */", {}),
        ("\nodd(k) = 2*k - 1\na(n) = sum(k=1, n,\n   odd(k))", {}),
        ('for(n=0, oo, print1(n^2, ", "))', {}),
        ('for(n=0, 30, write("b999999.txt", n, " ", n^2); print1(n, ", "))', {}),
        ("first(n) = vector(n, i, (i-1)^2)", {}),
        ('lista(nn) = for(k=0, nn, if(issquare(k), print1(k, ", ")))', {}),
        ("is(k) = issquare(k)", {"offset": 1}),
        ("is(p) = p%2 || p==2", {"terms": PRIMES, "offset": 1}),
        ("T(n,k) = binomial(n,k)", {"terms": PASCAL, "keywords": "tabl"}),
        ("T(n,k) = binomial(n,k)", {"terms": PASCAL, "keywords": "tabl", "offset": 1}),
        ("row(n) = binomial(n-1)", {"terms": PASCAL, "keywords": "tabl", "offset": 1}),
        ("row(n) = binomial(n)", {"terms": PASCAL, "keywords": "tabl", "offset": 1}),
        ("T(n,k) = n^k", {"terms": POWERS, "keywords": "tabl", "offset": 1}),
        ("T(n,k) = k^n", {"terms": POWERS, "keywords": "tabl", "offset": 1}),
        ("Pi/100", {"terms": [0, 3, 1, 4, 1, 5, 9, 2, 6], "keywords": "cons"}),
    ],
)
def test_a_pari_program_agrees_until_a_term_is_spoilt(gp, program, entry):
    terms = entry.get("terms", SQUARES)
    [result] = results(f"(PARI) {program}", **entry)
    assert (result.verdict, result.tested >= len(terms) - 1) == ("agrees", True)
    spoilt = [*terms[:-2], terms[-2] + 1, terms[-1]]
    [result] = results(f"(PARI) {program}", **entry | {"terms": spoilt})
    assert result.verdict != "agrees"


def test_a_series_lacks_its_leading_zeros(gp):
    [result] = results("(PARI) Vec(x*(1+x)/(1-x)^3 + O(x^10))")
    assert result[2:] == ("agrees", 9, "its first term is taken for a(1); it gives no more terms")


def test_a_difference_is_an_error_with_both_values(gp, cli):
    status, out, _ = cli("check --run-programs", write_entry("(PARI) a(n) = n^2 + (n==7)"))
    assert "seq:4: error: the PARI program differs: it gives a(7) = 50, but DATA has 49" in out
    assert status == 1


def test_a_function_with_a_shifted_index_differs(gp):
    assert results("(PARI) a(n) = (n+1)^2")[0].verdict == "differs"


def test_its_own_short_loop_does_not_clear_a_function(gp):
    [result] = results("(PARI) a(n) = n^2 + (n==15)\nvector(12, n, a(n-1))")
    assert (result.verdict, result.tested) == ("differs", 16)


def test_a_filter_that_passes_a_term_differs(gp):
    [result] = results("(PARI) is(k) = isprime(k) && k < 37", PRIMES, 1)
    assert result[2:] == ("differs", 12, "it does not accept a(12) = 37")


def test_the_b_file_beside_is_compared(gp):
    Path("b999999.txt").write_text("".join(f"{n} {n * n + (n == 900)}\n" for n in range(1000)))
    good, bad = results("(PARI) a(n) = n^2 + (n==900)\n(PARI) a(n) = n^2")
    assert (good.verdict, good.tested, bad.verdict) == ("agrees", 1000, "differs")
    assert bad.reason == "it gives a(900) = 810000, but b999999.txt has 810001"


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("a(n) = n/2", "a(1) gives the fraction 1/2"),
        ("a(n) = other(n)", "not a function in function call"),
        ("a(n) = (n", "this ( is never closed"),
        ("a(n) = quit", "gp has quit"),
    ],
)
def test_a_failure_is_a_warning_and_later_programs_still_run(gp, program, words):
    report = check(write_entry(f"(PARI) {program}\n(PARI) a(n) = n^2"), run_programs=True)
    first, second = report.results[0].programs
    assert (first.verdict, second.verdict) == ("failed", "agrees")
    [finding] = [each for each in report.findings if each.code == "program-failed"]
    assert (finding.severity, words in finding.message) == ("warning", True)


@pytest.mark.slow
def test_an_endless_program_leaves_time_to_the_next(gp):
    programs = "(PARI) a(n) = while(1,)\n(PARI) a(n) = while(n > 5,); n^2\n(PARI) a(n) = n^2"
    outcomes = [result[2:4] for result in results(programs, time_limit=3)]
    assert outcomes == [("failed", 0), ("agrees", 6), ("agrees", 20)]


def test_without_gp_a_pari_program_is_not_run(monkeypatch):
    monkeypatch.setenv("OEISGEN_GP", "no-such-gp")
    report = check(write_entry("(PARI) a(n) = n^2"), run_programs=True)
    assert report.results[0].programs[0].verdict == "not-run"
    assert "PARI/GP" in next(f.message for f in report.findings if f.code == "program-not-run")


@pytest.mark.slow
@pytest.mark.parametrize(
    "program",
    [
        "def a(n): return n*n\nprint([a(n) for n in range(10**6)]) # _Your Name_, Jan 05 2025",
        "def A999999(n):\n....print('noise')\n....return n*n",
        "from math import isqrt\ndef ok(k): return isqrt(k)**2 == k",
        "from itertools import count\ndef agen():\n    yield from (n*n for n in count())",
        "def aupto(limit): return [n*n for n in range(limit) if n*n <= limit]",
        "A999999_list = [n*n for n in range(50)]",
        "n = 0\nwhile True:\n    print(n, n*n)\n    n += 1",
    ],
)
def test_a_python_program_agrees_until_a_term_is_spoilt(program):
    assert results(f"(Python)\n{program}")[0][2:4] == ("agrees", 20)
    assert results(f"(Python)\n{program}", [*SQUARES[:15], 226, 256])[0].verdict == "differs"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("print 1, 4, 9", "in Python 3"),
        ("def a(n): return n*n/1", "must be an integer, not 0.0"),
        ("import no_such_module\ndef a(n): return n*n", "No module named 'no_such_module'"),
        ("import os\ndef a(n): os._exit(3)", "exited with status 3"),
        ("def a(n): return len(bytearray(2**32))", "MemoryError"),
    ],
)
def test_a_python_program_fails_in_a_process_of_its_own(program, words):
    [result] = results(f"(Python)\n{program}")
    assert (result.verdict, words in result.reason) == ("failed", True), result


def test_a_program_writes_only_into_a_scratch_folder_that_is_removed(tmp_path):
    told = tmp_path / "told"
    body = ["open('litter', 'w')", f"open(r'{told}', 'w').write(os.getcwd())", "return n*n"]
    [result] = results(f"(Python)\nimport os\ndef a(n): {'; '.join(body)}")
    assert result.verdict == "agrees"
    assert not os.path.exists(told.read_text())
    assert sorted(os.listdir()) == ["A999999.seq", "told"]


def test_pytest_runs_programs_only_with_its_flag(gp, pytester):
    path = write_entry("(PARI) a(n) = n + 1", [0, 1])
    assert pytester.runpytest("--oeis", path).ret == 0
    assert pytester.runpytest("--oeis", path, "--oeis-run-programs").ret == 1


@pytest.mark.parametrize(
    ("program", "terms", "reason"),
    [
        ("f(n) = n^2\na(n) = f(n) + 1", SQUARES, "a(0) = 1,"),
        ("a(n) = n^2 + (n==15)\nb(n) = n^2", SQUARES, "a(15) = 226,"),
        ('a(n) = (n+1)^2\nfor(n=0, 30, print1(a(n), ", "))', SQUARES, "a(0) = 1,"),
        ("isok(k) = k > 1", PRIMES, "a(2) = 4,"),
    ],
)
def test_no_other_reading_excuses_a_wrong_function(gp, program, terms, reason):
    [result] = results(f"(PARI) {program}", terms)
    assert (result.verdict, reason in result.reason) == ("differs", True)


def test_the_reason_tells_if_it_is_not_the_main_function_that_agrees(gp):
    [result] = results("(PARI) a(n) = n + 1\nb(n) = a(n-1)^2")
    assert result[2:] == ("agrees", 20, "by b, and not by a")


@pytest.mark.parametrize(
    "program",
    ["(PARI) \\\\ See Links.", "(PARI) See Links.", "(PARI) /* A\nlink */", "(Python) # see link"],
)
def test_a_pointer_to_a_program_is_no_finding(program):
    report = check(write_entry(program), run_programs=True)
    assert report.results[0].programs[0].verdict == "not-run"
    assert not [each for each in report.findings if each.code.startswith("program-")]


@pytest.mark.parametrize(
    "program",
    [
        "A999999_list = [n*n for n in range(10**12)]",
        "A999999_list, n = [0], 1\nwhile len(A999999_list) < 10**12:\n"
        "    A999999_list.append(A999999_list[-1] + n)\n    n += 2",
        "A999999_list = []\nfor n in range(20): A999999_list.append((19-n)**2)\n"
        "A999999_list.sort()",
    ],
)
def test_a_list_is_compared_as_it_grows_unless_it_is_changed_later(program):
    assert results(f"(Python)\n{program}")[0][2:4] == ("agrees", 20)
