"""Formulas that define sequences: reading them as rules, and computing those quickly."""
