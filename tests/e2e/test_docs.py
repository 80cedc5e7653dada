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


def unrun_commands(text):
    """The commands of ours in code blocks that no test runs."""
    # Workflows are linted, and tests/targets/test_readme.py runs the audit that opens a README.
    run = (r"^```(?:console(?: agent| releases)?\n|yaml\n"
           r"|text\n\$ sandgauge (?:--lang ko )?audit\n).*?^```$")
    rest = re.sub(run, "", text, flags=re.MULTILINE | re.DOTALL)
    code = re.findall(r"^ *```.*?^ *```$|(?<=\n\n)(?: {4}[^\n]*\n)+", rest,
                      re.MULTILINE | re.DOTALL)
    return re.findall(r"(?:^|[$|;&] |sudo |npx )\s*(?:\S*/)?(sandgauge [a-z-].*)", "\n".join(code),
                      re.MULTILINE)


def test_a_command_in_any_other_block_is_noticed():
    page = ("```console\n$ sandgauge run\n```\n\n```sh\ncd x && sandgauge fix\n```\n\n"
            "    build/sandgauge self\n\nsandgauge measures.\n")
    assert unrun_commands(page) == ["sandgauge fix", "sandgauge self"]


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_no_guide_shows_a_command_that_no_test_runs(page):
    text = page.read_text()
    assert "<!-- Written by scripts/docs" in text or unrun_commands(text) == []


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
