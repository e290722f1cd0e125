"""Error and regret on the real data sets, with the default seeds."""

import pytest
from programs import mean, report_of, result

TABLES = ["mushroom", "covtype", "ijcnn", "eeg", "a9a"]


def percent(report, method, dataset):
    return [100 * mean(report, method, name, dataset) for name in ("online_error", "test_error")]


def test_default_linear_learners_need_no_tuning(data_dir):
    methods = ["bflo", "arow", "laplace"]
    words = ["--data", ",".join(TABLES), "--method", ",".join(methods), "--data-dir", data_dir]
    report = report_of("beliefflow-lr", *words)
    most_for_bflo = [(2.0, 0.6), (26.0, 24.8), (8.5, 8.1), (40.5, 39.5), (16.8, 16.0)]
    most_for_best = [(0.5, 0.2), (24.8, 24.5), (8.2, 7.9), (37.5, 37.5), (15.6, 15.6)]
    for dataset, bflo, best in zip(TABLES, most_for_bflo, most_for_best, strict=True):
        errors = [percent(report, method, dataset) for method in methods]
        for kind in (0, 1):
            assert errors[0][kind] <= bflo[kind], dataset
            assert min(error[kind] for error in errors) <= best[kind], dataset
    assert percent(report, "arow", "a9a")[0] <= 15.7


# Online errors of a plain scalar implementation of the slides' protocol, itself from 10 seeds.
@pytest.mark.parametrize(
    ("dataset", "seeds", "expected"),
    [
        # SGD's random start moves one seed by 2 to 3 points on these two.
        ("mushroom", 200, {"arow": 0.4, "sgd": 13.1, "bflo": 20.5}),
        ("eeg", 50, {"arow": 43.2, "sgd": 47.1, "bflo": 48.3}),
        ("covtype", 3, {"arow": 22.0, "sgd": 28.8, "bflo": 29.6}),
        ("ijcnn", 10, {"arow": 8.5, "sgd": 10.6, "bflo": 10.9}),
        ("a9a", 10, {"arow": 15.3, "sgd": 18.5, "bflo": 20.0}),
    ],
)
def test_the_preset_matches_a_plain_implementation(data_dir, dataset, seeds, expected):
    words = ["--data", dataset, "--method", ",".join(expected), "--data-dir", data_dir]
    report = report_of("beliefflow-lr", *words, "--preset", "paper", "--seeds", seeds)
    for method, online in expected.items():
        assert percent(report, method, dataset)[0] == pytest.approx(online, abs=1.5), method
    if dataset == "covtype":
        for method, published in {"arow": 37.18, "sgd": 37.45, "bflo": 37.03}.items():
            assert percent(report, method, dataset)[1] == pytest.approx(published, abs=1.5)


@pytest.mark.parametrize("non_expansive", ["true", "false"])
def test_the_full_flow_stays_positive_definite_over_covtype(data_dir, non_expansive):
    """Each round solves with the Cholesky factor, so a zero pivot would end the run as diverged."""
    words = ["--data", "covtype", "--method", "bflo", "--flow", "full", "--preset", "paper"]
    words += ["--non-expansive", non_expansive, "--split", "none", "--seeds", 1]
    (run,) = result(report_of("beliefflow-lr", *words, "--data-dir", data_dir), "bflo")["runs"]
    assert (run["status"], run["rounds"]) == ("ok", 581_012)
    assert min(run["curve"]["mean_spread"]) > 0


def test_the_network_learns_mnist_in_one_pass(data_dir):
    words = ["--data", "mnist", "--method", "sgd,bflo", "--seeds", 1, "--data-dir", data_dir]
    report = report_of("beliefflow-mlp", *words)
    assert mean(report, "sgd", "test_error") <= 0.05
    assert mean(report, "bflo", "test_error") <= 0.045


@pytest.mark.parametrize(
    ("dataset", "seeds", "marginalize", "adaptive"),
    [("mushroom", 3, 0.006, 0.006), ("shuttle", 1, 0.015, 0.01), ("mnist", 1, 0.085, 0.068)],
)
def test_bandit_regret(data_dir, dataset, seeds, marginalize, adaptive):
    words = ["--data", dataset, "--method", "marginalize,adaptive", "--seeds", seeds]
    report = report_of("bll-bandit", *words, "--data-dir", data_dir)
    assert mean(report, "marginalize", "regret") <= marginalize
    assert mean(report, "adaptive", "regret") <= adaptive


def test_the_paraphrase_stream_is_learnt(data_dir):
    words = ["--data", "quora-msr", "--method", "marginalize", "--encoder", "mlp", "--seeds", 1]
    report = report_of("bll-bandit", *words, "--data-dir", data_dir)
    assert mean(report, "marginalize", "regret") <= 0.3
    assert mean(report, "marginalize", "test_accuracy_quora") >= 0.68
    assert mean(report, "marginalize", "test_accuracy_msr") >= 0.68
