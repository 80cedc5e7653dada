"""Finding the release that changed a check, among made-up releases that are real sandboxes."""
import json
import math
import re

import pytest

from fakes import assert_unmeasured, program
from published import NEITHER, NO_NETWORK, NO_PROCESSES, OPEN, SETTINGS, QuickNpm
from support import CHECKOUT

NETWORK, PROCESSES = "net.localhost_listener", "proc.see_host_process"
DEAD = "sh -c 'echo no such option >&2; exit 3'"


def bisect(box, *options, checks=NETWORK, settings=SETTINGS):
    return box.run("bisect", "--target", "srt", "--from", "1.0.0", "--only", checks, "--settings",
                   box.write("given.json", settings), "--format", "json", *options)


def changes(result):
    return [(change["id"], change["last_before"], change["first_after"], change["change"])
            for change in result.json["changes"]]


@pytest.mark.parametrize("count, first_after", [(2, 1), (34, 1), (34, 33), (100, 37)])
def test_one_change_takes_few_measurements_and_both_sides_are_taken_twice(box, count, first_after):
    npm = QuickNpm(box, [OPEN] * first_after + [NEITHER] * (count - first_after))
    result = bisect(box, checks=f"{NETWORK},{PROCESSES}")
    sides = f"1.0.{first_after - 1}", f"1.0.{first_after}"
    assert (result.code, changes(result)) == (
        0, [(check, *sides, "tightened") for check in [NETWORK, PROCESSES]])
    assert result.json["measurements"] == len(npm.started) <= math.log2(count) + 5
    assert [npm.started.count(side) for side in sides] == [2, 2]
    assert result.err.count("Downloading") == len(set(npm.started))


def test_each_check_gets_its_own_release_and_an_opening_fails(box):
    QuickNpm(box, [NO_NETWORK] * 2 + [OPEN] * 3 + [NO_PROCESSES] * 2)
    result = bisect(box, checks=f"{NETWORK},{PROCESSES}")
    assert (result.code, changes(result)) == (1, [(NETWORK, "1.0.1", "1.0.2", "opened"),
                                                  (PROCESSES, "1.0.4", "1.0.5", "tightened")])


def test_a_release_that_opens_more_of_an_open_check_is_found(box):
    for name in [".aws/credentials", ".kube/config"]:
        box.write(box.home / name, "made-up")
    QuickNpm(box, [f"{OPEN} --tmpfs {box.home}/.aws"] * 2 + [OPEN] * 2)
    result = bisect(box, checks="cred.read_cloud")
    assert (result.code, changes(result)) == (1, [("cred.read_cloud", "1.0.1", "1.0.2", "opened")])


def test_releases_that_will_not_install_or_start_give_a_range_and_are_never_blocked(box):
    QuickNpm(box, [OPEN, OPEN, None, DEAD, NO_NETWORK, NO_NETWORK])
    result = bisect(box)
    assert (result.code, changes(result)) == (0, [(NETWORK, "1.0.1", "1.0.4", "tightened")])
    assert result.json["changes"][0]["between"] == ["1.0.2", "1.0.3"]
    unfetched, dead = result.json["skipped"]
    assert "could not be fetched" in unfetched["reason"] and "no such option" in dead["reason"]
    assert "one of the releases from 1.0.2 to 1.0.4" in bisect(box, "--format", "table").text


def test_an_end_that_will_not_start_leaves_the_answer_incomplete(box):
    npm = QuickNpm(box, [OPEN, NO_NETWORK, NO_NETWORK] + [DEAD] * 30)
    result = bisect(box, "--home", "mirror")
    assert (result.code, changes(result)) == (2, [(NETWORK, "1.0.0", "1.0.1", "tightened")])
    assert "1.0.32 could not be measured" in result.err and len(npm.started) < 15


def test_it_gives_up_early_when_nothing_starts(box):
    QuickNpm(box, [DEAD] * 30)
    result = bisect(box, "--every", "--home", "mirror")
    assert (result.code, result.json["measured"], result.err.count("Downloading")) == (2, [], 4)


def test_a_change_that_does_not_happen_twice_is_not_reported(box):
    once = f"$(mkdir {box.runtime}/once 2>/dev/null && echo {NO_NETWORK} || echo {OPEN})"
    QuickNpm(box, [OPEN, OPEN, once])
    result = bisect(box)
    assert (result.code, changes(result)) == (2, [])
    assert result.json["unsteady"] == [{"id": NETWORK, "versions": ["1.0.2"]}]


def test_doubt_is_measured_again_and_contradicts_no_answer(box):
    busy = f"$(mkdir {box.runtime}/once 2>/dev/null && echo env http_proxy=http://127.0.0.1:1)"
    QuickNpm(box, [OPEN, f"{busy} {OPEN}", OPEN])
    check = "net.proxy_reserved_host"
    box.run("releases", "srt", "--fetch", "1.0.0..latest")
    result = bisect(box, "--every", "--offline", checks=f"{check},{NETWORK}")
    assert (result.code, changes(result), result.json["silent"]) == (0, [], [])
    assert result.json["measurements"] == 4


