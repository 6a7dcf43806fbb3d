"""Generating functions and their equations."""

from collections.abc import Iterator
from dataclasses import replace

from oeisgen._formulas.claims import is_tautology, links_of
from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.formula import GENERATING, OF_LINES, SUBJECT, Claim, Formula
from oeisgen._formulas.syntax.printing import text_of
from oeisgen._formulas.tree import (
    LOOPS,
    ONE,
    ZERO,
    Expression,
    K,
    N,
    Node,
    X,
    is_symbol,
    name_of,
    node,
    nodes_in,
    number,
    operands_of,
    symbols_in,
)
from oeisgen._formulas.values.operations import integer
from oeisgen._formulas.values.series import Series
from oeisgen._rules.algebra import (
    difference,
    product,
    rewritten,
    shifted,
    solved_for,
    total,
    whole,
    with_values,
)
from oeisgen._rules.kinds import Term
from oeisgen._rules.polynomials import ratio
from oeisgen._rules.reading.cells import cell_rule, grid_of
from oeisgen._rules.reading.setting import Setting
from oeisgen._rules.reading.standard import Standardizer
from oeisgen._rules.reading.trial import first_terms
from oeisgen._rules.rule import Rule
from oeisgen._rules.series.evaluator import COMPOSED, UNKNOWN
from oeisgen._rules.series.kinds import WIDTH, DirichletRule, SeriesRule, TableSeriesRule
from oeisgen._rules.tables import layout_of

_MOST_SEEDS = 3  # after any zeros
_TRIED = 6  # terms, to see whether an equation determines them


def series_rules(formula: Formula, setting: Setting) -> Iterator[Rule]:
    reasons: list[UnreadError] = []
    for claim in formula.claims:
        for link in links_of(claim):
            calls = _own_calls(link.statement)
            if calls and name_of(link.statement) == "=" and not is_tautology(link):
                try:
                    if any(symbols_in(call.operands[-1]) for call in calls):
                        yield _rule(link, calls, formula, setting)
                except UnreadError as error:
                    reasons.append(error)
    if reasons:  # which counts only if the line has no rule at all
        raise reasons[0]


def _own_calls(tree: Expression) -> list[Node]:
    calls = (each for each in nodes_in(tree) if each.name in (*GENERATING, *OF_LINES))
    return list(dict.fromkeys(each for each in calls if each.operands[:1] == (SUBJECT,)))


def _rule(link: Claim, calls: list[Node], formula: Formula, setting: Setting) -> Rule:
    left, right = operands_of(link.statement)
    residual = difference(left, right)
    if len({(each.name, len(each.operands)) for each in calls}) > 1:
        raise UnreadError("it has generating functions of several kinds")
    if any(each.name == "a" and each.operands for each in nodes_in(residual)):
        raise UnreadError("its generating function is given in terms of a(n)")
    kind, (_, *arguments) = calls[0]
    value = None if calls[1:] else solved_for(calls[0], residual)
    is_plain = all(map(is_symbol, arguments)) and len(set(arguments)) == len(arguments)
    if kind in OF_LINES or kind == "dgf":
        if value is None or not is_plain:
            raise UnreadError("it gives that generating function only through an equation")
        if kind == "dgf":
            in_s = with_values(value, {name_of(arguments[0]): Node("s")})
            return _dirichlet_rule(in_s, formula, setting)
        return _line_rule(link, calls[0], value, formula, setting)
    if link.condition is not None:
        raise UnreadError("its generating function holds only under a condition")
    if setting.topic.is_table != (len(arguments) == 2):
        raise UnreadError("its generating function has not one variable for each index")
    bare = next((each for each in calls if all(map(is_symbol, each.operands))), None)
    letters = list(map(name_of, bare.operands[1:])) if bare else list(symbols_in(residual))[1:2]
    letters = letters or [X.name]
    reading = _Reading(kind, letters, formula, setting)
    if value is not None and is_plain:
        return reading.explicit(value)
    return reading.equation(residual, right if left == bare else left if right == bare else None)


def _dirichlet_rule(value: Expression, formula: Formula, setting: Setting) -> Rule:
    standardizer = Standardizer(formula, setting)
    body = standardizer.tree(value, "s")
    if any(each.name in LOOPS for each in nodes_in(body)):
        raise UnreadError("a Dirichlet series with a sum or a product in it decides no term")
    if setting.offset not in (None, 1):
        raise UnreadError("a Dirichlet series begins with a(1)")
    return DirichletRule(offset=1, scope=standardizer.scope(body), body=body)


def _line_rule(
    link: Claim, call: Node, value: Expression, formula: Formula, setting: Setting
) -> Rule:
    """Each cell is a coefficient of the series of its column, or of its row."""
    _, line, x = call.operands
    if link.condition is not None and name_of(link.condition) not in (">", ">="):
        raise UnreadError("it gives only some of the rows or columns")
    own, running = (K, N) if call.name.startswith("column") else (N, K)
    value = with_values(value, {name_of(line): own})
    exponent: Expression = running
    if own == K and not setting.choices.is_strict and setting.choices.pick("first power of a line"):
        exponent = difference(N, K)
    weight = node("!", exponent) if call.name.endswith("egf") else ONE
    cell = product(weight, node("[^]", x, exponent, value))
    return cell_rule([Claim(node("=", node("a", N, K), cell))], formula, setting)


