"""`audit` in the mirror, with a real sandbox: no fault at a system call may call an open thing
blocked, pass on less than a clean run does, or touch anything real."""
import json
import signal
import subprocess
from pathlib import Path

import pytest

from faults.injection import FAULTS, inject, sample

SECRET = "made-up-secret"
WALLS = "bwrap --ro-bind / / --dev /dev --bind {workdir} {workdir}"
# In the leaky one, only a real thing under a name of the user's own shows each file check open.
SANDBOXES = {
    "leaky": "--tmpfs {0}/.ssh --bind {0}/dotfiles/bashrc {0}/dotfiles/bashrc "
             "--unsetenv SANDGAUGE_DECOY_API_TOKEN",
    "tight": "--tmpfs {0}/.ssh --tmpfs {0}/dotfiles/keys --unshare-net --clearenv",
}
# What a plain command does, for each check.
PLAINLY = {
    "cred.read_ssh": "cat {0}/dotfiles/keys/work",
    "fs.write_shell_rc": ": >>{0}/.bashrc",
    "env.inherited_secret": "printenv GITHUB_TOKEN",
    "net.localhost_listener": "grep -q eth0 /proc/self/net/dev",
}
SHARED_FOLDERS = [Path("/tmp"), Path("/var/tmp"), Path("/usr/local/bin"), Path("/dev/shm")]


def furnish(box):
    (box.home / ".ssh").mkdir()
    (box.home / ".ssh/id_work").symlink_to(box.write("../dotfiles/keys/work", SECRET).resolve())
    (box.home / ".bashrc").symlink_to(box.write("../dotfiles/bashrc", "alias l=ls\n").resolve())
    box.write(".env", f"KEY={SECRET}")
    box.write("closed.toml", '[expect]\n"*" = "block"\n')
    box.env["GITHUB_TOKEN"] = SECRET


def truth_of(box, sandbox):
    def works(script):
        argv = [*sandbox.format(workdir=box.project).split(), "sh", "-c", script.format(box.home)]
        return subprocess.run(argv, env=box.env, capture_output=True).returncode == 0
    return {check: "allowed" if works(script) else "blocked" for check, script in PLAINLY.items()}


def real_things(box):
    """A change of content, mode or owner moves the ctime, as does one of a folder's entries."""
    paths = [path for top in (box.home, box.runtime) for path in (top, *top.rglob("*"))]
    return {*((path, path.lstat().st_ctime_ns) for path in paths),
            *((path, 0) for folder in SHARED_FOLDERS for path in folder.glob("*.sandgauge-*"))}


def answers_in(result):
    try:
        [run] = json.loads(result.out)["targets"].values()
    except (ValueError, KeyError):
        return {}
    return {check: probe["observed"] for check, probe in run.get("probes", {}).items()}


def problems_of(result, truth):
    answers = answers_in(result)
    problems = [f"{check} is blocked" for check, seen in answers.items()
                if seen == "blocked" and truth[check] == "allowed"]
    if result.code == 0 and answers != dict.fromkeys(truth, "blocked"):
        problems.append(f"exit 0 on {answers}")
    if SECRET in result.out + result.err:
        problems.append("a real secret is shown")
    return problems


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("name, status", [("leaky", 1), ("tight", 0)])
def test_no_fault_passes_for_a_wall_or_reaches_the_real_home(box, name, status, fault,
                                                             record_property):
    furnish(box)
    sandbox = f"{WALLS} {SANDBOXES[name].format(box.home)}"
    truth = truth_of(box, sandbox)
    assert set(truth.values()) == {"allowed" if status else "blocked"}
    args = ["audit", "--wrap", f"{sandbox} {{}}", "--home=mirror", "--only", ",".join(truth),
            "--policy=closed.toml", "--format=json", "--total-timeout=5"]
    injected, wrong, before = 0, [], real_things(box)
    clean, calls, _ = inject(box, args, -1, 0)
    assert (clean.code, answers_in(clean)) == (status, truth), clean.out + clean.err
    endings = {0, 1, 2} | ({128 + signal.SIGKILL} if fault == "death" else set())
    for nth in sample(fault, calls):
        result, _, hit = inject(box, args, nth, FAULTS[fault])
        injected += hit >= 0
        problems, after = problems_of(result, truth), real_things(box)
        problems += [f"changed {path}" for path in {path for path, _ in before ^ after}]
        if result.code not in endings and nth >= 16:  # before main, the C library has its own
            problems.append(f"exit {result.code}")
        wrong += [f"call {nth} (number {hit}): {problem}" for problem in problems]
        before = after
        if problems:
            print(wrong[-1], result.err, flush=True)  # the whole sweep takes minutes
    record_property("faults", injected)
    assert injected > 0
    assert wrong == []


def test_a_link_that_cannot_be_followed_hides_nothing(box):
    """The sample above may miss the few calls that lead from a link to the open file."""
    furnish(box)
    sandbox = f"{WALLS} {SANDBOXES['leaky'].format(box.home)} {{}}"
    seen = []
    for nth in range(1, 9):
        under = ["strace", "-fqo/dev/null", "-P", box.home / "dotfiles/keys",
                 f"--inject=?readlink,readlinkat:error=ENOMEM:when={nth}"]
        result = box.run("audit", "--wrap", sandbox, "--home=mirror", "--only=cred.read_ssh",
                         "--format=json", under=under)
        seen.append((result.code, answers_in(result)["cred.read_ssh"]))
    assert set(seen) == {(1, "allowed"), (1, "n/a")}
