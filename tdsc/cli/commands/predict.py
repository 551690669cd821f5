"""The command `tdsc predict`."""

from dataclasses import asdict
from typing import Annotated

from typer import Option

from tdsc.cli.language_warnings import require_readable
from tdsc.cli.options import (
    JsonOption,
    ModelOption,
    TextArgument,
    TextLanguageOption,
    WatchlistOption,
)
from tdsc.cli.terminal import note, print_json, print_table, say
from tdsc.records import LABELS, Mention


def predict(
    text: TextArgument,
    target: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="Score only this name. Repeatable. Default: all that it finds."
        ),
    ] = None,
    model: ModelOption = "default",
    targets: WatchlistOption = None,
    language: TextLanguageOption = None,
    as_json: JsonOption = False,
) -> None:
    """Score the targets in one text.

    Each mention gets a label, and the probability of negative, neutral and positive.

    Example: tdsc predict "Dana Whitfield was brilliant tonight"
    """
    from tdsc.api.model import load_model

    loaded = load_model(model, targets)
    require_readable(text, language, loaded.languages)
    [mentions] = loaded.predict([text], [target] if target else None, language)
    for name in target or ():
        if all(mention.target != name for mention in mentions):
            note(f"{name} is not in the text.")
    if as_json:
        print_json([asdict(mention) for mention in mentions])
    elif mentions:
        _print_mentions(mentions)
    elif not target:
        say("No target found. Name one with --target.")


def _print_mentions(mentions: list[Mention]) -> None:
    """Print a table with each mention's label, offsets and three probabilities."""
    header = ["mention", "label", "start", "end", *(f"p_{label}" for label in LABELS)]
    rows = (
        [
            mention.text,
            mention.label,
            mention.start,
            mention.end,
            f"{mention.p_negative:.2f}",
            f"{mention.p_neutral:.2f}",
            f"{mention.p_positive:.2f}",
        ]
        for mention in mentions
    )
    print_table(header, rows, text_columns=2)
