"""What is wrong raises an exception that names it, and leaves `out` as it was."""

import contextlib
import re
from pathlib import Path

import glowtool
import numpy as np
import pytest
from glowtool._settings import USABLE_FIELDS
from helpers import scene, write_exr

BEAUTY, LIGHT = scene(200, 64)
# Wrong only in their last rows, or their last image, which are written last.
LATE_HOLDOUT = np.pad(np.full((1, 64), 9, "float32"), ((199, 0), (0, 0)))
NUMBERS = np.stack([np.full((200, 64), number) for number in (1, 1, 1, 1, 1, 2)])


@pytest.mark.parametrize(
    ("arguments", "kind", "cause"),
    [
        ({"beauty": [[1.0]]}, TypeError, "beauty: a list"),
        ({"beauty": None}, TypeError, "beauty: a NoneType"),
        ({"beauty": "a.exr"}, TypeError, "beauty: a str"),
        ({"beauty": BEAUTY.astype("int32")}, TypeError, "beauty: its type int32"),
        ({"beauty": BEAUTY.astype("complex64")}, TypeError, "beauty: its type complex64"),
        ({"beauty": BEAUTY.astype(object)}, TypeError, "beauty: "),
        ({"beauty": BEAUTY[0, 0]}, ValueError, r"beauty: its shape \(3,\)"),
        ({"beauty": BEAUTY[:0]}, ValueError, "beauty: .* holds no pixels"),
        ({"beauty": np.zeros((9, 9, 5), "float32")}, ValueError, "beauty: .*1 to 4 channels"),
        (
            {"beauty": np.zeros((1, 70_000, 3), "uint8"), "mask": None, "out": None},
            ValueError,
            "beauty is .*65536",
        ),
        ({"mask": LIGHT[1:]}, ValueError, "mask: .*200 × 64"),
        ({"mask": np.stack([LIGHT, LIGHT])}, ValueError, "mask: its shape"),
        ({"mask": NUMBERS[0]}, TypeError, "mask: its type int64"),
        ({"out": BEAUTY[:, 1:].copy()}, ValueError, "out: its shape"),
        ({"out": BEAUTY.astype("int8")}, TypeError, "out: its type"),
        ({"out": np.broadcast_to(BEAUTY, BEAUTY.shape)}, ValueError, "out: is read-only"),
        ({"out": np.broadcast_to(BEAUTY.astype(">f4"), BEAUTY.shape)}, ValueError, "out: is read-only"),
        (
            {"out": np.lib.stride_tricks.as_strided(BEAUTY.copy(), strides=(0, 12, 4))},
            ValueError,
            "out: .*overlap",
        ),
        ({"pad": 3}, ValueError, "out: .*206 × 70"),
        ({"protect": LATE_HOLDOUT}, ValueError, "protect reaches 9"),
        ({"beauty": np.stack([BEAUTY] * 6), "mask": NUMBERS, "id": 1}, ValueError, "mask: has no object"),
        ({"depth_range": (1, 2)}, ValueError, "needs depth"),
        ({"layout": "CHW"}, ValueError, "beauty: .*layout CHW"),
        ({"layout": "XYZ"}, ValueError, "layout: 'XYZ'"),
        ({"layout": 3}, TypeError, "layout"),
        ({"frame": 1.5}, TypeError, "frame"),
        ({"frame": 2**40}, ValueError, "frame"),
        ({"strength": "1:0,9:1"}, ValueError, "needs a frame"),
        ({"strenght": 1}, TypeError, "did you mean 'strength'"),
        ({"strength": -1}, ValueError, "strength: '-1'"),
        ({"strength": float("nan")}, ValueError, "strength"),
        ({"strength": True}, TypeError, "strength"),
        ({"strength": {}}, TypeError, "strength"),
        ({"glow_max": "much"}, ValueError, "glow_max: 'much'"),
        ({"full_frame": 1}, TypeError, "full_frame"),
        ({"ghosts": 10**6}, ValueError, "ghosts"),
        ({"tint": (1, 2)}, ValueError, "tint"),
        ({"mask_as": "\udcff\0"}, ValueError, "mask_as"),
        ({"mask_as": "\ud800"}, ValueError, "mask_as"),
        ({"crypto": "neon*"}, ValueError, "crypto: only files"),
        ({"kernel": "star.exr"}, ValueError, "star.exr: image files cannot be read"),
        ({"kernel": np.zeros((5, 5))}, ValueError, "kernel: is all black"),
        ({"dirt": np.ones(5)}, ValueError, "dirt: its shape"),
        ({"look": "neom"}, ValueError, "neon"),
        ({"look": "missing.toml"}, ValueError, "look: missing.toml"),
        ({"look": []}, ValueError, "look"),
        ({"look": 3}, TypeError, "look"),
        ({"look": ["neon"] * 33}, ValueError, "limit of 32"),
        ({"colorspace": "warm"}, ValueError, "colorspace: 'warm'"),
        ({"view": "filmic"}, ValueError, "view: 'filmic'"),
        ({"view": "agx"}, ValueError, "view: needs a result of integers"),
        ({"exposure": "1"}, TypeError, "exposure"),
        ({"threads": 0}, ValueError, "threads"),
    ],
)
def test_a_wrong_argument(arguments, kind, cause):
    beauty = arguments.get("beauty", BEAUTY)
    untouched = np.full(np.shape(beauty), 7, "float32")
    with pytest.raises(kind, match=cause):
        glowtool.glow(**({"beauty": BEAUTY, "mask": LIGHT, "out": untouched} | arguments))
    assert (untouched == 7).all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"strength = 1\n[@@", "line 2"),
        (b"\xff\xfe", "UTF-8"),
        (b"a = " + b"[" * 5000, "l.toml"),
        (b"strength = 1979-05-27", "strength: expected a number"),
        (b"base = 'l.toml'", "circle"),
        (b"version = 3", "newer"),
        (b"", "is empty"),
    ],
    ids=range(7),
)
def test_a_wrong_look_file(text, cause):
    Path("l.toml").write_bytes(text)
    with pytest.raises(ValueError, match=cause):
        glowtool.Glow("l.toml")


