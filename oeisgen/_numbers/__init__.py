"""Integers, primes and reals. Nothing here knows of sequences or of the OEIS."""
