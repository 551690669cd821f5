"""Explanations as one HTML page that needs no network and runs no script."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from tdsc.explaining.explanation import Explanation

NEGATIVE, POSITIVE = (245, 140, 60), (100, 170, 235)
"""Orange and blue, which colour-blind readers tell apart, and on which black can be read."""


def shade_colour(shade: float) -> str:
    """From orange at -1 through white to blue at 1."""
    full = POSITIVE if shade > 0 else NEGATIVE
    return "#" + bytes(round(255 + abs(shade) * (part - 255)) for part in full).hex()


def explanation_page(explanations: Sequence[Explanation]) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        explanations=explanations, colour=shade_colour
    )
