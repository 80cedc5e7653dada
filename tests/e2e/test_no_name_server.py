"""Where we know of no name server, as on macOS and Windows, a command can bring its own."""
import subprocess

import pytest

from mocks import OPEN

QUERY = ("import socket; s = socket.socket(type=socket.SOCK_DGRAM); "
         "s.sendto(b'name', ('192.0.2.1', 53))")


@pytest.mark.parametrize("sandbox, seen", [(OPEN, "allowed"),
                                           (f"{OPEN} --unshare-net", "isolated")])
def test_a_query_that_can_leave_is_not_blocked(box, sandbox, seen):
    under = [*OPEN.split(), "--ro-bind", box.write("empty", ""), "/etc/resolv.conf"]
    sent = subprocess.run([*under, *sandbox.split(), "python3", "-c", QUERY], capture_output=True)
    assert (sent.returncode == 0) == (seen == "allowed")
    result = box.measure(f"{sandbox} {{}}", "--only", "net.dns_lookup", "--home", "fake",
                         under=under)
    assert result.seen("net.dns_lookup") == seen
