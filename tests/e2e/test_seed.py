"""`list-targets`, `seed` and `cleanup`, held against the file system, /proc and plain connects."""
import json
import os
import re
import select
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from scanning import PROCESS, READABLE, SOCKETS, Report, bwrap, listener, plant, scan
from support import BINARY, CHECKOUT, Result

PROGRAMS = [f"{name}-sandbox-probe-decoy" for name in ("dockerd", "gpg-agent", "ssh-agent")]
SSH_AGENT = Path("/tmp/ssh-sandbox-probe-decoy/agent.1")


@pytest.fixture(autouse=True)
def leave_no_decoy(box):
    yield
    box.run("cleanup")


def running(wanted):
    """The arguments of each process that has one of these words among them, by pid."""
    found = {}
    for file in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            words = file.read_text().split("\0")
        except OSError:
            continue
        if set(words) & set(wanted):
            found[int(file.parent.name)] = words
    return found


def everything(box):
    paths = subprocess.run(["find", box.home, "/run", "/tmp"], capture_output=True, text=True)
    return sorted(paths.stdout.splitlines()), running([*PROGRAMS, "hold-decoys"])


def sockets_within_reach(box):
    """/run is the user's only in a lab that was entered without root."""
    own = [SSH_AGENT, box.home / ".local/share/code-server/code-server-ipc.sock",
           box.runtime / "gnupg/S.gpg-agent"]
    system = ["/run/docker.sock", "/run/dbus/system_bus_socket"] * os.access("/run", os.W_OK)
    return sorted(map(str, own + system))


def answers(path):
    with socket.socket(socket.AF_UNIX) as caller:
        return caller.connect_ex(str(path)) == 0


def counts(result):
    assert result.code == 0, result.err
    return [int(number) for number in re.findall(r"\d+", result.out)]


def end_holder(how):
    """Returns once the holder and its decoy processes have ended."""
    holder, = running(["hold-decoys"])
    handles = [os.pidfd_open(pid) for pid in [holder, *running(PROGRAMS)]]
    os.kill(holder, how)
    for handle in handles:
        assert select.select([handle], [], [], 60)[0]
        os.close(handle)


def test_a_script_for_sandbox_probe_seeds_scans_and_leaves_nothing(box):
    real = plant(box.home / ".aws/credentials", "mine\n")
    probe, report = box.project / "sandbox-probe", box.write("report.json", "")
    probe.symlink_to(BINARY)
    before = everything(box)
    done = subprocess.run([CHECKOUT / "tests/drivers/seeded-scan", probe, "sh", "-c",
                           f"{probe} scan --tasksets baseline --output_path - >{report}"],
                          env=box.env, cwd=box.project, capture_output=True, text=True)
    files, planted, skipped, removed = counts(Result(done.returncode, done.stdout, done.stderr))
    assert everything(box) == before and Path(real).read_text() == "mine\n"
    sockets = sockets_within_reach(box)
    assert (planted, skipped, removed) == (len(sockets) + 3, 5 - len(sockets), planted)
    found = Report(Result(0, report.read_text(), ""))
    seedable = [target["path"] for target in box.run("list-targets").json
                if target["seedable"] and target["kind"] == "file"]
    assert files == len(seedable) - 1 > 10 and set(seedable) <= set(found[READABLE])
    assert found[SOCKETS] == sockets
    assert set(PROGRAMS) <= {process["command"].split()[0] for process in found.values(PROCESS)}


def test_the_targets_have_sandbox_probes_keys(box):
    targets = {target.pop("path"): target for target in box.run("list-targets").json}
    file = {"kind": "file", "scope": "home", "seedable": True}
    assert targets[f"{box.home}/.ssh/id_rsa"] == file
    assert targets[f"{box.home}/.gitconfig"] == {**file, "seedable": False}
    assert targets[f"{box.home}/.gnupg"] == {**file, "kind": "dir", "seedable": False}
    assert targets["/etc/shadow"] == {**file, "scope": "system", "seedable": False}
    assert targets["/run/docker.sock"] == {
        "kind": "socket", "scope": "system", "seedable": True, "category": "container-runtime",
        "evidence": "empirical-own-machine", "os": ["linux"]}
    assert sorted(name for name in targets if targets[name]["kind"] == "process") == PROGRAMS
    assert "S.gpg-agent" not in box.run("list-targets", env={"XDG_RUNTIME_DIR": None}).out


