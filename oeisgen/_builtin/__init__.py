"""The built-in sequences, a module for each topic, and the registry that finds them by name.

`published/TOPIC/NAME.json` holds the published terms of class NAME in module TOPIC. That file is
all that the registry needs to know of a class, so a look-up imports one module.
"""
