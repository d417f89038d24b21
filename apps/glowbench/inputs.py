"""Make the benchmark's input files from one beauty and its emission.

usage: inputs.py FOLDER BEAUTY EMISSION LAYERS
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Pixels = NDArray[np.float32]
SIZES = {"256": (256, 256), "hd": (1920, 1080), "uhd": (3840, 2160), "8k": (7680, 4320)}
SIZES |= {"wide": (32768, 256), "tall": (256, 32768)}
TESTDATA = Path(__file__).resolve().parents[2] / "testdata"


def read(path: Path) -> Pixels:
    return np.asarray(oiio.ImageBuf(str(path)).get_pixels("float"), np.float32)


def write(path: Path, pixels: Pixels, kind: str = "half", compression: str = "zip", tile: int = 0) -> None:
    image = oiio.ImageBuf(np.ascontiguousarray(pixels))
    if path.suffix != ".jpg":
        image.specmod().attribute("compression", compression)
    image.set_write_tiles(tile, tile)
    if not image.write(str(path), kind):
        raise OSError(image.geterror())


def at_hd(pixels: Pixels) -> Pixels:
    window = oiio.ROI(0, 1920, 0, 1080, 0, 1, 0, pixels.shape[2])
    resized = oiio.ImageBufAlgo.resize(oiio.ImageBuf(pixels), filtername="triangle", roi=window)
    return pixels if pixels.shape[:2] == (1080, 1920) else np.asarray(resized.get_pixels("float"), np.float32)


def mirrored(pixels: Pixels, width: int, height: int) -> Pixels:
    """A smaller size is cut from where the lights are."""
    part = pixels[300 if height < 1080 else 0 :][:height, 400 if width < 1920 else 0 :][:, :width]
    whole = np.pad(part, ((0, height - part.shape[0]), (0, width - part.shape[1]), (0, 0)), "symmetric")
    # Past UHD a row would repeat itself, which makes a codec's work unreally easy.
    for turn, left in enumerate(range(0, width, 3840)):
        whole[:, left : left + 3840] = np.roll(whole[:, left : left + 3840], 27 * turn, axis=0)
    return whole


def as_codes(pixels: Pixels) -> Pixels:
    return np.asarray(np.clip(pixels[..., :3], 0, 1) ** np.float32(1 / 2.2), np.float32)


def write_layers(folder: Path, layers: Path) -> None:
    shutil.copy(layers, folder / "layers.exr")
    shot = oiio.ImageBuf(str(layers))
    for size in ("hd", "uhd"):
        large = oiio.ImageBuf(np.ascontiguousarray(mirrored(shot.get_pixels("float"), *SIZES[size])))
        large.specmod().channelnames = shot.spec().channelnames
        large.copy_metadata(shot)
        large.set_write_format([shot.nativespec().channelformat(c) for c in range(shot.nchannels)])
        large.write(str(folder / f"{size}-layers.exr"))


def write_sprites(folder: Path, picture: Pixels) -> None:
    """Discs and rings, each cut from another place in a render: 1,000 files, 100 of them, and one sheet."""
    random = np.random.default_rng(1)
    distance = np.hypot(*np.mgrid[-64:64, -64:64])[..., None]
    sprites = []
    for _ in range(1000):
        top, left, outer, inner = random.integers((200, 0, 36, -20), (950, 1790, 62, 24))
        alpha = np.clip(np.minimum(outer - distance, distance - inner), 0, 1)
        part = picture[top : top + 128, left : left + 128]
        colour = as_codes(1.5 * part / part[32:96, :, :3].max()) * (alpha > 0)
        sprites.append(np.concatenate([colour, alpha], axis=2).astype(np.float32))
    for count in (100, 1000):
        (folder / f"sprites-{count}").mkdir(exist_ok=True)
        for i, sprite in enumerate(sprites[:count]):
            write(folder / f"sprites-{count}/{i}.png", sprite, "uint8")
    write(
        folder / "sheet.png", np.vstack([np.hstack(sprites[i : i + 16]) for i in range(0, 256, 16)]), "uint8"
    )


def write_arrays(folder: Path, suffix: str, pixels: Pixels) -> None:
    for size in ("256", "hd", "uhd"):
        np.save(folder / f"{size}{suffix}.npy", mirrored(pixels[..., :3], *SIZES[size]).astype(np.float16))
    np.save(folder / f"16{suffix}.npy", mirrored(pixels[..., :3], 256, 256)[::16, ::16].astype(np.float16))


def main() -> None:
    folder, beauty_path, emission_path, layers = map(Path, sys.argv[1:])
    beauty, emission = at_hd(read(beauty_path)), at_hd(read(emission_path))
    if beauty_path.parent == TESTDATA:
        # The test render is denoised, and noise is what makes a codec slow.
        beauty[..., :3] *= np.random.default_rng(1).lognormal(0, 0.3, (1080, 1920, 3))
    for size, (width, height) in SIZES.items():
        write(folder / f"{size}.exr", mirrored(beauty, width, height))
        write(folder / f"{size}-emission.exr", mirrored(emission, width, height))
    for compression in ("none", "rle", "zips", "piz", "pxr24", "b44", "dwaa", "dwab"):
        write(folder / f"hd-{compression}.exr", beauty, compression=compression)
    for compression in ("piz", "dwaa"):
        write(folder / f"uhd-{compression}.exr", mirrored(beauty, *SIZES["uhd"]), compression=compression)
    write(folder / "hd-float.exr", beauty, "float")
    write(folder / "hd-tiles.exr", beauty, tile=64)
    write(folder / "hd-clean.exr", at_hd(read(TESTDATA / "beauty.exr")))
    matte = np.minimum(emission.max(axis=2, keepdims=True), 1)
    write(folder / "hd-matte.exr", matte)
    write(folder / "hd-alpha.exr", np.concatenate([beauty[..., :3], matte], axis=2))
    for name, kind in (
        ("png", "uint8"),
        ("tif", "uint16"),
        ("jpg", "uint8"),
        ("dpx", "uint16"),
        ("tga", "uint8"),
    ):
        write(folder / f"hd.{name}", as_codes(beauty), kind)
    write(folder / "hd.webp", as_codes(beauty), "uint8", "lossless:0")
    write(folder / "hd-clean.png", as_codes(at_hd(read(TESTDATA / "beauty.exr"))), "uint8")
    for size in ("256", "uhd"):
        write(folder / f"{size}.png", as_codes(mirrored(beauty, *SIZES[size])), "uint8")
    write(folder / "photo.jpg", as_codes(mirrored(beauty, 6000, 4000)), "uint8")
    disc = np.clip(90 - np.hypot(*np.mgrid[-128:128, -128:128]), 0, 1)[..., None].astype(np.float32)
    sprite = as_codes(mirrored(at_hd(read(TESTDATA / "beauty.exr")), 256, 256)) * disc
    write(folder / "sprite.png", np.concatenate([sprite, disc], axis=2), "uint8")
    distance = np.hypot(*np.mgrid[-255:256, -255:256])[..., None]
    write(folder / "kernel.exr", ((1 + distance) ** -2 * (distance < 255)).astype(np.float32), "float")
    write_arrays(folder, "", beauty)
    write_arrays(folder, "-emission", emission)
    write_layers(folder, layers)
    write_sprites(folder, at_hd(read(TESTDATA / "beauty.exr")))


main()
