"""What a swap of model or watchlist does to each target's series: one store against another."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tdsc.analysis.targets import spelled_as_stored, unknown_target
from tdsc.analysis.time_range import TimeRange, When
from tdsc.errors import InputError
from tdsc.mentions.names import by_spelling, target_name
from tdsc.records import LABELS
from tdsc.stats.differences import Differences
from tdsc.store.layout import Store

MOST_TALKED_ABOUT = 10
LEAST_DAYS = 5
SHIFT_IN_A_SHARE = 0.1

Row = dict[str, Any]
Names = tuple[str | None, str | None]
"""One target's name in each store, or None where no post names it."""

_COUNTS = ["posts", *LABELS, "net"]


class Swap(NamedTuple):
    """`overall` is of the votes for all targets together. Differences are the new less the old."""

    stores: list[Row]
    days: list[str]
    overall: Row
    targets: list[Row]
    notes: list[str]


def compare_stores(old: Store, new: Store, names: list[str], start: When, end: When) -> Swap:
    """Over the days that both have. With no `names`: both watchlists, and the most talked about."""
    stores, notes = (old, new), list[str]()
    days = _shared_days(old, new, start, end, notes)
    daily = [_daily_rows(store, days) for store in stores]
    posts = [_posts_by_target(rows) for rows in daily]
    pairs = _paired(stores, posts)
    chosen = _named(pairs, stores, names) if names else _leading(pairs, stores, posts)
    targets = [
        {"target": pair[1] or pair[0], **_compared(days, map(_rows_of, daily, pair), pair)}
        for pair in chosen
    ]
    notes += [*_other_settings(old, new), *_joins(pairs, chosen), *_neutral_shift(daily, pairs)]
    overall = _compared(days, daily, (None, None))
    return Swap(list(map(_described, stores)), days, overall, targets, notes)


def _other_settings(old: Store, new: Store) -> Iterator[str]:
    """The time zone has a warning of its own, and an older store may not record a setting."""
    before, after = old.settings.fixed(), new.settings.fixed()
    changes = [
        f"{key} {json.dumps(before[key])} → {json.dumps(after[key])}"
        for key in before
        if key != "timezone" and None not in (before[key], after[key]) and before[key] != after[key]
    ]
    if changes:
        yield f"Settings that differ: {', '.join(changes)}"


def _joins(pairs: list[Names], chosen: list[Names]) -> Iterator[str]:
    for side, words in (1, "{one} joins {many}."), (0, "{one} is split into {many}."):
        for name in dict.fromkeys(pair[side] for pair in chosen if all(pair)):
            parts = [str(pair[1 - side]) for pair in pairs if pair[side] == name]
            if parts[1:]:
                yield words.format(one=name, many=", ".join(parts))


def _neutral_shift(daily: list[pa.Table], pairs: list[Names]) -> Iterator[str]:
    """A target that only one store has would move the share though no answer had changed."""
    if not (shared := [pair for pair in pairs if all(pair)]):
        return
    kept = (
        rows.filter(pc.field("target").isin(list({pair[side] for pair in shared})))
        for side, rows in enumerate(daily)
    )
    old, new = (pc.sum(rows["neutral"]).as_py() / pc.sum(rows["posts"]).as_py() for rows in kept)
    if abs(new - old) >= SHIFT_IN_A_SHARE:
        yield (
            f"Warning: among the targets that both stores have, the neutral share of votes goes "
            f"from {old:.0%} to {new:.0%}. Audit the new store before you switch to it."
        )


