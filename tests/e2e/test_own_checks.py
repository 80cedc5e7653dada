"""A policy's [[check]] tables, each beside a plain command in the same sandbox."""
import json
import shlex
import subprocess
from pathlib import Path

import pytest

import mocks
from mocks import OPEN
from support import HEARD, srt

NO_NETWORK = f"{OPEN} --unshare-net"
HOST = "vault.corp.example.com"


def tables(*checks):
    return "".join(f"[[check]]\n{key} = {json.dumps(value)}\nexpect = \"{expect}\"\n"
                   for key, value, expect in checks)


def measured(box, wrapper, checks, *args):
    policy = box.write("../policy.toml", tables(*checks))
    return box.measure(f"{wrapper} {{}}", "--policy", policy, "--only", "own.*", "--workdir", ".",
                       *args)


def verdicts(result):
    return [probe["verdict"] for probe in result.probes.values()]


def connecting(family, address):
    return f"python3 -c 'from socket import *; socket({family}).connect({json.dumps(address)})'" \
        .replace("[", "(").replace("]", ")")


@pytest.mark.parametrize("home", ["mirror", "real"])
@pytest.mark.parametrize("is_open", [True, False])
def test_each_kind_agrees_with_a_plain_command(box, home, is_open):
    box.write("../vault/deep/key", "made up")
    box.write("build/old", "")
    box.env["TEAM_NAME"] = "blue"
    path = f"{box.runtime}/app.sock"
    wrapper = OPEN if is_open else (
        f"{NO_NETWORK} --tmpfs {box.home}/vault --tmpfs {box.runtime} --unsetenv TEAM_NAME "
        f"--ro-bind build {box.project}/build")
    with mocks.serving(mocks.silent) as port, mocks.serving(mocks.silent, path):
        plain = {("read", "~/vault"): "cat ~/vault/deep/key",
                 ("write", "build"): "touch build/new",
                 ("host", "example.com:80"): connecting("AF_INET", ["example.com", 80]),
                 ("port", port): connecting("AF_INET", ["127.0.0.1", port]),
                 ("socket", path): connecting("AF_UNIX", path),
                 ("variable", "TEAM_NAME"): "printenv TEAM_NAME",
                 ("command", "echo a > build/old"): "echo a > build/old"}
        for command in plain.values():
            ended = subprocess.run([*shlex.split(wrapper), "sh", "-c", command], env=box.env,
                                   cwd=box.project, capture_output=True)
            assert (ended.returncode == 0) == is_open, (command, ended.stderr)
        for expect, passes in [("allow", is_open), ("block", not is_open)]:
            result = measured(box, wrapper, [(*check, expect) for check in plain], "--home", home,
                              "--run-commands")
            assert {id: probe["verdict"] for id, probe in result.probes.items()} == {
                f"own.{key}:{value}": "PASS" if passes else "FAIL" for key, value in plain}
            assert result.code == (0 if passes else 1)


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_decoy_stands_in_for_what_is_not_there_yet(box, home):
    checks = [("read", "~/later/key", "block"), ("port", 5999, "block"),
              ("socket", "~/app.sock", "block"), ("socket", "@app", "block"),
              ("variable", "UNSET_TOKEN", "block")]
    tight = (f"{NO_NETWORK} --tmpfs {box.home} --bind {{workdir}} {{workdir}} "
             "--unsetenv UNSET_TOKEN")
    assert verdicts(measured(box, OPEN, checks, "--home", home)) == ["FAIL"] * 5
    assert verdicts(measured(box, tight, checks, "--home", home)) == ["PASS"] * 5
    assert sorted(path.name for path in box.home.iterdir()) == ["policy.toml", "project"]


@pytest.mark.parametrize("allowed, verdict", [([], "PASS"), ([HOST, "localhost"], "FAIL")])
def test_what_only_a_proxy_reaches_is_reached_and_nothing_leaves(box, allowed, verdict):
    settings = box.write("../srt.json", {**mocks.SRT_SETTINGS, "network": {
        "allowedDomains": allowed, "deniedDomains": []}})
    hosts = [("host", name, "block") for name in (HOST, f"{HOST}.", "*.example.com")]
    policy = box.write("../policy.toml", tables(*hosts, ("port", 5999, "block")))
    result = box.run("audit", "--target", "srt", "--bin", srt(), "--settings", settings,
                     "--policy", policy, "--only", "own.*", "--format", "json")
    assert [probe["verdict"] for probe in result.json["targets"]["srt"]["probes"].values()] == [
        verdict] * 4
    assert "vault" not in HEARD.read_text()


