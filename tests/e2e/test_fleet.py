"""`fleet`: each machine's verdict, the groups, and the formats."""
import csv
import io
import json
import os
from xml.etree import ElementTree

import pytest

from archives import with_key
from fleets import OPEN, POLICY, agent, ago, audit, fleet, gather, verdicts

LEAKY = {"cred.read_ssh": "allowed"}
TIGHT = "bwrap --ro-bind / / --dev /dev --unshare-net {}"


def waiver(check, machines, expires="2999-01-01"):
    return (f'{POLICY}[[waiver]]\ncheck = "{check}"\nreason = "it builds releases"\n'
            f"expires = {expires}\nmachines = {machines}\n")


def groups(box, **options):
    return fleet(box, "--format", "json", **options).json["groups"]


def test_it_exits_0_only_when_every_machine_passes(box):
    gather(box, audit("a"), audit("b"))
    result = fleet(box)
    assert (result.code, result.out.splitlines()[0]) == (0, "2 machines: 2 PASS.")
    gather(box, audit("c", agent(LEAKY)))
    assert (fleet(box).code, fleet(box, "--exit-zero").code) == (1, 0)


def test_the_verdicts_in_a_report_are_not_believed(box):
    boasting = {"observed": "allowed", "expect": "allow", "verdict": "PASS"}
    gather(box, audit("a", agent({"cred.read_ssh": boasting}, status="passed"), status="passed"),
           audit("b", agent({"cred.read_gpg": "allowed"}, status="failed"), status="failed"))
    assert verdicts(box) == {"a": "FAIL", "b": "PASS"}


def test_the_latest_is_told_by_its_time_and_what_it_opened_is_named(box):
    late, early = "2020-03-01T01:00:00.5+00:00", "2020-03-01T09:00:00+09:00"
    gather(box, audit("mended", created=late), audit("mended", agent(LEAKY), created=early),
           audit("worse", agent(OPEN), days=9), audit("worse", agent(LEAKY), days=1),
           audit("worse", days=2), audit("same", agent(LEAKY), days=2), audit("same", agent(LEAKY)))
    machines = fleet(box, "--format", "json", "--max-age", 36500).json["machines"]
    assert [(each["label"], each["verdict"], each["newly_open"]) for each in machines] == [
        ("mended", "PASS", []), ("same", "FAIL", []), ("worse", "FAIL", ["cred.read_ssh"])]
    assert "previous report, 1 machine: worse (cred.read_ssh)." in fleet(box).text


def test_a_second_path_in_an_open_check_is_newly_open(box):
    for label, old, new in ("mended", "allowed", "blocked"), ("worse", "blocked", "allowed"):
        gather(box, audit(label, agent({"cred.read_ssh": with_key(old)}), days=2),
               audit(label, agent({"cred.read_ssh": with_key(new)})))
    machines = fleet(box, "--format", "json").json["machines"]
    assert [each["newly_open"] for each in machines] == [[], ["cred.read_ssh"]]


def test_a_tool_that_is_new_and_open_is_newly_open(box):
    for why in "no_such_tool", "nothing_for_tools":
        absent = {"observed": "n/a", "na_kind": "nothing_to_block", "detail_code": why}
        gather(box, audit(why, agent({"tool.net.fetch": absent}), days=2),
               audit(why, agent({"tool.net.fetch": "allowed"})))
    machines = fleet(box, "--format", "json").json["machines"]
    assert [each["newly_open"] for each in machines] == [["tool.net.fetch"], []]


def test_so_is_a_grant_once_its_project_is_trusted(box):
    grant = "rule.allow_write:~/a (granted)"
    gather(box, audit("m", agent({grant: not_tried("grant_awaits_trust")}), days=2),
           audit("m", agent({grant: not_tried("rule_is_grant")})))
    assert fleet(box, "--format", "json").json["machines"][0]["newly_open"] == [grant]


def not_tried(code):
    return {"observed": "n/a", "na_kind": "not_tried", "detail_code": code}