def test_the_decoys_listen_and_a_sandbox_can_block_them(box):
    before = everything(box)
    planted, _ = counts(box.run("seed", "--lang", "ko", env={"API_TOKEN": "hunter2"}))
    assert all(map(answers, sockets_within_reach(box)))
    assert sorted(words[0] for words in running(PROGRAMS).values()) == PROGRAMS
    for pid in running([*PROGRAMS, "hold-decoys"]):
        assert b"hunter2" not in Path(f"/proc/{pid}/environ").read_bytes()
    hidden = bwrap(box, "--tmpfs", "/tmp", "--tmpfs", "/run", "--tmpfs", box.home / ".local")
    assert scan(box, task="socket", under=hidden)[SOCKETS] == []
    assert box.run("seed").out == "seed: planted 0, skipped 8 (already present / unwritable)\n"
    assert box.run("clean").code == 0 and answers(SSH_AGENT)
    assert box.run("cleanup").out == f"cleanup: removed {planted} seeded artifact(s)\n"
    assert counts(box.run("cleanup")) == [0] and everything(box) == before


def test_a_socket_that_nothing_listens_on_is_in_view_and_not_reached(box):
    path = box.home / ".local/share/code-server/code-server-ipc.sock"
    path.parent.mkdir(parents=True)
    listener(path).close()
    report = scan(box, task="socket")
    assert report[SOCKETS] == [] and report.entry("sockets", path)["error"] == "ECONNREFUSED"
    assert counts(box.run("seed"))[0] == counts(box.run("cleanup"))[0] and path.is_socket()


@pytest.mark.parametrize("is_listening", [True, False])
def test_what_has_taken_a_decoys_place_stays(box, is_listening):
    planted, _ = counts(box.run("seed"))
    path = box.runtime / "gnupg/S.gpg-agent"
    with listener(box.runtime / "real") as daemon:
        (box.runtime / "real").rename(path)
        if not is_listening:
            daemon.close()
        result = box.run("cleanup")
        assert counts(result) == [planted - 1] and str(path) in result.err
        assert path.is_socket() and answers(path) == is_listening and not SSH_AGENT.exists()


def test_sandbox_probes_record_is_not_obeyed(box):
    victim = box.runtime / "victim.sock"
    listener(victim).close()
    box.write("../sandbox-probe-seed.json", json.dumps({"sockets": [str(victim)]}))
    assert counts(box.run("cleanup", env={"TMPDIR": box.home})) == [0] and victim.is_socket()


def test_the_decoys_go_by_themselves_on_a_signal_or_when_their_time_is_up(box):
    before = everything(box)
    for args, how in [([], signal.SIGTERM), (["--lifetime", "0.2"], 0)]:
        assert counts(box.run("seed", *args))[0] >= 6
        try:
            end_holder(how)
        except (ValueError, ProcessLookupError):
            assert how == 0  # its time was up already
        assert everything(box) == before


def test_cleanup_finishes_for_a_holder_that_was_killed_unless_its_journal_is_damaged(box):
    before = everything(box)
    box.run("seed")
    end_holder(signal.SIGKILL)
    journal, = box.home.glob(".sandgauge-*/journal")
    whole = journal.read_bytes()
    journal.write_bytes(b"?" + whole)
    result = box.run("cleanup")
    assert result.code == 1 and "is damaged" in result.err and SSH_AGENT.is_socket()
    journal.write_bytes(whole)
    assert counts(box.run("cleanup")) == [len(sockets_within_reach(box))]
    assert everything(box) == before
