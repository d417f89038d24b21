"""The default look as a careful pipeline programmer would write it on OpenCV.

usage: opencv_glow.py BEAUTY.exr MASK.exr OUT.exr
Needs an OpenCV with OpenEXR 3.4 (conda-forge's py-opencv). Prints the seconds
that each stage took, Python's start-up left out.
"""

import json
import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2


def glow(light: Any, strength: float = 0.5, size: float = 0.12, octaves: int = 6) -> Any:
    sigmas = [size * light.shape[0] / 2**k for k in range(octaves)]
    depths = [max(0, int(math.log2(sigma / 1.5))) for sigma in sigmas]
    pyramid = [light]
    for _ in range(depths[0]):
        pyramid.append(cv2.pyrDown(pyramid[-1], borderType=cv2.BORDER_REFLECT))
    total = None
    for depth in range(depths[0], -1, -1):
        level = pyramid[depth]
        if total is not None:
            total = cv2.pyrUp(total, dstsize=level.shape[1::-1])
        for sigma in (s for s, d in zip(sigmas, depths, strict=True) if d == depth):
            spent = 2 * (4**depth - 1) / 3  # variance that pyrDown and pyrUp add
            blurred = cv2.GaussianBlur(
                level, (0, 0), math.sqrt(sigma**2 - spent) / 2**depth, borderType=cv2.BORDER_REFLECT
            )
            blurred *= strength / octaves
            total = blurred if total is None else cv2.add(total, blurred, dst=total)
    return total


def main() -> None:
    start = time.perf_counter()
    with ThreadPoolExecutor(2) as pool:
        beauty, mask = pool.map(lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED), sys.argv[1:3])
    read = time.perf_counter()
    halo = glow(mask if mask.shape[2] == 3 else cv2.cvtColor(mask, cv2.COLOR_BGRA2BGR))
    if beauty.shape[2] == 4:
        halo = cv2.cvtColor(halo, cv2.COLOR_BGR2BGRA)
        halo[..., 3] = 0
    cv2.add(beauty, halo, dst=beauty)
    done = time.perf_counter()
    cv2.imwrite(sys.argv[3], beauty, [cv2.IMWRITE_EXR_TYPE, cv2.IMWRITE_EXR_TYPE_HALF])
    end = time.perf_counter()
    print(json.dumps({"read": read - start, "glow": done - read, "write": end - done, "total": end - start}))


if __name__ == "__main__":
    main()
