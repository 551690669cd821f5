"""The model card: what the config's `notes` say, and what training measured."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import yaml

from tdsc.records import HUB_PREFIX, LABELS

if TYPE_CHECKING:
    from tdsc.bundle.folder import Bundle

_MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "calibration_error": "Calibration error",
}


def model_card(bundle: "Bundle") -> str:
    config, data, metrics = bundle.config, bundle.data, bundle.metrics
    members, name = metrics["members"], config.model.name.upper()
    subject = (
        f"An ensemble of {len(members)} {name} members" if members[1:] else f"One {name} model"
    )
    scores = (
        [_code(file), split, row["examples"], *(_score(row[key]) for key in _MEASURES)]
        for split in ("test", "dev")
        for file, row in metrics[split].items()
    )
    sections = [
        f"---\n{yaml.safe_dump(_front_matter(bundle), sort_keys=False)}---",
        f"# Model card: {_code(bundle.name)}",
        f"Its fingerprint is `{bundle.fingerprint}`. A store, a job and a report name it by both.",
        f"{subject} that labels the sentiment toward a target as negative, neutral or positive. "
        "`config.yaml` has every setting, and `data.json` the hash of every file.",
        f"It started from the bundle {_code(start)}, whose data and terms also apply."
        if (start := config.training.start_from)
        else "",
        f"Its model-labelled examples have the probabilities of the bundle {_code(teacher.bundle)}."
        if (teacher := config.teacher)
        else "",
        config.notes.strip(),
        "## Scores",
        _table(["File", "Split", "Examples", *_MEASURES.values()], scores),
        "Each member keeps the epoch with its best macro-F1 on all the dev examples together, so "
        "dev scores are a little high. Test files choose nothing."
        if metrics["dev"]
        else "There is no dev split, so each member keeps its last epoch.",
        _table(
            ["Seed", "Epoch", "Dev macro-F1"],
            ([row["seed"], row["epoch"], _score(row["dev_macro_f1"])] for row in members),
        ),
        *_grid(metrics.get("grid", [])),
        "## Examples used",
        "A text that is in a test or dev split is dropped from every split below it, whatever "
        "its case, punctuation, links, handles and numbers.",
        "Training writes `learned.safetensors`, with a short hash of each labelled text that the "
        "model was trained or chosen on. Whoever has that file and a text can check whether the "
        "text is among them, so leave it out of a copy that you share. The model works without it."
        if bundle.learned is not None
        else "",
        _table(
            ["File", "Split", *map(str.capitalize, LABELS), "Dropped"],
            (
                [
                    _code(row["file"]),
                    row["split"],
                    *map(row.get, LABELS),
                    row["dropped_as_held_out"],
                ]
                for row in data
            ),
        ),
    ]
    return "\n\n".join(filter(None, sections))


def _front_matter(bundle: "Bundle") -> dict[str, Any]:
    """What the Hugging Face Hub reads. It refuses a base model that is no name of its own."""
    start, encoder = bundle.config.training.start_from, getattr(bundle.config.model, "encoder", "")
    base = start[len(HUB_PREFIX) :] if start and start.startswith(HUB_PREFIX) else encoder or ""
    on_hub = re.fullmatch(r"(\w[\w.-]*/[\w.-]+)(@.+)?", base, re.ASCII)
    fields = {
        "library_name": "tdsc",
        "pipeline_tag": "text-classification",
        "language": bundle.languages,
        "base_model": on_hub and on_hub[1],
        "tags": ["tdsc", "stance-detection", "target-dependent-sentiment"],
        "model_name": bundle.name,
    }
    return {key: value for key, value in fields.items() if value}


def _grid(trials: list[dict[str, Any]]) -> list[str]:
    if not trials:
        return []
    header = [*map(_code, trials[0]["settings"]), "Dev macro-F1", "Chosen"]
    rows = (
        [
            *(_code(str(x)) for x in row["settings"].values()),
            _score(row["dev_macro_f1"]),
            "yes" * row["chosen"],
        ]
        for row in trials
    )
    return ["## Settings tried", _table(header, rows)]


def _table(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}"


def _code(text: str) -> str:
    return "`" + " ".join(text.split()).replace("`", "'").replace("|", "\\|") + "`"
