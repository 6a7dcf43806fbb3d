"""Why a line may not define a sequence, even if it agrees with every term at hand."""

import re

from oeisgen._formats.entry import Entry
from oeisgen._formulas.patterns import any_of, in_any_case
from oeisgen._formulas.prose.passages import Passage

CONJECTURED = "it is conjectured or empirical"

_UNSURE = any_of("""
    conjectur, empiric, apparent, appear(?:s|ed) (?:that|to), seems, probabl, presumabl, perhaps,
    possibly, likely, it looks, guess, unproved, unproven, not (?:been |yet )?prove, believe,
    suspect, hypothes, assuming, heuristic, experiment, superseeker, gfun, \\?
""")
_HEDGED = any_of(r"""
    only (?:for|if|when|up), valid, up to n, at least (?:up|for), checked, verified, tested, so far,
    for the (?:terms|values|first \d+), (?:listed|given|known|shown) terms,
    terms (?:listed|given|shown)
""")
_FAULTED = any_of("conjectur, empiric, incorrect, wrong, false, not (?:correct|true|valid), fails")


def doubt_of(text: str) -> str | None:
    """From its own words."""
    if in_any_case(_UNSURE).search(text):
        return CONJECTURED
    if in_any_case(rf"\b {_HEDGED} \b").search(text):
        return "it is stated only for a range of n"
    return None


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
    """As "The g.f. above is only a conjecture." does, which has no formula of its own."""
    for sentence in re.split(r"(?<=[a-z]{2})\. ", text):
        verdict = in_any_case(
            rf"\b (?:is|are|was|were|remains?) \b [^=]{{0,30}} {_FAULTED} | \bfails\b"
        )
        subject = in_any_case(r"\b (?: formula | recurrence | g\.f | generating\ function )")
        if (
            subject.search(sentence)
            and verdict.search(sentence)
            and not re.search(r"\bprove", text)
        ):
            return True
    return False
