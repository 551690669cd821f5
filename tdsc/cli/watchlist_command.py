"""`tdsc watchlist`: drafts a watchlist from posts, or checks one against them."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tdsc.cli.options import Column, Encoding, Inputs, Order, chosen_columns
from tdsc.cli.progress import Advance, progress_bar
from tdsc.cli.terminal import note, print_table, say
from tdsc.errors import InputError
from tdsc.storage import StoragePath, output_path, storage_path

if TYPE_CHECKING:
    from tdsc.mentions.drafting.review import Review
    from tdsc.readers.counts import ReadCounts
    from tdsc.readers.sources import Source
    from tdsc.records import Post

NAMES_SHOWN = 8


def watchlist(
    inputs: Inputs,
    targets: Annotated[
        str | None, Option(metavar="WATCHLIST", help="Check this one instead of drafting one.")
    ] = None,
    output: Annotated[
        str | None, Option(metavar="FILE.yaml", help="Create the draft, or a mended copy, here.")
    ] = None,
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Order = None,
    encoding: Encoding = None,
) -> None:
    """Draft a watchlist from the names in posts, or check one against them."""
    file = None if output is None else _new_watchlist_at(output)

    from tdsc.mentions.drafting.as_yaml import as_yaml
    from tdsc.mentions.drafting.review import check_watchlist, draft_watchlist
    from tdsc.mentions.recognisers import load_recogniser
    from tdsc.readers.columns import ReadOptions
    from tdsc.readers.counts import ReadCounts
    from tdsc.readers.input_files import sources_in
    from tdsc.scoring.setup import read_watchlist
    from tdsc.scoring.worker import loading_models

    columns = chosen_columns(text=text_column, time=time_column, id=id_column, author=author_column)
    options = ReadOptions(columns, date_order=date_order, languages=("en",), encoding=encoding)
    sources, counts = sources_in(inputs, options), ReadCounts()
    listed = read_watchlist(storage_path(targets)) if targets else None
    with progress_bar("Reading posts") as advance:
        with loading_models():
            recogniser = load_recogniser("default")

        def finding(done: float) -> None:
            advance(done, "Finding names")

        chunks = _posts_in(sources, counts, advance)
        if listed:
            review = check_watchlist(listed, chunks, recogniser, finding)
        else:
            review = draft_watchlist(chunks, recogniser, finding)
    _note_what_was_read(counts, review)
    if listed:
        _print_review(review)
    elif not review.entries:
        raise InputError("No name is in two posts, so there is no draft. Give more posts.")
    if file:
        _new_watchlist_at(str(file)).write(as_yaml(review).encode())
        say(f"Wrote {output}. Read it through, and give it to `tdsc score` as --targets.")
    elif not listed:
        sys.stdout.buffer.write(as_yaml(review).encode())


def _new_watchlist_at(name: str) -> StoragePath:
    if not name.lower().endswith((".yaml", ".yml")):
        raise InputError(f"{name}: a watchlist is a YAML file. End --output with .yaml.")
    if (file := output_path(name)).is_file() or file.names():
        raise InputError(f"{name}: this exists, and may hold your edits. Choose another --output.")
    return file


def _posts_in(
    sources: "list[Source]", counts: "ReadCounts", advance: Advance
) -> "Iterator[list[Post]]":
    from tdsc.readers.chunks import read_chunks

    size = max(sum(source.file.size for source in sources), 1)
    for chunk in read_chunks(sources):
        counts.add(chunk.counts)
        advance(counts.bytes_read / size, f"{counts.posts_read:,} posts read")
        yield chunk.posts


def _note_what_was_read(counts: "ReadCounts", review: "Review") -> None:
    faults = [f"{name}: {cause}." for name, cause in counts.set_aside.items()]
    dropped = ", ".join(f"{count:,} {reason}" for reason, count in counts.skipped.most_common())
    in_brackets = f" (dropped: {dropped})" if dropped else ""
    if not review.counted:
        cause = f"No post could be used{in_brackets}. Give English posts."
        raise InputError(faults[0] if faults else cause)
    for fault in faults:
        note(f"Warning: `tdsc score` would set aside {fault}")
    note(f"Posts read: {counts.posts_read:,}{in_brackets}")
    if not review.is_whole:
        note(f"Names were looked for in a random {review.sampled:,} of them.")


def _print_review(review: "Review") -> None:
    from tdsc.mentions.drafting.as_yaml import listed

    rows: list[list[str]] = []
    for target, posts, by_alias, _ in review.entries:
        rows.append([target.name, "", f"{posts:,}"])
        if target.aliases:
            names = sorted([target.name, *target.aliases], key=lambda name: -by_alias[name])
            rows += (["", name, f"{by_alias[name]:,}"] for name in names)
    print_table(["target", "alias", "posts"], rows, words=2)
    findings = {
        "Aliases that never match": [
            ", ".join(x for x in target.aliases if not by_alias[x]) if posts else "all its names"
            for target, posts, by_alias, _ in review.entries
        ],
        "Likely aliases that are missing": [
            listed(entry.advice.missing, NAMES_SHOWN) for entry in review.entries
        ],
        "Likely namesakes that count for a target": [
            listed(entry.advice.namesakes, NAMES_SHOWN) for entry in review.entries
        ],
    }
    for heading, found in findings.items():
        say()
        say(heading if any(found) else f"{heading}: none")
        for entry, names_found in zip(review.entries, found, strict=True):
            if names_found:
                say(f"  {entry.target.name}: {names_found}")
    if review.unlisted:
        say()
        say(f"Much named, and not on the list: {listed(review.unlisted, NAMES_SHOWN)}")
