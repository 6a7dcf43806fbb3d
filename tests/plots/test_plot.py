import os
import subprocess
import sys
from fractions import Fraction
from itertools import count
from math import comb, log10
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.figure import Figure

from definitions import dicewars_wins, hit_chances, risk_needed, risk_win
from oeisgen import (
    Array,
    BFile,
    LimitError,
    Sequence,
    Triangle,
    UsageError,
    get,
    plot,
    plot_odds,
    register,
    write_bfile,
)
from oeisgen._plots import canvas, samples

PNG = b"\x89PNG"


class Pascal(Triangle):
    offset = 0

    def row(self, n):
        return [comb(n, k) for k in range(n + 1)]


def drawn(axes):
    x, y = axes.lines[-1].get_data()
    return x.tolist(), y.tolist()


def ticks(axes):
    """The labels in view, by height."""
    low, high = axes.get_ylim()
    labels = {label.get_position()[1]: label.get_text() for label in axes.get_yticklabels()}
    return {height: text for height, text in labels.items() if low <= height <= high}


def grid(axes):
    return axes.images[0].get_array().tolist()


@pytest.fixture
def saved(monkeypatch):
    """The axes that the command would have written."""
    figures = []
    monkeypatch.setattr(canvas, "save", lambda axes, path: figures.append(axes))
    return figures


def test_terms_are_drawn_at_their_indices():
    inverses = get("A357913")
    pins, scatter = inverses.plot(n=8), inverses.plot()
    assert drawn(pins) == ([4, 5, 6, 7, 8], [5, 10, 4, 12, 2])
    assert pins.collections[0].get_segments()[1].tolist() == [[5, 0], [5, 10]]
    assert (drawn(scatter)[1], len(scatter.collections)) == (inverses.first(1000), 0)
    assert scatter.get_title("left").startswith("A357913: ")
    assert pins._repr_png_().startswith(PNG)


@pytest.mark.parametrize(
    ("terms", "scale", "expected"),
    [
        ([n * n for n in range(99)], "auto", "linear"),
        ([n * n for n in range(1, 99)], "log", "log"),
        ([2**n for n in range(40)], "auto", "log"),
        ([2**n for n in range(40)], "linear", "linear"),
        ([(-2) ** n for n in range(40)], "auto", "symlog"),
        ([2**n - 1 for n in range(40)], "auto", "symlog"),
        ([0, 0], "auto", "linear"),
        ([0], "log", "symlog"),
    ],
)
def test_the_scale_suits_the_terms(terms, scale, expected):
    axes = plot(terms, scale=scale)
    assert (axes.get_yscale(), drawn(axes)[1]) == (expected, terms)
    assert ticks(axes)


def test_signed_terms_far_beyond_floats():
    axes = plot([0, 1, -(10**5000), 10**2000, -10])
    assert drawn(axes)[1] == pytest.approx([0, 1, -5001, 2001, -2])
    axes.figure.draw_without_rendering()
    labels = ticks(axes)
    assert (labels[-5001], labels[0], labels[2001]) == ("$-10^{5000}$", "$0$", "$10^{2000}$")


def test_huge_terms_of_one_size_stay_linear():
    axes = plot([k * 10**400 for k in (2, -3, 5)])
    assert drawn(axes)[1] == pytest.approx([2, -3, 5])
    assert axes.get_ylabel() == "a(n), in units of $10^{400}$"
    axes = plot(BFile(10**30, [10**400 + k for k in (5, 2, 9)], []))
    assert drawn(axes) == ([0, 1, 2], [0, -3, 4])
    assert (axes.get_xlabel(), axes.get_ylabel()) == (f"n - {10**30}", "a(n) - the first term")


@pytest.mark.parametrize("kind", ["scatter", "pin"])
def test_many_points_make_a_small_svg(kind):
    """As shapes, these would take over 4 MB."""
    terms = np.random.default_rng(1).integers(-1000, 1000, 50_000).tolist()
    terms[12_347] = 5000
    axes = plot(terms, kind=kind)
    canvas.save(axes, "many.svg")
    assert Path("many.svg").stat().st_size < 500_000
    assert axes.dataLim.ymax == 5000


