"""Dirichlet series, and the variable s in their exponents."""

from flint import fmpq

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.operations import Formal, Value, integer, power, rational


class Dirichlet(Formal):
    """The sum of c/(`scale`*k)^s over the items k: c of `terms`, known for k up to `size`.

    The scale allows for such a factor as 2^s.
    """

    noun = "a Dirichlet series"

    def __init__(self, terms: dict[int, fmpq], size: int, scale: fmpq = fmpq(1)) -> None:  # noqa: B008
        self.terms = {k: c for k, c in terms.items() if c and k <= size}
        self.size, self.scale = size, scale

    def plus(self, other: Value) -> "Dirichlet":
        first, second = sorted((self, self._like(other)), key=lambda each: each.scale)
        if (gap := second.scale / first.scale).q != 1:
            raise self.refusal("adds something to")
        terms = dict(first.terms)
        for k, c in second.terms.items():
            terms[k * int(gap.p)] = terms.get(k * int(gap.p), fmpq()) + c
        return Dirichlet(terms, min(first.size, second.size * int(gap.p)), first.scale)

    def times(self, other: Value) -> "Dirichlet":
        other, terms = self._like(other), dict[int, fmpq]()
        size, factors = min(self.size, other.size), sorted(other.terms.items())
        for j, b in self.terms.items():
            for k, c in factors:
                if j * k > size:
                    break
                terms[j * k] = terms.get(j * k, fmpq()) + b * c
        return Dirichlet(terms, size, self.scale * other.scale)

    def power(self, exponent: Value) -> "Dirichlet":
        count = integer(exponent, "a power of a Dirichlet series")
        if abs(count) > 1000:
            raise self.refusal("takes a power of")
        base = self if count >= 0 else self._inverse()
        return base.by_squaring(abs(count)) if count else self._like(1)

    def _inverse(self) -> "Dirichlet":
        if not (first := self.terms.get(1)):
            raise self.refusal("divides by")
        terms, later = {1: 1 / first}, sorted(self.terms.items())[1:]
        for j in range(1, self.size + 1):
            for k, c in later if j in terms else ():
                if j * k > self.size:
                    break
                terms[j * k] = terms.get(j * k, fmpq()) - terms[j] * c / first
        return Dirichlet(terms, self.size, 1 / self.scale)

    def _like(self, value: Value) -> "Dirichlet":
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
        scale, factor = (
            rational(power(base, each), self.noun) for each in (-self.slope, self.shift)
        )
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
