"""Warnings that a purge may have left posts behind.

`purge` prints them, and so does `score`, which purges for the deletion notices in its input.
"""

from tdsc.cli.formatting import first_few

OLD_VERSIONS_WARNING = (
    "This S3 bucket keeps old versions of its files, and the purged posts remain in those. "
    "Delete the store's noncurrent versions, or give the bucket a lifecycle rule that does."
)


def rounded_ids_warning(posts: list[str]) -> str:
    """Return the warning for stored posts whose rounded ids may be those of purged posts."""
    return (
        f"{first_few(posts)}: left in the store. Their ids had lost digits, so tdsc cannot know "
        "whether they are among the purged posts. Score an export with whole ids, which removes "
        "those that are, or purge them by the ids written here."
    )


def possible_retweets_warning(posts: list[str]) -> str:
    """Return the warning for stored posts that may be retweets of a purged post."""
    return (
        f"{first_few(posts)}: left in the store. tdsc cannot know whether they are retweets of a "
        "purged post. For that it needs the id of the post that they retweet, or that post's "
        "whole text and its author's handle. To remove them, purge the ids written here. If the "
        "store was upgraded or mended, `tdsc rescore` reads them again and leaves out those that "
        "are such retweets."
    )
