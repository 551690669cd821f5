"""BERT-PT, an encoder that is trained further on reviews before it learns targets.

Xu, Liu, Shu and Yu (2019), "BERT Post-Training for Review Reading Comprehension and Aspect-based
Sentiment Analysis".

    first, on reviews:  minimise -Σ over hidden pieces i of log P(piece_i | the rest)
    then, on targets:   softmax(W pooled + b), as in BERT-SPC

Of the pieces, 15% are hidden: 80% of those by the mask, 10% by a random piece, and 10% not at all.
The paper also trains on SQuAD, and on whether two texts are from one review. Ours are single
sentences, so this has neither.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from tdsc.config import TrainConfig
from tdsc.config.models import PostTrainedConfig
from tdsc.models.published_weights import published_weights

REVIEWS_IN_A_BATCH = 32
MOST_PIECES_IN_A_REVIEW = 128


def post_trained_weights(
    encoder: str, config: TrainConfig, reviews: Sequence[str]
) -> dict[str, Tensor]:
    """Train a published encoder as a masked language model on reviews, and return its weights.

    This runs once for all the networks of an ensemble.
    """
    import transformers

    assert isinstance(config.model, PostTrainedConfig)
    published = published_weights(encoder)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(config.training.seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
    model = transformers.AutoModelForMaskedLM.from_pretrained(
        encoder,
        use_safetensors=True,
        trust_remote_code=False,
        dtype=torch.float32,
        attn_implementation="eager",  # fused attention's backward pass is slow on a CPU
    )
    hide = transformers.DataCollatorForLanguageModeling(tokenizer)
    batches = _batches_of_like_length(tokenizer, reviews)
    parameters = list(model.to(device).train().parameters())
    optimizer = torch.optim.AdamW(parameters, config.training.encoder_learning_rate, fused=True)
    steps = config.model.post_training_epochs * len(batches)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, steps // 10, steps)
    for _ in range(config.model.post_training_epochs):
        for index in torch.randperm(len(batches)).tolist():
            batch = {name: tensor.to(device) for name, tensor in hide(batches[index]).items()}
            has_hidden_pieces = (batch["labels"] >= 0).any()
            if not has_hidden_pieces:
                continue
            with torch.autocast(device, torch.bfloat16, enabled=config.training.mixed_precision):
                loss = model(**batch).loss
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
            schedule.step()
    return published | model.base_model.cpu().state_dict()


def _batches_of_like_length(tokenizer: Any, reviews: Sequence[str]) -> list[list[Any]]:
    """Cut the reviews into pieces, and batch them in order of length so that little is padded."""
    encoded = (
        tokenizer(text, truncation=True, max_length=MOST_PIECES_IN_A_REVIEW) for text in reviews
    )
    rows = sorted(encoded, key=lambda row: len(row["input_ids"]))
    firsts = range(0, len(rows), REVIEWS_IN_A_BATCH)
    return [rows[first : first + REVIEWS_IN_A_BATCH] for first in firsts]
