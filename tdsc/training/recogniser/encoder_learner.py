"""The multilingual recogniser's network as it is in training, over a frozen encoder's states."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn

from tdsc.corpora.entities import TaggedText
from tdsc.features.token_table import token_table
from tdsc.mentions.encoder_tagger import EncoderTagger, shrinking_layers
from tdsc.mentions.recogniser_network import LONGEST_NAME, STEPS_OF_A_WORD, features_of, span_scores
from tdsc.mentions.token_encoder import TokenEncoder
from tdsc.models.quantised import input_sizes, quantise
from tdsc.training.recogniser.learner import leaning_toward_actors, new_network, tagging_loss

SHARE_OF_STATE_DROPPED = 0.2
LEAN_TOWARD_NAMES = 1.5
"""What is added, after training, to each span's logit for being a name.

The network is less sure of another election's names than of those that it learnt. The value was
chosen by training without one pool of posts in each language, and scoring those pools.
"""


class EncodedPost(NamedTuple):
    """A training post, and the state of each of its tokens in 16 bits."""

    post: TaggedText
    states: Tensor


def encode(encoder: TokenEncoder, posts: Sequence[TaggedText]) -> list[EncodedPost]:
    """Run the encoder on the posts. It is frozen, so every epoch can use the same states."""
    table = token_table([post.text for post in posts])
    states = torch.empty(len(table.entries), encoder.state_size, dtype=torch.bfloat16)
    for tokens, of_tokens in encoder.states(table):
        states[tokens] = of_tokens.bfloat16()
    by_post = states.tensor_split(table.bounds[1:-1].tolist())
    return list(map(EncodedPost, posts, by_post))


class EncoderLearner(nn.Module):
    """The network that scores spans, behind the layers that shrink an encoder's states for it.

    The states are first standardised, by those of the posts in `sample`. A few of an encoder's
    dimensions are far larger than the rest, and would drown them.
    """

    def __init__(self, sample: Sequence[EncodedPost]) -> None:
        super().__init__()
        self.sample = torch.cat([encoded.states for encoded in sample]).float()
        self.spread, self.mean = torch.std_mean(self.sample, dim=0)
        self.shrink = shrinking_layers(len(self.mean))
        self.network = new_network()

    def loss(self, batch: Sequence[EncodedPost]) -> Tensor:
        """Return the mean loss of a post, on which spans are names and on the names' types."""
        posts = [encoded.post for encoded in batch]
        table = token_table([post.text for post in posts])
        features = features_of(table, {})
        _, endings, settings, _, rows = map(torch.from_numpy, features)
        # One choice of dimensions for the whole batch costs far less than one for each token.
        scales = nn.functional.dropout(1 / self.spread, SHARE_OF_STATE_DROPPED)
        states = torch.cat([encoded.states for encoded in batch]).float()
        largest = 127 / STEPS_OF_A_WORD
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            vectors = self.shrink(states.sub_(self.mean).mul_(scales)).clamp(-largest, largest)
        outputs = self.network(vectors.float(), endings, settings, rows)
        return tagging_loss(*span_scores(outputs, features), table, posts)

    @torch.no_grad()
    def as_tagger(self, encoder: TokenEncoder, sizes: dict[str, Tensor]) -> EncoderTagger:
        """Return the trained recogniser as it ships, with the standardising in its first layer.

        `sizes` are the ranges of the inputs by which the encoder was rounded to int8.
        """
        shrink = deepcopy(self.shrink)
        first = shrink[0]
        assert isinstance(first, nn.Linear)
        first.weight.div_(self.spread)
        first.bias.sub_(first.weight @ self.mean)
        quantise(shrink, input_sizes(shrink, lambda: shrink(self.sample)))
        network = leaning_toward_actors(self.network)
        network["head.bias"][:LONGEST_NAME] += LEAN_TOWARD_NAMES  # the scores for starting a name
        parts = {"input_sizes": sizes, "shrink": shrink.state_dict(), "network": network}
        weights = {
            f"{part}.{name}": weight.contiguous()
            for part, of_part in parts.items()
            for name, weight in of_part.items()
        }
        return EncoderTagger(encoder, weights)
