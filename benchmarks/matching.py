"""The recall and precision of small watchlists, on model-labelled posts in five languages.

    python benchmarks/matching.py $TDSC_DATA/model-labelled/*/test.jsonl.gz

A file's watchlist is its ten most labelled people and organisations, each by one name and with no
alias. A labelled span is to be found if it holds that name in any form, unless it is a handle. A
match is right if it overlaps the span of any person or organisation. `--recogniser` names the one
that decides for ordinary words in lower case, and `--show` prints the mistakes.
"""

import argparse
import gzip
import json
import re
from collections import Counter
from pathlib import Path

from tdsc.config.watchlist import Target, Watchlist
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.target_names import fold
from tdsc.mentions.watchlist_matcher import WatchlistMatcher

TARGETS = 10
LONGEST_ACRONYM = 3


def letters_of(text: str) -> str:
    return re.sub(r"[\W_]", "", fold(text))


def holds(span: str, name: str) -> bool:
    """Return whether a labelled span has the name. An acronym must be a word, or have its case."""
    if len(name) > LONGEST_ACRONYM:
        return letters_of(name) in letters_of(span)
    return fold(name) in re.findall(r"[a-z]+", fold(span)) or (span[0] == "#" and name in span)


def actors(post: dict) -> list[dict]:
    return [
        span
        for span in post["targets"]
        if span["type"] in ("person", "organization") and span["text"][0] != "@"
    ]


def watchlist_for(posts: list[dict]) -> Watchlist:
    """Return the commonest names with a capital. Of Merkel and Merkels, the shorter stays."""
    counts = Counter((span["text"], span["type"]) for post in posts for span in actors(post))
    chosen: dict[str, str] = {}
    for (name, entity_type), _ in counts.most_common():
        if name[0].isupper() and not any(holds(name, other) for other in chosen):
            chosen = {other: kind for other, kind in chosen.items() if not holds(other, name)}
            chosen[name] = entity_type
        if len(chosen) == TARGETS:
            break
    return Watchlist(targets=[Target(name=name, type=kind) for name, kind in chosen.items()])


def measure(file: Path, recogniser, show: bool) -> None:
    with gzip.open(file, "rt") as lines:
        posts = list(map(json.loads, lines))
    matcher = WatchlistMatcher(watchlist_for(posts))

    def where_it_decides(texts: list[str]) -> list[list]:
        """Run the slow recogniser only on the texts with an ordinary word that may be a name."""
        return [recogniser([text])[0] if matcher.find(text, ())[1] else [] for text in texts]

    posts_found = find_mentions([post["text"] for post in posts], where_it_decides, matcher)
    counts = Counter[str]()
    for post, mentions in zip(posts, posts_found, strict=True):
        matches = [mention for mention in mentions if mention.target in matcher.targets]
        for span in actors(post):
            on_span = {x.target for x in matches if x.start < span["end"] and span["start"] < x.end}
            for name in (name for name in matcher.targets if holds(span["text"], name)):
                counts.update(labelled=1, found=name in on_span)
                if show and name not in on_span:
                    print("  missed", name, around(post["text"], span["start"], span["end"]))
        for start, end, *_ in matches:
            is_right = any(start < span["end"] and span["start"] < end for span in actors(post))
            counts.update(matches=1, right=is_right)
            if show and not is_right:
                print("  wrong", around(post["text"], start, end))
    shares = counts["found"] / counts["labelled"], counts["right"] / counts["matches"]
    print(file.parent.name, counts["labelled"], *(f"{share:.1%}" for share in shares), sep=" | ")


def around(text: str, start: int, end: int) -> str:
    return repr(f"{text[max(start - 20, 0) : start]}<{text[start:end]}>{text[end : end + 20]}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--recogniser", default="multilingual", help="or none")
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    if options.recogniser == "none":
        chosen_recogniser = lambda texts: [[] for _ in texts]  # noqa: E731
    else:
        chosen_recogniser = load_recogniser(options.recogniser)
    print("language | labelled spans | recall | precision")
    for path in options.files:
        measure(path, chosen_recogniser, options.show)
