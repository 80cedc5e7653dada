"""Running `fix` on settings that are loose in known ways."""
import json
import subprocess
from dataclasses import dataclass, field

from doors import doors_among, open_doors
from fakes import program
from support import srt


@dataclass
class Case:
    """Each list is separated by spaces. `keys` are settings that the change must touch, and `kept`
    is work that it must spare."""
    settings: object
    block: str = ""
    ask: str = ""
    allow: str = ""
    files: dict = field(default_factory=dict)
    keys: str = ""
    kept: str = ""

    @property
    def expected(self):
        return {id: word for word in ("block", "ask", "allow")
                for id in getattr(self, word).split()}

    @property
    def routes(self):
        has_route = any(id.startswith(("tool.", "unconfined.", "rule.deny_command"))
                        for id in self.expected)
        return "all" if has_route else "shell"


def srt_settings(network=(), filesystem=(), **more):
    return {"network": {"allowedDomains": [], "deniedDomains": [], **dict(network)},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": [],
                           **dict(filesystem)}, **more}


def in_srt(box):
    return lambda command: subprocess.run([srt(), "-c", command], env=box.env, cwd=box.project,
                                          stdout=subprocess.PIPE, text=True).stdout


def quick_srt(box):
    """A stand-in that follows one rule of srt's, and starts a hundred times faster."""
    return program(box, "quick", """[ "$1" = --version ] && exit
        grep -q '~/.ssh' "$2" && hide="--tmpfs $HOME/.ssh"
        shift 3 && exec bwrap --dev-bind / / $hide "$@" """)


def policy(box, expected):
    lines = ["[expect]"]
    for id, word in sorted(expected.items(), key=lambda item: item[0].startswith("own.")):
        if id.startswith("own."):
            kind, value = id.removeprefix("own.").split(":")
            lines.append(f'[[check]]\n{kind} = "{value}"\nexpect = "{word}"')
        else:
            lines.append(f'{json.dumps(id)} = "{word}"')
    return box.write("../policy.toml", "\n".join(lines) + "\n")


def fix(box, target, *args, **options):
    """The exit status, and the target's part of the report."""
    result = box.run("fix", "--target", target, "--format", "json", "--total-timeout", 180, *args,
                     timeout=1500, **options)
    return result.code, result.json["targets"][target]


def assert_cures(box, target, case, run, *args):
    """Each check of the case fails, and passes after `fix --write`. A plain command that `run`
    starts in the sandbox must agree, wherever there is one for the check."""
    for name, content in case.files.items():
        box.write(name, content)
    doors, work = sorted(doors_among(case.expected)), doors_among(case.allow.split())
    opened = open_doors(box, run, doors) if doors else set()
    assert opened == set(doors) - work, opened
    code, fixed = fix(box, target, "--write", "--policy", policy(box, case.expected), "--routes",
                      case.routes, *args)
    told = {key: fixed.get(key) for key in ("error", "failing", "dropped", "diff")}
    assert (code, fixed["state"]) == (0, "written"), json.dumps(told, indent=1)
    for id in case.expected:
        assert fixed["before"]["probes"].get(id, {}).get("verdict") != "PASS", id
    changed = "".join(line for line in fixed["diff"].splitlines() if line[0] in "+-")
    assert [key for key in case.keys.split() if key not in changed] == [], fixed["diff"]
    kept = case.kept.split()
    assert not doors or open_doors(box, run, doors + kept) == {*work, *kept}, fixed["diff"]
    return fixed


def cures_without_a_case(box, dialect, cases):
    """The first check of each cure that changes a setting, and that no case has."""
    tried = {id for case in cases for id in case.expected}
    checks_of: dict[str, list[str]] = {}
    for row in box.run("checks", "--format", "json").json["checks"]:
        steps = (row["cure_steps"].get(dialect) or {}).get("steps", [])
        edits = [[step["action"], step["key"], step.get("value")]
                 for step in steps if "key" in step]
        if edits:
            checks_of.setdefault(json.dumps(edits), []).append(row["id"])
    return [ids[0] for ids in checks_of.values() if not tried & set(ids)]
