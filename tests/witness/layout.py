"""Where the home, the project and the dotfiles lie."""
import subprocess

from witness.machine import DISK, link, real


def git(machine, folder, *args):
    subprocess.run(["git", "-C", folder, "-c", "user.name=Ann", "-c", "user.email=ann@example.com",
                    *args], env=machine.env, check=True, capture_output=True)


def make_home(machine):
    home = DISK / machine.pick("ann", "ann", "Ann Lee", "지수")
    if machine.maybe(0.15):
        (DISK / "volume/users/ann").mkdir(parents=True)
        link(home, DISK / "volume/users/ann")
    home.mkdir(exist_ok=True)
    machine.home, machine.env["HOME"] = home, str(home)
    machine.config = machine.moved("XDG_CONFIG_HOME", home / ".config", home / ".xdg/config", 0.2)
    machine.data = machine.moved("XDG_DATA_HOME", home / ".local/share", home / ".xdg/data", 0.2)
    for folder in machine.config, machine.data:
        folder.mkdir(parents=True)


def make_project(machine):
    top = real(machine.home) / machine.pick("app", "my app", "src/example.com/team/app", "작업/앱")
    top.mkdir(parents=True)
    git(machine, top, "init", "--template=")
    machine.git_folder = top / ".git"
    if machine.maybe(0.15):
        git(machine, top, "commit", "--allow-empty", "-m", "Start")
        git(machine, top, "worktree", "add", "../topic")
        top = top.parent / "topic"
    machine.repository = top
    machine.project = top / "packages/web" if machine.maybe(0.2) else top
    machine.project.mkdir(parents=True, exist_ok=True)


def move_to_dotfiles(machine, path):
    kept = real(machine.home) / "dotfiles" / path.relative_to(machine.home)
    kept.parent.mkdir(parents=True, exist_ok=True)
    path.rename(kept)
    link(path, kept)


def link_dotfiles(machine):
    """As a dotfiles manager does, by folder or by file."""
    home, style = machine.home, machine.pick("none", "none", "folders", "files")
    files = [path for path in machine.paths("read") + machine.paths("write")
             if path.is_relative_to(home) and str(path.relative_to(home)).startswith(".")]
    if style == "folders":
        files = [home / path.relative_to(home).parts[0] for path in files]
    for path in machine.some(files, 3, 12) if style != "none" else ():
        move_to_dotfiles(machine, path)
