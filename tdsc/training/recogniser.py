"""Trains the entity recogniser that ships in the package.

python -m tdsc.training.recogniser $TDSC_DATA OUTPUT
"""

import json
import random
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic_loss
from torch.nn.functional import cross_entropy

from tdsc.corpora.entities import SPLITS, TaggedText, read_entities, read_political_names
from tdsc.evaluation.entities import entity_scores
from tdsc.features.pretrained import WordVectors, read_spacy_vectors, spacy_spellings
from tdsc.features.token_table import TokenTable, token_table
from tdsc.features.tokens import text_key
from tdsc.features.vocabulary import Vocabulary, build_vocabulary, count_words
from tdsc.mentions import tagger
from tdsc.mentions.tagger import LONGEST_NAME, TYPES, WIDTH, Tagger
from tdsc.records import Entity

VECTORS, WORDS = "en_core_web_lg", 90_000
SEED, EPOCHS, BATCH_SIZE, LEARNING_RATE = 0, 16, 48, 0.006
NAMES_SWAPPED, NAMES_INVENTED, SURNAMES_UNKNOWN, WORDS_FORGOTTEN = 0.3, 0.5, 0.25, 0.03
LEAN_TOWARD_ACTORS = 1.0
"""In logits. A person who is taken for a place or a topic would not be read as others are."""


class Learner(nn.Module):
    """The network behind a layer that shrinks published vectors, which is folded into `codes`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = vocabulary.words
        self.ids = {word: index for index, word in enumerate(self.words)}
        self.vectors = torch.from_numpy(vocabulary.vectors(np.arange(len(self.words))))
        self.shrink = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(self.vectors.shape[1], 128), nn.GELU(), nn.Linear(128, WIDTH)
        )
        self.network = tagger.Network()
        for embedding in self.network.endings, self.network.settings:
            nn.init.normal_(embedding.weight, std=0.05)
        nn.init.constant_(self.network.head.bias, -1)  # few spans are names

    def loss(self, tweets: Sequence[TaggedText]) -> Tensor:
        table = token_table([tweet.text for tweet in tweets])
        features = tagger.features_of(table, self.ids)
        words, endings, settings, _, rows = map(torch.from_numpy, features)
        is_kept = torch.rand(len(words)) > WORDS_FORGOTTEN
        distinct, tokens = (words * is_kept).unique(return_inverse=True)
        vectors = self.shrink(self.vectors[distinct]).index_select(0, tokens)
        scores, type_scores = tagger.span_scores(
            self.network(vectors, endings, settings, rows), features
        )
        firsts, pasts = table.locate([[name[:2] for name in tweet.entities] for tweet in tweets])
        types = np.array([name.type for tweet in tweets for name in tweet.entities], dtype=str)
        fits = (firsts < pasts) & (pasts - firsts <= LONGEST_NAME)
        firsts, lasts, types = firsts[fits], pasts[fits] - 1, types[fits]
        # A topic teaches only its type, for a user who gives the span and not what it is.
        type_numbers = [TYPES.index("other" if kind == "topic" else kind) for kind in types]
        of_types = cross_entropy(
            type_scores[firsts] + type_scores[lasts],
            torch.tensor(type_numbers, dtype=torch.int64),
            reduction="sum",
        )
        firsts, lasts = firsts[types != "topic"], lasts[types != "topic"]
        is_name, is_allowed = torch.zeros_like(scores), scores.isfinite()
        is_name[lasts - firsts, firsts] = 1
        in_doubt = is_allowed & _may_be_unmarked(table, tweets, firsts, lasts)
        is_sure = is_allowed & ~in_doubt
        of_spans = logistic_loss(scores[is_sure], is_name[is_sure], reduction="sum")
        # A span in doubt is wrong only as a name of a type that its corpus always marks.
        extents, starts = in_doubt.nonzero().T
        type_chances = (type_scores[starts] + type_scores[starts + extents]).softmax(dim=1)
        as_marked_type = (type_chances * _marked_types(table, tweets)[starts]).sum(dim=1)
        of_spans -= torch.log1p(-0.999 * scores[in_doubt].sigmoid() * as_marked_type).sum()
        return (of_spans + of_types / 2) / len(tweets)

    @torch.no_grad()
    def as_tagger(self) -> Tagger:
        codes = self.shrink.eval()(self.vectors) * tagger.STEPS_OF_A_WORD
        codes = codes.round().clamp(-127, 127).to(torch.int8)
        weights = {name: tensor.clone() for name, tensor in self.network.state_dict().items()}
        for actor in ("person", "organization"):  # a span's type adds the scores of both its ends
            weights["head.bias"][TYPES.index(actor) - len(TYPES)] += LEAN_TOWARD_ACTORS / 2
        return Tagger(self.words, codes, weights)


def _marked_types(table: TokenTable, tweets: Sequence[TaggedText]) -> Tensor:
    """For each token and type, whether the token's corpus marks every name of that type."""
    by_tweet = [[kind not in tweet.unmarked_types for kind in TYPES] for tweet in tweets]
    return torch.from_numpy(np.repeat(by_tweet, np.diff(table.bounds), axis=0))


