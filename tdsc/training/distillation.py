"""Distillation (Hinton et al. 2015): a teacher labels the mentions in unlabelled posts.

Posts are labelled in shards. A shard's labels are kept under a hash of the teacher, the posts and
the shard's number, so no shard is labelled twice. The teacher's members take the shards in turn,
so a student averages over them as an ensemble would, at the cost of one member.
"""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from tdsc.bundle.bundle import Bundle
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.hub import is_on_hub
from tdsc.bundle.locate import locate_bundle
from tdsc.bundle.manifest import verify_bundle
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config.training import TeacherConfig
from tdsc.corpora.paths import locate_all
from tdsc.corpora.unlabelled import TEXT_COLUMNS, read_texts
from tdsc.errors import InputError
from tdsc.features.tokens import text_key
from tdsc.files import fingerprint, sha256
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.readers.languages import language_of
from tdsc.records import LABELS, TargetSpan
from tdsc.storage import StoragePath, storage_path
from tdsc.text import without_surrogates
from tdsc.training.examples import MarkedText
from tdsc.training.splits import Splits

POSTS_IN_A_SHARD = 500

MIN_LABELS_OF_A_TOPIC = 2
"""How often the training files must label a topic for it to be marked in the teacher's posts."""
MAX_TOPICS_IN_A_POST = 2

_TextWithSpans = tuple[str, list[TargetSpan]]


class Shard(NamedTuple):
    """Some posts for a teacher model to label in one task.

    `teacher` is that model's path or address. `turn` is the shard's number, which picks the member
    of its ensemble that labels the shard. `labels` is the file to write the probabilities to.
    """

    teacher: str
    turn: int
    texts: Sequence[str]
    spans: Sequence[Sequence[TargetSpan]]
    labels: StoragePath


LabelShards = Callable[[list[Shard]], None]
"""Calls `label_shard` on each shard, in this process or on workers."""


def label_with_teacher(
    config: TeacherConfig, splits: Splits, partial: StoragePath, label_shards: LabelShards
) -> tuple[list[MarkedText], list[dict[str, Any]]]:
    """Have a teacher model label the posts in `config.posts`, for a new model to learn from.

    Return the labelled posts, and a record of each source for the bundle's data.json. Labels are
    saved shard by shard in `config.labels`, or else in the run's working folder, `partial`.
    `label_shards` is called on only the shards that are not saved yet.
    """
    teacher = locate_bundle(config.bundle)
    with teacher.on_disk() as folder:
        digest = verify_bundle(folder, str(teacher))
    address = config.bundle if is_on_hub(config.bundle) else str(teacher)
    labels = storage_path(config.labels) if config.labels else partial / "labels"
    shards: dict[str, list[Shard]] = {}
    dropped = dict.fromkeys(config.posts, 0)
    topics = _frequent_topics(splits)
    for name, max_posts in config.posts.items():
        posts = _with_mentions(_candidate_texts(name, splits.held_out, dropped), topics)
        shards[name] = []
        for turn, posts_of_shard in enumerate(_in_shards(islice(posts, max_posts))):
            texts, spans = zip(*posts_of_shard, strict=True)
            path = labels / f"{fingerprint([digest, turn, texts, spans])}.safetensors"
            shards[name].append(Shard(address, turn, texts, spans, path))
        if not shards[name]:
            raise InputError(f"{name}: no English post that names a target. Check teacher.posts.")
    missing = [shard for shard in chain(*shards.values()) if not shard.labels.is_file()]
    if missing:
        label_shards(missing)
    marked = {
        name: [post for shard in shards_of_source for post in _read_labelled_posts(shard)]
        for name, shards_of_source in shards.items()
    }
    fingerprints = [_source_record(name, marked[name], dropped[name], digest) for name in marked]
    return list(chain(*marked.values())), fingerprints


def label_shard(shard: Shard, device: str = "cpu") -> None:
    """Have one member of the teacher model score a shard of posts, and save its probabilities."""
    bundle = _load_teacher(shard.teacher)
    teacher = bundle.ensemble
    mixed_precision = bundle.config.training.mixed_precision
    member = teacher.members[shard.turn % len(teacher.members)]
    alone = Ensemble(teacher.featuriser, [member], teacher.temperature).to(device, mixed_precision)
    shares = alone.probabilities(shard.texts, shard.spans)
    shard.labels.write(safetensors.numpy.save({"shares": shares}))


