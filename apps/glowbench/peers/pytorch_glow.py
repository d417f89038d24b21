"""Time the default look at UHD in PyTorch, on data that is already on the GPU, and print JSON."""

import json
import math
import statistics
import time

import torch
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


def main() -> None:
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
    print(json.dumps({"seconds": statistics.median(laps)}))


main()
