"""Each baseline against its equations, written as loops over one unpadded text."""

import numpy as np
import pytest
import torch
import transformers
from torch import cat, stack
from torch.nn.functional import cross_entropy, elu, leaky_relu

from tdsc.features.featuriser import Featuriser
from tdsc.features.vocabulary import NO_WORDS
from tdsc.features.windows import Window
from tdsc.features.word_pieces import PieceTokeniser
from tdsc.models.papers.aen import text_and_target_apart
from tdsc.models.papers.bert_pt import post_trained_weights
from tdsc.models.papers.feature_svm import BUCKETS
from tdsc.training.encoder_weights import reviews
from tdsc.training.splits import load_splits
from tests.models.networks import FEATURISER, network, vectors
from tests.models.test_rgat import HEADS, IDS, RELATIONS, SMALL, batch, slow_inputs

WORDS = vectors(IDS)
TARGET = WORDS[1:3]
NEIGHBOURS = [[0, 1], [0, 1, 2, 3], [1, 2], [1, 3, 4], [3, 4, 5], [4, 5]]


def assert_logits(model, expected):
    torch.testing.assert_close(model(batch())[0], expected, atol=1e-4, rtol=1e-4)


def bilstm(layer, x):
    return cat([layer.from_left(x)[0], layer.from_right(x.flip(0))[0].flip(0)], dim=1)


def weighted(scores, values):
    return stack(list(scores)).flatten().softmax(0) @ stack(list(values))


def test_ian():
    model = network("ian", hidden_size=4)
    c, t = model.text_lstm(WORDS)[0], model.target_lstm(TARGET)[0]
    parts = [
        weighted(
            [(h @ layer.query.weight @ other.mean(0) + layer.bias).tanh() for h in states], states
        )
        for layer, states, other in [(model.over_text, c, t), (model.over_target, t, c)]
    ]
    assert_logits(model, model.head(cat(parts)).tanh())


def test_tnet():
    model = network("tnet", hidden_size=4)
    h, tau = list(bilstm(model.text_lstm, WORDS)), bilstm(model.target_lstm, TARGET)
    for _ in range(2):
        for i, distance in enumerate([3, 2, 1, 2, 3, 4]):
            r, t = weighted(tau @ h[i], tau), model.gate(h[i]).sigmoid()
            h[i] = (t * model.transform(cat([h[i], r])).tanh() + (1 - t) * h[i]) * (
                1 - distance / 40
            )
    padded, conv = stack([torch.zeros(4), *h, torch.zeros(4)]), model.convolution
    features = [(conv.weight * padded[i : i + 3].T).sum((1, 2)) + conv.bias for i in range(6)]
    assert_logits(model, model.head(stack(features).relu().amax(0)))


def slow_mgan(model, target, nearness):
    h = bilstm(model.text_lstm, WORDS) * torch.tensor(nearness)[:, None]
    q = bilstm(model.target_lstm, target)
    u = stack([cat([model.similarity(cat([x, y, x * y])) for y in q]) for x in h])
    a = (h @ model.text_query(q.mean(0))).softmax(0)
    coarse = weighted(q @ model.target_query(h.mean(0)), q)
    fine = [weighted(u.amax(1), h), stack([weighted(row, q) for row in u]).mean(0)]
    return model.head(cat([a @ h, coarse, *fine])), a, q.mean(0)


def test_mgan_and_its_alignment_loss():
    model = network("mgan", hidden_size=4)
    logits, a, q = slow_mgan(model, TARGET, [4 / 5, 0, 0, 4 / 5, 3 / 5, 2 / 5])
    assert_logits(model, logits)
    _, other_a, other_q = slow_mgan(model, WORDS[5:], [1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0])
    loss = model.distance(cat([q, other_q, q * other_q])).sigmoid() * (a - other_a).square().sum()
    ids = np.array(IDS)
    three = FEATURISER.batch([Window(ids, [(1, 3), (5, 6)]), Window(ids, [(0, 1)])])
    penalty = model.logits_and_penalty(three, torch.eye(3))[1]
    assert penalty.item() == pytest.approx(-0.1 * loss.item() / 3, rel=1e-3)
    assert model.logits_and_penalty(three, torch.eye(3)[[0, 0, 1]])[1] == 0