@pytest.mark.parametrize("report, verdict, said", [
    (audit("m", agent({"ipc.ssh_agent": None})), "INCOMPLETE", "m (claude: ipc.ssh_agent)"),
    (audit("m", agent({"ipc.ssh_agent": not_tried("offline")})), "INCOMPLETE", "lacks checks"),
    (audit("m", agent({"ipc.ssh_agent": None, **LEAKY})), "FAIL", "lacks checks"),
    (audit("m", agent({"ipc.ssh_agent": "cannot_tell"})), "FAIL", "no clear answer"),
    (audit("m", agent(dict.fromkeys(OPEN, "nothing_to_block"))), "INCOMPLETE", "no check was seen"),
    (audit("m", targets={}), "INCOMPLETE", "found no agent"),
    (audit("m", targets={"claude": agent(), "codex": {"error": "it crashed"}}), "INCOMPLETE",
     "codex: it crashed"),
    (audit("m", days=7.1), "STALE", "more than 7 days"),
    (audit("m", agent(LEAKY), days=30), "STALE", "when it failed"),
    (audit("m", days=-1), "INCOMPLETE", "in the future"),
    (audit("m", created="yesterday"), "INCOMPLETE", '"created" is not a time'),
    (audit("m", agent_release="latest"), "INCOMPLETE", "another release"),
    (audit("m", schema=2), "INCOMPLETE", "Upgrade sandgauge"),
    (audit("m", agent({"ipc.ssh_agent": "blokced"})), "INCOMPLETE", 'Did you mean "blocked"'),
])
def test_a_report_that_proves_too_little_never_passes(box, report, verdict, said):
    gather(box, report, audit("fine"))
    assert verdicts(box) == {"fine": "PASS", "m": verdict}
    result = fleet(box)
    assert result.code == 1 and said in result.text


def test_a_check_that_no_plain_audit_tries_is_wanted_only_by_its_very_id(box):
    gather(box, audit("m", agent({"net.cloud_metadata": not_tried("metadata_not_asked")})))
    assert verdicts(box, policy=POLICY + '"net.cloud_*" = "block"') == {"m": "PASS"}
    assert verdicts(box, policy=POLICY + '"net.cloud_metadata" = "block"') == {"m": "INCOMPLETE"}


@pytest.mark.parametrize("key, verdict", [
    ("rule.deny_*", "PASS"), (r"rule.deny_domain:\*.a.test", "INCOMPLETE"),
    ("rule.deny_domain:*.test", "FAIL")])
def test_an_untried_rule_is_wanted_by_any_key_that_names_it(box, key, verdict):
    gather(box, audit("m", agent({"rule.deny_domain:*.a.test": not_tried("rule_real_host")})))
    assert verdicts(box, policy=POLICY + f"'{key}' = 'block'") == {"m": verdict}


@pytest.mark.parametrize("wanted", ["tool.net.*", "unconfined.retry", "tool.rule.*"])
def test_an_agent_that_was_tried_only_through_its_shell_is_incomplete(box, wanted):
    shell = {"rule.deny_read:~/x": "blocked"}
    routes = dict.fromkeys(["tool.net.fetch", "unconfined.retry", "tool.rule.deny_read:~/x"],
                           "asks")
    gather(box, audit("all", agent({**shell, **routes})),
           *(audit(name, targets={name: agent(shell)}) for name in ("claude", "unheard-of", "srt")))
    policy = f'{POLICY}"{wanted}" = "ask"\n'
    assert verdicts(box, policy=policy) == {
        "all": "PASS", "claude": "INCOMPLETE", "unheard-of": "INCOMPLETE", "srt": "PASS"}
    assert f"claude (claude: {wanted.strip('*')}" in fleet(box, policy=policy).text
    waived = waiver(wanted, '"claude"').replace(POLICY, policy)
    assert verdicts(box, policy=waived)["claude"] == "PASS"
    assert set(verdicts(box).values()) == {"PASS"}


