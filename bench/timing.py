"""Timing commands side by side, for the benchmarks. They run only in the lab."""
import os
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

BINARY = os.environ.get("SANDGAUGE", "/opt/sandgauge/build/sandgauge")
Command = Sequence[str]

if socket.gethostname() != "sandgauge-lab":
    sys.exit("The benchmarks probe, so they run only in the lab: use `make bench`.")


def run_once(command: Command, statuses: Sequence[int] = (0,)) -> float:
    """Milliseconds from start to end. A command that fails has measured nothing."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    pid = os.posix_spawnp(command[0], list(command), os.environ, file_actions=quiet)
    status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    elapsed = (time.perf_counter() - start) * 1000
    if status not in statuses:
        sys.exit(f"{' '.join(command)}: exit status {status}")
    return elapsed


def side_by_side(commands: Sequence[Command], rounds: int,
                 statuses: Sequence[int] = (0,)) -> list[float]:
    """Each command's median. They take turns, so that the machine's moods fall on all alike."""
    turns = [[run_once(command, statuses) for command in commands] for _ in range(rounds + 1)]
    return [statistics.median(times) for times in zip(*turns[1:])]


def peak_megabytes(command: Command) -> float:
    """The largest resident size of the command or any child. Python's own would count in wait4."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE, check=False)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def report(what: str, value: float, unit: str, most: float, basis: str = "") -> bool:
    """Prints a figure beside its goal, and says whether the goal is met."""
    is_met = value <= most
    print(f"{'ok  ' if is_met else 'MISS'} {what}: {value:.2f} {unit} (goal: at most {most:g})"
          + (f"; {basis}" if basis else ""), flush=True)
    return is_met
