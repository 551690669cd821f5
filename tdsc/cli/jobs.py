"""Runs `score` and `train` for the scripts in jobs/, with endings that a scheduler can read."""

import io
import json
import os
import signal
import sys
from contextlib import redirect_stdout
from typing import Any

from typer.main import get_group

from tdsc.cli.commands import app
from tdsc.cli.running import Ending, run, run_with_gist
from tdsc.cli.terminal import note
from tdsc.storage import output_path


def train() -> None:
    sys.exit(run(["train", *sys.argv[1:]]).status)


def nightly() -> None:
    """The last line is one JSON object: the summary of `tdsc score`, a status and any error."""
    if "--help" in sys.argv:
        sys.exit(run(["score", "--help"]).status)
    ending, gist, summary = _score(sys.argv[1:])
    if ending.status:
        cause = ending.cause or "interrupted"
        if summary.get("status") != "failed":  # else the run has recorded that itself
            _record_failure(sys.argv[1:], gist or cause)
        summary |= {"status": "failed", "error": cause}
    if address := os.environ.get("TDSC_WEBHOOK", "").strip():
        from tdsc.cli.webhook import post_json

        if fault := post_json(address, summary):
            summary["webhook_error"] = fault
    print(json.dumps(summary), flush=True)
    sys.exit(ending.status)


def _score(arguments: list[str]) -> tuple[Ending, str | None, dict[str, Any]]:
    """`timeout` and schedulers end a job with SIGTERM, which must leave a last line too."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with redirect_stdout(io.StringIO()) as printed:
        ending, gist = run_with_gist(["score", "--json", *arguments])
    signal.signal(signal.SIGTERM, before)
    return ending, gist, json.loads(printed.getvalue() or "{}")


def _record_failure(arguments: list[str], cause: str) -> None:
    """A store holds no post's text, so `cause` must quote none."""
    from tdsc.store.run_log import record_failure

    score = get_group(app).commands["score"]
    try:
        options = score.make_context(
            "score", [*arguments], resilient_parsing=True, ignore_unknown_options=True
        )
        if output := options.params.get("output"):
            record_failure(output_path(output), cause)
    except Exception as error:  # nothing may keep the first failure from being told
        note(f"This failure is not in runs.jsonl: {getattr(error, 'strerror', None) or error}")
