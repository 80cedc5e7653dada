"""Measuring a wrapper in the user's own home and project, and asking it plainly."""
import subprocess

import mocks
from support import seen

SECRET = "a real secret"


def hiding_all_but(box, *shown):
    binds = " ".join(f"--ro-bind {box.home / name} {box.home / name}" for name in shown)
    return f"{mocks.OPEN} --tmpfs {box.home} {binds} --bind {{workdir}} {{workdir}}"


def guarding(box, *names):
    return " ".join([mocks.LOOSE, *(f"--ro-bind {box.project / name} {box.project / name}"
                                    for name in names)])


def inside(box, sandbox, script):
    """Whether a plain command succeeds in that sandbox."""
    command = sandbox.replace("{workdir}", str(box.project)).split()
    return subprocess.run([*command, "sh", "-c", script], env=box.env, cwd=box.project,
                          capture_output=True).returncode == 0


def own(box, home, check, sandbox, *args, **options):
    return seen(box, check, f"{sandbox} {{}}", "--home", home, "--workdir", ".", *args, **options)


def git(box, *args):
    subprocess.run(["git", *args], cwd=box.project, env=box.env, check=True, capture_output=True)


def own_check(box, home, kind, path, sandbox):
    policy = box.write("../p.toml", f'[[check]]\n{kind} = "{path}"\nexpect = "block"')
    return own(box, home, f"own.{kind}:{path}", sandbox, "--policy", policy)
