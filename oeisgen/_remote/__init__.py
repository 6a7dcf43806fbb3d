"""Copies of the OEIS: the server, a local clone, and the cache. Only `client` uses the network."""
