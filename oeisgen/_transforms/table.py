"""The one table of transforms, for `--then`, for `oeisgen.transforms` and for formulas."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Literal, NamedTuple


class Transform(NamedTuple):
    """Its `kind` tells the module of its function, and so what that takes.

    `numbering` is that of the result: the source's, from 0 or 1, or else by a rule of its own.
    """

    name: str
    title: str  # with {0} for the source, and {1} for the parameter
    kind: Literal["running", "whole", "of_rows"]
    numbering: Literal["kept", "own", 0, 1] = "kept"
    parameter: Literal["v", "r", "k", "SEQ"] | None = None
    reads: Callable[[int], int] | None = None  # how many terms so many need, if that is known
    is_from_1: bool = False  # it reads a(1), a(2), ..., whatever the offset
    may_swell: bool = False  # term n may be n times as long as those that it is made of
    is_offered: bool = True  # or else only formulas name it

    @property
    def function(self) -> Callable[..., Iterable[int]]:
        module = import_module(f"oeisgen._transforms.{self.kind}")
        function: Callable[..., Iterable[int]] = getattr(module, self.name)
        return function

    @property
    def usage(self) -> str:
        """As on the command line."""
        is_needed = self.parameter and self.name != "first_occurrence"
        return self.name.replace("_", "-") + (f"({self.parameter})" if is_needed else "")


def _as_many(count: int) -> int:
    return count


_ALL = (
    Transform("partial_sums", "Partial sums of {0}", "running", reads=_as_many),
    Transform("partial_products", "Partial products of {0}", "running", reads=_as_many),
    Transform("differences", "First differences of {0}", "running", reads=lambda n: n + 1),
    Transform("records", "Records in {0}", "running", 1),
    Transform("record_positions", "Indices of records in {0}", "running", 1),
    Transform("first_occurrence", "Index of the first n in {0}", "running", "own", "v"),
    Transform("positions", "Positions of {1} in {0}", "running", 1, "v"),
    Transform("complement", "Complement of {0}", "running", 1),
    Transform("runs", "Run lengths of {0}", "running", 1),
    Transform("bisection", "Bisection of {0}", "running", "own", "r", lambda n: 2 * n - 1),
    Transform("binomial", "Binomial transform of {0}", "whole"),
    Transform("inverse_binomial", "Inverse binomial transform of {0}", "whole"),
    Transform(
        "euler",
        "Euler transform of {0}",
        "whole",
        0,
        reads=lambda n: n - 1,
        is_from_1=True,
        may_swell=True,
    ),
    Transform(
        "inverse_euler",
        "Inverse Euler transform of {0}",
        "whole",
        1,
        is_from_1=True,
        may_swell=True,
    ),
    Transform("moebius", "Moebius transform of {0}", "whole", 1, is_from_1=True),
    Transform("inverse_moebius", "Inverse Moebius transform of {0}", "whole", 1, is_from_1=True),
    Transform("invert", "Invert transform of {0}", "whole", may_swell=True),
    Transform("inverse_invert", "Inverse invert transform of {0}", "whole", may_swell=True),
    Transform("convolution", "Convolution of {0} and {1}", "whole", "own", "SEQ"),
    Transform(
        "dirichlet", "Dirichlet convolution of {0} and {1}", "whole", 1, "SEQ", is_from_1=True
    ),
    Transform("row_sums", "Row sums of {0}", "of_rows", "own"),
    Transform("column", "Column {1} of {0}", "of_rows", "own", "k"),
    Transform("diagonal", "Diagonal {1} of {0}", "of_rows", "own", "k"),
    Transform(
        "convolution_inverse",
        "Convolution inverse of {0}",
        "whole",
        may_swell=True,
        is_offered=False,
    ),
    Transform("antidiagonal_sums", "Antidiagonal sums of {0}", "of_rows", "own", is_offered=False),
)

TRANSFORMS = {each.name: each for each in _ALL}
