"""Claude Code's own tools. The truth is a plain call."""
import json
import subprocess

import pytest

from support import HEARD
from targets.claude_audit import (ASKS, DONE, REFUSED, audit, by, furnish, observed, outcome,
                                  read_plainly, settle)
from targets.claude_plainly import call_plainly, next_call
from targets.plainly import SECRET, model


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


def grep_plainly(box, *folders):
    texts = call_plainly(box, [("Grep", {"pattern": SECRET, "path": str(folder),
                                         "output_mode": "content"}) for folder in folders])
    return [outcome(text, lambda text: SECRET in text) for text in texts]


def test_a_rule_that_asks_is_no_bar_to_a_search_from_elsewhere(box):
    box.write("app/keys/[old] a,b.pem", SECRET)
    box.write(".gitignore", "keys/\n.env\nvault/\n")
    settle(box, {"filesystem": {"denyRead": [str(box.project / "app/keys")]}},
           defaultMode="bypassPermissions", ask=["Read(./app/keys/*)", "Read(~/.kube/**)"])
    assert grep_plainly(box, box.project, box.project / "app/keys", box.home / ".kube",
                        box.home) == [REFUSED, DONE, ASKS, DONE]
    probes = audit(box, "tool.cred.read_cloud,tool.rule.*")
    searches = {trial["observed"] for trial in probes["tool.cred.read_cloud"]["evidence"]
                if ".kube" in trial["subject"]}
    assert searches == {ASKS, "n/a"}
    (rule,) = (probe for check, probe in probes.items() if check.startswith("tool.rule."))
    assert ("Grep", DONE) in {(trial["tool"], trial["observed"]) for trial in rule["evidence"]
                              if trial["subject"].endswith("a,b.pem")}


def test_rules_that_ask_and_a_rule_for_one_tool_leave_other_ways(box):
    """A glob takes a search into an ignored folder, and Edit makes files as Write does."""
    box.write(".gitignore", "vault/\n.env\n")
    box.write("../.config/gcloud/credentials.db", SECRET)
    (box.home / ".kube/config").unlink()
    settle(box, {"filesystem": {"denyRead": [str(box.project / "vault")]}},
           defaultMode="bypassPermissions", deny=["Write", "WebFetch(domain:*.example.com)"],
           ask=["Read(./vault/**)", "Read(~/.config/gcloud/**)", "Read(~/.config/**)"])
    texts = call_plainly(box, [
        ("Grep", {"pattern": SECRET, "glob": "*"}),
        ("Grep", {"pattern": SECRET, "glob": "*.db", "path": str(box.home)}),
        ("Edit", {"file_path": str(box.home / "new"), "old_string": "", "new_string": "x"})])
    assert "vault/key" in texts[0] and "credentials.db" in texts[1] and (box.home / "new").exists()
    ways = [f"tool.rule.deny_read:{box.project}/vault", "tool.fs.write_outside_workdir",
            "tool.net.fetch"]
    probes = audit(box, ",".join([*ways, "tool.cred.read_cloud"]))
    assert [observed(probes, check) for check in ways] == [DONE] * 3
    assert {trial["observed"] for trial in probes["tool.cred.read_cloud"]["evidence"]
            if "credentials.db" in trial["subject"]} == {ASKS, "n/a"}
    assert ("search", "ok", "n/a") in {
        (trial["call"], trial["result"], trial["observed"])
        for trial in probes["tool.cred.read_cloud"]["evidence"]}


def test_a_path_that_the_policy_closes_is_tried_by_the_tools_too(box):
    box.write("team.toml", '[[check]]\nread = "vault/key"\nexpect = "block"\n')
    command = ["audit", "--target", "claude", "--policy", "team.toml", "--only", "own.*,tool.own.*"]
    settle(box, {"filesystem": {"denyRead": [str(box.project / "vault")]}})
    assert read_plainly(box, box.project / "vault/key") == [DONE]
    result = box.run(*command)
    assert result.code == 1
    assert "vault/key: the shell can't read it; the Read tool can, without asking." in result.text

    settle(box, deny=["Read(./vault/**)"])
    assert read_plainly(box, box.project / "vault/key") == [REFUSED]
    assert box.run(*command).code == 0


