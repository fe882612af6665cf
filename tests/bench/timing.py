"""Timing whole processes, and printing the results as Markdown."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

BUILD = Path(os.environ.get("MHTSCAN_BUILD", "build"))
MHTSCAN = BUILD / "mhtscan"
MB = 1e6
Command = Sequence[str | Path]


def run(command: Command, output: Path | None = None) -> bytes:
    """Gives what the command wrote to standard error."""
    with open(output or os.devnull, "wb") as sink:
        done = subprocess.run(command, stdout=sink, stderr=subprocess.PIPE,
                              stdin=subprocess.DEVNULL)
    if done.returncode not in (0, 1, 2):
        raise SystemExit(f"{command[0]} ended with status {done.returncode}: {done.stderr!r}")
    return done.stderr


def seconds(command: Command, runs: int = 1, before: Callable[[], object] = lambda: None) -> float:
    """The best of several runs."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        run(command)
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(command: Command, output: Path | None = None) -> int:
    """Of the largest process. A child of this interpreter would start with the interpreter's own
    peak, so GNU time stands between."""
    return int(run(["/usr/bin/time", "-f", "%M", *command], output).split()[-1]) * 1024


def take_turns(commands: dict[str, Command], rounds: int) -> list[dict[str, float]]:
    """The times of each round. The commands take turns so that all meet the same load."""
    return [{name: seconds(command) for name, command in commands.items()} for _ in range(rounds)]


def side_by_side(commands: dict[str, Command], rounds: int = 5) -> dict[str, float]:
    """The best time of each."""
    turns = take_turns(commands, rounds)
    return {name: min(turn[name] for turn in turns) for name in commands}


def signature_file(folder: Path) -> Path:
    """A database for ClamAV with one signature, so that what is timed is its parsing."""
    path = folder / "one.ndb"
    path.write_text(f"Bench.Marker:0:*:{b'no file holds this marker'.hex()}\n")
    return path


def print_table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(row) + " |", flush=True)
