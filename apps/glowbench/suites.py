"""What is timed, and beside what. File names are those that inputs.py makes."""

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import Case, Command

PEERS = shlex.quote(str(Path(__file__).resolve().parent / "peers"))
PYTHON = shlex.quote(sys.executable)
SIZES = {"hd": "HD", "uhd": "UHD"}


def glow(size: str, options: str = "", beauty: str = "") -> Command:
    return Command(f"glowtool {beauty or size + '.exr'} {size}-emission.exr -o out.exr {options}")


def beside_copy(name: str, ours: Command, file: str, target: float | None) -> Case:
    return Case(
        name, ours, "OpenEXR's copy", Command(f"exrmetrics --convert -t 2 {file} -o copy.exr"), target
    )


def headline() -> Iterator[Case]:
    for size, label in SIZES.items():
        yield beside_copy(label, glow(size), f"{size}.exr", 0.5)
        script = f"{PYTHON} {PEERS}/opencv_glow.py {size}.exr {size}-emission.exr peer.exr"
        yield Case(label, glow(size), "the OpenCV script", Command(script), 0.2)
        bench = f"glowbench {size}.exr {size}-emission.exr cpu"
        yield Case(
            f"{label}, kernels alone", Command(bench, "kernels"), "its glow", Command(script, "glow"), 0.25
        )
        yield Case(f"{label}, library", Command(bench, "library"), "its glow", Command(script, "glow"), 0.5)
        for key in ("library", "planar library"):
            yield Case(f"{label}, {key}", Command(bench, key), "the kernels", Command(bench, "kernels"), 1.2)


def sizes() -> Iterator[Case]:
    yield Case("--version", Command("glowtool --version"), "OpenEXR's", Command("exrmetrics --version"))
    for size, label in (("256", "256×256"), ("8k", "8K"), ("wide", "32768×256"), ("tall", "256×32768")):
        yield beside_copy(label, glow(size), f"{size}.exr", 1.2)
    sixteenth = glow("8k")
    sixteenth.frames = 16
    yield Case("a sixteenth of 8K", sixteenth, "HD", glow("hd"), 1.2)


def exr() -> Iterator[Case]:
    # exrmetrics cannot read OpenImageIO's tiled files, which have no "type" attribute.
    subprocess.run(
        shlex.split("glowtool -q hd-tiles.exr -o hd-tiled.exr --strength 0 --compression zip:4"), check=True
    )
    for kind in ("clean", "float", "tiled", "none", "rle", "zips", "piz", "pxr24", "b44", "dwaa", "dwab"):
        file = f"hd-{kind}.exr"
        yield beside_copy(f"HD, {kind}", glow("hd", beauty=file), file, None if kind == "none" else 1.2)
    for kind in ("piz", "dwaa"):
        yield beside_copy(f"UHD, {kind}", glow("uhd", beauty=f"uhd-{kind}.exr"), f"uhd-{kind}.exr", 1.2)
    parts = {"rgba": "hd.exr", "emission": "hd-emission.exr", "denoised": "hd-clean.exr"}
    named = " ".join(f"{file} --attrib oiio:subimagename {name}" for name, file in parts.items())
    subprocess.run(shlex.split(f"oiiotool {named} --siappendall -o hd-parts.exr"), check=True)
    yield beside_copy("HD, three parts", Command("glowtool hd-parts.exr -o out.exr"), "hd-parts.exr", 1.2)


def sources() -> Iterator[Case]:
    for name, inputs in (
        ("a dense mask", "hd.exr hd.exr"),
        ("a matte", "hd.exr hd-matte.exr"),
        ("coverage", "hd.exr hd-matte.exr --mask-as coverage"),
        ("glow in alpha", "hd-alpha.exr"),
        ("threshold", "hd.exr"),
        ("threshold, PIZ", "hd-piz.exr"),
        ("threshold, DWAA", "hd-dwaa.exr"),
        ("threshold, UHD", "uhd.exr"),
    ):
        yield beside_copy(name, Command(f"glowtool {inputs} -o out.exr"), inputs.split()[0], 1.7)


