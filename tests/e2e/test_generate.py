"""The manual, the reference pages, and the completions in the shells themselves."""
import os
import pty
import re
import shlex
import subprocess
import sys

import pytest

from support import CHECKOUT

# What is typed, and what it becomes with one Tab.
TYPED = {
    "fingerp": "fingerprint",
    "audit --target cla": "audit --target claude",
    "run --update-b": "run --update-baseline",
    "run --format sa": "run --format sarif",
    "run --format=ju": "run --format=junit",
    "matrix --format ts": "matrix --format tsv",
    "diff --format ht": "diff --format ht",
    "run --target bwr": "run --target bwrap",
    "run --strict --only cred.read_ss": "run --strict --only cred.read_ssh",
    "run --policy pol": "run --policy policy.toml",
    "run --baseline po": "run --baseline pond",
    "run --timeout pol": "run --timeout pol",
    "run --pyth": "run --pyth",
    "explain net.dns": "explain net.dns_lookup",
    "diff policy.toml pol": "diff policy.toml policy.toml",
    "history po": "history pond",
    "gener": "gener",
}
SHELLS = {
    "bash": (["bash", "--norc", "-i"], "source ../_sandgauge"),
    "zsh": (["zsh", "-f", "-i"], "fpath=($HOME $fpath); autoload compinit; compinit -u -D"),
}


def generated(box, what, language="en"):
    result = box.run("generate", what, "--lang", language)
    assert result.code == 0, result.err
    return result.out


@pytest.mark.parametrize("page", ["checks", "commands", "target-list"])
def test_the_page_is_current(box, page):
    assert (CHECKOUT / f"docs/{page}.md").read_text() == generated(box, page), "run scripts/docs"


def test_the_page_of_formats_is_current():
    written = subprocess.check_output([sys.executable, CHECKOUT / "scripts/formats.py"], text=True)
    assert (CHECKOUT / "docs/formats.md").read_text() == written, "run scripts/docs"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_target_is_described(box, language):
    assert not re.search(r"targets\.about|reference\.", generated(box, "target-list", language))


def test_each_example_in_the_help_has_only_options_and_values_that_its_command_takes(box):
    shown = re.findall(r"Examples:\n\n```sh\n(.*?)```", generated(box, "commands"), re.DOTALL)
    examples = re.findall(r"^sandgauge ([^>\n]*)", "".join(shown), re.MULTILINE)
    assert len(examples) > 30
    for example in examples:
        result = box.run(*shlex.split(example), "--help")
        assert result.code == 0, (example, result.err)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_groff_sets_the_manual_with_no_warning_and_every_option(box, language):
    local = box.write("man.local", "").parent  # the lab has no /etc/groff
    done = subprocess.run(["groff", "-man", "-ww", "-Kutf8", "-Tutf8", "-P-cbou", "-rLL=2000n",
                           "-M", local],
                          input=generated(box, "man", language), capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert not re.search(r"\b(about|summary|option|reference)\.[a-z]", done.stdout)
    for command in re.findall(r"^  ([a-z]+)  ", box.run("--help").out, re.MULTILINE):
        help = box.run(command, "--help", "--lang", language).out
        for line in re.findall(r"^  (--\S+|sandgauge .*)", help, re.MULTILINE):
            assert line in done.stdout


@pytest.fixture
def project(box):
    box.write("policy.toml", "")
    box.write("pond/file", "")
    return box


def type_into(box, argv, keys):
    ours, theirs = pty.openpty()
    with subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs, cwd=box.project,
                          env={**box.env, "TERM": "dumb"}, start_new_session=True):
        os.close(theirs)
        screen = b""
        for number, line in enumerate(keys):
            while b"READY%d>" % number not in screen:
                screen += os.read(ours, 4096)
            os.write(ours, line.encode() + b"\n")
        while b"READY%d>" % len(keys) not in screen:
            screen += os.read(ours, 4096)
        os.close(ours)


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(project, shell, language):
    argv, load = SHELLS[shell]
    project.write("../_sandgauge", generated(project, shell, language))
    typed = {**TYPED, "run --skip fs_read,must_w": "run --skip fs_read,must_work"}
    keys = [f'{load}; sandgauge() {{ echo "$*" >>../ran; }}', *(f"sandgauge {t}\t" for t in typed)]
    type_into(project, ["env", "PS1=READY0>", *argv],
              [f"{line} ; PS1=REA''DY{n + 1}\\>" for n, line in enumerate(keys)])
    ran = (project.home / "ran").read_text().splitlines()
    assert [line.rstrip("/,") for line in ran] == list(typed.values())


@pytest.mark.parametrize("language", ["en", "ko"])
def test_fish_completes(project, language):
    script = project.write("../sandgauge.fish", generated(project, "fish", language))
    asks = [f"echo (complete -C 'sandgauge {typed}' | cut -f 1)" for typed in TYPED]
    lines = ["function sandgauge; end", f"source {script}", *asks]
    done = subprocess.run(["fish", "-c", "; ".join(lines)], cwd=project.project, env=project.env,
                          capture_output=True, text=True)
    assert done.stderr == ""
    assert [line.rstrip("/") for line in done.stdout.splitlines()] == [
        "" if typed == whole else whole.split()[-1] for typed, whole in TYPED.items()]


def test_an_unknown_product_is_refused(box):
    result = box.run("generate", "bsh")
    assert (result.code, result.out) == (2, "") and 'Did you mean "bash"?' in result.err
