"""Make the pictures of the recipes and of the gallery.

usage: make_pictures.py GLOWTOOL FOLDER
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
from numpy.typing import NDArray

Pixels = NDArray[np.float64]
TESTDATA = Path(__file__).resolve().parents[1] / "testdata"
GLOWTOOL = Path(sys.argv[1]).resolve()
STRAIGHT = "oiio:UnassociatedAlpha"


def read(path: Path) -> Pixels:
    options = oiio.ImageSpec()
    options.attribute(STRAIGHT, 1)
    return np.asarray(oiio.ImageBuf(str(path), 0, 0, options).get_pixels("float"), np.float64)


def write(path: Path, pixels: Pixels) -> None:
    image = oiio.ImageBuf(np.ascontiguousarray(pixels, np.float32))
    image.specmod().attribute(STRAIGHT, 1)
    if path.suffix == ".jpg":
        image.specmod().attribute("compression", "jpeg:88")
    if not image.write(str(path), "uint8"):
        raise OSError(image.geterror())


def gem(size: int, turn: float, colour: tuple[float, float, float]) -> Pixels:
    """A cut stone that fills its canvas, with a white glint."""
    y, x = np.meshgrid(*[np.linspace(-1, 1, 4 * size)] * 2, indexing="ij")
    facet = np.round((np.arctan2(y, x) - turn) / (np.pi / 3)) * np.pi / 3 + turn
    radius = (x * np.cos(facet) + y * np.sin(facet)) / 0.86
    shade = np.where(radius < 0.55, 0.95, 0.72 - 0.25 * np.sin(facet + 0.7))
    rgb = np.where((np.hypot(x + 0.2, y + 0.2) < 0.09)[..., None], 1, shade[..., None] * colour)
    fine = np.dstack([rgb, radius < 1])
    return np.asarray(fine.reshape(size, 4, size, 4, 4).mean(axis=(1, 3)))


def lava(size: int) -> Pixels:
    """Dark stones with bright cracks between them, which tile."""
    seeds = np.random.default_rng(4).random((9, 2))
    places = np.moveaxis(np.mgrid[:size, :size], 0, 2) / size
    distances = np.sort(np.linalg.norm((places[:, :, None] - seeds + 0.5) % 1 - 0.5, axis=3), axis=2)
    crack = np.clip(1.6 - (distances[..., 1] - distances[..., 0]) * size / 2.2, 0, 1)[..., None]
    return np.asarray((0.2 - 0.3 * distances[..., :1]) * (1 - crack) + crack * (1, 0.55, 0.12))


def centred(pixels: Pixels, height: int, width: int) -> Pixels:
    down, across = height - pixels.shape[0], width - pixels.shape[1]
    return np.pad(pixels, ((down // 2, down - down // 2), (across // 2, across - across // 2), (0, 0)))


def over_backgrounds(*sprites: Pixels) -> Pixels:
    """Side by side: over black, over white and over a checkerboard."""
    height = max(sprite.shape[0] for sprite in sprites)
    row = np.hstack([centred(sprite, height, sprite.shape[1] + 32) for sprite in sprites])
    y, x = np.mgrid[: row.shape[0], : row.shape[1]]
    checks = 0.3 + 0.15 * ((x // 12 + y // 12) % 2)[..., None]
    return np.vstack([row[..., :3] * row[..., 3:] + back * (1 - row[..., 3:]) for back in (0, 1, checks)])


def beside(*pictures: Pixels) -> Pixels:
    return np.hstack([np.pad(picture[..., :3], ((0, 0), (3, 3), (0, 0))) for picture in pictures])


def run(*arguments: str) -> str:
    return subprocess.run([GLOWTOOL, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def glow(arguments: str, output: str = "out.png") -> Pixels:
    run(*shlex.split(arguments), "--quiet", "-o", output)
    return read(Path(output))


def draw_recipes(images: Path) -> None:
    views = [
        glow(f"beauty.exr mask.exr {view}") for view in ("", "--view agx", "--view neutral", "--view aces")
    ]
    write(images / "render.jpg", np.vstack([beside(*views[:2]), beside(*views[2:])]))

    glow("beauty.exr --strength 0", "photo.jpg")
    write(images / "photograph.jpg", beside(glow("photo.jpg --recover 0"), glow("photo.jpg")))

    write(Path("sprite.png"), sprite := gem(128, 0, (0.25, 0.85, 1)))
    options = ("--look neon", "--pad auto --look neon", "--pad auto --look outline --tint #ffb030")
    write(images / "sprite.png", over_backgrounds(sprite, *(glow(f"sprite.png {own}") for own in options)))

    write(Path("sheet.png"), sheet := np.hstack([gem(64, turn / 4, (1, 0.3, 0.55)) for turn in range(4)]))
    outlined = glow("sheet.png --cells 4x1 --pad auto --look outline --tint #40c0ff")
    write(images / "sheet.png", over_backgrounds(sheet, outlined))

    write(Path("tile.png"), tile := lava(200))
    tiles = [tile, *(glow(f"tile.png --strength 3 --edge {edge}") for edge in ("auto", "wrap"))]
    write(images / "tile.jpg", beside(*(np.tile(own, (2, 2, 1)) for own in tiles)))

    Path("sprites").mkdir()
    for i, colour in enumerate(((1, 0.3, 0.3), (0.3, 1, 0.45), (0.65, 0.4, 1), (1, 0.85, 0.3))):
        write(Path(f"sprites/{i}.png"), gem(48 + 20 * i, i, colour))
    run("--quiet", "sprites/", "-o", "glowing/", "--look", "outline", "--tint", "#40c0ff", "--pad", "auto")
    write(images / "folder.png", over_backgrounds(*map(read, sorted(Path("glowing").iterdir()))))


def with_crop(picture: Pixels, left: int, top: int) -> Pixels:
    """At two thirds of its size, beside a part of it at full size."""
    small = oiio.ImageBufAlgo.resize(
        oiio.ImageBuf(picture[..., :3].astype(np.float32)), roi=oiio.ROI(0, 640, 0, 360, 0, 1, 0, 3)
    )
    return beside(
        np.asarray(small.get_pixels("float"), np.float64), picture[top : top + 360, left : left + 320]
    )


def draw_gallery(images: Path) -> None:
    # The classic looks are shaders for 8-bit frames.
    glow("beauty.exr --strength 0", "beauty.png")
    glow("beauty.exr mask.exr --show source", "mask.png")
    for name in (line.split()[0] for line in run("looks").splitlines()):
        if name == "outline":
            picture = read(images.parent / "recipes/folder.png")
        elif 'space = "stored"' in run("looks", name):
            picture = with_crop(glow(f"beauty.png mask.png --look {name}"), 170, 20)
        elif name in ("default", "neon", "soft", "prism", "haze"):
            picture = with_crop(glow(f"beauty.exr mask.exr --look {name}"), 170, 20)
        else:
            picture = with_crop(
                glow(f"night.exr --look {name}"), *((500, 60) if name == "rays" else (80, 20))
            )
        write(images / f"{name}.jpg", picture)


def main() -> None:
    images = Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in ("beauty.exr", "mask.exr", "night.exr"):
            Path(name).symlink_to(TESTDATA / name)
        draw_recipes(images / "recipes")
        draw_gallery(images / "looks")


main()
