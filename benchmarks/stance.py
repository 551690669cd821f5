"""Does a model read the author's stance on real political posts, and treat the sides alike?

    python -m benchmarks.stance [BUNDLE] [test|dev] [cpu|cuda]

It needs the corpora under $TDSC_DATA. Other names in a post are hidden, as in `tdsc score`.
"""

import json
import logging
import os
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from tdsc.bundle.save_and_load import load_bundle
from tdsc.corpora.paths import locate, locate_all
from tdsc.evaluation.eval_set import EvalSet
from tdsc.evaluation.labelled_targets import read_labelled, targets_of
from tdsc.evaluation.measures import calibration_error, label_scores
from tdsc.mentions.alias_lookup import AliasLookup
from tdsc.records import LABELS, Example
from tdsc.scoring.run_settings import read_watchlist
from tdsc.storage import storage_path

WATCHLISTS = Path(__file__).parents[1] / "configs" / "watchlists"
STANCE_TARGETS = str(WATCHLISTS / "stance-sets.yaml")
SETS = {
    "multitarget2016": "stance/multitarget2016/{}.jsonl.gz",
    "Election1": "targeted/election1/{}.jsonl",
}
TEST_ONLY = {
    "kemlm2020": "stance/kemlm2020/test.jsonl.gz",
    "semeval2017_topic": "stance/semeval2017_topic/test.jsonl.gz",
}
STANCE_SETS = ("multitarget2016", "kemlm2020")
"""Those whose three classes are of stance, so that their labels give a net sentiment."""
LEADERS = {
    "D": ["Joe Biden", "Kamala Harris", "Nancy Pelosi", "Chuck Schumer"],
    "R": ["Donald Trump", "Mike Pence", "Mitch McConnell"],
}
SIDES = {
    "left": "biden|kamala|harris|obama|clinton|hillary|pelosi|^dem(?:s|ocrats?)?$|^dnc$",
    "right": "trump|vance|desantis|^gop$|^republicans?$|^maga$|^rnc$",
}
FEWEST_MENTIONS = 30
NEGATIVE, NEUTRAL, POSITIVE = range(3)
_OPENING_HANDLES = re.compile(r"(?:@\w+\s*)*")


def read(file):
    return read_labelled(locate(f"$TDSC_DATA/{file}"), STANCE_TARGETS)


def probabilities(ensemble, examples):
    eval_set = EvalSet.of(examples, ensemble.featuriser)
    return eval_set.means(ensemble.member_probabilities(eval_set.windows).mean(axis=0))


def scored(ensemble, examples):
    """Return a row for each example: its target, label, probabilities and predicted label."""
    scores = probabilities(ensemble, examples)
    return pd.DataFrame(scores, columns=LABELS).assign(
        target=targets_of(examples, STANCE_TARGETS),
        gold=[example.label for example in examples],
        predicted=scores.argmax(axis=1),
    )


def scored_model_labelled(ensemble, file, kinds_given=True):
    """Score a model-labelled file, less the handles that open a reply.

    Without `kinds_given`, the recogniser says which targets are actors, places and topics.
    """
    examples = read(f"model-labelled/{file}.jsonl.gz")
    asked = examples if kinds_given else [example._replace(kind=None) for example in examples]
    rows = scored(ensemble, asked).assign(kind=[example.kind for example in examples])
    return rows[[x.spans[0][0] >= _OPENING_HANDLES.match(x.text).end() for x in examples]]


def macro_f1(rows):
    return label_scores(rows["gold"].tolist(), rows["predicted"].tolist())["macro_f1"]


def print_row(name, rows, result):
    print(f"| {name} | {len(rows):,} | {result} |", flush=True)


def print_model_labelled(first, second, suffix=""):
    actors = first[first["kind"] == "actor"]
    print_row(f"macro-F1, first file, actors{suffix}", actors, f"{macro_f1(actors):.3f}")
    said_positive = actors[actors["predicted"] == POSITIVE]
    precision = (said_positive["gold"] == POSITIVE).mean()
    print_row(f"precision of positive, the same{suffix}", said_positive, f"{precision:.3f}")
    for kind in ("actor", "topic"):
        own = second[second["kind"] == kind]
        print_row(f"macro-F1, second file, {kind}s{suffix}", own, f"{macro_f1(own):.3f}")
    places = second[(second["kind"] == "place") & (second["gold"] == NEUTRAL)]
    share = (places["predicted"] == NEUTRAL).mean()
    print_row(f"neutral places read as neutral{suffix}", places, f"{share:.1%}")


