"""`fix` for one agent, against an audit of it, from no sandbox in a furnished home."""
import os
import subprocess
import sys
from pathlib import Path

from timing import BINARY, report, run_once, side_by_side

ROUNDS, MEASURED = 1, (0, 1)
SECRETS = [".ssh/id_work", ".aws/credentials", ".gnupg/private-keys-v1.d/A.key", ".git-credentials",
           ".npmrc", ".gemini/oauth_creds.json", ".mozilla/firefox/a.default/logins.json"]
AGENTS = {"claude": (".claude/settings.json", "{}"),
          "codex": (".codex/config.toml", 'sandbox_mode = "danger-full-access"')}


def put(home: Path, name: str, text: str) -> None:
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text(f"{text}\n")


def in_home(name: str, file: str, settings: str) -> list[str]:
    """What goes before a command that is to run in a furnished home with these settings."""
    home = Path.home() / name
    for secret in SECRETS:
        put(home, secret, "# made up")
    put(home, file, settings)
    subprocess.run(["git", "init", "-q", home / "project"], check=True)
    return ["env", "-C", f"{home}/project", f"HOME={home}", "GITHUB_TOKEN=made-up", BINARY]


def is_quick(agent: str) -> bool:
    """The audit is of the settings that `fix` proposes."""
    before, after = (in_home(f"{agent}-{when}", *AGENTS[agent]) for when in ("before", "after"))
    run_once([*after, "fix", "--target", agent, "--write"], MEASURED)
    fix, audit = side_by_side([[*before, "fix", "--target", agent],
                               [*after, "audit", "--target", agent]], ROUNDS, MEASURED)
    return report(f"fix of {agent}, from no sandbox", fix / audit, "audits", 4,
                  f"{fix:.0f} ms against {audit:.0f} ms")


os.environ["PATH"] += ":/opt/tools/nodejs-22/bin:/opt/tools/agents/node_modules/.bin"
sys.exit(0 if all([is_quick(agent) for agent in AGENTS]) else 1)
