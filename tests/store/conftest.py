import pytest

from tdsc.store.layout import open_store
from tdsc.store.merge import merge_day
from tdsc.store.settings import Settings
from tdsc.store.staging import stage, staged_days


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
    """One run that adds scored posts to the store in a folder."""

    def run(folder, scored):
        with open_store(folder, store_settings) as store:
            stage(store, scored)
            for day in staged_days(store):
                merge_day(store, day)
            store.commit()
        return folder

    return run
