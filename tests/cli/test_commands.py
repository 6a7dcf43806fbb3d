"""`terms`, `entry`, `list` and the command line as a whole."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import oeisgen
from oeisgen import Sequence, Triangle, register
from oeisgen._formats.entry_writer import wrap_data

A_NUMBERS = [name for name in oeisgen.names() if name != "DicewarsWins"]


def define(base=Sequence, name="Draft", **members):
    register(type(name, (base,), {"__doc__": "A title.\n\nA comment.", "offset": 1, **members}))


def fields(text, tags):
    return [
        line.split(" ", 2)[2] for line in text.split("\n") if line[:1] == "%" and line[1] in tags
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("A390860 --n 5", "3, 4, 5, 6, 6\n"),
        ("A390860 --from 1000 --count 1", "856\n"),
        ("A078606 --from 5 --n 6 --format csv", "n,a(n)\n5,-1\n6,4\n"),
        ("A390860 --from 9 --n 10 --format table", " n  a(n)\n 9  10\n10  11\n"),
        ("A365443 --from 2 --n 6 --format table", "   1 | ...  1  1\n   2 | 1  1  3  ...\n"),
        ("A371949 --from 2 --rows 2", "6415200, 45606240\n"),
    ],
)
def test_terms(cli, arguments, expected):
    assert cli(f"terms {arguments}") == (0, expected, "")


def test_terms_as_json(cli):
    record = json.loads(cli("terms A366451 --from 10^100 --format json").out)
    terms = [oeisgen.A366451()[10**100 + i] for i in range(20)]
    assert record == {"sequence": "A366451", "offset": 10**100, "terms": terms}


@pytest.mark.parametrize("form", ["text", "json", "csv", "table"])
def test_terms_and_indices_past_pythons_digit_limit(cli, form):
    status, out, _ = cli(f"terms A167179 --from 10^5000 --count 1 --format {form}")
    assert status == 0
    assert "4" + "9" * 4998 + "85" in out


def test_terms_refuses_an_empty_range_and_a_wrong_term(cli):
    assert "n = 9..5 is empty" in cli("terms A390860 --from 9 --n 5").err
    assert "below the offset" in cli("terms A390860 --from 0").err
    define(name="A390860", term=lambda self, n: 1)
    assert cli("terms A390860")[:2] == (1, "")


@pytest.mark.parametrize(("wanted", "status"), [("", 0), ("--count 5", 1)])
def test_a_time_limit_ends_terms(cli, wanted, status):
    define(term=lambda self, n: n if n < 2 else time.sleep(3600))
    outcome = cli(f"terms Draft --time-limit 0.3 {wanted}")
    assert outcome[:2] == (status, "1\n")
    assert "the time limit ran out" in outcome.err


def test_convert_takes_the_offset_from_a_clone(cli):
    entry = Path("clone/seq/A999/A999999.seq")
    entry.parent.mkdir(parents=True)
    entry.write_text("%I A999999\n%S A999999 5,6\n%O A999999 7,1\n")
    Path("t.txt").write_text("5, 6, 7\n")
    assert cli("convert t.txt --sequence A999999 --oeisdata clone").out == "7 5\n8 6\n9 7\n"


@pytest.mark.parametrize("name", A_NUMBERS)
def test_an_entry_matches_the_published_one(cli, shared, name, monkeypatch):
    if not (paths := sorted(shared.rglob(f"{name}.seq"), reverse=True)):
        pytest.skip("the entry is not among the reference files")
    published = paths[0].read_text(encoding="utf-8")
    keywords = set(fields(published, "K")[0].split(",")) - {"changed", "nice", "hear", "eigen"}
    cls = getattr(oeisgen, name)
    assert set(cls.keywords) == keywords
    monkeypatch.setattr(cls, "keywords", tuple(keywords - {"nonn", "sign", "tabl", "tabf"}))
    entry = cli(f"entry {name}").out
    assert fields(entry, "STUO") == fields(published, "STUO")
    assert set(fields(entry, "K")[0].split(",")) == keywords


def test_data_is_wrapped_as_in_real_entries(shared):
    entries = sorted((shared / "corpus" / "entries").glob("*.seq"))
    assert len(entries) > 100
    for path in entries:
        lines = fields(path.read_text(encoding="utf-8"), "STU")
        assert wrap_data("".join(lines).split(",")) == lines


def test_an_entry_invents_nothing(cli):
    define(term=lambda self, n: n // 2)
    assert cli("entry Draft --n 5").out == (
        "%I Draft\n%S Draft 0,1,1,2,2\n%N Draft A title.\n%C Draft A comment.\n"
        "%K Draft nonn\n%O Draft 1,4\n"
    )


def test_default_data_fills_about_260_characters_with_four_terms_at_least(cli):
    define(term=lambda self, n: 10)
    assert len("".join(fields(cli("entry Draft").out, "STU")).replace(",", ", ")) == 258
    define(term=lambda self, n: 10**200)
    assert "".join(fields(cli("entry Draft").out, "STU")).count(",") == 3


@pytest.mark.parametrize(
    ("base", "members", "keywords", "offset"),
    [
        (Sequence, {"term": lambda s, n: -1, "keywords": ("nonn", "easy")}, "sign,easy", "1,1"),
        (Sequence, {"term": lambda s, n: n // 400, "offset": 0}, "nonn", "0,801"),
        (Sequence, {"term": lambda s, n: n, "last": 5}, "nonn,fini,full", "1,2"),
        (Sequence, {"term": lambda s, n: n, "last": 500}, "nonn,fini", "1,2"),
        (Triangle, {"row": lambda s, n: [2] * n}, "nonn,tabl", "1,1"),
        (
            Triangle,
            {"row": lambda s, n: [2] * min(n, 9), "keywords": ("tabl",)},
            "nonn,tabf",
            "1,1",
        ),
    ],
)
def test_derived_keywords_and_offsets(cli, base, members, keywords, offset):
    define(base, **members)
    assert fields(cli("entry Draft").out, "KO") == [keywords, offset]


def test_an_entry_with_its_b_file_and_author(cli):
    cli("b-file A365443 --rows 9")
    record = json.loads(
        cli("entry A365443 --format json --b-file b365443.txt --author", "_A <b>_, Dec 25 2026").out
    )
    link = 'A &lt;b&gt;, <a href="/A365443/b365443.txt">Rows n = 0..9, flattened</a>'
    assert (record["number"], record["offset"], record["link"]) == (365443, "0,7", [link])
    assert record["author"] == "_A <b>_, Dec 25 2026"
    assert fields(cli("entry A365443 --author", "A B and C D").out, "A") == ["_A B_ and _C D_"]
    assert cli("entry A365443 --author", "A\n%K A365443 nice").status == 2


@pytest.mark.parametrize(
    ("content", "words"),
    [("1 3\n2 5\n", "b.txt:2: a(2) is 5 there"), ("2 4\n", "starts at n = 2"), ("", "no terms")],
)
def test_an_entry_links_no_wrong_b_file(cli, content, words):
    Path("b.txt").write_text(content)
    status, out, err = cli("entry A390860 --b-file b.txt")
    assert (status, out) == (1, "")
    assert words in err


def test_an_entry_is_refused_for_a_wrong_term_even_beyond_its_data(cli):
    define(name="A167179", term=lambda self, n: 2 * n + 2)
    status, out, err = cli("entry A167179 --count 4")
    assert (status, out) == (1, "")
    assert "a(6) is computed as 14, but OEIS A167179 has 15" in err


def test_list(cli):
    assert [line.split()[0] for line in cli("list").out.splitlines()] == oeisgen.names()
    records = {record["name"]: record for record in json.loads(cli("list --format json").out)}
    assert records["A357913"]["offset"] == 4
    assert "https://oeis.org/A357913" in records["A357913"]["source"]


@pytest.mark.parametrize("command", ["bfile A390860", "b-file", "terms A390860 --bogus"])
def test_a_wrong_command_line_is_one_line(cli, command):
    status, _, err = cli(command)
    assert (status, err.count("\n")) == (2, 1)
    assert "--help" in err


@pytest.mark.parametrize(
    ("command", "step"),
    [
        ("b-file A000045 1000", "as in --n 1000"),
        ("b-file A000045 -n 1000", "as in --n 1000"),
        ("terms a(n) = n^2", "needs quotes"),
        ("terms mine", "perhaps the file mine.gp is meant"),
        ("terms A000045 --n 5 --count 5", "only one of --n and --count"),
        ("terms a(n)=sigam(n)", "perhaps sigma is meant"),
        ("terms mine.gp:b", "it defines a"),
        ("verify A000045 --formula Fibonaci(n)", "the formula cannot be tested: it does not say"),
        ("check A000045", "oeisgen verify A000045"),
    ],
)
def test_a_slip_gets_the_next_step(cli, command, step):
    Path("mine.gp").write_text("a(n) = n\n")
    status, _, err = cli(command)
    assert (status, step in err) == (2, True), err


def test_a_sum_whose_end_is_not_seen_asks_for_bounds(cli):
    status, _, err = cli("terms 'a(n) = Sum_{k>=0, k*(k+1)/2 <= n} 1'")
    assert (status, "as in k=0..n" in err) == (1, True)


def test_a_formula_in_place_of_a_name_points_to_define():
    with pytest.raises(oeisgen.UnknownSequenceError, match="define"):
        oeisgen.write_bfile("a(n) = n^2")


@pytest.mark.parametrize("command", ["--debug terms A1", "terms A1 --debug"])
def test_only_debug_shows_a_traceback(cli, command):
    assert "Traceback" in cli(command).err
    assert "Traceback" not in cli(command.replace("--debug", "")).err


def test_an_entry_warns_of_what_an_editor_would_send_back(cli):
    Path("b.txt").write_bytes(b"1 3\r\n")
    status, _, err = cli("entry A390860 --count 2 --b-file b.txt")
    assert (status, err.count("Warning")) == (0, 4)


def test_a_far_cell_is_computed_without_the_table_before_it(cli, monkeypatch):
    monkeypatch.setattr("oeisgen._builtin.dice.winning_rolls_by_attackers", None)
    out = cli("terms DicewarsWins --from 5050 --count 2 --format table").out
    assert out == f" 100 | ...  {6**101}\n 101 | 0  ...\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("b-", "plain,b-file"),
        ("terms a39", "plain,A390860"),
        ("guess dice", "plain,DicewarsWins"),
        ("b-file A390860 --tim", "plain,--time-limit"),
        ("b-file --load trap.py mi", "file,mi"),
        ("check A3", "file,A3"),
    ],
)
def test_shell_completion(typed, offered):
    Path("trap.py").write_text("print('run')")
    words = {"COMP_WORDS": f"oeisgen {typed}", "COMP_CWORD": str(len(typed.split()))}
    environment = os.environ | words | {"_OEISGEN_COMPLETE": "bash_complete"}
    output = subprocess.check_output([sys.executable, "-m", "oeisgen"], env=environment, text=True)
    assert output.split() == [offered]
