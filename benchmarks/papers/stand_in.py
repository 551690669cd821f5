"""A stand-in for the unpublished Election2, by its recipe, from model-labelled posts of 2016."""

import gzip
import json
import random
from collections.abc import Iterable
from typing import Any

from benchmarks.papers.runs import BUILD
from tdsc.corpora.paths import locate
from tdsc.features.tokens import text_key
from tdsc.storage import storage_path

TRAIN, TEST, LATER_ELECTION = (
    BUILD / "election2-stand-in" / f"{split}.jsonl" for split in ("train", "test", "2024")
)
TEST_SHARE = 0.25

Post = dict[str, Any]


def select(posts: Iterable[Post]) -> list[Post]:
    """Of distinct posts, all with several names and at most as many with one, in random order."""
    named = without_topics({text_key(post["text"]): post for post in posts}.values())
    several = [post for post in named if len(post["targets"]) > 1]
    single = [post for post in named if len(post["targets"]) == 1]
    rng = random.Random(0)
    chosen = several + rng.sample(single, min(len(several), len(single)))
    return rng.sample(chosen, len(chosen))


def without_topics(posts: Iterable[Post]) -> list[Post]:
    """The recipe's targets are named entities."""
    names = ((post, [x for x in post["targets"] if x["type"] != "topic"]) for post in posts)
    return [post | {"targets": targets} for post, targets in names if targets]


def read(split: str) -> list[Post]:
    file = locate(f"$TDSC_DATA/model-labelled/{split}.jsonl.gz")
    return list(map(json.loads, gzip.decompress(file.read_bytes()).splitlines()))


def write() -> None:
    posts = select(post for post in read("train") + read("dev") if post["pool"] == "us2016")
    cut = round(TEST_SHARE * len(posts))
    files = {LATER_ELECTION: without_topics(read("test")), TEST: posts[:cut], TRAIN: posts[cut:]}
    for path, own in files.items():
        storage_path(path).write("".join(f"{json.dumps(post)}\n" for post in own).encode())
