import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest


@pytest.fixture
def start_tdsc(tmp_path):
    """Return a function that starts the real command, whose processes all end with the test."""
    home = tmp_path / "home"
    home.mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    started = []

    def start(*arguments):
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith("RAY_")
        }
        environment |= {"HOME": str(home), "AWS_EC2_METADATA_DISABLED": "true"}
        process = psutil.Popen(
            [sys.executable, "-m", "tdsc", *map(str, arguments)],
            cwd=tmp_path,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
