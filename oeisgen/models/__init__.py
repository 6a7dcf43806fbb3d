"""Exact mathematics that knows nothing of the OEIS. Every result is an int or a Fraction."""

from oeisgen.models import dice, dicewars, divisibility, risk

__all__ = ["dice", "dicewars", "divisibility", "risk"]
