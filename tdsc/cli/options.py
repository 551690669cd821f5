"""The arguments and options that several commands share.

An option's help states its default in words. Most defaults are None in the code, since a config
file or the store may supply the value.
"""

import codecs
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from tdsc.errors import InputError

if TYPE_CHECKING:
    from tdsc.readers.columns import ReadOptions

DateOrderName = Literal["day-first", "month-first", "year-first"]

MODEL_HELP = "The model: default, accurate, multilingual, fast, a bundle or hf:ORG/NAME."


def _standard_encoding_name(name: str | None) -> str | None:
    """Return Python's one name for any spelling of an encoding, or None for UTF-8.

    A name that is no text encoding is refused.
    """
    if name is None:
        return None
    try:
        b"text".decode(name, "backslashreplace")  # fails too for codecs such as zip and idna
    except (LookupError, UnicodeError):
        raise InputError(
            f"--encoding {name}: no such encoding. Give one such as cp1252 or utf-16."
        ) from None
    standard_name = codecs.lookup(name).name
    return None if standard_name.startswith("utf-8") else standard_name


def _checked_zone(name: str | None) -> str | None:
    """Return the standard spelling of the zone given to --input-timezone, or refuse it."""
    from tdsc.readers.time_zones import standard_zone_name

    return None if name is None else standard_zone_name(name, "--input-timezone")


def _language_codes(given: list[str] | None) -> list[str]:
    """Return the two-letter codes of the languages given to --language, also as in "en,fr"."""
    if not given:
        return []
    from tdsc.readers.languages import language_code

    names = [name.strip() for value in given for name in value.split(",")]
    return sorted(set(map(language_code, names)))


def _parse_day(given: str) -> date:
    """Return the day that was given to --date. Refuse one that is unclear or has a time of day."""
    from tdsc.readers.dates import parse_time

    with suppress(ValueError):
        day = parse_time(given, None)
        if not isinstance(day, datetime):
            return day
    raise InputError(f"--date {given}: not one clear day. Write it as 2020-11-03.")


# Of many commands
StoreArgument = Annotated[
    str, Argument(metavar="STORE", help="A folder that `tdsc score` wrote, on disk or S3.")
]
WatchlistOption = Annotated[
    str | None,
    Option(metavar="WATCHLIST", help="A YAML file of your targets and their aliases."),
]
EngineOption = Annotated[
    Literal["auto", "local", "ray"] | None,
    Option(help="Work in this process or on Ray. Default: auto, which uses all cores or Ray."),
]
JsonOption = Annotated[bool, Option("--json", help="Print the result as JSON.")]
SeedOption = Annotated[
    int, Option(metavar="N", show_default=False, help="Another seed draws other posts. Default: 0.")
]

# Of the commands that read files of posts
InputsArgument = Annotated[
    list[str],
    Argument(metavar="INPUT...", help="Files of posts, or folders, globs or s3:// addresses."),
]
TextColumnOption = Annotated[
    str | None, Option(metavar="COLUMN", help="The text's column. Default: found by its name.")
]
TimeColumnOption = Annotated[
    str | None, Option(metavar="COLUMN", help="The time's column. Default: found by its name.")
]
IdColumnOption = Annotated[
    str | None, Option(metavar="COLUMN", help="The post id's column. Default: found by its name.")
]
AuthorColumnOption = Annotated[
    str | None, Option(metavar="COLUMN", help="The author's column. Default: found by its name.")
]
DateOrderOption = Annotated[
    DateOrderName | None,
    Option(help="How to read 03/04/2020. Default: as the file's other dates show."),
]
EncodingOption = Annotated[
    str | None,
    Option(
        metavar="NAME",
        callback=_standard_encoding_name,
        help="The input's encoding, such as cp1252. Default: UTF-8, unless the file says.",
    ),
]
InputTimezoneOption = Annotated[
    str | None,
    Option(
        metavar="ZONE",
        callback=_checked_zone,
        help="The zone of the input's times that name none, such as Europe/Paris. Default: UTC.",
    ),
]
DayOption = Annotated[
    date | None,
    Option(
        "--date",
        metavar="DAY",
        parser=_parse_day,
        help="The day of the posts in files that have no times, such as 2020-11-03.",
    ),
]
LanguagesOption = Annotated[
    list[str] | None,
    Option(
        "--language",
        metavar="CODE",
        callback=_language_codes,
        help="Read the posts in this language, such as fr. Repeatable. Default: en.",
    ),
]