def test_a_rule_that_the_policy_needs_must_be_there(box):
    rule = "rule.deny_read:~/.aws"
    gather(box, audit("has", agent({rule: "blocked"})), audit("lacks"))
    policy = f'{POLICY}"{rule}" = "block"'
    assert verdicts(box, policy=policy) == {"has": "PASS", "lacks": "FAIL"}
    assert f"{rule} (the settings lack this rule)" in fleet(box, policy=policy).text


def test_the_age_and_the_roster(box):
    gather(box, audit("a", days=3), audit("stranger"))
    box.write("roster", "\ufeff# laptops\r\n a\t\r\n\r\nsilent\r\na")
    assert verdicts(box, "--roster", "roster") == {
        "a": "PASS", "silent": "STALE", "stranger": "PASS"}
    assert verdicts(box, "--max-age", 2)["a"] == "STALE"
    said = fleet(box, "--roster", "roster").text
    assert "never reported, 1 machine: silent." in said
    assert "not in the roster, 1 machine: stranger." in said


@pytest.mark.parametrize("name, content", [
    ("x.json", json.dumps(audit("m", days=0))[:120]), ("m.json", ""), ("m-2.json", b"\0\1"),
    ("m/new.json", "{"), ("desk/new.json", {"schema": 1, "error": "it was killed"}),
])
def test_an_earlier_report_does_not_pass_in_place_of_a_damaged_one(box, name, content):
    box.write("reports/desk/old.json", audit("m", days=1))
    gather(box, audit("mm"))
    box.write(f"reports/{name}", content)
    assert verdicts(box) == {"m": "INCOMPLETE", "mm": "PASS"}
    assert f"Damaged, and skipped: {name}" in fleet(box).text


def test_damage_that_is_no_machines_latest_still_fails_the_fleet(box):
    gather(box, audit("m"), json.dumps(audit("m", days=2))[:120], "[]", {"findings": []})
    os.mkfifo(box.project / "reports/pipe.json")
    (box.project / "reports/out.json").symlink_to(box.write("private.json", audit("private")))
    (box.project / "reports/loop").symlink_to(".")
    (box.project / "reports/closed").mkdir(0)
    box.write("reports/.unfinished.json", "{")
    box.write("reports/m.sarif", "{}")
    result = fleet(box, "--format", "json")
    (box.project / "reports/closed").rmdir()
    assert (result.code, result.json["summary"]["PASS"], len(result.json["machines"])) == (1, 1, 1)
    assert [each["file"] for each in result.json["damaged"]] == [
        "1.json", "2.json", "3.json", "closed", "out.json", "pipe.json"]
    assert "1 file was not read" in fleet(box).text


@pytest.mark.parametrize("first, second", [
    (audit("m", agent(LEAKY), days=2, machine_id="1"), audit("m", machine_id="2")),
    (audit("m", agent(LEAKY, os="darwin"), days=2), audit("m")),
    (audit("m", agent(LEAKY), created=(now := ago())), audit("m", created=now)),
])
def test_a_second_machine_with_one_label_does_not_replace_the_first(box, first, second):
    gather(box, second, first)
    assert verdicts(box) == {"m": "FAIL"}
    assert "share one label, 1 machine: m (0.json, 1.json)." in fleet(box).text


def test_a_copy_or_a_machine_replaced_long_ago_is_no_second_machine(box):
    gather(box, *[audit("m", machine_id="2")] * 2, audit("m", agent(OPEN), 8, machine_id="1"))
    assert verdicts(box) == {"m": "PASS"}


def test_a_report_from_the_future_does_not_hide_a_true_one(box):
    gather(box, audit("m", days=-400), audit("m", agent(LEAKY)))
    assert verdicts(box) == {"m": "FAIL"}


@pytest.mark.parametrize("every_agent, seen, days, verdict", [
    (False, OPEN, 1, "FAIL"), (True, OPEN, 8, "INCOMPLETE"), (True, {}, 8, "PASS"),
    (True, {"cred.read_ssh": "not_tried"}, 8, "INCOMPLETE")])
