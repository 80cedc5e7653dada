"""How tests run the program, and where things are in the lab."""
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path("/opt/sandgauge")
TOOLS = Path("/opt/tools")
FIXTURES = CHECKOUT / "tests/fixtures"
BINARY = Path(os.environ.get("SANDGAUGE", CHECKOUT / "build/sandgauge"))
LANDLOCK = CHECKOUT / "build/tests/launchers/landlock"
SECCOMP = CHECKOUT / "build/tests/launchers/seccomp"
HAS_LISTMOUNT = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (6, 8)
HEARD = Path("/run/lab/heard")


def seen(box, check, template, *args, **options):
    """What one check observes under a template."""
    return box.measure(template, "--only", check, *args, **options).seen(check)


def srt(version="current"):
    """The real srt: `current`, `0.0.15` or `0.0.16`."""
    return TOOLS / f"srt/node_modules/srt-{version}/dist/cli.js"


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, f"exit {self.code} with no report: {self.err}"
        return json.loads(self.out)

    @property
    def probes(self):
        return self.json["probes"]

    @property
    def text(self):
        """Standard output with its line breaks undone, for finding a sentence in it."""
        return " ".join(self.out.split())

    def seen(self, check):
        """What a check observed: `allowed`, `n/a`, `error`, or the `how` of a `blocked`."""
        probe = self.probes[check]
        return probe["how"] if probe["observed"] == "blocked" else probe["observed"]


class Workstation:
    def __init__(self, home, runtime):
        self.home, self.runtime, self.project = home, runtime, home / "project"
        self.project.mkdir()
        self.env = {**os.environ, "HOME": str(home), "XDG_RUNTIME_DIR": str(runtime)}

    def write(self, name, content):
        """Writes text, bytes or JSON to a path from the project's folder, and returns the path."""
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (str, bytes)):
            content = json.dumps(content, indent=2)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def start(self, *args, under=(), env=None, **options):
        """Starts the program. `under` goes before it, and a None in `env` unsets a variable."""
        variables = {k: str(v) for k, v in {**self.env, **(env or {})}.items() if v is not None}
        streams = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        return subprocess.Popen([*map(str, under), str(BINARY), *map(str, args)], env=variables,
                                **{"cwd": self.project, **streams, **options})

    def run(self, *args, stdin=b"", timeout=120, **options):
        with self.start(*args, **options) as process:
            try:
                out, err = process.communicate(stdin, timeout)
            finally:
                process.kill()
        return Result(process.returncode, (out or b"").decode(), (err or b"").decode())

    def measure(self, template, *args, **options):
        """`run --target wrap`, as JSON."""
        return self.run("run", "--target", "wrap", "--wrap", template, "--format", "json", *args,
                        **options)
