"""Wall time and peak memory of `tdsc score`, over all of its processes. Linux only.

    python benchmarks/score.py INPUT... --output STORE

Memory is the sum of proportional set sizes, which counts a shared page once.
"""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

SECONDS_BETWEEN_SAMPLES = 2


def memory_in_use(process: psutil.Process) -> int:
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_full_info().pss
    return total


def main() -> None:
    started, peak = time.monotonic(), 0
    run = psutil.Popen([sys.executable, "-m", "tdsc", "score", *sys.argv[1:]])
    while run.poll() is None:
        peak = max(peak, memory_in_use(run))
        with suppress(subprocess.TimeoutExpired):
            run.communicate(timeout=SECONDS_BETWEEN_SAMPLES)
    print(f"\nWall time {time.monotonic() - started:.0f} s, peak memory {peak / 2**30:.2f} GiB")
    sys.exit(run.returncode)


if __name__ == "__main__":
    main()
