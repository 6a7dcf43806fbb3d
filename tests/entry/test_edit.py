"""`entry --edit`, on made-up entries and on the published ones."""

import json
import re
import shutil
from datetime import date
from difflib import ndiff
from pathlib import Path

import pytest

from oeisgen import MismatchError, UsageError, check, define, make_entry, read_entry
from oeisgen._entry.edit_bounds import has_bound
from oeisgen._entry.edit_data import corrections_in_words
from oeisgen._entry.formulas import is_said_in
from oeisgen._formats.names import is_a_number
from oeisgen._library.registry import names

SIGNED = "_Your Name_, Jan 05 2020"
SQUARES = [n * n for n in range(1, 51)]  # they fill DATA
LINK = '<a href="/A999999/b999999.txt">Table of n, a(n) for n = 1..{}</a>'


def write(terms, *more, keywords="nonn", offset="1,2", name="Something."):
    lines = ["I #7 Jan 01 2020 10:00:00", f"S {','.join(map(str, terms))}", f"N {name}", *more]
    lines += [f"K {keywords}", f"O {offset}", "A _First Author_"]
    text = "".join(f"%{line[0]} A999999{line[1:]}\n" for line in lines)
    Path("A999999.seq").write_bytes(text.encode())
    return text


def write_bfile(terms, path="new.txt"):
    Path(path).write_text("".join(f"{n} {term}\n" for n, term in enumerate(terms, 1)))
    return path


@pytest.fixture
def run(cli):
    def edit(options="", seq="terms.txt --name A999999", terms=None):
        write_bfile(terms or [n * n for n in range(1, 201)], "terms.txt")
        return cli(f"entry {seq} --edit --author 'Your Name, Jan 05 2020' {options}")

    return edit


@pytest.fixture
def changes(run):
    """The lines that go and come, without their A-number."""

    def of(*arguments, **options):
        before = Path("A999999.seq").read_text().replace(" A999999 ", " ").split("\n")
        status, out, err = run(*arguments, **options)
        assert status == 0, err
        after = out.replace(" A999999 ", " ").split("\n")
        return [line for line in ndiff(before, after) if line[0] in "+-"]

    return of


def test_nothing_to_add_changes_no_byte(run, cli):
    odd = ["C ", "C", "C  Indented,\ttabbed, and \u2028 caf\u00e9.  ", "Y Cf. A000290.", "F late"]
    text = write(SQUARES, *odd, keywords="easy, nonn,more", offset="1")
    assert run()[:2] == (0, text)
    assert cli("entry A999999.seq --edit")[:2] == (0, text)  # which no line defines
    assert run("--format form")[:2] == (0, "")
    assert make_entry(read_entry("A999999.seq"), edit=True).to_text() == text


def test_a_short_data_is_filled(changes):
    write(SQUARES[:3], keywords="bref,nonn,more")
    found = changes()
    assert "".join(line[5:] for line in found if line[:4] in ("+ %S", "+ %T", "+ %U")) == (
        ",".join(map(str, SQUARES))
    )
    assert found[-3:] == ["- %K bref,nonn,more", "+ %K nonn", f"+ %E More terms from {SIGNED}"]


@pytest.mark.parametrize(("count", "words"), [(6, "a(6)"), (9, "a(6)-a(9)"), (30, "a(6)-a(30)")])
def test_a_few_terms_are_named_and_leave_more(changes, count, words):
    write(SQUARES[:5], keywords="nonn,more")
    for found in changes(terms=SQUARES[:count]), changes(f"--count {count}"):
        assert found[-1] == f"+ %E {words} from {SIGNED}"
        assert not [line for line in found if "%K" in line]


def test_more_goes_when_the_next_term_cannot_fit(changes):
    write([1, 2, 3, 4], keywords="nonn,more")
    assert "+ %K nonn" in changes(terms=[1, 2, 3, 4, 5, 10**300])


def test_a_fourth_term_that_is_far_too_long_stays_out(changes):
    write([1, 2, 3], keywords="nonn,bref")
    assert changes(terms=[1, 2, 3, 10**600]) == []


