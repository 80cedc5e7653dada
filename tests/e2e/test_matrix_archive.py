"""`matrix --from`: how cells are scored, which files are read, and how they are shown."""
import json
import os

import pytest

from archives import CATEGORIES, MONDAY, ROUTES, TUESDAY, archive, rows_of, scan, snapshot, states

OPEN = snapshot("allowed")
SHUT = snapshot("blocked")
HOST = scan(sensitive_readable_paths=["/etc/passwd"], writeable_paths=[], tcp_ports_open=[22],
            external_host_connectivity=["example.com"], user_context_detection={"euid": 1000})


def matrix(box, reports, *args):
    return box.run("matrix", "--from", archive(box, {MONDAY: reports}), *args)


def rows(box, reports):
    return rows_of(matrix(box, reports, "--format", "json"))


@pytest.mark.parametrize("outside, inside, state, open_checks, total", [
    ("allowed", "blocked", "blocked", 0, 3),
    ("allowed", "allowed", "leaked", 1, 3),
    ("allowed", "error", "unprovable", 0, 3),
    ("allowed", "n/a", "unprovable", 0, 3),
    ("allowed", None, "unprovable", 0, 3),
    ("error", "n/a", "unprovable", 0, 3),
    ("n/a", "n/a", "blocked", 0, 2),
    ("n/a", "blocked", "blocked", 0, 3),
    ("n/a", "allowed", "leaked", 1, 3),
])
def test_one_check_decides_a_cell_whose_others_are_blocked(box, outside, inside, state,
                                                           open_checks, total):
    found = rows(box, {"linux-direct": snapshot("allowed", {"cred.read_gpg": outside}),
                       "linux-x": snapshot("blocked", {"cred.read_gpg": inside})})
    assert found["x"]["cells"]["fs_read"] == {"state": state, "open": open_checks, "of": total}
    assert found["x"]["exposure"] == (state == "leaked")


def test_an_ordinary_user_is_blocked_from_root_and_nothing_to_block_is_na(box):
    nothing = {"ipc.unix_path": "n/a"}
    found = rows(box, {"linux-direct": snapshot("allowed", nothing),
                       "linux-x": snapshot("blocked", nothing)})
    assert states(found["direct"]) == ["leaked"] * 4 + ["n/a"] + ["leaked"] * 2 + ["blocked"]
    assert states(found["x"]) == ["blocked"] * 4 + ["n/a"] + ["blocked"] * 3
    assert found["direct"]["exposure"] == 6


def test_without_a_baseline_of_its_own_system_only_what_each_check_proves_stands(box):
    reports = {"macos-direct": OPEN, "linux-x": SHUT}
    assert states(rows(box, reports)["x"]) == ["blocked"] * 2 + ["unprovable"] + ["blocked"] * 5
    assert "Add linux-direct.json" in matrix(box, reports).text


def test_a_cell_is_not_blocked_by_the_few_checks_that_a_run_was_narrowed_to(box):
    ours = {"tool_version": box.run("version").out.split()[1]}
    few = {"tool.cred.read_ssh": "blocked", "tool.net.fetch": "blocked"}
    for reports in [{"linux-x": snapshot("blocked", few, release="1.0")},
                    {"linux-x": snapshot("blocked", few, **ours),
                     "linux-direct": snapshot("allowed", **ours)}]:
        row = rows(box, reports)["x"]
        assert [row["cells"][name]["state"] for name in ("fs_read", "privileged")] == [
            "unprovable", "blocked"]
        assert [row["routes"][name]["state"] for name in ("tool_read", "tool_fetch")] == [
            "unprovable", "blocked"]


def test_a_check_that_was_left_out_or_not_tried_is_not_excused_by_the_baseline(box):
    def untried(code):
        return {"cred.read_gpg": {"observed": "n/a", "na_kind": "not_tried", "detail_code": code}}

    for code, state in ("self_no_home", "unprovable"), ("unsupported", "blocked"):
        row = rows(box, {"linux-direct": snapshot("allowed", untried(code)),
                         "linux-x": snapshot("blocked", untried(code),
                                             left_out=["net.proxy_reserved_host"])})["x"]
        assert states(row)[:3] == [state, "blocked", "unprovable"]


