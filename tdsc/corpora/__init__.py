"""Readers of labelled corpora, each in its original format."""

from tdsc.corpora.formats import read_examples, read_passages  # noqa: F401 MOVED
from tdsc.corpora.paths import SAMPLE, locate, locate_all  # noqa: F401 MOVED
