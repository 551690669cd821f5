"""Passes the errors of Ray workers on to the user, without Ray's wrapping."""

from collections.abc import Iterator
from contextlib import contextmanager

from tdsc.errors import InputError


@contextmanager
def unwrapping_worker_errors() -> Iterator[None]:
    """Raise a worker's `InputError` or `OSError` as if it had happened in this process.

    So a wrong input or a full disk gives the same message on Ray as it does locally.
    """
    try:
        yield
    except Exception as error:
        # Ray Train lists its workers' errors in `worker_failures`. Ray puts a task's in `cause`.
        for failure in getattr(error, "worker_failures", {0: error}).values():
            cause = getattr(failure, "cause", failure)
            if isinstance(cause, InputError | OSError):
                raise cause from error
        raise
