"""Looking at a sequence or a game: plots, and display in a notebook."""
