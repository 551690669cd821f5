"""The invented posts of translated.txt, each in six languages, and how a model labels them."""

from pathlib import Path
from statistics import fmean

LANGUAGES = ("en", "de", "es", "fr", "it", "pt")
NAME = "Okafor"


def translated_posts():
    """Return each post's label, and its texts by language."""
    blocks = Path(__file__).with_name("translated.txt").read_text().strip().split("\n\n")[1:]
    posts = []
    for block in blocks:
        label, *texts = block.splitlines()
        posts.append((label, dict(zip(LANGUAGES, texts, strict=True))))
    return posts


def labels_by_language(model):
    """Return the model's label of each post, by language."""
    labels = {}
    for code in LANGUAGES:
        texts = [texts[code] for _, texts in translated_posts()]
        found = model.predict(texts, [[NAME]] * len(texts), language=code)
        labels[code] = [mention.label for [mention] in found]
    return labels


def share_right(labels, code):
    pairs = zip(labels[code], translated_posts(), strict=True)
    return fmean(said == right for said, (right, _) in pairs)


def agreement_with_english(labels, code):
    return fmean(one == other for one, other in zip(labels[code], labels["en"], strict=True))
