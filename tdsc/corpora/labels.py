"""The ways in which files spell a label."""

from tdsc.records import LABELS

_SPELLINGS = {
    spelling: index
    for index, (name, number) in enumerate(zip(LABELS, (-1, 0, 1), strict=True))
    for spelling in (name, name[:3], f"{number}", f"{number:+}", f"{number:.1f}")
}
_SPELLINGS |= {"against": 0, "none": 1, "neither": 1, "favor": 2, "favour": 2}


def is_label(value: object) -> bool:
    return str(value).strip().lower() in _SPELLINGS


def parse_label(value: object) -> int:
    try:
        return _SPELLINGS[str(value).strip().lower()]
    except KeyError:
        raise ValueError(
            f"the label {value!r} is not negative, neutral, positive or -1, 0, 1, "
            "nor AGAINST, NONE or FAVOR"
        ) from None
