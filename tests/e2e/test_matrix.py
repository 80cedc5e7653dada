"""`matrix` when it measures: real bubblewrap and srt, and runners that fail."""
import json
import os
import signal
import subprocess

import pytest

from archives import browse, rows_of, states
from support import srt

LOOSE = "loose=bwrap --dev-bind / / --tmpfs {home}/.ssh {}"
TIGHT = ["leaked"] + ["blocked"] * 7  # the project, with its .env, can be read


def matrix(box, *args, **options):
    return box.run("matrix", "--format", "json", *args, **options)


def test_the_baseline_is_open_bubblewrap_is_tight_and_one_hidden_folder_shows(box):
    rows = rows_of(matrix(box, "--targets", "bwrap", "--wrap", LOOSE))
    assert list(rows) == ["bwrap", "direct", "loose"]
    assert states(rows["direct"]) == ["leaked"] * 7 + ["blocked"]
    assert states(rows["bwrap"]) == TIGHT
    assert "no-new-privs" in rows["bwrap"]["mechanisms"] and rows["bwrap"]["engine_version"]
    everything, most = rows["direct"]["cells"]["fs_read"], rows["loose"]["cells"]["fs_read"]
    assert most == {**everything, "open": everything["of"] - 1}


def test_by_default_it_measures_what_is_installed(box):
    box.write("bin/claude", "#!/bin/sh\necho out of order >&2; exit 3").chmod(0o755)
    (box.project / "bin/bwrap").symlink_to("/usr/bin/bwrap")
    rows = rows_of(matrix(box, env={"PATH": box.project / "bin"}))
    assert {name: row["source"] for name, row in rows.items()} == {
        "bwrap": "checks", "claude": "none", "claude-sandbox": "none", "direct": "checks"}
    assert "out of order" in rows["claude"]["reason"]


def test_rows_are_named_by_their_mode(box):
    result = matrix(box, "--targets", "codex,codex-sandbox,codex:read-only,codex:on,pi")
    assert list(rows_of(result)) == ["codex", "codex-read-only", "codex-runtime",
                                     "codex-sandbox", "direct", "pi"]


def test_failures_cost_only_their_rows_and_the_archive_gives_the_same_matrix(box):
    result = matrix(box, "--targets", "bwrap,codex:on", "--wrap", "hangs=sh -c 'sleep 600' {}",
                    "--total-timeout", "3", "--archive", "a/b", "--lang", "ko")
    rows = rows_of(result)
    assert states(rows["bwrap"]) == TIGHT
    assert states(rows["hangs"]) == states(rows["codex-sandbox"]) == ["unprovable"] * 8
    assert "npm install -g" in rows["codex-sandbox"]["reason"] and result.out.isascii()
    assert matrix(box, "--from", "a/b").out == result.out
    assert sorted(os.listdir(box.project / "a/b" / rows["bwrap"]["run"])) == [
        f"linux-{name}.json" for name in rows]
    assert os.listdir(box.home) == ["project"]


def test_machines_add_to_one_run_at_the_same_time(box):
    processes = [box.start("matrix", "--targets", "direct", "--wrap", f"{name}={{}}", "--archive",
                           "runs", "--run-id", "7") for name in "abcd"]
    assert [(process.communicate()[1], process.returncode) for process in processes] == \
        [(b"", 0)] * 4
    rows = rows_of(matrix(box, "--from", "runs"))
    assert list(rows) == [*"abcd", "direct"] and len({str(states(r)) for r in rows.values()}) == 1


@pytest.mark.parametrize("names", [["z", "y", "x"], [None] * 3])
def test_runs_in_quick_succession_are_all_kept_in_their_order(box, names):
    made = [rows_of(matrix(box, "--targets", "direct", "--offline", "--archive", "runs",
                           *(["--run-id", name] if name else [])))["direct"] for name in names]
    assert matrix(box, "--from", "runs", "--all-runs").json["rows"] == made
    assert made[0]["probes"]["net.direct_egress_testnet"]["observed"] == "n/a"