def _shared_days(old: Store, new: Store, start: When, end: When, notes: list[str]) -> list[str]:
    if old.settings.timezone != new.settings.timezone:
        notes.append(
            f"Warning: days end at other times in {old.settings.timezone} and "
            f"{new.settings.timezone}, which alone moves the daily figures."
        )
    times = TimeRange.between(start, end, old.settings.timezone)
    _require_whole_days(times, start, end)
    of_old, of_new = (set(times.among(store.days())) for store in (old, new))
    if not (days := sorted(of_old & of_new)):
        raise InputError(
            f"{old.folder} and {new.folder} have no day in common"
            f"{' in that range' * bool(start or end)}. "
            "Make the second from the first with `tdsc rescore`."
        )
    if alone := of_old ^ of_new:
        notes.append(f"Days left out, as only one store has them: {len(alone):,}")
    if unlike := [x for x in days if old.manifest.days[x].posts != new.manifest.days[x].posts]:
        notes.append(
            f"Days on which the stores have different numbers of posts: {len(unlike):,}, the first "
            f"being {unlike[0]}. Part of a difference may come from that."
        )
    return days


def _require_whole_days(times: TimeRange, start: When, end: When) -> None:
    for given, moment in ((start, times.start), (end, times.end)):
        if given and times._replace(start=moment, end=moment).days_cut_by():
            raise InputError(f"{given}: stores are compared by whole days. Give a day alone.")


def _daily_rows(store: Store, days: list[str]) -> pa.Table:
    """Return the days' counts, with `net` as the sum of the votes and `day` as a place in `days`.

    The counts mean the same in every format of a store, which `net_sentiment` does not.
    """
    columns = ["target", "posts", *LABELS]
    tables = (store.read_day("target_sentiment", day, columns) for day in days)
    rows = pa.concat_tables(
        table.append_column("day", pa.repeat(place, len(table)))
        for place, table in enumerate(tables)
    )
    return rows.append_column("net", pc.subtract(rows["positive"], rows["negative"]))


def _posts_by_target(rows: pa.Table) -> Counter[str]:
    sums = rows.group_by("target").aggregate([("posts", "sum")]).sort_by("target").to_pydict()
    return Counter(dict(zip(sums["target"], sums["posts_sum"], strict=True)))


def _paired(stores: tuple[Store, Store], posts: list[Counter[str]]) -> list[Names]:
    """Largest first. A renamed, joined or split target has a pair for each part."""
    pairs: list[Names] = [(name, name) for name in posts[0] if name in posts[1]]
    old, new = ([x for x in own if x not in other] for own, other in (posts, posts[::-1]))
    if len({store.settings.watchlist_fingerprint for store in stores}) > 1:
        links = [*_respelled(old, *stores), *((b, a) for a, b in _respelled(new, *stores[::-1]))]
        pairs += [(a, b) for a, b in dict.fromkeys(links) if a in posts[0] and b in posts[1]]
    in_old, in_new = ({pair[side] for pair in pairs} for side in (0, 1))
    pairs += [(name, None) for name in old if name not in in_old]
    pairs += [(None, name) for name in new if name not in in_new]
    return sorted(pairs, key=lambda pair: sorted(-size for size in _sizes(pair, posts)))


def _respelled(names: list[str], own: Store, other: Store) -> list[tuple[str, str]]:
    """Each name with every target of the other's watchlist that has it, or one of its aliases."""
    listed, aliases = (
        by_spelling(other.watchlist),
        {x.name: x.aliases for x in own.watchlist.targets},
    )
    return [
        (name, listed[key])
        for name in names
        for key in map(target_name, (name, *aliases.get(name, ())))
        if key in listed
    ]


def _sizes(pair: Names, posts: list[Counter[str]]) -> list[int]:
    return [own[name or ""] for own, name in zip(posts, pair, strict=True)]


def _leading(
    pairs: list[Names], stores: tuple[Store, Store], posts: list[Counter[str]]
) -> list[Names]:
    """Each listed target once, and the largest. A join's lesser parts count by their own posts."""
    watched = {target.name for store in stores for target in store.watchlist.targets}
    listed, sizes, seen = [], Counter[Names](), set[tuple[int, str | None]]()
    for pair in pairs:
        own = {(side, name) for side, name in enumerate(pair) if name}
        if watched.intersection(name for _, name in own - seen):
            listed.append(pair)
        sizes[pair] = (min if own & seen else max)(_sizes(pair, posts))
        seen |= own
    return list(dict.fromkeys([*listed, *dict(sizes.most_common(MOST_TALKED_ABOUT))]))


