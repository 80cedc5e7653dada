"""Installing from a git URL and from the .deb, and then the program at work."""
import os
import shutil
import tarfile

import pytest

from dist.installed import DIST, assert_audits_claude, run
from support import CHECKOUT


def from_git_url(box):
    source = box.home / "clone"
    run(box, "git", "config", "--global", "safe.directory", "*")
    run(box, "git", "clone", f"file://{CHECKOUT}", source)
    assert "0 FAIL" in run(box, "make", "run", cwd=source)
    run(box, "make", "install", f"PREFIX={box.home}/.local", cwd=source)
    run(box, "make", "install", f"DESTDIR={box.home}/staged root", cwd=source)
    assert os.access(box.home / "staged root/usr/local/bin/sandgauge", os.X_OK)
    shutil.rmtree(source)
    return box.home / ".local"


def from_deb(box):
    [deb] = DIST.glob(f"*_{run(box, 'dpkg', '--print-architecture').strip()}.deb")
    root = box.home / "root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    run(box, "dpkg", f"--root={root}", "--force-not-root", "--force-bad-path", "--log=/dev/null",
        "--install", deb)
    assert "jansson" in (root / "usr/share/doc/sandgauge/THIRD-PARTY-LICENSES.txt").read_text()
    return root / "usr"


@pytest.mark.parametrize("install", [from_git_url, from_deb])
def test_an_installed_copy_audits_a_real_agent(user, install):
    prefix = install(user)
    program = prefix / "bin/sandgauge"
    assert_audits_claude(user, program)
    assert "unknown" not in run(user, program, "version")
    for alias in "sandbox-drift", "sandbox-probe":
        assert not (prefix / "bin" / alias).exists()
        assert run(user, prefix / "libexec/sandgauge" / alias, "--version").startswith(alias)
    for generated, mark in [("man/man1/sandgauge.1", ".TH"), ("zsh/*/_sandgauge", "#compdef"),
                            ("bash-completion/completions/sandgauge", "complete"),
                            ("fish/vendor_completions.d/sandgauge.fish", "complete")]:
        [path] = (prefix / "share").glob(generated)
        assert mark in path.read_text()


def test_the_source_tarball_has_all_that_a_clone_has(box):
    """It needs no build of its own here: the binaries and the .deb are made from it."""
    [tarball] = DIST.glob("*.tar.gz")
    with tarfile.open(tarball) as archive:
        packed = {member.name.split("/", 1)[1] for member in archive if not member.isdir()}
    run(box, "git", "config", "--global", "safe.directory", "*")
    tracked = run(box, "git", "ls-tree", "-rz", "--name-only", "HEAD", cwd=CHECKOUT)
    assert packed == set(tracked.split("\0")[:-1])
