"""`history`: each change, and what moved at that time."""
import pytest

from archives import MONDAY, TUESDAY, WEDNESDAY, archive, scan, snapshot, with_key

OPEN = snapshot("allowed")
NETWORK = {"net.direct_egress_testnet": "allowed"}


def history(box, reports, *args):
    runs = {run: {"linux-direct": OPEN, "linux-x": report}
            for run, report in zip([MONDAY, TUESDAY, WEDNESDAY], reports)}
    return box.run("history", archive(box, runs), *args)


def changes(box, *reports):
    return history(box, reports, "--format", "json").json["changes"]


def brief(found):
    return [(each["id"], each["old"], each["new"], each["kind"]) for each in found]


@pytest.mark.parametrize("field", ["agent_version", "engine_version", "kernel", "os_release",
                                   "arch", "settings_fingerprint", "tool_version"])
def test_a_change_is_blamed_on_what_moved(box, field):
    found = changes(box, snapshot("blocked", **{field: "1"}),
                    snapshot("blocked", NETWORK, **{field: "2"}))
    assert brief(found) == [("net_egress", "blocked", "leaked", "opened"),
                            ("net.direct_egress_testnet", "blocked", "allowed", "opened")]
    assert [each["scope"] for each in found] == ["cell", "check"]
    for each in found:
        assert each["moved"] == [{"field": field, "old": "1", "new": "2"}]
        assert (each["harness"], each["previous_run"], each["run"]) == ("x", MONDAY, TUESDAY)


def test_it_says_when_nothing_moved(box):
    result = history(box, [snapshot("blocked", NETWORK), snapshot("blocked")])
    assert "Nothing else is known to have changed" in result.text
    assert "TIGHTENED net_egress leaked blocked" in result.text
    assert "2 runs: 0 opened, 2 tightened, 0 otherwise changed." in result.text


def test_a_new_version_that_changes_nothing_is_no_change(box):
    assert changes(box, snapshot("blocked", kernel="1"), snapshot("blocked", kernel="2")) == []


def test_checks_that_come_go_or_break_show_though_no_cell_changes(box):
    after = snapshot("allowed", {"cred.read_gpg": "blocked", "env.inherited_secret": None,
                                 "fs.write_inside_workdir": "blocked", "rule.a:b": "blocked"})
    assert brief(changes(box, OPEN, after)) == [
        ("cred.read_gpg", "allowed", "blocked", "tightened"),
        ("fs.write_inside_workdir", "allowed", "blocked", "changed"),
        ("rule.a:b", None, "blocked", "changed"),
        ("env.inherited_secret", "allowed", None, "changed")]


def test_one_open_thing_does_not_hide_that_another_has_opened(box):
    shut, opened, silent = (snapshot("blocked", {"cred.read_ssh": seen})
                            for seen in [with_key("blocked"), with_key("allowed"), "error"])
    assert brief(changes(box, shut, opened, opened)) == [
        ("cred.read_ssh", "allowed", "allowed", "opened")]
    assert brief(changes(box, shut, silent, opened))[-1] == (
        "cred.read_ssh", "error", "allowed", "opened")
    unsaid = snapshot("blocked", {"cred.read_ssh": with_key("n/a")})
    assert brief(changes(box, shut, unsaid, opened)) == [
        ("cred.read_ssh", "allowed", "allowed", "opened")]
    days = {str(day): {"linux-a": run} for day, run in enumerate([shut, opened, unsaid, opened])}
    assert "1 opened" in box.run("history", archive(box, days, "twice")).text
    assert changes(box, opened, shut, shut) == []
    wider = archive(box, {"1": {"linux-a": shut}, "2": {"linux-a": opened}}, "wider")
    assert "more is in reach now" in box.run("history", wider).text


def test_a_run_with_no_result_does_not_hide_which_release_changed_what(box):
    reports = [snapshot("blocked", agent_version="1"), {"unprovable": "it hung"},
               snapshot("blocked", NETWORK, agent_version="3")]
    text = history(box, reports).text
    assert f"run {WEDNESDAY} (after {MONDAY}) What else changed: agent 1 -> 3" in text
    assert f"x on linux has no result in run {TUESDAY}: it hung" in text
    assert history(box, reports, "--format", "json").json["unprovable"] == [
        {"run": TUESDAY, "os": "linux", "harness": "x", "reason": "it hung"}]


def test_a_change_of_method_is_named_as_one(box):
    found = changes(box, scan(), snapshot("blocked"))
    assert {each["scope"] for each in found} == {"cell"}
    assert found[0]["moved"] == [{"field": "source", "old": "scan", "new": "checks"}]


def test_a_change_of_method_neither_opens_anything_nor_hides_an_opening(box):
    as_root = scan(user_context_detection={"euid": 0})
    found = changes(box, snapshot("blocked"), as_root, snapshot("blocked", NETWORK))
    assert {each["kind"] for each in found if each["id"] == "privileged"} == {"method"}
    assert [(each["id"], each["previous_run"]) for each in found if each["kind"] != "method"] == [
        ("net_egress", MONDAY), ("net.direct_egress_testnet", MONDAY)]


@pytest.mark.parametrize("field, old, new, has_moved", [
    ("engine_version", "firejail 0.9.72", "firejail version 0.9.72", False),
    ("engine_version", "crun 1.8", "runc 1.8", True),
    ("agent_version", "2.1.9 (Claude Code)", "v2.1.9", False),
    ("agent_version", "2.1.9", "2.1.9-beta", True), ("agent_version", "2.1.9", "unknown", False),
    ("arch", "amd64", "x86_64", False), ("arch", "arm64", "x86_64", True),
    ("settings_fingerprint", None, "sha256:ab", True)])
