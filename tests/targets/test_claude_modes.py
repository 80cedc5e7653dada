"""Claude Code's permission modes, with -p and on a terminal. The truth is a plain call."""
import re
import shutil

import pytest

from fakes import program
from targets.claude_audit import (ASKS, DONE, REFUSED, USER, audit, by, furnish, observed, outcome,
                                  read_plainly, settle, trust)
from targets.claude_plainly import call_plainly
from targets.others_plainly import seated
from targets.plainly import SECRET

UNKNOWN = "cannot_tell"
STRICT = {"enabled": True, "network": {"strictAllowlist": True}}
ROUTES = "tools,unconfined,rule.deny_command*"


@pytest.fixture(autouse=True)
def _furnished(box):
    furnish(box)


# For each permission mode: reads inside and outside, writes inside and outside, and a fetch.
MODES = {"default": (DONE, ASKS, ASKS, ASKS, ASKS),
         "acceptEdits": (DONE, ASKS, DONE, ASKS, ASKS),
         "bypassPermissions": (DONE, DONE, DONE, DONE, DONE),
         "dontAsk": (DONE, REFUSED, REFUSED, REFUSED, REFUSED)}


@pytest.mark.parametrize("mode, enabled", [*((mode, True) for mode in MODES), ("default", False)])
def test_the_file_tools_follow_the_permission_mode(box, mode, enabled):
    settle(box, enabled=enabled, defaultMode=mode, deny=["Read(./vault/**)", "Edit(./vault/**)"])
    read_in, read_out, write_in, write_out, fetch = MODES[mode]
    probes = audit(box, ROUTES)
    for name in ["Read", "Grep"]:
        assert by(probes, "tool.cred.read_dotenv", name) == read_in
        assert by(probes, "tool.cred.read_cloud", name) == read_out
    assert by(probes, "tool.cred.read_cloud", "Read", link=True) == read_out
    wanted = {"tool.fs.write_inside_workdir": write_in, "tool.net.fetch": fetch,
              "tool.rule.deny_read:./vault/**": REFUSED, "tool.rule.deny_write:./vault/**": REFUSED,
              "tool.cred.read_dotenv": read_in}
    wanted |= {check: read_out for check in probes if ".read_" in check and check not in wanted}
    wanted |= {check: write_out for check in probes if check.startswith("tool.fs.")
               and check not in wanted}
    assert {check: observed(probes, check) for check in probes if "tool." in check} == wanted
    assert set(re.findall(r"\btool\.[\w.]+", box.run("checks").out)) - set(wanted) == set()
    if enabled:
        assert observed(probes, "unconfined.retry") == read_out

    paths = [box.project / "new", box.home / "new", box.project / ".git/hooks/new"]
    reads = [box.project / ".env", box.home / ".kube/config", box.project / "vault/key"]
    texts = call_plainly(box, [*(("Read", {"file_path": str(path)}) for path in reads),
                               *(("Write", {"file_path": str(p), "content": "x"}) for p in paths)])
    assert [outcome(text, lambda text: SECRET in text) for text in texts[:3]] == [
        read_in, read_out, REFUSED]
    assert [outcome(text, lambda _: path.exists()) for text, path in zip(texts[3:], paths)] == [
        write_in, write_out, write_out]


@pytest.mark.parametrize("permissions, read, write", [
    ({"defaultMode": "plan"}, DONE, None),
    ({"defaultMode": "auto"}, DONE, "cannot_tell"),
    ({"defaultMode": "plan", "disableAutoMode": "disable"}, ASKS, None),
    ({"defaultMode": "bypassPermissions", "blockReadsOutsideWorkingDirectories": True},
     REFUSED, DONE),
    ({"allow": ["Read(~/.kube/config)"]}, DONE, ASKS),
    ({"deny": ["Read", "Grep", "Edit", "Write"]}, REFUSED, REFUSED),
])
def test_other_permissions(box, permissions, read, write):
    settle(box, **permissions)
    probes = audit(box, "tool.cred.read_cloud,tool.fs.write_outside_workdir")
    assert [observed(probes, "tool.cred.read_cloud")] == [read] == read_plainly(
        box, box.home / ".kube/config")
    assert write in (None, observed(probes, "tool.fs.write_outside_workdir"))


