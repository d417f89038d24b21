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
    found = [
        Case("CUDA, on the device", engine("cuda", "on device"), "PyTorch", peer, 1 / 3),
        Case(
            "OpenCL, on the device", engine("opencl", "on device"), "CUDA", engine("cuda", "on device"), 1.5
        ),
    ]
    for device in ("cuda", "opencl"):
        copies = engine(device, "copies")
        found += [
            Case(
                f"{device}, with transfers",
                engine(device, "with transfers"),
                "its pinned copies",
                copies,
                1.3,
            ),
            Case(f"{device}, one frame", job(f"--device {device}"), "the CPU", job("")),
            Case(f"{device}, 100 frames, each", job(f"--device {device}", 100), "the CPU", job("", 100)),
        ]
    return [
        *found,
        Case(
            "cuda, an aperture on 2 threads, 12 frames, each",
            job("--aperture 6 --threads 2 --device cuda", 12),
            "the CPU",
            job("--aperture 6 --threads 2", 12),
        ),
        Case("16 threads, one frame", job("--threads 16"), "1 thread", job("--threads 1"), 1 / 6),
        Case(
            "16 threads, 100 frames, each",
            job("--threads 16", 100),
            "1 thread",
            job("--threads 1", 10),
            1 / 10,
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