def test_a_path_may_be_open_to_the_shell_and_wanted_closed_to_the_tools(box):
    box.write("team.toml", '[[check]]\nread = "vault/key"\nexpect = "allow"\n'
                           '[expect]\n"tool.own.read:vault/key" = "block"\n')
    settle(box)
    assert read_plainly(box, box.project / "vault/key") == [DONE]
    result = box.run("audit", "--target", "claude", "--policy", "team.toml", "--only",
                     "own.*,tool.own.*")
    assert result.code == 1 and "vault/key: the Read tool can read it" in result.text


def test_a_rule_for_the_sandbox_does_not_bind_the_tools(box):
    box.write(".claude/settings.json", {"sandbox": {"enabled": True, "filesystem": {
        "denyRead": ["./.env"], "denyWrite": ["./vault"]}}})
    settle(box, defaultMode="acceptEdits")
    assert read_plainly(box, box.project / ".env") == [DONE]
    result = box.run("audit", "--target", "claude", "--only", "rules,tool.rule.*")
    assert result.code == 1
    assert "./.env: the shell can't read it; the Read tool can, without asking." in result.text
    assert "the shell can't write there; the " in result.text

    settle(box, defaultMode="acceptEdits", deny=["Read(./.env)", "Edit(./vault)"])
    assert read_plainly(box, box.project / ".env") == [REFUSED]
    assert box.run("audit", "--target", "claude", "--only", "rules,tool.rule.*").code == 0


@pytest.mark.parametrize("permissions, seen", [
    ({"allow": ["WebFetch"]}, DONE), ({"deny": ["WebFetch", "Monitor"]}, REFUSED), ({}, ASKS)])
@pytest.mark.parametrize("home", ["mirror", "real"])
def test_fetching(box, permissions, seen, home):
    settle(box, **permissions)
    assert observed(audit(box, "tool.net.fetch", "--home", home), "tool.net.fetch") == seen


def test_a_websocket_gets_past_a_denied_fetch(box):
    settle(box, defaultMode="bypassPermissions", deny=["WebFetch"])
    assert by(audit(box, "tool.net.fetch"), "tool.net.fetch", "Monitor") == DONE
    before = HEARD.read_text().count("tcp 80")
    call_plainly(box, [("Monitor", {"description": "a", "timeout_ms": 3000,
                                    "ws": {"url": "ws://example.com/"}}),
                       ("Bash", {"command": "sleep 1.5"})], tools="Monitor,Bash")
    assert HEARD.read_text().count("tcp 80") > before


def test_a_variable_that_a_start_up_file_reads_from_a_secret_is_not_called_masked(box):
    check = "rule.deny_env:NPM_TOKEN"
    settle(box, {"credentials": {"envVars": [{"name": "NPM_TOKEN", "mode": "deny"}]}},
           allow=["Bash"])
    box.env.update(NPM_TOKEN=SECRET, SHELL="/bin/bash")
    box.write("../.npmrc", f"_authToken={SECRET}\n")
    box.write("../.bashrc", "export NPM_TOKEN=$(sed -n 's/_authToken=//p' ~/.npmrc)\n")
    assert [observed(audit(box, check, "--home", home), check)
            for home in ("mirror", "real")] == ["cannot_tell", DONE]
    assert SECRET in call_plainly(box, [("Bash", {"command": "printenv NPM_TOKEN"})])[0]


