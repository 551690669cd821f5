"""Prepares what the members of a config's model learn from, and in which stages."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from tdsc.bundle.ensemble import Ensemble, indexed_batches
from tdsc.bundle.manifest import SHIPPED_BUNDLES
from tdsc.config import TrainConfig
from tdsc.config.training import (
    AdaptedEncoderConfig,
    CompactEncoderConfig,
    DataConfig,
    FeaturesConfig,
    PostTrainedConfig,
)
from tdsc.corpora import locate, read_examples
from tdsc.encoders import is_folder
from tdsc.errors import InputError
from tdsc.evaluation.sentiment import EvalSet
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.hiding import NameHider
from tdsc.features.pieces import PieceTokeniser
from tdsc.features.pretrained import WordVectors, read_spacy_vectors, read_text_vectors
from tdsc.features.spelling import Speller
from tdsc.features.syntax import Parser
from tdsc.features.token_table import token_table
from tdsc.features.tokens import text_key
from tdsc.features.vocabulary import (
    NO_WORDS,
    Vocabulary,
    build_vocabulary,
    count_words,
    with_lexicon,
)
from tdsc.files import local_path
from tdsc.models import MODELS, trainable_weights
from tdsc.models.encoder import published_weights
from tdsc.models.papers.bert_pt import post_trained_weights
from tdsc.records import Example, Passage
from tdsc.training.checkpoint import Stage, Weights
from tdsc.training.contrast import invent, invent_about, join_some, pair
from tdsc.training.examples import (
    LabelledWindow,
    MarkedText,
    by_example,
    class_lacking,
    marked_texts,
    passage_windows,
    target_windows,
    with_countries_as_places,
    with_other_names,
)
from tdsc.training.pruning import pruned_weights
from tdsc.training.retention import class_scarce, with_retention
from tdsc.training.splits import Splits
from tdsc.training.topics import plain_topics, swap_topics

POSTS_IN_A_SAMPLE = 800
VECTOR_FILES = (".txt", ".vec", ".bin", ".gz", ".zip")
"""Packed and binary files are among them so that they are refused for what they are."""


@dataclass(frozen=True)
class TrainingData:
    """All that a member needs in order to train. It holds no test data, and needs no spaCy."""

    config: TrainConfig
    featuriser: Featuriser
    targets: list[LabelledWindow]
    passages: list[LabelledWindow]
    dev: EvalSet | None
    lacking: dict[str, int]
    """The class that a file lacks, by the file's name."""
    encoder_weights: Weights | None
    first_weights: list[Weights]
    """Of the members of a bundle to start from, if there is one."""

    @property
    def stages(self) -> list[tuple[int, Stage]]:
        """The number and stage of each epoch."""
        kind = MODELS[self.config.model.name]
        epochs = self.config.training.epochs * kind.has_epochs
        begins_with_passages = kind.passages in ("first", "throughout")
        stages: list[tuple[int, Stage]] = [(0, "passages")] if begins_with_passages else []
        stages += [(number, "targets") for number in range(1, epochs + 1)]
        return [*stages, (epochs + 1, "svm")] if kind.svm else stages


def data_in_use(config: TrainConfig) -> DataConfig:
    """Passages are read only for a model that learns from them."""
    name, data = config.model.name, config.data
    if MODELS[name].svm and not (data.dev or data.dev_share):
        raise InputError(f"{name} tunes its SVM on dev data. Set data.dev or data.dev_share.")
    if config.training.calibrate and not (data.dev or data.dev_share):
        raise InputError("training.calibrate needs dev data. Set data.dev or data.dev_share.")
    if not MODELS[name].passages:
        return data.model_copy(update={"passages": []})
    if not data.passages and MODELS[name].passages != "optional":
        raise InputError(f"{name} also learns from passages. Set data.passages, or use tdgru.")
    return data


def prepare_training_data(
    config: TrainConfig,
    splits: Splits,
    distilled: Sequence[MarkedText] = (),
    start: Ensemble | None = None,
) -> TrainingData:
    """`distilled` are posts that a teacher has labelled, and `start` is a model to go on from."""
    encoder = None if start else getattr(config.model, "encoder", None)
    if encoder and is_folder(encoder):
        encoder = str(local_path(encoder))
        if not Path(encoder).is_dir():
            raise InputError(f"{encoder}: no such folder. Check model.encoder.")
    kind = MODELS[config.model.name]
    lacking = {} if kind.svm else class_lacking(splits, bool(start))
    retained = start if config.data.retention else None
    if retained:
        whole = {
            name: [*examples, *splits.dev.get(name, ())]
            for name, examples in splits.train_by_file.items()
        }
        lacking |= class_scarce(whole, retained)
    marked = marked_texts(
        splits.train,
        kind.hides_names,
        by_example(lacking, splits.train_by_file),
        _offsets(config.data, splits),
    )
    if kind.hides_names:
        marked = with_countries_as_places(marked)
    if kind.hides_names:
        # Marking a name hides it. A model that was trained to read unlabelled names keeps them.
        marks_other_names = not start or start.featuriser.hides_all_names
    else:
        marks_other_names = retained is not None
    if marks_other_names:
        marked = with_other_names(marked)
    if retained:
        marked = with_retention(marked, retained)
    marked = _with_contrasts([*marked, *distilled], config)
    featuriser = start.featuriser if start else _featuriser(config, splits, marked, encoder)
    dev = list(chain.from_iterable(splits.dev.values()))
    targets = target_windows(featuriser, marked)
    weights = None
    if encoder and not isinstance(config.model, AdaptedEncoderConfig):  # which loads its own
        weights = _encoder_weights(encoder, config, splits, featuriser, targets)
    return TrainingData(
        config,
        featuriser,
        targets=targets,
        passages=passage_windows(featuriser, splits.passages),
        dev=EvalSet.of(dev, featuriser, by_example(lacking, splits.dev)) if dev else None,
        lacking=lacking,
        encoder_weights=weights,
        first_weights=[trainable_weights(member) for member in start.members] if start else [],
    )


