"""The commands. Each imports what it needs when it runs, so that --help answers at once."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from tdsc.cli import results
from tdsc.cli.progress import progress_bar, watch_members
from tdsc.cli.terminal import native_messages_hidden, note, print_json, say
from tdsc.errors import InputError
from tdsc.files import local_path, sha256

if TYPE_CHECKING:
    from tdsc.posts.tally import Tally
    from tdsc.scoring.plan import Plan
    from tdsc.store.layout import Store
    from tdsc.store.merge import Added
    from tdsc.training.course import Course

app = Typer(
    help="How people on social media feel about each candidate, party and topic, day by day.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Model = Annotated[str, Option(metavar="BUNDLE", help="A folder that `tdsc train` wrote.")]
Column = Annotated[str | None, Option(metavar="C", help="Needed only if its name is unusual.")]


@app.command()
def score(
    inputs: Annotated[list[str], Argument(metavar="INPUT...", help="Files, folders or globs.")],
    output: Annotated[str, Option(metavar="STORE", help="The store to create or add to.")],
    model: Model = "default",
    config: Annotated[str | None, Option(metavar="FILE", help="Recogniser and workers.")] = None,
    timezone: Annotated[str, Option(metavar="ZONE", help="Where a day ends.")] = "UTC",
    text_column: Column = None,
    time_column: Column = None,
    id_column: Column = None,
    author_column: Column = None,
    date_order: Annotated[
        Literal["day-first", "month-first"] | None, Option(help="How to read 03/04/2020.")
    ] = None,
    keep_column: Annotated[
        list[str] | None, Option(metavar="C", help="Copy a column into posts/. Repeatable.")
    ] = None,
    keep_text: Annotated[bool, Option("--keep-text", help="Store each post's text.")] = False,
    as_json: Json = False,
) -> None:
    """Find and score the targets in files of posts, into a Parquet store."""
    from tdsc.config import ScoreConfig, load_config
    from tdsc.scoring.plan import plan_scoring
    from tdsc.scoring.run import score_posts

    columns = {"text": text_column, "time": time_column, "id": id_column, "author": author_column}
    plan = plan_scoring(
        inputs,
        output,
        model=model,
        config=load_config(ScoreConfig, local_path(config)) if config else None,
        timezone=timezone,
        columns={field: name for field, name in columns.items() if name},
        date_order=date_order,
        keep_columns=keep_column or (),
        keep_text=keep_text,
    )
    summary = score_posts(plan, _fill_days)
    results.note_problems(summary.tally)
    if as_json:
        print_json(results.summary_as_json(summary))
    else:
        results.print_summary(summary)
    if files := sorted(summary.tally.unreadable_files):
        raise InputError(
            f"{', '.join(files)}: no record could be read. The other files are in the store; "
            "mend or remove these."
        )


def _fill_days(plan: "Plan", store: "Store") -> "tuple[Tally, dict[str, Added]]":
    if plan.passed_over:
        note(
            f"Files of unknown format are not read: {len(plan.passed_over):,}, "
            f"the first being {plan.passed_over[0]}"
        )
    with native_messages_hidden(), progress_bar("Starting Ray") as advance:
        from tdsc.distributed.score import fill_days_on_ray

        def show(tally: "Tally") -> None:
            advance(tally.bytes_read / max(plan.size, 1), f"{tally.posts_read:,} posts")

        return fill_days_on_ray(plan, store, show)


@app.command()
def train(
    config: Annotated[str, Argument(metavar="CONFIG", help="A YAML training config.")],
    output: Annotated[str, Option(metavar="BUNDLE", help="The folder to create.")],
    overrides: Annotated[
        list[str] | None, Argument(metavar="[key=value]...", help="Such as training.epochs=3.")
    ] = None,
) -> None:
    """Train an ensemble into a bundle. The same command resumes an interrupted run."""
    from tdsc.config import TrainConfig, load_config

    settings = load_config(TrainConfig, local_path(config), overrides or ())

    from tdsc.training.run import train_bundle

    bundle = train_bundle(settings, local_path(output), _train_members)
    results.print_metrics(bundle.metrics)
    say(f"Wrote the bundle {output}")


def _train_members(course: "Course", folder: Path) -> None:
    with watch_members(course, folder):
        from tdsc.distributed.train import train_on_ray

        train_on_ray(course, folder)


@app.command()
def evaluate(
    bundle: Annotated[str, Argument(metavar="BUNDLE", help='A bundle, or the word "default".')],
    data: Annotated[str, Argument(metavar="DATA", help="A file of labelled targets.")],
    against: Annotated[
        str | None, Option(metavar="BUNDLE", help="Compare with this bundle in a paired test.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure a bundle's accuracy, F1 and errors on labelled targets."""
    from tdsc.bundle.manifest import locate_bundle
    from tdsc.corpora import locate, read_examples

    path = locate(data)
    examples = read_examples(path)

    from tdsc.bundle.folder import load_bundle
    from tdsc.evaluation.measures import paired_test
    from tdsc.evaluation.sentiment import evaluate

    bundles = {name: load_bundle(locate_bundle(name)) for name in (bundle, against or bundle)}
    digest = sha256(path)
    for name, loaded in bundles.items():
        if any(file["sha256"] == digest and file["split"] != "test" for file in loaded.data):
            note(f"Warning: {name} was trained or tuned on this file, so it scores too well on it.")
    scores, labels = evaluate(bundles[bundle].ensemble, examples)
    if against:
        _, other_labels = evaluate(bundles[against].ensemble, examples)
        scores["against"] = paired_test([row.label for row in examples], labels, other_labels)
    (print_json if as_json else results.print_evaluation)(scores)


@app.command()
def predict(
    text: Annotated[str, Argument(metavar="TEXT")],
    target: Annotated[
        list[str] | None, Option(metavar="NAME", help="Score only this name. Repeatable.")
    ] = None,
    model: Model = "default",
    as_json: Json = False,
) -> None:
    """Score the targets in one text."""
    from tdsc.scoring.model import load_model

    [mentions] = load_model(model).predict([text], [target] if target else None)
    for name in target or ():
        if all(mention.target != name for mention in mentions):
            note(f"{name} is not in the text.")
    if as_json:
        print_json([asdict(mention) for mention in mentions])
    elif mentions:
        results.print_mentions(mentions)
    elif not target:
        say("No target found. Name one with --target.")


@app.command()
def explain(
    text: Annotated[str, Argument(metavar="TEXT")],
    target: Annotated[str, Option(metavar="NAME", help="A name that stands in the text.")],
    model: Model = "default",
    output: Annotated[
        str | None, Option(metavar="FILE.html", help="Write a heat map here instead.")
    ] = None,
) -> None:
    """Show which words give a target its sentiment."""
    if output is not None and not output.lower().endswith((".html", ".htm")):
        raise InputError(f"{output}: the heat map is a web page. End --output with .html.")

    from tdsc.bundle.folder import load_bundle
    from tdsc.bundle.manifest import locate_bundle
    from tdsc.cli.heat import print_explanations
    from tdsc.explaining.explanation import explain
    from tdsc.explaining.page import explanation_page

    explanations = explain(load_bundle(locate_bundle(model)).ensemble, text, target)
    if output:
        local_path(output).write_text(explanation_page(explanations), "utf-8", "replace")
        say(f"Wrote {output}")
    else:
        print_explanations(explanations)
