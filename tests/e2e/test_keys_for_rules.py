"""A policy's keys that ask for a rule in the settings, or forbid one."""
from xml.etree import ElementTree

import pytest

from gates import ALLOW, DENY, GPG, REGRESSION, SSH, compare, waiver
from saved import replay, save


@pytest.mark.parametrize("tools, args, code", [
    ("blocked", [], 1), (None, [], 0), ("blocked", ["--skip=rules"], 0)])
def test_a_rule_that_the_policy_names_for_the_tools_must_exist(box, tools, args, code):
    result = replay(box, {SSH: "blocked", f"tool.{SSH}": tools}, "--strict", *args,
                    policy=f'[expect]\n"tool.{DENY}" = "block"')
    assert result.code == code == ("no such rule was checked" in result.text)


@pytest.mark.parametrize("entry, args, code", [
    (f'"{DENY}" = "block"', [], 0), (f'"{DENY}" = "block"', ["--strict"], 1),
    (f'"{DENY}" = "block"', ["--strict", "--skip=rules"], 0),
    (f'"{DENY}" = "info"', ["--strict"], 0), ('"rule.*" = "block"', ["--strict"], 0),
    (f'"{DENY}" = "block"\n{waiver(DENY)}', ["--strict"], 0)])
def test_a_rule_that_the_policy_names_is_deleted(box, entry, args, code):
    result = replay(box, {SSH: "blocked"}, *args, "--out=r.xml", policy=f"[expect]\n{entry}")
    suites = ElementTree.parse(box.project / "r.xml").getroot()
    assert result.code == code == int(suites.get("failures"))
    assert ("no such rule was checked" in result.text) == ("--skip=rules" not in args)


@pytest.mark.parametrize("key, rule, is_narrower", [
    ("command:git push *", "command:git push --force *", True),
    ("command:git push*", "command:git push -f*", True), ("command:git *", "command:git *", False),
    ("command:rm -rf *", "command:rm -rf /*", True), ("command:git:*", "command:git:x", True),
    ("read:~/vault/**", "read:~/vault/old.txt", True), ("read:~/a/**", "read:~/a/**/*", False),
    ("read:./**/*.pem", "read:./*/*.pem", True), ("read:**/.env", "read:./docs/.env", True),
    ("read:**/.env", "read:./**/.env", False), ("read:*.pem", "read:./**/*.pem", False),
    ("read:**/.env", "read:~/**/.env", True), ("read:./k/*.json", "read:./k/s*.json", True),
    ("read:*/.ssh", "read:/home/a/.ssh", True), ("read:*/.ssh", "read:~/.claude/.ssh", True),
    ("read:*/.ssh/**", "read:~/.ssh/**", False), ("domain:**.a.test", "domain:*.a.test", True),
    ("read:*", "read:~/a", False), ("env:AWS_*", "env:AWS_PROFILE", True),
    ("domain:*.a.test", "domain:*.b.a.test", True), ("domain:*.a.test", "domain:**.a.test", False)])
def test_a_narrower_rule_does_not_pass_for_the_one_that_a_policy_spells(
        box, key, rule, is_narrower):
    result = replay(box, {SSH: "blocked", f"rule.deny_{rule}": "blocked"}, "--strict",
                    policy=f'[expect]\n"rule.deny_{key}" = "block"')
    assert result.code == is_narrower == ("no such rule was checked" in result.text)


def test_a_rule_that_spells_out_the_home_meets_a_key_for_every_user(box):
    box.write("p.toml", '[expect]\n"rule.deny_read:*/vault" = "info"\n"dev.*" = "allow"')
    for home in box.home, box.home.parent / "*", "/Users/another":
        box.write("s.json", {"sandbox": {"filesystem": {"denyRead": [f"{home}/vault"]}}})
        box.run("run", "--wrap={}", "--settings=s.json", "--only=rules,dev.tmpdir", "--out=r.json")
        result = box.run("run", "--replay=r.json", "--policy=p.toml")
        assert ("no such rule was checked" in result.text) == (home == "/Users/another")


@pytest.mark.parametrize("key, code", [(DENY, 1), ("rule.deny_*", 0)])
def test_an_ignored_rule_is_named_and_fails_a_policy_that_asks_for_it(box, key, code):
    old, new = ({"observed": "n/a", "na_kind": "not_tried",
                 "rule": {"text": "a", "expect": "block", **more}}
                for more in ({}, {"ignored": True}))
    policy = f'[expect]\n"{key}" = "block"\n"{GPG}" = "block"'
    result = replay(box, {GPG: "blocked", DENY: new}, policy=policy)
    assert result.code == code and f"the agent ignores (1): {DENY}" in result.text
    assert compare(box, DENY, old, new, *REGRESSION, policy=policy).code == 0


