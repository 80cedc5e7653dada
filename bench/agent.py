"""Our share of `run --target claude`, against the time that Claude Code itself takes.

Ours is all that comes before the agent starts and after it ends, and the worker inside it. A
script in the agent's place notes when it starts and ends. A whole run under bubblewrap stands in
for the worker, which overstates it.
"""
import statistics
import sys
from pathlib import Path

from timing import BINARY, report, run_once

ROUNDS = 15
TIMES, CLOCKED = Path("/tmp/times"), Path("/tmp/claude-clocked")
SCRIPT = f"""#!/bin/bash
[[ $1 == --version ]] && exit
start=$EPOCHREALTIME
/opt/tools/agents/node_modules/.bin/claude "$@"
echo "$start $EPOCHREALTIME" >{TIMES}
"""


def one_round() -> tuple[float, float]:
    """Our milliseconds, and the agent's."""
    whole = run_once([BINARY, "run", "--target", "claude", "--sandbox", "on",
                      "--bin", str(CLOCKED)], statuses=(0, 1))
    start, end = map(float, TIMES.read_text().split())
    worker = run_once([BINARY, "run", "--target", "bwrap"])
    agent = (end - start) * 1000 - worker
    return whole - agent, agent


def main() -> bool:
    CLOCKED.write_text(SCRIPT)
    CLOCKED.chmod(0o755)
    rounds = [one_round() for _ in range(ROUNDS)]
    ours, agent = (statistics.median(times[side] for times in rounds) for side in (0, 1))
    return report("run --target claude, our share", 100 * ours / agent, "% of the agent's time", 5,
                  f"{ours:.1f} ms against {agent:.0f} ms")


sys.exit(0 if main() else 1)
