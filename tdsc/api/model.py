"""The model that `tdsc.load` returns, which scores texts and tables in the caller's process."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from tdsc.api.argument_checks import (
    NameOrOffsets,
    checked_targets,
    checked_texts,
    too_many_mentions,
)
from tdsc.api.frames import column_names, column_values, mentions_table, with_results
from tdsc.api.other_languages import blanked, unreadable_texts
from tdsc.api.post_votes import votes_of
from tdsc.bundle.bundle import Bundle
from tdsc.bundle.ensemble import Ensemble
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config.watchlist import Watchlist
from tdsc.errors import InputError
from tdsc.evaluation.span_completion import spans_to_read
from tdsc.mentions.alias_lookup import AliasLookup
from tdsc.mentions.finder import FoundMention, find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.target_names import target_name
from tdsc.readers.languages import language_code
from tdsc.readers.text_edits import EditedText
from tdsc.readers.text_repair import repair_text, repaired
from tdsc.records import MAX_MENTIONS, Mention, MentionRow, TargetKind, TargetSpan
from tdsc.scoring.distinct_texts import score_distinct_texts
from tdsc.scoring.mention_finder import within_mention_limit
from tdsc.scoring.mention_scorer import mention_rows, score_found, spans_of
from tdsc.scoring.run_settings import read_watchlist
from tdsc.storage import storage_path
from tdsc.text import PlainText, checked_span, find_name, without_surrogates

Frame = TypeVar("Frame")


class Model:
    """A model that finds the targets in texts and scores the stance toward each.

    Get one from `tdsc.load`. Use `predict` for a list of texts, and `score` for a table. Both run
    in your process, without Ray, and give what a store with the same model and watchlist holds.
    They repair a text as `tdsc score` does, but their offsets count in the text as you gave it.

    Attributes:
        languages: The two-letter codes of the languages that the model reads, if it names any.
    """

    def __init__(self, bundle: Bundle, watchlist: Watchlist | None) -> None:
        self._ensemble = bundle.ensemble
        self._recogniser = bundle.ensemble.featuriser.recogniser
        self.languages = tuple(bundle.languages)
        self._aliases = AliasLookup(watchlist, "the watchlist") if watchlist else None

    def predict(
        self,
        texts: Iterable[str],
        targets: Iterable[Iterable[NameOrOffsets]] | None = None,
        language: str | None = None,
    ) -> list[list[Mention]]:
        """Return the scored mentions of each text.

        A text in a language that the model cannot read gives none. A warning counts such texts.

        Args:
            texts: The texts, as a list or any other iterable of strings. Put even one in a list.
            targets: For each text, a list of the targets to score. Each is a name or the
                `(start, end)` offsets of one mention, in code points. A name stands for every
                occurrence of it as whole words, in any case, and for its aliases on the watchlist.
                A name that the text lacks gives no mention. Without `targets`, the mentions are
                found as in `tdsc score`.
            language: The language of all the texts, such as "en". By default each is detected.

        Returns:
            One list of `tdsc.Mention` for each text. Found mentions go from left to right, and
            given ones keep the order of `targets`. A mention has `text`, `start`, `end`, `target`,
            `label`, `p_negative`, `p_neutral` and `p_positive`.

        Raises:
            ValueError: If a text is no string or has over 1,000,000 characters or 10,000 mentions,
                if `targets` is not one list for each text, or if offsets mark no word.

        Example:
            model.predict(["Dana Whitfield was brilliant tonight"])
            model.predict(["Bell lost", "Raman won"], targets=[["Bell"], [(0, 5)]])
        """
        repairs = [repaired(text, is_cell=False) for text in checked_texts(texts)]
        texts = [text.text for text in repairs]
        tags = {"language": [language_code(language)] * len(texts)} if language else {}
        unreadable = unreadable_texts(texts, tags, self.languages, "Texts")
        spans: Sequence[Sequence[TargetSpan]]
        if targets is None:
            found = self._find(blanked(texts, unreadable))
            spans = spans_of(found)
        else:
            found = list(map(self._locate, repairs, checked_targets(targets, len(texts))))
            found = [[] if row in unreadable else mentions for row, mentions in enumerate(found)]
            spans = spans_to_read(self._ensemble.featuriser, texts, spans_of(found))
        for index, spans_of_text in enumerate(spans):
            if len(spans_of_text) > MAX_MENTIONS:
                raise too_many_mentions(index)
        scored = score_mentions(self._ensemble, texts, found, spans)
        return [
            [_mention_as_given(mention, text) for mention in mentions]
            for mentions, text in zip(scored, repairs, strict=True)
        ]

    def score(self, frame: Frame, text: str = "text", per: str = "mention") -> Frame:
        """Find and score the mentions in a table of posts, and return one row for each mention.

        As in a store, a row gives no mention if its text is empty or is in a language that the
        model cannot read. A warning counts the latter. The language is taken from a column `lang`
        or `language`, or else is detected. Repeated rows are kept.

        Args:
            frame: A pandas or Polars DataFrame, or an Arrow table.
            text: The name of the column that has the texts, in any case.
            per: "mention" gives one row for each mention. "post" gives one for each post and
                target, as a store counts them, with the mean of their mentions' probabilities.

        Returns:
            A table of the same kind. It has your columns, and then `target`, `target_type`,
            `mention`, `start`, `end`, `label`, `p_negative`, `p_neutral` and `p_positive`. A column
            of yours with one of those names gets `kept_` before it. Pandas keeps its index.
            With `per="post"`, the number of `mentions` replaces `mention`, `start` and `end`, and
            `vote` is the label as -1, 0 or 1. A target's mean `vote` is its net sentiment.

        Raises:
            ValueError: If `frame` is no such table or lacks the column, or if a text has over
                1,000,000 characters or 10,000 mentions.

        Example:
            model.score(pandas.read_csv("posts.csv"), text="body")
        """
        if per not in ("mention", "post"):
            raise InputError(f'{per}: no such kind of row. Give per="mention" or per="post".')
        repairs = [repaired(cell, is_cell=True) for cell in _texts_of(frame, text)]
        texts = [cell.text for cell in repairs]
        tags = {name: column_values(frame, name) for name in ("lang", "language")}
        tags_given = {name: column for name, column in tags.items() if column}
        languages = self.languages or ("en",)  # as in a store
        texts = blanked(texts, unreadable_texts(texts, tags_given, languages, "Rows"))
        rows_as_given = [
            [_row_as_given(row, cell) for row in rows]
            for rows, cell in zip(self._mention_rows(texts), repairs, strict=True)
        ]
        mentions = mentions_table(rows_as_given)
        return with_results(frame, votes_of(mentions) if per == "post" else mentions)

    def _mention_rows(self, texts: list[str]) -> list[list[MentionRow]]:
        """Find and score each text's mentions, and return them as rows like a store's `mentions`.

        A text with too many mentions is refused.
        """
        rows_by_text = {}
        for text, rows in score_distinct_texts(
            texts,
            find=lambda chunk: within_mention_limit(self._find(chunk)),
            score=partial(score_found, self._ensemble),
        ):
            if rows is None:
                raise too_many_mentions(texts.index(text))
            rows_by_text[text] = rows
        return [rows_by_text[text] for text in texts]

    def _find(self, texts: Sequence[str]) -> list[list[FoundMention]]:
        """Find each text's mentions with the model's recogniser and the watchlist."""
        matcher = self._aliases.matcher if self._aliases else None
        return find_mentions(texts, load_recogniser(self._recogniser), matcher)

    def _locate(self, repair: EditedText, targets: Iterable[NameOrOffsets]) -> list[FoundMention]:
        """Return the mentions in a repaired text that the caller's names and offsets stand for."""
        text = repair.text
        find = self._aliases.find if self._aliases else find_name
        found = []
        for target in targets:
            if isinstance(target, str):
                name = repair_text(target, is_cell=False)
                kind = self._listed_kind(name)
                found += [FoundMention(*span, target, "other", kind) for span in find(text, name)]
            else:
                start, end = repair.edited_span(checked_span(repair.given, target))
                if not text[start:end].strip():
                    raise InputError(
                        f"the offsets {tuple(target)} mark only HTML markup or a quotation in it, "
                        "which the model does not read"
                    )
                name = target_name(PlainText(text[start:end]).text)
                found.append(FoundMention(start, end, name, "other", self._listed_kind(name)))
        return found

    def _listed_kind(self, name: str) -> TargetKind | None:
        """Return the kind (such as person) that the watchlist gives this name or alias, if any."""
        if not self._aliases:
            return None
        return self._aliases.kind_of(name, load_recogniser(self._recogniser))


