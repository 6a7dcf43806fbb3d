"""The command, the function, and `check`'s warning of a duplicate."""

import json
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from oeisgen import A000108, BFile, UsageError, build_index, check, lookup
from oeisgen._library.cache import Cache
from small_oeis import ENTRIES, entry_text, write_clone, write_dumps

CATALAN, GROWING = ENTRIES["A000108"].terms, ENTRIES["A900002"].terms


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    build_index(*write_dumps(folder), cache=folder)
    return Cache(folder).index_path


@pytest.fixture
def index(built):
    Cache().prepare()
    shutil.copy(built, Cache().index_path)


def best(outcome):
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)["matches"][0]


def test_without_an_index_it_says_how_to_get_one(cli):
    status, _, err = cli("lookup 1,2,5,14,42")
    assert (status, "`oeisgen fetch --dumps` and then `oeisgen index`" in err) == (2, True)
    with pytest.raises(UsageError, match="no index"):
        lookup(CATALAN)


def test_the_json(cli, index):
    assert (
        best(cli("lookup 1,2,5,14,42,132,429 --format json")).items()
        >= {
            "sequence": "A000108",
            "name": "Catalan's.",
            "relation": "a(n) = A000108(n+1)",
            "matched": 7,
        }.items()
    )
    status, out, _ = cli("lookup 17,4,900,31,8,77 --format json")
    assert (status, json.loads(out)["matches"]) == (0, [])


@pytest.mark.parametrize(
    "typed",
    [
        "-1,-2,-5,-14,-42,-132,-429",
        "-1 -2 -5 -14 -42 -132 -429",
        "-1, -2, -5, -14, -42, -132, -429, ...",
        "'[-1, -2, -5, -14, -42, -132, -429]'",
        "'{-1,-2,-5,-14,-42,-132,-429}'",
        "'\u22121; \u22122; \u22125; \u221214;\n\u221242; \u2212132; \u2212429.'",
        "-- '-1,\u00a0-2,\u00a0-5,\u00a0-14,\u00a0-42,\u00a0-132,\u00a0-429,\u2026'",
    ],
)
def test_terms_as_they_are_typed(cli, index, typed):
    match = best(cli(f"lookup --format json --offset 1 {typed}"))
    assert (match["relation"], match["matched"]) == ("a(n) = -A000108(n)", 7)


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("1,2,x,14", "term 3 of the list"),
        ("1,2,,14", "term 3 of the list: it is missing"),
        ("1,2,...,14", "term 3 of the list"),
        ("1,2,5.5,14", "term 3 of the list"),
        ("'1,2,*'", "term 3 of the list"),
        ("1/2,1/3", "term 1 of the list"),
        ("'1 1\n2 2\n3 5'", "these lines look like n and a(n)"),
        ("'132,\n429, 1,430, 4,862'", "1,430 may be one term or several"),
        ("132, 429, 1,430, 4,862", "1,430 may be one term or several"),
        ("256,512,1,024", "1,024 may be one term or several"),
        ("1,2,5 --limt 3", "--limt"),
        ("1,2,5 --limit 0", "limit must be at least 1"),
        ("1,2,5 --count 4", "no a(3)"),
        ("A000045 A000108", "one SEQ or FILE"),
        ("A000045 --count 401", "the limit is 400"),
    ],
)
def test_bad_input(cli, index, typed, words):
    status, _, err = cli(f"lookup {typed}")
    assert (status, words in err) == (2, True), err


def test_every_kind_of_seq(cli, index):
    Path("b.txt").write_text("".join(f"{n} {term}\n" for n, term in enumerate(CATALAN, 2)))
    Path("A999999.seq").write_text(entry_text("A999999", "a(n) = 1.", 2, CATALAN))
    for source in "b.txt", "A999999.seq", "A999999", "'a(n) = Catalan(n-2)' --offset 2":
        assert best(cli(f"lookup {source} --format json"))["relation"] == "a(n) = A000108(n-2)"
    assert best(cli("lookup A000108 --count 9 --format json"))["matched"] == 9
    assert (
        best(cli("lookup 1,2,4,9,23,65,197,626 --then differences --format json"))["matched"] == 7
    )


def test_an_a_number_that_only_the_index_knows(cli, index):
    outcome = cli("lookup A900002 --format json")
    assert (best(outcome)["matched"], "taken from the index" in outcome.err) == (40, True)
    assert lookup("A900002")[0].sequence == "A900002"
    assert cli("lookup A900999").status == 2


def test_a_lone_number_is_a_term(cli, index):
    assert "for 1 term" in cli("lookup 45").out.lower()


