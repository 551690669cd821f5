"""How often work is retried after its process has died, and the error when that does not help."""

from collections.abc import Sequence

from tdsc.errors import InputError

MAX_RESTARTS = 3
"""How often a worker is restarted, or a piece of work is retried, after its process has died."""

MAX_FILES_IN_MESSAGE = 20


def too_many_deaths(verb: str, files: Sequence[str]) -> InputError:
    """Return the error for posts from these files, on which every attempt has killed its worker.

    `verb` is what the workers were doing, such as "scoring".
    """
    named = ", ".join(files[:MAX_FILES_IN_MESSAGE])
    unnamed = len(files) - MAX_FILES_IN_MESSAGE
    others = f" and {unnamed:,} more" if unnamed > 0 else ""
    return InputError(
        f"{named}{others}: {MAX_RESTARTS + 1} workers in a row died while {verb} posts from here. "
        "Give the workers more memory, or move what is named here out of the input. The next run "
        "reuses the posts that were scored."
    )
