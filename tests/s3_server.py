"""A real S3 server for tests: SeaweedFS, on loopback. `make test` installs it where it can."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.in_process import ROOT

WEED = shutil.which("weed") or shutil.which("weed", path=ROOT / "build" / "seaweedfs" / "bin")
KEYS = {"accessKey": "invented", "secretKey": "invented-secret"}
PATIENCE = 120


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


@contextmanager
def s3_server(folder):
    """Gives the environment that leads boto3 to the server, which has the bucket `posts`."""
    identity = {
        "name": "test",
        "credentials": [KEYS],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    flags = [f"-{x}.port{y}" for x in ("s3", "master", "volume", "filer") for y in ("", ".grpc")]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    command = [WEED, "server", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3"]
    command += ["-master.telemetry=false", "-master.volumeSizeLimitMB=256", "-volume.max=100"]
    command += ["-s3.port.iceberg=0", f"-s3.config={folder / 's3.json'}"]
    command += [f"{flag}={port}" for flag, port in ports.items()]
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['-s3.port']}",
        "AWS_ACCESS_KEY_ID": KEYS["accessKey"],
        "AWS_SECRET_ACCESS_KEY": KEYS["secretKey"],
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "NO_PROXY": "127.0.0.1",
        "no_proxy": "127.0.0.1",
    }
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            _wait_for_first_object(server, environment["AWS_ENDPOINT_URL"], folder / "log")
            yield environment
        finally:
            server.kill()
            server.wait()


def _wait_for_first_object(server, endpoint, log):
    config = Config(retries={"max_attempts": 0}, proxies={})
    session = boto3.Session(*KEYS.values(), region_name="us-east-1")
    client, deadline = (
        session.client("s3", endpoint_url=endpoint, config=config),
        time.monotonic() + PATIENCE,
    )
    while server.poll() is None and time.monotonic() < deadline:
        try:
            if not client.list_buckets()["Buckets"]:
                client.create_bucket(Bucket="posts")
            client.put_object(Bucket="posts", Key="ready", Body=b"ready" * 1_000)
            return
        except (BotoCoreError, ClientError):
            time.sleep(0.3)
    raise RuntimeError(f"SeaweedFS did not start:\n{log.read_text()[-2_000:]}")
