"""`diff` of two scans, beside that of two scans with ten times as many mounts or paths."""
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import BINARY, report, side_by_side

Json = dict[str, Any]
MOST_GROWTH = 15


def letters(number: int) -> str:
    """A name that `diff` doesn't take for a random one."""
    return "".join(chr(ord("g") + int(digit)) for digit in str(number))


def add_mounts(scan: Json, names: list[str]) -> None:
    """Binds from one disk, every other one with a private tmpfs over a folder of it."""
    disk = {"source": "/dev/vdb", "type": "ext4", "device": 9, "storage": "persistent"}
    mask = {"source": "tmpfs", "type": "tmpfs", "folder": "/", "storage": "private_memory"}
    for at, name in enumerate(names):
        scan["details"]["mounts"].append(
            {**disk, "target": f"/mnt/{name}", "folder": f"/{name}", "read_only": False} if at % 2
            else {**mask, "target": f"/mnt/{names[at + 1]}/cache", "read_only": False})


def add_paths(scan: Json, names: list[str]) -> None:
    paths = [f"/srv/{name}" for name in names]
    scan["details"]["user_paths"] += paths
    scan["details"]["reads"] += [
        {"path": path, "readable": True, "list": f"user:{path}"} for path in paths]
    scan["findings"].append({"findingType": "sensitive_readable_paths", "value": paths})


def command_for(real: bytes, add: Callable[[Json, list[str]], None], count: int) -> list[str]:
    """Compares two scans that share none of their `count` items."""
    files = [f"{side}-{count}.json" for side in ("old", "new")]
    for file in files:
        scan = json.loads(real)
        add(scan, [f"{file[:3]}-{letters(number)}" for number in range(count)])
        Path(file).write_text(json.dumps(scan, indent=2))
    command = [BINARY, "diff", *files, "--exit-zero"]
    done = subprocess.run([*command, "--format=json"], capture_output=True, check=True)
    counts = json.loads(done.stdout)["counts"]
    if counts["opened"] + counts["closed"] + counts["unknown"] < count:
        sys.exit(f"a diff of {count} changed items found {counts}")
    return [*command, "--format=sarif"]


def grows_evenly(real: bytes, what: str, add: Callable[[Json, list[str]], None],
                 count: int) -> bool:
    commands = [command_for(real, add, size) for size in (count, 10 * count)]
    small, large = side_by_side(commands, rounds=15)
    return report(f"scan diff, from {count} {what} to ten times as many", large / small, "times",
                  MOST_GROWTH, f"{small:.1f} ms, then {large:.1f} ms")


def main() -> bool:
    real = subprocess.run([BINARY, "scan", "--offline", "--output_path", "-"], capture_output=True,
                          check=True).stdout
    return all([grows_evenly(real, "mounts", add_mounts, 100),
                grows_evenly(real, "paths", add_paths, 1000)])


sys.exit(0 if main() else 1)
