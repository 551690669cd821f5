"""Strict configs for training and scoring: an unknown key is refused."""

from tdsc.config.loading import load_config
from tdsc.config.scoring import ScoreConfig
from tdsc.config.training import TrainConfig

__all__ = ["ScoreConfig", "TrainConfig", "load_config"]
