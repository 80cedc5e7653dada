"""Running `fix` on settings that are loose in known ways."""
import json
import re
import subprocess
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from doors import doors_among, open_doors
from fakes import program
from support import BINARY, srt


@dataclass
class Case:
    """Each list is separated by spaces. `keys` are settings that the change must touch, `kept` is
    work that it must spare, and `shut` are doors that it must close unasked. `unset` are variables
    that only the plain commands have."""
    settings: object = None
    block: str = ""
    ask: str = ""
    allow: str = ""
    files: dict = field(default_factory=dict)
    keys: str = ""
    kept: str = ""
    shut: str = ""
    info: str = ""
    unset: str = ""
    is_off: bool = False
    cause: str = ""  # another than that, such as "mode" where Claude Code starts in auto

    @property
    def expected(self):
        return {id: word for word in ("block", "ask", "allow", "info")
                for id in getattr(self, word).split()}

    def has(self, *starts):
        return any(id.startswith(starts) for id in self.expected)

    @property
    def options(self):
        """The routes and the network cost more starts of the agent, so few cases try them."""
        has_route = self.has("tool.", "unconfined.", "rule.deny_command")
        return ["--routes", "all" if has_route else "shell",
                *["--offline"] * (not self.has("net.", "tool.net.", "own.host"))]


def srt_settings(network=(), filesystem=(), **more):
    return {"network": {"allowedDomains": [], "deniedDomains": [], **dict(network)},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": [],
                           **dict(filesystem)}, **more}


def in_srt(box, version="current"):
    """Older releases have no -c, and give their words to a shell."""
    start = [srt(version), *["-c"] * (version == "current")]
    return lambda command: subprocess.run([*start, command], env=box.env, cwd=box.project,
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
    doors = sorted(doors_among([*case.expected, *case.shut.split()]))
    work = doors_among(case.allow.split())
    opened = open_doors(box, run, doors) if doors else set()
    assert opened == set(doors) - work, opened
    code, fixed = fix(box, target, "--write", "--policy", policy(box, case.expected),
                      *case.options, *args, env=dict.fromkeys(case.unset.split()))
    told = {key: fixed.get(key) for key in ("error", "failing", "dropped", "diff")}
    assert (code, fixed["state"]) == (0, "written"), json.dumps(told, indent=1)
    assert not case.is_off or fixed["causes"] == ["It turns the sandbox on."]
    for id in case.expected:
        assert fixed["before"]["probes"].get(id, {}).get("verdict") != "PASS", id
    changed = "".join(line for line in fixed["diff"].splitlines() if line[0] in "+-")
    assert [key for key in case.keys.split() if key not in changed] == [], fixed["diff"]
    kept = case.kept.split()
    assert not doors or open_doors(box, run, doors + kept) == {*work, *kept}, fixed["diff"]
    return fixed


def cures_without_a_case(dialect, cases):
    """The first pattern of each row of the dialect's cures that no case applies. A case applies
    the first row for each of its checks, and a later one if it names a key of that."""
    rows = json.loads(subprocess.check_output([BINARY.parent / "tests/drivers/cure_rows"]))[dialect]
    applied = []
    for case in cases:
        causes = ["sandbox"] * case.is_off + case.cause.split()
        for id, word in [*case.expected.items(), *[(cause, "block") for cause in causes]]:
            fitting = [row for row in rows if row["opens"] == (word == "allow")
                       and any(fnmatchcase(id, glob) for glob in row["checks"].split("|"))]
            applied += [row for row in fitting if row is fitting[0] or set(case.keys.split())
                        & set(re.findall(r"\w+", " ".join(row["words"])))]
    return [row["checks"].split("|")[0] for row in rows if row not in applied]
