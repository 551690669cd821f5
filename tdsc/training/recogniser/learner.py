"""The recogniser's network as it is in training, with its loss.

Shapes have N for the tokens of a batch, and L for `LONGEST_NAME`. Entry [n, t] of a tensor of spans
is for the span of n + 1 tokens that begins at token t.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as logistic_loss
from torch.nn.functional import cross_entropy

from tdsc.corpora.entities import TaggedText
from tdsc.features.token_table import TokenTable, token_table
from tdsc.features.vocabulary import Vocabulary
from tdsc.mentions import recogniser_network
from tdsc.mentions.recogniser_network import LONGEST_NAME, TYPES, WIDTH
from tdsc.mentions.tagger import Tagger

SHARE_OF_WORDS_MADE_UNKNOWN = 0.03
LEAN_TOWARD_ACTORS = 1.0
"""What is added, after training, to a name's logits for being a person or an organisation.

A person who is taken for a place or a topic would not be read as other people are.
"""


class Learner(nn.Module):
    """The entity recogniser's network in training, behind a small one that shrinks word vectors.

    The small one takes published vectors down to the recogniser's width. `as_tagger` keeps only the
    shrunken vectors, so a shipped recogniser needs neither it nor the published vectors.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = vocabulary.words
        self.ids = {word: index for index, word in enumerate(self.words)}
        self.vectors = torch.from_numpy(vocabulary.vectors(np.arange(len(self.words))))
        self.shrink = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(self.vectors.shape[1], 128), nn.GELU(), nn.Linear(128, WIDTH)
        )
        self.network = new_network()

    def loss(self, tweets: Sequence[TaggedText]) -> Tensor:
        """Return the mean loss of a tweet, on which spans are names and on the names' types."""
        table = token_table([tweet.text for tweet in tweets])
        return tagging_loss(*self._score_spans(table), table, tweets)

    def _score_spans(self, table: TokenTable) -> tuple[Tensor, Tensor]:
        """Return each span's logit for being a name, and each token's logits for the entity types.

        The shapes are [longest name, tokens] and [tokens, 4]. A few words are first made unknown at
        random.
        """
        features = recogniser_network.features_of(table, self.ids)
        words, endings, settings, _, rows = map(torch.from_numpy, features)
        is_kept = torch.rand(len(words)) > SHARE_OF_WORDS_MADE_UNKNOWN
        distinct, tokens = words.where(is_kept, 0).unique(return_inverse=True)
        vectors = self.shrink(self.vectors[distinct]).index_select(0, tokens)
        return recogniser_network.span_scores(
            self.network(vectors, endings, settings, rows), features
        )

    @torch.no_grad()
    def as_tagger(self) -> Tagger:
        """Return the trained recogniser as it ships, with its word vectors rounded to int8.

        Its guess of a name's type is also biased toward people and organisations.
        """
        codes = self.shrink.eval()(self.vectors) * recogniser_network.STEPS_OF_A_WORD
        codes = codes.round().clamp(-127, 127).to(torch.int8)
        return Tagger(self.words, codes, leaning_toward_actors(self.network))


def new_network() -> recogniser_network.Network:
    """Return the network that scores spans, with the weights from which training starts."""
    network = recogniser_network.Network()
    for embedding in network.endings, network.settings:
        nn.init.normal_(embedding.weight, std=0.05)
    nn.init.constant_(network.head.bias, -1)  # few spans are names
    return network


def leaning_toward_actors(network: recogniser_network.Network) -> dict[str, Tensor]:
    """Return a copy of the network's weights, biased toward people and organisations."""
    weights = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    for actor in ("person", "organization"):  # a span's type adds the scores of both its ends
        weights["head.bias"][TYPES.index(actor) - len(TYPES)] += LEAN_TOWARD_ACTORS / 2
    return weights


