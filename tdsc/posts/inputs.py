"""From files, folders, globs and S3 prefixes to a list of files."""

import re
from collections.abc import Collection, Sequence

from tdsc.errors import InputError
from tdsc.formats import DECOMPRESSORS, READERS, format_of
from tdsc.places import File, Place, place_at, working_copy

_FORMATS = f"{', '.join(READERS)} and tweets.js, plain or as {', '.join(DECOMPRESSORS)}"
# An archive's other .js files hold likes, followers and private messages.
_ARCHIVE = re.compile(r"(?<!deleted-)(?<!note-)\btweets?(?:-part\d+)?\.js\b", re.IGNORECASE)


def expand_inputs(
    names: Sequence[str], store: Place, seen: Collection[str] = ()
) -> tuple[list[File], list[Place]]:
    """The files to read, each once, and those that were passed over for their unknown format.

    A folder may be empty if the store has `seen` files in it: its owner moves them away.
    """
    files: dict[Place, File] = {}
    passed_over: list[Place] = []
    for name in names:
        if (place := place_at(name)).is_within(store):
            raise InputError(
                f"{name}: this is inside --output. Give the store a folder of its own."
            )
        in_place = list(place.files()) if name else []
        found = in_place or (list(place.matches()) if name else [])
        if not found:
            folder = f"{place.resolve()}/"
            if name and any(file.startswith(folder) for file in seen) and place.is_folder():
                continue
            upload = working_copy()
            hint = (
                ", and that it is in the job's upload" if upload and place.is_within(upload) else ""
            )
            raise InputError(f"{name}: no such file, or an empty folder. Check the path{hint}.")
        found = [file for file in found if not file.place.is_within(store)]
        chosen = [file for file in found if _has_known_format(file.place)]
        if chosen:
            passed_over += [file.place for file in found if not _has_known_format(file.place)]
        elif not in_place or place.is_file():
            chosen = found  # asked for by name, so the content decides how they are read
        if not chosen:
            raise InputError(f"{name}: no file of posts here. tdsc reads {_FORMATS}.")
        files |= {file.place.resolve(): file for file in chosen}
    return list(files.values()), passed_over


def _has_known_format(place: Place) -> bool:
    is_bare = not format_of(place.name) and place.name.endswith(tuple(DECOMPRESSORS))  # dump.gz
    return is_bare or format_of(place.name) in READERS or bool(_ARCHIVE.search(place.name))
