"""Trains the multilingual recogniser that ships in the package, and scores it on dev data.

python -m tdsc.training.recogniser.multilingual $TDSC_DATA OUTPUT
"""

import json
import random
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase

import torch

from tdsc.corpora.entities import TaggedText, political_split, read_political_names
from tdsc.encoder_download import TOKENIZER, WEIGHTS, PublishedEncoder
from tdsc.evaluation.entities import entity_scores
from tdsc.features.tokens import text_key
from tdsc.mentions.encoder_tagger import EncoderTagger
from tdsc.mentions.token_encoder import TokenEncoder
from tdsc.models.quantised import input_sizes, quantise
from tdsc.training.recogniser.augmentation import proper_nouns_of, swap_hashtags, vary_tweet
from tdsc.training.recogniser.encoder_learner import EncodedPost, EncoderLearner, encode
from tdsc.training.recogniser.loop import SEED, SPACY_PIPELINE, fit
from tdsc.training.recogniser.tweets import with_countries_as_places

LANGUAGES = ("en", "es", "fr", "de", "it", "pt")
ENCODER = PublishedEncoder(
    "FacebookAI/xlm-roberta-base",
    "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    {
        WEIGHTS: "6fd4797bc397c3b8b55d6bb5740366b57e6a3ce91c04c77f22aafc0c128e6feb",
        TOKENIZER: "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c",
    },
)
ARCHITECTURE = {
    "model_type": "xlm-roberta",
    "num_hidden_layers": 4,  # the lowest of its 12
    "num_attention_heads": 12,
    "hidden_size": 768,
    "intermediate_size": 3072,
    "max_position_embeddings": 514,
    "layer_norm_eps": 1e-5,
    "pad_token_id": 1,
}
VARIED_COPIES = 2
"""How many times each post is learnt with other names, beside once as it was written."""
MOST_POSTS_IN_A_COPY = 2500  # of one language, so that English does not outweigh the rest
POSTS_TO_CALIBRATE = 300
SHARE_OF_ACRONYMS_INVENTED = 0.2
EPOCHS = 5
LEARNING_RATE = 0.002


def main(data: Path, output: Path) -> None:
    """Train the recogniser on the corpora under `data`, and save it with its dev F1 to `output`."""
    torch.set_num_threads(1)
    by_language = [read_training_posts(data, language) for language in LANGUAGES]
    posts = list(varied_copies(by_language, proper_nouns_of(SPACY_PIPELINE)))
    recogniser = train_multilingual_recogniser(posts, TokenEncoder(ENCODER, ARCHITECTURE))
    output.mkdir(parents=True, exist_ok=True)
    recogniser.save(output)
    scores = {language: dev_f1(recogniser, data, language) for language in LANGUAGES}
    (output / "dev_f1.json").write_text(json.dumps(scores, indent=2) + "\n")
    print("F1 on the dev splits:", scores, file=sys.stderr)


def train_multilingual_recogniser(
    posts: list[TaggedText], encoder: TokenEncoder, epochs: int = EPOCHS
) -> EncoderTagger:
    """Round the encoder to int8, in place, and train a recogniser on its states of the posts."""
    rng = random.Random(SEED)
    torch.manual_seed(SEED)
    sample = rng.sample(posts, min(len(posts), POSTS_TO_CALIBRATE))
    sizes = input_sizes(encoder, lambda: encode(encoder, sample))
    quantise(encoder, sizes)
    learner = EncoderLearner(encode(encoder, sample))
    encoded = encode(encoder, posts)

    def shuffled() -> list[EncodedPost]:
        return rng.sample(encoded, len(encoded))

    fit(learner, shuffled, len(encoded), epochs, LEARNING_RATE)
    return learner.as_tagger(encoder, sizes)


def read_training_posts(data: Path, language: str) -> list[TaggedText]:
    """Read a language's model-labelled training posts, without any that is in its dev or test file.

    A word that is not marked counts as no name, or every German noun could pass for one.
    """
    train, dev, test = (
        read_political_names(data, political_split(language, split))
        for split in ("train", "dev", "test")
    )
    held_out = {text_key(post.text) for post in dev + test}
    kept = [post for post in train if text_key(post.text) not in held_out]
    return [post._replace(unmarked_types=()) for post in with_countries_as_places(kept)]


def varied_copies(
    by_language: Sequence[list[TaggedText]], proper_nouns: list[str]
) -> Iterator[TaggedText]:
    """Yield each language's posts as they are, and `VARIED_COPIES` times with other names in them.

    `proper_nouns` are the words from which people's names are invented.
    """
    rng = random.Random(SEED)
    for posts in by_language:
        names = _distinct_names(posts)
        acronym_count = round(SHARE_OF_ACRONYMS_INVENTED * len(names["organization"]))
        names["organization"] += [_invent_acronym(rng) for _ in range(acronym_count)]
        count = min(len(posts), MOST_POSTS_IN_A_COPY)
        yield from rng.sample(posts, count)
        for _ in range(VARIED_COPIES):
            for post in rng.sample(posts, count):
                yield vary_tweet(swap_hashtags(post, names, rng), names, proper_nouns, rng)


def _distinct_names(posts: list[TaggedText]) -> dict[str, list[str]]:
    """List each type's names that are not hashtags, once each, so that rare ones count as much."""
    names: dict[str, set[str]] = {}
    for text, entities, _ in posts:
        for start, end, entity_type in entities:
            if not text.endswith("#", 0, start):
                names.setdefault(entity_type, set()).add(text[start:end])
    return {entity_type: sorted(of_type) for entity_type, of_type in names.items()}


def _invent_acronym(rng: random.Random) -> str:
    """Return two to four letters that could be a party's, written as KPL, Kpl or kpl."""
    letters = "".join(rng.choices(ascii_uppercase, k=rng.randint(2, 4)))
    return rng.choices([letters, letters.title(), letters.lower()], (0.8, 0.1, 0.1))[0]


def dev_f1(recogniser: EncoderTagger, data: Path, language: str) -> float:
    """Return the F1 on the people, organisations and places in a language's dev file."""
    posts = read_political_names(data, political_split(language, "dev"))
    gold = [[name for name in post.entities if name.type != "topic"] for post in posts]
    return round(entity_scores(gold, recogniser([post.text for post in posts]))["f1"], 3)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
