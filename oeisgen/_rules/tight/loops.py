"""The code of sums, products and searches."""

import gmpy2

from oeisgen._formulas.choices import Choices
from oeisgen._formulas.loops import Loop, PrimePowerLoop, parts_of
from oeisgen._formulas.tree import Expression, Node, joined, node, nodes_in, symbols_in
from oeisgen._rules.algebra import product, whole
from oeisgen._rules.tight import runtime
from oeisgen._rules.tight.code import Code, Coder, IrrationalError, Names
from oeisgen._rules.tight.ratios import Hypergeometric, hypergeometric

BY_RATIOS = "the ratios of neighbouring terms in a sum"


def loop_code(coder: Coder, tree: Node, names: Names) -> Code:
    loop = parts_of(tree, Choices())
    if isinstance(loop, PrimePowerLoop):
        p, e = coder.fresh_name(), coder.fresh_name()
        with coder.in_iterable():
            powers = coder.call(runtime.factors, coder.whole(loop.number, names))
        inner = {**names, loop.p: p, loop.e: e}
        terms = _terms(coder, loop.body, loop.tests, inner, f"{p}, {e} in {powers}.items()")
        return _combined(coder, loop.kind, terms)
    if loop.extent.is_endless and not loop.is_search:
        raise IrrationalError
    return _OverOneVariable(coder, loop, names).code()


def _terms(
    coder: Coder, body: Expression, tests: list[Expression], names: Names, head: str
) -> Code:
    text, is_whole = coder.number(body, names)
    condition = f" if {coder.truth(joined('and', tests), names)}" if tests else ""
    return Code(f"({text} for {head}{condition})", is_whole)


def _combined(coder: Coder, kind: str, terms: Code) -> Code:
    if kind in ("Sum", "Product"):
        return terms._replace(
            text=coder.call(sum if kind == "Sum" else runtime.product, terms.text)
        )
    some = coder.call(runtime.some, terms.text)
    if kind in ("Min", "Max"):
        return terms._replace(text=f"{kind.lower()}({some})")
    integers = f"*map({coder.refer(runtime.whole)}, {some})"
    return Code(coder.call(gmpy2.gcd if kind == "Gcd" else gmpy2.lcm, integers))


class _OverOneVariable:
    def __init__(self, coder: Coder, loop: Loop, names: Names) -> None:
        self._coder, self._loop, self._extent, self._outer = coder, loop, loop.extent, names
        self._variable, self._k = Node(loop.extent.variable), coder.fresh_name()
        self._names = {**names, loop.extent.variable: self._k}

    def code(self) -> Code:
        coder, loop, extent = self._coder, self._loop, self._extent
        if extent.multiple is not None:
            terms = self._over_divisors(extent.multiple)
        else:
            tests = [*[node("is_prime", self._variable)] * extent.is_prime, *extent.tests]
            with coder.in_iterable():
                low, high = self._end("max", extent.lows) or "2", self._end("min", extent.highs)
            if high and loop.kind in ("Sum", "Product") and self._is_running():
                coder.methods["a running total"] = None
                return self._with_ends(runtime.Running(loop.kind == "Sum"), low, high, tests)
            parts = hypergeometric(loop.body, self._variable) if loop.kind == "Sum" else None
            if high and parts and not tests:
                coder.methods[BY_RATIOS] = None
                return self._by_ratios(low, high, parts)
            terms = self._over_a_range(low, high, tests)
        if loop.is_search:
            return Code(coder.call(runtime.first, terms.text))
        return _combined(coder, loop.kind, terms)

    def _end(self, extreme: str, ends: list[Expression]) -> str | None:
        return self._coder.whole(joined(extreme, ends), self._outer) if ends else None

    def _terms(self, values: str, tests: list[Expression]) -> Code:
        return _terms(self._coder, self._loop.body, tests, self._names, f"{self._k} in {values}")

    def _over_divisors(self, multiple: Expression) -> Code:
        coder, extent = self._coder, self._extent
        with coder.in_iterable():
            size = f"abs({coder.whole(multiple, self._outer)})"
        values = coder.call(runtime.factors if extent.is_prime else runtime.divisors, size)
        return self._terms(values, [*extent.bounds, *extent.tests])

    def _over_a_range(self, low: str, high: str | None, tests: list[Expression]) -> Code:
        coder, is_unused = self._coder, node("is_unused", self._variable)
        is_fixed = all(whole(each) is not None for each in self._extent.lows)
        if any(each.name == "is_prime" for test in tests for each in nodes_in(test)):
            coder.methods["small factors ruled out before each test for a prime"] = None
        if coder.unused and is_unused in tests and is_fixed and self._loop.is_search and not high:
            coder.methods["a list of the numbers that are still unused"] = None
            others = [each for each in tests if each != is_unused]
            return self._terms(coder.call(coder.unused.from_, low), others)
        return self._terms(coder.call(runtime.span, low, high or "None"), tests)

    def _is_running(self) -> bool:
        extent = self._extent
        trees = [self._loop.body, *extent.tests, *extent.lows]
        has_own_state = any(each.name == "is_unused" for tree in trees for each in nodes_in(tree))
        symbols = {name for tree in trees for name in self._coder.symbols_of(tree)}
        others = symbols - {extent.variable}
        return not (has_own_state or others or any(map(symbols_in, extent.lows)))

    def _with_ends(
        self, running: runtime.Running, low: str, high: str, tests: list[Expression]
    ) -> Code:
        terms = self._terms("ks", tests)
        return terms._replace(text=self._coder.call(running, low, high, f"lambda ks: {terms.text}"))

    def _by_ratios(self, low: str, high: str, parts: Hypergeometric) -> Code:
        coder, k = self._coder, self._k
        lines = ", ".join(f"({a}, {coder.whole(b, self._outer)})" for a, b in parts.lines)
        start, *step = (
            coder.number(product(*factors), self._names).text
            for factors in (parts.h, parts.rest, parts.up, parts.down)
        )
        arguments = (
            f"[{lines}]",
            f"lambda ks: {self._terms('ks', []).text}",
            f"lambda {k}: {start}",
            f"lambda ks: (({', '.join(step)}) for {k} in ks)",
            str(parts.is_whole),
        )
        return Code(coder.call(runtime.by_ratios, low, high, *arguments), False)
