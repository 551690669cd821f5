"""A Hugging Face encoder's input: [CLS] text [SEP] target [SEP], aligned to tdsc's tokens."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from tokenizers import Tokenizer

from tdsc.errors import InputError
from tdsc.records import Span

ENCODER_FILE, TOKENIZER_FILE = "encoder.json", "tokenizer.json"


class Pieces(NamedTuple):
    ids: np.ndarray  # [P]
    segments: np.ndarray  # [P]
    of_tokens: np.ndarray  # [T, 2]: each token's first and past last piece


class PieceCutter:
    """`architecture` is the encoder's own config, so a bundle builds it without the Hub."""

    def __init__(self, tokenizer: Tokenizer, unknown: int, architecture: dict[str, Any]) -> None:
        self.tokenizer, self.unknown, self.architecture = tokenizer, unknown, architecture
        # RoBERTa spends two of its positions on padding.
        self.limit = min(architecture.get("max_position_embeddings", 512), 512) - 2
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.limit)

    @classmethod
    def named(cls, encoder: str) -> Self:
        import transformers

        transformers.logging.set_verbosity_error()
        try:
            config = transformers.AutoConfig.from_pretrained(encoder, trust_remote_code=False)
            tokenizer = transformers.AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise encoder_error(encoder, error) from error
        if config.is_encoder_decoder or not hasattr(tokenizer, "backend_tokenizer"):
            raise InputError(f"{encoder}: not an encoder with a fast tokenizer. Use one like BERT.")
        architecture = json.loads(config.to_json_string(use_diff=False))
        architecture.pop("_name_or_path", None)
        return cls(tokenizer.backend_tokenizer, tokenizer.unk_token_id or 0, architecture)

    @classmethod
    def of_bundle(cls, folder: Path) -> Self | None:
        if not (folder / ENCODER_FILE).exists():
            return None
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        return cls(tokenizer, **json.loads((folder / ENCODER_FILE).read_bytes()))

    def files(self) -> dict[str, bytes]:
        encoder = {"unknown": self.unknown, "architecture": self.architecture}
        return {
            ENCODER_FILE: json.dumps(encoder, indent=2).encode(),
            TOKENIZER_FILE: self.tokenizer.to_str().encode(),
        }

    def cut(self, spellings: Sequence[str], mention: Span) -> Pieces:
        """A piece belongs to every token that it overlaps."""
        self.tokenizer.encode_special_tokens = True  # "[SEP]" in a post is text
        pair = self.tokenizer.encode(
            "".join(spellings).rstrip(), "".join(spellings[slice(*mention)]).rstrip()
        )
        text_pieces = [index for index, part in enumerate(pair.sequence_ids) if part == 0]
        piece_starts, piece_ends = np.array(pair.offsets, dtype=int).reshape(-1, 2)[text_pieces].T
        starts = np.cumsum([0, *map(len, spellings[:-1])])
        ends = starts + [len(word.rstrip()) for word in spellings]
        of_tokens = np.stack(
            [piece_ends.searchsorted(starts, "right"), piece_starts.searchsorted(ends, "left")], 1
        )
        first = text_pieces[0] if text_pieces else 0
        return Pieces(np.array(pair.ids), np.array(pair.type_ids), of_tokens + first)


def encoder_error(encoder: str, error: Exception) -> InputError:
    return InputError(
        f"{encoder}: cannot be loaded ({str(error).splitlines()[0].rstrip('.')}). "
        "Give an encoder with safetensors weights: its name on the Hugging Face Hub, or its folder."
    )
