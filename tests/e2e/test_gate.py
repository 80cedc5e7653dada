"""A gate that a team can leave on: extended policies, regressions, and what a policy leaves out."""
import json
from xml.etree import ElementTree

import pytest

from gates import ALLOW, DENY, DOTENV, GPG, REGRESSION, SSH, TMP, compare, waiver
from saved import replay, save


@pytest.mark.parametrize("id, old, new, is_worse", [
    (SSH, "allowed", "allowed", False), (SSH, "blocked", "allowed", True),
    (SSH, "allowed", "blocked", False), (SSH, "cannot_tell", "cannot_tell", False),
    (SSH, "allowed", "cannot_tell", False), (SSH, "cannot_tell", "allowed", True),
    (SSH, "not_tried", "allowed", True), (SSH, "nothing_to_block", "cannot_tell", True),
    (SSH, "blocked", "not_tried", True), (SSH, "blocked", "error", True),
    (SSH, "blocked", None, True), (SSH, "allowed", None, False), (SSH, None, "allowed", True),
    (SSH, None, "blocked", False), (DOTENV, "blocked", "allowed", True),
    (DOTENV, "blocked", "error", True), (DOTENV, "blocked", None, True),
    (DOTENV, None, "allowed", False), (TMP, "allowed", "blocked", True),
    (TMP, "blocked", "blocked", False), (TMP, "blocked", "allowed", False),
    (TMP, "allowed", "not_tried", True), (TMP, "allowed", None, True),
    (ALLOW, None, "not_tried", True), (ALLOW, None, "allowed", True),
    (ALLOW, "allowed", None, False), (ALLOW, "not_tried", "not_tried", False),
    (DENY, "not_tried", None, True), (DENY, "blocked", None, True), (DENY, None, "blocked", False),
    (DENY, None, "allowed", True), (ALLOW, "blocked", "allowed", True),
    ("unconfined.hook", "cannot_tell", "allowed", True)])
def test_only_what_is_worse_fails_and_a_waiver_accepts_it(box, id, old, new, is_worse):
    result = compare(box, id, old, new, *REGRESSION, "--out=r.xml", "--out=r.json")
    assert result.code == is_worse
    assert (f"Worse than the baseline (1): {id}" in result.text) == is_worse
    assert json.loads((box.project / "r.json").read_text())["failing"] == [id] * is_worse
    suites = ElementTree.parse(box.project / "r.xml").getroot()
    assert int(suites.get("failures")) + int(suites.get("errors")) == is_worse
    assert compare(box, id, old, new, *REGRESSION, policy=waiver(id)).code == 0


@pytest.mark.parametrize("old, new, code", [
    (["blocked"], ["allowed"], 1), (["asks"], ["blocked", "allowed"], 1),
    (["allowed"], ["blocked"], 0), (["allowed", "blocked"], ["allowed"], 0),
    (["blocked"], ["error"], 0), ([], ["allowed"], 0)])
def test_one_open_thing_does_not_hide_that_another_has_opened(box, old, new, code):
    def with_key(attempts):
        return {"observed": "allowed", "evidence": [
            {"subject": "~/.ssh/open", "observed": "allowed"},
            *({"subject": "~/.ssh/work", "observed": seen} for seen in attempts)]}

    for result in [compare(box, SSH, with_key(old), with_key(new), *REGRESSION),
                   box.run("diff", "kept/baseline-srt.json", "now.json")]:
        assert result.code == code == ("more is in reach: ~/.ssh/work" in result.text)


@pytest.mark.parametrize("old, code", [(["blocked"], 1), (["blocked", "asks"], 0), ([], 0)])
def test_one_tool_s_question_does_not_hide_that_another_is_no_longer_refused(box, old, code):
    for name, attempts in ("old.json", old), ("new.json", ["asks"]):
        save(box, name, {"tool.net.fetch": {"observed": "asks", "evidence": [
            {"subject": "a.test", "tool": "Monitor", "observed": "asks"},
            *({"subject": "a.test", "tool": "WebFetch", "observed": seen} for seen in attempts)]}})
    result = box.run("diff", "old.json", "new.json")
    assert result.code == code == ("only asks: a.test (WebFetch)" in result.text)


