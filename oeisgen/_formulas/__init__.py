"""Formulas in OEIS notation: parsed by a grammar of their own, and evaluated exactly."""
