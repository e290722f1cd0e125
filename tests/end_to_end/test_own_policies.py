"""A user's own policy on logs, and late feedback for every kind of method."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest
from made_up_logs import COLUMNS, Log, on_log
from programs import BUILD, ROOT, RUNNERS, mean, refusal, report_of, result, run

EXAMPLES = ROOT / "docs/examples"
SOFTMAX = shlex.join([sys.executable, str(EXAMPLES / "softmax_policy.py"), "0.1"])


def transcript(program, answer, *options):
    """What a program with a fixed answer is sent, without the two opening lines."""
    loop = f"while read v r; do case $v in choose|predict|test) echo {answer};; esac; done"
    words = ["--method", "external", "--seeds", 1, "--external", f"tee sent.txt | {loop}"]
    run(program, "--data", "breast-cancer", *words, *options)
    return [line.split() for line in Path("sent.txt").read_text().splitlines()[2:]]


@pytest.mark.parametrize(("delay", "batch"), [(3, 1), (0, 4), (2, 3)])
def test_outcomes_arrive_when_they_are_due(delay, batch):
    options = ["--feedback-delay", delay, "--feedback-batch", batch, "--limit", 20]
    due = [max(0, played - delay) // batch * batch for played in range(20)]
    for program, question in (("bll-bandit", "choose"), ("beliefflow-lr", "test")):
        lines = transcript(program, "0.25 0.75", *options)
        asked = [i for i, line in enumerate(lines) if line[0] == question][:20]
        assert [sum(line[0] == "learn" for line in lines[:i]) for i in asked] == due
        if program == "bll-bandit":
            learnt = [line for line in lines if line[0] == "learn"]
            assert [line[4:] for line in learnt] == [lines[i][1:] for i in asked[: len(learnt)]]
            assert {(line[1], line[3]) for line in learnt} == {("0", "0.25"), ("1", "0.75")}


@pytest.mark.parametrize("program", RUNNERS)
def test_late_feedback_costs_built_in_methods(program):
    method, metric = ("linear", "regret") if program == "bll-bandit" else ("sgd", "online_error")
    words = ["--data", "digits", "--method", method, "--seeds", 1]

    def loss(*options):
        return mean(report_of(program, *words, *options), method, metric)

    prompt = loss()
    assert loss("--feedback-delay", 0, "--feedback-batch", 1) == prompt
    assert prompt < loss("--feedback-batch", 300) < loss("--feedback-delay", 1000)
    assert "--feedback-batch" in refusal(program, "--feedback-batch", 0)


def test_a_program_that_names_actions_gets_only_their_rewards():
    log = Log(rows=300)
    script = """import sys
asked = False
for line in sys.stdin:
    verb = line.split()[0]
    assert verb in ("start", "features", "choose", "test") or (verb == "reward" and asked)
    asked = verb == "choose"
    if verb in ("choose", "test"):
        print(2, flush=True)
"""
    command = shlex.join([sys.executable, "-c", script])
    report = on_log(log.table(), "--external", command, "--split", "none", method="external")
    ips = ((log.actions == 2) * log.rewards / log.propensities).mean()
    assert mean(report, "external", "reward_ips") == pytest.approx(ips)
    assert "answers with an action" in " ".join(result(report, "external")["runs"][0]["warnings"])


def test_the_python_example_learns_from_a_log():
    report = on_log(Log(rows=1500).table(), "--external", SOFTMAX, method="external")
    assert mean(report, "external", "test_reward_dr") > 0.5
    assert not result(report, "external")["runs"][0].get("warnings")


def test_the_cpp_example_learns_from_labels_and_from_a_log(tmp_path):
    if "-fsanitize" in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("a sanitized library needs a sanitized program")
    cmake = shutil.which("cmake")
    run(cmake, "--install", BUILD, "--prefix", tmp_path / "prefix")
    prefix = f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"
    run(cmake, "-S", EXAMPLES / "epsilon_greedy", "-B", "example", prefix)
    run(cmake, "--build", "example")
    program, name = tmp_path / "example/epsilon_greedy", "epsilon-greedy"
    for task in ("multiclass", "pool"):
        report = report_of(program, "--method", name, "--data", "breast-cancer", "--task", task)
        assert mean(report, name, "test_accuracy") > 0.8
    words = ["--method", name, "--data", Log().table(), *COLUMNS]
    assert mean(report_of(program, *words), name, "test_reward_dr") > 0.5
    # A policy that always explores is the uniform one.
    report = report_of(program, *words, "--exploration", 1)
    assert mean(report, name, "reward_dr") == pytest.approx(mean(report, "uniform", "reward_dr"))
