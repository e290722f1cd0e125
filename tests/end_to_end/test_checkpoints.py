"""What a checkpoint folder holds, and who may use it."""

import fcntl
import re
import shutil
from pathlib import Path

import jsonschema
import pytest
from programs import FIXTURES, ROOT, load, refusal, report_of, run, stable


def shown(folder, *words):
    run("beliefbench", "report", folder, *words, "--output", "shown.json")
    jsonschema.validate(load("shown.json"), load(ROOT / "docs" / "report.schema.json"))
    return load("shown.json")


def by_method(report):
    return {entry["method"]: stable(entry) for entry in report["results"]}


def test_the_finished_runs_of_a_folder_are_its_report():
    whole = report_of("beliefflow-lr", "--checkpoint", "saved")
    report = shown("saved")
    assert by_method(report) == by_method(whole)
    assert report["datasets"] == whole["datasets"]
    Path("empty").mkdir()
    assert "no finished run" in refusal("beliefbench", "report", "empty")


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_of_a_checkpoint_opens(version):
    """Both hold the two seeds of one command, saved by the release of that version."""
    report = shown(FIXTURES / f"checkpoint-{version}", "--method", "sgd")
    (sgd,) = report["results"]
    assert (sgd["dataset"], sgd["options"]["hidden"]) == ("digits", "20")
    assert sgd["options"]["learning-rate"] == 0.05
    assert [(entry["seed"], entry["rounds"]) for entry in sgd["runs"]] == [(0, 30), (1, 30)]
    assert sgd["runs"][0]["metrics"]["online_error"] == pytest.approx(23 / 30)
    (digits,) = (entry for entry in report["datasets"] if entry["name"] == "digits")
    assert digits["stream"] == {"preset": "none", "limit": 30}


def test_a_run_of_unknown_origin_opens_too():
    (made_up,) = shown(FIXTURES / "checkpoint-1", "--method", "a made-up run")["results"]
    assert (made_up["runs"][0]["seed"], made_up["metrics"]["regret"]["mean"]) == (7, 0.25)


def test_another_builds_runs_are_not_mixed_in():
    shutil.copytree(FIXTURES / "checkpoint-1", "saved")
    words = "--method sgd --hidden 20 --learning-rate 0.05 --limit 30 --seeds 2 --checkpoint saved"
    notes = run("beliefflow-mlp", *words.split()).stderr
    assert "not using 5 saved runs" in notes
    assert "are done" not in notes


def test_another_instruction_sets_runs_are_not_mixed_in():
    targets = re.findall(
        r"[A-Z][A-Z0-9_]{2,}", refusal("beliefflow-lr", "--simd", "x").split(";")[1]
    )
    words = ["beliefflow-lr", "--method", "sgd", "--checkpoint", "saved", "--simd"]
    run(*words, targets[0])
    assert "are done" not in run(*words, targets[-1]).stderr
    assert "6 of 6 runs are done" in run(*words, targets[0]).stderr


def test_what_a_killed_run_left_is_removed_and_a_living_ones_is_not():
    Path("saved").mkdir()
    left = [Path("saved/0123.run.99999-0.partial"), Path("r.json.99999-0.partial")]
    kept = [
        Path("saved/4567.run.1-0.partial"),
        Path("other.json.9-0.partial"),
        Path("r.json.partial"),
    ]
    for path in left + kept:
        path.write_text("half")
    with kept[0].open() as living:
        fcntl.flock(living, fcntl.LOCK_EX)
        run("beliefflow-lr", "--seeds", 1, "--checkpoint", "saved", "--json", "r.json")
    assert sorted(Path().glob("**/*.partial")) == sorted(kept)
