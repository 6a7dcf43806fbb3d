"""Set phrases: labels, generating functions, transforms, and names that are explained in words."""

import re

from oeisgen._formulas.formula import SUBJECT
from oeisgen._formulas.syntax.parser import Parser
from oeisgen._formulas.tree import Expression, Node, is_a_number, name_of, node, operands_of

FILLER = re.compile(
    r"(?:(?:conjectur\w*|empirical\w*|apparently|appears|it (?:appears|seems)|probably|presumably|given(?= +(?:the +)?[eo.]*g\.f)|boundary conditions|as exceptions|also|then"
    r"|thus|hence|therefore|so|equivalently|alternatively|equivalent|explicit\w*|in (?:general|fact|"
    r"particular|other words)|note|notice|we (?:have|get|obtain)|one has|clearly|moreover|further\w*"
    r"|additionally|and|or|that(?: is)?|the(?= (?:following|recurrence))|following|thereafter|another|other"
    r"|an?(?= +[a-z]{3})|(?:d-finite|holonomic) with|d-finite|homogeneous|linear|simple|general|some|more"
    r"|recurr?en\w+|recurs\w+|relations?|formula[es]?|identit\w+|equations?|closed[- ]form|binet\w*"
    r"|congruences?|supercongruences?|inequalit\w+|theorem|lemma|corollary|observations?|properties"
    r"|results?|holds?|(?:this|the) sequence satisfies|satisfies|defined by|given by|initial (?:values|"
    r"conditions|terms)|starting with|positive)\b(?![(_])|i\.e\.)",
    re.IGNORECASE,
)
REFERENCE = re.compile(
    r"(?:see|cf\b\.? *\w+|proven|(?:- +)?for the proof|compare|proof|proved|this (?:follows|is proved)|follows|which follows|based on"
    r"|using|after|due to|as (?:shown|in|given)|by|from|for (?:a |the )?proof|found by|derived"
    r"|corrected|checked|verified)\b[^=<>]*?(?=\.(?: +[A-Z]|$)|$)",
    re.IGNORECASE,
)
GENERATING = re.compile(
    r"(?:the +)?(?:(?:bivariate|two-variable|ordinary|double|(?P<word>exponential|Dirichlet)) +)*"
    r"(?:(?P<letter>[oedl])\.? ?)?(?:g\.\.? ?f\b\.?|gf\b\.?|generating function)(?!\([a-z]\))",
    re.IGNORECASE,
)
LINE = re.compile(
    r" *(?:(?:of|for) +)?(?:the +)?(?:(?P<nth>[a-z])-th +(?P<of>column|row)"
    r"|(?P<kind>column|row) +(?:[a-z] *= *(?=[0-9]))?(?P<which>[a-z]|[0-9]+)\b)"
    r"(?: +(?:sequence|polynomial))?",
    re.IGNORECASE,
)
OF_THE_WHOLE = re.compile(
    r"(?:of|for) +(?:(?:the|this) +(?:sequence|triangle|array|table)\b|a\(n\))"
)
EXPANSION = re.compile(r"(?:coefficients +(?:in|of) +(?:the +)?)?expansion +of\b:?", re.IGNORECASE)
IN_POWERS = re.compile(r"in +(?:ascending +)?powers +of +[a-z]\b(?! *\^)")
MULTIPLICATIVE = re.compile(
    r"(?:(?P<name>[a-z])(?:\([a-z]?\))? +is +|(?:this|the) sequence is +)?"
    r"(?P<fully>(?:completely|totally|fully) +)?(?P<kind>multiplicative|additive)"
    r"(?: +(?:sequence|function))?\b",
    re.IGNORECASE,
)
PERIODIC = re.compile(r"periodic +with +period(?: +length)? +([0-9]{1,6})\b", re.IGNORECASE)
RIORDAN = re.compile(
    r"(?:the +)?(exponential +)?riordan +(?:array|matrix) *(?=[(\[])", re.IGNORECASE
)
REMARK = re.compile(
    r"(?:[^=<>*^.,;]|\.(?! +[A-Z]|$)|,(?! +(?:and +)?\w+(?:\([^()]*\))? *[=<>]| +for))+(?=[.,;]|$)"
)
CONSTANT = re.compile(r"decimal +expansion +of(?: +the +(?:constant|number))?\b", re.IGNORECASE)
EQUALS = re.compile(r"equals\b:?", re.IGNORECASE)
TABLE = re.compile(
    r"(?:(?:regular|irregular|square|rectangular|number|infinite) +)*"
    r"(?:triangle|triangular +array|array|table)(?: +[A-Za-z]\([a-z], *[a-z]\)(?! *=))?,?"
    r"(?: +read +by +[a-z -]*?(?:rows|diagonals)(?: +(?:up|down)wards?)?)?(?: +in +which)?"
    r"|read +by +[a-z -]*?(?:rows|diagonals)(?: +(?:up|down)wards?)?",
    re.IGNORECASE,
)