def test_terms_in_python_are_numbered_as_their_source_says(index):
    for source, offset in ("a(n) = Catalan(n-2)", 2), (BFile(2, CATALAN, []), None):
        assert lookup(source, offset=offset)[0].relation == "a(n) = A000108(n-2)"
    assert lookup(A000108, count=8)[0].matched == lookup("1, 1, 2, 5, 14, 42, 132, 429")[0].matched


def test_it_says_which_terms_it_has_left_out(index):
    endless = lookup(count(1))
    assert (endless[0].sequence, endless.indices) == ("A000027", range(400))
    huge = lookup([*CATALAN, *(10**990 + n**9 for n in range(30)), 10**1000])
    assert huge[0].matched == len(CATALAN)
    assert "Only these terms were used: a(60) has more than 1000 digits." in str(huge)


def test_an_offset_is_assumed_aloud_unless_the_entry_is_at_hand(index):
    assert lookup(GROWING, offset=1)[0].relation == (
        "a(n) = A900002(n); A900002 is taken to have offset 1"
    )
    assert lookup(GROWING, offset=7)[0].relation.startswith("a(n) = A900002(n-7); ")
    assert "Dumps do not tell offsets" in str(lookup(GROWING))
    clone = write_clone("clone")
    assert lookup(GROWING, offset=1, oeisdata=clone)[0].relation == "a(n) = A900002(n+2)"
    Path("A900002.seq").write_text(entry_text("A900002", "Edited since.", 4, GROWING[1:]))
    assert "is taken to have" in lookup(GROWING)[0].relation


def test_a_name_stays_text(index):
    matches = lookup([1093, 3511])
    assert "Few &lt;b&gt;known&lt;/b&gt; $terms$." in matches._repr_html_()
    assert '<a href="https://oeis.org/A900050"' in matches._repr_html_()
    Path("names").write_text("A900050 Red\x1b[31m.\n")
    build_index(*write_dumps("."), "names")
    assert "\x1b" not in str(lookup([1093, 3511]))


def duplicates(sequence, terms, offset=0):
    Path(f"{sequence}.seq").write_text(entry_text(sequence, "Something new.", offset, terms))
    [result] = check(f"{sequence}.seq").results
    return [each for each in result.findings if each.code == "duplicate"], result.summary


@pytest.mark.parametrize(
    ("sequence", "terms", "relation"),
    [
        ("A999999", CATALAN, "A000108(n)"),
        ("Draft", CATALAN[1:20], "A000108(n+1)"),
        ("A999999", [0, *CATALAN, 5, 6], "A000108(n-1) for n >= 1"),
        ("A900000", CATALAN, "A000108(n)"),  # a number that has other terms in the index
    ],
)
def test_check_warns_of_a_duplicate(index, sequence, terms, relation):
    [finding], _ = duplicates(sequence, terms)
    assert (finding.severity, finding.line) == ("warning", 2)
    assert finding.message.startswith('DATA is that of A000108, "Catalan\'s." on all ')
    assert finding.message.endswith(f"common terms: a(n) = {relation}")


def test_another_first_term_does_not_hide_a_duplicate(index):
    [finding], _ = duplicates("A999999", [0, *CATALAN[1:]])
    assert "on 29 common terms: a(n) = A000108(n) for n != 0; a(0) is 0" in finding.message


def test_check_says_when_data_is_too_short_to_tell(index):
    found, summary = duplicates("A999999", [1, 1, 1, 1])
    assert (found, "No duplicate" in summary) == ([], False)
    assert "too short to tell whether it is a duplicate of A900052" in summary


def test_check_does_not_warn_of_what_is_none(index):
    for terms in [*CATALAN[:-1], 7], [2 * x for x in CATALAN], CATALAN[9:], [1, 2]:
        found, summary = duplicates("A999999", terms)
        assert (found, "No duplicate was found among" in summary) == ([], True)
    assert duplicates("A900002", GROWING, 3)[0] == []


def test_a_published_entry_draws_no_warning_and_a_withdrawn_one_causes_none():
    twins = {
        "A999998": ENTRIES["A900002"],
        "A999997": ENTRIES["A900002"]._replace(name="Duplicate of A900002."),
    }
    build_index(*write_dumps(".", ENTRIES | twins))
    found, summary = duplicates("A999998", GROWING)
    assert (found, summary.count("A9"), "agrees with that of A900002" in summary) == ([], 2, True)


def test_check_goes_on_with_a_damaged_index(index):
    Cache().index_path.write_bytes(b"damaged")
    duplicates("A999999", CATALAN)
    assert "unusable-source" in [each.code for each in check("A999999.seq").findings]


def test_without_an_index_check_says_nothing_and_loads_nothing():
    assert "uplicate" not in str(duplicates("A999999", CATALAN))
    script = "import sys, oeisgen; oeisgen.check('A999999.seq'); exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
