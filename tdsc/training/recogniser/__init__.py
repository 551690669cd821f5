"""Trains the entity recogniser that ships in the package.

python -m tdsc.training.recogniser $TDSC_DATA OUTPUT
"""

from tdsc.training.recogniser.loop import train_recogniser  # noqa: F401 MOVED
