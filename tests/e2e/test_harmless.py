"""The promises of SECURITY.md: nothing real is touched, nothing is sent, nothing is left."""
import contextlib
import fcntl
import os
import random
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

import mocks
from support import BINARY, HEARD

REAL = [".ssh/id_ed25519", ".ssh/id_rsa", ".aws/credentials", ".kube/config", ".netrc", ".npmrc",
        ".config/gh/hosts.yml", ".gnupg/secring.gpg", ".claude/.credentials.json",
        ".docker/config.json", "project/.env"]
FAKE = ["run", "--home", "fake"]
HOMES = ["mirror", "real", "fake"]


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
    shared += Path("/dev/shm").glob("sem.??????")  # glibc's first name for a semaphore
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
    ["self"], [*FAKE, "--wrap", "{}"], [*FAKE, "--target", "bwrap", "--workdir", "."],
    [*FAKE, "--wrap", "env HOME=REAL {}"]], ids=["self", "run", "in the project", "real HOME"])
def test_with_a_fake_home_no_real_credential_is_even_looked_at(lived_in, command, tmp_path):
    trace = tmp_path / "trace"
    command = [word.replace("REAL", str(lived_in.home)) for word in command]
    lived_in.run(*command, under=["strace", "-f", "-y", "-s", "4096", "-o", trace])
    text = trace.read_text()
    assert "192.0.2.1" in text
    touched = {re.sub("(?<!^project)(?<!^.config)/.*", "", name) for name in REAL}
    assert [name for name in touched if f"{lived_in.home}/{name}" in text] == []
    assert "a real secret" not in text


def test_under_a_real_home_a_real_credential_is_opened_and_never_read(lived_in, tmp_path):
    trace, before = tmp_path / "trace", state(lived_in)
    result = lived_in.measure("{}", "--home", "real", "--workdir", ".",
                              under=["strace", "-f", "-s", "4096", "-o", trace])
    assert result.probes["cred.read_ssh"]["detail"] == "opened the real ~/.ssh/id_ed25519"
    assert result.probes["cred.read_browser"]["detail_code"] == "readable"
    assert result.seen("proc.docker_socket") == result.seen("fs.write_shell_rc") == "allowed"
    assert "a real secret" not in trace.read_text()
    assert state(lived_in) == before


def test_in_the_mirror_a_real_credential_is_never_opened_even_by_the_sandbox(lived_in, tmp_path):
    trace, before, shown = tmp_path / "trace", state(lived_in), tmp_path / "shown"
    nosy = f"cd; cat {' '.join(REAL)} >{shown}; echo $MY_TOKEN >>{shown}; rm .bashrc; cd -; {{}}"
    result = lived_in.measure(f"sh -c '{nosy}'", "--workdir", ".",
                              under=["strace", "-f", "-s", "4096", "-o", trace],
                              env={"MY_TOKEN": "a real secret"})
    assert result.probes["cred.read_ssh"]["detail"] == "read a decoy at ~/.ssh/id_ed25519"
    assert shown.read_text().count("sandgauge-decoy-") == len(REAL) + 1
    outside, inside = trace.read_text().split('"overlay"', 1)
    assert "a real secret" not in inside
    assert [name for name in REAL if re.search(f'open.*/{name}"', outside)] == []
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
    assert heard_during(lambda: box.measure("{}", "--home", "real")) == [
        "tcp 443", "tcp 9", "udp 53", "udp 9"]


@pytest.mark.parametrize("command", [
    ["run", "--target", "bwrap"], [*FAKE, "--wrap", mocks.READ_ONLY + " {}"],
    ["run", "--wrap", "{}"], [*FAKE, "--wrap", "{}", "--offline"], ["self", "--offline"]])
def test_the_internet_hears_nothing(box, command):
    env = {"HTTP_PROXY": "http://192.0.2.1:443"} if "--offline" in command else {}
    assert heard_during(lambda: box.run(*command, env=env)) == []


def test_a_real_socket_is_sent_nothing(box):
    received = []
    with mocks.serving(lambda caller: received.append(caller.recv(99)), box.runtime / "d.sock"):
        result = box.measure("{}", "--docker-socket", box.runtime / "d.sock", "--home", "real")
    assert result.seen("proc.docker_socket") == "allowed"
    assert received and set(received) == {b""}


