"""RGAT against the paper's equations, written as loops, and what each ablation must not see."""

import numpy as np
import pytest
import torch

from tdsc.features.dependency_trees import HEAD, RELATION, TAG
from tdsc.features.windows import Window
from tdsc.models.papers.rgat import with_shuffled_relations
from tests.models.networks import FEATURISER, network, vectors

IDS, TARGET = [1, 2, 3, 4, 5, 6], (1, 3)
TAGS, HEADS, RELATIONS = [1, 2, 1, 1, 2, 0], [1, 3, 1, 3, 3, 4], [1, 2, 3, 0, 1, 2]
SMALL = {"hidden_size": 6, "heads": 2, "embedding_size": 3}


def batch(column=TAG, token=0, value=TAGS[0]):
    """Batch the text above, with one cell of its tree changed, and a longer one that pads it."""
    tree = np.stack([TAGS, HEADS, RELATIONS, range(6)], axis=1)
    tree[token, column] = value
    longer = Window(np.ones(9, dtype=int), [(0, 1)], tree=np.zeros((9, 4), dtype=int))
    return FEATURISER.batch([Window(np.array(IDS), [TARGET], tree=tree), longer])


def slow_aggregate(model, layer, h):
    """Work out equations 5, 2 and 6, before σ."""
    edges = {(i, i): model.self_loop for i in range(6)}
    for i, head in enumerate(HEADS):
        if head != i:
            edges[i, head] = edges[head, i] = RELATIONS[i]
    query, key, value = layer.query_key_value(h).chunk(3, dim=1)
    rows = []
    for i in range(6):
        r = {j: model.relations.weight[label] for (at, j), label in edges.items() if at == i}
        heads = []
        for z in slice(0, 3), slice(3, 6):
            scores = [query[i, z] @ (key[j, z] + layer.relation_keys(r[j])) / 3**0.5 for j in r]
            values = [value[j, z] + layer.relation_values(r[j]) for j in r]
            heads.append(torch.stack(scores).softmax(0) @ torch.stack(values))
        rows.append(torch.cat(heads))
    return torch.stack(rows)


def slow_inputs(layer):
    distances = torch.tensor([-1, 0, 0, 1, 2, 3]) + 40
    x = torch.cat([vectors(IDS), layer.tags(torch.tensor(TAGS)), layer.positions(distances)], dim=1)
    return torch.cat([layer.from_left(x)[0], layer.from_right(x.flip(0))[0].flip(0)], dim=1)


@pytest.mark.parametrize("layers", [1, 2, 8])
def test_without_residuals_it_follows_the_papers_equations(layers):
    model = network("rgat", layers=layers, residual=False, **SMALL)
    h = slow_inputs(model.input_layer)
    assert len(model.layers) == layers
    for layer in model.layers:
        h = layer.pct(slow_aggregate(model, layer, h).sigmoid())
    torch.testing.assert_close(model(batch())[0], model.head(h[1:3].mean(dim=0)))


def test_with_residuals_and_the_gate_it_follows_the_authors_program():
    model = network("rgat", gate=True, **SMALL)
    h = inputs = slow_inputs(model.input_layer)
    for layer in model.layers:
        h = h + slow_aggregate(model, layer, layer.norms[0](h))
        h = h + layer.pct(layer.norms[1](h))
    context, graph = inputs[1:3].mean(dim=0), model.norm(h)[1:3].mean(dim=0)
    gate = model.gate(torch.cat([context, graph])).sigmoid()
    torch.testing.assert_close(model(batch())[0], model.head(gate * graph + (1 - gate) * context))


@pytest.mark.parametrize(
    ("name", "sees_labels", "sees_edges"),
    [
        ("rgat", True, True),
        ("gat-ratt", True, True),
        ("gat", False, True),
        ("transformer", False, False),
    ],
)
def test_what_each_ablation_sees_of_the_tree(name, sees_labels, sees_edges):
    model = network(name, **SMALL)
    logits = model(batch())
    assert (not logits.equal(model(batch(RELATION, 0, 3)))) == sees_labels
    assert (not logits.equal(model(batch(HEAD, 0, 4)))) == sees_edges


@pytest.mark.parametrize(
    ("name", "part", "equal"),
    [("rgat", "relation_values", "gat-ratt"), ("gat-ratt", "relation_keys", "gat")],
)
def test_with_a_relation_term_zeroed_a_model_is_its_ablation(name, part, equal):
    model, ablation = network(name, **SMALL), network(equal, **SMALL)
    ablation.load_state_dict({k: v for k, v in model.state_dict().items() if part not in k})
    assert not torch.allclose(model(batch()), ablation(batch()))
    for layer in model.layers:
        torch.nn.init.zeros_(getattr(layer, part).weight)
    torch.testing.assert_close(model(batch()), ablation(batch()))


def test_attention_stays_on_the_tree_and_adds_up_to_one():
    weights = network("rgat", **SMALL).attention(batch())[:, 0, :, :6]
    torch.testing.assert_close(weights.sum(dim=-1), torch.ones(2, 2, 6))
    assert weights[0, 0, 1].nonzero().flatten().tolist() == [0, 1, 2, 3]


def test_the_control_deals_a_trees_own_relations_out_anew_whatever_the_batch():
    heads = [0, *range(29)]
    tree = np.stack([[0] * 30, heads, range(30), range(30)], axis=1)
    window = Window(np.ones(30, dtype=int), [(0, 1)], tree=tree)
    longer = Window(np.ones(40, dtype=int), [(0, 1)], tree=np.zeros((40, 4), dtype=int))
    [alone] = with_shuffled_relations(FEATURISER.batch([window])).trees
    assert alone.equal(with_shuffled_relations(FEATURISER.batch([longer, window])).trees[1, :30])
    assert alone[:, HEAD].tolist() == heads
    assert sorted(alone[1:, RELATION].tolist()) == list(range(1, 30))
    assert (alone[1:, RELATION] == torch.arange(1, 30)).sum() < 5
    control = network("rgat", shuffle_relations=True, **SMALL)
    assert control(batch()).equal(network("rgat", **SMALL)(with_shuffled_relations(batch())))
