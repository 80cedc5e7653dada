"""Each way to install, and then the program at work with no checkout in view."""
import json
import shutil
import subprocess

import pytest

from support import CHECKOUT

DIST = CHECKOUT / "dist"


def run(box, *argv, cwd=None, codes=(0,)):
    done = subprocess.run(argv, capture_output=True, text=True, env=box.env, cwd=cwd or box.project)
    assert done.returncode in codes, done.stdout + done.stderr
    return done.stdout


def from_clone(box):
    source = box.home / "clone"
    run(box, "git", "config", "--global", "safe.directory", "*")
    run(box, "git", "clone", f"file://{CHECKOUT}", source)
    run(box, "make", "install", f"PREFIX={box.home}/.local", cwd=source)
    shutil.rmtree(source)
    return box.home / ".local"


def from_tarball(box):
    [tarball] = DIST.glob("*.tar.gz")
    run(box, "tar", "-xf", tarball, cwd=box.home)
    source = box.home / tarball.name.removesuffix(".tar.gz")
    run(box, "make", "install", f"DESTDIR={box.home}/staged root", cwd=source)
    shutil.rmtree(source)
    return box.home / "staged root/usr/local"


def from_deb(box):
    [deb] = DIST.glob(f"*_{run(box, 'dpkg', '--print-architecture').strip()}.deb")
    root = box.home / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    run(box, "dpkg", f"--root={root}", "--force-not-root", "--force-bad-path", "--log=/dev/null",
        "--install", deb)
    assert "jansson" in (root / "usr/share/doc/sandgauge/THIRD-PARTY-LICENSES.txt").read_text()
    return root / "usr"


@pytest.mark.parametrize("install", [from_clone, from_tarball, from_deb])
def test_an_installed_copy_measures_bubblewrap_and_writes_the_page(box, install):
    prefix = install(box)
    alone = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/opt"]
    program = prefix / "bin/sandgauge"
    run(box, *alone, program, "run", "--target", "bwrap", "--out", "run.json", "--out", "run.html")
    probes = json.loads((box.project / "run.json").read_text())["probes"]
    assert probes["cred.read_fake_home_canary"]["observed"] == "blocked"
    assert probes["fs.write_inside_workdir"]["observed"] == "allowed"
    page = (box.project / "run.html").read_text()
    assert "<script" in page and "cred.read_fake_home_canary" in page

    assert "unknown" not in run(box, program, "version")
    for alias in "sandbox-drift", "sandbox-probe":
        assert not (prefix / "bin" / alias).exists()
        assert run(box, prefix / "libexec/sandgauge" / alias, "--version").startswith(alias)
    for generated, mark in [("man/man1/sandgauge.1", ".TH"), ("zsh/*/_sandgauge", "#compdef"),
                            ("bash-completion/completions/sandgauge", "complete"),
                            ("fish/vendor_completions.d/sandgauge.fish", "complete")]:
        [path] = (prefix / "share").glob(generated)
        assert mark in path.read_text()
