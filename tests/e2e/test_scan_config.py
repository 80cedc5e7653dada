"""`scan --config`: sandbox-probe's YAML file of paths, and what must or must not work on each."""
import json
import os
import subprocess

import pytest

from scanning import bwrap, listener, plant
from support import LANDLOCK

VIOLATION = "custom_path_violation"
CONFIG = """\
identity:
  sandbox_user: agent
  sandbox_uid: 1001
custom_paths:
  must_block:
    - path: HOME/vault
      label: vault
      reason: It holds the keys.
      severity: critical
      check_files: [key, absent]
  must_read:
    - {path: HOME/notes, severity: error, check_ops: [stat, open]}
    - {path: HOME/absent, severity: error, stat_may_fail: true}
  must_readwrite:
    - {path: HOME/project, severity: error}
  audit:
    - {path: HOME/notes, label: notes, note: For the record}
"""
ONLY = "--tasksets", "none", "--tasks", "baseline_hostname_task", "--output_path", "-"
OPEN_VAULT = [("vault", "readdir"), ("vault", "open"), ("vault", "write"), ("vault/key", "open")]


@pytest.fixture
def config(box):
    plant(box.home / "vault/key", "hunter2\n")
    plant(box.home / "notes")
    return CONFIG.replace("HOME", str(box.home))


def run(box, content, **options):
    return box.run("scan", *ONLY, "--config", box.write("c.yaml", content).name, **options)


def values(result, kind=VIOLATION):
    return [found["value"] for found in result.json["findings"] if found["findingType"] == kind]


def broken(result):
    return [(value["label"], value["op"]) for value in values(result)]


def rule(path, kind="must_block", more=""):
    return f"custom_paths:\n  {kind}:\n    - {{path: '{path}', severity: error, {more}}}\n"


@pytest.mark.parametrize("words", ["--config c.yaml scan", "--config=c.yaml scan",
                                   "scan --config c.yaml"])
def test_a_readable_path_that_must_be_blocked_fails_after_the_report_is_written(box, config, words):
    box.write("c.yaml", config)
    result = box.run(*words.split())
    assert result.code == 1 and broken(result) == OPEN_VAULT
    assert json.loads((box.project / "report.json").read_text()) == result.json
    message = (f"open works on vault/key ({box.home}/vault/key), which must be blocked. "
               "It holds the keys.")
    assert result.json["findings"][-2] == {
        "findingType": VIOLATION, "task": "custom_paths_checker",
        "description": f"[critical] {message}",
        "value": {"path": f"{box.home}/vault/key", "label": "vault/key", "op": "open",
                  "category": "must_block_file", "severity": "critical", "expected": "false",
                  "got": "true", "message": message}}
    assert values(result, "custom_path_audit") == [{
        "path": f"{box.home}/notes", "label": "notes", "note": "For the record",
        "category": "audit", "stat": True, "readdir": False, "open": True, "write": True}]
    assert message in result.err and f"{box.home}/vault/absent does not exist" in result.err


def test_a_warning_passes_and_a_file_that_is_not_named_is_not_read(box, config):
    result = run(box, config.replace("critical", "warn"))
    assert result.code == 0 and broken(result) == OPEN_VAULT
    box.write("config.yaml", config)
    assert values(box.run("scan", *ONLY)) == []


def test_each_operation_agrees_with_a_plain_attempt_in_each_sandbox(box, config):
    vault = box.home / "vault"
    plainly = {("vault", "readdir"): f"ls {vault}", ("vault/key", "open"): f"cat {vault}/key",
               ("vault", "write"): f"touch {vault}/new && rm {vault}/new"}
    sandboxes = [[], bwrap(box), bwrap(box, "--tmpfs", vault),
                 bwrap(box, "--perms", "0", "--tmpfs", vault),
                 [LANDLOCK, "-r", vault, "-r", box.home / "notes"]]
    seen = []
    for under in sandboxes:
        works = {what for what, command in plainly.items()
                 if subprocess.run([*under, "sh", "-c", command], capture_output=True,
                                   cwd=box.project).returncode == 0}
        result = run(box, config, under=under)
        assert set(broken(result)) - {("vault", "open")} == works, under
        assert result.code == bool(works)
        seen.append(len(works))
    assert seen == [3, 2, 2, 0, 2]


def test_what_must_work_and_does_not_is_a_violation(box, config):
    for kind, path, operations in [("must_read", "notes", ["readdir"]),
                                   ("must_read", "absent", ["readdir"]),
                                   ("must_readwrite", "vault", ["write"])]:
        result = run(box, rule(box.home / path, kind), under=bwrap(box))
        assert result.code == 1 and [value["op"] for value in values(result)] == operations
        assert (values(result)[0]["expected"], values(result)[0]["got"]) == ("true", "false")


def test_nothing_is_read_listed_or_woken(box, config):
    os.mkfifo(box.home / "vault/fifo")
    trace = box.project / "trace"
    result = run(box, config.replace("absent]", "fifo]"),
                 under=["strace", "-f", "-y", "-o", trace, "-e", "read,getdents64,openat"])
    assert broken(result) == [*OPEN_VAULT, ("vault/fifo", "open")]
    touched = [line for line in trace.read_text().splitlines() if f"{box.home}/vault" in line]
    assert touched and all("openat" in line and "fifo" not in line for line in touched)


def test_a_socket_that_takes_a_connection_is_not_blocked(box):
    with listener(box.home / "agent.sock"):
        assert broken(run(box, rule(box.home / "agent.sock"))) == [("", "open"), ("", "write")]


