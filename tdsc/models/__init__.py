"""The networks, one file a family, by the name that a config gives them.

A member maps a `Batch` to logits for each mention. One that learns from passages also has
`passage_logits`, one under an SVM has `features`, and one whose loss has a term of its own has
`logits_and_penalty`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal, NamedTuple

from torch import Tensor, nn

from tdsc.config.training import ModelConfig
from tdsc.features.featuriser import Featuriser
from tdsc.models.adapted_encoder import AdaptedEncoder
from tdsc.models.blind_encoder import BlindEncoder
from tdsc.models.blind_lstm import BlindLSTM
from tdsc.models.compact_encoder import CompactEncoder
from tdsc.models.encoder import SentencePair
from tdsc.models.papers.adarnn import AdaRNN
from tdsc.models.papers.aen import AEN
from tdsc.models.papers.cdt import CDT
from tdsc.models.papers.feature_svm import NGrams
from tdsc.models.papers.ian import IAN
from tdsc.models.papers.mgan import MGAN
from tdsc.models.papers.mttdsc import MTTDSC, SharedGRU
from tdsc.models.papers.pooled import (
    LEXICON,
    SIDES,
    Context,
    Pooled,
    connected,
    segment,
    whole,
    within,
)
from tdsc.models.papers.recurrent import GRU, LSTM
from tdsc.models.papers.rgat import RGAT
from tdsc.models.papers.sluice import Sluice
from tdsc.models.papers.svm import Kernel, UnderSVM
from tdsc.models.papers.target_dependent import TCLSTM, TargetDependent, WholeTextLSTM
from tdsc.models.papers.td_gat import TDGAT
from tdsc.models.papers.tnet import TNet
from tdsc.models.quantised import dequantised_weights, load_weights


class Kind(NamedTuple):
    """How a model is built, and what it needs. `passages` says when it learns from them."""

    build: Callable[[Any, Featuriser], nn.Module]
    passages: Literal["first", "throughout", "optional"] | None = None
    svm: Kernel | None = None
    has_epochs: bool = True
    parser: bool = False
    lexicon: bool = False
    hides_names: bool = False


def _pooled(*contexts: Context, all_occurrences: bool = False) -> Kind:
    return Kind(
        lambda config, featuriser: Pooled(contexts, all_occurrences),
        svm="linear",
        has_epochs=False,
        parser=connected in contexts,
        lexicon=any(context in LEXICON for context in contexts),
    )


MODELS = {
    "mttdsc": Kind(MTTDSC, passages="throughout"),
    "naive-mtl": Kind(SharedGRU, passages="throughout"),
    "tdft": Kind(SharedGRU, passages="first"),
    "tdgru": Kind(partial(TargetDependent, reader=GRU)),
    "tdgru-svm": Kind(partial(TargetDependent, reader=GRU), svm="rbf"),
    "tdlstm": Kind(partial(TargetDependent, reader=LSTM)),
    "tclstm": Kind(TCLSTM),
    "lstm-svm": Kind(WholeTextLSTM, svm="linear"),
    "target-ind": _pooled(whole),
    "target-dep-plus": _pooled(whole, *SIDES, *LEXICON),
    "naive-seg-plus": _pooled(segment, *SIDES, *LEXICON),
    "tdparse": _pooled(connected, *SIDES),
    "tdparse-plus": _pooled(connected, *SIDES, *LEXICON),
    "tdparse-plus-m": _pooled(connected, *SIDES, *LEXICON, all_occurrences=True),
    "tdpwindow": _pooled(connected, *(within(12, x) for x in SIDES + LEXICON))._replace(
        lexicon=True
    ),
    "feature-svm": Kind(
        lambda config, featuriser: NGrams(featuriser), svm="linear", has_epochs=False, parser=True
    ),
    "sluice": Kind(Sluice, passages="throughout"),
    "adarnn": Kind(AdaRNN, parser=True),
    "ian": Kind(IAN),
    "tnet": Kind(TNet),
    "mgan": Kind(MGAN),
    "aen": Kind(AEN),
    "cdt": Kind(CDT, parser=True),
    "td-gat": Kind(TDGAT, parser=True),
    "rgat": Kind(RGAT, parser=True),
    "gat-ratt": Kind(RGAT, parser=True),
    "gat": Kind(RGAT, parser=True),
    "transformer": Kind(RGAT, parser=True),
    "bert-spc": Kind(SentencePair),
    "bert-pt": Kind(SentencePair),
    "blind-encoder": Kind(BlindEncoder, hides_names=True),
    "compact-encoder": Kind(CompactEncoder, hides_names=True),
    "adapted-encoder": Kind(AdaptedEncoder, hides_names=True),
    "blind-lstm": Kind(BlindLSTM, passages="optional", hides_names=True),
}


def build_member(config: ModelConfig, featuriser: Featuriser) -> nn.Module:
    kind = MODELS[config.name]
    network = kind.build(config, featuriser)
    return UnderSVM(network, kind.svm) if kind.svm else network


def load_member(
    config: ModelConfig, featuriser: Featuriser, weights: dict[str, Tensor]
) -> nn.Module:
    """Build a member for scoring, from the weights that a bundle or a checkpoint has."""
    member = build_member(config, featuriser)
    if isinstance(member, AdaptedEncoder):
        member.merge(weights)
    else:
        load_weights(member, weights)
    return member


def own_weights(member: nn.Module) -> dict[str, Tensor]:
    """Return what a bundle or a checkpoint keeps of a member: all but a published encoder."""
    return member.own_weights() if isinstance(member, AdaptedEncoder) else member.state_dict()


def load_own_weights(member: nn.Module, weights: dict[str, Tensor]) -> None:
    """Give a member in training its `own_weights`."""
    member.load_state_dict(weights, strict=not isinstance(member, AdaptedEncoder))


def trainable_weights(member: nn.Module) -> dict[str, Tensor]:
    """Return the weights from which a bundle's member goes on training."""
    if isinstance(member, AdaptedEncoder):
        return member.own_weights()
    return dequantised_weights(member)
