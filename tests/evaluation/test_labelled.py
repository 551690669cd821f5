import pytest

from tdsc.evaluation.labelled_targets import read_labelled
from tdsc.evaluation.span_completion import completed_spans
from tdsc.records import TargetSpan

ROWS = [
    ("Nora May has my vote", "Nora May", "FAVOR"),
    ("Never again, @nora_may &amp; May", "Nora May", "AGAINST"),
    ("The ferry is late", "Nora May", "NONE"),
    ("The ferry is late", "ferry", "NONE"),
]


def named(examples):
    """Return each example's mentions as text, with its label."""
    return [
        ([text[start:end] for start, end in spans], label) for text, spans, label, _ in examples
    ]


@pytest.fixture(params=["Tweet,Target,Stance", "Tweet\tTarget\tStance\tSentiment"])
def stance_file(request, tmp_path):
    """Write the rows as P-Stance is published, and as SemEval 2016 is, which also has the tone."""
    has_tone = "\t" in request.param
    lines = ["\t".join([*row, "pos"]) if has_tone else '"{}",{},{}'.format(*row) for row in ROWS]
    (tmp_path / "stance.csv").write_text("\n".join([request.param, *lines, ""]))
    return tmp_path / "stance.csv"


def test_rows_that_do_not_name_their_target_are_counted_and_left_out(stance_file, caplog):
    assert named(read_labelled(stance_file, None)) == [(["Nora May"], 2), (["ferry"], 1)]
    assert "are left out: 2 of 4" in caplog.text


def test_a_watchlist_gives_a_targets_other_names(stance_file, tmp_path):
    (tmp_path / "list.yaml").write_text('targets: [{name: Nora May, aliases: [May, "@nora_may"]}]')
    assert named(read_labelled(stance_file, str(tmp_path / "list.yaml"))) == [
        (["Nora May"], 2),
        (["@nora_may", "May"], 0),
        (["ferry"], 1),
    ]


def test_a_kind_comes_from_the_file_or_else_from_the_watchlist(tmp_path):
    rows = ["Bell won,Bell,1,Place", "Bell won,Bell,1,reply", "May won,May,1,"]
    (tmp_path / "a.csv").write_text("\n".join(["text,target,label,Type", *rows]))
    (tmp_path / "list.yaml").write_text("targets: [{name: Bell, type: topic}]")
    examples = read_labelled(tmp_path / "a.csv", str(tmp_path / "list.yaml"))
    assert [example.kind for example in examples] == ["place", "topic", None]


def test_spans_get_a_kind_and_the_names_that_no_label_marks():
    text = "Marcus Bell lied to Dana Whitfield in Ohio"
    assert completed_spans(
        [text, text], [[TargetSpan(7, 11), TargetSpan(38, 42, "topic")], []]
    ) == [
        [(7, 11, "actor", None), (38, 42, "topic", None), (20, 34, "actor", "dana whitfield")],
        [],
    ]