def load_model(bundle: str | os.PathLike[str], targets: str | os.PathLike[str] | None) -> Model:
    """Load a trained model (a bundle), and the watchlist at the path `targets` if one is given."""
    if not isinstance(targets, str | os.PathLike | None):
        raise InputError(
            "The targets of load must be the path of a watchlist. To score a list of names, "
            "give it to predict instead."
        )
    watchlist = None if targets is None else read_watchlist(storage_path(targets))
    return Model(load_bundle(bundle), watchlist)


def score_mentions(
    ensemble: Ensemble,
    texts: Sequence[str],
    found: Sequence[Sequence[FoundMention]],
    spans: Sequence[Sequence[TargetSpan]],
) -> list[list[Mention]]:
    """Run the ensemble on each text's found mentions, and return them as `Mention` objects.

    Each text's `spans` are those of its mentions, followed by any other names that the model should
    hide. The scores of those other names are discarded.
    """
    is_mention = [
        place < len(mentions)
        for mentions, spans_of_text in zip(found, spans, strict=True)
        for place in range(len(spans_of_text))
    ]
    probabilities = ensemble.probabilities(texts, spans)[np.array(is_mention, dtype=bool)]
    rows_per_text = mention_rows(texts, found, probabilities)
    return [[_as_mention(row) for row in rows or ()] for rows in rows_per_text]


def _as_mention(row: MentionRow) -> Mention:
    """Convert a row of a store's `mentions` to the public `Mention`."""
    target, _, text, start, end, label, negative, neutral, positive = row
    return Mention(text, start, end, target, label, negative, neutral, positive)


def _mention_as_given(mention: Mention, text: EditedText) -> Mention:
    """Move a mention in a repaired text to its place in the text as it was given."""
    start, end = text.given_span((mention.start, mention.end))
    return replace(mention, text=text.given[start:end], start=start, end=end)


def _row_as_given(row: MentionRow, text: EditedText) -> MentionRow:
    """Move a row of `mentions` in a repaired text to its place in the text as it was given."""
    start, end = text.given_span(row[3:5])
    return row[0], row[1], text.given[start:end], start, end, *row[5:]


def _texts_of(frame: Any, column: str) -> list[str]:
    """Return a table's column as checked strings, with an empty one for a missing value."""
    values = column_values(frame, column)
    if values is None:
        names = ", ".join(map(str, column_names(frame)))
        raise InputError(f"{column}: the table has no such column. Give text= one of {names}.")
    return checked_texts(
        "" if value is None else without_surrogates(str(value)) for value in values
    )
