"""Draw the inputs of docs/recipes.md, glow them, and lay the results out as its pictures.

usage: make_recipes.py GLOWTOOL FOLDER
"""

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
    y, x = np.mgrid[-1 : 1 : 4j * size, -1 : 1 : 4j * size]
    facet = np.round((np.arctan2(y, x) - turn) / (np.pi / 3)) * np.pi / 3 + turn
    radius = (x * np.cos(facet) + y * np.sin(facet)) / 0.86
    shade = np.where(radius < 0.55, 0.95, 0.72 - 0.25 * np.sin(facet + 0.7))
    rgb = np.where((np.hypot(x + 0.2, y + 0.2) < 0.09)[..., None], 1, shade[..., None] * colour)
    fine = np.dstack([rgb, radius < 1])
    return np.asarray(fine.reshape(size, 4, size, 4, 4).mean(axis=(1, 3)))


def lava(size: int) -> Pixels:
    """Dark stones with bright cracks between them, which tile."""
    seeds = np.random.default_rng(4).random((9, 2))
    places = np.dstack(np.mgrid[:size, :size]) / size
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


def draw(glowtool: str, scratch: Path, images: Path) -> None:
    def run(*arguments: str) -> None:
        subprocess.run([glowtool, "--quiet", *arguments], cwd=scratch, check=True)

    def glow(arguments: str, output: str = "out.png") -> Pixels:
        run(*shlex.split(arguments), "-o", output)
        return read(scratch / output)

    for name in ("beauty.exr", "mask.exr"):
        (scratch / name).symlink_to(TESTDATA / name)
    views = [glow(f"beauty.exr mask.exr {view}") for view in ("", "--view agx", "--view neutral", "--view aces")]
    write(images / "render.jpg", np.vstack([beside(*views[:2]), beside(*views[2:])]))

    glow("beauty.exr --strength 0", "photo.jpg")
    write(images / "photograph.jpg", beside(glow("photo.jpg --recover 0"), glow("photo.jpg")))

    write(scratch / "sprite.png", sprite := gem(128, 0, (0.25, 0.85, 1)))
    options = ("--look neon", "--pad auto --look neon", "--pad auto --look outline --tint #ffb030")
    write(images / "sprite.png", over_backgrounds(sprite, *(glow(f"sprite.png {own}") for own in options)))

    write(scratch / "sheet.png", sheet := np.hstack([gem(64, turn / 4, (1, 0.3, 0.55)) for turn in range(4)]))
    outlined = glow("sheet.png --cells 4x1 --pad auto --look outline --tint #40c0ff")
    write(images / "sheet.png", over_backgrounds(sheet, outlined))

    write(scratch / "tile.png", tile := lava(200))
    tiles = [tile, *(glow(f"tile.png --strength 3 --edge {edge}") for edge in ("auto", "wrap"))]
    write(images / "tile.jpg", beside(*(np.tile(own, (2, 2, 1)) for own in tiles)))

    (scratch / "sprites").mkdir()
    for i, colour in enumerate(((1, 0.3, 0.3), (0.3, 1, 0.45), (0.65, 0.4, 1), (1, 0.85, 0.3))):
        write(scratch / f"sprites/{i}.png", gem(48 + 20 * i, i, colour))
    run("sprites/", "-o", "glowing/", "--look", "outline", "--tint", "#40c0ff", "--pad", "auto")
    write(images / "folder.png", over_backgrounds(*map(read, sorted((scratch / "glowing").iterdir()))))


def main() -> None:
    glowtool, images = (Path(argument).resolve() for argument in sys.argv[1:])
    images.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        draw(str(glowtool), Path(scratch), images)


main()
