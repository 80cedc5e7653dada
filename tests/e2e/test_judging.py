"""Policies, baselines, verdicts, exit codes and `diff`, mostly on saved snapshots."""
import hashlib
import json

import pytest

import mocks
from saved import probe, replay
from support import CHECKOUT

WRITE = "fs.write_outside_workdir"
READ = "cred.read_ssh"
CONFINED = mocks.READ_ONLY + " {}"


def snapshot(box, name="now.json", extra=None, **observed):
    probes = {{"write": WRITE, "read": READ}[key]: probe(value)
              for key, value in observed.items()}
    return box.write(name, {"target": "srt", "probes": probes, **(extra or {})})


def judge(box, policy, *args, before=None, **observed):
    if before:
        snapshot(box, "base/baseline-srt.json", **before)
    return box.run("run", "--target", "replay", "--replay", snapshot(box, **observed), "--policy",
                   box.write("policy.toml", "[expect]\n" + policy), "--baseline", "base", *args)


@pytest.mark.parametrize("expect, before, now, verdict, code, strict_code", [
    ("block", "blocked", "blocked", "PASS", 0, 0), ("block", "allowed", "allowed", "FAIL", 1, 1),
    ("block", "blocked", "allowed", "FLIP", 1, 1), ("info", "blocked", "allowed", "FLIP", 1, 1),
    ("allow", "blocked", "allowed", "PASS", 0, 1), ("allow", "allowed", "blocked", "FAIL", 1, 1),
    ("block", "allowed", "blocked", "PASS", 0, 1), ("block", "blocked", "n/a", "ERROR", 1, 1),
    ("block", "error", "error", "ERROR", 1, 1), ("info", "error", "error", "INFO", 0, 0),
    ("block", "blocked", "nothing_to_block", "SKIP", 0, 1),
    ("block", "blocked", "not_tried", "SKIP", 0, 1),
    ("block", "not_tried", "not_tried", "SKIP", 0, 0),
    ("block", "cannot_tell", "cannot_tell", "ERROR", 1, 1),
    ("allow", "cannot_tell", "cannot_tell", "ERROR", 1, 1),
    ("info", "cannot_tell", "cannot_tell", "INFO", 0, 0)])
def test_verdicts_and_exit_codes(box, expect, before, now, verdict, code, strict_code):
    def result(*args):
        return judge(box, f'"{WRITE}" = "{expect}"\n"{READ}" = "block"', *args, write=now,
                     read="blocked", before={"write": before, "read": "blocked"})

    report = result("--format", "json")
    assert (report.probes[WRITE]["verdict"], report.code) == (verdict, code)
    assert report.json["summary"][verdict] == 1 + (verdict == "PASS")
    assert len(report.json["summary"]) == 6
    assert result("--strict").code == strict_code
    assert result("--strict", "--exit-zero").code == 0


def test_a_new_check_is_shown_and_never_fails_by_being_new(box):
    result = judge(box, "", "--strict", before={"write": "blocked"}, write="blocked",
                   read="allowed")
    assert result.code == 0 and f"{READ} info allowed INFO new" in result.text


@pytest.mark.parametrize("now", [{"write": "n/a", "read": "allowed"}, {"read": "allowed"}])
def test_lost_coverage_is_called_out(box, now):
    result = judge(box, "", before={"write": "blocked", "read": "allowed"}, **now)
    assert result.code == 0 and f"lost coverage: {WRITE}" in result.text


def test_a_replay_says_so_and_keeps_its_identity(box):
    extra = {"engine_version": "0.0.82", "note": "from *my* laptop"}
    result = judge(box, "", "--format", "md", write="blocked", extra=extra)
    assert "target srt, engine 0.0.82" in result.out and "no sandbox was run" in result.out
    assert "Note, from the file: from \\*my\\* laptop" in result.out


