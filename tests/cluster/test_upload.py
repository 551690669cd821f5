"""What `ray job submit` uploads, as Ray itself packs it, against the limit in Ray's source."""

import re
import shutil

import pytest
import yaml

from cluster import upload_size
from cluster.upload_size import measure_upload
from tests.in_process import ROOT

DOCUMENTED = yaml.safe_load((ROOT / "jobs/upload.yaml").read_bytes())
WHOLE_CHECKOUT = {"working_dir": "."}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """Return a function that makes empty files in a folder with this project's lists to ignore."""
    monkeypatch.chdir(tmp_path)
    for name in (".gitignore", ".rayignore"):
        shutil.copy(ROOT / name, tmp_path)

    def add(*names):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()

    return add


def test_the_documented_command_uploads_under_5_mib(monkeypatch):
    monkeypatch.chdir(ROOT)
    size, files = measure_upload(DOCUMENTED)
    assert size < 5 * 2**20
    assert {"jobs/nightly.py", "configs/watchlists/us-2020.yaml"} <= files.keys()
    pages = [*ROOT.glob("docs/**/*.md"), *ROOT.glob("jobs/*.py"), *ROOT.glob("cluster/*/*.yaml")]
    text = "\n".join(page.read_text() for page in pages)
    options = re.findall(r"(?m)^ray job submit (\S+)|\[ray, job, submit, \S+ (\S+),", text)
    assert set(map("".join, options)) == {"--runtime-env=jobs/upload.yaml"}


def test_nothing_else_in_a_checkout_adds_to_the_documented_upload(checkout):
    sent = {"jobs/list.yaml", "configs/mine/a.yaml"}
    checkout(*sent, "my-bundle/bundle.json", "a.csv", "tdsc/a.py", "my/jobs/a", "jobs/author.key")
    assert measure_upload(DOCUMENTED)[1].keys() == sent


def test_the_whole_checkout_can_be_submitted_too(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert upload_size.main(["--working-dir=."]) == 0


def test_the_upload_of_a_whole_checkout_has_the_users_own_files(checkout):
    users = ["corpus.jsonl.gz", "data/a.csv", "inbox/a.parquet", "inbox/b.bz2", "inbox/c.zst"]
    users += ["my-bundle/bundle.json", "my-posts/a.csv", "corpora/dist/a.csv", "posts/build/a.csv"]
    checkout(*users, "docs/a.md", "build/a", "my-store/a", "s/author.key", "a.partial/a")
    assert measure_upload(WHOLE_CHECKOUT)[1].keys() == {*users, ".gitignore", ".rayignore"}


def test_an_upload_that_is_too_large_is_explained(checkout, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(upload_size, "DASHBOARD_CLIENT_MAX_SIZE", 2**20)
    (tmp_path / "weights").write_bytes(bytes(2**21))
    assert upload_size.main(["--working-dir=."]) == 2
    printed = capsys.readouterr()
    assert printed.out.splitlines()[1].split() == ["2.0", "MiB", "weights"]
    assert "Ray refuses an upload of over 1.0 MiB" in printed.err