def formats() -> Iterator[Case]:
    for name, file, mask, target in (
        ("multilayer", "layers.exr", "", 0.5),
        ("8-bit PNG", "hd.png", "hd-emission.exr", 0.17),
        ("8-bit PNG, threshold", "hd.png", "", 0.17),
        ("8-bit PNG, clean", "hd-clean.png", "hd-emission.exr", 0.17),
        ("8-bit PNG, UHD", "uhd.png", "uhd-emission.exr", None),
        ("8-bit PNG, UHD, threshold", "uhd.png", "", None),
        ("JPEG", "hd.jpg", "hd-emission.exr", 0.45),
        ("JPEG, threshold", "hd.jpg", "", 0.45),
        ("lossless WebP", "hd.webp", "hd-emission.exr", None),
        ("16-bit TIFF", "hd.tif", "hd-emission.exr", 1),
        ("DPX", "hd.dpx", "hd-emission.exr", None),
        ("TGA", "hd.tga", "hd-emission.exr", None),
    ):
        out = "out" + Path(file).suffix
        copy = Command(f"oiiotool {file} -o copy-{out}")
        yield Case(name, Command(f"glowtool {file} {mask} -o {out}"), "oiiotool's copy", copy, target)
    for name, file, target in (("EXR to PNG", "hd.exr", 1), ("EXR to PNG, clean", "hd-clean.exr", 1)):
        to_png = Command(f"glowtool {file} hd-emission.exr -o out.png")
        yield Case(name, to_png, "EXR to EXR", glow("hd", beauty=file), target)
    small = Command("glowtool 256.png 256-emission.exr -o out.png")
    yield Case("256×256 PNG", small, "the same in EXR", glow("256"), 1.3)
    yield Case("256×256 sprite", Command("glowtool sprite.png -o out.png"), "256×256 EXR", glow("256"), 1.3)
    yield Case(
        "info",
        Command("glowtool info layers.exr"),
        "oiiotool --info",
        Command("oiiotool --info -v layers.exr"),
    )


def looks() -> Iterator[Case]:
    for size, label in SIZES.items():
        for names, target in (
            ("soft neon haze anamorphic prism", 1.3),
            ("ogre lowres panda panda-basic radeon racer", 2),
        ):
            for look in names.split():
                yield Case(f"{label}, {look}", glow(size, f"--look {look}"), "default", glow(size), target)
        stack = glow(size, "--look default --look neon --look haze")
        yield Case(f"{label}, three glows", stack, "default", glow(size), 1.3)
        narrow = glow(size, "--size 4px --octaves 1")
        yield Case(f"{label}, σ 512", glow(size, "--size 512px --octaves 1"), "σ 4", narrow, 1.05)
        names_of_twenty = [f"bulb_{i:02}" for i in range(14)]
        names_of_twenty += ["neon_sign", "neon_ring", "neon_bar", "poster", "pillar", "chrome_ball"]
        job = f"glowtool {size}-layers.exr -o out.exr "
        twenty = Command(job + " ".join(f"--crypto {name}={i + 1}" for i, name in enumerate(names_of_twenty)))
        yield Case(f"{label}, 20 Cryptomatte terms", twenty, "one", Command(job + "--crypto bulb_00"), 1.2)


def sequences() -> Iterator[Case]:
    def frames(size: str, count: int) -> Command:
        return Command(
            f"glowtool {size}.exr {size}-emission.exr -q -o frames/#.exr --frames 1-{count}", frames=count
        )

    Path("frames").mkdir(exist_ok=True)
    yield beside_copy("48 HD frames, each", frames("hd", 48), "hd.exr", 0.45)
    Path("list").write_text("hd.exr hd-emission.exr -o out.exr\n" * 12)
    yield beside_copy(
        "a batch of 12 HD jobs, each", Command("glowtool batch -q list", frames=12), "hd.exr", 0.5
    )
    yield Case("2,000 small frames, each", frames("256", 2000), "200 of them", frames("256", 200), 1.1)


def everyday() -> Iterator[Case]:
    for size, label in SIZES.items():
        plain = f"glowtool {size}.exr {size}-emission.exr -o out.jpg"
        for view, target in (("agx", 1.2), ("neutral", 1.2), ("aces", 2.5)):
            viewed = Command(f"{plain} --view {view}")
            yield Case(f"{label} to JPEG, {view}", viewed, "no view", Command(plain), target)
        yield Case(f"{label}, --edge wrap", glow(size, "--edge wrap"), "default", glow(size))
    for label, file in (("HD", "hd.jpg"), ("24-megapixel", "photo.jpg")):
        job = f"glowtool {file} -o out.jpg"
        yield Case(f"{label} JPEG, recovery", Command(job), "none", Command(f"{job} --recover 0"))

    def folder(count: int, options: str = "") -> Command:
        return Command(f"glowtool -q sprites-{count} -o glowing/ {options}", frames=count)

    for name, options, most in (
        ("", "", 1.5),
        (", outline, --pad auto", "--look outline --pad auto", None),
    ):
        libpng = Command("libpng_copy sprites-1000 copies", frames=1000)
        yield Case(f"1,000 sprites{name}, each", folder(1000, options), "libpng's copy", libpng, most)
    yield Case("100 sprites, each", folder(100), "1,000", folder(1000))
    sheet = "glowtool sheet.png -o out.png"
    for cells in ("16x16", "128x128"):
        yield Case(
            f"a 2048×2048 sheet, --cells {cells}",
            Command(f"{sheet} --cells {cells}"),
            "one picture",
            Command(sheet),
        )


