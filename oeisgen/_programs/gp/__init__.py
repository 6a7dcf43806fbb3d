"""PARI/GP programs: reading their text, and running them in the user's own gp."""