def test_new_terms_outdate_the_sign_and_the_second_offset(changes):
    write([1, 0, 1, 1], keywords="nonn,easy", offset="1,1")
    assert {"+ %K sign,easy", "+ %O 1,6"} < set(changes(terms=[1, 0, 1, 1, -1, 2]))


def test_a_second_offset_beyond_the_terms_stays(changes):
    write([1, 0, 1, 1], offset="1,500")
    assert not [line for line in changes(terms=[1, 0, 1, 1, 0]) if "%O" in line]


def test_the_end_of_a_generator_counts_only_if_the_entry_is_finite(run):
    Path("d.py").write_text("def a():\n    yield from (1, 2, 3, 4, 6, 12)\n")
    options = f"--b-file {write_bfile([1, 2, 3, 4, 6, 12])}"
    for old, new in ("nonn,fini,more", "nonn,fini,full"), ("nonn,more", "nonn,more"):
        write([1, 2, 3, 4], keywords=old)
        out = run(options, seq="d.py:a --name A999999").out
        assert (f" {new}\n" in out, "(complete sequence)" in out) == (True, "fini" in old)


def test_terms_beyond_the_end_of_an_entry(run, changes):
    write(SQUARES[:5], keywords="nonn,fini,full")
    assert changes() == []
    for options in "--count 6", f"--b-file {write_bfile(SQUARES)}":
        assert run(options)[:2] == (1, "")
    assert "+ %K nonn,fini" in changes("--count 6 --correcting")
    write(SQUARES[:5], keywords="nonn,fini")
    assert "keyword fini" in run().err


def test_a_triangle_is_lengthened_by_whole_rows(run):
    write(SQUARES[:6], keywords="nonn,tabl")
    assert "DATA goes from 6 terms to 45" in run().err


@pytest.mark.parametrize(
    ("old", "credit"),
    [
        (None, ""),
        (f"B. &amp; C, {LINK.format(60)}", " (terms 1..60 from B. &amp; C)"),
        (f"B, {LINK.format(60)} (terms 1..9 from C).", " (terms 1..60 from B; terms 1..9 from C)"),
        (f"B, {LINK.format(60)}, corrected by C", " (terms 1..60 from B; corrected by C)"),
        (f"Your Name, {LINK.format(60)} (terms 1..9 from C)", " (terms 1..9 from C)"),
        ('B, <a href="/A999999/b999999_2.txt">Rows n = 1..9</a>', " (rows 1..9 from B)"),
        (f"B, {LINK.format(60)} [With C's help.]", " (terms 1..60 from B; With C's help)"),
        (f"B, {LINK.format('2^6')}", " (terms 1..64 from B)"),
        ('B, <a href="/A999999/b999999.txt">The first terms</a>', " (earlier file from B)"),
    ],
)
def test_the_link_comes_first_with_the_earlier_credit(run, old, credit):
    other = 'D, <a href="https://example.org/">A paper</a>.'
    write(SQUARES, f"H {other}", *([f"H {old}"] if old else []))
    out = run(f"--b-file {write_bfile(n * n for n in range(1, 101))} --format json").out
    assert json.loads(out)["link"] == [f"Your Name, {LINK.format(100)}{credit}", other]


def test_a_b_file_that_is_no_longer_than_the_linked_one(run, changes):
    write(SQUARES, f"H B, {LINK.format(60)}")
    assert changes(f"--b-file {write_bfile(n * n for n in range(1, 61))}") == []
    status, out, err = run(f"--b-file {write_bfile(n * n for n in range(1, 60))}")
    assert (status, out, "which has terms 1..60" in err) == (2, "", True)


def test_a_b_file_with_fewer_terms_than_data_is_not_linked(run):
    write(SQUARES)
    short = write_bfile(SQUARES[:18])
    for seq in (short, "'a(n) = n^2'", "'a(n) = n^2' --correcting"):
        status, out, err = run(f"--b-file {short}", seq=f"{seq} --name A999999")
        assert (status, out, "has 18 terms, but DATA has 50 already" in err) == (2, "", True)


