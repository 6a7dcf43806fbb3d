"""The fast methods of rules that ask for primes."""

from oeisgen._rules.kinds import Condition, Term
from oeisgen._rules.shortcuts import Kernel


def prime_kernel(rule: Term | Condition) -> Kernel | None:
    """For a rule that is not recursive. Its orders lie past the rule's first terms."""
    return None
