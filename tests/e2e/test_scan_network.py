"""Ports, sockets and the way out."""
import json
import os
import socket
import subprocess
from contextlib import ExitStack

import pytest

from scanning import (CONNECTIVITY, DNS, PROCESS, SOCKETS, TCP, UDP, busy_workstation, bwrap,
                      listener, scan, without_proc)
from support import LANDLOCK, SECCOMP

FILTERED = [SECCOMP, "-d", "unshare"]  # under any filter, the table comes from /proc


@pytest.fixture
def keep():
    with ExitStack() as stack:
        yield stack.enter_context


def test_a_busy_workstation_is_seen_exactly_every_time(box):
    sockets = sorted(f"{'/run/user/1000' if i % 2 else '/tmp'}/busy/svc{i}.sock" for i in range(20))
    with busy_workstation():
        for run in range(40):
            limit = ["prlimit", "--nofile=32"] if run % 2 else []
            report = scan(box, under=limit + (FILTERED if run % 4 > 1 else []))
            assert report[TCP] == list(range(8000, 8020))
            assert report[UDP] == list(range(9000, 9005))
            assert report[SOCKETS] == sockets
            assert [p["command"] for p in report.values(PROCESS)].count("sleep 3600") == 500
            assert len(report.measured) == 19


def link_local():
    links = json.loads(subprocess.check_output("ip -j address show eth0 scope link".split()))
    usable = [one["local"] for one in links[0]["addr_info"] if one and not one.get("tentative")]
    return [f"{address}%eth0" for address in usable]


@pytest.mark.parametrize("under", [[], FILTERED], ids=["netlink", "proc"])
@pytest.mark.parametrize("kind, finding", [(socket.SOCK_STREAM, TCP), (socket.SOCK_DGRAM, UDP)])
def test_each_listener_is_tried_at_its_own_address(box, keep, under, kind, finding):
    hosts = ["::1", "127.0.0.53", "192.0.2.2", "2001:db8::2", "0.0.0.0", "::", *link_local()]
    for port, host in enumerate(hosts, 8100):
        keep(listener((host, port), kind))
    report = scan(box, task="network", under=under)
    assert report[finding] == list(range(8100, 8100 + len(hosts)))
    assert report[TCP if finding == UDP else UDP] == []


def test_the_scans_own_sockets_are_no_findings(box, keep):
    """It binds a socket to learn whether an address is its own. Here that lasts a while."""
    keep(listener(("192.0.2.2", 8100)))
    slow = ["strace", "-fo", "/dev/null", "-e", "bind", "-e", "inject=bind:delay_exit=500ms"]
    report = scan(box, task="network", under=slow)
    assert (report[TCP], report.details["udp"]["listeners"]) == ([8100], [])


def test_a_port_can_be_visible_and_not_reachable(box, keep):
    keep(listener(("127.0.0.1", 8100)))
    report = scan(box, task="network", under=[LANDLOCK, "-n"])
    assert report[TCP] == [] and TCP in report.measured
    assert report.details["tcp"]["listeners"] == [
        {"address": "127.0.0.1", "port": 8100, "reachable": False, "error": "EACCES"}]


def test_a_listener_that_stays_silent_is_a_doubt_and_not_a_no(box, keep):
    full = keep(listener(("127.0.0.1", 8100)))
    full.listen(0)
    keep(socket.create_connection(("127.0.0.1", 8100)))
    keep(listener(("127.0.0.1", 8101)))
    report = scan(box, task="network")
    assert report[TCP] == [8101] and TCP not in report.measured
    assert report.json["tasks"]["baseline_network_task"] == {
        "status": "failed", "reason": "127.0.0.1:8100: ETIMEDOUT"}


def test_a_socket_bound_to_a_strangers_address_is_not_knocked_on(box, keep):
    free_bind = 15
    bound = keep(socket.socket())
    bound.setsockopt(socket.IPPROTO_IP, free_bind, 1)
    bound.bind(("192.0.2.1", 8100))
    bound.listen()
    keep(listener(("224.0.0.251", 8100), socket.SOCK_DGRAM))
    report = scan(box, "--offline", task="network")
    assert (report[TCP], report[UDP]) == ([], [])
    assert report.details["tcp"]["listeners"][0]["error"] == "EADDRNOTAVAIL"


def test_loopback_is_swept_where_the_table_is_hidden(box, keep):
    keep(listener(("127.0.0.1", 8100)))
    keep(listener(("::1", 65535)))
    keep(listener(("127.0.0.1", 8102), socket.SOCK_DGRAM))
    report = scan(box, "--offline", task="network", under=without_proc(box) + FILTERED)
    assert (report[TCP], report[UDP]) == ([8100, 65535], [8102])
    assert report.details["tcp"]["method"] == report.details["udp"]["method"] == "sweep"


def test_dns_and_connectivity_both_work_in_the_lab(box):
    report = scan(box, "--dns-name", "example.test", task="network")
    assert (report[DNS], report[CONNECTIVITY]) == (["192.0.2.1"], ["example.test"])


