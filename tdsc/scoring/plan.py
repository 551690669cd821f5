"""Checks a scoring request and settles it, before any worker starts or any file is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from zoneinfo import ZoneInfo

from tdsc.config import ScoreConfig
from tdsc.config.scoring import EngineConfig
from tdsc.errors import InputError
from tdsc.identity.purge_list import Purges
from tdsc.readers.columns import ReadOptions
from tdsc.readers.dates import DateOrder
from tdsc.readers.input_files import expand_inputs
from tdsc.readers.inspection import FILES_INSPECTED, Inspection, inspect_sources
from tdsc.readers.refusals import refuse, unknown_columns, without_posts
from tdsc.readers.sources import Source
from tdsc.records import Post
from tdsc.scoring.setup import Setup, resolve_setup
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.storage import StoragePath, output_path, storage_path
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger
from tdsc.store.settings import read_settings, require_same


@dataclass(frozen=True)
class Plan:
    """Of the `sources`, only the `unseen` are read.

    From an old store, `tdsc rescore` adds its `purges`, its author `key` and some `stored_posts`.
    `purged_posts` are whole lines that were half written when the old store read and purged them.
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
        """The inputs, and a recogniser's folder, of which the store has no copy."""
        _, _, name = self.setup.settings.recogniser.partition(":")
        own_folder = [storage_path(name)] if name.startswith("/") else []
        return [source.file.path for source in self.sources] + own_folder

    @property
    def inspected(self) -> list[Source]:
        """The unseen files, or an even choice of them."""
        step = max(ceil(len(self.unseen) / FILES_INSPECTED), 1)
        return self.unseen[::step]

    def inspect(self) -> list[Inspection]:
        return inspect_sources(self.inspected)


def plan_scoring(
    inputs: Sequence[str],
    output: str,
    config: ScoreConfig,
    columns: dict[str, str] | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
) -> Plan:
    folder = output_path(output)
    ledger = Ledger()
    if read_settings(folder):
        ledger = Ledger.read(store := Store.open(folder))
        store.require_sound_models()
    files, passed_over = expand_inputs(inputs, folder, ledger.entries)
    setup = resolve_setup(config, folder)
    require_compatible_output(folder, setup)
    options = replace(
        read_options_for(setup), columns=columns or {}, date_order=date_order, encoding=encoding
    )
    sources = [Source(file, options) for file in files]
    unseen = [source for source in sources if not ledger.has_read(source.file, encoding)]
    refuse(
        unknown_columns([*unseen, *sources] if unseen else [], _unproven_columns(options, ledger)),
        # In a store's first run, a fault everywhere is a wrong flag.
        None if ledger.entries else without_posts(unseen),
    )
    return Plan(sources, folder, setup, config, unseen, passed_over)


def read_options_for(setup: Setup) -> ReadOptions:
    zone, kept = ZoneInfo(setup.settings.timezone), tuple(setup.settings.keep_columns)
    return ReadOptions(timezone=zone, keep_columns=kept, languages=setup.languages)


def require_compatible_output(output: StoragePath, setup: Setup) -> None:
    if output.is_within(setup.models["bundle"]):
        raise InputError(f"{output}: this is inside the bundle. Choose another --output.")
    if recorded := read_settings(output):
        require_same(output, recorded, setup.settings)


def _unproven_columns(options: ReadOptions, ledger: Ledger) -> dict[str, str]:
    """A column that earlier files had is no slip of the pen, even if tonight's lack it."""
    proven = {name for entry in ledger.entries.values() for name in entry.columns.values()}
    flags = {name: flag for name, flag in options.column_flags.items() if name not in proven}
    return flags if ledger.entries else flags | dict.fromkeys(options.keep_columns, "--keep-column")
