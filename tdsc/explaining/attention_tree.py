"""RGAT's attention over the dependency tree, laid out from the target."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from tdsc.bundle.ensemble import Ensemble
from tdsc.features.dependency_trees import HEAD, RELATION
from tdsc.features.windows import Window


class TreeEdge(NamedTuple):
    """A word of a dependency tree, and its edge to the next word toward the target."""

    depth: int  # in edges from the target
    word: str
    relation: str
    weight: float  # the attention that the word gets from that neighbour


def attention_tree(ensemble: Ensemble, window: Window, words: Sequence[str]) -> list[TreeEdge]:
    """List a dependency tree's words from the mention outward, with the attention that each gets.

    The order is depth first. Weights are means over the ensemble's networks, layers and heads. A
    model that does not attend over the tree gives an empty list.
    """
    members: list[Any] = [member for member in ensemble.members if hasattr(member, "attention")]
    parser = ensemble.featuriser.parser
    target_tokens = range(*window.mentions[0])
    if not (members and parser and target_tokens) or window.tree is None:
        return []
    with torch.inference_mode():
        batch = ensemble.featuriser.batch([window])
        weights = torch.cat([member.attention(batch) for member in members]).mean(dim=(0, 1, 2))
    top = _top_token(window.tree[:, HEAD], target_tokens)
    steps = _walk_from(top, window.tree, relations=["unknown", *parser.relations])
    return [
        TreeEdge(depth, words[token], relation, float(weights[nearer, token]))
        for depth, token, nearer, relation in steps
    ]


def _top_token(heads: np.ndarray, target_tokens: range) -> int:
    """Return a mention's syntactic head: its first token that is the root or has a head outside."""
    for token in target_tokens:
        if heads[token] == token or heads[token] not in target_tokens:
            return token
    return target_tokens[0]


def _walk_from(
    top: int, tree: np.ndarray, relations: list[str]
) -> Iterator[tuple[int, int, int, str]]:
    """Walk a tree depth first from one token, to heads and dependents alike.

    Yield each token's depth, the token, the one that it was reached from, and their relation.
    """
    heads = tree[:, HEAD]
    waiting = [(0, top, top, "itself")]
    seen = {top}
    while waiting:
        depth, token, nearer, relation = waiting.pop()
        yield depth, token, nearer, relation
        neighbours = {heads[token], *np.flatnonzero(heads == token)} - seen
        seen |= neighbours
        for neighbour in sorted(neighbours, reverse=True):
            if heads[neighbour] == token:
                relation = relations[tree[neighbour, RELATION]]
            else:
                relation = f"head by {relations[tree[token, RELATION]]}"
            waiting.append((depth + 1, neighbour, token, relation))