def sample_batches(featuriser: Featuriser, targets: Sequence[LabelledWindow]) -> Iterator[Batch]:
    """Some of the training posts, from which to measure a network's inner values."""
    windows = [example.window for example in targets[:: 1 + len(targets) // POSTS_IN_A_SAMPLE]]
    return (batch for _, batch in indexed_batches(featuriser, windows))


def _encoder_weights(
    encoder: str,
    config: TrainConfig,
    splits: Splits,
    featuriser: Featuriser,
    targets: list[LabelledWindow],
) -> Weights:
    if isinstance(config.model, PostTrainedConfig):
        return post_trained_weights(encoder, config, reviews(config.model, splits))
    if not isinstance(config.model, CompactEncoderConfig):
        return published_weights(encoder)
    assert featuriser.tokeniser
    sample = sample_batches(featuriser, targets)
    return pruned_weights(encoder, featuriser.tokeniser.architecture, config.model, sample)


def reviews(model: PostTrainedConfig, splits: Splits) -> list[str]:
    """The texts of training and of `model.reviews`, each once, but for dev and test texts."""
    more = (example for name in model.reviews for example in read_examples(locate(name)))
    texts = dict.fromkeys(example.text for example in chain(splits.train, more))
    return [text for text in texts if text_key(text) not in splits.held_out]


def _with_contrasts(marked: list[MarkedText], config: TrainConfig) -> list[MarkedText]:
    rng = np.random.default_rng(config.training.seed)
    data = config.data
    about_topics = []
    if data.invented_topic_posts:
        about_topics = invent_about(plain_topics(marked), data.invented_topic_posts, rng)
    if data.swapped_topics:
        marked = swap_topics(marked, data.swapped_topics, rng)
    joined = join_some(marked, data.joined_share, rng) if data.joined_share else marked
    invented = invent(data.invented_posts, rng)
    return joined + invented + pair(marked, data.paired_posts, rng) + about_topics


def _featuriser(
    config: TrainConfig, splits: Splits, marked: list[MarkedText], encoder: str | None
) -> Featuriser:
    kind, features = MODELS[config.model.name], config.features
    cache = local_path(features.parse_cache) if features.parse_cache else None
    parser = Parser.named(features.parser, cache) if kind.parser else None
    hider = _hider(marked) if kind.hides_names else None
    if encoder:
        tokeniser = PieceTokeniser.named(encoder, getattr(config.model, "revision", None))
        return Featuriser(NO_WORDS, features.max_tokens, parser, tokeniser, hider)
    if hider:
        vocabulary = _vocabulary_without_names(features, hider, marked, splits.passages)
        return Featuriser(vocabulary, features.max_tokens, hider=hider)
    counts = count_words(row.text for rows in (splits.train, splits.passages) for row in rows)
    vocabulary = build_vocabulary(counts, _pretrained(features, counts), features.vocabulary_size)
    return Featuriser(
        with_lexicon(vocabulary) if kind.lexicon else vocabulary, features.max_tokens, parser
    )


def _offsets(data: DataConfig, splits: Splits) -> dict[Example, int]:
    return {
        example: number
        for number, name in enumerate(data.offset_files, start=1)
        for example in splits.train_by_file.get(name, ())
    }


def _hider(marked: list[MarkedText]) -> NameHider:
    """Make the hider, whose speller splits hashtags into the words that stand outside names."""
    texts, spans = [post.text for post in marked], [post.spans for post in marked]
    without_words = NameHider(Speller.learned_from(Counter()))
    counts = without_words.hide(token_table(texts), texts, spans).word_counts()
    return NameHider(Speller.learned_from(counts))


def _vocabulary_without_names(
    features: FeaturesConfig, hider: NameHider, marked: list[MarkedText], passages: list[Passage]
) -> Vocabulary:
    """A word that stands mostly in names is unknown, so it has no say where it is not a mention."""
    texts, spans = hider.respell([post.text for post in marked], [post.spans for post in marked])
    table = token_table(texts)
    seen = hider.hide(table, texts, spans).word_counts()
    names = {word for word, count in table.word_counts().items() if count > 2 * seen[word]}
    names = {word for word in names if word.isalpha()}
    counts = seen + count_words(passage.text for passage in passages)
    vectors = _pretrained(features, counts)
    return build_vocabulary(counts, vectors, features.vocabulary_size, hidden=names)


def _pretrained(features: FeaturesConfig, counts: Counter[str]) -> WordVectors:
    if features.vectors.lower().endswith(VECTOR_FILES):
        path = locate(features.vectors, "a file of word vectors")
        return read_text_vectors(path, 2 * features.vocabulary_size, counts)
    if features.vectors != "default":
        return read_spacy_vectors(features.vectors)
    vocabulary = Featuriser.of_bundle(SHIPPED_BUNDLES["fast"], features.max_tokens).vocabulary
    return WordVectors(vocabulary.words, vocabulary.vectors(np.arange(len(vocabulary.words))))
