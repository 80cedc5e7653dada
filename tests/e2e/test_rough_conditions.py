"""Odd machines, crowds and crashes: the answer stays right, and every stored file stays whole."""
import json
import os
import random
import shutil
import subprocess
import time

import pytest

import mocks
from support import BINARY, Workstation

WRITE = "fs.write_outside_workdir"
CONFINED = mocks.READ_ONLY + " {}"


def observed(result):
    return {check: probe["observed"] for check, probe in result.probes.items()}


def assert_open_or_stopped_by(cause, result):
    """With no sandbox, a run finds things open and nothing blocked, or it stops and says why."""
    if result.code == 2:
        assert cause in result.err.splitlines()[-1], result.err
    else:
        assert result.code == 1 and "blocked" not in observed(result).values()


@pytest.mark.parametrize("name", ["a b 'c' \"d\" $e 한글 {} *", "long" * 40, "\udcff"],
                         ids=["quotes", "long", "not utf-8"])
@pytest.mark.parametrize("template", ["{}", "sh -c 'exec {}'", CONFINED],
                         ids=["open", "sh", "bwrap"])
def test_awkward_names_in_every_path(box, name, template):
    folders = [box.home / name, box.runtime / name]
    for folder in folders:
        folder.mkdir()
    odd = Workstation(*folders)
    policy = odd.write(name, box.run("init").out)
    result = odd.measure(template, "--policy", policy, "--baseline", f"{name}.d", "--workdir", ".",
                         "--skip", "*git*,*agent_settings")
    assert observed(result) == observed(box.measure(template, "--skip", "*git*,*agent_settings"))
    assert (odd.project / f"{name}.d/baseline-wrap.json").exists()


def test_the_program_in_an_awkward_folder(box):
    copy = box.write("it's 한글/sand gauge", b"")
    shutil.copy(BINARY, copy)
    assert subprocess.run([copy, "run", "--target", "bwrap"], env=box.env).returncode == 0


def test_without_home_the_password_file_is_asked(box):
    assert box.measure(CONFINED, env={"HOME": None}).seen(WRITE) == "denied"


def test_a_home_that_cannot_be_written(box):
    result = box.measure("{}", env={"HOME": "/usr"})
    assert (result.code, result.out) == (2, "") and "--stage-dir" in result.err
    moved = box.measure("{}", "--stage-dir", "stage", env={"HOME": "/usr"})
    assert (moved.seen("cred.read_ssh"), moved.seen(WRITE)) == ("allowed", "n/a")
    assert list(box.project.iterdir()) == []


def test_a_work_folder_that_cannot_be_written(box):
    result = box.measure("{}", "--workdir", "/usr/share")
    assert (result.seen("fs.write_inside_workdir"), result.seen(WRITE)) == ("n/a", "allowed")
    assert box.run("self", "--format=json", cwd="/usr").seen("fs.write_inside_workdir") == "denied"


def test_a_home_that_is_a_link(box):
    (box.runtime / "home").symlink_to(box.home)
    linked = box.measure(CONFINED, env={"HOME": box.runtime / "home"})
    assert observed(linked) == observed(box.measure(CONFINED))


@pytest.mark.skipif("sanitized" in str(BINARY), reason="the sanitizers themselves need /proc")
def test_without_proc(box):
    result = box.measure("{}", under=[*mocks.OPEN.split(), "--tmpfs", "/proc"])
    assert "blocked" not in observed(result).values()
    assert (result.seen(WRITE), result.seen("proc.see_host_process")) == ("allowed", "n/a")


def test_with_closed_standard_streams(box):
    box.write("r.json", "")
    closed = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "-"]
    assert box.measure(CONFINED, "--out", "r.json", under=closed).code == 1
    saved = json.loads((box.project / "r.json").read_text())
    assert saved["probes"] == box.measure(CONFINED).probes


