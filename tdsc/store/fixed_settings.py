"""Says whether a store's settings are fixed, as they are once it has held a post.

Until then no figure depends on them, so the run after a first one that failed may have any others.
"""

from tdsc.storage import StoragePath
from tdsc.store.history.run_log import read_runs
from tdsc.store.reader import Store
from tdsc.store.settings import Settings, differing_settings, read_settings


def fixed_settings(folder: StoragePath) -> Settings | None:
    """Return the settings that a run on this folder must have, or None if it may have any."""
    recorded = read_settings(folder)
    return recorded if recorded and _has_held_a_post(Store.open(folder)) else None


def starts_anew(store: Store, settings: Settings) -> bool:
    """Return whether a run with these settings replaces the store's, and all made under those."""
    return bool(differing_settings(store.settings, settings)) and not _has_held_a_post(store)


def _has_held_a_post(store: Store) -> bool:
    """Return whether the store has posts, or had some that are now purged.

    The oldest formats have no log of runs to show those, and so always give true.
    """
    if store.manifest.days or store.predates_manifest:
        return True
    return any(run.posts for run in read_runs(store))
