"""What every worker needs."""

import json
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any  # NumPy's, whose types are not installed where this is checked.


def load_arrays(path: str) -> tuple[Array, Array]:
    """Dense float32 rows, and classes from 0."""
    with np.load(path) as stored:
        return stored["rows"], stored["labels"]


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def emit(seconds: float, form: str = "", **quality: float) -> None:
    print(json.dumps({"seconds": seconds, "form": form, "quality": quality}))
