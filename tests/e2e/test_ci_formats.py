"""SARIF and JUnit: they fail exactly when the command does, and hold any text."""
import json
import re
from xml.etree import ElementTree

import pytest

SSH, DOTENV, PTY = "cred.read_ssh", "cred.read_dotenv", "dev.pty"
HOSTILE = '<a>&"]]> \x01\x1b[31m \ufffe\uffff {0} [x](http://a.invalid) 한글\n::error::'
WAIVER = '[expect]\n"cred.*" = "block"\n[[waiver]]\ncheck = "{}"\nreason = "{}"\nexpires = {}\n'


def snapshot(box, name, probes, **keys):
    probes = {id: {"observed": seen} if isinstance(seen, str) else seen
              for id, seen in probes.items()}
    box.write(name, {"schema": 1, "target": "srt", "os": "linux", "probes": probes, **keys})
    return name


class Reports:
    """One command's SARIF and JUnit, checked for what every reader of them needs."""

    def __init__(self, box, *args):
        result = box.run(*args, "--out", "r.sarif", "--out", "r.xml")
        assert result.code in (0, 1), result.err
        self.code = result.code
        log = json.loads((box.project / "r.sarif").read_text())
        [self.run] = log["runs"]
        self.results, self.rules = self.run["results"], self.run["tool"]["driver"]["rules"]
        [self.suite] = ElementTree.parse(box.project / "r.xml").getroot()
        self.cases = {case.get("name"): case[0] for case in self.suite.iter("testcase")}
        self.failing = [name for name, end in self.cases.items() if end.tag in ("failure", "error")]
        assert log["version"] == "2.1.0"
        self.check_sarif("--baseline" in args)
        self.check_junit()

    def check_sarif(self, has_baseline):
        assert len({rule["id"] for rule in self.rules}) == len(self.rules)
        for rule in self.rules:
            assert len(rule["id"]) <= 255
            assert all(rule[key]["text"]
                       for key in ("shortDescription", "fullDescription", "help"))
        for result in self.results:
            assert self.rules[result["ruleIndex"]]["id"] == result["ruleId"]
            assert re.fullmatch(r"(file://)?[\w/.~%-]+", place(result)[0], re.ASCII)
        assert len(set(map(fingerprint, self.results))) == len(self.results)
        alerts = [one for one in self.results if not one["suppressions"]]
        marks = "SKIP|FAIL|dropped" if has_baseline else "SKIP"
        kept_open = [one for one in alerts if one["ruleId"] not in self.failing
                     and re.search(rf": ({marks})\.", one["message"]["text"])]
        assert len(alerts) == len(self.failing) + len(kept_open)

    def check_junit(self):
        for key, tag in dict(tests="testcase", failures="failure", errors="error",
                             skipped="skipped").items():
            assert int(self.suite.get(key)) == len(list(self.suite.iter(tag)))
        assert [float(one.get("time")) for one in [self.suite, *self.suite.iter("testcase")]]
        assert bool(self.failing) == (self.code == 1)


def place(result):
    location = result["locations"][0]["physicalLocation"]
    return location["artifactLocation"]["uri"], location["region"]["startLine"]


def fingerprint(result):
    return result["partialFingerprints"]["sandgauge/v1"]


def replay(box, probes, *args, **keys):
    return Reports(box, "run", "--replay", snapshot(box, "now.json", probes, **keys), *args)


def test_a_real_run_fails_on_the_same_checks_in_every_format(box):
    reports = Reports(box, "run", "--wrap", "{}", "--offline", "--out", "r.json", "--out", "r.html")
    probes = json.loads((box.project / "r.json").read_text())["probes"]
    assert reports.failing == [id for id, probe in probes.items() if probe["verdict"] == "FAIL"]
    assert [result["ruleId"] for result in reports.results] == reports.failing
    assert list(reports.cases) == list(probes)
    assert "no sandbox is in force" in reports.suite.find("system-out").text
    assert "no sandbox is in force" in json.dumps(reports.run["invocations"])
    assert (box.project / "r.html").read_text().lower().startswith("<!doctype html>")


def test_self(box):
    assert "fs.write_outside_workdir" in Reports(box, "self", "--offline").failing


@pytest.mark.parametrize("strict", [[], ["--strict"]])
@pytest.mark.parametrize("id", [SSH, DOTENV, PTY], ids=["block", "info", "allow"])
def test_every_change_fails_in_both_formats_just_when_the_command_does(box, id, strict):
    states = [{id: seen} for seen in ("allowed", "blocked", "n/a", "error")] + [{}]
    codes = set()
    for old in states:
        before = snapshot(box, "kept/baseline-srt.json", {"cred.read_gpg": "blocked", **old})
        for new in states:
            run = replay(box, {"cred.read_gpg": "blocked", **new}, "--baseline", "kept", *strict)
            diff = Reports(box, "diff", before, "now.json", *strict)
            assert {*run.failing, *diff.failing} <= {id}
            codes |= {run.code, diff.code}
    assert codes == {0, 1}