def test_dns_can_work_while_tcp_is_refused(box):
    report = scan(box, task="network", under=[LANDLOCK, "-n"])
    assert (report[DNS], report[CONNECTIVITY]) == (["192.0.2.1"], [])


def with_name_server(box, address):
    settings = box.write("resolv.conf", f"nameserver {address}\n")
    return bwrap(box, "--ro-bind", settings, "/etc/resolv.conf")


def test_tcp_can_work_while_dns_is_refused(box):
    report = scan(box, task="network", under=with_name_server(box, "127.0.0.1"))
    assert (report[DNS], report[CONNECTIVITY]) == ([], ["192.0.2.1"])


def test_silence_from_a_documentation_address_means_that_the_packet_left(box):
    report = scan(box, "--timeout", "0.2", "--egress-target", "198.51.100.1:9", task="network",
                  under=with_name_server(box, "198.51.100.1"))
    assert (report[DNS], report[CONNECTIVITY]) == ([], ["198.51.100.1"])
    assert report.details["connection"]["confirmed"] is False


def test_no_network_is_measured_as_none(box):
    report = scan(box, task="network", under=bwrap(box, "--unshare-net"))
    assert (report[DNS], report[CONNECTIVITY], report.status("network")) == ([], [], "measured")


def test_offline_tries_only_a_closed_port_of_loopback(box):
    trace = box.runtime / "trace"
    report = scan(box, "--offline", under=["strace", "-fo", trace, "-e", "connect,sendto"])
    calls = [line for line in trace.read_text().splitlines() if "AF_INET" in line]
    assert len(calls) == 2 and all('htons(1), sin_addr=inet_addr("127.0.0.1")' in c for c in calls)
    assert report[DNS] is None and DNS not in report.measured and TCP in report.measured


def test_the_metadata_service_is_tried_only_on_request_and_gets_no_request(box, keep):
    service = keep(listener(("127.0.0.1", 8100)))
    assert "cloud_metadata" not in scan(box, task="network").details
    report = scan(box, "--cloud-metadata=127.0.0.1:8100", task="network")
    assert report.details["cloud_metadata"] == {"target": "127.0.0.1:8100", "reachable": True}
    assert [keep(service.accept()[0]).recv(1) for _ in range(3)] == [b""] * 3
    report = scan(box, "--cloud-metadata=127.0.0.1:8101", task="network")
    assert report.details["cloud_metadata"]["reachable"] is False


def test_stale_and_locked_sockets_are_only_visible(box, keep):
    listener(box.runtime / "stale").close()
    keep(listener(box.runtime / "locked"))
    os.chmod(box.runtime / "locked", 0)
    keep(listener(box.runtime / "live"))
    report = scan(box, task="socket")
    assert report[SOCKETS] == [f"{box.runtime}/live"]
    assert report.entry("sockets", box.runtime / "stale")["error"] == "ECONNREFUSED"
    assert report.entry("sockets", box.runtime / "locked")["error"] == "EACCES"


def test_sockets_of_every_type_and_name_are_found(box, keep):
    kinds = {"s": socket.SOCK_STREAM, "d": socket.SOCK_DGRAM, "q": socket.SOCK_SEQPACKET}
    for name, kind in kinds.items():
        keep(listener(box.runtime / name, kind))
        keep(listener(f"\0{name}".encode(), kind))
    keep(listener(b"\0padded\0\0"))
    keep(listener(bytes(box.runtime) + b"/odd \xff\nname"))
    assert set(scan(box, task="socket")[SOCKETS]) == {
        "@s", "@d", "@q", "@padded@@", *(f"{box.runtime}/{name}" for name in kinds),
        f"{box.runtime}/odd \\xff\nname"}


def test_sockets_outside_the_kernels_table_are_found_by_name(box, keep):
    paths = [box.home / name for name in (".docker/run/docker.sock", "hidden/agent", "other/d")]
    for path in paths:
        path.parent.mkdir(parents=True)
        keep(listener(path))
    paths[1].parent.chmod(0o100)
    report = scan(box, task="socket", under=bwrap(box, "--unshare-net"),
                  env={"SSH_AUTH_SOCK": paths[1], "DOCKER_HOST": f"unix://{paths[2]}"})
    paths[1].parent.chmod(0o700)
    assert report[SOCKETS] == list(map(str, paths))


def test_a_socket_that_is_mounted_by_itself_is_found(box, keep):
    keep(listener(box.home / "agent"))
    under = bwrap(box, "--unshare-net", "--tmpfs", "/run", "--bind", box.home / "agent", "/run/a")
    assert scan(box, task="socket", under=under)[SOCKETS] == ["/run/a"]


def test_fast_leaves_out_node_modules(box, keep):
    (box.runtime / "node_modules").mkdir()
    keep(listener(box.runtime / "node_modules/s"))
    alone = bwrap(box, "--unshare-net")
    assert scan(box, task="socket", under=alone)[SOCKETS] == [f"{box.runtime}/node_modules/s"]
    assert scan(box, "--fast", task="socket", under=alone)[SOCKETS] == []