_ITEM = r"(?:[A-Za-z][A-Za-z0-9]*(?:_\{?\w+\}?)?(?:\([\w ,.-]*\))?|\[[ .a-z]*\]|\|[ .]*\|)"
EXPLAINED = re.compile(
    rf"(?P<names>{_ITEM}(?:(?:, *|,? +and +){_ITEM})*) *(?:(?:is|are|denotes?|being|stands for)\b|=)"
    r" *(?!(?:not +)?(?:an? +)?(?:odd|even|prime|square|multiple|power|divisible|squarefree|positive)"
    r"(?: *[,.;]| *$| +(?:of|by|and|or)\b))"
    r"(?P<words>(?:(?:the|an?) |[a-z]-th\b|(?:[oe]\.)?g\.f\.|[A-Za-z']{4,}[ -]+[A-Za-z]{2}|sum of|A[0-9]{6}(?= *(?:[.,;]|and|$))"
    r"|[A-Za-z]{6,}(?:-\w+)* *(?=[.,;]|$)|[^\W\d]{4,} )"
    rf".*?)(?=(?:,|,? +and|;) +{_ITEM} *(?:=|is\b|are\b)|, +(?:for +)?[a-z] *[<>]|\.(?: +[A-Z]|$)|$)"
)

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
    "cubic AGM": "cubic",
    "two.variable Ramanujan|Ramanujan.*theta": "",
}
_TRANSFORMS = {
    "partial sums?": "partial_sums",
    "partial products": "partial_products",
    "first differences": "differences",
    "records|record values": "records",
    "complement": "complement",
    "(?:a )?bisection": "bisection",
    "(inverse )?binomial transform(?:ation)?": "binomial",
    "(inverse )?euler transform(?:ation)?": "euler",
    "(inverse )?m(?:oe|o|\u00f6)bius transform(?:ation)?": "moebius",
    "(inverse )?invert transform(?:ation)?": "invert",
    "inverti transform": "inverse_invert",
    "convolution inverse": "convolution_inverse",
    "self-convolution|convolution square": "self",
    "dirichlet convolution": "dirichlet",
    "convolution": "convolution",
    "row sums": "row_sums",
    "(?:anti-?)?diagonal sums": "antidiagonal_sums",
}
_TRANSFORM_WORDS = {
    re.compile(rf"(?:the +)?(?:{words}) +(?=of\b|is\b|in\b|=)", re.IGNORECASE): name
    for words, name in _TRANSFORMS.items()
}
_MAY_BE_TRANSFORM = re.compile(r"(?:the +)?[A-Za-z\u00f6 -]{7,40} (?:of\b|is\b|in\b|=)")
_KIND_OF_LISTING = re.compile(
    r"(?:the +)?(?:(?:sequences?|triangle|array|(?:[A-Za-z]+ +){1,2}numbers) +)?"
)
_PERIOD = re.compile(r"(?:the +)?(?:period|length)[ -]+[0-9]+ +sequence\b:?")


def meaning_of(words: str) -> Node | None:
    """That of a name, as a call which lacks its last arguments. An empty one is the usual."""
    numbers = re.findall(r"A[0-9]{6}", words)
    if label := GENERATING.search(words):
        if re.search("Catalan", words):
            return Node("catalan")
        return node(generating_kind(label), Node(numbers[0])) if len(numbers) == 1 else None
    known = (name for pattern, name in _MEANINGS.items() if re.search(pattern, words))
    if (name := next(known, None)) is not None:
        return Node(name)
    return Node(numbers[0]) if len(numbers) == 1 else None


def generating_kind(label: re.Match[str]) -> str:
    letter = (label["letter"] or label["word"] or "o")[0].lower()
    return {"o": "gf", "e": "egf", "l": "lgf", "d": "dgf"}[letter]


def transform_claim(p: Parser) -> tuple[Expression, Expression] | None:
    """Two listings that are the same, as in "Partial sums of A000005"."""
    if not p.sees(_MAY_BE_TRANSFORM) or (name := _transform_name(p)) is None:
        return None
    if p.take("is", "="):
        return _applied(name, SUBJECT), _listing(p)
    p.advance()
    transformed = _transformed(p, name)
    return (transformed, _listing(p)) if p.take("is", "=") else (SUBJECT, transformed)


def _transform_name(p: Parser) -> str | None:
    for pattern, name in _TRANSFORM_WORDS.items():
        if match := p.phrase(pattern):
            return f"inverse_{name}" if any(match.groups()) else name
    return None


def _transformed(p: Parser, name: str) -> Expression:
    first = _listing(p)
    if name not in ("convolution", "dirichlet"):
        return _applied(name, first)
    p.expect("and", "with")
    return node(name, first, first if p.take("itself") else _listing(p))


def _applied(name: str, listing: Expression) -> Expression:
    return node("convolution", listing, listing) if name == "self" else node(name, listing)


def _listing(p: Parser) -> Expression:
    with p.nested():
        if (name := _transform_name(p)) and p.take("of"):
            return _transformed(p, name)
    if p.phrase(re.compile("this sequence")):
        return SUBJECT
    period = p.phrase(_PERIOD)
    p.phrase(_KIND_OF_LISTING)
    if is_a_number(p.next):
        sequence = Node(p.advance())
        p.phrase(re.compile(r"\(n(?:, *k)?\)"))
        return sequence
    if p.next not in ("[", "(", "{"):
        raise p.unexpected("an A-number or a list of terms")
    listed = p.listed()
    items = [each for each in operands_of(listed) if name_of(each) != "etc"]
    if not period:
        return listed
    return node("periodic", *items) if "period" in period[0] else node("finite", *items)
