"""Programs that a contributor already has, made into methods."""
