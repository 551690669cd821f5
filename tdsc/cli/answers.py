"""Prints and saves the answers of `table`, `compare` and `audit`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tdsc.analysis.sentences import sentences_of, signed
from tdsc.cli.terminal import print_table, say
from tdsc.errors import InputError
from tdsc.records import LABELS
from tdsc.storage import StoragePath, output_path

if TYPE_CHECKING:
    import pyarrow as pa

    from tdsc.analysis.compare import Comparison
    from tdsc.analysis.compare_stores import Swap
    from tdsc.analysis.table import Table

TARGETS_PRINTED = 10
LONGEST_QUOTE = 100
NET = "Net is the share of positive posts less the share of negative ones."
UNAUDITED = (
    "An interval allows for who posted. Only an audit allows for the model: see `tdsc audit`."
)

Row = dict[str, Any]


def table_file(name: str, store: StoragePath) -> StoragePath:
    if not name.lower().endswith((".csv", ".parquet", ".json")):
        raise InputError(f"{name}: end --output with .csv, .parquet or .json.")
    if (file := output_path(name)).is_within(store):
        raise InputError(f"{name}: this is inside the store. Choose another --output.")
    if name.lower().endswith(".csv") and file.is_file():
        with file.open() as content:
            if (
                b"label" in (header := content.readline().lower())
                and b"net_sentiment" not in header
            ):
                raise InputError(
                    f"{name}: this exists, and may hold labels. Choose another --output."
                )
    return file


def write_table(rows: "pa.Table", file: StoragePath) -> None:
    from tdsc.analysis.export import as_csv
    from tdsc.store.layout import as_parquet

    writers = {".csv": as_csv, ".parquet": as_parquet, ".json": lambda x: json_of(x).encode()}
    file.write(writers[Path(file.name).suffix.lower()](rows))


def json_of(rows: "pa.Table") -> str:
    from tdsc.analysis.export import as_json

    return as_json(rows)


def print_periods(table: "Table") -> None:
    if not len(rows := table.rows):
        say("No post in that range names such a target.")
        return
    words = ["period", "target", *filter(None, [table.by])]
    has_audit = any(rows["labels"].to_pylist())
    figures = ["posts", "authors", *LABELS, "net", "95% interval"]
    cells = (
        [
            *("(none)" if row[name] is None else row[name] for name in words),
            f"{row['posts']:,}",
            f"{row['authors']:,}",
            *(f"{row[f'share_{label}']:.0%}" for label in LABELS),
            signed(row["net_sentiment"]),
            interval_of(row),
            *(_audited(row) if has_audit else ()),
        ]
        for row in rows.to_pylist()
    )
    print_table([*words, *figures, *_AUDITED * has_audit], cells, len(words))
    say()
    causes = Counter(rows["unaudited"].drop_null().to_pylist() if has_audit else ())
    for cause, count in causes.most_common():
        say(f"Rows not audited ({cause}): {count:,}")
    _note_passed_over(sum(rows["passed_over"].to_pylist()))
    say(NET)
    say(UNAUDITED)


def print_comparison(comparison: "Comparison") -> None:
    sides = {side["name"]: side for pair in comparison.pairs for side in pair["sides"]}
    has_audit = any(side["labels"] for side in sides.values())
    rows = (
        [
            name,
            f"{side['posts']:,}",
            f"{side['authors']:,}",
            signed(side["net_sentiment"]),
            interval_of(side),
            *(_audited(side) if has_audit else ()),
        ]
        for name, side in sides.items()
    )
    first = "target" if comparison.targets[1:] else comparison.targets[0]
    print_table([first, "posts", "authors", "net", "95% interval", *_AUDITED * has_audit], rows, 1)
    _note_passed_over(sum(side["passed_over"] for side in sides.values()))
    for pair in comparison.pairs:
        say()
        for sentence in sentences_of(pair, "why" in pair, bool(comparison.pairs[1:])):
            say(sentence)
    if why := comparison.pairs[0].get("why"):
        say()
        _print_reasons(why)


def print_swap(swap: "Swap") -> None:
    for words, store in zip(("Old", "New"), swap.stores, strict=True):
        model = f"{store['model_name']} ({store['model_fingerprint']})"
        watchlist = store["watchlist_fingerprint"] or "none"
        say(f"{words}   {store['store']}: {model}, watchlist {watchlist}")
    say(f"Days  {len(swap.days):,}, from {swap.days[0]} to {swap.days[-1]}")
    say()
    header = ["target", "posts", "neutral", "net", "difference", "95% interval", "daily change"]
    name, votes, *figures = _swapped({"target": "(all targets)", **swap.overall})
    rows = [*map(_swapped, swap.targets), [name, f"{votes} votes", *figures]]
    print_table(header, rows, words=1)
    say()
    say("Each pair is old → new. The daily change is the mean size of a day's difference.")
    say("A post has one vote for each target that it names.")
    say("The interval allows for which days were scored, and not for either model's errors.")
    say("This shows what would move, and not which store is right. See `tdsc evaluate`.")


def _swapped(row: Row) -> list[str]:
    def pair(key: str, form: str) -> str:
        return " → ".join("none" if x[key] is None else format(x[key], form) for x in row["sides"])

    names = dict.fromkeys(side["name"] for side in row["sides"] if side["name"])
    return [
        " → ".join(names) or row["target"],
        pair("posts", ","),
        pair("share_neutral", ".0%"),
        pair("net_sentiment", "+z.2f"),
        signed(row["difference"]),
        interval_of(row),
        "" if row["daily_change"] is None else f"{row['daily_change']:.2f}",
    ]


def print_audit(rows: list[Row], width: float) -> None:
    header = ["target", "days", "posts", "agreement", "net", "bias", *_AUDITED, "more labels"]
    cells = (
        [
            row["target"],
            f"{row['first_day']} to {row['last_day']}",
            f"{row['posts']:,}",
            "" if row["agreement"] is None else f"{row['agreement']:.0%}",
            signed(row["net_sentiment"]),
            signed(row["bias"]),
            *_audited(row),
            "" if row["unaudited"] else _more(row["more_labels"]),
        ]
        for row in rows
    )
    print_table(header, cells, words=2)
    say()
    _note_passed_over(sum(row["passed_over"] for row in rows))
    say("Bias is the model's net sentiment less the audited one.")
    say(f"More labels is about how many would make the interval {width:g} wide. --width sets that.")
    if any(row["more_labels"] is None and not row["unaudited"] for row in rows):
        say("Where it is out of reach, there are too few authors or distinct texts.")
    for row in rows:
        if row["unaudited"]:
            say(f"{row['target']} is not audited: {row['unaudited']}.")


_AUDITED = ["labels", "audited", "95% interval"]


def _audited(row: Row) -> list[str]:
    return [
        f"{row['labels']:,}",
        signed(row["net_sentiment_audited"]),
        interval_of(row, "audited_"),
    ]


def _note_passed_over(count: int) -> None:
    if count:
        say(f"Drawn posts that were passed over: {count:,}. They widen the audited intervals.")


def _more(labels: int | None) -> str:
    return "out of reach" if labels is None else f"{labels:,}"


def _print_reasons(why: Row) -> None:
    say("Why, by the model:")
    if why["same_accounts"] is None:
        say("  Its split by accounts is unknown, as the posts have no authors.")
    else:
        same, different = signed(why["same_accounts"]), signed(why["different_accounts"])
        count = why["accounts_on_both_sides"]
        say(
            f"  {same}  accounts that posted in both periods changed their view ({count:,} of them)"
        )
        say(f"  {different}  different accounts posted, or posted more or less")
    if not why["most_repeated"]:
        say("No post is repeated.")
        return
    together = why["repeated_posts"]
    say()
    say(
        "The most repeated posts "
        + (
            "are all that one side has:"
            if together is None
            else f"together contribute {signed(together)}:"
        )
    )
    rows = (
        [
            post["post_id"] if post["text"] is None else _start_of(post["text"]),
            f"{post['posts_before']:,}",
            f"{post['posts_after']:,}",
            signed(post["net_sentiment"]),
            signed(post["contribution"]),
        ]
        for post in why["most_repeated"]
    )
    print_table(["post", "before", "after", "net", "contribution"], rows, words=1)


def _start_of(text: str) -> str:
    return text[:LONGEST_QUOTE] + "…" * (len(text) > LONGEST_QUOTE)


def interval_of(row: Row, prefix: str = "") -> str:
    low, high = row[f"{prefix}ci_low"], row[f"{prefix}ci_high"]
    return "" if low is None else f"{signed(low)} to {signed(high)}"