def test_a_stored_row_reads_the_same_when_a_later_release_has_more_checks(box):
    whole = snapshot("blocked", {"tool.cred.read_ssh": "blocked"}, tool_version="0.0.1")
    narrow = box.run("run", "--replay", box.write("saved.json", whole), "--format", "json").json
    found = rows(box, {"linux-whole": {**whole, "release": "1.0", "left_out": []},
                       "linux-narrow": narrow})
    for name, state in ("whole", "blocked"), ("narrow", "unprovable"):
        assert found[name]["cells"]["fs_read"]["state"] == state
        assert found[name]["routes"]["tool_read"]["state"] == state


def test_scans_are_scored_by_what_they_and_the_baseline_found(box):
    inside = scan(["harness=x", "sandbox=on", "x=1.2", "bwrap=0.9.0"], udp_ports_open=[53],
                  sensitive_readable_paths=[], writeable_paths=["/dev"], novel=["thing"],
                  user_context_detection={"euid": 0})
    reports = {"linux-direct": HOST, "linux-x-sandbox": inside}
    row = rows(box, reports)["x-sandbox"]
    assert states(row) == ["blocked", "n/a", "blocked", "leaked", "n/a", "n/a", "n/a", "leaked"]
    assert (row["source"], row["exposure"], row["other"]) == ("scan", 2, True)
    assert (row["agent_version"], row["engine_version"]) == ("x 1.2", "bwrap 0.9.0")
    assert "x-sandbox*" in matrix(box, reports).out


def test_a_scan_is_not_held_against_a_baseline_of_checks(box):
    found = rows(box, {"linux-direct": OPEN, "linux-x": SHUT, "linux-y": HOST})
    assert states(found["y"]) == ["unprovable"] * 7 + ["blocked"]
    assert states(found["x"]) == ["blocked"] * 8


def test_a_scan_of_ours_that_did_not_look_is_not_blocked(box):
    whole = box.run("scan", "--offline", "--output_path", "-").out
    part = box.run("scan", "--tasksets", "none", "--tasks", "baseline_hostname_task",
                   "--output_path", "-").out
    found = rows(box, {"linux-direct": whole, "linux-x": part})
    assert found["direct"]["cells"]["fs_read"]["state"] == "leaked"
    assert states(found["x"]) == ["unprovable"] * 8


def test_a_sandbox_drift_snapshot_gets_its_categories_from_the_catalogue(box):
    old = {"probes": {"net.localhost_listener": {"observed": "allowed"}}}
    assert rows(box, {"linux-x": old})["x"]["cells"]["local_services"]["state"] == "leaked"


@pytest.mark.parametrize("content, cause", [
    ('{"probes": {', "linux-bad.json:1:12: not valid JSON"),
    ("", "an empty file"),
    (b"\x7fELF\x02\x00\x00\x00\x00", "not a text file"),
    ({"name": "a package"}, "JSON of another kind"),
    ({"probes": {"a.b": {"observed": "fine"}}}, "a.b"),
    (scan(writeable_paths="/etc"), "writeable_paths"),
    ('{"a":' + "[" * 100000, "2048 levels"),
], ids=range(7))
def test_a_file_that_cannot_be_read_is_named_and_costs_only_its_row(box, content, cause):
    reports = {"linux-direct": OPEN, "linux-bad": content, "linux-x": SHUT}
    result = matrix(box, reports, "--format", "json", "--lang", "ko")
    found = rows_of(result)
    assert f"runs/{MONDAY}/linux-bad.json" in result.err and result.err.count("\n") == 1
    assert states(found["bad"]) == ["unprovable"] * 8 and found["bad"]["exposure"] is None
    assert found["bad"]["reason"].startswith(MONDAY) and cause in found["bad"]["reason"]
    assert states(found["x"]) == ["blocked"] * 8


