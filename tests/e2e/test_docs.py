"""The manual's examples work as shown, and its links lead somewhere."""
import re
import subprocess

import pytest

from support import BINARY, CHECKOUT, srt

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"),
                *CHECKOUT.glob("examples/*.md")])
MARK = "@@ next command"
# The examples that show a failure, and so exit 1. Every other one must exit 0.
FAILING = [
    "sandgauge audit --wrap 'bwrap --ro-bind / / --dev /dev --unshare-net {}' --only cred.read_ssh",
    "sandgauge diff examples/before.json examples/after.json",
    "sandgauge run --baseline kept --wrap 'bwrap --dev-bind / / {}' "
    "--only net.direct_egress_testnet",
    "sandgauge run --target srt --settings .claude/settings.json --only rules",
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def steady(text):
    """Without the spacing, and without what differs between machines and moments."""
    varying = r"\d{4}-\d\d-\d\dT[\d:-]+Z|engine [\d.]+|x86_64|aarch64"
    return " ".join(re.sub(varying, "_", text).split())


def name_of(page):
    return str(page.relative_to(CHECKOUT))


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")], ids=name_of)
def test_the_examples_work_as_shown(box, page):
    (box.home / "bin").mkdir()
    (box.home / "bin/sandgauge").symlink_to(BINARY)
    (box.home / "bin/srt").symlink_to(srt())
    (box.project / "examples").symlink_to(CHECKOUT / "examples")
    steps = re.findall(r"^\$ (.*(?:\\\n.*)*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")),
                       re.MULTILINE)
    script = "".join(f'{command}\ns=$?; echo "{MARK} $s"; (exit $s)\n' for command, _ in steps)
    done = subprocess.run(["bash", "-c", script], cwd=box.project, text=True,
                          env={**box.env, "PATH": f"{box.home}/bin:{box.env['PATH']}"},
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    results = re.findall(rf"(.*?){MARK} (\d+)\n", done.stdout, re.DOTALL)
    assert len(results) == len(steps)
    for (command, shown), (printed, status) in zip(steps, results):
        assert status == str(int(command in FAILING)), f"{command}\n{printed}"
        missing = [line for line in shown.splitlines()
                   if line != "..." and steady(line) not in steady(printed)]
        assert missing == [], f"{command}\n{printed}"


def test_every_example_that_may_fail_is_still_shown():
    shown = "".join(block for page in PAGES for block in blocks(page, "console"))
    assert [command for command in FAILING if f"$ {command}\n" not in shown] == []


def test_the_policies_shown_are_valid(box):
    policies = [text for page in PAGES for text in blocks(page, "toml") if "[expect]" in text]
    assert policies
    for policy in policies:
        result = box.run("self", "--only", "dev.pty", "--policy", "-", stdin=policy.encode())
        assert result.code == 0, result.err


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"(?<!\\)\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        assert not anchor or anchor in anchors(linked), f"{path}#{anchor}"