def diff() -> Iterator[Case]:
    for label, file in (("HD", "hd.exr"), ("UHD", "uhd.exr"), ("multilayer", "layers.exr")):
        for state, strength, status in (("equal", 0, 0), ("different", 0.5, 1)):
            # Written again, so that an equal pair is not the same bytes.
            rewrite = [
                "glowtool",
                "-q",
                file,
                "-o",
                "other.exr",
                f"--strength={strength}",
                "--compression=zip:5",
            ]
            subprocess.run(rewrite, check=True)
            ours = Command(f"glowtool diff {file} other.exr", status=status)
            yield Case(
                f"diff, {label}, {state}",
                ours,
                "idiff",
                Command(f"idiff -a {file} other.exr", status=2 * status),
                1 / 3,
            )


def lens() -> Iterator[Case]:
    blender = os.environ.get("BPY_PYTHON")
    for size, label in SIZES.items():
        for effect, options in (("streaks", "--streaks 6 --strength 0"), ("kernel", "--kernel kernel.exr")):
            files = f"{effect} {size}.exr {size}-emission.exr kernel.exr peer.exr"
            script = Command(f"{PYTHON} {PEERS}/opencv_glare.py {files}")
            yield Case(f"{label}, {effect}", glow(size, options), "an OpenCV script", script, 1 / 3)
            if blender:
                node = Command(f"{shlex.quote(blender)} {PEERS}/blender_glare.py {files}", "total")
                yield Case(f"{label}, {effect}", glow(size, options), "Blender's Glare", node, 1 / 3)
        yield Case(
            f"{label}, aperture", glow(size, "--aperture 6"), "a kernel", glow(size, "--kernel kernel.exr")
        )


def light() -> Iterator[Case]:
    blender = os.environ.get("BPY_PYTHON")
    for size, label in SIZES.items():
        for look, target in (("rays", 1.5), ("ghosts", 1.5), ("eye", 1.5), ("halation", 1.5), ("cinema", 2)):
            yield Case(f"{label}, {look}", glow(size, f"--look {look}"), "default", glow(size), target)
        everywhere = glow(size, "--rays 0.05,0.05")
        yield Case(f"{label}, rays of every light, from a corner", everywhere, "default", glow(size))
        for look, mode, name in (
            ("rays", "beams", "Sun Beams"),
            ("ghosts", "ghosts", "Ghosts"),
            ("eye", "fog", "Fog Glow"),
        ):
            if blender:
                files = f"{mode} {size}.exr {size}-emission.exr kernel.exr peer.exr"
                node = Command(f"{shlex.quote(blender)} {PEERS}/blender_glare.py {files}", "total")
                yield Case(f"{label}, {look}", glow(size, f"--look {look}"), f"Blender's {name}", node, 0.2)
    layers = "glowtool hd-layers.exr -o out.exr"
    for options in (
        "--depth-range 5,15",
        "--perspective 10",
        "--exclude 'bulb_*'",
        "--protect crypto:pillar",
    ):
        yield Case(
            f"HD multilayer, {options.split()[0]}", Command(f"{layers} {options}"), "without", Command(layers)
        )


