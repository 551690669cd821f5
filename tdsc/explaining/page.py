"""Shows explanations as one HTML page that needs no network and runs no script."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from tdsc.explaining.explanation import Explanation

NEGATIVE_RGB = (245, 140, 60)
POSITIVE_RGB = (100, 170, 235)
"""Orange and blue, which colour-blind readers tell apart, and on which black can be read."""


def shade_colour(shade: float) -> str:
    """Return a shade's colour as #rrggbb, from orange at -1 through white to blue at 1."""
    full_colour = POSITIVE_RGB if shade > 0 else NEGATIVE_RGB
    channels = (round(255 + abs(shade) * (channel - 255)) for channel in full_colour)
    return "#" + bytes(channels).hex()


def explanation_page(explanations: Sequence[Explanation]) -> str:
    """Return the HTML of a page that shows each explanation's text, coloured word by word."""
    templates = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        explanations=explanations, colour=shade_colour
    )
