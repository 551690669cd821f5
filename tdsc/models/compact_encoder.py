"""The default model: a small BERT or RoBERTa over a post whose names are hidden, read once.

`transformer.py` and `mention_reader.py` have its equations. It trains in floats. A bundle has it
with `Int8Linear` layers.
"""

from tdsc.config.models import CompactEncoderConfig
from tdsc.features.featuriser import Featuriser
from tdsc.models.mention_reader import MentionReader
from tdsc.models.transformer import Transformer


class CompactEncoder(MentionReader):
    """An encoder that is made small for CPUs, by narrower layers and 4-bit embeddings."""

    def __init__(self, config: CompactEncoderConfig, featuriser: Featuriser) -> None:
        assert featuriser.tokeniser
        super().__init__(Transformer.compact(featuriser.tokeniser.architecture, config))
