"""An order for terms, rows or verdicts, in gp's language."""

from oeisgen._numbers.integers import to_decimal, to_decimals
from oeisgen._programs.program import Reading
from oeisgen._sequence.method import NO_LIMIT, Order


def job_for(order: Order, reading: Reading, sprints: bool) -> str:
    """If it `sprints`, a few units may be computed twice, or although they are not wanted."""
    first, count = to_decimal(order.start), len(order.units)
    if order.candidates is not None:
        first = f"[{','.join(to_decimals(list(order.candidates)))}]"
    milliseconds = int(min(1000 * order.seconds, NO_LIMIT))
    common = f"{_function_of_a_unit(reading)},{first},{count},{milliseconds}"
    if reading.shape == "filter":
        return f"oeis_search({common},{order.wanted},{sprints:d})"
    if reading.shape in ("row", "triangle"):
        return f"oeis_rows({common},{order.max_bits},{order.wanted})"
    return f"oeis_terms({common},{order.max_bits},{sprints:d})"


def _function_of_a_unit(reading: Reading) -> str:
    name, offset, shift = reading.function, reading.offset, reading.shift
    first, slope, extra = reading.columns
    if reading.shape == "triangle":
        columns = f"[{first}..{slope}*oeis_n+({extra})]"
        return f"oeis_n->oeis_n+=({shift});[{name}(oeis_n,oeis_k)|oeis_k<-{columns}]"
    if reading.shape != "array":
        return str(name)
    n, k = "oeis_i", "oeis_d-oeis_i"
    n, k = (n, k) if reading.order == "falling" else (k, n)
    return (
        f"oeis_i->oeis_i-=({offset});my(oeis_d=(sqrtint(8*oeis_i+1)-1)\\2);"
        f"oeis_i-=oeis_d*(oeis_d+1)/2;{name}({n}+({offset + shift}),{k}+({first}))"
    )