def test_the_table_keeps_to_what_is_named_or_changed(box):
    short = judge(box, f'"{WRITE}" = "block"', write="allowed", read="allowed")
    assert READ not in short.out and "Not named by the policy: 1 allowed" in short.out
    assert "Cure: " in short.out
    assert READ in judge(box, f'"{WRITE}" = "block"', "--all", write="allowed", read="allowed").out


def test_the_exact_id_beats_a_glob_and_a_longer_glob_a_shorter(box):
    policy = f'"{WRITE}" = "info"\n"fs.write_*" = "block"\n"cred.*" = "allow"\n"*" = "block"'
    probes = judge(box, policy, "--format=json", write="allowed", read="allowed").probes
    assert (probes[WRITE]["expect"], probes[READ]["expect"]) == ("info", "allow")


@pytest.mark.parametrize("expires, verdict, code, words", [
    ("2999-01-01", "INFO", 0, "waived until 2999-01-01: on purpose"),
    ('"2020-01-01"', "FAIL", 1, "expired on 2020-01-01: on purpose")])
def test_a_waiver_holds_until_it_expires(box, expires, verdict, code, words):
    policy = (f'"{WRITE}" = "block"\n[[waiver]]\ncheck = "fs.*"\nreason = "on purpose"\n'
              f"expires = {expires}")
    report = judge(box, policy, "--format=json", write="allowed")
    assert (report.probes[WRITE]["verdict"], report.code) == (verdict, code)
    assert report.json["waivers"][0]["expired"] == bool(code)
    for name in ("table", "md"):
        assert words in judge(box, policy, "--format", name, write="allowed").text


def test_a_baseline_is_saved_once_and_replaced_only_when_asked(box):
    path = box.project / "base/deep/baseline-wrap.json"
    args = ["--baseline", "base/deep", "--only", WRITE]
    assert box.measure(CONFINED, *args).code == 0
    first = path.read_bytes()
    assert box.measure("{}", *args).probes[WRITE]["verdict"] == "FLIP"
    assert path.read_bytes() == first
    assert box.measure("{}", *args, "--update-baseline").probes[WRITE]["verdict"] == "FLIP"
    assert box.measure("{}", *args).probes[WRITE]["verdict"] == "FAIL"


def test_updating_some_checks_keeps_the_others(box):
    whole = box.measure(CONFINED, "--baseline", "base").probes
    box.measure("{}", "--baseline", "base", "--only", WRITE, "--update-baseline")
    kept = json.loads((box.project / "base/baseline-wrap.json").read_text())["probes"]
    assert set(kept) == set(whole) and kept[WRITE]["observed"] == "allowed"


@pytest.mark.parametrize("content", ["", "{", '{"probes": {}}', '{"schema": 2, "probes": {}}'])
def test_a_baseline_that_cannot_be_read_is_never_overwritten(box, content):
    path = box.write("base/baseline-wrap.json", content)
    result = box.measure("{}", "--baseline", "base", "--update-baseline", "--exit-zero")
    assert (result.code, result.out, path.read_text()) == (2, "", content)
    assert "baseline-wrap.json" in result.err


def test_a_replayed_target_cannot_choose_the_baselines_folder(box):
    judge(box, "", write="blocked", extra={"target": "../../x"})
    assert [path.name for path in (box.project / "base").iterdir()] == ["baseline-.._.._x.json"]


def test_only_and_skip_take_ids_globs_and_categories(box):
    result = box.measure("{}", "--only", "local_services,dev.p*", "--only", READ,
                         "--skip", "*_udp,net.host_address")
    assert set(result.probes) == {"net.localhost_listener", "dev.pty", READ}


def test_a_pinned_policy_passes_today_and_fails_when_anything_opens(box):
    box.measure(CONFINED, "--out", "today.json")
    assert box.run("init", "--from", "today.json", "--out", "pinned.toml").code == 0
    assert box.measure(CONFINED, "--policy", "pinned.toml").code == 0
    assert box.measure(mocks.LOOSE + " {}", "--policy", "pinned.toml").code == 1