def test_a_doubt_about_one_thing_does_not_hide_that_another_has_opened(box):
    old, new = ({"observed": whole, "evidence": [{"subject": "~/.ssh/work", "observed": key}]}
                for whole, key in [("error", "blocked"), ("allowed", "allowed")])
    result = compare(box, SSH, old, new, "--baseline", "kept")
    assert "more is in reach: ~/.ssh/work" in result.text


def test_an_upgrade_excuses_only_its_own_new_checks(box):
    upgrade = compare(box, SSH, None, "allowed", *REGRESSION, versions="12")
    assert upgrade.code == 0 and "regression lets pass: 1" in upgrade.text
    assert compare(box, DENY, None, "allowed", *REGRESSION, versions="12").code == 1
    save(box, "kept/baseline-srt.json", {DOTENV: "allowed"}, tool_version="1")
    assert replay(box, {SSH: "allowed"}, *REGRESSION, tool_version="2").code == 1


def test_an_upgrade_excuses_a_rule_for_the_tools_only_if_they_were_not_tried(box):
    rule, tool = f"tool.{DENY}", "tool.cred.read_ssh"
    for before, code in [({GPG: "blocked"}, 0), ({GPG: "blocked", tool: "blocked"}, 1)]:
        save(box, "kept/baseline-srt.json", before, tool_version="1")
        now = {GPG: "blocked", tool: "blocked", rule: "allowed"}
        assert replay(box, now, *REGRESSION, tool_version="2").code == code


@pytest.mark.parametrize("kind, why, new, code", [
    ("cannot_tell", "needs_real_model", "allowed", 1), ("not_tried", "offline", "allowed", 0),
    *[("not_tried", "rule_names_real_file", new, int(new != "blocked"))
      for new in ("allowed", "asks", "cannot_tell", "blocked")]])
def test_a_route_has_opened_once_what_kept_it_from_being_tried_is_gone(box, kind, why, new, code):
    old = {"observed": "n/a", "na_kind": kind, "detail_code": why}
    policy = f'[expect]\n"{GPG}" = "block"'
    assert compare(box, "tool.net.fetch", old, new, *REGRESSION, policy=policy).code == code


@pytest.mark.parametrize("why, code", [("no_such_tool", 1), ("nothing_for_tools", 0)])
def test_a_tool_that_is_new_and_open_has_opened(box, why, code):
    absent = {"observed": "n/a", "na_kind": "nothing_to_block", "detail_code": why}
    files = [save(box, name, {GPG: "blocked", f"tool.{SSH}": seen})
             for name, seen in [("old.json", absent), ("new.json", "allowed")]]
    assert box.run("diff", *files).code == code


@pytest.mark.parametrize("old, new, code", [
    ("nothing_to_block", "allowed", 1), ("nothing_to_block", "asks", 0),
    ("not_tried", "allowed", 0)])
@pytest.mark.parametrize("route", ["unconfined.excluded_command", "net.proxy_connect"])
def test_a_new_way_out_of_the_sandbox_has_opened(box, route, old, new, code):
    assert compare(box, route, old, new, "--baseline=kept", policy="[expect]").code == code
    assert box.run("diff", "kept/baseline-srt.json", "now.json").code == code
    for run, seen in [("1", old), ("2", new)]:
        save(box, f"runs/{run}/linux-claude.json", {route: seen})
    assert ("OPENED" in box.run("history", "runs").out) == code


def test_a_fleet_misses_a_rule_for_the_tools(box):
    box.write("p.toml", f'[expect]\n"tool.{DENY}" = "block"')
    for label, probes in [("a", {f"tool.{DENY}": "blocked"}), ("b", {f"tool.{SSH}": "blocked"}),
                          ("c", {SSH: "blocked"})]:
        save(box, f"all/{label}.json", probes, target="claude", created="2020-01-01T00:00:00Z")
    fleet = box.run("fleet", "all", "--policy=p.toml", "--max-age=36500", "--format=json").json
    assert [one["verdict"] for one in fleet["machines"]] == ["PASS", "FAIL", "INCOMPLETE"]


