"""Seeded random formulas, whose values cross 2^31, 2^53 and 2^63."""

import os
import random

SCALE = int(os.environ.get("OEISGEN_TEST_SCALE", "1"))  # for a longer search by hand
EDGES = [2**31 - 1, 2**31, 3037000499, 3037000500, 2**53 - 1, 2**53 + 1, 2**62, 2**63 - 1, 2**63]
ARITHMETIC = "phi psi sigma usigma tau mu liouville rad core omega bigomega sopf sopfr gpf lpf"
PROPERTIES = "prime composite semiprime squarefree square triangular palindrome odd even positive"


class Formulas:
    def __init__(self, seed):
        self.seed, self.chance = seed, random.Random(seed)

    def pick(self, *options):
        return self.chance.choice(options)

    def in_turn(self, *options):
        """So that a few seeds in a row leave none out."""
        return options[self.seed % len(options)]

    def small(self, low=1, high=9):
        return self.chance.randint(low, high)

    def constant(self):
        return self.pick(*EDGES) if self.chance.random() < 0.12 else self.small()

    def filled(self, template, letters, depth):
        """$ is an expression, ? a condition, @ a small number, and & a variable."""
        makers = {
            "$": lambda: self.expression(letters, depth - 1),
            "?": lambda: self.condition(letters, depth - 1),
            "@": self.small,
            "&": lambda: self.pick(*letters),
        }
        return "".join(str(makers[each]()) if each in makers else each for each in template)

    def expression(self, letters="n", depth=3):
        if depth <= 0:
            return self.pick(*letters, *letters, self.constant())
        function = self.pick(*ARITHMETIC.split())
        template = self.pick(
            *["($ + $)", "($ - $)", "($*$)"] * 3,
            *["floor($/$)", "ceiling($/$)", "round($/@)", "floor($/@ + $/&)", "(($) mod $)"],
            *["$^2", "$^3", "(-1)^$", "@^(($) mod 70)", "floor((@/&)^2*$)", "($*(& + 1)*&/2)"],
            *["abs($)", "sign($)", "min($, $)", "max($, $, @)", "gcd($, $)", "lcm($, $)"],
            *["bitxor($, $)", "bitand($, $)", "bitor($, $)", "binomial($, 2)", "binomial(&, @)"],
            *["digitsum(abs($))", "digitsum(&, @ + 1)", "wt(abs($))", "reverse(abs($))"],
            *["digitproduct(abs($))", "valuation($, @ + 1)", "floor(sqrt(abs($)))"],
            *["((@^& + $) mod (& + @))", "prime((($) mod 5000) + 1)", "primepi(($) mod 9999)"],
            *["floor($*sqrt(2))", "round($/Pi + $/@)", "(($) mod 30)!", "fibonacci(($) mod 99)"],
            *["[?]", "if(?, $, $)"] * 2,
            *[f"{function}(& + @)", f"{function}(@*&)", f"{function}(&^2)", "sigma_2(&)"],
        )
        return self.filled(template, letters, depth)

    def condition(self, letters="n", depth=2):
        word = self.pick(*PROPERTIES.split())
        if word in ("semiprime", "squarefree"):
            return self.filled(f"(& - @ is {word})", letters, depth)
        simple = ["($ < $)", "($ >= $)", "($/@ <= $/&)", "($ = $)", "($ != $)", "($ | $)"]
        simple += ["($ == $ (mod @))", "(& | @^& + @)", f"($ is {word})", f"($/@ is {word})"]
        joined = ["(? and ?)", "(? or ?)", "(not ?)"] * 2 * (depth > 0)
        return self.filled(self.pick(*simple, *joined), letters, depth)

    def loop(self):
        function, other = (self.pick(*ARITHMETIC.split()) for _ in range(2))
        template, letters = self.in_turn(
            ("Sum_{k=1..n} $", "nk"),
            ("Sum_{k=floor(n/@)+1..2*n} $", "nk"),
            ("Sum_{k=@..n, ?} $", "nk"),
            ("Sum_{k=1..n} $", "k"),
            ("Product_{k=1..(n mod 9)} $", "k"),
            ("Sum_{k=1..(n mod 9)} Sum_{j=k..@} $*j", "nk"),
            ("Sum_{p<=n} $", "np"),
            ("Max_{k=1..n} $", "nk"),
            ("Sum_{d|n} $", "nd"),
            (f"Sum_{{d|n, {self.condition('d', 1)}}} $", "nd"),
            ("Sum_{d|2*n+1, d<n} $", "nd"),
            ("Sum_{p|n} $", "np"),
            (f"Sum_{{d|n}} d^{self.small(0, 3)}*{function}(d)*{other}(n/d)", "n"),
            (f"Sum_{{d|n}} {function}(d)^2*n/d", "n"),
            (f"Sum_{{d|n}} {function}(d^2)*{other}(n*d)", "n"),
            ("Product_{p^e||n} $", "pe"),
            ("Sum_{p^e||n, ?} $", "pe"),
            ("Product_{p^e||n} (p^(@*e) + @)", "pe"),
            ("the least k > @ such that k*n + 1 is prime", "nk"),
            ("the least k >= n such that ? or k > n + 40", "nk"),
        )
        return self.filled(template, letters, 3)

    def line(self):
        return f"{self.small(-1, 2)}*n + {self.small(-2, 3)}*k + {self.small(-2, 3)}".replace(
            "+ -", "- "
        )

    def hypergeometric_sum(self):
        factors = [
            self.pick(
                "binomial(n, k)", f"binomial({self.line()}, {self.line()})^{self.small(1, 3)}"
            )
        ]
        for _ in range(self.small(0, 3)):
            factor = self.pick(
                *[f"binomial({self.line()}, {self.line()})", "catalan(k)", "(n - k)!", "(2*k)!"],
                *["(-1)^k", "(-2)^(n - k)", "n^k", "3^(2*k - 1)*3", "(k^2 + n)", "n!/k!", "0^k"],
                *["(2*n)!/((n - k)!*(n + k)!)", "binomial(2*k, k)/(k + 1)", "fibonacci(k)"],
            )
            factors.append(factor)
        return f"Sum_{{k={self.small(0, 1)}..n}} {'*'.join(factors)}"

    def recurrence(self):
        template = self.in_turn(
            "@*a(n-1) - @*a(n-2) + $",
            "a(n-1) + a(n-3) - a(n-5) + n",
            "((a(n-1)*a(n-2) + $) mod 1000003)",
            "a(n - 1 - (a(n-1) mod (n-1))) + $",
            "a(floor(n/2)) + a(n-1) - $",
            "if(?, a(n-1) + 1, 3*a(n-2))",
            "Sum_{k=1..n-1} (-1)^k*a(k)",
            "((Sum_{k=1..n-1} a(k)*a(n-k)) mod $)",
            "Sum_{k=0..(a(n-1) mod 3)} a(n-1-k)",
            "Sum_{d|n, d<n} a(d)*@",
            "the least unused k > @ such that gcd(k, a(n-1)) > 1",
            "the least unused k such that k + a(n-1) + @ is prime",
            "the least k > a(n-1) such that k + @*n is squarefree",
        )
        first = ", ".join(f"a({n}) = {self.small(2)}" for n in range(1, 6))
        return f"{first}; a(n) = {self.filled(template, 'n', 2)}"

    def cell(self):
        template = self.in_turn(
            "T(n,k) = $",
            "T(0,0) = 1; T(n,k) = $*T(n-1,k) + @*T(n-1,k-1)",
            "T(n,0) = @; T(n,k) = T(n,k-1) + Sum_{j=0..k} T(n-1,j)",
            "T(n,k) = Sum_{j=0..k} binomial(n,j)*binomial(k,j)*@^j",
        )
        return self.filled(template, "nk", 2)

    def prime_values(self):
        forms = ["k", "@*k + @", "k + 2*@", "k^2 + @", "@*k^2 - @*k + @", "k^2 + k + 41", "k^3 + @"]
        forms += ["k^4 + 1", "2^60*k + 1", "k^2 - @", "1155*k - 2", "k^2 - 4*k + 4"]
        tests = [f"{self.pick(*forms)} is prime" for _ in range(self.pick(1, 1, 2, 3))]
        return self.filled(" and ".join(tests + ["?"] * self.pick(0, 0, 1)), "k", 1)

    def series(self):
        power = self.pick("k", "(2*k)", "(2*k - 1)", "(k^2)", "prime(k)", "(k*(k + 1)/2)")
        template = self.in_turn(
            f"G.f.: Product_{{k>=1}} (1 + @*x^{power})^{self.pick('k', '@', '(-@)', '(-1)^k')}",
            f"G.f.: Product_{{k>=1}} (1 + x^k + @*x^(2*k))/(1 - k*x^{power})",
            f"G.f.: Product_{{k>=1}} (1 + @*x^{power} - (x^{power})^@)^{self.pick('k', '(-@)')}",
            f"G.f.: Product_{{k>=1}} (1 - x^{power} - x^(k + @))",
            f"G.f.: Sum_{{k>=1}} k^@*x^{power}/(1 - @*x^k)^@",
            f"G.f.: Sum_{{k>=1}} x^{power}*Product_{{j=1..k}} (1 + x^j)",
            f"G.f.: Sum_{{k>=1}} (x/(1 - @*x))^{power}*k!",
            "G.f.: (@ - x^@)/((1 - @*x)^2*(1 + x^@))",
            "G.f.: (1 - 4*@*x)^(-3/2) + sqrt(1 - 4*x^@)",
            "E.g.f.: exp(@*x*exp(x) + sin(x))",
            "E.g.f.: Product_{k>=1} (1 + x^k/k)^@",
            "G.f. A(x) satisfies A(x) = 1 + @*x*A(x)^@ - x^@*A(x)",
            "G.f. A(x) satisfies A(x) = 1/(1 - x*A(x)^@) + x*A(x^2)",
            "G.f. A(x) satisfies A(x) - @*x*A(x)^2 = @ + x^@",
            "G.f. A(x) satisfies A(x) = 1 + x*A(x/(1 - @*x))",
            "G.f. A(x) satisfies A(x) = Product_{k>=1} (1 + x^k*A(x))",
            "E.g.f. A(x) satisfies A(x) = exp(@*x*A(x))",
        )
        return self.filled(template, "k", 0)
