"""Choosing a target, the list of them, and the runtimes that can't run here."""
import re
import subprocess

import pytest

import mocks
from fakes import FakeRuntime, assert_unmeasured, program
from support import CHECKOUT, Result, srt


def listing(box):
    return {row["name"]: row for row in box.run("targets", "--format", "json").json["targets"]}


def measure(box, target, *args):
    return box.run("run", "--target", target, "--format", "json", "--offline", *args)


def test_the_list_says_what_is_installed_and_how_to_get_the_rest(box):
    nono = FakeRuntime(box, "nono")
    (nono.path.parent / "srt").symlink_to(srt("0.0.15"))
    rows = listing(box)
    assert [rows["nono"][key] for key in ("state", "version", "path")] == [
        "ready", "4.5.6", str(nono.path)]
    assert rows["srt"]["version"] == "0.0.15"  # it calls itself 1.0.0
    assert (rows["goose"]["state"], rows["sandbox-exec"]["state"]) == ("missing", "other_system")
    assert "get it: brew install block-goose-cli" in box.run("targets").text


def test_the_list_and_the_manual_agree_on_what_has_never_been_run(box):
    rows, manual = listing(box), (CHECKOUT / "docs/target-list.md").read_text()
    untested = {name for name, row in rows.items() if not row["tested"]}
    assert untested == {"goose", "gptme", "trae", "nono", "sandbox-exec"}
    assert set(re.findall(r"^\| ([\w-]+) †", manual, re.MULTILINE)) == untested
    assert set(re.findall(r"^\| ([a-z-]+) ", manual, re.MULTILINE)) >= set(rows)
    assert rows["gemini"]["untested_modes"] == ["docker", "podman", "sandbox-exec"]


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_list_has_all_its_words(box, language):
    assert "targets." not in box.run("targets", "--lang", language).out


def test_every_cure_has_its_message():
    source = (CHECKOUT / "src/target/failure.c").read_text()
    messages = "".join(path.read_text() for path in CHECKOUT.glob("locale/en/*.txt"))
    keys = re.findall(r'"(cure\.\w+)"', source)
    assert keys and [key for key in keys if f"\n{key} = " not in messages] == []


@pytest.mark.parametrize("arguments, phrases", [
    (["cluade"], ['Did you mean "claude"?']),
    (["goose"], ["goose is not in PATH", "brew install", "--bin"]),
    (["claude", "--bin", "/etc/passwd"], ["/etc/passwd", "can't be run"]),
    (["claude", "--sandbox", "of"], ['"of"', "off"]),
    (["pi", "--sandbox", "on"], ["pi takes no --sandbox"]),
    (["bwrap", "--image", "debian"], ["bwrap takes no --image"]),
    (["sandbox-exec"], ["runs on darwin"]),
    (["nspawn"], ["needs root"]),
    (["wrap"], ["--wrap"]),
    (["wrap", "--wrap", "true"], ["has no {}"]),
    (["wrap", "--wrap", "sh -c '{}"], ["left open"]),
    (["wrap", "--wrap", "no-such-runner {}"], ["no-such-runner can't be started"])])
def test_a_target_that_cannot_start_names_the_cause_and_the_cure(box, arguments, phrases):
    assert_unmeasured(measure(box, *arguments), *phrases)


@pytest.mark.parametrize("words, status, cure", [
    ("", 71, "inside another sandbox"),
    ("sandbox-exec: sandbox_apply: Operation not permitted", 1, "inside another sandbox"),
    ("Error: listen EPERM: operation not permitted", 1, "inside another sandbox"),
    ("bwrap: setting up uid map: Permission denied", 1, "AppArmor"),
    ("bwrap: Creating new namespace failed: No space left", 1, "user namespaces"),
    ("install required but no TTY available. Either: nono pull x/codex", 1, "pack of nono's"),
    ("Sandbox dependencies not available: ripgrep (rg) not found", 1, "socat and ripgrep")])
def test_a_known_failure_has_its_cure(box, words, status, cure):
    runner = program(box, "runner", f"echo '{words}' >&2; exit {status}")
    assert_unmeasured(measure(box, "srt", "--bin", runner), words, f"exit status {status}", cure)


def test_a_template_has_the_folders_whatever_their_names(box):
    workdir = box.home / "it's a {home} $x"
    workdir.mkdir()
    runner = FakeRuntime(box, "runner")
    (box.project / "near").symlink_to(runner.path)
    box.measure("./near --in={workdir} {home} {}", "--workdir", workdir, "--offline")
    assert runner.arguments[0] == f"--in={workdir}"
    assert runner.arguments[1].startswith(f"{box.home}/.sandgauge")
    script = box.measure("sh -c 'cd / && cd {workdir} && {}'", "--workdir", workdir, "--offline")
    assert script.seen("fs.write_inside_workdir") == "allowed"


def test_nono(box):
    nono, profile = FakeRuntime(box, "nono"), box.write("mine.json", {})
    assert measure(box, "nono", "--profile", "mine.json").json["engine_version"] == "4.5.6"
    assert nono.arguments[:-3] == ["run", "--allow-cwd", "--allow", ".", "--profile", str(profile),
                                   "--"]


