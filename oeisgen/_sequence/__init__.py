"""What a sequence is, and the one loop that computes it. docs/development.md has the tour."""
