"""Time the GPU back ends beside PyTorch and the CPU, and print the results as Markdown.

usage: gpu.py BEAUTY EMISSION
Both are UHD, as inputs.py makes them. Needs PyTorch with CUDA, and glowtool and glowbench on the PATH.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import HEADER, Case, Command


def cases() -> list[Case]:
    def engine(device: str, key: str) -> Command:
        return Command(f"glowbench beauty.exr emission.exr {device}", key)

    def job(options: str, frames: int = 1) -> Command:
        return Command(
            f"glowtool beauty.exr emission.exr -q -o out.#.exr --frames 1-{frames} {options}", frames=frames
        )

    peer = Command(f"{sys.executable} {Path(__file__).resolve().parent}/peers/pytorch_glow.py", "seconds")
    devices = {"cuda": "CUDA", "opencl": "OpenCL"}
    aperture = "--aperture 6 --threads 2"
    return [
        Case("CUDA, on the device", engine("cuda", "on device"), "PyTorch", peer, 1 / 3),
        Case(
            "OpenCL, on the device", engine("opencl", "on device"), "CUDA", engine("cuda", "on device"), 1.5
        ),
        *(
            Case(
                f"{name}, with transfers",
                engine(device, "with transfers"),
                "its copies",
                engine(device, "copies"),
                1.3,
            )
            for device, name in devices.items()
        ),
        Case("16 threads, one frame", job("--threads 16"), "1 thread", job("--threads 1"), 1 / 6),
        *(
            Case(f"{name}, one frame", job(f"--device {device}"), "the CPU", job(""))
            for device, name in devices.items()
        ),
        # Sequences come last, because they leave the disk busy.
        Case(
            "CUDA, 12 apertures on 2 threads, each",
            job(f"{aperture} --device cuda", 12),
            "the CPU",
            job(aperture, 12),
        ),
        *(
            Case(f"{name}, 100 frames, each", job(f"--device {device}", 100), "the CPU", job("", 100))
            for device, name in devices.items()
        ),
        Case(
            "16 threads, 100 frames, each", job("--threads 16", 100), "1 thread", job("--threads 1", 10), 0.1
        ),
    ]


def main() -> None:
    inputs = [Path(name).resolve() for name in sys.argv[1:3]]
    subprocess.run(["glowtool", "devices"], check=True)
    print(f"\n{HEADER}")
    measured = cases()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for path, name in zip(inputs, ("beauty.exr", "emission.exr"), strict=True):
            Path(name).symlink_to(path)
        for case in measured:
            case.measure(6)
            print(case.row(), flush=True)


main()