def test_an_image_is_no_look_file():
    write_exr("earlier.exr", BEAUTY)
    with pytest.raises(ValueError, match="glowtool looks"):
        glowtool.Glow("earlier.exr")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mask": None}, "all black.*lower threshold"),
        ({"mask": LIGHT * np.nan}, "NaN"),
        ({"ray_length": "5%"}, "ray_length has no effect"),
        ({"full_frame": True, "threshold": 0}, "with full_frame the mask is not used"),
        ({"depth": LATE_HOLDOUT}, "depth is not used"),
        ({"beauty": np.stack([BEAUTY] * 2), "mask": np.stack([LIGHT, 0 * LIGHT])}, r"black.*\(in image 1\)"),
    ],
)
def test_warnings_point_at_the_caller(arguments, cause):
    with pytest.warns(glowtool.GlowWarning) as caught:
        glowtool.glow(**({"beauty": BEAUTY, "mask": LIGHT} | arguments))
    assert any(re.search(cause, str(warning.message)) and warning.filename == __file__ for warning in caught)


@pytest.mark.filterwarnings("ignore::glowtool.GlowWarning")
def test_no_value_of_any_field_does_worse_than_raise():
    values = [0, 1, -1, 3, 0.5, 1e-30, 1e30, "auto", "5%", "", (1, 2), (0, 0, 0), [], True, np.ones((2, 2))]
    random = np.random.default_rng(1)
    beauty, light = scene(12, 18)
    worked = 0
    for field in USABLE_FIELDS:
        for value in values:
            look = random.choice(["default", "star", "radeon", "rays"])
            with contextlib.suppress(TypeError, ValueError):
                assert np.isfinite(glowtool.glow(beauty, light, look=look, **{field.keyword: value})).all()
                worked += 1
    assert worked > 100
