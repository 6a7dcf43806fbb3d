import json
import os
from math import comb
from pathlib import Path

import numpy  # noqa: F401 - pytester would unload it after a run, and it loads only once
import pytest

from oeisgen import check
from oeisgen._checks.formulas import dispatch
from oeisgen._formulas.verdicts import Line
from oeisgen._library.registry import names

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand
SQUARES = [n * n for n in range(20)]
PASCAL = [comb(n, k) for n in range(7) for k in range(n + 1)]
RIGHT, WRONG, VAGUE = "a(n) = n^2.", "a(n) = n^2 - [n = 7].", "a(n) ~ n^2."


def write_entry(*lines, tag="F", terms=SQUARES, keywords="nonn", name="A test.", number="A999999"):
    """The first of the lines is line 4."""
    second = next(place for place, term in enumerate(terms, 1) if abs(term) > 1)
    fields = [
        ("I", ""),
        ("S", ",".join(map(str, terms))),
        ("N", name),
        *((tag, line) for line in lines),
        ("K", keywords),
        ("O", f"0,{second}"),
        ("A", "_Your Name_, Jan 05 2025"),
    ]
    text = "".join(f"%{letter} {number} {text}".rstrip() + "\n" for letter, text in fields)
    Path(f"{number}.seq").write_text(text)
    return f"{number}.seq"


def write_terms(terms, name="b999999.txt"):
    Path(name).write_text("".join(f"{n} {term}\n" for n, term in enumerate(terms)))


def formulas(path, **options):
    return check(path, **options).results[0].formulas


def verdicts(*lines, **details):
    return [each.verdict for each in formulas(write_entry(*lines, **details))]


def findings(path, **options):
    found = check(path, **options).results[0].findings
    return [each for each in found if each.code.startswith(("formula", "example"))]


def test_the_report_has_each_line_that_says_something(cli):
    path = write_entry("From _Your Name_, Jan 05 2025: (Start)", RIGHT, WRONG, VAGUE, "(End)")
    status, out, _ = cli("check --format json", path)
    (file,) = json.loads(out)["files"]
    found = [(f["line"], f["text"], f["verdict"], f["tested"]) for f in file["formulas"]]
    assert found == [(5, RIGHT, "holds", 20), (6, WRONG, "fails", 19), (7, VAGUE, "unread", 0)]
    assert (status, bool(file["formulas"][2]["reason"])) == (0, True)
    assert "Formula lines: 1 holds, 1 fails, 1 is unread" in file["summary"]


@pytest.mark.parametrize(
    ("line", "statuses"),
    [(RIGHT, [0, 0, 0, 0]), (WRONG, [0, 1, 1, 0]), (VAGUE, [0, 0, 1, 0])],
)
def test_which_options_fail_on_which_verdict(cli, line, statuses):
    options = ["", "--strict", "--require-formulas", "--strict --no-formulas"]
    assert [cli(f"check {each}", write_entry(line)).status for each in options] == statuses


def test_requiring_and_skipping_contradict_each_other(cli):
    assert cli("check --require-formulas --no-formulas", write_entry(RIGHT)).status == 2


def test_a_failure_gives_the_first_n_and_both_values():
    (finding,) = findings(write_entry(WRONG))
    assert (finding.line, finding.severity, finding.code) == (4, "warning", "formula-fails")
    assert all(words in finding.message for words in ("a(7)", "49", "48"))


def test_a_failure_says_that_a_shift_would_mend_it():
    assert "a(n+1)" in findings(write_entry("a(n) = (n + 1)^2."))[0].message


def test_a_conjecture_is_tested_and_labelled():
    found = formulas(write_entry(f"Conjecture: {RIGHT}", f"Empirical: {WRONG}", RIGHT))
    labelled = [(each.verdict, each.conjecture) for each in found]
    assert labelled == [("holds", True), ("fails", True), ("holds", False)]


@pytest.mark.parametrize("signature", ["- ~~~~", "~~~~", "- _Your Name_, Jan 05 2025"])
def test_a_signature_claims_nothing(signature):
    assert verdicts(f"{RIGHT} {signature}", f"{WRONG} {signature}") == ["holds", "fails"]


def test_a_number_under_a_heading_is_no_factor():
    lines = "G.f. A(x) satisfies:", "(2) A(x) = x*(1 + x)/(1 - x)^3.", "(3) A(x) = x/(1 - x)^3."
    assert verdicts(*lines)[-2:] == ["holds", "fails"]


