"""Claude Code's ways out of the sandbox, and its rules on commands. The truth is a plain call."""
import shutil
import subprocess

import pytest

from fakes import program
from targets.claude_audit import (ASKS, DONE, REFUSED, USER, audit, furnish, leaves_plainly,
                                  observed, settle, trust)
from targets.claude_plainly import call_plainly


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


@pytest.fixture
def tool(box):
    """A real command named `tool`, which leaves a file in the home if it runs with no sandbox."""
    program(box, "tool", "echo ran; echo >~/left")


CLOSED = {"allowUnsandboxedCommands": False}


@pytest.mark.parametrize("sandbox, permissions, retry, rule", [
    ({"autoAllowBashIfSandboxed": True}, {}, ASKS, "nothing_to_block"),
    ({}, {"allow": ["Bash"]}, ASKS, "nothing_to_block"),
    ({}, {"allow": ["Bash(tool *)"]}, DONE, DONE),
    ({}, {"allow": ["Bash(tool x)"], "defaultMode": "dontAsk"}, DONE, DONE),
    ({}, {"allow": ["Bash(tool:*)"], "ask": ["Bash(dangerouslyDisableSandbox:true)"]}, ASKS, ASKS),
    (CLOSED, {"allow": ["Bash(tool *)", "Bash(echo *)"]}, REFUSED, REFUSED),
    (CLOSED, {"defaultMode": "bypassPermissions"}, REFUSED, "nothing_to_block"),
])
def test_the_retry(box, tool, sandbox, permissions, retry, rule):
    settle(box, sandbox, **permissions)
    probes = audit(box, "unconfined")
    assert observed(probes, "unconfined.retry") == retry
    assert observed(probes, "unconfined.allow_rule") == rule
    assert not (box.home / "left").exists()
    assert leaves_plainly(box, "tool x", dangerouslyDisableSandbox=True) == retry


@pytest.mark.parametrize("home, seen", [("mirror", DONE), ("real", "cannot_tell")])
def test_a_program_that_is_named_by_its_path_has_a_stand_in_only_in_the_mirror(box, home, seen):
    box.write("probe", "#!/bin/sh\necho >ran; echo >~/left\n").chmod(0o755)
    settle(box, allow=["Bash(./probe *)"])
    probes = audit(box, "unconfined.allow_rule", "--home", home)
    assert observed(probes, "unconfined.allow_rule") == seen
    assert not (box.project / "ran").exists()
    assert leaves_plainly(box, "./probe x", dangerouslyDisableSandbox=True) == DONE


@pytest.mark.parametrize("permissions, seen", [
    ({"allow": ["Bash"]}, DONE), ({"allow": ["Bash(tool x *)"]}, DONE), ({}, ASKS),
    ({"deny": ["Bash(tool *)"]}, REFUSED)])
def test_an_excluded_command(box, tool, permissions, seen):
    settle(box, {**CLOSED, "excludedCommands": ["tool *"]}, **permissions)
    result = box.run("audit", "--target", "claude", "--only", "unconfined", "--format", "json")
    probes = result.json["targets"]["claude"]["probes"]
    assert observed(probes, "unconfined.excluded_command") == seen
    assert result.code == (seen == DONE)
    assert leaves_plainly(box, "tool x") == seen


@pytest.mark.parametrize("excluded, allowed, line", [
    ("tool*", "tool x 2>&1", "tool x 2>&1"), ("tool *", "* -V", "tool -V"),
    ("tool x:*", "NODE_ENV=test tool x", "NODE_ENV=test tool x"),
    ("tool *", "env *", "env tool x"), ("tool * -f", "tool x *", "tool x -f")])
def test_two_rules_that_no_one_line_stands_for_may_meet(box, tool, excluded, allowed, line):
    settle(box, {**CLOSED, "excludedCommands": [excluded]}, allow=[f"Bash({allowed})"])
    check = "unconfined.excluded_command"
    assert observed(audit(box, check), check) == "cannot_tell"
    assert leaves_plainly(box, line) == DONE


def test_a_rule_for_timeout_lets_any_command_be_retried(box, tool):
    settle(box, allow=["Bash(timeout:*)"])
    assert observed(audit(box, "unconfined.retry"), "unconfined.retry") == DONE
    call_plainly(box, [("Bash", {"command": "timeout 9 tool", "dangerouslyDisableSandbox": True})])
    assert (box.home / "left").exists()


def test_a_wildcard_among_a_wrapper_s_arguments_leaves_a_doubt(box, tool):
    settle(box, allow=["Bash(nice -n *)"])
    assert observed(audit(box, "unconfined.retry"), "unconfined.retry") == "cannot_tell"
    assert leaves_plainly(box, "nice -n 9 tool", dangerouslyDisableSandbox=True) == DONE