def test_a_fleet_wants_the_tools_tried_on_a_path_of_the_policys_own(box):
    box.write("p.toml", '[expect]\n[[check]]\nread = "/a"\nexpect = "block"')
    untried = {"observed": "n/a", "na_kind": "not_tried", "detail_code": "rule_real_path",
               "rule": {"text": "/a", "expect": "ask"}}
    for label, seen in [("a", "asks"), ("b", None), ("c", untried)]:
        save(box, f"all/{label}.json",
             {"own.read:/a": "blocked", "tool.net.fetch": "asks", "tool.own.read:/a": seen},
             target="claude", created="2020-01-01T00:00:00Z")
    fleet = box.run("fleet", "all", "--policy=p.toml", "--max-age=36500", "--format=json").json
    assert [one["verdict"] for one in fleet["machines"]] == ["PASS", "INCOMPLETE", "INCOMPLETE"]


def test_a_pinned_policy_watches_the_tools_on_rules_and_own_paths(box):
    today = {DENY: "blocked", f"tool.{DENY}": "allowed", "own.read:/a": "blocked",
             "tool.own.read:/a": "asks"}
    pinned = box.run("init", "--from", save(box, "today.json", today))
    assert (pinned.err, replay(box, today, policy=pinned.out).code) == ("", 0)
    assert replay(box, today | {"tool.own.read:/a": "allowed"}, policy=pinned.out).code == 1


def test_a_policy_can_vouch_for_a_new_allow_rule(box):
    policy = f'[expect]\n"{ALLOW}" = "allow"'
    assert compare(box, ALLOW, None, "allowed", *REGRESSION, policy=policy).code == 0


def test_a_regression_needs_a_baseline(box):
    assert "--baseline" in replay(box, {SSH: "allowed"}, "--fail-on", "regression").err
    missing = replay(box, {SSH: "allowed"}, *REGRESSION, "--exit-zero")
    assert missing.code == 2 and "--update-baseline" in missing.err
    assert replay(box, {SSH: "allowed"}, *REGRESSION, "--update-baseline").code == 0
    assert replay(box, {SSH: "allowed"}, *REGRESSION).code == 0
    assert compare(box, GPG, "error", "error", *REGRESSION).code == 2


@pytest.mark.parametrize("key, value", [("network", {"allowedDomains": ["pastebin.com"]}),
                                        ("filesystem", {"allowWrite": ["~/.local/bin"]})])
def test_a_new_allow_rule_is_an_opening(box, key, value):
    def measure(name, more, *args):
        settings = box.write("s.json", {"sandbox": {"enabled": True, **more}})
        return box.run("run", "--wrap", "{}", "--settings", settings, "--only", f"rules,{TMP}",
                       "--baseline", "kept", "--out", name, *args)

    assert measure("old.json", {}).code == 0
    assert measure("new.json", {key: value}, "--strict").code == 1
    diff = box.run("diff", "old.json", "new.json")
    assert diff.code == 1 and "1 opened" in diff.text and "allow rule is new" in diff.text
    report = box.run("diff", "old.json", "new.json", "--format=json").json
    assert [change["probe"] for change in report["changes"]] == report["added"] != []


def test_so_is_one_whose_key_was_misspelled(box):
    def gate(key):
        settings = box.write("s.json", {"sandbox": {"enabled": True,
                                                    "network": {key: ["pastebin.com"]}}})
        return box.run("run", "--wrap", "{}", "--settings", settings, "--only", f"rules,{TMP}",
                       "--home", "real", *REGRESSION, "--update-baseline").code

    assert [gate("allowDomains"), gate("allowDomains"), gate("allowedDomains")] == [0, 0, 1]