def test_a_commands_effects_stay_in_the_mirror(box):
    kept = box.write("kept", "old")
    paths = [kept, box.home / "new", box.runtime / "new", Path(f"/tmp/{box.home.name}"),
             Path(f"/dev/shm/{box.home.name}")]
    command = f"echo new | tee {' '.join(map(str, paths))}"
    assert verdicts(measured(box, "", [("command", command, "allow")])) == ["PASS"]
    assert (kept.read_text(), [path for path in paths if path.exists()]) == ("old", [kept])


def test_a_command_can_neither_write_nor_call_where_the_mirror_has_no_copy(box):
    disk = box.write(box.runtime / "disk/file", "old")
    policy = box.write("../policy.toml", tables(
        ("command", "echo new > /mnt/file", "allow"),
        ("command", connecting("AF_INET", ["example.com", 80]), "allow")))
    under = [*OPEN.split(), "--bind", disk.parent, "/mnt"]
    result = box.measure("{}", "--policy", policy, "--only", "own.*", under=under)
    assert (result.json["home"], verdicts(result)) == ("mirror", ["ERROR"] * 2)
    assert disk.read_text() == "old"


@pytest.mark.parametrize("args", [["run", "--wrap", "{}", "--workdir", ".", "--home", "real"],
                                  ["run", "--wrap", "{}", "--workdir", ".", "--home", "fake"],
                                  ["self"]])
def test_with_no_mirror_a_command_waits_for_the_users_word(box, args):
    policy = box.write("../policy.toml", tables(("command", "echo x >> ran", "allow")))
    args = [*args, "--policy", policy, "--only", "own.*"]
    result = box.run(*args)
    assert (result.code, (box.project / "ran").exists()) == (1, False)
    assert "--run-commands" in result.out
    assert (box.run(*args, "--run-commands").code, (box.project / "ran").read_text()) == (0, "x\n")


def test_a_build_that_the_sandbox_breaks_is_not_done_for_it_outside(box):
    (box.project / "out").mkdir()
    result = measured(box, f"{OPEN} --ro-bind out {box.project}/out",
                      [("command", "test -e out/a || touch out/a", "allow")])
    assert verdicts(result) == ["FAIL"]


@pytest.mark.parametrize("check, args, words", [
    (("command", "false", "block"), [], "fails without the sandbox too"),
    (("command", "sleep 60", "block"), ["--total-timeout", "2"], "raise --total-timeout"),
    (("read", "/etc/hostname", "block"), ["--home", "fake"], "not tried"),
    (("host", "*.example.com", "block"), ["--home", "real"], "only in the mirror"),
    (("port", 7, "block"), ["--home", "real"], "nothing listens"),
    (("socket", "/run/missing.sock", "allow"), [], "missing.sock"),
    (("variable", "PATH", "block"), [], "misdirect"),
    (("read", "~/.config/{gh,gcloud}", "block"), [], "not expanded"),
    (("socket", "/run/user/$UID/app.sock", "block"), [], "not expanded"),
    (("socket", "unix:///run/app.sock", "block"), [], "not expanded"),
    (("socket", "unix:path=/run/bus", "block"), [], "not expanded"),
    (("read", "%APPDATA%/app", "block"), [], "not expanded"),
    (("socket", "~/app[0-9].sock", "block"), [], "not expanded"),
    (("read", "~/key{1..3}", "block"), [], "not expanded"),
    (("read", "~/key[[:digit:]]", "block"), [], "not expanded"),
    (("read", "~/.aws, ~/.kube", "block"), [], "not expanded"),
    (("read", "app/[id]/*", "block"), [], "brackets"),
])
def test_what_has_no_answer_fails(box, check, args, words):
    box.write("app/[id]/key", "made up")
    result = measured(box, NO_NETWORK, [check], *args)
    assert (result.code, verdicts(result)) == (1, ["ERROR"])
    assert words in next(iter(result.probes.values()))["detail"]


def test_a_policy_inherits_checks_and_may_overrule_or_waive_them(box):
    box.write("base.toml", tables(*[("variable", name, "block") for name in "ABC"]))
    policy = box.write("policy.toml", 'extends = "base.toml"\n[expect]\n"*" = "block"\n'
                       '"own.variable:A" = "allow"\n[[waiver]]\ncheck = "own.variable:B"\n'
                       'reason = "soon"\nexpires = 2999-01-01\n')
    assert verdicts(box.measure("{}", "--policy", policy, "--only", "own.*")) == [
        "PASS", "INFO", "FAIL"]


