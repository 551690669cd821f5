"""How `tdsc why` prints its answer: the range, its turning points, its themes and its topics."""

from textwrap import wrap
from typing import Any

from tdsc.analysis.sentences import signed
from tdsc.analysis.why.sentences import counted, day_in_words, headline_of, sentences_about
from tdsc.cli.formatting import NET_EXPLAINED, format_interval, print_scope
from tdsc.cli.terminal import print_table, say

WIDTH = 100
POINTS_IN_FULL = 3
OTHER_TARGETS_SHOWN = 3
HEADINGS = {
    "praise": "Those who praise say",
    "blame": "Those who blame say",
    "neutral": "Neutral or divided",
}

Row = dict[str, Any]


def print_why(answer: Row) -> None:
    """Print the answer that `why_of` gives."""
    _print_range(answer)
    if not answer["posts"]:
        return
    _print_turning_points(answer)
    _print_heading("Themes of the whole range")
    _print_what_was_said(answer, indent=0)
    _print_topics(answer)
    say()
    _paragraph(
        f"{NET_EXPLAINED} A post is in every theme of which it has a phrase. "
        "The number after a phrase counts the posts that have it. "
        "Themes show what was said, and not what caused it."
    )


def _paragraph(text: str, indent: int = 0, label: str = "") -> None:
    """Print wrapped text, with a label in the indent of its first line. Links stay whole."""
    margins: Row = {"initial_indent": label.ljust(indent), "subsequent_indent": " " * indent}
    one_line = " ".join(text.split())
    for line in wrap(one_line, WIDTH, break_long_words=False, break_on_hyphens=False, **margins):
        say(line)


def _print_heading(heading: str) -> None:
    say()
    say(heading)
    say("─" * len(heading))


def _print_range(answer: Row) -> None:
    """Print how much was said of the target, and how it leaned."""
    first, last = day_in_words(answer["from"]), day_in_words(answer["to"])
    say(f"{answer['target']}, {first}" + ("" if first == last else f" to {last}"))
    print_scope(answer["where"])
    if not answer["posts"]:
        say("No post in that range names this target.")
        return
    interval = format_interval(answer)
    words = f"Net sentiment was {signed(answer['net_sentiment'])} "
    words += f"(95% interval {interval})" if interval else "(no interval)"
    words += f", in {_posts_by(answer)}. "
    if answer["net_sentiment_audited"] is None:
        words += "These figures are not audited, so they do not allow for the model's mistakes."
    else:
        words += f"Corrected by the audit, it was {signed(answer['net_sentiment_audited'])}"
        interval = format_interval(answer, "audited_")
        words += f" (95% interval {interval})." if interval else "."
    _paragraph(words)


def _print_turning_points(answer: Row) -> None:
    """Print the most marked turning points in full, and the others with their phrases alone."""
    points = answer["turning_points"]
    _print_heading("Turning points, the most marked first" if points else "Turning points")
    if answer["days_compared"] < 2:
        _paragraph("There is no earlier day to compare this one with.")
    elif not points and answer["ci_low"] is None:
        _paragraph(
            "None showed in the number of posts. Too few authors are known to test sentiment."
        )
    elif not points:
        _paragraph("None showed: no change in net sentiment or in the number of posts stood out.")
    for number, point in enumerate(points, 1):
        if number > 1:
            say()
        _paragraph(f"{day_in_words(point['date'])}. {headline_of(point)}.", 4, f"{number}.")
        _paragraph(" ".join(sentences_about(point, answer["target"])), 4)
        if number <= POINTS_IN_FULL:
            if point["themes_to"] != point["after"]["to"] and point["themes"]:
                _paragraph(f"The themes are those up to {day_in_words(point['themes_to'])}.", 4)
            _print_what_was_said(point, indent=4)
        elif point["themes"]:
            leading = (f"“{theme['phrases'][0]}”" for theme in point["themes"][:3])
            _paragraph(f"New phrases: {', '.join(leading)}.", 4)


