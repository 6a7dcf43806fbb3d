"""Text to values and back. Nothing here knows any sequence."""
