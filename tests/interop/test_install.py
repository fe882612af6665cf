"""The installed product works outside the checkout, from a clone and from the Debian package."""

import json
import os
import shutil
import subprocess

import pytest

from support.program import BUILD, CORPUS, ROOT


def output(*command, ok=(0,), **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode in ok, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def assert_usable(root, prefix, scratch):
    """`root` is where the files of an installation under `prefix` lie."""
    top = root / prefix.lstrip("/")
    example = shutil.copy(CORPUS / "example.eml", scratch)
    report = json.loads(output(top / "bin/mhtscan", "scan", example, ok=(1,), cwd=scratch))
    assert report["verdict"] == "dangerous"
    assert output(top / "sbin/mhtscand", "--version").startswith("mhtscand ")
    for pattern in ("man/man1/mhtscan.1*", "man/man8/mhtscand.8*", "mhtscan/report.schema.json",
                    "bash-completion/completions/mhtscan"):
        assert list((top / "share").glob(pattern)), pattern

    (description,) = top.rglob("mhtscan.pc")
    environment = os.environ | {"PKG_CONFIG_PATH": str(description.parent),
                                "PKG_CONFIG_SYSROOT_DIR": str(root),
                                "LD_LIBRARY_PATH": str(description.parents[1])}
    flags = output("pkg-config", "--cflags", "--libs", "mhtscan", env=environment).split()
    output("cc", top / "share/doc/mhtscan/examples/scan.c", *flags, "-o", scratch / "scan")
    assert "dangerous" in output(scratch / "scan", example, ok=(1,), env=environment)
    exported = output("nm", "-D", "--defined-only", description.parents[1] / "libmhtscan.so")
    assert all(line.split()[2].startswith("mhtscan_") for line in exported.splitlines())


@pytest.fixture
def make():
    # Without optimisation, since two more builds are most of this file's time.
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("MAKEFLAGS", "MAKELEVEL", "WERROR")}
    environment |= {"DEB_BUILD_OPTIONS": f"noopt parallel={os.cpu_count()}"}
    return lambda folder, *arguments: output("make", "-C", folder, *arguments, env=environment)


def test_a_clone_installs(make, tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    output("git", "clone", "-q", f"file://{ROOT}", tmp_path / "clone")
    make(tmp_path / "clone", "install", "CFLAGS=-O0", "PREFIX=/opt/scan",
         f"DESTDIR={tmp_path / 'root'}")
    shutil.rmtree(tmp_path / "clone")
    assert_usable(tmp_path / "root", "/opt/scan", tmp_path)


def test_the_debian_package_holds_a_working_product(make, tmp_path):
    if not shutil.which("dh"):
        pytest.skip("debhelper is not installed")
    make(ROOT, "deb", f"BUILD={BUILD / 'package-test'}")
    (package,) = (BUILD / "package-test").glob("mhtscan_*.deb")
    output("dpkg", "-x", package, tmp_path / "root")
    assert "libxml2" in output("dpkg", "-f", package, "Depends")
    assert (tmp_path / "root/etc/mhtscan/mhtscan.yaml").exists()
    assert_usable(tmp_path / "root", "/usr", tmp_path)
