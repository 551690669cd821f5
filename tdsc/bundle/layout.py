"""The names of a bundle's files. The featuriser's parts name their own."""

MANIFEST = "bundle.json"
CARD = "README.md"
CONFIG = "config.yaml"
DATA = "data.json"
METRICS = "metrics.json"
CALIBRATION = "calibration.json"
MEMBERS = "members"
LEARNED = "learned.safetensors"
"""The one listed file that a bundle may lack, as its owner leaves it out of a copy to share."""


def member_file(index: int) -> str:
    """Return the path of one member's weights inside a bundle."""
    return f"{MEMBERS}/{index}.safetensors"
