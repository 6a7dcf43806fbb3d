"""The text of a gp program, made a Program."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from oeisgen._errors import FormatError, UsageError
from oeisgen._formats.names import DATE
from oeisgen._formats.text import whole_text
from oeisgen._programs.child import Setting
from oeisgen._programs.gp.channels import with_one_channel
from oeisgen._programs.gp.code import Code
from oeisgen._programs.gp.rewriting import OUTPUT, has_output
from oeisgen._programs.gp.runner import GpRunner
from oeisgen._programs.gp.session import find_gp
from oeisgen._programs.gp.streams import GpStream
from oeisgen._programs.gp.syntax import (
    FunctionText,
    Group,
    Node,
    Statement,
    definition_in,
    sequences_in,
    statements_in,
    steps_of,
    text_of,
    tokens_in,
)
from oeisgen._programs.gp.variables import Uses, uses_of
from oeisgen._programs.program import (
    NO_MORE,
    Function,
    Program,
    Reading,
    definition_from,
    method_of_function,
    unit_by,
)
from oeisgen._sequence.definition import Definition, Description, Facts, Recipe
from oeisgen._sequence.streams import InChunks

_SETTINGS = ("default", "addprimes", "setrand", "alias", "install", "export", "exportall", "read")
_TESTS = re.compile(r"[<>=!]=|===|[<>]|&&|\|\||is[a-z]*")
_DEEPEST_READ = 10
_TWO_PRECISIONS = (
    "The program may compute with reals, so its terms are compared at two precisions; "
    "that is a test, and no proof."
)


def gp_program(source: str, file: str | None, chosen: str | None, folder: str) -> Program:
    """A file that it reads at its top level is found in `folder`, and becomes part of it."""
    place = file or "the gp program"
    statements = tuple(_with_files(statements_in(source, place), folder, _DEEPEST_READ))
    program = _program(Code("", place, statements, Setting(folder), compares_precisions=True))
    names = [function.name for function in program.functions]
    if chosen not in (None, *names):
        defined = ", ".join(names) or "none"
        raise UsageError(f"{place}: there is no function {chosen}; it defines {defined}")
    return program._replace(
        chosen=chosen, file=file, text=_first_comment(source), listing=("PARI", source)
    )


def gp_program_on_trial(source: str, setting: Setting) -> Program:
    """An entry's, which is to run just as it stands."""
    place = "the program"
    statements = tuple(statements_in(source, place))
    return _program(Code("", place, statements, setting, compares_precisions=False))


def _program(code: Code) -> Program:
    if not code.statements:
        raise FormatError(code.place, None, "there is nothing in it but comments")
    text = _Text(code)
    run = [each.nodes for each in code.statements if each.nodes[0] != "quit"] or [["0"]]
    shown = [nodes for nodes in run if not definition_in(nodes)]
    has_terms = any(map(text.prints, shown)) or not definition_in(run[-1])
    return Program(
        text.recipe,
        tuple(_described(each, text) for each in text.definitions.values()),
        own_shapes=("stream", "triangle", "array") if has_terms else (),
        printing=";".join(
            text_of(each) for each in shown if text.prints(each) or each is shown[-1]
        ),
    )


