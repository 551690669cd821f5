"""Runs a job, and measures its time and the memory of all its processes. Linux only.

Memory is the sum of proportional set sizes, which counts a shared page once.
"""

import json
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

SECONDS_BEFORE_THE_FIRST_SAMPLE = 0.1
SECONDS_BETWEEN_SAMPLES = 4


class Measured(NamedTuple):
    summary: dict[str, Any]
    seconds: float
    peak_bytes: int

    @property
    def rate(self) -> float:
        return self.summary["posts_read"] / self.seconds

    def __str__(self) -> str:
        return (
            f"{self.summary['posts_read']:,} posts, {self.summary['mentions']:,} mentions, "
            f"{self.seconds:,.0f} s, peak memory {self.peak_bytes / 2**30:.2f} GiB"
        )


def start(module: str, *arguments: object, **options: Any) -> psutil.Popen:
    return psutil.Popen(
        [sys.executable, "-m", module, *map(str, arguments)], stdout=subprocess.PIPE, **options
    )


def measure_score(*arguments: object) -> Measured:
    return measure("tdsc", "score", *arguments, "--json")


def measure(module: str, *arguments: object) -> Measured:
    """Measure a job that prints its summary in JSON. Exit if it fails."""
    try:
        output, seconds, peak_bytes = run_module(module, *arguments)
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    return Measured(json.loads(output), seconds, peak_bytes)


def run_module(module: str, *arguments: object, **options: Any) -> tuple[bytes, float, int]:
    """Run a Python module, and return its output, its seconds and its peak memory in bytes.

    `options` are those of `Popen`. If it fails, this raises `CalledProcessError`.
    """
    started, has_ended = time.monotonic(), threading.Event()
    run = start(module, *arguments, **options)
    with ThreadPoolExecutor(1) as pool:
        peak = pool.submit(_peak_memory, run.pid, has_ended)
        try:
            output, _ = run.communicate()
        finally:
            seconds = time.monotonic() - started
            has_ended.set()
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, module)
    return output, seconds, peak.result()


def _peak_memory(pid: int, has_ended: threading.Event) -> int:
    """Sample a job's memory until it ends. A sample costs time, so a long job gets them seldom."""
    peak, pause = 0, SECONDS_BEFORE_THE_FIRST_SAMPLE
    while not has_ended.wait(pause):
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, _memory_in_use(psutil.Process(pid)))
        pause = min(pause * 1.25, SECONDS_BETWEEN_SAMPLES)
    return peak


def _memory_in_use(process: psutil.Process) -> int:
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_full_info().pss
    return total
