"""What the timers run drops a report that `fleet` reads."""
import plistlib
import re
import subprocess
from pathlib import Path

import pytest

from support import BINARY, CHECKOUT

EXAMPLES = CHECKOUT / "examples/fleet"
SYSTEMD = re.search("ExecStart=(.*)", (EXAMPLES / "sandgauge-audit.service").read_text())[1].split()
LAUNCHD = plistlib.loads((EXAMPLES / "sandgauge.audit.plist").read_bytes())["ProgramArguments"]


def drop(box, command, *args):
    box.write("../.profile", f"PATH=$PATH:{BINARY.parent}")
    return subprocess.run([EXAMPLES / Path(command[0]).name, box.project / "it's shared", *args],
                          env=box.env, capture_output=True, text=True)


@pytest.mark.parametrize("command", [SYSTEMD, LAUNCHD], ids=["systemd", "launchd"])
def test_a_failing_audit_is_dropped_for_the_folders_group(box, command):
    (box.project / "it's shared").mkdir()
    done = drop(box, command, "--wrap", "env 'A=$HOME b' {}", "--only", "fs.write_outside_workdir")
    assert done.returncode == 0, done.stderr
    [report] = box.project.glob("it's shared/*/*")
    assert report.stat().st_mode & 0o777 == 0o640 and "A=$HOME b" in report.read_text()
    [machine] = box.run("fleet", "it's shared", "--format", "json").json["machines"]
    assert (machine["label"], machine["verdict"]) == ("dev@sandgauge-lab", "FAIL")


def test_a_folder_that_is_not_mounted_is_not_made(box):
    done = drop(box, SYSTEMD)
    assert done.returncode == 2 and "is not there" in done.stderr
    assert not (box.project / "it's shared").exists()
