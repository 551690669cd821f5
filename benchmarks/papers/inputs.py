"""Makes the files that a row needs, and says what it lacks before any row trains."""

from pathlib import Path

from spacy.util import is_package

from benchmarks.papers import stand_in, tweet_vectors
from benchmarks.papers.runs import config_of
from tdsc.corpora.paths import locate
from tdsc.errors import InputError
from tdsc.models.registry import MODELS
from tdsc.training.data import data_in_use

MADE_HERE = {stand_in.TRAIN: stand_in.write, tweet_vectors.FILE: tweet_vectors.write}


def make_inputs(run: str) -> None:
    config = config_of(run)
    for path, write in MADE_HERE.items():
        if path.as_posix() in (*config.data.train, config.features.vectors) and not path.exists():
            write()


def obstacle(run: str) -> str | None:
    """Why a row cannot train on this machine."""
    config = config_of(run)
    data, features = data_in_use(config), config.features
    try:
        make_inputs(run)
        for name in (*data.train, *data.dev, *data.test, *data.passages):
            locate(name)
    except InputError as error:
        return f"{error} docs/researcher/corpora.md lists the files under $TDSC_DATA."
    pipelines = [features.parser] if MODELS[config.model.name].parser else []
    if features.vectors.startswith("en_core_web"):
        pipelines.append(features.vectors)
    for name in pipelines:
        if not (is_package(name) or Path(name).is_dir()):
            return f"{name} is not installed. Run `python -m spacy download {name}`."
    return None