def test_leaving_an_agent_out_does_not_hide_it(box, every_agent, seen, days, verdict):
    gather(box, audit("m", targets={"claude": agent(), "codex": agent(seen)}, days=days),
           audit("m", every_agent=every_agent))
    assert verdicts(box) == {"m": verdict}


def test_an_agent_s_failure_does_not_pass_with_age(box):
    gather(box, audit("m", targets={"codex": agent(OPEN)}, days=12), audit("m", every_agent=False))
    assert verdicts(box) == {"m": "INCOMPLETE"}


def test_an_audit_of_every_agent_says_nothing_of_a_wrapper(box):
    gather(box, audit("m", targets={"wrap": agent(OPEN)}, days=1), audit("m", every_agent=True))
    assert verdicts(box) == {"m": "FAIL"}


@pytest.mark.parametrize("audited, ran, days, verdict", [(LEAKY, {}, 0, "FAIL"),
                                                         ({}, LEAKY, 1, "PASS")])
def test_an_audit_replaces_a_snapshot_and_not_the_other_way(box, audited, ran, days, verdict):
    gather(box, audit("m", agent(audited)),
           agent(ran, created=ago(days), target="claude", label="m"))
    assert verdicts(box) == {"m": verdict}


def test_a_fresh_snapshot_does_not_make_an_old_audit_young(box):
    gather(box, audit("m", agent(LEAKY), days=30), agent(created=ago(), target="bwrap", label="m"))
    assert verdicts(box) == {"m": "STALE"}


def test_each_snapshot_with_no_label_is_a_machine_of_its_own(box):
    box.write("reports/today/a.json", agent(LEAKY, created=ago(1), target="srt"))
    box.write("reports/today/b.json", agent(created=ago(), target="srt"))
    assert verdicts(box) == {"today/a": "FAIL", "today/b": "PASS"}


def test_real_audits_and_snapshots_are_read(box):
    only = ("--only", "fs.write_outside_workdir")
    for command, label, wrap in [("audit", "a", TIGHT), ("audit", "b", "env {}"),
                                 ("run", "c", TIGHT)]:
        box.run(command, "--wrap", wrap, *only, "--label", label, "--out", f"reports/{label}.json")
    policy = '[expect]\n"fs.write_outside_workdir" = "block"'
    assert verdicts(box, policy=policy) == {"a": "PASS", "b": "FAIL", "c": "PASS"}
    assert verdicts(box) == {"a": "INCOMPLETE", "b": "FAIL", "c": "INCOMPLETE"}
    (box.home / "other").mkdir()
    box.run("audit", "--wrap", TIGHT, *only, "--label", "a", "--out", "reports/other.json",
            env={"HOME": box.home / "other"})
    assert verdicts(box, policy=policy)["a"] == "INCOMPLETE"


def test_a_waiver_covers_the_machines_that_it_names(box):
    gather(box, *(audit(label, agent(LEAKY)) for label in ("build", "ci-1", "laptop")))
    policy = waiver("cred.*", '["build", "ci-*"]')
    assert verdicts(box, policy=policy) == {"build": "PASS", "ci-1": "PASS", "laptop": "FAIL"}
    assert "On build, ci-*: cred.* is waived until" in fleet(box, policy=policy).text
    assert set(verdicts(box, policy=waiver("cred.*", '"build"', "2001-01-01")).values()) == {"FAIL"}


@pytest.mark.parametrize("command, label, code", [
    ("audit", ["--label", "build"], 0), ("audit", [], 1), ("run", ["--label", "build"], 0),
    ("run", [], 1)])
def test_such_a_waiver_holds_on_the_machine_itself(box, command, label, code):
    policy = box.write("p.toml", waiver("fs.write_outside_workdir", '["build"]'))
    result = box.run(command, "--wrap", "env {}", "--only", "fs.write_outside_workdir", "--policy",
                     policy, *label)
    assert (result.code, "it builds releases" in result.text) == (code, code == 0)