def _may_be_unmarked(
    table: TokenTable, tweets: Sequence[TaggedText], firsts: np.ndarray, lasts: np.ndarray
) -> Tensor:
    """Where some types are not marked: the spans with a capital at each end that touch no mark."""
    is_free = np.repeat([bool(tweet.unmarked_types) for tweet in tweets], np.diff(table.bounds))
    for first, last in zip(firsts, lasts, strict=True):
        is_free[first : last + 1] = False
    has_capital = np.array([word[0].isupper() for word in table.spellings])[table.entries]
    spans, all_free = [], has_capital
    for extent in range(LONGEST_NAME):
        all_free = all_free & np.roll(is_free, -extent)
        spans.append(all_free & np.roll(has_capital, -extent))
    return torch.from_numpy(np.stack(spans))


def train_recogniser(
    train: list[TaggedText], vectors: WordVectors, proper_nouns: list[str], epochs: int = EPOCHS
) -> Tagger:
    rng = random.Random(SEED)
    torch.manual_seed(SEED)
    counts = count_words(tweet.text for tweet in train)
    learner = Learner(build_vocabulary(counts, vectors, WORDS))
    names = defaultdict(list)
    for text, entities, _ in train:
        for start, end, kind in entities:
            names[kind].append(text[start:end])
    starts = range(0, len(train), BATCH_SIZE)
    optimizer = torch.optim.AdamW(learner.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, LEARNING_RATE, epochs * len(starts), pct_start=0.1
    )
    for _ in range(epochs):
        varied = [
            _varied(tweet, names, proper_nouns, rng) for tweet in rng.sample(train, len(train))
        ]
        for start in starts:
            optimizer.zero_grad()
            learner.loss(varied[start : start + BATCH_SIZE]).backward()
            optimizer.step()
            schedule.step()
    return learner.as_tagger()


def _varied(
    tweet: TaggedText, names: dict[str, list[str]], proper_nouns: list[str], rng: random.Random
) -> TaggedText:
    """Now and then another name of the same type, an invented one, and another case."""
    text, entities, read = "", [], 0
    for start, end, kind in tweet.entities:
        text += tweet.text[read:start]
        name, is_tagged = tweet.text[start:end], text.endswith("#")
        if rng.random() < NAMES_SWAPPED and not is_tagged:
            name = rng.choice(names[kind])
        if rng.random() < NAMES_INVENTED and not is_tagged and kind == "person" and name.istitle():
            name = _invented(name, proper_nouns, rng)
        entities.append(Entity(len(text), len(text) + len(name), kind))
        text, read = text + name, end
    text += tweet.text[read:]
    [recased] = rng.choices([text, text.lower(), text.upper()], [0.92, 0.05, 0.03])
    return tweet._replace(text=recased if len(recased) == len(text) else text, entities=entities)


def _invented(name: str, proper_nouns: list[str], rng: random.Random) -> str:
    """Tomorrow's candidates are in no corpus, so any proper noun has to pass for a person."""
    *given, _ = name.split(" ")
    given = [rng.choice(proper_nouns) if rng.random() < NAMES_INVENTED else word for word in given]
    surname = rng.choice(proper_nouns)
    if rng.random() < SURNAMES_UNKNOWN:
        surname = rng.choice(proper_nouns)[:3] + surname[-4:].lower()
    return " ".join([*given, surname])


def _proper_nouns() -> list[str]:
    """Words that are far more common with a capital."""
    spellings, _ = spacy_spellings(VECTORS)
    ranks = {spelling: rank for rank, spelling in enumerate(spellings)}
    return [
        word
        for word, rank in ranks.items()
        if word.istitle() and word.isalpha() and word[3:]
        if 3 * rank < ranks.get(word.lower(), len(ranks))
    ]


def _training_tweets(data: Path) -> list[TaggedText]:
    held_out = {
        text_key(tweet.text)
        for split in ("dev", "test")
        for tweet in chain(*_corpora(data, split).values())
    }
    tweets = chain(*_corpora(data, "train").values())
    return _with_countries_as_places(
        [tweet for tweet in tweets if tweet.text and text_key(tweet.text) not in held_out]
    )


def _with_countries_as_places(tweets: list[TaggedText]) -> list[TaggedText]:
    """Retype as a place each organisation whose name is often a place's.

    The corpora call China an organisation in "China lied", but a target should keep one type.
    """
    counts = Counter(
        (text[start:end].lower(), kind) for text, names, _ in tweets for start, end, kind in names
    )

    def retyped(text: str, name: Entity) -> Entity:
        spelling = text[name.start : name.end].lower()
        is_place = counts[spelling, "place"] >= max(3, counts[spelling, "organization"] / 4)
        return name._replace(type="place") if is_place and name.type == "organization" else name

    return [
        tweet._replace(entities=[retyped(tweet.text, name) for name in tweet.entities])
        for tweet in tweets
    ]


def _corpora(data: Path, split: str) -> dict[str, list[TaggedText]]:
    by_people = {corpus: read_entities(data, corpus, split) for corpus in SPLITS}
    return by_people | {file: read_political_names(data, file) for file in (split, f"{split}-2")}


def main(data: Path, output: Path) -> None:
    torch.set_num_threads(1)
    vectors = read_spacy_vectors(VECTORS)
    recogniser = train_recogniser(_training_tweets(data), vectors, _proper_nouns())
    dev_f1 = {}
    for corpus in SPLITS:
        texts, gold, _ = zip(*read_entities(data, corpus, "dev"), strict=True)
        dev_f1[corpus] = entity_scores(gold, recogniser(texts))["f1"]
    output.mkdir(parents=True, exist_ok=True)
    recogniser.save(output)
    (output / "dev_f1.json").write_text(json.dumps(dev_f1, indent=2) + "\n")
    print(f"Mean F1 on the dev splits: {fmean(dev_f1.values()):.3f}", file=sys.stderr)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
