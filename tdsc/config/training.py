"""The keys of a training config, which docs/training.md and docs/models.md explain."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

Dropout = Annotated[float, Field(ge=0, lt=1)]
Language = Annotated[str, Field(pattern="^[a-z]{2}$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class DataConfig(Section):
    train: list[str] = Field(min_length=1)
    passages: list[str] = []
    dev: list[str] = []
    dev_share: float = Field(default=0.1, ge=0, lt=1)
    test: list[str] = []
    offset_files: list[str] = []
    joined_share: float = Field(default=0, ge=0, le=1)
    invented_posts: int = Field(default=0, ge=0)
    paired_posts: int = Field(default=0, ge=0)
    invented_topic_posts: int = Field(default=0, ge=0)
    swapped_topics: float = Field(default=0, ge=0, le=1)
    retention: bool = True
    languages: list[Language] | None = None
    targets: str | None = None

    @field_validator("train", "passages", "dev", "test", "offset_files", mode="before")
    @classmethod
    def _one_path_is_a_list(cls, paths: object) -> object:
        return [paths] if isinstance(paths, str) else paths

    @model_validator(mode="after")
    def _offsets_are_of_training_files(self) -> Self:
        for name in self.offset_files:
            if name not in self.train:
                raise ValueError(f"data.offset_files has {name}, which is not in data.train")
        return self


class FeaturesConfig(Section):
    vectors: str = "default"
    vocabulary_size: int = Field(default=36_000, ge=10)
    max_tokens: int = Field(default=128, ge=8)
    parser: str = "en_core_web_sm"
    parse_cache: str | None = None


class RecurrentConfig(Section):
    name: Literal[
        "mttdsc", "naive-mtl", "tdft", "tdgru", "tdgru-svm", "tdlstm", "tclstm", "lstm-svm"
    ] = "mttdsc"
    hidden_size: int = Field(default=64, ge=1)
    include_target: bool = True
    detach_auxiliary: bool = False
    input_dropout: Dropout = 0.2
    recurrent_dropout: Dropout = 0.2
    output_dropout: Dropout = 0.2


class PooledConfig(Section):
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


class BaselineConfig(Section):
    name: Literal["adarnn", "ian", "mgan", "sluice", "tnet"]
    hidden_size: int = Field(default=100, ge=2, multiple_of=2)
    dropout: Dropout = 0.3


class MultiHeadConfig(Section):
    name: str
    encoder: str | None = None
    hidden_size: int = Field(default=100, ge=2, multiple_of=2)
    heads: int = Field(default=5, ge=1)

    @model_validator(mode="after")
    def _heads_share_the_units(self) -> Self:
        if self.hidden_size % self.heads:
            raise ValueError("model.hidden_size must be a multiple of model.heads")
        return self


class GraphConfig(MultiHeadConfig):
    name: Literal["rgat", "gat-ratt", "gat", "transformer", "cdt", "td-gat"]
    layers: int = Field(default=2, ge=1, le=8)
    embedding_size: int = Field(default=30, ge=1)
    residual: bool = True
    gate: bool = False
    shuffle_relations: bool = False
    input_dropout: Dropout = 0.7


class AENConfig(MultiHeadConfig):
    name: Literal["aen"]
    dropout: Dropout = 0.1


class PairConfig(Section):
    name: Literal["bert-spc"]
    encoder: str = "google-bert/bert-base-uncased"
    output_dropout: Dropout = 0.1


class PostTrainedConfig(PairConfig):
    name: Literal["bert-pt"]  # type: ignore[assignment]
    reviews: list[str] = []
    post_training_epochs: int = Field(default=4, ge=1)


class BlindEncoderConfig(Section):
    name: Literal["blind-encoder"]
    encoder: str = "FacebookAI/roberta-base"
    frozen_layers: int = Field(default=0, ge=0)
    dropout: Dropout = 0.1


class CompactEncoderConfig(Section):
    name: Literal["compact-encoder"]
    encoder: str = "distilbert/distilroberta-base"
    feed_forward_size: int = Field(default=1536, ge=8, multiple_of=8)
    frozen_layers: int = Field(default=0, ge=0)
    dropout: Dropout = 0.1


class AdaptedEncoderConfig(Section):
    """Training fills in `revision` and `sha256`, by which a bundle knows its encoder again."""

    name: Literal["adapted-encoder"]
    encoder: str = "FacebookAI/roberta-base"
    revision: str | None = None
    sha256: str | None = None
    rank: int = Field(default=16, ge=1)
    frozen_layers: int = Field(default=0, ge=0)


class BlindLSTMConfig(Section):
    name: Literal["blind-lstm"]
    word_size: int = Field(default=80, ge=1)
    hidden_size: int = Field(default=80, ge=1)
    dropout: Dropout = 0.2
    word_dropout: Dropout = 0.05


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


class TeacherConfig(Section):
    """A bundle that labels `posts` to learn from. `posts` has the most to take from each file."""

    bundle: str
    posts: dict[str, Annotated[int, Field(ge=1)]] = Field(min_length=1)
    labels: str | None = None


class TrainingConfig(Section):
    start_from: str | None = None
    members: int = Field(default=4, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    threads: int = Field(default=1, ge=1)
    epochs: int = Field(default=10, ge=1)
    batch_size: int = Field(default=64, ge=1)
    optimizer: Literal["adam", "adamax"] = "adam"
    learning_rate: float = Field(default=0.001, gt=0)
    encoder_learning_rate: float = Field(default=2e-5, gt=0)
    learning_rate_decay: float = Field(default=1.0, gt=0, le=1)
    schedule: Literal["constant", "linear"] = "constant"
    weight_decay: float = Field(default=0.0, ge=0)
    alpha: float = Field(default=1.0, gt=0)
    balance_classes: bool = False
    average_weights: bool = False
    calibrate: bool = False
    mixed_precision: bool = False


class ResourcesConfig(Section):
    """Where members train. It is no part of a bundle."""

    gpus_per_member: float | None = Field(default=None, ge=0, le=1)
    workers: int | None = Field(default=None, ge=1)


class TrainConfig(Section):
    """What `tdsc train` reads. A bundle keeps it with every default filled in."""

    name: str | None = Field(default=None, pattern=r"^[^\p{C}]{1,100}$", exclude=True)
    data: DataConfig
    features: FeaturesConfig = FeaturesConfig()
    model: ModelConfig = Field(default=RecurrentConfig(), discriminator="name")
    teacher: TeacherConfig | None = None
    training: TrainingConfig = TrainingConfig()
    resources: ResourcesConfig = Field(default=ResourcesConfig(), exclude=True)
    grid: dict[str, Any] = Field(default={}, exclude=True)
    notes: str = ""

    @model_validator(mode="before")
    @classmethod
    def _settle_the_models_name(cls, values: object) -> object:
        if isinstance(values, dict) and isinstance(model := values.get("model"), dict):
            return values | {"model": model | {"name": str(model.get("name", "mttdsc")).lower()}}
        return values
