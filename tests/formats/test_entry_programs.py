from pathlib import Path

from oeisgen import read_entry
from oeisgen._formats.entry_programs import programs_in

LINES = """\
%I A999999
%p A999999 a := n -> n;
%p A999999 seq(a(n), n=1..9); # _Your Name_, Jan 05 2025
%p A999999 seq(n, n=1..9);
%t A999999 Range[9]
%o A999999 See the link.
%o A999999 (Scheme, with a macro)
%o A999999 (define (A999999 n)
%o A999999 (A000027 n))
%o A999999  (Pari/GP) a(n) =
%o A999999 (n + 0)
%o A999999 (Python 3.8+)
%o A999999 def a(n): return n
%o A999999 (C++) int a(int n);
%o A999999 (SageMath) [1..9]
"""


def test_programs_are_told_apart_by_tags_and_signatures():
    Path("entry.seq").write_text(LINES)
    programs = programs_in(read_entry("entry.seq"))
    assert [(each.line, each.language) for each in programs] == [
        (2, "Maple"),
        (4, "Maple"),
        (5, "Mathematica"),
        (6, "unknown"),
        (7, "Scheme"),
        (10, "PARI"),
        (12, "Python"),
        (14, "C++"),
        (15, "SageMath"),
    ]
    assert programs[5].text == "a(n) =\n(n + 0)"
