"""Finding terms in the OEIS, offline: the index proposes entries, and exact arithmetic decides."""
