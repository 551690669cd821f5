"""The command `tdsc train`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tdsc.cli.commands.train_progress import showing_training_progress
from tdsc.cli.progress import progress_bar
from tdsc.cli.terminal import print_table, say
from tdsc.files import local_path
from tdsc.records import HUB_PREFIX, SHIPPED_MODELS
from tdsc.storage import StoragePath, output_path, storage_path

if TYPE_CHECKING:
    from tdsc.config import TrainConfig
    from tdsc.config.training import ResourcesConfig
    from tdsc.training.distillation import Shard
    from tdsc.training.trials import Trial


def train(
    config: Annotated[
        str, Argument(metavar="CONFIG", help="A YAML file that names the labels and the model.")
    ],
    output: Annotated[
        str, Option(metavar="BUNDLE", help="The model folder to create, on disk or S3.")
    ],
    overrides: Annotated[
        list[str] | None,
        Argument(
            metavar="[key=value]...", help="Settings that override it, such as training.epochs=3."
        ),
    ] = None,
) -> None:
    """Train a model on labelled posts, and save it as a bundle.

    A bundle is a folder that --model takes. After an interruption, the same command resumes.

    Example: tdsc train configs/demo.yaml --output my-bundle
    """
    from tdsc.config import TrainConfig, load_config
    from tdsc.engines.choice import sharing_paths

    settings = load_config(TrainConfig, local_path(config), overrides or ())
    folder = output_path(output)
    with sharing_paths([folder, *_teacher_paths(settings)]):
        from tdsc.engines.on_ray.devices import drivers_device
        from tdsc.training.run import train_best

        label_shards = partial(_label_shards, resources=settings.resources)
        device = drivers_device(settings.resources)
        bundle = train_best(settings, folder, _train_trials, label_shards, device)
    print_metrics(bundle.metrics)
    say(f"Model {bundle.name} ({bundle.fingerprint})")
    say(f"Wrote the bundle {output}")


def _teacher_paths(settings: "TrainConfig") -> list[StoragePath]:
    """Return the paths of the teacher model and its labels, which Ray's workers must reach too.

    There are none unless the config distils from a teacher. A shipped model and one on the Hub have
    no such path.
    """
    teacher = settings.teacher
    if not teacher:
        return []
    return [
        storage_path(name)
        for name in (teacher.bundle, teacher.labels)
        if name and name not in SHIPPED_MODELS and not name.startswith(HUB_PREFIX)
    ]


def _label_shards(shards: "list[Shard]", resources: "ResourcesConfig") -> None:
    """Have the teacher model label the shards of posts on Ray, with a progress bar."""
    from tdsc.engines.on_ray.train import label_on_ray

    posts = sum(len(shard.texts) for shard in shards)
    caption = f"The teacher is labelling {posts:,} posts"
    with progress_bar(caption) as show_progress:
        for shards_done, _ in enumerate(label_on_ray(shards, resources), 1):
            show_progress(shards_done / len(shards), caption)


def _train_trials(trials: "list[Trial]") -> None:
    """Train the ensemble of each trial of the config's grid on Ray, and print the progress."""
    with showing_training_progress(trials):
        from tdsc.engines.on_ray.train import train_on_ray

        train_on_ray(trials)


def print_metrics(metrics: dict[str, Any]) -> None:
    """Print a bundle's scores: of each trial of a grid, and then on each dev and test file."""
    grid = metrics.get("grid")
    if grid:
        trial_rows = (
            [
                *trial["settings"].values(),
                f"{trial['dev_macro_f1']:.3f}",
                "chosen" if trial["chosen"] else "",
            ]
            for trial in grid
        )
        print_table([*grid[0]["settings"], "dev macro-F1", ""], trial_rows, text_columns=0)
        say()
    if metrics["dev"] or metrics["test"]:
        file_rows = (
            [file, split, row["examples"], f"{row['accuracy']:.3f}", f"{row['macro_f1']:.3f}"]
            for split in ("dev", "test")
            for file, row in metrics[split].items()
        )
        header = ["file", "split", "examples", "accuracy", "macro-F1"]
        print_table(header, file_rows, text_columns=2)
