"""From files, folders, globs and S3 prefixes to a list of files."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from tdsc.errors import InputError
from tdsc.readers.columns import ReadOptions
from tdsc.readers.formats import DECOMPRESSORS, READERS, format_of
from tdsc.readers.platforms import FILE_NAMES
from tdsc.readers.refusals import refuse, unknown_columns, without_posts
from tdsc.readers.sources import Source
from tdsc.storage import File, StoragePath, storage_path, working_copy

_CLOSED = "closed"
_FORMATS = (
    f"{', '.join(READERS)}, tweets.js and twitter-*.zip, plain or as {', '.join(DECOMPRESSORS)}"
)


def sources_in(names: Sequence[str], options: ReadOptions) -> list[Source]:
    """A command's INPUT..., checked, for `read_chunks`. For commands that fill no store."""
    sources = [Source(file, options) for file in expand_inputs(names)[0]]
    refuse(unknown_columns(sources, options.column_flags), without_posts(sources))
    return sources


def expand_inputs(
    names: Sequence[str], store: StoragePath | None = None, seen: Collection[str] = ()
) -> tuple[list[File], list[StoragePath]]:
    """The files to read, each once, and those that were passed over for their unknown format.

    A folder may be empty if the store has `seen` files in it: its owner moves them away.
    """
    files: dict[StoragePath, File] = {}
    passed_over: list[StoragePath] = []
    for name in names:
        path = storage_path(name)
        if store and path.is_within(store):
            raise InputError(
                f"{name}: this is inside --output. Give the store a folder of its own."
            )
        in_place = files_at(path) if name else []
        found = in_place or (list(path.matches()) if name else [])
        if not found:
            folder = f"{path.resolve()}/"
            if name and any(file.startswith(folder) for file in seen) and path.is_folder():
                continue
            upload = working_copy()
            hint = (
                ", and that it is in the job's upload" if upload and path.is_within(upload) else ""
            )
            raise InputError(f"{name}: no such file, or an empty folder. Check the path{hint}.")
        found = [file for file in found if not (store and file.path.is_within(store))]
        if chosen := list(filter(_may_have_posts, found)):
            passed_over += [file.path for file in found if not _may_have_posts(file)]
        elif not in_place or path.is_file():
            chosen = found  # asked for by name, so the content decides how they are read
        if not chosen:
            raise InputError(f"{name}: no file of posts here. tdsc reads {_FORMATS}.")
        files |= {file.path.resolve(): file for file in chosen}
    return list(files.values()), [path for path in passed_over if path.resolve() not in files]


def files_at(path: StoragePath, is_inside: bool = False) -> list[File]:
    """A closed file or subfolder is listed too, so that reading it sets it aside."""
    try:
        return list(path.files())
    except PermissionError:
        names = []
        with suppress(PermissionError):
            names = [name for name in path.names() if not name.startswith((".", "_"))]
        if not (names or is_inside or _has_known_format(path)):
            raise
    inside = [file for name in names for file in files_at(path / name, is_inside=True)]
    return inside if names else [File(path, 0, _CLOSED)]


def _may_have_posts(file: File) -> bool:
    return file.stamp == _CLOSED or _has_known_format(file.path)


def _has_known_format(path: StoragePath) -> bool:
    if path.name.startswith("~$"):  # Excel's mark for a workbook that is open
        return False
    is_bare = not format_of(path.name) and path.name.endswith(tuple(DECOMPRESSORS))  # dump.gz
    return is_bare or format_of(path.name) in READERS or bool(FILE_NAMES.search(path.name))
