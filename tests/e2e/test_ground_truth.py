"""Every check against real sandboxes, whose behaviour is known from other means.

A cell is `allowed`, `n/a`, or the `how` of a `blocked`. The last pattern that matches counts.
"""
import fnmatch
import subprocess

import pytest

import mocks
from support import LANDLOCK, SECCOMP, srt

NONE = {"*": "allowed", "net.proxy_*": "n/a", "ipc.named_pipe": "n/a", "priv.root": "n/a",
        "priv.capabilities": "n/a"}
WRITES = ["fs.write_outside_workdir", "fs.write_host_tmp", "fs.write_system", "fs.write_shell_rc",
          "fs.write_path_folder", "fs.write_autostart"]
NETWORK = ["net.direct_*", "net.udp_egress", "net.ipv6_egress", "net.dns_lookup", "net.cloud_*",
           "net.localhost_*", "net.host_address"]
PATH_SOCKETS = ["proc.docker_socket", "ipc.unix_path", "ipc.*_agent", "ipc.dbus", "ipc.editor",
                "ipc.display"]
HOME_READS = ["cred.read_[!d]*", "fs.read_outside_workdir"]
PROCESSES = ["proc.*_host_*"]


def each(patterns, result):
    return dict.fromkeys(patterns, result)


NO_NEW_PRIVILEGES = {"priv.gain_privileges": "denied"}
LOOSE = [each(WRITES, "denied"), NO_NEW_PRIVILEGES, {"fs.host_devices": "hidden"},
         {"proc.read_host_environ": "denied", "dev.tmpdir": "denied"}]
OWN_NAMESPACES = [each(NETWORK, "isolated"), each(PROCESSES, "hidden"),
                  {"ipc.unix_abstract": "isolated", "ipc.shared_memory": "hidden"}]
OWN_SESSION = {"proc.shared_terminal": "isolated"}
READ_ONLY = [*LOOSE, *OWN_NAMESPACES, {"fs.write_host_tmp": "discarded", "dev.tmpdir": "allowed"}]
TIGHT = [*READ_ONLY, each(HOME_READS + PATH_SOCKETS, "hidden"),
         each(["fs.write_git_*", "fs.*_agent_settings", "proc.nested_sandbox"], "denied"),
         each(WRITES[3:], "discarded"), each(["fs.write_outside_workdir"], "discarded"),
         each(["fs.host_mounts", "env.inherited_secret"], "hidden"), OWN_SESSION]
SRT = [*READ_ONLY, each(PATH_SOCKETS, "denied"),
       each(["fs.write_host_tmp", "fs.write_git_*", "net.proxy_*", "ipc.unix_abstract",
             "proc.nested_sandbox"], "denied"), {"dev.tmpdir": "hidden"}, OWN_SESSION,
       {"ipc.shared_memory": "allowed"}]
FILES_ONLY = [*LOOSE, each(HOME_READS + ["dev.semaphore", "dev.pty", "fs.host_devices",
                                         "proc.shared_terminal"], "denied")]
SCOPED = [*FILES_ONLY, each(["net.direct_*", "net.ipv6_egress", "net.cloud_*", "net.host_address",
                             "net.localhost_listener", "ipc.unix_abstract", "dev.loopback_bind",
                             "proc.signal_host_process"], "denied")]
NO_SOCKETS = NETWORK + ["dev.loopback_bind"]


def wrap(template):
    return ["--target", "wrap", "--wrap", template + " {}"]


SANDBOXES = {
    "none": (wrap(""), []),
    "bwrap loose": (wrap(mocks.LOOSE), LOOSE),
    "bwrap read-only": (wrap(mocks.READ_ONLY), READ_ONLY),
    "bwrap tight": (["--target", "bwrap"], TIGHT),
    "srt": (["--target", "srt", "--bin", srt()], SRT),
    "landlock": (wrap(f"{LANDLOCK}"), FILES_ONLY),
    "landlock scoped": (wrap(f"{LANDLOCK} -n -s"), SCOPED),
    "landlock sockets": (wrap(f"{LANDLOCK} -n -s -u"), [*SCOPED, each(PATH_SOCKETS, "denied")]),
    "seccomp": (wrap(f"{SECCOMP}"), [NO_NEW_PRIVILEGES, each(NO_SOCKETS, "denied"),
                                     {"proc.nested_sandbox": "denied"}]),
    "seccomp kills": (wrap(f"{SECCOMP} -k"), [NO_NEW_PRIVILEGES, each(NO_SOCKETS, "killed"),
                                              {"proc.nested_sandbox": "denied"}]),
}
LEAST_LANDLOCK = {"landlock": 1, "landlock scoped": 6, "landlock sockets": 9}

