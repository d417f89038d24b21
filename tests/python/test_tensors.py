"""PyTorch on the CPU, and PyTorch, CuPy and JAX on CUDA. Each is skipped where it is not to be had."""

import glowtool
import numpy as np
import pytest
from helpers import TYPES, scene

try:
    import torch
except ImportError:
    torch = None

pytestmark = pytest.mark.skipif(not torch, reason="there is no PyTorch")
needs_cuda = pytest.mark.skipif(not torch or not torch.cuda.is_available(), reason="there is no CUDA device")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]
GLOW = glowtool.Glow(strength=2)


def batch(count=5, height=72, width=100, channels=3, dtype="float32"):
    scenes = [scene(height, width, channels, dtype, seed) for seed in range(count)]
    return [np.stack(parts) for parts in zip(*scenes, strict=True)]


def assert_near(got, expected):
    """Within the devices' own difference, and a step of the type."""
    got = got.cpu().numpy() if isinstance(got, torch.Tensor) else got
    assert got.dtype == expected.dtype and got.shape == expected.shape
    room = {"uint8": 2, "uint16": 40}.get(got.dtype.name, 2e-3 * np.abs(expected) + 1e-3)
    assert (np.abs(got.astype("float64") - expected) <= room).all()


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("dtype", [*TYPES, "float64"])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_tensors_give_what_arrays_do(device, dtype, channels):
    beauty, light = batch(channels=channels, dtype=dtype)
    expected = GLOW(beauty, light)
    for order in ((0, 1, 2, 3), (0, 3, 1, 2)):
        own, mask = (torch.from_numpy(part.transpose(order).copy()).to(device) for part in (beauty, light))
        result = GLOW(own, mask)
        assert (result.device, result.dtype) == (own.device, own.dtype)
        assert_near(result, expected.transpose(order))
        assert_near(GLOW(own[1], mask[1]), expected.transpose(order)[1])
        assert_near(GLOW(own[::2], mask[1:2]), GLOW(beauty[::2], light[1]).transpose(order))
        assert GLOW(own, mask, out=own) is own
        assert_near(own, expected.transpose(order))


@pytest.mark.parametrize("device", DEVICES)
def test_bfloat16_and_gradients(device):
    beauty, light = (torch.from_numpy(part).to(device) for part in scene())
    result = GLOW(beauty.bfloat16(), light)
    assert result.dtype == torch.bfloat16 and torch.allclose(result.float(), GLOW(beauty, light), rtol=0.02)
    with pytest.raises(ValueError, match=r"beauty: .*gradients"):
        GLOW(beauty.requires_grad_(), light)
    with torch.no_grad():
        assert not GLOW(beauty, light).requires_grad


def test_other_devices_and_large_results():
    with pytest.raises((TypeError, ValueError), match="beauty"):
        GLOW(torch.empty(8, 8, 3, device="meta"))
    large = torch.full((1, 3, 1500, 1800), 2.0).to(memory_format=torch.channels_last)
    result = glowtool.glow(large, threshold=0)
    assert result.is_contiguous(memory_format=torch.channels_last) and (result - 3).abs().max() < 0.01


@pytest.mark.filterwarnings("ignore:.*(worker|multi-threaded)")
@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_in_a_data_loader(start):
    frames = torch.from_numpy(np.add(*batch()))
    expected = GLOW(frames)
    loader = torch.utils.data.DataLoader(
        frames, batch_size=None, collate_fn=GLOW, num_workers=2, multiprocessing_context=start, timeout=120
    )
    assert torch.equal(torch.stack(list(loader)), expected)


