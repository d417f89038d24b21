"""Time commands side by side, and print what was found as Markdown."""

import json
import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass, field


@dataclass
class Command:
    line: str
    # Take the time from this key of the JSON on the last line of its output, not from the clock.
    reports: str = ""
    # How many frames it does.
    frames: int = 1
    status: int = 0
    seconds: list[float] = field(default_factory=list)
    megabytes: float = 0

    def run(self) -> None:
        start = time.perf_counter()
        with subprocess.Popen(
            shlex.split(self.line), stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        ) as process:
            output = process.stdout.read().decode() if process.stdout else ""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) != self.status:
            raise SystemExit(f"{self.line} failed:\n{output}")
        if self.reports:
            seconds = json.loads([line for line in output.splitlines() if line.startswith("{")][-1])[
                self.reports
            ]
        self.seconds.append(seconds / self.frames)
        self.megabytes = max(self.megabytes, usage.ru_maxrss * 1024 / 1e6)

    @property
    def milliseconds(self) -> float:
        """The first run only warms the caches."""
        return 1000 * statistics.median(self.seconds[1:])


@dataclass
class Case:
    name: str
    ours: Command
    peer_name: str
    peer: Command
    target: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours.milliseconds / self.peer.milliseconds

    def measure(self, seconds: float) -> None:
        """In turns, so that a noisy machine slows both alike."""
        start = time.perf_counter()
        while len(self.ours.seconds) < (4 if seconds else 2) or time.perf_counter() - start < seconds:
            self.ours.run()
            self.peer.run()

    def row(self) -> str:
        target = (
            "" if self.target is None else f"{self.target:.2f}{' **missed**' * (self.ratio > self.target)}"
        )
        memory = "" if self.ours.reports else f"{self.ours.megabytes:.0f}"
        cells = [
            self.name,
            number(self.ours.milliseconds),
            memory,
            self.peer_name,
            number(self.peer.milliseconds),
        ]
        return "| " + " | ".join([*cells, f"{self.ratio:.2f}", target]) + " |"


HEADER = "| job | ms | MB | beside | its ms | ratio | target |\n|---|--:|--:|---|--:|--:|--:|"


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 20 else f"{value:.3g}"


def chart(cases: list[Case]) -> str:
    """An SVG of each job's time as a share of its peer's."""
    left, scale, pitch = 330, 420, 22
    height = pitch * len(cases) + 44
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 {height}" ',
        'font-family="sans-serif" font-size="13">',
        f'<rect width="820" height="{height}" fill="white"/>',
        f'<text x="{left + scale}" y="18" text-anchor="end">the peer\'s time = 1</text>',
    ]
    for row, case in enumerate(cases):
        y, width = 28 + pitch * row, scale * min(case.ratio, 1.05)
        parts += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{case.name} / {case.peer_name}</text>',
            f'<rect x="{left}" y="{y}" width="{scale}" height="16" fill="#e4e4ea"/>',
            f'<rect x="{left}" y="{y}" width="{width:.0f}" height="16" fill="#c2255c"/>',
            f'<text x="{left + width + 6:.0f}" y="{y + 13}">{case.ratio:.2f}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
