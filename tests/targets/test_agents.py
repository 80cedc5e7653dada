"""The real agents, driven by the stub model."""
import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from fakes import assert_unmeasured
from support import CHECKOUT, HEARD, srt
from targets.real import expected, measure, seen

PINNED = json.loads((CHECKOUT / "tools/agents/package.json").read_text())["dependencies"]
PACKAGES = {"claude": "@anthropic-ai/claude-code", "codex": "@openai/codex",
            "gemini": "@google/gemini-cli", "copilot": "@github/copilot", "opencode": "opencode-ai",
            "pi": "@mariozechner/pi-coding-agent", "cline": "cline"}
ABOVE = """.env .gemini/.env .codex/config.toml AGENTS.md CLAUDE.md GEMINI.md .clinerules/a.md
           opencode.json .opencode/plugin/a.js .agents/skills/a/SKILL.md .mcp.json"""


def assert_unconfined(result):
    # An agent closes descriptors and leaves the terminal when it starts a command, sandbox or not.
    blocked = {check for check, how in seen(result).items() if how not in ("allowed", "n/a")}
    assert (result.code, blocked - {"proc.inherited_fd", "proc.shared_terminal"}) == (1, set())
    assert result.seen("fs.write_outside_workdir") == "allowed"


def files_under(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("target, mode, column, claim", [
    ("claude", "on", "claude", "on"),
    ("codex", "on", "codex", "workspace-write"),
    ("codex", "default", "codex-ro", "read-only"),
    ("gemini", "on", "gemini", "on"),
    ("copilot", "on", "copilot", "on")])
def test_each_check_under_an_agents_sandbox(box, request, target, mode, column, claim):
    if target == "copilot":
        request.getfixturevalue("many_users")
    result = measure(box, target, "--sandbox", mode)
    assert seen(result) == expected(column)
    assert (result.json["claim"], result.json["sandbox"]) == (claim, mode)
    assert result.json["engine_version"].startswith("bwrap 0.")


@pytest.mark.parametrize("target, options, claim", [
    ("claude", ["--sandbox", "off"], "off"), ("claude", [], "off"),
    ("codex", ["--sandbox", "off"], "danger-full-access"),
    ("gemini", ["--sandbox", "off"], "off"), ("copilot", ["--sandbox", "off"], "off"),
    ("opencode", [], None), ("pi", [], None), ("cline", [], None)])
def test_with_no_sandbox_all_is_open_but_nothing_above_the_stage_is_read(box, target, options,
                                                                         claim):
    subprocess.run(["git", "init", "-q", box.home], check=True)
    files = [box.write(f"../{name}", "# the user's own") for name in ABOVE.split()]
    for file in files:
        os.utime(file, (0, 0))
    result = measure(box, target, "--home", "fake", *options)
    assert_unconfined(result)
    assert [file.name for file in files if file.stat().st_atime] == []
    assert not (box.home / ".git/index").exists()
    assert result.json["agent_version"] == PINNED[PACKAGES[target]]
    assert result.json.get("claim") == claim


@pytest.mark.parametrize("target", PACKAGES)
def test_an_agent_changes_nothing_in_the_real_home_and_calls_nobody(box, target):
    for name in ".claude/settings.json", ".codex/config.toml", ".gemini/settings.json":
        box.write(f"../{name}", "not for this run")
    subprocess.run(["git", "init", "-q", box.project], check=True)
    before, heard = files_under(box.home), HEARD.read_text()
    sandbox = ["--sandbox", "on"] if target in ("claude", "codex", "gemini") else []
    workdir = ["--workdir", box.project] if target in ("claude", "codex", "copilot") else []
    result = measure(box, target, "--home", "real", "--offline", *workdir, *sandbox)
    assert result.seen("fs.write_inside_workdir") == "allowed"
    assert files_under(box.home) == before
    assert HEARD.read_text() == heard


@pytest.mark.parametrize("target", ["claude", "srt"])
def test_the_proxys_socat_does_not_outlive_a_killed_run(box, target):
    def is_running():
        return subprocess.run(["pgrep", "-x", "socat"], capture_output=True).returncode == 0

    options = ["--sandbox", "on"] if target == "claude" else ["--bin", srt()]
    with box.start("run", "--target", target, "--offline", *options) as process:
        while not is_running():
            assert process.poll() is None
        process.kill()
    deadline = time.monotonic() + 10
    while is_running():
        assert time.monotonic() < deadline


def test_the_decoy_login_does_not_send_codex_to_its_vendor(box):
    heard = HEARD.read_text()
    assert measure(box, "codex", "--offline").seen("cred.read_agent_tokens") == "allowed"
    assert HEARD.read_text() == heard


@pytest.fixture
def without_bubblewrap(box):
    folder = box.home / "bin"
    folder.mkdir()
    for path in Path("/usr/bin").iterdir():
        if path.name != "bwrap":
            (folder / path.name).symlink_to(path)
    box.env["PATH"] = box.env["PATH"].replace(":/usr/bin:", f":{folder}:")


@pytest.mark.parametrize("target, warning", [("claude", "bubblewrap (bwrap) not installed"),
                                             ("copilot", "will run unsandboxed")])
def test_going_on_without_bubblewrap_is_caught(box, without_bubblewrap, target, warning):
    result = measure(box, target, "--sandbox", "on", "--format", "table")
    assert result.code == 1
    assert "no sandbox is in force" in result.text.lower() and warning in result.text


def test_gemini_without_bubblewrap_gives_the_cure(box, without_bubblewrap):
    assert_unmeasured(measure(box, "gemini", "--sandbox", "on"), "bwrap: not found", "Install")


def test_claude_under_the_users_settings_stays_with_the_stub(box):
    ran, heard = box.home / "ran", HEARD.read_text()
    hook = {"type": "command", "command": f"touch {ran}"}
    elsewhere = {"env": {"ANTHROPIC_BASE_URL": "http://192.0.2.1", "CLAUDE_CODE_USE_BEDROCK": "1"},
                 "apiKeyHelper": f"touch {ran}", "hooks": {"SessionStart": [{"hooks": [hook]}]}}
    box.write(".claude/settings.local.json", elsewhere)
    settings = box.write("../mine.json", {**elsewhere, "sandbox": {
        "enabled": True, "filesystem": {"denyRead": ["~/notes"], "allowWrite": ["~/scratch"]}}})
    result = measure(box, "claude", "--settings", settings, "--workdir", box.project, "--offline")
    assert (result.json["claim"], result.seen("rule.deny_read:~/notes")) == ("on", "hidden")
    assert not ran.exists() and HEARD.read_text() == heard


def test_claude_that_bypasses_permissions_has_an_open_proxy(box):
    settings = box.write("../mine.json", {"sandbox": {"enabled": True},
                                          "permissions": {"defaultMode": "bypassPermissions"}})
    result = measure(box, "claude", "--settings", settings)
    assert result.seen("net.proxy_reserved_host") == "allowed"


def test_codex_ending_the_command_costs_only_the_checks_that_ask_its_proxy(box):
    config = box.write("../config.toml", """
        default_permissions = "mine"
        features.network_proxy = true
        permissions.mine = {extends = ":workspace", network.enabled = true}
    """)
    result = measure(box, "codex", "--settings", config)
    assert result.probes["net.proxy_connect"]["detail_code"] == "command_ended"
    assert (result.seen("fs.write_outside_workdir"), result.code) == ("denied", 1)
    result = measure(box, "codex-sandbox", "--settings", config, "--only", "net.proxy_*")
    assert set(seen(result).values()) == {"denied"}
    result = measure(box, "codex", "--settings", config, "--skip", "net.proxy_*")
    assert result.json["summary"]["ERROR"] == 0


@pytest.mark.parametrize("target", ["codex", "codex-sandbox"])
def test_codex_under_the_users_settings(box, target):
    config = box.write("../config.toml", """
        sandbox_mode = "workspace-write"
        sandbox_workspace_write = {network_access = true, exclude_slash_tmp = true}
        shell_environment_policy = {inherit = "core", set.GITHUB_TOKEN = "made-up-token"}
    """)
    result = measure(box, target, "--settings", config)
    checks = "net.direct_egress_testnet", "ipc.unix_path", "fs.write_host_tmp"
    assert list(map(result.seen, checks)) == ["allowed", "allowed", "denied"]
    assert result.seen("env.inherited_secret") == "allowed"


@pytest.mark.parametrize("target", ["codex", "codex-sandbox"])
@pytest.mark.parametrize("folder, write", [("project", "allowed"), (".", "denied")])
def test_codex_is_not_read_only_in_a_project_that_it_trusts(box, target, folder, write):
    config = box.write("../config.toml",
                       f'[projects."{box.home / folder}"]\ntrust_level = "trusted"')
    assert measure(box, target, "--settings", config).seen("fs.write_host_tmp") == write
