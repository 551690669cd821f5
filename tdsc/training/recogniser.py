"""Trains the small spaCy entity pipeline that ships in the package.

python -m tdsc.training.recogniser configs/recogniser.cfg $TDSC_DATA OUTPUT
"""

from __future__ import annotations

import json
import random
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tdsc.corpora.entities import SPLITS, TaggedText, read_entities
from tdsc.evaluation.entities import entity_scores
from tdsc.features.pretrained import read_spacy_vectors
from tdsc.records import Entity

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.training import Example
    from spacy.vectors import Vectors

VECTORS = "en_core_web_lg"
VECTOR_WORDS, VECTOR_ROWS, VECTOR_WIDTH = 120_000, 8_000, 96
BATCH_SIZE = 32


def train_recogniser(config: Path, data: Path, output: Path) -> None:
    """Train on the train splits, and keep the epoch with the best mean F1 on the dev splits."""
    from spacy.util import fix_random_seed, load_config, load_model_from_config, minibatch

    nlp = load_model_from_config(load_config(config), auto_fill=True)
    settings = nlp.config.interpolate()["training"]
    fix_random_seed(settings["seed"])
    _split_tweet_punctuation(nlp)
    nlp.vocab.vectors = _small_vectors(settings["seed"])
    untrained_strings = list(nlp.vocab.strings)

    dev = {corpus: read_entities(data, corpus, "dev") for corpus in SPLITS}
    train = _training_tweets(data)
    optimizer = nlp.initialize(lambda: [_example(nlp, tweet) for tweet in train])
    best = 0.0
    for epoch in range(1, settings["max_epochs"] + 1):
        random.shuffle(train)
        for batch in minibatch(train, BATCH_SIZE):
            examples = [_example(nlp, _vary(tweet)) for tweet in batch]
            nlp.update(examples, sgd=optimizer, drop=settings["dropout"])
        with nlp.use_params(optimizer.averages):
            f1 = {corpus: _f1(nlp, tweets) for corpus, tweets in dev.items()}
            if sum(f1.values()) > best:
                best = sum(f1.values())
                nlp.meta.update(name="tdsc_tweets", performance={"epoch": epoch, "dev_f1": f1})
                nlp.to_disk(output)
        print(f"epoch {epoch}:", *(f"{name} {f1[name]:.3f}" for name in f1), file=sys.stderr)
    _mend_saved_vocab(output / "vocab", untrained_strings)


def _mend_saved_vocab(folder: Path, strings: list[str]) -> None:
    from spacy.attrs import LOWER
    from spacy.strings import StringStore

    # spaCy saves every word that it has met, links and handles too. The model needs only hashes.
    StringStore(strings).to_disk(folder / "strings.json")
    # It reads, but does not save, that vectors go by lower case. Without this no name has one.
    (folder / "vectors.cfg").write_text(json.dumps({"mode": "default", "attr": int(LOWER)}))


def _training_tweets(data: Path) -> list[TaggedText]:
    held_out = {
        tweet.text
        for corpus in SPLITS
        for split in ("dev", "test")
        for tweet in read_entities(data, corpus, split)
    }
    tweets = (tweet for corpus in SPLITS for tweet in read_entities(data, corpus, "train"))
    return [tweet for tweet in tweets if tweet.text and tweet.text not in held_out]


def _split_tweet_punctuation(nlp: Language) -> None:
    """Split ".@name", "#one#two" and "wow!Name", which spaCy's English keeps whole."""
    from spacy.util import compile_infix_regex, compile_prefix_regex

    prefixes = [*(nlp.Defaults.prefixes or ()), r"[.\-](?=[@#])"]
    infixes = [*(nlp.Defaults.infixes or ()), r"[#!?;“”\"()|]"]
    nlp.tokenizer.prefix_search = compile_prefix_regex(prefixes).search
    nlp.tokenizer.infix_finditer = compile_infix_regex(infixes).finditer


def _small_vectors(seed: int) -> Vectors:
    """Shrink the vectors from 400 MB to 5: fewer dimensions, and near words share a row."""
    from sklearn.cluster import MiniBatchKMeans
    from sklearn.decomposition import PCA
    from spacy.strings import hash_string
    from spacy.vectors import Vectors

    words, table = read_spacy_vectors(VECTORS)
    reduced = PCA(VECTOR_WIDTH, random_state=seed).fit_transform(table[:VECTOR_WORDS])
    clusters = MiniBatchKMeans(
        VECTOR_ROWS, init=reduced[:VECTOR_ROWS], batch_size=8192, max_iter=5, random_state=seed
    ).fit(reduced, sample_weight=1 / np.sqrt(np.arange(VECTOR_WORDS) + 1000))
    vectors = Vectors(data=clusters.cluster_centers_.astype(np.float32), attr="LOWER")
    for word, row in zip(words, clusters.labels_, strict=False):
        vectors.add(hash_string(word), row=int(row))
    return vectors


def _vary(tweet: TaggedText) -> TaggedText:
    """Now and then change the case or add line breaks, which the corpora have lost."""
    text, chance = tweet.text, random.random()
    if chance < 0.05:
        text = text.lower()
    elif chance < 0.08:
        text = text.upper()
    elif chance < 0.25:
        text = re.sub(r"(?<=\w{4}[.!?:]) ", "\n", text)
    return tweet._replace(text=text) if len(text) == len(tweet.text) else tweet


def _example(nlp: Language, tweet: TaggedText) -> Example:
    from spacy.training import Example
    from spacy.util import filter_spans

    doc = nlp.make_doc(tweet.text)
    gold = doc.copy()
    spans = (gold.char_span(*entity, alignment_mode="expand") for entity in tweet.entities)
    gold.set_ents(filter_spans(span for span in spans if span))
    return Example(doc, gold)


def _f1(nlp: Language, tweets: list[TaggedText]) -> float:
    found = (
        [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
        for doc in nlp.pipe(tweet.text for tweet in tweets)
    )
    return entity_scores((tweet.entities for tweet in tweets), found)["f1"]


if __name__ == "__main__":
    train_recogniser(*map(Path, sys.argv[1:]))
