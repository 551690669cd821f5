"""What the English models do with posts in other languages. The posts are invented."""

import json
from collections import Counter
from types import SimpleNamespace

import pandas as pd
import pytest

import tdsc
from tdsc.cli.chat_message import chat_message
from tdsc.cli.language_warnings import dropped_languages_warning
from tdsc.cli.running import run
from tdsc.errors import InputError
from tdsc.mentions.recogniser_choice import recogniser_for
from tdsc.readers.languages import language_code
from tdsc.readers.read_counts import ReadCounts

FRENCH = "Trudeau est un menteur et un incompétent"
ENGLISH = "Trudeau is a liar and an incompetent fool"


@pytest.fixture
def cli(capsys):
    def run_command(*arguments):
        status = run(list(map(str, arguments))).status
        stdout, stderr = capsys.readouterr()
        return SimpleNamespace(status=status, stdout=stdout, stderr=stderr)

    return run_command


@pytest.mark.parametrize("given", ["fr", "FR", " fr-CA", "fra", "fre", "French"])
def test_a_language_is_known_by_any_of_its_names(given):
    assert language_code(given) == "fr"


@pytest.mark.parametrize("given", ["", "xx", "Frenchy", "f"])
def test_what_is_no_language_is_refused(given):
    with pytest.raises(InputError, match="no such language"):
        language_code(given)


@pytest.mark.parametrize(
    ("languages", "name"),
    [
        ([], "default"),
        (["en"], "default"),
        (["en", "hi"], "default"),
        (["en", "fr"], "multilingual"),
    ],
)
def test_the_languages_choose_the_recogniser(languages, name):
    assert recogniser_for(languages) == name


def warning_for(model_languages, **dropped):
    counts = ReadCounts(posts_read=1000, other_languages=Counter(dropped))
    return dropped_languages_warning(counts, ["en"], model_languages)


def test_a_few_foreign_posts_are_only_counted():
    assert warning_for(["en"], fr=30, es=19) is None


def test_many_dropped_posts_name_their_languages_and_the_model_that_reads_them():
    assert warning_for(["en"], fr=300, hi=100, de=4, nl=1) == (
        "405 of 1,000 posts were dropped for their language (300 in French, 100 in Hindi, 5 in "
        "others). The model named multilingual reads French and German. To score them too, give "
        "--model multilingual --language de,en,fr to `tdsc score` with a new --output, or to "
        "`tdsc rescore`. No model that comes with tdsc reads Hindi."
    )


def test_a_model_that_reads_them_is_not_told_to_change():
    assert "give --language en,fr to" in warning_for(["en", "fr"], fr=300)


def test_a_run_says_which_languages_it_dropped(cli, tmp_path):
    posts = tmp_path / "posts.csv"
    posts.write_text(f"date,text\n2026-05-04,{FRENCH}\n2026-05-04,{ENGLISH}\n")
    flags = ["--model", "fast", "--language", "English", "--json"]
    result = cli("score", posts, "--output", tmp_path / "store", *flags)
    assert "(1 in French). The model named multilingual reads French." in " ".join(
        json.loads(result.stdout)["notes"]
    )
    assert json.loads((tmp_path / "store" / "store.json").read_text())["languages"] == ["en"]
    [english] = json.loads(cli("inspect", posts, "--json").stdout)
    [both] = json.loads(cli("inspect", posts, "--json", "--language", "en,FR").stdout)
    assert (english["posts"], both["posts"]) == (1, 2)


@pytest.mark.parametrize("command", ["predict", "explain"])
def test_a_command_gives_no_label_to_a_language_that_the_model_cannot_read(cli, command):
    arguments = [command, FRENCH, "--target", "Trudeau", "--model", "fast"]
    refused = cli(*arguments)
    assert (refused.status, refused.stdout) == (2, "")
    assert "in French" in refused.stderr
    assert "--model multilingual" in refused.stderr
    assert cli(*arguments, "--language", "en").status == 0


def test_nor_does_the_python_interface():
    model = tdsc.load("fast")
    for targets in (None, [["Trudeau"], [(0, 7)]]):
        with pytest.warns(UserWarning, match=r'1, in French. Use tdsc.load\("multilingual"\)'):
            french, [english] = model.predict([FRENCH, ENGLISH], targets)
        assert (french, english.label) == ([], "negative")
    with pytest.warns(UserWarning, match="in French"):
        assert list(model.score(pd.DataFrame({"text": [FRENCH, ENGLISH]})).index) == [1]


def test_a_chat_line_has_the_notes_and_the_cause_of_a_file_set_aside():
    summary = {"status": "failed", "error": "a.csv: set aside", "notes": ["31 in French"]}
    summary["files_set_aside"] = {"a.csv": "this is a web page"}
    assert chat_message(summary, None, "")["text"] == (
        "tdsc's nightly run FAILED. `a.csv: set aside; a.csv: this is a web page; 31 in French`"
    )