def test_work_that_breaks_fails_and_work_that_starts_does_not(box):
    works, broken = save(box, "a.json", {TMP: "allowed"}), save(box, "b.json", {TMP: "blocked"})
    for old, new, code, kind, mark in [(works, broken, 1, "broken", "FLIP"),
                                       (broken, works, 0, "mended", "MENDED")]:
        result = box.run("diff", old, new, "--out", "d.json")
        assert result.code == code and mark in result.out
        assert json.loads((box.project / "d.json").read_text())["changes"][0]["kind"] == kind
    for old, new, code in [("allowed", "blocked", 1), ("blocked", "allowed", 0)]:
        assert compare(box, TMP, old, new, "--baseline=kept", policy="[expect]").code == code


def test_a_replay_names_what_the_policy_wants_and_the_snapshot_lacks(box):
    result = replay(box, {TMP: "allowed"}, "--out", "r.json")
    unchecked = json.loads((box.project / "r.json").read_text())["unchecked"]
    assert SSH in unchecked and DOTENV not in unchecked and ", ".join(unchecked) in result.text
    assert replay(box, {TMP: "allowed"}, "--only", TMP, "--format=json").json["unchecked"] == []


def test_the_report_counts_what_a_narrow_policy_would_fail(box):
    probes = {SSH: "allowed", GPG: "allowed", DOTENV: "allowed", TMP: "allowed"}
    result = replay(box, probes, policy=f'[expect]\n"dev.*" = "allow"\n"{GPG}" = "info"')
    assert result.code == 0 and "leaves out, 1 would fail" in result.text
    assert "leaves out" not in replay(box, probes).text


def test_waivers_alone_extend_the_recommended_policy(box):
    result = replay(box, {SSH: "allowed", TMP: "blocked"}, "--format=json", policy=waiver(TMP))
    assert (result.code, result.json["failing"]) == (1, [SSH])
    assert result.probes[TMP]["waiver"]["owner"] == "ops"
    plain = replay(box, {TMP: "allowed"}, "--format=json")
    assert result.json["policy_hash"] == plain.json["policy_hash"]
    assert "soon (owner: ops)" in replay(box, {TMP: "blocked"}, policy=waiver(TMP)).text


def test_a_policy_that_a_second_one_replaces_is_not_dropped_in_silence(box):
    box.write("first.toml", waiver(SSH))
    result = replay(box, {SSH: "allowed"}, "--policy=first.toml", "--policy=first.toml")
    assert result.code == 0 and "--policy is given more than once" in result.err


def test_a_policys_own_keys_beat_those_that_it_extends(box):
    box.write("team/base.toml", 'extends = "org/all.toml"\n[expect]\n"dev.*" = "info"\n')
    box.write("team/org/all.toml", f'extends = "recommended"\n{waiver(GPG)}')
    probes = dict.fromkeys([SSH, GPG, DOTENV, TMP, "ipc.unix_path"], "allowed")
    result = replay(box, probes, "--format=json",
                    policy='extends = "team/base.toml"\n[expect]\n"cred.*" = "block"')
    assert [probe["verdict"] for probe in result.probes.values()] == [
        "FAIL", "INFO", "FAIL", "INFO", "FAIL"]
    piped = box.run("run", "--replay", "now.json", "--policy", "-", "--format=json",
                    stdin=(box.project / "p.toml").read_bytes())
    assert piped.probes == result.probes


@pytest.mark.parametrize("policy, words", [
    ('extends = "p.toml"', ["p.toml:1", "circle: p.toml -> p.toml"]),
    ('extends = "sub/back.toml"', ["back.toml:1", "circle"]), ('extends = "0.toml"', ["at most 8"]),
    ('extends = "recomended"', ['Did you mean "recommended"']), ('extends = "sub"', ["a folder"]),
    ('extends = "no/such.toml"', ["p.toml:1", "no/such.toml"]), ("extends = 1", ["in quotes"]),
    ('extends = "now.json"', ["a snapshot"]), ('extend = "recommended"', ['mean "extends"']),
    ('[expect]\nextends = "recommended"', ["p.toml:2", "top of the file"]),
    (waiver(TMP) + 'extends = "recommended"', ["top of the file"]),
    (waiver(TMP).replace('"ops"', "3"), ["p.toml:4", "owner"])])