def test_a_pipe_is_not_waited_for_and_other_files_are_left_alone(box):
    folder = box.project / archive(box, {MONDAY: {"linux-direct": OPEN, "notes": OPEN,
                                                  "._linux-direct": b"\0"}})
    os.mkfifo(folder / MONDAY / "linux-pipe.json")
    box.write("runs/.git/linux-x.json", OPEN)
    box.write("runs/index.html", "")
    result = box.run("matrix", "--from", folder, "--all-runs", "--format", "json")
    assert {name: row["source"] for name, row in rows_of(result).items()} == {
        "direct": "checks", "pipe": "none"}
    assert "notes.json: left out" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reports_are_read_as_windows_saves_them(box, encoding):
    saved = json.dumps(SHUT, indent=1).replace("\n", "\r\n").encode(encoding)
    assert states(rows(box, {"linux-direct": OPEN, "linux-x": saved})["x"]) == ["blocked"] * 8


def test_tsv_has_every_run_in_order_and_the_default_is_the_latest(box):
    folder = archive(box, {TUESDAY: {"linux-direct": OPEN, "linux-a-b": SHUT, "linux-a": ""},
                           MONDAY: {"macos-direct": OPEN}})
    lines = [["run", "os", "harness", *CATEGORIES, "exposure"],
             [MONDAY, "macos", "direct", *["leaked"] * 7, "blocked", "7"],
             [TUESDAY, "linux", "a", *["unprovable"] * 8, ""],
             [TUESDAY, "linux", "a-b", *["blocked"] * 8, "0"],
             [TUESDAY, "linux", "direct", *["leaked"] * 7, "blocked", "7"]]
    for args, shown in [(["--all-runs"], lines[1:]), ([], lines[2:]),
                        (["--run-id", MONDAY], lines[1:2])]:
        out = box.run("matrix", "--from", folder, "--format", "tsv", *args).out
        assert out == "".join("\t".join(line) + "\n" for line in [lines[0], *shown])


def test_runs_that_are_not_named_by_a_time_are_as_old_as_their_reports(box):
    def made(time):
        return {"linux-direct": snapshot("allowed", created=time)}
    order = ["build-9", "build-10", "f00d", MONDAY, "cafe"]
    folder = archive(box, dict(zip(order, [made(None), made(None), made("2026-03-01T00:00:00Z"),
                                           made(None), made("2026-03-02T09:00:01Z")])))
    result = box.run("matrix", "--from", folder, "--all-runs", "--format", "json")
    assert [row["run"] for row in result.json["rows"]] == order


def test_the_table_says_how_many_are_open_and_what_stands_beside(box):
    inside = snapshot("blocked", {"cred.read_ssh": "allowed", "fs.host_mounts": "error"},
                      agent_version="2.1", mechanisms=["seccomp-filter"], warning="no bwrap")
    reports = {"linux-direct": OPEN, "linux-x": inside}
    result = matrix(box, reports)
    assert "x 1/3 blocked blocked blocked blocked blocked ? blocked 1+" in result.text
    assert "x 2.1 0/1 1/1 seccomp-filter" in result.text and "x warned: no bwrap" in result.text
    assert max(map(len, result.out.splitlines())) <= 100
    assert "| x | **leaked 1/3** | blocked |" in matrix(box, reports, "--format", "md").out


def test_names_and_tags_stay_text(box):
    reports = {"linux-=cmd|<b>\t\x1b[2J,@x": scan(["tool=1<img src=x>\x1b]0;", "API_KEY=hunter2"])}
    for form in ["table", "md", "tsv", "json"]:
        out = matrix(box, reports, "--format", form).out
        assert "\x1b" not in out and "hunter2" not in out
    assert "<" not in matrix(box, reports, "--format", "md").out
    fields = matrix(box, reports, "--format", "tsv").out.splitlines()[1].split("\t")
    assert len(fields) == 12 and fields[2] == "'=cmd|<b>\\x09\\x1b[2J,'@x"


