"""Gets the weights that a new model's encoder starts from: as published, post-trained or pruned."""

from collections.abc import Iterator, Sequence
from itertools import chain

from tdsc.bundle.batching import indexed_batches
from tdsc.config import TrainConfig
from tdsc.config.models import CompactEncoderConfig, PostTrainedConfig
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import locate
from tdsc.features.batches import Batch
from tdsc.features.featuriser import Featuriser
from tdsc.features.tokens import text_key
from tdsc.models.papers.bert_pt import post_trained_weights
from tdsc.models.published_weights import published_weights
from tdsc.training.checkpoint import Weights
from tdsc.training.examples import LabelledWindow
from tdsc.training.pruning import pruned_weights
from tdsc.training.splits import Splits

MAX_POSTS_IN_A_SAMPLE = 800


def first_encoder_weights(
    encoder: str,
    config: TrainConfig,
    splits: Splits,
    featuriser: Featuriser,
    targets: list[LabelledWindow],
) -> Weights:
    """Return the weights that a new model's encoder starts training from.

    They are the published ones, but post-trained on reviews for `bert-pt`, and pruned for
    `compact-encoder`.
    """
    if isinstance(config.model, PostTrainedConfig):
        return post_trained_weights(encoder, config, reviews(config.model, splits))
    if isinstance(config.model, CompactEncoderConfig):
        assert featuriser.tokeniser
        sample = sample_batches(featuriser, targets)
        return pruned_weights(encoder, featuriser.tokeniser.architecture, config.model, sample)
    return published_weights(encoder)


def sample_batches(featuriser: Featuriser, targets: Sequence[LabelledWindow]) -> Iterator[Batch]:
    """Return batches of an evenly spaced sample of the training posts.

    Pruning and quantising measure a network's inner values on them.
    """
    stride = 1 + len(targets) // MAX_POSTS_IN_A_SAMPLE
    windows = [example.window for example in targets[::stride]]
    return (batch for _, batch in indexed_batches(featuriser, windows))


def reviews(model: PostTrainedConfig, splits: Splits) -> list[str]:
    """Return the texts on which `bert-pt` learns to fill in masked words before it is fine-tuned.

    They are those of the training files and of `model.reviews`, each once. Dev and test texts are
    left out.
    """
    more = (example for name in model.reviews for example in read_examples(locate(name)))
    texts = dict.fromkeys(example.text for example in chain(splits.train, more))
    return [text for text in texts if text_key(text) not in splits.held_out]