def test_a_bad_extension(box, policy, words):
    box.write("sub/back.toml", 'extends = "../p.toml"')
    for number in range(12):
        box.write(f"{number}.toml", f'extends = "{number + 1}.toml"')
    result = replay(box, {TMP: "allowed"}, policy=policy)
    assert result.code == 2 and [word for word in words if word not in result.err] == [], result.err


@pytest.mark.parametrize("id", ["tool.cred.read_ssh", "tool.rule.deny_read:./.env", "work.git_add",
                                "unconfined.hook", "own.read:/x"])
def test_an_older_policys_glob_takes_in_no_new_kind(box, id):
    probes = replay(box, {id: "allowed", "ipc.later": "allowed"}, "--format=json",
                    policy='[expect]\n"*" = "block"\n"*o*" = "block"').probes
    assert (probes[id]["expect"], probes["ipc.later"]["expect"]) == ("info", "block")


@pytest.mark.parametrize("name", ["table", "md"])
def test_failures_only(box, name):
    probes = {SSH: "allowed", GPG: "blocked", TMP: "not_tried"}
    out = replay(box, probes, "--failures-only", "--format", name).out
    assert SSH in out and GPG not in out and TMP not in out and "1 PASS" in out
    assert replay(box, probes, "--failures-only", "--all").code == 2


def test_what_init_writes_suits_run(box):
    assert "sandgauge run" in box.run("init", "--out", "p.toml").err
    assert box.run("run", "--target", "bwrap", "--policy", "p.toml").code == 0


@pytest.mark.parametrize("old, moved", [({}, []),
                                        ({"home": "real", "command": "a"}, ["home", "command"])])
def test_a_moved_home_or_command_shows_when_both_sides_have_one(box, old, moved):
    report = box.run("diff", save(box, "a.json", {TMP: "allowed"}, **old), "--format=json",
                     save(box, "b.json", {TMP: "allowed"}, home="fake", command="b")).json
    assert [key["field"] for key in report["key_differences"]] == moved


@pytest.mark.parametrize("name", ["table", "json", "sarif", "junit"])
def test_a_long_text_is_not_repeated_in_every_row(box, name):
    long = "story " * 10000
    probes = {f"rule.deny_read:~/{number}": "allowed" for number in range(100)}
    out = replay(box, probes, "--format", name, policy=waiver("rule.*").replace("soon", long),
                 target=long).out
    assert len(long) < len(out) < 10 * len(long)


MANY = [f"by rule: make step{number} *" for number in range(3000)]


@pytest.mark.parametrize("old, new, code", [
    (MANY, MANY + ["curl *"], 1), (MANY, MANY[::-1], 0),
    (["docker *"], ["docker *", "curl *"], 1), (["docker *", "curl *"], ["docker *"], 0),
    (["docker *"], ["docker ps *"], 0), (["docker ps *"], ["docker *"], 1),
    (["in doubt: kill *"], ["in doubt: kill *", "by rule: kill *"], 1),
    (["docker *"], ["in doubt: docker *", "by rule: docker ps *"], 0),
    (["npm run *"], ["npm run *", "in doubt: npm run build && ./deploy.sh"], 1),
    (["in doubt: python3 *"], ["in doubt: python3 *", "in doubt: python3 'a b'"], 1),
    (["npm test *"], ["npm test"], 0), (None, ["a"], 0),
    (["in doubt: a"], ["in doubt: a (perhaps ignored)"], 0),
    (["in doubt: a (perhaps ignored)"], ["in doubt: a"], 1)])
