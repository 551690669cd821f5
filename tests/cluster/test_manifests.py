"""The files in cluster/, against Ray's, AWS's and KubeRay's own schemas, and against the code."""

import re
import shlex
import tempfile
import tomllib
from copy import deepcopy
from zoneinfo import ZoneInfo

import botocore.session
import jsonschema
import pytest
import typer.main
import yaml
from botocore.validate import validate_parameters

from cluster import local
from tdsc.cli.app import app
from tdsc.config import TrainConfig, load_config
from tdsc.config.watchlist import Watchlist
from tests.in_process import ROOT

CLUSTER = ROOT / "cluster"
AWS = yaml.safe_load((CLUSTER / "aws.yaml").read_bytes())
KUBERNETES = {
    document["kind"]: document
    for path in CLUSTER.glob("kuberay/*.yaml")
    for document in yaml.safe_load_all(path.read_bytes())
}
RAY_CLUSTERS = [KUBERNETES["RayCluster"]["spec"], KUBERNETES["RayJob"]["spec"]["rayClusterSpec"]]
SUBMITTER = KUBERNETES["CronJob"]["spec"]["jobTemplate"]["spec"]["template"]
TEXT = "\n".join(path.read_text() for path in [CLUSTER / "Dockerfile", *CLUSTER.rglob("*.yaml")])


def strictly(schema):
    """Return the schema with unknown keys forbidden, since Kubernetes drops those in silence."""
    if not isinstance(schema, dict):
        return schema
    inner = {key: strictly(value) for key, value in schema.items()}
    has_keys = schema.get("type") == "object" and "properties" in schema
    return inner | {"additionalProperties": False} if has_keys else inner


def parsed(command):
    """Return the options of a job's command line, as the tdsc command behind it reads them."""
    python, script, *arguments = command
    assert python == "python"
    assert (ROOT / script).is_file()
    name = {"jobs/train.py": "train", "jobs/nightly.py": "score"}[script]
    return typer.main.get_command(app).commands[name].make_context(name, arguments).params


def test_ray_and_aws_accept_the_launcher_config():
    from ray.autoscaler._private.util import prepare_config, validate_config

    validate_config(prepare_config(yaml.safe_load((CLUSTER / "aws.yaml").read_bytes())))
    ec2 = botocore.session.get_session().get_service_model("ec2")
    for kind in AWS["available_node_types"].values():
        request = kind["node_config"] | {"MinCount": 1, "MaxCount": 1}
        validate_parameters(request, ec2.operation_model("RunInstances").input_shape)
        assert request["InstanceType"] in ec2.shape_for("InstanceType").enum
        assert {"IamInstanceProfile", "ImageId"} <= request.keys()


@pytest.mark.parametrize("kind", ["RayCluster", "RayJob"])
def test_kuberay_accepts_its_manifests(data, kind):
    text = (data / "schemas" / f"ray.io_{kind.lower()}s.yaml").read_bytes()
    versions = yaml.load(text, yaml.CSafeLoader)["spec"]["versions"]
    [v1] = [version for version in versions if version["name"] == "v1"]
    schema = v1["schema"]["openAPIV3Schema"]
    validator = jsonschema.Draft7Validator(strictly(schema))
    assert KUBERNETES[kind]["apiVersion"] == "ray.io/v1"
    validator.validate(KUBERNETES[kind])
    assert not validator.is_valid(KUBERNETES[kind] | {"spec": KUBERNETES[kind]["spec"] | {"x": 1}})
    if kind == "RayJob":
        pod = schema["properties"]["spec"]["properties"]["submitterPodTemplate"]
        jsonschema.validate(SUBMITTER, strictly(pod), jsonschema.Draft7Validator)


def test_workers_scale_from_zero_and_only_cpu_workers_offer_cpus():
    offers = {name: kind["resources"] for name, kind in AWS["available_node_types"].items()}
    assert offers == {
        "ray.head.default": {"CPU": 0},
        "cpu": {"CPU": 16},
        "gpu": {"CPU": 0, "GPU": 1},
    }
    assert not any(kind.get("min_workers") for kind in AWS["available_node_types"].values())
    for spec in RAY_CLUSTERS:
        assert (spec["enableInTreeAutoscaling"], spec["autoscalerOptions"]["version"]) == (
            True,
            "v2",
        )
        for group in spec["workerGroupSpecs"]:
            [container] = group["template"]["spec"]["containers"]
            has_gpu = "nvidia.com/gpu" in container["resources"]["limits"]
            assert (
                has_gpu == (group["groupName"] == "gpu") == ("num-cpus" in group["rayStartParams"])
            )
            assert group["replicas"] == group["minReplicas"] == 0 < group["maxReplicas"]


@pytest.mark.parametrize("kind", ["cpu", "gpu"])
def test_only_gpu_nodes_start_their_container_with_the_gpu(kind):
    """Ray's own code writes the command, for a host whose Docker lists no NVIDIA runtime."""
    from ray.autoscaler._private.command_runner import DockerCommandRunner
    from ray.autoscaler.v2.instance_manager.config import AutoscalingConfig

    commands = []

    def host(command, **_):
        commands.append(command)
        return b"[]"

    docker = AutoscalingConfig(deepcopy(AWS)).get_docker_config(kind)
    runner = DockerCommandRunner(
        docker | {"disable_shm_size_detection": True},
        log_prefix="",
        node_id="node",
        provider=None,
        auth_config=AWS["auth"],
        cluster_name="tdsc",
        process_runner=None,
        use_internal_ip=True,
    )
    runner.ssh_command_runner.run = host
    runner.run_init(as_head=False, file_mounts={}, sync_run_yet=True)
    [start] = [command for command in commands if command.startswith("docker run")]
    assert ("--gpus=all" in start.split()) == (kind == "gpu")


