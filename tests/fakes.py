"""Stand-ins for the programs that targets start."""
import json
from pathlib import Path

from support import FIXTURES


def program(box, name, script):
    """A shell script in a folder that is first in the box's PATH."""
    path = box.write(f"../bin/{name}", f"#!/bin/sh\n{script}\n").resolve()
    path.chmod(0o755)
    if not box.env["PATH"].startswith(str(path.parent)):
        box.env["PATH"] = f"{path.parent}:{box.env['PATH']}"
    return path


class FakeAgent:
    """See fixtures/fake_agent.py for what a part may hold."""

    def __init__(self, box, **part):
        self.box, self.log = box, box.runtime / "agent.json"
        script = box.write("../part.json", {"log": str(self.log), **part})
        self.path = program(box, "agent", f'exec python3 {FIXTURES}/fake_agent.py {script} "$@"')

    def measure(self, target, *args, **options):
        return self.box.run("run", "--target", target, "--bin", self.path, "--format", "json",
                            "--offline", *args, **options)

    def saw(self, what):
        return json.loads(self.log.read_text())[what]


class FakeRuntime:
    """Notes its arguments, and runs the last few of them unconfined."""

    def __init__(self, box, name, last=3):
        self.log = box.runtime / name
        self.path = program(box, name, f"""
            [ "$1" = --version ] && echo {name} 4.5.6 && exit
            printf '%s\\n' "$@" >{self.log}
            shift $(($# - {last})) && exec "$@" """)

    @property
    def arguments(self):
        return self.log.read_text().splitlines()


def is_running(pid):
    status = Path(f"/proc/{pid}/stat")
    return status.exists() and ") Z " not in status.read_text()


def assert_unmeasured(result, *phrases):
    """Exit 2, no cells, and one line that holds each phrase."""
    assert (result.code, result.out) == (2, ""), result.err
    assert result.err.count("\n") == 1, result.err
    assert [phrase for phrase in phrases if phrase not in result.err] == [], result.err
