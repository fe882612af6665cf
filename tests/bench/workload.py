"""The files that the benchmark runs on: public samples, or seeded look-alikes of them."""

import os
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

from look_alikes import archive, mail

MAIL_COUNT = 5000
SMALL_MAIL = 100_000


@dataclass(frozen=True)
class Workload:
    name: str
    files: list[Path]

    @property
    def size(self) -> int:
        return sum(path.stat().st_size for path in self.files)


def write_all(folder: Path, contents: list[bytes], suffix: str) -> list[Path]:
    folder.mkdir()
    paths = [folder / f"{number:05}{suffix}" for number in range(len(contents))]
    for path, content in zip(paths, contents):
        path.write_bytes(content)
    return paths


def workloads(folder: Path) -> tuple[Workload, Workload]:
    """Archives, and a folder of small mails that is large enough to outweigh start-up."""
    rng = random.Random(1)
    if samples := os.environ.get("SAMPLES"):
        archives = [path.read_bytes() for path in sorted(Path(samples).glob("mht/*/*"))]
        mails = [path.read_bytes() for path in sorted(Path(samples).glob("mail/**/*.eml"))
                 if 0 < path.stat().st_size <= SMALL_MAIL]
        if not archives or not mails:
            raise SystemExit(f"{samples} has no files in mht/*/ or no .eml files in mail/")
    else:
        archives = [archive(rng, int(rng.lognormvariate(12.5, 1.2))) for _ in range(80)]
        mails = [mail(rng) for _ in range(500)]
    mails = [mails[number % len(mails)] for number in range(MAIL_COUNT)]
    return (Workload("archives", write_all(folder / "archives", archives, ".mht")),
            Workload("small mails", write_all(folder / "mails", mails, ".eml")))


def linked(folder: Path, sources: list[Path], count: int) -> Path:
    """A folder of `count` hard links to `sources`, in turn."""
    shutil.rmtree(folder, ignore_errors=True)
    for number in range(count):
        source = sources[number % len(sources)]
        (folder / str(number // 1000)).mkdir(parents=True, exist_ok=True)
        os.link(source, folder / str(number // 1000) / f"{number}{source.suffix}")
    return folder