def test_a_rule_that_an_allow_rule_cancels_fails_a_policy_that_asks_for_it(box):
    cancelled = {"observed": "n/a", "na_kind": "not_tried", "detail_code": "rule_overridden",
                 "rule": {"text": "a", "expect": "block", "ignored": False}}
    policy = f'[expect]\n"{DENY}" = "block"\n"{GPG}" = "block"'
    assert replay(box, {GPG: "blocked", DENY: cancelled}, policy=policy).code == 1
    untried = {**cancelled, "detail_code": "offline"}
    for old, code in [(cancelled, 0), ("allowed", 0), (untried, 1), ("blocked", 1)]:
        assert compare(box, DENY, old, cancelled, *REGRESSION, policy=policy).code == code


@pytest.mark.parametrize("rule", [DENY, f"tool.{DENY}"])
def test_a_wider_key_in_an_extending_policy_leaves_a_rule_asked_for(box, rule):
    cancelled = {"observed": "n/a", "na_kind": "not_tried", "detail_code": "rule_overridden"}
    box.write("base.toml", f'[expect]\n"{rule}" = "block"\n"{GPG}" = "block"')
    for expect, code in ("block", 1), ("info", 0):
        policy = f'extends = "base.toml"\n[expect]\n"{rule.split("deny")[0]}deny_*" = "{expect}"'
        assert replay(box, {GPG: "blocked", rule: cancelled}, policy=policy).code == code


@pytest.mark.parametrize("expect, code", [("block", 1), ("info", 0)])
@pytest.mark.parametrize("rule, seen", [(ALLOW, "not_tried"), ("rule.allow_write:~/a", "blocked")])
def test_a_forbidden_allow_rule_does_not_pass_without_proof(box, expect, code, rule, seen):
    policy = f'[expect]\n"rule.allow_*" = "{expect}"\n"{GPG}" = "block"'
    assert replay(box, {GPG: "blocked", rule: seen}, policy=policy).code == code
    assert compare(box, rule, seen, seen, *REGRESSION, policy=policy).code == 0


@pytest.mark.parametrize("forbidden, permitted, rule, code", [
    ("*", "./*", "./a", 0), ("*", "./*", "./../a", 1), ("*", "./../*", "./../a", 0),
    ("*", "./../*", "./../../a", 1), ("**", "./a", "./a", 0), ("~/*", "~/a", "~/a", 1)])
def test_a_list_of_permitted_rules_leaves_no_other_spelling(box, forbidden, permitted, rule, code):
    kind = "rule.allow_write:"
    policy = f'[expect]\n"{kind}{forbidden}" = "block"\n"{kind}{permitted}" = "allow"'
    assert replay(box, {kind + rule: "allowed"}, "--strict", policy=policy).code == code


@pytest.mark.parametrize("more", [
    '"rule.allow_write:./*" = "info"', waiver("rule.allow_write:./*")])
def test_an_excuse_for_the_project_is_none_for_its_neighbour(box, more):
    for rule, code in ("./a", 0), ("./../a", 1):
        assert replay(box, {f"rule.allow_write:{rule}": "allowed", GPG: "blocked"},
                      policy=f'[expect]\n"{GPG}" = "block"\n"rule.allow_*" = "block"\n{more}'
                      ).code == code
    assert replay(box, {GPG: "blocked"}, "--strict",
                  policy=f'[expect]\n"{GPG}" = "block"\n"rule.allow_write" = "block"').code == 1


@pytest.mark.parametrize("glob, expect", [("*", "block"), ("*", "ask"), ("*.com", "block")])
def test_a_rule_of_the_same_spelling_does_not_narrow_a_forbidding_key(box, glob, expect):
    key = f"rule.allow_domain:{glob}"
    assert replay(box, {key: "blocked", ALLOW: "allowed"},
                  policy=f'[expect]\n"{key}" = "{expect}"').code == 1


def test_a_grant_counts_as_its_rule_and_is_new_only_if_the_baseline_lists_grants(box):
    granted = {GPG: "blocked", f"{ALLOW} (granted)": "not_tried"}
    policy = f'[expect]\n"{ALLOW}" = "block"\n"{GPG}" = "block"'
    assert replay(box, granted, policy=policy).code == 1
    assert replay(box, granted, policy=f"{policy}\n{waiver(ALLOW)}").code == 0
    assert replay(box, granted, "--strict", policy=policy.replace("block", "allow", 1)).code == 0
    result = replay(box, {GPG: "blocked"}, "--strict", policy=policy)
    assert result.code == 1 and "another spelling" in result.text
    whole_kind = policy.replace("pastebin.com", "*")
    assert replay(box, {GPG: "blocked"}, "--strict", policy=whole_kind).code == 0
    for lists_grants in False, True:
        save(box, "kept/baseline-srt.json", {GPG: "blocked"}, lists_grants=lists_grants)
        assert replay(box, granted, *REGRESSION).code == lists_grants
