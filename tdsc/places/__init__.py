"""Files and folders, on disk or on S3, behind one interface."""

import os

from tdsc.files import local_path
from tdsc.places.base import File, Place
from tdsc.places.disk import DiskPlace

__all__ = ["DiskPlace", "File", "Place", "place_at"]


def place_at(name: str | os.PathLike[str]) -> Place:
    if str(name).lower().startswith("s3://"):
        from tdsc.places.s3 import S3Place

        return S3Place.parse(str(name))
    return DiskPlace(local_path(name))
