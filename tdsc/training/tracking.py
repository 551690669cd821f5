"""Logs a training run to MLflow, if MLFLOW_TRACKING_URI is set. No text of a post is sent.

The driver reads the curves from the checkpoints, so workers need neither MLflow nor its address.
If the server fails after the start, the log is incomplete but training goes on.
"""

import json
import logging
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from threading import Event, Thread
from typing import Any

from tdsc.bundle.bundle import Bundle
from tdsc.errors import InputError
from tdsc.training.checkpoint import Progress
from tdsc.training.trials import Trial

ADDRESS_VARIABLE = "MLFLOW_TRACKING_URI"
SECONDS_BETWEEN_POLLS = 10
_CLIENT_DEFAULTS = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT": "true",
    "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2",  # the default of seven takes four minutes
    "MLFLOW_HTTP_REQUEST_TIMEOUT": "20",
}
_DATABASES = ("mssql", "mysql", "postgresql", "sqlite")
_SERVERS = ("databricks", "http", "https")

MetricPoint = tuple[str, float, int]
"""A metric's name, its value and its step."""


class Experiment:
    """A connection to the MLflow experiment that the environment names, "tdsc" by default."""

    def __init__(self) -> None:
        """Find the experiment or create it. Raise `InputError` if nothing can be logged there."""
        for name, value in _CLIENT_DEFAULTS.items():
            os.environ.setdefault(name, value)
        from mlflow import MlflowClient

        name = os.environ.get("MLFLOW_EXPERIMENT_NAME") or "tdsc"
        try:
            self.client = MlflowClient()
            found = self.client.get_experiment_by_name(name)
            self.id = found.experiment_id if found else self.client.create_experiment(name)
        except Exception as error:  # each database's driver has errors of its own
            raise InputError(f"{ADDRESS_VARIABLE}: {_why_not_opened(name, error)}") from None
        if found and found.lifecycle_stage == "deleted":
            raise InputError(
                f"The MLflow experiment {name} was deleted, so nothing can be logged to it. "
                f"Restore it with `mlflow experiments restore --experiment-id {self.id}`, or set "
                "MLFLOW_EXPERIMENT_NAME to a new name."
            )

    def start_run(self, name: str, config: Mapping[str, Any], parent: str | None = None) -> str:
        """Start a run, inside `parent` if that is given, log its config, and return its id."""
        tags = {"mlflow.parentRunId": parent} if parent else {}
        run = self.client.create_run(self.id, run_name=name, tags=tags).info.run_id
        self.log_config(run, config)
        return run

    def log_config(self, run: str, config: Mapping[str, Any]) -> None:
        """Log a config as the run's parameters, under keys such as training.epochs."""
        from mlflow.entities import Param

        params = [Param(key, str(value)) for key, value in _dotted_items(config)]
        self.client.log_batch(run, params=params)

    def log_metrics(self, run: str, points: Sequence[MetricPoint]) -> None:
        """Send values of metrics to the run, stamped with the present time."""
        from mlflow.entities import Metric

        now = int(1000 * time.time())
        self.client.log_batch(run, [Metric(key, value, now, step) for key, value, step in points])


def open_experiment() -> Experiment | None:
    """Connect to MLflow. Return None if no address is set, or if MLflow is not installed."""
    if not os.environ.get(ADDRESS_VARIABLE):
        return None
    if find_spec("mlflow"):
        return Experiment()
    logging.getLogger(__name__).warning(
        "Warning: %s is set, but nothing is logged without `pip install 'tdsc[mlflow]'`.",
        ADDRESS_VARIABLE,
    )
    return None


@contextmanager
def tracked(
    experiment: Experiment | None, name: str, trials: Sequence[Trial]
) -> Iterator[Callable[[Bundle], None]]:
    """Log training curves to MLflow while the block runs, and yield a function to log the bundle.

    MLflow's runs end as finished, failed or killed, as the block does. With no experiment, nothing
    is logged.
    """
    runs = None
    if experiment:
        with _best_effort():
            runs = _Runs(experiment, name, trials)
    if not runs:
        yield lambda bundle: None
        return
    ended = Event()
    status = "FAILED"

    def watch() -> None:
        """Send the curves' new points every few seconds, until training has ended."""
        while not ended.wait(SECONDS_BETWEEN_POLLS):
            with suppress(Exception):  # the last poll sends what this one missed
                runs.log_curves()

    def stop_watching() -> None:
        ended.set()
        watcher.join()

    def finish(bundle: Bundle) -> None:
        """Stop polling, and log the rest of the curves and then the finished bundle."""
        stop_watching()
        with _best_effort():
            runs.log_curves()
            runs.log_bundle(bundle)

    watcher = Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield finish
        status = "FINISHED"
    except (KeyboardInterrupt, SystemExit):
        status = "KILLED"
        raise
    finally:
        stop_watching()
        with _best_effort():
            runs.end(status)