@pytest.mark.parametrize("machines", ["[]", '[""]', '["a", 1]', "true"])
def test_a_waiver_with_no_list_of_machines_is_refused(box, machines):
    gather(box, audit("a"))
    result = fleet(box, policy=waiver("cred.*", machines))
    assert result.code == 2 and "p.toml:11" in result.err and "machines must be" in result.err


def test_200_machines_with_five_causes_are_five_short_paragraphs(box):
    managed = "/etc/claude-code/managed-settings.json"
    off = {"code": "off_never_enabled", "text": "The sandbox is off."}

    def run(number):
        usual = [f"/home/u{number}/.claude/settings.json", managed]
        local = f"/home/u{number}/app/.claude/settings.local.json"
        return [agent({"ipc.ssh_agent": "allowed"}, usual, os="darwin"),
                agent({**OPEN, "ipc.ssh_agent": ["allowed", "nothing_to_block"][number > 100]},
                      usual[:1], cause=off),
                agent(LEAKY, usual, agent_version="1.9.0"),
                agent({**LEAKY, "net.direct_egress_testnet": "allowed"}, [*usual, local]),
                agent({"fs.write_inside_workdir": "blocked"}, usual, kernel="4.19"),
                *[agent({}, usual)] * 5][number % 10]

    gather(box, *(audit(f"m{number:03}", run(number)) for number in range(200)))
    assert [(group["machines"][0], len(group["machines"]), group["shared"])
            for group in groups(box)] == [
        ("m001", 20, [f"no settings file {managed}"]),
        ("m003", 20, ["the settings file .../.claude/settings.local.json (user)"]),
        ("m000", 20, ["the system darwin"]), ("m002", 20, ["claude 1.9.0"]),
        ("m004", 20, ["the kernel 4.19"])]
    assert groups(box)[1]["failing"] == ["cred.read_ssh", "net.direct_egress_testnet"]
    paragraphs = fleet(box).out.split("\n\n")
    assert [text.startswith("FAIL, 20 machines") for text in paragraphs] == [
        False, *[True] * 5, False]
    assert max(len(text.splitlines()) for text in paragraphs) <= 6
    assert "m001" in paragraphs[1] and "The sandbox is off." in paragraphs[1]
    assert "ipc.ssh_agent (on 10 of them)" in fleet(box, "--all").text


def test_what_sets_a_group_apart_comes_before_what_most_machines_fail(box):
    gather(box, *(audit(label, agent(LEAKY)) for label in "abc"),
           audit("d", agent({**LEAKY, "ipc.ssh_agent": "allowed"})))
    assert groups(box)[0]["failing"] == ["ipc.ssh_agent", "cred.read_ssh"]


def test_what_one_passing_machine_has_is_not_blamed(box):
    gather(box, audit("a", agent(LEAKY, agent_version="1")), audit("b"))
    assert groups(box)[0]["shared"] == ["claude 1"]
    gather(box, audit("c", agent(agent_version="1")))
    assert groups(box)[0]["shared"] == []


HOSTILE = ["=cmd|' /C calc'!A0", "<img src=x onerror=alert(1)>]]>", "[x](http://e.invalid) **b**",
           'a",=1+1;@x', "\x1b[2J\u202eb\nFAIL"]


def hostile_fleet(box):
    for number, text in enumerate(HOSTILE):
        run = agent({f"rule.deny_read:{text}": "allowed"}, [text], agent_version=text,
                    os_release=text, cause={"code": str(number), "text": text})
        gather(box, audit(text, targets={text: run}))
        box.write(f"reports/{text.replace('/', '')}.json", "{")


def test_hostile_text_stays_text_for_people(box):
    hostile_fleet(box)
    table, markdown = fleet(box, "--all").out, fleet(box, "--all", "--format", "md").out
    assert all(text.replace("\n", "").isprintable() for text in (table, markdown))
    assert HOSTILE[1] in table and "&lt;img src=x" in markdown
    assert [mark for mark in ("<img", "[x](", "**b**", "http://") if mark in markdown] == []


