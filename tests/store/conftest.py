import pytest

from tdsc.places import place_at
from tdsc.store.settings import Settings
from tdsc.store.staging import posts_table, stage
from tdsc.store.update import Update
from tdsc.store.writer import open_or_create_store


@pytest.fixture(scope="session")
def store_settings():
    return Settings(
        model="own",
        model_fingerprint="0",
        recogniser="default",
        recogniser_fingerprint="0",
        timezone="UTC",
        keep_columns=["party"],
        keep_text=True,
    )


@pytest.fixture(scope="session")
def add(store_settings):
    """One run that adds scored posts to the store in a folder, and purges some ids."""

    def run(folder, scored, purge=()):
        scored = list(scored)
        with open_or_create_store(place_at(folder), store_settings, {}, None) as writer:
            update = Update(writer, purge)
            posts = posts_table([row[0] for row in scored], [row[2] for row in scored])
            update.add(stage(writer.store, posts, [row[1] for row in scored]))
            update.merge()
            writer.commit.finish()
        return folder

    return run
