"""What a command says about posts in a language that it does not read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tdsc.cli.terminal import note
from tdsc.errors import InputError
from tdsc.records import MULTILINGUAL_LANGUAGES

if TYPE_CHECKING:
    from tdsc.readers.read_counts import ReadCounts

MIN_SHARE_DROPPED = 0.05
"""Nearly every export has a few posts in other languages, which are only counted."""
MIN_SHARE_OF_A_NAMED_LANGUAGE = 0.1
"""A language is named if it has this share of the dropped posts, or is the commonest of them."""


def require_readable(text: str, language: str | None, model_languages: Sequence[str]) -> None:
    """Refuse a text in a language that the model cannot read, as its label would mean nothing.

    `language` is the one that the user says it is in. Without that, it is detected.
    """
    from tdsc.readers.languages import how_to_read, language_code, language_name, unread_language

    tags = {"language": language_code(language)} if language else {}
    unread = unread_language(tags, text, model_languages)
    if unread:
        if_wrong = "" if language else " If it is in another language, name that with --language."
        raise InputError(
            f"This text is in {language_name(unread)}, which the model does not read. "
            f"{how_to_read([unread], '--model multilingual')}{if_wrong}"
        )


def note_other_languages(counts: "ReadCounts", kept: Sequence[str]) -> None:
    """Warn if a command with no store left out many posts for their language, and say the remedy.

    `kept` are the codes of the languages that it read.
    """
    dropped = main_dropped_languages(counts)
    if dropped:
        warning = f"Warning: {_how_many(counts, dropped)}"
        readable = [code for code in counts.other_languages if code in MULTILINGUAL_LANGUAGES]
        if set(readable).intersection(dropped):
            warning += f" To read more of them, add {_as_flags([*kept, *readable])}."
        note(warning + _no_model_reads([code for code in dropped if code not in readable]))


def dropped_languages_warning(
    counts: "ReadCounts", kept: Sequence[str], model_languages: Sequence[str]
) -> str | None:
    """Return the warning for a scoring run that dropped many posts for their language, or None.

    It names the languages, and the model that reads them. `kept` are those that the run scored.
    """
    from tdsc.readers.languages import language_names

    dropped = main_dropped_languages(counts)
    if not dropped:
        return None
    warning = _how_many(counts, dropped)
    with_a_model = {*model_languages, *MULTILINGUAL_LANGUAGES}
    readable = [code for code in counts.other_languages if code in with_a_model]
    if with_a_model.intersection(dropped):
        flags = _as_flags([*kept, *readable])
        if not set(readable).issubset(model_languages):
            warning += f" The model named multilingual reads {language_names(readable)}."
            flags = f"--model multilingual {flags}"
        warning += (
            f" To score them too, give {flags} to `tdsc score` with a new --output, "
            "or to `tdsc rescore`."
        )
    return warning + _no_model_reads([code for code in dropped if code not in readable])


def main_dropped_languages(counts: "ReadCounts") -> list[str]:
    """Return the main languages of the posts dropped for theirs, or [] if those posts are few."""
    total = counts.other_languages.total()
    if total < MIN_SHARE_DROPPED * counts.posts_read:
        return []
    return [
        code
        for rank, (code, posts) in enumerate(counts.other_languages.most_common())
        if rank == 0 or posts >= MIN_SHARE_OF_A_NAMED_LANGUAGE * total
    ]


def _how_many(counts: "ReadCounts", named: Sequence[str]) -> str:
    """Return the sentence that says how many posts were dropped, and in which languages."""
    from tdsc.readers.languages import language_name

    dropped = counts.other_languages
    parts = [f"{dropped[code]:,} in {language_name(code)}" for code in named]
    in_others = dropped.total() - sum(dropped[code] for code in named)
    if in_others:
        parts.append(f"{in_others:,} in others")
    return (
        f"{dropped.total():,} of {counts.posts_read:,} posts were dropped for their language "
        f"({', '.join(parts)})."
    )


def _as_flags(languages: Sequence[str]) -> str:
    return f"--language {','.join(sorted(set(languages)))}"


def _no_model_reads(languages: Sequence[str]) -> str:
    """Return a sentence to add to a warning about these languages, or "" if there are none."""
    from tdsc.readers.languages import language_names

    return f" No model that comes with tdsc reads {language_names(languages)}." if languages else ""
