"""The nightly and the training job of the scripts in jobs/, with endings that a scheduler reads."""

import io
import json
import os
import signal
import sys
from contextlib import redirect_stdout
from typing import Any

from typer.main import get_group

from tdsc.cli.app import app
from tdsc.cli.running import Ending, run, run_with_safe_cause
from tdsc.cli.terminal import note
from tdsc.storage import output_path


def train() -> None:
    """Run `tdsc train` with the script's arguments, and exit with its status."""
    sys.exit(run(["train", *sys.argv[1:]]).status)


def nightly() -> None:
    """Run `tdsc score` with the script's arguments, print one line of JSON, and exit.

    That last line has the run's summary, its status and any error. It is also posted to the
    address in TDSC_WEBHOOK, if that is set, with a line for a chat service to show. A failure is
    recorded in the store's log of runs.
    """
    if "--help" in sys.argv:
        sys.exit(run(["score", "--help"]).status)
    arguments = sys.argv[1:]
    ending, safe_cause, summary = _run_score(arguments)
    store = _output_in(arguments)
    if ending.status:
        cause = ending.cause or "interrupted"
        if store and summary.get("status") != "failed":  # else the run has recorded that itself
            _record_failure(store, safe_cause or cause)
        summary |= {"status": "failed", "error": cause}
    webhook_error = _post_to_webhook(summary, store)
    if webhook_error:
        summary["webhook_error"] = webhook_error
    print(json.dumps(summary), flush=True)
    sys.exit(ending.status)


def _run_score(arguments: list[str]) -> tuple[Ending, str | None, dict[str, Any]]:
    """Run `tdsc score --json`, and return how it ended, a safe error message, and its summary.

    The safe message quotes no post, and is None unless the ending's own may quote one. The summary
    is empty if the run did not get that far. SIGTERM is handled like Ctrl-C, since `timeout` and
    schedulers end a job with it, and such a job must print its last line too.
    """
    earlier_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with redirect_stdout(io.StringIO()) as printed:
        ending, safe_cause = run_with_safe_cause(["score", "--json", *arguments])
    signal.signal(signal.SIGTERM, earlier_handler)
    return ending, safe_cause, json.loads(printed.getvalue() or "{}")


def _output_in(arguments: list[str]) -> str | None:
    """Return what the arguments of `tdsc score` give as --output, even if others are wrong."""
    score_command = get_group(app).commands["score"]
    parsed = score_command.make_context(
        "score", [*arguments], resilient_parsing=True, ignore_unknown_options=True
    )
    return parsed.params.get("output")


def _record_failure(store: str, cause: str) -> None:
    """Add a failed run to the store's runs.jsonl.

    A store holds no post's text, so `cause` must quote none.
    """
    from tdsc.store.writer import record_failure

    try:
        record_failure(output_path(store), cause)
    except Exception as error:  # a second failure must not hide the first
        reason = getattr(error, "strerror", None) or error
        note(f"This failure could not be recorded in the store's runs.jsonl: {reason}")


def _post_to_webhook(summary: dict[str, Any], store: str | None) -> str | None:
    """Post the summary to TDSC_WEBHOOK, if that is set. Return the reason if it did not arrive."""
    address = os.environ.get("TDSC_WEBHOOK", "").strip()
    if not address:
        return None

    from tdsc.cli.chat_message import chat_message
    from tdsc.cli.webhook import post_json

    message = chat_message(summary, store, address)
    return post_json(address, summary | message, short_form=message)
