import tracemalloc
from pathlib import Path

import pytest

STRICT = "1 3\n2 -4\n3 500\n"


@pytest.fixture
def convert(cli):
    def run(content, options="", name="b390860.txt"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli(f"convert {name} {options}")

    return run


def data(text):
    return [line for line in text.splitlines() if line and not line.startswith("#")]


def test_every_made_up_case(cli, shared, read_table):
    clean = data((shared / "cases" / "clean" / "b390860.txt").read_text())
    for case, _, expected, _ in read_table("cases/expected.tsv"):
        path = shared / "cases" / case / "b390860.txt"
        status, out, _ = cli("convert", path)
        if expected == "refused":
            assert (case, status, out) == (case, 1, "")
        else:
            terms = clean if expected == "same terms" else data(path.read_text())
            assert (case, status, data(out)) == (case, 0, terms)


@pytest.mark.parametrize(
    "content",
    [
        "3 500\r\n2\t\u22124\r\n1 3",
        "1,3\n2,-4\n3,500\n",
        "1,3,\n2,-4,\n3,500,\n",
        '"n","a(n)"\r\n"1","3"\r\n"2","-4"\r\n"3","500"\r\n'.encode("utf-16"),
        "sep=;\nRisk, by me;\n;\nn;a(n)\n1;3\n;\n2;-4\n3;500\n;\n",
        "2025 Risk results\nn\ta(n)\n1\t3\n2\t-4\n3\t500\n",
        ",n,a(n)\n,1,3\n,2,-4\n,3,500\n",
        "a(n),n\n3,1\n-4,2\n500,3\n",
        ",n,a(n),note\n0,1,3,x\n1,2,-4,\n2,3,500,y\n",
        "n    a(n)\n1       3\n2      -4\n3     500\n",
        'n,term\n1,\'3\n2,-4\n3,="500"\n',
        "a(1) = 3\na(2) = -4\na(3) = 500\n",
        "1: 3\n2: -4\n3: 500\n",
        "3\n-4\n500\n",
        "```\n1 3\n2 -4\n3 500\n```\n",
        "| n | a(n) |\n|---|---|\n| 1 | 3 |\n| 2 | -4 |\n| 3 | 500 |\n",
        "Terms\n\n3\n-4\n500\n\n",
        "a(n),k\n3,1\n-4,2\n500,3\n",
        "a(n) = 3, -4,\n500\n",
        "DATA 3, -4,\n500\n",
        "[  3  -4\n 500]\n",
        "\n[1   3]\n\n[2  -4]\n\n[3 500]\n\n",
        "[[  1   3]\n [  2  -4]\n [  3 500]]\n",
        "3, -4, 500",
        "3,-4,\n500\n",
        "3 -4 500\n",
        "3; -4; 500\n",
        "A390860 ,3,-4,500,\n",
        "? vector(3, n, a(n))\ntime = 1 ms.\n%1 = [3, -4, 500]\n? \n",
        "[3, -4, 500]~",
        "\x1b[0;35m[3, -4, 500]\x1b[0m\n\x1b[0m",
        "Vecsmall([3, -4, 500])",
        "[1, 3; 2, -4; 3, 500]",
        "[1, 3]\n[2, -4]\n[3, 500]\n",
        "In[1]:= Table[a[n], {n, 3}]\n\nOut[1]= {3, -4, 5\\\n \n>    00}\n",
        "{{1, 3}, {2, -4},\n {3, 500}}",
        "{1 -> 3, 2 -> -4, 3 -> 500}",
        "{{3}, {-4, 500}}",
        "> seq(a(n), n = 1..3);\n      3, -4, 5\\\n   00\n",
        "L := [3, -4, 500];",
        ">>> terms\n[mpz(3), np.int64(-4), 500]\n",
        "[(1, 3), (2, -4), (3, 500)]",
        "{1: 3, 2: -4, 3: 500}",
        "array([  3,  -4,\n       500], dtype=object)",
        "[\n  3,\n  -4,\n  500\n]\n",
        "%I A390860\n%S A390860 3,-4,500\n%O A390860 1,1\n",
    ],
)
def test_what_other_programs_write(convert, content):
    assert convert(content)[:2] == (0, STRICT)


def test_our_own_csv_comes_back(cli, convert):
    assert (
        convert(cli("terms A390860 --format csv").out).out == cli("b-file 390860 --n 20 -o -").out
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("n,a(n)\n1,3\n3,5\n", "txt:3: n = 2 is missing"),
        ("n,a(n)\n1,3\n2,\n3,5\n", "txt:3: column 2 is empty"),
        ("n;a(n)\n1;3\n2;2,7E+11\n", "txt:3: '2,7E+11' is not an exact integer"),
        ('n,a(n)\n1,3\n2,"1,000"\n', "txt:3: '1,000' is ambiguous"),
        ("n,a(n)\n1,3\n2,1,000\n", "txt:3: '1,000' is ambiguous"),
        ("n,a(n)\n1,3\nTotal,3\n", "txt:3: 'Total' is not an integer"),
        ("3\n4\n1,000\n", "txt:3: '1,000' is ambiguous"),
        ("3\n4\n1 000\n", "txt:3: '1 000' is ambiguous"),
        ("3\n#NUM!\n5\n", "txt:2: '#NUM!' is not an integer"),
        ("ca. 3\n4\n5\n", "txt:1: 'ca. 3' may be a heading or a term"),
        ("n,a(n)\nca. 1,3\n2,4\n", "txt:2: 'ca. 1,3' may be a heading or a term"),
        ("\uff13\n4\n5\n", "txt:1: '\uff13' is not an integer"),
        ("n\n1\n2\n", "txt:1: the only column is that of the indices"),
        ("Terms are 1, 2, 3,\n4, 5,\n6\n", "txt:1: 'Terms are 1, 2, 3,' may be a heading"),
        ("mpz(3)\n4\n5\n", "may be a heading"),
        ("+oo\n4\n5\n", "txt:1: '+oo' is not an integer"),
        ('a(n)\n""\n4\n5\n', "txt:2: an empty line in a column"),
        ("3\n4\n#\u00dcBERLAUF!\n6\n", "txt:3: '#\u00dcBERLAUF!' is not an integer"),
        ("A390860\nName.\n1, 2, -\n4, 5\nOFFSET\n1,2\n", "terms broken at commas"),
        ("%S A390860 1,2,\n%T A390860\n%U A390860 5,6\n", "txt:3: %U has terms but %T has none"),
        ("%S A390860 1,2,3\n%V A390860 1,-9,3\n", "txt:2: the signed terms"),
        ("1 3\n2 12#34\n", "txt:2: '12#34' is not an integer"),
        ("NaN\n4\n5\n", "txt:1: 'NaN' is not an integer"),
        ("2.7e+11\n4\n", "txt:1: '2.7e+11' is not an exact"),
        ("3\n4\n\n6\n", "txt:3: an empty line in a column"),
        ("3\n\n5\n6\n", "txt:2: an empty line in a column"),
        ("[3, 4,\n 5", "txt:2: the list ends without its ]"),
        ("[3, 4, ..., 9]", "left out"),
        ("{3, <<5>>, 9}", "left out"),
        ("[3, , 5]", "a term is missing"),
        ("[3, 4\n 5]", "txt:2: a comma is missing"),
        ("[3, 1/2]", "'1/2' is not an integer"),
        ("[3, exit(0)]", "'exit' is not an integer"),
        ("[[1, 3], [2], [3, 5]]", "no pair"),
        ("[[1, 2, 3], [4, 5, 6]]", "rectangular table is ambiguous"),
        ("%1 = [3, 4, 5]\n%2 = [6, 7]\n", "txt:2: '%2 =' is not an integer"),
        ("n,term\n1,\n2,4\n", "txt:2: column 2 is empty"),
        ("[" * 5000 + "1", "nested too deeply"),
        ("Just words\n", "no terms"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubt_is_refused_with_its_place(convert, content, words):
    status, out, err = convert(content)
    assert (status, out) == (1, "")
    assert words in err


@pytest.mark.parametrize(
    ("content", "words", "options", "expected"),
    [
        ("7\n8\n", "the offset is ambiguous", "--offset -1", "-1 7\n0 8\n"),
        ("7\n8\n", "the offset is ambiguous", "--sequence A357913", "4 7\n5 8\n"),
        ("1,100\n2,200\n", "the separator is ambiguous", "--separator ,", "1 100\n2 200\n"),
        (
            "1,234,567",
            "the separator is ambiguous",
            "--separator , --offset 0",
            "0 1\n1 234\n2 567\n",
        ),
        ("[9, 1,234]", "is ambiguous", "--separator , --offset 1", "1 9\n2 1\n3 234\n"),
        ("By size, rising\n1,000\n2,500\n", "is ambiguous", "--separator ,", "1 0\n2 500\n"),
        ("a(n)\n1,5\n2,25\n", "is ambiguous", "--separator ,", "1 5\n2 25\n"),
        ("1,3", "the separator is ambiguous", "--columns 1,2", "1 3\n"),
        ("1,5,7\n2,6,8\n", "has 3 columns", "--columns 1,3", "1 7\n2 8\n"),
    ],
)
def test_an_ambiguity_names_the_option_that_settles_it(convert, content, words, options, expected):
    status, out, err = convert(content, name="terms.txt")
    assert (status, out) == (2, "")
    assert words in err
    assert options.split()[0].replace("sequence", "offset") in err
    assert convert(content, options, "terms.txt")[:2] == (0, expected)


def test_indices_are_renumbered_only_on_request(convert):
    for content in ("0 3\n1 4\n", "%S A390860 3,4\n%O A390860 0,1\n"):
        assert convert(content, "--offset 1")[:2] == (2, "")
    assert convert("0 3\n1 4\n", "--offset 1 --columns 2").out == "1 3\n2 4\n"


def test_comments_keep_their_places(convert):
    assert convert("# a\n1,3\n# b\n2,4\n# c\n").out == "# a\n1 3\n# b\n2 4\n# c\n"


def test_warnings(convert):
    assert "line 1 is empty" in convert("\n4\n5\n").err
    assert "ends with a comma" in convert("%S A390860 3,4,\n").err
    assert "as if a spreadsheet" in convert("1\t18080919199832600\n").err
    assert "has 5000 digits" in convert(f"[1, {'7' * 5000}]").err
    assert "as if a spreadsheet" in convert("n,a(n)\n1,18080919199832600\n").err
    assert "spreadsheet" not in convert("n,a(n)\n1,18080919199832609\n").err


def test_an_output_file_is_extended_but_not_lost(convert):
    target = Path("b390860.txt")
    assert convert("3\n-4\n", "-o b390860.txt", "in.txt").status == 0
    assert convert("3\n-4\n500\n", "--sequence 390860 -o .", "in.txt").status == 0
    assert convert("9\n9\n", "-o b390860.txt", "in.txt").status == 2
    assert convert("9\n?\n", "-o b390860.txt --force", "in.txt").status == 1
    assert target.read_text() == STRICT
    assert convert("9\n9\n", "-o b390860.txt --force", "in.txt").status == 0
    assert target.read_text() == "1 9\n2 9\n"


@pytest.mark.parametrize(
    ("old", "status"),
    [
        (b"1 3\n2 4", 2),
        (b"# c\n1 3\n", 2),
        (b"# a\n", 2),
        (b"0 3\n1 45\n", 2),
        (b"1 3\n2 45\n3 6\n", 2),
        (b"words\n", 2),
        (b"", 0),
        (b"1\t3\r\n\n", 0),
        (b"2 45\n1 +03\n", 0),
        (b"#b\n1 3\n# a\n# a\n", 0),
    ],
)
def test_an_old_output_file_is_compared_by_its_terms(convert, old, status):
    Path("b390860.txt").write_bytes(old)
    outcome = convert("# a\n# b\n1 3\n2 45\n", "-o b390860.txt", "in.txt")
    assert (outcome.status, "Converted" in outcome.err) == (status, status == 0)


def test_memory_does_not_grow_with_an_old_output_file(cli):
    def peak(size):
        text = "".join(f"{n} {n:9<9000}\n# {n:9<9000}\n" for n in range(1, size))
        for name in ("in.txt", "out.txt"):
            Path(name).write_text(text)
        tracemalloc.start()
        try:
            assert cli("convert in.txt -o out.txt").status == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(40) + 400_000 > peak(120)
