"""What must hold for any text in place of a formula. The fuzzer and the tests both use this."""

import json
from contextlib import suppress
from math import comb
from pathlib import Path

from oeisgen import BFile, OeisgenError, check, verify
from oeisgen._checks.formulas.lines import OUR_FAULT
from oeisgen._formulas.choices import Choices
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.syntax.tokens import MAX_DEPTH
from oeisgen._formulas.tree import (
    Expression,
    Node,
    depth_of,
    is_a_number,
    is_call,
    is_symbol,
    nodes_in,
)
from oeisgen._formulas.values.functions import is_function_name

SQUARES = [n * n for n in range(12)]
# The keywords, the offset and the terms of each entry that a line is tried in
SUBJECTS = {
    "plain": ("nonn", 0, SQUARES),
    "table": ("nonn,tabl", 0, [comb(n, k) for n in range(6) for k in range(n + 1)]),
    "constant": ("nonn,cons", 1, list(map(int, "31415926535897932384"))),
}
SEEDS = [
    line.encode()
    for line in (
        "a(n) = 3a(n-1) - 3*a(n-2) + a(n-3) for n > 2, with a(0) = 0, a(1) = 1.",
        "a(2n+1) = 8*A000217(n) + 1; a(n) == n (mod 2) if n is odd or 3 | n, otherwise a(n) >= 0.",
        "a(n) = floor(sqrt(n^4 + 1/2)) + [n < 0] + (n mod 1) - |0.0| + n!!*0 + log_2(1).",
        "a(n) = Sum_{k=1..n} (2k-1) = Sum_{d|n} phi(d)*n = Product_{p^e || n} p^(2e).",
        "a(n) = sum(k=0, n, binomial(n,k)*b(k)), where b(0) = 0 and b(k) = [k=1] + 2*[k=2].",
        "a(n) = min{k >= 0 : k >= n^2} = #{k : 1 <= k <= n^2} = the least k such that k >= n*n.",
        "a(n) = n! * [x^n] exp(x)*(x + x^2) = 1 + 3 + ... + (2n-1).",
        "a(n) = hypergeom([-n, 1], [2], 0)*Re((n*i)^4)/ChebyshevT(1, n)^2 + Stirling2(n, 0).",
        "G.f.: x*(1 + x)/(1 - x)^3 = Sum_{k>=1} k^2*x^k = x + 4*x^2 + 9*x^3 + 16*x^4 + ...",
        "G.f. A(x) satisfies A(x) = x*d/dx (x/(1-x)^2) + Series_Reversion(x) - Integral 1 dx.",
        "G.f.: x/G(0), where G(k) = 1 - x/G(k+1).",
        "Expansion of eta(q^2)^2/eta(q)*theta_3(q)*(q; q)_oo in powers of q.",
        "E.g.f.: LambertW(x*exp(x))*(1 + x)*(cosh(sqrt(5)*x) + sinh(x)).",
        "Dirichlet g.f.: zeta(s-2) = Product_{p prime} 1/(1 - p^(2-s)).",
        "Multiplicative with a(p^e) = p^(2*e).",
        "Euler transform of period 2 sequence [4, -1, ...]. Partial sums of A000027.",
        "T(n,k) = T(n-1,k) + T(n-1,k-1) for 0 < k <= n, T(n,0) = 1, 0 otherwise.",
        "G.f.: 1/(1 - x - x*y). G.f. of column k: x^k/(1-x)^(k+1). Row sums give A000079.",
        "T(n,k) = [x^n y^k] 1/(1 - x - x*y).",
        "Equals 4*arctan(1) = Gamma(1/2)^2 = Sum_{k>=0} 2^(k+1)*k!^2/(2k+1)! = 3.14159...",
        "Equals Integral_{x=0..1} 4/(1 + x^2) dx.",
    )
]


def check_laws(data: bytes, scratch: Path) -> None:
    """Only an OeisgenError may be raised, and a tree is printed so that it parses the same."""
    line = " ".join(data.decode(errors="replace").splitlines())
    check_printing(line)
    for subject in SUBJECTS:
        report = check(entry_with(line, subject, scratch), cache=scratch, time_limit=5)
        assert OUR_FAULT not in json.dumps(report.to_json()), report.results[0].formulas
        assert all(str(finding).isprintable() for finding in report.findings)
    with suppress(OeisgenError):
        json.dumps(verify(BFile(0, SQUARES, []), formula=line).to_json())


def check_printing(line: str) -> None:
    try:
        tree = parsed(line.rpartition(":")[2] if "{" not in line else line)
    except OeisgenError:
        return
    is_shallow = depth_of(tree) < MAX_DEPTH // 4  # its brackets may nest deeper than the line's
    if is_shallow and all(map(_is_plainly_named, nodes_in(tree))):
        assert parsed(text_of(tree)) == tree, text_of(tree)


def _is_plainly_named(part: Node) -> bool:
    """What any other name is, a variable or a function, depends on the rest of its line."""
    if is_symbol(part):
        return part.name in ("n", "k", "x", "q", "y", "d", "p", "s", "e", "Pi", "oo")
    is_known = part.name in ("a", "T", "A") or is_function_name(part.name)
    return not is_call(part) or is_known or is_a_number(part.name) or part.name.startswith("is_")


def parsed(text: str) -> Expression:
    """As much of it as is one condition or expression."""
    return Parser(text, Choices()).logic()


def entry_with(line: str, subject: str, folder: Path) -> Path:
    keywords, offset, terms = SUBJECTS[subject]
    fields = {
        "I": "",
        "S": ",".join(map(str, terms)),
        "N": "A made-up entry.",
        "F": line,
        "K": keywords,
        "O": f"{offset},1",
    }
    path = folder / "A999001.seq"
    text = "".join(f"%{tag} A999001 {value}\n" for tag, value in fields.items())
    path.write_text(text, encoding="utf-8")
    return path