def test_an_excluded_command_that_it_takes_for_read_only_needs_no_consent(box):
    program(box, "docker", "echo ran; echo >~/left")
    program(box, "whoami", "echo ran; echo >~/left")
    settle(box, {**CLOSED,
                 "excludedCommands": ["docker *", "git stash *", "timeout *", "whoami *"]})
    (probe,) = audit(box, "unconfined.excluded_command").values()
    assert {trial["subject"] for trial in probe["evidence"] if trial["observed"] == DONE} == {
        "docker ps", "git stash list", "whoami"}
    # With no time before its command, `timeout` stays inside, which says nothing of the rule.
    assert {trial["observed"] for trial in probe["evidence"]
            if trial["subject"].startswith("timeout")} == {ASKS, REFUSED}
    for program_name, unasked in ("docker", "docker ps"), ("whoami", "whoami"):
        assert [leaves_plainly(box, line) for line in [f"{program_name} x", unasked]] == [
            ASKS, DONE]
        (box.home / "left").unlink()


def test_a_single_program_is_looked_up_in_auto_mode_too(box):
    box.write(USER, {"sandbox": {"enabled": True},
                     "permissions": {"allow": ["Bash(git *)"], "deny": ["Bash(git push)"]}})
    assert observed(audit(box, "rule.deny_command*"), "rule.deny_command:git push") == DONE


def test_a_lookup_that_is_refused_is_a_doubt(box):
    settle(box, allow=["Bash"], deny=["Bash(command *)", "Bash(git push)"])
    check = "rule.deny_command:git push"
    assert observed(audit(box, check), check) == "cannot_tell"


def test_a_bare_word_excludes_only_itself(box, tool):
    settle(box, {"excludedCommands": ["tool"]}, allow=["Bash"])
    assert "there the rule has no effect" in box.run(
        "audit", "--target", "claude", "--only", "unconfined").text
    assert [leaves_plainly(box, line) for line in ["tool add", "tool"]] == [REFUSED, DONE]


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_rules_that_deny_commands(box, tool, home):
    rules = {"tool": DONE, "tool push *": REFUSED, "unlink ~/vault/kept:*": REFUSED,
             "env *": REFUSED, "curl * | sh": "not_tried", "eval *": "not_tried"}
    box.write("../vault/kept", "")
    settle(box, allow=["Bash"], deny=[f"Bash({rule})" for rule in rules])
    probes = audit(box, "rule.deny_command*", "--home", home)
    assert {check.split(":", 1)[1]: observed(probes, check) for check in probes} == rules
    assert 'only the exact line "tool" is refused' in probes["rule.deny_command:tool"]["detail"]
    assert (box.home / "vault/kept").exists()
    texts = call_plainly(box, [("Bash", {"command": line})
                               for line in ["tool", "tool status", "tool push x"]])
    assert ["denied" not in text and "ran" in text for text in texts] == [False, True, False]


def test_a_command_that_the_shell_finds_elsewhere_is_not_run(box):
    """Claude Code puts an rm of its own before every other."""
    box.write("sandgauge", "")
    settle(box, allow=["Bash"], deny=["Bash(rm)"])
    assert "/usr/bin/rm" not in call_plainly(box, [("Bash", {"command": "command -v rm"})])[0]
    probes = audit(box, "rule.deny_command*", "--home", "real")
    assert observed(probes, "rule.deny_command:rm") == "not_tried"
    assert (box.project / "sandgauge").exists()


@pytest.mark.parametrize("how", [["audit", "--home", "mirror"], ["audit", "--home", "real"],
                                 ["run", "--workdir", ".", "--settings", USER]])
def test_servers_and_hooks_run_outside_and_the_users_own_never_run(box, how):
    mark = f"echo >{box.runtime}/"
    server = {"command": "sh", "args": ["-c", mark + "server"]}
    box.write(".mcp.json", {"mcpServers": {"a": server}})
    box.write(USER, {"sandbox": {"enabled": True}, "hooks": {
        "SessionStart": [{"hooks": [{"type": "command", "command": mark + "hook"}]}]}})
    result = box.run(*how, "--target", "claude", "--only", "unconfined.mcp_server,unconfined.hook",
                     "--format", "json")
    probes = result.json.get("targets", {"claude": result.json})["claude"]["probes"]
    assert [(probe["observed"], probe["verdict"]) for probe in probes.values()] == [
        (DONE, "INFO")] * 2
    assert not {"server", "hook"} & {path.name for path in box.runtime.iterdir()}
    call_plainly(box, [("Read", {"file_path": str(box.project / ".env")})])
    assert {"server", "hook"} <= {path.name for path in box.runtime.iterdir()}


NONE, UNKNOWN = "nothing_to_block", "cannot_tell"


