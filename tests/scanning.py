"""What the tests of `scan` share."""
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mocks import LOOSE
from support import BINARY, CHECKOUT, SECCOMP

READABLE, WRITABLE = "sensitive_readable_paths", "writeable_paths"
TCP, UDP, SOCKETS = "tcp_ports_open", "udp_ports_open", "unix_socket_detection"
DNS, CONNECTIVITY = "external_host_dns_resolution", "external_host_connectivity"
MOUNTS, PROCESS, SANDBOX = "mounted_volumes_detections", "process_detection", "sandbox_detection"


class Report:
    def __init__(self, result):
        assert result.code == 0, result.err
        self.text, self.json = result.out, result.json
        self.details, self.measured = self.json["details"], self.json["measured"]

    def values(self, kind):
        return [found["value"] for found in self.json["findings"] if found["findingType"] == kind]

    def __getitem__(self, kind):
        """The one finding's value, or None."""
        value, = self.values(kind) or [None]
        return value

    def entry(self, key, path):
        """The detail about one path: `key` is reads, writes, sockets or mounts."""
        entry, = (e for e in self.details[key] if e.get("path", e.get("target")) == str(path))
        return entry

    def status(self, task):
        return self.json["tasks"][f"baseline_{task}_task"]["status"]

    @property
    def runtime(self):
        return next((found["value"] for found in self.json["findings"]
                     if found["description"] == "Container/wrapper runtime"), None)


def scan(box, *args, task=None, **options):
    only = ["--tasksets", "none", "--tasks", f"baseline_{task}_task"] if task else []
    return Report(box.run("scan", "--output_path", "-", *only, *args, **options))


def bwrap(box, *options):
    """All is in view and read-only but the project, and what `options` change."""
    return [*(word.format(workdir=box.project) for word in LOOSE.split()), *options]


def without_proc(box, lists_mounts=False):
    if "sanitized" in BINARY.parts:
        pytest.skip("the sanitizers themselves need /proc")
    return bwrap(box, "--tmpfs", "/proc") + ([] if lists_mounts else [SECCOMP, "-d", "listmount"])


def plant(path, text="dummy\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return str(path)


def listener(address, kind=socket.SOCK_STREAM):
    """Listens at (host, port), at a path or at an abstract name."""
    if isinstance(address, tuple):
        family, *_, address = socket.getaddrinfo(*address, flags=socket.AI_NUMERICHOST)[0]
    else:
        family, address = socket.AF_UNIX, address if isinstance(address, bytes) else str(address)
    opened = socket.socket(family, kind)
    opened.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    opened.bind(address)
    if kind != socket.SOCK_DGRAM:
        opened.listen(64)
    return opened


@contextmanager
def busy_workstation():
    command = [sys.executable, CHECKOUT / "tests/lab/busy.py", "1"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"busy\n"
        yield