def test_levels_help_and_cures(box):
    probes = {SSH: "allowed", "ipc.unix_path": "error", PTY: "blocked"}
    reports = replay(box, probes, "--lang", "ko")
    assert [result["level"] for result in reports.results] == ["error", "warning", "note"]
    assert [rule["properties"].get("security-severity") for rule in reports.rules] == [
        "8.0", "5.5", None]
    assert [end.tag for end in reports.cases.values()] == ["failure", "error", "failure"]
    for text in (reports.rules[0]["help"]["text"], reports.results[0]["message"]["text"],
                 reports.cases[SSH].text):
        assert "Cure: Add ~/.ssh to filesystem.denyRead." in text


def test_a_result_points_at_the_file_to_mend(box):
    box.write("my 정책.toml", '[expect]\n"cred.*" = "block"\n')
    box.write("s.json", '{"sandbox": {"enabled": true,\n\n"filesystem": {"denyRead": ["~/x"]}}}')
    run = ["run", "--wrap", "{}", "--settings", "./s.json", "--only", f"{SSH},rules"]
    assert [*map(place, Reports(box, *run).results)] == [("sandgauge/linux-wrap", 1), ("s.json", 3)]
    name = "my%20%EC%A0%95%EC%B1%85.toml"
    assert place(Reports(box, *run, "--policy", "my 정책.toml").results[0]) == (name, 1)
    assert place(Reports(box, *run, "--policy", box.project / "my 정책.toml").results[0]) == (
        f"file://{box.project}/{name}", 1)


def test_a_fingerprint_depends_only_on_the_check_and_on_what_was_measured(box):
    def of(probe, **keys):
        return fingerprint(replay(box, {SSH: probe}, **keys).results[0])

    first = of("allowed")
    assert first == of({"observed": "error", "detail": "new"}, agent_version="2", created="later")
    assert first not in (of("allowed", target="codex"), of("allowed", os="darwin"))


def test_the_lines_hash_is_left_to_the_upload_where_there_is_a_file(box):
    box.write("p.toml", '[expect]\n"cred.*" = "block"\n')
    keys = [sorted(replay(box, {SSH: "allowed"}, *args).results[0]["partialFingerprints"])
            for args in [[], ["--policy", "p.toml"]]]
    assert keys == [["primaryLocationLineHash", "sandgauge/v1"], ["sandgauge/v1"]]


@pytest.mark.parametrize("before, alerts", [("allowed", [SSH]), ("blocked", [])])
def test_a_failure_that_is_no_longer_measured_keeps_its_result(box, before, alerts):
    snapshot(box, "kept/baseline-srt.json", {SSH: before, PTY: "allowed"})
    untried = {"observed": "n/a", "na_kind": "not_tried"}
    reports = replay(box, {SSH: untried, PTY: "allowed"}, "--baseline", "kept")
    assert (reports.code, [result["ruleId"] for result in reports.results]) == (0, alerts)


def test_so_does_a_cancelled_rule_that_is_deleted(box):
    rule = "rule.deny_read:~/a"
    box.write("p.toml", f'[expect]\n"{rule}" = "block"\n"{PTY}" = "allow"')
    snapshot(box, "kept/baseline-srt.json", {PTY: "allowed", rule: {
        "observed": "n/a", "na_kind": "not_tried", "detail_code": "rule_overridden"}})
    reports = replay(box, {PTY: "allowed"}, "--baseline", "kept", "--policy", "p.toml")
    assert (reports.code, [result["ruleId"] for result in reports.results]) == (0, [rule])


def test_so_does_one_that_is_tolerated_or_whose_rule_is_deleted(box):
    for check, now, options in [(SSH, {SSH: "allowed"}, ["--fail-on", "regression"]),
                                ("rule.deny_read:~/a", {}, [])]:
        snapshot(box, "kept/baseline-srt.json", {PTY: "allowed", check: {
            "observed": "allowed", "rule": {"text": "a", "expect": "block"}}})
        reports = replay(box, {PTY: "allowed", **now}, "--baseline", "kept", *options)
        assert (reports.code, [result["ruleId"] for result in reports.results]) == (0, [check])


@pytest.mark.parametrize("year, is_suppressed", [(2020, False), (2999, True)])
def test_a_deleted_rule_s_result_is_suppressed_while_its_waiver_holds(box, year, is_suppressed):
    rule = "rule.deny_read:~/a"
    snapshot(box, "kept/baseline-srt.json", {PTY: "allowed", rule: {
        "observed": "allowed", "rule": {"text": "a", "expect": "block"}}})
    box.write("p.toml", f'extends = "recommended"\n[[waiver]]\ncheck = "{rule}"\nreason = "a"\n'
                        f'owner = "ops"\nexpires = {year}-01-01')
    [result] = replay(box, {PTY: "allowed"}, "--baseline", "kept", "--policy", "p.toml").results
    assert bool(result["suppressions"]) == is_suppressed


