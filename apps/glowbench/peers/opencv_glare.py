"""Streaks or a kernel convolution, as a careful pipeline programmer would write them on OpenCV.

usage: opencv_glare.py streaks|kernel BEAUTY.exr MASK.exr KERNEL.exr OUT.exr
"""

import math
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2


def star(length: float, arms: int = 6, sigma: float = 0.75) -> Any:
    y, x = np.mgrid[-int(length) : int(length) + 1, -int(length) : int(length) + 1].astype(np.float32)
    kernel = np.zeros_like(x)
    for arm in range(arms):
        cos, sin = math.cos(2 * math.pi * arm / arms), math.sin(2 * math.pi * arm / arms)
        along, across = x * cos + y * sin, y * cos - x * sin
        kernel += np.exp(-((across / sigma) ** 2) / 2 - 5 * abs(along) / length) * (along >= 0)
    return kernel


def convolve(image: Any, kernel: Any, strength: float) -> Any:
    """filter2D takes a large kernel through the DFT, on one thread, so the channels are shared out."""
    kernel = kernel * (strength / kernel.sum())
    filtered = pool.map(
        lambda plane: cv2.filter2D(plane, -1, kernel, borderType=cv2.BORDER_REFLECT), cv2.split(image)
    )
    return cv2.merge(list(filtered))


def streaks(light: Any) -> Any:
    """At 540 lines, as glowtool draws them."""
    levels = [light]
    while levels[-1].shape[0] > 540:
        levels.append(cv2.pyrDown(levels[-1]))
    halo = convolve(levels.pop(), star(135), 0.15)
    for level in reversed(levels):
        halo = cv2.pyrUp(halo, dstsize=level.shape[1::-1])
    return halo


effect, *inputs, output = sys.argv[1:]
with ThreadPoolExecutor(3) as pool:
    beauty, mask, picture = pool.map(lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED), inputs)
    side = beauty.shape[0] // 2 | 1
    glare = streaks(mask) if effect == "streaks" else convolve(mask, cv2.resize(picture, (side, side)), 0.5)
glare = cv2.cvtColor(glare, cv2.COLOR_BGR2BGRA)
glare[..., 3] = 0
cv2.imwrite(output, cv2.add(beauty, glare, dst=beauty), [cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF])
