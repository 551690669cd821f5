"""Plans a run that reads an old store's inputs into a new one, with some settings changed."""

from dataclasses import replace
from datetime import date, timedelta
from typing import Any, NamedTuple

import pyarrow.compute as pc

from tdsc.config import ScoreConfig
from tdsc.errors import InputError
from tdsc.places import Place, output_at, place_at
from tdsc.posts.sources import Source
from tdsc.scoring.plan import Plan, reading_for, require_room
from tdsc.scoring.recipe import settle_recipe
from tdsc.store.layout import WATCHLIST, Store, model_copy
from tdsc.store.ledger import Ledger
from tdsc.store.purges import read_purged
from tdsc.store.settings import Settings
from tdsc.store.writer import open_store


class Rescoring(NamedTuple):
    """The ledger's inputs that are `gone` cannot be read, and `changed` ones may lack posts."""

    plan: Plan
    gone: list[str]
    changed: list[str]
    old: Store

    def posts_lost(self) -> int:
        """Of the old store, once the plan has run. Another time zone may move a post by a day."""
        if not (self.gone or self.changed):
            return 0
        new = replace(self.old, folder=self.plan.output)
        days, lost = set(new.days()), 0
        for day in self.old.days():
            missing = self.old.read_day("posts", day, ["post_id"])["post_id"]
            nearby = (str(date.fromisoformat(day) + timedelta(days=n)) for n in (0, -1, 1))
            for other in days.intersection(nearby):
                found = new.read_day("posts", other, ["post_id"])["post_id"]
                missing = missing.filter(pc.invert(pc.is_in(missing, found)))
            lost += len(missing)
        return lost


def plan_rescoring(store: str, output: str, changes: dict[str, Any]) -> Rescoring:
    """`changes` has keys of `ScoreConfig`. All else stays as in the old store."""
    old, new = place_at(store), output_at(output)
    if new.is_within(old):
        raise InputError(f"{new}: this is the old store or inside it. Choose another --output.")
    with open_store(old) as writer:
        ledger, purged = Ledger(old), read_purged(writer.store).to_pylist()
        config = ScoreConfig(**_config_of(old, writer.store.settings) | changes)
    if not ledger.entries:
        raise InputError(f"{old}: its ledger lists no input. Use `tdsc score` with a new --output.")
    # Asked for by name, "default" means the models that this tdsc ships, not the old store's.
    recipe = settle_recipe(config, new if changes.get("model") == "default" else old)
    require_room(new, recipe)
    sources, gone, changed = [], [], []
    for name, entry in ledger.entries.items():
        if not (place := place_at(name)).is_file():
            gone.append(name)
            continue
        file = next(place.files())
        if not ledger.entry_of(file):
            changed.append(name)
        reading = reading_for(recipe.settings, entry.columns, entry.date_order)
        sources.append(Source(file, reading))
    plan = Plan(sources, new, recipe, config, purge=purged)
    return Rescoring(plan, gone, changed, writer.store)


def _config_of(store: Place, settings: Settings) -> dict[str, Any]:
    same = {"recogniser", "timezone", "languages", "keep_columns", "keep_text"}
    return settings.model_dump(include=same) | {
        "model": "default" if settings.model == "default" else str(model_copy(store, "bundle")),
        "targets": str(store / WATCHLIST) if settings.watchlist_fingerprint else None,
    }
