"""Names that a line explains in words, as in "where F(n) is the n-th Fibonacci number"."""

import re

from oeisgen._formulas.patterns import any_of, regex, verbose
from oeisgen._formulas.prose import generating
from oeisgen._formulas.prose.draft import Draft
from oeisgen._formulas.tree import Node, is_a_number, node
from oeisgen._formulas.values.functions import is_function_name

_NAME = r"""(?:
    [A-Za-z][A-Za-z0-9]* (?: _\{?\w+\}? )? (?: \([\w ,.-]*\) )?  # F, B_n, S(n,k)
    | \[[ .a-z]*\] | \|[ .]*\|                                   # [x], |.|
)"""
_PROPERTY = any_of("odd, even, prime, square, multiple, power, divisible, squarefree, positive")
_EXPLAINED = verbose(rf"""
    (?P<names> {_NAME} (?: (?: ,\s* | ,?\s+and\s+ ) {_NAME} )* ) \s*
    (?: (?:is|are|denotes?|being|stands[ ]for)\b | = ) \s*
    # "is odd" is a condition
    (?! (?:not\s+)? (?:an?\s+)? {_PROPERTY} (?: \s*[,.;] | \s*$ | \s+(?:of|by|and|or)\b ) )
    (?P<words>
        # They begin as no formula does,
        (?: (?:the|an?)[ ] | [a-z]-th\b | (?:[oe]\.)?g\.f\. | sum[ ]of
          | [A-Za-z']{{4,}} [ -]+ [A-Za-z]{{2}} | [^\W\d]{{4,}}[ ]
          | [A-Za-z]{{6,}} (?:-\w+)* \s* (?=[.,;]|$)
          | A[0-9]{{6}} (?=\s*(?:[.,;]|and|$))
        ) .*?
    )
    # and last to the next name, a range, or the end of the sentence.
    (?= (?: , | ,?\s+and | ; ) \s+ {_NAME} \s* (?:=|is\b|are\b)
      | , \s+ (?:for\s+)? [a-z] \s* [<>]
      | \.(?:\s+[A-Z]|$) | $ )
""")
_ARGUMENTS = regex(r"\(.*?\)|_\w+")
_WORD = regex(r"(?<![\w(,])[A-Za-z][A-Za-z0-9]*")

_QUALIFIED = verbose(
    r"\b" + any_of("into, with, that, which, such, odd, even, distinct, unitary, proper") + r"\b"
)

_CUBIC = Node("cubic")  # the three theta functions a, b and c
_AS_USUAL = Node("")  # the name means what it would without the words
_MEANINGS = {
    "golden": "GoldenRatio",
    "Mascheroni|Euler's constant": "EulerGamma",
    "imaginary": "I",
    "Catalan's constant": "Catalan",
    "Fibonacci num": "fibonacci",
    "Lucas num": "lucas",
    "Catalan num": "catalan",
    "Bell num": "bell",
    "Bernoulli": "bernoulli",
    "harmonic num": "harmonic",
    "Stirling.*(second|2nd)": "stirling2",
    "unsigned Stirling.*first": "unsignedstirling1",
    "Stirling.*first": "stirling1",
    "totient": "eulerphi",
    "M(oe|o|\u00f6)bius": "moebius",
    "number of (positive )?divisors": "numdiv",
    "sum of (the )?divisors": "sigma",
    "th prime": "prime",
    "number of partitions|partition (number|function)": "numbpart",
    "Chebyshev.*(first|1st)": "chebyshevt",
    "Legendre pol": "legendrep",
    "binomial coeff": "binomial",
    "Lambert": "lambertw",
    "Liouville": "liouville",
    "cubic AGM": _CUBIC.name,
    "two.variable Ramanujan|Ramanujan.*theta": _AS_USUAL.name,
}


def read_explanation(draft: Draft) -> bool:
    p = draft.parser
    if not draft.is_defining or not (explained := p.sees(_EXPLAINED)):
        return False
    names = _WORD.findall(_ARGUMENTS.sub("", explained["names"]))
    words = explained["words"].strip()
    meaning = _meaning_of(words)
    if meaning == _CUBIC:
        for name in {"a", "b", "c"}.intersection(names):
            draft.formula.aliases[name] = Node(f"cubic{name}")
    else:
        is_of_series = meaning is not None and bool(meaning.operands)
        taken = {"a", "n", "k", *(() if is_of_series else draft.topic.letters)}
        if not taken.isdisjoint(names):
            return False
        for name in names:
            if not is_a_number(name) and meaning != _AS_USUAL:
                _explain(draft, name, words, meaning if len(names) == 1 else None)
    p.phrase(_EXPLAINED)
    return True


def _explain(draft: Draft, name: str, words: str, meaning: Node | None) -> None:
    is_standard = is_function_name(name) and not is_a_number(words)
    if not is_standard:
        if meaning and meaning.name != name:
            draft.formula.aliases[name] = meaning
        else:
            draft.formula.described.add(name)
    is_picked_out = meaning and is_a_number(meaning.name) and not is_a_number(words)
    if not meaning or meaning.operands or is_picked_out or _QUALIFIED.search(words):
        draft.parser.choices.guess(f"{name} is explained in words")


def _meaning_of(words: str) -> Node | None:
    """As a call which lacks its last arguments."""
    numbers = re.findall(r"A[0-9]{6}", words)
    sequence = Node(numbers[0]) if len(numbers) == 1 else None
    if label := generating.LABEL.search(words):
        if "Catalan" in words:
            return Node("catalan")
        return node(generating.kind_of(label), sequence) if sequence else None
    for pattern, name in _MEANINGS.items():
        if re.search(pattern, words):
            return Node(name)
    return sequence
