"""The networks against the MTTDSC paper's equations, written slowly with torch's own cells."""

import numpy as np
import pytest
import torch

from tdsc.features.windows import Window
from tdsc.models.papers.recurrent import GRU
from tests.models.networks import FEATURISER, network, vectors

HIDDEN = 4
TEXTS = [[1, 2, 3, 4, 5, 1], [6, 2], [3]]
SPANS = [[(0, 1), (2, 4), (5, 6)], [(1, 2)], [(0, 1)]]
BATCH = FEATURISER.batch(list(map(Window, map(np.array, TEXTS), SPANS)))
MENTIONS = [
    (vectors(text), *span) for text, spans in zip(TEXTS, SPANS, strict=True) for span in spans
]


def last_state(reader, direction, inputs, more_input_weight=None):
    """Run torch's own cell with one direction's weights, and return its final state."""
    weights = [
        reader.input_weight[direction],
        reader.state_weight[direction],
        reader.bias[direction],
    ]
    if more_input_weight is not None:
        weights[0] = torch.cat([weights[0], more_input_weight[direction]])
    is_gru = isinstance(reader, GRU)
    cell = (torch.nn.GRUCell if is_gru else torch.nn.LSTMCell)(inputs.shape[1], HIDDEN)
    order = [0, 1, 2] if is_gru else [0, 1, 3, 2]  # torch has the LSTM's output gate last
    weights = [w.unflatten(1, (-1, HIDDEN))[:, order].flatten(1).T for w in weights]
    cell.weight_ih.data, cell.weight_hh.data = weights[:2]
    cell.bias_ih.data, cell.bias_hh.data = weights[2][:, 0], torch.zeros(len(weights[2]))
    state = torch.zeros(HIDDEN) if is_gru else (torch.zeros(HIDDEN), torch.zeros(HIDDEN))
    for vector in inputs.flip(0) if direction else inputs:
        state = cell(vector, state)
    return state if is_gru else state[0]


@pytest.mark.parametrize("include_target", [False, True])
def test_mttdsc_follows_equation_3(include_target):
    model = network("mttdsc", hidden_size=HIDDEN, include_target=include_target)
    expected = []
    for words, first, past in MENTIONS:
        sides = (words[:past], words[first:]) if include_target else (words[:first], words[past:])
        states = [
            last_state(gru, direction, side)
            for direction, side in enumerate(sides)
            for gru in (model.auxiliary_gru, model.main_gru)
        ]
        expected.append(model.main_head(torch.cat(states)))
    torch.testing.assert_close(model(BATCH), torch.stack(expected))


@pytest.mark.parametrize(("name", "part"), [("mttdsc", "auxiliary_gru"), ("naive-mtl", "reader")])
def test_passage_logits_follow_equation_2(name, part):
    model = network(name, hidden_size=HIDDEN)
    expected = []
    for text in TEXTS:
        words, gru = vectors(text), getattr(model, part)
        around = [
            torch.cat([last_state(gru, 0, words[:i]), last_state(gru, 1, words[i + 1 :])])
            for i in range(len(text))
        ]
        expected.append(model.auxiliary_head(torch.stack(around).mean(dim=0)))
    torch.testing.assert_close(model.passage_logits(BATCH), torch.stack(expected))


@pytest.mark.parametrize("name", ["tdlstm", "tdgru", "tdft", "tclstm"])
def test_target_dependent_models_follow_equation_1(name):
    model = network(name, hidden_size=HIDDEN)
    assert isinstance(model.reader, GRU) == ("lstm" not in name)
    expected = []
    for words, first, past in MENTIONS:
        more = model.target_weight if name == "tclstm" else None
        if name == "tclstm":
            words = torch.cat([words, words[first:past].mean(dim=0).expand_as(words)], dim=1)
        left = last_state(model.reader, 0, words[:past], more)
        right = last_state(model.reader, 1, words[first:], more)
        expected.append(model.head(torch.cat([left, right])))
    torch.testing.assert_close(model(BATCH), torch.stack(expected))


def test_the_plain_lstm_gives_its_svm_the_final_state():
    lstm = network("lstm-svm", hidden_size=HIDDEN).network
    expected = [last_state(lstm.reader, 0, words) for words, _, _ in MENTIONS]
    torch.testing.assert_close(lstm.features(BATCH), torch.stack(expected))


def reached_by(model, logits):
    """Return the names of the model's parts that get a gradient from the logits."""
    logits.square().sum().backward()
    return {
        name.split(".")[0] for name, weight in model.named_parameters() if weight.grad is not None
    }


def test_the_auxiliary_loss_reaches_the_auxiliary_gru_and_not_the_main_one():
    model = network("mttdsc")
    assert reached_by(model, model.passage_logits(BATCH)) == {"auxiliary_gru", "auxiliary_head"}


@pytest.mark.parametrize(("detach", "more"), [(False, {"auxiliary_gru"}), (True, set())])
def test_the_main_loss_reaches_the_auxiliary_gru_unless_it_is_detached(detach, more):
    model = network("mttdsc", detach_auxiliary=detach)
    assert reached_by(model, model(BATCH)) == {"main_gru", "main_head"} | more


@pytest.mark.parametrize("name", ["tdgru", "tdlstm"])
def test_recurrent_dropout_hides_the_same_units_at_every_step(name):
    reader = network(name, hidden_size=64, input_dropout=0, recurrent_dropout=0.5).reader.train()
    left, _ = reader(BATCH)
    left[0, 6].sum().backward()
    # A unit that is hidden at all six steps sends nothing, so its weights get no gradient.
    silent_units = (reader.state_weight.grad[0] == 0).all(dim=1).sum()
    assert 20 < silent_units < 44