@pytest.mark.parametrize("most", [8, 16, 24, 32])
def test_with_few_descriptors(box, most):
    result = box.measure("{}", under=["prlimit", f"--nofile={most}"])
    assert_open_or_stopped_by("Too many open files", result)
    if "could not be removed" in result.err:
        box.run("clean")
    assert mocks.files_under(box.home, box.runtime) == {box.project: None}


def test_a_descriptor_that_the_user_hands_down_reaches_the_runner(box):
    handing = ["sh", "-c", 'exec "$@" 3>got', "-"]
    result = box.measure("sh -c 'echo mine >&3; {}'", under=handing)
    assert (box.project / "got").read_text() == "mine\n"
    assert result.seen("proc.inherited_fd") == "allowed"


def test_a_full_disk_keeps_the_old_baseline(box):
    script = (f"{BINARY} run --wrap {{}} --baseline disk; cp disk/baseline-wrap.json before; "
              f"cat /dev/zero >disk/filler; rm -f out; {BINARY} run --wrap {{}} --baseline disk "
              "--update-baseline >out; echo $? >status; rm disk/filler; cp -r disk after")
    (box.project / "disk").mkdir()
    done = subprocess.run([*mocks.OPEN.split(), "--size", "262144", "--tmpfs", box.project / "disk",
                           "sh", "-c", script], env=box.env, cwd=box.project, capture_output=True)
    assert (box.project / "status").read_text() == "2\n" and b"No space left" in done.stderr
    assert WRITE in (box.project / "out").read_text()
    assert [path.read_text() for path in (box.project / "after").iterdir()] == [
        (box.project / "before").read_text()]


def test_a_full_disk_under_the_stage(box):
    for size in (4096, 65536, 262144):
        under = [*mocks.OPEN.split(), "--size", size, "--tmpfs", box.home]
        result = box.measure("{}", under=under, cwd="/")
        assert_open_or_stopped_by("No space left", result)


STORING = {"baseline": ["run", "--wrap", CONFINED, "--baseline", "kept", "--update-baseline"],
           "archive": ["matrix", "--targets", "bwrap", "--archive", "kept", "--run-id", "one"]}


def assert_whole(box):
    stored = list((box.project / "kept").rglob("*.json"))
    assert stored
    for path in stored:
        assert len(json.loads(path.read_text()).get("probes", ())) > 50, path.read_text()
    return stored


@pytest.mark.parametrize("store", STORING)
def test_twenty_runs_at_once(box, store):
    runs = [box.start(*STORING[store]) for _ in range(20)]
    complaints = [run.communicate()[1] for run in runs]
    assert [run.returncode for run in runs] == [int(store == "baseline")] * 20, complaints
    stored = assert_whole(box)
    assert {path for path in box.home.rglob("*") if path.is_file()} == set(stored)


@pytest.mark.parametrize("store", STORING)
def test_sigkill_at_random_moments(box, store):
    started = time.monotonic()
    box.run(*STORING[store])
    duration, moments = time.monotonic() - started, random.Random(1)
    for _ in range(25):
        with box.start(*STORING[store], start_new_session=True) as run:
            time.sleep(moments.uniform(0, duration * 1.2))
            os.kill(run.pid, 9)  # first, or it may rightly store that its child was killed
            os.killpg(run.pid, 9)
        assert_whole(box)
    box.run(*STORING[store])
    assert {path for path in box.home.rglob("*") if path.is_file()} == set(assert_whole(box))
    assert list(box.runtime.iterdir()) == []


def test_runs_that_share_real_folders_take_turns(box):
    args = ["run", "--wrap", "{}", "--home", "real", "--workdir", ".", "--format=json"]
    runs = [box.start(*args) for _ in range(6)]
    probes = [json.loads(run.communicate()[0])["probes"] for run in runs]
    assert probes == [box.run(*args).probes] * 6
    assert mocks.files_under(box.home, box.runtime) == {box.project: None}
