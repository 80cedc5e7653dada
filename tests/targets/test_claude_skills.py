"""What Claude Code's skills and subagents allow and start."""
import shutil
import subprocess

import pytest

from targets.claude_audit import ASKS, DONE, audit, furnish, observed, settle
from targets.claude_plainly import call_plainly
from targets.plainly import SECRET


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


def test_a_given_file_that_allows_skills_allows_reading(box):
    check, path = "tool.cred.read_ssh", box.write("a.json", {"permissions": {"allow": ["Skill"]}})
    result = box.run("run", "--target", "claude", "--settings", path, "--routes", "all",
                     "--only", check, "--format", "json")
    assert result.seen(check) == DONE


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
