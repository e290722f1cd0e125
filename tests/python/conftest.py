"""The Python package of a build that has BELIEFBENCH_PYTHON on.

By hand: build/peers-venv/bin/python -m pytest tests/python.
"""

import os
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
PACKAGE = Path(os.environ.get("BELIEFBENCH_BUILD", TESTS.parent / "build")).resolve() / "python"
sys.path[:0] = [str(PACKAGE), str(TESTS / "end_to_end")]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
