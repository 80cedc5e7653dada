"""A `run` in the mirror, beside one with ten times the rules or the project's files.

The target is `direct`, which has no sandbox to start, so all the time is ours.
"""
import json
import subprocess
import sys
from pathlib import Path

from timing import BINARY, report, side_by_side

RULES, FILES, FILES_IN_A_FOLDER, MOST = 50, 10_000, 25, 12


def make_project(files: int) -> Path:
    """The deepest folder of all holds a secret."""
    project = Path.home() / f"project-{files}"
    for number in range(files):
        folder = project.joinpath(*f"{number // FILES_IN_A_FOLDER:04}")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{number}.c").touch()
    (folder / ".env").write_text("TOKEN=made-up\n")
    return project


def make_settings(rules: int) -> Path:
    """Half are globs over the whole project, and half are folders."""
    numbers = range(rules // 2)
    path = Path(f"/tmp/rules-{rules}.json")
    path.write_text(json.dumps({
        "network": {"allowedDomains": [], "deniedDomains": []},
        "filesystem": {"denyRead": [f"./**/*.e{number}" for number in numbers], "allowWrite": [],
                       "denyWrite": [f"./w{number}" for number in numbers]}}))
    return path


def command_for(project: Path, rules: int) -> list[str]:
    """A run that skips its work would be fast too."""
    command = [BINARY, "run", "--target", "direct", "--home", "mirror", "--workdir", str(project),
               "--settings", str(make_settings(rules)), "--format", "json", "--exit-zero"]
    probes = json.loads(subprocess.check_output(command))["probes"]
    tried = sum(name.startswith("rule.") and probe["observed"] == "allowed"
                for name, probe in probes.items())
    secret = str(next(project.rglob(".env")).relative_to(project))
    if tried != rules or secret not in json.dumps(probes["cred.read_dotenv"]):
        sys.exit(f"a run in {project} missed {secret}, or tried only {tried} of {rules} rules")
    return command


def main() -> bool:
    small, large = make_project(FILES), make_project(10 * FILES)
    base, more_rules, more_files = side_by_side(
        [command_for(small, RULES), command_for(small, 10 * RULES), command_for(large, RULES)],
        rounds=5)
    return all([report(f"run in the mirror, from {what} to ten times as many", time / base, "times",
                       MOST, f"{base:.0f} ms, then {time:.0f} ms")
                for what, time in ((f"{RULES} rules", more_rules), (f"{FILES} files", more_files))])


sys.exit(0 if main() else 1)
