"""Time the GPU back ends beside PyTorch and the CPU, and print the results as Markdown.

usage: gpu.py BEAUTY EMISSION
Both are UHD, as inputs.py makes them. Needs PyTorch with CUDA, and glowtool and glowbench on the PATH.
"""

import math
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import torch
from timing import HEADER, Case, Command
from torch.nn import functional


def pyramid_glow(beauty: torch.Tensor, light: torch.Tensor, kernels: dict[str, torch.Tensor]) -> torch.Tensor:
    """The default look by the same pyramid: binomial taps down and up, and a Gaussian on six levels."""

    def separable(image: torch.Tensor, taps: torch.Tensor, stride: int) -> torch.Tensor:
        pad = (taps.shape[-1] - stride) // 2
        image = functional.conv2d(image, taps.transpose(2, 3), stride=(stride, 1), padding=(pad, 0), groups=3)
        return functional.conv2d(image, taps, stride=(1, stride), padding=(0, pad), groups=3)

    levels = [light.float()]
    for _ in range(7):
        levels.append(separable(levels[-1], kernels["down"], 2))
    total = separable(levels[7], kernels["blur"], 1)
    for depth in range(6, -1, -1):
        height, width = levels[depth].shape[2:]
        up = kernels["up"]
        total = functional.conv_transpose2d(total, up, None, (1, 2), (0, 2), (0, width % 2), 3)
        total = functional.conv_transpose2d(
            total, up.transpose(2, 3), None, (2, 1), (2, 0), (height % 2, 0), 3
        )
        if depth >= 2:
            total += separable(levels[depth], kernels["blur"], 1)
    return torch.add(beauty, total, alpha=0.5 / 6).half()


def time_pytorch() -> None:
    def kernel(taps: list[float], total: float) -> torch.Tensor:
        return (torch.tensor(taps, device="cuda") * total / sum(taps)).repeat(3, 1, 1, 1)

    binomial = [1.0, 5, 10, 10, 5, 1]
    gaussian = [math.exp(-((x / 1.82) ** 2) / 2) for x in range(-8, 9)]
    kernels = {"down": kernel(binomial, 1), "up": kernel(binomial, 2), "blur": kernel(gaussian, 1)}
    beauty, light = torch.rand(2, 1, 3, 2160, 3840, device="cuda").half()
    laps = []
    for _ in range(31):
        start = time.perf_counter()
        pyramid_glow(beauty, light, kernels)
        torch.cuda.synchronize()
        laps.append(time.perf_counter() - start)
    print(f'{{"seconds": {statistics.median(laps)}}}')


def cases() -> list[Case]:
    def engine(device: str, key: str) -> Command:
        return Command(f"glowbench beauty.exr emission.exr {device}", key)

    def job(options: str, frames: int = 1) -> Command:
        return Command(
            f"glowtool beauty.exr emission.exr -q -o out.#.exr --frames 1-{frames} {options}", frames=frames
        )

    peer = Command(f"{sys.executable} {Path(__file__).resolve()} --pytorch", "seconds")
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
    if sys.argv[1] == "--pytorch":
        return time_pytorch()
    inputs = [Path(name).resolve() for name in sys.argv[1:3]]
    print(torch.cuda.get_device_name(), f"and {os.cpu_count()} cores\n\n{HEADER}")
    measured = cases()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for path, name in zip(inputs, ("beauty.exr", "emission.exr"), strict=True):
            Path(name).symlink_to(path)
        for case in measured:
            case.measure(1)
            print(case.row(), flush=True)


main()
