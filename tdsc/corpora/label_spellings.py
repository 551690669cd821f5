"""Parses a label in any of the ways in which files spell one, such as "neg", -1 or "AGAINST"."""

from tdsc.records import LABELS

_SPELLINGS = {
    spelling: index
    for index, (name, number) in enumerate(zip(LABELS, (-1, 0, 1), strict=True))
    for spelling in (name, name[:3], f"{number}", f"{number:+}", f"{number:.1f}", f"{number:.2f}")
}
_SPELLINGS |= {"against": 0, "none": 1, "neither": 1, "favor": 2, "favour": 2}


def is_label(value: object) -> bool:
    """Return whether the value is a known spelling of negative, neutral or positive."""
    return _normalised(value) in _SPELLINGS


def parse_label(value: object) -> int:
    """Return the label's index in `LABELS`. Raise `ValueError` for an unknown spelling."""
    try:
        return _SPELLINGS[_normalised(value)]
    except KeyError:
        raise ValueError(
            f"the label {value!r} is not negative, neutral, positive or -1, 0, 1, "
            "nor AGAINST, NONE or FAVOR"
        ) from None


def _normalised(value: object) -> str:
    """Return a label as lower-case text, with a decimal comma or a Unicode minus made plain."""
    return str(value).strip().lower().replace(",", ".").replace("−", "-")
