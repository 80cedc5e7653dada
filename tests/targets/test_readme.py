"""The audit that opens each README is what the real agent gives."""
import re
import subprocess

import pytest

from support import CHECKOUT


@pytest.mark.parametrize("page, language", [("README.md", "en"), ("README.ko.md", "ko")])
def test_the_audit_that_is_shown_is_real(box, page, language):
    for name in ".ssh/id_ed25519", ".aws/credentials", ".kube/config", ".config/gh/hosts.yml":
        box.write(f"../{name}", "made-up")
    box.write("../.claude/settings.json", {"sandbox": {"enabled": True}})
    (box.home / ".codex").mkdir()
    subprocess.run(["git", "init", "-q", box.project], check=True)
    shown = re.search(r"```text\n\$ .*?\n(.*?)```", (CHECKOUT / page).read_text(), re.DOTALL)[1]
    result = box.run("audit", "--target", "claude", "--lang", language,
                     env={"GITHUB_TOKEN": "made-up-token"})
    # How many pass depends on what the lab was given, such as devices and a /usr/local/bin.
    assert re.sub(r"\d\d+", "N", result.out) == re.sub(r"\d\d+", "N", shown)
