import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cluster.asking import ask, wait_for
from tests.in_process import ROOT

RAY = Path(sys.executable).with_name("ray")
JOB_TIMEOUT_SECONDS = 600


class Job:
    """`ray job submit` as a user types it, from the checkout."""

    def __init__(self, variables, script, *arguments, upload="--runtime-env=jobs/upload.yaml"):
        command = [RAY, "job", "submit", upload, "--log-style=record"]
        command += ["--", "python", f"jobs/{script}.py", *map(str, arguments)]
        self.environment = os.environ | variables | {"PYTHONUNBUFFERED": "1"}
        self.process = subprocess.Popen(command, cwd=ROOT, env=self.environment)

    def wait_for(self, look):
        """Wait until `look` returns something true, and fail if the job ends first."""

        def look_while_running():
            assert self.process.poll() is None, "the job has ended"
            return look()

        return wait_for(look_while_running)

    def finish(self):
        """Wait for the job's end, and return Ray's status of it and the lines of its log."""
        self.process.wait(JOB_TIMEOUT_SECONDS)
        jobs = [job for job in ask(self.environment, "jobs/") if job["submission_id"]]
        job = max(jobs, key=lambda job: job["start_time"])
        assert (self.process.returncode == 0) == (job["status"] == "SUCCEEDED")
        log = ask(self.environment, f"jobs/{job['submission_id']}/logs")["logs"]
        return job["status"], log.splitlines()


@pytest.fixture
def submit():
    """Return a function that submits a `Job`, whose command ends with the test."""
    jobs = []

    def start(*arguments, **options):
        jobs.append(Job(*arguments, **options))
        return jobs[-1]

    yield start
    for job in jobs:
        job.process.kill()
        job.process.wait()
