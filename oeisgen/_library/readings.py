"""How to read a program: what its user has not said comes from its entry, its loops, or habit."""

from typing import NamedTuple

from oeisgen._errors import DefinitionError, UsageError
from oeisgen._library.background import Background, offset_of_bfile
from oeisgen._library.known_terms import Surroundings
from oeisgen._library.wishes import Wishes
from oeisgen._numbers.integers import brief
from oeisgen._programs.habits import (
    Loops,
    choose,
    habit_of,
    likely_shape,
    number_in,
    takes_size,
)
from oeisgen._programs.loops import shown_in
from oeisgen._programs.program import Columns, Function, Program, Reading, Shape
from oeisgen._programs.python_loops import functions_shown, precision_set

_NO_ZEROS = "Vec leaves out the leading zeros of a series"
_OFFSET_ADVICE = "--offset changes that."


class Chosen(NamedTuple):
    """Without a function, the program runs as it stands."""

    program: Program
    function: Function | None
    shape: Shape


def chosen_from(program: Program, number: str | None, shape: Shape | None) -> Chosen:
    """Of several Python functions, that one is meant whose terms the program prints."""
    if (source := _python_printing(program)) and (setting := precision_set(source)):
        raise DefinitionError(
            f"{program.file} has `{setting}` in the part that prints, which is not run; "
            "move it to the top of the file"
        )
    shape = shape or _only_shape(program)
    has_own = number and any(number_in(each.name) == number for each in program.functions)
    if source and not (program.chosen or shape or has_own):
        names = functions_shown(source)
        shown = [each for each in program.functions if each.name in names and likely_shape(each)]
        if len(shown) == 1 and (habit_of(shown[0]) or not any(map(habit_of, program.functions))):
            return Chosen(program, *choose(program._replace(chosen=shown[0].name), number, None))
    return Chosen(program, *choose(program, number, shape))


class Interpretation:
    """A `reading`, the `wishes` that are left to apply, and `notices` of what was assumed."""

    def __init__(
        self,
        chosen: Chosen,
        name: str | None,
        wishes: Wishes,
        background: Background | None,
        surroundings: Surroundings | None,
    ) -> None:
        self._program, self._function, self._shape = chosen
        self._background, self.wishes = background, wishes
        self.notices: list[str] = []
        self._shown = shown_in(self._program, self._function, self._shape)
        is_array = self._shown.order or (background and background.is_array)
        if is_array and self._shape == "triangle" and not wishes.shape:
            self._shape = "array"
            self._shown = shown_in(self._program, self._function, self._shape)
        offset = self._known_offset(name, surroundings)
        self.reading = self._reading(self._assumed_offset() if offset is None else offset)
        if self._shape == "filter":
            self._settle_candidates()
        self._warn_of_printing()
        self.wishes = self.wishes._replace(offset=None, shape=None)

    @property
    def _loops(self) -> Loops:
        return self._shown.loops

    def _known_offset(self, name: str | None, surroundings: Surroundings | None) -> int | None:
        program, wished = self._program, self.wishes.offset
        if program.listed_from is not None:
            if wished not in (None, program.listed_from):
                raise UsageError(
                    f"the terms have indices of their own, from {program.listed_from}; "
                    "leave out the offset"
                )
            return program.listed_from
        if wished is not None:
            return wished
        if self._background:
            return self._background.offset
        if surroundings is None:
            return None
        first = program.first_index() if program.first_index and surroundings.may_run else None
        if first is None and (found := offset_of_bfile(name, program.file, surroundings)):
            first, path = found
            self.notices.append(f"n starts at {brief(first)}, as in {path}; {_OFFSET_ADVICE}")
        return first

    def _assumed_offset(self) -> int:
        shape, first = self._shape, self._loops.first
        is_over_n = shape != "filter" and not (shape == "stream" and self._program.functions)
        if first is not None and self._shown.is_series:
            offset, notice = first, f"n starts at {brief(first)}, which is a guess: {_NO_ZEROS}"
        elif first is not None and is_over_n:
            offset, notice = first, f"n starts at {brief(first)}, as in the program's own loop"
        elif self._program.is_list:
            offset, notice = 0, "The terms have no indices, so n starts at 0"
        else:
            offset = 1 if shape in ("term", "filter", "stream") else 0
            notice = f"n starts at {offset}, as no offset is given"
        self.notices.append(f"{notice}; {_OFFSET_ADVICE}")
        return offset

    def _reading(self, offset: int) -> Reading:
        function, shape, loops = self._function, self._shape, self._loops
        # An entry's offset counts a table's terms, and its rows may be numbered otherwise.
        is_shifted = shape in ("triangle", "array") and self.wishes.offset is None
        first_row = loops.first if is_shifted and loops.first is not None else offset
        columns = loops.columns if loops.first in (None, first_row) else None
        is_rising = self._background and self._background.is_rising
        return Reading(
            shape,
            function.name if function else None,
            offset,
            columns or Columns(first_row),
            first_row - offset,
            self._shown.order or ("rising" if is_rising else "falling"),
            takes_size=bool(function and shape == "stream" and takes_size(function)),
        )

    def _settle_candidates(self) -> None:
        wishes, loops = self.wishes, self._loops
        opening = self._background.opening if self._background else ()
        if wishes.start is None and opening:
            # The test may be wrong, or fail, below the point at which its own loop begins.
            is_late = loops.first is not None and 1 < loops.first <= opening[0]
            wishes = wishes._replace(start=loops.first if is_late else min(1, opening[0]))
        elif wishes.start is None and loops.first not in (None, 1):
            self.notices.append(
                f"The candidates start at 1, and not at {brief(loops.first or 0)} as in the "
                "program's own loop; --start changes that."
            )
        if wishes.among is None and loops.is_over_primes:
            from oeisgen._builtin.classics import A000040

            self.notices.append("The candidates are the primes, as in the program's own loop.")
            wishes = wishes._replace(among=A000040())
        self.wishes = wishes

    def _warn_of_printing(self) -> None:
        power, offset = self._loops.first or 0, self.reading.offset
        if self._shown.is_series and power > offset:
            self.notices.append(
                f"Warning: {_NO_ZEROS}, so the coefficient of x^{power} seems to be taken for "
                f"a({brief(offset)}); concat can put the zeros back."
            )
        if self._shown.is_otherwise and self._function and self.wishes.among is None:
            self.notices.append(
                f"Warning: the terms are {self._in_words(self._function.name)}, but the program's "
                "own loop prints something else."
            )

    def _in_words(self, function: str) -> str:
        first = self.reading.columns.first
        return {
            "filter": f"all k for which {function}(k) holds",
            "stream": f"all that {function} gives by its default arguments",
            "triangle": f"{function}(n, k) for k = {first}..n",
            "array": f"{function}(n, k) by {self.reading.order} antidiagonals",
        }.get(self._shape, f"simply {function}(n)")


def _only_shape(program: Program) -> Shape | None:
    """That of a Python function which the user has singled out, if its name need not tell it."""
    is_python = program.listing is None or program.listing[0] == "Python"
    for function in program.functions if is_python else ():
        if function.name == program.chosen and not function.required + function.optional:
            return "stream"
        if function.name == "<lambda>" and function.required in (("x",), ("i",), ("m",)):
            return "term"
    return None


def _python_printing(program: Program) -> str | None:
    """The source, if it is Python that prints its terms."""
    language, source = program.listing or ("", "")
    return source if language == "Python" and program.printing else None
