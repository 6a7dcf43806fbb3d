"""What people save from other programs is read rightly, or refused with its cause."""

import re
import shlex
from math import factorial
from pathlib import Path

import pytest

from oeisgen._formats import text

PASCAL = [1, 1, 1, 1, 2, 1, 1, 3, 3, 1]
LONG = 7 * 10**76 + 1


def bfile(first, terms):
    return "".join(f"{n} {term}\n" for n, term in enumerate(terms, first))


@pytest.fixture
def convert(cli):
    def run(content, options="", name="in.txt"):
        Path(name).write_bytes(content.encode())
        return cli(f"convert {name} {options}")

    return run


@pytest.fixture
def outputs(root):
    return root / "tests" / "stored" / "outputs"


@pytest.mark.parametrize(
    ("file", "options", "expected", "words"),
    [
        ("row-labels/rows.txt", "--offset 0", bfile(0, PASCAL), "4 rows"),
        ("first-term-as-heading/out.txt", "", bfile(1, [2, 3, 5, 7]), "Line 1, 'In[1]"),
        ("row-numbers-as-n/primes.csv", "", bfile(0, [2, 3, 5, 7]), "may only count the rows"),
        ("row-numbers-as-n/primes.csv", "--offset 1", bfile(1, [2, 3, 5, 7]), "n = 1..4"),
        ("cut-last-line/run.txt", "", bfile(1, [1, 2, 6, 24, 120, 720, 50]), "a(7) may be cut"),
        ("form-draft/draft.txt", "", bfile(0, [1, 9, 25, 49, 81, 121]), "n = 0..5"),
        ("markdown-draft/draft.md", "", bfile(0, [0, 2, 6, 12, 20, 30, 42]), "Line 1: '# Idea"),
        ("triangle-rows/rows.txt", "--offset 0", bfile(0, PASCAL), "4 rows"),
        ("closing-line/out.txt", "--offset 1", bfile(1, [1, 2, 6, 24, 120]), "Line 2, '***"),
        ("annotated-terms/search.log", "", "", '--pattern "a({n}) = {a}"'),
        ("annotated-terms/search.log", '--pattern "a({n}) = {a}"', bfile(1, [1, 3, 11]), "1..3"),
        ("wrapped-terms/gap.txt", "", bfile(56, map(factorial, (56, 57, 58))), "56..58"),
        ("console-display/julia.txt", "--offset 1", bfile(1, [1, 2, 5, 14, 42]), "heading"),
        ("labelled-list/out.txt", "--offset 1", bfile(1, [2, 3, 5, 7, 11, 13, 17, 19]), "label"),
        ("whole-floats/saved.txt", "", bfile(1, [1, 4, 9]), "1..3"),
        ("packed-file/b999001.txt.gz", "", bfile(1, [2, 3, 5, 7]), "1..4"),
        ("json-terms/terms.json", "", bfile(1, [2, 3, 5]), "1..3"),
        ("mixed-names/log.txt", "", "", "txt:3: the lines belong to two sequences"),
        ("space-grouped/column.txt", "--offset 1", "", "txt:1: '1 024' is ambiguous"),
        ("space-grouped/column.txt", "--separator space", bfile(1, [24, 48, 72, 96, 120]), "1..5"),
    ],
    ids=lambda value: value[:20],
)
def test_the_stored_outputs(cli, outputs, file, options, expected, words):
    status, out, err = cli(f"convert {options}", outputs / file)
    assert (status == 0, out) == (bool(expected), expected)
    assert words in err


def test_a_formula_may_give_its_first_terms_in_any_order(cli, outputs):
    formula = "a(n) = a(n-1) + a(n-2), a(1) = 1, a(0) = 1"
    terms = outputs / "formula-as-written" / "terms.txt"
    assert "holds for n = 0..7" in cli("verify --offset 0 --formula", formula, terms).out


