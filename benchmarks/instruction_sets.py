"""The nightly job with one model beside spaCy's recogniser, with or without AVX-512.

    python -m benchmarks.instruction_sets CONGRESS [--model NAME] [--avx2-alone]

ONNX Runtime has no setting that limits its kernels. So `--avx2-alone` compiles `hide_avx512.c`,
which hides the newer instructions from every library in both jobs. That needs a C compiler, and
Linux with `cpuid_fault` in /proc/cpuinfo. The cores keep their own caches and clock.
"""

import argparse
import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.invariance import read_congress
from benchmarks.measuring import measure, measure_score

NIGHTLY = Path(__file__).parents[1] / "configs" / "nightly.yaml"
POSTS, SEED = 6_000, 0


def hide_avx512(work):
    """Hide it from the processes that are started from now on."""
    source, library = Path(__file__).with_name("hide_avx512.c"), work / "hide_avx512.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library, source], check=True)
    os.environ["LD_PRELOAD"] = str(library)


def cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def timed(name, job, *arguments):
    before = cpu_seconds()
    run = job(*arguments)
    print(f"{name}: {run}, {run.rate:,.0f} a second, {cpu_seconds() - before:.1f} CPU s")
    return run.rate


def main(given, work):
    sample = read_congress(given.congress).sample(POSTS, random_state=SEED)
    sample.to_csv(work / "sample.csv", index=False)
    (work / "texts.json").write_text(json.dumps(list(sample["text"])))
    if given.avx2_alone:
        hide_avx512(work)
    options = "--config", NIGHTLY, "--keep-column", "label", "--keep-text", "--model", given.model
    ours = timed(given.model, measure_score, work / "sample.csv", *options, "--output", work / "s")
    spacy = timed("spaCy", measure, "benchmarks.speed.spacy_alone", work / "texts.json")
    print(f"The whole job is {ours / spacy:.2f} times as quick as spaCy's recogniser alone.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("congress", type=Path)
    parser.add_argument("--model", default="default")
    parser.add_argument("--avx2-alone", action="store_true")
    with TemporaryDirectory() as folder:
        main(parser.parse_args(), Path(folder))
