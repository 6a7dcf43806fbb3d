"""Formulas from terms: found modulo primes, and then confirmed in exact integers."""
