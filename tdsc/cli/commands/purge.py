"""The command `tdsc purge`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from tdsc.cli.formatting import first_few
from tdsc.cli.options import EncodingOption, EngineOption, JsonOption, StoreArgument
from tdsc.cli.purge_warnings import (
    OLD_VERSIONS_WARNING,
    possible_retweets_warning,
    rounded_ids_warning,
)
from tdsc.cli.terminal import note, print_json, say
from tdsc.errors import InputError
from tdsc.storage import output_path, storage_path

if TYPE_CHECKING:
    from tdsc.maintenance.purge import Purged
    from tdsc.readers.deletion_notices import Deletions


def purge(
    store: StoreArgument,
    ids: Annotated[
        str,
        Option(
            metavar="FILE",
            help="A list of post ids or links, a table with an id column, or a platform's "
            "deletion notices.",
        ),
    ],
    encoding: EncodingOption = None,
    engine: EngineOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove posts and their retweets from a store, for good.

    Later runs keep them out, and this cannot be undone. Where it is unclear which post an id means,
    it removes none and says so.

    Example: tdsc purge my-store --ids deleted.txt
    """
    from tdsc.config.scoring import EngineConfig
    from tdsc.engines.choice import engine_for_store
    from tdsc.maintenance.purge import purge_posts
    from tdsc.readers.deletion_notices import read_deletions

    deletions = read_deletions(storage_path(ids), encoding)
    folder = output_path(store)
    with engine_for_store(EngineConfig(engine=engine or "auto"), folder) as chosen_engine:
        purged = purge_posts(folder, deletions.ids, deletions.notices, chosen_engine.map)
    _note_what_was_not_removed(deletions, purged)
    listed_ids = deletions.ids | {post_id for _, post_id in deletions.notices}
    if as_json:
        print_json({"ids": len(listed_ids), "posts_removed": purged.posts, "days": purged.days})
    else:
        say(f"Ids listed      {len(listed_ids):,}")
        say(f"Posts removed   {purged.posts:,}")
        say(f"Days rewritten  {purged.days:,}")
    for post_id, posts in sorted(purged.shared.items()):
        note(f"Not removed: the id {post_id}, which may mean {', '.join(posts)}")
    _fail_if_ids_were_unusable(ids, deletions, purged)


def _note_what_was_not_removed(deletions: "Deletions", purged: "Purged") -> None:
    """Tell of ids that no stored post has, and of posts that may still be in the store."""
    if deletions.posts:
        note(
            f"Not removed: {deletions.posts:,} records of the file are whole posts, and not "
            "deletion notices. To purge those, list only their ids."
        )
    if purged.unmet:
        note(f"Ids that are not in the store, and that later runs keep out: {len(purged.unmet):,}")
    if purged.unknown_labels:
        note(
            f"No stored post has the id {first_few(purged.unknown_labels)}. Such ids may "
            "be row numbers, which any file can use, so later posts with them are not kept out."
        )
    if purged.doubts.retweets:
        note(possible_retweets_warning(purged.doubts.retweets))
    if purged.old_versions_remain:
        note(OLD_VERSIONS_WARNING)


def _fail_if_ids_were_unusable(ids_file: str, deletions: "Deletions", purged: "Purged") -> None:
    """Raise an InputError if the file of ids had a broken line, or an id that cannot be matched.

    That is an id that several posts have had, or one that has lost digits in the file or the store.
    """
    from tdsc.readers.formats.rows import place
    from tdsc.readers.rounded_ids import all_look_rounded

    if deletions.broken:
        line, cause, _, sheet = deletions.broken[0]
        raise InputError(
            f"{ids_file}, {place(line, sheet)}: {cause}. Broken lines: {len(deletions.broken):,}. "
            "The other ids are purged; mend these lines and run this again."
        )
    if purged.shared:
        raise InputError(
            f"{ids_file}: different posts have had the id {first_few(sorted(purged.shared))}, so "
            "nothing was removed for it. Any other ids are purged. List the posts that you mean "
            "by the longer ids printed above, and run this again."
        )
    not_in_store = sorted(deletions.ids.intersection(purged.unmet))
    if not_in_store and all_look_rounded(deletions.ids, by_spreadsheet=True):
        raise InputError(
            f"{ids_file}: no post has the id {first_few(not_in_store)}, and a spreadsheet seems "
            "to have rounded these ids to 15 digits. Export the ids again, and keep them as text."
        )
    if purged.doubts.rounded:
        raise InputError(rounded_ids_warning(purged.doubts.rounded))
