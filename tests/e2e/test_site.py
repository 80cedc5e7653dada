"""The report page. What it does in a browser is in tests/page/, and is run from here."""
import re

from archives import MONDAY, TUESDAY, WEDNESDAY, archive, browse, scan, snapshot

IMAGE = "<img src=x onerror=window.injected=1>"
SCRIPT = "</script><script>window.injected=1</script><!--{script}"


def agent(version, checks):
    ssh = {"observed": "allowed", "detail": f"read {SCRIPT}",
           "evidence": [{"subject": f"~/.ssh/{IMAGE}", "result": "ok"}]}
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


def test_the_pages_in_a_browser(box):
    folder = three_runs(box)
    assert box.run("site", folder, "--out", "site.html").code == 0
    assert box.run("site", folder, "--out", "korean.html", "--lang", "ko").code == 0
    assert box.run("run", "--target", "wrap", "--wrap", "{}", "--agent-version", IMAGE,
                   "--out", "run.html").code == 1
    browse(box, "page.test.mjs")


def test_the_data_cannot_end_its_element_and_holds_no_secret(box):
    page = box.run("site", three_runs(box)).out
    assert page.count("<script") == page.count("</script>") == 2 and "<!--" not in page
    assert "<img" not in page and "\u202e" not in page and "hunter2" not in page


def test_every_label_that_the_scripts_name_is_in_the_page(box):
    page = box.run("site", three_runs(box)).out
    named = set(re.findall(r'"((?:site|matrix|history)\.[\w.]+)"[,)]', page.split('"module">')[1]))
    assert len(named) > 40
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


def test_the_page_of_a_run_shows_its_waivers(box):
    box.write("p.toml", '[expect]\n"cred.read_ssh" = "block"\n[[waiver]]\nexpires = 2999-01-31\n'
              'check = "cred.read_ssh"\nreason = "until the agent has keys of its own"\n')
    result = box.run("run", "--wrap", "{}", "--policy", "p.toml", "--format", "html")
    assert result.code == 0 and "until the agent has keys of its own" in result.out
    assert '"doubt"' in result.out.split('"module">')[0], "it must not look like a clean pass"
