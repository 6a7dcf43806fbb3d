"""Which globals a piece of a gp program reads and changes.

gp's variables are global unless they are declared. One that is set before each use carries nothing
from call to call, and so it does not count as read.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from oeisgen._programs.gp.syntax import Group, Node, definition_in, is_name, steps_of

_CHANGING = re.compile(r"\+\+|--|(<<|>>|\\/|[-+*/%\\])=")
_IN_PLACE = re.compile(r"list(put|insert|pop|sort|kill)|map(put|delete|apply)")
_OVER_A_RANGE = re.compile(r"(par)?(for|sum|prod).*|solve.*|int(num|circ).*|direuler|derivnum")
_OVER_A_NAME = re.compile(r"(par)?vector.*|(for|sum)div.*|for(subset|perm)")


@dataclass
class Uses:
    read: set[str] = field(default_factory=set)  # functions among them
    changed: set[str] = field(default_factory=set)
    filled: set[str] = field(default_factory=set)  # those that are changed in place

    def take(self, other: "Uses") -> None:
        self.read |= other.read
        self.changed |= other.changed
        self.filled |= other.filled


def uses_of(nodes: list[Node]) -> Uses:
    """Of a definition, those of a call of it."""
    walk = _Walk()
    definition = definition_in(nodes)
    if definition:
        walk.steps(definition.body, walk.declared(definition.parameters, set(), set()), set())
    else:
        walk.steps(nodes, set(), set())
    return walk.uses


class _Walk:
    """`own` are the local names. `fresh` are the globals that are surely set by now."""

    def __init__(self) -> None:
        self.uses = Uses()

    def steps(self, nodes: list[Node], own: set[str], fresh: set[str]) -> None:
        own = own | _bound_by_arrows(nodes)
        for step in steps_of(nodes):
            match step:
                case ["my" | "local", Group(_, parts), *_]:
                    own = self.declared(parts, own, fresh)
                case _ if definition := definition_in(step):
                    own = self.declared(definition.parameters, own | {definition.name}, fresh)
                    self._step(definition.body, own, set(fresh))
                case _:
                    self._step(step, own, fresh)

    def declared(self, parts: list[list[Node]], own: set[str], fresh: set[str]) -> set[str]:
        own = set(own)
        for part in parts:
            end = part.index("=") if "=" in part else len(part)
            self.steps(part[end + 1 :], own, fresh)
            own |= _names(part[:end])
        return own

    def _step(self, nodes: list[Node], own: set[str], fresh: set[str]) -> None:
        assigned: list[tuple[set[str], set[str]]] = []  # they are set once the step has ended
        for place, node in enumerate(nodes):
            before, after = nodes[place - 1] if place else None, nodes[place + 1 :]
            if node in ("&&", "||"):
                fresh = set(fresh)  # what follows may not run
            elif before in ("'", "."):
                continue
            elif _is_target(node, before, after) or (place == 1 and before == "&"):
                assigned.append((fresh, _names([node]) - own))
            elif isinstance(node, Group):
                self._group(before if is_name(before) else None, node, own, fresh)
            elif is_name(node) and node not in own:
                self.uses.read |= {node} - fresh
                if _is_changed(after) or (place == 1 and before == "~"):
                    self._change_in_place(node)
        for scope, names in assigned:
            scope |= names
            self.uses.changed |= names

    def _group(self, function: Node | None, group: Group, own: set[str], fresh: set[str]) -> None:
        first, *others = group.parts
        own = own.union(*map(_bound_by_arrows, group.parts))
        name, inner = str(function) if group.bracket == "(" else "", own
        if _OVER_A_RANGE.fullmatch(name) and first[1:2] == ["="]:
            first, inner = first[2:], own | _names(first[:1])
        elif _OVER_A_NAME.fullmatch(name) and len(others) > 1:
            inner = own | _names(others[0])
        elif name == "matrix":
            inner = own.union(*map(_names, others[1:-1]))
        elif _IN_PLACE.fullmatch(name):
            for changed in _names(first[:2]) - own:
                self._change_in_place(changed)
        self.steps(first, own, fresh)
        for part in others:  # each may be a branch or the body of a loop
            self.steps(part, inner, fresh if part[:1] == ["&"] else set(fresh))

    def _change_in_place(self, name: str) -> None:
        self.uses.changed.add(name)
        self.uses.filled.add(name)


def _is_target(node: Node, before: Node | None, after: list[Node]) -> bool:
    """As in x = 1 or [x, y] = v."""
    is_index = is_name(before) or isinstance(before, Group)
    return after[:1] == ["="] and (is_name(node) or (isinstance(node, Group) and not is_index))


def _is_changed(after: list[Node]) -> bool:
    """As in x += 1 or v[i] = 1."""
    for place, node in enumerate(after):
        if isinstance(node, str):
            return bool(_CHANGING.fullmatch(node)) or (node == "=" and place > 0)
    return False


def _bound_by_arrows(nodes: list[Node]) -> set[str]:
    """As in x -> x^2 and [x^2 | x <- v]."""
    arrows = ("->", "<-") if "|" in nodes else ("->",)
    return _names([node for node, after in pairwise(nodes) if after in arrows])


def _names(nodes: list[Node]) -> set[str]:
    """Those that stand alone, or begin the parts of a group."""
    names: set[str] = set()
    for node in nodes:
        heads = [part[0] for part in node.parts if part] if isinstance(node, Group) else [node]
        names.update(str(head) for head in heads if is_name(head))
    return names
