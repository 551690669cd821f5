"""Reads the posts for `tdsc watchlist`, in their own languages, and reviews their names."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple

from tdsc.cli.progress import ShowProgress, progress_bar
from tdsc.cli.terminal import note
from tdsc.config.watchlist import Watchlist
from tdsc.engines.machine import usable_cores, workers_that_fit
from tdsc.engines.process_pool import ProcessPool
from tdsc.mentions.drafting.alias_counting import AliasCounts, count_and_sample
from tdsc.mentions.drafting.draft_or_check import Review, check_watchlist, draft_watchlist
from tdsc.mentions.drafting.post_sample import POSTS_SAMPLED, PostSample
from tdsc.mentions.drafting.workers import Workers
from tdsc.mentions.recogniser_choice import recogniser_for
from tdsc.mentions.recognisers import Recogniser, load_recogniser
from tdsc.readers.chunks import read_chunks
from tdsc.readers.languages import language_names
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.records import MULTILINGUAL_LANGUAGES, Entity, Post

MIN_SHARE_IN_OTHER_LANGUAGES = 0.1
"""With fewer such posts, an English draft is not worth making slower and from a smaller sample."""
POSTS_SAMPLED_IN_OTHER_LANGUAGES = 10_000  # their recogniser is some fifty times as slow
MOST_PROCESSES = 4  # each holds torch and a recogniser
BYTES_OF_A_TASK = 1_000_000
"""Files are read in groups of this size. Less input is not worth starting processes for."""
POSTS_WORTH_PROCESSES = 20_000


class Reviewed(NamedTuple):
    """A draft or a check, with the counts of what was read and the languages that were kept."""

    review: Review
    counts: ReadCounts
    languages: Sequence[str]


class _Reading(NamedTuple):
    """The result of one pass over the files. `alias_counts` are there only for a check."""

    sample: PostSample
    counts: ReadCounts
    alias_counts: AliasCounts | None


def review_posts(
    sources_for: Callable[[Sequence[str]], list[Source]],
    languages: Sequence[str] | None,
    to_check: Watchlist | None,
) -> Reviewed:
    """Check a watchlist against the posts, or draft one if none is given.

    `sources_for` gives the files, set to keep some languages. Without `languages`, the English
    posts are read. If that drops many which the multilingual recogniser reads, all are read again.
    """
    kept = languages or ["en"]
    processes = min(workers_that_fit(), MOST_PROCESSES)
    with closing(ProcessPool(processes)) as pool, progress_bar("Reading posts") as show_progress:
        reading = _read(sources_for(kept), kept, to_check, pool, show_progress)
        if not languages and (others := _other_languages(reading.counts)):
            note(
                f"Many posts are in {language_names(others)}, so they are read too, which is "
                "slower. For the English ones alone, add --language en."
            )
            kept = MULTILINGUAL_LANGUAGES
            reading = _read(sources_for(kept), kept, to_check, pool, show_progress)
        name = recogniser_for(kept)
        workers = Workers(
            partial(_recognise, name),
            report_progress=lambda share_done: show_progress(share_done, "Finding names"),
        )
        if name == "default" and len(reading.sample) >= POSTS_WORTH_PROCESSES:
            workers = workers._replace(processes=processes, map=partial(_map_in_pool, pool))
        if reading.alias_counts:
            review = check_watchlist(reading.alias_counts, reading.sample, workers)
        else:
            review = draft_watchlist(reading.sample, workers)
    return Reviewed(review, reading.counts, kept)


def _other_languages(counts: ReadCounts) -> list[str]:
    """Return the main languages of the dropped posts that tdsc could read, if those are many."""
    dropped = {code: counts.other_languages[code] for code in MULTILINGUAL_LANGUAGES}
    if sum(dropped.values()) < max(MIN_SHARE_IN_OTHER_LANGUAGES * counts.posts_read, 1):
        return []
    most = max(dropped.values())
    return [code for code, posts in dropped.items() if posts >= MIN_SHARE_IN_OTHER_LANGUAGES * most]


def _read(
    sources: list[Source],
    languages: Sequence[str],
    to_check: Watchlist | None,
    pool: ProcessPool,
    show_progress: ShowProgress,
) -> _Reading:
    """Sample the files' posts, and count the matches of any watchlist in all of them."""
    name = recogniser_for(languages)
    size = POSTS_SAMPLED if name == "default" else POSTS_SAMPLED_IN_OTHER_LANGUAGES
    sample, counts = PostSample(size), ReadCounts()
    total_bytes = max(sum(source.file.size for source in sources), 1)

    def count(more: ReadCounts) -> None:
        counts.add(more)
        show_progress(counts.bytes_read / total_bytes, f"{counts.posts_read:,} posts read")

    if to_check:
        alias_counts = AliasCounts(to_check, partial(_recognise, name))
        count_and_sample(_posts_in(sources, count), alias_counts, sample)
        return _Reading(sample, counts, alias_counts)
    groups = list(_groups_of_files(sources))
    if len(groups) == 1:
        return _Reading(PostSample.of(_posts_in(sources, count), size), counts, None)
    for part, more in _map_in_pool(pool, partial(_sample_of, size=size), groups):
        sample.merge(part)
        count(more)
    return _Reading(sample, counts, None)


def _map_in_pool(
    pool: ProcessPool, function: Callable[[Any], Any], items: Iterable[Any]
) -> Iterator[Any]:
    """Yield the function's result for each item in order, and keep none that has been yielded."""
    calls = deque(pool.submit(function, item) for item in items)
    while calls:
        yield calls.popleft().result()


def _groups_of_files(sources: list[Source]) -> Iterator[list[Source]]:
    """Yield the files in groups that are worth a task each."""
    group: list[Source] = []
    size = 0
    for source in sources:
        if size >= BYTES_OF_A_TASK:
            yield group
            group, size = [], 0
        group.append(source)
        size += source.file.size
    yield group


def _sample_of(sources: list[Source], size: int) -> tuple[PostSample, ReadCounts]:
    """Read some files, and return a sample of their posts and the counts of what was read."""
    counts = ReadCounts()
    return PostSample.of(_posts_in(sources, counts.add), size), counts


def _posts_in(sources: list[Source], count: Callable[[ReadCounts], None]) -> Iterator[list[Post]]:
    """Yield the files' posts chunk by chunk, and pass each chunk's counts to `count`."""
    for chunk in read_chunks(sources):
        count(chunk.counts)
        yield chunk.posts


def _recognise(name: str, texts: Sequence[str]) -> list[list[Entity]]:
    """Find the texts' entities with a shipped recogniser, which a process loads at first need."""
    return _loaded_recogniser(name)(texts) if texts else []


@cache
def _loaded_recogniser(name: str) -> Recogniser:
    """Load a shipped recogniser. The multilingual one works in one process, so on all cores."""
    import torch

    from tdsc.scoring.chunk_worker import loading_models

    with loading_models():
        recogniser = load_recogniser(name)
    if name != "default":
        torch.set_num_threads(usable_cores())
    return recogniser
