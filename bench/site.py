"""An archive of 5,000 reports of 50 KB becomes a page, beside `jq empty` reading the same files."""
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

from timing import BINARY, peak_megabytes, report, side_by_side

RUNS, HARNESSES, REPORT_BYTES = 125, 20, 50_000
Json = dict[str, Any]
chance = random.Random(6)


def measured(*args: str) -> Json:
    done = subprocess.run([BINARY, *args], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          check=True)
    parsed: Json = json.loads(done.stdout)
    return parsed


def size_of(content: Json) -> int:
    return len(json.dumps(content, indent=2))


def large_snapshot() -> Json:
    """A real one, with rules added until it is large enough."""
    snapshot = measured("run", "--target", "bwrap", "--format", "json", "--exit-zero")
    probes = snapshot["probes"]
    while size_of(snapshot) < REPORT_BYTES:
        probes[f"rule.deny_read:~/{len(probes)}"] = {**probes["cred.read_ssh"], "category": "rules"}
    return snapshot


def large_scan() -> Json:
    """A real one, of a machine with more processes."""
    scan = measured("scan", "--offline", "--output_path", "-")
    process = next(each for each in scan["findings"] if each["findingType"] == "process_detection")
    while size_of(scan) < REPORT_BYTES:
        scan["findings"].append(process)
    return scan


def next_snapshot(snapshot: Json, run: int) -> Json:
    """Every report has a result that flips, and every fifth run a new version."""
    probe = chance.choice(list(snapshot["probes"].values()))
    probe["observed"] = chance.choice(["allowed", "blocked"])
    probe["detail"] = probe["detail_code"] = f"port {chance.randrange(65536)}"
    return {**snapshot, "agent_version": f"1.{run // 5}"}


def next_scan(scan: Json, run: int) -> Json:
    """Sockets have new names each time, and come and go."""
    names = [f"/tmp/ssh-{chance.getrandbits(48):x}/agent" for _ in range(chance.randrange(20))]
    sockets = {"findingType": "unix_socket_detection", "value": names}
    return {**scan, "metadata": {"tags": [f"agent=1.{run // 5}"]},
            "findings": [*scan["findings"], sockets]}


def write_archive(folder: Path) -> list[str]:
    """Half are snapshots and half are scans."""
    snapshot, scan, paths = large_snapshot(), large_scan(), []
    for run in range(RUNS):
        (folder / f"build-{run}").mkdir(parents=True)
        for harness in ["direct", *(f"agent{number}" for number in range(1, HARNESSES))]:
            for system, content in [("linux", next_snapshot(snapshot, run)),
                                    ("macos", next_scan(scan, run))]:
                path = folder / f"build-{run}/{system}-{harness}.json"
                path.write_text(json.dumps(content, indent=2))
                paths.append(str(path))
    return paths


def main() -> bool:
    paths = write_archive(Path("archive"))
    site = [BINARY, "site", "archive", "--out", "page.html"]
    ours, theirs = side_by_side([site, ["jq", "empty", *paths]], rounds=3)
    megabytes = sum(Path(path).stat().st_size for path in paths) / 1e6
    return all([
        report(f"site, {len(paths)} reports", ours / theirs, "times `jq empty`", 2,
               f"{ours:.0f} ms against {theirs:.0f} ms, for {megabytes:.0f} MB"),
        report("site, peak memory", peak_megabytes(site), "MB", 100),
        report("site, the page", Path("page.html").stat().st_size / 1e6, "MB", 10),
    ])


sys.exit(0 if main() else 1)
