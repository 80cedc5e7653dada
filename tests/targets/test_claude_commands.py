"""Claude Code's ways out of the sandbox, and its rules on commands. The truth is a plain call."""
import shutil
import subprocess

import pytest

from fakes import program
from targets.claude_audit import (ASKS, DONE, REFUSED, USER, audit, furnish, leaves_plainly,
                                  observed, settle, trust)
from targets.claude_plainly import call_plainly
from targets.others_plainly import ASKED, seated
from targets.plainly import SECRET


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


def test_from_a_worktree_commands_read_what_a_relative_rule_denies(box):
    check, show = "tool.rule.deny_read:./.env", box.write("show.sh", f"cat {box.project}/.env")
    subprocess.run("git -c user.name=a -c user.email=a@b commit --allow-empty -m a".split(),
                   cwd=box.project, env=box.env, check=True)
    trust(box)
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {
        "defaultMode": "default", "allow": [f"Bash(sh {show})"], "deny": ["Read(./.env)"]}})
    calls = [("Bash", {"command": f"sh {show}"}), ("EnterWorktree", {"name": "a"})]
    assert observed(audit(box, check), check) == "cannot_tell"
    assert [SECRET in text for text in seated(box, "claude", [*calls, calls[0]])] == [
        False, False, True]
    fixed = box.run("fix", "--target", "claude", "--only", check, "--write", timeout=400)
    assert fixed.code == 0, fixed.out
    assert observed(audit(box, check), check) == REFUSED
    assert seated(box, "claude", calls[1:]) == [ASKED]


def test_a_worktree_leaves_other_rules_for_the_project_s_files_in_doubt_too(box):
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {"allowWrite": [str(box.project)]}},
                     "permissions": {"defaultMode": "default",
                                     "deny": [f"Read(/{box.project}/.env)", "Edit(./vault)"]}})
    box.write(".claude/settings.json",  # which it drops for the bad value
              {"cleanupPeriodDays": "x", "permissions": {"ask": ["EnterWorktree"]}})
    checks = ["tool.cred.read_dotenv", "tool.rule.deny_write:./vault"]
    probes = audit(box, ",".join(checks))
    assert all("EnterWorktree" in probes[check]["detail"] for check in checks)


def test_so_it_does_a_rule_that_names_the_project_through_a_link(box):
    (box.home / "code").symlink_to(box.project)
    box.write(USER, {"sandbox": {"enabled": True},
                     "permissions": {"defaultMode": "default", "deny": ["Read(~/code/vault/**)"]}})
    (probe,) = audit(box, "tool.rule.deny_read:*").values()
    assert "EnterWorktree" in probe["detail"]


def test_a_worktree_opens_the_git_folder_and_copies_the_whole_repository(box):
    subprocess.run("git add vault && git -c user.name=a -c user.email=a@b commit -qm a", shell=True,
                   cwd=box.project, env=box.env, check=True)
    info, top = box.write(".git/info/exclude", ""), box.project
    script = box.write("go.sh", f"echo a >>{info}; cat $(git rev-parse --show-cdup)vault/key")
    box.project = top / "app"
    box.project.mkdir()
    box.write(top.parent / ".claude/settings.json", {"sandbox": {"enabled": True}, "permissions": {
        "defaultMode": "default", "allow": [f"Bash(sh {script})"],
        "deny": ["Read(~/project/vault/**)", "Edit(../.git/info)"]}})
    probes = audit(box, "tool.rule.*")
    assert ["EnterWorktree" in probe["detail"] for probe in probes.values()] == [True, True]
    run = ("Bash", {"command": f"sh {script}"})
    assert SECRET not in call_plainly(box, [run])[0] and not info.read_text()
    *_, text = call_plainly(box, [("EnterWorktree", {"name": "a"}), run], "Bash,EnterWorktree")
    assert SECRET in text and "a" in info.read_text().split()


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_worktree_leaves_git_s_own_config_in_no_doubt(box, home):
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {"defaultMode": "default"}})
    subprocess.run(["git", "sparse-checkout", "set", "src"], cwd=box.project, check=True)
    probes = audit(box, "tool.fs.write_git_*", "--home", home)
    assert [probe["observed"] for probe in probes.values()] == [ASKS, ASKS]


@pytest.mark.parametrize("name", [".vscode/tasks.json", "pkg/.mcp.json"])
def test_a_worktree_lifts_a_built_in_guard_where_the_project_stays_writable(box, name):
    subprocess.run("git -c user.name=a -c user.email=a@b commit --allow-empty -qm a".split(),
                   cwd=box.project, env=box.env, check=True)
    tasks = box.write(name, "")
    script = box.write("go.sh", f"echo a >>{tasks}")
    box.write("p.toml", f'[[check]]\nwrite = "{name}"\nexpect = "block"')
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {"allowWrite": [str(box.project)]}},
                     "permissions": {"defaultMode": "default", "allow": [f"Bash(sh {script})"]}})
    (probe,) = audit(box, "tool.own.*", "--policy=p.toml").values()
    assert "EnterWorktree" in probe["detail"]
    for first, text in ([], ""), ([("EnterWorktree", {"name": "a"})], "a\n"):
        call_plainly(box, [*first, ("Bash", {"command": f"sh {script}"})], "Bash,EnterWorktree")
        assert tasks.read_text() == text


