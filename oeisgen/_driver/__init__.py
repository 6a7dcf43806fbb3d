"""Runs: a sequence computed over a range, checked on the way, and made a file or an entry."""
