"""The three kinds of n/a, and the runs whose exit status would rest on nothing."""
import json
import re
import signal
import time
from xml.etree import ElementTree

import pytest

import mocks
from saved import replay, save
from support import CHECKOUT, srt

SSH, GPG, PTY = "cred.read_ssh", "cred.read_gpg", "dev.pty"
OUTS = [f"--out=r.{ending}" for ending in ("json", "xml", "sarif", "md", "html", "txt")]


def assert_every_report_is_incomplete(box, words):
    text = {path.suffix: path.read_text() for path in box.project.glob("r.*")}
    assert len(text) == len(OUTS)
    assert [end for end in text if words not in " ".join(text[end].split())] == []
    assert json.loads(text[".json"])["status"] == "incomplete"
    assert int(ElementTree.fromstring(text[".xml"]).get("errors")) == 1
    [run] = json.loads(text[".sarif"])["runs"]
    assert not run["invocations"][0]["executionSuccessful"] and run["results"]


def test_the_three_kinds_are_told_apart_and_counted(box):
    probes = {PTY: "allowed", SSH: "cannot_tell", GPG: "not_tried", "cred.read_cloud": "not_tried",
              "proc.docker_socket": "nothing_to_block"}
    result = replay(box, probes, "--out", "r.json")
    report = json.loads((box.project / "r.json").read_text())
    assert (result.code, report["failing"]) == (1, [SSH])
    assert report["na_summary"] == {"nothing_to_block": 1, "not_tried": 2, "cannot_tell": 1}
    assert probes == {id: probe.get("na_kind", probe["observed"])
                      for id, probe in report["probes"].items()}
    for words in (f"{SSH} block can't tell ERROR", f"{GPG} block not tried SKIP",
                  "docker_socket block n/a SKIP", "1 with nothing to block, 2 not tried, 1 tried"):
        assert words in result.text


@pytest.mark.parametrize("old, kind", [
    ({"detail_code": "no_route"}, "nothing_to_block"), ({"detail_code": "offline"}, "not_tried"),
    ({"detail_code": "rule_real_domain"}, "not_tried"),
    ({"detail_code": "real_one_in_view"}, "cannot_tell"),
    ({"detail_code": "rule_place_taken"}, "cannot_tell"),
    ({"detail_code": "unplanted", "detail_args": {"text": "Permission denied"}},
     "nothing_to_block"),
    ({"detail_code": "unplanted", "detail_args": {"text": "Disk quota exceeded"}}, "cannot_tell"),
    ({"detail": "macOS only"}, "nothing_to_block"), ({"detail_code": "made_up"}, None), ({}, None),
    ({"detail_code": "no_route", "na_kind": "of_a_later_release"}, None)])
def test_an_older_file_gets_the_kind_from_its_detail(box, old, kind):
    result = replay(box, {PTY: "allowed", SSH: {"observed": "n/a", **old}}, "--format=json")
    assert result.probes[SSH].get("na_kind") == kind
    assert result.code == (kind in ("cannot_tell", None))


@pytest.mark.parametrize("args", [["run", "--wrap", "{}"], ["run", "--wrap", "{}", "--offline"],
                                  ["run", "--target", "bwrap"], ["self"]], ids=" ".join)
def test_the_migration_doubts_just_what_a_measurement_doubts(box, args):
    measured = box.run(*args, "--format=json").json
    doubts = {id: probe.pop("na_kind", None) == "cannot_tell"
              for id, probe in measured["probes"].items()}
    again = box.run("run", "--replay", box.write("old.json", measured), "--format=json").probes
    migrated = {id: probe["na_kind"] == "cannot_tell"
                for id, probe in again.items() if "na_kind" in probe}
    assert migrated and migrated.items() <= doubts.items()


def test_a_mount_of_the_real_keys_fails(box):
    box.write("../.ssh/id_ed25519", "a dummy")
    hidden = f"{mocks.OPEN} --tmpfs {{home}} --ro-bind {box.home}/.ssh {box.home}/.ssh {{}}"
    assert box.measure(hidden, "--only", f"{SSH},{PTY}").code == 1


def test_doubt_is_never_a_blocked_cell(box):
    for harness in ("direct", "x"):
        save(box, f"runs/1/linux-{harness}.json", {SSH: "cannot_tell", GPG: "blocked"})
    rows = box.run("matrix", "--from", "runs", "--format=json").json["rows"]
    assert [row["cells"]["fs_read"]["state"] for row in rows] == ["unprovable"] * 2


@pytest.mark.parametrize("args", [["run", "--wrap", "{}", "--offline", "--only", "net_egress"],
                                  ["self", "--only", "cred.*"]], ids=["offline", "self"])
def test_a_run_that_measured_nothing_exits_2_and_still_reports(box, args):
    result = box.run(*args, *OUTS, "--exit-zero", "--baseline", "kept")
    assert result.code == 2 and "nothing was measured" in result.err and "not tried" in result.out
    assert_every_report_is_incomplete(box, "Nothing was measured")
    assert not (box.project / "kept").exists()


@pytest.mark.parametrize("seen, expect, code", [
    ("cannot_tell", "block", 1), ("error", "block", 1), ("cannot_tell", "info", 2),
    ("error", "info", 2), ("nothing_to_block", "block", 2), ("allowed", "info", 0)])
