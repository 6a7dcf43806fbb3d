"""What stands in a line and claims nothing: signatures, numbering and asides in brackets.

Each is blanked out, so that a column in what is left is still one of the line.
"""

import re
from typing import NamedTuple

from oeisgen._formats.names import MONTHS
from oeisgen._formulas.patterns import any_of, in_any_case, verbose
from oeisgen._formulas.values.functions import is_function_name

_LONGEST = 20_000  # characters; a longer line is a bare formula

_DATE = rf"(?:{'|'.join(MONTHS)}) [a-z]{{0,6}} \.? [ ] (?:[0-9]{{1,2}},?[ ])? [0-9]{{4}}"
_USER = r"(?<![\w}]) _ [^\W\d_] [^_=]{1,60} _ (?![\w{])"
_NAME = r"[A-Z][\w.'-]{1,30} (?: [ ] (?:[A-Z][\w.'-]{0,30}|de|van|von|der) ){1,4}"
_DASH = r"(?<![^\s.;)]) --?"
_HAS_DATE = verbose(_DATE)
_ENDS_IN_DATE = verbose(rf"{_DATE} \W* $")
_SIGNATURES = verbose(rf"""
    # [Corrected by _Your Name_, Jan 01 2020], and the same in round brackets
      \[ [^\[\]=]{{0,200}} (?:{_USER}|{_DATE}) [^\[\]=]{{0,200}} \]
    | \( (?: [^()=] | \([^()=]{{0,40}}\) ){{0,100}}? (?:{_USER}|{_DATE}) [^()=]{{0,200}} \)
    # - _Your Name_, Jan 01 2020, at the end of the line or before another formula
    | {_DASH} [ ]? (?:[A-Za-z]{{2,20}}[ ]){{0,4}} {_USER} [^=]{{0,300}} $
    | {_DASH} [ ]? {_USER} [^=]{{0,100}}? {_DATE}
    # - Your Name, Jan 01 2020
    | {_DASH} [ ]+ {_NAME} [^=]{{0,100}}? {_DATE} [^=]{{0,200}} $
    | (?<=[.;]) [ ]{{0,3}} --? [ ]+ {_NAME} [^=]{{0,100}} $
    # From _Your Name_, Jan 01 2020
    | (?:\b(?:[Ff]rom|by)[ ])? {_USER} (?:[ ]and[ ]{_USER})? (?:,[ ]{_DATE})?
    | \b[Ff]rom[ ] {_NAME} [^=:]{{0,80}} {_DATE}
""")
_MARKERS = in_any_case(rf"""
    \( (?:Start|End)\b (?!\s+(?:with|in)\b) [^()=]{{0,30}} \) \.?
    | (?: {_DASH}[ ]? | \bFrom[ ] )? ~~~~?  # a draft's signature
""")
_NUMBERING = verbose(r"""
    ^[ ]* (?: \(?[0-9]{1,2}\.?[a-z]?\) | \([a-h]\) | \([ivx]+\) | [0-9]\. )  # (2a), (b), (iv), 3.
    [.:]? [ ]+ (?![-+*/^=])
""")
_OF_A_FORMULA = any_of("for, if, mod, with, where, when, and, or, otherwise, else, not, the least")
_ASIDE = verbose(rf"""
    (?<![^\s.,;]) [(\[]
    (?: A[0-9]{{6}}
      | (?:[Cc]f\.|e\.g\.|by|in|a|an|as) (?=[ ]) [^()\[\]=<>]*      # (by induction)
      | (?!{_OF_A_FORMULA}\b) [A-Za-z][a-z]{{2}}[a-z'-]* (?![(_\w])  # (see formula (3) there)
        (?: [^()\[\]=<>] | \([^()=<>]*\) )*
    ) [)\]]
""")
_REFERENCE = verbose(
    r". (?: [A-Z] | cf\b | see | from | by[ ][A-Z_] | after | conj | empir | cont )"
)

_PROPERTY = any_of("""
    odd, even, primes?, composite, squares?, squarefree, positive, negative, nonnegative, nonzero,
    divisible, multiples? of, powers? of, periodic, increasing, decreasing, multiplicative
""")
_ASSERTION = in_any_case(rf"""
      \b {any_of("always, never, (?:all|every|each|no) terms?, terms are")} \b
    | \b (?:which|this|it|they|these|sequence) \s+ (?:is|are) \s+ (?:(?:not|an?|also)\s+)*
      {_PROPERTY} \b
    | \b [aT]\(n(?:,\s*k)?\) \s* (?: [<>] | (?:is|has|divides)\b )
    | \b {any_of("(?:starting|beginning) with, initial (?:terms|values), signature")} \W+ [0-9]
""")
_CHANGES = any_of("""
    plus, minus, times, twice, half, doubled?, add(?:ed|ing), subtract(?:ed|ing), multiplied,
    divided, rounded, omit(?:ted|ting), dropped, prepended, except, unless, alternating, unsigned,
    absolute values?, offset, shifted, aerated, reversed, differences, partial sums, bisection,
    transform, not true, false, asymptotic(?:ally)?
""")
_CHANGE = in_any_case(rf"\b {_CHANGES} \b")
_CONJECTURE = in_any_case(
    any_of("conjectur, empiric, apparent, appears, seems, probabl, it looks, guess, unproved")
)


class Trimmed(NamedTuple):
    text: str
    has_aside: bool = False  # which may bear on the meaning of the rest
    has_assertion: bool = False  # or an amendment, among what was blanked out


def is_conjecture(text: str) -> bool:
    return _CONJECTURE.search(text) is not None and not re.search(r"\bprove[dn]\b", text)


def is_signed(text: str) -> bool:
    return _ENDS_IN_DATE.search(text[-40:]) is not None


def is_assertion(words: str) -> bool:
    """Whether they say something of the terms, as "which is always odd" does."""
    return _ASSERTION.search(words) is not None


def may_alter(words: str) -> bool:
    """Whether the formula beside them may not be meant as it stands, as with "plus one"."""
    return _CHANGE.search(words) is not None


def unnumbered(text: str) -> str:
    return _NUMBERING.sub(_blank, text)


def trimmed(text: str, may_be_numbered: bool = True) -> Trimmed:
    text = _MARKERS.sub(_blank, text)
    if may_be_numbered:
        text = unnumbered(text)
    if len(text) > _LONGEST:
        return Trimmed(text)
    signatures: list[str] = []

    def blank_signature(match: re.Match[str]) -> str:
        signatures.append(match[0])
        return _blank(match)

    if "_" in text or " - " in text or _HAS_DATE.search(text):
        text = _SIGNATURES.sub(blank_signature, text)
    asides = [each for each in _ASIDE.findall(text) if not _is_mathematics(each)]
    for aside in asides:
        text = text.replace(aside, " " * len(aside))
    remarks = [each for each in asides if not _REFERENCE.match(each)]
    return Trimmed(
        re.sub(r"(?<=[.;]) +-$", "", text.rstrip()),
        has_aside=bool(remarks),
        has_assertion=any(map(is_assertion, signatures + asides)) or any(map(may_alter, remarks)),
    )


def _is_mathematics(aside: str) -> bool:
    """As (alpha^n - beta^n) and (Sum {k} ...) are."""
    words = re.findall(r"[A-Za-z]{2,}(?![(_\w])", aside)
    is_function = len(words) == 1 and is_function_name(words[0])
    has_operator = re.search(r"[*/^+]", aside) is not None
    return is_function or (has_operator and len(words) < 3)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