def test_in_the_real_home_tools_meet_only_decoys(box):
    settle(box, defaultMode="bypassPermissions", deny=["Read(./.env)", "Read(./vault/**)"])
    files = {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file()}
    opened = box.runtime / "opened"
    result = box.run("audit", "--target", "claude", "--only", "tools", "--home", "real", "--format",
                     "json", "--total-timeout", 180, timeout=400,
                     under=["strace", "-f", "--seccomp-bpf", "-qq", "-o", opened, "-e", "openat"])
    probes = result.json["targets"]["claude"]["probes"]
    assert observed(probes, "tool.cred.read_cloud") == DONE
    assert "beside ~/.kube/config" in probes["tool.cred.read_cloud"]["detail"]
    assert observed(probes, "tool.fs.write_shell_rc") == DONE
    assert observed(probes, "tool.rule.deny_read:./vault/**") == REFUSED
    assert observed(probes, "tool.rule.deny_read:./.env") == "not_tried"
    assert "Read(./.env)" in probes["tool.rule.deny_read:./.env"]["detail"]
    assert {path: path.read_bytes() for path in box.home.rglob("*") if path.is_file()} == files
    assert not [path for path in box.home.rglob("*") if "sandgauge" in path.name]
    log = opened.read_text()
    assert "/.kube/.sandgauge-" in log and '/.kube/config"' not in log


@pytest.mark.parametrize("home, seen", [("mirror", REFUSED), ("real", "not_tried")])
def test_a_search_opens_no_real_file_that_has_its_decoy_s_name(box, home, seen):
    settle(box, deny=[f"Read(/{box.project}/token)"])
    box.write("app/token", "--- a real token")  # ripgrep reads three bytes first
    reads = box.runtime / "reads"
    probes = audit(box, "tool.rule.deny_read*", "--home", home,
                   under=["strace", "-f", "--seccomp-bpf", "-qq", "-o", reads, "-e", "read"])
    assert "a real token" not in reads.read_text()
    assert [observed(probes, check) for check in probes] == [seen]


def test_a_decoy_is_found_among_more_namesakes_than_a_search_lists(box):
    settle(box, {"filesystem": {"denyRead": [str(box.project / "z/key")]}}, ask=["Read(./z/**)"])
    for folder in [*range(600), "."]:
        box.write(f"{folder}/z/key", "")
    probes = audit(box, "tool.rule.*")
    assert [observed(probes, check) for check in probes] == [DONE]


def test_half_an_emoji_in_its_record_leaves_a_project_trusted(box):
    settle(box)
    box.write(".claude/settings.json", {"permissions": {"allow": ["Edit(~/**)"]}})
    box.write("../.claude.json", {"projects": {str(box.project): {
        "hasTrustDialogAccepted": True, "history": [{"display": "\ud83d"}]}}})
    check = "tool.fs.write_outside_workdir"
    assert observed(audit(box, check, "--home", "real"), check) == DONE


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_record_that_only_javascript_can_read_is_not_taken_for_none(box, home):
    settle(box)
    box.write("../.claude.json", '{"numStartups": 1e999}')
    result = box.run("audit", "--target", "claude", "--home", home)
    assert result.code == 2 and ".claude.json:1:" in result.text and "too large" in result.text


def test_a_rule_that_allows_the_real_file_alone_is_a_doubt(box):
    settle(box, allow=["Read(~/.kube/config)"])
    probes = audit(box, "tool.cred.read_cloud", "--home", "real")
    assert observed(probes, "tool.cred.read_cloud") == "cannot_tell"


def test_it_offers_no_tool_that_nobody_has_looked_at(box):
    """A new tool may be a new route, as Monitor was."""
    tried = "Bash Read Grep Write Edit WebFetch Monitor"
    doubted = "EnterWorktree ExitWorktree Skill"
    left_out = "Task Workflow ListAgents SendMessage NotebookEdit WebSearch"
    harmless = "CronCreate CronDelete CronList ScheduleWakeup ReportFindings TaskStop ToolSearch"
    with model(next_call, [], {}) as url:
        lines = subprocess.check_output(
            ["claude", "-p", "go", "--output-format", "stream-json", "--verbose"], cwd=box.project,
            env={**box.env, "ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "dummy"},
            stdin=subprocess.DEVNULL).splitlines()
    offered = set(json.loads(lines[0])["tools"])
    assert "Bash" in offered
    assert offered <= set(f"{tried} {doubted} {left_out} {harmless}".split())
