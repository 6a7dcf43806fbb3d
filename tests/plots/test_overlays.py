"""Several sequences in one plot."""

from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.figure import Figure

from oeisgen import BFile, LimitError, UsageError, define, get, plot
from oeisgen._plots import canvas

PRIMES, FIBONACCI = get("A000040"), get("A000045")


def curves(axes):
    """Without the large markers that stand on some points of a long one."""
    lines = [line for line in axes.lines if line.get_zorder() == 2 and line.get_marker() != "None"]
    return [dict(zip(*line.get_data(), strict=True)) for line in lines]


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_a_series_is_drawn_at_its_index_under_its_name():
    axes = plot(pd.Series([5, 7], index=[3, 4], name="mine"))
    assert (curves(axes), axes.get_title("left")) == ([{3: 5, 4: 7}], "mine")
    assert curves(plot(pd.Series([5, 7], index=["x", "y"]))) == [{0: 5, 1: 7}]
    with pytest.raises(UsageError, match="gap between 3 and 5"):
        plot(pd.Series([5, 7], index=[3, 5]))


def test_each_sequence_keeps_its_own_indices():
    axes = plot(PRIMES, BFile(-1, [4, 0, -4], []), "a(n) = n^2", count(7), n=3)
    assert curves(axes) == [
        {1: 2, 2: 3, 3: 5},
        {-1: 4, 0: 0, 1: -4},
        {1: 1, 2: 4, 3: 9},
        {0: 7, 1: 8, 2: 9, 3: 10},
    ]
    assert legend(axes) == ["A000040: The primes", "sequence 2", "a(n) = n^2", "sequence 4"]


def test_computed_terms_go_as_far_as_listed_ones():
    assert [max(each) for each in curves(plot(PRIMES, range(1500), [1]))] == [1499, 1499, 0]
    assert [max(each) for each in curves(plot(PRIMES, FIBONACCI))] == [1000, 999]
    assert [len(each) for each in curves(PRIMES.plot(define([1, 2]), count=5))] == [5, 2]


def test_the_ways_to_give_several():
    x, y = pd.Series([1, 2], [0, 1], object, "x"), pd.Series([3, 4], [1, 2], object, "y")
    for axes in (
        plot(x, y),
        plot([x, y]),
        plot({"x": [1, 2], "y": BFile(1, [3, 4], [])}),
        plot([1, 2], y.rename("z"), labels=iter("xy")),
        plot(pd.DataFrame({"x": x, "y": y})),
    ):
        assert (curves(axes), legend(axes)) == ([{0: 1, 1: 2}, {1: 3, 2: 4}], ["x", "y"])
    assert curves(plot(pd.DataFrame({"n": [5, 6], "x": [1, 2]}))) == [{5: 1, 6: 2}]
    assert plot([1, 2], labels="alone").get_title("left") == "alone"
    assert legend(plot(x, x)) == ["x (sequence 1)", "x (sequence 2)"]


