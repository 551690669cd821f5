"""Audits of many random draws at once, from posts whose labels are all known."""

import numpy as np

from tdsc.database import open_database
from tdsc.stats.audited import AuditLabels, Predictions, audited
from tests.simulations.crowds import sentiment_in


def model_estimates(votes):
    """Estimate the mean of votes of -1, 0 or 1, whose posts share no author and no text."""
    rows, zeros = np.arange(len(votes)), np.zeros(len(votes), int)
    with open_database() as database:
        columns = {"period": zeros, "target": zeros, "author": rows, "text_key": rows, "net": votes}
        return sentiment_in(database, columns).net


def audit_draws(model, expected, labels, drawn):
    """Audit each row of indices in `drawn`. `expected` is each post's p_positive - p_negative."""
    groups = np.arange(len(drawn)).repeat(drawn.shape[1])
    labelled = AuditLabels(
        groups, labels[drawn].ravel(), expected[drawn].ravel(), np.ones(drawn.size)
    )
    every = np.zeros(len(drawn), int)
    predictions = (np.full(len(drawn), x) for x in (expected.mean(), expected.var()))
    return audited(model.take(every), Predictions(*predictions), labelled)
