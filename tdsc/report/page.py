"""Writes the report as one HTML file, which may load nothing and run only its own two scripts."""

import json
from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from plotly.offline import get_plotlyjs

from tdsc.analysis.open_for_question import ask
from tdsc.analysis.rising_names import DAYS_BEFORE_A_RISE, LEAST_TIMES_THE_USUAL
from tdsc.analysis.sentences import signed
from tdsc.report.content import Content, content_of
from tdsc.report.days import ReportDays
from tdsc.report.page_data import page_data
from tdsc.report.quotes import Quote, excerpt, within_budget
from tdsc.storage import StoragePath
from tdsc.store.day_tasks import MapTasks
from tdsc.store.reader import Store

BYTES_OF_A_PAGE = 9_600_000
"""For the scripts and the data. With the markup, a report then stays under 10 MB."""
LEAST_BYTES_OF_QUOTES = 500_000

_SCRIPTS = "state", "format", "elements", "csv", "charts", "sections", "main"
_COMPACT_JSON: dict[str, Any] = {"separators": (",", ":"), "allow_nan": False}


def write_report(
    store: StoragePath,
    output: StoragePath,
    first: date | None = None,
    last: date | None = None,
    targets: Sequence[str] = (),
    by: str | None = None,
    map_tasks: MapTasks = map,
) -> list[str]:
    """Write an HTML report on the store to `output`, and return the notices at the top of its page.

    `map_tasks` works like `map`, but may run a task on another machine. The store is read in one
    such task, which sends back only the page and the notices.
    """
    make_page = partial(_page_and_notices, first, last, targets, by)
    [(page, notices)] = map_tasks(partial(ask, question=make_page), [store])
    output.write(page)
    return notices


def _page_and_notices(
    first: date | None, last: date | None, targets: Sequence[str], by: str | None, store: Store
) -> tuple[bytes, list[str]]:
    """Read the store, and return the report's HTML and its notices."""
    report_days = ReportDays(store, first, last)
    content = content_of(report_days, targets, by)
    return _render(content, report_days.is_latest).encode(), content.notices


def _render(content: Content, is_latest: bool) -> str:
    """Return the page's HTML. With `is_latest`, it opens with the latest run's warnings."""
    scripts = [get_plotlyjs(), _report_script()]
    return _template().render(
        **content._asdict(),
        data=page_data(content, _quotes_that_fit(content, scripts)),
        is_latest=is_latest,
        least_times_the_usual=LEAST_TIMES_THE_USUAL,
        days_before_a_rise=DAYS_BEFORE_A_RISE,
        quote_of=Quote.of,
        written=datetime.now(UTC),
        scripts=scripts,
        hashes=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
    )


def _template() -> Template:
    """Load page.html with its filters. Every value that it prints is escaped."""
    templates = Environment(
        loader=PackageLoader(__name__, "web"), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = _COMPACT_JSON
    templates.filters |= {
        "signed": _format_signed,
        "day": _format_day,
        "count": _format_count,
        "excerpt": excerpt,
    }
    return templates.get_template("page.html")


def _report_script() -> str:
    """Return the JavaScript files of web/ joined into one script."""
    folder = files(__package__) / "web"
    sources = [(folder / f"{name}.js").read_text("utf-8") for name in _SCRIPTS]
    return "\n".join(['"use strict";', *sources])


def _quotes_that_fit(content: Content, scripts: list[str]) -> list[Quote]:
    """Return the quoted posts that fit in the page's size limit, beside its scripts and figures."""
    figures = json.dumps(page_data(content, quotes=[]), **_COMPACT_JSON)
    used = sum(len(text.encode()) for text in (*scripts, figures))
    room = max(BYTES_OF_A_PAGE - used, LEAST_BYTES_OF_QUOTES)
    return within_budget(content.quotes, [period.first_day for period in content.periods], room)


def _format_signed(number: float | None) -> str:
    """Return a figure such as +0.25 or −0.25, with a true minus sign, or a dash for None."""
    return signed(number).replace("-", "−") or "–"


def _format_count(number: int, noun: str = "") -> str:
    """Return a count such as "1,200", or with a noun "1,200 posts" or "1 post"."""
    if not noun:
        return f"{number:,}"
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def _format_day(day: str) -> str:
    """Return a day such as 2020-11-03 as "3 November 2020"."""
    return f"{date.fromisoformat(day):%d %B %Y}".lstrip("0")
