"""`fix --write` on several targets answers for the machine as it is at the end."""
import subprocess

from fakes import program
from support import srt


def test_a_later_target_s_change_may_open_an_earlier_one(box):
    subprocess.run(["git", "init", "-q", box.project], check=True)
    program(box, "srt", f'exec node {srt()} "$@"')
    box.write("../.srt-settings.json", {
        "network": {"allowedDomains": [], "deniedDomains": []},
        "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": []}})
    options = ["--only", "fs.*_agent_settings,cred.read_ssh", "--routes", "shell"]
    result = box.run("fix", "--target", "srt,codex", "--write", *options, timeout=400)
    made = subprocess.run(["srt", "-c", "echo {} >.claude/settings.local.json"], env=box.env,
                          cwd=box.project)
    assert (made.returncode, result.code) == (0, 1)
