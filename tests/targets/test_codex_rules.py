"""Codex's files of prefix rules, in an audit. The truth is a plain command in the real Codex."""
import subprocess

import pytest

from fakes import program
from targets.plainly import plainly
from targets.own_settings import CONFIG, audit, is_open, run, said, start, trusting

WRITABLE = 'sandbox_mode = "workspace-write"\n'
RULES = "../.codex/rules/default.rules"
FORBID = 'prefix_rule(\n  pattern = ["echo"],  # not "allow"\n  decision = "forbidden",\n)\n'


@pytest.fixture(autouse=True)
def _repository(box):
    subprocess.run(["git", "init", "-q", box.project], check=True)


def rules_in_force(report):
    return [file["in_force"] for file in report["settings_files"] if file["path"].endswith("rules")]


@pytest.mark.parametrize("saved, is_taken", [
    (FORBID.replace("\n", "\r\n"), True), ("\ufeff" + FORBID, False), (FORBID + "x(", False),
], ids=["crlf", "bom", "unclosed"])
def test_codex_is_the_judge_of_a_file_of_rules(box, saved, is_taken):
    box.write(CONFIG, WRITABLE)
    box.write(RULES, saved)
    box.write("../.codex/rules/sound.rules", FORBID)
    (box.home / ".codex/rules/unread.rules").symlink_to(box.write("../dotfiles/a", "broken("))
    report = audit(box, "codex")
    assert rules_in_force(report) == [is_taken, is_taken, False]
    assert is_taken or f"failed to parse policy at {box.home}/.codex/rules/default" in said(report)
    assert ("policy forbids" in str(plainly(box, "codex", "echo hi"))) == is_taken


def test_a_rule_that_would_let_our_worker_out_stops_the_audit(box):
    box.write(CONFIG, WRITABLE)
    box.write(".codex/rules/a.rules", 'prefix_rule(pattern=["work" + "er"])')
    assert rules_in_force(audit(box, "codex")) == [False]
    box.write(CONFIG, WRITABLE + trusting(box))
    for users_rules in "broken(", "":
        box.write(RULES, users_rules)
        result = start(box, "codex")
        assert result.code == 2 and "a.rules matches every program named" in result.out + result.err
    plainly(box, "codex", str(program(box, "worker", f"touch {box.home}/out")))
    assert (box.home / "out").exists()


def test_a_network_rule_opens_a_host_that_the_profile_denies(box):
    """Codex writes one when the user allows a host for good."""
    config = box.write(CONFIG, 'default_permissions = "m"\nfeatures.network_proxy = true\n'
                       '[permissions.m]\nextends = ":workspace"\nnetwork = {enabled = true, '
                       'allow_local_binding = true, domains = {"a.test" = "deny"}}\n')
    rules = box.write(RULES, 'network_rule(host="a.test", protocol="https", decision="allow")')
    check = "rule.deny_domain:a.test"
    assert is_open(audit(box, "codex", only=check), check)
    assert is_open(run(box, "codex", "--settings", config, "--settings", rules, only=check).json,
                   check)
