"""One claim, tested at every point that the terms at hand allow."""

from collections.abc import Callable
from typing import NamedTuple

from oeisgen._deadline import check_clock
from oeisgen._errors import LimitError
from oeisgen._formulas.cells import differing_cell
from oeisgen._formulas.claims import is_whole_subject, supplies_value
from oeisgen._formulas.comparing import Comparer, Comparison
from oeisgen._formulas.context import Variables
from oeisgen._formulas.errors import BeforeStartError, PastEndError
from oeisgen._formulas.evaluation import Evaluator
from oeisgen._formulas.formula import Claim
from oeisgen._formulas.points import Points
from oeisgen._formulas.tree import conjuncts_of, is_symbol, name_of, operands_of
from oeisgen._formulas.values.operations import describe
from oeisgen._numbers.integers import brief, counted
from oeisgen._numbers.reals import UndecidedError, UndefinedError

ENOUGH = 4  # terms

_SLACK = 6  # coefficients beyond those to compare, as divisions lose some
_DEEPEST = 24  # for a recursion without end
_HIGHEST_OFFSET = 100  # below which a series is still computed
# So many points in a row may want a term past the end, before a variable stops:
_MISSES_OF_SEVERAL, _MISSES_OF_ONE = 3, 50

Cell = tuple[object, ...]  # the indices of a term


class _Failure(NamedTuple):
    point: Variables
    comparison: Comparison


