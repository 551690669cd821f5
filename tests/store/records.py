from datetime import UTC, datetime, timedelta

from tdsc.records import LABELS, Post


def scored(
    post_id,
    *mentions,
    day=4,
    author="gull",
    text="text",
    party=None,
    edits=(),
    retweet=False,
    **more,
):
    """Return a post on a day of May 2026, its mentions and its file, for the `add` fixture."""
    created_at = datetime(2026, 5, 1, tzinfo=UTC) + timedelta(day - 1)
    post = Post(
        str(post_id),
        created_at,
        f"{created_at:%F}",
        author,
        text,
        retweet,
        [party],
        list(edits),
        **{"is_confirmed": True} | more,  # so that a short id tells posts apart
    )
    spans = [(*row[:3], start, start + 1, *row[3:]) for start, row in enumerate(mentions)]
    return post, spans, "posts.jsonl"


def mention(target="may", probabilities=(0.2, 0.3, 0.5), kind="person"):
    return target, kind, target, LABELS[probabilities.index(max(probabilities))], *probabilities


def leaning(net, target="may"):
    """Return a mention with this p_positive - p_negative, which votes neutral up to ±0.5."""
    return mention(target, (max(-net, 0), 1 - abs(net), max(net, 0)))
