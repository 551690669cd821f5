"""A scoring run from plan to committed store, but for where the posts are scored."""

import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tdsc.posts.tally import Tally
from tdsc.scoring.plan import Plan
from tdsc.store.layout import Store, open_store
from tdsc.store.merge import Added

FillDays = Callable[[Plan, Store], tuple[Tally, dict[str, Added]]]
"""Reads, scores and stages every post of a plan, then merges each staged day."""

TOP_TARGETS = 10


@dataclass(frozen=True)
class Summary:
    """`top_targets` has the first rows of `target_sentiment` on the last of `days`."""

    tally: Tally
    posts_scored: int
    mentions: int
    days: list[str]
    seconds: float
    top_targets: list[dict[str, Any]]

    @property
    def posts_per_second(self) -> float:
        return self.tally.posts_read / self.seconds


def score_posts(plan: Plan, fill_days: FillDays) -> Summary:
    started = time.monotonic()
    with open_store(plan.output, plan.settings) as store:
        for name, folder in plan.models.items():
            _keep_copy(folder, store, name)
        tally, added = fill_days(plan, store)
        store.commit()
        days = sorted(added)
        top = store.read_day("target_sentiment", days[-1])[:TOP_TARGETS].to_pylist() if days else []
    scored = sum(day.posts for day in added.values())
    if repeats := tally.posts_read - tally.skipped.total() - scored:
        tally.skipped["duplicate"] = repeats
    mentions = sum(day.mentions for day in added.values())
    return Summary(tally, scored, mentions, days, time.monotonic() - started, top)


def _keep_copy(folder: Path, store: Store, name: str) -> None:
    copy = store.folder / "models" / name
    if not copy.exists():
        shutil.copytree(folder, store.work / name)
        copy.parent.mkdir(exist_ok=True)
        (store.work / name).replace(copy)
