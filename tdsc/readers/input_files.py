"""The expansion of files, folders, globs and S3 prefixes into a list of files to read."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from tdsc.errors import InputError
from tdsc.readers.checks_before_run import refuse, unknown_columns, why_no_usable_file
from tdsc.readers.columns import ReadOptions
from tdsc.readers.formats.compression import DECOMPRESSORS
from tdsc.readers.formats.detection import FORMAT_BY_SUFFIX, format_suffix
from tdsc.readers.platforms.registry import FILE_NAMES
from tdsc.readers.source_file import Source
from tdsc.storage import File, StoragePath, storage_path, working_copy

_FORBIDDEN_STAMP = "closed"
"""The `stamp` of a file or folder that the user has no permission to look into."""
_KNOWN_FORMATS = (
    f"{', '.join(FORMAT_BY_SUFFIX)}, tweets.js and twitter-*.zip, "
    f"plain or as {', '.join(DECOMPRESSORS)}"
)


def sources_in(names: Sequence[str], options: ReadOptions) -> list[Source]:
    """Return the files that a command's INPUT arguments name, ready for `read_chunks`.

    Raise `RecordsRefused` if no file is usable, or none has a column that the user named. This is
    for commands that fill no store.
    """
    files, _ = expand_inputs(names)
    sources = [Source(file, options) for file in files]
    refuse(unknown_columns(sources, options.column_flags), why_no_usable_file(sources))
    return sources


def expand_inputs(
    names: Sequence[str], store: StoragePath | None = None, seen: Collection[str] = ()
) -> tuple[list[File], list[StoragePath]]:
    """Expand the files, folders, globs and S3 prefixes that a user named into a list of files.

    Return the files to read, each once, and those that are passed over for an unknown format. Files
    inside the `store` are left out. A name that leads to no file is an error, except for an empty
    folder from which the store has read files before, as its owner moves them away. `seen` has the
    paths of the files read before.
    """
    files: dict[StoragePath, File] = {}
    passed_over: list[StoragePath] = []
    for name in names:
        to_read, of_unknown_format = _expand_input(name, store, seen)
        files |= {file.path.resolve(): file for file in to_read}
        passed_over += of_unknown_format
    return list(files.values()), [path for path in passed_over if path.resolve() not in files]


def _expand_input(
    name: str, store: StoragePath | None, seen: Collection[str]
) -> tuple[list[File], list[StoragePath]]:
    """Expand one file, folder, S3 prefix or glob into files to read and files of unknown format.

    Files inside the `store` are left out. `seen` has the paths that the store has read before: a
    folder that held one of them may now be empty without an error.
    """
    path = storage_path(name)
    if store and path.is_within(store):
        raise InputError(f"{name}: this is inside --output. Give the store a folder of its own.")
    if not name:
        raise _no_such_file_error(name, path)
    found = _files_at(path)
    is_glob = not found
    if is_glob:
        found = list(path.matches())
    if not found:
        folder = f"{path.resolve()}/"
        if any(file.startswith(folder) for file in seen) and path.is_folder():
            return [], []
        raise _no_such_file_error(name, path)
    found = [file for file in found if not (store and file.path.is_within(store))]
    to_read = list(filter(_may_have_posts, found))
    if to_read:
        return to_read, [file.path for file in found if not _may_have_posts(file)]
    if found and (is_glob or path.is_file()):
        return found, []  # asked for by name, so the content decides how they are read
    raise InputError(f"{name}: no file of posts here. tdsc reads {_KNOWN_FORMATS}.")


def _no_such_file_error(name: str, path: StoragePath) -> InputError:
    """Return the error for an input that leads to no file, with a hint if this is a Ray job."""
    upload = working_copy()
    hint = ", and that it is in the job's upload" if upload and path.is_within(upload) else ""
    return InputError(f"{name}: no such file, or an empty folder. Check the path{hint}.")


def _files_at(path: StoragePath, is_in_folder: bool = False) -> list[File]:
    """Return the file at the path, or all files under it if it is a folder.

    A file or subfolder that the user has no permission for is listed too, so that reading it fails
    and the user is told. `is_in_folder` says that the path was found in a folder, and not named by
    the user.
    """
    try:
        return list(path.files())
    except PermissionError:
        names = []
        with suppress(PermissionError):
            names = [name for name in path.names() if not name.startswith((".", "_"))]
        if not (names or is_in_folder or _has_known_format(path)):
            raise
    if not names:
        return [File(path, 0, _FORBIDDEN_STAMP)]
    return [file for name in names for file in _files_at(path / name, is_in_folder=True)]


def _may_have_posts(file: File) -> bool:
    """Return whether a file may hold posts, as its name is that of a format that tdsc reads.

    A file or folder that the user has no permission to look into may be anything, and gives true.
    """
    return file.stamp == _FORBIDDEN_STAMP or _has_known_format(file.path)


def _has_known_format(path: StoragePath) -> bool:
    """Return whether the file's name is that of a format or a platform's file that tdsc reads."""
    if path.name.startswith("~$"):  # Excel's mark for a workbook that is open
        return False
    suffix = format_suffix(path.name)
    is_only_compressed = not suffix and path.name.endswith(tuple(DECOMPRESSORS))  # as dump.gz is
    return is_only_compressed or suffix in FORMAT_BY_SUFFIX or bool(FILE_NAMES.search(path.name))
