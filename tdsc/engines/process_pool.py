"""A pool of processes on this machine, which outlive neither their pool nor the command.

`ProcessPoolExecutor` would not do: one dead process breaks all of its work, it cannot stop a
process that is busy, and its processes live on after their parent is killed.
"""

import multiprocessing
import os
import signal
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Lock, Thread, local
from typing import Any

from tdsc.engines.dead_workers import MAX_RESTARTS

# A forked process would get the store's lock, and the libraries' state without their threads.
_SPAWN = multiprocessing.get_context("spawn")


class WorkerDied(RuntimeError):
    """Each process that was given a piece of work has died, as one does when memory runs out."""


class ProcessPool:
    """Up to `size` processes that call functions. Each is started when there is work for it.

    Functions and their arguments are pickled, so a lambda or a nested function will not do. A
    thread of this process waits on each one.
    """

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._of_thread = local()
        self._processes: list[BaseProcess] = []
        self._starting = Lock()
        # The processes' temporary files go here, since one that is killed does not remove its own.
        self._temporary = tempfile.TemporaryDirectory(prefix="tdsc-", ignore_cleanup_errors=True)
        self._is_closed = False

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        """Have a process call the function. If that process dies, a new one tries again."""
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        """End all processes at once, and drop the work that is not done."""
        with self._starting:
            self._is_closed = True
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
        self._temporary.cleanup()

    def _call(self, function: Callable[..., Any], arguments: tuple) -> Any:
        """Call the function in this thread's process, and return its result or raise its error."""
        for _ in range(1 + MAX_RESTARTS):
            pipe = getattr(self._of_thread, "pipe", None) or self._start_process()
            try:
                pipe.send((function, arguments))
                result, error = pipe.recv()
            except (EOFError, OSError):
                self._of_thread.pipe = None
                continue
            if error is not None:
                raise error
            return result
        raise WorkerDied(f"{1 + MAX_RESTARTS} workers in a row died. They may need more memory.")

    def _start_process(self) -> Connection:
        """Start a process for this thread, and return the pipe to it."""
        with self._starting:
            if self._is_closed:
                raise WorkerDied("The workers were stopped.")
            pipe, other_end = _SPAWN.Pipe()
            process = _SPAWN.Process(
                target=_serve, args=[other_end, self._temporary.name], daemon=True
            )
            with other_end:
                process.start()
            self._processes.append(process)
        self._of_thread.pipe = pipe
        return pipe


def _serve(pipe: Connection, temporary_folder: str) -> None:
    """Call each function that comes through the pipe, and send back its result and its error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets Ctrl-C too, and ends this
    Thread(target=_exit_with_parent, daemon=True).start()
    tempfile.tempdir = temporary_folder
    with suppress(EOFError, ConnectionError):
        while True:
            function, arguments = pipe.recv()
            answer: tuple[Any, Exception | None]
            try:
                answer = function(*arguments), None
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                answer = None, error
            pipe.send(answer)


def _exit_with_parent() -> None:
    """Wait until the parent has died, and then end this process, whose work no lock now guards."""
    parent = multiprocessing.parent_process()
    if parent:
        parent.join()
        os._exit(1)
