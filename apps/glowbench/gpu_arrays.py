"""Time the Python module beside the PyTorch pyramid, on tensors that are on the GPU, and print Markdown."""

from functools import partial

import glowtool
import torch
from peers.pytorch_glow import PyramidGlow, median_seconds

SHAPES = {"HD": (1, 3, 1080, 1920), "UHD": (1, 3, 2160, 3840), "64 of 512²": (64, 3, 512, 512)}


def main() -> None:
    print(f"{torch.cuda.get_device_name()}\n")
    print("| tensors | ms | guessing, ms | PyTorch, ms | ratio | guessing |\n|---|--:|--:|--:|--:|--:|")
    for name, shape in SHAPES.items():
        for dtype in ("float16", "float32"):
            beauty, light = torch.rand(2, *shape, device="cuda", dtype=getattr(torch, dtype))
            told, guessing, peer = (
                1000 * median_seconds(partial(way, beauty, light))
                for way in (glowtool.Glow(mask_as="light"), glowtool.Glow(), PyramidGlow(shape[2]))
            )
            times = f"{told:.3f} | {guessing:.3f} | {peer:.3f}"
            print(f"| {name}, {dtype} | {times} | {told / peer:.2f} | {guessing / peer:.2f} |", flush=True)


main()
