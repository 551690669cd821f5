"""Distillation (Hinton et al. 2015): a teacher labels the mentions in unlabelled posts.

Posts are labelled in shards, each kept under the hash of what decides it, so no shard is labelled
twice. The teacher's members take shards in turn: a student averages over them as an ensemble
would, at the cost of one.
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

from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.folder import Bundle, load_bundle
from tdsc.bundle.hub import is_on_hub
from tdsc.bundle.manifest import locate_bundle, verify_bundle
from tdsc.config.training import TeacherConfig
from tdsc.corpora import locate_all
from tdsc.corpora.unlabelled import TEXT, read_texts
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

FEWEST_LABELS_OF_A_TOPIC, MOST_TOPICS_IN_A_POST = 2, 2

Post = tuple[str, list[TargetSpan]]


class Shard(NamedTuple):
    teacher: str
    turn: int
    texts: Sequence[str]
    spans: Sequence[Sequence[TargetSpan]]
    labels: StoragePath


LabelShards = Callable[[list[Shard]], None]
"""Calls `label_shard` on each, wherever it likes."""


def label_with_teacher(
    config: TeacherConfig, splits: Splits, partial: StoragePath, label_shards: LabelShards
) -> tuple[list[MarkedText], list[dict[str, Any]]]:
    """The labelled posts, and a fingerprint for each entry of `config.posts`."""
    teacher = locate_bundle(config.bundle)
    with teacher.on_disk() as folder:
        digest = verify_bundle(folder, str(teacher))
    address = config.bundle if is_on_hub(config.bundle) else str(teacher)
    labels = storage_path(config.labels) if config.labels else partial / "labels"
    shards: dict[str, list[Shard]] = {}
    dropped = dict.fromkeys(config.posts, 0)
    topics = _frequent_topics(splits)
    for name, most in config.posts.items():
        posts = _with_mentions(_candidates(name, splits.held_out, dropped), topics)
        shards[name] = []
        for turn, some in enumerate(_in_shards(islice(posts, most))):
            texts, spans = zip(*some, strict=True)
            path = labels / f"{fingerprint([digest, turn, texts, spans])}.safetensors"
            shards[name].append(Shard(address, turn, texts, spans, path))
        if not shards[name]:
            raise InputError(f"{name}: no English post that names a target. Check teacher.posts.")
    if missing := [shard for shard in chain(*shards.values()) if not shard.labels.is_file()]:
        label_shards(missing)
    marked = {name: list(chain(*map(_read, own))) for name, own in shards.items()}
    fingerprints = [_fingerprint(name, marked[name], dropped[name], digest) for name in marked]
    return list(chain(*marked.values())), fingerprints


def label_shard(shard: Shard, device: str = "cpu") -> None:
    bundle = _load(shard.teacher)
    teacher, mixed_precision = bundle.ensemble, bundle.config.training.mixed_precision
    member = teacher.members[shard.turn % len(teacher.members)]
    alone = Ensemble(teacher.featuriser, [member], teacher.temperature).to(device, mixed_precision)
    shares = alone.probabilities(shard.texts, shard.spans)
    shard.labels.write(safetensors.numpy.save({"shares": shares}))


def label_here(shards: list[Shard]) -> None:
    for shard in shards:
        label_shard(shard)


@lru_cache(maxsize=1)
def _load(teacher: str) -> Bundle:
    return load_bundle(teacher)


def _candidates(name: str, held_out: set[str], dropped: dict[str, int]) -> Iterator[str]:
    """Distinct English texts in a fixed random order, so a larger sample extends a smaller."""
    texts = map(without_surrogates, chain.from_iterable(map(read_texts, locate_all(name))))
    if not (shuffled := sorted(texts, key=lambda text: zlib.crc32(text.encode()))):
        raise InputError(f"{name}: no text. Put it in a column named one of: {', '.join(TEXT)}.")
    seen = set()
    for text in shuffled:
        if (key := text_key(text)) in held_out:
            dropped[name] += 1
        elif key not in seen and language_of({}, text, ["en"]) in ("en", None):
            seen.add(key)
            yield text


def _frequent_topics(splits: Splits) -> re.Pattern[str]:
    """Return a pattern for the topics of the training files, as a recogniser finds only names."""
    counts = Counter(
        example.text[slice(*example.spans[0])].lower()
        for examples in splits.train_by_file.values()
        for example in examples
        if example.kind == "topic"
    )
    topics = [topic for topic, count in counts.items() if count >= FEWEST_LABELS_OF_A_TOPIC]
    longest_first = "|".join(map(re.escape, sorted(topics, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![\w@#/.])(?:{longest_first})(?!\w)", re.IGNORECASE)


def _with_mentions(texts: Iterator[str], topics: re.Pattern[str]) -> Iterator[Post]:
    """Mark names and topics. A post with handles alone is mostly a reply, and teaches little."""
    recogniser = load_recogniser("default")
    while some := list(islice(texts, POSTS_IN_A_SHARD)):
        for text, found in zip(some, find_mentions(some, recogniser), strict=True):
            if any(mention.target_type != "handle" for mention in found):
                named_topics = (
                    TargetSpan(*match.span(), "topic")
                    for match in topics.finditer(text)
                    if not any(
                        name.start < match.end() and match.start() < name.end for name in found
                    )
                )
                names = [mention.span_to_read for mention in found]
                yield text, [*names, *islice(named_topics, MOST_TOPICS_IN_A_POST)]


def _in_shards(posts: Iterator[Post]) -> Iterator[list[Post]]:
    return iter(lambda: list(islice(posts, POSTS_IN_A_SHARD)), [])


def _read(shard: Shard) -> Iterator[MarkedText]:
    shares = safetensors.numpy.load(shard.labels.read())["shares"]
    bounds = np.cumsum(list(map(len, shard.spans)))
    return map(MarkedText, shard.texts, shard.spans, np.split(shares, bounds[:-1]))


def _fingerprint(name: str, marked: list[MarkedText], dropped: int, teacher: str) -> dict[str, Any]:
    labels = np.concatenate([post.shares for post in marked]).argmax(axis=1)
    return {
        "file": name,
        "sha256": fingerprint(list(map(sha256, locate_all(name)))),
        "split": "model-labelled",
        **{label: int((labels == index).sum()) for index, label in enumerate(LABELS)},
        "dropped_as_held_out": dropped,
        "teacher": teacher,
    }
