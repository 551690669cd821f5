"""Say how much `ray job submit` would upload from this folder, and whether Ray will take it.

Give it the option that you give `ray job submit`. That command itself answers an upload that is too
large with a traceback, which names no file.
"""

import argparse
import logging
import sys
import tempfile
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ray._private.ray_constants import DASHBOARD_CLIENT_MAX_SIZE, get_runtime_env_default_excludes
from ray._private.runtime_env.packaging import create_package
from ray.dashboard.modules.dashboard_sdk import parse_runtime_env_args

FILES_NAMED = 5


def measure_upload(runtime_env: dict[str, Any]) -> tuple[int, dict[str, int]]:
    """Have Ray pack a job's upload, and return its size and that of each file in it, in bytes."""
    excludes = [*get_runtime_env_default_excludes(), *runtime_env.get("excludes", [])]
    with tempfile.TemporaryDirectory(prefix="tdsc-") as folder:
        archive = Path(folder, "upload.zip")
        create_package(
            runtime_env["working_dir"], archive, include_gitignore=True, excludes=excludes
        )
        with ZipFile(archive) as upload:
            files = {x.filename: x.file_size for x in upload.infolist() if not x.is_dir()}
        return archive.stat().st_size, files


def main(arguments: list[str]) -> int:
    """Print the upload's size and its largest files. Return 2 if Ray would refuse it, or else 0."""
    parser = argparse.ArgumentParser(description=__doc__)
    either = parser.add_mutually_exclusive_group(required=True)
    either.add_argument("--runtime-env", metavar="FILE.yaml")
    either.add_argument("--working-dir", metavar="FOLDER")
    try:
        size, files = measure_upload(parse_runtime_env_args(**vars(parser.parse_args(arguments))))
    except (OSError, KeyError) as error:
        parser.error(f"{error}. Give a folder that exists, or a file whose working_dir names one.")
    print(f"The upload has {_in_mib(size)}. Its largest files:")
    for name in sorted(files, key=lambda name: -files[name])[:FILES_NAMED]:
        print(f"{_in_mib(files[name]):>12}  {name}")
    if size <= DASHBOARD_CLIENT_MAX_SIZE:
        return 0
    print(
        f"Ray refuses an upload of over {_in_mib(DASHBOARD_CLIENT_MAX_SIZE)}. Put your large files "
        "on S3, and move them out of this folder or list them in .rayignore.",
        file=sys.stderr,
    )
    return 2


def _in_mib(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"


if __name__ == "__main__":
    logging.getLogger("ray").setLevel(logging.ERROR)  # it would warn of each large file
    sys.exit(main(sys.argv[1:]))
