"""Loads an entity recogniser by its name: default, multilingual, spacy:NAME or hf:NAME."""

import hashlib
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from tdsc.encoder_download import encoder_file
from tdsc.errors import InputError
from tdsc.files import file_hashes, fingerprint
from tdsc.mentions.recogniser_encoder import has_encoder, read_encoder
from tdsc.records import Entity

Recogniser = Callable[[Sequence[str]], list[list[Entity]]]
"""Gives each text's entities, under the recogniser's own type names."""

_SHIPPED = Path(__file__).parents[1] / "shipped"
SHIPPED_RECOGNISERS: dict[str, Path] = {
    "default": _SHIPPED / "recogniser",
    "multilingual": _SHIPPED / "multilingual-recogniser",
}
"""The folder of each of tdsc's own recognisers, by its name."""


class InstalledRecogniser(NamedTuple):
    """An entity recogniser from spaCy or Hugging Face, with a function that hashes its model.

    Any upgrade of the model changes that hash.
    """

    recognise: Recogniser
    fingerprint: Callable[[], str]


@cache
def load_recogniser(name: str) -> Recogniser:
    """Load a shipped recogniser by its name, or spacy:NAME or hf:NAME, once for each process."""
    if name in SHIPPED_RECOGNISERS:
        return shipped_recogniser(SHIPPED_RECOGNISERS[name])
    return installed_recogniser(name).recognise


def installed_recogniser(name: str) -> InstalledRecogniser:
    """Load the recogniser named spacy:NAME or hf:NAME. Raise InputError for any other name."""
    library, _, model = name.partition(":")
    if library not in _LOADERS or not model:
        shipped = ", ".join(SHIPPED_RECOGNISERS)
        raise InputError(f"{name}: not a recogniser. Write {shipped}, spacy:NAME or hf:NAME.")
    return _LOADERS[library](model)


def shipped_recogniser(folder: Path) -> Recogniser:
    """Load one of tdsc's own recognisers from the package's folder, or from a store's copy of it.

    In an older store that copy is a spaCy pipeline.
    """
    if (folder / "config.cfg").exists():
        return _load_spacy_pipeline(str(folder)).recognise
    if has_encoder(folder):
        from tdsc.mentions.encoder_tagger import EncoderTagger

        return EncoderTagger.load(folder)
    from tdsc.mentions.tagger import Tagger

    return Tagger.load(folder)


def fetch_recogniser_encoder(folder: Path) -> None:
    """Download and check the encoder that the recogniser in this folder needs, if it needs one.

    Raise InputError if it cannot be had. This does not import torch.
    """
    if has_encoder(folder):
        encoder, _ = read_encoder(folder)
        for name in encoder.hashes:
            encoder_file(encoder, name)


def _load_spacy_pipeline(name: str) -> InstalledRecogniser:
    """Load a spaCy pipeline, by its name or folder, as a recogniser."""
    import spacy

    try:
        nlp = spacy.load(name, exclude=["parser"])
    except (OSError, ValueError, AttributeError) as error:
        raise InputError(
            f"spacy:{name}: not a spaCy pipeline that loads. "
            "Install it with `python -m spacy download NAME`, or give its folder."
        ) from error
    if not any("doc.ents" in nlp.get_pipe_meta(pipe).assigns for pipe in nlp.pipe_names):
        raise InputError(f"spacy:{name}: this pipeline finds no entities. Name one that does.")

    def recognise(texts: Sequence[str]) -> list[list[Entity]]:
        # Outside a memory zone, spaCy keeps every new word and link for ever.
        with nlp.memory_zone():
            return [
                [Entity(span.start_char, span.end_char, span.label_) for span in doc.ents]
                for doc in nlp.pipe(texts, batch_size=64)
            ]

    return InstalledRecogniser(recognise, lambda: fingerprint(file_hashes(nlp.path)))


def _load_token_classifier(name: str) -> InstalledRecogniser:
    """Load a Hugging Face token classifier, by its name or folder, as a recogniser on the CPU."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        classify = transformers.pipeline(
            "token-classification",
            name,
            aggregation_strategy="first",
            stride=16,
            device="cpu",
            trust_remote_code=False,
            model_kwargs={"use_safetensors": True},
        )
    except (OSError, ValueError) as error:
        raise InputError(
            f"hf:{name}: cannot be loaded ({str(error).splitlines()[0].rstrip('.')}). "
            "Give a token classifier with safetensors weights and no code of its own: "
            "its name on the Hugging Face Hub, or its folder."
        ) from error
    classes = classify.model.config.architectures or []
    if not any(saved.endswith("ForTokenClassification") for saved in classes):
        raise InputError(f"hf:{name}: not trained as a token classifier. Name a model that is.")

    def recognise(texts: Sequence[str]) -> list[list[Entity]]:
        return [
            [
                Entity(int(entity["start"]), int(entity["end"]), entity["entity_group"])
                for entity in classify(text)
            ]
            for text in texts
        ]

    return InstalledRecogniser(
        recognise, lambda: _weights_fingerprint(classify.model, classify.tokenizer)
    )


def _weights_fingerprint(model: Any, tokenizer: Any) -> str:
    """Hash a loaded model's weights, labels and vocabulary.

    Its files are not hashed, so a new model card or file format on the Hub changes nothing.
    """
    weights = {
        name: hashlib.sha256(tensor.float().contiguous().numpy()).hexdigest()
        for name, tensor in model.state_dict().items()
    }
    return fingerprint([sorted(weights.values()), model.config.id2label, tokenizer.get_vocab()])


_LOADERS = {"spacy": _load_spacy_pipeline, "hf": _load_token_classifier}
