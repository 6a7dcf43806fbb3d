"""What the names in a formula stand for while it is evaluated."""

from collections.abc import Callable

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.terms import Resolver, Table, Terms
from oeisgen._formulas.tree import Expression
from oeisgen._formulas.values.operations import Value
from oeisgen._formulas.values.work import meter

Variables = dict[str, Value]
Compiled = Callable[[Variables], Value]


class Context:
    may_estimate = True  # an endless sum of numbers, or an integral

    def __init__(self, subject: Terms, resolve: Resolver, choices: Choices) -> None:
        self.subject, self.choices, self._resolve = subject, choices, resolve
        self.depth_limit, self.is_cut = 0, False  # for a helper that recurses without end
        self.used: set[int] = set()  # the indices of the terms that sums have taken
        self.is_estimated = False  # the tail of some endless sum was, or an integral
        self._sequences, self._tables = {"a": subject}, dict[str, Table]()
        self.steps = 0

    @property
    def steps(self) -> int:
        """The work that this thread has done. Set it to 0 at each new n."""
        return meter.steps

    @steps.setter
    def steps(self, steps: int) -> None:
        meter.steps = steps

    def compile(self, expression: Expression, is_in_loop: bool = False) -> Compiled:
        """In a loop, a cell beside a table's rows is 0."""
        raise NotImplementedError

    def symbols_of(self, expression: Expression) -> dict[str, None]:
        """Its free variables and constants, with those of the helpers that it uses."""
        raise NotImplementedError

    def begin_estimate(self, what: str, advice: str = "") -> None:
        if not self.may_estimate:
            reason = f"{what} can only be estimated, which decides no term"
            raise UnreadError(f"{reason}; {advice}" if advice else reason)
        self.is_estimated = True

    def sequence(self, name: str) -> Terms:
        if name not in self._sequences:
            self._sequences[name] = self._resolve(name)
        return self._sequences[name]

    def table(self, name: str) -> Table:
        if name not in self._tables:
            self._tables[name] = Table(self.sequence(name), self.choices)
        return self._tables[name]
