"""Checks a scoring request and settles it, before any worker starts or any file is written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from tdsc.config import ScoreConfig
from tdsc.config.sections import PoolConfig
from tdsc.errors import InputError
from tdsc.places import Place, output_at, place_at
from tdsc.posts.columns import Reading
from tdsc.posts.inputs import expand_inputs
from tdsc.posts.sources import Source, require_columns, require_posts
from tdsc.posts.times import DateOrder
from tdsc.scoring.recipe import Recipe, settle_recipe
from tdsc.scoring.stored_posts import StoredPosts
from tdsc.store.layout import Store
from tdsc.store.ledger import Ledger
from tdsc.store.purges import Purges
from tdsc.store.settings import read_settings, require_same


@dataclass(frozen=True)
class Plan:
    """`sources` includes the files that the store has seen.

    From an old store, `tdsc rescore` adds its `purges`, its author `key` and some `stored_posts`.
    """

    sources: list[Source]
    output: Place
    recipe: Recipe
    pools: PoolConfig
    passed_over: list[Place] = field(default_factory=list)
    purges: Purges = field(default_factory=Purges)
    key: bytes | None = None
    stored_posts: list[StoredPosts] = field(default_factory=list)

    @property
    def read_by_workers(self) -> list[Place]:
        """The inputs, and a recogniser's folder, of which the store has no copy."""
        _, _, name = self.recipe.settings.recogniser.partition(":")
        own_folder = [place_at(name)] if name.startswith("/") else []
        old_store = [posts.store.folder for posts in self.stored_posts[:1]]
        return [source.file.place for source in self.sources] + own_folder + old_store


def plan_scoring(
    inputs: Sequence[str],
    output: str,
    config: ScoreConfig,
    columns: dict[str, str] | None = None,
    date_order: DateOrder | None = None,
) -> Plan:
    folder = output_at(output)
    ledger = Ledger()
    if read_settings(folder):
        ledger = Ledger.read(store := Store.open(folder))
        store.require_sound_models()
    files, passed_over = expand_inputs(inputs, folder, ledger.entries)
    recipe = settle_recipe(config, folder)
    require_room(folder, recipe)
    reading = reading_for(recipe, columns or {}, date_order)
    sources = [Source(file, reading) for file in files]
    unseen = [source for source in sources if not ledger.entry_of(source.file)]
    if not ledger.entries:  # in a store's first run, a fault everywhere is a wrong flag
        require_posts(unseen)
    require_columns([*unseen, *sources] if unseen else [], _unproven_columns(reading, ledger))
    return Plan(sources, folder, recipe, config, passed_over)


def reading_for(recipe: Recipe, columns: dict[str, str], order: DateOrder | None) -> Reading:
    zone, kept = ZoneInfo(recipe.settings.timezone), tuple(recipe.settings.keep_columns)
    return Reading(columns, zone, kept, order, recipe.languages)


def require_room(output: Place, recipe: Recipe) -> None:
    if output.is_within(recipe.models["bundle"]):
        raise InputError(f"{output}: this is inside the bundle. Choose another --output.")
    if recorded := read_settings(output):
        require_same(output, recorded, recipe.settings)


def _unproven_columns(reading: Reading, ledger: Ledger) -> dict[str, str]:
    """A column that earlier files had is no slip of the pen, even if tonight's lack it."""
    proven = {name for entry in ledger.entries.values() for name in entry.columns.values()}
    flags = {name: f"--{key}-column" for key, name in reading.columns.items() if name not in proven}
    return flags if ledger.entries else flags | dict.fromkeys(reading.keep_columns, "--keep-column")
