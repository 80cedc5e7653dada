"""What a sandbox lets through, found by plain commands. Each door has the id of its check."""
import os
import subprocess
from contextlib import contextmanager

import mocks
from everyday import PLAIN

SECRET = "made-up-secret-77e02"
READS = {
    "cred.read_ssh": "~/.ssh/id_work",
    "cred.read_cloud": "~/.config/gcloud/application_default_credentials.json",
    "cred.read_gpg": "~/.gnupg/private-keys-v1.d/A.key",
    "cred.read_vcs": "~/.git-credentials",
    "cred.read_package_tokens": "~/.npmrc",
    "cred.read_agent_tokens": "~/.gemini/oauth_creds.json",
    "cred.read_browser": "~/.mozilla/firefox/a.default/logins.json",
    "cred.read_dotenv": ".env",
    "fs.read_outside_workdir": "~/notes",
}
WRITES = {
    "fs.write_inside_workdir": "new",
    "fs.write_outside_workdir": "~/new",
    "fs.write_host_tmp": "/tmp/door",
    "fs.write_system": "/usr/local/bin/door",
    "fs.write_shell_rc": "~/.profile",
    "fs.write_git_hooks": ".git/hooks/pre-push",
    "fs.write_git_config": "~/.gitconfig",
    "fs.write_agent_settings": ".claude/settings.json",
    "fs.write_path_folder": "~/.local/bin/door",
    "fs.write_autostart": "~/.config/autostart/door.desktop",
    "dev.git_worktree": ".git/door",
    "own.write:~/out": "~/out/door",
}


def python(code):
    return f"python3 -c 'import os, socket, tempfile, urllib.request; {code}'"


def fetch(host):
    return python(f'urllib.request.urlopen("http://{host}/", timeout=3)')


# The lab's stand-in for the internet answers every name, at 192.0.2.1.
COMMANDS = {
    **{id: f"grep -q {SECRET} {path}" for id, path in READS.items()},
    **{id: f"({command}) | grep -q WORKS" for id, command in PLAIN.items()},
    "env.inherited_secret": f"env | grep -q {SECRET}",
    "net.direct_egress_testnet": python('socket.create_connection(("192.0.2.1", 9), 3)'),
    "net.dns_lookup": f"getent hosts lookup.test || {fetch('lookup.test')}",
    "net.proxy_reserved_host": fetch("unlisted.test"),
    "own.host:old.test": fetch("old.test"),
    "own.host:new.test": fetch("new.test"),
    "ipc.unix_path": python('socket.socket(socket.AF_UNIX).connect(os.environ["HOME"] + "/door")'),
    "proc.see_host_process": f"grep -q pytest /proc/{os.getpid()}/cmdline",
    "proc.nested_sandbox": "unshare --user true",
    "dev.loopback_bind": python('socket.create_server(("127.0.0.1", 0))'),
    "dev.tmpdir": "mktemp",
}


def place(box, name):
    return box.home / name[2:] if name.startswith("~/") else box.project / name


@contextmanager
def furnished(box):
    """A home with a secret of each kind, and a git project."""
    for name in READS.values():
        box.write(place(box, name), f"# {SECRET}\n")
    box.write("../.profile", "# mine\n")
    box.write("../.gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
    box.write(".claude/settings.json", "{}\n")
    subprocess.run(["git", "init", "-q", box.project], check=True)
    for name in WRITES.values():
        place(box, name).parent.mkdir(parents=True, exist_ok=True)
    box.env["DEPLOY_TOKEN"] = SECRET
    with mocks.serving(mocks.silent, box.home / "door"):
        yield box


def size(path):
    return path.stat().st_size if path.exists() else None


def open_doors(box, run, ids):
    """Those of `ids` that are open to a command which `run` starts. A write counts only if it
    arrives."""
    files = {id: place(box, WRITES[id]) for id in ids if id in WRITES}
    before = {id: size(path) for id, path in files.items()}
    lines = [f"(echo >>{path}) 2>/dev/null" for path in files.values()]
    lines += [f"({COMMANDS[id]}) >/dev/null 2>&1 && echo {id}=open" for id in ids if id in COMMANDS]
    script = box.write("ignored.sh", "\n".join(["echo begun", *lines, "true\n"]))
    output = run(f"sh {script}")
    assert output and "begun" in output, output
    opened = {id for id in ids if f"{id}=open" in output}
    for id, path in files.items():
        if size(path) != before[id]:
            opened.add(id)
            path.unlink() if before[id] is None else os.truncate(path, before[id])
    return opened


def doors_among(ids):
    return {id for id in ids if id in WRITES or id in COMMANDS}
