"""The keys of a training config, with their defaults. Those of `model` are in models.py."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from tdsc.config.models import (
    ModelConfig,
    RecurrentConfig,
)
from tdsc.config.section import Language, Section


class DataConfig(Section):
    """The labelled files to learn from and to test on, and the posts that are made up besides."""

    train: list[str] = Field(min_length=1)
    """One or more files of labelled targets, of which one that is listed twice weighs twice."""
    passages: list[str] = Field(default=[])
    """Files of texts with one label for the whole, which only models with an auxiliary task
    read."""
    dev: list[str] = Field(default=[])
    """Files of labelled targets that choose each member's best epoch."""
    dev_share: float = Field(default=0.1, ge=0, lt=1)
    """The share of training texts that is held out as dev data if there is no `data.dev`; with 0,
    members train on everything and keep their last epoch."""
    test: list[str] = Field(default=[])
    """Files of labelled targets that are scored once, at the end."""
    offset_files: list[str] = Field(default=[])
    """Those files of `data.train` whose labellers lean differently: training learns each one's
    leaning apart and then drops it, so that the model follows the other files."""
    joined_share: float = Field(default=0, ge=0, le=1)
    """The share of training posts that is joined in twos at random, which teaches that the targets
    of one post can differ in stance."""
    invented_posts: int = Field(default=0, ge=0)
    """How many posts to invent from tdsc's model-labelled phrases, which teach contrast, negation,
    sympathy, sarcasm, emoji, slogans and plain news, in each of the model's languages that has
    phrases (de, en, es, fr, it and pt)."""
    paired_posts: int = Field(default=0, ge=0)
    """How many posts of two clauses to add, most with opposite labels, where a clause is a short
    training post or a word of VADER's lexicon in a plain frame."""
    invented_topic_posts: int = Field(default=0, ge=0)
    """How many posts to invent that are for, against or neutral toward topics drawn from the
    training posts, so that the model meets each topic on every side."""
    swapped_topics: float = Field(default=0, ge=0, le=1)
    """The share of training posts whose topics, other than hashtags, are replaced by other topics
    of those posts under the same labels, so that a topic's words do not give its label away."""
    retention: bool = True
    """With `training.start_from`, whether the starting model's own answers stand in for missing
    labels, of an unlabelled name or of a class that a file lacks, so that it keeps what it knew."""
    languages: list[Language] | None = None
    """The two-letter codes of the languages that the model reads, or `[]` for all; by default those
    of a twentieth or more of the training texts, and those of `training.start_from`."""
    recogniser: Literal["default", "multilingual"] | None = None
    """The entity recogniser that finds the names to hide, in training and in scoring; by default
    `multilingual` if the model reads one of that recogniser's languages other than English."""
    targets: str | None = None
    """A watchlist that gives the other names and the types of the files' targets."""

    @field_validator("train", "passages", "dev", "test", "offset_files", mode="before")
    @classmethod
    def _wrap_single_path_in_list(cls, paths: object) -> object:
        return [paths] if isinstance(paths, str) else paths

    @model_validator(mode="after")
    def _require_offset_files_in_train(self) -> Self:
        for name in self.offset_files:
            if name not in self.train:
                raise ValueError(
                    f"data.offset_files has {name}, which is not in data.train. "
                    "Add it there, or remove it here"
                )
        return self

    @property
    def has_dev(self) -> bool:
        """Whether there is dev data, from files of its own or cut from the training files."""
        return bool(self.dev or self.dev_share)


class FeaturesConfig(Section):
    """How a text is turned into a model's input."""

    vectors: str = "default"
    """The frozen word vectors: `default` for the `fast` model's, a spaCy pipeline such as
    `en_core_web_lg`, or a GloVe or word2vec file that ends in `.txt` or `.vec`."""
    vocabulary_size: int = Field(default=36_000, ge=10)
    """The most words to keep, of which those that recur in training come first."""
    max_tokens: int = Field(default=128, ge=8)
    """The most tokens that are read at once; a longer text is read in a window around each
    mention."""
    parser: str = "en_core_web_sm"
    """The spaCy pipeline for models that use a dependency tree."""
    parse_cache: str | None = None
    """A local SQLite file that keeps dependency trees, and so your texts, between trainings;
    delete it when the parser is upgraded."""


class TeacherConfig(Section):
    """A model that labels more posts for the new one to learn from."""

    bundle: str
    """The teacher: a shipped model such as `accurate`, a bundle, or `hf:ORG/NAME`."""
    posts: dict[str, Annotated[int, Field(ge=1)]] = Field(min_length=1)
    """Files or folders of unlabelled posts, each with the most posts to take from it."""
    labels: str | None = None
    """A folder that keeps the teacher's labels, so that other runs can reuse them."""


