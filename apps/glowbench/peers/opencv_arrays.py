"""The default look on arrays in memory, each in the quickest way that we found on OpenCV 5."""

from typing import Any

import cv2
import numpy as np

from .opencv_glow import glow

_CODES = np.linspace(0, 1, 256)
TO_LIGHT = np.where(_CODES <= 0.04045, _CODES / 12.92, ((_CODES + 0.055) / 1.055) ** 2.4).astype(np.float32)
_LIGHT = np.linspace(0, 1, 65536)
TO_CODES = np.rint(
    255 * np.where(_LIGHT <= 0.0031308, 12.92 * _LIGHT, 1.055 * _LIGHT ** (1 / 2.4) - 0.055)
).astype(np.uint8)
TO_WIDE_LIGHT = 65535 * TO_LIGHT


def float32_hwc(beauty: Any, light: Any) -> Any:
    halo = glow(light)
    return cv2.add(beauty, halo, dst=halo)


def float16_chw(beauty: Any, light: Any) -> Any:
    result = np.empty_like(beauty)
    for own, plane, target in zip(beauty, light, result, strict=True):
        cv2.add(own, glow(cv2.add(plane, 0, dtype=cv2.CV_32F)), dst=target, dtype=cv2.CV_16F)
    return result


def uint8_hwc(beauty: Any, light: Any) -> Any:
    """In linear light, by tables both ways, and without dither."""
    halo = glow(cv2.LUT(light, TO_WIDE_LIGHT))
    return cv2.LUT(cv2.add(cv2.LUT(beauty, TO_WIDE_LIGHT), halo, dtype=cv2.CV_16U), TO_CODES)
