"""Wide data, and limits on memory."""

import random
import resource
from pathlib import Path

import pytest
from programs import load, mean, refusal, report_of, result, run, stable


def write_sparse(path, rows, features, first_wide_row=0):
    """Feature 1 tells the class. The others are noise, among the first ten until a given row."""
    draw = random.Random(0)
    with open(path, "w") as file:
        for row in range(rows):
            last = features if row >= first_wide_row else 10
            noise = sorted({*draw.sample(range(2, last), 5), *([last] if row % 50 == 0 else [])})
            print(row % 2, f"1:{2 * (row % 2) - 1}", *(f"{i}:1" for i in noise), file=file)


def within(mebibytes):
    limit = mebibytes << 20
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit))}


def test_wide_data_gets_a_diagonal_covariance_unless_a_method_is_named():
    write_sparse("wide.svm", 1000, 20_000)
    done = run("beliefflow-lr", "--data", "wide.svm", "--quiet", "--json", "r.json")
    assert "warning: arow on wide" in done.stderr
    assert "covariance=diagonal" in done.stdout
    named = report_of("beliefflow-lr", "--data", "wide.svm", "--method", "arow-diag")
    for metric in ("online_log_loss", "test_error"):
        assert mean(load("r.json"), "arow", metric) == mean(named, "arow-diag", metric)
    message = refusal("beliefflow-lr", "--data", "wide.svm", "--method", "arow", **within(600))
    assert "needs 3.0 GiB" in message
    assert "--covariance diagonal" in message


def test_narrow_data_keeps_the_full_covariance():
    named = report_of("beliefflow-lr", "--method", "arow")
    default = report_of("beliefflow-lr")
    assert result(default, "arow")["options"]["covariance"] == "full"
    assert stable(result(default, "arow")["runs"]) == stable(result(named, "arow")["runs"])


def test_a_long_run_says_so_before_it_starts():
    write_sparse("wide.svm", 5000, 3000)
    words = ["--data", "wide.svm", "--method", "laplace", "--quiet", "--shard", "9/9"]
    assert "is expected to take about" in run("beliefflow-lr", *words).stderr


def test_the_linear_bandit_learns_with_a_diagonal_covariance():
    write_sparse("wide.svm", 1000, 20_000)
    words = ["--data", "wide.svm", "--method", "linear", "--covariance", "auto"]
    report = report_of("bll-bandit", *words, "--task", "multiclass,pool", "--explore", "thompson")
    for entry in report["results"][:2]:
        assert entry["options"]["covariance"] == "diagonal"
        assert entry["metrics"]["regret_vs_uniform"]["mean"] < 0.25


@pytest.mark.parametrize("split", ["shuffle", "none"])
def test_runs_that_do_not_fit_together_take_turns(split):
    write_sparse("wide.svm", 10, 6000)  # A covariance takes 275 MiB.
    words = ["--data", "wide.svm", "--method", "laplace", "--prior-std", "1", "--split", split]
    report = report_of("beliefflow-lr", *words, "--threads", 2, **within(600))
    assert [entry["status"] for entry in result(report, "laplace")["runs"]] == ["ok"] * 3


def test_a_file_that_grows_wide_is_read_again_with_a_diagonal_covariance():
    write_sparse("late.svm", 100_000, 30_000, first_wide_row=99_000)
    words = ["--split", "none", "--seeds", 1]
    report = report_of("beliefflow-lr", "--data", "late.svm", *words)
    assert result(report, "arow")["options"]["covariance"] == "diagonal"
    assert result(report, "arow")["runs"][0]["rounds"] == 100_000
    text = Path("late.svm").read_text()
    message = refusal("beliefflow-lr", "--data", "-", *words, input=text, **within(600))
    assert "--covariance diagonal" in message


def test_a_network_too_large_for_memory_is_refused():
    assert "smaller --hidden" in refusal("bll-bandit", "--hidden", 1_000_000)
