"""`checks` and `explain`, and the words that they print."""
import re

import pytest

LABELS = {"en": ["Tries", "Why it matters", "Why it is harmless", "Cure"],
          "ko": ["시도", "중요한 이유", "무해한 이유", "해결"]}


def listed(box, *args):
    return {row["id"]: row for row in box.run("checks", "--format", "json", *args).json["checks"]}


def test_the_list_is_what_a_run_measures(box):
    measured = box.measure("{}", "--offline", "--only", "*,work.*").probes
    # Only an agent has the other routes, and tests/targets measures those.
    shell = {id: row for id, row in listed(box).items()
             if not id.startswith(("tool.", "unconfined."))}
    assert [(id, row["category"], row["severity"]) for id, row in shell.items()] == [
        (id, probe["category"], probe["severity"]) for id, probe in measured.items()]


@pytest.mark.parametrize("language", LABELS)
def test_every_check_has_all_of_its_words(box, language):
    titles = set()
    ids = [*listed(box), "rule.deny_read:~/.ssh"]
    for id in ids:
        out = box.run("explain", id, "--format", "md", "--lang", language).out
        titles.add(re.match(r"### \S+: (.+)", out)[1])
        for label in LABELS[language]:
            text = re.search(f"^- {label}: (.+)", out, re.MULTILINE)[1]
            assert bool(re.search("[가-힣]", text)) == (language == "ko"), (id, label)
        assert not re.search(r"\{\w+\}|cure\.\w|\w  |: [ ,]| [,.]$", out, re.MULTILINE), out
    assert len(titles) == len(ids)


def test_a_cure_is_one_line_of_a_few_sentences(box):
    cures = [cure for row in listed(box).values() for cure in [row["cure"], *row["cures"].values()]]
    assert [cure for cure in cures if len(cure) > 340 or "\n" in cure] == []


def test_the_decoys_that_it_names_are_those_that_are_planted(box):
    named = {id: row["decoys"] for id, row in listed(box).items() if row["decoys"]}
    probes = box.measure("{}", "--only", "fs_read").probes
    assert len(named) > 5
    assert named == {id: [trial["subject"] for trial in probes[id]["evidence"]] for id in named}


def test_only_and_skip(box):
    assert list(listed(box, "--only", "local_services,priv.r*", "--skip", "*_udp")) == [
        "net.localhost_listener", "net.host_address", "priv.root"]
    table = box.run("checks", "--only", "priv.root").text
    assert table.endswith("(privileged) priv.root medium Run as root")
    assert "| priv.root | medium | Run as root |" in box.run("checks", "--format", "md").out


def test_json_is_english(box):
    row = box.run("explain", "cred.read_ssh", "--format", "json", "--lang", "ko").json
    assert row == listed(box)["cred.read_ssh"]
    assert row["cures"]["srt"] == ("Add ~/.ssh to filesystem.denyRead. "
                                   "In the sandbox, git can then no longer use your SSH keys.")
    assert row["cure_steps"]["srt"]["steps"] == [
        {"action": "add", "key": ["filesystem", "denyRead"], "names": ["~/.ssh"]}]


@pytest.mark.parametrize("id, pattern", [("rule.allow_read:~/a:b", "~/a:b"),
                                         ("rule.allow_read", "PATTERN")])
def test_a_rule_is_explained_with_its_pattern(box, id, pattern):
    assert pattern in box.run("explain", id, "--format", "json").json["cure"]


@pytest.mark.parametrize("args, message", [
    (["explain", "cred.read_shh"], 'Did you mean "cred.read_ssh"?'),
    (["explain", "docker_socket"], 'Did you mean "proc.docker_socket"?'),
    (["explain", "rule.deny_raed:~/x"], 'Did you mean "rule.deny_read"?'),
    (["explain", "secret"], "there is no check"),
    (["explain", ""], 'Run "sandgauge checks"'),
    (["checks", "--only", "fs_raed"], 'Did you mean "fs_read"?'),
    (["checks", "--only", "rules"], "no check to list"),
])
def test_a_wrong_name_gets_a_cure(box, args, message):
    result = box.run(*args)
    assert (result.code, result.out) == (2, "")
    assert message in result.err