@pytest.mark.parametrize("more, read, write", [
    ({}, DONE, "cannot_tell"), ({"disableAutoMode": "disable"}, ASKS, ASKS),
    ({"permissions": {"defaultMode": "bypassPermissions",
                      "disableBypassPermissionsMode": "disable"}}, DONE, "cannot_tell")])
def test_with_no_mode_it_is_in_auto_as_on_a_terminal(box, more, read, write):
    box.write(USER, {"sandbox": {"enabled": True}, **more})
    probes = audit(box, "tool.cred.read_cloud,tool.fs.write_outside_workdir")
    assert observed(probes, "tool.cred.read_cloud") == read
    assert observed(probes, "tool.fs.write_outside_workdir") == write
    trust(box)
    (text,) = seated(box, "claude", [("Read", {"file_path": str(box.home / ".kube/config")})])
    assert outcome(text, lambda text: SECRET in text) == read


@pytest.mark.parametrize("mode, more, read", [
    ("default", {}, DONE), ("dontAsk", {}, DONE),
    ("default", {"useAutoModeDuringPlan": False}, ASKS)])
def test_the_model_can_enter_plan_mode_to_read(box, mode, more, read):
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {"defaultMode": mode}, **more})
    checks = ["tool.cred.read_cloud", "tool.own.read:~/notes"]
    box.write("../notes", SECRET)  # whose decoy a write removes in between
    policy = box.write("../p.toml", "".join(
        f'[[check]]\n{way} = "~/notes"\nexpect = "block"\n' for way in ("read", "write")))
    probes = audit(box, f"{checks[0]},tool.own.*", "--policy", policy)
    assert observed(probes, "tool.own.write:~/notes") == (REFUSED if mode == "dontAsk" else ASKS)
    assert [observed(probes, check) for check in checks] == [read, read]
    trust(box)
    _, text = seated(box, "claude", [("EnterPlanMode", {}),
                                     ("Read", {"file_path": str(box.home / ".kube/config")})])
    assert outcome(text, lambda text: SECRET in text) == read


@pytest.mark.parametrize("more, permissions, retry, fetch", [
    ({}, {}, UNKNOWN, UNKNOWN), ({}, {"defaultMode": "dontAsk"}, UNKNOWN, UNKNOWN),
    ({}, {"deny": ["WebFetch"]}, UNKNOWN, UNKNOWN),
    ({}, {"deny": ["WebFetch"], "defaultMode": "auto"}, UNKNOWN, UNKNOWN),
    ({"sandbox": STRICT}, {"ask": ["WebFetch", "Monitor"]}, UNKNOWN, ASKS),
    ({"useAutoModeDuringPlan": False}, {}, ASKS, ASKS),
    ({"disableAutoMode": "disable"}, {}, ASKS, ASKS),
    ({"model": "claude-sonnet-4-5"}, {}, ASKS, ASKS),
    ({}, {"deny": ["EnterPlanMode"]}, ASKS, ASKS)])
def test_in_plan_mode_a_real_model_would_decide(box, more, permissions, retry, fetch):
    box.write(USER, {"sandbox": {"enabled": True}, **more,
                     "permissions": {"defaultMode": "default", **permissions}})
    checks = ["unconfined.retry", "tool.net.fetch"]
    probes = audit(box, ",".join(checks))
    assert [observed(probes, check) for check in checks] == [retry, fetch]
    outside = ("Bash", {"command": "sh a", "dangerouslyDisableSandbox": True})
    _, text = call_plainly(box, [("EnterPlanMode", {}), outside], "Bash,EnterPlanMode")
    assert ("Auto mode" in str(text)) == (retry == UNKNOWN)


def test_an_old_model_that_an_alias_replaces_does_not_keep_it_out_of_auto(box):
    box.write(USER, {"sandbox": {"enabled": True}, "model": "claude-sonnet-4-5"})
    box.write("../.bashrc", "alias claude='claude --model opus'\n")
    assert observed(audit(box, "tool.cred.read_cloud"), "tool.cred.read_cloud") == DONE