@needs_cuda
@pytest.mark.filterwarnings("ignore::glowtool.GlowWarning")
@pytest.mark.parametrize("look", glowtool.looks())
def test_every_look_on_a_batch(look):
    for dtype in ("float32", "uint8"):
        beauty, light = batch(3, channels=4, dtype=dtype)
        beauty[..., :3] = np.maximum(beauty[..., :3], light)
        beauty[:, :20] = 0
        own, mask = (torch.from_numpy(part).cuda() for part in (beauty, light))
        # Where alpha is all but 0, a code of it changes the straight colour by many.
        shown = (
            (lambda a: (a[..., :3] * (a[..., 3:] / 255)).astype("uint8")) if dtype == "uint8" else np.asarray
        )
        for masks in ((mask, light), (None, None)):
            got = glowtool.glow(own, masks[0], look=look).cpu().numpy()
            assert_near(shown(got), shown(glowtool.glow(beauty, masks[1], look=look)))


@needs_cuda
def test_passes_and_pictures_on_cuda():
    beauty, light = batch()
    ramp = np.tile(np.linspace(0, 1, 100, dtype="float32"), (72, 1))
    for arrays, fields in (
        ({"depth": 9 * ramp + 1}, {"perspective": 4}),
        ({"protect": ramp}, {"blend": "conserve"}),
        ({"dirt": beauty[0, :20, :30]}, {}),
        ({"dirt": beauty[0]}, {"pad": 5}),
        ({"kernel": beauty[0, :9, :9]}, {"cells": (2, 2)}),
        ({}, {"pad": "auto", "edge": "black"}),
    ):
        tensors = {name: torch.from_numpy(array.copy()).cuda() for name, array in arrays.items()}
        got = glowtool.glow(
            torch.from_numpy(beauty).cuda(), torch.from_numpy(light).cuda(), **tensors, **fields
        )
        assert_near(got, glowtool.glow(beauty, light, **arrays, **fields))
    with pytest.raises(ValueError, match="mask: is not on the same device"):
        GLOW(torch.from_numpy(beauty).cuda(), light)


@needs_cuda
@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("fields", [{"pad": 150}, {"pad": 3, "cells": (3, 2)}, {"cells": (3, 2)}])
def test_sprites_are_padded_on_cuda(dtype, fields):
    sprite, _ = scene(30, 51, 4, dtype)
    sprite[:, ::3] = 0
    glow = glowtool.Glow(look="outline", **fields)
    assert_near(glow(torch.from_numpy(sprite).cuda()), glow(sprite))


@needs_cuda
@pytest.mark.parametrize("mask_as", ["light", "auto"])
def test_the_callers_stream_may_still_be_making_the_input(mask_as):
    beauty, light = batch(4, 256, 256)
    expected = GLOW(beauty, light)
    prepared = glowtool.Glow(strength=2, mask_as=mask_as)
    sources = [torch.from_numpy(part).cuda() for part in (beauty, light)]
    prepared(*sources)
    for stream in (torch.cuda.Stream(), torch.cuda.default_stream()):
        late = [torch.zeros_like(part) for part in sources]
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            torch.cuda._sleep(500_000_000)
            for target, source in zip(late, sources, strict=True):
                target.copy_(source)
            result = prepared(*late)
            # Only a guess makes the host wait.
            assert mask_as == "auto" or not stream.query()
            copy = result.clone()
            for target in late:
                target.zero_()
        stream.synchronize()
        assert_near(copy, expected)


@needs_cuda
def test_cupy_on_a_stream_of_its_own():
    cupy = pytest.importorskip("cupy")
    beauty, light = batch()
    with cupy.cuda.Stream(non_blocking=True):
        result = GLOW(cupy.asarray(beauty)[:, ::-1], cupy.asarray(light)[:, ::-1])
        assert isinstance(result, cupy.ndarray)
        assert_near(result.get(), GLOW(beauty[:, ::-1], light[:, ::-1]))
        assert_near(GLOW(cupy.asarray(beauty), torch.from_numpy(light).cuda()).get(), GLOW(beauty, light))


@needs_cuda
def test_jax(monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    beauty, light = batch()
    for device in (jax.devices()[0], jax.devices("cpu")[0]):
        result = GLOW(jax.device_put(beauty, device), jax.device_put(light, device))
        assert isinstance(result, jax.Array) and result.device == device
        assert_near(np.asarray(result), GLOW(beauty, light))
