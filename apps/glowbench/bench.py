"""Time glowtool beside its peers, whole process and side by side, and print the results as Markdown."""

import argparse
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

from suites import SUITES
from timing import HEADER, chart

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def print_sizes() -> None:
    for name in ("hd", "hd-clean"):
        for output, options in (("out.exr", []), ("copy.exr", ["--compression", "zip:4"])):
            subprocess.run(
                ["glowtool", "-q", f"{name}.exr", "hd-emission.exr", "-o", output, *options], check=True
            )
        ratio = Path("out.exr").stat().st_size / Path("copy.exr").stat().st_size
        print(f"\nThe output for {name}.exr is {ratio:.3f} times the size that OpenEXR's own ZIP gives it.")


def print_png_sizes() -> None:
    """OpenImageIO is told to leave libpng its default level, strategy and choice of filters."""
    for job in (
        "hd.png hd-emission.exr",
        "hd.exr hd-emission.exr",
        "hd-clean.png hd-emission.exr",
        "hd-clean.exr hd-emission.exr",
        "sprite.png",
    ):
        subprocess.run(["glowtool", "-q", *job.split(), "-o", "out.png"], check=True)
        defaults = "--attrib png:filter 248 --attrib compression filtered"
        subprocess.run(f"oiiotool --no-autopremult out.png {defaults} -o copy.png".split(), check=True)
        ratio = Path("out.png").stat().st_size / Path("copy.png").stat().st_size
        print(f"\nThe PNG for {job.split()[0]} is {ratio:.3f} times the size that libpng's default gives it.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", help=f"any of {', '.join(SUITES)}, or all; the default is the first"
    )
    for option, default in (("beauty", "beauty"), ("emission", "mask"), ("layers", "shot")):
        parser.add_argument(
            f"--{option}", type=Path, default=ROOT / f"testdata/{default}.exr", help="your own render"
        )
    parser.add_argument("--seconds", type=float, default=3, help="for each row")
    parser.add_argument("--chart", type=Path, help="write an SVG of the rows that have a peer's time to beat")
    options = parser.parse_args()
    chart_path = options.chart and options.chart.resolve()

    # The wheel's own programs, not their Python launchers, which would add to their time.
    peers = [Path(sysconfig.get_path("purelib")) / "OpenImageIO/bin", Path(sys.executable).parent]
    os.environ["PATH"] = os.pathsep.join(map(str, [ROOT / "build/bin", *peers, os.environ["PATH"]]))
    os.environ["PYTHONPATH"] = str(ROOT / "build/python")
    renders = [str(path.resolve()) for path in (options.beauty, options.emission, options.layers)]
    folder = ROOT / "build/bench"
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    if not Path("made-from").exists() or Path("made-from").read_text() != str(renders):
        # In a process of its own, whose memory the timed ones do not inherit.
        subprocess.run([sys.executable, HERE / "inputs.py", folder, *renders], check=True)
        Path("made-from").write_text(str(renders))

    charted = []
    for name in SUITES if options.suites == ["all"] else options.suites or ["headline"]:
        print(f"\n### {name}\n\n{HEADER}")
        for case in SUITES[name]():
            case.measure(options.seconds)
            print(case.row(), flush=True)
            if case.target is not None and case.target <= 1:
                charted.append(case)
        if name == "headline":
            print_sizes()
        if name == "formats":
            print_png_sizes()
    if chart_path:
        chart_path.write_text(chart(charted))


main()
