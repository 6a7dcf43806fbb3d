"""What a program's own loops imply, in either language."""

from oeisgen._programs.gp.loops import shown_in_gp
from oeisgen._programs.habits import Shown
from oeisgen._programs.program import Function, Program
from oeisgen._programs.python_loops import shown_by


def shown_in(program: Program, function: Function | None, shape: str) -> Shown:
    language, source = program.listing or ("", "")
    if language != "Python":
        return shown_in_gp(program.printing, function and function.name, shape)
    return shown_by(source, function, shape) if function and program.printing else Shown()
