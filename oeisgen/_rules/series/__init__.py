"""Sequences that a generating function defines."""
