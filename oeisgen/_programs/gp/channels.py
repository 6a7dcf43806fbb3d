"""A program that prints and also writes files shows its terms in only one of those places."""

from oeisgen._errors import UsageError
from oeisgen._programs.gp.rewriting import OUTPUT
from oeisgen._programs.gp.syntax import Group, Node, Statement, sequences_in, text_of

_SCREEN = ""


def with_one_channel(statements: tuple[Statement, ...], sequence: str) -> tuple[Statement, ...]:
    """Its only file, or the one that is named after the sequence. Other output is silenced."""
    channels = {
        channel
        for statement in statements
        for nodes in sequences_in(statement.nodes)
        for place in range(len(nodes))
        if (channel := _channel_at(nodes, place)) is not None
    }
    if len(channels) < 2:
        return statements
    files = channels - {_SCREEN}
    meant = {file for file in files if sequence.removeprefix("A") in file} or files
    if len(meant) > 1:
        names = ", ".join(sorted(meant))
        raise UsageError(f"{sequence}: the program writes several files ({names}); keep one")
    return tuple(each._replace(nodes=_silenced(each.nodes, min(meant))) for each in statements)


def _channel_at(nodes: list[Node], place: int) -> str | None:
    match nodes[place : place + 2]:
        case [str(name), Group("(", [first, *_])] if OUTPUT.fullmatch(name):
            return text_of(first) if "write" in name else _SCREEN
    return None


def _silenced(nodes: list[Node], kept: str) -> list[Node]:
    """`Str` evaluates its arguments as `print` does, so their side effects stay."""
    silenced: list[Node] = []
    for place, node in enumerate(nodes):
        if isinstance(node, Group):
            node = Group(node.bracket, [_silenced(part, kept) for part in node.parts])
        silenced.append(node if _channel_at(nodes, place) in (None, kept) else "Str")
    return silenced
