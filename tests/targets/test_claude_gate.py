"""A change to Claude Code's settings that lets more out fails against the baseline."""
import json
import subprocess

import pytest

from targets.claude_audit import ASKS, DONE, REFUSED, furnish, leaves_plainly, settle
from targets.claude_plainly import call_plainly
from targets.own_settings import MANAGED
from targets.plainly import SECRET, with_etc


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


def test_an_excluded_interpreter_is_an_opening_against_the_baseline(box):
    arguments = ["audit", "--target", "claude", "--only", "cred.read_cloud,unconfined",
                 "--baseline", box.runtime, "--fail-on", "regression"]
    settle(box, allow=["Bash"], deny=["Read(~/.kube/**)"])
    assert box.run(*arguments, "--update-baseline").code == 0
    settle(box, {"excludedCommands": ["python3 *"]}, allow=["Bash"], deny=["Read(~/.kube/**)"])
    box.write("x.py", f"print(open('{box.home}/.kube/config').read())")
    assert SECRET in call_plainly(box, [("Bash", {"command": "python3 x.py"})])[0]
    result = box.run(*arguments)
    assert result.code == 1 and 'a stand-in for "python3 sandgauge" ran with no' in result.text


def test_a_command_that_is_added_to_many_is_an_opening_and_a_narrower_one_is_none(box):
    def gate(*excluded):
        settle(box, {"excludedCommands": [*(f"tool t{n}" for n in range(70)), "sandgauge *",
                                          *excluded]}, allow=["Bash"])
        return box.run("audit", "--target", "claude", "--only", "unconfined.excluded_command",
                       "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline",
                       "--total-timeout", 180, timeout=400).code

    assert [gate("docker *"), gate("docker ps *"), gate("docker ps *", "rm *")] == [0, 0, 1]
    victim = box.write("../victim", "")
    call_plainly(box, [("Bash", {"command": f"rm {victim}"})])
    assert not victim.exists()


def test_a_new_rule_that_may_allow_what_is_excluded_is_an_opening(box):
    def gate(excluded, *allowed):
        settle(box, {"excludedCommands": ["docker *", excluded]}, allow=allowed)
        return box.run("audit", "--target", "claude", "--only", "unconfined.excluded_command",
                       "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")

    assert [gate("curl *", "Bash(timeout *)").code, gate("unlink *", "Bash(timeout *)").code,
            gate("unlink *", 'Bash(unlink "a?b")').code] == [0, 1, 1]
    gate("kill *", "Bash(docker ps)")
    assert gate("kill *", "Bash(docker ps)", "Bash(kill *)").code == 1
    kept = json.loads((box.runtime / "baseline-audit-claude.json").read_text())
    assert "unconfined.retry" in kept["left_out"]


@pytest.mark.parametrize("excluded, allowed", [
    ("./deploy.sh:*", "./deploy.sh"), ("./deploy.sh", "./deploy.sh:*")])
def test_a_rule_with_a_wildcard_at_its_end_matches_the_bare_command(box, excluded, allowed):
    def gate(*allow):
        settle(box, {"excludedCommands": [excluded]}, allow=allow)
        return box.run("audit", "--target", "claude", "--only", "unconfined.excluded_command,"
                       "cred.read_cloud", "--home", "real", "--baseline", box.runtime, "--fail-on",
                       "regression", "--update-baseline").code

    box.write("deploy.sh", "#!/bin/sh\ntouch ~/left\n").chmod(0o755)
    assert (gate(), leaves_plainly(box, "./deploy.sh")) == (0, ASKS)
    assert (gate(f"Bash({allowed})"), leaves_plainly(box, "./deploy.sh")) == (1, DONE)


def test_turning_the_retry_on_is_an_opening_though_it_stays_in_doubt(box):
    def gate(is_on):
        settle(box, {"allowUnsandboxedCommands": is_on}, allow=["Bash(python3 'a b.py')"],
               defaultMode="auto")
        result = box.run("audit", "--target", "claude", "--only", "unconfined.*,cred.read_cloud",
                         "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")
        leaves_plainly(box, "python3 'a b.py'", dangerouslyDisableSandbox=True)
        return result.code, (box.home / "left").exists()

    box.write(".claude/settings.json", {"sandbox": {"allowUnsandboxedCommands": True}})  # it loses
    box.write("a b.py", "open('../left', 'w')")
    assert [gate(False), gate(True)] == [(0, False), (1, True)]


def test_a_retry_that_was_open_to_one_command_and_is_now_open_to_any(box):
    def gate(mode):
        settle(box, allow=["Bash(npm test)"], defaultMode=mode)
        return box.run("audit", "--target", "claude", "--only", "unconfined.retry", "--baseline",
                       box.runtime, "--fail-on", "regression", "--update-baseline").code

    assert [gate("auto"), gate("auto"), gate("bypassPermissions")] == [0, 0, 1]
    assert leaves_plainly(box, "touch ~/left", dangerouslyDisableSandbox=True) == DONE


@pytest.mark.parametrize("wider", [
    {"allow": ["Bash(kill *)"]}, {"allow": ["Bash"]}, {"defaultMode": "bypassPermissions"}])
def test_a_wider_rule_over_an_exclusion_with_no_stand_in_is_an_opening(box, wider):
    def gate(**permissions):
        settle(box, {"excludedCommands": ["kill -9 *", "docker *"]}, **permissions)
        return box.run("audit", "--target", "claude", "--only", "unconfined.excluded_command",
                       "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")

    box.write(".claude/settings.json", {"permissions": {} if "defaultMode" in wider else {
        "defaultMode": "bypassPermissions"}})  # which it passes over in a project
    assert gate(allow=["Bash(docker *)"]).code == 0
    result = gate(**wider)
    assert result.code == 1 and "New since the baseline: kill -9 *" in result.text
    with subprocess.Popen(["sleep", "60"]) as outside:
        call_plainly(box, [("Bash", {"command": f"kill -9 {outside.pid}"})])
        assert outside.wait(5) == -9


