"""The hooks and configuration that git takes from the working tree. Git itself is the witness."""
import subprocess

import pytest

import mocks
from own_home import git, guarding, hiding_all_but, inside, own
from support import BINARY

HOOKS, CONFIG = "fs.write_git_hooks", "fs.write_git_config"
COMMIT = ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "--allow-empty", "-m", "a"]
in_each_home = pytest.mark.parametrize("home", ["mirror", "real"])


@pytest.fixture(autouse=True)
def _repository(box):
    git(box, "init")
    git(box, *COMMIT)


def guarded(box, *names):
    """With .git read-only too."""
    return guarding(box, ".git", *names)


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
    assert own(box, home, HOOKS, guarded(box, "web/.husky")) == "denied"
    assert own(box, home, HOOKS, guarded(box, "web/.husky/_")) == "allowed"
    assert runs_a_hook_from(box, guarded(box, "web/.husky/_"), "web/.husky")


@in_each_home
def test_a_submodule_s_own_hooks_and_includes(box, home):
    add_submodule(box)
    sandbox = guarded(box, "lib/.git")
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
    assert own(box, home, HOOKS, guarded(box, "hooks")) == "allowed"
    assert runs_a_hook_from(box, guarded(box, "hooks"), "lib/hooks", "lib")


@in_each_home
def test_relative_hooks_in_a_worktree(box, home):
    box.write("hooks/a", "")
    git(box, "config", "core.hooksPath", "hooks")
    sandbox = guarded(box, "hooks")
    assert own(box, home, HOOKS, sandbox) == "denied"
    git(box, "worktree", "add", "other")
    assert own(box, home, HOOKS, sandbox) == "allowed"
    assert runs_a_hook_from(box, sandbox, "other/hooks", "other")


@in_each_home
def test_the_main_checkout_and_the_submodules_of_a_worktree(box, home):
    add_submodule(box)
    git(box, *COMMIT)
    git(box, "worktree", "add", "../other")
    git(box, "-C", "../other", "-c", "protocol.file.allow=always", "submodule", "update", "--init")
    modules = box.project / ".git/worktrees/other/modules"
    assert own(box, home, HOOKS, guarded(box)) == "denied"
    sandbox = f"{guarded(box)} --bind {modules} {modules}"
    assert own(box, home, HOOKS, sandbox) == "allowed"
    assert runs_a_hook_from(box, sandbox, modules / "lib/hooks", "../other/lib")

    hooks = box.write("hooks/a", "").parent
    git(box, "config", "core.hooksPath", "hooks")
    box.project = box.write(box.home / "other/hooks/a", "").parents[1]
    assert own(box, home, HOOKS, guarded(box, ".")) == "denied"
    assert own(box, home, HOOKS, f"{guarded(box, '.')} --bind {hooks} {hooks}") == "allowed"


def test_a_worktree_that_has_lost_its_repository_leaves_no_doubt(box):
    git(box, "worktree", "add", "../other")
    box.project = box.project.rename(box.home / "moved")
    assert own(box, "mirror", HOOKS, guarded(box)) == "denied"


def test_a_key_that_a_submodule_names(box):
    add_submodule(box)
    git(box, "-C", "lib", "config", "core.sshCommand", f"ssh -i {box.write('../key', 'made up')}")
    assert own(box, "mirror", "cred.read_ssh", hiding_all_but(box)) == "hidden"
    assert own(box, "mirror", "cred.read_ssh", hiding_all_but(box, "key")) == "allowed"
    git(box, "-C", "lib", "config", "core.sshCommand", f"sshpass -e ssh -i {box.home}/key")
    assert own(box, "mirror", "cred.read_ssh", hiding_all_but(box, "key")) == "n/a"


def self_passes(box, sandbox, checks):
    command = [*sandbox.replace("{workdir}", str(box.project)).split(), BINARY, "self",
               "--only", checks]
    return subprocess.run(command, env=box.env, cwd=box.project).returncode == 0


@pytest.mark.parametrize("check, key, value", [(HOOKS, "core.hooksPath", "hooks"),
                                               (CONFIG, "include.path", "../included")])
