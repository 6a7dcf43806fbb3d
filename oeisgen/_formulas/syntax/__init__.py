"""From the text of a claim to its tree, and back."""
