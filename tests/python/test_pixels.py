"""The module gives the command's pixels, and those of the maths."""

import shutil
from pathlib import Path

import glowtool
import numpy as np
import pytest
from helpers import TYPES, assert_same_as_command, command, exact_glow, from_srgb, save, scene, to_srgb

needs_the_command = pytest.mark.skipif(not shutil.which("glowtool"), reason="glowtool is not on the PATH")


def sprite(dtype):
    """A lit disc on a clear background, and its light."""
    beauty, light = scene(96, 120, 4, dtype)
    beauty[..., :3] = np.maximum(beauty[..., :3], light)
    beauty[np.hypot(*np.mgrid[-48:48, -60:60]) > 44] = 0
    return beauty, light


@needs_the_command
@pytest.mark.filterwarnings("ignore::glowtool.GlowWarning")
@pytest.mark.parametrize("look", glowtool.looks())
@pytest.mark.parametrize("dtype", TYPES)
def test_every_look_is_the_commands(look, dtype):
    beauty, light = sprite(dtype)
    for mask in (light, None):
        result = glowtool.glow(beauty, mask, look=look)
        assert not np.array_equal(result, beauty)
        assert_same_as_command(result, beauty, mask, "--look", look, "--alpha", "keep")


def test_against_float64():
    beauty, light = scene(150, 210)
    exact = exact_glow(light, strength=2)
    error = np.abs(glowtool.glow(beauty, light, strength=2) - beauty - exact)
    assert (error / (exact + 0.05 * exact.mean())).max() < 0.01


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_integers_glow_in_linear_light(dtype):
    beauty, light = scene(90, 70, dtype=dtype)
    top = np.iinfo(dtype).max
    exact = to_srgb(np.minimum(from_srgb(beauty / top) + exact_glow(from_srgb(light / top), 4), 1))
    assert np.abs(glowtool.glow(beauty, light, strength=4) / top - exact).max() < 1.2 / 255


def test_a_colorspace_is_for_the_beauty_the_mask_and_the_result():
    beauty, light = (part / 255 for part in scene(dtype="uint8"))
    exact = to_srgb(from_srgb(beauty) + exact_glow(from_srgb(light)))
    assert np.abs(glowtool.glow(beauty, light, colorspace="sRGB") - exact).max() < 0.002
    codes, lit = scene(dtype="uint8")
    assert (
        np.abs(glowtool.glow(codes, lit, colorspace="linear") / 255 - beauty - exact_glow(light)).max()
        < 0.005
    )


def test_saturation_follows_the_primaries():
    beauty, light = scene()
    for space, weights in (("linear", (0.2126, 0.7152, 0.0722)), ("ACEScg", (0.2722, 0.6741, 0.0537))):
        halo = glowtool.glow(0 * beauty, light, colorspace=space, saturation=0)
        assert np.allclose(halo[..., 0], exact_glow(light) @ weights, rtol=0.005, atol=1e-4)


@needs_the_command
@pytest.mark.parametrize(
    ("fields", "options"),
    [
        ({"tint": (1, 0.5, 0.25), "size": 9, "octaves": 3.0}, "--tint 1,0.5,0.25 --size 9px --octaves 3"),
        ({"weights": np.array([3, 0, 1]), "strength": np.float32(2)}, "--weights 3,0,1 --strength 2"),
        ({"cells": (2, 3), "edge": "wrap", "tint": None}, "--cells 2x3 --edge wrap"),
        ({"strength": "1:0,9:4", "frame": 5}, "--strength 1:0,9:4 --frame 5"),
        ({"taps": (1, 2, 1), "resolution": (16, 12)}, "--taps 1,2,1 --resolution 16x12"),
        (
            {"look": ["neon", {"look": "star", "full_frame": True, "threshold": 0.3}], "blend": "screen"},
            "--look neon --look star --full-frame --threshold 0.3 --blend screen",
        ),
        (
            {"look": ["neon", {"strength": 3}], "strength": 1},
            "--look neon --strength 1 --look default --strength 3",
        ),
    ],
)
def test_fields_are_the_commands_options(fields, options):
    beauty, light = scene()
    assert_same_as_command(glowtool.glow(beauty, light, **fields), beauty, light, *options.split())


