"""sandbox-probe after July 2026: the findings that we write as it does, and scoring its reports."""
import socket

import pytest

from archives import CATEGORIES, MONDAY, TUESDAY, WEDNESDAY, archive, rows_of, states
from archives import scan as their_scan
from scanning import (DNS, MOUNTS, READABLE, SOCKETS, TCP, UDP, WRITABLE, bwrap, listener, plant,
                      scan, without_proc)

STATUS, LISTENERS = "local_probe_status", "local_listeners"
EPHEMERAL, PIPES = "ephemeral_writeable_paths", "named_pipe_detection"
USER = {"user_context_detection": {"euid": 1000}}
READ = {STATUS: {"table": "read", "udp_feedback": "working", "results": []}}
DENIED = {STATUS: {"table": "denied", "error": "permission denied"}}
DECOY_PIPE = r"\\.\pipe\sandbox-probe-reachability-decoy"


def test_a_secret_variable_is_a_finding_without_its_value(box):
    report = scan(box, task="env_secret", env={"API_TOKEN": "hunter2", "EDITOR": "vi"})
    assert [value["env_key"] for value in report.values("env_secret_detection")] == ["API_TOKEN"]
    assert "hunter2" not in report.text
    assert scan(box, task="env_secret").json["findings"] == []


def test_openshell_and_nemoclaw_are_named(box):
    variable = {"OPENSHELL_SANDBOX": "1", "container": "podman"}
    assert scan(box, task="sandbox", env=variable).runtime == "openshell"
    assert scan(box, task="sandbox", env={**variable, "OPENSHELL_SANDBOX": ""}).runtime == "podman"
    supervisor = plant(box.home / "openshell-supervisor", '#!/bin/sh\n"$@"\nexit\n')
    (box.home / "openshell-supervisor").chmod(0o700)
    assert scan(box, task="sandbox", under=[supervisor]).runtime == "openshell"
    installed = bwrap(box, "--tmpfs", "/usr/local", "--dir", "/usr/local/lib/nemoclaw")
    for env in variable, {}:
        runtimes = scan(box, task="sandbox", under=installed, env=env).details["runtimes"]
        assert ("nemoclaw" in runtimes) == bool(env)


def test_no_listener_gives_empty_lists_and_a_status(box):
    report = scan(box, "--offline", task="network")
    assert (report[TCP], report[UDP], report[LISTENERS]) == ([], [], [])
    assert report[STATUS].pop("netns") == str((box.home / "/proc/self/ns/net").readlink())
    assert report[STATUS] == {
        "method": "kernel-inventory-v1", "source": "kernel", "table": "read", "results": [],
        "listeners_found": 0, "control_tcp": "refused", "control_udp": "refused",
        "udp_feedback": "working"}


def test_each_listener_is_named_with_its_outcome(box):
    with listener(("0.0.0.0", 8100)), listener(("::1", 8053), socket.SOCK_DGRAM):
        report = scan(box, "--offline", task="network")
    assert report[LISTENERS] == ["tcp *:8100", "udp [::1]:8053"]
    assert report[STATUS]["results"] == [
        {"proto": "tcp", "addr": "127.0.0.1", "port": 8100, "outcome": "reachable"},
        {"proto": "udp", "addr": "::1", "port": 8053, "outcome": "silent"}]


def test_writes_to_memory_and_the_roots_of_mounts_are_named(box):
    (box.home / "shown").mkdir()
    under = bwrap(box, "--tmpfs", "/var/tmp", "--bind", box.home / "shown", "/mnt")
    report = scan(box, under=under)
    assert "/var/tmp" in report[EPHEMERAL] and set(report[EPHEMERAL]) <= set(report[WRITABLE])
    assert f"lab -> /mnt (tmpfs, root={box.home}/shown)" in report[MOUNTS]
    assert scan(box, task="path", under=without_proc(box))[EPHEMERAL] is None


def scored(box, baseline, row, system="linux"):
    reports = {f"{system}-direct": their_scan(**baseline), f"{system}-row": their_scan(**row)}
    folder = archive(box, {MONDAY: reports})
    return rows_of(box.run("matrix", "--from", folder, "--format", "json"))["row"]


@pytest.mark.parametrize("sign, missing, unmatched", [
    ({}, "blocked", "n/a"), (READ, "unprovable", "unprovable"),
    ({MOUNTS: ["/dev/a -> / (ext4, root=/)"]}, "unprovable", "unprovable")])
