"""Writes a drafted or checked watchlist as YAML to edit, with its counts in comments."""

from collections.abc import Iterator
from math import inf

import yaml

from tdsc.mentions.drafting.counted_names import CountedName
from tdsc.mentions.drafting.draft_or_check import Review, ReviewedTarget

HASHTAGS_SHOWN = 5
COMMENT_COLUMN = 40


def as_yaml(review: Review) -> str:
    """Return the text of a watchlist file, with the advised aliases and exclusions added."""
    lines = [
        "# A watchlist for `tdsc score --targets`.",
        "# tdsc guessed which names belong together, so check each entry before you use it.",
        '# Names under "aliases" count as the target. Names under "exclude" do not.',
        f"# The counts come from {_posts(review.counted)}.",
        "targets:",
    ]
    for entry in review.entries:
        lines += [*_lines_of_target(entry), ""]
    return "\n".join(lines)


def listed(names: list[CountedName], most: int) -> str:
    """Return the first `most` names with their counts, as in "Ana (9), Ben (4) and 3 more"."""
    shown = ", ".join(f"{name.written} ({name.posts:,})" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def _lines_of_target(entry: ReviewedTarget) -> Iterator[str]:
    """Yield the lines of one target's entry, with comments on its counts and its hashtags."""
    target, posts, by_alias, advice = entry
    counts = f"in {_posts(posts)}, {by_alias[target.name]:,} of them by this name"
    yield _with_comment(f"  - name: {_quoted(target.name)}", counts)
    yield f"    type: {_quoted(target.type)}"
    for key, comments in _commented_lists(entry).items():
        if comments:
            yield f"    {key}:"
            for name, comment in comments.items():
                yield _with_comment(f"      - {_quoted(name)}", comment)
    if advice.hashtags:
        yield f"    # Hashtags that already count: {listed(advice.hashtags, HASHTAGS_SHOWN)}"
    if advice.doubtful:
        yield f"    # Similar hashtags that do not count: {listed(advice.doubtful, HASHTAGS_SHOWN)}"
        yield "    # If one of those means this target, add it to the aliases, in quotes."


def _commented_lists(entry: ReviewedTarget) -> dict[str, dict[str, str]]:
    """Return a target's aliases, exclusions and accounts, each with its YAML comment or "".

    A comment gives the number of posts, and says if tdsc added the name.
    """
    target, _, by_alias, advice = entry
    most_used_first = sorted(target.aliases, key=lambda alias: -by_alias[alias])
    aliases = {alias: f"in {_posts(by_alias[alias])}" for alias in most_used_first}
    exclude = {name.written: f"in {_posts(name.posts)}" for name in advice.excluded}
    for name in target.exclude:
        exclude.setdefault(name, "")
    return {
        "aliases": aliases | _marked_as_added(advice.missing),
        "exclude": exclude | _marked_as_added(advice.namesakes),
        "accounts": dict.fromkeys(target.accounts, ""),
    }


def _marked_as_added(names: list[CountedName]) -> dict[str, str]:
    """Return each name with a comment that says that it was not on the user's list."""
    return {name.written: f"added by tdsc; in about {_posts(name.posts)}" for name in names}


def _posts(count: int) -> str:
    """Return a count in words, as in "1 post" or "1,527 posts"."""
    return "1 post" if count == 1 else f"{count:,} posts"


def _quoted(text: str) -> str:
    """Return the text as a YAML string in double quotes, on one line."""
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=inf).strip()


def _with_comment(line: str, comment: str) -> str:
    """Return the line with the comment, if there is one, aligned at its end."""
    return f"{line:<{COMMENT_COLUMN}}  # {comment}" if comment else line
