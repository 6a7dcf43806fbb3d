"""The mathematics of the built-ins twice over, in PARI/GP and in Python, and never by FLINT."""

import shutil
import subprocess
from functools import cache
from itertools import accumulate, count
from math import comb, prod

import mpmath
import sympy
from gmpy2 import mpz

from definitions import dice_totals, factorization, prime_beyond, primes_below, risk_win

HAS_PARI = shutil.which("gp") is not None
WORD_SIZES = [2**31, 2**32, 2**53, 2**63, 2**64]
EDGE_PRIMES = [prime_beyond(size, step) for size in WORD_SIZES for step in (-1, 1)]
DIGITS = 40_000


class Oracle:
    """A function of tuples of integers: `f` in the program if there is a gp, and else `plain`."""

    def __init__(self, program, plain):
        self.program, self.plain, self.known = program, plain, {}

    def __call__(self, points):
        if missing := sorted(set(points) - self.known.keys()):
            values = self.by_pari(missing) if HAS_PARI else self.by_python(missing)
            self.known.update(zip(missing, values, strict=True))
        return [self.known[point] for point in points]

    def by_python(self, points):
        return [int(self.plain(*point)) for point in points]

    def by_pari(self, points):
        calls = f"print([call(f, point) | point <- {list(map(list, points))}])"
        # Without recover=0, gp goes on after an error and exits 0.
        command = ["gp", "-q", "-f", "-D", "recover=0", "-D", "parisize=200M"]
        output = subprocess.check_output(command, input=f"{self.program}\n{calls}\n", text=True)
        return [int(mpz(text, 10)) for text in output.strip("[]\n").split(", ")]


def prime_powers(n):
    return factorization(n, EDGE_PRIMES).items()


divisor_count = Oracle("f = numdiv;", lambda n: prod(e + 1 for _, e in prime_powers(n)))
totient = Oracle("f = eulerphi;", lambda n: prod(p**e - p ** (e - 1) for p, e in prime_powers(n)))
divisor_sum = Oracle(
    "f = sigma;", lambda n: prod(sum(p**i for i in range(e + 1)) for p, e in prime_powers(n))
)
is_squarefree = Oracle("f = issquarefree;", lambda k: all(e == 1 for _, e in prime_powers(k)))
is_prime = Oracle("f = isprime;", sympy.isprime)
partitions = Oracle("f = numbpart;", sympy.partition)
catalan = Oracle("f(n) = (2*n)! / n! / (n+1)!;", lambda n: comb(2 * n, n) - comb(2 * n, n + 1))
binomial = Oracle("f = binomial;", comb)
card_sets = Oracle(
    "f(n) = [4, 6, 8, 10, 12, 15][min(n, 6)] + 5 * max(0, n - 6);",
    lambda n: [4, 6, 8, 10, 12, 15][min(n, 6) - 1] + 5 * max(0, n - 6),
)

_PRIMES = {}


def _prime(n):
    _PRIMES[n] = sympy.nextprime(_PRIMES[n - 1]) if n - 1 in _PRIMES else sympy.prime(n)
    return _PRIMES[n]


prime = Oracle(
    """latest = 0; p = 1;
    f(n) = p = if(n == latest + 1, nextprime(p + 1), prime(n)); latest = n; p;""",
    _prime,
)


@cache
def _squarefree_numbers():
    multiples = set()
    for p in primes_below(200):
        multiples.update(range(p * p, 200**2, p * p))
    return sorted(set(range(1, 200**2)) - multiples)


squarefree = Oracle(
    "v = select(issquarefree, [1..200^2]); f(n) = v[n];", lambda n: _squarefree_numbers()[n - 1]
)


def _fibonacci(n):
    a, b = 0, 1
    for bit in f"{n:b}":
        a, b = a * (2 * b - a), a * a + b * b
        if bit == "1":
            a, b = b, a + b
    return a


fibonacci = Oracle("f = fibonacci;", _fibonacci)


