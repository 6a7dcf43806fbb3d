"""The words between claims that claim nothing: fillers, labels, references and remarks."""

import re

from oeisgen._formulas.patterns import SENTENCE_END, any_of, in_any_case, regex, verbose
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.prose.trimming import is_assertion, may_alter

ASSERTS_IN_WORDS = "a remark in it says something of the terms in words"

_HEDGES = r"""
    (?:I|we) conjecture, conjectur\w*, empirical\w*, apparently, appears, it appears, it seems,
    probably, presumably
"""
_CONNECTIVES = r"""
    also, then, thus, hence, therefore, so, equivalently, alternatively, equivalent, explicit\w*,
    in general, more generally, in fact, in particular, in other words, note, notice, we have,
    we get, we obtain, one has, clearly, moreover, further\w*, additionally, and, or, that is, that,
    following, thereafter, another, other, results?, holds?, (?:this|the) sequence satisfies,
    satisfies, defined by, given by, starting with, as exceptions
"""
_KINDS_OF_CLAIM = r"""
    (?:d-finite|holonomic) with, d-finite, homogeneous, linear, simple, general, some, more,
    recurr?en\w+, recurs\w+, relations?, formula[es]?, identit\w+, equations?, closed[-\s]form,
    binet\w*, congruences?, supercongruences?, inequalit\w+, theorem, lemma, corollary,
    observations?, properties, boundary conditions, initial (?:values|conditions|terms)
"""
_FILLER = in_any_case(rf"""
    (?: {any_of(_HEDGES)} | {any_of(_CONNECTIVES)} | {any_of(_KINDS_OF_CLAIM)}
      | given (?= \s+ (?:the\s+)? [eo.]*g\.f )
      | the (?= \s+ (?:following|recurrence|formula|identity) )
      | (?:an?|positive) (?= \s+ [a-z]{{3}} )
    ) \b (?![(_])
    | i\.e\.
""")
_SOURCES = r"""
    see, cf\b\.?\s*\w+, proven, (?:-\s+)?for the proof, compare, proof, proved, this follows,
    this is proved, follows, which follows, based on, using, after, due to, as (?:shown|in|given),
    by, from, for (?:a\s+)?proof, found by, derived, corrected, checked, verified
"""
_REFERENCE = in_any_case(rf"{any_of(_SOURCES)} \b [^=<>]*? (?={SENTENCE_END})")
_IN_POWERS = verbose(r"in \s+ (?:ascending\s+)? powers \s+ of \s+ [a-z]\b (?!\s*\^)")
_READ_BY = r"read \s+ by \s+ [a-z -]*? (?:rows|diagonals) (?: \s+ (?:up|down)wards? )?"
_TABLE = in_any_case(rf"""
    (?: {any_of("regular, irregular, square, rectangular, number, infinite")} \s+ )*
    {any_of("triangle, triangular array, array, table")}
    (?: \s+ [A-Z]\([a-z],\s*[a-z]\) (?!\s*=) )? ,?
    (?: \s+ {_READ_BY} )? (?: \s+ in \s+ which )?
    | {_READ_BY}
""")
_COLUMN = verbose(r"(?:column\s+)? k \s*=\s* ([0-9]+) \s* :")
_LABEL = verbose(r"(?:[A-Za-z][A-Za-z'-]*\s+)* [A-Za-z][a-z]+ \s* :")
_NARROWING = in_any_case(
    r"\b" + any_of("column, row, diagonal, odd, even, prime, if, without, shift, offset")
)
_PROSE = regex("[A-Za-z]{3,} +[A-Za-z]{2}")
_REMARK = verbose(r"""
    (?: [^=<>*^.,;]
      | \. (?! \s+[A-Z] | $ )                                         # not a full stop
      | , (?! \s+ (?:and\s+)? \w+ (?:\([^()]*\))? \s* [=<>] | \s+for )  # nor a comma before more
    )+ (?= [.,;] | $ )
""")


def read_filler(draft: Draft) -> bool:
    p, is_table = draft.parser, draft.topic.is_table
    if filler := p.phrase(_FILLER):
        if filler[0].lower() in ("and", "or", "thereafter"):
            draft.follows_on = False
        return True
    if is_table and (column := p.phrase(_COLUMN)):
        draft.speak_of_column(column[1])
        return True
    if draft.items and _pass_over(draft, _REFERENCE, is_close=draft.is_adjacent):
        return True
    if p.phrase(_IN_POWERS) or (is_table and p.phrase(_TABLE)):
        return True
    label = None if draft.follows_on else p.sees(_LABEL)
    if label and not _NARROWING.search(label[0]):
        p.choices.guess("a label is passed over")
        draft.is_awaited &= draft.is_labelled  # what follows "Bisection:" is not a(n)
        return _pass_over(draft, _LABEL)
    return False


def read_remark(draft: Draft) -> bool:
    """After "where", words that hold no formula can only explain something."""
    p = draft.parser
    start = p.tokens[p.position].start
    is_prose = _PROSE.search(p.text, start, start + 60)
    if not (draft.is_defining and is_prose and _pass_over(draft, _REMARK)):
        return False
    p.choices.guess("a remark is passed over")
    return True


def _pass_over(draft: Draft, pattern: re.Pattern[str], is_close: bool = True) -> bool:
    """Words that are close to a formula may also alter it."""
    p = draft.parser
    words = p.sees(pattern)
    if words and (is_assertion(words[0]) or (is_close and may_alter(words[0]))):
        draft.note_unread(p.error(ASSERTS_IN_WORDS))
    return p.phrase(pattern) is not None
