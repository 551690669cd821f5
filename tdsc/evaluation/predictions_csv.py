"""Lays out a model's prediction for every example as a CSV file, for `tdsc evaluate --output`."""

from collections.abc import Sequence

from tdsc.evaluation.answers import Answers
from tdsc.records import LABELS, Example
from tdsc.spreadsheet import as_spreadsheet
from tdsc.text import without_surrogates


def predictions_sheet(
    examples: Sequence[Example], targets: Sequence[str], answers: Answers, other: Answers | None
) -> bytes:
    """Return a CSV file with each example's label and the model's prediction, in the file's order.

    `targets` has the name of each example's target. `other` adds a second model's predictions.
    """
    columns = ["predicted", *(f"p_{label}" for label in LABELS)]
    header = ["text", "target", "mention", "label", *columns]
    answers_of_models = [answers]
    if other:
        header += [f"other_{column}" for column in columns]
        answers_of_models.append(other)
    rows = []
    for row, (text, spans, label, _) in enumerate(examples):
        mention = text[slice(*spans[0])]
        cells: list[object] = [without_surrogates(cell) for cell in (text, targets[row], mention)]
        cells.append(LABELS[label])
        for of_model in answers_of_models:
            probabilities = of_model.probabilities[row]
            cells.append(LABELS[probabilities.argmax()])
            cells += [round(float(probability), 4) for probability in probabilities]
        rows.append(cells)
    return as_spreadsheet(header, rows)
