"""What each release wrote opens whole in this one. The folders in fixtures/formats never change."""
import json
import shutil

import pytest

from support import FIXTURES

RELEASES = sorted(path for path in (FIXTURES / "formats").iterdir() if path.is_dir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def holds(now, then):
    """Keys may have been added since, at any depth."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    return now == then


def test_a_snapshot_and_its_policy(box, release):
    result = box.run("run", "--replay", release / "snapshot.json", "--format=json",
                     "--policy", release / "policy.toml")
    assert holds(result.json, json.loads((release / "snapshot.json").read_text()))
    verdicts = {check: result.probes[check]["verdict"] for check in (
        "cred.read_ssh", "cred.read_cloud", "dev.tmpdir", "rule.deny_read:~/.ssh")}
    assert list(verdicts.values()) == ["PASS", "FAIL", "INFO", "PASS"]


def test_its_ids_are_still_measured_and_it_serves_as_a_baseline(box, release):
    old = json.loads((release / "snapshot.json").read_text())["probes"]
    box.write("kept/baseline-wrap.json", (release / "snapshot.json").read_bytes())
    probes = box.measure("{}", "--baseline", "kept").probes
    assert {check for check in old if not check.startswith("rule.")} <= set(probes)
    assert probes["cred.read_ssh"]["verdict"] == "FLIP"


def test_a_scan_report(box, release):
    report = json.loads((release / "scan.json").read_text())
    assert box.run("diff", release / "scan.json", release / "scan.json", "--strict").code == 0
    for finding in report["findings"]:
        if isinstance(finding["value"], list):
            finding["value"] = []
    emptied = box.write("emptied.json", report)
    result = box.run("diff", emptied, release / "scan.json", "--format=json")
    assert result.code == 1
    assert [item for item in ("id_ed25519", "8000", "service.sock") if item not in result.out] == []


def test_an_archive(box, release):
    archive = release / "archive"
    matrix = box.run("matrix", "--from", archive, "--all-runs", "--format=tsv")
    assert matrix.out == (release / "matrix.tsv").read_text()
    assert box.run("history", archive, "--format=tsv").out == (release / "history.tsv").read_text()
    assert box.run("site", archive, "--out", "page.html").code == 0


@pytest.mark.parametrize("name, newer", [("snapshot.json", {"schema": 99}),
                                         ("scan.json", {"version": "99.0.0"})])
def test_a_file_from_a_newer_format_is_said_to_be_one(box, release, name, newer):
    content = {**json.loads((release / name).read_text()), **newer}
    refused = box.run("diff", release / name, box.write("newer.json", content))
    assert refused.code == 2 and "newer.json" in refused.err and "Upgrade" in refused.err
    shutil.copytree(release / "archive", box.project / "archive")
    box.write("archive/srt-0.0.15/linux-newer.json", content)
    matrix = box.run("matrix", "--from", "archive", "--run-id", "srt-0.0.15", "--format=tsv")
    assert "newer\tunprovable" in matrix.out and "Upgrade" in matrix.err
