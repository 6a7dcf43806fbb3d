"""Writing to a path or to standard output, such that a failure never damages an old file."""
