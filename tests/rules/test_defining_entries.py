"""An entry is defined by a line that gives all of its DATA, and that is no conjecture."""

from pathlib import Path

import pytest

from oeisgen import (
    UsageError,
    build_index,
    check,
    define,
    guess,
    lookup,
    plot,
    read_bfile,
    read_entry,
    verify,
    write_bfile,
)

SQUARES = [n * n for n in range(12)]
FIBONACCI = [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]


def entry(*formulas, terms=SQUARES, name="Number of things.", number="A999001", **more):
    fields = [("I", ""), ("S", ",".join(map(str, terms))), ("N", name)]
    fields += [("C", more["comment"])] if "comment" in more else []
    fields += [("F", each) for each in formulas]
    fields += [("K", more.get("keywords", "nonn")), ("O", f"{more.get('offset', 0)},3")]
    path = Path(more.get("folder", "."), f"{number}.seq")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"%{tag} {number} {text}\n" for tag, text in fields))
    return read_entry(path)


def refusal(subject):
    with pytest.raises(UsageError) as raised:
        define(subject)
    return str(raised.value)


def test_the_summary_names_the_line_and_a_second_one(cli):
    entry("a(n) = n^3.", "a(n) = n^2. - _Your Name_, Jan 01 2020", "G.f.: x*(1+x)/(1-x)^3.")
    outcome = cli("b-file A999001.seq --n 50")
    assert read_bfile("b999001.txt").terms == [n * n for n in range(51)]
    assert "A999001 is defined by line 5 of its entry: a(n) = n^2.\n" in outcome.err
    assert "Line 6 gives the same first" in outcome.err
    assert "12 terms agreed with the DATA of its entry." in outcome.err


def test_an_a_number_finds_its_entry_in_a_clone(cli):
    entry("a(n) = n^2.", folder="clone/seq/A999")
    assert "`oeisgen fetch A999001`" in cli("terms A999001").err
    assert "nearest" not in cli("terms A999001").err
    assert cli("terms A999001 --oeisdata clone --from 20 --count 2").out == "400, 441\n"
    assert write_bfile("A999001", oeisdata="clone", n=30).last == 30
    assert verify("A999001", oeisdata="clone").ok
    assert define("A999001", oeisdata="clone")[100] == 10**4


@pytest.mark.parametrize("source", ["Numbers k such that k is odd", lambda k: k % 2 == 1])
def test_the_entry_of_the_candidates_is_found_in_the_clone_too(source):
    entry("a(n) = n^2.", folder="clone/seq/A999")
    odd_squares = define(source, shape="filter", among="A999001", oeisdata="clone")
    assert odd_squares.first(8) == [k * k for k in range(1, 16, 2)]


def test_an_entry_beside_the_output_is_at_hand(cli):
    entry("a(n) = n^2.", folder="out")
    assert cli("b-file A999001 -o out/ --n 20").status == 0


def test_first_terms_come_from_data(cli):
    entry("a(n) = a(n-1) + a(n-2).", terms=FIBONACCI)
    outcome = cli("terms A999001 --from 10 --count 2")
    assert (outcome.out, "a(0)..a(1) are taken from DATA." in outcome.err) == ("144, 233\n", True)
    assert define("a(n) = a(n-1) + a(n-2)", name="A999001")[10] == 144


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["Conjecture: a(n) = n^2."], "it is conjectured or empirical"),
        (["Empirical g.f.: x*(1+x)/(1-x)^3."], "it is conjectured or empirical"),
        (["a(n) = n^2 (conjectured)."], "it is conjectured or empirical"),
        (["a(n) = n^2, it seems; this is not proved."], "it is conjectured or empirical"),
        (
            ["Conjectures from _Your Name_, Jan 01 2020: (Start)", "a(n) = n^2.", "(End)"],
            "conjectured",
        ),
        (["a(n) = n^2.", "The formula above is only a conjecture."], "line 5 casts doubt"),
        (["a(n) = n^2 (conj.)."], "it is conjectured or empirical"),
        (["a(n) = n^2 [Incorrect]."], "it is conjectured or empirical"),
        (["a(n) = n^2 (found by fitting)."], "it is conjectured or empirical"),
        (["a(n) = n^2.", "The above is conjectural."], "line 5 casts doubt"),
        (
            ["Conjecture: a(n) = n*n. - _Your Name_, Jan 01 2020", "Hence a(n) = n^2."],
            "it follows from a line",
        ),
        (["a(n) = n^2 (holds for the first twenty terms)."], "only for a range of n"),
        (["a(n) = n^2 for 0 <= n <= 20."], "it is stated only for a range of n"),
        (["a(n) = n^2 (checked up to n = 1000)."], "it is stated only for a range of n"),
        (["a(n) = n^2 + floor(n/11)."], "it gives a(11) = 122, but DATA has 121"),
        (["a(n) = a(n-9) + 18*n - 81."], "too few terms of DATA are left to test it"),
        (["a(n) ~ n^2."], "it is asymptotic"),
        (["a(n) = A999002(n)."], "`oeisgen fetch A999002`"),
    ],
)
def test_each_line_gets_its_reason(lines, reason):
    message = refusal(entry(*lines))
    assert message.startswith("no line of A999001 can extend its 12 terms, so it needs a formula ")
    assert message.splitlines()[1].startswith("  the name, ")
    assert reason in message


@pytest.mark.parametrize(
    ("keyword", "words"), [("full", "lists all"), ("dead", "withdrawn"), ("fini", "finite")]
)
def test_a_finite_entry_is_not_extended(keyword, words):
    assert words in refusal(entry("a(n) = n^2.", keywords=f"nonn,{keyword}"))


