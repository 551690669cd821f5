"""The keys of a training config's `model` section, with one class for each family of models."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tdsc.config.section import Section

Dropout = Annotated[float, Field(ge=0, lt=1)]


class RecurrentConfig(Section):
    """MTTDSC (Gupta et al. 2019), and the recurrent models that its paper compares it with."""

    name: Literal[
        "mttdsc", "naive-mtl", "tdft", "tdgru", "tdgru-svm", "tdlstm", "tclstm", "lstm-svm"
    ] = "mttdsc"
    """The model to train, of which `mttdsc`, `naive-mtl` and `tdft` need `data.passages`."""
    hidden_size: int = Field(default=64, ge=1)
    """The number of units in each GRU or LSTM."""
    include_target: bool = True
    """Whether both directions also read the target's own words."""
    detach_auxiliary: bool = False
    """In `mttdsc`, whether to keep the loss on targets from training the auxiliary GRUs."""
    input_dropout: Dropout = 0.2
    """The dropout on word vectors."""
    recurrent_dropout: Dropout = 0.2
    """The dropout on the recurrent states."""
    output_dropout: Dropout = 0.2
    """The dropout before the last layer."""


class PooledConfig(Section):
    """The linear SVMs on pooled word vectors or on n-grams."""

    name: Literal[
        "target-ind",
        "target-dep-plus",
        "naive-seg-plus",
        "tdparse",
        "tdparse-plus",
        "tdparse-plus-m",
        "tdpwindow",
        "feature-svm",
    ]
    """The model to train, which has no random start, so set `training.members` to 1."""


class BaselineConfig(Section):
    """The papers' baselines that have only a size and a dropout to set."""

    name: Literal["adarnn", "ian", "mgan", "sluice", "tnet"]
    """The model to train, of which `sluice` needs `data.passages` and `adarnn` a parser."""
    hidden_size: int = Field(default=100, ge=2, multiple_of=2)
    """The number of units in a hidden state, which must be even."""
    dropout: Dropout = 0.3
    """The dropout on word vectors and, in `mgan`, `sluice` and `tnet`, before the last layer."""


class MultiHeadConfig(Section):
    """The keys that the models with multi-head attention share."""

    name: str
    """The model to train."""
    encoder: str | None = None
    """A Hugging Face encoder, by name or folder, that reads the text in place of word vectors."""
    hidden_size: int = Field(default=100, ge=2, multiple_of=2)
    """The number of units in a layer, which must be even and a multiple of `heads`."""
    heads: int = Field(default=5, ge=1)
    """The number of attention heads that share a layer's units."""

    @model_validator(mode="after")
    def _require_units_to_divide_among_heads(self) -> Self:
        if self.hidden_size % self.heads:
            raise ValueError("model.hidden_size must be a multiple of model.heads")
        return self


class GraphConfig(MultiHeadConfig):
    """RGAT (Bai, Liu and Zhang), its ablations, and the baselines that read a dependency tree."""

    name: Literal["rgat", "gat-ratt", "gat", "transformer", "cdt", "td-gat"]
    """The model to train, which needs the spaCy pipeline in `features.parser`."""
    layers: int = Field(default=2, ge=1, le=8)
    """The number of graph layers, from 1 to 8."""
    embedding_size: int = Field(default=30, ge=1)
    """The size of the vectors for relations, parts of speech and distances (not in `td-gat`)."""
    residual: bool = True
    """Whether layers have norms and residual connections, or else the paper's sigmoid (not in
    `cdt` or `td-gat`)."""
    gate: bool = False
    """Whether a gate mixes the input layer's state of the target into the graph's (not in `cdt` or
    `td-gat`)."""
    shuffle_relations: bool = False
    """Whether, as a control, each tree's relations are shuffled among its edges (not in `cdt` or
    `td-gat`)."""
    input_dropout: Dropout = 0.7
    """The dropout on the input embeddings, for which 0.1 suits an encoder."""


