"""The counts of the records in some stretch of the input, by what became of them."""

from collections import Counter

from pydantic import BaseModel

from tdsc.readers.skipped import Skipped


class RecordCounts(BaseModel):
    """How many records were read, and which of them were skipped."""

    posts_read: int = 0
    """The records that were meant to be posts, the skipped ones included."""
    notices: int = 0
    """The records that were not meant to be posts, such as errors and deletions."""
    skipped: Counter[str] = Counter()
    """The number of skipped posts for each reason."""
    other_languages: Counter[str] = Counter()
    """The posts that were skipped as `other_language`, by the code of their language."""

    def skip(self, why: Skipped) -> None:
        """Count one post as read, and as skipped for this reason."""
        self.posts_read += 1
        self.skipped[why.reason] += 1
        if why.reason == "other_language":
            self.other_languages[why.found] += 1
