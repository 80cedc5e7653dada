"""A script that was written against a release keeps working, and what a release stored opens whole.

tests/record_release.py wrote each folder of fixtures/releases, with that release's own binary.
"""
import json
import shlex
import shutil

import pytest

import interface
from archives import ROUTES
from support import FIXTURES

RELEASES = sorted((FIXTURES / "releases").iterdir())
SCRIPTS = [pytest.param(release, line, then, id=f"{release.name} {line}") for release in RELEASES
           for line, then in json.loads((release / "scripts.json").read_text()).items()]
# A baseline keeps what was observed, but not how one run judged it or where an archive had it.
OF_ONE_RUN = {"expect", "verdict", "change", "summary", "waivers", "key_differences",
              "lost_coverage", "unconfined", "replayed", "archive_order"}
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


@pytest.fixture
def stored(box, release):
    """The release's files, in the project's folder."""
    shutil.copytree(release / "files", box.project, dirs_exist_ok=True)
    return box.project


def without(keys, table):
    return {key: value for key, value in table.items() if key not in keys}


def lost(then, now, path=""):
    """The places where a value is gone or has changed. Keys may have been added, at any depth."""
    if isinstance(then, dict) and isinstance(now, dict):
        return [place for key in then
                for place in lost(then[key], now.get(key, ...), f"{path}.{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [place for pair in zip(then, now) for place in lost(*pair, f"{path}[]")]
    return [] if then == now else [f"{path}: {then!r} is now {now!r}"]


@each_release
def test_every_command_option_choice_id_target_and_task_is_still_offered(box, release):
    names = (release / "names.txt").read_text().splitlines()
    assert len(names) > 200
    assert set(names) - set(interface.names(box)) == set()


@pytest.mark.parametrize("release, line, then", SCRIPTS)
def test_a_command_line_keeps_its_exit_status_and_its_json_keys(box, stored, line, then):
    status, keys = interface.outcome(box, line)
    # GitHub works this one out itself for a result in a file, and warned that ours was wrong.
    corrected = {".runs[].results[].partialFingerprints.primaryLocationLineHash: str"}
    assert (status, set(then["keys"]) - keys - corrected) == (then["status"], set())


@pytest.mark.parametrize("release, line, then", [s for s in SCRIPTS if "output" in s.values[2]])
def test_archives_scans_and_settings_are_read_as_they_were(box, stored, line, then):
    result = box.run(*shlex.split(line))
    if then["output"].startswith("{"):
        assert lost(json.loads(then["output"]), result.json) == []
    else:
        # The release missed that a second socket, the one in /tmp, opened between these runs.
        corrected = "2\t1\tlinux\tmine\tcheck\tipc.ssh_agent\tallowed\tallowed\topened\t\n"
        assert result.out.count(corrected) == line.startswith("history")
        assert result.out.replace(corrected, "") == then["output"]


@each_release
def test_a_snapshot_comes_back_whole_as_a_baseline(box, stored):
    paths = [*stored.glob("baselines/*"), *stored.glob("archive/*/*.json")]
    assert len(paths) == 5
    for number, path in enumerate(paths):
        box.run("run", "--replay", path, "--baseline", f"again{number}")
        again, = stored.glob(f"again{number}/*.json")
        then = without([*OF_ONE_RUN, "policy_hash"], json.loads(path.read_text()))
        then["probes"] = {key: without(OF_ONE_RUN, check) for key, check in then["probes"].items()}
        assert lost(then, json.loads(again.read_text())) == [], path


@each_release
@pytest.mark.parametrize("name", ["shut.json", "open.json", "self.json"])
def test_a_saved_report_replays_with_every_observation(box, stored, name):
    then = json.loads((stored / name).read_text())["probes"]
    now = box.run("run", "--replay", name, "--policy", "recommended.toml", "--format=json").probes
    for check in then.values():
        if check["observed"] == "n/a":  # which kind of n/a it is decides its verdict
            del check["verdict"]
    assert lost(then, now) == []


@each_release
def test_a_baseline_still_catches_an_opening(box, stored):
    result = box.measure("{}", "--baseline", "baselines", "--only", "fs.write_outside_workdir")
    assert (result.code, result.probes["fs.write_outside_workdir"]["verdict"]) == (1, "FLIP")


@pytest.mark.parametrize("release, policy", [
    pytest.param(release, policy.name, id=f"{release.name} {policy.name}")
    for release in RELEASES for policy in release.glob("files/*.toml")])
def test_a_policy_expects_what_it_did(box, release, stored, policy):
    then = json.loads((release / "expectations.json").read_text())[policy]
    assert lost(then, interface.expectations(box, policy)) == []


@each_release
def test_a_star_gives_the_verdicts_that_it_gave_and_judges_no_route(box, release, stored):
    then = json.loads((release / "star.json").read_text())
    path = stored / "archive/1/linux-direct.json"
    report = json.loads(path.read_text())
    routes = [*ROUTES, "tool.rule.deny_read:./.env", "rule.deny_command:git push"]
    report["probes"] |= dict.fromkeys(routes, report["probes"]["cred.read_ssh"])
    box.write(path, report)
    assert interface.expectations(box, box.write("star", then["policy"])) == {
        **then["verdicts"], **dict.fromkeys(routes, "info INFO")}
