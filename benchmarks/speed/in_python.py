"""Times one call of the Python interface, with any imports that it makes.

    python -m benchmarks.speed.in_python load MODEL | predict POSTS | score POSTS | table STORE

`predict` and `score` use `fast`. Loading it and reading the posts are not counted.
"""

import json
import sys
import time
from functools import partial

import tdsc


def call_of(name, argument):
    """Return the call to time, as a function without arguments."""
    if name == "load":
        return partial(tdsc.load, argument)
    if name == "table":
        return lambda: tdsc.open_store(argument).table(per="week")
    import pandas as pd

    posts, model = pd.read_json(argument, lines=True, dtype=False), tdsc.load("fast")
    if name == "predict":
        return partial(model.predict, list(posts["text"]))
    return partial(model.score, posts)


if __name__ == "__main__":
    call = call_of(*sys.argv[1:])
    started = time.monotonic()
    call()
    print(json.dumps({"seconds": time.monotonic() - started}))
