"""The table of models: for each name that a config may give, its network and what it needs.

A network's module is imported only when it is built, so scoring with a shipped model imports none
of the papers' baselines.
"""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tdsc.config.models import ModelConfig
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member

if TYPE_CHECKING:
    from tdsc.models.papers.svm import Kernel


class ModelSpec(NamedTuple):
    """How a model is built and trained, and what its featuriser must give it.

    `passages` says when it learns from passages, which are texts with one label for the whole:
    "first" is only before it meets any target, "throughout" is then and also beside the targets,
    and "optional" is beside the targets if the config has any.
    """

    network: str  # "module:Class" in tdsc.models; the class takes a config and a featuriser
    passages: Literal["first", "throughout", "optional"] | None = None
    svm: "Kernel | None" = None  # the kernel of an SVM that classifies the network's features
    has_epochs: bool = True  # false if there is only the SVM to fit
    parser: bool = False  # whether it reads dependency trees
    lexicon: bool = False  # whether its vocabulary marks the words of the sentiment lexicon
    hides_names: bool = False

    def build(self, config: ModelConfig, featuriser: Featuriser) -> Any:
        """Import the network's class, and build it untrained and without its SVM."""
        return resolve_name(f"tdsc.models.{self.network}")(config, featuriser)


def _pooled(parser: bool = False, lexicon: bool = False) -> ModelSpec:
    """Return the specification of a model that is a linear SVM over pooled word vectors."""
    return ModelSpec(
        "papers.pooled:Pooled", svm="linear", has_epochs=False, parser=parser, lexicon=lexicon
    )


MODELS = {
    "mttdsc": ModelSpec("papers.mttdsc:MTTDSC", passages="throughout"),
    "naive-mtl": ModelSpec("papers.mttdsc:SharedGRU", passages="throughout"),
    "tdft": ModelSpec("papers.mttdsc:SharedGRU", passages="first"),
    "tdgru": ModelSpec("papers.target_dependent:TDGRU"),
    "tdgru-svm": ModelSpec("papers.target_dependent:TDGRU", svm="rbf"),
    "tdlstm": ModelSpec("papers.target_dependent:TDLSTM"),
    "tclstm": ModelSpec("papers.target_dependent:TCLSTM"),
    "lstm-svm": ModelSpec("papers.target_dependent:WholeTextLSTM", svm="linear"),
    "target-ind": _pooled(),
    "target-dep-plus": _pooled(lexicon=True),
    "naive-seg-plus": _pooled(lexicon=True),
    "tdparse": _pooled(parser=True),
    "tdparse-plus": _pooled(parser=True, lexicon=True),
    "tdparse-plus-m": _pooled(parser=True, lexicon=True),
    "tdpwindow": _pooled(parser=True, lexicon=True),
    "feature-svm": ModelSpec(
        "papers.feature_svm:NGrams", svm="linear", has_epochs=False, parser=True
    ),
    "sluice": ModelSpec("papers.sluice:Sluice", passages="throughout"),
    "adarnn": ModelSpec("papers.adarnn:AdaRNN", parser=True),
    "ian": ModelSpec("papers.ian:IAN"),
    "tnet": ModelSpec("papers.tnet:TNet"),
    "mgan": ModelSpec("papers.mgan:MGAN"),
    "aen": ModelSpec("papers.aen:AEN"),
    "cdt": ModelSpec("papers.cdt:CDT", parser=True),
    "td-gat": ModelSpec("papers.td_gat:TDGAT", parser=True),
    "rgat": ModelSpec("papers.rgat:RGAT", parser=True),
    "gat-ratt": ModelSpec("papers.rgat:RGAT", parser=True),
    "gat": ModelSpec("papers.rgat:RGAT", parser=True),
    "transformer": ModelSpec("papers.rgat:RGAT", parser=True),
    "bert-spc": ModelSpec("papers.bert_spc:SentencePair"),
    "bert-pt": ModelSpec("papers.bert_spc:SentencePair"),
    "blind-encoder": ModelSpec("blind_encoder:BlindEncoder", hides_names=True),
    "compact-encoder": ModelSpec("compact_encoder:CompactEncoder", hides_names=True),
    "adapted-encoder": ModelSpec("adapted_encoder:AdaptedEncoder", hides_names=True),
    "blind-lstm": ModelSpec("blind_lstm:BlindLSTM", passages="optional", hides_names=True),
}


def build_member(config: ModelConfig, featuriser: Featuriser) -> Member:
    """Build one untrained network of the model that the config names, with its SVM if any."""
    spec = MODELS[config.name]
    network = spec.build(config, featuriser)
    if not spec.svm:
        return network
    from tdsc.models.papers.svm import UnderSVM

    return UnderSVM(network, spec.svm)