@pytest.mark.parametrize(
    "content",
    [
        " [1]  2  3\n [3]  5\n",
        "[1] 2\n[1] 3\n[1] 5\n",
        "[1] 1 2\n[1] 2 3\n[1] 3 5\n",
        '[1] "1 2"\n[1] "2 3"\n[1] "3 5"\n',
        '> x\n[1] "2" "3"\n[3] "5"\n',
        "     [,1] [,2]\n[1,]    1    2\n[2,]    2    3\n[3,]    3    5\n",
        '"","x"\n"1",2\n"2",3\n"3",5\n',
        "c(2, 3, 5)\n",
        "   v\n0  2\n1  3\n2  5\n",
        "0    2\n1    3\n2    5\nName: v, dtype: int64\n",
        ",n,v\n0,1,2\n1,2,3\n2,3,5\n",
        "|   | v |\n|--:|--:|\n| 0 | 2 |\n| 1 | 3 |\n| 2 | 5 |\n",
        "Unnamed: 0,v\n0,2\n1,3\n2,5\n",
        "[0], 2\n[1], 3, 5\n",
        "Row 0: [2]\nRow 1: [3,\n 5]\nRow 2: []\n",
        "0\t{2}\n1\t{3, 5}\n",
        "n\\k| 0 1\n---+----\n0 | 2\n1 | 3, 5\n",
        "Triangle begins:\n  2;\n  3, 5;\n  ...\n",
        "n=1: 2\nn=2: 3\nn=3: 5\n",
        "Out[1]//TableForm=\n\n1   2\n\n2   3\n\n3   5\n",
        "Out[1]= 2\n3\n5\n",
        "First 3 terms: [2, 3, 5]\nDone.\n",
        "Terms: 2, 3,\n5\n",
        "Terms: 2 3 5\n",
        "Range: [1, 10]\n[2, 3, 5]\n",
        "N = 100\n2\n3\n5\n",
        "Powers of 2\n2\n3\n5\n",
        "Count of 0 digits in base 2\n1 2\n2 3\n3 5\n",
        "Name: x\nData:\n1 2\n2 3\n3 5\n",
        "julia> f\n  0.01 seconds (5 allocations)\n3-element Vector{Int64}:\n 2\n 3\n 5\n",
        "BigInt[2, 3, 5]\n",
        "gap> List([1..3], f);\n[ 2, 3, 5 ]\ngap> \n",
        "[ 2, 3, 5 ]\nTotal time: 0.010 seconds, Total memory usage: 32.09MB\n",
        "sage: f()\n[2, 3, 5]\nWall time: 3.2 ms\n",
        "1 2\nmemory used=3.8MB, alloc=8.3MB, time=0.11\n2 3\n3 5\nreal\t0m0.003s\n",
        "? v\n%1 = [2, 3, 5]\n? ##\n  ***   last result computed in 0 ms.\n? \\q\nGoodbye!\n",
        ">>> for n in r:\n...     print(n, a(n))\n...\n1 2\n2 3\n3 5\n",
        "array([2, 3,\n  5],\n  dtype=object)\n",
        "[2. 3. 5.]\n",
        "1.0,2.0\n2.0,3.0\n3.0,5.0\n",
        "1 2\n2 3.0\n3 0.5e1\n",
        '["2", "3", "5"]\n',
    ],
)
def test_other_files_of_each_kind(convert, content):
    assert convert(content, "--offset 1")[:2] == (0, bfile(1, [2, 3, 5]))