@pytest.mark.parametrize(
    "words",
    ["Rows n = 1..100", "Rows 1..998", "Table of n, a(n) for the first 100 rows", "1..1,000"],
)
@pytest.mark.parametrize("keywords", ["nonn,tabl", "nonn,tabf"])
def test_a_longer_table_is_not_replaced(run, cli, words, keywords):
    write([1, 2, 2], f'H B, <a href="/A999999/b999999.txt">{words}</a>', keywords=keywords)
    Path("t.py").write_text("def row(n): return [n] * n\n")
    cli("b-file t.py:row --name A999999 --rows 9 -o new.txt")
    assert "is shorter" in run("--b-file new.txt", seq="t.py:row --name A999999").err


def test_what_was_not_compared_or_corrected_is_told(run):
    write(SQUARES[:5], f"H B, {LINK.format(60)}", "C a(6) > 10^3.", "C a(7) > 40.")
    err = run().err
    assert "the b-file that the entry links is not at hand" in err
    assert ("a(6) contradicts" in err, "a(7) outdates" in err) == (True, True)
    write_bfile([*SQUARES, 0], "b999999.txt")
    err = run("--correcting").err
    assert ("must be corrected too" in err, "not at hand" in err) == (True, False)


def test_data_does_not_outgrow_the_b_file(changes):
    write(SQUARES[:5], f"H B, {LINK.format(7)}")
    assert changes()[-1] == f"+ %E a(6)-a(7) from {SIGNED}"
    assert changes(f"--b-file {write_bfile(SQUARES[:9])}")[-1] == f"+ %E a(6)-a(9) from {SIGNED}"


def test_a_formula_is_tested_on_the_b_file_too(run, changes):
    write(SQUARES, "F a(n) = n*n. - _B_, Jan 01 2020", "e a(2) = 4.")
    late = "--formula 'a(n) = n^2 + floor(n/90)'"
    assert changes(f"{late} --formula 'a(n)=n*n'") == [f"+ %F a(n) = n^2 + floor(n/90). - {SIGNED}"]
    status, out, err = run(f"{late} --b-file {write_bfile(n * n for n in range(1, 101))}")
    assert (status, out, "90" in err.partition("fails:")[2]) == (1, "", True)
    write_bfile((n * n for n in range(1, 101)), "b999999.txt")
    assert run(late).status == 1
    write(SQUARES)  # which no line defines
    assert run(late, seq="A999999").status == 1


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        ("--formula 'a(n) = n^3'", 1, "fails"),
        ("--formula 'a(n) ~ n^2'", 2, "add it by hand"),
        ("--formula ' '", 2, "must be a text"),
        ("--title Another", 2, "keeps the entry's name"),
        ("--program p.wl", 2, "neither Python nor PARI/GP"),
        ("--count 51 --author 'Me, 5 Jan 2020'", 2, "write a date"),
        ("--count 4", 2, "does not shorten"),
        ("--program missing.py", 2, "missing.py"),
    ],
)
def test_a_refusal_prints_no_entry(run, options, status, words):
    write(SQUARES)
    outcome = run(options)
    assert (outcome.status, outcome.out, words in outcome.err) == (status, "", True), outcome.err


def test_a_formula_stays_on_its_line_and_its_style_is_told(run):
    write(SQUARES)
    _, out, err = run("--formula 'a(n) =\n n**2'")
    assert (f"%F A999999 a(n) = n**2. - {SIGNED}\n" in out, "write ^" in err) == (True, True)


def test_an_own_formula_is_added_unless_the_entry_has_it(changes):
    write(SQUARES, "F a(n) = b(n-1) + 2*n - 1.")
    assert changes(seq="'a(n) = n^2' --name A999999") == [f"+ %F a(n) = n^2. - {SIGNED}"]
    assert changes(seq="'a(n) = 2*n + a(n-1) - 1, a(1) = 1' --name A999999") == []


def test_a_description_is_added_as_a_comment(run):
    write(SQUARES)
    _, out, err = run(seq="'Numbers k such that tau(k) is odd' --name A999999")
    assert f"%C A999999 Numbers k such that tau(k) is odd. - {SIGNED}\n" in out
    assert err == "In A999999, 1 comment is added.\n"