@pytest.mark.parametrize("direction", ["falling", "rising"])
def test_a_heat_map_puts_each_cell_in_its_place(direction):
    class Places(Array):
        offset, antidiagonals = 1, direction

        def cell(self, n, k):
            return 10 * n + k

    axes = Places().plot(rows=3)
    assert grid(axes) == [[11, 12, 13], [21, 22, None], [31, None, None]]
    assert list(axes.images[0].get_extent()) == [0.5, 3.5, 3.5, 0.5]


def test_heat_maps_of_triangles():
    assert grid(Pascal().plot(count=5)) == [[1, None], [1, 1], [1, 2]]
    assert grid(plot([1, 2, 3, 4], kind="heat")) == [[1, None], [2, 3], [4, None]]
    assert grid(Pascal().plot())[63][30] == pytest.approx(1 + log10(comb(63, 30)))
    assert drawn(Pascal().plot(rows=2, kind="pin"))[1] == [1, 1, 1, 1, 2, 1]


def test_a_default_range_ends_with_the_sequence_or_the_time(monkeypatch):
    class Short(Sequence):
        offset = 1

        def generate(self):
            yield from (3, 1, 2)

    assert drawn(Short().plot())[1] == [3, 1, 2]
    with pytest.raises(UsageError, match=r"ends before a\(4\)"):
        Short().plot(n=9)
    monkeypatch.setattr(samples, "patient_deadline", lambda: 0.0)
    with pytest.raises(UsageError, match="no terms to plot: the default 10 seconds"):
        Short().plot()
    assert len(drawn(Short().plot(n=3))[1]) == 3


def test_a_default_range_ends_with_a_huge_term_and_says_so(cli, saved):
    @register
    class Fermat(Sequence):
        offset = 0

        def term(self, n):
            assert n <= 20
            return 2**2**n + 1

    assert "n = 0..19 (20 terms); a(20) has more than" in cli("plot Fermat -o a.png").err


def test_given_axes_are_used():
    left, right = Figure().subplots(1, 2)
    assert (plot(count(), count=3, ax=left), plot_odds("die", ax=right)) == (left, right)
    assert drawn(left)[1] == [0, 1, 2]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ([], {}, "no terms"),
        ([1, 2.0], {}, "must be an integer"),
        (None, {}, "give a sequence"),
        ({1: 5, 2: 7}, {}, "in order, not a dict"),
        ([1, 2], {"n": 2}, r"ends before a\(2\)"),
        ([1], {"kind": "pie"}, "kind must be one of"),
        ([1], {"scale": "cubic"}, "scale must be one of"),
        ("A390860", {"rows": 3}, "not a triangle"),
        ("A390860", {"n": 3, "count": 3}, "given twice"),
        ("A390860", {"n": 0}, "below the offset"),
    ],
)
def test_bad_arguments(source, options, message):
    with pytest.raises(UsageError, match=message):
        plot(source, **options)


@pytest.mark.parametrize("options", [{"n": 10**50}, {"rows": 4999}, {"rows": 10**50}])
def test_a_range_beyond_reach_is_refused(options):
    with pytest.raises(LimitError):
        plot("A365443", **options)


def test_the_picture_of_risk():
    axes = plot_odds("risk", n=5, sides=4)
    for steps, percent in zip(axes.patches, (99, 90, 50), strict=True):
        needed = [risk_needed(d, Fraction(percent, 100), 4) for d in range(1, 6)]
        assert (steps.get_label(), steps.get_data().values.tolist()) == (f"{percent}%", needed)
    assert grid(axes)[2][4] == pytest.approx(risk_win(3, 5, 4))


def test_the_picture_of_a_die():
    limit, curve, peak = plot_odds("die").lines
    assert curve.get_ydata().tolist() == pytest.approx(hit_chances(6, 30)[1:])
    assert (limit.get_ydata()[0], peak.get_xdata()[0]) == (2 / 7, 11)


