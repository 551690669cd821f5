"""The command `tdsc explain`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from tdsc.cli.language_warnings import require_readable
from tdsc.cli.options import ModelOption, TextArgument, TextLanguageOption
from tdsc.cli.output_files import WEB_PAGE_ENDINGS
from tdsc.cli.terminal import print_styled, print_table, say
from tdsc.errors import InputError
from tdsc.files import local_path

if TYPE_CHECKING:
    from tdsc.explaining.explanation import Explanation

MAX_WORDS_LISTED = 8


def explain(
    text: TextArgument,
    target: Annotated[str, Option(metavar="NAME", help="A name that is in the text.")],
    model: ModelOption = "default",
    language: TextLanguageOption = None,
    output: Annotated[
        str | None, Option(metavar="FILE.html", help="Write a web page instead.")
    ] = None,
) -> None:
    """Show which words of a text decide a target's label.

    It hides each word in turn, and shows how far the probabilities drop. Orange words pull toward
    negative, and blue ones toward positive.

    Example: tdsc explain "Bell lied to us again" --target Bell
    """
    if output is not None and not output.lower().endswith(WEB_PAGE_ENDINGS):
        raise InputError(f"{output}: the explanation is a web page. End --output with .html.")

    from tdsc.bundle.save_and_load import load_bundle
    from tdsc.explaining.explanation import explain as explain_mentions
    from tdsc.explaining.page import explanation_page
    from tdsc.readers.text_repair import repair_text

    text = repair_text(text, is_cell=False)
    bundle = load_bundle(model)
    require_readable(text, language, bundle.languages)
    explanations = explain_mentions(bundle.ensemble, text, target)
    if output:
        page = explanation_page(explanations)
        local_path(output).write_text(page, encoding="utf-8", errors="replace")
        say(f"Wrote {output}")
        return
    for number, explanation in enumerate(explanations):
        if number > 0:
            say()
        _print_explanation(explanation)


def _print_explanation(explanation: "Explanation") -> None:
    """Print one mention's label, the text coloured by each word's effect, and the top effects.

    Those are given as figures too, since a log keeps no colours. A graph model's tree comes last.
    """
    start, end = explanation.span
    probabilities = ", ".join(
        f"{label} {probability:.2f}" for label, probability in explanation.probabilities.items()
    )
    say(f"{explanation.mention} ({start} to {end}) is {explanation.label}: {probabilities}")
    say()
    _print_coloured_text(explanation)
    say()
    _print_strongest_words(explanation)
    if explanation.tree:
        say()
        _print_tree(explanation)


def _print_coloured_text(explanation: "Explanation") -> None:
    """Print the text with each word shaded by its effect, and the target underlined."""
    from tdsc.explaining.page import shade_colour

    parts = []
    for word in explanation.words:
        style = f"black on {shade_colour(explanation.shade(word))}"
        if word.is_target:
            style += " bold underline"
        parts.append((f"{word.text} " if word.space_after else word.text, style))
    print_styled(parts)


def _print_strongest_words(explanation: "Explanation") -> None:
    """Print the words that matter most, and how far each probability drops without them."""
    strongest = sorted(explanation.words, key=lambda word: -abs(word.lean))[:MAX_WORDS_LISTED]
    rows = (
        [word.text, f"{word.negative_drop:+.3f}", f"{word.positive_drop:+.3f}"]
        for word in strongest
    )
    print_table(["without the word", "p_negative drops", "p_positive drops"], rows, text_columns=1)


def _print_tree(explanation: "Explanation") -> None:
    """Print a graph model's dependency tree, hung from the target, with each word's attention."""
    rows = (
        ["  " * edge.depth + edge.word, edge.relation, f"{edge.weight:.2f}"]
        for edge in explanation.tree
    )
    print_table(["tree from the target", "relation", "attention"], rows, text_columns=2)
