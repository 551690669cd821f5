"""A report as one HTML file. Its policy lets it load nothing, and run only its own two scripts."""

import json
from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from tdsc.analysis import rising_names
from tdsc.analysis.sentences import signed
from tdsc.analysis.votes import ask
from tdsc.report.content import Content, content_of
from tdsc.report.days import ReportDays
from tdsc.report.page_data import page_data
from tdsc.report.quotes import Quote, around, within_budget
from tdsc.storage import StoragePath
from tdsc.store.id_index import MapTasks
from tdsc.store.layout import Store

BYTES_OF_A_PAGE = 9_600_000
LEAST_BYTES_OF_QUOTES = 500_000

_SCRIPTS = "state", "format", "charts", "sections", "main"
_COMPACT: dict[str, Any] = {"separators": (",", ":"), "allow_nan": False}


def write_report(
    store: StoragePath,
    output: StoragePath,
    first: date | None = None,
    last: date | None = None,
    targets: Sequence[str] = (),
    by: str | None = None,
    map_tasks: MapTasks = map,
) -> list[str]:
    """One task reads the store, and gives only the page. Returns its notices."""
    write = partial(_written, first, last, targets, by)
    [(page, notices)] = map_tasks(partial(ask, question=write), [store])
    output.write(page)
    return notices


def _written(
    first: date | None, last: date | None, targets: Sequence[str], by: str | None, store: Store
) -> tuple[bytes, list[str]]:
    report_days = ReportDays(store, first, last)
    content = content_of(report_days, targets, by)
    return _page(content, report_days.is_latest).encode(), content.notices


def _page(content: Content, is_latest: bool) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "web"), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = _COMPACT
    templates.filters |= {"signed": _signed, "day": _day, "count": _count, "around": around}
    own = ((files(__package__) / "web" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
    scripts = [get_plotlyjs(), "\n".join(['"use strict";', *own])]
    used = sum(len(x.encode()) for x in (*scripts, json.dumps(page_data(content, []), **_COMPACT)))
    room = max(BYTES_OF_A_PAGE - used, LEAST_BYTES_OF_QUOTES)
    quotes = within_budget(content.quotes, [x.first_day for x in content.periods], room)
    return templates.get_template("page.html").render(
        **content._asdict(),
        data=page_data(content, quotes),
        is_latest=is_latest,
        rises=rising_names,
        quote_of=Quote.of,
        written=datetime.now(UTC),
        scripts=scripts,
        hashes=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
    )


def _signed(number: float | None) -> str:
    return signed(number).replace("-", "−") or "–"


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if noun else f"{number:,}"


def _day(day: str) -> str:
    return f"{date.fromisoformat(day):%d %B %Y}".lstrip("0")