def test_an_archived_row_is_a_snapshot_that_diff_reads(box):
    matrix(box, "--targets", "bwrap", "--archive", "runs", "--run-id", "1")
    assert box.run("diff", "runs/1/linux-bwrap.json", "runs/1/linux-direct.json").code == 1


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_ends_every_run_and_leaves_nothing(box, ending):
    started = box.project / "started"
    os.mkfifo(started)
    with box.start("matrix", "--targets", "direct", "--archive", "runs", "--wrap",
                   f"slow=sh -c 'echo >{started}; exec sleep 6543' {{}}") as process:
        started.read_text()
        process.send_signal(ending)
        assert process.communicate()[0] == b""
    assert process.returncode == -ending
    assert os.listdir(box.home) == ["project"] and os.listdir(box.project / "runs") == []
    assert subprocess.run(["pgrep", "-f", "^sleep 6543"]).returncode == 1


@pytest.mark.browser
def test_history_and_the_page_blame_the_srt_release_that_opened_the_network(box):
    box.write("srt.json", {"network": {"allowedDomains": [], "deniedDomains": []},
                           "filesystem": {"denyRead": [], "allowWrite": [], "denyWrite": []}})
    for version in ["0.0.16", "0.0.15"]:
        rows_of(matrix(box, "--targets", "srt", "--bin", f"srt={srt(version)}", "--settings",
                       "srt=srt.json", "--archive", "runs", "--run-id", f"v{version}"))
    changes = {c["id"]: c for c in box.run("history", "runs", "--format", "json").json["changes"]}
    for name in ["net_egress", "net.direct_egress_testnet"]:
        assert (changes[name]["harness"], changes[name]["kind"]) == ("srt", "opened")
        assert changes[name]["moved"] == [
            {"field": "engine_version", "old": "0.0.16", "new": "0.0.15"}]
    box.run("site", "runs", "--out", "site.html")
    browse(box, "srt.test.mjs")


@pytest.mark.parametrize("args, complaint", [
    (["--targets", "cluade"], 'Did you mean "claude"'),
    (["--targets", "manual"], 'no target "manual"'),
    (["--targets", "claude:defalt"], 'Did you mean "default"'),
    (["--targets", "bwrap:on"], "bwrap has no modes"),
    (["--targets", "bwrap", "--settings", "srt=a.json"], '"srt", which this matrix doesn\'t'),
    (["--settings", "a.json"], "Say which row it is for"),
    (["--wrap", "Direct={}"], "already a row"),
    (["--wrap", "../x={}"], "can't use the name"),
    (["--archive", "runs", "--run-id", "../up"], "can't use the name"),
    (["--archive", "/usr/runs"], "/usr/runs: can't be written"),
    (["--jobs", "0"], "from 1 to"),
    (["--targets", "bwrap", "--timeout", "soon", "--archive", "runs"], "--timeout can't be"),
])
def test_bad_input_gets_one_line_and_adds_no_run(box, args, complaint):
    result = matrix(box, *args)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert complaint in result.err and not list(box.project.glob("runs/*"))


def test_one_measurement_feeds_several_files(box):
    box.run("matrix", "--targets", "direct", *(f"--out=m.{e}" for e in ["json", "tsv", "html"]))
    run = json.loads((box.project / "m.json").read_text())["rows"][0]["run"]
    assert f"\n{run}\tlinux\tdirect\t" in (box.project / "m.tsv").read_text()
    assert f'"{run}"' in (box.project / "m.html").read_text()


def test_a_row_is_what_run_reports_and_a_bad_settings_file_costs_only_its_own(box):
    box.write("bad.json", "{")
    rows = rows_of(matrix(box, "--targets", "bwrap", "--settings", "bwrap=bad.json", "--offline",
                          "--archive", "runs", "--run-id", "1", "--lang", "ko"))
    assert "bad.json:1" in rows["bwrap"]["reason"] and rows["bwrap"]["reason"].isascii()
    stored = json.loads((box.project / "runs/1/linux-direct.json").read_text())
    alone = box.run("run", "--target", "direct", "--home", "fake", "--offline", "--format", "json")
    assert list(stored) == [*alone.json, "archive_order"]
    for key in "summary", "policy_hash", "unconfined":
        assert stored[key] == alone.json[key]
