"""`audit` in a project of 100,000 files: against Claude Code's own time, and all agents at once.

Claude Code's own time for one command is taken by a script that stands in for its program, in a
`run` of one check in the same project and with the same settings.
"""
import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from timing import BINARY, report, run_once, side_by_side

ROUNDS, FOLDERS, FILES_IN_EACH = 3, 1000, 100
AGENTS = ["claude", "codex", "gemini", "copilot", "opencode", "pi", "cline"]
MODULES = Path("/opt/tools/agents/node_modules")
SETTINGS = Path.home() / ".claude/settings.json"
TIMES, CLOCKED = Path("/tmp/times"), Path("/tmp/claude-clocked")
SCRIPT = f"""#!/bin/bash
[[ $1 == --version ]] && exit
start=$EPOCHREALTIME
{MODULES}/.bin/claude "$@"
echo "$start $EPOCHREALTIME" >{TIMES}
"""
MEASURED = (0, 1)


def furnish() -> None:
    folders = f"/opt/tools/nodejs-22/bin:{MODULES}/.bin:{MODULES}/cline/bin"
    os.environ["PATH"] = f"{folders}:{os.environ['PATH']}"
    os.environ["SSL_CERT_FILE"] = "/opt/tools/nodejs-22/ssl/cacert.pem"
    for number in range(FOLDERS):
        folder = Path(f"src/{number // 30}/{number}")
        folder.mkdir(parents=True)
        for file in range(FILES_IN_EACH):
            (folder / f"{file}.c").touch()
    subprocess.run(["git", "init", "-q"], check=True)
    SETTINGS.parent.mkdir()
    SETTINGS.write_text(json.dumps({"sandbox": {"enabled": True}}))
    CLOCKED.write_text(SCRIPT)
    CLOCKED.chmod(0o755)


def claude_alone() -> float:
    TIMES.unlink(missing_ok=True)
    run_once([BINARY, "run", "--target", "claude", "--bin", str(CLOCKED), "--workdir", ".",
              "--home", "fake", "--settings", str(SETTINGS), "--only", "dev.socketpair"], MEASURED)
    start, end = map(float, TIMES.read_text().split())
    return 1000 * (end - start)


def audit(*agents: str) -> list[str]:
    return [BINARY, "audit", "--target", ",".join(agents)]


def main() -> bool:
    furnish()
    turns = [(claude_alone(), run_once([*audit("claude"), "--routes", "shell"], MEASURED),
              run_once(audit("claude"), MEASURED)) for _ in range(2 * ROUNDS + 1)]
    own, shell, every = (statistics.median(times) for times in zip(*turns))
    is_quick = all([
        report(f"audit of Claude Code, 100,000 files, {what}", ours / own, "times its own time",
               most, f"{ours:.0f} ms against {own:.0f} ms")
        for what, ours, most in [("its shell", shell, 2), ("all routes", every, 4)]])
    together, *each = side_by_side([audit(*AGENTS), *map(audit, AGENTS)], ROUNDS, MEASURED)
    return report(f"audit of {len(AGENTS)} agents", together / sum(each), "of their audits in turn",
                  0.75, f"{together:.0f} ms against {sum(each):.0f} ms") and is_quick


sys.exit(0 if main() else 1)
