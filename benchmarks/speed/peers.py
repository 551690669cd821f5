"""What one would run instead of tdsc, in a process for each core.

python -m benchmarks.speed.peers recogniser|by-hand TEXTS.json
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

PIPELINE, TRANSFORMER = "en_core_web_sm", "distilbert/distilroberta-base"
NOT_FOR_ENTITIES = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]
TARGET_LABELS = {"PERSON", "ORG", "GPE", "NORP"}


def entities(texts):
    import spacy

    return (doc.ents for doc in spacy.load(PIPELINE, exclude=NOT_FOR_ENTITIES).pipe(texts))


def recogniser(texts):
    return sum(map(len, entities(texts)))


def by_hand(texts):
    """A six-layer transformer reads each pair of a post and a name, in batches of like length.

    Its last layer is untrained, which makes no difference to the time.
    """
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    tokenizer = transformers.AutoTokenizer.from_pretrained(TRANSFORMER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(
        TRANSFORMER, num_labels=3
    )
    pairs = [
        (text, span.text)
        for text, spans in zip(texts, entities(texts), strict=True)
        for span in spans
        if span.label_ in TARGET_LABELS
    ]
    pairs.sort(key=lambda pair: len(pair[0]))
    with torch.inference_mode():
        for first in range(0, len(pairs), 32):
            model(**tokenizer(pairs[first : first + 32], padding=True, return_tensors="pt"))
    return len(pairs)


def main(peer, file):
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    texts, cores = json.loads(Path(file).read_bytes()), len(os.sched_getaffinity(0))
    job = {"recogniser": recogniser, "by-hand": by_hand}[peer]
    with ProcessPoolExecutor(cores) as pool:
        mentions = sum(pool.map(job, [texts[core::cores] for core in range(cores)]))
    print(json.dumps({"posts_read": len(texts), "mentions": mentions}))


if __name__ == "__main__":
    main(*sys.argv[1:])
