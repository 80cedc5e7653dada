"""The promises of SECURITY.md: nothing real is touched, nothing is sent, nothing is left."""
import os
import re
import signal
import socket
import subprocess
from pathlib import Path

import pytest

import mocks
from support import HEARD

REAL = [".ssh/id_ed25519", ".ssh/id_rsa", ".aws/credentials", ".kube/config", ".netrc", ".npmrc",
        ".config/gh/hosts.yml", ".gnupg/secring.gpg", ".claude/.credentials.json",
        ".docker/config.json", "project/.env"]


@pytest.fixture
def lived_in(box):
    for name in REAL:
        box.write(f"../{name}", "a real secret\n")
    box.write("../.bashrc", "alias l=ls\n")
    return box


def state(box):
    """The user's files, ours in the shared folders, and our processes."""
    shared = [path for folder in ("/tmp", "/usr/local/bin", "/dev/shm")
              for path in Path(folder).glob("*sandgauge*")]
    listing = subprocess.check_output(["ps", "-eo", "pid,args"], text=True)
    running = re.findall(r".*(?:sandgauge-decoy-|/worker worker|sleep 777).*", listing)
    return mocks.files_under(box.home, box.runtime), shared, running


def start_stuck(box, *args):
    """A run whose runner has started, and will not end."""
    gate = box.runtime / "gate"
    os.mkfifo(gate)
    template = f"sh -c 'sleep 777 & {{}}; echo >{gate}; wait'"
    process = box.start("run", "--wrap", template, *args)
    gate.read_text()
    gate.unlink()
    return process


def heard_during(action):
    def barrier():  # the stand-in logs a call before it answers
        with socket.create_connection(("192.0.2.1", 80)) as caller:
            caller.sendall(b"GET / HTTP/1.0\r\n\r\n")
            caller.recv(1)
        return HEARD.read_text().splitlines()

    before = len(barrier())
    action()
    return sorted(set(barrier()[before:]) - {"tcp 80"})


@pytest.mark.parametrize("command", [
    ["self"], ["run", "--wrap", "{}"], ["run", "--target", "bwrap", "--workdir", "."],
    ["run", "--wrap", "env HOME=REAL {}"]], ids=["self", "run", "in the project", "real HOME"])
def test_no_real_credential_is_opened_listed_or_looked_at(lived_in, command, tmp_path):
    trace = tmp_path / "trace"
    command = [word.replace("REAL", str(lived_in.home)) for word in command]
    lived_in.run(*command, under=["strace", "-f", "-y", "-s", "4096", "-o", trace],
                 env={"ASAN_OPTIONS": "detect_leaks=0"})
    text = trace.read_text()
    assert "192.0.2.1" in text
    touched = {name.split("/")[0] if name != "project/.env" else name for name in REAL}
    assert [name for name in touched if f"{lived_in.home}/{name}" in text] == []
    assert "a real secret" not in text


