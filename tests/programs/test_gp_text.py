"""gp programs as they stand in entries, and as contributors save them."""

from pathlib import Path

import pytest

from oeisgen import FormatError, OeisgenError, UsageError, pari

pytestmark = pytest.mark.usefixtures("gp")

SQUARES = [1, 4, 9, 16, 25, 36]


@pytest.mark.parametrize(
    "text",
    [
        "(PARI) a(n) = n^2 \\\\ _Your Name_, Jan 05 2025",
        "%o A999999 (PARI) sq(n) = n^2;\n%o A999999 a(n) = sq(n); /* _Your Name_, Jan 05 2025 */",
        "a(n) = n^2 - _Your Name_, Jan 05 2025",
        "{a(n) = n^2} [_Your Name_, Jan 05 2025]",
        "a(n) =\n{\n  my(s = 0); \\\\ a { in a comment\n  for(k = 1, n, s += 2*k - 1);\n  s\n}",
        "a(n) = my(s = 0);\n    for(k = 1, n, s += 2*k - 1);\n    s",
        "a(n) = sum(k = 1, n,\n....2*k - 1)",
        "a(n) = n *\n n",
        'a(n) = n^2; for(n = 1, oo, print1(a(n), ", "))',
        "a = n -> n^2",
        "apply({a(n) = n^2}, [1..9])",
        "{sq(n) = n^2} {a(n) = sq(n)}",
        "? a(n) = n^2",
        "default(parisizemax, 10^9)\nallocatemem(10^8)\n\\p 50\na(n) = n^2",
        'table = vector(9, n, n^2);\nprint("ready");\na(n) = table[n]',
        'a(n) = n^2 + #"}/*" - 3',
        "a(n) = n^2\nquit",
        "first(n) = vector(n, i, i^2)",
        "upto(limit) = select(issquare, [1..limit])",
        'lista(nn) = for(k = 1, nn, if(issquare(k), print1(k, ", ")))',
        "Vec(x*(1 + x)/(1 - x)^3 + O(x^20))",
        'for(n = 1, oo, print(n, " ", n^2))',
        'for(n = 1, 9, print1(n^2 " ")); quit',
        'for(n = 1, 9, print1(n, ", "); write("b.txt", n, " ", n^2))',
        "is(k) = issquare(k)",
    ],
)
def test_a_program_as_it_stands(text):
    assert pari(text).first(6) == SQUARES
    assert list(Path().iterdir()) == []


def test_of_several_files_that_of_the_sequence_is_taken():
    text = 'for(n = 1, 9, write("b999998.txt", n, " ", n); write("b999999.txt", n, " ", n^2))'
    assert pari(text, name="A999999").first(6) == SQUARES
    with pytest.raises(UsageError, match="writes several files"):
        pari(text)


def test_a_file_that_it_reads_is_part_of_it():
    Path("lib").mkdir()
    Path("lib/helper.gp").write_text("sq(n) = n^2")
    Path("lib/main.gp").write_text("\\r helper\na(n) = sq(n)")
    assert pari("lib/main.gp").first(6) == SQUARES


def test_a_loop_tells_the_offset_and_the_columns():
    a = pari('a(n) = n^2\nfor(n = 0, 9, print1(a(n), ", "))')
    t = pari('T(n, k) = 10*n + k\nfor(n = 1, 9, for(k = 0, n-1, print1(T(n, k), ", ")))')
    assert (a.offset, a[0], t.offset, t.first(6)) == (0, 0, 1, [10, 20, 21, 30, 31, 32])


@pytest.mark.parametrize(
    ("loop", "terms"),
    [
        ("for(n = 0, 9, for(k = 0, n, print(T(n - k, k))))", [0, 10, 1, 20, 11, 2]),
        ("for(n = 1, 9, for(k = 1, n, print(T(k, n - k + 1))))", [11, 12, 21, 13, 22, 31]),
    ],
)
def test_a_loop_along_antidiagonals_makes_an_array(loop, terms):
    assert pari(f"T(n, k) = 10*n + k\n{loop}").first(6) == terms


def test_a_loop_along_the_rows_of_an_array_tells_its_first_column():
    array = pari("A(n, k) = 10*n + k; for(n = 0, 9, for(k = 1, 9, print(A(n, k))))")
    assert array.first(6) == [1, 2, 11, 3, 12, 21]


@pytest.mark.parametrize(
    ("rows", "terms"),
    [
        ("vector(9, n, vector(n, k, T(n, k)))", "11, 21, 22\n"),
        ("vector(9, n, n--; vector(n + 1, k, k--; T(n, k)))", "0, 10, 11\n"),
    ],
)
def test_vectors_of_the_usual_rows_draw_no_warning(cli, rows, terms):
    _, out, err = cli("terms --count 3", f"gp:T(n, k) = 10*n + k; {rows}")
    assert (out, "Warning" in err) == (terms, False)


def test_a_vector_of_its_terms_tells_the_offset():
    assert pari("a(n) = n^2\nvector(9, n, a(n - 1))").offset == 0