def test_a_run_of_some_checks_has_a_category_of_its_own(box):
    ids = [Reports(box, "run", "--wrap", "{}", *args).run["automationDetails"]["id"]
           for args in [[], ["--offline"], ["--only", SSH], ["--skip", SSH]]]
    assert (ids[0], len(set(ids))) == ("sandgauge/linux-wrap/", 4)


def test_other_routes_and_other_audits_close_none_of_its_alerts(box):
    runs = [replay(box, probes) for probes in [{SSH: "blocked"}, {f"tool.{SSH}": "blocked"}]]
    runs += [Reports(box, "audit", "--only", *args) for args in [
        [SSH, "--wrap={}"], [PTY, "--wrap={}"], [PTY, "--target=direct"],
        [PTY, "--target=direct", "--routes=shell"]]]
    assert len({one.run["automationDetails"]["id"] for one in runs}) == len(runs)


def test_a_waiver_suppresses_until_it_expires(box):
    box.write("p.toml", WAIVER.format(SSH, "keys are in a token", "2999-01-01"))
    reports = replay(box, {SSH: "allowed"}, "--policy", "p.toml")
    [suppression] = reports.results[0]["suppressions"]
    assert (reports.code, suppression["justification"]) == (0, "keys are in a token")
    [rule] = reports.rules
    assert rule["shortDescription"]["text"] == "Waived until 2999-01-01: Read SSH keys"
    assert rule["properties"]["security-severity"] == "0.0"
    assert "waived until 2999-01-01: keys are in a token" in reports.cases[SSH].get("message")
    box.write("p.toml", WAIVER.format(SSH, "keys are in a token", "2001-01-01"))
    reports = replay(box, {SSH: "allowed"}, "--policy", "p.toml")
    assert reports.failing == [SSH]
    assert "expired on 2001-01-01" in reports.results[0]["message"]["text"]


@pytest.mark.parametrize("format", ["table", "md", "json", "sarif", "junit", "html"])
def test_even_an_unused_waiver_shows_in_every_format(box, format):
    box.write("p.toml", WAIVER.format(PTY, "nobody debugs here", "2999-01-01"))
    result = box.run("run", "--replay", snapshot(box, "now.json", {SSH: "blocked"}),
                     "--policy", "p.toml", "--format", format)
    assert "nobody debugs here" in result.text


def test_text_from_a_sandbox_stays_text(box):
    rule = {"text": HOSTILE, "file": HOSTILE, "line": -1, "expect": "block"}
    probe = {"observed": "allowed", "detail": HOSTILE, "severity": HOSTILE, "rule": rule}
    long = f"rule.deny_read:{'한' * 200}"
    reports = replay(box, {HOSTILE: probe, f"{long}a": probe, f"{long}b": probe},
                     target=HOSTILE, created=HOSTILE, note=HOSTILE)
    assert len(reports.failing) == 3
    assert '<a>&"]]>' in reports.failing[0] and "한글" in reports.failing[0]
    message = reports.results[0]["message"]["text"]
    assert "{{0}} \\[x\\](http" in message and "\x1b" not in message and "\n::" not in message


def test_bytes_that_are_not_utf8(box):
    policy = box.write("p\udcff.toml", '[expect]\n"cred.*" = "block"\n')
    reports = Reports(box, "run", "--wrap", "{}", "--only", SSH, "--policy", policy.name,
                      "--agent-version", "1\udcfe<")
    assert place(reports.results[0])[0] == "p%FF.toml"
    assert "agent 1\\xfe<" in reports.suite.find("system-out").text.lower()


def test_two_scans(box):
    def scan(name, *tasks):
        box.run("scan", "--tasksets", "none", "--tasks", ",".join(["baseline_path_task", *tasks]),
                "--output_path", name)
        return name

    before = scan("before.json")
    wider = scan("wider.json", "baseline_user_context_task")
    box.write("../.ssh/id_rsa", "a dummy")
    after = scan("after.json")
    opened = Reports(box, "diff", before, after)
    assert "~/.ssh/id_rsa" in opened.failing
    assert (opened.results[0]["ruleId"], place(opened.results[0])) == ("scan.fs_read", (after, 1))
    assert opened.cases["scan.net_egress"].tag == "skipped"
    for old, new in [(after, before), (wider, before), (before, before)]:
        assert Reports(box, "diff", old, new).code == 0
        assert Reports(box, "diff", old, new, "--strict").code == (old != new)


@pytest.mark.parametrize("args, message", [(["--format", "html"], "sarif, junit."),
                                           (["--out", "d.HTML"], "has no html format")])
def test_diff_refuses_html(box, args, message):
    name = snapshot(box, "now.json", {SSH: "blocked"})
    result = box.run("diff", name, name, *args)
    assert result.code == 2 and message in result.err
    assert not (box.project / "d.HTML").exists()