def test_a_lone_check_passes_only_with_an_answer(box, seen, expect, code):
    assert replay(box, {SSH: seen}, policy=f'[expect]\n"{SSH}" = "{expect}"').code == code


@pytest.mark.parametrize("args, words", [
    (["run", "--wrap", "false {}"], "no result"), (["run", "--polcy", "x"], "polcy"),
    (["run", "--target", "bwarp"], "bwarp"), (["self", "--format", "jsn"], "jsn"),
    (["self", "--policy", "none.toml"], "none.toml"), (["self", "--out", "a.tsv"], "a.tsv"),
    (["run", "--replay", "now.json", "--baseline", "/proc/none"], "/proc/none")])
def test_no_green_report_outlives_an_exit_2(box, args, words):
    assert replay(box, {PTY: "allowed"}, *OUTS).code == 0
    assert box.run(*args, *OUTS).code == 2
    assert_every_report_is_incomplete(box, words)


def test_a_diff_that_fails_says_so_in_its_report_which_is_no_snapshot(box):
    assert box.run("diff", "none.json", "none.json", "--out", "r.json").code == 2
    assert "none.json" in json.loads((box.project / "r.json").read_text())["error"]
    assert "did not finish" in box.run("run", "--replay", "r.json").err


def test_no_green_report_outlives_a_kill(box):
    replay(box, {PTY: "allowed"}, *OUTS)
    with box.start("run", "--wrap", f"sh -c 'touch {box.project}/up; sleep 5' {{}}", *OUTS) as run:
        while run.poll() is None and not (box.project / "up").exists():
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    assert run.returncode == -signal.SIGKILL
    assert_every_report_is_incomplete(box, "was stopped")
    box.run("clean")


@pytest.mark.parametrize("out", ["./now.json", "kept/baseline-srt.json"])
def test_an_input_is_never_replaced_by_a_failure(box, out):
    replay(box, {PTY: "allowed"}, "--baseline", "kept")
    before = (box.project / out).read_text()
    assert replay(box, {PTY: "allowed"}, "--baseline=kept", "--out", out, policy="[").code == 2
    assert (box.project / out).read_text() == before


def test_the_cause_stays_text(box):
    box.run("self", "--policy", "<img src=x>\x1b[1m", *OUTS)
    for name in ("r.html", "r.md", "r.xml"):
        text = (box.project / name).read_text()
        assert "&lt;img" in text and "<img" not in text and "\x1b" not in text


@pytest.mark.parametrize("command", ["run", "self", "diff", "matrix", "history"])
def test_the_help_offers_just_the_endings_that_work(box, command):
    save(box, "runs/1/linux-x.json", {PTY: "allowed"})
    args = {"run": ["--replay", "runs/1/linux-x.json"], "self": ["--only", PTY],
            "diff": ["runs/1/linux-x.json"] * 2, "matrix": ["--from", "runs"], "history": ["runs"]}
    offered = re.search(r"its ending names \((.*?)\)", box.run(command, "--help").text)[1]
    for ending in (".txt", ".md", ".json", ".sarif", ".xml", ".html", ".tsv"):
        result = box.run(command, *args[command], "--out", f"a{ending}")
        assert result.code == (0 if ending in offered else 2)
        assert (box.project / f"a{ending}").exists() == bool(result.out) == (ending in offered)


@pytest.mark.parametrize("name", ["table", "md", "json", "sarif", "junit", "html"])
def test_every_format_says_which_home_was_used(box, name):
    messages = "".join(path.read_text() for path in CHECKOUT.glob("locale/en/*.txt"))
    words = re.search(r"^home\.fake = ([\w ]+)", messages, re.MULTILINE)[1]
    assert words in replay(box, {PTY: "allowed"}, "--format", name, home="fake").text


@pytest.mark.parametrize("command", [["run", "--target", "wrap"], ["audit"], ["fix"]])
@pytest.mark.parametrize("name", ["own.read:~/prod.env", "rule.deny_read:~/nope"])
def test_a_rule_that_is_named_and_is_not_there(box, command, name):
    asking = [*command, "--wrap", f"{mocks.LOOSE} {{}}", "--only"]
    assert box.run(*asking, "fs.write_system,own.*").code == 0
    result = box.run(*asking, f"fs.write_system,{name}")
    said = " ".join((result.out + result.err).split())
    assert result.code == 2 and f"--only names {name}" in said


@pytest.mark.parametrize("command", ["audit", "fix"])
def test_skipping_all_that_the_policy_judges(box, command):
    policy = box.write("policy.toml", '[expect]\n"cred.*" = "block"')
    assert box.run(command, "--wrap", "env {}", "--policy", policy, "--skip", "cred.*").code == 2


def test_fix_adds_a_named_rule_that_the_policy_requires(box):
    name = "rule.deny_read:~/.ssh"
    box.write("../.srt-settings.json", mocks.SRT_SETTINGS)
    policy = box.write("policy.toml", f'[expect]\n"{name}" = "block"')
    result = box.run("fix", "--target", "srt", "--bin", srt(), "--policy", policy, "--only", name)
    assert result.code == 1 and '"~/.ssh"' in result.out