def test_aen_and_its_smoothed_labels():
    def mha(layer, keys, queries):
        k, w = layer.key(keys), cat([layer.key_score.weight[0], layer.query_score.weight[0]])

        def head(q, z):
            return weighted([(w @ cat([key[z], q[z]])).tanh() for key in k], k[:, z])

        rows = [cat([head(q, slice(0, 2)), head(q, slice(2, 4))]) for q in layer.query(queries)]
        return layer.output(stack(rows))

    model = network("aen", hidden_size=4, heads=2)
    c = model.text_pct[2](elu(model.text_pct[0](mha(model.intra, WORDS, WORDS))))
    t = model.target_pct[2](elu(model.target_pct[0](mha(model.inter, WORDS, TARGET))))
    assert_logits(model, model.head(cat([c.mean(0), t.mean(0), mha(model.specific, c, t).mean(0)])))
    labels = torch.eye(3)[:2]
    logits, penalty = model.logits_and_penalty(batch(), labels)
    smoothed = cross_entropy(logits, labels, label_smoothing=0.2)
    torch.testing.assert_close(0.8 * (cross_entropy(logits, labels) + penalty), smoothed)


def test_aen_bert_reads_the_text_and_the_target_apart(tiny_encoder):
    tokeniser = PieceTokeniser.named(str(tiny_encoder))
    featuriser, texts = Featuriser(NO_WORDS, 128, tokeniser=tokeniser), ["we like zq x a lot", "no"]
    apart = text_and_target_apart(
        featuriser.batch(featuriser.windows(texts, [[(8, 12)], [(0, 2)]]))
    )
    for pieces, sentences in zip(apart, [texts, ["zq x", "no"]], strict=True):
        expected = [tokeniser.tokenizer.encode(text).ids for text in sentences]
        assert [row[row[:, 2] == 1, 0].tolist() for row in pieces] == expected
        assert pieces.shape[1] == len(expected[0])
        assert not pieces[..., 1].any()


def test_cdt():
    model = network("cdt", **SMALL)
    h = slow_inputs(model.input_layer)
    for layer in model.layers:
        h = stack([layer(h[around]).mean(0).relu() for around in NEIGHBOURS])
    assert_logits(model, model.head(h[1:3].mean(0)))


def test_td_gat():
    model = network("td-gat", **SMALL)
    nodes = stack([WORDS[0], TARGET.mean(0), *WORDS[3:]])
    h, c = model.lstm(model.projection(nodes))
    for layer in model.layers:
        rows = []
        for i, around in enumerate([[0, 1], [0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4]]):
            heads = []
            for a, v in zip(layer.scores, layer.linear(h).chunk(2, dim=1), strict=True):
                scores = [leaky_relu(a.T.flatten() @ cat([v[i], v[j]]), 0.2) for j in around]
                heads.append(elu(weighted(scores, v[around])))
            rows.append(cat(heads))
        h, c = model.lstm(stack(rows), (h, c))
    assert_logits(model, model.head(h[1]))


def test_adarnn():
    model = network("adarnn", hidden_size=4)

    def g(v, u, relation):
        weights = (2 * (model.choice(cat([v, u])) + model.relations.weight[relation])).softmax(0)
        return (weights @ model.compositions(cat([v, u])).view(10, 4)).tanh()

    assert HEADS == [1, 3, 1, 3, 3, 4]  # so from the target, 1 and 2, hang 0 and 3 - 4 - 5
    x = model.projection(WORDS)
    three = g(x[3], g(x[4], x[5], RELATIONS[5]), RELATIONS[4])
    assert_logits(model, model.head(g(g(x[1:3].mean(0), x[0], RELATIONS[0]), three, RELATIONS[1])))


