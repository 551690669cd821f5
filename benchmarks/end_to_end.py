"""Finding and scoring together, from the raw text of two test splits, as the nightly job must.

python -m benchmarks.end_to_end [BUNDLE]
"""

import sys
from collections import Counter, defaultdict
from statistics import fmean

from tdsc.api.model import score_mentions
from tdsc.bundle.save_and_load import load_bundle
from tdsc.config.watchlist import Target, Watchlist
from tdsc.corpora.formats import read_examples
from tdsc.corpora.paths import locate
from tdsc.mentions.finder import find_mentions
from tdsc.mentions.recognisers import load_recogniser
from tdsc.mentions.target_names import target_name
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.records import LABELS
from tdsc.scoring.mention_scorer import spans_of

CORPORA = {"mitchell": ("train.txt", "test.txt"), "election1": ("train.jsonl", "test.jsonl")}
LEAST_TO_BE_WATCHED = 3
LEAST_TO_BE_COMPARED = {"mitchell": 3, "election1": 20}


def labelled_mentions(corpus, file):
    """Each mention's label, by text and offsets. Handles are left out."""
    return {
        (text, start, end): label
        for text, spans, label, _ in read_examples(locate(f"$TDSC_DATA/targeted/{corpus}/{file}"))
        for start, end in spans
        if not text[: start + 1].endswith(("@", "@" + text[start]))
    }


def matcher_of(training):
    """Watches the frequent targets of the training split, as one who knows the subject would."""
    spellings = Counter(text[start:end] for text, start, end in training)
    alike = defaultdict(list)
    for spelling, count in spellings.most_common():
        alike["".join(filter(str.isalnum, spelling.casefold()))] += [spelling] * count
    names = [all_[0] for key, all_ in alike.items() if key and len(all_) >= LEAST_TO_BE_WATCHED]
    return WatchlistMatcher(Watchlist(targets=[Target(name=name) for name in names]))


def found_mentions(ensemble, texts, matcher):
    """The corpora leave a hashtag's sign out of a mention."""
    found = find_mentions(texts, load_recogniser("default"), matcher)
    scored = score_mentions(ensemble, texts, found, spans_of(found))
    return {
        (text, mention.start + mention.text.startswith("#"), mention.end): mention
        for text, mentions in zip(texts, scored, strict=True)
        for mention in mentions
        if not mention.text.startswith("@")
    }


def net_errors(gold, found, least):
    """For each frequent target, the error in its net sentiment, or None if it is never found."""
    labelled, predicted = defaultdict(list), defaultdict(list)
    for (text, start, end), label in gold.items():
        labelled[target_name(text[start:end])].append(label - 1)
    for mention in found.values():
        predicted[target_name(mention.text)].append(LABELS.index(mention.label) - 1)
    return [
        abs(fmean(predicted[name]) - fmean(labels)) if name in predicted else None
        for name, labels in labelled.items()
        if len(labels) >= least
    ]


def main(bundle="default"):
    ensemble = load_bundle(bundle).ensemble
    print("| Corpus | Watchlist | Target recall | Joint F1 | Error in net | Targets found |")
    for corpus, files in CORPORA.items():
        training, gold = (labelled_mentions(corpus, file) for file in files)
        texts = list(dict.fromkeys(text for text, _, _ in gold))
        for matcher in None, matcher_of(training):
            found = found_mentions(ensemble, texts, matcher)
            hits = gold.keys() & found.keys()
            right = sum(found[hit].label == LABELS[gold[hit]] for hit in hits)
            errors = net_errors(gold, found, LEAST_TO_BE_COMPARED[corpus])
            known = [error for error in errors if error is not None]
            print(
                f"| {corpus} | {'yes' if matcher else 'no'} | {len(hits) / len(gold):.2f} "
                f"| {2 * right / (len(gold) + len(found)):.2f} | {fmean(known):.2f} "
                f"| {len(known)} of {len(errors)} |"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
