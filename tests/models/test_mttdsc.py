"""The network against the paper's equations, written slowly with `torch.nn.GRUCell`."""

import pytest
import torch

from tdsc.config import ModelConfig
from tdsc.features.featuriser import Batch
from tdsc.models.gru import BiGRU
from tdsc.models.mttdsc import MTTDSC

WIDTH, HIDDEN = 5, 4
TEXTS = [[1, 2, 3, 4, 5, 1], [6, 2], [3]]
MENTIONS = [(0, 0, 1), (0, 2, 4), (0, 5, 6), (1, 1, 2), (2, 0, 1)]


@pytest.fixture
def batch():
    torch.manual_seed(0)
    tokens = torch.tensor([text + [0] * (6 - len(text)) for text in TEXTS])
    lengths = torch.tensor(list(map(len, TEXTS)))
    return Batch(torch.randn(7, WIDTH), tokens, lengths, torch.tensor(MENTIONS))


def network(**settings):
    model = MTTDSC(ModelConfig(hidden_size=HIDDEN, **settings), WIDTH).eval()
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.5)
    return model


def last_state(gru, direction, vectors):
    cell = torch.nn.GRUCell(WIDTH, HIDDEN)
    cell.weight_ih.data = gru.input_weight[direction].T
    cell.weight_hh.data = gru.state_weight[direction].T
    cell.bias_ih.data, cell.bias_hh.data = gru.bias[direction, 0], torch.zeros(3 * HIDDEN)
    state = torch.zeros(HIDDEN)
    for vector in vectors.flip(0) if direction else vectors:
        state = cell(vector, state)
    return state


@pytest.mark.parametrize("include_target", [False, True])
def test_target_logits_follow_equation_3(batch, include_target):
    model = network(include_target=include_target)
    expected = []
    for row, first, past in MENTIONS:
        words = batch.vectors[TEXTS[row]]
        sides = (words[:past], words[first:]) if include_target else (words[:first], words[past:])
        states = [
            last_state(gru, direction, side)
            for direction, side in enumerate(sides)
            for gru in (model.auxiliary_gru, model.main_gru)
        ]
        expected.append(model.main_head(torch.cat(states)))
    torch.testing.assert_close(model(batch), torch.stack(expected))


def test_passage_logits_follow_equation_2(batch):
    model = network()
    expected = []
    for text in TEXTS:
        words, gru = batch.vectors[text], model.auxiliary_gru
        around = [
            torch.cat([last_state(gru, 0, words[:i]), last_state(gru, 1, words[i + 1 :])])
            for i in range(len(text))
        ]
        expected.append(model.auxiliary_head(torch.stack(around).mean(dim=0)))
    torch.testing.assert_close(model.passage_logits(batch), torch.stack(expected))


def test_recurrent_dropout_hides_the_same_units_at_every_step(batch):
    gru = BiGRU(WIDTH, 64, input_dropout=0, recurrent_dropout=0.5)
    left, _ = gru(batch)
    left[0, 6].sum().backward()
    # A unit that is hidden at all six steps sends nothing, so its weights get no gradient.
    silent_units = (gru.state_weight.grad[0] == 0).all(dim=1).sum()
    assert 20 < silent_units < 44
