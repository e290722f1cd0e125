"""The scripts by which another repository gates its own learner."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from programs import BIN, ROOT, load, run

pytestmark = pytest.mark.skipif(not shutil.which("valgrind"), reason="needs valgrind")

# It predicts the commoner class so far, after some idle work.
LEARNER = """
$1 == "learn" { seen[$2]++ }
$1 == "predict" || $1 == "test" {
  for (i = 0; i < WORK; i++) idle += i
  print (seen[1] BETTER seen[0]) ? 1 : 0
  fflush()
}
"""


def write_learner(work, better=">"):
    Path("learner.awk").write_text(LEARNER.replace("WORK", str(work)).replace("BETTER", better))


def check_learner(status, base="HEAD"):
    # mawk reads a pipe line by line only when told to.
    awk = "mawk -W interactive" if shutil.which("mawk") else "awk"
    command = f"beliefflow-lr --seeds 1 --method external --external '{awk} -f learner.awk'"
    path = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    words = [ROOT / "scripts" / "check-learner", base, "--run", command]
    return run(sys.executable, *words, status=status, env=path).stdout.replace("\\", "")


def test_a_learner_is_gated_on_quality_and_instructions():
    write_learner(work=1000)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "learner.awk"], ["commit", "--no-gpg-sign", "-m", "Start"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    assert "| learner | instructions |" in check_learner(status=0)
    write_learner(work=1100, better="<")
    worse = check_learner(status=1).split("<details>")[0]
    assert "| learner | instructions |" in worse
    assert "| online_error |" in worse
    check_learner(status=2, base="no-such-commit")


@pytest.mark.skipif(not (BIN / "beliefbench-micro").exists(), reason="needs the microbenchmarks")
def test_each_benchmark_is_counted_apart_and_repeatably():
    cases = run("beliefbench-micro", "--benchmark_list_tests").stdout.split()[:3]
    command = [BIN / "beliefbench-micro", f"--benchmark_filter=^({'|'.join(cases)})$"]
    for output in ("a.json", "b.json"):
        words = ["--benchmarks", "--output", output, "--", *command]
        run(sys.executable, ROOT / "scripts" / "count-instructions", *words)
    counts = {entry["name"]: entry["instructions"] for entry in load("a.json")["benchmarks"]}
    assert list(counts) == cases
    assert len(set(counts.values())) == 3
    run("beliefbench", "compare", "a.json", "b.json", "--threshold", "instructions=0.5%")