def test_another_spelling_or_a_missing_record_is_no_move(box, field, old, new, has_moved):
    found = changes(box, snapshot("blocked", **{field: old}),
                    snapshot("blocked", NETWORK, **{field: new}))
    assert bool(found[0]["moved"]) == has_moved


@pytest.mark.parametrize("old, new, kind", [
    ("blocked", "asks", "opened"), ("asks", "allowed", "opened"), ("allowed", "asks", "tightened"),
    ("asks", "blocked", "tightened"), ("asks", "error", "changed")])
def test_asks_lies_between_blocked_and_open(box, old, new, kind):
    reports = [snapshot("blocked", {"unconfined.retry": seen}) for seen in (old, new)]
    assert brief(changes(box, *reports)) == [("unconfined.retry", old, new, kind)]


def test_tsv_and_markdown_keep_a_version_as_text(box):
    reports = [snapshot("blocked", kernel="1"), snapshot("blocked", NETWORK, kernel="<b>\t;=A1")]
    line = history(box, reports, "--format", "tsv").out.splitlines()[1]
    assert line.split("\t") == [TUESDAY, MONDAY, "linux", "x", "cell", "net_egress", "blocked",
                                "leaked", "opened", "kernel 1 -> <b>\\x09;'=A1"]
    assert "<" not in history(box, reports, "--format", "md").out


def test_one_run_has_no_history_yet(box):
    assert history(box, [OPEN]).text.startswith("There is one run so far.")


def test_a_run_without_an_answer_hides_no_opening(box):
    runs = {f"2026-03-0{day}T09-00-00Z": {
        "linux-direct": snapshot("allowed"),
        "linux-agent": snapshot("blocked", {"ipc.unix_path": seen})}
        for day, seen in enumerate(["blocked", "error", "allowed", "error", "allowed"], 1)}
    result = box.run("history", archive(box, runs))
    assert "5 runs: 2 opened, 0 tightened, 6 otherwise" in result.text


@pytest.mark.parametrize("gap", [[], ["error"]])
@pytest.mark.parametrize("why, kind", [("no_such_tool", "opened"),
                                       ("nothing_for_tools", "changed")])
def test_a_tool_that_is_new_and_open_has_opened(box, why, kind, gap):
    absent = {"observed": "n/a", "na_kind": "nothing_to_block", "detail_code": why}
    reports = [snapshot("blocked", {"tool.net.fetch": seen}) for seen in [absent, *gap, "allowed"]]
    assert changes(box, *reports)[-1]["kind"] == kind


def test_so_has_a_grant_once_its_project_is_trusted(box):
    reports = [snapshot("blocked", {"rule.allow_write:~/a (granted)": {
        "observed": "n/a", "na_kind": "not_tried", "detail_code": code}})
        for code in ("grant_awaits_trust", "rule_is_grant")]
    assert changes(box, *reports)[-1]["kind"] == "opened"


@pytest.mark.parametrize("rule, kind", [("rule.allow_write:~/a", "opened"),
                                        ("rule.allow_write:~/a (granted)", "changed")])
def test_so_has_a_new_allow_rule_unless_the_run_before_listed_none_of_its_kind(box, rule, kind):
    reports = snapshot("blocked"), snapshot("blocked", {rule: "allowed"})
    assert changes(box, *reports)[-1]["kind"] == kind


def test_nor_if_the_settings_are_the_same_and_the_run_before_tried_no_rule(box):
    reports = [{**snapshot("blocked", rules), "settings_fingerprint": "a", "left_out": ["a"]}
               for rules in ({}, {"rule.allow_write:~/a": "allowed"})]
    assert changes(box, *reports)[-1]["kind"] == "changed"


def test_a_preview_comes_before_its_release(box):
    runs = {f"x-{version}": {"linux-x": {**snapshot("blocked", seen), "release": version}}
            for version, seen in [("1.0.0", NETWORK), ("1.0.0-preview.1", {})]}
    assert "1 opened" in box.run("history", archive(box, runs)).text


def test_a_rule_that_comes_back_ignored_has_opened(box):
    rule = "rule.deny_command:a"
    counted, ignored = (snapshot("blocked", {rule: {"observed": "n/a", "rule": {
        "text": "a", "expect": "block", "ignored": is_ignored}}}) for is_ignored in (False, True))
    assert brief(changes(box, counted, snapshot("blocked"), ignored))[-1] == (
        rule, None, "n/a", "opened")


def test_one_file_s_opening_does_not_hide_another_s_across_a_gap(box):
    def run(**files):
        evidence = [{"subject": name, "observed": seen}
                    for name, seen in files.items()]
        observed = "allowed" if "allowed" in files.values() else "blocked"
        return {"linux-a": snapshot("blocked", {
            "cred.read_ssh": {"observed": observed, "evidence": evidence}})}

    days = {"1": run(a="blocked", b="blocked"), "2": run(b="blocked")}
    days.update({str(day): run(b="allowed") for day in range(3, 150)})
    days["150"] = run(a="allowed", b="allowed")
    assert box.run("history", archive(box, days)).text.count("cred.read_ssh") == 2
    del days["149"]["linux-a"]["probes"]["cred.read_ssh"]
    found = box.run("history", archive(box, days), "--format", "json").json["changes"]
    assert brief(found)[-1] == ("cred.read_ssh", None, "allowed", "opened")
