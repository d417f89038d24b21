"""Pictures for the tests, the maths in plain float64, and the real command."""

import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TYPES = ("float32", "float16", "uint8", "uint16")


def scene(height=48, width=64, channels=3, dtype="float32", seed=0):
    """A dim beauty, and a few coloured lights."""
    random = np.random.default_rng(seed)
    beauty = random.random((height, width, channels)) * 0.4
    light = np.zeros((height, width, 3))
    for _ in range(5):
        top, left = random.integers((height, width))
        light[top : top + 3, left : left + 3] = random.random(3) * 0.8 + (0.2, 0.1, 0)
    if channels % 2 == 0:
        beauty[..., -1] = 1
    if np.dtype(dtype).kind == "u":
        return tuple(np.rint(part * np.iinfo(dtype).max).astype(dtype) for part in (beauty, light))
    return beauty.astype(dtype), (20 * light).astype(dtype)


def exact_glow(light, strength=0.5, size=0.12, octaves=6):
    """A sum of Gaussians with mirrored edges, as two matrices each."""

    def blur(count, sigma):
        offsets = np.arange(-int(6 * sigma) - 1, int(6 * sigma) + 2)
        weights = np.exp(-0.5 * (offsets / sigma) ** 2)
        matrix = np.zeros((count, count))
        for row in range(count):
            places = (row + offsets) % (2 * count)
            np.add.at(matrix[row], np.minimum(places, 2 * count - 1 - places), weights / weights.sum())
        return matrix

    height, width = light.shape[:2]
    sigmas = size * height / 2.0 ** np.arange(octaves)
    light = light.astype("float64")
    terms = (
        np.einsum("ya,abc,xb->yxc", blur(height, s), light, blur(width, s), optimize=True) for s in sigmas
    )
    return strength / octaves * sum(terms)


def from_srgb(values):
    return np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)


def to_srgb(light):
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * np.maximum(light, 0) ** (1 / 2.4) - 0.055)


def write_exr(path, pixels):
    """Uncompressed, in half or float."""
    pixels = np.atleast_3d(pixels)
    height, width, count = pixels.shape
    names = sorted(zip(("Y", "YA", "RGB", "RGBA")[count - 1], range(count), strict=True))
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channel = struct.pack("<4i", pixels.itemsize // 2, 0, 1, 1)
    header = b"v/1\x01\x02\0\0\0"
    for name, kind, value in (
        ("channels", "chlist", b"".join(name.encode() + b"\0" + channel for name, _ in names) + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ):
        header += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    rows = [row.T[[index for _, index in names]].tobytes() for row in pixels]
    offsets = len(header) + 1 + 8 * height + np.arange(height) * (8 + len(rows[0]))
    chunks = (struct.pack("<2i", y, len(row)) + row for y, row in enumerate(rows))
    Path(path).write_bytes(header + b"\0" + offsets.astype("<u8").tobytes() + b"".join(chunks))


def write_png(path, pixels):
    height, width, count = pixels.shape
    rows = b"".join(b"\0" + row.astype(row.dtype.newbyteorder(">")).tobytes() for row in pixels)
    header = struct.pack(">2I5B", width, height, 8 * pixels.itemsize, (0, 4, 2, 6)[count - 1], 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    framed = (
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
    )
    Path(path).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def save(name, pixels):
    """Gives the file's name."""
    is_float = pixels.dtype.kind == "f"
    path = f"{name}.exr" if is_float else f"{name}.png"
    (write_exr if is_float else write_png)(path, pixels)
    return path


def command(*words):
    done = subprocess.run(["glowtool", *map(str, words)], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def assert_same_as_command(result, beauty, mask, *options):
    ours = save("ours", result)
    theirs = ours.replace("ours", "theirs")
    command(save("beauty", beauty), *([] if mask is None else [save("mask", mask)]), "-o", theirs, *options)
    # A float's last bit depends on whether the kernel for its layout fuses a multiplication.
    command("diff", ours, theirs, "--abs", 0, "--rel", 1e-6 if result.dtype == "float32" else 0)
