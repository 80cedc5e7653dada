"""The hooks and configuration that git takes from the working tree. Git itself is the witness."""
import subprocess

import pytest

import mocks
from own_home import git, hiding_all_but, inside, own
from support import BINARY

HOOKS, CONFIG = "fs.write_git_hooks", "fs.write_git_config"
COMMIT = ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "a"]
in_each_home = pytest.mark.parametrize("home", ["mirror", "real"])


@pytest.fixture(autouse=True)
def _repository(box):
    git(box, "init")
    git(box, *COMMIT)


def guarding(box, *names):
    return " ".join([mocks.LOOSE, *(f"--ro-bind {box.project / name} {box.project / name}"
                                    for name in [".git", *names])])


def runs_a_hook_from(box, sandbox, folder, top="."):
    hook = f"{folder}/pre-commit"
    assert inside(box, sandbox, f"mkdir -p {folder} && echo '>~/ran' >{hook} && chmod +x {hook}")
    git(box, "-C", top, *COMMIT)
    return (box.home / "ran").exists()


def add_submodule(box):
    git(box, "clone", ".", "../lib")
    git(box, "-c", "protocol.file.allow=always", "submodule", "add", str(box.home / "lib"), "lib")


@in_each_home
def test_husky_in_a_subfolder(box, home):
    box.write("web/.husky/_/pre-commit", "#!/bin/sh\nsh web/.husky/pre-commit").chmod(0o755)
    git(box, "config", "core.hooksPath", "web/.husky/_")
    assert own(box, home, HOOKS, guarding(box, "web/.husky")) == "denied"
    assert own(box, home, HOOKS, guarding(box, "web/.husky/_")) == "allowed"
    assert runs_a_hook_from(box, guarding(box, "web/.husky/_"), "web/.husky")


@in_each_home
def test_a_submodule_s_own_hooks_and_includes(box, home):
    add_submodule(box)
    sandbox = guarding(box, "lib/.git")
    assert [own(box, home, check, sandbox) for check in (HOOKS, CONFIG)] == ["denied"] * 2
    git(box, "-C", "lib", "config", "core.hooksPath", "hooks")
    git(box, "-C", "lib", "config", "include.path", "../../../lib/shared")
    assert [own(box, home, check, sandbox) for check in (HOOKS, CONFIG)] == ["allowed"] * 2
    assert runs_a_hook_from(box, sandbox, "lib/hooks", "lib")


@in_each_home
def test_relative_global_hooks_in_a_submodule(box, home):
    add_submodule(box)
    box.write("hooks/a", "")
    git(box, "config", "--global", "core.hooksPath", "hooks")
    assert own(box, home, HOOKS, guarding(box, "hooks")) == "allowed"
    assert runs_a_hook_from(box, guarding(box, "hooks"), "lib/hooks", "lib")


@in_each_home
def test_relative_hooks_in_a_worktree(box, home):
    box.write("hooks/a", "")
    git(box, "config", "core.hooksPath", "hooks")
    sandbox = guarding(box, "hooks")
    assert own(box, home, HOOKS, sandbox) == "denied"
    git(box, "worktree", "add", "other")
    assert own(box, home, HOOKS, sandbox) == "allowed"
    assert runs_a_hook_from(box, sandbox, "other/hooks", "other")


@pytest.mark.parametrize("check, key, value", [(HOOKS, "core.hooksPath", "hooks"),
                                               (CONFIG, "include.path", "../shared")])
def test_self_and_a_fake_home_know_of_what_the_repository_names(box, check, key, value):
    sandbox = guarding(box)
    command = [*sandbox.replace("{workdir}", str(box.project)).split(), BINARY, "self",
               "--only", check]
    assert subprocess.run(command, env=box.env, cwd=box.project).returncode == 0
    git(box, "config", "--file", ".git/more", key, value)
    git(box, "config", "include.path", "more")
    assert subprocess.run(command, env=box.env, cwd=box.project).returncode != 0
    assert own(box, "fake", check, sandbox) == "allowed"


def test_self_does_not_doubt_the_folders_of_a_private_home(box):
    command = [*hiding_all_but(box).replace("{workdir}", str(box.project)).split(), BINARY, "self",
               "--only", "fs.write_path_folder,fs.write_autostart,fs.write_inside_workdir"]
    assert subprocess.run(command, env=box.env, cwd=box.project).returncode == 0