def tagging_loss(
    scores: Tensor, type_scores: Tensor, table: TokenTable, tweets: Sequence[TaggedText]
) -> Tensor:
    """Return the mean loss of a tweet, given the logits of its spans and of its tokens' types."""
    firsts, lasts, types = _marked_spans(table, tweets)
    type_loss = _type_loss(type_scores, firsts, lasts, types)
    # A topic teaches only its type, for a user who gives the span and not what it is.
    is_name = types != "topic"
    span_loss = _span_loss(scores, type_scores, table, tweets, firsts[is_name], lasts[is_name])
    return (span_loss + type_loss / 2) / len(tweets)


def _marked_spans(
    table: TokenTable, tweets: Sequence[TaggedText]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the first token, last token and type of each entity of 1 to `LONGEST_NAME` tokens."""
    firsts, ends = table.locate([[name[:2] for name in tweet.entities] for tweet in tweets])
    types = np.array([name.type for tweet in tweets for name in tweet.entities], dtype=str)
    fits = (firsts < ends) & (ends - firsts <= LONGEST_NAME)
    return firsts[fits], ends[fits] - 1, types[fits]


def _type_loss(
    type_scores: Tensor, firsts: np.ndarray, lasts: np.ndarray, types: np.ndarray
) -> Tensor:
    """Return the summed cross-entropy of the annotated entities' types. A topic counts as "other".

    An entity's logits are the sum of those of its first and last tokens, in `firsts` and `lasts`.
    """
    numbers = [TYPES.index("other" if name == "topic" else name) for name in types]
    return cross_entropy(
        type_scores[firsts] + type_scores[lasts],
        torch.tensor(numbers, dtype=torch.int64),
        reduction="sum",
    )


def _span_loss(
    scores: Tensor,
    type_scores: Tensor,
    table: TokenTable,
    tweets: Sequence[TaggedText],
    firsts: np.ndarray,
    lasts: np.ndarray,
) -> Tensor:
    """Return the summed loss on whether each span is a name, given the annotated names' tokens.

    Those names run from the tokens `firsts` to `lasts`. Where a corpus does not annotate every
    type, another span may still be a name. Calling such a span a name is wrong only as far as it is
    given a type that the corpus always annotates.
    """
    is_name = torch.zeros_like(scores)
    is_name[lasts - firsts, firsts] = 1
    is_allowed = scores.isfinite()
    in_doubt = is_allowed & _may_be_unmarked_name(table, tweets, firsts, lasts)
    is_sure = is_allowed & ~in_doubt
    sure_loss = logistic_loss(scores[is_sure], is_name[is_sure], reduction="sum")
    extents, starts = in_doubt.nonzero().T
    type_chances = (type_scores[starts] + type_scores[starts + extents]).softmax(dim=1)
    as_marked_type = (type_chances * _is_type_always_marked(table, tweets)[starts]).sum(dim=1)
    return sure_loss - torch.log1p(-0.999 * scores[in_doubt].sigmoid() * as_marked_type).sum()


def _is_type_always_marked(table: TokenTable, tweets: Sequence[TaggedText]) -> Tensor:
    """Return whether each token's corpus annotates every name of each entity type, [tokens, 4]."""
    by_tweet = [[name not in tweet.unmarked_types for name in TYPES] for tweet in tweets]
    return torch.from_numpy(np.repeat(by_tweet, np.diff(table.bounds), axis=0))


def _may_be_unmarked_name(
    table: TokenTable, tweets: Sequence[TaggedText], firsts: np.ndarray, lasts: np.ndarray
) -> Tensor:
    """Return whether each span may be a name that its corpus left out, [longest name, tokens].

    It may if the corpus does not annotate every type, its first and last words have a capital, and
    it overlaps none of the annotated names, which run from the tokens `firsts` to `lasts`.
    """
    is_free = np.repeat([bool(tweet.unmarked_types) for tweet in tweets], np.diff(table.bounds))
    for first, last in zip(firsts, lasts, strict=True):
        is_free[first : last + 1] = False
    has_capital = np.array([word[0].isupper() for word in table.spellings])[table.entries]
    spans = []
    is_free_so_far = has_capital
    for extent in range(LONGEST_NAME):
        is_free_so_far = is_free_so_far & np.roll(is_free, -extent)
        spans.append(is_free_so_far & np.roll(has_capital, -extent))
    return torch.from_numpy(np.stack(spans))
