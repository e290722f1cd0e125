"""Installing with pip. Each test compiles the whole library."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from programs import ROOT, RUNNERS, run

pytestmark = pytest.mark.skipif(
    not os.environ.get("BELIEFBENCH_SLOW"), reason="slow: set BELIEFBENCH_SLOW=1"
)

USE = f"""
import beliefbench
assert "site-packages" in beliefbench.__file__
for tool in {RUNNERS}:
    assert set(beliefbench.run(tool, seeds=1, limit=200).to_frame()["status"]) == {{"ok"}}
assert beliefbench.Classifier().fit([[0], [1]] * 50, [0, 1] * 50).predict([[1]]) == [1]
"""


def install_and_use(source):
    subprocess.run([sys.executable, "-m", "venv", "fresh"], check=True)
    programs = Path("fresh/bin").resolve()
    run(programs / "pip", "install", source, timeout=3600)
    run(programs / "python", "-c", USE)
    for tool in RUNNERS:
        run(programs / tool, "--seeds", 1, "--limit", 200, "--json", "report.json")
        run(programs / "beliefbench", "report", "report.json")


def test_the_wheel_brings_its_libraries(tmp_path):
    run(ROOT / "scripts/build-wheel", tmp_path / "wheels", timeout=3600)
    (wheel,) = Path("wheels").glob("*manylinux*.whl")
    install_and_use(wheel)
    (core,) = Path("fresh").glob("lib/*/site-packages/beliefbench/_core*.so")
    (runner,) = Path("fresh").glob("lib/*/site-packages/beliefbench.scripts/bll-bandit")
    for binary in (core, runner):
        lines = run("/usr/bin/ldd", binary).stdout.splitlines()
        for library in ("libfmt", "libicuuc", "libarchive", "libcrypto", "libhwy", "libgomp"):
            assert all("beliefbench.libs" in line for line in lines if library in line), lines
        assert any("beliefbench.libs" in line for line in lines)


def test_pip_installs_from_git():
    install_and_use(f"git+{ROOT.as_uri()}")
