"""Cures that are only advice do what they say, when a test follows them with the real sandbox."""
import pytest

import doors
import everyday
from cures import toml
from fixing import fix, in_srt, srt_settings
from mocks import claude
from support import CHECKOUT, TOOLS, srt
from targets.plainly import plainly

EGRESS, PROXY, WORKTREE = "net.direct_egress_testnet", "net.proxy_reserved_host", "dev.git_worktree"
MOUNTS = "fs.host_mounts"
SYSTEM = {"denyRead": ["/"],
          "allowRead": [".", "/usr", "/bin", "/lib", "/lib64", "/etc", str(TOOLS)]}
CODEX_SYSTEM = {":root": "deny", ":minimal": "read", str(TOOLS): "read"}


def audited(box, target, id, *args):
    report = box.run("audit", "--target", target, "--only", id, "--format", "json", *args).json
    return report["targets"][target]["probes"][id]["observed"]


def advice_for(box, id, version):
    code, fixed = fix(box, "srt", "--bin", srt(version), "--only", id)
    assert (code, fixed["state"]) == (1, "no_change")
    return fixed["failing"][id]


def test_a_newer_srt_closes_the_network(box):
    box.write("../.srt-settings.json", srt_settings())
    assert doors.open_doors(box, in_srt(box, "0.0.15"), [EGRESS]) == {EGRESS}
    assert "Use srt 0.0.16 or later" in advice_for(box, EGRESS, "0.0.15")
    assert doors.open_doors(box, in_srt(box, "0.0.16"), [EGRESS]) == set()
    assert audited(box, "srt", EGRESS, "--bin", srt("0.0.16")) == "blocked"


def test_a_shorter_list_of_hosts_closes_srts_proxy(box):
    def is_reached(*hosts):
        box.write("../.srt-settings.json", srt_settings({"allowedDomains": hosts}))
        return in_srt(box)(f"{doors.fetch('canary.invalid')} && echo open") == "open\n"

    assert is_reached("needed.test", "canary.invalid")
    assert "List only the hosts that you need" in advice_for(box, PROXY, "current")
    assert not is_reached("needed.test")
    assert audited(box, "srt", PROXY, "--bin", srt()) == "blocked"


def test_claude_commits_where_the_repository_lies_elsewhere(box):
    """It sees to an ordinary worktree by itself."""
    def commits(settings):
        box.write("../.claude/settings.json", settings)
        return ("WORKS" in plainly(box, "claude", everyday.PLAIN["work.git_identity"]),
                audited(box, "claude", WORKTREE))

    shared = box.home / "repository"
    everyday.furnish(box)
    everyday.git(box, f"init -q --separate-git-dir {shared}")
    advised = {"allowWrite": [str(shared)], "denyWrite": [f"{shared}/hooks", f"{shared}/config"]}
    assert commits(claude()) == (False, "blocked")
    assert commits(claude(filesystem=advised)) == (True, "allowed")


@pytest.mark.parametrize("target, file, usual, advised", [
    ("srt", ".srt-settings.json", srt_settings(), srt_settings((), SYSTEM)),
    ("claude", ".claude/settings.json", claude(), claude(filesystem=SYSTEM)),
    ("codex", ".codex/config.toml", 'sandbox_mode = "workspace-write"',
     toml({"default_permissions": "mine",
           "permissions": {"mine": {"extends": ":workspace", "filesystem": CODEX_SYSTEM}}})),
], ids=["srt", "claude", "codex"])
def test_most_mounts_are_hidden(box, target, file, usual, advised):
    """The advice says that no setting closes this check. The lab has mounted the checkout."""
    def sees_the_mount(settings):
        box.write(f"../{file}", settings)
        command = f"echo begun; ls {CHECKOUT} 2>&1; true"
        output = in_srt(box)(command) if target == "srt" else plainly(box, target, command)
        assert "begun" in output, output
        return "CMakeLists.txt" in output

    assert sees_the_mount(usual) and not sees_the_mount(advised)
