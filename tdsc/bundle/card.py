"""The model card: what the config's `notes` say, and what training measured."""

from collections.abc import Iterable, Sequence
from typing import Any

from tdsc.config import TrainConfig
from tdsc.records import LABELS

_MEASURES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro-F1",
    "calibration_error": "Calibration error",
}


def model_card(config: TrainConfig, data: list[dict[str, Any]], metrics: dict[str, Any]) -> str:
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
        "# Model card",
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
        "## Examples used",
        "A text that is in a test or dev split is dropped from every split below it, whatever "
        "its case, punctuation, links, handles and numbers.",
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


def _table(header: list[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _score(score: float | None) -> str:
    return "" if score is None else f"{score:.3f}"


def _code(text: str) -> str:
    return "`" + " ".join(text.split()).replace("`", "'").replace("|", "\\|") + "`"