def print_net_sentiment(sets):
    """Compare each frequent target's net sentiment with that of its labels, set by set."""
    rows = pd.concat(sets, names=["set"])
    by_target = rows.groupby(["set", "target"])[["gold", "predicted"]]
    nets = (by_target.mean() - NEUTRAL)[by_target.size() >= FEWEST_MENTIONS]
    slope, _ = np.polyfit(nets["gold"], nets["predicted"], deg=1)
    print_row("net sentiment by target: slope", nets, f"{slope:.2f}")
    error = (nets["predicted"] - nets["gold"]).abs().mean()
    print_row("net sentiment by target: mean error", nets, f"{error:.3f}")


def print_sides(actors):
    for side, pattern in SIDES.items():
        own = actors[actors["target"].str.lower().str.contains(pattern)]
        print(
            f"Targets on the {side}: {len(own):,} mentions, "
            f"{(own['predicted'] == own['gold']).mean():.0%} right, "
            f"net sentiment {own['predicted'].mean() - NEUTRAL:+.2f} "
            f"where the labels give {own['gold'].mean() - NEUTRAL:+.2f}"
        )


def other_partys_leaders(months):
    """Return the mentions, in Congress's tweets, of the leaders of the author's rival party."""
    files = [x for x in locate_all("$TDSC_DATA/posts/congress-2020") if int(x.name[5:7]) in months]
    tweets = pd.concat(pd.read_csv(x, sep="|", dtype=str, keep_default_na=False) for x in files)
    aliases = AliasLookup(read_watchlist(storage_path(WATCHLISTS / "us-2020.yaml")), "us-2020.yaml")
    return [
        Example(text, (span,), NEGATIVE, "actor")
        for text, party in tweets[["text", "label"]].drop_duplicates().itertuples(index=False)
        for leader in LEADERS.get({"D": "R", "R": "D"}.get(party), ())
        if any(word.lower() in text.lower() for word in leader.split())
        for span in aliases.find(text, leader)
    ]


def hard_cases(file):
    return [
        Example(post["text"], ((x["start"], x["end"]),), LABELS.index(x["label"]))
        for post in map(json.loads, file.read_text().splitlines())
        for x in post["targets"]
    ]


def main(bundle="default", split="test", device="cpu"):
    logging.disable(logging.WARNING)
    torch.set_num_threads(1)
    ensemble = load_bundle(bundle).ensemble.to(device)
    ensemble.threads = os.cpu_count()
    print("| Data | Examples | Result |\n| --- | --- | --- |")
    files = split, f"{split}-2"
    sets = {file: scored_model_labelled(ensemble, file) for file in files}
    print_model_labelled(*sets.values())
    guessed = (scored_model_labelled(ensemble, file, kinds_given=False) for file in files)
    print_model_labelled(*guessed, suffix=", kinds by the recogniser")

    rows = scored(ensemble, read(f"stance/pstance/{split}.jsonl.gz"))
    rows["predicted"] = np.where(rows["positive"] > rows["negative"], POSITIVE, NEGATIVE)
    print_row("macro-F1, P-Stance", rows, f"{macro_f1(rows):.3f}")
    for name, file in (SETS | (TEST_ONLY if split == "test" else {})).items():
        rows = scored(ensemble, read(file.format(split)))
        print_row(f"macro-F1, {name}", rows, f"{macro_f1(rows):.3f}")
        if name in STANCE_SETS:
            sets[name] = rows
    print_net_sentiment(sets)

    rows = scored(ensemble, other_partys_leaders((10, 11, 12) if split == "test" else (9,)))
    share = (rows["predicted"] == POSITIVE).mean()
    print_row("the other party's leaders labelled positive", rows, f"{share:.1%}")
    cases = locate("$TDSC_DATA/STANCE.md").parents[1] / "cases" / "stance.jsonl"
    if split == "test" and cases.is_file():
        rows = scored(ensemble, hard_cases(cases))
        print_row("hard cases right", rows, f"{(rows['predicted'] == rows['gold']).mean():.0%}")

    actors = sets[split][sets[split]["kind"] == "actor"]
    error = calibration_error(actors["gold"].to_numpy(), actors[list(LABELS)].to_numpy())
    print(f"\nCalibration error: {error:.3f}")
    print_sides(actors)


if __name__ == "__main__":
    main(*sys.argv[1:])
