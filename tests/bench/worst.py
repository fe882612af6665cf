"""The worst shapes at two sizes: time must grow no faster than the input, memory must keep to its
bound, and the report must stay small."""

import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from bench.shapes import SHAPES
from bench.timing import MB, MHTSCAN, print_table, run

SMALL, LARGE = 1_000_000, 10_000_000
RUNS = (("scan", "json"), ("validate", "json"), ("scan", "text"), ("scan", "html"))
# Ten times the input may take this many times as long, which allows for caches and a busy machine.
MOST_RATIO = 20
# Below this, start-up and the clock's grain outweigh the work.
LEAST_SECONDS = 0.02
# 10,000 parts take 4 MB of JSON, and as many references, URLs and hosts take as much again.
LARGEST_REPORT = 12 * MB


@dataclass(frozen=True)
class Cost:
    seconds: float
    memory: int
    report: int


def measure(path: Path, command: str, form: str, output: Path) -> Cost:
    """Processor time, since other work on the machine would blur any other."""
    before = os.times()
    figures = run(["/usr/bin/time", "-f", "%M", MHTSCAN, command, "--format", form, path], output)
    after = os.times()
    return Cost(sum(after[2:4]) - sum(before[2:4]), int(figures.split()[-1]) * 1024,
                output.stat().st_size)


def row(name: str, folder: Path) -> list[str]:
    path = folder / "input"
    costs = []
    for size in (SMALL, LARGE):
        path.write_bytes(SHAPES[name](size))
        costs.append([measure(path, *each, folder / "-".join(each)) for each in RUNS])
    small, large = costs
    report = json.loads((folder / "scan-json").read_bytes())
    # What lies in no stretch of the input came out of something that was encoded or packed.
    unpacked = sum(part["size"] for part in report["parts"] if "header_offset" not in part)
    ratios = [big.seconds / max(little.seconds, LEAST_SECONDS) for little, big in zip(small, large)]
    memory, written = max(cost.memory for cost in large), max(cost.report for cost in large)
    gaps = sorted({gap["kind"] for gap in report.get("gaps", ())})
    faults = {"slow": max(ratios) > MOST_RATIO or "time" in gaps,
              "over the bound": memory > 2 * path.stat().st_size + unpacked + (64 << 20),
              "large report": written > LARGEST_REPORT,
              "failed": "internal" in report.get("incomplete", ())}
    verdict = ", ".join(f"**{fault}**" for fault, found in faults.items() if found) or "ok"
    return [name, *(f"{cost.seconds:.2f}" for cost in (small[0], large[0], large[1])),
            f"{max(ratios):.0f}×", f"{memory / MB:.0f}", f"{written / 1000:,.0f}",
            verdict + (f" (limit: {', '.join(gaps)})" if gaps else "")]


def compare(folder: Path, words: list[str]) -> None:
    """Of the shapes whose names hold one of `words`, or of all. The ratio, the memory and the
    report are the worst of `validate` and of `scan` as JSON, text and HTML."""
    names = [name for name in SHAPES if not words or any(word in name for word in words)]
    print_table("Worst cases", ["Shape", "`scan` 1 MB, s", "`scan` 10 MB, s", "`validate` 10 MB, s",
                                "Ratio", "Peak memory, MB", "Report, kB", "Verdict"],
                [row(name, folder) for name in names])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="mhtscan-bench-") as scratch:
        compare(Path(scratch), sys.argv[1:])
