"""Writing a b-file: from a sequence, or from terms that another program saved."""
