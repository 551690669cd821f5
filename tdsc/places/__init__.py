"""Files and folders, on disk or on S3, behind one interface."""

import json
import os
from functools import cache
from pathlib import Path

from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.places.base import File, Place
from tdsc.places.disk import DiskPlace

__all__ = ["DiskPlace", "File", "Place", "output_at", "place_at", "working_copy"]


def place_at(name: str | os.PathLike[str]) -> Place:
    if str(name).lower().startswith("s3://"):
        from tdsc.places.s3 import S3Place

        return S3Place.parse(str(name))
    return DiskPlace(local_path(name))


@cache
def working_copy() -> DiskPlace | None:
    """Where `ray job submit --working-dir` has unpacked its upload, which it later removes."""
    job = json.loads(os.environ.get("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}"))
    return DiskPlace(Path.cwd()) if job.get("runtime_env", {}).get("working_dir") else None


def output_at(name: str) -> Place:
    place, upload = place_at(name), working_copy()
    if upload and isinstance(place, DiskPlace):
        is_relative = not Path(name).expanduser().is_absolute()
        if is_relative or place.is_within(upload):
            raise InputError(
                f"{name}: a relative path, which would vanish with this job's working copy. "
                "Give an s3:// address or an absolute path."
            )
    return place
