import pytest

from tdsc.places import place_at
from tdsc.store.settings import Settings
from tdsc.store.staging import stage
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
        with open_or_create_store(place_at(folder), store_settings, {}, None) as writer:
            update = Update(writer, purge)
            update.add(stage(writer.store, scored))
            update.merge()
            writer.commit.finish()
        return folder

    return run
