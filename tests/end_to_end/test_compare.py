"""beliefbench compare, the regression gate."""

import copy
import json
import math
import re
from pathlib import Path

import pytest
from programs import FIXTURES, load, report_of, result, run, save


@pytest.fixture(scope="module")
def original():
    return report_of("beliefflow-lr")


@pytest.fixture
def pair(original):
    return copy.deepcopy(original), copy.deepcopy(original)


def compare(base, head, *words, status):
    files = save("base.json", base), save("head.json", head)
    done = run("beliefbench", "compare", *files, *words, status=status)
    return (done.stdout + done.stderr).replace("\\", "")


def change(report, method, metric, how):
    entry = result(report, method)
    entry["metrics"][metric]["mean"] = how(entry["metrics"][metric]["mean"])
    for one in entry["runs"]:
        one["metrics"][metric] = how(one["metrics"][metric])


def stretch(report, factors):
    for entry in report["results"]:
        for one, factor in zip(entry["runs"], factors, strict=True):
            one["timing"] = {name: seconds * factor for name, seconds in one["timing"].items()}
    return report


def benchmarks(times, **fields):
    entry = {"name": "gemm", "run_name": "gemm", "run_type": "iteration", "time_unit": "ns"}
    entries = [{**entry, "cpu_time": time, "real_time": time, **fields} for time in times]
    return {"context": {"num_cpus": 2, "mhz_per_cpu": 3000}, "benchmarks": entries}


def test_a_report_passes_against_itself(pair):
    assert "no regression" in compare(*pair, status=0)


def test_an_error_raised_by_two_points_fails_and_lowered_passes(pair):
    base, head = pair
    change(head, "bflo", "test_error", lambda error: error + 0.02)
    assert "| beliefflow-lr / breast-cancer / bflo | test_error |" in compare(base, head, status=1)
    assert "1 better" in compare(head, base, status=0)


def test_either_the_mean_or_the_runs_alone_can_fail(pair):
    base, head = pair
    result(head, "sgd")["metrics"]["online_error"]["mean"] += 0.02
    compare(base, head, status=1)
    head = copy.deepcopy(base)
    result(head, "sgd")["runs"][0]["metrics"]["online_error"] += 0.02
    compare(base, head, status=1)


def test_accuracy_is_better_when_higher():
    base = report_of("bll-bandit", "--method", "linear", "--limit", 200)
    head = copy.deepcopy(base)
    change(head, "linear", "test_accuracy", lambda accuracy: accuracy - 0.02)
    compare(base, head, status=1)
    compare(head, base, status=0)


def test_what_vanishes_fails_and_what_is_new_passes(pair):
    base, head = pair
    head["results"].remove(result(head, "sgd"))
    assert "vanished" in compare(base, head, status=1)
    assert "sgd is new" in compare(head, base, status=0)
    head = copy.deepcopy(base)
    for holder in [result(head, "sgd"), *result(head, "sgd")["runs"]]:
        del holder["metrics"]["test_log_loss"]
    assert "vanished" in compare(base, head, status=1)


def test_a_failed_run_fails(pair):
    base, head = pair
    result(head, "sgd")["runs"][2].update(status="diverged", error="too large", metrics={})
    assert "seed 2 diverged" in compare(base, head, status=1)
    compare(base, report_of("beliefflow-lr"), "--threshold", "time=off", status=0)


def test_doubled_times_fail_unless_the_processor_differs(pair):
    base, head = pair
    assert "+100.0%" in compare(base, stretch(head, [2, 2, 2]), status=1)
    head["environment"]["cpu"] = "another"
    assert "Times were not judged" in compare(base, head, status=0)


@pytest.mark.parametrize(
    ("factors", "status"), [([1.2, 1.21, 1.19], 1), ([1.05] * 3, 0), ([0.9, 1.2, 1.7], 0)]
)
def test_a_slowdown_must_pass_both_threshold_and_noise(factors, status):
    base = load(FIXTURES / "report-1.json")
    compare(base, stretch(copy.deepcopy(base), factors), status=status)


def test_thresholds_are_per_metric_from_flags_or_a_file(pair):
    base, head = pair
    change(head, "bflo", "test_error", lambda error: error + 0.02)
    for rule, status in [
        ("test_error=0.021", 0),
        ("test_error=0.019", 1),
        ("online_error=1", 1),
        ("*_error=off", 0),
        ("*bflo:test_error=1", 0),
        ("*sgd:test_error=1", 1),
        ("test_error=1%", 1),
        ("test_error=1000%", 0),
        ("test_error", 2),
        ("test_error=-1", 2),
        ("time=10", 2),
    ]:
        compare(base, head, "--threshold", rule, status=status)
    from_file = ["--thresholds", FIXTURES / "thresholds-1.json"]
    compare(base, head, *from_file, status=0)
    compare(base, head, *from_file, "--threshold", "test_error=0", status=1)
    assert "matches nothing" in compare(base, base, "--threshold", "tset_error=1", status=0)


def test_a_baseline_of_zero(pair):
    base, head = pair
    change(base, "arow", "test_error", lambda _: 0)
    change(head, "arow", "test_error", lambda _: 0.001)
    compare(base, base, "--threshold", "test_error=5%", status=0)
    said = compare(base, head, "--threshold", "test_error=5%", status=1)
    assert "| 0 | 0.001 | +0.001 |" in said


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("beliefflow-lr --data digits", "in common"),
        ("beliefflow-mlp --data breast-cancer --method sgd --hidden 4", "in common"),
        ("beliefflow-lr --limit 100", "different --limit"),
        ("beliefflow-lr --seed 1", "other seeds"),
    ],
)
def test_unlike_reports_cannot_be_compared(original, words, message):
    assert message in compare(original, report_of(*words.split()), status=2)