@pytest.mark.parametrize(
    "content", ["1\n1 1\n1 2 1\n", "1,,\n1,1,\n1,2,1\n", "1;\n1,1;\n1,2,\n1;\n"]
)
def test_rows_that_grow_are_a_triangle(convert, content):
    assert convert(content, "--offset 0").out == bfile(0, PASCAL[:6])


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (" [1] 2 3 5\n [7] 17\n", ":2: the label 7 follows 1"),
        ("[0] [1]\n[2] [1, 2, 1]\n", ":2: the label 2 follows 0"),
        ("[0] [1, 2]\n[1] [3, 4]\n", "neither the rows of a triangle"),
        ("1 1\n2 1 1\n3 1 2 1\n", ":2: '2 1 1' has more"),
        ("0, 1;\n1, 1, 1;\n2, 1, 2, 1;\n", ":1: '0, 1' is not"),
        ("1\n12 345\n1 234 567\n", ":2: '12 345' is ambiguous"),
        ("1: 5\n2: 1,024\n3: 1,048,576\n", ":2: '1,024' is ambiguous"),
        ("value\n1 024\n2 048\n", "--separator space"),
        ("1\u202f100\n2\u202f200\n", "is ambiguous"),
        ('"1 024"\n"2 048"\n', "--separator space"),
        ("\t# c\n1 024\n2 048\n", "is ambiguous"),
        ("[1] 1,524\n", "neither the rows"),
        ("n;a\n1;2,0\n", "not an exact"),
        ("Terms: 2, 3\n5, 7, 11\n", "remove the label"),
        ("a(1) = [1]\nb(2) = [1, 1]\n", "two sequences"),
        ("1,100.00\n2,200.00\n", "is ambiguous"),
        ("The first term is 2\n3\n5\n", "may be a heading or a term"),
        ("Terms: 2\n3, 5, 7\n", "may be a heading or a term"),
        ("Terms are 2, 3,\n5, 7\n", "remove the label"),
        ("Terms: 2 3 5\n7 11 13\n", "remove the label"),
        ("a: [2, 3]\nb: [5, 7]\n", "may be a heading or a term"),
        ("For n = 0 the value is 1\n\n1,2\n2,3\n", "may be a heading or a term"),
        ("gap> 1 2\n2 3\n", "may be a heading or a term"),
        ("? f()\n[2, 3]\n? g()\n[5, 7]\n", ":3: more numbers follow the command"),
        ("?\n3\n5\n", ":1: '?' is not"),
        ("2\ntimeout\n5\n", ":2: 'timeout' is not"),
        ("2\n3\nNaN\n", ":3: 'NaN' is not"),
        ("2\n3\nand 5\n", ":3: 'and 5'"),
        ("1 2\n2\n3\n", ":2: '2' stands alone"),
        ("a[1] = 2\nb[2] = 3\n", "two sequences, a and b"),
        ("[1] 1 1e+05\n", "'1e+05' is not an exact"),
        ("1.000\n2.000\n", "is ambiguous"),
        ("1\n2.5\n", "not an exact"),
        ("1\n9.007199254740992000e+15\n", "not an exact"),
        ("1\n123456789012345000.00\n", "not an exact"),
        (f"1\n{2**70}.0\n", "not an exact"),
    ],
    ids=lambda value: value[:20],
)
def test_what_may_be_misread_is_refused(convert, content, words):
    status, out, err = convert(content, "--offset 1")
    assert (status > 0, out) == (True, "")
    assert words in err


def test_a_number_that_no_float_can_give_is_exact(convert):
    assert convert(f"1 {2**53 - 1}.0\n2 {2**53 + 1}.00\n").out == bfile(1, [2**53 - 1, 2**53 + 1])


