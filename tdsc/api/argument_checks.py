"""Checks the texts and targets that a caller gives a `Model`, and says how to mend a wrong call."""

from collections.abc import Iterable, Mapping, Sequence

from tdsc.api.frames import is_table
from tdsc.errors import InputError
from tdsc.records import MAX_MENTIONS, MAX_TEXT_LENGTH

NameOrOffsets = str | Sequence[int]
"""A name, which stands for every occurrence of it, or the (start, end) of one mention."""


def checked_texts(texts: Iterable[str]) -> list[str]:
    """Return the texts as a list. Refuse a table, a lone string, a non-string or a huge text."""
    if is_table(texts) or isinstance(texts, Mapping):
        raise InputError(
            'texts is a table. Give its column, as in predict(frame["text"]), or call score(frame).'
        )
    if isinstance(texts, str) or not isinstance(texts, Iterable):
        raise InputError("texts is not a list. Put even one text in a list: predict([text]).")
    texts = list(texts)
    for index, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"texts[{index}] is {type(text).__name__}, not str. Drop or fill it.")
        if len(text) > MAX_TEXT_LENGTH:
            raise InputError(
                f"texts[{index}] is longer than {MAX_TEXT_LENGTH:,} characters. Split it."
            )
    return texts


def checked_targets(
    targets: Iterable[Iterable[NameOrOffsets]], text_count: int
) -> list[Iterable[NameOrOffsets]]:
    """Return the targets as a list. Refuse them unless they hold one list for each text."""
    per_text = list(targets)
    are_lists = all(isinstance(item, Iterable) and not isinstance(item, str) for item in per_text)
    if len(per_text) != text_count or not are_lists:
        raise InputError(
            f"targets needs one list for each of the {text_count} texts. "
            'For two texts, write it like [["Biden"], [(0, 5)]].'
        )
    return per_text


def too_many_mentions(index: int) -> InputError:
    """Return the error for the text at this index, which has more mentions than can be scored."""
    return InputError(f"texts[{index}] has over {MAX_MENTIONS:,} mentions. Split it.")