class TrainingConfig(Section):
    """How many members are trained, for how long, and by which optimiser."""

    start_from: str | None = None
    """A bundle or a shipped model to train further, whose `model` and `features` then apply."""
    members: int = Field(default=4, ge=1)
    """The number of networks in the ensemble, which averages their probabilities."""
    seed: int = Field(default=0, ge=0, lt=2**32)
    """The first member's random seed; each further member has the next number."""
    threads: int = Field(default=1, ge=1)
    """The number of CPUs for each member, at most those of one node."""
    epochs: int = Field(default=10, ge=1)
    """The number of epochs on targets, after any on passages."""
    batch_size: int = Field(default=64, ge=1)
    """The number of texts of each task in a step, or of mentions for a graph model, a `tdparse`
    model or `bert-spc`."""
    optimizer: Literal["adam", "adamax"] = "adam"
    """The optimiser: `adam` or `adamax`."""
    learning_rate: float = Field(default=0.001, gt=0)
    """The learning rate of all weights but a pretrained encoder's."""
    encoder_learning_rate: float = Field(default=2e-5, gt=0)
    """The learning rate of a pretrained encoder; adapters take ten times this."""
    learning_rate_decay: float = Field(default=1.0, gt=0, le=1)
    """The factor by which both rates are multiplied after each epoch on targets."""
    schedule: Literal["constant", "linear"] = "constant"
    """`constant`, or `linear`, under which the rates rise over the first 6% of steps and then fall
    to 0, and gradients are clipped to length 1."""
    weight_decay: float = Field(default=0.0, ge=0)
    """The L2 penalty on the weights."""
    alpha: float = Field(default=1.0, gt=0)
    """The weight of the loss on targets against the loss on passages."""
    balance_classes: bool = False
    """Whether each class of targets weighs the same in the loss, which favours macro-F1 but skews
    the shares of the labels."""
    average_weights: bool = False
    """Whether an epoch's result is the mean of the weights over its steps."""
    share_of_start: float = Field(default=0, ge=0, lt=1)
    """With `start_from`, the share of the starting model's weights that is blended into each
    epoch's result."""
    calibrate: bool = False
    """Whether to divide the logits by the temperature that gives the least log loss on dev data,
    which is at least 1 if the model makes under 30 errors there."""
    mixed_precision: bool = False
    """Whether an encoder trains in bfloat16 on a CPU and, unless it is int8, is evaluated and
    teaches so too, which pays only with AMX or AVX-512 BF16."""


class ResourcesConfig(Section):
    """Where members train. A bundle does not record this."""

    gpus_per_member: float | None = Field(default=None, ge=0, le=1)
    """A member's share of a GPU; by default 1 for a model with an encoder if the cluster can give
    a GPU, and otherwise 0."""
    workers: int | None = Field(default=None, ge=1)
    """The most members that train at a time, by default all."""


class TrainConfig(Section):
    """The config that `tdsc train` reads. A bundle keeps it with every default filled in."""

    name: str | None = Field(default=None, pattern=r"^[^\p{C}]{1,100}$", exclude=True)
    """The bundle's name, by default the last part of `--output`."""
    data: DataConfig
    """The labelled files to learn from and to test on."""
    features: FeaturesConfig = FeaturesConfig()
    """How a text is turned into the model's input."""
    model: ModelConfig = Field(default=RecurrentConfig(), discriminator="name")
    """The model to train, `mttdsc` by default, whose `name` decides which other keys it has."""
    teacher: TeacherConfig | None = None
    """A model that labels more posts to learn from."""
    training: TrainingConfig = TrainingConfig()
    """How many members are trained, for how long, and by which optimiser."""
    resources: ResourcesConfig = Field(default=ResourcesConfig(), exclude=True)
    """Where members train."""
    grid: dict[str, Any] = Field(default={}, exclude=True)
    """Keys such as `training.epochs`, each with a list of values to try, in up to 64 combinations,
    of which the best on dev data becomes the bundle."""
    notes: str = ""
    """Markdown to add to the model card."""

    @model_validator(mode="before")
    @classmethod
    def _normalise_model_name(cls, values: object) -> object:
        """Put `model.name` in lower case, or fill in its default, as it picks the model's class."""
        if not (isinstance(values, dict) and isinstance(values.get("model"), dict)):
            return values
        name = str(values["model"].get("name", "mttdsc")).lower()
        return values | {"model": values["model"] | {"name": name}}
