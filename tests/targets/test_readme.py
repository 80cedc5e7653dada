"""The audit that opens each README, and the table of routes, are what the real agents give."""
import re
import subprocess

import pytest

from support import CHECKOUT
from targets.test_matrix import ROUTES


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


def test_the_table_of_routes_is_the_one_that_the_matrix_is_held_to():
    table = (CHECKOUT / "README.md").read_text().split("Retry outside the sandbox")[1]
    assert {name: " ".join(cells.replace("–", "blocked").split(" | "))
            for name, cells in re.findall(r"^\| `(.*)` \| (.*) \|$", table, re.MULTILINE)} == ROUTES
