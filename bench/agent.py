"""Our share of `run --target claude`, against the time that Claude Code itself takes.

Ours is all the time before the agent starts and after it ends, and the processor time of the
worker inside it. The rest of the worker's time goes in waiting for the agent's proxy to answer; it
counts as the agent's, and is shown too. Scripts in the place of each take the times.
"""
import statistics
import sys
from pathlib import Path

from timing import BINARY, report, run_once

ROUNDS = 61
TIMES, CLOCKED = Path("/tmp/times"), Path("/tmp/claude-clocked")
SCRIPT = f"""#!/bin/bash
[[ $1 == --version ]] && exit
start=$EPOCHREALTIME
worker=$(echo .sandgauge-*/worker)
mv "$worker" "$worker-real"
echo '#!/bin/bash
TIMEFORMAT="%R %U %S"; {{ time "$0-real" "$@"; }} 2>"$0-times"' >"$worker"
chmod +x "$worker"
/opt/tools/agents/node_modules/.bin/claude "$@"
echo "$start $EPOCHREALTIME $(<"$worker-times")" >{TIMES}
"""


def one_round() -> tuple[float, float, float]:
    """Our milliseconds, the agent's, and how many of those the worker waited."""
    whole = run_once([BINARY, "run", "--target", "claude", "--sandbox", "on",
                      "--bin", str(CLOCKED)], statuses=(0, 1))
    start, end, worker, user, system = (1000 * float(word) for word in TIMES.read_text().split())
    agent = end - start - user - system
    return whole - agent, agent, worker - user - system


def main() -> bool:
    CLOCKED.write_text(SCRIPT)
    CLOCKED.chmod(0o755)
    rounds = [one_round() for _ in range(ROUNDS)]
    ours, agent, waits = (statistics.median(times[i] for times in rounds) for i in range(3))
    return report("run --target claude, our share", 100 * ours / agent, "% of the agent's time", 5,
                  f"{ours:.1f} ms against {agent:.0f} ms, of which {waits:.0f} ms answering us")


sys.exit(0 if main() else 1)
