"""Transforms of sequences: one table of them, and the sequences that they make."""
