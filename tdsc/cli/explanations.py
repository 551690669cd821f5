"""Explanations in the terminal: the text in colour, then the figures, which a log keeps too."""

from collections.abc import Sequence

from tdsc.cli.terminal import print_styled, print_table, say
from tdsc.explaining.explanation import Explanation
from tdsc.explaining.page import shade_colour

STRONGEST_WORDS = 8


def print_explanations(explanations: Sequence[Explanation]) -> None:
    for index, one in enumerate(explanations):
        if index:
            say()
        shares = ", ".join(f"{label} {p:.2f}" for label, p in one.probabilities.items())
        say(f"{one.mention} ({one.span[0]} to {one.span[1]}) is {one.label}: {shares}")
        say()
        print_styled(
            (
                word.text + " " * word.space_after,
                f"black on {shade_colour(one.shade(word))}" + " bold underline" * word.is_target,
            )
            for word in one.words
        )
        say()
        strongest = sorted(one.words, key=lambda word: -abs(word.lean))[:STRONGEST_WORDS]
        print_table(
            ["without the word", "p_negative drops", "p_positive drops"],
            ([w.text, f"{w.negative_drop:+.3f}", f"{w.positive_drop:+.3f}"] for w in strongest),
            words=1,
        )
        if one.tree:
            say()
            print_table(
                ["tree from the target", "relation", "attention"],
                (["  " * e.depth + e.word, e.relation, f"{e.weight:.2f}"] for e in one.tree),
                words=2,
            )