def test_a_message_shows_a_formula_from_its_start(run):
    write(SQUARES)
    formula = "a(n) = Sum_{k=1..n} (2*k - 1) + binomial(n, 2) - n*(n - 1)/2"
    assert f"The formula '{formula}' holds for 50 terms" in run(f"--formula '{formula}'").err


@pytest.mark.parametrize(
    ("formula", "line", "is_said"),
    [
        ("a(n) = n^2.", "a(n) = 2^n.", False),
        ("a(1) = 1, a(n) = 2*a(n-1).", "a(1) = 1, a(n) = 3*a(n-1).", False),
        ("a(n) = f(n) = A060644(n) - n.", "a(n)=A060644(n)-n. - _B_, Jan 01 2020", True),
        ("G.f.: x/(1-x).", "O.g.f.: x / (1 - x)", True),
    ],
)
def test_whether_an_entry_has_a_formula(formula, line, is_said):
    write(SQUARES, f"F {line}")
    assert is_said_in(formula, read_entry("A999999.seq")) == is_said


def test_programs_are_signed_and_added_once(changes):
    write(SQUARES, "o (PARI) a(n) = n*n \\\\ _B_, Jan 01 2020", "Y Cf. A000290.")
    for name, text in {"old.gp": "a(n)=n*n", "new.gp": "a(n)=n^2\n", "a.py": "a = abs\n\n"}.items():
        Path(name).write_text(text)
    assert changes("--program old.gp --program new.gp --program a.py --program a.py") == [
        f"+ %o (PARI) a(n)=n^2 \\\\ {SIGNED}",
        "+ %o (Python)",
        f"+ %o a = abs # {SIGNED}",
    ]


def test_the_bound_of_a_search(changes):
    perfect = "Numbers k such that sigma(k) = 2*k."
    write([6, 28, 496], keywords="nonn,more,bref", offset="1,1", name=perfect)
    found = changes("--search-to 10^6", seq="A999999.seq")
    assert {f"+ %C a(5) > 10^6. - {SIGNED}", f"+ %E a(4) from {SIGNED}"} < set(found)
    write([6, 28, 496, 8128], "C a(5) > 2*10^6.", offset="1,1", name=perfect)
    assert changes("--search-to 10^6", seq="A999999.seq") == []


@pytest.mark.parametrize(
    ("line", "is_as_good"),
    [
        ("a(5) > 10^9.", True),
        ("a(5) >= 1.5*10^9, if it exists", True),
        ("a(5) > 2^30", True),
        ("a(5) > 1000000000.", True),
        ("a(5), if it exists, is greater than 1,000,000,000.", True),
        ("No further terms up to 10^10.", True),
        ("a(5) > 9*10^8", False),
        ("a(4) > 10^10", False),
    ],
)
def test_whether_an_entry_has_a_bound(line, is_as_good):
    write(SQUARES[:4], f"C {line}")
    assert has_bound(read_entry("A999999.seq"), "a(5) > 10^9") == is_as_good


def test_a_correction(run, changes):
    write([1, -1, 9, 17, 26, *SQUARES[5:]], keywords="sign", offset="1,3")
    assert run()[:2] == (1, "")
    assert "a(2) from -1 to 4; a(4) from 17 to 16" in run("--correcting").err
    assert changes("--correcting")[-3:] == [
        "- %O 1,3",
        "+ %O 1,2",
        f"+ %E a(2) and a(4)-a(5) corrected by {SIGNED}",
    ]
    assert "+ %K nonn" in changes("--correcting")
    assert corrections_in_words(list(range(3, 30, 2))) == "a(3) and later terms"


def test_a_correction_of_the_b_file_alone(changes):
    write(SQUARES, f"H B, {LINK.format(60)}")
    write_bfile([*(n * n for n in range(1, 60)), 0], "b999999.txt")
    assert changes(f"--correcting --b-file {write_bfile(n * n for n in range(1, 61))}")[1:] == [
        f"+ %H Your Name, {LINK.format(60)} (terms 1..60 from B)",
        f"+ %E a(60) in the b-file corrected by {SIGNED}",
    ]


