"""CDT, a graph convolution over the dependency tree.

Sun, Zhang, Mensah, Mao and Liu (2019), "Aspect-Level Sentiment Analysis Via Convolution over
Dependency Tree".

    h   = BiLSTM([word; part of speech; position])
    h_i = ReLU(mean over j in N(i) of (W h_j + b)), for each layer
    P   = softmax(W mean(h of the target's tokens) + b)

N(i) is i, its head and its dependents. A window has one mention, so B = M.
"""

from torch import Tensor, nn

from tdsc.config.models import GraphConfig
from tdsc.features.batches import Batch, masked_mean
from tdsc.features.featuriser import Featuriser
from tdsc.models.member import Member
from tdsc.models.papers.rgat import InputLayer
from tdsc.records import LABELS


class CDT(Member):
    """A BiLSTM, and layers that average each token with its neighbours in the tree."""

    def __init__(self, config: GraphConfig, featuriser: Featuriser) -> None:
        super().__init__()
        assert featuriser.parser
        size = config.hidden_size
        self.input_layer = InputLayer(config, featuriser, len(featuriser.parser.tags) + 1)
        self.layers = nn.ModuleList(nn.Linear(size, size) for _ in range(config.layers))
        self.head = nn.Linear(size, len(LABELS))

    def forward(self, batch: Batch) -> Tensor:
        """Return the logits for each mention, [M, 3]."""
        states = self.input_layer(batch)
        neighbours = batch.edges
        shares = neighbours / neighbours.sum(dim=-1, keepdim=True)
        for layer in self.layers:
            states = (shares @ layer(states)).relu()
        return self.head(masked_mean(states, batch.is_target))