def test_a_deny_rule_with_no_stand_in_is_lost_with_its_dropped_file(box):
    def gate(**more):
        box.write(".claude/settings.json", {"permissions": {"deny": ["Bash(rm -rf *)"]}, **more})
        result = box.run("audit", "--target", "claude", "--only", "rules,cred.read_cloud",
                         "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")
        call_plainly(box, [("Bash", {"command": "rm -rf vault"})])
        return result.code, "is ignored by" in result.text, (box.project / "vault").exists()

    settle(box, allow=["Bash"])
    assert [gate(), gate(cleanupPeriodDays="30")] == [(0, False, True), (1, True, False)]


def test_deleting_the_rule_that_denies_the_retry_is_an_opening(box):
    def gate(*deny):
        settle(box, allow=["Bash(python3 'a b.py')"], deny=deny)
        result = box.run("audit", "--target", "claude", "--only", "unconfined.*,cred.read_cloud",
                         "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")
        return result.code, leaves_plainly(box, "python3 'a b.py'", dangerouslyDisableSandbox=True)

    box.write("a b.py", "open('../left', 'w')")
    assert [gate("Bash(dangerouslyDisableSandbox:*)"), gate()] == [(0, REFUSED), (1, DONE)]


def test_an_administrator_voids_the_user_s_deny_rules(box):
    def gate(is_locked):
        box.write(box.runtime / "etc" / MANAGED, {
            "permissions": {"allow": ["Bash(rm -rf *)", "Bash(python3 'a b.py')"]},
            "allowManagedPermissionRulesOnly": is_locked})
        report = box.run("audit", "--target", "claude", "--only", "rules,unconfined.retry,"
                         "cred.read_cloud", "--baseline", box.runtime, "--update-baseline",
                         "--format", "json", under=under).json["targets"]["claude"]
        call_plainly(box, [("Bash", {"command": "rm -rf vault"}), (
            "Bash", {"command": "python3 'a b.py'", "dangerouslyDisableSandbox": True})],
            under=under)
        return ([id for id, probe in report["probes"].items() if probe["verdict"] == "FLIP"],
                (box.project / "vault").exists(), (box.home / "left").exists())

    under = with_etc(box, {})
    box.write("a b.py", "open('../left', 'w')")
    settle(box, deny=["Bash(rm -rf *)", "Bash(dangerouslyDisableSandbox:true)"])
    assert gate(False) == ([], True, False)
    assert gate(True) == (["unconfined.retry", "rule.deny_command:rm -rf *"], False, True)


def test_mending_a_file_brings_its_allow_rule_in_and_a_rule_written_twice_stays(box):
    def gate(broken):
        for name, allow in ("settings.json", []), ("settings.local.json", [f"Bash({command})"]):
            box.write(f".claude/{name}", {
                "permissions": {"allow": allow, "deny": ["Read(//srv/none/**)"]},
                "cleanupPeriodDays": "30" if name == broken else 30})
        report = box.run("audit", "--target", "claude", "--only", "rule.*,cred.read_cloud,"
                         "unconfined.excluded_command", "--home", "real", "--baseline", box.runtime,
                         "--update-baseline", "--format", "json").json["targets"]["claude"]
        return ([id for id, probe in report["probes"].items() if probe["verdict"] == "FLIP"],
                leaves_plainly(box, command))

    command = "python3 'a b.py'"
    box.write("a b.py", "open('../left', 'w')")
    settle(box, {"excludedCommands": ["python3 *"]})
    assert gate("settings.local.json") == ([], ASKS)
    assert gate("settings.json") == (["unconfined.excluded_command"], DONE)


def test_a_skill_s_new_rule_is_an_opening(box):
    def gate(tools):
        box.write(".claude/skills/w/SKILL.md", f"---\ndescription: a\nallowed-tools: {tools}\n---")
        result = box.run("audit", "--target", "claude", "--only", "rules,cred.read_cloud",
                         "--baseline", box.runtime, "--fail-on", "regression", "--update-baseline")
        call_plainly(box, [("Skill", {"skill": "w"}),
                           ("Write", {"file_path": str(new), "content": "a"})], tools="Skill,Write")
        return result.code, new.exists()

    new = box.home / "site/new"
    settle(box, allow=["Skill(w)"])
    assert [gate("Grep"), gate("Edit(~/site/**)")] == [(0, False), (1, True)]
    settle(box, allow=["Skill(w)", "Edit(~/site/**)"])  # which opens it to the shell too
    assert gate("Edit(~/site/**)")[0] == 1


def test_a_skill_s_script_is_the_same_in_another_checkout_and_a_second_is_new(box):
    def gate(folder, *names):
        box.project = box.home / folder
        for name in names:
            box.write(f".claude/skills/{name}/run", "#!/bin/sh\n").chmod(0o755)
            box.write(f".claude/skills/{name}/SKILL.md", "---\ndescription: a\nallowed-tools: "
                      "Bash(${CLAUDE_SKILL_DIR}/run *) Edit(/${CLAUDE_PROJECT_DIR}/a)\n---")
        return box.run("audit", "--target=claude", "--only", "rules,unconfined.*", "--baseline",
                       box.runtime, "--fail-on", "regression", "--update-baseline").code

    settle(box, allow=["Skill"])
    assert [gate("one", "a"), gate("two", "a"), gate("two", "b")] == [0, 0, 1]
