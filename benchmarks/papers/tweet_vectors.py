"""Word vectors from unlabelled tweets: the SVD of positive pointwise mutual information.

The method, with its smoothed context counts, is from Levy, Goldberg and Dagan (2015).
"""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from benchmarks.papers.runs import BUILD
from tdsc.corpora.formats import read_passages
from tdsc.corpora.paths import locate, locate_all
from tdsc.corpora.unlabelled import read_texts
from tdsc.features.token_table import token_table
from tdsc.features.word_vectors import WordVectors
from tdsc.storage import storage_path

FILE = BUILD / "tweet-vectors.txt"
SIZE, WINDOW, MIN_COUNT, SMOOTHING = 100, 4, 8, 0.75
TEST_POOL = "us2024.jsonl.gz"
LENGTH = 6
"""Of every vector. It is about that of GloVe's, for which the rows' settings were chosen."""


def train_vectors(texts: Sequence[str], size: int = SIZE) -> WordVectors:
    table = token_table(texts)
    words = [word for word, count in table.word_counts().most_common() if count >= MIN_COUNT]
    places = {word: place for place, word in enumerate(words)}
    ids = np.array([places.get(word, -1) for word in table.words], np.int32)[table.entries]
    owners = np.arange(len(texts)).repeat(np.diff(table.bounds))[ids >= 0]
    ids = ids[ids >= 0]
    counts = sparse.csr_array((len(words), len(words)), dtype=np.float32)
    for gap in range(1, WINDOW + 1):
        same = owners[gap:] == owners[:-gap]
        weights = np.full(same.sum(), 1 / gap, np.float32)
        counts += sparse.csr_array((weights, (ids[gap:][same], ids[:-gap][same])), counts.shape)
    pmi = (counts + counts.T).tocoo()
    totals = pmi.sum(axis=1)
    contexts = totals**SMOOTHING / (totals**SMOOTHING).sum()
    pmi.data = np.log(pmi.data / totals[pmi.row] / contexts[pmi.col]).clip(min=0)
    left, values, _ = randomized_svd(pmi.tocsr(), size, random_state=0)
    return WordVectors(words, LENGTH * normalize(left * values**0.5))


def tweets() -> Iterator[str]:
    for path in locate_all("$TDSC_DATA/posts"):
        if path.name != TEST_POOL:
            yield from read_texts(path)
    for name in "negative.txt", "positive.txt", "sample-20k.csv":
        passages = read_passages(locate(f"$TDSC_DATA/passages/sentiment140/{name}"))
        yield from (passage.text for passage in passages)


def write() -> None:
    words, table = train_vectors(list(dict.fromkeys(tweets())))
    rows = (" ".join(f"{number:.2f}" for number in row) for row in table.tolist())
    lines = (f"{word} {row}\n" for word, row in zip(words, rows, strict=True))
    storage_path(FILE).write("".join(lines).encode(errors="replace"))
