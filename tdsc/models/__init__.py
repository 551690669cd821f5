"""The networks, one file a family, by the name that a config gives them."""

from tdsc.config import ModelConfig
from tdsc.models.mttdsc import MTTDSC

MODELS = {"mttdsc": MTTDSC}


def build_member(config: ModelConfig, vector_size: int) -> MTTDSC:
    return MODELS[config.name](config, vector_size)
