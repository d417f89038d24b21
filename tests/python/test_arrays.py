"""Shapes, layouts, types, batches and `out`."""

import tracemalloc

import glowtool
import numpy as np
import pytest
from helpers import TYPES, scene

GLOW = glowtool.Glow(strength=2)


def unaligned(array):
    memory = np.zeros(array.nbytes + 1, "uint8")[1:].view(array.dtype).reshape(array.shape)
    memory[...] = array
    return memory


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


# Each gives the same values, laid out in another way.
STRIDES = {
    "plain": np.copy,
    "fortran": np.asfortranarray,
    "planar": lambda a: np.moveaxis(np.moveaxis(a, -1, 0).copy(), 0, -1),
    "flipped": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "bgr": lambda a: a[..., ::-1].copy()[..., ::-1],
    "spaced": lambda a: a.repeat(2, 0).repeat(3, 1)[::2, ::3],
    "cropped": lambda a: np.pad(a, ((1, 2), (3, 4), (0, 1)))[1:-2, 3:-4, :-1],
    "unaligned": unaligned,
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
}


def assert_same(got, expected):
    assert got.shape == expected.shape and got.dtype.name == expected.dtype.name
    assert np.allclose(got, expected, rtol=1e-6 if got.itemsize >= 4 else 0, atol=0)


