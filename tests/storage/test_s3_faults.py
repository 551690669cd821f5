"""S3 behind a network that fails, and buckets that refuse."""

import os
import random
from types import SimpleNamespace

import pytest

from tdsc.cli.output_files import page_at
from tdsc.errors import InputError
from tdsc.maintenance.purge import purge_posts
from tdsc.storage import lease, storage_path
from tdsc.storage.s3_client import client, file_system
from tests.in_process import LOCAL, SAMPLE, score, train
from tests.s3_proxy import Proxy, cut, lose_answer, refuse, reset, rights_to_folders, serving

POSTS = SAMPLE / "posts.jsonl"
DENIED = refuse(403, "AccessDenied")


@pytest.fixture
def proxy(s3, monkeypatch):
    with serving(Proxy(os.environ["AWS_ENDPOINT_URL"])) as server:
        monkeypatch.setenv("AWS_ENDPOINT_URL", server.url)
        yield server


def streamed(path, local):
    with path.open() as file:
        return file.read()


def fetched(path, local):
    path.fetch(local)
    return local.read_bytes()


def whole(path, local):
    return path.read()


READS = pytest.mark.parametrize("read", [streamed, fetched, whole])


@READS
@pytest.mark.parametrize(
    ("method", "fault", "cause"),
    [
        ("GET|HEAD", DENIED, "S3 refuses access"),
        ("GET", refuse(403, "InvalidObjectState"), "archived"),
        ("GET", refuse(400, "KMS.DisabledException"), "KMS.DisabledException"),
    ],
)
def test_a_closed_object_is_named_with_the_cause(s3, proxy, tmp_path, read, method, fault, cause):
    path = storage_path(f"{s3}/a.jsonl")
    path.write(b"{}")
    proxy.on(f"({method}) .*/a.jsonl ", fault)
    with pytest.raises(PermissionError, match=cause) as refusal:
        read(path, tmp_path / "copy")
    assert refusal.value.filename == str(path)


def test_credentials_that_run_out_are_not_blamed_on_one_object(s3, proxy):
    path = storage_path(f"{s3}/a.jsonl")
    path.write(b"{}")
    proxy.on("GET", refuse(400, "ExpiredToken"))
    with pytest.raises(InputError, match="credentials"):
        streamed(path, None)


@pytest.fixture
def limited_role(s3, proxy):
    """Limit the tests' role to inbox/* and store/*, and return the list of what it was refused."""
    denied = []
    folders = [storage_path(f"{s3}/{name}").key for name in ("inbox", "store")]
    proxy.on("", rights_to_folders(folders, denied, hides_missing_keys=True))
    return denied


def test_rights_to_the_inbox_and_the_store_alone_are_enough(s3, limited_role):
    inbox, store = storage_path(f"{s3}/inbox"), storage_path(f"{s3}/store")
    (inbox / "may/a.jsonl").write(POSTS.read_bytes())
    assert score([inbox], store).posts_scored == 48
    limited_role.clear()
    assert score([inbox, inbox / "*/*.jsonl", inbox / "m*"], store).files_seen == 1
    assert purge_posts(store, ["sample-04"]).posts == 1
    assert limited_role == []
    inbox.remove()
    assert score([inbox], store).status == "no_new_input"


def test_what_a_role_may_not_list_is_not_taken_for_missing(s3, limited_role):
    for look in (lambda x: x.is_file(), lambda x: list(x.files()), lambda x: x.read()):
        with pytest.raises(PermissionError, match="S3 refuses access"):
            look(storage_path(f"{s3}/elsewhere"))
    with pytest.raises(FileNotFoundError):
        storage_path(f"{s3}/inbox/gone.csv").read()


def test_forbidden_and_archived_objects_are_set_aside_until_they_open(s3, proxy, tmp_path):
    lines, inbox = POSTS.read_bytes().splitlines(keepends=True), storage_path(f"{s3}/inbox")
    for number, name in enumerate(["archived.jsonl", "forbidden.jsonl", "open.jsonl"]):
        (inbox / name).write(b"".join(lines[number::3]))
    proxy.on("GET .*/archived.jsonl ", refuse(403, "InvalidObjectState"))
    proxy.on("/forbidden.jsonl ", DENIED)
    summary = score([inbox], tmp_path)
    assert (summary.posts_scored, len(summary.counts.set_aside)) == (16, 2)
    assert "archived" in summary.counts.set_aside[f"{inbox}/archived.jsonl"]
    assert "refuses access" in summary.counts.set_aside[f"{inbox}/forbidden.jsonl"]
    proxy.rules.clear()
    assert score([inbox], tmp_path).posts_scored == 32


@READS
@pytest.mark.parametrize("fault", [cut, reset])
def test_a_download_that_is_cut_is_tried_again(s3, proxy, tmp_path, read, fault):
    file_system().default_block_size = 2**16  # above this size, s3fs would fetch parts side by side
    content = random.Random(0).randbytes(2**18)
    path = storage_path(f"{s3}/weights")
    path.write(content)
    rule = proxy.on("GET .*/weights ", fault, times=1)
    assert read(path, tmp_path / "copy") == content
    assert rule.hits == 1