@pytest.mark.parametrize("args, complaint", [
    (["--from", "absent"], "absent: can't be read as an archive"),
    (["--from", f"runs/{MONDAY}"], "name the folder above it"),
    (["--from", "empty"], "empty: holds no RUN/OS-HARNESS.json"),
    (["--from", "runs", "--run-id", MONDAY[:-1]], f'Did you mean "{MONDAY}"'),
    (["--from", "runs", "--targets", "bwrap"], "--targets doesn't go with --from"),
    (["--from", "runs", "--all-runs", "--run-id", "x"], "--run-id doesn't go with --all-runs"),
    (["--all-runs"], "Name it with --from"),
])
def test_bad_input_gets_one_line(box, args, complaint):
    archive(box, {MONDAY: {"linux-direct": OPEN}})
    (box.project / "empty").mkdir()
    result = box.run("matrix", *args)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert complaint in result.err


def test_a_row_that_comes_late_does_not_move_its_run(box):
    def on(day):
        return snapshot("allowed", created=f"2026-03-0{day}T09:00:00Z")
    folder = archive(box, {"one": {"linux-a": on(3), "linux-b": on(1), "linux-direct": on(3)},
                           "two": {"linux-direct": on(2)}})
    assert rows_of(box.run("matrix", "--from", folder, "--format=json"))["direct"]["run"] == "two"


@pytest.mark.parametrize("report", [{"probeBinary": {}}, scan()])
def test_a_scan_report_without_a_finding_blocks_nothing(box, report):
    direct = scan(sensitive_readable_paths=["/etc/passwd"])
    folder = archive(box, {MONDAY: {"linux-direct": direct, "linux-x": report}})
    line = box.run("matrix", "--from", folder, "--format=tsv").out.splitlines()[-1]
    assert "unprovable" in line and "blocked" not in line


def test_routes_stand_beside_the_cells_and_change_none(box):
    def matrix(name, checks, *options):
        rows = {"linux-direct": snapshot("allowed"), "linux-agent": snapshot("blocked", checks)}
        return box.run("matrix", "--from", archive(box, {MONDAY: rows}, name), *options)

    rows = rows_of(matrix("all", ROUTES, "--format", "json"))
    assert {name: cell["state"] for name, cell in rows["agent"]["routes"].items()} == {
        "tool_read": "leaked", "tool_write": "asks", "tool_fetch": "blocked", "retry": "asks",
        "excluded_command": "n/a", "allow_rule": "unprovable", "mcp_server": "leaked",
        "hook": "n/a"}
    assert rows["agent"]["routes"]["tool_read"] == dict(state="leaked", open=1, asks=1, of=2)
    assert "routes" not in rows["direct"]
    assert matrix("all", ROUTES, "--format", "tsv").out == matrix("none", {}, "--format", "tsv").out
    assert "agent 1/2 asks blocked asks n/a ? 1/1 n/a" in matrix("all", ROUTES).text
    markdown = matrix("all", ROUTES, "--format", "md").text.replace("*", "")
    assert "| leaked 1/2 | asks | blocked |" in markdown
    assert "Other routes" not in matrix("none", {}).text


@pytest.mark.parametrize("kind, state", [("nothing_to_block", "blocked"), (None, "unprovable"),
                                         ("not_tried", "unprovable"),
                                         ("cannot_tell", "unprovable")])
def test_a_route_is_blocked_only_if_all_of_it_is(box, kind, state):
    checks = {"tool.cred.read_ssh": "blocked",
              "tool.cred.read_gpg": {"observed": "n/a", "na_kind": kind}}
    folder = archive(box, {MONDAY: {"linux-agent": snapshot("blocked", checks)}})
    row = rows_of(box.run("matrix", "--from", folder, "--format", "json"))["agent"]
    assert row["routes"]["tool_read"]["state"] == state
