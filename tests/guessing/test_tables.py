"""Guesses about the columns, diagonals and sums of a table."""

import json
from math import comb

import pytest

from oeisgen import Triangle, define, guess, read_entry, verify
from oeisgen._guessing import searches

PASCAL = [comb(n, k) for n in range(14) for k in range(n + 1)]


@pytest.fixture
def _only_parts(monkeypatch):
    """The search of a long flat sequence finds nothing here, and takes most of the time."""
    monkeypatch.setattr(searches, "search_whole", lambda terms, offset: ([], []))


def by_part(guesses):
    return {each.part: each.closed_form or each.formula for each in guesses}


def entry_text(terms, name, keywords="nonn,tabl"):
    fields = {"S": ",".join(map(str, terms)), "N": name, "K": keywords, "O": "0,5"}
    return "%I A999999\n" + "".join(f"%{tag} A999999 {text}\n" for tag, text in fields.items())


def test_pascals_triangle():
    guesses = guess("A007318", count=105)
    assert by_part(guesses) == {
        "column 2": "T(n,2) = n*(n - 1)/2 for n >= 2",
        "column 3": "T(n,3) = n*(n - 1)*(n - 2)/6 for n >= 3",
        "diagonal 2": "T(n,n-2) = n*(n - 1)/2 for n >= 2",
        "diagonal 3": "T(n,n-3) = n*(n - 1)*(n - 2)/6 for n >= 3",
        "row sums": "Sum_{k=0..n} T(n,k) = 2^n for n >= 0",
    }
    assert "Conjecture about the row sums: Sum_{k=0..n} T(n,k) = 2*(Sum" in str(guesses)
    assert guesses.to_json()["guesses"][0]["part"] == "column 2"
    column = guesses[0].sequence
    assert (column.offset, column[100]) == (2, 4950)
    assert column.title.startswith("Conjecture about column 2")


class Wide(Triangle):
    offset = 1

    def row(self, n):
        return [n * k + n**3 for k in range(1, 2 * n)]


@pytest.mark.slow
@pytest.mark.usefixtures("_only_parts")
@pytest.mark.parametrize(
    ("table", "rows", "kinds"),
    [
        ("T(n,k) = Stirling2(n,k), 1 <= k <= n", 20, {"polynomial", "linear", "exponential"}),
        ("T(n,k) = binomial(2*n,n+k), 0 <= k <= n", 22, {"holonomic", "algebraic"}),
        ("T(n,k) = numbpart(n-k), 0 <= k <= n", 24, {"product"}),
        ("T(n,k) = tau(2*n)*k - tau(n), 1 <= k <= n", 50, {"multiplicative"}),
        ("T(n,k) = n*k + floor(n^2/4), n >= 2, 0 <= k <= n-2", 30, {"linear"}),
        ("A(n,k) = n*2^k + k", 22, {"polynomial", "linear"}),
        ("Array read by ascending antidiagonals: A(n,k) = k*3^n, n >= 1, k >= 1", 20, {"linear"}),
        (Wide(), 28, {"polynomial"}),
    ],
)
def test_every_guess_about_a_part_verifies_on_the_table(table, rows, kinds):
    table = define(table) if isinstance(table, str) else table
    count = rows * (rows + 1) // 2
    guesses = guess(table, count=count)
    assert kinds <= {each.kind for each in guesses if each.part}
    assert guesses[-1].part.endswith("sums") or "multiplicative" in kinds
    for found in guesses:
        for text in filter(None, [found.formula, found.closed_form]):
            report = verify(table, formula=text, n=table.offset + count - 1)
            assert report.ok, (text, str(report))


def test_irregular_rows_are_not_cut_into_parts():
    class Divisors(Triangle):
        offset = 1

        def row(self, n):
            return [d for d in range(1, n + 1) if n % d == 0]

    assert guess(Divisors, count=30).searched[-1] == "parts of the table: its rows are irregular"


@pytest.mark.usefixtures("_only_parts")
@pytest.mark.parametrize("source", ["A999999.seq", "A999999", "b999999.txt", "t --shape triangle"])
def test_an_entry_or_an_option_tells_that_terms_are_a_table(cli, tmp_path, source):
    (tmp_path / "A999999.seq").write_text(entry_text(PASCAL, "A triangle read by rows."))
    (tmp_path / "b999999.txt").write_text("".join(f"{n} {t}\n" for n, t in enumerate(PASCAL)))
    (tmp_path / "t").write_text(str(PASCAL))
    guesses = json.loads(cli(f"guess {source} --format json").out)["guesses"]
    assert [each["part"] for each in guesses][::4] == ["column 2", "row sums"]
    for each in guesses:
        assert cli(f"verify {source} --formula", each["formula"]).status == 0


@pytest.mark.usefixtures("_only_parts")
def test_the_name_of_an_entry_tells_an_array(cli, tmp_path):
    terms = [(d - k + 2) ** k for d in range(12) for k in range(d + 1)]
    path = tmp_path / "A999999.seq"
    path.write_text(entry_text(terms, "Square array read by ascending antidiagonals."))
    found = by_part(guess(read_entry(path)))
    assert found["row 1"] == "T(1,n) = 3^n for n >= 0"
    assert found["column 2"] == "T(n,2) = (n + 2)^2 for n >= 0"
    assert by_part(guess("A999999")) == found
    assert cli("verify A999999.seq --formula", found["row 1"]).status == 0
    path.write_text(entry_text(terms, "No table.", "nonn"))
    assert guess(read_entry(path)) == []