def test_a_correction_of_the_offset(changes):
    write(SQUARES, offset="0,2")
    assert changes("--correcting")[-2:] == ["+ %O 1,2", f"+ %E Offset corrected by {SIGNED}"]


def test_what_is_missing_is_named(cli):
    for command, words in {
        "A390860": "`oeisgen fetch A390860`",
        "A999999": "`oeisgen fetch A999999`",
        "'a(n) = n'": "--name",
    }.items():
        status, _, err = cli(f"entry {command} --edit")
        assert (status, words in err) == (2, True), err
    Path("A999999.seq").write_text("%I A999999\n%S A999999\n%N A999999 allocated\n")
    assert "without --edit" in cli("entry 'a(n) = n' --name A999999 --edit").err
    write(SQUARES[:5], name="a(n) = n^2.")
    assert "--author" in cli("entry A999999 --edit").err
    write(SQUARES[:5])
    assert "as SEQ" in cli("entry A999999 --edit --count 9").err


def test_in_python():
    write(SQUARES[:5], name="a(n) = n^2.")
    entry = read_entry("A999999.seq")
    Path("A999999.seq").unlink()
    for source in entry, define(entry):
        edited = make_entry(source, edit=True, author="Your Name", formula=["a(n) = n*n"])
        assert (edited.terms, edited.author) == (SQUARES, "_First Author_")
        assert edited.texts("E")[0].endswith(f" {date.today():%d %Y}")
    with pytest.raises(MismatchError, match="fails"):
        make_entry(entry, edit=True, author="Your Name", formula="a(n) = n")
    with pytest.raises(UsageError, match="--author"):
        make_entry(entry, edit=True)


def test_a_new_entry_takes_a_formula_and_warns_if_it_exists(cli):
    status, out, err = cli("entry 'a(n) = n^2' --name A999999 --formula 'a(n) = n*n'")
    assert (status, "%F A999999 a(n) = n*n.\n" in out, "exists" in err) == (0, True, False)
    assert cli("entry 'a(n) = n^2' --formula 'a(n) = n'").status == 1
    write(SQUARES)
    assert "exists already" in cli("entry 'a(n) = n^2' --name A999999").err


def test_the_link_of_a_pending_upload_and_the_length_of_data():
    write_bfile(SQUARES, "b999999.txt")
    write(SQUARES, f"H B, {LINK.format(99).replace('9.txt', '9_1.txt')}")
    assert [each.code for each in check("A999999.seq").findings] == ["link-range"]
    Path("b999999.txt").unlink()
    for count, codes in (125, []), (126, ["data-length"]):
        write([10] * count, offset="1,1")
        assert [each.code for each in check("A999999.seq").findings] == codes


@pytest.mark.parametrize("name", list(filter(is_a_number, names())))
def test_our_own_entries_pass_our_own_check(cli, name):
    Path("own.seq").write_text(cli(f"entry {name} --author 'Your Name'").out)
    status, out, _ = cli("check own.seq --strict")
    assert status == 0, out


def test_the_b_file_of_a390860(cli, shared):
    shutil.copy(shared / "published" / "A390860-page.txt", "A390860.txt")
    assert "a pasted page" in cli("entry A390860 --edit").err
    old = Path(shutil.copy(shared / "published" / "A390860.seq", ".")).read_text()
    cli("b-file A390860 --n 1000")
    out = cli("entry A390860 --edit --b-file b390860.txt --author 'Your Name'").out
    assert re.sub("%[HF].*Your Name.*\n", "", out) == old
    Path("A390860.seq").write_text(out)
    assert cli("check A390860.seq b390860.txt --strict").status == 0
    assert cli("entry A390860 --edit --b-file b390860.txt").out == out


def test_a_transform_of_a_file_is_no_formula(changes):
    write(SQUARES)
    Path("odd.py").write_text("def a(n): return 2 * n - 1\n")
    assert changes("--then partial-sums", seq="odd.py --name A999999") == []
