"""The ways in which files spell a label."""

from tdsc.records import LABELS

_SPELLINGS = {
    spelling: index
    for index, (name, number) in enumerate(zip(LABELS, (-1, 0, 1), strict=True))
    for spelling in (name, name[:3], f"{number}", f"{number:+}", f"{number:.1f}", f"{number:.2f}")
}
_SPELLINGS |= {"against": 0, "none": 1, "neither": 1, "favor": 2, "favour": 2}


def is_label(value: object) -> bool:
    return _folded(value) in _SPELLINGS


def parse_label(value: object) -> int:
    try:
        return _SPELLINGS[_folded(value)]
    except KeyError:
        raise ValueError(
            f"the label {value!r} is not negative, neutral, positive or -1, 0, 1, "
            "nor AGAINST, NONE or FAVOR"
        ) from None


def _folded(value: object) -> str:
    """Spreadsheets write a decimal comma, and some a true minus sign."""
    return str(value).strip().lower().replace(",", ".").replace("−", "-")
