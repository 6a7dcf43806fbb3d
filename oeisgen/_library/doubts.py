"""Why a line may not define a sequence, even if it agrees with every term at hand."""

import re

from oeisgen._formats.entry import Entry
from oeisgen._formulas.patterns import any_of, in_any_case
from oeisgen._formulas.prose.passages import Passage

CONJECTURED = "it is conjectured or empirical"

_UNSURE = in_any_case(
    any_of(r"""
        conjectur, empiric, apparent, appear(?:s|ed) (?:that|to), seems, probabl[ey], presumabl,
        perhaps, possibly, likely, it looks, guess, unprove[dn], not (?:been\s+|yet\s+)?prove, believe,
        suspect, hypothes, assuming, heuristic, experiment, superseeker, gfun, \?
    """)
)
_HEDGES = any_of(r"""
    (?<!and\s)only (?:for|if|when|up), valid, up to (?:n\s*=|[0-9]+), at least (?:up|for), checked,
    verified, tested, (?:holds|true|correct) so far, for the (?:terms|values|first\s+[0-9]+),
    (?:listed|given|known|shown) terms, terms (?:listed|given|shown)
""")
_HEDGED = in_any_case(rf"\b {_HEDGES}")
_FAULTS = any_of("conjectur, empiric, incorrect, wrong, false, not (?:correct|true|valid)")
_VERDICT = in_any_case(rf"\b (?:is|are|was|were|remains?) \b [^=]{{0,30}} {_FAULTS} | \b fails \b")
_OF_A_FORMULA = in_any_case(r"\b (?: formula | recurrence | g\.f | generating\ function )")


def doubt_of(text: str) -> str | None:
    """From its own words."""
    if _UNSURE.search(text):
        return CONJECTURED
    return "it is stated only for a range of n" if _HEDGED.search(text) else None


def doubts_in(passages: list[Passage], entry: Entry) -> list[str | None]:
    """For each passage. A remark on other lines may mean any of them, though not the name."""
    doubts = [
        CONJECTURED if each.is_conjecture else doubt_of(f"{each.heading} {each.text}")
        for each in passages
    ]
    for remark in entry._tagged("FC"):
        if _casts_doubt(remark.text):
            place = f"line {remark.line}" if remark.line else "another line"
            doubts[1:] = [each or f"{place} casts doubt on the formulas" for each in doubts[1:]]
    return doubts


def _casts_doubt(text: str) -> bool:
    """As "The g.f. above is only a conjecture." does, unless it goes on to tell of a proof."""
    sentences = re.split(r"(?<=[a-z]{2})\. ", text)
    is_doubt = any(_OF_A_FORMULA.search(each) and _VERDICT.search(each) for each in sentences)
    return is_doubt and not re.search(r"(?<!not )(?<!not been )\bprove[dn]", text)
