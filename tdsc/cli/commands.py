"""The commands. Each imports what it needs when it runs, so that --help answers at once."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer
from typer.core import TyperGroup

from tdsc.cli import (
    analyst_commands,
    inspecting,
    question_commands,
    results,
    store_commands,
    watchlist_command,
)
from tdsc.cli.options import BUNDLES, Json, Targets, new_sheet_at
from tdsc.cli.progress import progress_bar, watch_members
from tdsc.cli.terminal import note, print_json, say
from tdsc.errors import InputError
from tdsc.files import local_path
from tdsc.records import HUB_PREFIX, SHIPPED_MODELS
from tdsc.storage import output_path, storage_path

if TYPE_CHECKING:
    from tdsc.bundle.folder import Bundle
    from tdsc.config.training import ResourcesConfig
    from tdsc.training.distillation import Shard
    from tdsc.training.trials import Trial

Model = Annotated[str, Option(metavar="BUNDLE", help=BUNDLES)]


def train(
    config: Annotated[str, Argument(metavar="CONFIG", help="A YAML training config.")],
    output: Annotated[str, Option(metavar="BUNDLE", help="The folder to create.")],
    overrides: Annotated[
        list[str] | None, Argument(metavar="[key=value]...", help="Such as training.epochs=3.")
    ] = None,
) -> None:
    """Train an ensemble into a bundle. The same command resumes an interrupted run."""
    from tdsc.config import TrainConfig, load_config
    from tdsc.engines import sharing_paths

    settings = load_config(TrainConfig, local_path(config), overrides or ())

    folder = output_path(output)
    teacher = settings.teacher
    shared = [teacher.bundle, teacher.labels] if teacher else []
    paths = [x for x in shared if x and x not in SHIPPED_MODELS and not x.startswith(HUB_PREFIX)]
    with sharing_paths([folder, *map(storage_path, paths)]):
        from tdsc.engines.on_ray.devices import drivers_device
        from tdsc.training.run import train_best

        label_shards = partial(_label_shards, resources=settings.resources)
        device = drivers_device(settings.resources)
        bundle = train_best(settings, folder, _train_trials, label_shards, device)
    results.print_metrics(bundle.metrics)
    say(f"Model {bundle.name} ({bundle.fingerprint})")
    say(f"Wrote the bundle {output}")


def _label_shards(shards: "list[Shard]", resources: "ResourcesConfig") -> None:
    from tdsc.engines.on_ray.train import label_on_ray

    posts = sum(len(shard.texts) for shard in shards)
    with progress_bar(words := f"The teacher is labelling {posts:,} posts") as advance:
        for done, _ in enumerate(label_on_ray(shards, resources), 1):
            advance(done / len(shards), words)


def _train_trials(trials: "list[Trial]") -> None:
    with watch_members(trials):
        from tdsc.engines.on_ray.train import train_on_ray

        train_on_ray(trials)


def evaluate(
    bundle: Annotated[str, Argument(metavar="BUNDLE", help=BUNDLES)],
    data: Annotated[str, Argument(metavar="DATA", help="A file of labelled targets.")],
    against: Annotated[
        str | None, Option(metavar="BUNDLE", help="Compare with this bundle in a paired test.")
    ] = None,
    targets: Targets = None,
    output: Annotated[
        str | None, Option(metavar="FILE.csv", help="Also write every prediction to a new file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure a bundle's accuracy, F1 and error in net sentiment on labelled targets."""
    from tdsc.corpora import locate
    from tdsc.evaluation.labelled import read_labelled, targets_of

    if file := None if output is None else new_sheet_at(output):
        file.require_writable()
    path = locate(data)
    examples = read_labelled(path, targets)

    from tdsc.bundle.folder import load_bundle
    from tdsc.evaluation import judging

    bundles = {name: load_bundle(name) for name in dict.fromkeys([bundle, against or bundle])}
    texts = [example.text for example in examples]
    learned = {name: loaded.has_learned(texts, path) for name, loaded in bundles.items()}
    unseen = [x for x, *seen in zip(examples, *learned.values(), strict=True) if not any(seen)]
    for name, seen in learned.items():
        if seen.any():
            note(
                f"Warning: {name} was trained or tuned on the texts of {seen.sum():,} of these "
                f"{len(texts):,} examples, so "
                + ("those are left out." if unseen else "it scores too well on them.")
            )
        elif bundles[name].learned is None and bundles[name].config.training.start_from:
            note(f"Warning: {name} records no texts. Be sure that it was trained on none of these.")
    left_out, examples = (len(examples) - len(unseen), unseen) if unseen else (0, examples)
    answers = {name: judging.Answers.of(x.ensemble, examples) for name, x in bundles.items()}
    own, other, names = answers[bundle], answers.get(against or ""), targets_of(examples, targets)
    scores = _identity(bundles[bundle]) | own.scores | {"left_out_as_learned": left_out}
    scores |= {"lacking": judging.what_is_lacking(own), "targets": judging.by_target(own, names)}
    if against and other:
        scores["against"] = _identity(bundles[against]) | judging.against(own, other, not unseen)
    (print_json if as_json else results.print_evaluation)(scores)
    if file:
        file.write(judging.predictions_sheet(examples, names, own, other))
        note(f"Wrote {output}")


def _identity(bundle: "Bundle") -> dict[str, Any]:
    return {"model_name": bundle.name, "model_fingerprint": bundle.fingerprint}


def predict(
    text: Annotated[str, Argument(metavar="TEXT")],
    target: Annotated[
        list[str] | None, Option(metavar="NAME", help="Score only this name. Repeatable.")
    ] = None,
    model: Model = "default",
    targets: Targets = None,
    as_json: Json = False,
) -> None:
    """Score the targets in one text."""
    from tdsc.api.model import load_model

    [mentions] = load_model(model, targets).predict([text], [target] if target else None)
    for name in target or ():
        if all(mention.target != name for mention in mentions):
            note(f"{name} is not in the text.")
    if as_json:
        print_json([asdict(mention) for mention in mentions])
    elif mentions:
        results.print_mentions(mentions)
    elif not target:
        say("No target found. Name one with --target.")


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
    from tdsc.cli.explanations import print_explanations
    from tdsc.explaining.explanation import explain
    from tdsc.explaining.page import explanation_page

    explanations = explain(load_bundle(model).ensemble, text, target)
    if output:
        local_path(output).write_text(explanation_page(explanations), "utf-8", "replace")
        say(f"Wrote {output}")
    else:
        print_explanations(explanations)


COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Score": [inspecting.inspect, watchlist_command.watchlist, store_commands.score],
    "Analyse": [
        analyst_commands.report,
        question_commands.table,
        question_commands.compare,
        question_commands.audit,
    ],
    "Models": [predict, explain, analyst_commands.sample, train, evaluate],
    "Maintain": [store_commands.check, store_commands.purge, store_commands.rescore],
}


class ByJob(TyperGroup):
    """Typer itself groups commands only in boxes, where it reads brackets in help as markup."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in COMMANDS.items():
            names = [command.__name__ for command in commands]
            with formatter.section(job):
                formatter.write_dl(
                    [(x.ljust(width), self.commands[x].get_short_help_str(200)) for x in names]
                )


app = Typer(
    cls=ByJob,
    help="How people on social media feel about each candidate, party and topic, day by day.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in chain.from_iterable(COMMANDS.values()):
    app.command()(command)