def label_here(shards: list[Shard]) -> None:
    """Have the teacher model label the shards of posts one after another, in this process."""
    for shard in shards:
        label_shard(shard)


@lru_cache(maxsize=1)
def _load_teacher(teacher: str) -> Bundle:
    """Load the teacher's bundle, which a worker then keeps from one shard to the next."""
    return load_bundle(teacher)


def _candidate_texts(name: str, held_out: set[str], dropped: dict[str, int]) -> Iterator[str]:
    """Yield the distinct English texts of a file or folder, in a fixed random order.

    A larger sample therefore extends a smaller one. Dev and test texts are left out, and counted
    in `dropped[name]`.
    """
    texts = map(without_surrogates, chain.from_iterable(map(read_texts, locate_all(name))))
    shuffled = sorted(texts, key=lambda text: zlib.crc32(text.encode()))
    if not shuffled:
        raise InputError(
            f"{name}: no text was found. Put it in a column named one of: "
            f"{', '.join(TEXT_COLUMNS)}."
        )
    seen = set()
    for text in shuffled:
        key = text_key(text)
        if key in held_out:
            dropped[name] += 1
        elif key not in seen and language_of({}, text, ["en"]) in ("en", None):
            seen.add(key)
            yield text


def _frequent_topics(splits: Splits) -> re.Pattern[str]:
    """Return a pattern that matches the topics which the training files label repeatedly.

    It finds topics in the posts that a teacher model is to label, as a recogniser finds only names.
    """
    counts = Counter(
        example.text[slice(*example.spans[0])].lower()
        for examples in splits.train_by_file.values()
        for example in examples
        if example.kind == "topic"
    )
    topics = [topic for topic, count in counts.items() if count >= MIN_LABELS_OF_A_TOPIC]
    longest_first = sorted(topics, key=len, reverse=True)
    any_topic = "|".join(map(re.escape, longest_first)) or "(?!)"  # which matches nothing
    return re.compile(rf"(?<![\w@#/.])(?:{any_topic})(?!\w)", re.IGNORECASE)


def _with_mentions(texts: Iterator[str], topics: re.Pattern[str]) -> Iterator[_TextWithSpans]:
    """Yield each text that has a name in it, with the spans of its names and of a few topics.

    A post that names only @handles is skipped, as it is mostly a reply and teaches little.
    """
    recogniser = load_recogniser("default")
    while batch := list(islice(texts, POSTS_IN_A_SHARD)):
        for text, found in zip(batch, find_mentions(batch, recogniser), strict=True):
            if any(mention.target_type != "handle" for mention in found):
                named_topics = (
                    TargetSpan(*match.span(), "topic")
                    for match in topics.finditer(text)
                    if not any(
                        name.start < match.end() and match.start() < name.end for name in found
                    )
                )
                names = [mention.span_to_read for mention in found]
                yield text, [*names, *islice(named_topics, MAX_TOPICS_IN_A_POST)]


def _in_shards(posts: Iterator[_TextWithSpans]) -> Iterator[list[_TextWithSpans]]:
    """Yield the posts in lists of `POSTS_IN_A_SHARD`, of which the last may be shorter."""
    while shard := list(islice(posts, POSTS_IN_A_SHARD)):
        yield shard


def _read_labelled_posts(shard: Shard) -> Iterator[MarkedText]:
    """Return the shard's posts with the probabilities that the teacher has written for them."""
    shares = safetensors.numpy.load(shard.labels.read())["shares"]
    bounds = np.cumsum(list(map(len, shard.spans)))
    return map(MarkedText, shard.texts, shard.spans, np.split(shares, bounds[:-1]))


def _source_record(
    name: str, marked: list[MarkedText], dropped: int, teacher: str
) -> dict[str, Any]:
    """Return the entry of the bundle's data.json for a file or folder that a teacher has labelled.

    It has the source's hash, its counts of labels, how many texts were dropped for being in dev or
    test data, and the teacher model's fingerprint.
    """
    labels = np.concatenate([post.shares for post in marked]).argmax(axis=1)
    return {
        "file": name,
        "sha256": fingerprint(list(map(sha256, locate_all(name)))),
        "split": "model-labelled",
        **{label: int((labels == index).sum()) for index, label in enumerate(LABELS)},
        "dropped_as_held_out": dropped,
        "teacher": teacher,
    }