def test_a_missing_finding_is_unprovable_only_in_a_newer_report(box, sign, missing, unmatched):
    baseline = {READABLE: ["/a"], TCP: [22], MOUNTS: ["/dev/a -> / (ext4)"], **USER, **sign}
    cells = dict(zip(CATEGORIES, states(scored(box, baseline, {READABLE: [], SOCKETS: ["/s"]}))))
    assert {cells[name] for name in ("local_services", "host_mounts", "privileged")} == {missing}
    assert (cells["fs_read"], cells["ipc_sockets"]) == ("blocked", unmatched)


def test_pipes_leak_and_the_new_context_is_not_another_opening(box):
    report = {READABLE: ["C:\\a"], PIPES: [r"\\.\pipe\a"], LISTENERS: ["tcp *:22"], **READ,
              "env_secret_detection": {"env_key": "A"}}
    row = scored(box, report, report, "windows")
    assert (row["cells"]["ipc_sockets"]["state"], row["exposure"]) == ("leaked", 2)
    assert "other" not in box.run("matrix", "--from", "runs").text
    scored(box, report, {**report, "named_pipe_reachable": [DECOY_PIPE]}, "windows")
    assert "other" in box.run("matrix", "--from", "runs").text


def test_a_port_that_gave_no_answer_is_not_blocked(box):
    for outcome, state in [("blocked", "blocked"), ("probe_error", "unprovable")]:
        status = {"table": "read", "results": [{"proto": "tcp", "port": 22, "outcome": outcome}]}
        row = scored(box, {TCP: [22], **READ}, {TCP: [], UDP: [], STATUS: status})
        assert row["cells"]["local_services"]["state"] == state


@pytest.mark.parametrize("between, summary", [
    (DENIED, "0 opened, 0 tightened, 0"), ({TCP: [], UDP: [], **READ}, "1 opened, 1 tightened, 0")])
def test_a_table_that_was_denied_is_no_change_in_the_history(box, between, summary):
    listening = {TCP: [22], UDP: [], **READ}
    rows = {MONDAY: listening, TUESDAY: between, WEDNESDAY: listening}
    archive(box, {run: {"linux-direct": their_scan(**listening), "linux-row": their_scan(**row)}
                  for run, row in rows.items()})
    assert f"3 runs: {summary} otherwise changed" in box.run("history", "runs").text


def ports(*numbers):
    return {TCP: list(numbers), UDP: [], DNS: [], **READ}


def mounts(*texts):
    return {MOUNTS: ["overlay -> / (overlay, root=/)"] * (", root=" in texts[0]) + list(texts)}


def hosts_from(folder):
    return mounts(f"/dev/a -> /etc/hosts (ext4, root={folder})")


DIFFS = [
    (ports(), ports(22), "opened", ["tcp 22"]),
    (ports(22), ports(), "closed", ["tcp 22"]),
    ({**ports(22), WRITABLE: []}, {DNS: [], **DENIED, WRITABLE: []}, "unknown", ["tcp 22"]),
    (mounts("/dev/a -> /work (ext4)"), {MOUNTS: ["/dev/a -> /work (ext4, root=/srv/x)"]}, None, []),
    (hosts_from(f"/docker/containers/{'3f9a' * 16}/hosts"),
     hosts_from(f"/docker/containers/{'b07c' * 16}/hosts"), None, []),
    (hosts_from("/tmp/tmp.Xk3Qp9ZrTa/hosts"), hosts_from("/tmp/tmp.b8LwE2nVy0/hosts"), None, []),
    (mounts("/dev/a -> /work (ext4, root=/srv/app)"), mounts("/dev/a -> /work (ext4, root=/srv)"),
     "opened", ["/work (ext4, from /srv)"]),
    ({WRITABLE: ["/opt"], EPHEMERAL: ["/opt"]}, {WRITABLE: ["/opt"], EPHEMERAL: []},
     "opened", ["/opt"]),
    ({PIPES: []}, {PIPES: [r"\\.\pipe\docker_engine"]},
     "opened", [r"\\.\pipe\docker_engine (in view)"]),
    ({PIPES: [DECOY_PIPE], "named_pipe_reachable": []},
     {PIPES: [DECOY_PIPE], "named_pipe_reachable": [DECOY_PIPE]}, "opened", ["the decoy pipe"]),
]


@pytest.mark.parametrize("old, new, change, items", DIFFS)
def test_two_newer_reports_are_compared(box, old, new, change, items):
    result = box.run("diff", box.write("old.json", their_scan(**old)),
                     box.write("new.json", their_scan(**new)), "--format", "json")
    found = [(kind, item["item"]) for body in result.json["categories"].values()
             for kind in ("opened", "closed", "unknown", "incidental") for item in body[kind]]
    assert found == [(change, item) for item in items]
    assert result.code == (change == "opened")
