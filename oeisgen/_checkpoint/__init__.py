"""The saved work of an unfinished b-file. docs/long-runs.md describes its versioned format."""
