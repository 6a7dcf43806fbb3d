"""Finding the claims in a line of prose."""
