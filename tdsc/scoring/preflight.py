"""Checks a scoring request and plans the run, before any worker starts or any file is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from math import ceil
from pathlib import Path
from zoneinfo import ZoneInfo

from tdsc.config import ScoreConfig
from tdsc.config.scoring import EngineConfig
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.readers.ambiguous_dates import DateOrder
from tdsc.readers.checks_before_run import refuse, unknown_columns, why_no_usable_file
from tdsc.readers.columns import ReadOptions
from tdsc.readers.input_files import expand_inputs
from tdsc.readers.inspection import FILES_INSPECTED, Inspection, inspect_sources
from tdsc.readers.source_file import Source
from tdsc.records import Post
from tdsc.scoring.run_settings import Setup, resolve_setup
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath, output_path, storage_path
from tdsc.store.fixed_settings import fixed_settings, starts_anew
from tdsc.store.history.ledger import Ledger
from tdsc.store.reader import Store
from tdsc.store.settings import read_settings, require_same


@dataclass(frozen=True)
class Plan:
    """A checked request to score posts into a store.

    The last four fields are set only by `tdsc rescore`, from the old store.

    Attributes:
        sources: Every input file, with the options for reading it.
        output: The store's folder.
        unseen: The sources that the store has not read yet. Only these are read.
        passed_over: Files among the inputs that are not read, as their format is unknown.
        purges: The old store's purge list.
        purged_posts: Posts that the old store read from a half-written line and then purged, as
            the whole line now gives them.
        key: The key with which the old store hashed its authors.
        stored_posts: Posts to take from the old store, because no input has them any more.
    """

    sources: list[Source]
    output: StoragePath
    setup: Setup
    engine: EngineConfig
    unseen: list[Source]
    passed_over: list[StoragePath] = field(default_factory=list)
    purges: Purges = field(default_factory=Purges)
    purged_posts: list[Post] = field(default_factory=list)
    key: bytes | None = None
    stored_posts: list[StoredPosts] = field(default_factory=list)

    @property
    def read_by_workers(self) -> list[StoragePath]:
        """The paths outside the store that workers read.

        These are the inputs, and a recogniser given as a folder, of which the store has no copy.
        """
        paths = [source.file.path for source in self.sources]
        _, _, recogniser = self.setup.settings.recogniser.partition(":")
        if Path(recogniser).is_absolute():
            paths.append(storage_path(recogniser))
        return paths

    @property
    def inspected(self) -> list[Source]:
        """The new files to look at before the run: all, or evenly spaced ones if there are many."""
        step = max(ceil(len(self.unseen) / FILES_INSPECTED), 1)
        return self.unseen[::step]

    def inspect(self) -> list[Inspection]:
        """Read the start of the new files, or of a sample of them, and describe each."""
        return inspect_sources(self.inspected)


def plan_scoring(
    inputs: Sequence[str],
    output: str,
    config: ScoreConfig,
    columns: dict[str, str] | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    input_timezone: str | None = None,
    day: date | None = None,
) -> Plan:
    """List the input files, resolve the settings, and refuse a request that cannot work.

    `columns` maps a post's fields to the columns that the user named for them. Nothing is written.
    """
    folder = output_path(output)
    store = Store.open(folder) if read_settings(folder) else None
    ledger = Ledger.read(store) if store else Ledger()
    if store:
        store.require_sound_models()
    files, passed_over = expand_inputs(inputs, folder, ledger.entries)
    setup = resolve_setup(config, folder)
    require_compatible_output(folder, setup)
    if store and starts_anew(store, setup.settings):
        ledger = Ledger()
    options = replace(
        read_options_for(setup),
        columns=columns or {},
        date_order=date_order,
        encoding=encoding,
        input_timezone=input_timezone,
        day=day,
    )
    sources = [ledger.source_for(file, options) for file in files]
    unseen = [source for source in sources if not ledger.has_read(source.file, options)]
    searched_for_columns = [*unseen, *sources] if unseen else []
    refuse(
        _changed_id_column(unseen, ledger),
        unknown_columns(searched_for_columns, _columns_to_check(options, ledger)),
        # If no file gives a post in a store's first run, the likely cause is a wrong flag.
        None if ledger.entries else why_no_usable_file(unseen),
    )
    return Plan(sources, folder, setup, config, unseen, passed_over)


def _changed_id_column(sources: Sequence[Source], ledger: Ledger) -> str | None:
    """Return why a changed file may not be read with another --id-column than before, or None."""
    for source in sources:
        entry = ledger.entries.get(str(source.file.path.resolve()))
        before, now = entry and entry.columns.get("id"), source.options.columns.get("id")
        if before and now and before.casefold() != now.casefold():
            return (
                f"{source.name}: the store has read this file with --id-column {before}, so with "
                f"--id-column {now} its earlier posts would count twice. Score it into a new "
                "--output or, if it now has other posts, give it another name."
            )
    return None


def read_options_for(setup: Setup) -> ReadOptions:
    """Return the reading options that a store fixes, such as its time zone and languages."""
    return ReadOptions(
        timezone=ZoneInfo(setup.settings.timezone),
        keep_columns=tuple(setup.settings.keep_columns),
        languages=setup.languages,
        private_groups=setup.settings.private_groups,
    )


def require_compatible_output(output: StoragePath, setup: Setup) -> None:
    """Refuse an output that lies inside the model's folder, or is a store with other settings."""
    if output.is_within(setup.models["bundle"]):
        raise InputError(f"{output}: this is inside the model's folder. Choose another --output.")
    recorded = fixed_settings(output)
    if recorded:
        require_same(output, recorded, setup.settings)


def _columns_to_check(options: ReadOptions, ledger: Ledger) -> dict[str, str]:
    """Return the columns that the user named and may have mistyped, each with its flag.

    A column that earlier files had is no typing error, even if tonight's files lack it. Kept
    columns are checked only in a store's first run.
    """
    seen_before = {name for entry in ledger.entries.values() for name in entry.columns.values()}
    flags = {name: flag for name, flag in options.column_flags.items() if name not in seen_before}
    if not ledger.entries:
        flags |= dict.fromkeys(options.keep_columns, "--keep-column")
    return flags