@READS
def test_a_download_that_is_always_cut_is_a_fault_of_the_network(s3, proxy, tmp_path, read):
    path = storage_path(f"{s3}/weights")
    path.write(b"0123456789")
    file_system().retries = 1
    proxy.on("GET .*/weights ", cut)
    with pytest.raises(ConnectionError, match="S3 does not answer"):
        read(path, tmp_path / "copy")


@pytest.mark.slow
def test_a_large_object_goes_up_in_parts_and_a_part_that_fails_is_sent_again(s3, proxy, tmp_path):
    content = random.Random(0).randbytes(2**20) * 160
    (tmp_path / "local").write_bytes(content)
    folder = storage_path(s3)
    rule = proxy.on("PUT .*partNumber=2", lose_answer, times=1)
    (folder / "bytes").write(content)
    (folder / "file").write(tmp_path / "local")
    (folder / "file").publish(folder / "copy")
    assert rule.hits == 1
    assert max(size for *_, size in proxy.seen) == 50 * 2**20
    assert all("partNumber" in path for method, path, _ in proxy.seen if method == "PUT")
    assert (folder / "bytes").read() == content == (folder / "copy").read()


@pytest.mark.parametrize("fault", [lose_answer, refuse(409, "ConditionalRequestConflict")])
def test_one_fault_does_not_keep_a_writer_from_its_lock(s3, proxy, fault):
    rule, folder = proxy.on("PUT .*/lock .*If-None-Match", fault, times=1), storage_path(s3)
    with folder.locked():
        assert folder.names() == ["lock"]
    assert (rule.hits, folder.names()) == (1, [])


@pytest.mark.parametrize(("method", "fault"), [("PUT", lose_answer), ("GET", cut)])
def test_one_fault_in_a_renewal_is_no_lost_lock(s3, proxy, monkeypatch, method, fault):
    with storage_path(s3).locked() as check:
        rule = proxy.on(f"{method} .*/lock ", fault, times=1)
        monkeypatch.setattr(lease, "LEASE_SECONDS", 1e-6)
        check()
        monkeypatch.setattr(lease, "LEASE_SECONDS", 60)
        assert rule.hits == 1


def test_a_release_that_is_sent_again_spares_the_next_writers_lock(s3, proxy):
    def next_writer_is_quick(exchange):
        exchange.forward()
        (folder / "lock").write(b"the next writer")

    folder = storage_path(s3)
    with folder.locked():
        proxy.on("DELETE .*/lock ", next_writer_is_quick, times=1)
    assert (folder / "lock").read() == b"the next writer"


@pytest.mark.parametrize("header", ["If-None-Match", "If-Match"])
@pytest.mark.parametrize("says_so", [False, True])
def test_a_server_without_conditional_writes_is_refused(s3, proxy, header, says_so):
    def ignore(request, **_):
        """Before signing, since the server would refuse a header that a proxy has removed."""
        del request.headers[header]

    if says_so:
        proxy.on(f"PUT .* {header}", refuse(501, "NotImplemented"))
    else:
        client().meta.events.register("before-sign.s3.PutObject", ignore)
    with pytest.raises(InputError, match="conditional writes"), storage_path(s3).locked():
        pass
    assert storage_path(s3).names() == []


def no_workers(*_):
    pytest.fail("workers were asked for")


NO_WORKERS = SimpleNamespace(score=no_workers, map=LOCAL.map)


def test_a_right_that_a_store_lacks_shows_before_any_work(s3, proxy, tmp_path):
    (tmp_path / "empty.jsonl").touch()
    score([tmp_path / "empty.jsonl"], s3)
    refusals = {
        "DeleteObject": "^DELETE |^POST .*delete",
        "PutObject": "^PUT ",
        "ListObjects": "list-type",
    }
    for operation, pattern in refusals.items():
        proxy.on(pattern, DENIED)
        with pytest.raises(PermissionError, match=operation):
            score([POSTS], s3, using=NO_WORKERS)
        proxy.rules.clear()


def test_an_inbox_that_is_all_closed_needs_no_workers(s3, proxy, tmp_path):
    for name in "ab":
        storage_path(f"{s3}/{name}.jsonl").write(POSTS)
    proxy.on(r"\.jsonl ", DENIED)
    with pytest.raises(InputError, match=r"a\.jsonl: it cannot be read"):
        score([s3], tmp_path / "store", using=NO_WORKERS)
    score([POSTS], tmp_path / "store")
    summary = score([s3], tmp_path / "store", using=NO_WORKERS)
    assert (summary.status, len(summary.counts.set_aside)) == ("failed", 2)


def test_the_right_to_write_a_report_is_checked_and_the_last_one_stays(s3, proxy):
    page = storage_path(f"{s3}/report.html")
    page.write(b"last night's")
    assert page_at(str(page)).read() == b"last night's"
    assert "Uploads" not in client().list_multipart_uploads(Bucket="posts", Prefix=page.key)
    proxy.on("^(PUT|POST) .*/report.html", DENIED)
    with pytest.raises(PermissionError, match=r"report\.html"):
        page_at(str(page))


@pytest.mark.parametrize("folder", ["bundle", "bundle.partial"])
def test_training_checks_its_rights_before_any_member_trains(s3, proxy, tiny_config, folder):
    proxy.on(f"^(PUT|POST) .*/{folder}/", DENIED)
    with pytest.raises(PermissionError, match=f"/{folder}/"):
        train(tiny_config, f"{s3}/bundle", no_workers)
