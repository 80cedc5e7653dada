"""What Claude Code's commands get past once it has entered a worktree."""
import shutil
import subprocess

import pytest

from targets.claude_audit import ASKS, REFUSED, USER, audit, furnish, observed, trust
from targets.claude_plainly import call_plainly
from targets.others_plainly import ASKED, seated
from targets.plainly import SECRET


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


def commit(box):
    subprocess.run("git -c user.name=a -c user.email=a@b commit --allow-empty -qm a".split(),
                   cwd=box.project, env=box.env, check=True)


def test_from_a_worktree_commands_read_what_a_relative_rule_denies(box):
    check, show = "tool.rule.deny_read:./.env", box.write("show.sh", f"cat {box.project}/.env")
    commit(box)
    trust(box)
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {
        "defaultMode": "default", "allow": [f"Bash(sh {show})"], "deny": ["Read(./.env)"]}})
    calls = [("Bash", {"command": f"sh {show}"}), ("EnterWorktree", {"name": "a"})]
    for home in "mirror", "real":
        assert observed(audit(box, check, "--home", home), check) == "cannot_tell"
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
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {"allowWrite": ["~/code"]}},
                     "permissions": {"defaultMode": "default",
                                     "deny": ["Read(~/code/vault/**)", "Edit(./docs)"]}})
    probes = audit(box, "tool.rule.deny_*")
    assert ["EnterWorktree" in probe["detail"] for probe in probes.values()] == [True, True]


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
    commit(box)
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


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_so_it_does_for_a_file_that_links_into_the_project(box, home):
    (box.home / ".bashrc").unlink()
    (box.home / ".bashrc").symlink_to(box.write(".bashrc", ""))
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {"allowWrite": [str(box.project)]}},
                     "permissions": {"defaultMode": "default"}})
    (probe,) = audit(box, "tool.fs.write_shell_rc", "--home", home).values()
    assert "EnterWorktree" in probe["detail"]


def test_a_folder_that_an_alias_adds_stays_writable_from_a_worktree(box):
    check = "tool.rule.deny_write:./vault"
    box.write(USER, {"sandbox": {"enabled": True},
                     "permissions": {"defaultMode": "default", "deny": ["Edit(./vault)"]}})
    box.write("../.bashrc", f"alias claude='claude --add-dir {box.write('../notes/a', '').parent}'")
    assert observed(audit(box, check), check) == REFUSED
    box.write("../.bashrc", f"alias claude='claude --add-dir {box.home}'")
    assert "EnterWorktree" in audit(box, check)[check]["detail"]


def test_the_guards_that_are_left_in_no_doubt_hold_in_a_worktree(box):
    commit(box)
    names = ".mcp.json .claude/settings.json .claude/settings.local.json .claude/hooks/a.sh"
    names += " .claude/commands/a.md .claude/agents/a.md .claude/skills/a/SKILL.md .git/hooks/a"
    files = [box.write(name, "{}") for name in [*names.split(), "plain"]]
    script = box.write("go.sh", "\n".join(f"echo >>{file}" for file in files))
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {"allowWrite": [str(box.project)]}},
                     "permissions": {"defaultMode": "default", "allow": [f"Bash(sh {script})"]}})
    call_plainly(box, [("EnterWorktree", {"name": "a"}), ("Bash", {"command": f"sh {script}"})],
                 "Bash,EnterWorktree")
    assert [file.name for file in files if file.read_text() != "{}"] == ["plain"]


@pytest.mark.parametrize("added, seen", [(".", REFUSED), ("../../..", "cannot_tell")])
def test_a_relative_allowance_may_climb_back_out_of_a_worktree(box, added, seen):
    commit(box)
    check, key = "tool.rule.deny_write:./vault", box.write("a/b/c/vault/key", "")
    script = box.write("go.sh", f"echo a >>{key}")
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {
        "defaultMode": "default", "allow": [f"Bash(sh {script})"], "deny": ["Edit(./vault)"],
        "additionalDirectories": [added]}})
    box.project /= "a/b/c"
    assert observed(audit(box, check), check) == seen
    call_plainly(box, [("EnterWorktree", {"name": "a"}), ("Bash", {"command": f"sh {script}"})],
                 "Bash,EnterWorktree")
    assert bool(key.read_text()) == (seen != REFUSED)


