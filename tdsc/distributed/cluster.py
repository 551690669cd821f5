"""Joins the cluster at RAY_ADDRESS, or starts a private Ray that stays on this machine."""

import logging
import os
import secrets
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import ray

OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def ray_cluster() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="tdsc-") as private_home:
        try:
            if os.environ.get("RAY_ADDRESS"):
                ray.init(logging_level=logging.ERROR, log_to_driver=False)
            else:
                _start_private_ray(private_home)
            yield
        finally:
            ray.shutdown()


def _start_private_ray(private_home: str) -> None:
    # Even with usage reporting off, Ray asks cloud metadata servers which cloud this is, unless
    # it finds ~/ray_bootstrap_config.yaml. So its daemons get a home of their own that has one.
    home = str(Path.home())
    Path(private_home, "ray_bootstrap_config.yaml").write_text("{}")
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=private_home)
    # Ray would save its token in that home, where the workers do not look.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    try:
        ray.init(
            address="local",
            _node_ip_address="127.0.0.1",
            include_dashboard=False,
            object_store_memory=OBJECT_STORE_BYTES,
            runtime_env={"env_vars": {"HOME": home}},
            logging_level=logging.ERROR,
            log_to_driver=False,
        )
    finally:
        os.environ["HOME"] = home
