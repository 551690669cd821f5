"""Does a model read the target, rather than the post's mood or the target's name?

python -m benchmarks.reading [BUNDLE]
"""

import re
import sys
from itertools import cycle
from pathlib import Path
from statistics import fmean

import tdsc

CONTRAST = Path(__file__).with_name("contrast")
INVENTED_NAMES = ["Dana Whitfield", "Bell", "Priya Raman", "Okafor", "Tomas Lindqvist"]
REAL_NAMES = [
    *("Joe Biden", "Donald Trump", "Kamala Harris", "Obama", "Hillary Clinton", "Bernie Sanders"),
    *("David Cameron", "Ed Miliband", "Nicola Sturgeon", "Nigel Farage", "Narendra Modi"),
    *("Vladimir Putin", "Democrats", "Republicans", "Labour", "UKIP", "tories", "@JoeBiden"),
]
LABEL_OF_SIGN = {"+": "positive", "-": "negative"}

_SIGN = re.compile(r"(?<!\w)[+-](?!\w)")


def patterns(split):
    return [line for line in (CONTRAST / f"{split}.txt").read_text().splitlines() if line[0] != "#"]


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


def main(bundle="default"):
    model = tdsc.load(bundle)
    for split in ("dev", "agreeing", "test"):
        print(
            f"Both right in {both_right(model, split):.0%} of {len(patterns(split))} {split} posts"
        )
    print("\n| Name | Mean score, offsets given | Mean score, mentions found | Found |")
    print("| --- | --- | --- | --- |")
    for name in REAL_NAMES:
        print("| {} | {:+.3f} | {:+.3f} | {:.0%} |".format(name, *mean_score_of(model, name)))


if __name__ == "__main__":
    main(*sys.argv[1:])
