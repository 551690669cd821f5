"""Runs `score` and `train` for the scripts in jobs/, with endings that a scheduler can read."""

import io
import json
import sys
from contextlib import redirect_stdout

from tdsc.cli.running import run


def train() -> None:
    sys.exit(run(["train", *sys.argv[1:]]).status)


def nightly() -> None:
    """The last line is one JSON object: the summary of `tdsc score`, a status and any error."""
    if "--help" in sys.argv:
        sys.exit(run(["score", "--help"]).status)
    with redirect_stdout(io.StringIO()) as printed:
        status, cause = run(["score", "--json", *sys.argv[1:]])
    summary = json.loads(printed.getvalue() or "{}")
    if status:
        verdict = {"status": "failed", "error": cause or "interrupted"}
    else:
        has_news = summary["posts_read"] > summary["skipped"].get("duplicate", 0)
        has_news = has_news or summary["posts_removed"] > 0
        verdict = {"status": "scored" if has_news else "no_new_input"}
    print(json.dumps(verdict | summary), flush=True)
    sys.exit(status)
