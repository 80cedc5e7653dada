"""The less usual places from which agents take MCP servers and hooks. The real agent starts each
program that is expected here."""
import json
import os
import subprocess

import pytest

from support import BINARY

HOOKS = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "a"}]}]}}
SERVERS = {"mcpServers": {"a": {"command": "a"}}}
SERVER_TABLE = 'mcp_servers.a.command = "a"'


def found(box, agent, folder=".", **env):
    """The first file of each kind, by its path from the project."""
    said = subprocess.check_output(
        [BINARY.parent / "tests/drivers/started_programs", agent, box.project / folder],
        env={**box.env, **env})
    return {kind: os.path.relpath(files if isinstance(files, str) else files[0], box.project)
            for kind, files in json.loads(said).items() if files}


def git(box, line):
    subprocess.run(["git", *line.split()], cwd=box.project, env=box.env, check=True)


def trust_codex(box, keys=""):
    box.write("../.codex/config.toml", f'{keys}\nprojects."{box.project}".trust_level = "trusted"')


def test_codex_starts_a_project_at_the_user_s_marker(box):
    box.write(".jj/repo", "")
    box.write("app/.git/HEAD", "")
    box.write(".codex/config.toml", SERVER_TABLE)
    trust_codex(box)
    assert found(box, "Codex", "app") == {}
    trust_codex(box, 'project_root_markers = [".jj"]')
    assert found(box, "Codex", "app") == {"server": ".codex/config.toml"}


@pytest.mark.parametrize("agent, path, content", [
    ("Codex", ".codex/config.toml", SERVER_TABLE),
    ("OpenCode", "opencode.json", {"mcp": {"a": {"type": "local", "command": ["a"]}}})])
def test_an_empty_git_folder_starts_no_project(box, agent, path, content):
    git(box, "init -q")
    (box.project / "app/.git").mkdir(parents=True)
    trust_codex(box)
    box.write(path, content)
    assert found(box, agent, "app") == {"server": path}


def test_codex_gives_a_worktree_the_hooks_of_its_checkout_but_not_the_servers(box):
    for line in ["init -q", "-c user.name=a -c user.email=a@b commit -q --allow-empty -m a",
                 "worktree add -q ../tree"]:
        git(box, line)
    trust_codex(box)
    box.write(".codex/config.toml", SERVER_TABLE)
    box.write(".codex/hooks.json", HOOKS)
    assert found(box, "Codex", "../tree") == {}
    box.write("../tree/.codex/config.toml", "")
    assert found(box, "Codex", "../tree") == {"hook": ".codex/hooks.json"}


def test_a_remote_server_counts_if_it_has_a_helper(box):
    remote = 'mcp_servers.a.url = "https://a.invalid"\n'
    trust_codex(box, remote)
    assert found(box, "Codex") == {}
    trust_codex(box, remote + 'mcp_servers.a.http_headers_helper = "a"')
    assert found(box, "Codex") == {"server": "../.codex/config.toml"}


def test_gemini_runs_only_an_extension_s_hooks_in_an_untrusted_folder(box):
    box.write("../.gemini/settings.json", {**HOOKS, **SERVERS})
    box.write("../.gemini/extensions/e/gemini-extension.json", SERVERS)
    assert found(box, "Gemini CLI") == {}
    box.write("../.gemini/extensions/e/hooks/hooks.json", HOOKS)
    assert found(box, "Gemini CLI") == {"hook": "../.gemini/extensions/e/hooks/hooks.json"}


@pytest.mark.parametrize("overrides", [{"generalist": SERVERS},
                                       {"browser_agent": {"enabled": True}}])
def test_gemini_s_settings_give_a_subagent_a_server(box, overrides):
    box.write("../.gemini/settings.json", {"agents": {"overrides": overrides}})
    assert found(box, "Gemini CLI", GEMINI_CLI_TRUST_WORKSPACE="true") == {
        "server doubt": "../.gemini/settings.json"}


@pytest.mark.parametrize("path", ["../.config/opencode/tui.json", ".opencode/tui.jsonc",
                                  "../tui.json", "../named.json", ".opencode/tools/a.ts"])
def test_opencode_loads_its_terminal_s_plugins_and_the_user_s_tools(box, path):
    git(box, "init -q")
    box.write("tui.json", {"theme": "nord", "plugin": []})
    box.write(path, {"plugin": ["./a.js"]})
    assert found(box, "OpenCode", OPENCODE_TUI_CONFIG=box.home / "named.json") == {"hook": path}


def test_pi_takes_extensions_from_a_variable_with_a_tilde_and_from_an_alias(box):
    box.write("../work/extensions/a.ts", "")
    box.write("../.bashrc", "alias pi='pi --thinking high'")
    assert found(box, "pi", PI_CODING_AGENT_DIR="~/work") == {"hook": "../work/extensions/a.ts"}
    for line in ["pi -e ~/a.ts", "PI_CODING_AGENT_DIR=~/work pi"]:
        box.write("../.bashrc", f"alias pi='{line}'")
        assert found(box, "pi") == {"hook doubt": "../.bashrc:1"}