def test_other_data_under_the_same_name_cannot_be_compared(pair):
    base, head = pair
    head["datasets"][0]["sha256"] = ["0" * 64]
    assert "different data" in compare(base, head, status=2)


def test_a_changed_default_is_judged_by_its_results(original):
    head = report_of("beliefflow-lr", "--learning-rate", 1e-6)
    said = compare(original, head, status=1)
    assert "another learning-rate" in said
    assert "vanished" not in said


def test_google_benchmark_files(original):
    base = benchmarks([100, 101, 99, 100, 102])
    compare(base, base, status=0)
    compare(base, benchmarks([120, 122, 119, 60, 121]), status=1)
    compare(base, benchmarks([100, 101, 900, 100, 102]), status=0)
    compare(benchmarks([100]), benchmarks([1000]), status=1)
    median = {"run_type": "aggregate", "aggregate_name": "median"}
    compare(benchmarks([100], **median), benchmarks([200], **median), status=1)
    assert "vanished" in compare(base, benchmarks([100], run_name="other"), status=1)
    assert "oops" in compare(
        base, benchmarks([0], error_occurred=True, error_message="oops"), status=1
    )
    assert "then in us" in compare(base, benchmarks([0.1] * 5, time_unit="us"), status=2)
    compare(base, original, status=2)


def test_turns_cancel_a_machine_whose_speed_drifts():
    for side, factor in (("base", 1), ("same", 1.01), ("slow", 1.2)):
        Path(side).mkdir()
        for turn, time in enumerate([100, 210, 130, 300, 90, 170]):
            save(f"{side}/{turn}.json", benchmarks([time * factor + turn % 2]))
    run("beliefbench", "compare", "base", "same")
    run("beliefbench", "compare", "base", "slow", status=1)


def test_a_counter_that_is_not_finite_is_left_out():
    odd = {"rate": math.nan, "most": math.inf, "least": -math.inf, "instructions": math.nan}
    base, head = (benchmarks([time], run_name='a "NaN" b', **odd) for time in (100, 200))
    assert "-Infinity" in json.dumps(base)
    assert '| a "NaN" b | time |' in compare(base, head, status=1)


def test_a_gate_that_compared_nothing_does_not_pass():
    base = benchmarks([100] * 3)
    assert "64 cores" in compare(base, {**base, "context": {"num_cpus": 64}}, status=2)
    assert "is 0" in compare(benchmarks([0]), benchmarks([0]), status=2)
    assert "is 0" in compare(base, benchmarks([0] * 3), status=2)
    assert "off" in compare(base, base, "--threshold", "time=off", status=2)


def test_namesake_benchmarks_are_judged_apart():
    def twins(first, times):
        one = benchmarks([100] * 9, family_index=first)
        one["benchmarks"] += benchmarks(times, family_index=first + 1)["benchmarks"]
        return one

    assert "| gemm #2 | time |" in compare(twins(0, [50]), twins(0, [100]), status=1)
    compare(twins(0, [50]), twins(5, [50]), status=0)


@pytest.mark.parametrize(("amount", "status"), [(3e-8, 0), (1e-5, 1)])
def test_rounding_is_no_regression(pair, amount, status):
    base, head = pair
    change(head, "bflo", "test_log_loss", lambda loss: loss + amount)
    compare(base, head, status=status)


def test_times_get_a_fitting_unit():
    base, head = (benchmarks([time], time_unit="ms") for time in (0.0004, 0.0008))
    assert "| 400.0 ns | 800.0 ns | +100.0%" in compare(base, head, status=1)
    assert "| 2.500 s | 5.000 s |" in compare(benchmarks([2.5e9]), benchmarks([5e9]), status=1)


def test_the_change_agrees_with_the_times_beside_it():
    # The median falls, although most pairs rise.
    said = compare(
        benchmarks([10, 20, 100, 200, 300]), benchmarks([13, 26, 90, 260, 390]), status=1
    )
    base, head, percent = re.search(r"([\d.]+) ns \| ([\d.]+) ns \| ([-+\d.]+)%", said).groups()
    assert 100 * (float(head) / float(base) - 1) == pytest.approx(float(percent), abs=0.1)


def test_instructions_have_their_own_threshold_on_any_host():
    base = benchmarks([100], instructions=1000)
    head = {**benchmarks([100], instructions=1050), "context": {"num_cpus": 64}}
    assert "| 1000 | 1050 | +5.00% |" in compare(base, head, status=1)
    compare(base, head, "--threshold", "*=off", status=1)
    compare(base, head, "--threshold", "instructions=6%", status=0)
    compare(base, head, "--threshold", "instructions=60", status=2)
    compare(base, benchmarks([100], instructions=1010), status=0)


def test_each_metric_is_gated_in_its_own_direction(pair):
    base, head = pair
    for metric, rise_status, fall_status in [
        ("test_auc_averaged_dev", 0, 1),
        ("reward_dr", 0, 1),
        ("test_error_accuracy", 1, 0),  # A test set called "accuracy".
        ("effective_sample_size", 0, 0),
        ("my_accuracy", 0, 1),
        ("my_loss", 1, 0),
    ]:
        low, high = copy.deepcopy(base), copy.deepcopy(head)
        for report, value in ((low, 0.5), (high, 0.6)):
            for one in result(report, "sgd")["runs"]:
                one["metrics"][metric] = value
        compare(low, high, status=rise_status)
        compare(high, low, status=fall_status)