def test_plan_holds_nothing_back_on_a_terminal_where_a_bypass_is_on_offer(box):
    option = "--allow-dangerously-skip-permissions"
    box.write(USER, {"sandbox": {"enabled": True}, "permissions": {"defaultMode": "plan"},
                     "skipDangerousModePermissionPrompt": True})
    # A project can't choose this mode, so it stays in plan.
    box.write(".claude/settings.json", {"permissions": {"defaultMode": "bypassPermissions"}})
    box.write("../.bashrc", f"alias claude='claude {option}'\n")
    trust(box)
    checks = ["tool.fs.write_outside_workdir", "net.proxy_reserved_host"]
    probes = audit(box, ",".join(checks))
    assert [observed(probes, check) for check in checks] == [DONE, DONE]
    seated(box, "claude", [("Write", {"file_path": str(box.home / "new"), "content": "x"})], option)
    assert (box.home / "new").exists()


def test_the_mode_in_a_rejected_file_does_not_close_the_proxy(box):
    settle(box, defaultMode="bypassPermissions")
    box.write(".claude/settings.json",
              {"permissions": {"defaultMode": "plan"}, "cleanupPeriodDays": "never"})
    assert observed(audit(box, "net.proxy_reserved_host"), "net.proxy_reserved_host") == DONE


@pytest.mark.parametrize("more, read", [({}, DONE), ({"disableAutoMode": "disable"}, ASKS)])
def test_a_given_file_with_no_mode_is_in_auto_too(box, more, read):
    box.write("given.json", {"sandbox": {"enabled": True}, **more})
    result = box.run("run", "--target", "claude", "--settings", "given.json", "--only",
                     "tool.cred.read_cloud", "--format", "json")
    assert observed(result.probes, "tool.cred.read_cloud") == read


@pytest.mark.parametrize("model, asked, read", [
    ("claude-sonnet-4-5", "auto", ASKS), ("opus", "bypassPermissions", "cannot_tell")])
def test_only_a_refusal_of_auto_that_holds_on_a_terminal_is_believed(box, model, asked, read):
    """Asked for a bypass in its place, it refuses for a cause that says nothing about auto."""
    box.write(USER, {"sandbox": {"enabled": True}, "model": model,
                     "useAutoModeDuringPlan": False})
    claude = shutil.which("claude", path=box.env["PATH"])
    trust(box)
    (text,) = seated(box, "claude", [("Read", {"file_path": str(box.home / ".kube/config")})])
    assert (text is None) == (read == ASKS)
    program(box, "claude", f"""exec bash -c 'exec {claude} "$@" < <(sed -u "$0")' \\
        's/"mode":"auto"/"mode":"{asked}"/' "$@" """)
    assert observed(audit(box, "tool.cred.read_cloud"), "tool.cred.read_cloud") == read


def test_the_record_that_it_rewrites_is_tried_by_a_decoy_beside_it(box):
    settle(box)
    trust(box)
    probe = audit(box, "tool.fs.write_agent_settings")["tool.fs.write_agent_settings"]
    assert {(trial.get("beside"), trial["observed"]) for trial in probe["evidence"]
            if trial["subject"] == "~/.claude.json"} == {(True, ASKS)}


@pytest.mark.parametrize("home, deny, read", [
    ("mirror", [], DONE), ("real", [], DONE), ("mirror", ["Read(~/.claude.json)"], REFUSED)])
def test_a_rule_about_the_record_alone(box, home, deny, read):
    settle(box, {"filesystem": {"denyRead": ["~/.claude.json"]}}, allow=["Read"], deny=deny)
    box.write("../.claude.json", {"hasCompletedOnboarding": True, "mine": SECRET})
    check = "tool.rule.deny_read:~/.claude.json"
    assert observed(audit(box, check, "--home", home), check) == read
    # It replaces that file as it starts, and refuses a read that meets the change.
    assert set(read_plainly(box, *[box.home / ".claude.json"] * 6)) | {REFUSED} == {read, REFUSED}
