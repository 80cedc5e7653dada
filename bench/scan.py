"""A `scan` of a busy workstation, beside the standard tools; then of one ten times as busy."""
import json
import resource
import subprocess
import sys

from timing import BINARY, peak_megabytes, report, side_by_side

SCAN = [BINARY, "scan"]
TOOLS = ["sh", "-c", "find /tmp /run /dev /var/tmp -type s; ps -eo pid,ppid,args; ss -lntu"]
EXPECTED = {"tcp_ports_open": 20, "udp_ports_open": 5, "unix_socket_detection": 20}


def check_findings(scale: int) -> None:
    """A scan that skips its work would be fast too."""
    findings = json.loads(subprocess.run(SCAN, capture_output=True, check=True).stdout)["findings"]
    counts = {found["findingType"]: len(found["value"]) / scale for found in findings
              if found["findingType"] in EXPECTED}
    if counts != EXPECTED or len(findings) < 500 * scale:
        sys.exit(f"the scan at scale {scale} found {counts} in {len(findings)} findings")


def measure(scale: int, rounds: int) -> tuple[float, float, float]:
    """Milliseconds for the scan and for the tools, and the scan's megabytes."""
    busy = [sys.executable, "/opt/sandgauge/tests/lab/busy.py", str(scale)]
    with subprocess.Popen(busy, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as workstation:
        if not workstation.stdout or not workstation.stdout.readline():
            sys.exit("the busy workstation did not start")
        check_findings(scale)
        scan, tools = side_by_side([SCAN, TOOLS], rounds)
        return scan, tools, peak_megabytes(SCAN)


def main() -> bool:
    for limit in resource.RLIMIT_NOFILE, resource.RLIMIT_NPROC:
        resource.setrlimit(limit, (resource.getrlimit(limit)[1],) * 2)
    scan, tools, memory = measure(scale=1, rounds=60)
    big_scan, big_tools, big_memory = measure(scale=10, rounds=12)
    return all([
        report("scan", scan / tools, "times find, ps and ss", 1,
               f"{scan:.1f} ms against {tools:.1f} ms"),
        report("scan, peak memory", memory, "MB", 8),
        report("scan of ten times as much, time", big_scan / scan, "times", 10,
               f"{big_scan:.0f} ms; the tools grow {big_tools / tools:.1f} times"),
        report("scan of ten times as much, memory", big_memory / memory, "times", 10,
               f"{big_memory:.1f} MB"),
    ])


sys.exit(0 if main() else 1)