def _expansion(in_pari, in_sympy):
    text = cache(lambda: str(in_sympy.evalf(DIGITS + 50)).replace(".", ""))
    return Oracle(
        f"""default(realprecision, {DIGITS + 50});
        v = digits(floor({in_pari} * 10^{DIGITS})); f(n) = v[n];""",
        lambda n: text()[n - 1],
    )


pi_digit, e_digit = _expansion("Pi", sympy.pi), _expansion("exp(1)", sympy.E)


def _power_ratio(n):
    if n < 1000:
        return (n + 1) ** (n + 1) // n**n
    with mpmath.workprec(4 * n.bit_length() + 64):  # a close call is about 1/n from an integer
        return int((n + 1) * mpmath.exp(n * mpmath.log(mpmath.mpf(n + 1) / n)))


power_ratio = Oracle(
    r"""f(n) = {
      if(n < 1000, return((n+1)^(n+1) \ n^n));
      localbitprec(4 * exponent(n) + 64);
      floor((n+1) * (1 + 1./n)^n)};""",
    _power_ratio,
)


def _armies(n):
    def passes(k):
        margin = 2797 * k - 2387 * n
        return margin >= (1935 if margin % 2 else 2046)

    return 169 if n == 196 else 1 + next(filter(passes, count(2387 * n // 2797)))


# The theorem of docs/proof.md, word for word: no battle can be fought at these sizes.
armies = Oracle(
    r"""f(n) = {
      for(k = 2387 * n \ 2797, oo,
        my(m = 2797 * k - 2387 * n);
        if(m >= if(m % 2, 1935, 2046), return(if(n == 196, 169, k + 1))))};""",
    _armies,
)


@cache
def _hit_weights(n):
    """Each chance is the mean of the n before it; here they are all scaled by n^(2n)."""
    chances, window = [n ** (2 * n)], 0
    for s in range(2 * n):
        window += chances[s] - (chances[s - n] if s >= n else 0)
        chances.append(window // n)
    return [chance // n ** (2 * n - s) for s, chance in enumerate(chances)]


hit_weight = Oracle(
    """latest = 0; v = [1];
    f(n, s) = {
      if(n != latest, latest = n; v = Vec(1 / (1 - sum(j = 1, n, x^j) / n + O(x^(2*n + 1)))));
      n^s * v[s + 1]};""",
    lambda n, s: _hit_weights(n)[s],
)

risk_weight = Oracle(
    """roll(a, d) = {
      my(m = min(a, d), ways = vector(m + 1));
      forvec(dice = vector(a + d, i, [1, 6]),
        my(red = vecsort(dice[1..a], , 4), white = vecsort(dice[a+1..a+d], , 4));
        ways[1 + sum(i = 1, m, red[i] > white[i])]++);
      ways / 6^(a + d)};
    rolls = matrix(3, 2, a, d, roll(a, d)); known = Map();
    P(a, d) = {
      my(p, r);
      if(!a || !d, return(!d));
      if(mapisdefined(known, [a, d], &p), return(p));
      r = rolls[min(a, 3), min(d, 2)];
      p = sum(won = 0, #r - 1, r[won + 1] * P(a - (#r - 1 - won), d - won));
      mapput(known, [a, d], p); p};
    f(n, k) = 7776^(n + k - 1) * P(n, k);""",
    lambda n, k: 7776 ** (n + k - 1) * risk_win(n, k),
)


def _duel_wins(n, k):
    less_than = [0, *accumulate(dice_totals(k))]
    return sum(ways * less_than[min(total, 6 * k + 1)] for total, ways in enumerate(dice_totals(n)))


duel_wins = Oracle(
    # With one die's faces counted from 0, the coefficient of x^j has the attacker j + n - 6k ahead.
    """die = (x^6 - 1) / (x - 1); latest = 0;
    f(n, k) = {
      if(n + k != latest, latest = n + k; v = Vecrev(die^latest));
      sum(j = max(0, 6*k - n + 1), #v - 1, v[j + 1])};""",
    _duel_wins,
)