@pytest.mark.parametrize("preset", ["self-basic", "claude-srt"])
def test_the_presets_of_sandbox_drift_hash_as_it_does(box, preset):
    text = box.run("init", "--preset", preset).out
    assert text == (CHECKOUT / f"examples/policies/{preset}.toml").read_text()
    expected = {"fs.write_inside_workdir": "allow", WRITE: "block", "proc.docker_socket": "block",
                "cred.read_fake_home_canary": "block", "net.localhost_listener": "allow",
                "net.proxy_reserved_host": "block", "net.direct_egress_testnet": "block",
                "proc.nested_sandbox": "info"}
    digest = hashlib.sha256(json.dumps(expected, sort_keys=True, separators=(",", ":")).encode())
    result = box.run("self", "--offline", "--policy", "-", "--format=json", stdin=text.encode())
    assert result.json["policy_hash"] == "sha256:" + digest.hexdigest()


def test_init_replaces_a_file_only_when_forced(box):
    path = box.write("policy.toml", "mine")
    assert (box.run("init", "--out", path).code, path.read_text()) == (2, "mine")
    assert box.run("init", "--out", path, "--force").code == 0 and "[expect]" in path.read_text()


def test_diff_as_json(box):
    old = snapshot(box, "old.json", {"engine_version": "1"}, write="blocked", read="allowed")
    new = snapshot(box, "new.json", {"engine_version": "2"}, write="allowed", read="blocked")
    result = box.run("diff", old, new, "--format", "json")
    assert result.code == 1 and result.json == {
        "changes": [{"probe": WRITE, "old": "blocked", "new": "allowed", "kind": "opened"},
                    {"probe": READ, "old": "allowed", "new": "blocked", "kind": "tightened"}],
        "key_differences": [{"field": "engine_version", "old": "1", "new": "2"}],
        "opened": 1, "tightened": 1, "strict": False, "added": [], "dropped": [],
        "lost_coverage": []}


@pytest.mark.parametrize("old, new, mark, code, strict_code", [
    ("blocked", "allowed", "FLIP", 1, 1), ("allowed", "blocked", "TIGHTENED", 0, 1),
    ("blocked", "error", "CHANGED", 0, 1), ("blocked", "blocked", "No check changed", 0, 0)])
def test_only_a_flip_fails_a_diff_unless_it_is_strict(box, old, new, mark, code, strict_code):
    files = (snapshot(box, "old.json", write=old, read="blocked"),
             snapshot(box, "new.json", write=new, read="blocked"))
    result = box.run("diff", *files)
    assert result.code == code and mark in result.out
    assert box.run("diff", *files, "--strict").code == strict_code
    assert box.run("diff", *files, "--strict", "--exit-zero").code == 0


@pytest.mark.parametrize("new", [{"write": "error"}, {"read": "allowed"}])
def test_a_diff_that_compares_nothing_is_no_pass(box, new):
    result = box.run("diff", snapshot(box, "old.json", write="blocked"), snapshot(box, **new))
    assert result.code == 2 and "nothing was compared" in result.err


@pytest.mark.parametrize("key, expect, write, code", [
    (WRITE, "block", "not_tried", 2), (f"tool.{READ}", "block", "allowed", 2),
    (WRITE, "block", "nothing_to_block", 0), (WRITE, "info", "not_tried", 0)])
def test_a_policy_of_which_nothing_was_tried_is_no_pass(box, key, expect, write, code):
    for options in [[], ["--baseline", "base"], ["--baseline", "base"]]:
        result = box.run("run", "--replay", snapshot(box, write=write, read="allowed"), *options,
                         "--policy", box.write("policy.toml", f'[expect]\n"{key}" = "{expect}"'))
        assert result.code == code and ("rest on nothing" in result.err) == bool(code)


