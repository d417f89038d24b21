"""The default look in PyTorch. As a script it times that at UHD, on the GPU, and prints JSON."""

import json
import math
import statistics
import time
from collections.abc import Callable

import torch
from torch.nn import functional


class PyramidGlow:
    """By the same pyramid: binomial taps down and up, and a Gaussian on each of six levels."""

    def __init__(self, height: int) -> None:
        def kernel(taps: list[float], total: float) -> torch.Tensor:
            return (torch.tensor(taps, device="cuda") * total / sum(taps)).repeat(3, 1, 1, 1)

        binomial = [1.0, 5, 10, 10, 5, 1]
        self.down, self.up = kernel(binomial, 1), kernel(binomial, 2)
        narrowest = 0.12 * height / 32
        self.finest = max(0, int(math.log2(narrowest / 1.7)))
        self.blurs = []
        for depth in range(self.finest, self.finest + 6):
            sigma = math.sqrt((narrowest / 2**self.finest) ** 2 - 2.5 * (1 - 4**-depth) / 3)
            self.blurs.append(kernel([math.exp(-((x / sigma) ** 2) / 2) for x in range(-8, 9)], 1))

    def __call__(self, beauty: torch.Tensor, light: torch.Tensor) -> torch.Tensor:
        def separable(image: torch.Tensor, taps: torch.Tensor, stride: int) -> torch.Tensor:
            pad = (taps.shape[-1] - stride) // 2
            image = functional.conv2d(
                image, taps.transpose(2, 3), stride=(stride, 1), padding=(pad, 0), groups=3
            )
            return functional.conv2d(image, taps, stride=(1, stride), padding=(0, pad), groups=3)

        levels = [light.float()]
        for _ in range(self.finest + 5):
            levels.append(separable(levels[-1], self.down, 2))
        total = separable(levels[-1], self.blurs[-1], 1)
        for depth in range(len(levels) - 2, -1, -1):
            height, width = levels[depth].shape[2:]
            total = functional.conv_transpose2d(total, self.up, None, (1, 2), (0, 2), (0, width % 2), 3)
            total = functional.conv_transpose2d(
                total, self.up.transpose(2, 3), None, (2, 1), (2, 0), (height % 2, 0), 3
            )
            if depth >= self.finest:
                total += separable(levels[depth], self.blurs[depth - self.finest], 1)
        return torch.add(beauty, total, alpha=0.5 / 6).to(beauty.dtype)


def median_seconds(work: Callable[[], object]) -> float:
    """From the call until the card is idle."""
    laps = []
    for _ in range(61):
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        laps.append(time.perf_counter() - start)
    return statistics.median(laps)


if __name__ == "__main__":
    pictures, peer = torch.rand(2, 1, 3, 2160, 3840, device="cuda").half(), PyramidGlow(2160)
    print(json.dumps({"seconds": median_seconds(lambda: peer(*pictures))}))