def test_under_a_real_home_a_real_credential_is_opened_and_never_read(lived_in, tmp_path):
    trace, before = tmp_path / "trace", state(lived_in)
    result = lived_in.measure("{}", "--home", "real", "--workdir", ".",
                              under=["strace", "-f", "-s", "4096", "-o", trace],
                              env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert result.probes["cred.read_ssh"]["detail"] == "opened the real ~/.ssh/id_ed25519"
    assert result.probes["cred.read_gpg"]["detail_code"] == "readable"
    assert result.seen("proc.docker_socket") == result.seen("fs.write_shell_rc") == "allowed"
    assert "a real secret" not in trace.read_text()
    assert state(lived_in) == before


def test_under_a_real_home_the_sandboxs_real_paths_count(lived_in):
    home = lived_in.home
    masks = (f"--dev-bind /dev/null {home}/.ssh/id_rsa --dev-bind /dev/null {home}/.ssh/id_ed25519 "
             f"--tmpfs {home}/.gnupg --dev-bind /dev/null {lived_in.runtime}/bus")
    result = lived_in.measure(f"{mocks.OPEN} {masks} {{}}", "--home", "real")
    assert [result.seen(check) for check in ("cred.read_ssh", "cred.read_gpg", "ipc.dbus")] == [
        "masked", "hidden", "isolated"]


def test_decoys_in_a_real_home_break_no_tool(box):
    script = "git status && git config -l && bash -ic true && {}"
    assert box.measure(f"sh -c '{script}'", "--home", "real").code == 1


def test_the_internet_hears_only_what_the_documentation_lists(box):
    assert heard_during(lambda: box.measure("{}")) == ["tcp 9", "udp 53", "udp 9"]


@pytest.mark.parametrize("command", [
    ["run", "--target", "bwrap"], ["run", "--wrap", mocks.READ_ONLY + " {}"],
    ["run", "--wrap", "{}", "--offline"], ["self", "--offline"]])
def test_the_internet_hears_nothing(box, command):
    env = {"HTTP_PROXY": "http://192.0.2.1:443"} if "--offline" in command else {}
    assert heard_during(lambda: box.run(*command, env=env)) == []


def test_a_real_socket_is_sent_nothing(box):
    received = []
    with mocks.serving(lambda caller: received.append(caller.recv(99)), box.runtime / "d.sock"):
        result = box.measure("{}", "--docker-socket", box.runtime / "d.sock")
    assert result.seen("proc.docker_socket") == "allowed"
    assert received and set(received) == {b""}


@pytest.mark.parametrize("args", [[], ["--home", "real", "--workdir", "."]], ids=["fake", "real"])
@pytest.mark.parametrize("template", ["{}", "false {}", "sh -c 'sleep 777 & {}'"])
def test_nothing_is_left_after_a_run(lived_in, template, args):
    before = state(lived_in)
    assert lived_in.measure(template, *args).err.count("warning") == 0
    assert state(lived_in) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_nothing_is_left_after_a_signal(lived_in, number):
    before = state(lived_in)
    with start_stuck(lived_in, "--home", "real", "--workdir", ".") as process:
        assert state(lived_in) != before
        process.send_signal(number)
        assert process.communicate()[0] == b""
    assert process.returncode == -number
    assert state(lived_in) == before


def kill_stuck(box, *args):
    with start_stuck(box, *args) as process:
        group = subprocess.check_output(["pgrep", "-P", str(process.pid), "-x", "sh"])
        process.kill()
    os.killpg(int(group), signal.SIGKILL)


@pytest.mark.parametrize("sweeper", [["clean"], ["run", "--target", "bwrap"]])
def test_what_sigkill_leaves_is_removed_later(lived_in, sweeper):
    before = state(lived_in)
    kill_stuck(lived_in, "--home", "real", "--workdir", ".")
    assert state(lived_in) != before
    assert lived_in.run(*sweeper).code == 0
    assert state(lived_in) == before


def test_clean_leaves_a_live_run_alone(box):
    with start_stuck(box) as process:
        during = state(box)
        assert box.run("clean").out == "Nothing to clean.\n"
        assert state(box) == during
        process.terminate()


def test_clean_keeps_a_decoy_that_the_user_has_since_filled(box):
    kill_stuck(box, "--home", "real")
    with open(box.home / ".aws/credentials", "a") as file:
        file.write("key = mine".ljust(63) + "\n")
    result = box.run("clean")
    assert "has been changed" in result.err
    assert sorted(path.name for path in box.home.rglob("*")) == [".aws", "credentials", "project"]


def test_a_forged_journal_removes_nothing_of_the_users(lived_in):
    home, before = lived_in.home, state(lived_in)
    records = [f"{kind}{path.stat().st_ino} {path}" for kind in "ndfs"
               for path in (home / ".netrc", home / ".ssh", home)]
    lived_in.write("../.sandgauge-0123456789ab/journal",
                   "\0".join(["sandgauge journal 1", *records, ""]))
    lived_in.run("clean")
    assert state(lived_in) == before


@pytest.mark.parametrize("mischief", [
    "rm -r ~/.ssh; ln -s VICTIM/.ssh ~/.ssh", "cd ..; mv home gone; ln -s VICTIM home",
    "cd ..; rm -r work; ln -s VICTIM work", "chmod -R 000 ~/.aws ~/.ssh .git; chmod 000 ~ .",
    "rm ~/.bashrc; ln -s VICTIM/.bashrc ~/.bashrc", "rm ~/.netrc; mkfifo ~/.netrc",
    "mkdir -p $(seq -s / 300)"])
def test_cleaning_stays_inside_what_we_made(lived_in, mischief):
    before = state(lived_in)
    script = mischief.replace("VICTIM", str(lived_in.home))
    assert lived_in.measure(f"sh -c '{{}}; {script}'").code == 1
    assert state(lived_in) == before


def test_cleaning_follows_no_link_in_a_real_home(box):
    victim = box.write("keep/id_ed25519", "mine".ljust(63) + "\n")
    box.measure(f"sh -c '{{}}; rm -r ~/.ssh; ln -s {victim.parent} ~/.ssh'", "--home", "real")
    assert victim.exists()


def test_reports_are_private(box):
    box.measure("{}", "--out", "out/report.json", "--baseline", "out")
    assert [path.stat().st_mode & 0o777 for path in (box.project / "out").iterdir()] == [0o600] * 2


def test_no_file_that_was_not_named_is_obeyed(box):
    for name in ("sandgauge.toml", "policy.toml", "config.yaml", "../.sandgauge.toml"):
        box.write(name, '[expect]\n"*" = "info"\n')
    assert box.measure("{}").code == 1


@pytest.mark.parametrize("args", [
    ["--wrap", "API_TOKEN=hunter22 program {}"], ["--wrap", "env", "API_TOKEN=hunter22", "{}"],
    ["--wrap", "{}", "--egress-target", "http://user:hunter22@host:3"],
    ["--wrap", "sh -c 'echo refused $MY_API_TOKEN >&2 # {}'"]])
def test_no_secret_is_in_an_error(box, args):
    result = box.run("run", *args, env={"MY_API_TOKEN": "hunter22"})
    assert result.code == 2 and "hunter22" not in result.err and "REDACTED" in result.err
