"""Tables of odds for the three games."""
