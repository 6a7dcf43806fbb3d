"""The refusal of a name that a formula uses, and does not explain."""

from difflib import get_close_matches

from oeisgen._formulas.errors import UnreadError
from oeisgen._formulas.values.functions import function_names


def unknown_name(name: str) -> UnreadError:
    """A word may be a misspelt function; a letter or an A-number is not."""
    is_word = name.isalpha() and len(name) > 3
    meant = get_close_matches(name.lower(), function_names(), 1, 0.75) if is_word else []
    hint = f"; perhaps {meant[0]} is meant" if meant else ""
    return UnreadError(f"it does not say what {name} is{hint}")
