"""Rules evaluated on blocks of machine integers, where a bound proves that they fit."""
