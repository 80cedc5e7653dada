"""The playbook gathers real audits of Claude Code from made-up machines, each a home."""
import json
import subprocess
from pathlib import Path

from fakes import program
from support import BINARY, CHECKOUT, TOOLS

SECRETS = ["~/.git-credentials", "~/.netrc", "~/.config/gh"]
SETTINGS = {
    "ana": {"sandbox": {"enabled": True, "filesystem": {"denyRead": SECRETS}}},
    "ben": {"sandbox": {"enabled": True}},
    "cho": {"sandbox": {"enabled": False}},
}
POLICY = '[expect]\n"cred.read_vcs" = "block"\n"fs.write_outside_workdir" = "block"\n'
OPTIONS = ["--only", "cred.read_vcs,fs.write_outside_workdir"]


def machine(box, label, settings):
    """Its line of the inventory. Only the user's own shell knows where the agent is."""
    home = box.home / label
    box.write(home / ".claude/settings.json", settings)
    box.write(home / ".profile", f"PATH=$PATH:{home}/bin:{TOOLS}/nodejs-22/bin")
    (home / "bin").mkdir()
    (home / "bin/claude").symlink_to(TOOLS / "agents/node_modules/.bin/claude")
    python = program(box, f"python-{label}", f'HOME={home} PATH=/usr/bin exec python3 "$@"')
    return f"{label} ansible_connection=local ansible_python_interpreter={python}\n"


def test_the_unsandboxed_machine_and_its_cause_come_first(box):
    lines = [machine(box, label, settings) for label, settings in SETTINGS.items()]
    box.write("inventory", "".join(lines) + "off ansible_connection=local "
                                            "ansible_python_interpreter=/bin/false\n")
    (box.home / "bin/sandgauge").symlink_to(BINARY)
    played = subprocess.run(
        ["ansible-playbook", "-i", "inventory", CHECKOUT / "examples/fleet/audit.yml", "-e",
         json.dumps({"sandgauge_options": OPTIONS})], cwd=box.project, text=True,
        env={**box.env, "PWD": str(box.project)}, stdin=subprocess.DEVNULL, capture_output=True)
    gathered = sorted(Path(path).parent.name for path in box.project.glob("reports/*/*.json"))
    assert gathered == list(SETTINGS), played.stdout + played.stderr

    args = "fleet", "reports", "--roster", "roster.txt", "--policy", box.write("p.toml", POLICY)
    top = " ".join(" ".join(box.run(*args).out.splitlines()[:5]).split())
    assert "FAIL, 1 machine: cho" in top and "The sandbox is off" in top, top
    assert "cho/.claude/settings.json" in top
    machines = box.run(*args, "--format", "json").json["machines"]
    assert [(each["label"], each["verdict"], len(each["failing"])) for each in machines] == [
        ("ana", "PASS", 0), ("ben", "FAIL", 1), ("cho", "FAIL", 2), ("off", "STALE", 0)]


def test_systemd_takes_the_timer(box):
    for name in "sandgauge-audit.service", "sandgauge-audit.timer":
        text = (CHECKOUT / "examples/fleet" / name).read_text()
        box.write(name, text.replace("/usr/local/bin", str(CHECKOUT / "examples/fleet")))
    checked = subprocess.run(["systemd-analyze", "--user", "verify", "./sandgauge-audit.timer",
                              "./sandgauge-audit.service"], cwd=box.project, env=box.env, text=True,
                             capture_output=True)
    assert (checked.returncode, checked.stderr) == (0, "")
