"""systemd-nspawn, which only root can start."""
import subprocess
from pathlib import Path

import pytest

from fakes import assert_unmeasured
from targets.real import expected, measure, scanned_as, seen

CGROUPS = Path("/sys/fs/cgroup")


@pytest.fixture
def cgroups(many_users):
    """The lab's cgroup tree is read-only, so nspawn gets one of plain files."""
    subprocess.run(["mount", "-t", "tmpfs", "cgroups", CGROUPS], check=True)
    for name in ".", "payload", "supervisor":
        (CGROUPS / "systemd" / name).mkdir(parents=True)
        (CGROUPS / "systemd" / name / "cgroup.procs").touch()
    yield
    subprocess.run(["umount", "--recursive", CGROUPS], check=True)


def test_each_check_under_nspawn(box, cgroups):
    assert seen(measure(box, "nspawn")) == expected("nspawn")


def test_scan_names_nspawn(box, cgroups):
    assert "nspawn" in scanned_as(box, "nspawn", "systemd-nspawn")


def test_nspawn_without_cgroups_gives_the_cure(box, many_users):
    assert_unmeasured(measure(box, "nspawn"), "writable cgroup tree")
