"""What the statements with which a gp program shows its terms imply. They come without spaces."""

import re

from oeisgen._programs.habits import Loops, Shown
from oeisgen._programs.program import Columns

_NAME = r"[A-Za-z]\w*"
_FROM = r"\[(-?[0-9]+)\.\."
_SHOWS = r"print\w*|write\w*|Str|concat"


def shown_in_gp(printing: str, function: str | None, shape: str) -> Shown:
    if function is None:
        return _of_script(printing)
    mapped = rf"\b(?:apply|select)\({function}(?:\({_NAME}\)=.*)?,{_FROM}"
    if shape in ("term", "filter", "row") and (match := re.search(mapped, printing)):
        return Shown(Loops(int(match[1])))
    call = re.search(rf"\b{function}\(((?:[^()]|\([^()]*\))*)\)", printing)
    if call is None or shape == "stream":
        return Shown()
    if shape in ("triangle", "array"):
        return _of_table(call[1], printing, shape)
    if not (plain := re.fullmatch(rf"({_NAME})([-+][0-9]+)?", call[1])):
        return Shown(is_otherwise=not call[1].isdigit())
    first, is_over_primes = _first_value(plain[1], printing), f"forprime({plain[1]}=" in printing
    skips = re.search(rf"for(step|composite)\({plain[1]}=", printing) is not None
    first = None if first is None else first + int(plain[2] or 0)
    loops = Loops(first, is_over_primes=is_over_primes)
    skips |= is_over_primes and shape != "filter"
    return Shown(loops, is_otherwise=skips or (shape == "term" and _is_worked_on(call)))


def _is_worked_on(call: re.Match[str]) -> bool:
    """As in print1(a(n)^2) or if(a(n) == 0, print1(n)), which do not show a(n)."""
    before, after = call.string[: call.start()], call.string[call.end() :]
    if wrapper := re.search(rf"({_NAME})\($", before):
        if not re.fullmatch(_SHOWS, wrapper[1]):
            return True
    elif re.search(r"([-+*/\\%^<>!#&]=?|==)$", before.removesuffix("->")):
        return True
    return re.match(r"[-+*/\\%^<>&\[]|[=!]=|!", after) is not None


def _of_table(arguments: str, printing: str, shape: str) -> Shown:
    n, _, k = arguments.partition(",")
    for inner, other in ((k, n), (n, k)):
        if rest := re.fullmatch(rf"({_NAME})-{re.escape(inner)}(\+1)?", other):
            first = _first_value(inner, printing)
            is_plain = first == (1 if rest[2] else 0) == _first_value(rest[1], printing)
            loops = Loops(first, first_column=first) if is_plain else Loops()
            return Shown(loops, "rising" if inner == k else "falling", not is_plain)
    if not (re.fullmatch(_NAME, n) and re.fullmatch(_NAME, k)):
        return Shown(is_otherwise=True)
    loops = Loops(_first_value(n, printing), first_column=_first_value(k, printing))
    if bounds := re.search(rf"for\({k}=([0-9]),(?:([0-9])\*)?{n}([-+][0-9])?,", printing):
        columns = Columns(int(bounds[1]), int(bounds[2] or 1), int(bounds[3] or 0))
        return Shown(loops._replace(columns=columns))
    if shape == "array" and loops.first_column is not None:
        loops = loops._replace(columns=Columns(loops.first_column))
    in_a_loop = rf"for\({k}=[^,]*,[^,]*\b{n}\b"
    in_a_vector = rf"vector\((?!{n},)[^,]*\b{n}\b[^,]*,{k},(?!{k}--)"
    has_other_bound = re.search(f"{in_a_loop}|{in_a_vector}", printing) is not None
    return Shown(loops, is_otherwise=has_other_bound)


def _first_value(variable: str, printing: str) -> int | None:
    if match := re.search(rf"for\({variable}=(-?[0-9]+),", printing):
        return int(match[1])
    if match := re.search(rf"\b{variable}(?:<-|->.*,){_FROM}", printing):
        return int(match[1])
    if match := re.search(rf"vector\([^,]+,{variable},({variable}--;)?", printing):
        return 0 if match[1] else 1
    return None


def _of_script(printing: str) -> Shown:
    """A loop which prints for every n, or the first power in a generating function."""
    if match := re.match(r"for\(n=(-?[0-9]+),[^,]+,print", printing):
        return Shown(Loops(int(match[1])))
    if re.match(r"vector\([^,]+,n,n--;", printing):
        return Shown(Loops(0))
    series = re.search(r"(?<!,)Vec\((-?([0-9]+\*)?[xq](\^[0-9]+)?[*/])?", printing)
    if series and "O(" in printing:
        power = int((series[3] or "^1")[1:]) if series[1] else 0
        return Shown(Loops(power), is_series=True)
    return Shown()