@pytest.mark.parametrize("chunk", [2**17, 400])
@pytest.mark.parametrize("line", ["{} \n{}\n", "{}\n{}\n", "a({}) = \n{}\n", "{}, \n{}\n"])
def test_a_long_term_may_stand_below_its_index(convert, line, chunk, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK", chunk)
    content = "".join(line.format(n, LONG + n) for n in range(1, 30))
    assert convert(content).out == bfile(1, range(LONG + 1, LONG + 30))


def test_a_short_term_above_a_long_one_is_no_index(convert):
    assert convert(f"1\n{LONG}\n{LONG}\n", "--offset 0").out == bfile(0, [1, LONG, LONG])


def test_skipped_lines_are_named_and_then_counted(convert):
    err = convert("".join(f"{n} 5\ntime = 1 ms.\n" for n in range(1, 14))).err
    assert "Line 2, 'time = 1 ms.', was skipped." in err
    assert "Skipped 3 more lines, up to line 26." in err


def test_row_numbers_are_not_taken_for_n_against_a_known_offset(convert):
    status, _, err = convert(",value\n0,3\n1,4\n", name="b390860.csv")
    assert (status, "give --offset 1" in err) == (2, True)
    assert "Warning" not in convert(",value\n1,3\n2,4\n", name="b390860.csv").err


@pytest.mark.parametrize(
    ("content", "name", "warns"),
    [
        ("n,a(n)\n1,3\n2,4", "in.txt", True),
        ("3, 4, 5", "in.txt", True),
        ("2 4\n1 3", "in.txt", True),
        ("1 3\n2 4", "b390860.txt", False),
        ("1 3\n2 5", "b390860.txt", True),
        ("[3, 4]", "in.txt", False),
        ("1 3\n2 4\n# 5", "in.txt", False),
    ],
)
def test_a_last_term_may_be_cut_unless_a_source_confirms_it(convert, content, name, warns):
    assert ("may be cut" in convert(content, "--offset 1", name).err) == warns


@pytest.mark.parametrize(
    "content",
    [
        bfile(0, (10**n for n in range(30))),
        bfile(0, map(factorial, range(21))),
        "1, 5, 18080919199832600\n",
        "%S A999001 1,5,18080919199832600\n%O A999001 0,2\n",
    ],
)
def test_correct_terms_are_not_said_to_be_rounded(convert, content):
    status, _, err = convert(content, "--offset 0")
    assert (status, "spreadsheet" in err) == (0, False)


@pytest.mark.parametrize("place", [3, 700, 1001])
@pytest.mark.parametrize("row", ['{},"1,5"', "{},5,6", "{},", '{},"5', "{},2.7e+11", "{},05x"])
def test_a_fault_deep_in_a_table_has_its_line(convert, row, place):
    rows = [row.format(n) if n == place else f"{n},{n * n}" for n in range(1, 1200)]
    status, out, err = convert("n,a(n)\n" + "\n".join(rows) + "\n")
    if row == '{},"5':  # an open quote must not swallow the rows below it
        assert len(out.splitlines()) == 1199
    else:
        assert (status, f"txt:{place + 1}:" in err) == (1, True)


@pytest.mark.parametrize(
    ("content", "pattern"),
    [
        ("start\nn=1 a(n)=2 t=3\nn=2 tested 100\nn=2  a(n) = -3\nbye\n", "n={n} a(n)={a}"),
        ("a(1)=2, a(2)=-3\na(3) > 1000\n", "a({n}) = {a}"),
        ("sigma(1) = 9\na(1) = 2\nsigma(2) = 9\na(2) = -3\n", "a({n}) = {a}"),
        ("{1, 2}\n{2, -3}\n", "{{n}, {a}}"),
        ("1 5 2\n2 6 -3\n", "{n} {time} {a}"),
        ("1,5,2\n2,,-3\n", "{n},{*},{a}"),
        ("2 is good\n4 is not good\n-3 is good\n", "{a} is good"),
        ("(a+)+2\n(a+)+-3\n", "(a+)+{a}"),
    ],
)
def test_a_pattern_names_the_fields(convert, content, pattern):
    assert convert(content, f"--offset 1 --pattern '{pattern}'")[:2] == (0, bfile(1, [2, -3]))


@pytest.mark.parametrize(
    ("content", "pattern", "words"),
    [
        ("a(1) = 1,024\n", "a({n}) = {a}", "'1,024' is ambiguous"),
        ("a(1) = 1,524 x\n", "a({n}) = {a} {*}", "'1,524' is ambiguous"),
        ("a(1) = 2.7e+11\n", "a({n}) = {a}", "not an exact"),
        ("a(1) = 1/2\n", "a({n}) = {a}", "'1/2' is not"),
        ("a(1) = 2\nb(2) = 3\n", "a({n}) = {a}", ":2: 'b(2) = 3' may hold a term"),
        ("a(0): 2\na(1) = 3\n", "a({n}) = {a}", ":1: 'a(0): 2' may hold a term"),
        ("term: 2\nterm: ?\nterm: 5\n", "term: {a}", ":2: 'term: ?' may hold a term"),
        ("1 2\n", "x{a}", "no line matches"),
        ("1 " * 10**5, "{*} {*} {*} {*} {*} {*} {a} z", "no line matches"),
        ("1 2\n", "{n}", "one {a}"),
        ("1 2\n", "{n}{a}", "some text between"),
    ],
    ids=lambda value: value[:20],
)
def test_a_pattern_never_takes_a_part_of_a_term(convert, content, pattern, words):
    status, _, err = convert(content, f"--offset 1 --pattern '{pattern}'")
    assert (status > 0, words in err) == (True, True)


@pytest.mark.parametrize(
    "line",
    ["n={0} a(n)={1}", "[12:00:0{0}] n={0} t=7 a(n)={1}", "Found a({0}) = {1}, time 3 ms"],
)
def test_a_refusal_suggests_a_pattern_that_works(convert, line):
    content = "".join(line.format(n, n * n) + "\n" for n in (1, 2, 3))
    option = re.search(r"try (--pattern .*)", convert(content).err)[1]
    assert convert(content, option).out == bfile(1, [1, 4, 9])


@pytest.mark.parametrize("line", ["{}({}) = {}", " {}[{}]:={}"])
def test_a_log_of_two_sequences_is_told_how_to_pick_one(convert, line):
    rows = [(name, n, n**power) for n in (1, 2, 3) for name, power in (("f", 2), ("g", 3))]
    content = "".join(line.format(*row) + "\n" for row in rows)
    option = re.search(r"pick one, as with (--pattern .*)", convert(content).err)[1]
    assert convert(content, option).out == bfile(1, [1, 8, 27])


@pytest.mark.parametrize("options", ["--columns 1,2", "--pattern '{n} {a} {*}'"])
@pytest.mark.parametrize(
    "command",
    [
        "terms",
        "guess",
        "b-file --name Idea --n 5 -o -",
        "entry --name Idea --title Squares. --author Ann",
        "verify --formula 'a(n) = n^2'",
        pytest.param("plot A000040 -o a.svg", marks=pytest.mark.slow),
    ],
)
def test_every_command_takes_the_options_for_files(cli, outputs, command, options):
    file = shlex.quote(str(outputs / "missing-option" / "runs.txt"))
    assert cli(f"{command} {file} {options}").status == 0


def test_the_options_for_files_are_not_ignored_elsewhere(cli):
    status, _, err = cli("terms A000040 --columns 2")
    assert (status, "--columns is for a file of terms" in err) == (2, True)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (">>> ... 2\n3\n5\n>>> ", "--offset 1", "may be a heading or a term"),
        ("gap> gap> > 1 2\n2 3\n", "", "may be a heading or a term"),
        ("a(1) = 1, 0s\na(2) = 1,234, 1s\n", "--pattern 'a({n}) = {a}, {*}'", "1,234"),
        ("n=1 a(n)=24\nn=2 a(n)=2^C\n", "--pattern 'n={n} a(n)={a}'", "txt:2:"),
        ("1\n2\nTime limit of 60 s exceeded\n24\n", "--offset 1", "txt:3:"),
        (f"60,\n\n{LONG}\n\n61,\n\n{LONG}\n", "--offset 1", "an empty line"),
        ("Timeout\n2\n3\n", "--offset 1", "txt:1:"),
        ("2\n\n3\n\n5\n\n\n\n11\n", "--offset 1", "an empty line"),
        ("1\n1, 2\n1, 3\n1, 2, 4\n1, 5\n", "--offset 1", "end each with a semicolon"),
        ('{"terms": [2, 3, 5]}\n', "--offset 1", "save the terms alone"),
    ],
)
def test_a_term_is_never_lost_to_a_prompt_a_timing_or_a_pattern(convert, content, options, words):
    status, out, err = convert(content, options)
    assert (status != 0, out, words in err) == (True, "", True), err


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("Offset: 1\nData:\n1 2 0\n2 3 0\n3 5 1\n", "--columns 1,2"),
        (",n\n0,2\n1,3\n2,5\n", "--offset 1"),
        (";0\n0;2\n1;3\n2;5\n", "--offset 1"),
        ('"x"\n"0",2\n"1",3\n"2",5\n', "--offset 1"),
        (">>> print(s)\n0    2\n1    3\n2    5\ndtype: int64\n", "--offset 1"),
        ("parisize = 8000000, primelimit = 500000\n[2, 3, 5]\n", "--offset 1"),
        ("Out[1]= 2\n\n        3\n\n        5\n", "--offset 1"),
        ("2;\n3, 5; etc.\n", "--offset 1"),
        ("2\n3\n5\n$Aborted\n", "--offset 1"),
        ("L := [2, 3, 5]:\n", "--offset 1"),
        ("1 => 2\n2 => 3\n3 => 5\n", ""),
        ("Name: Some.\nData: 2, 3, 5.\nOffset: 1\nAuthor: Me\nStatus: draft\n", ""),
    ],
)
def test_further_habits_of_programs(convert, content, options):
    status, out, err = convert(content, options)
    assert (status, out) == (0, bfile(1, [2, 3, 5])), err


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (",value\n2,2\n3,3\n4,5\n", "", "may only count the rows"),
        ("Offset: 1\nTerms: 2, 3, 5, 7, 11, 1", "", "a(6) may be cut"),
        ("Computing...2\n3\n5\n", "--offset 1", "ends in a number"),
        ("2 is prime\n3\n5\n", "--offset 1", "begins with a number"),
        ("[2, 3, 5]\n[1, 4, 9, 16]\n", "--offset 1", "keep only one"),
    ],
)
def test_a_doubtful_reading_draws_a_warning(convert, content, options, words):
    warnings = [line for line in convert(content, options).err.split("\n") if "Warning" in line]
    assert words in "".join(warnings)
