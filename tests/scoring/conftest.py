import csv

import pytest


@pytest.fixture
def store(tmp_path):
    return tmp_path / "store"


@pytest.fixture
def write_csv(tmp_path):
    def write(name, header, rows):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return tmp_path / name

    return write
