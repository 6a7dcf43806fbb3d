"""Ways to look at a sequence or a game: notebook display, plots and odds."""
