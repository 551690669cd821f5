"""The networks, one file a family. `registry.py` lists them by the name that a config gives."""