def _print_what_was_said(said: Row, indent: int) -> None:
    """Print the themes of the range or of a turning point, by side, and its viral texts."""
    if said["posts_without_text"]:
        _paragraph(f"Posts whose text cannot be had: {said['posts_without_text']:,}.", indent)
    if said["posts_read"] and not said["themes"]:
        _paragraph("No theme: no phrase that five or more authors wrote stands out.", indent)
    shows_part = "sentiment" in said.get("measures", ())
    for side, heading in HEADINGS.items():
        themes = [theme for theme in said["themes"] if theme["side"] == side]
        if themes:
            _paragraph(f"{heading}:", indent)
        for theme in sorted(themes, key=lambda theme: -theme["posts"]):
            phrases = _phrases_of(theme)
            _paragraph(
                f"{phrases}: {_figures(theme, shows_part)}", indent + 4, " " * indent + "  -"
            )
        if themes:
            largest = max(themes, key=lambda theme: theme["posts"])
            _paragraph(f"For example: {_quoted(largest['examples'][0])}", indent + 2)
    for text in said["viral_texts"]:
        what = "A viral text" if text["authors"] > 1 else "A text that one account repeats"
        _paragraph(f"{what}, which counts in no theme: {_figures(text, shows_part)}", indent)
        _paragraph(_quoted(text), indent + 2)


def _phrases_of(theme: Row) -> str:
    """Return a theme's phrases in quotes and, if there are several, the posts that have each."""
    if len(theme["phrases"]) == 1:
        return f"“{theme['phrases'][0]}”"
    counted_phrases = zip(theme["phrases"], theme["posts_by_phrase"], strict=True)
    return ", ".join(f"“{phrase}” ({posts:,})" for phrase, posts in counted_phrases)


def _figures(theme: Row, shows_part: bool) -> str:
    """Return the size and lean of a theme or a viral text, and perhaps its part in the change."""
    before = theme["share_before"]
    words = f"{_percent(theme['share'])} of posts"
    words += "" if before is None else f", from {_percent(before)}"
    words += f" ({_posts_by(theme)}), net {signed(theme['net_sentiment'])}"
    if theme.get("mostly_one_author"):
        words += ", mostly by one account"
    elif theme.get("mostly_copies"):
        words += ", mostly edited copies of one text"
    if shows_part and theme["part_of_change"] is not None:
        words += f", {signed(theme['part_of_change'])} of the change"
    return words


def _posts_by(row: Row) -> str:
    return f"{counted(row['posts'], 'post')} by {counted(row['authors'], 'author')}"


def _percent(share: float) -> str:
    return "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def _quoted(post: Row) -> str:
    return f"“{post['text'].strip()}” ({post['link'] or 'post ' + post['post_id']})"


def _print_topics(answer: Row) -> None:
    """Print the target's row for each topic, and then the same topics for the most named others.

    If the target is itself a topic, print each other target's row for it.
    """
    target, rows = answer["target"], answer["topics"]
    own = [row for row in rows if target in (row["target"], row["topic"])]
    if not own:
        return
    is_topic = own[0]["topic"] == target
    column = "target" if is_topic else "topic"
    _print_heading(
        f"Sentiment toward each target in posts that also name {target}"
        if is_topic
        else f"Sentiment toward {target} in posts that also name a topic"
    )
    cells = (
        [
            row[column],
            f"{row['posts']:,}",
            _percent(row["share"]),
            signed(row["net_sentiment"]),
            format_interval(row),
        ]
        for row in own
    )
    print_table([column, "posts", "of the target's", "net", "95% interval"], cells, text_columns=1)
    if not is_topic:
        _print_others_by_topic(rows, target, [row["topic"] for row in own])


def _print_others_by_topic(rows: list[Row], target: str, topics: list[str]) -> None:
    """Print the table of candidate by topic, for the target and the others most named with one."""
    others = dict.fromkeys(row["target"] for row in rows if row["target"] != target)
    if not others:
        return
    shown = [target, *list(others)[:OTHER_TARGETS_SHOWN]]
    cells = {
        (row["target"], row["topic"]): f"{signed(row['net_sentiment'])} ({row['posts']:,})"
        for row in rows
    }
    say()
    table = ([topic, *(cells.get((name, topic), "") for name in shown)] for topic in topics)
    print_table(["net (posts)", *shown], table, text_columns=1)
