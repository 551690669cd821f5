"""The options that several commands share."""

import codecs
from typing import Annotated, Literal

from typer import Argument, Option

from tdsc.errors import InputError
from tdsc.storage import StoragePath, output_path


def _codec_name(name: str | None) -> str | None:
    """One name for all spellings of an encoding, and None for UTF-8."""
    if name is None:
        return None
    try:
        b"text".decode(name, "backslashreplace")  # codecs such as zip and idna cannot
    except (LookupError, UnicodeError):
        raise InputError(
            f"--encoding {name}: no such encoding. Give one such as cp1252 or utf-16."
        ) from None
    return None if (known := codecs.lookup(name).name).startswith("utf-8") else known


BUNDLES = "default, accurate, fast, a bundle's folder, or hf:ORG/NAME."

Inputs = Annotated[
    list[str], Argument(metavar="INPUT...", help="Files, folders, globs or s3:// prefixes.")
]
Store = Annotated[str, Argument(metavar="STORE", help="A folder that `tdsc score` wrote.")]
Targets = Annotated[str | None, Option(metavar="WATCHLIST", help="A YAML file of targets.")]
Column = Annotated[str | None, Option(metavar="C", help="Needed only if its name is unusual.")]
Order = Annotated[
    Literal["day-first", "month-first"] | None, Option(help="How to read 03/04/2020.")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", callback=_codec_name, help="If not UTF-8, such as cp1252 or utf-16."),
]
Engine = Annotated[
    Literal["auto", "local", "ray"] | None, Option(help="Work in this process, or on Ray.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]


def chosen_columns(**names: str | None) -> dict[str, str]:
    return {field: name for field, name in names.items() if name}


def new_sheet_at(name: str) -> StoragePath:
    if not name.lower().endswith(".csv"):
        raise InputError(f"{name}: the sheet is a CSV file. End --output with .csv.")
    if (file := output_path(name)).is_file() or file.names():
        raise InputError(f"{name}: this exists, and may hold labels. Choose another --output.")
    return file


def page_at(name: str) -> StoragePath:
    if not name.lower().endswith((".html", ".htm")):
        raise InputError(f"{name}: the report is a web page. End its name with .html.")
    (page := output_path(name)).require_writable()
    return page
