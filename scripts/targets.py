"""What the cases of the benchmark share: targets, PARI/GP as a peer, and comparing their files."""

import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from measure import Command, Cost, in_turns

PEERS = Path(__file__).resolve().parent / "peers"
SHARED = Path(os.environ.get("OEISGEN_SHARED", PEERS.parents[2] / "shared")).resolve()
MEGABYTES = 200


class Target(NamedTuple):
    what: str
    value: float
    comparison: str
    bound: float

    @property
    def met(self) -> bool:
        return self.value >= self.bound if self.comparison == ">=" else self.value <= self.bound


def timed(commands: dict[str, Command], repeats: int) -> list[Cost]:
    costs = in_turns(list(commands.values()), repeats)
    for label, cost in zip(commands, costs, strict=True):
        print(f"  {label:<52} {cost.seconds:8.3f} s {cost.megabytes:6.0f} MB")
    return costs


def gp(script: str, output: Path, *options: str) -> Command:
    if not shutil.which("gp"):
        sys.exit("PARI/GP is needed: install the package pari-gp")
    arguments = ["gp", "-q", *options, str(PEERS / "output.gp")]
    return Command(arguments, f"{script}; fileclose(out)\n", (("OUT", str(output)),), output)


def require_start(shorter: Path, longer: Path) -> None:
    with shorter.open("rb") as first, longer.open("rb") as second:
        while chunk := first.read(2**20):
            if chunk != second.read(len(chunk)):
                sys.exit(f"{longer.name} does not begin with {shorter.name}")


def require_same(first: Path, second: Path) -> None:
    require_start(first, second)
    require_start(second, first)