@pytest.mark.parametrize(
    "comment",
    [
        "The formula is a conjecture. Can anyone prove it?",
        "The formulas below are only conjectures; they have not been proved.",
        "The formula was guessed from the first terms.",
        "The formula holds only for n <= 20.",
    ],
)
def test_a_comment_may_cast_doubt(comment):
    assert "line 4 casts doubt on the formulas" in refusal(entry("a(n) = n^2.", comment=comment))


def test_another_conjecture_casts_no_doubt():
    lines = "Conjecture: a(n) is never 2. - _Your Name_, Jan 01 2020", "a(n) = n^2."
    assert (
        define(entry(*lines, comment="It is conjectured that a(n) + 1 is often prime."))[20] == 400
    )


def test_two_lines_that_part_after_data_define_nothing():
    message = refusal(entry("a(n) = n^2.", "a(n) = n^2 + floor(n/500)."))
    assert "line 4 has a(500) = 250000, and line 5 has 250001" in message


def test_references_are_computed_and_not_listed():
    entry("a(n) = n.", terms=range(8), number="A999002")
    assert define(entry("a(n) = A999002(n)^2."))[100] == 10**4
    entry(terms=range(200), number="A999002")
    assert "it needs A999002, whose entry has no line" in refusal(entry("a(n) = A999002(n)^2."))


def test_references_do_not_go_round_in_a_circle():
    entry("a(n) = A999001(n) + 1.", terms=[n + 1 for n in SQUARES], number="A999002")
    assert "it needs A999002" in refusal(entry("a(n) = A999002(n) - 1."))
    slow = "a(n) = Sum_{k=1..n} Sum_{j=1..n} 1."
    assert define(entry("a(n) = A999002(n) - 1.", slow))[20] == 400


@pytest.mark.parametrize(
    ("name", "terms", "more", "later"),
    [
        ("Numbers n such that 2n+1 is a square.", [0, 4, 12, 24], {"offset": 1}, [40, 60]),
        ("Primes of the form n^2+2.", [3, 11, 83, 227], {"offset": 1}, [443, 1091]),
        ("a(n) = 12n/2n + n.", [7, 8, 9, 10], {"offset": 1}, [11, 12]),
        ("Decimal expansion of 1/sqrt(2).", [7, 0, 7, 1], {"keywords": "cons"}, [0, 6]),
        ("Continued fraction for sqrt(3).", [1, 1, 2, 1], {"offset": 1}, [2, 1]),
        ("Euler transform of A000012.", [1, 2, 3, 5, 7], {"offset": 1}, [11, 15]),
        ("Expansion of exp(2*x).", [1, 2, 4, 8], {}, [16, 32]),
        (
            "Array A(n,k) = 10*n + k, by antidiagonals.",
            [0, 10, 1, 20, 11, 2],
            {"keywords": "tabl"},
            [30, 21],
        ),
    ],
)
def test_data_chooses_among_the_readings_of_a_name(name, terms, more, later):
    assert define(entry(name=name, terms=terms, **more)).first(len(terms) + 2) == terms + later


def test_require_generator_recomputes_from_the_entry():
    entry("a(n) = n^2.")
    write_bfile("A999001", n=40)
    assert check("b999001.txt").compared["generator"] == 0
    report = check("b999001.txt", require_generator=True)
    assert (report.ok, report.compared["generator"]) == (True, 41)
    assert "is defined by line 4" in str(report)
    Path("b999001.txt").write_text(Path("b999001.txt").read_text().replace("30 900", "30 901"))
    assert not check("b999001.txt", require_generator=True).ok


def test_require_generator_says_why_an_entry_does_not_serve():
    entry("Conjecture: a(n) = n^2.")
    write_bfile(define("n^2", name="A999001"), n=40)
    report = check("b999001.txt", require_generator=True)
    assert (report.ok, "it is conjectured or empirical" in str(report)) == (False, True)


def test_a_formula_is_not_tested_against_itself(cli):
    entry("a(n) = n^2.")
    assert "holds for n = 0..11 " in cli("verify A999001 --formula n^2").out
    assert "holds for n = 0..11 " in str(verify("A999001", formula="n^2"))
    assert "in 11 terms" in cli("guess A999001.seq --then differences").out


def test_a_file_of_several_entries_needs_a_name(cli):
    texts = [str(entry("a(n) = n^2.")), str(entry("a(n) = n.", terms=range(9), number="A999002"))]
    Path("both.txt").write_text("\n".join(texts))
    assert "has 2 entries; choose one with --name" in cli("terms both.txt").err
    assert cli("terms both.txt --name A999002 --count 3").out == "0, 1, 2\n"


def test_a_refusal_speaks_plainly_of_prose_and_points_to_a_program():
    plain = entry()
    assert refusal(plain).endswith("not a formula that oeisgen reads, as it has the word 'Number'")
    with Path("A999001.seq").open("a") as file:
        file.write("%o A999001 (PARI) a(n) = n^2\n")
    assert refusal(read_entry("A999001.seq")).endswith("save it in a file, and give --name A999001")


def test_guess_plot_and_index_take_a_clone():
    entry(folder="clone/seq/A999")
    assert guess("A999001", oeisdata="clone")[0].formula == "a(n) = n^2"
    assert plot("A999001", per="A999001", oeisdata="clone").get_ylabel() == "a(n) / A999001(n)"
    build_index(oeisdata="clone", cache="other")
    assert lookup(SQUARES, cache="other")[0].sequence == "A999001"
