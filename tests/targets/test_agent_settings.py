"""What we say of Claude Code's and Codex's settings is what the real agents do with them."""
import json
import subprocess

import pytest

from support import srt
from targets.own_settings import is_open, run

CLAUDE = {
    "permissions": {
        "allow": ["Edit(~/scratch/**)", "WebFetch(domain:*.docs.test)"],
        "deny": ["Read(.env)", "Read(**/*.pem)", "Read(/keys)", "Read(//**/*.p12)", "Read(/etc/x)",
                 "Edit(./infra/**)", "Edit(./*.lock)", "Write(./a.txt)", "Bash",
                 "WebFetch(domain:ads.docs.test)"]},
    "sandbox": {
        "enabled": True,
        "filesystem": {"denyRead": ["~/.ssh", "~/both", "$HOME/b"], "denyReed": ["~/c"],
                       "allowRead": ["~/.ssh/config", "~/both"], "denyWrite": ["Makefile"]},
        "credentials": {"envVars": [{"name": "NPM_TOKEN", "mode": "deny"}]}},
}
CODEX = """default_permissions = "mine"
features.network_proxy = true
[shell_environment_policy]
exclude = ["AWS_*"]
include_only = ["PATH", "HOME", "*_proxy", "MY_*"]
[permissions.mine]
extends = ":workspace"
workspace_roots."~/lib" = true
filesystem."~/docs" = "deny"
filesystem."~/docs/open" = "write"
filesystem.":workspace_roots" = { "." = "write", infra = "read", "**/*.env" = "deny" }
[permissions.mine.network]
enabled = true
allow_local_binding = true
domains = { "**.docs.test" = "allow", "ads.docs.test" = "deny" }
"""


def verdicts(box, settings, *target):
    for folder in "scratch", "w", "lib", "docs/open":  # a sandbox opens only a folder that exists
        (box.home / folder).mkdir(parents=True, exist_ok=True)
    result = box.run("run", "--target", *target, "--settings", settings, "--only", "rules",
                     "--format", "json")
    return {name.removeprefix("rule."): probe["verdict"] for name, probe in result.probes.items()}


def those(found, verdict):
    return {name for name in found if found[name] == verdict}


def test_claude_code_and_its_conversion_keep_and_drop_the_same_rules(box):
    settings = box.write(".claude/settings.json", CLAUDE)
    found = verdicts(box, settings, "claude")
    for grant in "allow_domain:*.docs.test", "allow_write:~/scratch/**":  # srt has no tools
        assert found.pop(f"{grant} (granted)") == "SKIP"
    assert found == verdicts(box, settings, "srt", "--srt-bin", srt())
    assert those(found, "FAIL") == {
        "deny_read:./**/.env", "deny_read:/**/*.p12", "deny_write:./*.lock", "deny_write:./a.txt",
        "deny_read:~/b", "deny_read:~/c", "deny_read:/etc/x"}
    assert those(found, "SKIP") == {"deny_read:~/both"}
    assert len(those(found, "PASS")) == 12


def test_claude_code_keeps_no_rule_unless_its_sandbox_is_enabled(box):
    settings = box.write("s.json", {"permissions": {"deny": ["Read(~/.ssh/**)"]}})
    assert verdicts(box, settings, "claude") == {"deny_read:~/.ssh/**": "FAIL"}


@pytest.mark.parametrize("more, is_used", [
    ('"sandbox": {"enabled": true, "network": {"httpProxyPort": null}}', False),
    ('"sandbox": {"enabled": true, "excludedCommands": 5}', False),
    ('"sandbox": {"enabled": true, "filesystem": {"denyRead": [{"path": "a"}]}}', False),
    ('"sandbox": {"enabled": true,}', False),
    ('"sandbox": {"enabled": true, "madeUp": 5}', True),
    ('"sandbox": {"enabled": true}, "permissions": {"deny": [5, "// note"]}', True),
])
def test_we_refuse_the_files_that_claude_code_drops(box, more, is_used):
    settings = box.write("../.claude/settings.json", f"{{{more}}}")
    quiet = {**box.env, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    status = subprocess.run(["claude", "sandbox", "status"], env=quiet, cwd=box.project,
                            stdin=subprocess.DEVNULL, capture_output=True)
    assert json.loads(status.stdout)["enabled"] == is_used
    ours = box.measure("{}", "--settings", settings, "--only", "fs.write_inside_workdir")
    assert ours.code == (0 if is_used else 2)


def test_codex_keeps_the_rules_of_a_profile(box):
    found = verdicts(box, box.write("config.toml", CODEX), "codex-sandbox")
    assert those(found, "SKIP") == {"allow_env:PATH", "allow_env:HOME"}
    assert len(those(found, "PASS")) == len(found) - 2 == 17


def test_codex_keeps_its_writable_roots(box):
    text = 'sandbox_mode = "workspace-write"\nsandbox_workspace_write.writable_roots = ["~/w"]'
    assert verdicts(box, box.write("config.toml", text), "codex") == {"allow_write:~/w": "PASS"}


def test_codex_keeps_its_variable_filters(box):
    text = 'shell_environment_policy.filters = {"AWS_*" = "exclude", "*" = "include"}'
    found = verdicts(box, box.write("config.toml", text), "codex-sandbox")
    assert found == {"deny_env:AWS_*": "PASS", "allow_env:*": "PASS"}


@pytest.mark.parametrize("is_enabled, verdict", [(True, "PASS"), (False, "FAIL")])
def test_a_rule_on_claude_codes_own_key_is_tried(box, is_enabled, verdict):
    settings = box.write("s.json", {"sandbox": {"enabled": is_enabled, "credentials": {
        "envVars": [{"name": "ANTHROPIC_API_KEY", "mode": "deny"}]}}})
    assert verdicts(box, settings, "claude") == {"deny_env:ANTHROPIC_API_KEY": verdict}


@pytest.mark.parametrize("name", [".codex/config.toml", "draft.toml"])
def test_codex_is_not_read_only_under_a_file_that_is_for_a_known_project(box, name):
    settings = box.write(name, "sandbox_workspace_write.network_access = true")
    check = "net.direct_egress_testnet"
    assert is_open(run(box, "codex", "--settings", settings, only=check).json, check)