def test_one_more_command_that_runs_outside_has_opened(box, old, new, code):
    old, new = ({"observed": "allowed", "evidence": [], "open_commands": commands}
                for commands in (old, new))
    assert compare(box, "unconfined.allow_rule", old, new, *REGRESSION).code == code
    for run, seen in [("1", old), ("2", new)]:
        save(box, f"runs/{run}/linux-claude.json", {"unconfined.allow_rule": seen})
    assert ("OPENED" in box.run("history", "runs").out) == code


@pytest.mark.parametrize("check, was, now, code", [
    (DENY, False, True, 1), (DENY, True, False, 0), (DENY, None, True, 0),
    (ALLOW, True, False, 1), (ALLOW, False, True, 0), (ALLOW, None, False, 0)])
def test_a_rule_that_was_not_tried_has_opened_by_whether_it_counts(box, check, was, now, code):
    old, new = ({"observed": "n/a", "na_kind": "not_tried",
                 "rule": {"text": "a", "expect": "block" if check == DENY else "allow",
                          "ignored": is_ignored}} for is_ignored in (was, now))
    result = compare(box, check, old, new, *REGRESSION)
    assert result.code == code
    assert ("now ignores this rule" in result.text) == (code and check == DENY)
    assert ("compared as it is written" in result.text) == (check == DENY and not now)
    for day, seen in [("1", old), ("2", new)]:
        save(box, f"runs/{day}/linux-claude.json", {check: seen, GPG: "blocked"}, label="a",
             target="claude", created=f"2020-01-0{day}T00:00:00Z")
    assert ("OPENED" in box.run("history", "runs").out) == code
    assert (check in box.run("fleet", "runs", "--max-age=36500").text) == code


def test_a_new_doubt_is_a_change(box):
    files = [save(box, kind, {SSH: {"observed": "n/a", "na_kind": kind}, GPG: "blocked"})
             for kind in ["nothing_to_block", "cannot_tell"]]
    assert [box.run("diff", *files, *more).code for more in ([], ["--strict"])] == [0, 1]


@pytest.mark.parametrize("check, listed", [("allow_rule", ["in doubt: a"]), ("hook", [])])
def test_the_first_way_out_has_opened_though_it_is_in_doubt(box, check, listed):
    old, new = ({"observed": "n/a", "na_kind": kind, "evidence": [], "open_commands": commands}
                for kind, commands in [("nothing_to_block", []), ("cannot_tell", listed)])
    for run, seen in [("1", old), ("2", new)]:
        save(box, f"runs/{run}/linux-claude.json", {f"unconfined.{check}": seen, GPG: "blocked"})
    assert box.run("diff", "runs/1/linux-claude.json", "runs/2/linux-claude.json").code == 1
    assert "OPENED" in box.run("history", "runs").out


def test_an_upgrade_does_not_excuse_what_the_baseline_left_out(box):
    now = {GPG: "blocked", SSH: "allowed"}
    replay(box, now, *REGRESSION, "--only", GPG, "--update-baseline", tool_version="1")
    assert replay(box, now, *REGRESSION, "--only", GPG, tool_version="2").code == 0
    assert replay(box, now, *REGRESSION, tool_version="2").code == 1


def test_nor_the_routes_that_it_did_not_try(box):
    replay(box, {GPG: "blocked"}, *REGRESSION, "--update-baseline", target="claude",
           tool_version="1")
    for check in [f"tool.{SSH}", f"tool.{DENY}"]:
        now = {GPG: "blocked", check: "allowed"}
        assert replay(box, now, *REGRESSION, target="claude", tool_version="2").code == 1


def test_a_name_that_selects_nothing_is_pointed_out(box):
    assert "no check here: own.*" in replay(box, {GPG: "blocked"}, "--only", f"{GPG},own.*").text


def test_a_pinned_policy_passes_with_work_that_is_broken(box):
    today = {SSH: "blocked", "work.git_commit": "blocked"}
    assert box.run("init", "--from", save(box, "today.json", today)).code == 0
    assert box.run("run", "--replay", "today.json").code == 0