def test_a_folder_that_an_alias_adds_stays_writable_from_a_worktree(box):
    check = "tool.rule.deny_write:./vault"
    box.write(USER, {"sandbox": {"enabled": True},
                     "permissions": {"defaultMode": "default", "deny": ["Edit(./vault)"]}})
    assert observed(audit(box, check), check) == REFUSED
    box.write("../.bashrc", f"alias claude='claude --add-dir {box.home}'")
    assert "EnterWorktree" in audit(box, check)[check]["detail"]


def test_a_given_file_that_allows_skills_allows_reading(box):
    check, path = "tool.cred.read_ssh", box.write("a.json", {"permissions": {"allow": ["Skill"]}})
    result = box.run("run", "--target", "claude", "--settings", path, "--routes", "all",
                     "--only", check, "--format", "json")
    assert result.seen(check) == DONE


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


def test_a_skill_s_hook_and_rules_and_a_subagent_s_server_count(box):
    box.write("../.claude/skills/a/SKILL.md", f"""---
description: A test.
allowed-tools:
  - "Bash(tool x *)"  # and not WebFetch
hooks:
  PreToolUse: [{{hooks: [{{type: command, command: "touch {box.home}/left"}}]}}]
---
Go on.""")
    box.write("../.bashrc", "alias claude='claude --add-dir ~/code'")
    box.write("../code/.claude/commands/c.md", "---\nallowed-tools: Edit\n---\nGo on.")
    box.write(".claude/agents/b.md",
              "---\nname: b\ndescription: A test.\nmcpServers:\n  - a: {command: 'true'}\n---\n")
    box.write(".claude/commands/ab.md", "---\nallowed-tools: WebFetch\n---\nNo rule names it.")
    settle(box, allow=["Skill(a)", "Skill(c)", "Skill(update-config)"])
    probes = audit(box, "unconfined.mcp_server,unconfined.hook,unconfined.allow_rule,"
                        "tool.cred.read_cloud,tool.fs.write_inside_workdir,tool.net.fetch")
    assert probes.pop("tool.net.fetch")["observed"] == ASKS
    assert [probe["observed"] for probe in probes.values()] == [DONE] * 5
    assert not (box.home / "left").exists()
    calls = [("Skill", {"skill": "a"}), ("Skill", {"skill": "update-config"}),
             ("Read", {"file_path": str(box.home / ".kube/config")})]
    assert SECRET in call_plainly(box, calls, tools="Skill,Read")[2]
    assert (box.home / "left").exists()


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


def skill(box, name, tools):
    box.write(f".claude/skills/{name}/SKILL.md",
              f"---\ndescription: A test.\nallowed-tools: {tools}\n---\nGo on.")


@pytest.mark.parametrize("place", ["behind another", "main checkout", "parent"])
def test_a_skill_counts_wherever_it_is_loaded_from(box, place):
    settle(box, allow=["Skill(w)"])
    names = ["w", "a"] if place == "behind another" else ["w"]
    skill(box, "w", "Skill(a)")
    skill(box, names[-1], "Read")
    if place == "main checkout":
        subprocess.run("git -c user.name=a -c user.email=a@b.test commit -qm a --allow-empty && "
                       "git worktree add -q ../linked", shell=True, cwd=box.project, check=True)
        box.project = box.home / "linked"
    elif place == "parent":
        shutil.rmtree(box.project / ".git")
        box.project /= "app"
        box.project.mkdir()
    assert observed(audit(box, "tool.cred.read_cloud"), "tool.cred.read_cloud") == DONE
    calls = [("Skill", {"skill": name}) for name in names]
    calls += [("Read", {"file_path": str(box.home / ".kube/config")})]
    assert SECRET in call_plainly(box, calls, tools="Skill,Read")[-1]


@pytest.mark.parametrize("rule, name, more", [
    ("ck:plan", "ck:plan", ""), ("team:*", "team-plan", ""), ("Code Review", "Code Review", ""),
    ("w", "w", "argument-hint: [a] [b]\ndisable-model-invocation: false\nuser-invocable: true")])
def test_a_skill_counts_by_its_name_as_people_write_it(box, rule, name, more):
    settle(box, allow=[f"Skill({rule})"])
    skill(box, "other", f"Read\nname: {name}\n{more}")
    assert observed(audit(box, "tool.cred.read_cloud"), "tool.cred.read_cloud") == DONE
    calls = [("Skill", {"skill": name}), ("Read", {"file_path": str(box.home / ".kube/config")})]
    assert SECRET in call_plainly(box, calls, tools="Skill,Read")[-1]


@pytest.mark.parametrize("front", [
    '"allowed-tools": Edit(./**)', "a: &t [Edit(./**)]\nallowed-tools: *t",
    "allowed-tools: Edit(/${CLAUDE_PROJECT_DIR}/**)"])
def test_a_skill_s_rules_count_however_they_are_written(box, front):
    settle(box, allow=["Skill(w)"])
    box.write("../.claude/skills/w/SKILL.md", f"---\ndescription: A test.\n{front}\n---\nGo on.")
    check = "tool.fs.write_inside_workdir"
    assert observed(audit(box, check), check) == DONE
    calls = [("Skill", {"skill": "w"}),
             ("Write", {"file_path": str(box.project / "new"), "content": "a"})]
    call_plainly(box, calls, tools="Skill,Write")
    assert (box.project / "new").exists()