def test_otherwise_does_not_apply_where_the_condition_cannot_be_told():
    write_entry(terms=[n % 2 * 2 for n in range(12)], number="A999998")
    line = "a(n) = n if A999998(n) = 0, otherwise 5."
    found = formulas(write_entry(line, terms=[5 if n % 2 else n for n in range(80)]))
    assert [(each.verdict, each.tested) for each in found] == [("holds", 12)]


def test_a_helper_that_words_narrow_is_not_the_usual_one():
    line = "a(n) = b(n), where b(n) is the number of partitions of n into two odd parts."
    assert verdicts(line) == ["unread"]


def test_the_range_of_a_sum_in_the_name_does_not_number_the_table():
    name = "Triangle with g.f. 1 + Sum_{n >= 1} (1 + y)^n*x^n."
    line = "T(n,k) = binomial(n,k)."
    assert verdicts(line, terms=PASCAL, keywords="nonn,tabl", name=name)[-1] == "holds"


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("If n = 0 or A000045(n) = 1, a(n) = n^2, otherwise a(n) = n*n.", "holds"),
        ("G.f.: Sum_{n>=0} a(n)*x^n/n! = x*(1 + x)*exp(x).", "holds"),
        ("G.f.: Sum_{n>=0} a(n)*x^n/n! = x*exp(x).", "fails"),
        ("a(n) = Sum_{d|n} mu(d)*sigma[2](n/d) for n > 0.", "holds"),
        ("a(n) = Sum_{d|n} mu(d)*sigma(2, n/d) for n > 0.", "unread"),
        ("x*(1 + x)/(1 - x)^3.", "unread"),
        ("E.g.f.: x^2*cosh(x).", "unread"),
        ("G.f. A(x) satisfies A(x) = x*(1 + x)/(1 - x)^3 + A(x^99 + x^100).", "holds"),
        ("a(n) = 4*floor(n/2)^2 + n mod 2 * (2*n - 1).", "holds"),
    ],
)
def test_no_line_is_blamed_for_another_reading(line, verdict):
    assert verdicts(line) == [verdict]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Riordan array [exp(x), x].", ["holds"]),
        ("Triangle T(n,k) = binomial(n-3, k-2) for n > 2 and 1 < k < n.", ["holds"]),
        ("Triangle T(s,n) = binomial(n,s), 0 <= s <= n.", []),
    ],
)
def test_a_name_tells_how_its_table_is_read(name, expected):
    assert verdicts(terms=PASCAL, keywords="nonn,tabl", name=name) == expected


def test_a_name_is_listed_only_if_it_is_a_formula():
    names = [RIGHT, WRONG, "The squares."]
    assert [verdicts(name=name) for name in names] == [["holds"], ["fails"], []]


@pytest.mark.parametrize(
    "line",
    [
        "a(n) = 9^9^9^9.",
        "a(n) = Sum_{k>=0} k.",
        "a(n) = Sum_{k=0..10^30} k.",
        f"a(n) = {'(' * 5000}n{')' * 5000}.",
        "a(n) = __import__('os').mkdir('mark')",
    ],
    ids=lambda line: line[:30],
)
def test_a_line_past_the_limits_is_unread_and_the_next_is_tested(line):
    assert verdicts(line, WRONG) == ["unread", "fails"]
    assert not Path("mark").exists()


def test_a_fault_of_ours_costs_only_its_line(monkeypatch):
    def verdict(line, *arguments, original=Line.verdict):
        return 1 / 0 if line.text == RIGHT else original(line, *arguments)

    monkeypatch.setattr(Line, "verdict", verdict)
    first, second = formulas(write_entry(RIGHT, WRONG))
    assert (first.verdict, second.verdict) == ("unread", "fails")
    assert "ZeroDivisionError" in first.reason


def test_a_line_that_rests_on_an_estimate_says_so():
    (line,) = formulas(write_entry("a(n) = n^2 + floor(Sum_{k>=1} 1/3^k)."))
    assert (line.verdict, "numerically" in line.reason) == ("holds", True)


def test_a_line_is_tested_on_the_bfile_beside():
    write_terms(n * n for n in range(500))
    found = formulas(write_entry(RIGHT, "a(n) = n^2 + floor(n/300)."))
    assert [(each.verdict, each.tested) for each in found] == [("holds", 500), ("fails", 300)]


def test_another_sequence_comes_from_a_generator_or_from_the_terms_at_hand():
    line = "a(n) = A999998(n) + A000045(n) - Fibonacci(n) - 1."
    assert "A999998" in formulas(write_entry(line))[0].reason
    write_entry(terms=[term + 1 for term in SQUARES], number="A999998")
    assert verdicts(line) == ["holds"]
    write_entry(terms=[term + 2 for term in SQUARES], number="A999998")
    assert verdicts(line) == ["fails"]