class _Text:
    """What the statements of a program do, and need of each other."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._statements = [each for whole in code.statements for each in _with_inner(whole)]
        found = [(definition_in(each.nodes), each.nodes) for each in self._statements]
        self.definitions = {each.name: each for each, _ in found if each}
        self._calls: dict[str, Uses] = {}
        for definition, nodes in found:
            if definition:
                self._calls.setdefault(definition.name, Uses()).take(uses_of(nodes))

    def recipe(self, name: str, reading: Reading) -> Recipe:
        statements, state = self._code.statements, None
        if reading.function is None:
            statements = tuple(takewhile(lambda each: each.nodes[0] != "quit", statements))
        else:
            statements = self._needed_by(reading.function)
        if reading.function is None or reading.shape == "stream":
            statements = with_one_channel(statements, name)
        else:
            uses = self._through_calls(Uses({reading.function}))
            state = min(uses.read & {*uses.changed, "random"}, default=None)
        return _GpRecipe(
            name, replace(self._code, name=name, statements=statements), reading, state
        )

    def prints(self, nodes: list[Node]) -> bool:
        return any(map(OUTPUT.fullmatch, self._through_calls(uses_of(nodes)).read))

    def _through_calls(self, uses: Uses) -> Uses:
        whole, followed = Uses(), set[str]()
        whole.take(uses)
        while names := (whole.read & self._calls.keys()) - followed:
            for name in names:
                whole.take(self._calls[name])
            followed |= names
        return whole

    def _needed_by(self, function: str) -> tuple[Statement, ...]:
        """Not those that only show its terms, which may take for ever or change its state."""
        statements, needed = self._statements, {function}
        last = max(i for i, each in enumerate(statements) if definition_in(each.nodes))
        uses = [uses_of(each.nodes) for each in statements]
        effects = [
            self._effect(each.nodes, uses[i], function, is_after=i > last)
            for i, each in enumerate(statements)
        ]
        kept = {i for i, each in enumerate(statements) if each.nodes[0] in _SETTINGS}
        while True:
            needed = needed.union(*(uses[i].read for i in kept))
            if not (more := {i for i, effect in enumerate(effects) if effect & needed} - kept):
                return tuple(statements[i] for i in sorted(kept))
            kept |= more

    def _effect(self, nodes: list[Node], uses: Uses, function: str, is_after: bool) -> set[str]:
        """The names for whose sake a statement is to run."""
        if definition := definition_in(nodes):
            return {definition.name}
        whole = self._through_calls(uses)
        if function in whole.read:
            return uses.filled if is_after and self.prints(nodes) else uses.changed
        inner = {each.name for step in steps_of(nodes) if (each := definition_in(step))}
        return whole.changed | inner


@dataclass(frozen=True)
class _GpRecipe(Recipe):
    name: str
    code: Code
    reading: Reading
    state: str | None = None  # a global that carries something from call to call

    def essence(self) -> object:
        return "gp", self.code.texts, self.reading.essence

    def check_tools(self) -> None:
        find_gp()

    def definition(self) -> Definition:
        code, reading = self.code, self.reading
        if reading.function is None or reading.shape == "stream":
            chunks = GpStream(code, reading).chunks
            method = InChunks(self.name, lambda n: code.place, None, chunks, reading.offset)
            definition = definition_from(self, reading, method)._replace(open_end=NO_MORE)
        else:
            runner = GpRunner(code, reading, has_state=self.state is not None)
            one = unit_by(runner, reading.shape == "filter")
            units = method_of_function(self.name, reading, None, one, runner)
            definition = definition_from(self, reading, units)
        reason = f"it may carry `{self.state}` from call to call" if self.state else None
        notices = (_TWO_PRECISIONS,) if code.needs_two_precisions else ()
        return definition._replace(
            facts=Facts(in_order=reason), description=Description(notices=notices)
        )


def _with_files(statements: list[Statement], folder: str, depth: int) -> Iterator[Statement]:
    for statement in statements:
        match statement.nodes:
            case ["read", Group(_, [[str(name)]])] if name.startswith('"') and depth:
                path = os.path.join(folder, os.path.expanduser(name.strip('"')))
                path = path if os.path.exists(path) else f"{path}.gp"
                for inner in _with_files(statements_in(whole_text(path), path), folder, depth - 1):
                    yield inner._replace(line=statement.line)
            case _:
                yield statement


def _with_inner(statement: Statement) -> Iterator[Statement]:
    """First any definition in a call, as in apply({a(n) = n^2}, [1..9]), or after my(...)."""
    nodes = statement.nodes
    if nodes[0] in ("my", "local") and any(map(definition_in, steps := steps_of(nodes))):
        yield statement._replace(nodes=[*next(filter(definition_in, steps))])
    elif not definition_in(nodes):
        parts = (part for part in sequences_in(nodes) if definition_in(part))
        yield from (statement._replace(nodes=part) for part in parts)
    yield statement


def _described(definition: FunctionText, text: _Text) -> Function:
    names = [
        (text_of(each).lstrip("~").partition("=")[0], "=" in each) for each in definition.parameters
    ]
    last: list[Node] = steps_of(definition.body)[-1] if steps_of(definition.body) else ["0"]
    is_loop = str(last[0]).startswith(("for", "while", "until"))
    has_value = "return" in tokens_in(definition.body) or not (is_loop or has_output(last))
    tests = [node for node in last if isinstance(node, str) and _TESTS.fullmatch(node)]
    return Function(
        definition.name,
        tuple(name for name, has_default in names if not has_default),
        tuple(name for name, has_default in names if has_default),
        frozenset(tokens_in(definition.body)),
        streams=not has_value and text.prints(definition.body),
        is_test=bool(tests) or last[0] == "!",
    )


def _first_comment(source: str) -> str:
    match = re.match(r"\s*(?:\(PARI\)\s*)?(?:\\\\(.*)|/\*(.*?)(?:\*/|\n))", source)
    comment = (match[1] or match[2] or "").strip() if match else ""
    return "" if re.search(DATE, comment) else comment
