"""Writes a finished bundle to `--output`, on disk or on S3, and never over what is there."""

from pathlib import Path
from tempfile import TemporaryDirectory

from tdsc.bundle.bundle import Bundle
from tdsc.bundle.layout import MANIFEST
from tdsc.bundle.save_and_load import save_bundle
from tdsc.errors import InputError
from tdsc.files import file_hashes
from tdsc.storage import DiskPath, StoragePath

_UPLOAD_MARKER = "uploading"
"""A file in OUTPUT.partial, which shows that the files in the output are this run's own."""


def require_free_output(output: StoragePath, partial: StoragePath) -> None:
    """Refuse an output folder for the trained model that exists already, or cannot be written.

    What an interrupted upload of this run has left there may be written over. A marker in
    `partial`, the run's working folder, shows that there was such an upload.
    """
    upload_was_cut = (partial / _UPLOAD_MARKER).is_file() and not (output / MANIFEST).is_file()
    if not upload_was_cut:
        is_link = isinstance(output, DiskPath) and output.path.is_symlink()
        if is_link or output.is_file() or output.names():
            raise InputError(
                f"{output}: this exists already. Remove it, or choose another --output."
            )
    (output / MANIFEST).require_writable()


def publish_bundle(bundle: Bundle, partial: StoragePath, output: StoragePath) -> Bundle:
    """Write the bundle to `output` so that no reader can meet half of it, and return it as saved.

    On disk, it is written in the run's working folder, `partial`, and then moved whole. On S3, the
    files are a bundle only once bundle.json is there, and that is sent last.
    """
    if isinstance(partial, DiskPath) and isinstance(output, DiskPath):
        draft = partial / "bundle"
        draft.remove()
        saved = save_bundle(bundle, draft.path)
        draft.publish(output)
        return saved
    (partial / _UPLOAD_MARKER).write(b"")
    with TemporaryDirectory(prefix="tdsc-") as folder:
        saved = save_bundle(bundle, Path(folder))
        manifest_last = sorted(file_hashes(Path(folder)), key=lambda name: name == MANIFEST)
        for name in manifest_last:
            (output / name).write(Path(folder, name))
    return saved
