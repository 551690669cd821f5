"""All that tdsc knows of each platform, in one file a platform.

`base.py` describes what a platform may define, and `registry.py` finds the platforms and asks them.
"""
