"""One product on OpenBLAS and on oneDNN, whichever is faster: products LOOP nn|tn MxNxK."""

import ctypes
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.linalg  # noqa: F401 (loads SciPy's OpenBLAS)
import threadpoolctl

from .common import Array, cpu_seconds, emit


def libraries(loop: ctypes.CDLL) -> Iterator[tuple[str, Any]]:
    for found in threadpoolctl.threadpool_info():
        # NumPy's own copy has 64-bit arguments.
        if found["internal_api"] == "openblas" and "64_" not in found["filepath"]:
            library = ctypes.CDLL(found["filepath"])
            sgemm = getattr(library, "scipy_cblas_sgemm", None) or library.cblas_sgemm
            yield (
                f"OpenBLAS {found['version']}, {found['architecture']}",
                partial(loop.repeat_cblas, sgemm),
            )
    for path in sorted(Path(sys.prefix, "lib").glob("libdnnl.so.*.*")):
        yield (
            f"oneDNN {path.name.removeprefix('libdnnl.so.')}",
            partial(loop.repeat_dnnl, ctypes.CDLL(str(path)).dnnl_sgemm),
        )


def aligned_normals(rows: int, columns: int) -> Array:
    """On a cache line, as ours are."""
    spare = np.random.default_rng(rows).standard_normal(rows * columns + 16, dtype=np.float32)
    first = -spare.ctypes.data % 64 // 4
    return spare[first : first + rows * columns].reshape(rows, columns)


def main(loop: str, layout: str, shape: str) -> None:
    m, n, k = map(int, shape.split("x"))
    transposed = layout == "tn"
    a = aligned_normals(k, m) if transposed else aligned_normals(m, k)
    b, c = aligned_normals(k, n), aligned_normals(m, n)
    operands = [int(transposed), m, n, k, *(ctypes.c_void_p(x.ctypes.data) for x in (a, b, c))]
    count = int(1e10 / (m * n * k))
    times = {}
    for name, repeat in libraries(ctypes.CDLL(loop)):
        c.fill(0)
        repeat(10, *operands)
        np.testing.assert_allclose(c, (a.T if transposed else a) @ b, atol=1e-3)
        times[name] = cpu_seconds(partial(repeat, count, *operands)) / count
    best = min(times, key=times.__getitem__)
    emit(times[best], f"{best} (of {'; '.join(times)})")


if __name__ == "__main__":
    main(*sys.argv[1:])
