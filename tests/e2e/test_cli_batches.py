"""Folders, lists, mailboxes and pipes, and what can go wrong with them and with the output."""

import hashlib
import json
import os
import random
import resource
import socket
import subprocess
import time

import pytest

from support import schema, specimens
from support.program import MHTSCAN, reports, run, scan

# Its marker shows only if the first header's encoding is applied past the second "From " line.
CUT_MESSAGE = (
    specimens.mbox_entry(b"Hi").replace(b"To:", b"Content-Transfer-Encoding: quoted-printable\nTo:")
    + specimens.mbox_entry(b"HIGH=2DMARKER"))


def save(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def names(batch, folder):
    return [os.path.relpath(report["input"]["path"], folder) for report in batch]


def start(*arguments, **options):
    return subprocess.Popen([MHTSCAN, *map(str, arguments)], stdin=subprocess.PIPE,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)


def test_a_folder_is_walked_in_sorted_order(tmp_path):
    expected = [".Sent/cur/1:2,S", "B", "a/z", "a.mht", "cur/2:2,", "new/3", "tmp/4"]
    save(tmp_path, {name: specimens.mail(b"Hello") for name in reversed(expected)})
    assert names(reports("scan", f"{tmp_path}/"), tmp_path) == expected


def test_output_is_in_input_order_with_any_number_of_workers(tmp_path):
    rng = random.Random(1)
    save(tmp_path, {f"{n:04}": specimens.archive(b"<p>%d</p>" % n * rng.choice([1] * 60 + [30000]))
                    for n in range(1200)})
    outputs = {run("scan", "--jobs", jobs, tmp_path).stdout for jobs in (1, 4)}
    assert len(outputs) == 1
    batch = [json.loads(line) for line in outputs.pop().splitlines()]
    assert names(batch, tmp_path) == [f"{n:04}" for n in range(1200)]


@pytest.mark.parametrize("size", [1, 32 << 10, (32 << 10) + 1, (256 << 10) + 1, 3 << 20])
def test_a_file_a_pipe_and_a_redirection_give_one_report(tmp_path, size):
    data = (b"Some text.\n" * size)[:size]
    path = save(tmp_path, {"-": data}) / "-"
    (named,) = reports("scan", path)
    named["input"]["path"] = "-"
    assert named["input"]["sha256"] == hashlib.sha256(data).hexdigest()
    assert scan(data) == named
    with path.open("rb") as file:
        assert json.loads(subprocess.check_output([MHTSCAN, "scan", "-"], stdin=file)) == named


@pytest.mark.parametrize("separator, options", [(b"\n", []), (b"\r\n", []), (b"\0", ["-0"]),
                                                (b"\0", [])])
def test_files_from(tmp_path, separator, options):
    expected = ["z", "with space", "a\nb" if separator == b"\0" else "a"]
    save(tmp_path, dict.fromkeys(expected, b"text"))
    listing = separator.join(bytes(tmp_path / name) for name in expected)
    wide = [("\ufeff" + listing.decode()).encode(form) for form in ("utf-16-le", "utf-16-be")]
    for text in (listing, b"\xef\xbb\xbf" + listing + separator * 2, *wide):
        batch = reports("scan", "--files-from", "-", *options, stdin=text)
        assert names(batch, tmp_path) == expected and all(each["complete"] for each in batch)


def test_a_byte_order_mark_may_arrive_in_two_pieces(tmp_path):
    listing = "\ufeffnote\n".encode("utf-16-le")
    with start("scan", "--files-from", "-", cwd=save(tmp_path, {"note": b"text"})) as process:
        process.stdin.write(listing[:1])
        process.stdin.flush()
        time.sleep(0.5)
        output, _ = process.communicate(listing[1:])
    assert [json.loads(line)["input"]["path"] for line in output.splitlines()] == ["note"]


def test_a_report_does_not_wait_for_the_rest_of_a_list(tmp_path):
    with start("scan", "--files-from", "-") as process:
        process.stdin.write(bytes(save(tmp_path, {"a": b"text"}) / "a") + b"\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["verdict"] == "clean"
    assert process.returncode == 0


def test_no_input_at_all_never_passes(tmp_path):
    (tmp_path / "empty").mkdir()
    for command in ("scan", "validate"):
        for arguments in ([tmp_path], ["--files-from", "-"], [tmp_path, "--exit-zero"]):
            result = run(command, *arguments)
            assert result.returncode == 2 and b"nothing to read" in result.stderr


@pytest.mark.parametrize("command", ["scan", "validate"])
def test_each_bad_input_gets_its_cause_and_the_batch_goes_on(tmp_path, command):
    folder = save(tmp_path / "in", {"empty": b"", "z": specimens.archive()})
    os.mkfifo(folder / "fifo")
    links = {"dangling": "nowhere", "device": "/dev/null", "loop": "loop", "up": ".",
             "out": save(tmp_path / "elsewhere", {"private": b"text"}), "y": "z"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(folder / "socket"))
    result = run(command, folder / "missing", folder)
    batch = [schema.check(json.loads(line)) for line in result.stdout.splitlines()]
    errors = dict(zip(names(batch, folder), (report.get("error") for report in batch)))
    causes = {"missing": "No such file", "dangling": "No such file", "device": "a device",
              "empty": "empty", "fifo": "FIFO", "loop": "loop", "out": "link to a folder",
              "socket": "socket", "up": "loops back"}
    assert list(errors) == [*causes, "y", "z"] and errors["y"] is errors["z"] is None
    for name, cause in causes.items():
        assert cause in errors[name], name
    assert result.returncode == 2 and b"fifo: The input could not be read" in result.stderr


def test_files_without_permission(tmp_path):
    save(tmp_path, {"file": b"text", "folder/file": b"text", "z": b"text"})
    (tmp_path / "file").chmod(0)
    (tmp_path / "folder").chmod(0)
    unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] * (os.geteuid() == 0)
    result = subprocess.run([*unprivileged, MHTSCAN, "scan", tmp_path], capture_output=True)
    (tmp_path / "folder").chmod(0o700)
    errors = [json.loads(line).get("error", "") for line in result.stdout.splitlines()]
    assert ["Permission denied" in error for error in errors] == [True, True, False]


def test_a_named_pipe_is_read_and_a_file_that_vanishes_meanwhile_is_reported(tmp_path):
    save(tmp_path, {f"{n:04}": b"text" for n in range(3000)})
    os.mkfifo(tmp_path.with_suffix(".fifo"))
    with start("scan", tmp_path.with_suffix(".fifo"), tmp_path) as process:
        tmp_path.with_suffix(".fifo").write_bytes(specimens.archive())
        assert json.loads(process.stdout.readline())["input"]["kind"] == "mhtml"
        process.stdout.readline()
        # The folder is listed by now, and the unread output holds the batch back.
        (tmp_path / "2998").unlink()
        *_, vanished, last = map(json.loads, process.stdout)
    assert "vanished" in vanished["error"] and last["complete"] and process.returncode == 2


def test_a_file_that_changes_while_it_is_scanned_does_not_pass(tmp_path):
    path = save(tmp_path, {"growing": specimens.archive(b"<p>Text</p>" * 1000000)}) / "growing"
    with start("scan", path) as process, path.open("ab", buffering=0) as file:
        while process.poll() is None:
            file.write(b"\r\n")
            time.sleep(0.0005)
        assert "changed" in json.load(process.stdout)["error"] and process.returncode == 2


def test_few_descriptors_are_enough(tmp_path):
    save(tmp_path, {f"{n:03}": b"Some text.\n" * 4000 for n in range(100)})
    result = run("scan", "--jobs=2", tmp_path,
                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32)))
    assert (result.returncode, result.stdout.count(b"\n")) == (0, 100), result.stderr