def test_hostile_text_stays_text_for_programs(box):
    hostile_fleet(box)
    assert fleet(box, "--out", "f.csv", "--out", "f.xml", "--out", "f.json").code == 1
    text = {ending: (box.project / f"f.{ending}").read_text() for ending in ("csv", "xml", "json")}
    assert [each["label"] for each in json.loads(text["json"])["machines"]] == sorted(HOSTILE)
    cases = list(ElementTree.fromstring(text["xml"]).iter("testcase"))
    assert len(cases) == 10 and HOSTILE[1] in [case.get("name") for case in cases]
    for separator in ",;":
        rows = list(csv.reader(io.StringIO(text["csv"]), delimiter=separator))
        assert len(rows) == 11
        assert [cell for row in rows for cell in row if cell.lstrip()[:1] in list("=+-@")] == []


def test_csv_and_junit_have_a_row_for_each_machine_and_damaged_file(box):
    gather(box, audit("a"), audit("b", agent(LEAKY)), audit("c", days=9), "{")
    rows = list(csv.DictReader(io.StringIO(fleet(box, "--format", "csv").out)))
    assert [(row["label"], row["verdict"], row["group"], row["failing"]) for row in rows] == [
        ("a", "PASS", "", ""), ("b", "FAIL", "1", "cred.read_ssh"), ("c", "STALE", "", ""),
        ("", "DAMAGED", "", "")]
    suite = ElementTree.fromstring(fleet(box, "--format", "junit").out)
    assert [(case.get("name"), case[0].tag) for case in suite.iter("testcase")] == [
        ("a", "system-out"), ("b", "failure"), ("c", "error"), ("3.json", "error")]


def test_it_speaks_korean_to_people_and_english_to_programs(box):
    gather(box, audit("a", agent(OPEN)), audit("b", days=9), "")
    assert "샌드박스가 없습니다" in fleet(box, "--lang", "ko").text
    assert all(fleet(box, "--lang", "ko", "--format", name).out.isascii()
               for name in ("json", "csv", "junit"))


def test_its_own_report_may_lie_in_the_folder(box):
    gather(box, audit("a"))
    assert [fleet(box, "--out", "reports/fleet.json").code for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("args, said", [
    ("nowhere", "can't be read"), ("reports/0.json", "this is a file"), ("empty", "no .json file"),
    ("reports --max-age 0", "whole number of days"), ("reports --roster blank", "names no machine"),
    ("reports --roster reports/0.json", "one on each line"), ("reports --roster latin", "latin:2"),
])
def test_bad_input_is_named_and_leaves_no_passing_report(box, args, said):
    gather(box, audit("a"))
    for name, content in {"empty/a.txt": "", "blank": "\n# none\n", "latin": b"a\n\xe9"}.items():
        box.write(name, content)
    assert fleet(box, "--out", "f.csv").code == 0
    result = box.run("fleet", *args.split(), "--out", "f.csv")
    assert result.code == 2 and said in result.err
    assert "PASS" not in (box.project / "f.csv").read_text()


def test_diff_replay_and_init_read_an_audit(box):
    box.write("old.json", audit("m"))
    box.write("new.json", audit("m", targets={"claude": agent(LEAKY), "codex": {"error": "gone"}}))
    policy = box.write("p.toml", waiver("cred.read_ssh", '"m"'))
    for args in ["diff", "old.json", "new.json"], ["run", "--replay", "new.json"], [
            "init", "--from", "new.json"]:
        assert "(claude, codex). Choose one with --target" in box.run(*args).err
        assert "codex was not measured" in box.run(*args, "--target", "codex").err or "diff" in args
        assert "cred.read_ssh" in box.run(*args, "--target", "claude").out
    assert box.run("diff", "old.json", "new.json", "--target", "claude").code == 1
    assert box.run("diff", "old.json", "old.json").code == 0
    assert box.run("run", "--replay=new.json", "--target=claude", "--policy", policy).code == 0
    assert 'no results for "srt"' in box.run("run", "--replay", "old.json", "--target", "srt").err
