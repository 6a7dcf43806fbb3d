"""Tables for a notebook."""

from xml.etree import ElementTree

from oeisgen._html import Code, Link, Marked, table

AWKWARD = '<script>alert("$x$ & \\(y\\)")</script>'


def test_every_kind_of_cell_stays_text():
    cells = [AWKWARD, Link(AWKWARD), Code(AWKWARD), Marked(AWKWARD, "error")]
    page = ElementTree.fromstring(table([AWKWARD] * 4, [cells]))
    shown = ["".join(cell.itertext()) for row in page.iter("tr") for cell in row]
    assert shown == [AWKWARD] * 8
    assert not [*page.iter("script"), *page.iter("a")]
    assert page.get("class") == "tex2jax_ignore mathjax_ignore"


def test_an_a_number_links_to_its_entry_and_numbers_stand_on_the_right():
    page = ElementTree.fromstring(table("abcd", [[Link("A000045"), 12, None, "x\ny"]]))
    assert next(page.iter("a")).get("href") == "https://oeis.org/A000045"
    cells = list(page.iter("td"))
    assert [cell.text for cell in cells[1:]] == ["12", None, "x\\ny"]
    assert [cell.get("style").split()[1] for cell in cells] == ["left", "right", "left", "left"]


def test_a_long_table_says_how_many_rows_it_leaves_out():
    page = ElementTree.fromstring(table(["n"], ([n] for n in range(130))))
    assert [cell.text for cell in page.iter("td")][-2:] == ["99", "and 30 more"]
