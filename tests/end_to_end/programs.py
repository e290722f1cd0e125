"""Running the executables and reading their reports."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BELIEFBENCH_BUILD", ROOT / "build")).resolve()
BIN = BUILD / "bin"
FIXTURES = ROOT / "tests" / "fixtures"
RUNNERS = ["beliefflow-lr", "beliefflow-mlp", "bll-bandit"]


def run(program, *arguments, status=0, timeout=600, **options):
    """Runs a program of the build, or one given by its whole path, and checks its exit status."""
    words = [str(word) for word in (BIN / program, *arguments)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=timeout, **options)
    assert done.returncode == status, f"{words}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    return done


def refusal(program, *arguments, **options):
    """The message of a command that must exit with 2 and print no result."""
    done = run(program, *arguments, status=2, **options)
    assert done.stdout == ""
    return done.stderr


def strict_json(text):
    def reject(word):
        raise AssertionError(f"{word} is not JSON")

    return json.loads(text, parse_constant=reject)


def report_of(program, *arguments, **options):
    return strict_json(run(program, *arguments, "--json", "-", **options).stdout)


def load(path):
    return strict_json(Path(path).read_text(encoding="utf-8"))


def save(path, document):
    Path(path).write_text(json.dumps(document), encoding="utf-8")
    return path


def result(report, method, dataset=None):
    """The one result of a method."""
    (found,) = (
        entry
        for entry in report["results"]
        if entry["method"] == method and dataset in (None, entry["dataset"])
    )
    return found


def mean(report, method, metric, dataset=None):
    return result(report, method, dataset)["metrics"][metric]["mean"]


def stable(document):
    """Without what may differ between identical runs."""
    if isinstance(document, dict):
        varying = ("timing", "environment")
        return {key: stable(value) for key, value in document.items() if key not in varying}
    return [stable(item) for item in document] if isinstance(document, list) else document