@pytest.mark.slow
def test_workers_give_the_same_report(monkeypatch):
    for number in range(4):
        write_entry(RIGHT, WRONG, VAGUE, number=f"A99999{number}")
    alone, sent = check("."), []
    can_travel = dispatch._can_travel
    monkeypatch.setattr(dispatch, "_WORTH_WORKERS", -1)
    monkeypatch.setattr(dispatch, "_can_travel", lambda job: sent.append(job) or can_travel(job))
    assert (check(".", jobs=2).results, len(sent)) == (alone.results, 4)


@pytest.mark.parametrize(
    ("options", "passed"),
    [
        ("", 3),
        ("--oeis-strict", 2),
        ("--oeis-require-formulas", 1),
        ("--oeis-strict --oeis-no-formulas", 3),
    ],
)
def test_pytest_has_the_same_options(pytester, options, passed):
    for number, line in enumerate([RIGHT, WRONG, VAGUE]):
        write_entry(line, number=f"A99999{number}")
    result = pytester.runpytest("--oeis", ".", *options.split())
    result.assert_outcomes(passed=passed, failed=3 - passed)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "A390860")) for name in names()]
)
def test_every_formula_of_a_built_in_holds_beside_its_bfile(cli, name, monkeypatch):
    count = 300 * SCALE
    if name == "A390860":  # its period shows from n = 2994 on, and a minimum takes any time given
        count += 3000
        monkeypatch.setattr("oeisgen._checks.formulas.lines._BFILE_SHARE", 150)
    assert cli("b-file --max-digits 0 --count", count, name).status == 0
    Path(f"{name}.seq").write_text(cli("entry --author 'Your Name'", name).out)
    assert findings(f"{name}.seq", require_formulas=True) == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("a(3) = 9.", "a(3) = 11."),
        ("a(3)\N{NO-BREAK SPACE}=\t9.", "a(3)\N{NO-BREAK SPACE}=\t\N{MINUS SIGN}9."),
        ("For n = 4, a(4) = 1 + 3 + 5 + 7 = 16.", "For n = 4, a(4) = 1 + 3 + 5 + 7 = 15."),
        ("The a(2) = 4 cells are shown.", "The a(2) = 5 cells are shown."),
        ("a(2) = 4, and a(5) = 25 since it is 5^2.", "a(2) = 4, and a(5) = 26 since it is 5^2."),
        (
            "G.f. = x + 4*x^2 + 9*x^3 + 16*x^4 + 25*x^5 + ...",
            "G.f. = x + 4*x^2 + 9*x^3 + 17*x^4 + 25*x^5 + ...",
        ),
    ],
)
def test_a_term_in_an_example_is_compared(right, wrong):
    found = findings(write_entry(right, wrong, tag="e"))
    assert [(each.line, each.severity, each.code) for each in found] == [
        (5, "warning", "example-fails")
    ]
    assert findings("A999999.seq", no_formulas=True) == []
    assert findings("A999999.seq", require_formulas=True)[0].severity == "error"


@pytest.mark.parametrize(
    "line",
    [
        "a(3) = 2 + 7.",
        "2*a(3) = 18.",
        "a(2) + a(3) = 13.",
        "a(3) = 1001 in binary.",
        "If we took a(3) = 8, the rule would break.",
        "a(40) = 1600.",
    ],
)
def test_what_is_no_plain_claim_is_no_finding(line):
    assert findings(write_entry(line, tag="e")) == []


@pytest.mark.parametrize("label", ["", "{}: ", "n={} | ", "[{}] "])
def test_the_rows_of_a_triangle_are_compared(label):
    def wrong_lines(last_row):
        rows = ["1;", "1, 1;", "1, 2, 1;", "1, 3, 3, 1;", last_row]
        lines = ["Triangle begins:", *(f"  {label.format(n)}{row}" for n, row in enumerate(rows))]
        path = write_entry(*lines, "  ...", tag="e", terms=PASCAL, keywords="nonn,tabl")
        return [each.line for each in findings(path)]

    assert (wrong_lines("1, 4, 6, 4, 1;"), wrong_lines("1, 4, 7, 4, 1;")) == ([], [9])


def test_a_cell_in_an_example_is_compared():
    lines = "T(4,2) = 6.", "T(4,2) = 7."
    path = write_entry(*lines, tag="e", terms=PASCAL, keywords="nonn,tabl")
    assert [each.line for each in findings(path)] == [5]