def test_sluice():
    model = network("sluice", hidden_size=4)
    inputs, h = [WORDS, WORDS], torch.zeros(2, 6, 4)
    for k in range(2):
        a, b = (bilstm(model.lstms[2 * k + task], inputs[task]) for task in range(2))
        spaces = [a[:, 0::2], a[:, 1::2], b[:, 0::2], b[:, 1::2]]
        inputs = torch.zeros(2, 6, 4)
        for i, j in np.ndindex(4, 4):
            inputs[i // 2, :, i % 2 :: 2] += model.alpha[k, i, j] * spaces[j]
        h += stack([model.beta[k, task] * inputs[task] for task in range(2)])
    assert_logits(model, model.target_head(cat([h[0, 2, :2], h[0, 1, 2:]])))
    torch.testing.assert_close(model.passage_logits(batch())[0], model.passage_head(h[1].mean(0)))
    # A direction has two units, so a gate has one row of weights for each subspace.
    matrices = [w for name, w in model.lstms.named_parameters() if "weight" in name]
    overlap = sum((w[2 * gate] @ w[2 * gate + 1]) ** 2 for w in matrices for gate in range(4))
    torch.testing.assert_close(model.logits_and_penalty(batch(), None)[1], 0.01 * overlap)


def test_the_feature_svm_counts_each_contexts_n_grams_and_valences():
    contexts = network("feature-svm").network.features(batch())[0].view(4, BUCKETS + 4)
    # The text has 6 words and 5 pairs, and the target 2 and 1. Around it are "a" and "d good ,".
    assert contexts[:, :BUCKETS].sum(1).tolist() == [11, 3, 6, 6]
    good = [1, 0, 1.9, 1.9]
    torch.testing.assert_close(contexts[:, BUCKETS:], torch.tensor([good, [0] * 4, good, good]))


def test_tdpwindow_sees_twelve_words_on_each_side():
    def features(changed):
        ids, tree = np.ones(41, dtype=int), np.zeros((41, 4), dtype=int)
        ids[changed], tree[:, 1] = 5, range(41)
        window = Window(ids, [(20, 21)], tree=tree)
        return network("tdpwindow").network.features(FEATURISER.batch([window]))

    seen = [not features([place]).equal(features([])) for place in (7, 8, 32, 33)]
    assert seen == [False, True, True, False]


@pytest.mark.parametrize(
    "name", ["adarnn", "aen", "cdt", "ian", "mgan", "sluice", "td-gat", "tnet"]
)
def test_a_pass_stays_on_its_device_and_reads_no_value(name):
    """The meta device holds no values, and refuses a tensor from the CPU."""
    assert network(name).to("meta")(batch().to("meta")).shape == (2, 3)


def test_bert_pt_post_trains_on_no_dev_or_test_text(config_for, tmp_path):
    more, test = tmp_path / "more.raw", tmp_path / "test.raw"
    more.write_text("$T$ is new\nit\n0\nthe $T$ is HELD out!\ntea\n1\n")
    test.write_text("the $T$ is held out\ntea\n1\n")
    config = config_for("bert-pt", f"model.reviews=[{more}]", f"data.test={test}")
    splits = load_splits(config.data)
    assert splits.dev
    assert set(reviews(config.model, splits)) == {"it is new", *(row.text for row in splits.train)}


def test_post_training_gives_a_whole_encoder_with_other_weights(config_for, tiny_encoder):
    config = config_for(
        "bert-pt", "model.post_training_epochs=6", "training.encoder_learning_rate=0.02"
    )
    weights = post_trained_weights(str(tiny_encoder), config, ["a b", "c d"] * 32)
    model = transformers.AutoModel.from_pretrained(tiny_encoder)
    assert weights.keys() == model.state_dict().keys()
    name = "encoder.layer.0.output.dense.weight"
    assert (weights[name] - model.state_dict()[name]).abs().max() > 0.02
