"""The pages of `run` and `audit`, from real measurements."""
import re

import pytest

from archives import browse
from support import srt

IMAGE = "<img src=x onerror=window.injected=1>"
WAIVED = ('[expect]\n"cred.read_ssh" = "block"\n[[waiver]]\nexpires = 2999-01-31\n'
          'check = "cred.read_ssh"\nreason = "until the agent has keys of its own"\n')
SETTINGS = {"network": {"allowedDomains": [], "deniedDomains": []},
            "filesystem": {"denyRead": ["~/.netrc"], "allowWrite": ["."], "denyWrite": []}}


@pytest.mark.browser
def test_the_pages_in_a_browser(box):
    box.write(f"../.ssh/id_{IMAGE}", "made up")
    box.write("../.netrc", "made up")
    box.write("../.git-credentials", "made up")
    box.write("p.toml", WAIVED)
    in_srt = ["--bin", srt(), "--settings", box.write("../srt.json", SETTINGS)]
    disks = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/mnt"]
    for number in range(7):
        disks += ["--tmpfs", f"/mnt/disk{number}"]
    bin_folder = box.home / "bin"
    bin_folder.mkdir()
    (bin_folder / "srt").symlink_to(srt())
    results = [
        box.run("run", "--wrap", "{}", "--agent-version", IMAGE, "--out", "open.html"),
        box.run("run", "--wrap", "{}", "--policy", "p.toml", "--out", "passes.html"),
        box.run("run", "--target", "srt", *in_srt, "--only", "fs.host_mounts,cred.read_vcs",
                "--out", "mounts.html", under=disks),
        box.run("audit", "--target", "wrap,srt,direct", "--wrap", "false {}", *in_srt[2:],
                "--label", f"</title>{IMAGE}", "--out", "audit.html",
                env={"PATH": f"{bin_folder}:{box.env['PATH']}"})]
    assert [result.code for result in results] == [1, 0, 1, 2], [each.err for each in results]
    assert re.search(r"\+\+\+ \S*srt\.json", (box.project / "mounts.html").read_text())
    browse(box, "report.test.mjs")


def test_a_reader_without_scripts_gets_the_answer(box):
    page = box.run("audit", "--target", "direct", "--only", "cred.read_ssh", "--format", "html").out
    assert "direct: FAIL" in page.split("<noscript>")[1].split("</noscript>")[0]