def test_the_picture_of_dicewars():
    curves = plot_odds("dicewars", n=3, sides=4).lines[1:]
    assert [curve.get_label() for curve in curves] == ["1", "2", "3"]
    expected = [dicewars_wins(a, 2, 4) / 4 ** (a + 2) for a in (1, 2, 3)]
    assert curves[1].get_ydata().tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "name", "start"),
    [
        ("risk --n 3", "a.PNG", PNG),
        ("die --n 1", "a.pdf", b"%PDF"),
        ("A365443 --rows 3", "a.svg", b"<?xml"),
    ],
)
def test_the_command_writes_the_same_file_each_time(cli, arguments, name, start):
    contents = []
    for _ in range(2):
        status, out, err = cli(f"plot {arguments} -o {name}")
        assert (status, out, err.startswith(f"Wrote {name}: ")) == (0, "", True)
        contents.append(Path(name).read_bytes())
    assert contents[0] == contents[1]
    assert contents[0].startswith(start)


def test_the_command_reads_files(cli, saved):
    write_bfile("A357913", "b357913.txt", count=300)
    write_bfile("A365443", "b365443.txt", rows=1)
    write_bfile("DicewarsWins", "b_DicewarsWins.txt", rows=2)
    Path("list.txt").write_bytes(b"[3, -1, 4]\n")
    for source in ("b357913.txt", "b365443.txt", "b_DicewarsWins.txt", "list.txt --offset 7 --n 8"):
        assert cli(f"plot {source} -o a.png").status == 0
    terms = get("A357913").first(300)
    assert [drawn(axes)[1] for axes in saved[0].figure.axes] == [terms[:200], terms]
    assert (grid(saved[1]), grid(saved[2])) == (
        [[1, None, None], [1, 1, 1]],
        [[15, 20], [181, None]],
    )
    assert drawn(saved[3]) == ([7, 8], [3, -1])


def test_a_title_is_only_text(cli):
    title = r"$\oops{$ <b> & --> " + "\x01 \u6570 " + "long " * 999
    register(type("Odd", (Sequence,), {"__doc__": title, "offset": 0, "term": lambda _, n: n}))
    status, _, err = cli("plot Odd --n 3 -o a.svg")
    assert status == 0
    assert err.startswith("oeisgen: warning: Glyph")
    assert ElementTree.parse("a.svg").find(".//{*}b") is None
    lines = get("Odd").plot(n=3).get_title("left").splitlines()
    assert (len(lines), lines[0].startswith(r"Odd: $\oops{$ <b> & --> \x01")) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("A390860", "--output"),
        ("A390860 -o old.txt", "must end in .png"),
        ("A390860 -o old.png --n 10^8", "the limit is"),
        ("A390860 -o old.png --sides 4", "is for the games"),
        ("A390860 --n 2 -o nowhere/a.png", "there is no folder"),
        ("missing.txt -o old.png", "missing.txt"),
        ("risk -o old.png --rows 3", "only --n and --sides"),
        ("die -o old.png --n 10^9", "the limit is"),
    ],
)
def test_a_bad_call_gets_one_line_and_spoils_nothing(cli, arguments, message):
    Path("old.png").write_bytes(b"old")
    status, _, err = cli(f"plot {arguments}")
    assert (status, err.count("\n"), message in err) == (2, 1, True)
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"old.png": b"old"}


def test_an_interrupted_write_leaves_the_old_picture(cli, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    Path("old.png").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", interrupt)
    assert cli("plot die -o old.png").status == 130
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"old.png": b"old"}


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


@pytest.mark.slow
def test_plots_need_no_screen_and_change_no_setting():
    code = """
import sys, matplotlib, oeisgen
from oeisgen._cli.app import run
before = dict(matplotlib.rcParams)
oeisgen.A365443().plot(rows=3).figure.savefig("a.png")
status = run(["plot", "risk", "--n", "3", "-o", "b.svg"])
print(status, dict(matplotlib.rcParams) == before, "matplotlib.pyplot" in sys.modules)
"""
    assert run_python(code, MPLBACKEND="QtAgg", DISPLAY="").stdout == "0 True False\n"


def test_without_matplotlib_one_line_says_what_to_install():
    code = """
import sys, oeisgen
from oeisgen._cli.app import run
sys.modules["matplotlib"] = None
oeisgen.A365443()._repr_html_()
try:
    oeisgen.A365443().plot()
except oeisgen.OeisgenError as error:
    print(error)
sys.exit(run(["plot", "A390860", "-o", "a.png"]))
"""
    outcome, advice = run_python(code), "plots need matplotlib: pip install matplotlib\n"
    assert (outcome.returncode, outcome.stdout) == (2, advice)
    assert outcome.stderr == f"oeisgen: error: {advice}"
