"""The points that the speed benchmarks fit, and what those benchmarks share."""

import argparse
import time
from collections.abc import Callable
from typing import TypeVar

import numpy as np

NOISE = 0.05

_Result = TypeVar("_Result")
_BLOCK_CELLS = 2**16
_PATHS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "parabola": lambda t: t + 1j * t**2,
    "spiral": lambda t: (0.8 + t / 2) * np.exp(2j * np.pi * t),
    "loop": lambda t: (1 + 0.3 * np.cos(3 * np.pi * t)) * np.exp(1j * np.pi * t),
}


def points(
    shape: str, rows: int, columns: int, seed: int = 1, dtype: str = "float64"
) -> tuple[np.ndarray, np.ndarray]:
    """A plane curve at t uniform on [-1, 1], rotated into the columns, plus noise in each; and t.

    The rotation does not depend on the seed, so several calls can make the chunks of one array.
    """
    plane = np.linalg.qr(np.random.default_rng(0).normal(size=(columns, 2)))[0].T
    rng = np.random.default_rng(seed)
    x, t = np.empty((rows, columns), dtype), rng.uniform(-1, 1, rows)
    step = max(_BLOCK_CELLS // columns, 1)  # in blocks, so that the peak memory is the result's
    for start in range(0, rows, step):
        path = _PATHS[shape](t[start : start + step])[:, None]
        noise = rng.normal(0, NOISE, (len(path), columns))
        x[start : start + step] = path.real * plane[0] + path.imag * plane[1] + noise
    return x, t


def parabola(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    return points("parabola", rows, columns)


def best_of(
    repeats: int, work: Callable[[], _Result], clock: Callable[[], float] = time.perf_counter
) -> tuple[float, _Result]:
    """The least seconds that `work` took, and its last result."""
    seconds = []
    for _ in range(max(repeats, 1)):
        began = clock()
        result = work()
        seconds.append(clock() - began)
    return min(seconds), result


def count(text: str) -> int:
    """A positive whole number, which may be written as 1e6."""
    if (number := int(float(text))) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return number


def size(text: str) -> tuple[int, int]:
    """ROWSxCOLUMNS."""
    rows, columns = map(count, text.split("x"))
    if rows < 10 or columns < 2:
        raise argparse.ArgumentTypeError("a size is at least 10x2")
    return rows, columns


def parser_for(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
