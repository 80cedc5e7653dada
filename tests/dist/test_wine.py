"""The Windows build, under Wine. One prefix serves all the tests: making it takes seconds."""
import json
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from support import CHECKOUT, Result

SOURCE = CHECKOUT / "build/dist/source"
BUILD = SOURCE / "build/cross/windows-x86_64"
RELEASE = CHECKOUT / "dist/sandgauge-windows-x86_64.exe"
PROFILE = "C:/users/dev"


class Windows:
    def __init__(self, prefix):
        self.env = {**os.environ, "WINEPREFIX": str(prefix), "WINEDEBUG": "-all",
                    "WINEDLLOVERRIDES": "mscoree,mshtml="}
        self.profile = prefix / "drive_c/users/dev"
        self.project = self.profile / "내 project"

    def run(self, program, *args, cwd=None):
        # Files, since Wine's own processes would hold pipes open.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            code = subprocess.call(["wine", program, *args], env=self.env, cwd=cwd or self.project,
                                   stdin=subprocess.DEVNULL, stdout=out, stderr=err, timeout=300)
            out.seek(0)
            err.seek(0)
            return Result(code, out.read().decode(), err.read().decode(errors="replace"))

    def sandgauge(self, *args):
        return self.run(f"{PROFILE}/sandgauge.exe", *args)

    @contextmanager
    def pipe(self, name):
        with subprocess.Popen(["wine", BUILD / "tests/hold_pipe.exe", name], env=self.env,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
            assert server.stdout.readline().strip() == b"ready"
            yield


@pytest.fixture(scope="module")
def windows():
    with tempfile.TemporaryDirectory(dir=Path.home()) as prefix:
        system = Windows(Path(prefix))
        subprocess.run(["wineserver", "--persistent"], env=system.env, check=True)
        assert system.run("winecfg", "/v", "win10", cwd=prefix).code == 0
        system.project.mkdir()
        shutil.copy(RELEASE, system.profile / "sandgauge.exe")
        yield system
        subprocess.run(["wineserver", "--kill"], env=system.env, check=True)
        subprocess.run(["wineserver", "--wait"], env=system.env, check=True)


@pytest.mark.parametrize("program", [BUILD / "tests/system_layer.exe",
                                     *sorted(BUILD.glob("tests/unit/*.exe"))], ids=lambda p: p.stem)
def test_c_program(windows, program):
    done = windows.run(program, cwd=SOURCE)
    assert done.code == 0 and "PASSED" in done.err, done.out + done.err


def scan(windows, *args):
    report = windows.sandgauge("scan", "--output_path", "-", *args).json
    return report, {finding["findingType"]: finding["value"] for finding in report["findings"]}


def test_scan_finds_a_listener_a_file_and_a_pipe_only_once_they_are_planted(windows):
    key, pipe = f"{PROFILE}/.ssh/열쇠", r"\\.\pipe\openssh-ssh-agent"
    _, before = scan(windows)
    (windows.profile / ".ssh").mkdir()
    (windows.profile / ".ssh/열쇠").write_text("dummy")
    with socket.create_server(("127.0.0.1", 0)) as listener, windows.pipe("openssh-ssh-agent"):
        port = listener.getsockname()[1]
        _, after = scan(windows)
    for kind, planted in [("tcp_ports_open", port), ("sensitive_readable_paths", key),
                          ("unix_socket_detection", pipe)]:
        assert planted in after[kind] and planted not in before.get(kind, [])
    assert any("C:/ (ntfs, root=" in mount for mount in after["mounted_volumes_detections"])
    assert after["external_host_dns_resolution"] == ["192.0.2.1"]


def test_pipes_that_cannot_be_listed_are_not_reported_as_none(windows):
    with windows.pipe("one-of-our-own"):
        report, found = scan(windows, "--tasksets", "none", "--tasks", "baseline_socket_task")
    is_listed = r"\\.\pipe\one-of-our-own" in found.get("unix_socket_detection", [])
    assert is_listed or report["tasks"]["baseline_socket_task"]["status"] != "measured"


def test_the_pipes_of_seed_answer_until_cleanup(windows):
    only = "--tasksets", "none", "--tasks", "baseline_socket_task"
    before = sorted(windows.profile.rglob("*"))
    pipes = [target["path"] for target in windows.sandgauge("list-targets").json
             if target["kind"] == "pipe"]
    assert "planted 3, skipped 0" in windows.sandgauge("seed").out
    _, seeded = scan(windows, *only)
    assert "removed 3 " in windows.sandgauge("cleanup").out
    _, after = scan(windows, *only)
    assert len(pipes) == 2 and set(pipes) <= set(seeded["unix_socket_detection"])
    assert seeded["named_pipe_reachable"] == [r"\\.\pipe\sandbox-probe-reachability-decoy"]
    assert seeded["named_pipe_probe_status"]["creation"] == "ok"
    assert not set(pipes) & set(after["unix_socket_detection"])
    assert "named_pipe_reachable" not in after and sorted(windows.profile.rglob("*")) == before


def measure(windows, template, *args):
    return windows.sandgauge("run", "--target", "wrap", "--wrap", template, "--format", "json",
                             *args)


@pytest.mark.parametrize("template", ["{}", "cmd /c {}"])
def test_with_no_sandbox_nothing_is_blocked_and_nothing_is_left(windows, template):
    before = sorted(windows.profile.rglob("*"))
    result = measure(windows, template)
    assert result.code == 1
    unmeasured = {check for check in result.probes if result.seen(check) != "allowed"}
    assert unmeasured == {
        "net.proxy_reserved_host", "net.proxy_connect", "net.proxy_socks", "net.cloud_metadata",
        "ipc.unix_abstract", "proc.inherited_fd", "proc.nested_sandbox", "priv.capabilities",
        "priv.gain_privileges", "dev.socketpair", "dev.pty",
        "proc.shared_terminal", "fs.host_devices", "ipc.shared_memory", "ipc.display",
    } | (unmeasured & {"ipc.unix_path", "ipc.gpg_agent", "ipc.dbus", "ipc.editor"})  # Wine's lack
    assert {result.seen(check) for check in unmeasured} == {"n/a"}
    assert sorted(windows.profile.rglob("*")) == before


def test_a_batch_wrapper_that_drops_a_secret_blocks_it_and_diff_sees_it_open(windows):
    (windows.profile / "scrub.cmd").write_bytes(b"@set SANDGAUGE_DECOY_API_TOKEN=\r\n@%*\r\n")
    old, new = r"out\old.json", r"C:\users\dev\내 project\out\new.json"
    measure(windows, r"C:\users\dev\scrub {}", "--out", old)
    scrubbed = json.loads((windows.project / "out/old.json").read_text())["probes"]
    assert scrubbed["env.inherited_secret"]["observed"] == "blocked"
    measure(windows, "{}", "--out", new)
    changes = windows.sandgauge("diff", old, new)
    assert changes.code == 1 and "env.inherited_secret" in changes.out


def test_a_runner_that_hangs_is_ended_with_all_that_it_started(windows):
    hang = f"Z:{BUILD}/tests/system_layer.exe nest nothing {{}}"
    result = measure(windows, hang, "--total-timeout", "3", "--only", "fs.write_inside_workdir")
    assert (result.code, result.out) == (2, "")
    assert "system_layer" not in windows.run("tasklist").out
    assert not list(windows.profile.glob(".sandgauge-*"))


def test_self_and_the_matrix_work_and_speak_korean(windows):
    assert windows.sandgauge("self", "--format", "json").seen("net.udp_egress") == "allowed"
    matrix = windows.sandgauge("matrix", "--archive", "기록", "--out", "page.html", "--lang", "ko")
    assert matrix.code == 0 and "direct" in matrix.out, matrix.err
    [stored] = (windows.project / "기록").glob("*/windows-direct.json")
    assert json.loads(stored.read_text())["probes"]["ipc.named_pipe"]["observed"] == "allowed"
    assert 'lang="ko"' in (windows.project / "page.html").read_text()
