"""The ambiguities that one reading of a formula meets, and how it settles them."""

from collections.abc import Mapping


class Choices:
    """Unless `picks` says otherwise, each is settled by its first alternative.

    A `strict` reading is of a user's own formula, in which an ambiguous notation is an error.
    """

    def __init__(self, picks: Mapping[str, int] | None = None, is_strict: bool = False) -> None:
        self.picks, self.is_strict = dict(picks or {}), is_strict
        self.met: dict[str, int] = {}  # with their numbers of alternatives
        self.guesses: list[str] = []

    def pick(self, topic: str, count: int = 2) -> int:
        self.met[topic] = count
        return self.picks.get(topic, 0) % count

    def guess(self, what: str) -> None:
        """If the formula then disagrees, the fault may be ours."""
        if what not in self.guesses:
            self.guesses.append(what)