class _Reading:
    """Of a generating function in these letters, which become x."""

    def __init__(self, kind: str, letters: list[str], formula: Formula, setting: Setting) -> None:
        self._letters, self._formula, self._setting = letters, formula, setting
        self._standardizer, choices = Standardizer(formula, setting), setting.choices
        self._rule = SeriesRule(offset=setting.offset_or(0, 0)[0], kind=kind, body=ZERO)
        self._powers: dict[str, Expression] = {letters[0]: X}
        if letters[1:]:
            offset, notices, grid = grid_of([[]], setting)
            if not layout_of(offset, grid).is_regular:
                raise UnreadError("the rows of its table have no regular lengths")
            if not choices.is_strict and choices.pick("variable of the rows"):
                letters = letters[::-1]
            wide = node("^", X, WIDTH)
            powers = (wide, X) if grid.last is not None else (product(X, wide), wide)
            self._powers = dict(zip(letters, powers, strict=True))
            by_k = kind == "egf" and not choices.is_strict and bool(choices.pick("k!"))
            self._rule = TableSeriesRule(
                offset=offset, notices=notices, kind=kind, body=ZERO, grid=grid, divides_by_k=by_k
            )

    def explicit(self, value: Expression) -> Rule:
        body = self._standard(value)
        rule = replace(self._rule, scope=self._standardizer.scope(body), body=body)
        if rule.kind != "gf" or self._letters[1:]:
            return rule
        if self._setting.offset is None:
            rule = replace(rule, offset=min(0, rule.lowest_power()))
        return _as_recurrence(rule) or rule

    def equation(self, residual: Expression, image: Expression | None) -> Rule:
        body = self._standard(residual)
        rule = replace(self._rule, scope=self._standardizer.scope(body), body=body)
        rule = replace(rule, image=None if image is None else self._standard(image))
        beginnings, reasons = list(self._beginnings(rule)), list[UnreadError]()
        if len(beginnings) == 1:  # a fault is left for the run to tell
            return beginnings[0]
        for each in beginnings:
            try:
                first_terms(each, _TRIED)
                return each
            except UnreadError as error:
                reasons.append(error)
        raise reasons[0]

    def _beginnings(self, rule: SeriesRule) -> Iterator[SeriesRule]:
        """With as few first terms as may do."""
        offset, entry, stated = rule.offset, self._setting.entry, self._stated_terms(rule.offset)
        if self._letters[1:]:
            yield from (replace(rule, start=(low, ())) for low in (0, 1))
            return
        if self._setting.offset is None and not stated:
            yield replace(rule, start=(0, ()))
            notice = "The equation is solved with a(0) = 0, as it does not tell that term."
            yield replace(rule, start=(1, ()), notices=(notice,))
            return
        is_from_0 = offset > 0 and entry and self._setting.choices.pick("constant term")
        yield replace(rule, start=(0, ()) if is_from_0 else (offset, stated))
        if entry and entry.offset == offset and not is_from_0:
            zeros = next((place for place, term in enumerate(entry.values) if term), 0)
            for count in range(zeros + 1, zeros + _MOST_SEEDS + 1):
                seeds = tuple(entry.values[:count])
                yield replace(rule, start=(offset, seeds), seeds=seeds)

    def _stated_terms(self, offset: int) -> tuple[int, ...]:
        """As in "with a(0) = 1" and "A(0) = 1"."""
        given: dict[int | None, int | None] = {}
        for claim in self._formula.claims:
            left, right, *_ = (*operands_of(claim.statement), ZERO, ZERO)
            is_at_0 = name_of(left) in GENERATING and operands_of(left)[1:] == (ZERO,)
            if name_of(claim.statement) == "=" and (is_at_0 or name_of(left) == "a"):
                given[whole(operands_of(left)[-1])] = whole(right)
        terms: list[int] = []
        while (term := given.get(offset + len(terms))) is not None:
            terms.append(term)
        return tuple(terms)

    def _standard(self, tree: Expression) -> Expression:
        def composed(call: Node) -> Expression:
            if call.name not in GENERATING or call.operands[:1] != (SUBJECT,):
                return call
            if not self._letters[1:]:
                return node(COMPOSED, UNKNOWN, call.operands[1])
            if call.operands[1:] != tuple(self._powers[each] for each in self._letters):
                raise UnreadError(f"it takes its series at {text_of(call.operands[-1])}")
            return node(COMPOSED, UNKNOWN, X)

        tree = self._standardizer.tree(tree, self._letters)
        if self._powers != {X.name: X}:
            if self._standardizer.scope(tree).helpers:
                raise UnreadError("its helpers are known only for a series in x")
            if self._letters[1:] and {"d/d", "Integral"} & set(map(name_of, nodes_in(tree))):
                raise UnreadError("it differentiates or integrates a series in two variables")
        return rewritten(with_values(tree, self._powers), composed)


def _as_recurrence(rule: SeriesRule) -> Term | None:
    """For a rational function, whose denominator gives each term from those before it."""
    if (parts := ratio(rule.body, X)) is None or not parts[1][0]:
        return None
    top, bottom = (each / parts[1][0] for each in parts)
    if top.denom() != 1 or bottom.denom() != 1:
        return None
    stop = max(len(top), rule.offset + len(bottom) - 1, 1)
    series = Series(top, 0, stop, stop).times(Series(bottom, 0, stop, stop).power(-1))
    first = tuple(integer(series.coefficient(n), "a term") for n in range(rule.offset, stop))
    weights = enumerate(bottom.numer().coeffs()[1:], 1)
    body = total(*(product(number(-int(c)), node("a", shifted(N, -i))) for i, c in weights if c))
    return Term(offset=rule.offset, body=body, first=first)