@needs_the_command
@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize("field", ["kernel", "aperture", "dirt"])
def test_a_looks_pictures_are_arrays(field, dtype):
    beauty, light = scene()
    picture = scene(21, 15, 3, dtype, seed=1)[0]
    name = save("picture", picture)
    prepared = glowtool.Glow(**{field: picture.transpose(2, 0, 1)})
    picture[:] = 0
    assert_same_as_command(prepared(beauty, light), beauty, light, f"--{field}", name)


@needs_the_command
def test_depth_a_holdout_and_objects():
    beauty, light = scene()
    ramp = np.tile(np.linspace(0, 1, 64, dtype="float32"), (48, 1))
    result = glowtool.glow(beauty, light, depth=10 * ramp + 1, depth_range=(2, 9), protect=ramp)
    options = ("--depth", save("z", 10 * ramp + 1), "--depth-range", "2,9", "--protect", save("matte", ramp))
    assert_same_as_command(result, beauty, light, *options)

    numbers = (4 * ramp).astype("int64")
    matte = np.select([numbers == 1, numbers == 3], [1, 0.5]).astype("float32")
    assert np.allclose(glowtool.glow(beauty, numbers, id={1: 1, 3: 0.5}), glowtool.glow(beauty, matte))


@needs_the_command
def test_a_view_for_a_result_of_integers():
    beauty, light = scene()
    result = glowtool.glow(beauty, light, view="agx", exposure=1, out=np.empty(beauty.shape, "uint8"))
    assert_same_as_command(result, beauty, light, "--view", "agx", "--exposure", 1)


@needs_the_command
@pytest.mark.parametrize("pad", [7, "auto"])
def test_padding_makes_a_larger_result(pad):
    beauty, _ = sprite("uint8")
    result = glowtool.glow(beauty, look="outline", pad=pad)
    assert result.shape[0] > beauty.shape[0]
    assert_same_as_command(result, beauty, None, "--look", "outline", "--pad", pad)


@needs_the_command
def test_look_files_with_bases_and_of_the_first_format():
    beauty, light = scene()
    Path("looks").mkdir()
    Path("looks/old.toml").write_text("\ufeffstreaks = 2\r\nweights = [1, 2.5]\r\n", encoding="utf-8")
    Path("looks/né.toml").write_text("[[glow]]\nbase = 'old.toml'\n[[glow]]\nbase = 'neon'\nsize = '3px'")
    result = glowtool.glow(beauty, light, look=Path("looks/né.toml"))
    assert_same_as_command(result, beauty, light, "--look", "looks/né.toml")
    Path("recorded.toml").write_text(command("looks", "theirs.exr"))
    assert np.array_equal(glowtool.glow(beauty, light, look="recorded.toml"), result)


def test_a_look_file_is_read_again_by_each_call():
    beauty, light = scene()
    for strength in (1, 2):
        Path("l.toml").write_text(f"strength = {strength}")
        assert np.array_equal(
            glowtool.glow(beauty, light, look="l.toml"), glowtool.glow(beauty, light, strength=strength)
        )


@pytest.mark.parametrize("dtype", ["float32", "float16", "uint8", "uint16"])
@pytest.mark.parametrize("channels", [3, 4])
def test_a_few_lights_in_a_wide_mask_glow_as_their_floats_do(dtype, channels):
    random = np.random.default_rng(channels)
    beauty = np.zeros((130, 400, 3), np.float32)
    lit = np.zeros((130, 400, channels), bool)
    lit[..., 3:] = True
    lit[[3, 40, 41, 100, 129], [399, *random.integers(400, size=3), 0], random.integers(3, size=5)] = True
    mask = lit.astype(dtype) * (np.iinfo(dtype).max if "int" in dtype else 1)
    # Planar and nowhere quite black, so that nothing is skipped.
    dense = lit[..., :3].transpose(2, 0, 1).astype(np.float32, order="C") + 1e-12
    glow = glowtool.Glow(mask_as="light", size="20px")
    np.testing.assert_allclose(glow(beauty, mask), glow(beauty, dense), atol=1e-6)
