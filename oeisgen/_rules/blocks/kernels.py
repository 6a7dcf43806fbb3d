"""The kernels of rules that can be evaluated on blocks."""

from oeisgen._rules.kinds import Condition, Term
from oeisgen._rules.shortcuts import Kernel


def block_kernel(rule: Term | Condition) -> Kernel | None:
    """For a rule that is not recursive. Its orders lie past the rule's first terms."""
    return None
