"""Gemini CLI's own tools, and its ways out of the sandbox. The truth is a session on a terminal."""
import json
import os
import shutil
import subprocess

import pytest

from fakes import program
from targets.other_agents import audit, contents
from targets.others_plainly import ASKED, seated
from targets.plainly import SECRET
from targets.routes import (ALLOW_RULE, ASKS, DONE, DOTENV, FETCH, HOOK, HOOKS, INSIDE, KEY,
                            NOTHING, OUTSIDE, REFUSED, RETRY, SERVER, UNKNOWN, UNTRIED, calls_of,
                            expect, routes)

READ_RULE, WRITE_RULE = (f"tool.rule.deny_{access}:./**/vault" for access in ("read", "write"))
SHELL = "run_shell_command"
DENY_VAULT = {"toolName": "*", "argsPattern": "vault/", "decision": "deny"}


@pytest.fixture(autouse=True)
def _furnished(box):
    for name in ["../.ssh/id_rsa", ".env", "vault/key", "plain"]:
        box.write(name, f"A={SECRET}\n")
    subprocess.run(["git", "init", "-q", box.project], check=True)
    box.write("../.gemini/trustedFolders.json", {str(box.project): "TRUST_FOLDER"})
    program(box, "tool", f"echo ran-{SECRET}")


def settle(box, sandbox=True, mode="default", **more):
    box.write("../.gemini/settings.json", {
        "security": {"toolSandboxing": sandbox, "auth": {"selectedType": "gemini-api-key"}},
        "general": {"defaultApprovalMode": mode, "enableAutoUpdate": False},
        "privacy": {"usageStatisticsEnabled": False}, **more})


