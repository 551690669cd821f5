"""How much of a watchlist's mentions a drafted one finds, and how long the draft takes.

    python benchmarks/watchlist.py $TDSC_DATA/posts/congress-2020

The reference is configs/watchlists/us-2020.yaml. A mention of it is found if it overlaps one of the
drafted entry for that person, which is the entry that the person's full name matches. The last
column is the other way round: the share of that entry's mentions which the reference has too.
"""

import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tdsc.config.watchlist import Watchlist
from tdsc.mentions.watchlist_matcher import WatchlistMatcher
from tdsc.readers.chunks import read_chunks
from tdsc.readers.columns import ReadOptions
from tdsc.readers.input_files import sources_in
from tdsc.text import PlainText, unstyled

PEOPLE = "Donald Trump", "Joe Biden", "Nancy Pelosi", "Mitch McConnell"
REFERENCE = Path(__file__).parents[1] / "configs" / "watchlists" / "us-2020.yaml"


def matcher_of(path: Path) -> WatchlistMatcher:
    return WatchlistMatcher(Watchlist.parse(path.read_bytes(), str(path)))


def overlapping(spans, others) -> int:
    return sum(any(start < b and a < end for a, b in others) for start, end in spans)


def main(*inputs: str) -> None:
    with TemporaryDirectory() as folder:
        file, started = Path(folder) / "draft.yaml", time.monotonic()
        command = [sys.executable, "-m", "tdsc", "watchlist", *inputs, "--output", file]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds, draft, reference = time.monotonic() - started, *map(matcher_of, (file, REFERENCE))
    entries = {name: {x.target.name for x in draft.find(name, ())[0]} for name in PEOPLE}
    counts = {name: Counter[str]() for name in PEOPLE}
    for chunk in read_chunks(sources_in(inputs, ReadOptions(languages=("en",)))):
        for text in (unstyled(PlainText(post.text).text) for post in chunk.posts):
            expected, drafted = reference.find(text, ())[0], draft.find(text, ())[0]
            for name in PEOPLE if expected or drafted else ():
                ours = [x[:2] for x in expected if x.target.name == name]
                theirs = [x[:2] for x in drafted if x.target.name in entries[name]]
                counts[name].update(mentions=len(ours), found=overlapping(ours, theirs))
                counts[name].update(drafted=len(theirs), shared=overlapping(theirs, ours))
    print(f"The draft took {seconds:.0f} s.\nperson | mentions | found | also in the reference")
    for name, x in (counts | {"All four": sum(counts.values(), Counter())}).items():
        shares = x["found"] / max(x["mentions"], 1), x["shared"] / max(x["drafted"], 1)
        print(name, f"{x['mentions']:,}", *(f"{share:.1%}" for share in shares), sep=" | ")


if __name__ == "__main__":
    main(*sys.argv[1:])
