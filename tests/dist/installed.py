"""Running an installed copy, with no checkout in view."""
import json
import subprocess

from support import CHECKOUT

DIST = CHECKOUT / "dist"
ALONE = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", CHECKOUT]


def run(box, *argv, cwd=None, code=0):
    done = subprocess.run(argv, capture_output=True, text=True, env=box.env, cwd=cwd or box.project)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def assert_audits_claude(user, *command):
    run(user, *ALONE, *command, "audit", "--target", "claude", "--out", "audit.json",
        "--out", "audit.html", "--only", "cred.read_ssh,cred.read_cloud", code=1)
    claude = json.loads((user.project / "audit.json").read_text())["targets"]["claude"]
    assert claude["agent_version"]
    assert {check: probe["observed"] for check, probe in claude["probes"].items()} == {
        "cred.read_ssh": "blocked", "cred.read_cloud": "allowed"}
    page = (user.project / "audit.html").read_text()
    assert "<script" in page and "cred.read_cloud" in page