def movies() -> Iterator[Case]:
    ffmpeg = "ffmpeg -v error -y"
    # Ten seconds of a slow pan with grain, as from a camera.
    pan = "scale=2304:-2,crop=1920:1080:t*30:t*15,noise=alls=4:allf=t,format=yuv420p"
    if not Path("hd.mp4").exists():
        inputs = "-loop 1 -framerate 24 -i hd-clean.png -f lavfi -i sine"
        subprocess.run(f"{ffmpeg} {inputs} -t 10 -vf {pan} -crf 18 hd.mp4".split(), check=True)
    bright = "colorlevels=rimin=.7:gimin=.7:bimin=.7"
    glare = f"format=gbrp,split[a][b];[b]{bright},gblur=sigma=20[g];[a][g]blend=all_mode=addition"
    for quality, filters, peer_name, target in (
        (14, "null", "ffmpeg's transcode", 1.3),
        (23, "null", "ffmpeg's transcode", None),
        (14, glare, "gblur and blend", None),
    ):
        ours = Command(f"glowtool hd.mp4 -o out.mp4 -q --codec h264:{quality}", frames=240)
        encoding = f"-c:v libx264 -crf {quality} -pix_fmt yuv420p -c:a copy -movflags +faststart"
        peer = Command(f"{ffmpeg} -i hd.mp4 -vf {filters} {encoding} peer.mp4", frames=240)
        yield Case(f"a frame of HD H.264, CRF {quality}", ours, peer_name, peer, target)


def arrays() -> Iterator[Case]:
    def timed(arguments: str) -> Command:
        return Command(f"{PYTHON} {PEERS}/../arrays.py {arguments}", "seconds")

    for size, label in ({"256": "256²"} | SIZES).items():
        for form in ("float32 HWC", "float16 CHW", "uint8 HWC"):
            job = f"{size} {form.lower().replace(' ', '_')}"
            yield Case(f"{label}, {form}", timed(f"{job} glowtool"), "OpenCV", timed(f"{job} opencv"), 0.25)
    for name, job, peer_name, peer, target in (
        ("UHD, float32 HWC", "uhd float32_hwc glowtool", "NumPy's a + b", "uhd float32_hwc numpy", 2),
        ("16², float32 HWC", "16 float32_hwc glowtool", "OpenCV", "16 float32_hwc opencv", None),
        ("import, after NumPy", "- glowtool import", "OpenCV's", "- cv2 import", None),
    ):
        yield Case(name, timed(job), peer_name, timed(peer), target)


def tune() -> Iterator[Case]:
    browser = shlex.quote(str(Path(__file__).resolve().parents[2] / "tests/system"))
    for label, job in (
        ("HD", "hd.exr hd-emission.exr"),
        ("HD PNG, no mask", "hd-clean.png"),
        ("UHD", "uhd.exr uhd-emission.exr"),
        ("UHD, agx", "uhd.exr uhd-emission.exr --view agx"),
    ):
        page = Command(f"env PYTHONPATH={browser} {PYTHON} {PEERS}/../slider.py 1440,900 {job}", "total")
        yield Case(
            f"slider to picture, {label}", page, "writing a PNG", Command(f"glowtool {job} -o out.png")
        )


def fit() -> Iterator[Case]:
    """Each row's name ends with the error that is left."""
    jobs = [
        (look, "hd.exr", "hd-emission.exr", "exr", f"glowtool -q hd.exr hd-emission.exr --look {look} -o")
        for look in ("default", "neon", "soft", "haze", "halation", "prism", "eye", "anamorphic")
    ]
    jobs += [
        (
            f"neon as {kind.upper()}, no mask",
            "hd-clean.png",
            "",
            kind,
            "glowtool -q hd-clean.png --look neon -o",
        )
        for kind in ("png", "jpg")
    ]
    if blender := os.environ.get("BPY_PYTHON"):
        for mode, name in (("bloom", "Bloom"), ("fog", "Fog Glow")):
            node = f"{shlex.quote(blender)} {PEERS}/blender_glare.py {mode} hd.exr hd-emission.exr kernel.exr"
            jobs.append((f"Blender's {name}", "hd.exr", "hd-emission.exr", "exr", node))
    for name, before, mask, kind, maker in jobs:
        subprocess.run(shlex.split(f"{maker} after.{kind}"), check=True, stdout=subprocess.DEVNULL)
        line = f"glowtool fit -q {before} after.{kind} {mask} -o match.toml"
        error = subprocess.run(line.split(), check=True, capture_output=True, text=True).stdout.strip()
        peer = Command(f"glowtool {before} {mask} --look match.toml -o out.{kind}")
        yield Case(f"{name}: {error}", Command(line), "one glow", peer)


SUITES: dict[str, Callable[[], Iterator[Case]]] = {
    suite.__name__: suite
    for suite in (
        headline,
        sizes,
        exr,
        sources,
        formats,
        looks,
        sequences,
        everyday,
        diff,
        lens,
        light,
        movies,
        arrays,
        tune,
        fit,
    )
}
