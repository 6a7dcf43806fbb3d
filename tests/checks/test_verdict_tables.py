"""The verdicts on formulas and programs, as a notebook shows them."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from oeisgen import check, define, verify

ENTRY = """%I A999999
%S A999999 1,4,9,16,25,36,49,64,81,100
%N A999999 Some terms.
%F A999999 a(n) = n^2.
%F A999999 a(n) = n^3.
%F A999999 <script>alert("$x$")</script> & \\(y\\)
%o A999999 (Python)
%o A999999 def a(n): return n*n
%K A999999 nonn
%O A999999 1,2
"""


def tables(report):
    page = ElementTree.fromstring(report._repr_html_())
    assert page.get("class") == "tex2jax_ignore mathjax_ignore"
    assert page.find(".//script") is None
    return [
        [["".join(cell.itertext()) for cell in row] for row in table.iter("tr")]
        for table in page.iter("table")
    ]


def test_the_formulas_of_an_entry():
    Path("A999999.seq").write_text(ENTRY)
    report = check("A999999.seq")
    [[headings, *rows]] = tables(report)
    assert headings == ["Line", "Formula", "Verdict", "Terms tested", "Reason"]
    assert rows[0] == ["4", "a(n) = n^2.", "holds", "10", ""]
    assert [row[2] for row in rows] == ["holds", "fails", "unread"]
    assert rows[1][4] == report.results[0].formulas[1].reason != ""
    assert rows[2][1] == '<script>alert("$x$")</script> & \\(y\\)'
    assert tables(report.results[0]) == [[headings, *rows]]


@pytest.mark.slow
def test_programs_get_a_table_once_they_are_run():
    Path("A999999.seq").write_text(ENTRY)
    programs = tables(check("A999999.seq", run_programs=True))[1]
    assert programs[0][:2] == ["Line", "Program"]
    assert programs[1][1:4] == ["Python", "agrees", "10"]


@pytest.mark.parametrize(
    ("formula", "verdict", "tested", "reason"),
    [
        ("a(n) = n^2", "holds", "8", ""),
        ("a(n) < 30", "fails", "5", "the formula first fails at n = 6"),
        ("a(n) = n^2*(n-3)/(n-3)", "undefined", "2", "the formula has no value at n = 3"),
        ("a(n) = 0 for n > 50", "untested", "0", "up to n = 8"),
        ("G.f.: x*(1+x)/(1-x)^3", "holds", "8", ""),
    ],
)
def test_a_formula_that_was_given_to_verify(formula, verdict, tested, reason):
    report = verify(define([n * n for n in range(1, 9)], offset=1), formula=formula)
    [[headings, row]] = tables(report)
    assert headings == ["Formula", "Verdict", "Terms tested", "Reason"]
    assert (row[:3], row[3][: len(reason) or None]) == ([formula, verdict, tested], reason)
    [record] = report.to_json()["files"]
    assert list(record) == ["path", "sequence", "findings", "compared", "summary"]
    assert formula not in str(report) + repr(report)
