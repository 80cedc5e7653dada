"""Where the real agent can't bear a change out, `fix` says so and claims nothing."""
import shutil
import subprocess

import pytest

import doors
import everyday
from fakes import program
from fixing import fix, policy
from mocks import claude
from targets.plainly import plainly

USER, HOME = "../.claude/settings.json", "fs.read_outside_workdir"
QUICK = ["--routes", "shell", "--offline"]


@pytest.fixture
def box(box):
    everyday.furnish(box)  # its PATH has no /usr/sbin, where iptables is
    with doors.furnished(box):
        yield box


def assert_stops(box, target, file, said):
    code, fixed = fix(box, target, "--write", "--home", "mirror", *QUICK)
    assert (code, fixed["state"], fixed["causes"], file.read_text()) == (1, "no_change", [], "{}")
    [dropped] = fixed["dropped"]
    assert said in dropped["reason"] and said in fixed["failing"]["cred.read_ssh"]
    return dropped["reason"]


def test_it_stops_where_copilots_sandbox_fails_to_start(box):
    reason = assert_stops(box, "copilot", box.write("../.copilot/settings.json", "{}"), "/usr/sbin")
    assert "AppArmor" not in reason


def test_it_stops_where_claude_would_run_on_without_its_sandbox(box):
    *folders, system = box.env["PATH"].split(":")
    shutil.copytree(system, box.runtime / "bin", symlinks=True,
                    ignore=shutil.ignore_patterns("socat"))
    box.env["PATH"] = ":".join([*folders, str(box.runtime / "bin")])
    assert_stops(box, "claude", box.write(USER, "{}"), "socat")


def hide_home(box, *args):
    """Only a project's file can say that."""
    return fix(box, "claude", "--policy", policy(box, {HOME: "block"}), *QUICK, *args)


def can_read_home(box):
    return doors.open_doors(box, lambda it: plainly(box, "claude", it), [HOME]) == {HOME}


def test_with_no_mirror_a_projects_file_is_proven_by_writing_it(box):
    box.write(USER, claude())
    code, fixed = hide_home(box, "--home", "real")
    assert (code, fixed["state"], fixed["closed"], "after" in fixed) == (1, "unproven", [], False)
    assert can_read_home(box)
    code, fixed = hide_home(box, "--home", "real", "--write")
    assert (code, fixed["state"]) == (0, "written"), fixed.get("error")
    assert HOME in fixed["closed"] and not can_read_home(box)


def test_an_unproven_change_that_does_nothing_is_taken_back(box):
    """This Claude Code reads no project's file."""
    box.write(USER, claude())
    real = shutil.which("claude", path=box.env["PATH"])
    shim = program(box, "shim", f'exec {real} "$@" --setting-sources user')
    code, fixed = hide_home(box, "--home", "real", "--write", "--bin", shim)
    assert (code, fixed["state"], fixed["closed"]) == (2, "not_written", []), fixed.get("error")
    assert "nothing changed" in fixed["error"]
    assert {path.name: path.read_text() for path in (box.project / ".claude").iterdir()
            } == {"settings.json": "{}\n"}


def test_codex_s_guard_on_husky_lets_it_start_in_another_project(box):
    box.write(".husky/_/pre-commit", "")
    subprocess.run(["git", "config", "core.hooksPath", ".husky/_"], cwd=box.project, check=True)
    box.write("../.codex/config.toml", 'sandbox_mode = "workspace-write"')
    code, fixed = fix(box, "codex", "--write", "--only", "fs.write_git_hooks", *QUICK)
    assert code == 0 and ".husky" in fixed["diff"]
    box.project = box.write("../other/a", "").resolve().parent
    assert "4" in plainly(box, "codex", "expr 2 + 2").split()