@pytest.mark.parametrize(
    ("first", "second", "scale", "heights"),
    [
        ([1, 2], [3, 5], "linear", [1, 2, 3, 5]),
        ([1, 2], [3000, 5000], "log", [1, 2, 3000, 5000]),
        ([3000, 5000], [0, -2], "symlog", [3000, 5000, 0, -2]),
        ([0, 0], [3000, 5000], "linear", [0, 0, 3000, 5000]),
        ([0, -10], [10**5000, 1], "linear", [0, -2, 5001, 1]),  # by their digits
        ([2 * 10**400], [-(10**401)], "linear", [0.2, -1]),
        ([10**400, 10**400 + 1], [10**400 + 7, 10**400 - 2], "linear", [0, 1, 7, -2]),
        ([10**400, 10**400 + 1], [2 * 10**400, 2 * 10**400 + 1], "linear", [1, 1, 2, 2]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_one_scale_serves_all(first, second, scale, heights):
    axes = plot(first, second)
    assert axes.get_yscale() == scale
    assert [y for curve in curves(axes) for y in curve.values()] == pytest.approx(heights)


def test_far_indices_share_an_origin():
    axes = plot(BFile(10**30 + 2, [1], []), BFile(10**30, [2], []))
    assert (curves(axes), axes.get_xlabel()) == ([{2: 1}, {0: 2}], f"n - {10**30}")


def test_pins_stand_side_by_side():
    first, second = curves(plot([3], [3], kind="pin"))
    assert -0.5 < min(first) < min(second) < 0.5


@pytest.mark.parametrize("length", [5, 500])
def test_shapes_tell_sequences_apart_without_their_colours(length):
    axes = plot(*[range(length)] * 8)
    shapes = [line for line in axes.lines if line.get_markeredgewidth() > 0]
    keys = axes.get_legend().legend_handles
    styles = [(line.get_marker(), line.get_color()) for line in shapes]
    assert styles == [(key.get_marker(), key.get_color()) for key in keys]
    assert len({marker for marker, _ in styles}) == 8
    if length > 100:  # the filled ones of equal sequences must not cover each other
        places = [x for line in shapes for x in line.get_xdata()]
        assert len(set(places)) == len(places)


def test_a_label_is_only_text_and_the_legend_hides_nothing():
    labels = ["_hidden", r"$\oops{$ <b> -->", "a\nb\x01", "long " * 999 + "end"]
    axes = plot(*[[1, 2]] * 4, labels=labels)
    canvas.save(axes, "a.svg")
    assert ElementTree.parse("a.svg").find(".//{*}b") is None
    *short, long = legend(axes)
    assert short == [*labels[:2], r"a\nb\x01"]
    assert (len(long) < 100, long.endswith("long end")) == (True, True)
    axes.figure.draw_without_rendering()
    box, page = axes.get_legend().get_window_extent(), axes.figure.bbox
    assert axes.bbox.y1 <= box.y0 < box.y1 <= page.y1
    assert box.x1 <= page.x1


def test_given_axes_are_used():
    axes = Figure().subplots()
    assert curves(plot([1], [2], ax=axes)) == curves(axes) == [{0: 1}, {0: 2}]


@pytest.mark.parametrize(
    ("sources", "options", "message"),
    [
        ([[1], [2]], {"labels": ["x"]}, "2 sequences and 1 label"),
        ([[1], [2]], {"kind": "heat"}, "one table"),
        ([[1], []], {}, "sequence 2: there are no terms"),
        ([[1], [2.5]], {}, r"sequence 2: a\(0\) must be an integer"),
        ([{}], {}, "no terms"),
        ([[(1, 2), (2, 3)]], {}, "must be an integer"),
        ([["1", "2"]], {}, "must be an integer"),
        ([pd.DataFrame({"x": [1, None, 3]})], {}, r"x: a\(1\) is missing"),
    ],
)
def test_bad_arguments(sources, options, message):
    with pytest.raises(UsageError, match=message):
        plot(*sources, **options)


@pytest.mark.parametrize("sources", [[[1]] * 17, [[1], BFile(10**400, [1], [])]])
def test_limits(sources):
    with pytest.raises(LimitError):
        plot(*sources)


def test_the_command(cli, monkeypatch):
    saved = []
    monkeypatch.setattr(canvas, "save", lambda axes, path: saved.append(axes))
    Path("b123456.txt").write_text("2 7\n3 9\n")
    command = 'plot A000040 "a(n) = n^2" b123456.txt -o x.png'
    assert cli(command).err.splitlines()[-4:] == [
        "Wrote x.png: 3 sequences.",
        "  A000040: The primes: n = 1..3 (3 terms).",
        "  a(n) = n^2: n = 1..3 (3 terms).",
        "  b123456.txt: n = 2..3 (2 terms).",
    ]
    assert curves(saved[0]) == [{1: 2, 2: 3, 3: 5}, {1: 1, 2: 4, 3: 9}, {2: 7, 3: 9}]
    assert cli(f"{command} --label p --label q --label r --title Three").status == 0
    assert (legend(saved[1]), saved[1].get_title("left")) == (["p", "q", "r"], "Three")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("A000040 A000045 --label x", "2 sequences and 1 label"),
        ("A000040 A000045 --name X", "--label"),
        ("A000040 risk", "only --n and --sides"),
        ("die --per n", "only --n and --sides"),
        ("- -", "only once"),
        ("A000045 A357913 --n 2", "sequence 2: n = 2 is below the offset"),
    ],
)
def test_a_bad_command_gets_one_line(cli, arguments, message):
    status, _, err = cli(f"plot {arguments} -o x.png")
    assert (status, err.count("\n"), message in err, Path("x.png").exists()) == (2, 1, True, False)