class _Runs:
    """The MLflow runs of one training: a main run and, inside it, one for each trial of a grid."""

    def __init__(self, experiment: Experiment, name: str, trials: Sequence[Trial]) -> None:
        self.experiment = experiment
        self.trials = trials
        configs = [trial.training_data.config.model_dump(exclude={"notes"}) for trial in trials]
        is_grid = bool(trials[0].settings)
        self.main = experiment.start_run(name, {} if is_grid else configs[0])
        self.of_trials = [
            experiment.start_run(trial.name, config, self.main) if is_grid else self.main
            for trial, config in zip(trials, configs, strict=True)
        ]
        self.sent: set[tuple[str, MetricPoint]] = set()

    def log_curves(self) -> None:
        """Send MLflow each trial's losses and dev scores that have not been sent yet."""
        for run, trial in zip(self.of_trials, self.trials, strict=True):
            new = [point for point in _curve_points(trial) if (run, point) not in self.sent]
            if new:
                self.experiment.log_metrics(run, new)
                self.sent.update((run, point) for point in new)

    def log_bundle(self, bundle: Bundle) -> None:
        """Log the bundle's config, fingerprint and scores, and which trial was chosen."""
        self.experiment.log_config(self.main, bundle.config.model_dump(exclude={"notes"}))
        self.experiment.client.set_tag(self.main, "tdsc.fingerprint", bundle.fingerprint)
        self.experiment.log_metrics(self.main, list(_score_points(bundle.metrics)))
        for run, row in zip(self.of_trials, bundle.metrics.get("grid", ()), strict=False):
            self.experiment.log_metrics(run, [("dev_macro_f1", row["dev_macro_f1"], 0)])
            self.experiment.client.set_tag(run, "tdsc.chosen", str(row["chosen"]).lower())

    def end(self, status: str) -> None:
        """Close every run with this status."""
        for run in dict.fromkeys([*self.of_trials, self.main]):
            self.experiment.client.set_terminated(run, status)


@contextmanager
def _best_effort() -> Iterator[None]:
    """Turn an error of MLflow or of the network in the block into a warning."""
    from mlflow.exceptions import MlflowException

    try:
        yield
    except (MlflowException, OSError) as error:
        logging.getLogger(__name__).warning(
            "Warning: MLflow's log is incomplete, as a request to the server failed (%s). "
            "The bundle's metrics.json has every figure.",
            _error_code(error),
        )


def _why_not_opened(experiment: str, error: Exception) -> str:
    """Return why the experiment could not be opened, and the remedy, for this kind of address.

    The error's own words would repeat the address, which may hold a password.
    """
    kind = re.split(r"[:+]", os.environ[ADDRESS_VARIABLE])[0].lower()
    if kind in _DATABASES and not (find_spec("sqlalchemy") and find_spec("alembic")):
        return (
            f"this names a database ({kind}), which MLflow's client cannot open by itself. Run "
            "`pip install 'tdsc[mlflow-server]'`, or give the http:// address of an MLflow server."
        )
    if kind in _DATABASES:
        return (
            f"the {kind} database could not be opened ({_error_code(error)}). Check that its "
            "driver is installed, and that the address is like sqlite:////folder/mlflow.db."
        )
    if kind in _SERVERS:
        return (
            f"no MLflow server there could open the experiment {experiment} "
            f"({_error_code(error)}). Check the address and its credentials, or unset it."
        )
    return (
        "MLflow cannot log to this address. Give a server's, such as http://localhost:5000, or a "
        "database's, such as sqlite:///mlflow.db."
    )


def _error_code(error: Exception) -> str:
    """Return MLflow's code for an error, or else the name of its class, for a message.

    Unlike the error's text, neither repeats the server's address, which may hold a password.
    """
    return getattr(error, "error_code", type(error).__name__)


def _curve_points(trial: Trial) -> Iterator[MetricPoint]:
    """Yield each member's loss and dev score by epoch, and its latest loss within an epoch."""
    for member, checkpoint in enumerate(trial.checkpoints):
        for epoch in checkpoint.history():
            yield f"member-{member}/loss", epoch.loss, epoch.number
            if epoch.dev_macro_f1 is not None:
                yield f"member-{member}/dev_macro_f1", epoch.dev_macro_f1, epoch.number
        if checkpoint.progress.is_file():
            progress = Progress(*json.loads(checkpoint.progress.read()))
            steps_so_far = max(progress.epoch - 1, 0) * progress.steps + progress.step
            yield f"member-{member}/step_loss", progress.loss, steps_so_far


def _score_points(metrics: dict[str, Any]) -> Iterator[MetricPoint]:
    """Yield a bundle's dev and test scores, under names such as dev/macro_f1 and test-2/accuracy.

    A file goes by its number in the config, so that runs on other files share charts.
    """
    for split in ("dev", "test"):
        for number, scores in enumerate(metrics[split].values(), 1):
            prefix = split if number == 1 else f"{split}-{number}"
            for measure, score in scores.items():
                if isinstance(score, float):
                    yield f"{prefix}/{measure}", score, 0


def _dotted_items(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield a config's values under keys such as training.epochs. Deeper mappings stay whole."""
    for key, value in values.items():
        if isinstance(value, dict) and not prefix:
            yield from _dotted_items(value, f"{key}.")
        else:
            yield prefix + key, value
