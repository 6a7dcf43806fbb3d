"""Dirichlet series, and the variable s in their exponents."""

from flint import fmpq

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.operations import Formal, Value, by_squaring, integer, power, rational
from oeisgen._formulas.values.work import check_size, spend

_ONE = fmpq(1)


class Dirichlet(Formal):
    """The sum of c/(`scale`*k)^s over the items k: c of `terms`, known for k up to `size`.

    The scale allows for such a factor as 2^s.
    """

    noun = "a Dirichlet series"

    def __init__(self, terms: dict[int, fmpq], size: int, scale: fmpq = _ONE) -> None:
        self.terms = {k: c for k, c in terms.items() if c and k <= size}
        self.size, self.scale = size, scale
        spend(4 + len(terms) // 4)
        check_size(scale.height_bits() + sum(c.height_bits() for c in self.terms.values()))

    @property
    def valuation(self) -> fmpq:
        """There is no term c/m^s with a lower m."""
        return self.scale * min(self.terms, default=self.size + 1)

    def below(self, bound: fmpq) -> "Dirichlet":
        """What is known of it, if the terms c/m^s from this m on are not."""
        size = min(self.size, int((bound / self.scale).ceil()) - 1)
        return Dirichlet(self.terms, size, self.scale)

    def plus(self, other: Value) -> "Dirichlet":
        parts = self, self.like(other)
        scale = self.scale.gcd(parts[1].scale)
        terms: dict[int, fmpq] = {}
        sizes = []
        for part in parts:
            gap = int((part.scale / scale).p)
            sizes.append(part.size * gap)
            for k, c in part.terms.items():
                terms[k * gap] = terms.get(k * gap, fmpq()) + c
        return Dirichlet(terms, min(sizes), scale)

    def times(self, other: Value) -> "Dirichlet":
        other, terms = self.like(other), dict[int, fmpq]()
        size, factors = min(self.size, other.size), sorted(other.terms.items())
        for j, b in self.terms.items():
            spend(1 + min(size // j, len(factors)) // 2)
            for k, c in factors:
                if j * k > size:
                    break
                terms[j * k] = terms.get(j * k, fmpq()) + b * c
        return Dirichlet(terms, size, self.scale * other.scale)

    def power(self, exponent: Value) -> Value:
        count = integer(exponent, "a power of a Dirichlet series")
        if abs(count) > 1000:
            raise self.refusal("takes a power of")
        base = self if count >= 0 else self._inverse()
        return self.like(by_squaring(base, abs(count)))

    def _inverse(self) -> "Dirichlet":
        if not (first := self.terms.get(1)):
            raise self.refusal("divides by")
        terms, later = {1: 1 / first}, sorted(self.terms.items())[1:]
        spend(self.size // 16)
        for j in range(1, self.size + 1):
            if j not in terms:
                continue
            spend(1 + min(self.size // j, len(later)) // 2)
            check_size(terms[j].height_bits())
            for k, c in later:
                if j * k > self.size:
                    break
                terms[j * k] = terms.get(j * k, fmpq()) - terms[j] * c / first
        return Dirichlet(terms, self.size, 1 / self.scale)

    def like(self, value: Value) -> "Dirichlet":
        if isinstance(value, Dirichlet):
            return value
        return Dirichlet({1: rational(value, self.noun)}, self.size)


class Abscissa(Formal):
    """`slope`*s + `shift`."""

    noun = "the variable s"

    def __init__(self, slope: fmpq, shift: fmpq, size: int) -> None:
        self.slope, self.shift, self.size = slope, shift, size

    def plus(self, other: Value) -> "Abscissa":
        if isinstance(other, Abscissa):
            return Abscissa(self.slope + other.slope, self.shift + other.shift, self.size)
        return Abscissa(self.slope, self.shift + rational(other, self.noun), self.size)

    def times(self, other: Value) -> "Abscissa":
        factor = rational(other, self.noun)
        return Abscissa(self.slope * factor, self.shift * factor, self.size)

    def as_exponent_of(self, base: Value) -> Dirichlet:
        if rational(base, self.noun) <= 0:
            raise self.refusal("raises something to")
        scale = rational(power(base, -self.slope), self.noun)
        factor = rational(power(base, self.shift), self.noun)
        return Dirichlet({1: factor}, self.size, scale)

    def series_of(self, coefficients: list[int]) -> Dirichlet:
        """The sum of c(k)/k^self, from k = 1 on."""
        if self.slope.q != 1 or not 0 < self.slope < 100 or self.shift.q != 1:
            raise UnreadError("it has a Dirichlet series whose coefficients are not rational")
        slope, terms = int(self.slope.p), dict[int, fmpq]()
        size = min(self.size, (len(coefficients) + 1) ** slope - 1)
        for k, c in enumerate(coefficients, 1):
            if k**slope <= size:
                terms[k**slope] = c * rational(power(k, -self.shift), self.noun)
        return Dirichlet(terms, size)