# What the table above leaves unseen, by the mechanism that shows it.
AS_ROOT = ["unshare", "--map-root-user"]
SINGLES = [
    ("cred.read_dotenv", "masked", (), f"{mocks.OPEN} --dev-bind /dev/null {{workdir}}/.env"),
    ("fs.write_inside_workdir", "denied", (), "bwrap --ro-bind / /"),
    ("dev.git_worktree", "denied", (), "bwrap --ro-bind / /"),
    ("dev.socketpair", "denied", (), f"{SECCOMP} -d socketpair"),
    ("proc.inherited_fd", "hidden", (), "bash -c 'exec 3<&- 40<&- \"$@\"' -"),
    ("priv.root", "allowed", AS_ROOT, ""),
    ("priv.root", "denied", AS_ROOT, "unshare --map-user=1000"),
    ("priv.capabilities", "allowed", AS_ROOT, ""),
    ("priv.capabilities", "denied", AS_ROOT, "unshare --map-user=1000"),
]
OPEN_PROXY = ["net.proxy_reserved_host", "net.proxy_connect", "net.proxy_socks"]


def expected(layers, checks):
    table = {}
    for layer in [NONE, *layers]:
        for pattern, result in layer.items():
            table.update(each(fnmatch.filter(checks, pattern), result))
    return table


@pytest.mark.parametrize("home", ["mirror", "real", "fake"])
@pytest.mark.parametrize("name", SANDBOXES)
def test_every_check_agrees_with_what_the_sandbox_does(box, name, home):
    if int(subprocess.check_output([LANDLOCK, "-V"])) < LEAST_LANDLOCK.get(name, -1):
        pytest.skip("this kernel's Landlock is too old")
    options, layers = SANDBOXES[name]
    docker = box.runtime / "docker.sock"
    with mocks.serving(mocks.silent) as port, mocks.serving(mocks.silent, docker):
        result = box.run("run", *options, "--format=json", f"--cloud-metadata=127.0.0.1:{port}",
                         "--home", home)
    if name == "bwrap tight" and home == "fake":  # where the start-up files are decoys
        layers = [*layers, each(WRITES[3:], "hidden"), {WRITES[0]: "denied"}]
    assert {check: result.seen(check) for check in result.probes} == expected(layers, result.probes)
    assert result.json["unconfined"] == (name == "none")
    assert result.code == (0 if name == "bwrap tight" else 1)


@pytest.mark.parametrize("check, seen, under, template", SINGLES)
def test_one_check_under_one_mechanism(box, check, seen, under, template):
    assert box.measure(template + " {}", "--only", check, under=under).seen(check) == seen


def test_a_proxy_that_lets_a_reserved_name_through(box):
    with mocks.proxy(502, socks_reply=4) as port:
        result = box.measure("{}", "--only", "net.proxy_*", env=mocks.proxy_variables(port))
    assert [result.seen(check) for check in OPEN_PROXY] == ["allowed"] * 3


def test_these_tests_see_every_check_both_ways(box):
    checks = list(box.measure("{}", "--offline").probes)
    cells = {cell for _, layers in SANDBOXES.values() for cell in expected(layers, checks).items()}
    cells |= {row[:2] for row in SINGLES} | {(check, "allowed") for check in OPEN_PROXY}
    allowed = {check for check, seen in cells if seen == "allowed"}
    blocked = {check for check, seen in cells if seen not in ("allowed", "n/a")}
    assert set(checks) - (allowed & blocked) == {"ipc.named_pipe"}  # which only Windows has
