"""A Hugging Face encoder's input: [CLS] text [SEP], and the target [SEP] where it reads pairs."""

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

ENCODER_FILE, TOKENIZER_FILE = "encoder.json", "tokenizer.json"


class Pieces(NamedTuple):
    ids: np.ndarray  # [P]
    segments: np.ndarray  # [P]
    of_tokens: np.ndarray  # [T, 2]: each token's first and past last piece


class PieceTokeniser:
    """`architecture` is the encoder's own config, so a bundle builds it without the Hub."""

    def __init__(
        self, tokenizer: Tokenizer, unknown: int, architecture: dict[str, Any], mask: int = 0
    ) -> None:
        self.tokenizer, self.architecture = tokenizer, architecture
        self.unknown, self.mask = unknown, mask
        # RoBERTa spends two of its positions on padding.
        self.limit = min(architecture.get("max_position_embeddings", 512), 512) - 2
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.limit)

    @classmethod
    def named(cls, encoder: str, revision: str | None = None) -> Self:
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
            raise InputError(f"{encoder}: not an encoder with a fast tokenizer. Use one like BERT.")
        architecture = json.loads(config.to_json_string(use_diff=False))
        architecture.pop("_name_or_path", None)
        unknown = tokenizer.unk_token_id or 0
        mask = tokenizer.mask_token_id or unknown
        return cls(tokenizer.backend_tokenizer, unknown, architecture, mask)

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        if not (folder / ENCODER_FILE).exists():
            return None
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        return cls(tokenizer, **json.loads((folder / ENCODER_FILE).read_bytes()))

    def files(self) -> dict[str, bytes]:
        encoder = {"unknown": self.unknown, "mask": self.mask, "architecture": self.architecture}
        return {
            ENCODER_FILE: json.dumps(encoder, indent=2).encode(),
            TOKENIZER_FILE: self.tokenizer.to_str().encode(),
        }

    def cut(self, spellings: Sequence[str], mention: Span | None = None) -> Pieces:
        """A piece belongs to every token that it overlaps."""
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a post is text
        target = "".join(spellings[slice(*mention)]).rstrip() if mention else None
        pair = self.tokenizer.encode("".join(spellings).rstrip(), target)
        text_pieces = [index for index, part in enumerate(pair.sequence_ids) if part == 0]
        piece_starts, piece_ends = np.array(pair.offsets, dtype=int).reshape(-1, 2)[text_pieces].T
        starts = np.cumsum([0, *map(len, spellings[:-1])])
        ends = starts + [len(word.rstrip()) for word in spellings]
        of_tokens = np.stack(
            [piece_ends.searchsorted(starts, "right"), piece_starts.searchsorted(ends, "left")], 1
        )
        first = text_pieces[0] if text_pieces else 0
        return Pieces(np.array(pair.ids), np.array(pair.type_ids), of_tokens + first)

    def cut_around_names(self, spellings: Sequence[str]) -> Pieces:
        """The text alone, with the encoder's mask for each hidden name."""
        letters = [word.replace(NAME, "X") for word in spellings]
        for place, pair in enumerate(pairwise(spellings)):
            if NAME in "".join(pair) and (letters[place][-1] + letters[place + 1][0]).isalnum():
                letters[place] += " "  # or the name would share a piece with its neighbour
        pieces = self.cut(letters)
        for word, (first, past) in zip(spellings, pieces.of_tokens, strict=True):
            if word.startswith(NAME):
                pieces.ids[first:past] = self.mask
        return pieces


def encoder_error(encoder: str, error: Exception) -> InputError:
    return InputError(
        f"{encoder}: cannot be loaded ({str(error).splitlines()[0].rstrip('.')}). "
        "Give an encoder with safetensors weights: its name on the Hugging Face Hub, or its folder."
    )
