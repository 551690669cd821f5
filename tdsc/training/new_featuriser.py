"""Builds the featuriser of a new model: its vocabulary and word vectors, or its tokeniser."""

from collections import Counter
from collections.abc import Sequence
from copy import copy

import numpy as np

from tdsc.bundle.locate import SHIPPED_BUNDLES
from tdsc.config import TrainConfig
from tdsc.config.training import FeaturesConfig
from tdsc.corpora.paths import locate
from tdsc.features.dependency_trees import Parser
from tdsc.features.featuriser import Featuriser
from tdsc.features.hiding import NameHider
from tdsc.features.spelling import Speller
from tdsc.features.token_table import token_table
from tdsc.features.vocabulary import (
    NO_WORDS,
    Vocabulary,
    build_vocabulary,
    count_words,
    with_lexicon,
)
from tdsc.features.word_pieces import PieceTokeniser
from tdsc.features.word_vectors import WordVectors, read_spacy_vectors, read_text_vectors
from tdsc.files import local_path
from tdsc.models.registry import MODELS
from tdsc.records import Passage
from tdsc.training.examples import MarkedText
from tdsc.training.splits import Splits

VECTOR_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".zip")
"""A `features.vectors` that ends in one of these is a file, and any other is a spaCy pipeline.

Packed and binary files cannot be read, and are listed so that their refusal says why.
"""


def build_featuriser(
    config: TrainConfig,
    splits: Splits,
    marked: list[MarkedText],
    encoder: str | None,
    languages: Sequence[str] = (),
) -> Featuriser:
    """Build the featuriser, which turns texts into inputs, for a model that is trained afresh.

    It has the tokeniser of the pretrained `encoder`, or else a vocabulary of the training texts. It
    also has a dependency parser, and a step that hides names, if the model needs those.
    """
    model_kind = MODELS[config.model.name]
    features = config.features
    parse_cache = local_path(features.parse_cache) if features.parse_cache else None
    parser = Parser.named(features.parser, parse_cache) if model_kind.parser else None
    hider = _build_name_hider(marked, languages) if model_kind.hides_names else None
    if encoder:
        tokeniser = PieceTokeniser.named(encoder, getattr(config.model, "revision", None))
        return Featuriser(NO_WORDS, features.max_tokens, parser, tokeniser, hider)
    if hider:
        vocabulary = _vocabulary_without_names(features, hider, marked, splits.passages)
        return Featuriser(vocabulary, features.max_tokens, hider=hider)
    counts = count_words(row.text for rows in (splits.train, splits.passages) for row in rows)
    vectors = _read_word_vectors(features, counts)
    vocabulary = build_vocabulary(counts, vectors, features.vocabulary_size)
    if model_kind.lexicon:
        vocabulary = with_lexicon(vocabulary)
    return Featuriser(vocabulary, features.max_tokens, parser)


def featuriser_to_fine_tune(
    start: Featuriser, marked: list[MarkedText], languages: Sequence[str]
) -> Featuriser:
    """Return a copy of the featuriser of a model that is to be trained further.

    If the model is to read new languages, it learns their slogan words and their words in hashtags.
    """
    featuriser = copy(start)
    if isinstance(start.hider, NameHider) and not start.hider.speller.knows_slogans_of(languages):
        featuriser.hider = _build_name_hider(marked, languages)
    return featuriser


def _build_name_hider(marked: list[MarkedText], languages: Sequence[str]) -> NameHider:
    """Build the step that hides the names in a post from the model, and splits its hashtags.

    Hashtags are split into the words that the training texts have outside names.
    """
    texts, spans = [post.text for post in marked], [post.spans for post in marked]
    without_words = NameHider(Speller.learned_from(Counter()))
    counts = without_words.hide(token_table(texts), texts, spans).word_counts()
    return NameHider(Speller.learned_from(counts, languages))


def _vocabulary_without_names(
    features: FeaturesConfig, hider: NameHider, marked: list[MarkedText], passages: list[Passage]
) -> Vocabulary:
    """Build the vocabulary of a model that hides names, without words that are mostly in names.

    Such a word is then unknown to the model, and so cannot sway it where a name is not found.
    """
    texts, spans = hider.respell([post.text for post in marked], [post.spans for post in marked])
    table = token_table(texts)
    outside_names = hider.hide(table, texts, spans).word_counts()
    mostly_in_names = {
        word
        for word, count in table.word_counts().items()
        if count > 2 * outside_names[word] and word.isalpha()
    }
    counts = outside_names + count_words(passage.text for passage in passages)
    vectors = _read_word_vectors(features, counts)
    return build_vocabulary(counts, vectors, features.vocabulary_size, hidden=mostly_in_names)


def _read_word_vectors(features: FeaturesConfig, counts: Counter[str]) -> WordVectors:
    """Read the vectors that `features.vectors` names: a file's, spaCy's or the `fast` model's.

    Of a file, only the most frequent words are kept, and those of the training texts, in `counts`.
    """
    if features.vectors.lower().endswith(VECTOR_FILE_SUFFIXES):
        path = locate(features.vectors, "a file of word vectors")
        return read_text_vectors(path, 2 * features.vocabulary_size, counts)
    if features.vectors != "default":
        return read_spacy_vectors(features.vectors)
    vocabulary = Featuriser.of_bundle(SHIPPED_BUNDLES["fast"], features.max_tokens).vocabulary
    return WordVectors(vocabulary.words, vocabulary.vectors(np.arange(len(vocabulary.words))))
