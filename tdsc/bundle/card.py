"""Writes a bundle's model card: what the config's `notes` say, and what training measured."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import yaml

from tdsc.bundle.bundle import Bundle
from tdsc.records import HUB_PREFIX, LABELS

_MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "calibration_error": "Calibration error",
}
_REPOSITORY_AND_REVISION = re.compile(r"(\w[\w.-]*/[\w.-]+)(@.+)?", re.ASCII)


def model_card(bundle: Bundle) -> str:
    """Return the Markdown of a saved bundle's README.md."""
    paragraphs = [
        f"---\n{yaml.safe_dump(_front_matter(bundle), sort_keys=False)}---",
        *_introduction(bundle),
        *_scores_section(bundle.metrics),
        *_grid_section(bundle.metrics.get("grid", [])),
        *_examples_section(bundle),
    ]
    return "\n\n".join(paragraphs)


def _front_matter(bundle: Bundle) -> dict[str, Any]:
    """Return the fields at the top of the card, which the Hugging Face Hub reads."""
    fields = {
        "library_name": "tdsc",
        "pipeline_tag": "text-classification",
        "language": bundle.languages,
        "base_model": _base_model(bundle),
        "tags": ["tdsc", "stance-detection", "target-dependent-sentiment"],
        "model_name": bundle.name,
    }
    return {key: value for key, value in fields.items() if value}


def _base_model(bundle: Bundle) -> str | None:
    """Return the repository on the Hub of the bundle or encoder that training started from.

    Return None if it has no such name, as the Hub refuses a card with any other base model.
    """
    start = bundle.config.training.start_from
    if start and start.startswith(HUB_PREFIX):
        base = start.removeprefix(HUB_PREFIX)
    else:
        base = getattr(bundle.config.model, "encoder", None) or ""
    on_hub = _REPOSITORY_AND_REVISION.fullmatch(base)
    return on_hub[1] if on_hub else None


def _introduction(bundle: Bundle) -> list[str]:
    """Return the card's title, and the paragraphs on what the model is and where it came from."""
    config = bundle.config
    members = len(bundle.metrics["members"])
    model = config.model.name.upper()
    subject = f"An ensemble of {members} {model} members" if members > 1 else f"One {model} model"
    paragraphs = [
        f"# Model card: {_as_code(bundle.name)}",
        f"Its fingerprint is `{bundle.fingerprint}`. A store, a job and a report name it by both.",
        f"{subject} that labels the sentiment toward a target as negative, neutral or positive. "
        "`config.yaml` has every setting, and `data.json` the hash of every file.",
    ]
    if config.training.start_from:
        start = _as_code(config.training.start_from)
        paragraphs.append(f"It started from the bundle {start}, whose data and terms also apply.")
    if config.teacher:
        teacher = _as_code(config.teacher.bundle)
        paragraphs.append(
            f"Its model-labelled examples have the probabilities of the bundle {teacher}."
        )
    if config.notes.strip():
        paragraphs.append(config.notes.strip())
    return paragraphs


def _scores_section(metrics: dict[str, Any]) -> list[str]:
    """Return the model card's section on test and dev scores, and the epoch each member kept."""
    by_file = (
        [_as_code(file), split, row["examples"], *(_format_score(row[key]) for key in _MEASURES)]
        for split in ("test", "dev")
        for file, row in metrics[split].items()
    )
    by_member = (
        [row["seed"], row["epoch"], _format_score(row["dev_macro_f1"])]
        for row in metrics["members"]
    )
    if metrics["dev"]:
        choice_of_epoch = (
            "Each member keeps the epoch with its best macro-F1 on all the dev examples together, "
            "so dev scores are a little high. Test files choose nothing."
        )
    else:
        choice_of_epoch = "There is no dev split, so each member keeps its last epoch."
    return [
        "## Scores",
        _markdown_table(["File", "Split", "Examples", *_MEASURES.values()], by_file),
        choice_of_epoch,
        _markdown_table(["Seed", "Epoch", "Dev macro-F1"], by_member),
    ]


def _grid_section(trials: list[dict[str, Any]]) -> list[str]:
    """Return the paragraphs on the settings that a grid search tried, if there was one."""
    if not trials:
        return []
    header = [*map(_as_code, trials[0]["settings"]), "Dev macro-F1", "Chosen"]
    rows = (
        [
            *(_as_code(str(value)) for value in trial["settings"].values()),
            _format_score(trial["dev_macro_f1"]),
            "yes" if trial["chosen"] else "",
        ]
        for trial in trials
    )
    return ["## Settings tried", _markdown_table(header, rows)]


def _examples_section(bundle: Bundle) -> list[str]:
    """Return the model card's section on how many examples of each label each data file gave."""
    paragraphs = [
        "## Examples used",
        "A text that is in a test or dev split is dropped from every split below it, whatever "
        "its case, punctuation, links, handles and numbers.",
    ]
    if bundle.learned is not None:
        paragraphs.append(
            "Training writes `learned.safetensors`, with a short hash of each labelled text that "
            "the model was trained or chosen on. Whoever has that file and a text can check "
            "whether the text is among them, so leave it out of a copy that you share. The model "
            "works without it."
        )
    header = ["File", "Split", *map(str.capitalize, LABELS), "Dropped"]
    rows = (
        [_as_code(row["file"]), row["split"], *map(row.get, LABELS), row["dropped_as_held_out"]]
        for row in bundle.data
    )
    return [*paragraphs, _markdown_table(header, rows)]


def _markdown_table(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _format_score(score: float | None) -> str:
    """Return the score with three decimals, or an empty cell if there is none."""
    return "" if score is None else f"{score:.3f}"


def _as_code(text: str) -> str:
    """Return the text as Markdown code on one line, safe to put in a table's cell."""
    one_line = " ".join(text.split())
    escaped = one_line.replace("`", "'").replace("|", "\\|")
    return f"`{escaped}`"
