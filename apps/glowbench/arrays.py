"""Time one way of glowing arrays in memory, each call making a new result, and print JSON.

usage: arrays.py SIZE FORM WHO
FORM is float32_hwc, float16_chw or uint8_hwc. WHO is glowtool, opencv, numpy for a + b, or import
for the time to import the module FORM.
"""

import importlib
import json
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray


def load(name: str, form: str) -> NDArray[Any]:
    pixels: NDArray[Any] = np.load(f"{name}.npy")
    if form == "uint8_hwc":
        return np.asarray(np.rint(255 * np.clip(pixels, 0, 1) ** np.float32(1 / 2.2)), np.uint8)
    return (
        np.ascontiguousarray(pixels.transpose(2, 0, 1))
        if form == "float16_chw"
        else pixels.astype(np.float32)
    )


def median_seconds(work: Callable[[], object]) -> float:
    laps: list[float] = []
    while len(laps) < 7 or sum(laps[2:]) < 0.4:
        start = time.perf_counter()
        work()
        laps.append(time.perf_counter() - start)
    return statistics.median(laps[2:])


def measure(size: str, form: str, who: str) -> float:
    if who == "import":
        start = time.perf_counter()
        importlib.import_module(form)
        return time.perf_counter() - start
    beauty, light = load(size, form), load(f"{size}-emission", form)
    if who == "opencv":
        function = getattr(importlib.import_module("peers.opencv_arrays"), form)
    else:
        function = np.add if who == "numpy" else importlib.import_module("glowtool").Glow()
    return median_seconds(lambda: function(beauty, light))


print(json.dumps({"seconds": measure(*sys.argv[1:])}))