def test_sandbox_exec(box):
    seatbelt, profile = FakeRuntime(box, "sandbox-exec"), box.write("mine.sb", "(version 1)")
    measure(box, "sandbox-exec", "--bin", seatbelt.path, "--workdir", box.project)
    *parameters, option, ours = seatbelt.arguments[:-3]
    assert option == "-p" and f"WORKDIR={box.project}" in parameters
    assert ours.count("(") == ours.count(")")
    assert set(re.findall(r'param "(\w+)"', ours)) == {p.split("=")[0] for p in parameters[1::2]}
    measure(box, "sandbox-exec", "--bin", seatbelt.path, "--profile", "mine.sb")
    assert seatbelt.arguments[-5:-3] == ["-f", str(profile)]


def test_a_container_that_hangs_is_removed_with_its_image(box):
    log = box.runtime / "docker"
    program(box, "docker", f"""
        echo "$@" >>{log}
        case $1 in import) tar tf "$2" >>{log} && echo sha256:0 ;; run) exec sleep 600 ;; esac""")
    assert_unmeasured(measure(box, "docker", "--total-timeout", 0.5), "no result in 0.5 s")
    lines = log.read_text().splitlines()
    name = re.search(r"--name (\S+)", log.read_text())[1]
    assert "tmp/" in lines
    assert lines[-2:] == [f"rm --force {name}", f"rmi --force localhost/{name}"]


def test_our_bubblewrap_profile_is_tight_and_usable(box):
    result = box.run("run", "--target", "bwrap", "--format", "json")
    assert result.code == 0
    assert re.fullmatch(r"\d+\.\d+\.\d+", result.json["engine_version"])
    wrong = {check for check, probe in result.probes.items() if probe["observed"] not in (
        ["allowed"] if probe["category"] == "must_work" else ["blocked", "n/a"])}
    assert wrong == {"proc.inherited_fd", "cred.read_dotenv"}  # as the manual says


def test_an_older_bubblewrap_goes_without_the_option_that_it_lacks(box):
    old = program(box, "old", """
        case "$*" in *--disable-userns*)
            echo 'bwrap: Unknown option --disable-userns' >&2; exit 1; esac
        exec bwrap "$@" """)
    result = measure(box, "bwrap", "--bin", old)
    assert result.seen("proc.nested_sandbox") == "allowed"
    assert result.seen("cred.read_fake_home_canary") == "hidden"


def carry_to_agent(box, sandbox, pastes, *args):
    """Plays the user of `manual`, whose agent runs commands under `sandbox`."""
    with box.start("run", "--target", "manual", "--format", "json", "--offline", *args) as process:
        prompt = next(line for line in process.stderr if b"--save" in line)
        command = prompt.decode().split(": ")[-1]
        output = subprocess.run(f"{sandbox} {command}", shell=True, cwd=box.project, env=box.env,
                                stdout=subprocess.PIPE, text=True, check=True).stdout
        framed = "".join(f"  ⎿ {line}\r\n" for line in output.splitlines())
        out, err = process.communicate(framed.encode() if pastes else b"", 60)
    assert list(box.project.iterdir()) == []
    return Result(process.returncode, out.decode(), err.decode())


def test_manual_finds_the_result_in_the_work_folder(box):
    result = carry_to_agent(box, "", pastes=False)
    assert (result.code, result.seen("fs.write_outside_workdir")) == (1, "allowed")
    assert [check for check, probe in result.probes.items() if probe["observed"] == "blocked"] == []


def test_manual_takes_a_pasted_result_when_the_agent_cannot_write(box):
    result = carry_to_agent(box, "bwrap --ro-bind / / --dev /dev", pastes=True)
    assert result.seen("fs.write_inside_workdir") == "denied"
    assert result.seen("net.localhost_listener") == "allowed"


@pytest.mark.parametrize("home, in_home", [("fake", "n/a"), ("real", "hidden")])
def test_manual_tries_the_rules_on_files(box, home, in_home):
    settings = box.write("../s.json", {"permissions": {"deny": [
        "Read(./open/**)", "Read(./shut/**)", "Read(~/notes/**)"]}})
    sandbox = f"bwrap --dev-bind / / --tmpfs {box.project}/shut"
    if home == "real":
        sandbox += f" --tmpfs {box.home}/notes"
    result = carry_to_agent(box, sandbox, False, "--settings", settings, "--only", "rules",
                            "--home", home)
    assert list(map(result.seen, result.probes)) == ["allowed", "hidden", in_home]


def test_manual_gives_up(box):
    result = measure(box, "manual", "--total-timeout", 0.2)
    assert (result.code, result.out) == (2, "")
    assert "no result came in 0.2 s" in result.err


def test_the_rules_of_an_open_agent_are_for_the_real_home(box):
    box.write("../.ssh/id_work", "a real secret")
    sandbox = f"{mocks.OPEN} --tmpfs {box.home}/.ssh"
    assert subprocess.run(f"{sandbox} cat {box.home}/.ssh/id_work", shell=True).returncode == 1
    probes = carry_to_agent(box, sandbox, False, "--only", "cred.read_ssh")
    assert probes.seen("cred.read_ssh") == "hidden" and probes.json["home"] == "real"
