"""Finds the class that a labelled file lacks or has too little of, as P-Stance lacks neutral.

Such a file teaches and tests only the choice between its other two classes.
"""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from tdsc.bundle.ensemble import Ensemble
from tdsc.errors import InputError
from tdsc.evaluation.eval_set import EvalSet
from tdsc.evaluation.measures import SCARCE_CLASS_RATIO, class_shares, lacking_classes
from tdsc.records import LABELS, Example
from tdsc.training.splits import Splits

EXAMPLES_IN_A_SAMPLE = 300
MIN_SHORTFALL_IN_SHARE = 0.05
"""How far a scarce class's share of the labels must lie below its share of the model's answers.

A smaller gap could be the luck of the sample.
"""


def lacking_class_by_file(splits: Splits, is_fine_tuning: bool) -> dict[str, int]:
    """Return the class, such as neutral, that each training or dev file has almost no labels of.

    A class is listed only if the model learns it elsewhere: from another file, or from the model
    that is fine-tuned. A file of one class only adds to the others, and so lacks just what they all
    lack. Fine-tuning is refused if all files together have one class.
    """
    train, dev = splits.train_by_file, splits.dev
    lacks = {}
    for name in train | dev:
        examples = [*train.get(name, ()), *dev.get(name, ())]
        lacks[name] = set(lacking_classes([example.label for example in examples]))
    all_lack = set.intersection(*(lacks[name] for name in train))
    if is_fine_tuning and len(all_lack) > 1:
        [only] = set(range(len(LABELS))) - all_lack
        raise InputError(
            f"{', '.join(train)}: all or nearly all labels are {LABELS[only]}, so a model cannot "
            "learn from them to tell the classes apart. Label posts of the other classes too."
        )
    never_learned = set() if is_fine_tuning else all_lack
    by_file = {}
    for name, classes in lacks.items():
        has_one_class = len(classes) > 1
        for label in (all_lack if has_one_class else classes) - never_learned:
            by_file[name] = label
    return by_file


def scarce_class_by_file(files: Mapping[str, Sequence[Example]], start: Ensemble) -> dict[str, int]:
    """Find the class, if any, that a file's labellers gave far less often than a model does.

    That model, `start`, is the one to be fine-tuned, and is run on a sample of each file. Only
    files with all three classes are checked. A warning is logged for each file that has such a
    class.
    """
    scarce = {}
    for name, examples in files.items():
        labels = [example.label for example in examples]
        if lacking_classes(labels):
            continue
        rows = np.random.default_rng(0).permutation(len(examples))[:EXAMPLES_IN_A_SAMPLE]
        sample = EvalSet.of([examples[row] for row in rows], start.featuriser)
        probabilities = start.member_probabilities(sample.windows).mean(axis=0)
        predicted = class_shares(sample.labels(probabilities))
        labelled = class_shares(labels)
        label = int((predicted / labelled).argmax())
        limit = min(
            SCARCE_CLASS_RATIO * predicted[label], predicted[label] - MIN_SHORTFALL_IN_SHARE
        )
        if labelled[label] < limit:
            scarce[name] = label
            logging.getLogger(__name__).warning(
                f"{name}: only {labelled[label]:.0%} of the labels are {LABELS[label]}, though the "
                f"starting model calls {predicted[label]:.0%} of these rows {LABELS[label]}. So "
                "the other rows are used only to teach the choice between the other two classes."
            )
    return scarce


def lacking_class_by_example(
    lacking: Mapping[str, int], files: Mapping[str, Sequence[Example]]
) -> dict[Example, int]:
    """Map each example to the class that its file's labels lack, given that class for each file.

    A stray example of that very class is not listed, and so is learned as it is.
    """
    return {
        example: label
        for name, label in lacking.items()
        for example in files.get(name, ())
        if example.label != label
    }
