"""The counts, warnings and notes that a scoring run reports when it ends."""

from dataclasses import dataclass, replace
from typing import Any, Self

from tdsc.identity.doubtful_purges import Doubts
from tdsc.readers.read_counts import ReadCounts
from tdsc.store.history.run_log import Status


@dataclass(frozen=True)
class Summary:
    """What one scoring run did.

    Attributes:
        counts: The records that were read, and those that were dropped, by reason.
        files_read: The number of files that were new or had changed.
        files_seen: The number of files that the store had already, and that were not read again.
        files_with_other_flags: The names of those that were first read with other column or date
            flags.
        posts_scored: The number of posts that were added to the store.
        posts_removed: The number of stored posts that a deletion notice took out.
        posts_given_to_model: The number of posts whose scores were computed in this run.
        posts_reused: The number of posts that took their scores from an interrupted run.
        chunks_reused: The number of that run's chunks that gave such scores.
        mentions: The number of mentions that were added to the store.
        days: The days of the posts that were read, in order.
        top_targets: The rows of `target_sentiment` on the last of those days, for the watchlist's
            targets and the most talked about others.
        warnings: The ways in which the input was unlike the usual.
        new_rules_on: The first day that, because of this run, is read under other rules than the
            day before it. A series may shift there.
        languages: The languages that the run scored. Empty stands for all.
        model_languages: The languages that the model reads, if it says.
        languages_not_read: The languages that the settings ask for and the model cannot read.
        doubts: The posts and files that may match a purge, but whose rounded ids or incomplete
            retweets leave that unsure.
        old_versions_remain: Whether the removed posts live on in a bucket that keeps old versions.
    """

    counts: ReadCounts
    files_read: int
    files_seen: int
    files_with_other_flags: list[str]
    posts_scored: int
    posts_removed: int
    posts_given_to_model: int
    posts_reused: int
    chunks_reused: int
    mentions: int
    days: list[str]
    seconds: float
    top_targets: list[dict[str, Any]]
    status: Status | None
    warnings: list[str]
    new_rules_on: str | None
    languages: list[str]
    model_languages: list[str]
    languages_not_read: list[str]
    doubts: Doubts
    old_versions_remain: bool
    model_name: str | None
    model_fingerprint: str

    @property
    def posts_per_second(self) -> float:
        return self.counts.posts_read / self.seconds

    def followed_by(self, other: Self) -> Self:
        """Return this summary with the counts of a second pass added, as `tdsc rescore` needs.

        The top targets are those of the pass that reached the later day.
        """
        counts = self.counts.model_copy(deep=True)
        counts.add(other.counts)
        other_is_later = max(other.days, default="") >= max(self.days, default="")
        return replace(
            self,
            counts=counts,
            posts_scored=self.posts_scored + other.posts_scored,
            posts_given_to_model=self.posts_given_to_model + other.posts_given_to_model,
            posts_reused=self.posts_reused + other.posts_reused,
            chunks_reused=self.chunks_reused + other.chunks_reused,
            mentions=self.mentions + other.mentions,
            days=sorted({*self.days, *other.days}),
            seconds=self.seconds + other.seconds,
            top_targets=other.top_targets if other_is_later else self.top_targets,
        )
