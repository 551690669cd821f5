from datetime import UTC, datetime

from tdsc.records import LABELS, Post


def scored(post_id, *mentions, day=4, author="gull", text="text", party=None, edits=()):
    created_at = datetime(2026, 5, day, tzinfo=UTC)
    post = Post(
        str(post_id), created_at, f"{created_at:%F}", author, text, False, [party], list(edits)
    )
    spans = [(*row[:3], start, start + 1, *row[3:]) for start, row in enumerate(mentions)]
    return post, spans, "posts.jsonl"


def mention(target="may", probabilities=(0.2, 0.3, 0.5), kind="person"):
    return target, kind, target, LABELS[probabilities.index(max(probabilities))], *probabilities
