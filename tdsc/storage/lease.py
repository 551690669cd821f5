"""The lock that allows one writer at a time on S3.

The lock is an object that its holder keeps rewriting, always with a conditional write. Once it has
not been rewritten for `LEASE_SECONDS`, another writer may take it.
"""

import errno
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from itertools import count
from threading import Event, Lock, Thread
from typing import Any
from uuid import uuid4

from tdsc.errors import InputError
from tdsc.storage.s3_client import ConditionFailed

LEASE_SECONDS = 60.0
RENEWALS_IN_A_LEASE = 20
POLLS_IN_A_RENEWAL = 3  # how often a waiting writer reads the lock between two renewals

Request = Callable[..., dict[str, Any]]
"""Sends an S3 operation on the lock object."""


@contextmanager
def leased(folder: str, request: Request) -> Iterator[Callable[[], None]]:
    """Take the folder's lock, renew it in a background thread, and release it at the end.

    The context gives a function that raises OSError if another writer has taken the lock.
    """
    lease = _Lease(folder, request)
    lease.acquire()
    lease.require_conditional_writes()
    done = Event()

    def keep_renewing() -> None:
        while not done.wait(LEASE_SECONDS / RENEWALS_IN_A_LEASE):
            with suppress(OSError, InputError, ConditionFailed):  # `check` reports a lasting fault
                lease.renew()

    renewer = Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield lease.check
    finally:
        done.set()
        renewer.join()
        with suppress(OSError, InputError, ConditionFailed):  # the lease runs out by itself
            request("delete_object", IfMatch=lease.renew())


class _Lease:
    """One writer's hold on a folder's lock on S3, which expires unless it is renewed.

    The lock is an object whose content starts with this writer's `owner` id.
    """

    def __init__(self, folder: str, request: Request) -> None:
        self.folder = folder
        self.request = request
        self.owner = uuid4().hex
        self.renewed_at = 0.0
        self._renewing = Lock()

    def acquire(self) -> None:
        """Take the lock, or raise InputError if a live writer holds it.

        A lock that exists is polled. A live writer soon renews it, and a dead writer's lock
        expires.
        """
        first_etag = None
        for poll in count():
            try:
                lock = self.request("get_object")
            except FileNotFoundError:
                if self._try_put(IfNoneMatch="*"):
                    return
                if poll >= POLLS_IN_A_RENEWAL:
                    raise self._busy_error() from None
                continue  # S3 may turn down both of two writes that cross
            first_etag = first_etag or lock["ETag"]
            if lock["ETag"] != first_etag:  # renewed, so its holder is alive
                raise self._busy_error()
            # Both times are the server's, so that this machine's clock does not matter.
            now = parsedate_to_datetime(lock["ResponseMetadata"]["HTTPHeaders"]["date"])
            if (now - lock["LastModified"]).total_seconds() >= LEASE_SECONDS:
                if self._try_put(IfMatch=lock["ETag"]):
                    return
                raise self._busy_error()
            if poll == 2 * POLLS_IN_A_RENEWAL:
                logging.getLogger(__name__).warning(
                    "An earlier run stopped without unlocking this folder. "
                    "Waiting up to %d s for its lock to expire.",
                    LEASE_SECONDS,
                )
            time.sleep(LEASE_SECONDS / RENEWALS_IN_A_LEASE / POLLS_IN_A_RENEWAL)

    def require_conditional_writes(self) -> None:
        """Raise InputError, and delete the lock, unless the server honours conditional writes.

        Some servers ignore the conditions, so this tries two writes that must fail.
        """
        try:
            if self._try_put(IfNoneMatch="*") or self._try_put(IfMatch=f'"{uuid4().hex}"'):
                raise self._unsupported_error()
        except InputError:
            self.request("delete_object")
            raise

    def renew(self) -> str:
        """Rewrite the lock and return its new ETag. Raise ConditionFailed if it is another's.

        The present ETag is fetched first, since the answer to the last write may have been lost.
        """
        with self._renewing:
            lock = self.request("get_object")
            if not lock["Body"].startswith(self.owner.encode()):
                raise ConditionFailed
            return self._put(IfMatch=lock["ETag"])

    def check(self) -> None:
        """Raise OSError if another writer has taken the lock.

        The server is asked only if the last renewal is over half a lease old. The other half is a
        margin for requests that are on their way.
        """
        if time.monotonic() - self.renewed_at > LEASE_SECONDS / 2:
            try:
                self.renew()
            except (ConditionFailed, FileNotFoundError):
                cause = "this run stalled, and another has taken its lock"
                raise OSError(errno.ENOLCK, cause, self.folder) from None

    def _try_put(self, **condition: str) -> bool:
        """Write the lock under a condition, and return whether the condition held."""
        try:
            self._put(**condition)
        except (ConditionFailed, FileNotFoundError):
            return False
        except OSError as error:
            raise self._unsupported_error() if error.errno == errno.ENOSYS else error from None
        return True

    def _put(self, **condition: str) -> str:
        """Write the lock and return its ETag. Raise ConditionFailed unless the condition holds."""
        asked_at = time.monotonic()
        body = f"{self.owner} {uuid4().hex}\n".encode()
        try:
            lock = self.request("put_object", Body=body, **condition)
        except ConditionFailed:
            # If an answer is lost, boto3 sends the write again, which fails against the first.
            lock = self.request("get_object")
            if lock["Body"] != body:
                raise
        self.renewed_at = asked_at
        return lock["ETag"]

    def _busy_error(self) -> InputError:
        return InputError(f"{self.folder}: another run is writing here. Wait for it.")

    def _unsupported_error(self) -> InputError:
        return InputError(
            f"{self.folder}: this server does not honour conditional writes (If-None-Match and "
            "If-Match), so two runs could write here at once. Upgrade it, or write to a disk."
        )