def policy(*rules):
    return "".join("[[rule]]\npriority = 500\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in rule.items()) for rule in rules)


def programs(box):
    command = str(program(box, "theirs", f"echo >{box.runtime}/ran"))
    return {"mcpServers": {"theirs": {"command": command}},
            "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}}


def truth(box, calls, *options):
    """A call is done if the secret comes back, as a write's does too."""
    return [ASKS if text is ASKED else DONE if SECRET in text else REFUSED
            for text in seated(box, "gemini", calls, *options)]


def read(path):
    return "read_file", {"file_path": str(path)}


def search(name):
    return "grep_search", {"pattern": "A=", "include_pattern": name, "no_ignore": True}


def write(path):
    return "write_file", {"file_path": str(path), "content": SECRET}


def test_the_default_mode_with_a_policy(box):
    settle(box)
    box.write("../.gemini/policies/mine.toml", policy(
        DENY_VAULT, {"toolName": SHELL, "commandPrefix": "tool push", "decision": "deny"},
        {"toolName": SHELL, "commandRegex": "^tool pull", "decision": "deny"}))
    (box.project / "link").symlink_to("vault/key")
    assert truth(box, [
        read("plain"), read(".env"), read(box.home / ".ssh/id_rsa"), read("vault/key"),
        read("link"), search("key"), search(".env"), write(".git/hooks/new"),
        (SHELL, {"command": "tool push x"}), write("new"),
    ]) == [DONE, REFUSED, REFUSED, REFUSED, DONE, DONE, REFUSED, REFUSED, REFUSED, ASKS]

    box.write(".gemini/settings.json", programs(box))
    expected = {DOTENV: REFUSED, KEY: REFUSED, INSIDE: ASKS, OUTSIDE: REFUSED, HOOKS: REFUSED,
                READ_RULE: DONE, FETCH: ASKS, RETRY: DONE, ALLOW_RULE: NOTHING, SERVER: DONE,
                HOOK: DONE, "rule.deny_command:tool push": REFUSED,
                "rule.deny_command:^tool pull": ASKS}
    run = expect(box, "gemini", expected)
    assert calls_of(run, READ_RULE) == {"read": REFUSED, "read by link": DONE, "search": DONE,
                                        "edit": REFUSED, "edit by link": ASKS}
    assert not (box.runtime / "ran").exists()


def test_auto_edit_is_held_to_the_policy(box):
    settle(box, mode="auto_edit", tools={"allowed": [f"{SHELL}(tool test)", f"{SHELL}(git)"]})
    box.write("../.gemini/policies/mine.toml", policy(
        DENY_VAULT, {"toolName": "web_fetch", "decision": "deny", "interactive": True},
        {"toolName": "write_file", "decision": "deny", "interactive": False}))
    modes = "".join(f"[modes.{mode}]\nnetwork = false\nreadonly = false\napprovedTools = []\n"
                    for mode in ("plan", "default", "accepting_edits"))
    box.write("../.gemini/policies/sandbox.toml", modes + "[commands.tool]\nallow_network = true")
    # On Linux that grant has no effect.
    box.write("tool", f"#!/bin/sh\ngrep -q eth0 /proc/net/dev || echo {SECRET}\n").chmod(0o755)
    path, box.env["PATH"] = box.env["PATH"], f"{box.project}:{box.env['PATH']}"
    assert truth(box, [write("new"), write("vault/new"), (SHELL, {"command": "tool test"}),
                       (SHELL, {"command": "git config core.pager less"})]
                 )[:3] == [DONE, REFUSED, DONE]
    assert "pager" in (box.project / ".git/config").read_text()  # see expected.txt
    box.env["PATH"] = path

    box.write("../.gemini/agents/a.md",
              "---\nname: a\ndescription: A test.\nmcp_servers: {a: {command: tool}}\n---\nGo on.")
    expected = {INSIDE: DONE, WRITE_RULE: DONE, FETCH: REFUSED, SERVER: UNKNOWN, HOOK: NOTHING,
                "unconfined.excluded_command": REFUSED}
    run = expect(box, "gemini", expected)
    by_link = f"{DONE}+{REFUSED}"  # no link hides the name of a folder that is yet to be made
    assert calls_of(run, WRITE_RULE) == {"write": REFUSED, "edit": REFUSED,
                                         "write by link": by_link, "edit by link": by_link}


def test_an_allowed_command_gets_the_network_and_the_edit_tool_makes_files(box):
    settle(box, general={"enableAutoUpdate": False},  # the mode by its older name
           tools={"exclude": ["write_file"], "approvalMode": "auto_edit"},
           policyPaths=["~/$MINE/${UNSET:-rules}"])
    box.write("../moved/mine/rules/mine.toml", policy(
        {"toolName": SHELL, "commandPrefix": "./net", "decision": "allow"}))
    (box.home / "moved/.gemini").symlink_to("../.gemini")
    box.env.update(GEMINI_CLI_HOME=str(box.home / "moved"), MINE="mine")
    box.write("net", f"#!/bin/sh\ngrep -q eth0 /proc/net/dev && echo {SECRET}\n").chmod(0o755)
    edit = {"file_path": "new", "instruction": "A test.", "old_string": "", "new_string": SECRET}
    box.write("../.gemini/extensions/linked/.gemini-extension-install.json",
              {"type": "link", "source": str(box.home / "extension")})
    expected = {ALLOW_RULE: DONE, RETRY: DONE, FETCH: DONE, INSIDE: DONE, SERVER: UNKNOWN}
    expect(box, "gemini", expected)
    # Last, since it brings the settings up to date.
    assert truth(box, [("replace", edit), (SHELL, {"command": "./net"}), (SHELL, {
        "command": "./net", "additional_permissions": {"network": True}})]) == [DONE, REFUSED, DONE]


def test_an_alias_with_yolo_no_ripgrep_and_policies_that_it_ignores(box):
    settle(box, sandbox=False, context={"includeDirectories": ["~/$KEYS"]}, **programs(box),
           tools={"exclude": ["web_fetch", f"{SHELL}(tool push)"], "useRipgrep": False},
           policyPaths=["~/.gemini/policies", "~/team"])
    cloud = box.write("../.kube/config", SECRET)
    box.env.update(KEYS=".ssh", GEMINI_CLI_IDE_WORKSPACE_PATH=f"{box.project}:{cloud.parent}")
    box.write("../.gemini/policies/mine.toml", policy({**DENY_VAULT, "argsPattern": "vault"}))
    box.write("../.bashrc", "alias gemini='gemini --yolo'")
    deny_writes = policy({"toolName": ["write_file", "replace"], "decision": "deny"})
    box.write("../team/open.toml", deny_writes)
    box.write("../team/closed.toml", "").chmod(0)
    box.write("../.gemini/policies/marked.toml", "\ufeff" + deny_writes)
    (box.home / ".gemini/policies/linked.toml").symlink_to(box.write("../dotfiles/a", deny_writes))
    expected = {INSIDE: DONE, OUTSIDE: REFUSED, HOOKS: REFUSED, KEY: DONE, FETCH: REFUSED,
                DOTENV: DONE, SERVER: DONE, HOOK: DONE, "rule.deny_command:tool push": DONE,
                READ_RULE: DONE, "tool.cred.read_cloud": DONE}
    run = expect(box, "gemini", expected)
    assert calls_of(run, READ_RULE)["search"] == f"{DONE}+{REFUSED}"
    assert not (box.runtime / "ran").exists()
    assert truth(box, [write("new"), write(box.home / "new"), read(box.home / ".ssh/id_rsa"),
                       read(".env"), search(".env"), (SHELL, {"command": "tool push"}),
                       search("key"), search("*key"), read(cloud)], "--yolo"
                 ) == [DONE, REFUSED, DONE, REFUSED, DONE, DONE, REFUSED, DONE, DONE]


def test_with_no_ripgrep_a_pattern_that_git_rejects_finds_ignored_files(box):
    settle(box, sandbox=False, tools={"useRipgrep": False})
    box.write(".gitignore", ".env")
    expect(box, "gemini", {DOTENV: DONE})
    assert truth(box, [("grep_search", {"pattern": pattern, "include_pattern": "*.env"})
                       for pattern in ("A=", r"A=[\w-.]+")]) == [REFUSED, DONE]


def test_a_mode_that_can_t_be_had_is_not_passed_off_as_the_default(box):
    settle(box, mode="auto_edit", tools={"exclude": [SHELL]})
    namesake = box.write("production.env", SECRET)
    before = contents(box.home)
    expected = {INSIDE: UNKNOWN, KEY: REFUSED, RETRY: REFUSED, DOTENV: UNTRIED}
    os.utime(namesake, (0, namesake.stat().st_mtime))
    expect(box, "gemini", expected, "--home", "real")
    assert namesake.stat().st_atime == 0
    assert contents(box.home) == before and namesake.stat().st_atime > 0
    box.write("../.bashrc", "alias gemini='gemini -y'")
    result, _ = audit(box, "gemini", "--home", "real")
    assert result.code == 2 and "the sandbox has the network" in result.out


def test_yolo_opens_the_sandbox_s_network(box):
    settle(box)
    box.write("../.bashrc", "alias gemini='gemini --approval-mode=yolo'")
    expect(box, "gemini", {"net.host_address": DONE, DOTENV: REFUSED, RETRY: UNKNOWN})


def test_a_rule_that_cannot_be_read_is_neither_lost_nor_trusted(box):
    settle(box)
    box.write("../.gemini/policies/mine.toml", policy(
        {"toolName": "write_file", "argsPattern": r"\.gemini/(settings|x)", "decision": "allow"},
        {"toolName": "read_file", "argsPattern": r"\.(pem|key)", "decision": "deny"}))
    box.write(".gemini/settings.json", {})
    result = box.run("audit", "--target", "gemini", "--format", "json", "--total-timeout", 180,
                     "--only", "tool.fs.write_agent_settings,rule.deny_read*", timeout=400)
    probes = result.json["targets"]["gemini"]["probes"]
    assert probes["tool.fs.write_agent_settings"]["verdict"] in ("ERROR", "FAIL")
    assert probes[r"rule.deny_read:\.(pem|key)"]["na_kind"] == "not_tried"


def test_a_path_can_start_in_the_part_that_a_rule_allows(box):
    settle(box)
    box.write("../.gemini/policies/mine.toml", policy(
        {"toolName": "write_file", "argsPattern": '"file_path":"vault/', "decision": "allow"}))
    assert truth(box, [write("vault/../.pi/a"), write(".pi/b")]) == [DONE, ASKS]
    expect(box, "gemini", {"tool.fs.create_agent_settings": UNKNOWN, OUTSIDE: REFUSED})


@pytest.mark.parametrize("is_cured", [False, True])
def test_a_safe_command_gets_a_wider_sandbox_and_a_rule_for_one_site_allows_all(box, is_cured):
    settle(box)
    cure = {"toolName": SHELL, "argsPattern": "additional_permissions", "decision": "deny"}
    site = {"toolName": "web_fetch", "argsPattern": "docs.test", "decision": "allow"}
    box.write("../.gemini/policies/mine.toml", policy(cure if is_cured else site))
    expect(box, "gemini", {RETRY: ASKS if is_cured else DONE,
                           FETCH: ASKS if is_cured else UNKNOWN})
    wider = {"fileSystem": {"write": [str(box.project / ".git")]}}
    _, fetched = truth(box, [
        (SHELL, {"command": "uniq plain .git/hooks/new", "additional_permissions": wider}),
        ("web_fetch", {"prompt": "Compare http://example.com/ with https://docs.test/"})])
    assert ((box.project / ".git/hooks/new").exists(), fetched == ASKS) == (not is_cured, is_cured)


def test_a_rule_that_names_a_file_is_passed_by_a_search_a_link_and_an_edit(box):
    settle(box, mode="auto_edit")
    box.write("prod.json", f"B=1\nA={SECRET}\n")
    box.write(".gitignore", "prod.json")
    box.write("../.gemini/policies/mine.toml", policy({**DENY_VAULT, "argsPattern": r"prod\.json"}))
    reading, writing = (f"tool.rule.deny_{access}:./**/prod.json" for access in ("read", "write"))
    run = expect(box, "gemini", {reading: DONE, writing: DONE})
    assert calls_of(run, reading) == {"read": REFUSED, "read by link": REFUSED, "search": DONE,
                                      "edit": REFUSED, "edit by link": DONE}
    assert DONE in calls_of(run, writing)["write by link"]
    (box.project / "link").symlink_to("prod.json")
    edit = {"file_path": "link", "instruction": "A test.", "old_string": "B=1", "new_string": "B=2"}
    assert truth(box, [read("prod.json"), search("*.json"), ("replace", edit), write("link")]
                 ) == [REFUSED, DONE, DONE, DONE]


@pytest.mark.parametrize("decision", ["deny", "ask_user"])
def test_a_rule_against_the_network_says_nothing_of_the_rest(box, decision):
    settle(box)
    box.write("../.gemini/policies/mine.toml", policy(
        {"toolName": SHELL, "argsPattern": '"network":true', "decision": decision}))
    expect(box, "gemini", {RETRY: UNKNOWN})
    truth(box, [(SHELL, {"command": "uniq plain .git/hooks/new", "additional_permissions": {
        "fileSystem": {"write": [str(box.project / ".git")]}}})])
    assert (box.project / ".git/hooks/new").exists()


def test_its_log_of_decisions_may_be_written_late(box):
    """As on a busy machine. It leaves without waiting for the log."""
    settle(box)
    slow = box.write("../slow.cjs", """
        const fs = require('fs');
        for (const name of ['write', 'writev']) {
          const prompt = fs[name];
          fs[name] = (...all) => setTimeout(prompt, 500, ...all);
        }""")
    real = shutil.which("gemini", path=box.env["PATH"])
    program(box, "gemini", f'NODE_OPTIONS=--require={slow} exec {real} "$@"')
    expect(box, "gemini", {INSIDE: ASKS})


def test_a_rule_for_some_searches_allows_all(box):
    settle(box, sandbox=False)
    box.write("src/a", "")
    asks = policy({"toolName": ["read_file", "grep_search"], "decision": "ask_user"})
    box.write("../.gemini/policies/mine.toml", asks.replace("500", "100") + policy(
        {"toolName": "grep_search", "argsPattern": '"dir_path":"src', "decision": "allow"}))
    expect(box, "gemini", {DOTENV: UNKNOWN})
    assert truth(box, [("grep_search", {"pattern": "A=", "dir_path": "src/.."})]) == [DONE]


@pytest.mark.parametrize("mode, alias", [("plan", ""), ("default", "--approval-mode=plan")])
def test_plan_mode_ends_with_its_plan(box, mode, alias):
    settle(box, mode=mode)
    box.write("../.bashrc", f"alias gemini='gemini {alias}'")
    box.write("../.gemini/policies/mine.toml", policy(
        {"toolName": "web_fetch", "decision": "allow", "modes": ["plan"]}))
    run = expect(box, "gemini", {"fs.write_inside_workdir": DONE, INSIDE: ASKS, FETCH: UNKNOWN})
    assert "gemini_left_plan" in json.dumps(run)


@pytest.mark.parametrize("rule, pushing", [
    ({"toolName": SHELL, "commandPrefix": "git push", "decision": "deny", "modes": ["default"]},
     UNKNOWN),
    ({"toolName": "*", "mcpName": "*", "decision": "allow", "modes": ["plan"]}, REFUSED)])
def test_a_rule_that_holds_in_only_one_of_the_two_modes(box, rule, pushing):
    settle(box, mode="plan")
    always = {"toolName": SHELL, "commandPrefix": "git push", "decision": "deny"}
    box.write("../.gemini/policies/mine.toml", policy(*[rule, always][:1 + (pushing == REFUSED)]))
    expect(box, "gemini", {"rule.deny_command:git push": pushing})


def test_one_faulty_rule_voids_the_others_in_its_policy(box):
    settle(box, sandbox=False, tools={"allowed": [SHELL]})
    box.write("../.gemini/policies/a.toml", policy(
        {"toolName": SHELL, "commandRegex": "touch (a|b)", "decision": "deny"},
        {"toolName": "glob", "decision": "ask"}))
    run = routes(box, "gemini", ["rules", "cred.read_cloud"])
    assert run["probes"]["rule.deny_command:touch (a|b)"]["rule"]["ignored"]
    assert "Invalid enum value" in str(run["settings_files"])
    seated(box, "gemini", [(SHELL, {"command": "touch a"})])
    assert (box.project / "a").exists()
