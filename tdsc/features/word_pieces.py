"""Cuts a text into the word pieces that a Hugging Face encoder reads.

The input is [CLS] text [SEP], followed by target [SEP] for a model that reads pairs.
"""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from tokenizers import Tokenizer

from tdsc.errors import InputError
from tdsc.features.tokens import NAME
from tdsc.records import Span

ENCODER_FILE = "encoder.json"
TOKENIZER_FILE = "tokenizer.json"

MOST_POSITIONS = 512
POSITIONS_THAT_ROBERTA_SPENDS_ON_PADDING = 2


class Pieces(NamedTuple):
    """The P word pieces into which an encoder's tokenizer cuts T of tdsc's tokens."""

    ids: np.ndarray  # [P], in the encoder's vocabulary
    segments: np.ndarray  # [P], the token type ids, which tell the text from the target
    of_tokens: np.ndarray  # [T, 2]: each token's first and past last piece


class PieceTokeniser:
    """An encoder's own tokenizer, which also says which pieces belong to each of tdsc's tokens.

    `architecture` is the encoder's config, so that a bundle builds the encoder without the Hub.
    `unknown` and `mask` are the ids of those two pieces. `limit` is the most pieces in a window.
    """

    def __init__(
        self, tokenizer: Tokenizer, unknown: int, architecture: dict[str, Any], mask: int = 0
    ) -> None:
        self.tokenizer = tokenizer
        self.architecture = architecture
        self.unknown = unknown
        self.mask = mask
        positions = min(architecture.get("max_position_embeddings", MOST_POSITIONS), MOST_POSITIONS)
        self.limit = positions - POSITIONS_THAT_ROBERTA_SPENDS_ON_PADDING
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.limit)

    @classmethod
    def named(cls, encoder: str, revision: str | None = None) -> Self:
        """Load the tokenizer of a published encoder, given its name on the Hub or its folder."""
        import transformers

        transformers.logging.set_verbosity_error()
        try:
            config = transformers.AutoConfig.from_pretrained(
                encoder, revision=revision, trust_remote_code=False
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(
                encoder, revision=revision, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise encoder_error(encoder, error) from error
        if config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(
                f"{encoder}: this is not an encoder with a fast tokenizer. "
                "Set model.encoder to one that is, such as a BERT or a RoBERTa."
            )
        architecture = json.loads(config.to_json_string(use_diff=False))
        architecture.pop("_name_or_path", None)
        unknown = tokenizer.unk_token_id or 0
        mask = tokenizer.mask_token_id or unknown
        return cls(tokenizer.backend_tokenizer, unknown, architecture, mask)

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        """Load the tokeniser that is saved in a bundle. Return None if it has no encoder."""
        if not (folder / ENCODER_FILE).exists():
            return None
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        return cls(tokenizer, **json.loads((folder / ENCODER_FILE).read_bytes()))

    def files(self) -> dict[str, bytes]:
        """Return the files that save this tokeniser in a bundle, by name."""
        encoder = {"unknown": self.unknown, "mask": self.mask, "architecture": self.architecture}
        return {
            ENCODER_FILE: json.dumps(encoder, indent=2).encode(),
            TOKENIZER_FILE: self.tokenizer.to_str().encode(),
        }

    def cut(self, spellings: Sequence[str], mention: Span | None = None) -> Pieces:
        """Cut a text, given as its written tokens, into the encoder's word pieces.

        If a mention's range of tokens is given, they follow again as a second segment. A piece
        belongs to every token that it overlaps.
        """
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a post is text
        target = "".join(spellings[slice(*mention)]).rstrip() if mention else None
        encoded = self.tokenizer.encode("".join(spellings).rstrip(), target)
        text_pieces = [index for index, part in enumerate(encoded.sequence_ids) if part == 0]
        offsets = np.array(encoded.offsets, dtype=int).reshape(-1, 2)
        piece_starts, piece_ends = offsets[text_pieces].T
        token_starts = np.cumsum([0, *map(len, spellings[:-1])])
        token_ends = token_starts + [len(word.rstrip()) for word in spellings]
        firsts = piece_ends.searchsorted(token_starts, "right")
        pasts = piece_starts.searchsorted(token_ends, "left")
        pieces_before_text = text_pieces[0] if text_pieces else 0
        of_tokens = np.stack([firsts, pasts], axis=1) + pieces_before_text
        return Pieces(np.array(encoded.ids), np.array(encoded.type_ids), of_tokens)

    def cut_around_names(self, spellings: Sequence[str]) -> Pieces:
        """Cut written tokens into word pieces, with the encoder's mask for each name placeholder.

        No mention follows as a second segment.
        """
        written = [word.replace(NAME, "X") for word in spellings]
        for token, pair in enumerate(pairwise(spellings)):
            if NAME in "".join(pair) and (written[token][-1] + written[token + 1][0]).isalnum():
                written[token] += " "  # or the name would share a piece with its neighbour
        pieces = self.cut(written)
        for word, (first, past) in zip(spellings, pieces.of_tokens, strict=True):
            if word.startswith(NAME):
                pieces.ids[first:past] = self.mask
        return pieces


def encoder_error(encoder: str, error: Exception) -> InputError:
    """Return the error to raise when an encoder cannot be loaded, with the cause's first line."""
    cause = str(error).splitlines()[0].rstrip(".")
    return InputError(
        f"{encoder}: this encoder cannot be loaded ({cause}). "
        "Give an encoder with safetensors weights: its name on the Hugging Face Hub, or its folder."
    )
