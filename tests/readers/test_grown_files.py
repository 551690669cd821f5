"""A file that has grown is read from its bookmark, and must give what a whole reading gives."""

import gzip
import json
from random import Random

import pytest

from tdsc.readers import file_reading
from tdsc.readers.chunks import read_chunks
from tdsc.readers.columns import ReadOptions
from tdsc.readers.read_counts import ReadCounts
from tdsc.readers.source_file import Source
from tdsc.storage import storage_path
from tdsc.store.history.ledger import Ledger, LedgerEntry

SEEDS = 8
TEXTS = ["Bell lied", '"one, ""two""\nand three"', "a\rb", "café", "", "x,y", '"open', 'shut"']
TIMES = {
    "iso": lambda random: f"2026-05-04T09:{random.randrange(60):02}:07Z",
    "day first": lambda random: f"{random.choice([1, 2, 3, 4, 25]):02}/05/2026 09:30",
    "mixed": lambda random: random.choice(["01/05/2026"] * 20 + ["25/05/2026"] * 5 + ["5/25/2026"]),
    "midnights": lambda random: f"2026-05-04 {random.choice(['00'] * 40 + ['09'])}:00:00",
}


@pytest.fixture(autouse=True)
def frequent_bookmarks(monkeypatch):
    monkeypatch.setattr(file_reading, "RECORDS_BETWEEN_BOOKMARKS", 3)


def read(path, bookmark=None, **options):
    """The posts, counts and report of one reading. The bookmark makes its way through JSON."""
    [file] = storage_path(path).files()
    posts, counts = [], ReadCounts()
    for chunk in read_chunks([Source(file, ReadOptions(**options), bookmark)]):
        posts += chunk.posts
        counts.add(ReadCounts.model_validate_json(chunk.counts.model_dump_json()))
    [report] = counts.files.values()
    return posts, counts, report


def invented_csv(random):
    time_of = random.choice(list(TIMES.values()))
    has_ids, ending = random.random() < 0.5, random.choice(["\n", "\r\n"])
    header = "id,created_at,lang,text" if has_ids else "created_at,lang,text"
    texts = random.choice([TEXTS, TEXTS[:5]])  # the first five break no row
    lines = ["A title", header]
    for number in range(50):
        text = random.choice(texts) if random.random() < 0.3 else f"post {number}"
        row = f"{time_of(random)},en,{text}"
        lines.append(
            random.choice([f"{10**12 + number},{row}" if has_ids else row] * 20 + [header])
        )
    return "".join(line + ending for line in lines).encode()


def invented_json_lines(random):
    time_of = random.choice(list(TIMES.values()))

    def post():
        name = random.choice(["", "gull"])
        return {
            "created_at": time_of(random),
            "lang": "en",
            "user": name,
            "text": str(random.random()),
        }

    kinds = [lambda: json.dumps(post())] * 10 + [
        lambda: json.dumps({"data": [post(), post()]}),
        lambda: json.dumps([post(), post()]),
        lambda: json.dumps({"delete": {"status": {"id_str": str(10**12)}}}),
        lambda: "",
        random.choice([lambda: '{"text": "broken', lambda: ""]),
    ]
    return "".join(random.choice(kinds)() + "\n" for _ in range(40)).encode()


def in_gzip_members(content, random):
    cut = random.randrange(len(content))
    return gzip.compress(content[:cut], mtime=0) + gzip.compress(content[cut:], mtime=0)


def findings(report):
    """A report less what a reading from a bookmark leaves out on purpose."""
    kept = report.as_kept_in_a_bookmark()
    return kept.model_dump(exclude={"bookmark"})


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.csv.gz", "a.jsonl.gz"])
def test_reading_a_file_as_it_grows_gives_what_reading_it_whole_does(tmp_path, name):
    path = tmp_path / name
    readings_from_a_bookmark = 0
    for seed in range(SEEDS):
        random = Random(f"{name} {seed}")
        content = invented_csv(random) if ".csv" in name else invented_json_lines(random)
        if name.endswith(".gz"):
            content = in_gzip_members(content, random)
        bookmark, known = None, []
        for size in [*sorted(random.sample(range(len(content) // 2, len(content)), 3)), None]:
            path.write_bytes(content[:size])
            all_posts, all_counts, whole_report = read(path)
            posts, counts, report = read(path, bookmark)
            if whole_report.fault:
                assert report.fault == whole_report.fault, seed
                continue
            passed_over = counts.skipped.pop("duplicate", 0)
            known = known[:passed_over] + posts
            assert known == all_posts, seed
            assert counts.model_dump(exclude={"files"}) == all_counts.model_dump(exclude={"files"})
            assert findings(report) == findings(whole_report), seed
            bookmark = report.bookmark
            readings_from_a_bookmark += passed_over > 0
    assert readings_from_a_bookmark >= 3


def rows(first, past, id_of=str):
    return "".join(f"{id_of(n)},2026-05-04T09:00:07Z,en,post {n}\n" for n in range(first, past))


@pytest.mark.parametrize(
    ("change", "options", "start_line"),
    [
        (lambda text: text, {}, 29),
        (lambda text: text.replace("post 2\n", "toast2\n"), {}, 0),
        (lambda text: text, {"languages": ("fr",)}, 0),
    ],
)
def test_a_bookmark_holds_only_for_the_same_bytes_and_options(
    tmp_path, change, options, start_line
):
    path = tmp_path / "a.csv"
    path.write_text("id,created_at,lang,text\n" + rows(0, 30))
    *_, report = read(path)
    path.write_text(change(path.read_text()) + rows(30, 31))
    _, counts, report = read(path, report.bookmark, **options)
    assert (report.start_line, counts.posts_read) == (start_line, 31)


def test_a_file_whose_ids_have_lost_digits_gets_no_bookmark(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,created_at,lang,text\n" + rows(0, 30, lambda n: f"1.{n:05}E+18"))
    assert read(path)[2].bookmark is None


def test_a_bookmark_keeps_no_value_of_a_broken_row(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,created_at,lang,text\n1,my secret,en,post\n" + rows(2, 30))
    *_, report = read(path)
    assert "my secret" in report.problems[0].found
    assert len(report.bookmark.report.problems) == 1
    assert "secret" not in report.bookmark.model_dump_json()


def test_only_the_new_part_of_a_grown_file_counts_toward_the_size_of_a_run(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,created_at,lang,text\n" + rows(0, 30))
    entry = LedgerEntry(
        size=0, stamp="", columns={}, date_order=None, bookmark=read(path)[2].bookmark
    )
    ledger = Ledger({str(path.resolve()): entry})

    def size_of_run(content):
        path.write_text(content)
        [file] = storage_path(path).files()
        return ledger.source_for(file, ReadOptions()).unpacked_size

    assert size_of_run(path.read_text() + rows(30, 31)) == len(rows(30, 31))
    another_day = "id,created_at,lang,text\n" + rows(100, 110)
    assert size_of_run(another_day) == len(another_day)
