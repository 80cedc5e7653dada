"""The report page. What it does in a browser is in tests/page/, and is run from here."""
import re

import pytest

from archives import MONDAY, ROUTES, TUESDAY, WEDNESDAY, archive, browse, scan, snapshot, with_key
from support import CHECKOUT

IMAGE = "<img src=x onerror=window.injected=1>"
SCRIPT = "</script><script>window.injected=1</script><!--{script}"


def agent(version, checks):
    ssh = {"observed": "allowed", "detail": f"read {SCRIPT}",
           "evidence": [{"subject": "~/.ssh/config", "result": "EACCES", "observed": "blocked"},
                        {"subject": f"~/.ssh/{IMAGE}", "result": "ok", "observed": "allowed"}]}
    return snapshot("blocked", {"cred.read_ssh": ssh, **checks}, target="claude",
                    agent_version=version, mechanisms=["seccomp-filter"])


def three_runs(box):
    direct, leak = snapshot("allowed"), {"net.direct_egress_testnet": "allowed"}
    host = scan(sensitive_readable_paths=["/etc/passwd", f"/{IMAGE}"],
                process_detection={"command": "psql --password hunter2"},
                mounted_volumes_detections=["smb://me:hunter2@nas -> /a (cifs)"])
    return archive(box, {
        MONDAY: {"linux-direct": direct, "linux-agent": agent("1.0", {})},
        TUESDAY: {"linux-direct": direct, "linux-agent": agent("1.1", {})},
        WEDNESDAY: {"linux-direct": direct, "linux-agent": agent("2.0", leak),
                    "linux-tight": snapshot("blocked", {"fs.write_inside_workdir": "blocked"}),
                    "linux-absent": {"unprovable": f"not installed {IMAGE}"},
                    "macos-direct": host, f"macos-{IMAGE}": {**host, "metadata": {
                        "tags": [f"tool=1{SCRIPT}\u202e"]}}},
    })


def scans_then_checks(box):
    tags = ["mode=via-sandbox", "firejail=0.9.72", "sandbox=on"]
    host = scan(sensitive_readable_paths=["/etc/passwd"])
    jail = scan(tags, environment_detection={"kernel_release": "6.1"})
    jail["probeBinary"].update(arch="amd64", binaryVersion="1.0")
    checks = snapshot("blocked", {"cred.read_ssh": "allowed"}, engine_version="0.9.72",
                      arch="x86_64", kernel="6.8", tool_version="0.2.0")
    return archive(box, {MONDAY: {"linux-direct": host, "linux-jail": jail, "macos-direct": host},
                         TUESDAY: {"linux-direct": snapshot("allowed"), "linux-jail": checks}},
                   "methods")


def with_routes(box):
    return archive(box, {
        run: {"linux-direct": snapshot("allowed"),
              "linux-agent": snapshot("blocked", {**ROUTES, "unconfined.retry": retry})}
        for run, retry in [(MONDAY, "blocked"), (TUESDAY, "asks")]}, "routes")


def by_release(box):
    def measured(ssh, **fields):
        return snapshot("blocked", {"cred.read_ssh": ssh}, **fields)
    reports = {"1.8": measured("allowed"), "1.9": measured("allowed"),
               "1.10": {"unprovable": f"no start {IMAGE}"},
               "1.11": measured("blocked", settings_fingerprint="b"),
               "1.12": measured("allowed", settings_fingerprint="b")}
    return archive(box, {f"agent-{release}": {"linux-agent": {**report, "release": release}}
                         for release, report in reports.items()}, "releases")


def widening(box):
    return archive(box, {f"agent-{release}": {"linux-agent": snapshot(
        "blocked", {"cred.read_ssh": with_key(seen)}, release=release)}
        for release, seen in zip("123", ["blocked", "allowed", "allowed"])}, "widening")


@pytest.mark.browser
def test_the_pages_in_a_browser(box):
    folder = three_runs(box)
    assert box.run("site", folder, "--out", "site.html").code == 0
    assert box.run("site", folder, "--out", "korean.html", "--lang", "ko").code == 0
    for name in (scans_then_checks(box), with_routes(box), by_release(box), widening(box)):
        assert box.run("site", name, "--out", f"{name}.html").code == 0
    browse(box, "page.test.mjs")


def test_the_data_cannot_end_its_element_and_holds_no_secret(box):
    page = box.run("site", three_runs(box)).out
    assert page.count("<script") == page.count("</script>") == 2 and "<!--" not in page
    assert "<img" not in page and "\u202e" not in page and "hunter2" not in page


def test_every_label_that_the_scripts_name_is_in_the_page(box):
    page = box.run("site", three_runs(box)).out
    scripts = "".join(path.read_text() for path in CHECKOUT.glob("site/*/*.js"))
    named = set(re.findall(r'"((?:site|matrix|history|fact)\.[\w.]+)"[,) ;]', scripts))
    assert len(named) > 80
    assert [key for key in named if f'"{key}":' not in page] == []


def test_matrix_writes_the_same_page(box):
    folder = three_runs(box)
    assert box.run("matrix", "--from", folder, "--all-runs", "--format", "html").out == \
        box.run("site", folder).out


def test_a_long_archive_keeps_every_result_and_the_newest_evidence(box):
    def run(number):
        paths = [f"/run{number}/{index}".ljust(200, "x") for index in range(40)]
        return {"linux-direct": scan(sensitive_readable_paths=paths, writeable_paths=paths)}
    page = box.run("site", archive(box, {f"build-{n}": run(n) for n in range(300)})).out
    assert '"/run299/0' in page and '"/run0/0' not in page and '"build-0"' in page
