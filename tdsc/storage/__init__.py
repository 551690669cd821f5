"""Files and folders, on disk or on S3, behind one interface."""

import json
import os
from functools import cache
from pathlib import Path

from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.storage.base import File, StoragePath
from tdsc.storage.disk import DiskPath

__all__ = ["DiskPath", "File", "StoragePath", "output_path", "storage_path", "working_copy"]


def storage_path(name: str | os.PathLike[str]) -> StoragePath:
    """Return an S3 path for a name that starts with s3://, and a path on disk for any other."""
    if str(name).lower().startswith("s3://"):
        from tdsc.storage.s3 import S3Path

        return S3Path.parse(str(name))
    return DiskPath(local_path(name))


@cache
def working_copy() -> DiskPath | None:
    """Return the folder in which `ray job submit --working-dir` unpacked its upload, or None.

    Ray removes that folder after the job.
    """
    job = json.loads(os.environ.get("RAY_JOB_CONFIG_JSON_ENV_VAR", "{}"))
    return DiskPath(Path.cwd()) if job.get("runtime_env", {}).get("working_dir") else None


def output_path(name: str) -> StoragePath:
    """Return the path for an output, refusing one that would be removed with a Ray job's upload."""
    path = storage_path(name)
    upload = working_copy()
    if upload and isinstance(path, DiskPath):
        is_relative = not Path(name).expanduser().is_absolute()
        if is_relative or path.is_within(upload):
            raise InputError(
                f"{name}: this output would vanish with the temporary folder that the job runs in. "
                "Give an s3:// address, or an absolute path outside that folder."
            )
    return path