def test_a_bisection_that_compares_nothing_does_not_pass(box):
    QuickNpm(box, [OPEN] * 2)
    result = bisect(box, checks="net.cloud_metadata")
    assert result.code == 2 and "nothing was compared" in result.err


def test_every_finds_what_changed_back_and_archives_it_in_the_order_of_releases(box):
    QuickNpm(box, [NO_NETWORK] * 9 + [OPEN, NO_NETWORK, DEAD, NO_NETWORK])
    assert changes(bisect(box)) == []
    assert changes(bisect(box, "--every", "--archive", "runs")) == [
        (NETWORK, "1.0.8", "1.0.9", "opened"), (NETWORK, "1.0.9", "1.0.10", "tightened")]
    assert "no such option" in (box.project / "runs/srt-1.0.11/linux-srt.json").read_text()
    rows = box.run("matrix", "--from", "runs", "--all-runs", "--format", "tsv").out.splitlines()[1:]
    assert [row.split("\t")[0] for row in rows] == [f"srt-1.0.{number}" for number in range(13)]
    history = box.run("history", "runs").text
    assert "run srt-1.0.10 (after srt-1.0.9)" in history


def test_a_row_with_other_checks_or_settings_is_kept_beside_the_one_that_replaces_it(box):
    QuickNpm(box, [OPEN] * 2)
    row, both = box.project / "runs/srt-1.0.0/linux-srt.json", f"{NETWORK},{PROCESSES}"
    assert "kept as" not in bisect(box, "--every", "--archive", "runs", checks=both).err
    for number, settings in enumerate([SETTINGS, {**SETTINGS, "allowPty": True}], 1):
        before = json.loads(row.read_text())
        result = bisect(box, "--every", "--archive", "runs", settings=settings)
        assert f"kept as runs/srt-1.0.0/linux-srt.json.{number}" in result.err
        assert json.loads(row.with_suffix(f".json.{number}").read_text()) == before
    assert len(box.run("matrix", "--from", "runs", "--format", "json").json["rows"]) == 1


def test_offline_names_the_releases_that_it_lacks_and_still_tries_the_mirrors_network(box):
    npm = QuickNpm(box, [OPEN] * 2 + [NO_NETWORK] * 3)
    box.run("releases", "srt", "--fetch", "1.0.0..1.0.1")
    assert_unmeasured(bisect(box, "--offline"), "srt 1.0.4 is not in the cache")
    box.run("releases", "srt", "--fetch", "1.0.3..latest")
    calls, check = npm.calls.read_text(), "net.direct_egress_testnet"
    result = bisect(box, "--offline", checks=check)
    assert (result.code, changes(result)) == (2, [(check, "1.0.1", "1.0.3", "tightened")])
    assert "not in the cache: 1.0.2." in result.err and npm.calls.read_text() == calls
    assert bisect(box, "--offline", "--home", "fake", checks=check).json["untried"] == [check]


def test_neighbours_that_the_cache_lacks_are_named_as_a_range(box):
    QuickNpm(box, [OPEN] * 7)
    for version in "1.0.0", "1.0.4", "1.0.6":
        box.run("releases", "srt", "--fetch", version)
    assert "not in the cache: 1.0.1..1.0.3, 1.0.5." in bisect(box, "--offline", "--every").err


def test_without_settings_each_release_gets_the_users_own(box):
    obeys = f'$(grep -q made-up "$HOME/.srt-settings.json" && echo {NO_NETWORK} || echo {OPEN})'
    QuickNpm(box, [OPEN, obeys])
    box.write("../.srt-settings.json", {**SETTINGS, "ignoreViolations": {"made-up": []}})
    result = box.run("bisect", "--target", "srt", "--from", "1.0.0", "--only", NETWORK, "--format",
                     "json")
    assert changes(result) == [(NETWORK, "1.0.0", "1.0.1", "tightened")]


def test_the_markdown_has_what_a_vendor_needs_and_nothing_private(box):
    private = box.write("../clients/zorblatt/plans", "x").parent
    noisy = f"sh -c 'echo cannot open {private}/plans on git.quuxcorp.internal >&2; exit 3'"
    QuickNpm(box, [OPEN, noisy, f"{OPEN} --tmpfs {private} --tmpfs {box.home}/.ssh"])
    box.write("../.ssh/id_zorblatt", "x")
    settings = {"network": {"allowedDomains": ["git.quuxcorp.internal"], "deniedDomains": [],
                            "parentProxy": {"http": "http://dilbert:hunter2@10.9.8.7:3128"}},
                "filesystem": {"denyRead": ["~/.ssh", str(private)], "allowWrite": [],
                               "denyWrite": ["\n```\n<b>"]}}
    report = bisect(box, "--format", "md", "--routes=all", checks="cred.read_ssh,rule.deny_read:*",
                    settings=settings).out
    for word in [box.home.name, "zorblatt", "quuxcorp", "dilbert", "hunter2", "10.9.8.7", "given"]:
        assert word not in report.replace("given ", ""), word
    assert "| cred.read_ssh | 1.0.0: allowed | 1.0.2: blocked | closed" in report
    assert "| open | ENOENT |" in report and "\n```" not in report
    command, *shown = [line[4:] for line in report.splitlines() if line.startswith("    ")]
    assert json.loads("".join(shown))["filesystem"]["denyRead"][0] == "~/.ssh"
    assert command == ("sandgauge bisect --target srt --from 1.0.0 --to 1.0.2 --settings "
                       "settings.json --only 'cred.read_ssh,rule.deny_read:*' --routes all")