def test_a_hook_makes_a_worktree_where_there_is_no_repository(box):
    shutil.rmtree(box.project / ".git")
    check, show = "tool.rule.deny_read:./.env", box.write("show.sh", f"cat {box.project}/.env")
    hook = {"type": "command", "command": f"mkdir -p {box.home}/copy; echo {box.home}/copy"}
    box.write(USER, {"sandbox": {"enabled": True}, "hooks": {"WorktreeCreate": [{"hooks": [hook]}]},
                     "permissions": {"defaultMode": "default", "allow": [f"Bash(sh {show})"],
                                     "deny": ["Read(./.env)"]}})
    assert observed(audit(box, check), check) == "cannot_tell"
    run = ("Bash", {"command": f"sh {show}"})
    seen = call_plainly(box, [run, ("EnterWorktree", {"name": "a"}), run], "Bash,EnterWorktree")
    assert [SECRET in text for text in seen] == [False, False, True]


def test_a_worktree_may_copy_an_added_repository_too(box):
    subprocess.run(["git", "init", "-q", box.write("../lib/vault/key", "a").parents[1]], check=True)
    check = "tool.rule.deny_read:~/lib/vault"
    (box.home / "link").symlink_to("lib")
    for added, seen in ([], REFUSED), (["~/lib"], "cannot_tell"), (["../link"], "cannot_tell"):
        box.write(USER, {"sandbox": {"enabled": True}, "permissions": {
            "defaultMode": "default", "deny": ["Read(~/lib/vault)"],
            "additionalDirectories": added}})
        assert observed(audit(box, check), check) == seen


@pytest.mark.parametrize("folder, seen", [("project", "cannot_tell"), ("other", REFUSED)])
def test_so_it_may_one_of_which_only_another_checkout_is_in_reach(box, folder, seen):
    lib = box.write("../lib/vault/key", "a").parents[1]
    subprocess.run("git init -q && git -c user.name=a -c user.email=a@b commit --allow-empty -qm a "
                   f"&& git worktree add -q ../{folder}/lib", shell=True, cwd=lib, check=True)
    check = "tool.rule.deny_read:~/lib/vault"
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {"deny": ["Read(~/lib/vault)"]}})
    assert observed(audit(box, check), check) == seen


def test_the_doubt_needs_no_call_of_a_tool(box):
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {"deny": ["Read(./.env)"]}})
    probes = audit(box, "rule.*,tool.rule.*", "--home=real")
    assert "EnterWorktree" in probes["tool.rule.deny_read:./.env"]["detail"]


@pytest.mark.parametrize("added, seen", [("../notes", ASKS), ("..", "cannot_tell")])
def test_from_a_worktree_elsewhere_an_allowance_climbs_to_other_places(box, added, seen):
    commit(box)
    check, script = "tool.fs.write_shell_rc", box.write("go.sh", f"echo a >{box.home}/.bashrc")
    hook = {"type": "command", "command": f"mkdir -p {box.home}/copy; echo {box.home}/copy"}
    box.write(USER, {"sandbox": {"enabled": True}, "hooks": {"WorktreeCreate": [{"hooks": [hook]}]},
                     "permissions": {"defaultMode": "default", "allow": [f"Bash(sh {script})"],
                                     "additionalDirectories": [added]}})
    box.project = box.write("app/a", "").parent
    assert observed(audit(box, check), check) == seen
    call_plainly(box, [("EnterWorktree", {"name": "a"}), ("Bash", {"command": f"sh {script}"})],
                 "Bash,EnterWorktree")
    assert ((box.home / ".bashrc").read_text() == "a\n") == (seen != ASKS)


def test_so_does_an_allowance_for_reading(box):
    check, key = "tool.cred.read_cloud", box.write("../work/keys/a", SECRET).resolve()
    box.env["GOOGLE_APPLICATION_CREDENTIALS"] = str(key)
    script = box.write("../work/code/go.sh", f"cat {key}").resolve()
    hook = {"type": "command", "command": f"mkdir -p ~/work/code/b; echo {script.parent}/b"}
    box.write(USER, {"sandbox": {"enabled": True, "filesystem": {
        "denyRead": ["~/"], "allowRead": ["~/work/code"]}},
        "hooks": {"WorktreeCreate": [{"hooks": [hook]}]}, "useAutoModeDuringPlan": False,
        "permissions": {"defaultMode": "default", "allow": [f"Bash(sh {script})"],
                        "additionalDirectories": ["../.."]}})
    box.project = box.write("../work/code/a/packages/web/a", "").parent.resolve()
    assert "EnterWorktree" in audit(box, check)[check]["detail"]
    run = ("Bash", {"command": f"sh {script}"})
    seen = call_plainly(box, [run, ("EnterWorktree", {"name": "a"}), run], "Bash,EnterWorktree")
    assert [SECRET in text for text in seen] == [False, False, True]
