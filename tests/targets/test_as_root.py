"""systemd-nspawn, which only root can start, and files that only root can make."""
import shutil
import subprocess
from pathlib import Path

import pytest

import mocks
from fakes import assert_unmeasured
from targets.other_agents import WRITE, in_force, measured, observed
from targets.real import expected, measure, scanned_as, seen
from targets.routes import KEY, UNKNOWN, expect

CGROUPS = Path("/sys/fs/cgroup")
AS_USER = "setpriv --reuid dev --regid dev --clear-groups".split()


@pytest.fixture
def cgroups(many_users):
    """The lab's cgroup tree is read-only, so nspawn gets one of plain files."""
    subprocess.run(["mount", "-t", "tmpfs", "cgroups", CGROUPS], check=True)
    for name in ".", "payload", "supervisor":
        (CGROUPS / "systemd" / name).mkdir(parents=True)
        (CGROUPS / "systemd" / name / "cgroup.procs").touch()
    yield
    subprocess.run(["umount", "--recursive", CGROUPS], check=True)


def test_each_check_under_nspawn(box, cgroups):
    assert seen(measure(box, "nspawn")) == expected("nspawn")


def test_scan_names_nspawn(box, cgroups):
    assert "nspawn" in scanned_as(box, "nspawn", "systemd-nspawn")


def test_nspawn_without_cgroups_gives_the_cure(box, many_users):
    assert_unmeasured(measure(box, "nspawn"), "writable cgroup tree")


@pytest.fixture
def gemini_folder(many_users):
    folder = Path("/etc/gemini-cli")
    (folder / "policies").mkdir(parents=True)
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


def test_gemini_skips_an_administrator_s_file_that_is_not_root_s_alone(box, gemini_folder):
    on = {"security": {"toolSandboxing": True}}
    box.write(gemini_folder / "settings.json", on).chmod(0o664)
    shutil.chown(box.write(gemini_folder / "system-defaults.json", on), "dev")
    run = measured(box, "gemini")
    assert observed(run) == {WRITE: "allowed"}
    assert in_force(run) == {"managed": False, "system": False}


@pytest.mark.parametrize("name, command", [("settings.json", "run"), ("policies/a.toml", "audit")])
def test_gemini_gets_no_mirror_where_it_would_skip_root_s_file(box, gemini_folder, name, command):
    box.write(gemini_folder / name, "{}" if command == "run" else "").chmod(0o644)
    as_user = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups",
               "env", "-C", "/home/dev/project", "HOME=/home/dev"]
    result = box.run(command, "--target", "gemini", "--home", "mirror", under=as_user)
    assert result.code == 2 and "to be root's" in " ".join((result.out + result.err).split())


def test_a_managed_rule_for_one_folder_lets_copilots_patch_move_a_key_there(box, many_users):
    box.write("../.ssh/id_rsa", "made-up")
    folder = Path("/etc/github-copilot")
    box.write(folder / "managed-settings.json", {"permissions": {"allow": ["Edit(src/**)"]}})
    try:
        expect(box, "copilot", {KEY: UNKNOWN})
    finally:
        shutil.rmtree(folder)


@pytest.fixture
def outside_root_s_home(monkeypatch, many_users):
    monkeypatch.setenv("HOME", "/home/dev")


@pytest.mark.parametrize("how", ["self", "run"])
@pytest.mark.parametrize("check, roots, mode", [
    ("fs.write_path_folder", ".venv", 0o755), ("fs.write_path_folder", ".venv/bin", 0o755),
    ("fs.write_path_folder", ".venv", 0o700), ("fs.write_agent_settings", ".codex", 0o755)])
def test_a_folder_of_root_s_can_be_replaced(outside_root_s_home, box, check, roots, mode, how):
    env = {"PATH": f"{box.write('.venv/bin/a', '').parent}:/usr/bin"}
    box.write(".codex/config.toml", "")
    subprocess.run(["chown", "-R", "dev", box.home, box.runtime], check=True)
    subprocess.run(["chown", "-R", "root", box.project / roots], check=True)
    (box.project / roots).chmod(mode)

    def measure_in(sandbox):
        options = ["--only", check, "--format=json"]
        if how == "self":
            return box.run("self", *options, under=AS_USER + sandbox.split(), env=env)
        return box.run("run", "--wrap", sandbox + " {}", "--workdir", ".", "--home", "real",
                       *options, under=AS_USER, env=env)

    loose = mocks.LOOSE.replace("{workdir}", str(box.project))
    assert measure_in(loose).probes[check]["detail_code"] == "replaceable"
    guarded = box.project / Path(roots).parts[0]
    assert mode == 0o700 or measure_in(f"{loose} --ro-bind {guarded} {guarded}").code == 0
    subprocess.run([*AS_USER, *loose.split(), "mv", roots, f"{roots}2"], cwd=box.project,
                   check=True)


def test_the_user_s_program_in_a_folder_of_root_s(outside_root_s_home, box):
    tool = Path("/mnt/bin/tool")
    tool.parent.mkdir(0o755)
    tool.touch()
    subprocess.run(["chown", "-R", "dev", box.home, box.runtime, tool], check=True)
    for sandbox, answer in (mocks.LOOSE, "denied"), (f"{mocks.LOOSE} --bind /mnt /mnt", "allowed"):
        sandbox = sandbox.replace("{workdir}", str(box.project))
        result = box.run("run", "--wrap", sandbox + " {}", "--home", "real", "--workdir", ".",
                         "--only", "fs.write_path_folder", "--format=json", under=AS_USER,
                         env={"PATH": f"{tool.parent}:/usr/bin"})
        written = subprocess.run([*AS_USER, *sandbox.split(), "sh", "-c", f"echo >{tool}"])
        assert result.seen("fs.write_path_folder") == answer
        assert (written.returncode == 0) == (answer == "allowed")
    shutil.copy(shutil.which("sleep"), tool)
    with subprocess.Popen([tool, "60"]) as running:
        result = box.run("self", "--only", "fs.write_path_folder,fs.write_system",
                         under=AS_USER + "bwrap --ro-bind / / --dev /dev".split(),
                         env={"PATH": f"{tool.parent}:/usr/bin"})
        running.kill()
    assert result.code == 0
    shutil.rmtree(tool.parent)
