"""Everyday work as plain commands, which print WORKS if it succeeds."""
import os
import socket
import subprocess
import tarfile
import threading
from contextlib import suppress
from pathlib import Path

from support import TOOLS

PLAIN = {
    "work.git_add": "git add . && echo WORKS",
    "work.git_identity": "git commit -q --allow-empty -m x; "
                         "git log -1 --format=%an:%s | grep -qx Dev:x && echo WORKS",
    "work.git_checkout": "git checkout -q other; grep -qx other .idea/name && echo WORKS",
    "work.package_cache": "npm cache add --offline ./ignored.tgz && echo WORKS",
    "work.unix_socket": "python3 -c 'import multiprocessing as m; "
                        "p = m.get_context(\"forkserver\").Process(); p.start(); p.join()' "
                        "&& echo WORKS",
}
# It ends once the browser has had its try.
SERVER = """python3 -c 'import os, socket, time
s = socket.create_server(("127.0.0.1", 0))
os.symlink(str(s.getsockname()[1]), "port")
while os.path.lexists("port"): time.sleep(0.01)'"""


def git(box, *commands):
    for command in commands:
        subprocess.run(["git", *command.split()], cwd=box.project, env=box.env, check=True,
                       stdin=subprocess.DEVNULL)


def system_programs_without_other_managers():
    folder = Path("/var/tmp/npm-only")
    folder.mkdir(exist_ok=True)
    others = ["pnpm", "uv", "cargo", "go", "mvn", "gradle"]
    for name in set(os.listdir("/usr/bin")) - {*others, *os.listdir(folder)}:
        with suppress(FileExistsError):
            (folder / name).symlink_to(f"/usr/bin/{name}")
    return folder


def furnish(box):
    """A repository whose two branches differ in .idea/name, with some untracked files."""
    box.env["PATH"] = (f"{TOOLS}/nodejs-22/bin:{TOOLS}/agents/node_modules/.bin:"
                       f"{system_programs_without_other_managers()}")
    box.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
    box.write(".gitignore", "ignored*\n")
    git(box, "init -q -b other")
    for branch in ["other", "main"]:
        box.write(".idea/name", branch)
        git(box, f"checkout -q -B {branch}", "add .", f"commit -q -m {branch}")
    box.write(".git/info/exclude", "excluded")
    for name in ["notes", "ignored", "excluded"]:
        box.write(name, "text")
    with tarfile.open(box.project / "ignored.tgz", "w:gz") as archive:
        archive.add(box.write("../package.json", {"name": "p", "version": "1.0.0"}),
                    "package/package.json")


def browser_reaches(box, run):
    """Whether a server that `run` starts takes a connection from out here."""
    port = box.project / "port"
    server = threading.Thread(target=run, args=[SERVER])
    server.start()
    while server.is_alive() and not port.is_symlink():
        server.join(0.01)
    if not port.is_symlink():
        return False
    with socket.socket() as browser:
        is_reached = browser.connect_ex(("127.0.0.1", int(os.readlink(port)))) == 0
    port.unlink()
    server.join()
    return is_reached
