"""The base classes that sequences are written with."""
