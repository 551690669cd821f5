"""Tests against a real MLflow server: pip install -e '.[mlflow-server]'."""

import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from urllib.request import urlopen

import pytest

from tdsc.errors import InputError
from tdsc.training import tracking
from tests.cluster.asking import wait_for
from tests.in_process import train, train_members

QUIET = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Start an MLflow server on loopback, and yield its address."""
    if not all(map(find_spec, ["mlflow", "flask", "sqlalchemy"])):
        pytest.skip("needs MLflow: pip install -e '.[mlflow-server]'")
    folder = tmp_path_factory.mktemp("mlflow")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = f"-m mlflow server --host 127.0.0.1 --port {port} --workers 1"
    process = subprocess.Popen(
        [sys.executable, *command.split(), "--backend-store-uri", "sqlite:///runs.db"],
        cwd=folder,
        env=os.environ | QUIET | {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"},
        start_new_session=True,
    )

    def is_up():
        assert process.poll() is None, "the server has ended"
        with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/health"):
            return True

    try:
        wait_for(is_up)
        yield f"http://127.0.0.1:{port}"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture
def client(server, monkeypatch, request):
    names = {tracking.ADDRESS_VARIABLE: server, "MLFLOW_EXPERIMENT_NAME": request.node.name}
    for name, value in (QUIET | names).items():
        monkeypatch.setenv(name, value)
    return tracking.Experiment().client


def runs_of(client):
    experiment = client.get_experiment_by_name(os.environ["MLFLOW_EXPERIMENT_NAME"])
    return {run.info.run_name: run for run in client.search_runs([experiment.experiment_id])}


@pytest.mark.slow
def test_the_config_curves_and_scores_are_logged(client, tiny_config, tmp_path, monkeypatch):
    def train_and_wait_for_the_curve(training_data, folder):
        train_members(training_data, folder)
        wait_for(lambda: "member-1/loss" in runs_of(client)["harbor"].data.metrics)

    monkeypatch.setattr(tracking, "SECONDS_BETWEEN_POLLS", 0.2)
    bundle = train(tiny_config, tmp_path / "harbor", train_and_wait_for_the_curve)
    [run], [dev] = runs_of(client).values(), bundle.metrics["dev"].values()
    assert (run.info.status, run.data.tags["tdsc.fingerprint"]) == ("FINISHED", bundle.fingerprint)
    assert (run.data.params["training.epochs"], run.data.params["model.name"]) == ("3", "mttdsc")
    assert run.data.metrics["dev/macro_f1"] == dev["macro_f1"]
    curve = client.get_metric_history(run.info.run_id, "member-1/loss")
    history = bundle.metrics["members"][1]["history"]
    logged = sorted((point.step, point.value) for point in curve)
    assert logged == [(epoch["number"], epoch["loss"]) for epoch in history]


@pytest.mark.slow
def test_each_trial_of_a_grid_is_a_run_inside_the_bundles(client, config_for, tmp_path):
    bundle = train(config_for("tdgru", "grid={training.epochs: [1, 2]}"), tmp_path / "harbor")
    runs = runs_of(client)
    assert runs["harbor"].data.params["training.epochs"] == str(bundle.config.training.epochs)
    for epochs, row in zip((1, 2), bundle.metrics["grid"], strict=True):
        trial = runs[f"training.epochs={epochs}"].data
        assert trial.tags["mlflow.parentRunId"] == runs["harbor"].info.run_id
        assert trial.metrics["dev_macro_f1"] == row["dev_macro_f1"]


@pytest.mark.slow
def test_an_interrupted_run_is_marked(client, tiny_config, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(tiny_config, tmp_path / "harbor", interrupt)
    assert runs_of(client)["harbor"].info.status == "KILLED"


@pytest.mark.slow
def test_a_log_that_fails_midway_loses_no_bundle(client, tiny_config, tmp_path, caplog):
    def delete_the_run_and_train(training_data, folder):
        client.delete_run(runs_of(client)["harbor"].info.run_id)
        train_members(training_data, folder)

    train(tiny_config, tmp_path / "harbor", delete_the_run_and_train)
    assert (tmp_path / "harbor" / "bundle.json").is_file()
    assert "MLflow's log is incomplete" in caplog.text


@pytest.mark.slow
def test_a_wrong_address_stops_before_training(client, server, tiny_config, tmp_path, monkeypatch):
    monkeypatch.setenv(tracking.ADDRESS_VARIABLE, server.replace("//", "//me:secret@") + "/wrong")
    with pytest.raises(InputError, match="no MLflow server there") as error:
        train(tiny_config, tmp_path / "harbor", train_members=None)
    assert "secret" not in str(error.value)


@pytest.mark.slow
def test_a_deleted_experiment_stops_before_training(client, tiny_config, tmp_path):
    experiment = tracking.Experiment().id
    client.delete_experiment(experiment)
    with pytest.raises(InputError, match=f"was deleted.* restore --experiment-id {experiment}`"):
        train(tiny_config, tmp_path / "harbor", train_members=None)
    client.restore_experiment(experiment)
    assert tracking.Experiment().start_run("harbor", {})


@pytest.mark.slow
def test_a_sqlite_file_takes_the_log_with_no_server(client, tiny_config, tmp_path, monkeypatch):
    monkeypatch.setenv(tracking.ADDRESS_VARIABLE, f"sqlite:///{tmp_path}/runs.db")
    train(tiny_config, tmp_path / "harbor")
    assert runs_of(tracking.Experiment().client)["harbor"].info.status == "FINISHED"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "missing", "advice"),
    [
        ("sqlite:///runs.db", ["sqlalchemy"], "pip install 'tdsc[mlflow-server]'"),
        ("sqlite://runs.db", [], "the sqlite database could not be opened"),
        ("localhost:5000", [], "such as http://localhost:5000"),
        ("./mlruns", [], "such as sqlite:///mlflow.db"),
    ],
)
def test_an_address_of_no_server_gets_its_own_advice(server, tmp_path, address, missing, advice):
    program = f"""
import sys
sys.modules.update(dict.fromkeys({missing}))
from tdsc.training.tracking import open_experiment
open_experiment()
"""
    environment = os.environ | QUIET | {tracking.ADDRESS_VARIABLE: address}
    ended = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, env=environment, capture_output=True
    )
    assert advice in ended.stderr.decode().splitlines()[-1]


def test_without_the_extra_an_address_only_warns(monkeypatch, caplog):
    monkeypatch.setenv(tracking.ADDRESS_VARIABLE, "http://127.0.0.1:9")
    monkeypatch.setitem(sys.modules, "mlflow", None)
    assert tracking.open_experiment() is None
    assert "pip install 'tdsc[mlflow]'" in caplog.text
