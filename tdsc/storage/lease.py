"""One writer at a time on S3: a lock object that its holder rewrites, always conditionally."""

import errno
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from itertools import count
from threading import Event, Thread
from typing import Any
from uuid import uuid4

from tdsc.errors import InputError
from tdsc.storage.s3_client import ConditionFailed

LEASE_SECONDS = 60.0
RENEWALS_IN_A_LEASE = 20
LOOKS_IN_A_RENEWAL = 3

Request = Callable[..., dict[str, Any]]
"""Sends an S3 operation on the lock object."""


@contextmanager
def leased(folder: str, request: Request) -> Iterator[Callable[[], None]]:
    lease = _Lease(folder, request)
    lease.acquire()
    done = Event()

    def keep_renewing() -> None:
        while not done.wait(LEASE_SECONDS / RENEWALS_IN_A_LEASE):
            with suppress(OSError, InputError, ConditionFailed):  # `check` tells of lasting ones
                lease.renew()

    renewer = Thread(target=keep_renewing, daemon=True)
    renewer.start()
    try:
        yield lease.check
    finally:
        done.set()
        renewer.join()
        with suppress(OSError, InputError, ConditionFailed):  # the lease runs out by itself
            lease.renew()
            request("delete_object")


class _Lease:
    def __init__(self, folder: str, request: Request) -> None:
        self.folder, self.request = folder, request
        self.owner = uuid4().hex
        self.renewed_at = 0.0

    def acquire(self) -> None:
        """Watch a lock that exists: a live writer soon renews it, and a dead one's runs out."""
        first_seen = None
        for look in count():
            try:
                lock = self.request("get_object")
            except FileNotFoundError:
                self._take(IfNoneMatch="*")
                return
            if lock["ETag"] != (first_seen := first_seen or lock["ETag"]):
                raise self._refusal()
            # Both times are the server's, so that this machine's clock does not matter.
            now = parsedate_to_datetime(lock["ResponseMetadata"]["HTTPHeaders"]["date"])
            if (now - lock["LastModified"]).total_seconds() >= LEASE_SECONDS:
                self._take(IfMatch=lock["ETag"])
                return
            if look == 2 * LOOKS_IN_A_RENEWAL:
                logging.getLogger(__name__).warning(
                    "The last run left its lock. Waiting for that to end, within %d s.",
                    LEASE_SECONDS,
                )
            time.sleep(LEASE_SECONDS / RENEWALS_IN_A_LEASE / LOOKS_IN_A_RENEWAL)

    def renew(self) -> None:
        """Asks who holds the lock, as the answer to an earlier renewal may have been lost."""
        lock = self.request("get_object")
        if not lock["Body"].startswith(self.owner.encode()):
            raise ConditionFailed
        self._put(IfMatch=lock["ETag"])

    def check(self) -> None:
        """Half of the lease is a margin for requests that are on their way."""
        if time.monotonic() - self.renewed_at > LEASE_SECONDS / 2:
            try:
                self.renew()
            except (ConditionFailed, FileNotFoundError):
                cause = "this run stalled, and another has taken its lock"
                raise OSError(errno.ENOLCK, cause, self.folder) from None

    def _take(self, **condition: str) -> None:
        try:
            self._put(**condition)
        except (ConditionFailed, FileNotFoundError):
            raise self._refusal() from None

    def _put(self, **condition: str) -> None:
        asked_at = time.monotonic()
        self.request("put_object", Body=f"{self.owner} {uuid4().hex}\n".encode(), **condition)
        self.renewed_at = asked_at

    def _refusal(self) -> InputError:
        return InputError(f"{self.folder}: another run is writing here. Wait for it.")