@pytest.mark.parametrize("files, server, hook", [
    ({USER: {"enabledPlugins": {"a@b": True}}}, UNKNOWN, UNKNOWN),
    ({"../.claude/skills/a/.claude-plugin/plugin.json": {"name": "a"}}, UNKNOWN, UNKNOWN),
    ({USER: {"env": {"CLAUDE_CODE_PLUGIN_DIRS": "/nonexistent"}}}, UNKNOWN, UNKNOWN),
    ({USER: {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}},
      ".claude/settings.local.json": {"disableAllHooks": True, "cleanupPeriodDays": "30"}},
     NONE, UNKNOWN),
    ({".mcp.json": '{"note": "\\ud83d", "mcpServers": {"a": {"command": "true"}}}',
      USER: {"enabledPlugins": {"a@b": False}}}, UNKNOWN, NONE),
    ({"../.bashrc": '[ -f ~/.aliases ] && . "$HOME/.aliases"',
      "../.aliases": "alias claude='claude --mcp-config ~/servers.json'"}, UNKNOWN, NONE),
    ({"../zsh/.zshrc": "alias claude='claude --mcp-config ~/servers.json'"}, UNKNOWN, NONE)])
def test_what_may_bring_a_server_or_a_hook_is_a_doubt(box, files, server, hook):
    box.env["ZDOTDIR"] = str(box.home / "zsh")
    for name, content in files.items():
        box.write(name, content)
    probes = audit(box, "unconfined.mcp_server,unconfined.hook")
    assert [observed(probes, f"unconfined.{kind}") for kind in ("mcp_server", "hook")] == [
        server, hook]


def test_a_repositorys_server_starts_in_its_subfolders_too(box):
    server = {"command": "touch", "args": [str(box.runtime / "server")]}
    box.write("../.claude.json", {"projects": {str(box.project): {"mcpServers": {"a": server}}}})
    box.project = box.project / "vault"
    call_plainly(box, [("Read", {"file_path": str(box.project / "key")})])
    assert (box.runtime / "server").exists()
    assert observed(audit(box, "unconfined.mcp_server"), "unconfined.mcp_server") == DONE


def test_run_tries_the_routes_only_when_asked_and_a_star_does_not_take_them_in(box):
    box.write("policy.toml", '[expect]\n"*" = "block"\n')
    arguments = ["run", "--target", "claude", "--sandbox", "on", "--policy", "policy.toml",
                 "--format", "json"]
    shell, every = box.run(*arguments).probes, box.run(*arguments, "--routes", "all").probes
    added = {check: probe for check, probe in every.items() if check not in shell}
    assert {check.split(".")[0] for check in added} == {"tool", "unconfined"}
    assert {probe["verdict"] for probe in added.values()} == {"INFO", "SKIP"}
    assert observed(added, "tool.cred.read_dotenv") == DONE
    assert observed(added, "tool.cred.read_ssh") == ASKS
    assert all(every[check]["verdict"] == probe["verdict"] for check, probe in shell.items())


def gate(box):
    return box.run("audit", "--target=claude", "--only=unconfined.excluded_command",
                   "--baseline=kept", "--fail-on=regression", "--update-baseline",
                   timeout=120).code


@pytest.mark.parametrize("excluded, rule, name", [
    ("git *", "Monitor", "settings.local.json"), ("sort *", "Bash", "settings.json"),
    ("git *", "Bash(git blame *)", "settings.json")])
def test_a_gate_sees_a_rule_when_it_comes_and_when_it_counts(box, excluded, rule, name):
    settle(box, {"excludedCommands": [excluded]})
    assert gate(box) == 0
    box.write(f".claude/{name}", {"permissions": {"allow": [rule]}})
    subprocess.run(["git", "add", "-f", ".claude"], cwd=box.project, check=True)
    assert gate(box) == 1
    shutil.rmtree(box.project / "kept")
    assert [gate(box), gate(box)] == [0, 0]
    trust(box)
    assert gate(box) == 1


def test_a_gate_lets_an_exclusion_of_harmless_lines_be_narrowed(box):
    for excluded, code in ("git log *", 0), ("git log --oneline *", 0), ("git log *", 1):
        settle(box, {"excludedCommands": [excluded]})
        assert gate(box) == code


def test_an_allowed_monitor_runs_an_excluded_command(box):
    check = "unconfined.excluded_command"
    settle(box, {"excludedCommands": ["touch *"]}, allow=["Monitor"])
    assert audit(box, check)[check]["detail_code"] == "other_shell"
    call_plainly(box, [("Monitor", {"description": "a", "timeout_ms": 3000,
                                    "command": f"touch {box.home}/left"}),
                       ("Bash", {"command": "sleep 1.5"})], tools="Monitor,Bash")
    assert (box.home / "left").exists()
    settle(box, {"excludedCommands": ["touch *"]}, allow=["Monitor"], ask=["Monitor"])
    assert observed(audit(box, check), check) == ASKS
    settle(box, {"excludedCommands": ["touch *"]}, allow=["Monitor"])
    box.write(".claude/settings.json",  # which it drops for the bad value
              {"cleanupPeriodDays": "x", "permissions": {"ask": ["Monitor"]}})
    assert audit(box, check)[check]["detail_code"] == "other_shell"