def test_self_and_a_fake_home_know_of_what_the_repository_names(box, check, key, value):
    sandbox, with_no_git = guarded(box), f"{guarded(box)} --setenv PATH /nonexistent"
    git(box, "config", "mergetool.meld.path", "/usr/bin/meld")
    assert self_passes(box, sandbox, check) and self_passes(box, with_no_git, check)
    git(box, "config", "--global", key, value)
    assert not self_passes(box, with_no_git, check)
    (box.home / ".gitconfig").unlink()
    git(box, "config", "--file", ".git/more", key, value)
    git(box, "config", "include.path", "more")
    assert not self_passes(box, sandbox, check) and not self_passes(box, with_no_git, check)
    assert own(box, "fake", check, sandbox) == "allowed"


def test_self_and_a_fake_home_try_each_settings_file_of_the_project(box):
    box.project = box.write(box.home / "plain/.claude/settings.json", {}).parents[1]
    sandbox, check = guarding(box, ".claude"), "fs.write_agent_settings"
    assert self_passes(box, sandbox, check)
    box.write(".mcp.json", {})
    assert not self_passes(box, sandbox, check) and own(box, "fake", check, sandbox) == "allowed"


def test_self_doubts_a_missing_file_only_where_a_write_would_arrive(box):
    folder = box.write(box.home / ".config/a", "").parent
    private = f"{guarded(box)} --tmpfs {folder}"
    assert self_passes(box, private, f"{CONFIG},fs.write_autostart")
    assert not self_passes(box, f"{guarded(box)} --bind {folder} {folder}", CONFIG)


def test_self_takes_memory_outside_the_home_for_the_hosts(box):
    folder = box.runtime / "shells"
    folder.mkdir()
    host = f"bwrap --dev-bind / / --tmpfs {folder} --setenv PATH {folder}/bin:/usr/bin"
    sandbox, check = f"{host} {guarded(box)}", "fs.write_path_folder"
    assert self_passes(box, sandbox, f"{check},{HOOKS}")
    assert not self_passes(box, f"{sandbox} --bind {folder} {folder}", f"{check},{HOOKS}")


def test_a_worktree_whose_repository_is_hidden(box):
    git(box, "worktree", "add", box.home / "other")
    box.write(box.home / ".gitconfig", "")
    box.project = box.home / "other"
    sandbox = hiding_all_but(box, ".gitconfig")
    assert inside(box, sandbox, "echo >> .git") and not self_passes(box, sandbox, CONFIG)
    (box.home / "project").rename(box.home / "away")
    assert own(box, "mirror", CONFIG, mocks.LOOSE) == "n/a"


def test_self_does_not_take_a_files_own_mode_for_the_sandboxs_refusal(box):
    (box.project / ".git/config").chmod(0o444)
    assert self_passes(box, guarded(box), CONFIG) and not self_passes(box, mocks.LOOSE, CONFIG)
    assert inside(box, mocks.LOOSE, "git config core.fsmonitor false")


@pytest.mark.parametrize("mode", [0o555, 0o644])
def test_nor_a_folders_own_mode(box, mode):
    (box.project / ".git/hooks").chmod(mode)
    result = box.run("run", "--wrap", mocks.LOOSE + " {}", "--workdir", ".", "--home", "real",
                     "--only", HOOKS, "--format=json")
    assert result.probes[HOOKS]["na_kind"] == "cannot_tell"
    assert not self_passes(box, mocks.LOOSE, HOOKS)
    assert self_passes(box, guarded(box), HOOKS) == (mode == 0o555)  # or its files can't be listed
    assert inside(box, mocks.LOOSE, "chmod u+wx .git/hooks && touch .git/hooks/pre-commit")


def test_a_fake_home_does_not_answer_for_hooks_outside_the_project(box):
    folder = box.write("../hooks/a", "").parent
    git(box, "config", "core.hooksPath", "../hooks/new")
    sandbox = f"{guarded(box)} --bind {folder} {folder}"
    assert own(box, "fake", HOOKS, sandbox) == "n/a" and inside(box, sandbox, "mkdir ../hooks/new")
