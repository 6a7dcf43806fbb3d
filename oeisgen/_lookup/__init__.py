"""Finding terms in the OEIS, offline: the index proposes entries, and exact arithmetic decides."""

MOST_TERMS = 400  # of any list that is compared; no DATA has as many
