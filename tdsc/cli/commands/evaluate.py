"""The command `tdsc evaluate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tdsc.cli.commands.evaluate_summary import print_evaluation
from tdsc.cli.options import MODEL_HELP, JsonOption, WatchlistOption
from tdsc.cli.output_files import new_sheet_at
from tdsc.cli.terminal import note, print_json
from tdsc.records import SHIPPED_MODELS, Example

if TYPE_CHECKING:
    from tdsc.bundle.bundle import Bundle


def evaluate(
    bundle: Annotated[str, Argument(metavar="BUNDLE", help=MODEL_HELP)],
    data: Annotated[
        str, Argument(metavar="DATA", help="A labelled file, such as a sheet of `tdsc sample`.")
    ],
    against: Annotated[
        str | None, Option(metavar="BUNDLE", help="Test whether it is better than this model.")
    ] = None,
    targets: WatchlistOption = None,
    output: Annotated[
        str | None, Option(metavar="FILE.csv", help="Also write every prediction to a new file.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure how well a model agrees with labelled posts.

    It prints accuracy, F1, and each target's error in net sentiment. Posts that either model is
    known to have trained on are left out, unless none would remain.

    Example: tdsc evaluate my-bundle test.csv --against default
    """
    from tdsc.corpora.paths import locate
    from tdsc.evaluation.labelled_targets import read_labelled, targets_of

    file = None if output is None else new_sheet_at(output)
    if file:
        file.require_writable()
    path = locate(data)
    all_examples = read_labelled(path, targets)

    from tdsc.bundle.save_and_load import load_bundle
    from tdsc.evaluation import judging
    from tdsc.evaluation.answers import Answers, what_is_lacking
    from tdsc.evaluation.predictions_csv import predictions_sheet
    from tdsc.evaluation.target_scores import by_target

    bundles = {name: load_bundle(name) for name in dict.fromkeys([bundle, against or bundle])}
    unseen = _unseen_examples(all_examples, bundles, path)
    examples = unseen or all_examples
    answers_by_bundle = {
        name: Answers.of(loaded.ensemble, examples) for name, loaded in bundles.items()
    }
    answers = answers_by_bundle[bundle]
    other_answers = answers_by_bundle[against] if against else None
    target_names = targets_of(examples, targets)
    scores = {
        **_name_and_fingerprint(bundles[bundle]),
        **answers.scores,
        "left_out_as_learned": len(all_examples) - len(examples),
        "lacking": what_is_lacking(answers),
        "targets": by_target(answers, target_names),
    }
    if against and other_answers:
        was_trained_on = not unseen
        comparison = judging.against(answers, other_answers, was_trained_on)
        scores["against"] = _name_and_fingerprint(bundles[against]) | comparison
    if as_json:
        print_json(scores)
    else:
        print_evaluation(scores)
    if file:
        file.write(predictions_sheet(examples, target_names, answers, other_answers))
        note(f"Wrote {output}")


def _unseen_examples(
    examples: list[Example], bundles: "dict[str, Bundle]", path: Path
) -> list[Example]:
    """Return the examples whose texts no bundle was trained or tuned on, and warn of the others.

    `path` is the examples' file, by which a bundle that records no texts can still know them.
    """
    texts = [example.text for example in examples]
    learned = {name: bundle.has_learned(texts, path) for name, bundle in bundles.items()}
    unseen = [
        example
        for row, example in enumerate(examples)
        if not any(is_learned[row] for is_learned in learned.values())
    ]
    consequence = "those are left out" if unseen else "it scores too well on them"
    for name, bundle in bundles.items():
        if learned[name].any():
            note(
                f"Warning: {name} was trained or tuned on the texts of {learned[name].sum():,} of "
                f"these {len(texts):,} examples, so {consequence}."
            )
        elif bundle.learned is None and _is_fine_tuned(bundle):
            note(
                f"Warning: {name} records no texts that it was trained on, so none can be left "
                "out. Make sure that it was trained on none of these examples."
            )
    return unseen


def _is_fine_tuned(bundle: "Bundle") -> bool:
    """Return whether a user fine-tuned this model from another, perhaps on the texts under test."""
    return bool(bundle.config.training.start_from) and bundle.name not in SHIPPED_MODELS


def _name_and_fingerprint(bundle: "Bundle") -> dict[str, Any]:
    """Return the keys of the JSON that say which bundle was evaluated."""
    return {"model_name": bundle.name, "model_fingerprint": bundle.fingerprint}