@pytest.mark.parametrize("spec", RAY_CLUSTERS)
def test_rays_autoscaler_finds_the_gpu_of_a_pod(spec):
    from ray.autoscaler._private.kuberay import autoscaling_config

    cluster = {"metadata": {"name": "tdsc", "namespace": "default"}, "spec": spec}
    kinds = autoscaling_config._derive_autoscaling_config_from_ray_cr(cluster)
    offers = {name: kind["resources"] for name, kind in kinds["available_node_types"].items()}
    with_gpus = {name: offer for name, offer in offers.items() if "GPU" in offer}
    assert list(with_gpus) == ["gpu"]
    assert (with_gpus["gpu"]["CPU"], with_gpus["gpu"]["GPU"]) == (0, 1)


def test_the_image_has_a_c_compiler_and_shows_no_gpu_by_itself():
    steps = re.sub(r"#.*|\\\n", "", (CLUSTER / "Dockerfile").read_text())
    assert re.search(r"apt-get install .*\bgcc libc6-dev", steps)
    assert "NVIDIA_VISIBLE_DEVICES" not in steps
    assert re.findall(r"USER (.+)", steps)[-1] not in ("root", "0")


def test_the_image_is_built_for_the_nodes_processors_on_any_machine():
    assert re.findall(r"(?m)^FROM --platform=(\S+)", TEXT) == ["linux/amd64"]
    families = [
        kind["node_config"]["InstanceType"] for kind in AWS["available_node_types"].values()
    ]
    assert not any(re.match(r"[a-z]+\d+g", family) for family in families)  # g is for Graviton


def test_the_local_clusters_sockets_fit_whatever_tmpdir_is(tmp_path, monkeypatch):
    class Started(Exception):
        pass

    def note_the_command(command, **_):
        raise Started(*command)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(local.subprocess, "Popen", note_the_command)
    with pytest.raises(Started) as started, local.local_cluster(tmp_path):
        pass
    [folder] = re.findall(r"--temp-dir=(\S+)", " ".join(started.value.args))
    socket = f"{folder}/session_2026-05-04_09-00-00_000000_99999/sockets/plasma_store.10"
    assert not folder.startswith(str(tmp_path))
    assert len(socket) <= 103  # the limit of macOS


def test_the_workflow_runs_both_of_the_makefiles_suites():
    workflow = yaml.safe_load((ROOT / ".github/workflows/test.yaml").read_bytes())
    all_steps = workflow["jobs"]["test"]["steps"]
    steps = {step["run"]: step.get("if", "") for step in all_steps if "run" in step}
    assert not steps["make test"]
    assert "'schedule'" in steps["make test-slow"]
    for command in steps:
        assert f"\n{command.removeprefix('make ')}:" in (ROOT / "Makefile").read_text()


def test_the_versions_are_those_that_the_tests_run_with():
    [pinned] = re.findall(r"(?m)^ray==(.+)", (ROOT / "constraints.txt").read_text())
    assert {spec["rayVersion"] for spec in RAY_CLUSTERS} == {pinned}
    assert f" rayproject/ray:{pinned}-" in TEXT
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert set(re.findall(r"/tdsc:(\S+)", TEXT)) == {project["version"]}
    assert set(re.findall(r"'\.\[(\w+)\]'", TEXT)) <= set(project["optional-dependencies"])


def test_the_training_job_names_a_config_that_loads():
    options = parsed(shlex.split(KUBERNETES["RayJob"]["spec"]["entrypoint"]))
    assert load_config(TrainConfig, ROOT / options["config"], options["overrides"]).data.train
    assert options["output"].startswith("s3://")


def test_the_schedule_passes_a_watchlist_and_a_zone_and_never_overlaps():
    [container] = SUBMITTER["spec"]["containers"]
    name = KUBERNETES["RayCluster"]["metadata"]["name"]
    assert container["args"][0] == "timeout"
    options = parsed(container["args"][2:])
    assert Watchlist.parse((ROOT / options["targets"]).read_bytes(), "").targets
    assert ZoneInfo(options["timezone"]) == ZoneInfo(KUBERNETES["CronJob"]["spec"]["timeZone"])
    assert KUBERNETES["CronJob"]["spec"]["concurrencyPolicy"] == "Forbid"
    assert f"--address=http://{name}-head-svc:8265" in container["command"]
    assert "--no-wait" not in container["command"]
    assert container["env"][-1]["valueFrom"]["secretKeyRef"]["name"] == name


def test_no_secret_and_no_open_port():
    assert not re.search(r"AKIA|SECRET_ACCESS|0\.0\.0\.0|LoadBalancer|NodePort|IpPermissions", TEXT)
    assert "--dashboard-host=127.0.0.1" in AWS["head_start_ray_commands"][-1]
    guarded = KUBERNETES["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"]
    for spec in RAY_CLUSTERS:
        assert spec["authOptions"] == {"mode": "token"}
        for group in (spec["headGroupSpec"], *spec["workerGroupSpecs"]):
            assert group["template"]["metadata"]["labels"] == guarded
    assert SUBMITTER["metadata"]["labels"] == guarded