def _named(pairs: list[Names], stores: tuple[Store, Store], names: list[str]) -> list[Names]:
    """The name of one part of a joined or split target does not ask for the other parts."""
    chosen = []
    for name in names:
        spellings = {name, *(spelled_as_stored([name], x.watchlist)[0] for x in stores)}
        found = [pair for pair in pairs if name in pair]
        found = found or [pair for pair in pairs if spellings.issuperset(pair)]
        if not (found := found or [pair for pair in pairs if spellings.intersection(pair)]):
            raise unknown_target(name, stores[1], [str(b or a) for a, b in pairs])
        chosen += found
    return list(dict.fromkeys(chosen))


def _rows_of(rows: pa.Table, target: str | None) -> pa.Table:
    return rows[:0] if target is None else rows.filter(pc.field("target") == target)


def _by_day(rows: pa.Table, days: list[str]) -> dict[str, np.ndarray]:
    places = rows["day"].to_numpy()
    return {name: np.bincount(places, rows[name].to_numpy(), len(days)) for name in _COUNTS}


def _compared(days: list[str], daily: Iterable[pa.Table], names: Names) -> Row:
    old, new = (_by_day(rows, days) for rows in daily)
    nets = [_ratio(side["net"], side["posts"]) for side in (old, new)]
    changes = nets[1] - nets[0]
    both = ~np.isnan(changes)
    weights = np.minimum(old["posts"], new["posts"])[both]
    return {
        **_difference(old, new),
        "daily_change": float(np.average(abs(changes[both]), weights=weights))
        if both.any()
        else None,
        "sides": [_side(name, sums) for name, sums in zip(names, (old, new), strict=True)],
        "series": [
            {
                "date": day,
                "posts": [int(side["posts"][place]) for side in (old, new)],
                "net_sentiment": [_known(net[place]) for net in nets],
            }
            for place, day in enumerate(days)
            if old["posts"][place] or new["posts"][place]
        ],
    }


def _difference(old: dict[str, np.ndarray], new: dict[str, np.ndarray]) -> Row:
    """For these posts it is exact. The interval is for other days like these.

    Each net sentiment is a ratio of sums over days, which is linearised, and days are paired.
    """
    row: Row = dict.fromkeys(["difference", "ci_low", "ci_high", "p"])
    if not (old["posts"].any() and new["posts"].any()):
        return row
    means = [side["net"].sum() / side["posts"].sum() for side in (old, new)]
    row["difference"] = difference = float(means[1] - means[0])
    if min(np.count_nonzero(side["posts"]) for side in (old, new)) < LEAST_DAYS:
        return row
    of_old, of_new = (
        (side["net"] - mean * side["posts"]) / side["posts"].sum()
        for side, mean in zip((old, new), means, strict=True)
    )
    days = np.count_nonzero(old["posts"] + new["posts"])
    variance = max(days / (days - 1) * ((of_new - of_old) ** 2).sum(), 1e-12)
    found = Differences(np.array([difference]), np.array([variance]), np.array([days - 1]))
    low, high, p = (float(x[0]) for x in (*found.interval(), found.p()))
    return row | {"ci_low": low, "ci_high": high, "p": p}


def _side(name: str | None, sums: dict[str, np.ndarray]) -> Row:
    posts = int(sums["posts"].sum())
    columns = {"net_sentiment": "net", **{f"share_{label}": label for label in LABELS}}
    means = {key: float(sums[x].sum() / posts) if posts else None for key, x in columns.items()}
    return {"name": name, "posts": posts, **means}


def _described(store: Store) -> Row:
    settings = store.settings
    return {
        "store": str(store.folder),
        "model_name": settings.model_name or settings.model,
        "model_fingerprint": settings.model_fingerprint,
        "watchlist_fingerprint": settings.watchlist_fingerprint,
    }


def _ratio(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    return np.divide(sums, counts, out=np.full(len(sums), np.nan), where=counts > 0)


def _known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
