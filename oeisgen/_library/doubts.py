"""Why a line may not define a sequence, even if it agrees with every term at hand."""

import re

from oeisgen._formats.entry import Entry, Field
from oeisgen._formulas.patterns import any_of, in_any_case
from oeisgen._formulas.prose.passages import Passage
from oeisgen._formulas.prose.trimming import trimmed

CONJECTURED = "it is conjectured or empirical"

_UNSURE = r"""
    conjectur, conj\b, empiric, apparent, appear(?:s|ed) (?:that|to), seems, probabl[ey], presumabl,
    perhaps, possibly, likely, it looks, guess, unprove[dn], not (?:been\s+|yet\s+)?prove, believe,
    suspect, hypothes, assuming, heuristic, experiment, superseeker, gfun, fitt(?:ed|ing), G?RH\b,
    approximately, incorrect, wrong, false, fails, not (?:correct|true)
"""
_LIMITED = r"""
    (?<!and\s)only (?:for|if|when|up), (?:in)?valid, up to (?:n\s*=|[0-9]+), at least (?:up|for),
    checked, verified, tested, (?:holds|true|correct) so far, for the (?:terms|values|first),
    (?:listed|given|known|shown) terms, terms (?:listed|given|shown)
"""
_DOUBTS = {
    in_any_case(rf"\b {any_of(_UNSURE)} | \?"): CONJECTURED,
    in_any_case(rf"\b {any_of(_LIMITED)}"): "it is stated only for a range of n",
}
_OF_A_FORMULA = in_any_case(r"\b (?: formula | recurrence | g\.f | generating\s+function )")
_OF_OTHER_LINES = in_any_case(
    r"\b (?: above | below | following | preceding | both | these | this ) \b"
)
_SETTLED = in_any_case(
    r"\b (?:is|are|was|were|ha(?:s|ve)\s+been) \s+ (?:now\s+)? (?:prove[dn]|true)"
)
_DERIVED = in_any_case(r"\W* (?: equivalently | hence | therefore | thus | so | i\.e ) \b")


def doubt_of(text: str) -> str | None:
    """From its own words."""
    return next((doubt for words, doubt in _DOUBTS.items() if words.search(text)), None)


def doubts_in(passages: list[Passage], entry: Entry) -> list[str | None]:
    """For each passage, of which the name is the first. A remark on other lines may mean any."""
    doubts: list[str | None] = []
    for each in passages:
        doubt = CONJECTURED if each.is_conjecture else doubt_of(f"{each.heading} {each.text}")
        if not doubt and doubts[1:] and doubts[-1] and _DERIVED.match(each.text):
            doubt = "it follows from a line that is in doubt"
        doubts.append(doubt)
    for remark in filter(_casts_doubt, entry._tagged("FC")):
        place = f"line {remark.line}" if remark.line else "another line"
        doubts[1:] = [each or f"{place} casts doubt on the formulas" for each in doubts[1:]]
    return doubts


def _casts_doubt(remark: Field) -> bool:
    """A formula line does so if it is only a remark, and a comment if it speaks of a formula."""
    if _SETTLED.search(remark.text):
        return False
    if remark.tag == "F":
        is_heading = "(Start" in remark.text or trimmed(remark.text).text.rstrip().endswith(":")
        has_formula = re.search(r"[=<>~]|[^a-z ][*/^]", remark.text)
        is_of_others = _OF_A_FORMULA.search(remark.text) or _OF_OTHER_LINES.search(remark.text)
        return bool(is_of_others and not (is_heading or has_formula) and doubt_of(remark.text))
    sentences = re.split(r"(?<=[a-z]{2})\. ", remark.text)
    return any(_OF_A_FORMULA.search(each) and doubt_of(each) for each in sentences)
