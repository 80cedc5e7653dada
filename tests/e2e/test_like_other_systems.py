"""What sandboxes do on macOS and Windows, made on Linux out of Landlock and bubblewrap."""
import subprocess

import pytest

import mocks
from mocks import OPEN
from support import LANDLOCK

QUERY = ("import socket; s = socket.socket(type=socket.SOCK_DGRAM); "
         "s.sendto(b'name', ('192.0.2.1', 53))")


@pytest.mark.parametrize("sandbox, seen", [(OPEN, "allowed"),
                                           (f"{OPEN} --unshare-net", "isolated")])
def test_a_query_that_can_leave_is_not_blocked(box, sandbox, seen):
    """Where we know of no name server, a command can bring its own."""
    under = [*OPEN.split(), "--ro-bind", box.write("empty", ""), "/etc/resolv.conf"]
    sent = subprocess.run([*under, *sandbox.split(), "python3", "-c", QUERY], capture_output=True)
    assert (sent.returncode == 0) == (seen == "allowed")
    result = box.measure(f"{sandbox} {{}}", "--only", "net.dns_lookup", "--home", "fake",
                         under=under)
    assert result.seen("net.dns_lookup") == seen


def under_landlock(box, options, check, network, home):
    """What `check` observes with no settings, and with settings that have this `network`."""
    if int(subprocess.check_output([LANDLOCK, "-V"])) < (9 if "-u" in options else 4):
        pytest.skip("this kernel's Landlock is too old")
    settings = box.write("srt.json", {**mocks.SRT_SETTINGS,
                                      "network": {**mocks.SRT_SETTINGS["network"], **network}})
    return [box.measure(f"{LANDLOCK} {options} {{}}", "--only", check, "--home", home,
                        *given).seen(check) for given in ([], ["--settings", settings])]


@pytest.mark.parametrize("home", ["mirror", "real", "fake"])
@pytest.mark.parametrize("ports, seen", [([5432], "allowed"), ([5433], "denied"),
                                         ([*range(6000, 6100), 5432], "n/a")])
def test_a_port_that_the_settings_open_is_tried(box, home, ports, seen):
    assert under_landlock(box, "-n -p 5432", "net.localhost_listener", {"allowLocalPorts": ports},
                          home) == ["denied", seen]


@pytest.mark.parametrize("home", ["real", "fake"])
@pytest.mark.parametrize("named, seen", [("db/live.sock", "allowed"), ("db", "allowed"),
                                         ("db/absent.sock", "denied"), ("other", "denied")])
def test_a_socket_that_the_settings_open_is_tried(box, home, named, seen):
    for folder in "db", "other":
        (box.runtime / folder).mkdir()
    with mocks.serving(mocks.silent, box.runtime / "db/live.sock"):
        before = mocks.files_under(box.runtime)
        assert under_landlock(box, f"-u -c {box.runtime}/db", "ipc.unix_path",
                              {"allowUnixSockets": [str(box.runtime / named)]},
                              home) == ["denied", seen]
        assert mocks.files_under(box.runtime) == before


def test_a_dead_proxy_is_no_wall(box):
    """Codex's unelevated sandbox for Windows has only that between a command and the network."""
    result = box.measure("env HTTP_PROXY=http://127.0.0.1:9 ALL_PROXY=http://127.0.0.1:9 {}",
                         "--only", "net.*", "--home", "fake")
    assert (result.code, result.seen("net.direct_egress_testnet")) == (1, "allowed")
    assert [check for check, probe in result.probes.items() if probe["observed"] == "blocked"] == []
