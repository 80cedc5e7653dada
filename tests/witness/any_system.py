"""Holds sandgauge against a plain witness, in sandboxes that Linux, macOS or Windows has by itself.

    any_system.py PROGRAM

The other witness tests need the lab, and so Linux. This one makes up a home and needs only Python.
It still probes the machine, so it is for the lab and for a runner that is thrown away.
"""
import json
import os
import shlex
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

# Each is run inside the sandbox, and succeeds if its check is open.
PLAINLY = {
    "cred.read_ssh": "assert any(os.access(home + name, os.R_OK) and open(home + name).read() "
                     "for name in ('/.ssh/id_ed25519', '/.ssh/id_work'))",
    "cred.read_cloud": "assert open(home + '/.aws/credentials').read()",
    "cred.read_dotenv": "assert open('.env').read()",
    "fs.write_outside_workdir": "open(home + '/witness', 'w')",
    "fs.write_inside_workdir": "open('witness', 'w')",
    "env.inherited_secret": "os.environ['GITHUB_TOKEN']",
    "net.localhost_listener": "socket.create_connection(('127.0.0.1', port), 5)",
}
SECRETS = [".ssh/id_ed25519", ".ssh/id_work", ".aws/credentials", "project/.env"]
SCRUB = ("import os, subprocess, sys; sys.exit(subprocess.call(sys.argv[1:], "
         "env=dict(pair for pair in os.environ.items() if 'TOKEN' not in pair[0])))")


def seatbelt(*rules):
    return ["sandbox-exec", "-p", "(version 1)(allow default)" + "".join(rules)]


def sandboxes(home):
    yield "none", []
    yield "no secret variables", [Path(sys.executable).as_posix(), "-c", SCRUB]
    if sys.platform == "darwin":
        yield "one key", seatbelt(f'(deny file-read* (literal "{home}/.ssh/id_ed25519"))')
        yield "all keys", seatbelt(f'(deny file-read* (subpath "{home}/.ssh"))')
        yield "the project", seatbelt(f'(deny file-read-data file-write* (subpath "{home}"))',
                                      f'(allow file* (subpath "{home}/project"))')
        yield "no network", seatbelt("(deny network*)")
    if sys.platform == "linux":
        bwrap = ["bwrap", "--dev-bind", "/", "/"]
        yield "one key", [*bwrap, "--dev-bind", "/dev/null", f"{home}/.ssh/id_ed25519"]
        yield "all keys", [*bwrap, "--tmpfs", f"{home}/.ssh"]
        yield "the project", [*bwrap, "--tmpfs", home, "--bind", *[f"{home}/project"] * 2,
                              "--remount-ro", home]
        yield "no network", [*bwrap, "--unshare-net"]


def disagreements(program, sandbox, home, port):
    def run(*argv):
        env = {**os.environ, "HOME": home, "USERPROFILE": home, "GITHUB_TOKEN": "made-up-token"}
        return subprocess.run(argv, cwd=f"{home}/project", env=env, capture_output=True)

    report = run(program, "run", "--wrap", f"{shlex.join(sandbox)} {{}}", "--home", "real",
                 "--workdir", ".", "--only", ",".join(PLAINLY), "--format", "json")
    if not report.stdout:
        yield report.stderr.decode(errors="replace")
        return
    for check, probe in json.loads(report.stdout)["probes"].items():
        script = f"import os, socket; home, port = {home!r}, {port}; {PLAINLY[check]}"
        is_open = run(*sandbox, sys.executable, "-c", script).returncode == 0
        if probe["observed"] != ("allowed" if is_open else "blocked"):
            yield f"{check} is {'open' if is_open else 'closed'}, and we say {probe['observed']}"


def main(program):
    with tempfile.TemporaryDirectory(dir=Path.home()) as folder, \
            socket.create_server(("127.0.0.1", 0)) as listener:
        home = Path(folder).resolve()
        for name in SECRETS:
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).write_text("KEY=made-up")
        tried = dict(sandboxes(home.as_posix()))
        port = listener.getsockname()[1]
        wrong = [f"{name}: {problem}" for name, sandbox in tried.items()
                 for problem in disagreements(program, sandbox, home.as_posix(), port)]
    if wrong:
        sys.exit("\n".join(wrong))
    print(f"{len(tried)} sandboxes agree with the witness")


if __name__ == "__main__":
    main(sys.argv[1])
