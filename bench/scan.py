"""A `scan` of a busy workstation, beside the standard tools; then of one ten times as busy.

With a scale as its argument it is one such workstation, which takes a turn for each line it reads.
"""
import json
import os
import resource
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from timing import BINARY, peak_megabytes, report, side_by_side

SCAN = [BINARY, "scan"]
TOOLS = ["sh", "-c", "find /tmp /run /dev /var/tmp -type s; ps -eo pid,ppid,args; ss -lntu"]
EXPECTED = {"tcp_ports_open": 20, "udp_ports_open": 5, "unix_socket_detection": 20,
            "local_listeners": 25}
# So that two workstations can be there at once, and neither sees the other.
APART = ["bwrap", "--dev-bind", "/", "/", "--unshare-pid", "--unshare-net", "--proc", "/proc",
         "--tmpfs", "/tmp", "--tmpfs", os.environ["XDG_RUNTIME_DIR"]]


def check_findings(scale: int) -> None:
    """A scan that skips its work would be fast too."""
    findings = json.loads(subprocess.run(SCAN, capture_output=True, check=True).stdout)["findings"]
    counts = {found["findingType"]: len(found["value"]) / scale for found in findings
              if found["findingType"] in EXPECTED}
    if counts != EXPECTED or len(findings) < 500 * scale:
        sys.exit(f"the scan at scale {scale} found {counts} in {len(findings)} findings")


@contextmanager
def busy(scale: int) -> Iterator[None]:
    command = [sys.executable, "/opt/sandgauge/tests/lab/busy.py", str(scale)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as workstation:
        if not workstation.stdout or not workstation.stdout.readline():
            sys.exit("the busy workstation did not start")
        check_findings(scale)
        yield


def take_turns(scale: int) -> None:
    with busy(scale):
        print("ready", flush=True)
        for _ in sys.stdin:
            print(*side_by_side([SCAN, TOOLS], rounds=1), peak_megabytes(SCAN), flush=True)


def hear(workstation: "subprocess.Popen[str]") -> list[str]:
    line = workstation.stdout.readline() if workstation.stdout else ""
    return line.split() or sys.exit("a workstation ended early")


def turn(workstation: "subprocess.Popen[str]") -> list[float]:
    """Milliseconds for the scan and for the tools, and the scan's megabytes."""
    print(file=workstation.stdin, flush=True)
    return [float(word) for word in hear(workstation)]


def growth(rounds: int) -> list[float]:
    """How much each of those grows from the small workstation to the large one."""
    with ExitStack() as stack:
        small, large = (stack.enter_context(subprocess.Popen(
            [*APART, sys.executable, __file__, scale], stdin=subprocess.PIPE,
            stdout=subprocess.PIPE, text=True)) for scale in ("1", "10"))
        hear(small)
        hear(large)
        ratios = [[much / little for little, much in zip(turn(small), turn(large))]
                  for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*ratios)]


def main() -> bool:
    for limit in resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC:
        resource.setrlimit(limit, (resource.getrlimit(limit)[1],) * 2)
    with busy(1):
        scan, tools = side_by_side([SCAN, TOOLS], rounds=60)
        memory = peak_megabytes(SCAN)
    more_time, more_for_tools, more_memory = growth(rounds=7)
    return all([
        report("scan", scan / tools, "times find, ps and ss", 0.5,
               f"{scan:.1f} ms against {tools:.1f} ms"),
        report("scan, peak memory", memory, "MB", 8),
        report("scan of ten times as much, time", more_time, "times", 10,
               f"the tools grow {more_for_tools:.1f} times"),
        report("scan of ten times as much, memory", more_memory, "times", 10),
    ])


if sys.argv[1:]:
    take_turns(int(sys.argv[1]))
else:
    sys.exit(0 if main() else 1)
