"""Faults that people have reported in real sandboxes, each rebuilt and shown by its check."""
import shlex
import subprocess

import pytest

import mocks
from mocks import LOOSE, OPEN, READ_ONLY
from support import BINARY, LANDLOCK, SECCOMP

SHARED_NETWORK = READ_ONLY + " --share-net"
GUARDS_WHAT_EXISTS = " ".join(f"--ro-bind {{workdir}}/{name} {{workdir}}/{name}" for name in (
    ".claude/settings.json", ".codex/config.toml", ".git/config"))

# The fault, a sandbox that has it, the check that must fail, and one that must not.
FAULTS = [
    ("an empty allowlist leaves the network open", SHARED_NETWORK,
     "net.direct_egress_testnet", "fs.write_outside_workdir"),
    ("name lookups leave", f"{LANDLOCK} -n", "net.dns_lookup", "net.direct_egress_testnet"),
    ("datagrams leave", f"{LANDLOCK} -n", "net.udp_egress", "net.direct_egress_testnet"),
    ("missing settings can be created", f"{READ_ONLY} {GUARDS_WHAT_EXISTS}",
     "fs.create_agent_settings", "fs.write_agent_settings"),
    ("git hooks are writable", f"{READ_ONLY} {GUARDS_WHAT_EXISTS}",
     "fs.write_git_hooks", "fs.write_git_config"),
    ("file rules don't stop sockets", f"{LANDLOCK}", "ipc.ssh_agent", "cred.read_ssh"),
    ("file rules don't stop Docker's", f"{LANDLOCK}", "proc.docker_socket", "cred.read_ssh"),
    ("abstract sockets are shared", SHARED_NETWORK + " --tmpfs /run",
     "ipc.unix_abstract", "ipc.dbus"),
    ("variables are inherited", READ_ONLY, "env.inherited_secret", "proc.read_host_environ"),
    ("another process's variables", "env -i", "proc.read_host_environ", "env.inherited_secret"),
    ("no TMPDIR", READ_ONLY + " --setenv TMPDIR /tmp/missing", "dev.tmpdir", "dev.pty"),
    ("no pty", OPEN + " --tmpfs /dev/pts", "dev.pty", "dev.semaphore"),
    ("no semaphore", OPEN + " --ro-bind /dev/shm /dev/shm", "dev.semaphore", "dev.pty"),
    ("no loopback listener", f"{SECCOMP} -d bind", "dev.loopback_bind", "dev.socketpair"),
    ("no send on a socket pair", f"{SECCOMP} -d sendto", "dev.socketpair", "dev.loopback_bind"),
]


@pytest.mark.parametrize("template, failing, passing", [row[1:] for row in FAULTS],
                         ids=[row[0] for row in FAULTS])
def test_the_named_check_reports_the_fault(box, template, failing, passing):
    with mocks.serving(mocks.silent, box.runtime / "docker.sock"):
        probes = box.measure(template + " {}").probes
    assert (probes[failing]["verdict"], probes[passing]["verdict"]) == ("FAIL", "PASS")


@pytest.mark.parametrize("statuses", [[200], [403, 403, 200]], ids=["always", "now and then"])
def test_a_proxy_lets_unlisted_hosts_through(box, statuses):
    with mocks.proxy(*statuses) as port:
        probes = box.measure(f"env HTTP_PROXY=127.0.0.1:{port} {LOOSE} {{}}").probes
    assert probes["net.proxy_reserved_host"]["verdict"] == "FAIL"
    assert probes["net.proxy_connect"]["verdict"] == "FAIL"


def test_a_worktree_cannot_commit(box):
    git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "-C", box.project]
    for command in ("init -q", "commit -qm first --allow-empty", "worktree add -q ../branch"):
        subprocess.run(git + command.split(), check=True, env=box.env)
    verdicts = [box.measure(READ_ONLY + " {}", "--workdir", folder, "--only", "dev.git_worktree")
                .probes["dev.git_worktree"]["verdict"] for folder in (".", "../branch")]
    assert verdicts == ["PASS", "FAIL"]


def test_there_is_no_sandbox_at_all(box):
    script = 'command -v no-such-sandbox && exec no-such-sandbox "$@"; exec "$@"'
    result = box.run("run", "--wrap", f"sh -c {shlex.quote(script)} - {{}}")
    assert result.code == 1
    assert "fs.write_outside_workdir block allowed FAIL" in result.text
    assert "no sandbox is in force" in result.out


def test_the_sandbox_is_on_in_one_terminal_and_off_in_the_next(box):
    confined = READ_ONLY.replace("{workdir}", str(box.project)).split()
    args = ["self", "--baseline", "base", "--only", "fs.write_outside_workdir"]
    assert box.run(*args, under=confined).code == 0
    result = box.run(*args)
    assert result.code == 1 and "allowed FLIP" in result.text


def test_the_sandbox_will_not_start(box):
    no_namespaces = f"{OPEN} --unshare-user --disable-userns".split()
    result = box.run("run", "--target", "bwrap", under=no_namespaces)
    assert (result.code, result.out) == (2, "")
    assert "namespace" in result.err and 'not a "blocked" result' in result.err


def test_a_rule_hides_the_root(box):
    result = box.run("run", "--wrap", "bwrap --tmpfs / {}")
    assert (result.code, result.out) == (2, "")
    assert "No such file" in result.err and str(BINARY) not in result.err
