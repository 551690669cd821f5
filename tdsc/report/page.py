"""A report as one HTML file. Its policy lets it load nothing, and run only its own two scripts."""

from base64 import b64encode
from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import partial
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from tdsc.formats.spreadsheet import as_spreadsheet
from tdsc.report import changes
from tdsc.report.content import Content, content_of
from tdsc.report.days import ReportDays
from tdsc.report.standings import Standing
from tdsc.storage import StoragePath
from tdsc.store.index import MapTasks
from tdsc.store.layout import Changed


def write_report(
    store: StoragePath,
    output: StoragePath,
    first: date | None = None,
    last: date | None = None,
    targets: Sequence[str] = (),
    map_tasks: MapTasks = map,
) -> list[str]:
    """One task reads the store, and gives only what the page shows. Returns its notices."""
    [(content, notices)] = map_tasks(partial(_read, first, last, targets), [store])
    output.write(_page(content).encode())
    return notices


def _read(
    first: date | None, last: date | None, targets: Sequence[str], store: StoragePath
) -> tuple[Content, list[str]]:
    def read() -> tuple[Content, list[str]]:
        report_days = ReportDays(store, first, last)
        return content_of(report_days, targets), report_days.notices

    try:
        return read()
    except Changed:
        return read()


def _page(content: Content) -> str:
    templates = Environment(
        loader=PackageLoader(__name__, "."), autoescape=True, undefined=StrictUndefined
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.filters |= {"signed": _signed, "day": _day, "count": _count}
    scripts = [get_plotlyjs(), (files(__package__) / "page.js").read_text("utf-8")]
    rankings = as_spreadsheet(
        ["from", "to", *Standing._fields],
        ((x.first_day, content.days[-1], *row) for x in content.periods for row in x.ranking),
    )
    return templates.get_template("page.html").render(
        **content._asdict(),
        changes=changes,
        written=datetime.now(UTC),
        scripts=scripts,
        hashes=[b64encode(sha256(script.encode()).digest()).decode() for script in scripts],
        csv=b64encode(rankings).decode(),
    )


def _signed(number: float | None) -> str:
    return "–" if number is None else f"{number:+z.2f}".replace("-", "−")


def _count(number: int, noun: str = "") -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}" if noun else f"{number:,}"


def _day(day: str) -> str:
    return f"{date.fromisoformat(day):%d %B %Y}".lstrip("0")
