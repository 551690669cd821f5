"""Writes a reviewed watchlist as YAML to edit, with its counts in comments."""

from collections.abc import Iterator
from math import inf

import yaml

from tdsc.mentions.drafting.grouping import Name
from tdsc.mentions.drafting.review import Review, ReviewedTarget

HASHTAGS_SHOWN, COMMENT_COLUMN = 5, 40


def as_yaml(review: Review) -> str:
    lines = [
        "# A watchlist for `tdsc score --targets`. Rules grouped these names, so read it through.",
        f"# The numbers count posts, out of {review.counted:,}.",
        "targets:",
    ]
    for entry in review.entries:
        lines += [*_lines_of(entry), ""]
    return "\n".join(lines)


def _lines_of(entry: ReviewedTarget) -> Iterator[str]:
    target, posts, by_alias, advice = entry
    own = f"{posts:,} in all, {by_alias[target.name]:,} by this name"
    yield _with_comment(f"  - name: {_quoted(target.name)}", own)
    yield f"    type: {_quoted(target.type)}"
    aliases = sorted(target.aliases, key=lambda alias: -by_alias[alias])
    excluded = {name.written: f"{name.posts:,}" for name in advice.excluded}
    lists = {
        "aliases": {x: f"{by_alias[x]:,}" for x in aliases} | _added(advice.missing),
        "exclude": excluded | {x: "" for x in target.exclude if x not in excluded},
        "accounts": dict.fromkeys(target.accounts, ""),
    }
    lists["exclude"] |= _added(advice.namesakes)
    for key, comments in lists.items():
        if comments:
            yield f"    {key}:"
            yield from (_with_comment(f"      - {_quoted(x)}", comments[x]) for x in comments)
    for words, hashtags in ("Also found in", advice.hashtags), ("Not found in", advice.doubtful):
        if hashtags:
            yield f"    # {words} {listed(hashtags, HASHTAGS_SHOWN)}"


def listed(names: list[Name], most: int) -> str:
    shown = ", ".join(f"{name.written} ({name.posts:,})" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def _added(names: list[Name]) -> dict[str, str]:
    return {name.written: f"added, about {name.posts:,}" for name in names}


def _quoted(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=inf).strip()


def _with_comment(line: str, comment: str) -> str:
    return f"{line:<{COMMENT_COLUMN}}  # {comment}" if comment else line