def test_the_output_is_not_scanned_as_an_input(tmp_path):
    save(tmp_path, {"a": b"text"})
    with (tmp_path / "out.json").open("wb") as out:
        subprocess.run([MHTSCAN, "scan", tmp_path], stdout=out, check=True)
    assert json.loads((tmp_path / "out.json").read_bytes())["input"]["path"].endswith("/a")


@pytest.mark.parametrize("form", ["json", "text", "sarif", "junit", "html"])
def test_a_full_disk(tmp_path, form):
    with open("/dev/full", "wb") as full:
        result = subprocess.run([MHTSCAN, "scan", *specimens.pack(tmp_path), "-f", form, "-"],
                                input=b"HIGH-MARKER", stdout=full, stderr=subprocess.PIPE)
    assert result.returncode == 2 and result.stderr.count(b"No space left") == 1


def test_a_temporary_file_that_cannot_be_made_or_filled():
    missing = run("scan", "-f", "html", "-", stdin=b"text",
                  env={**os.environ, "TMPDIR": "/nonexistent"})
    full = run("scan", "-f", "html", "-", stdin=b"text",
               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
    for result in (missing, full):
        assert (result.returncode, result.stdout) == (2, b"") and b"TMPDIR" in result.stderr


@pytest.mark.parametrize("descriptor, says", [(0, b"could not be read"), (1, b"is incomplete")])
def test_a_closed_standard_stream(descriptor, says):
    result = run("scan", "-", stdin=b"text", preexec_fn=lambda: os.close(descriptor))
    assert result.returncode == 2 and says in result.stderr


def test_a_closed_pipe(tmp_path):
    with start("scan", save(tmp_path, {f"{n}": b"text" for n in range(1000)})) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read().count(b"closed the pipe") == 1
    assert process.returncode == 2


def test_an_mbox_gives_a_report_for_each_message(tmp_path):
    # Lengths that put separators on each side of the ends of reads.
    rng = random.Random(2)
    entries = [specimens.mbox_entry(b"Some text.\n" * rng.choice([1, 9, 370, 11900, 30000])
                                    + b"x" * rng.randrange(70) + b"\n\nFrom here on, prose.")
               for _ in range(120)]
    mailbox = b"".join(entries)
    from_file = reports("scan", save(tmp_path, {"inbox": mailbox}))
    for batch in (from_file, reports("scan", "-", stdin=mailbox)):
        assert [report["input"]["sha256"] for report in batch] == [
            hashlib.sha256(entry).hexdigest() for entry in entries]
    for number, report in enumerate(from_file):
        before = b"".join(entries[:number])
        assert [report["input"][f"message_{key}"] for key in ("index", "offset", "line")] == [
            number + 1, len(before), before.count(b"\n") + 1]


def test_a_separator_cannot_cut_up_a_file_that_programs_open_whole(tmp_path):
    documents = ["a/cur/17.M1.host:2,S", "a/new/18.M1.host", "a.EML", "a.doc"]
    others = ["b", "b.txt", "new/inbox", "renew/2020"]
    folder = save(tmp_path / "in", dict.fromkeys([*documents, *others, "z.mbox"], CUT_MESSAGE))
    outcomes = [(report["input"].get("message_index"), report["verdict"])
                for report in reports("scan", *specimens.pack(tmp_path), folder)]
    split = [(1, "clean"), (2, "clean")]
    assert outcomes == [*split, (None, "dangerous")] * len(documents + others) + split


def test_no_split_takes_a_file_or_a_pipe_for_one_message(tmp_path):
    path = save(tmp_path, {"inbox": CUT_MESSAGE}) / "inbox"
    batch = reports("scan", "--no-split", *specimens.pack(tmp_path), path, "-", stdin=CUT_MESSAGE)
    assert [(report["input"]["size"], report["verdict"]) for report in batch] == [
        (len(CUT_MESSAGE), "dangerous")] * 2


def test_each_fact_names_its_input(tmp_path):
    save(tmp_path, {"a": b"text", "b": specimens.mbox_entry(b"One") + specimens.mbox_entry(b"Two")})
    lines = run("facts", "a", "b", cwd=tmp_path).stdout.splitlines()
    assert {line.split()[0] for line in lines} == {b"a:", b"b#1:", b"b#2:"}
    facts = reports("facts", "--format=json", tmp_path)
    assert len(facts) == len(lines) and facts[0]["input"] == {"path": f"{tmp_path}/a"}
    assert facts[-1]["input"] == {"path": f"{tmp_path}/b", "message_index": 2}


def test_the_size_limit_is_for_a_message_and_not_for_its_mailbox():
    mailbox = b"".join(specimens.mbox_entry(b"Text.\n" * lines) for lines in (99, 90000, 99, 99))
    batch = reports("scan", "--max-input", "1K", "-", stdin=mailbox)
    assert [report.get("incomplete") for report in batch] == [None, ["limit"], None, None]


def test_memory_does_not_grow_with_the_batch(tmp_path, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=0")
    save(tmp_path, {"clean": specimens.mail(b"Hello"), "bad": specimens.mail(b"HIGH-MARKER")})
    options = specimens.pack(tmp_path)

    def peak(count):
        (tmp_path / "list").write_text("clean\nbad\n" * (count // 2))
        with start("scan", *options, "--files-from=list", "--files-from=-", cwd=tmp_path) as job:
            for _ in range(count):
                assert job.stdout.readline()
            with open(f"/proc/{job.pid}/status") as status:
                return next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))

    assert peak(50000) - peak(5000) < 4096


def test_the_summary_is_only_for_a_terminal_or_on_request(tmp_path):
    folder = save(tmp_path / "in", {"a": b"MEDIUM-MARKER", "b": b"text", "c": b"HIGH-MARKER",
                                    "d": b"HIGH-MARKER MEDIUM-MARKER", "e": b""})
    arguments = ["scan", *specimens.pack(tmp_path), folder]
    assert run(*arguments).stderr == b""
    result = run(*arguments, "--summary")
    assert len([json.loads(line) for line in result.stdout.splitlines()]) == 5
    lines = [line.split() for line in result.stderr.decode().splitlines()]
    worst = lines[lines.index(["Worst", "first"]) + 1:][:4]
    assert [(line[0], line[1][-1]) for line in worst] == [
        ("dangerous", "d"), ("dangerous", "c"), ("suspicious", "a"), ("incomplete", "e")]
    assert ["high", "local.high", "2", "inputs"] in lines
    totals = "5 inputs: 2 dangerous, 1 suspicious, 1 incomplete, 1 clean\n"
    assert result.stderr.decode().endswith(totals)
    assert run(*arguments, "--summary", "-f", "text").stdout.decode().endswith(totals)
    assert specimens.on_terminal(*arguments, only_errors=True, NO_COLOR="1").endswith(totals)


def test_the_summary_of_a_validation_puts_errors_first(tmp_path):
    folder = save(tmp_path, {"a": specimens.archive(), "b": specimens.clashing(), "c": b"",
                             "d": b"x" * 5000})
    summary = run("validate", "--summary", "--max-input=4K", folder).stderr.decode()
    lines = [line.split() for line in summary.splitlines()]
    assert lines[lines.index(["Worst", "first"]) + 1][3] == "location.duplicate,"
    assert lines[lines.index(["By", "check"]) + 1] == ["error", "location.duplicate", "1", "input"]
    assert summary.endswith("4 inputs: 1 not conforming, 2 incomplete, 1 conforming\n")


def test_a_slow_batch_shows_a_progress_bar_and_takes_it_away(tmp_path):
    def feed(process):
        process.stdin.write(b"text\n" * 100000)  # returns once the program is reading
        time.sleep(0.3)

    shown = specimens.on_terminal("scan", "-", save(tmp_path, {"a": b"text", "b": b"text"}),
                                  only_errors=True, feed=feed, NO_COLOR="1")
    assert "%  " in shown and " done, 0 failing" in shown
    assert shown.rpartition("\r\033[K\r")[2] == "\n3 inputs: 3 clean\n"
