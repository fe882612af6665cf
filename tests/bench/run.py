"""`make bench`: times mhtscan beside its peers, on the same files in one run."""

import os
import random
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median, quantiles

from bench import daemon, user_rules, workload, worst
from bench.timing import (BUILD, MB, MHTSCAN, Command, peak_bytes, print_table, seconds,
                          side_by_side, signature_file, take_turns)
from bench.workload import Workload
from look_alikes import archive


@dataclass(frozen=True)
class Setting:
    folder: Path
    archives: Workload
    mails: Workload


def ours(command: str, load: Workload, *options: str | Path) -> Command:
    return [MHTSCAN, command, "--jobs", "1", *options, load.files[0].parent]


def peer_row(load: Workload, own: str, peer: str, turns: list[dict[str, float]]) -> list[str]:
    """Medians, since a best time would depend on which command met the host's quietest moment."""
    size = load.size / MB
    rate = {name: size / median(turn[name] for turn in turns) for name in (own, peer)}
    low, ratio, high = quantiles(turn[peer] / turn[own] for turn in turns)
    return [f"{len(load.files):,} {load.name}, {size:.0f} MB", f"`{own}`", f"{rate[own]:,.0f}",
            peer, f"{rate[peer]:,.1f}", f"{ratio:#.3g}×", f"{low:#.3g} to {high:#.3g}"]


def speed(setting: Setting) -> None:
    signature = signature_file(setting.folder)
    rows = []
    for load in (setting.archives, setting.mails):
        turns = take_turns({"validate": ours("validate", load),
                            "GMime": [BUILD / "tests/bench/gmime_decode", *load.files]}, 41)
        rows.append(peer_row(load, "validate", "GMime", turns))
        # The mails repeat, and clamscan would not open one whose hash it had seen.
        uncached = ["--disable-cache"] if load is setting.mails else []
        turns = take_turns({
            "rspamadm": ["rspamadm", "mime", "urls", *load.files],
            "scan": ours("scan", load),
            "clamscan": ["clamscan", "--no-summary", *uncached, "-d", signature,
                         load.files[0].parent],
        }, 21)
        rows += [peer_row(load, "scan", peer, turns) for peer in ("rspamadm", "clamscan")]
    print_table("Beside the peers",
                ["Files", "Command", "MB/s", "Peer", "MB/s", "Ratio", "Middle half"], rows)


def rules(setting: Setting) -> None:
    pack = setting.folder / "rules.yaml"
    user_rules.write_pack(pack, 1000)
    rows = []
    for load in (setting.archives, setting.mails):
        usual, more = side_by_side({"usual": ours("scan", load),
                                    "more": ours("scan", load, "--rules", pack)}).values()
        rows.append([load.name, f"{usual * 1000:.0f} ms", f"{more * 1000:.0f} ms",
                     f"{more / usual:.2f}×"])
    print_table("With 1,000 more rules", ["Files", "Built-in rules", "With the pack", "Cost"], rows)


def scaling(setting: Setting) -> None:
    sources = setting.mails.files[:1000] + setting.archives.files[::8]
    rows = []
    for count in (5000, 50_000):
        folder = workload.linked(setting.folder / "batch", sources, count)
        commands: dict[str, Command] = {jobs: [MHTSCAN, "scan", "--jobs", jobs, folder]
                                        for jobs in "12"}
        # Otherwise the front end, which reads the files, has a second core to itself.
        commands["pinned"] = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *commands["1"]]
        one, two, pinned = side_by_side(commands, 3).values()
        rows.append([f"{count:,}", f"{two:.2f} s", f"{one:.2f} s", f"{one / two:.2f}×",
                     f"{pinned:.2f} s", f"{pinned / two:.2f}×",
                     f"{peak_bytes(commands['2']) / MB:.0f} MB"])
    print_table("Batches of mixed files", ["Files", "Two workers", "One worker", "Gain",
                                           "One worker, on one core", "Gain", "Peak memory"], rows)


def interfaces(setting: Setting) -> None:
    loads = (setting.archives, setting.mails)
    commands = {f"`scan --format {name}`": [ours("scan", load, "--format", name) for load in loads]
                for name in ("json", "text", "sarif", "junit", "html")}
    commands["Library, with JSON"] = [[BUILD / "tests/bench/library_loop", "scan", *load.files]
                                      for load in loads]
    print_table("Formats and the library", ["Interface", *(f"{load.name}, MB/s" for load in loads)],
                [[name, *(f"{load.size / MB / seconds(command, 3):,.0f}"
                          for load, command in zip(loads, pair))]
                 for name, pair in commands.items()])

    extracted = setting.folder / "extracted"
    rows = []
    for name, copies in (("Small mail", 0), ("Archive", 10), ("Archive", 100)):
        path = setting.folder / "large.mht" if copies else setting.mails.files[0]
        if copies:
            path.write_bytes(archive(random.Random(2), 4_750_000, copies))
        runs = 2 if copies else 20
        times = [seconds([MHTSCAN, "validate", path], runs), seconds([MHTSCAN, "scan", path], runs),
                 seconds([MHTSCAN, "extract", path, "-o", extracted], runs,
                         lambda: shutil.rmtree(extracted, ignore_errors=True))]
        rows.append([f"{name}, {path.stat().st_size / MB:.3g} MB",
                     *(f"{time * 1000:,.0f} ms" for time in times),
                     f"{peak_bytes([MHTSCAN, 'scan', path]) / MB:,.0f} MB"])
    print_table("One file from a cold start",
                ["File", "`validate`", "`scan`", "`extract`", "Peak memory of `scan`"], rows)


def listeners(setting: Setting) -> None:
    """Mixed mail: the small mails, and an archive for every twenty of them."""
    files = setting.mails.files[:1000]
    files += setting.archives.files[:len(files) // 20]
    daemon.compare(setting.folder, random.Random(3).sample(files, len(files)))


SECTIONS: dict[str, Callable[[Setting], None]] = {
    "speed": speed, "rules": rules, "scaling": scaling, "interfaces": interfaces,
    "daemon": listeners, "worst": lambda setting: worst.compare(setting.folder, [])}


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SECTIONS):
        raise SystemExit(f"unknown section {unknown.pop()}; there are: {', '.join(SECTIONS)}")
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{processor[1] if processor else os.uname().machine}, {os.cpu_count()} cores; "
          f"{'public samples' if os.environ.get('SAMPLES') else 'generated files'}")
    with tempfile.TemporaryDirectory(prefix="mhtscan-bench-") as folder:
        os.chmod(folder, 0o755)
        setting = Setting(Path(folder), *workload.workloads(Path(folder)))
        for name in names or SECTIONS:
            SECTIONS[name](setting)


if __name__ == "__main__":
    main(sys.argv[1:])
