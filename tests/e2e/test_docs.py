"""The manual's examples work as shown, and its links lead somewhere."""
import re

import pytest

from manual import PAGES, blocks, name_of, pages_with, run_examples

# The examples that show a failure, and so exit 1, with no `echo $?` after them.
FAILING = [
    "sandgauge audit --wrap 'bwrap --ro-bind / / --dev /dev --unshare-net {}' --only cred.read_ssh",
    "sandgauge diff examples/before.json examples/after.json",
    "sandgauge run --baseline kept --wrap 'bwrap --dev-bind / / {}' "
    "--only net.direct_egress_testnet",
    "sandgauge run --target srt --settings .claude/settings.json --only rules",
]


@pytest.mark.parametrize("page", pages_with("console"), ids=name_of)
def test_the_examples_work_as_shown(box, page):
    run_examples(box, page, "console", FAILING)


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
