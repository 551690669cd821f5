"""Runs a job that prints a summary in JSON, and measures all of its processes. Linux only.

Memory is the sum of proportional set sizes, which counts a shared page once.
"""

import json
import subprocess
import sys
import time
from contextlib import suppress
from typing import Any, NamedTuple

import psutil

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


def start(module: str, *arguments: object) -> psutil.Popen:
    return psutil.Popen(
        [sys.executable, "-m", module, *map(str, arguments)], stdout=subprocess.PIPE
    )


def measure_score(*arguments: object) -> Measured:
    return measure("tdsc", "score", *arguments, "--json")


def measure(module: str, *arguments: object) -> Measured:
    started, peak = time.monotonic(), 0
    run = start(module, *arguments)
    while run.poll() is None:
        peak = max(peak, _memory_in_use(run))
        with suppress(subprocess.TimeoutExpired):
            output, _ = run.communicate(timeout=SECONDS_BETWEEN_SAMPLES)
            break
    else:
        output, _ = run.communicate()
    if run.returncode:
        sys.exit(run.returncode)
    return Measured(json.loads(output), time.monotonic() - started, peak)


def _memory_in_use(process: psutil.Process) -> int:
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_full_info().pss
    return total
