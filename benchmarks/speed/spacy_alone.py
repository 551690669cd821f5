"""spaCy's small entity recogniser alone, in a process for each core.

python -m benchmarks.speed.spacy_alone TEXTS.json
"""

import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

NOT_FOR_ENTITIES = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


def count_entities(texts):
    import spacy

    docs = spacy.load("en_core_web_sm", exclude=NOT_FOR_ENTITIES).pipe(texts)
    return sum(len(doc.ents) for doc in docs)


def main(file):
    os.environ.update(OMP_NUM_THREADS="1")
    texts, cores = json.loads(Path(file).read_bytes()), len(os.sched_getaffinity(0))
    with ProcessPoolExecutor(cores) as pool:
        mentions = sum(pool.map(count_entities, [texts[core::cores] for core in range(cores)]))
    print(json.dumps({"posts_read": len(texts), "mentions": mentions}))


if __name__ == "__main__":
    main(*sys.argv[1:])