class AENConfig(MultiHeadConfig):
    """The attentional encoder network (Song et al. 2019)."""

    name: Literal["aen"]
    """The model to train."""
    dropout: Dropout = 0.1
    """The dropout on the inputs and on the attention layers' outputs."""


class PairConfig(Section):
    """An encoder that reads the text and the target as a pair of sentences."""

    name: Literal["bert-spc"]
    """The model to train."""
    encoder: str = "google-bert/bert-base-uncased"
    """The Hugging Face encoder to fine-tune, by name or folder."""
    output_dropout: Dropout = 0.1
    """The dropout before the last layer."""


class PostTrainedConfig(PairConfig):
    """`bert-spc`, after its encoder has learned to fill in masked reviews (Xu et al. 2019)."""

    name: Literal["bert-pt"]  # type: ignore[assignment]
    """The model to train."""
    reviews: list[str] = Field(default=[])
    """Labelled files whose texts post-training reads besides those of `data.train`, less any dev
    and test texts."""
    post_training_epochs: int = Field(default=4, ge=1)
    """The number of passes over those texts before the encoder is fine-tuned on targets."""


class BlindEncoderConfig(Section):
    """A Hugging Face encoder that is fine-tuned whole, and reads stand-ins in place of names."""

    name: Literal["blind-encoder"]
    """The model to train."""
    encoder: str = "FacebookAI/roberta-base"
    """The Hugging Face encoder to fine-tune, by name or folder."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the lowest layers, and with them the embeddings, stay as published."""
    dropout: Dropout = 0.1
    """The dropout on all layers."""


class CompactEncoderConfig(Section):
    """A blind encoder that is pruned and rounded for CPUs: the network of the `default` model."""

    name: Literal["compact-encoder"]
    """The model to train."""
    encoder: str = "distilbert/distilroberta-base"
    """The BERT or RoBERTa to prune and fine-tune, by name or folder."""
    feed_forward_size: int = Field(default=1536, ge=8, multiple_of=8)
    """The number of feed-forward units that each layer but the last keeps, a multiple of 8."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the lowest layers are not trained, beside the piece vectors, which never are."""
    dropout: Dropout = 0.1
    """The dropout on all layers."""


class AdaptedEncoderConfig(Section):
    """A blind encoder of which only low-rank adapters train: the network of the `accurate` model.

    Training fills in `revision` and `sha256`, by which a bundle later finds the same encoder.
    """

    name: Literal["adapted-encoder"]
    """The model to train."""
    encoder: str = "FacebookAI/roberta-base"
    """The BERT or RoBERTa to adapt, by name or folder, which the bundle also needs to score."""
    revision: str | None = None
    """The encoder's commit on the Hugging Face Hub, by default the one when training starts."""
    sha256: str | None = None
    """The hash of the encoder's weights, by default as they are when training starts."""
    rank: int = Field(default=16, ge=1)
    """The rank of each linear layer's adapter."""
    frozen_layers: int = Field(default=0, ge=0)
    """How many of the lowest layers stay as published."""


class BlindLSTMConfig(Section):
    """An LSTM that reads placeholders in place of names: the network of the `fast` model."""

    name: Literal["blind-lstm"]
    """The model to train, which also learns from `data.passages` if there are any."""
    word_size: int = Field(default=80, ge=1)
    """The number of units that stand for a word."""
    hidden_size: int = Field(default=80, ge=1)
    """The number of units in each of the two LSTMs."""
    dropout: Dropout = 0.2
    """The dropout on all layers."""
    word_dropout: Dropout = 0.05
    """The share of tokens that training replaces with the unknown word."""


ModelConfig = (
    RecurrentConfig
    | PooledConfig
    | GraphConfig
    | BaselineConfig
    | AENConfig
    | PairConfig
    | PostTrainedConfig
    | BlindEncoderConfig
    | CompactEncoderConfig
    | AdaptedEncoderConfig
    | BlindLSTMConfig
)