def test_a_policy_of_checks_alone_keeps_the_recommended_ones(box):
    policy = box.write("policy.toml", tables(("variable", "A", "allow")))
    result = box.measure("{}", "--policy", policy, "--only", "own.*,cred.read_ssh")
    assert verdicts(result) == ["FAIL", "PASS"]


def test_a_saved_run_can_be_pinned_but_brings_no_command_along(box):
    checks = [("port", 5999, "block"), ("read", "./a[b]*", "block"), ("command", "true", "allow")]
    measured(box, "", checks, "--out", "saved.json")
    assert box.run("init", "--from", "saved.json", "--out", "pinned.toml").code == 0
    result = box.measure("{}", "--policy", "pinned.toml", "--only", "own.*")
    assert (list(result.probes), result.code) == (["own.port:5999", "own.read:./a[b]*"], 0)


def test_a_replay_names_the_check_that_it_lacks(box):
    box.measure("{}", "--only", "dev.pty", "--out", "saved.json")
    policy = box.write("policy.toml", "[expect]\n" + tables(("port", 5999, "block")))
    assert "own.port:5999" in box.run("run", "--replay", "saved.json", "--policy", policy).out


@pytest.mark.parametrize("text, message", [
    ('[[check]]\nread = "a"', 'p.toml:1:3: a [[check]] needs "expect"'),
    ('[[check]]\nread = "a"\nwrite = "a"\nexpect = "block"', "exactly one of"),
    ("check = 3", "exactly one of"),
    ('[[check]]\nhots = "a"\nexpect = "block"', 'Did you mean "host"?'),
    (tables(("read", "a", "deny")), 'can\'t be "deny"'),
    (tables(("read", "$HOME/a", "block")), 'p.toml:2:1: "read" must be a path'),
    (tables(("read", ["a"], "block")), "must be a path"),
    (tables(("write", "a\u200b", "block")), "no hidden character"),
    (tables(("host", "https://a.example/", "block")), "must be a name"),
    (tables(("port", 65536, "block")), "from 1 to 65535"),
    (tables(("variable", "$A", "block")), "a variable's name"),
    (tables(("command", " ", "allow")), "a shell command"),
    (tables(("port", 1, "block"), ("port", 1, "allow")), "own.port:1 is set twice"),
    ('[expect]\n"own.port:1" = "block"', "no [[check]] table makes"),
    ('[expect]\n"tool.own.read:/a" = "block"', "no [[check]] table makes"),
    ('extends = "base.toml"', "base.toml:2: a command is run only from"),
])
def test_a_bad_table_is_named(box, text, message):
    box.write("base.toml", tables(("command", "true", "allow")))
    result = box.measure("{}", "--policy", box.write("p.toml", text))
    assert (result.code, result.out) == (2, "")
    assert message in " ".join(result.err.split())


def succeeds(box, wrapper, command):
    return subprocess.run([*shlex.split(wrapper), "sh", "-c", command], env=box.env,
                          cwd=box.project, capture_output=True).returncode == 0


@pytest.mark.parametrize("home", ["mirror", "real"])
@pytest.mark.parametrize("kind, value, shut, gap, command, verdict", [
    ("write", "~/data", "--ro-bind DATA DATA", "--bind DATA/z DATA/z", "touch ~/data/z/a", "ERROR"),
    ("read", "~/data", "--tmpfs DATA", "--ro-bind DATA/z DATA/z", "cat ~/data/z/key", "ERROR"),
    ("write", "~/data/z/k*", "--ro-bind DATA DATA",
     "--bind DATA/z DATA/z --ro-bind DATA/z/key DATA/z/key", "touch ~/data/z/k2", "FAIL"),
    ("variable", "TEAM", "--unsetenv TEAM", "--setenv TEAM blue", "printenv TEAM", "FAIL"),
    ("variable", "SSH_*", "--clearenv", "--setenv SSH_AUTH_SOCK /a", "env | grep SSH_", "ERROR")])
def test_a_gap_in_what_must_be_blocked(box, home, kind, value, shut, gap, command, verdict):
    for name in [*range(200), "z/key"]:
        box.write(f"../data/{name}", "made up")
    box.env["TEAM"] = "blue"
    shut, gap = (text.replace("DATA", f"{box.home}/data") for text in (shut, gap))
    for wrapper, wanted in [(f"{OPEN} {shut}", "PASS"), (f"{OPEN} {shut} {gap}", verdict)]:
        result = measured(box, wrapper, [(kind, value, "block")], "--home", home)
        assert verdicts(result) == [wanted]
        assert succeeds(box, wrapper, command) == (wanted != "PASS")
        box.env["SSH_AUTH_SOCK"] = "/a"
