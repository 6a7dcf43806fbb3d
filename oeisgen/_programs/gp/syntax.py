"""A gp program as statements, each a tree of tokens in brackets. Comments and spaces are gone.

Entries hold text that gp itself would not take, such as a signature outside a comment, or a
definition that runs over several lines without braces. It is read as its author meant it.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from oeisgen._errors import FormatError
from oeisgen._formats.names import MONTHS

_DEEPEST = 150  # brackets
_CLOSING = {"(": ")", "[": "]"}
_TOKEN = re.compile(
    r"""(?P<gap>[^\S\n]+ | \\\\[^\n]* | /\*.*?\*/ | \\[^\S\n]*\n
    | //(?=\ *(?:_|[A-Za-z]+\ [A-Za-z]))[^\n]*)  # only before prose, as n // 2 is no comment
    | "(?:[^"\\\n]|\\.)*" | /\* | \.\. | [A-Za-z][A-Za-z0-9_]*
    | (?:[0-9]+\.(?!\.)[0-9]*|\.[0-9]+|[0-9]+)(?:[eE][-+]?[0-9]+)?
    | -> | <- | ===? | [!<>]= | && | \|\| | \+\+ | -- | (?:<<|>>|\\/|[-+*/%\\])= | .""",
    re.VERBOSE | re.DOTALL,
)
_DATE = rf"(?:{'|'.join(MONTHS)})\w* [0-9]{{1,2}},? [0-9]{{4}}"
_PRECISIONS = {"p": "realprecision", "pb": "realbitprecision", "ps": "seriesprecision"}
_TRAPPINGS = [
    (r"^[ \t]*(%o A[0-9]{6} )?\((?i:pari|gp)[^()\n]*\)(?!\s*->):?|^%o A[0-9]{6} ?", ""),
    (r"^\.{2,}|^\. |^(\? |(\(..:..\) )?gp ?> )", lambda match: " " * match[0].count(".")),
    (rf"( -+ +| \[|\[From |\()(_[^_\n]+_|[A-Z][a-z.]+ [A-Z][^\n,;]*), {_DATE}[\]).]* *$", ""),
    (r"^[ \t]*\\(p[bs]?) *([0-9]+)", lambda m: f"default({_PRECISIONS[m[1]]},{m[2]});"),
    (r"^[ \t]*\\r +\"?([^\"\n]+?)\"? *$", lambda match: f'read("{match[1]}")'),
    (r"^[ \t]*(\\[a-z].*|#+ *|//.*)$", ""),
]
_CONTINUING = frozenset({"=", "+", "-", "*", "/", "^", "&&", "||", "->", "=="})
_SHOWING = (
    "for",
    "forprime",
    "forstep",
    "forcomposite",
    "print",
    "print1",
    "vector",
    "select",
    "apply",
)


class Group(NamedTuple):
    """What stands within brackets, split at its commas."""

    bracket: str
    parts: list[list["Node"]]


Node = str | Group


class Statement(NamedTuple):
    line: int
    nodes: list[Node]


class FunctionText(NamedTuple):
    name: str
    parameters: list[list[Node]]
    body: list[Node]


def statements_in(source: str, place: str) -> list[Statement]:
    for pattern, replacement in _TRAPPINGS:
        source = re.sub(pattern, replacement, source, flags=re.MULTILINE)  # type: ignore[call-overload]
    indents = [len(line) - len(line.lstrip()) for line in source.split("\n")]
    statements: list[Statement] = []
    for line in _lines(source, place):
        earlier = statements[-1] if statements else None
        is_indented = earlier and indents[line.line - 1] > indents[earlier.line - 1]
        if earlier and is_indented and _continues(earlier.nodes, line.nodes):
            statements.pop()
            line = Statement(earlier.line, earlier.nodes + line.nodes)
        statements += (Statement(line.line, nodes) for nodes in _split(line.nodes))
    return statements


def definition_in(nodes: list[Node]) -> FunctionText | None:
    match nodes:
        case [str(name), Group("(", parameters), "=", *body] if is_name(name):
            return FunctionText(name, [each for each in parameters if each], body)
        case [str(name), "=", Group("(", parameters), "->", *body] if is_name(name):
            return FunctionText(name, [each for each in parameters if each], body)
        case [str(name), "=", str(parameter), "->", *body] if is_name(name):
            return FunctionText(name, [[parameter]], body)
    return None


def is_name(node: Node | None) -> bool:
    return isinstance(node, str) and node[:1].isalpha()


def text_of(nodes: list[Node]) -> str:
    texts = []
    for node in nodes:
        if isinstance(node, Group):
            node = node.bracket + ",".join(map(text_of, node.parts)) + _CLOSING[node.bracket]
        texts.append(node)
    return "".join(texts)


def sequences_in(nodes: list[Node]) -> Iterator[list[Node]]:
    """These nodes, and those of each part of each group within them."""
    yield nodes
    for node in nodes:
        for part in node.parts if isinstance(node, Group) else ():
            yield from sequences_in(part)


def tokens_in(nodes: list[Node]) -> set[str]:
    return {node for each in sequences_in(nodes) for node in each if isinstance(node, str)}


def steps_of(nodes: list[Node]) -> list[list[Node]]:
    """What stands between its semicolons."""
    steps: list[list[Node]] = [[]]
    for node in nodes:
        if node == ";":
            steps.append([])
        else:
            steps[-1].append(node)
    return [step for step in steps if step]


def _lines(source: str, place: str) -> Iterator[Statement]:
    """A line goes on while a brace or a bracket is open, and after an operator."""
    line, braces, tree = 1, list[int](), _Tree(place)
    has_closed = False
    for match in _TOKEN.finditer(source + "\n"):
        token = match[0]
        if token in ("/*", '"'):
            raise FormatError(place, line, f"this {token} is never closed")
        is_end = token == "\n" or (has_closed and (token == "{" or is_name(token)))
        if is_end and not braces and tree.is_complete:
            yield tree.take()
        if token == "{":
            braces.append(line)
        elif token == "}":
            del braces[-1:]
        elif not (match["gap"] or token == "\n"):
            tree.add(token, line)
        has_closed = token == "}" or (has_closed and bool(match["gap"]))
        line += token.count("\n")
    if braces:
        raise FormatError(place, braces[0], "this { is never closed")
    if tree.nodes:
        yield tree.take()


class _Tree:
    def __init__(self, place: str) -> None:
        self._place, self._line = place, 1
        self.nodes: list[Node] = []
        self._open: list[tuple[Group, int]] = []  # each with its line

    @property
    def is_complete(self) -> bool:
        last = self.nodes[-1] if self.nodes else "="
        return not (self._open or (isinstance(last, str) and last in _CONTINUING))

    def add(self, token: str, line: int) -> None:
        self._line = self._line if self.nodes else line
        group = self._open[-1][0] if self._open else None
        nodes = group.parts[-1] if group else self.nodes
        if token in _CLOSING:
            if len(self._open) > _DEEPEST:
                raise FormatError(self._place, line, f"the limit is {_DEEPEST} nested brackets")
            nodes.append(inner := Group(token, [[]]))
            self._open.append((inner, line))
        elif token in _CLOSING.values():
            if group is None or _CLOSING[group.bracket] != token:
                raise FormatError(self._place, line, f"this {token} closes nothing")
            self._open.pop()
        elif token == "," and group:
            group.parts.append([])
        else:
            nodes.append(token)

    def take(self) -> Statement:
        for group, line in self._open[-1:]:
            raise FormatError(self._place, line, f"this {group.bracket} is never closed")
        nodes, self.nodes = self.nodes, []
        return Statement(self._line, nodes)


def _split(nodes: list[Node]) -> Iterator[list[Node]]:
    """A definition takes the rest of its line, as my(...) does, up to what cannot be part of it."""
    held: list[Node] = []
    for step in steps_of(nodes):
        definition = definition_in(held)
        if definition and (definition_in(step) or _shows(step, definition)):
            yield held
            held = []
        if held or definition_in(step) or step[0] in ("my", "local"):
            held += [*step, ";"]
        else:
            yield step
    if held:
        yield held if nodes[-1] == ";" else held[:-1]


def _shows(step: list[Node], definition: FunctionText) -> bool:
    """Whether it is a loop over a function's terms, which takes nothing from that one's caller."""
    tokens = tokens_in(step)
    is_comprehension = len(step) == 1 and "<-" in tokens
    if not (is_comprehension or step[0] in _SHOWING) or definition.name not in tokens:
        return False
    own: set[str] = set()
    for nodes in (each for part in sequences_in(step) for each in steps_of(part)):
        own |= tokens_in([name for name, arrow in pairwise(nodes) if arrow == "<-"])
        match nodes:
            case [str(loop), Group("(", [first, second, *_]), *_] if loop in _SHOWING:
                if loop.startswith("for") or first[1:2] == ["->"]:
                    own |= tokens_in(first[:1])
                if loop == "vector":
                    own |= tokens_in(second)
    return not (_variables(definition) - own) & tokens


def _continues(earlier: list[Node], nodes: list[Node]) -> bool:
    definition = definition_in(earlier)
    if not definition or definition_in(nodes) or _shows(nodes, definition):
        return False
    is_operator = isinstance(nodes[0], str) and nodes[0] in _CONTINUING
    return is_operator or (earlier[-1] == ";" and bool(_variables(definition) & tokens_in(nodes)))


def _variables(definition: FunctionText) -> set[str]:
    """Its parameters, and the names that its body declares or sets at the outermost level."""
    declared = list(definition.parameters)
    for step in steps_of(definition.body):
        match step:
            case ["my" | "local", Group(_, parts), *_]:
                declared += parts
            case [str(), "=", *_]:
                declared.append(step)
    return {part[0] for part in declared if part and isinstance(part[0], str)}
