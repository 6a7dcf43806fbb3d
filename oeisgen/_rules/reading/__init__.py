"""From the text of a line to the rules that it states."""
