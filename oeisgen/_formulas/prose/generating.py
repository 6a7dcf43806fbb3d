"""The labels of generating functions, such as "E.g.f. of column k:" and "Expansion of"."""

import re

from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.patterns import in_any_case, regex, verbose
from oeisgen._formulas.prose.draft import USUAL_SERIES_LETTERS, Draft, index_named
from oeisgen._formulas.tree import Node, node

LABEL = in_any_case(r"""
    (?:the\s+)?
    (?: (?:bivariate|two-variable|ordinary|double|(?P<word>exponential|Dirichlet)) \s+ )*
    (?: (?P<letter>[oedl]) \.? [ ]? )?
    (?: g\.\.?[ ]?f\b\.? | gf\b\.? | generating[ ]function )
    (?! \([a-z]\) )
""")
ROW_OR_COLUMN = in_any_case(r"""
    \s* (?:(?:of|for)\s+)? (?:the\s+)?
    (?: (?P<nth>[a-z]) -th \s+ (?P<of>column|row)                    # of the k-th column
      | (?P<kind>column|row) \s+ (?: [a-z] \s*=\s* (?=[0-9]) )?      # for column k = 2
        (?P<which>[a-z]|[0-9]+) \b )
    (?: \s+ (?:sequence|polynomial) )?
""")
_OF_THE_WHOLE = verbose(
    r"(?:of|for) \s+ (?: (?:the|this) \s+ (?:sequence|triangle|array|table)\b | a\(n\) )"
)
_EXPANSION = in_any_case(r"(?: coefficients \s+ (?:in|of) \s+ (?:the\s+)? )? expansion \s+ of\b :?")
_TRANSCENDENTAL = regex("exp|sin|cos|tan|log|sec")
_NAMING = verbose(r"""
    (?P<name>[A-Za-z]{1,2}) \s* (?: \( [qt-z] (?:[,;]\s*[qt-z])? \) )? \s*
    (?: (?= =(?!=) )                        # G.f.: A(x) = ...
      | (?= satisf | is\b | such )          # G.f. A(x) satisfies
      | (?P<colon>:)                        # G.f. g: g(x) = ...
      | (?= ,? \s* where \s+ (?P=name)\b )  # G.f.: G(x), where G(x) = ...
    )
""")
_KINDS = {"o": "gf", "e": "egf", "l": "lgf", "d": "dgf"}


def kind_of(label: re.Match[str]) -> str:
    return _KINDS[(label["letter"] or label["word"] or "o")[0].lower()]


def read_generating_label(draft: Draft) -> bool:
    p, topic, start = draft.parser, draft.topic, draft.parser.position
    if draft.is_defining and p.ahead(-1) not in ("with", "and", ".", ",", ";"):
        return False
    line = p.phrase(ROW_OR_COLUMN) if topic.is_table else None
    if line:
        p.take("has", ":")
    expansion = None if topic.is_constant else p.phrase(_EXPANSION)
    if label := p.phrase(LABEL):
        kind = kind_of(label)
    elif expansion:
        may_be_exponential = _TRANSCENDENTAL.search(p.text)
        kind = "egf" if may_be_exponential and p.choices.pick("expansion") else "gf"
    else:
        p.position = start
        return False
    p.phrase(_OF_THE_WHOLE)
    if topic.is_table and (line := line or p.phrase(ROW_OR_COLUMN)):
        direction = (line["of"] or line["kind"]).lower()
        target = node(f"{direction}_{kind}", SUBJECT, index_named(line["nth"] or line["which"]))
    else:
        target = node(kind, SUBJECT)
    draft.await_value_of(target)
    draft.is_labelled, draft.is_defining, draft.follows_on = True, False, False
    p.take(":", "is", "=")
    if p.next in ("", "."):
        raise p.unexpected("a generating function")
    _read_its_name(draft, target)
    return True


def _read_its_name(draft: Draft, target: Node) -> None:
    p, formula = draft.parser, draft.formula
    naming = p.sees(_NAMING)
    if naming and naming["name"] not in USUAL_SERIES_LETTERS:
        formula.aliases[naming["name"]] = target
        if not p.text.startswith("=", naming.end()):
            p.phrase(_NAMING)
            draft.is_awaited = bool(p.take("is") or naming["colon"])
    elif "A" not in formula.aliases:
        formula.default_generating = target
