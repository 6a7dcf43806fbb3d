"""`check --run-programs`: the only place where text from an entry is run."""