class Sweep:
    def __init__(self, claim: Claim, context: Evaluator) -> None:
        self.claim, self._context = claim, context
        self._points = Points(claim, context)
        self._comparer = Comparer(claim.statement, context, is_exact=False)
        self._condition = None if claim.condition is None else context.compile(claim.condition)
        self._left = operands_of(claim.statement)[0]
        indices = operands_of(self._left) if name_of(self._left) == "a" else ()
        self._indices = list(map(context.compile, indices))
        self._supplies = supplies_value(claim)
        self.is_of_subject = context.uses_subject(claim.statement)

        signs = set(map(name_of, conjuncts_of(claim.condition)))
        self._variable_count = len(self._points.integers + self._points.formal)
        self._is_a_case = bool(signs - {">", ">=", "is_integer"})  # and not just a range
        self._is_bounded = not signs.isdisjoint(("<", "<=", "=", "or"))
        self._has_plain_indices = len(set(filter(is_symbol, indices))) == len(indices)

        self.agreed: set[Cell] = set()
        self.failures: list[_Failure] = []
        self._covered: set[Cell] = set()  # by its condition
        self._exempt: set[Cell] = set()
        self._perhaps_exempt: set[Cell] = set()
        self._rivals: list[Callable[[Variables], object]] = []  # the conditions before "otherwise"
        self._doubtful: list[_Failure] = []  # the failures at those
        self._valueless: list[str] = []  # where and why, for points that it should have a value at
        self._excuse = ""  # for a point that was skipped
        self._agreed_since_failure = 0
        self._is_at_a_limit = False
        self._is_outside = False  # some point lay below the terms

    @property
    def rank(self) -> tuple[bool, int, bool]:
        """The more particular claims are tested first, as they may be exceptions to the others."""
        return self.claim.is_otherwise, self._variable_count, self._is_general

    @property
    def is_a_rule(self) -> bool:
        """As opposed to a claim about one term."""
        return bool(self._variable_count) or is_whole_subject(self._left)

    @property
    def is_numerical(self) -> bool:
        return self._comparer.is_numerical

    @property
    def _is_general(self) -> bool:
        return self._has_plain_indices and not self._is_a_case

    def run(self, earlier: list["Sweep"]) -> None:
        for other in earlier:
            self._take_exceptions(other)
        size = self._series_size()
        self._context.depth_limit = size + 2
        self._visit(self._points.formal_values(size), self._points.integers)
        if self._doubtful and not self.failures:
            self._context.choices.guess("another of its cases may be meant as an exception")
            self.failures = self._doubtful

    def _take_exceptions(self, other: "Sweep") -> None:
        """First terms and borders are exceptions to a rule, and of two cases the earlier holds."""
        if not other._indices or other.claim.is_otherwise:
            return
        is_same_case = other._left == self._left and other.claim.condition == self.claim.condition
        if is_same_case and not self.claim.is_otherwise:  # as two links of a chain are
            return
        is_near = other.claim.sentence == self.claim.sentence or not other._variable_count
        if self.claim.is_otherwise:
            self._exempt |= other._covered
            has_same_variables = other._points.integers == self._points.integers
            if other._condition and other._left == self._left and has_same_variables:
                self._rivals.append(other._condition)
        elif is_near and not other._is_general:
            is_start = other._is_bounded and "n" not in self._points.stated
            is_smaller = other._variable_count < self._variable_count or is_start
            if is_smaller or (other._is_a_case and self._is_a_case):
                self._exempt |= other.agreed
            else:
                self._perhaps_exempt |= other.agreed

    def _series_size(self) -> int:
        points, subject = self._points, self._context.subject
        size = len(subject.values)
        if self._context.may_recurse:
            size = min(size, _DEEPEST)
        if subject.is_table and (points.is_of_cells or len(points.formal) > 1):
            size = min(size, self._context.table("a").whole_rows + 2)
        if points.formal:
            size += min(max(subject.offset, 0), _HIGHEST_OFFSET)
        return size + _SLACK

    def _visit(self, point: Variables, names: list[str]) -> bool:
        """Returns whether any of these points lay within the terms."""
        if not names:
            return self._test(point)
        patience = _MISSES_OF_ONE if len(self._points.integers) == 1 else _MISSES_OF_SEVERAL
        misses, is_within = 0, False
        for value in self._points.values_of(names[0]):
            if self._visit(point | {names[0]: value}, names[1:]):
                misses, is_within = 0, True
            else:
                misses += 1
            if self._is_at_a_limit or misses > patience or len(self.failures) > ENOUGH:
                break
        return is_within

    def _test(self, point: Variables) -> bool:
        context = self._context
        context.steps, context.is_cut, context.used = 0, False, set()
        check_clock()
        cell = None
        try:
            if (cell := self._cell_at(point)) is not None:
                self._note(point, cell, self._comparer.at(point))
        except PastEndError as error:
            self._excuse = self._excuse or str(error)
            return False
        except LimitError as error:
            if not self.agreed:
                raise
            self._excuse, self._is_at_a_limit = str(error), True
            return False
        except BeforeStartError:
            pass
        except UndecidedError as error:
            self._excuse = str(error)
            return False
        except UndefinedError as error:
            self._excuse = str(error)
            if cell is not None and cell not in self._exempt and self._is_due(point):
                self._valueless.append(f"{self._place(point)}{error}")
        return True

    def _cell_at(self, point: Variables) -> Cell | None:
        """None if the claim does not speak of that point."""
        if self._condition and not self._condition(point):
            return None
        if self._indices:
            cell = tuple([index(point) for index in self._indices])
        else:
            cell = tuple([point[name] for name in self._points.integers])
        self._covered.add(cell)
        if self.claim.is_otherwise and cell in self._exempt:
            return None
        if any(rival(point) for rival in self._rivals):  # one that cannot be told raises here
            return None
        if self._supplies and not self._context.has_term(cell):
            self._is_outside = True
            return None
        return cell

    def _is_due(self, point: Variables) -> bool:
        """Whether the claim promises a term there. That about a((n+1)/2) does not at every n."""
        is_for_terms = bool(self._indices) and self._has_plain_indices
        return is_for_terms and self._points.is_beyond_doubt(point)

    def _note(self, point: Variables, cell: Cell, comparison: Comparison) -> None:
        if comparison.indices is not None and (not cell or self._points.is_of_cells):
            indices = comparison.indices[: len(self._context.subject.values)]
            self.agreed.update((n, *cell) for n in indices)
        elif comparison.difference is None and cell:
            self.agreed.add(cell)
        elif comparison.difference is None:  # a sum over all the terms speaks of those it took
            self.agreed.update([(n,) for n in self._context.used] or [cell])
        if comparison.difference is None:
            self._agreed_since_failure += 1
        elif cell not in self._exempt and self._points.is_beyond_doubt(point):
            failures = self._doubtful if cell in self._perhaps_exempt else self.failures
            failures.append(_Failure(point, comparison))
            self._agreed_since_failure = 0

    def first_failure(self) -> str:
        point, comparison = self.failures[0]
        if comparison.n is not None and len(self._points.formal) == 2:
            return f"{self._points.second_variable}, {comparison.difference}"
        if comparison.n is not None and not self._points.integers:
            return f"at n = {brief(comparison.n)}, {comparison.difference}"
        return f"{self._place(point)}{comparison.difference}"

    def failing_cell(self) -> str | None:
        """For a series in two variables, this says more than `first_failure`, but takes long."""
        power = self.failures[0].comparison.n
        if power is None or len(self._points.formal) != 2:
            return None
        return differing_cell(self._comparer, self._points, self._context, power)

    def _place(self, point: Variables) -> str:
        values = [f"{name} = {describe(point[name])}" for name in self._points.integers]
        return f"at {', '.join(values)}, " if values else ""

    @property
    def holds_from(self) -> int | None:
        """The n after its last failure, if many terms have agreed since."""
        point, comparison = self.failures[-1]
        if self._points.integers != ["n"] or comparison.n is not None:
            return None
        last = point["n"]
        is_mended = self._agreed_since_failure >= 2 * ENOUGH
        return last + 1 if is_mended and isinstance(last, int) else None

    def shortfall(self, has_recurrence: bool) -> str | None:
        """Why it was tested too little, if it was."""
        if self._supplies and self._is_boundary(has_recurrence):
            return None  # it defines a value, where there may be no term to compare that with
        is_small = not self.is_a_rule or (self._is_a_case and self._is_bounded)
        if len(self.agreed) >= (1 if is_small or not self.is_of_subject else ENOUGH):
            return None
        reason = f"a claim could be tested on only {counted(len(self.agreed), 'term')}"
        return f"{reason}: {self._excuse}" if self._excuse else reason

    def _is_boundary(self, has_recurrence: bool) -> bool:
        if not self._points.is_of_cells:
            return self._is_outside and has_recurrence
        is_zero = operands_of(self.claim.statement)[1] == 0
        return bool(self.agreed) or is_zero or (self._is_outside and has_recurrence)

    def gap(self) -> str | None:
        """A rule may divide by 0 at a few points, but not lack a value at a good part of them."""
        if len(self._valueless) <= max(ENOUGH, len(self.agreed) // 2):
            return None
        return f"it has no value for many terms: {self._valueless[0]}"