@pytest.mark.parametrize("dtype", [*TYPES, "float64"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_any_strides_give_the_same(dtype, channels):
    beauty, light = scene(37, 53, channels, dtype)
    expected = GLOW(beauty, light)
    assert not np.array_equal(expected, beauty)
    for arrange in STRIDES.values():
        own, mask = arrange(beauty), arrange(light)
        assert_same(GLOW(own, mask), expected)
        assert np.array_equal(own, beauty) and np.array_equal(mask, light)
        assert_same(GLOW(beauty, light, out=arrange(np.zeros_like(beauty))), expected)
        assert GLOW(own, mask, out=own) is own
        assert_same(own, expected)
    assert_same(GLOW(read_only(beauty), read_only(light)), expected)


@pytest.mark.parametrize("dtype", TYPES)
def test_the_pixels_are_not_copied(dtype):
    beauty, light = scene(300, 400, 3, dtype)
    for name, arrange in STRIDES.items():
        own, mask = arrange(beauty), arrange(light)
        tracemalloc.start()
        GLOW(own, mask, out=own)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert (peak < 20_000) == (own.dtype.isnative), name


def test_channels_first_grey_and_masks_of_another_layout():
    beauty, light = scene()
    expected = GLOW(beauty, light)
    first = beauty.transpose(2, 0, 1).copy()
    assert_same(GLOW(first, light), expected.transpose(2, 0, 1))
    assert_same(GLOW(first, light.transpose(2, 0, 1), out=np.empty_like(beauty)), expected)
    matte = light[..., 0] > 0
    by_matte = GLOW(beauty, matte.astype("float32"))
    for mask in (
        matte,
        matte[..., None],
        matte[None],
        np.broadcast_to(matte[..., None] * np.float32(1), beauty.shape),
    ):
        assert_same(GLOW(beauty, mask), by_matte)
    assert_same(GLOW(beauty[..., 1], light), GLOW(beauty[..., 1:2], light)[..., 0])


def test_a_doubt_about_the_channels_must_be_settled():
    beauty, light = scene(3, 9, 3)
    with pytest.raises(ValueError, match=r"beauty.*layout="):
        GLOW(beauty, light)
    first = [part.transpose(2, 0, 1) for part in (beauty, light)]
    assert_same(GLOW(*first, layout="CHW").transpose(1, 2, 0), GLOW(beauty, light, layout="hwc"))
    assert np.allclose(GLOW(np.ones((1, 1, 3)), np.array([[[1.0, 2, 3]]])), [[[3, 5, 7]]], rtol=1e-3)


def test_a_mask_that_could_be_colour_or_a_batch_must_say_which():
    beauty, light = (part.transpose(0, 3, 1, 2) for part in batch(3))
    with pytest.raises(ValueError, match=r"mask\[None\]"):
        GLOW(beauty, light[0])
    assert_same(GLOW(beauty, light[0][None])[0], GLOW(beauty[0], light[0]))
    assert_same(GLOW(beauty[:2], light[:2, 0]), GLOW(beauty[:2], light[:2, :1]))


def test_float64_keeps_its_digits_where_nothing_glows():
    beauty, light = scene(dtype="float64")
    light[:, 20:], light[9, 9] = 0, (1, 2, 3)
    result = glowtool.glow(beauty, light, size=1, octaves=1)
    assert result.dtype == "float64"
    assert np.array_equal(result[:, 40:], beauty[:, 40:]) and not np.array_equal(result, beauty)


def test_large_results_never_share_their_memory():
    beauty = np.zeros((1500, 1800, 3), "float32").transpose(2, 0, 1)
    prepared = glowtool.Glow(full_frame=True, threshold=0)
    results = []
    for level in (1, 2, 3):
        beauty[:] = level
        prepared(beauty)
        results.append(prepared(beauty)[:, ::700, ::900])
    assert prepared(beauty).strides == beauty.strides
    assert np.allclose([result.mean() for result in results], [1.5, 3, 4.5], rtol=1e-3)


def batch(count=5, **options):
    return [
        np.stack(parts) for parts in zip(*(scene(seed=seed, **options) for seed in range(count)), strict=True)
    ]


@pytest.mark.parametrize("dtype", TYPES)
def test_a_batch_is_its_images(dtype):
    beauty, light = batch(dtype=dtype)
    expected = np.stack([GLOW(*pair) for pair in zip(beauty, light, strict=True)])
    assert_same(GLOW(beauty, light), expected)
    assert_same(GLOW(beauty.transpose(0, 3, 1, 2), light, layout="CHW"), expected.transpose(0, 3, 1, 2))
    assert_same(GLOW(beauty, light[2]), np.stack([GLOW(own, light[2]) for own in beauty]))
    assert_same(GLOW(beauty[..., 0], light, layout="NHW"), GLOW(beauty[..., :1], light)[..., 0])
    assert GLOW(beauty[:0], light[:0]).shape == (0, 48, 64, 3)


def test_a_batch_has_one_reading_and_counts_its_frames():
    beauty, light = batch()
    light[0] = light[0].max(axis=2, keepdims=True) > 0
    assert_same(GLOW(beauty, light), glowtool.glow(beauty, light, strength=2, mask_as="light"))
    assert not np.allclose(GLOW(beauty, light)[0], GLOW(beauty[0], light[0]))
    animated = glowtool.glow(beauty[1:], light[1:], strength="10:1,13:4", frame=10)
    assert np.allclose(animated[2], glowtool.glow(beauty[3], light[3], strength=3))


def test_out_may_overlap_the_inputs_in_any_way():
    beauty, light = batch()
    expected = GLOW(beauty, light)
    for view in (lambda a: a[::-1], lambda a: a[:, ::-1], lambda a: a[..., ::-1]):
        for target in (0, 1):
            own = [beauty.copy(), light.copy()]
            assert_same(GLOW(*own, out=view(own[target])), expected)
    longer = np.concatenate([beauty, beauty[:1]])
    assert_same(GLOW(longer[:-1], light, out=longer[1:]), expected)


class OnlyDlpack:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __array_namespace__(self):
        return OnlyDlpack

    @staticmethod
    def from_dlpack(array):
        return OnlyDlpack(array)


def test_other_kinds_of_array_come_back_as_they_came():
    beauty, light = scene()
    expected = GLOW(beauty, light)
    viewed = GLOW(memoryview(beauty), memoryview(light))
    assert isinstance(viewed, memoryview) and np.array_equal(viewed, expected)
    assert np.array_equal(GLOW(OnlyDlpack(beauty), OnlyDlpack(light)).array, expected)
    GLOW(beauty, light, out=memoryview(beauty))
    assert np.array_equal(beauty, expected)