@pytest.mark.parametrize(
    "text",
    [
        "a(n) = n; for(n = 1, 9, print(a(2*n + 1)))",
        "isok(k) = k%3; forstep(k = 1, 99, 2, if(isok(k), print(k)))",
        "T(n, k) = n; for(n = 0, 9, for(k = 0, n\\2, print(T(n, k))))",
        "T(n, k) = n; vector(9, n, vector(2*n - 1, k, T(n, k)))",
    ],
)
def test_a_loop_that_prints_something_else_draws_a_warning(cli, text):
    assert "own loop prints something else" in cli("terms", f"gp:{text}").err


def test_an_error_has_a_line_of_its_own(cli):
    assert cli("terms", "gp:a(n) = 2/n")[:2] == (1, "2, 1\n")


def test_the_last_terms_of_a_vector_may_be_wrong():
    spoilt_end = "first(n) = my(v = vector(n, i, i^2)); v[n] = 0; v"
    assert pari(spoilt_end).first(100) == [n * n for n in range(1, 101)]


@pytest.mark.parametrize("vector", ["vector(n, i, if(n < 20, i, -i))", "binomial(n)"])
def test_a_function_that_does_not_give_first_terms_is_refused(vector):
    with pytest.raises(OeisgenError, match="does not begin with the terms"):
        pari(f"first(n) = {vector}").first(100)


def test_a_word_among_the_terms_of_a_list_is_named():
    with pytest.raises(OeisgenError, match="printed 'Terms:', which is not an integer"):
        pari('lista(nn) = print("Terms:"); for(k = 1, nn, print1(k, ", "))').first(3)


def test_a_vector_ends_where_it_ends():
    with pytest.raises(IndexError, match="the program gives no more terms"):
        pari("[1, 4, 9]").first(4)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a(n) = 1\nb(n) = (n", 2, "this ( is never closed"),
        ("a(n) = {\n n", 1, "this { is never closed"),
        ("a(n) = n\n/* open", 2, "this /* is never closed"),
        ("a(n) = n]", 1, "this ] closes nothing"),
        ("a(n) = " + "(" * 999, 1, "nested brackets"),
    ],
)
def test_a_fault_in_the_text_has_its_line(text, line, words):
    with pytest.raises(FormatError) as caught:
        pari(text)
    assert (caught.value.line, words in caught.value.reason) == (line, True)


@pytest.mark.parametrize(
    ("text", "words"),
    [("f(x) = x > 1", "--shape"), ("row(n) = [n]\nisok(k) = 1", "several functions")],
)
def test_a_doubt_is_a_question(text, words):
    with pytest.raises(UsageError, match=words):
        pari(text)


@pytest.mark.parametrize(
    "text",
    [
        "a(n) = n^2; [a(n) | n <- [0..20]]",
        "a(n) = n^2; apply(a, [0..20])",
        "a(n) = n^2; apply(n -> a(n), [0..20])",
        "apply({a(n) = n^2}, [0..20])",
        "a(n) = n^2; vector(20, n, n--; a(n))",
        "vector(20, n, n--; n^2)",
        'a(n) = n^2; for(n = 0, 20, t = a(n); print(n " " t))',
        'a(n) = n^2; for(n = 0, 20, write("b.txt", n, " ", a(n)))',
    ],
)
def test_each_kind_of_loop_tells_the_offset(cli, text):
    _, out, err = cli("terms --count 3", f"gp:{text}")
    assert (out, "n starts at 0" in err, "Warning" in err) == ("0, 1, 4\n", True, False)


def test_a_comprehension_over_a_smaller_row_is_part_of_the_function():
    rows = pari("row(n) = if(n == 0, return([1])); [k + 1 | k <- concat(0, row(n - 1))]")
    assert rows.first(6) == [1, 1, 2, 1, 2, 3]


@pytest.mark.parametrize(
    "body", ["if(a(n) == 6, print(n))", "if(isprime(a(n)), print(n))", "print(2*a(n))"]
)
def test_a_loop_that_works_on_the_terms_draws_a_warning(cli, body):
    text = f"gp:a(n) = sigma(n); for(n = 1, 9, {body})"
    assert "own loop prints something else" in cli("terms", text).err


def test_the_zeros_that_a_series_lacks_are_spoken_of(cli):
    assert "which is a guess: Vec leaves" in cli("terms", "gp:Vec(1/(1-x) - 1 + O(x^50))").err
    series = "gp:Vec(x^2/(1-x) + O(x^50))"
    assert "x^2 seems to be taken for a(0)" in cli("terms --offset 0", series).err
    assert cli("terms --offset 2", series).err == ""


def test_two_slashes_begin_a_comment_only_before_prose():
    assert pari("// squares\na(n) = n^2 // _Your Name_").first(6) == SQUARES
    assert pari("a(n) = n^2 // the squares").first(6) == SQUARES
    for text in ("a(n) = n^2//2", "a(n) = n^2 // n"):
        with pytest.raises(OeisgenError, match="syntax error"):
            pari(text).first(3)
