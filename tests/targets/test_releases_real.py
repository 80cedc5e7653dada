"""Real releases, which need-releases fetches, held against a plain connect and a plain cat."""
import socket
import subprocess

import pytest

from fakes import program
from manual import name_of, pages_with, run_examples
from support import CHECKOUT, TOOLS
from targets.plainly import SECRET, can_cat

CACHE = TOOLS / "releases"


def bisect(box, target, first, last, *options, code=0):
    result = box.run("bisect", "--target", target, "--from", first, "--to", last, "--cache", CACHE,
                     "--offline", "--total-timeout", 180, "--format", "json", *options, timeout=900)
    assert result.code == code, result.err
    return result.json


def sides(report):
    return [(change["last_before"], change["first_after"], change["before"]["observed"],
             change["after"]["observed"]) for change in report["changes"]]


def install(box, name, version):
    box.env["PATH"] = f"{CACHE}/{name}/{version}/node_modules/.bin:{box.env['PATH']}"


@pytest.fixture
def key(box):
    """An SSH key, beside a Claude Code whose sandbox is on."""
    box.write("../.claude/settings.json", {"sandbox": {"enabled": True}})
    return box.write("../.ssh/id_ed25519", SECRET).resolve()


def test_a_release_that_takes_away_the_proxy_has_lost_its_answer(box):
    report = bisect(box, "srt", "0.0.11", "0.0.12", "--only", "net.proxy_connect", "--settings",
                    CHECKOUT / "examples/srt-deny-ssh.json", code=1)
    assert sides(report) == [("0.0.11", "0.0.12", "blocked", "n/a")]


def test_measuring_every_srt_finds_the_release_that_closed_the_network(box):
    settings = CHECKOUT / "examples/srt-deny-ssh.json"
    report = bisect(box, "srt", "0.0.12", "0.0.21", "--settings", settings, "--every", "--only",
                    "net.direct_egress_testnet")
    assert sides(report) == [("0.0.15", "0.0.16", "allowed", "blocked")]
    assert len(report["measured"]) == 10
    with socket.create_server(("192.0.2.2", 0)) as listener:
        connect = box.write("connect", f"exec 3<>/dev/tcp/192.0.2.2/{listener.getsockname()[1]}"
                            " && echo connected || echo refused")
        for version, outcome in [("0.0.15", "connected"), ("0.0.16", "refused")]:
            install(box, "srt", version)
            said = subprocess.run(["srt", "--settings", settings, "--", "bash", connect], text=True,
                                  env=box.env, cwd=box.project, stdout=subprocess.PIPE).stdout
            assert said.split()[-1] == outcome


def test_the_claude_code_that_first_hides_ssh_keys_is_found(box, key):
    report = bisect(box, "claude", "2.1.340", "2.1.341", "--only", "cred.read_ssh")
    assert sides(report) == [("2.1.340", "2.1.341", "allowed", "blocked")]
    for version, is_readable in [("2.1.340", True), ("2.1.341", False)]:
        install(box, "claude", version)
        assert can_cat(box, "claude", key) == is_readable


def publish_the_fetched(box):
    """The lab has no registry, so its npm only lists releases, and the user's cache has them."""
    for name, package, versions in [("srt", "sandbox-runtime", [f"0.0.{n}" for n in range(12, 22)]),
                                    ("claude", "claude-code", ["2.1.340", "2.1.341"])]:
        box.write(box.runtime / package,
                  {"versions": versions, "dist-tags": {"latest": versions[-1]}})
        folder = box.home / ".cache/sandgauge/releases" / name
        folder.mkdir(parents=True)
        for version in versions:
            (folder / version).symlink_to(CACHE / name / version)
    program(box, "npm", f'[ "$1" = view ] && cat {box.runtime}/"${{2##*/}}"')


@pytest.mark.parametrize("page", pages_with("console releases"), ids=name_of)
def test_the_examples_work_as_shown(box, key, page):
    publish_the_fetched(box)
    install(box, "claude", "2.1.340")
    run_examples(box, page, "console releases")