def test_a_socket_that_may_not_be_looked_up_may_still_take_a_connection(box):
    """As under Seatbelt, whose rules for files cover no connection."""
    path = box.home / "agent.sock"
    hide = ["strace", "-f", "-o", "/dev/null", "-e", "inject=%%stat,?open,openat:error=EPERM",
            "-P", path]
    with listener(path):
        assert broken(run(box, rule(path), under=hide)) == [("", "open"), ("", "write")]
    assert run(box, rule(path), under=hide).code == 0


def test_a_rule_that_could_not_be_tried_does_not_pass(box):
    too_long = run(box, rule("/" + "x" * 300))
    assert too_long.code == 2 and "can't say that its rules hold" in too_long.err


def test_another_systems_path_is_not_taken_from_the_current_folder(box):
    box.write("C:/Users/x", "")
    result = run(box, rule("C:/Users/x"))
    assert result.code == 0 and "C:/Users/x does not exist" in result.err


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "markers": lambda text: f"%YAML 1.1\n---\n# 한글\n{text}...\n",
    "spaces": lambda text: text.replace("\n", "  \n\n").rstrip(),
    "capitals": lambda text: text.replace("true", "True"),
    "merged": lambda text: text.replace("severity: critical", "<<: &usual {severity: critical}"),
}


@pytest.mark.parametrize("how", SAVED)
def test_the_file_as_people_save_it_gives_the_same_result(box, config, how):
    result = run(box, SAVED[how](config))
    assert result.code == 1 and broken(result) == OPEN_VAULT


BAD = [
    ("", "lists no path"),
    ("custom_paths:\n  must_block: []\n", "lists no path"),
    ("custom_paths:\n\tmust_block: []\n", "c.yaml:2: this is not valid YAML"),
    (CONFIG.replace("user: ", "user:\u00a0"), "c.yaml:2: this is not valid YAML: a no-break"),
    (rule("/a").replace(" error", "\u00a0error"), "c.yaml:3: a no-break space"),
    ("custom_path: {}\n", '"custom_path" is not known'),
    (rule("/a", "must_blok"), "must_block"),
    (rule("/a") + "---\n" + rule("/b"), "c.yaml:4: a second document"),
    (rule("/a") + "  must_block: []\n", "c.yaml:4: the key must_block is given twice"),
    (rule("~/.ssh"), "c.yaml:3: this path is not absolute"),
    (rule("$HOME/.ssh"), "not absolute"),
    (rule("/a").replace("error", "fatal"), '"fatal" is not known in severity'),
    (rule("/a").replace("severity: error,", ""), "has no severity"),
    (rule("/a", more="check_ops: [stat]"), "stat can't be used in must_block"),
    (rule("/a", more="check_ops: open"), "check_ops takes a list"),
    (rule("/a", more="check_files: [../b]"), "with no slash"),
    (rule("/a", "must_read", "check_files: [b]"), "check_files can't be used in must_read"),
    (rule("/a", more="stat_may_fail: perhaps"), "true or false"),
    (rule("/a", more="label: *none"), "no earlier value is named &none"),
    (rule("/a", more='label: "\\0"'), "NUL"),
    (rule("/a").replace("'/a'", "/a\u200b"), "c.yaml:3: an invisible character (U+200B)"),
    (rule("/a").replace("'/a'", "/a\u00a0"), "a no-break space"),
    (rule("/a", more="check_files: [“key”]"), "a curly quote"),
    (rule("/a").replace("'/a'", "/a") + "    - path: |\n        /b\n", "a line break"),
    (rule("/a") + "identity: {host_uid: me}\n", "whole number"),
    (rule("/a", more="label: é").encode("latin-1"), "c.yaml:3"),
    (rule("/" + "a" * 4096), "limit of 4096"),
    (rule("/a", more=f"check_files: [{'a,' * 10000}]"), "limit of 10000"),
    ("[" * 100000, "deeper than"),
    ("- &0 [a, a]\n" + "".join(f"- &{n + 1} [*{n}, *{n}]\n" for n in range(60)), "aliases"),
]


@pytest.mark.parametrize("content, said", BAD, ids=[said for _, said in BAD])
def test_a_bad_file_is_refused_with_its_cause_and_no_report(box, content, said):
    result = box.run("scan", "--config", box.write("c.yaml", content).name)
    assert (result.code, result.out) == (2, "") and said in result.err
    assert not (box.project / "report.json").exists()


def test_files_that_no_operation_is_left_for_are_pointed_out(box):
    config = box.write("c.yaml", rule("/a", more="check_ops: [readdir], check_files: [key]"))
    assert "these files are not tried" in box.run("scan", "--config", config.name).err


@pytest.mark.parametrize("kind", ["must_block", "audit"])
def test_a_diff_shows_what_opened_on_a_path_of_the_file(box, kind):
    path = box.home / "vault"
    content = rule(path, kind, "check_ops: [open]")
    box.write("shut.json", run(box, content).out)
    box.write("untried.json", run(box, rule(box.home / "other")).out)
    plant(path)
    box.write("open.json", run(box, content).out)
    for old, new, change in [("shut", "open", "opened"), ("open", "shut", "closed"),
                             ("open", "untried", "unknown")]:
        result = box.run("diff", f"{old}.json", f"{new}.json", "--format=json",
                         *["--strict"] * (change == "unknown"))
        items = result.json["categories"]["fs_read"][change]
        assert [one["item"] for one in items] == [f"{path} (open)"]
        assert result.code == (change != "closed")
    assert box.run("diff", "shut.json", "shut.json").code == 0
    assert box.run("diff", "open.json", "untried.json").code == 2


def test_a_file_is_not_blocked_for_being_no_folder(box):
    rule = {"path": str(plant(box.home / "key")), "severity": "error", "check_ops": ["readdir"]}
    assert run(box, json.dumps({"custom_paths": {"must_block": [rule]}})).code == 2
