"""What stands in a line and claims nothing: signatures, numbering, labels and references.

Each is blanked out, so that a column in what is left is still one of the line.
"""

import re

from oeisgen._formats.names import MONTHS
from oeisgen._formulas.values.functions import is_function_name

_DATE = rf"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}\.? (?:[0-9]{{1,2}},? )?[0-9]{{4}}"
_USER = r"(?<![\w}])_[^\W\d_][^_=]{1,60}_(?![\w{])"
_NAME = r"[A-Z][\w.'-]{1,30}(?: (?:[A-Z][\w.'-]{0,30}|de|van|von|der)){1,4}"
_MARKERS = re.compile(r"\((?:Start|End)[^()=]{0,30}\)\.?", re.IGNORECASE)
_SIGNATURES = re.compile(
    rf"\[[^\[\]=]{{0,200}}(?:{_USER}|{_DATE})[^\[\]=]{{0,200}}\]"
    rf"|\((?:[^()=]|\([^()=]{{0,40}}\)){{0,100}}?(?:{_USER}|{_DATE})[^()=]{{0,200}}\)"
    rf"|(?<![^\s.;)])-{{1,2}} ?(?:[A-Za-z]{{2,20}} ){{0,4}}{_USER}[^=]{{0,300}}$"
    rf"|(?<![^\s.;)])-{{1,2}} ?{_USER}[^=]{{0,100}}?{_DATE}"
    rf"|(?<![^\s.;)])-{{1,2}} +{_NAME}[^=]{{0,100}}?(?:{_DATE}[^=]{{0,200}}|\.?)$"
    rf"|(?:\b(?:[Ff]rom|by) )?{_USER}(?: and {_USER})?(?:, {_DATE})?"
    rf"|\b[Ff]rom {_NAME}[^=:]{{0,80}}{_DATE}"
)
_NUMBERING = re.compile(
    r"^ *(?:\(?[0-9]{1,2}\.?[a-z]?\)|\([a-h]\)|\([ivx]+\)|[0-9]\.)[.:]? +(?![-+*/^=])"
)
_WORD = r"(?!(?:for|if|mod|with|where|when|and|or|otherwise|else|not|the least)\b)[A-Za-z][a-z]{2}[a-z'-]*"
_ASIDE = re.compile(
    rf"(?<![^\s.,;])[(\[](?:A[0-9]{{6}}|(?:[Cc]f\.|e\.g\.|by|in|a|an|as)(?= )[^()\[\]=<>]*|{_WORD}(?![(_\w])"
    r"(?:[^()\[\]=<>]|\([^()=<>]*\))*)[)\]]"
)
_REFERENCE = re.compile(
    r".(?:A[0-9]|[Cc]f\b|[Ss]ee|[Ff]rom|by [A-Z_]|after|[Cc]onj|[Ee]mpir|continued|[A-Z])"
)
_CONJECTURE = re.compile(
    r"conjectur|empiric|apparent|appears|seems|probabl|it looks|guess|unproved", re.IGNORECASE
)
_LONGEST = 20_000  # characters; a longer line is a bare formula


def is_conjecture(text: str) -> bool:
    return _CONJECTURE.search(text) is not None and not re.search(r"\bprove[dn]\b", text)


def is_signed(text: str) -> bool:
    return re.search(rf"{_DATE}\W*$", text[-40:]) is not None


def trimmed(text: str) -> tuple[str, bool]:
    """And whether it had an aside in brackets, which may bear on its meaning."""
    text = _NUMBERING.sub(_blank, _MARKERS.sub(_blank, text))
    if len(text) > _LONGEST:
        return text, False
    if "_" in text or " - " in text or re.search(_DATE, text):
        text = _SIGNATURES.sub(_blank, text)
    asides = [each for each in _ASIDE.findall(text) if not _is_mathematics(each)]
    for aside in asides:
        text = text.replace(aside, " " * len(aside))
    return re.sub(r"(?<=[.;]) +-$", "", text.rstrip()), not all(map(_REFERENCE.match, asides))


def _is_mathematics(aside: str) -> bool:
    """As (alpha^n - beta^n) and (Sum {k} ...) are."""
    words = re.findall(r"[A-Za-z]{2,}(?![(_\w])", aside)
    is_function = bool(words) and is_function_name(words[0]) and not words[1:]
    return is_function or (bool(re.search(r"[*/^+]", aside)) and len(words) < 3)


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
