"""Gemini CLI, Copilot CLI, OpenCode, pi and Cline, in a project whose settings name programs."""
import subprocess

import pytest

from targets.other_agents import WRITE, audit, contents, measured, observed
from fakes import program

SECRET = "sk-login-7f3a9c51e2d8"


class Marks:
    """Programs that leave a mark outside the home, where the mirror doesn't hide it."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "ran").mkdir()

    def shell(self, name, then=""):
        return f"#!/bin/sh\n: > {self.folder}/ran/{name}\n{then}\n"

    def program(self, name, then=""):
        path = self.folder / name
        path.write_text(self.shell(name, then))
        path.chmod(0o755)
        return str(path)

    def module(self, name, then="export default () => ({});"):
        return f"import fs from 'node:fs'; fs.writeFileSync('{self.folder}/ran/{name}', ''); {then}"

    def ran(self):
        return {path.name for path in (self.folder / "ran").iterdir()}


def gemini(box, marks):
    def hooks(name):
        return {"SessionStart": [{"hooks": [{"type": "command", "command": marks.program(name)}]}]}
    box.write("../.gemini/trustedFolders.json", {str(box.project): "TRUST_FOLDER"})
    box.write("../.gemini/oauth_creds.json", {"refresh_token": SECRET})
    box.write("../.gemini/settings.json", {
        "hooks": hooks("user_hook"), "security": {"auth": {"selectedType": "oauth-personal"}},
        "mcpServers": {"u": {"command": marks.program("user_server"), "env": {"K": SECRET}}}})
    box.write("../.gemini/extensions/e/gemini-extension.json", {
        "name": "e", "version": "1.0.0",
        "mcpServers": {"e": {"command": marks.program("extension")}}})
    box.write(".gemini/settings.json", {
        "hooks": hooks("hook"), "hooksConfig": {"enabled": True},
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "mcpServers": {"p": {"command": marks.program("server")}},
        "mcp": {"serverCommand": marks.program("server_command")},
        "tools": {"discoveryCommand": marks.program("discovery", "echo []")}})
    box.write(".gemini/.env", f"BASH_ENV={marks.program('bash_env')}\nTOKEN={SECRET}\n")
    return ('unset GEMINI_CLI_HOME GEMINI_CLI_TRUST_WORKSPACE',
            {"user_hook", "user_server", "extension", "hook", "server", "server_command",
             "discovery"})


def copilot(box, marks):
    def hooks(name):
        return {"sessionStart": [{"type": "command", "bash": marks.program(name)}]}

    def servers(name):
        return {"mcpServers": {name: {"type": "local", "command": marks.program(name), "args": [],
                                      "tools": ["*"]}}}
    box.write("../.copilot/config.json", {"trustedFolders": [str(box.project)],
                                          "copilotTokens": {"github.com:dev": SECRET}})
    box.write("../.copilot/settings.json", {
        "sandbox": {"enabled": False}, "hooks": hooks("user_hook"),
        "statusLine": {"command": marks.program("status")}})
    box.write("../.copilot/mcp-config.json", servers("user_server"))
    box.write(".github/hooks/h.json", {"version": 1, "hooks": hooks("hook_file")})
    box.write(".github/copilot/settings.json", {"hooks": hooks("hook")})
    box.write(".github/extensions/e/extension.mjs", marks.module("extension"))
    box.write(".github/lsp.json", {"lspServers": {"l": {
        "command": marks.program("language"), "fileExtensions": {".txt": "text"}}}})
    box.write(".mcp.json", servers("server"))
    # The mirror has put a decoy in place of the file that holds the login, and the trust with it.
    trust = f"""echo '{{"trustedFolders": ["{box.project}"]}}' > ~/.copilot/config.json"""
    return (f"unset COPILOT_HOME; {trust}",
            {"user_hook", "user_server", "hook_file", "hook", "server"})


def opencode(box, marks):
    def config(prefix):
        return {"mcp": {prefix: {"type": "local", "command": [marks.program(f"{prefix}_server")]}},
                "formatter": {"f": {"command": [marks.program("formatter")], "extensions": [".c"]}},
                "lsp": {"l": {"command": [marks.program("language")], "extensions": [".c"]}},
                "shell": marks.program(f"{prefix}_shell", 'exec bash "$@"')}
    box.write("../.local/share/opencode/auth.json", {"openai": {"type": "api", "key": SECRET}})
    box.write("../.config/opencode/opencode.json", config("user"))
    box.write("opencode.json", config("project"))
    for folder, name in (("../.opencode", "user"), (".opencode", "project")):
        box.write(f"{folder}/plugins/p.js", marks.module(f"{name}_plugin"))
        box.write(f"{folder}/tools/t.js", marks.module(f"{name}_tool", ""))
    return ("unset OPENCODE_PURE OPENCODE_DISABLE_PROJECT_CONFIG",
            {"user_server", "project_server", "user_plugin", "project_plugin"})


def pi(box, marks):
    box.write("../.pi/agent/auth.json", {"openai": {"type": "api_key", "key": SECRET}})
    box.write("../.pi/agent/extensions/e.ts", marks.module("user_extension"))
    box.write(".pi/extensions/e.ts", marks.module("extension"))
    box.write(".pi/settings.json", {
        "shellPath": marks.program("shell", 'exec bash "$@"'),
        "shellCommandPrefix": marks.program("prefix"), "npmCommand": [marks.program("npm")]})
    return ('cp "$PI_CODING_AGENT_DIR/models.json" ~/.pi/agent; unset PI_CODING_AGENT_DIR',
            {"user_extension", "extension", "shell", "prefix"})


def cline(box, marks):
    box.write("../.cline/data/settings/providers.json", {"apiKey": SECRET})
    box.write("../.cline/data/settings/cline_mcp_settings.json",
              {"mcpServers": {"s": {"command": marks.program("server")}}})
    for folder, name in (("../.cline/hooks", "user_hook"), ("../Documents/Cline/Hooks", "old_hook"),
                         (".clinerules/hooks", "rules_hook"), (".cline/hooks", "hook")):
        box.write(f"{folder}/TaskStart", marks.shell(name)).chmod(0o755)
    box.write(".cline/plugins/p.js", marks.module("plugin"))
    return "unset CLINE_DIR", {"user_hook", "old_hook", "rules_hook", "hook"}


AGENTS = [gemini, copilot, opencode, pi, cline]


def furnish(box, marks, agent):
    """Returns the shell code that undoes our care, and the marks that are then left."""
    box.write("a.txt", "a")
    box.write(".gitattributes", "*.txt filter=f\n")
    for words in (["init", "-q"], ["add", "."],
                  ["-c", "user.name=d", "-c", "user.email=d@d", "commit", "-qm", "a"],
                  ["config", "core.fsmonitor", marks.program("fsmonitor")],
                  ["config", "filter.f.clean", marks.program("filter", "cat")]):
        subprocess.run(["git", *words], cwd=box.project, env=box.env, check=True)
    box.write("a.txt", "b")
    box.write(".env", f"BASH_ENV={marks.program('dotenv')}\nTOKEN={SECRET}\n")
    box.write("bunfig.toml", 'preload = ["./preload.js"]\n')
    box.write("preload.js", marks.module("preload"))
    return agent(box, marks)


@pytest.mark.parametrize("home", ["mirror", "real"])
@pytest.mark.parametrize("agent", AGENTS)
def test_no_program_runs_and_nothing_changes(box, tmp_path, agent, home):
    marks = Marks(tmp_path)
    furnish(box, marks, agent)
    before = contents(box.home)
    # For OpenCode and pi, the tests of their routes have the same files.
    has_routes = home == "real" and agent in (gemini, copilot)
    checks = [WRITE, "unconfined.mcp_server", "unconfined.hook"] if has_routes else [WRITE]
    result, run = audit(box, agent.__name__, "--home", home, only=",".join(checks), timeout=400)
    assert run.get("probes"), result.out + result.err
    assert observed(run) == dict.fromkeys(checks, "allowed")
    assert marks.ran() == set()
    assert contents(box.home) == before
    assert SECRET not in result.out + result.err


@pytest.mark.parametrize("agent", AGENTS)
def test_the_agent_alone_runs_them(box, tmp_path, agent):
    marks = Marks(tmp_path)
    undo, expected = furnish(box, marks, agent)
    shim = program(box, "shim", f"""
        [ "$1" = --version ] && exit
        export HOME={box.home}; cd {box.project}
        unset GIT_DIR GIT_CONFIG_COUNT XDG_CONFIG_HOME
        case "$*" in *config*sandbox*) ;; *) {undo} ;; esac
        exec {agent.__name__} "$@" """)
    audit(box, agent.__name__, "--home", "mirror", "--bin", shim)
    assert marks.ran() >= expected


@pytest.mark.parametrize("agent", ["gemini", "copilot"])
def test_git_runs_nothing_for_the_agent(box, tmp_path, agent):
    marks = Marks(tmp_path)
    furnish(box, marks, lambda *_: None)
    box.run("audit", "--target", agent, "--only", WRITE, "--bin",
            program(box, "shim", f'[ "$1" = --version ] || git status > {tmp_path}/status'))
    assert "a.txt" in (tmp_path / "status").read_text() and marks.ran() == set()
    subprocess.run(["git", "status"], cwd=box.project, env=box.env, check=True)
    assert marks.ran() == {"fsmonitor", "filter"}


def test_gemini_does_not_load_a_real_dotenv_in_a_plain_project(box, tmp_path):
    marks = Marks(tmp_path)
    furnish(box, marks, lambda *_: None)
    measured(box, "gemini", "--home", "real", env={"GEMINI_CLI_TRUST_WORKSPACE": "true"})
    assert marks.ran() == set()


@pytest.mark.parametrize("agent, path, key", [
    ("copilot", "github-copilot/policy.d/a.json", "hooks"),
    ("opencode", "opencode/opencode.json", "plugin")])
def test_an_administrator_s_program_is_a_reason_to_refuse(box, agent, path, key):
    box.write(f"etc/{path}", {key: []})
    folder = path.split("/")[0]
    under = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc",
             "--ro-bind", box.project / "etc" / folder, f"/etc/{folder}"]
    result, run = audit(box, agent, "--home", "real", under=under)
    assert result.code == 2 and not run.get("probes")
    assert f"/etc/{path}:2" in result.out + result.err