# Of `score` and `rescore`
StoreLanguagesOption = Annotated[
    list[str] | None,
    Option(
        "--language",
        metavar="CODE",
        callback=_language_codes,
        help="Score only this language, such as fr. Repeatable. "
        "Default: the store's, or else all that the model reads.",
    ),
]
StoreModelOption = Annotated[
    str | None,
    Option(metavar="BUNDLE", help=f"{MODEL_HELP} Default: the store's, or else `default`."),
]
OnlyWatchlistOption = Annotated[
    bool | None,
    Option("--only-watchlist", help="Score only the watchlist's targets, to save time."),
]
ConfigOption = Annotated[
    str | None, Option(metavar="FILE", help="A YAML file of settings. Options override it.")
]
TimezoneOption = Annotated[
    str | None,
    Option(
        metavar="ZONE",
        help="The days' time zone, such as Europe/Paris. Default: the store's, or else UTC.",
    ),
]
KeepColumnsOption = Annotated[
    list[str] | None,
    Option(
        "--keep-column", metavar="COLUMN", help="Store this column, to split by later. Repeatable."
    ),
]
PrivateGroupsOption = Annotated[
    bool | None,
    Option(
        "--private-groups", help="Also score the private groups of a Telegram account's export."
    ),
]
KeepTextOption = Annotated[
    bool | None, Option("--keep-text", help="Store each post's text, so that reports can quote it.")
]

# Of the commands that ask a store a question
StartOption = Annotated[
    str | None,
    Option(
        "--from",
        metavar="TIME",
        help="The first day or time, such as 2020-10-22T21:00, in the store's time zone. "
        "Default: no limit.",
    ),
]
EndOption = Annotated[
    str | None,
    Option(
        "--to", metavar="TIME", help="The last day, or the time to stop before. Default: no limit."
    ),
]
WhereOption = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMN=VALUE",
        help="Count only the posts with this value, such as platform=youtube. Repeatable.",
    ),
]
WeightOption = Annotated[
    str | None,
    Option(metavar="COLUMN", help="Weigh each post by this kept column of numbers, such as likes."),
]

# Of `predict` and `explain`
TextArgument = Annotated[str, Argument(metavar="TEXT", help="A post's text, in quotes.")]
TextLanguageOption = Annotated[
    str | None, Option(metavar="CODE", help="The text's language, such as fr. Default: detected.")
]
ModelOption = Annotated[
    str, Option(metavar="BUNDLE", show_default=False, help=f"{MODEL_HELP} Default: `default`.")
]


def chosen_columns(**names: str | None) -> dict[str, str]:
    """Return the column that the user named for each field, leaving out the fields with none."""
    return {field: name for field, name in names.items() if name}


def read_options_without_store(
    columns: dict[str, str],
    date_order: DateOrderName | None,
    encoding: str | None,
    input_timezone: str | None = None,
    day: date | None = None,
    languages: Sequence[str] | None = None,
) -> "ReadOptions":
    """Return the options for reading posts in a command that has no store to take them from.

    Without `languages`, only English posts are read.
    """
    from tdsc.readers.columns import ReadOptions

    return ReadOptions(
        columns,
        date_order=date_order,
        languages=tuple(languages or ["en"]),
        encoding=encoding,
        input_timezone=input_timezone,
        day=day,
    )