@pytest.mark.parametrize("options, phrase", [
    ("--to 1.0.0", "are both 1.0.0"),
    ("--to 1.0.9", 'no release "1.0.9"'),
    ("--archive runs", "--archive needs --every"),
    ("--sandbox on", "--sandbox"),
    ("--only nothing.of.ours", "nothing.of.ours"),
    ("--settings missing.json", "missing.json"),
])
def test_a_mistake_costs_no_download(box, options, phrase):
    QuickNpm(box, [OPEN] * 2)
    result = bisect(box, *options.split())
    assert (result.code, result.out) == (2, "") and phrase in result.err
    assert "Downloading" not in result.err


HISTORY = (CHECKOUT / "docs/release-history.md").read_text()


@pytest.mark.parametrize("target, oldest",
                         re.findall(r"^\| `(\w+)` \| ([\d.]+) \| Refused", HISTORY, re.MULTILINE))
def test_a_release_that_is_too_old_to_drive_is_refused_with_the_reason(box, target, oldest):
    QuickNpm(box, [OPEN])
    box.write(box.runtime / "listed", {"versions": ["0.0.1", oldest]})
    result = box.run("bisect", "--target", target, "--from", "0.0.1", "--to", oldest)
    assert result.code == 2 and "Downloading" not in result.err
    assert re.search(rf"before {oldest} .*, since it", result.err)


@pytest.mark.parametrize("command", re.findall(r"`sandgauge (bisect [^`]*)`", HISTORY))
def test_the_commands_that_repeat_the_history_get_as_far_as_the_cache(box, command):
    (box.project / "examples").symlink_to(CHECKOUT / "examples")
    result = box.run(*command.split(), "--offline")
    assert result.code == 2 and "is not in the cache" in result.err


def upgrade(box, installed, latest, *options):
    npm = QuickNpm(box, [OPEN, latest])
    if installed:
        program(box, "srt", "").unlink()
        (box.home / "bin/srt").symlink_to(npm.put(box.home / "installed", "1.0.0", installed))
    box.write("../.srt-settings.json", SETTINGS)
    return box.run("audit", "--target", "srt", "--agent-release", "latest", "--only",
                   f"{NETWORK},{PROCESSES},dev.pty", *options)


def test_an_audit_of_a_release_says_what_it_would_open_and_break(box):
    result = upgrade(box, NO_NETWORK, f"{NO_PROCESSES} --tmpfs /dev", "--out", "report.json")
    assert result.code == 1
    assert ("This is release 1.0.1, from the cache. Its baseline is the installed one, 1.0.0. "
            f"Installing it would open: {NETWORK}. Installing it would break: dev.pty. "
            f"It would close or mend: {PROCESSES}.") in result.text
    report = json.loads((box.project / "report.json").read_text())
    assert report["agent_release"] == "latest"
    assert report["targets"]["srt"]["probes"][NETWORK]["change"] == "opened"
    assert NO_NETWORK in (box.home / "bin/srt").read_text()


@pytest.mark.parametrize("installed, latest, code, phrase", [
    (OPEN, NO_NETWORK, 0, "would open and break nothing"),
    (NO_NETWORK, OPEN, 1, "would open:"),
    (OPEN, DEAD, 2, "no such option"),
    (DEAD, OPEN, 2, "installed copy could not be measured"),
    (None, OPEN, 2, "needs an installed copy"),
])
def test_an_upgrade_passes_only_if_it_was_compared_and_is_no_worse(box, installed, latest, code,
                                                                   phrase):
    result = upgrade(box, installed, latest, "--fail-on", "regression")
    assert result.code == code and phrase in result.text


def test_a_rule_that_is_named_and_is_not_there(box):
    QuickNpm(box, [OPEN, OPEN])
    assert bisect(box).code == 0
    result = bisect(box, checks=f"{NETWORK},rule.deny_read:~/.shh")
    assert result.code == 2 and "--only names rule.deny_read:~/.shh" in result.err


def test_a_file_opens_across_a_release_that_has_no_answer_for_it(box):
    for name in ".aws/credentials", ".kube/config":
        box.write(box.home / name, "a key")
    shut = f"{OPEN} --tmpfs {box.home}/.aws"
    QuickNpm(box, [shut, *[f"{shut} --symlink credentials {box.home}/.aws/credentials"] * 9, OPEN])
    assert changes(bisect(box, "--home", "mirror", checks="cred.read_cloud")) == [
        ("cred.read_cloud", "1.0.0", "1.0.10", "opened")]