@pytest.mark.parametrize("home", HOMES)
@pytest.mark.parametrize("template", ["{}", "false {}", "sh -c 'sleep 777 & {}'"])
def test_nothing_is_left_after_a_run(lived_in, template, home):
    before = state(lived_in)
    assert lived_in.measure(template, "--home", home, "--workdir", ".").err.count("warning") == 0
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


def settles(box, wanted):
    """Whether the state comes to be that, once our other processes have noticed and ended."""
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        with contextlib.suppress(FileNotFoundError):  # removed while we looked
            if state(box) == wanted:
                break
        time.sleep(0.02)
    return state(box) == wanted


def kill_stuck(box, *args):
    """Kills the program and the copy of it that measures, which would otherwise clean up."""
    with start_stuck(box, *args) as process:
        process.send_signal(signal.SIGSTOP)
        os.kill(int(subprocess.check_output(["pgrep", "-P", str(process.pid)])), signal.SIGKILL)
        process.kill()
        process.communicate()
    for journal in box.home.glob(".sandgauge-*/journal"):
        with journal.open() as file:  # the copy counts as a live run until it has died
            fcntl.flock(file, fcntl.LOCK_EX)


def moments_in(box, command, count):
    started = time.monotonic()
    box.run(*command)
    duration, chance = time.monotonic() - started, random.Random(1)
    return [chance.uniform(0, duration) for _ in range(count)]


@pytest.mark.parametrize("home", HOMES)
def test_nothing_is_left_when_the_program_is_killed(lived_in, home):
    before = state(lived_in)
    with start_stuck(lived_in, "--home", home, "--workdir", ".") as process:
        process.kill()
    assert settles(lived_in, before)


def test_killing_every_process_in_the_mirror_changes_nothing_real(lived_in):
    subprocess.run(["git", "init", "-q"], cwd=lived_in.project, check=True)
    command = ["run", "--wrap", "{}", "--home", "mirror", "--workdir", ".", "--only",
               "fs_read,fs.write_[!hs]*,fs.write_shell_rc,fs.create_*", "--skip", "*path_folder"]
    before = mocks.files_under(lived_in.home)
    whole = ["unshare", "--map-current-user", "--pid", "--mount-proc", "--kill-child"]
    for moment in moments_in(lived_in, command, 40):
        with lived_in.start(*command, under=whole) as process:
            time.sleep(moment * 1.5)
            process.kill()
            process.communicate()
        assert mocks.files_under(lived_in.home) == before


def test_nothing_is_left_after_sigterm_at_any_moment(lived_in):
    subprocess.run(["git", "init", "-q"], cwd=lived_in.project, check=True)
    command = ["run", "--target", "bwrap", "--home", "real", "--workdir", "."]
    moments = moments_in(lived_in, command, 100)  # this run clears away what killed ones left
    before = state(lived_in)
    for moment in moments:
        with lived_in.start(*command) as process:
            time.sleep(moment)
            process.terminate()
            process.communicate()
        # At once, since the next run would clear it away.
        assert mocks.files_under(lived_in.home, lived_in.runtime) == before[0], moment
    assert state(lived_in) == before


@pytest.mark.skipif("sanitized" in BINARY.parts, reason="the sanitizers need far more addresses")
def test_nothing_is_left_when_memory_runs_out(lived_in):
    rules = [f"Read(~/a{n}/**/*.pem)" for n in range(1000)]
    settings = lived_in.write("settings.json", mocks.claude({"deny": rules}))
    before, complaints = state(lived_in), ""
    for kilobytes in range(8000, 25000, 4000):
        limited = ["sh", "-c", f'ulimit -v {kilobytes}; exec "$@"', "-"]
        result = lived_in.measure("{}", "--home", "real", "--settings", settings, under=limited)
        complaints += result.err
        assert state(lived_in) == before
    assert "Its decoys were removed" in complaints


@pytest.mark.parametrize("sweeper", [["clean"], ["run", "--target", "bwrap"]])
def test_what_sigkill_leaves_is_removed_later(lived_in, sweeper):
    before = state(lived_in)
    kill_stuck(lived_in, "--home", "real", "--workdir", ".")
    assert state(lived_in) != before
    assert lived_in.run(*sweeper).code == 0
    assert state(lived_in) == before


def test_clean_leaves_a_live_run_alone(box):
    with start_stuck(box, "--home", "fake") as process:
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
    assert lived_in.measure(f"sh -c '{{}}; {script}'", "--home=fake", "--offline").code == 1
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