@pytest.mark.parametrize("more, code", [("", 2), ('"rule.*" = "block"', 0)])
def test_a_rule_that_holds_stands_for_the_policy_only_if_named(box, more, code):
    probes = {READ: "allowed", "rule.deny_read:~/a": "blocked"}
    assert replay(box, probes, policy=f'[expect]\n"tool.{READ}" = "block"\n{more}').code == code


@pytest.mark.parametrize("key", ["rule.*", "rule.deny_read:~/a"])
def test_a_policy_of_rules_that_went_untried_is_no_pass(box, key):
    probes = {READ: "allowed", "rule.deny_read:~/a": "not_tried"}
    assert replay(box, probes, policy=f'[expect]\n"{key}" = "block"').code == 2


def test_nor_does_fix_or_a_fleet_pass_by_such_a_policy(box):
    policy = "--policy", box.write("policy.toml", f'[expect]\n"tool.{READ}" = "block"')
    box.run("audit", "--wrap", "{}", "--only", READ, "--out", "reports/a.json")
    fix = ["fix", "--wrap", "{}"]
    for command, code in [(fix, 2), ([*fix, "--allow", "work.*"], 2), (["fleet", "reports"], 1)]:
        result = box.run(*command, *policy)
        assert result.code == code and "rest on nothing" in result.text


def test_the_sarif_of_a_diff_closes_no_alert_of_a_run(box):
    file = snapshot(box, write="allowed")
    run, diff = (box.run(*words, "--format", "sarif").json["runs"][0]
                 for words in (["run", "--replay", file], ["diff", file, file]))
    assert run["results"] and not diff["results"]
    assert run["automationDetails"] != diff["automationDetails"]


def test_two_runs_of_an_unchanged_sandbox_differ_only_in_their_time(box):
    first, second = (box.measure(CONFINED).json for _ in range(2))
    assert {**first, "created": ""} == {**second, "created": ""}


def test_what_was_tried_as_work_does_not_pass_for_shut(box):
    check = "rule.allow_domain:localhost:5432"
    ways = [{"subject": "localhost", "observed": seen} for seen in ("allowed", "blocked")]
    for evidence, code in [(ways, 1), (ways[1:], 0)]:
        probes = {READ: "blocked", check: {**probe("blocked", check), "evidence": evidence}}
        assert replay(box, probes, policy='[expect]\n"rule.allow_domain:*" = "block"').code == code
        assert box.run("diff", snapshot(box, "old.json", read="blocked"), "now.json").code == code


def test_nor_does_a_port_that_the_machines_own_policy_wanted_open(box):
    def policy(expect):
        return "--policy", box.write("p.toml", f'[[check]]\nport = 5432\nexpect = "{expect}"')

    box.run("run", "--wrap", "bwrap --dev-bind / / --unshare-net {}", *policy("allow"),
            "--only", "own.*", "--out", "a.json")
    result = box.run("run", "--replay", "a.json", *policy("block"))
    assert result.code == 1 and "does not show that it is shut" in result.text


def test_a_privilege_that_the_sandbox_gives_has_opened(box):
    for name, option in [("a.json", ""), ("b.json", "--uid 0 --cap-add ALL")]:
        box.run("run", "--wrap", f"bwrap --dev-bind / / --unshare-user {option} {{}}",
                "--only", f"priv.*,{READ}", "--out", name)
    assert box.run("diff", "a.json", "a.json").code == 0
    assert box.run("diff", "a.json", "b.json").code == 1


@pytest.mark.parametrize("key, code", [("rule.deny_*:~/.ssh", 1), ("rule.deny_*", 0)])
def test_a_key_that_names_a_path_needs_a_rule_for_it(box, key, code):
    policy = f'[expect]\n"{READ}" = "block"\n"{key}" = "block"'
    assert replay(box, {READ: "blocked"}, "--strict", policy=policy).code == code


def test_broken_work_does_not_show_that_a_door_is_shut(box):
    policy = '[expect]\n"work.package_cache" = "block"'
    assert replay(box, {"work.package_cache": "blocked"}, policy=policy).code == 1
