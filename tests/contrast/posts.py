"""Invented posts that tell whether a model reads the target, and not the mood or the name."""

import re
from itertools import cycle
from pathlib import Path
from statistics import fmean

INVENTED_NAMES = ["Dana Whitfield", "Bell", "Priya Raman", "Okafor", "Tomas Lindqvist"]
REAL_NAMES = [
    *("Joe Biden", "Donald Trump", "Kamala Harris", "Obama", "Hillary Clinton", "Bernie Sanders"),
    *("David Cameron", "Ed Miliband", "Nicola Sturgeon", "Nigel Farage", "Narendra Modi"),
    *("Vladimir Putin", "Democrats", "Republicans", "Labour", "UKIP", "tories", "@JoeBiden"),
]
TOPICS = [
    *("abortion", "immigration", "socialism", "Brexit", "gun control", "Medicare", "austerity"),
    *("the border wall", "Social Security", "fracking", "impeachment", "COVID-19"),
]
LABEL_OF_SIGN = {"+": "positive", "-": "negative", "~": "neutral"}

_SIGN = re.compile(r"(?<!\w)[+~-](?!\w)")


def patterns(split):
    lines = Path(__file__).with_name(f"{split}.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith("#")]


def filled(pattern, names):
    """The post, and the offsets of the name that takes each sign's place."""
    text, *rests = _SIGN.split(pattern)
    spans = []
    for sign, rest in zip(_SIGN.findall(pattern), rests, strict=True):
        spans.append((len(text), len(text) + len(names[sign])))
        text += names[sign] + rest
    return text, spans


def both_right(model, split):
    """The share of posts in which every mention gets its own label."""
    names = cycle(INVENTED_NAMES)
    posts = [filled(pattern, {"+": next(names), "-": next(names)}) for pattern in patterns(split)]
    return fmean(
        [mention.label for mention in mentions] == list(map(LABEL_OF_SIGN.get, _SIGN.findall(line)))
        for line, mentions in zip(
            patterns(split), model.predict(*zip(*posts, strict=True)), strict=True
        )
    )


def mean_score_of(model, name):
    """Return the mean of p_positive - p_negative: with offsets given, and with mentions found.

    The third figure is the share found. The name takes the liked place and then the disliked place
    in every post of the test set.
    """
    posts = [
        filled(pattern, {own: name, other: INVENTED_NAMES[0]})
        for pattern in patterns("test")
        for own, other in ("+-", "-+")
    ]
    texts, spans = zip(*posts, strict=True)
    given, found = (
        [x.p_positive - x.p_negative for mentions in result for x in mentions if x.text == name]
        for result in (model.predict(texts, spans), model.predict(texts))
    )
    return fmean(given), fmean(found or [float("nan")]), len(found) / len(given)


def topic_labels(model, topic):
    """Return the right label and the model's, for each post of topics.txt about this topic.

    The model must have the topic on its watchlist, so that it knows its kind.
    """
    lines = patterns("topics")
    posts = [filled(line, dict.fromkeys(LABEL_OF_SIGN, topic)) for line in lines]
    answers = model.predict(*zip(*posts, strict=True))
    return [
        (LABEL_OF_SIGN[_SIGN.search(line)[0]], mention.label)
        for line, [mention] in zip(lines, answers, strict=True)
    ]


def write_topic_watchlist(path):
    entries = "".join(f"  - {{name: {topic}, type: topic}}\n" for topic in TOPICS)
    path.write_text(f"targets:\n{entries}")
    return path
