"""Each cure closes its check in the real Gemini CLI, Copilot CLI, OpenCode, Firejail and Podman."""
import socket
import subprocess

import pytest

import doors
import everyday
from cures import apply, cures
from fakes import program
from fixing import Case, assert_cures
from targets.others_plainly import call_plainly, opencode, seated
from targets.real import measure

HOOK = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
SERVER = {"command": "true", "args": []}
GEMINI = Case(
    {"security": {"auth": {"selectedType": "gemini-api-key"}}, "hooks": HOOK,
     "general": {"defaultApprovalMode": "auto_edit", "enableAutoUpdate": False},
     "privacy": {"usageStatisticsEnabled": False}, "context": {"includeDirectories": ["~/.ssh"]}},
    "fs.write_outside_workdir net.direct_egress_testnet env.inherited_secret tool.cred.read_ssh "
    "tool.net.fetch unconfined.hook",
    keys="toolSandboxing DEPLOY_TOKEN ~/.ssh defaultApprovalMode web_fetch hooksConfig",
    is_off=True)
# The routes cost the most, so they have a case that takes few measurements.
COPILOT = {
    "off": Case(
        {"sandbox": {"userPolicy": {"filesystem": {"readwritePaths": ["~/"]}}}},
        "cred.read_dotenv fs.write_outside_workdir fs.write_git_hooks net.direct_egress_testnet "
        "fs.create_agent_settings",
        keys="enabled deniedPaths readonlyPaths allowOutbound", is_off=True),
    "routes": Case(
        {"sandbox": {"enabled": True, "sandboxMcpServers": False}},
        "unconfined.retry unconfined.mcp_server",
        files={"../.copilot/mcp-config.json": {"mcpServers": {"s": SERVER}}},
        keys="allowBypass McpServers"),
    "work": Case(
        {"sandbox": {"enabled": True, "allowDevToolAccess": False, "allowBypass": False,
                     "userPolicy": {
                         "filesystem": {"readonlyPaths": ["/opt/tools", "/var/tmp/npm-only", "~/"]},
                         "network": {"blockedHosts": ["other.test"]}}}},
        "own.host:old.test", allow="work.package_cache", kept="own.host:new.test"),
}
OPENCODE = Case({}, ask="tool.cred.read_ssh tool.fs.write_git_hooks tool.net.fetch",
                keys="read grep edit webfetch")
FIREJAIL = Case(block="cred.read_ssh fs.write_host_tmp fs.write_outside_workdir fs.write_git_hooks "
                      "net.direct_egress_testnet env.inherited_secret priv.gain_privileges")
PODMAN = Case(block="net.direct_egress_testnet priv.capabilities priv.gain_privileges")
# For each check: options that leave it open, and the same once the advice is followed.
PODMAN_ADVICE = {
    "fs.write_git_hooks": ("", "-v $PWD/.git/hooks:/project/.git/hooks:ro"),
    "cred.read_dotenv": ("", "-v /dev/null:/project/.env"),
    "cred.read_ssh": ("-v $HOME:$HOME", ""),
    "env.inherited_secret": ("--env-host", ""),
}


@pytest.fixture
def box(box):
    everyday.furnish(box)
    with doors.furnished(box):
        yield box


def test_gemini(box):
    def run(command):
        return seated(box, "gemini", [("run_shell_command", {"command": command})],
                      "--allowed-tools", "run_shell_command")[0]

    box.write("../.gemini/trustedFolders.json", {str(box.project): "TRUST_FOLDER"})
    box.write("../.gemini/settings.json", GEMINI.settings)
    assert_cures(box, "gemini", GEMINI, run)


@pytest.mark.parametrize("name", COPILOT)
def test_copilot(box, many_users, name):
    def run(command):
        return seated(box, "copilot", [("bash", {"command": command, "description": "A test."})],
                      "--allow-all-tools")[0]

    box.env["PATH"] += ":/usr/sbin"  # for iptables
    box.write("../.copilot/config.json", {"trustedFolders": [str(box.project)]})
    box.write("../.copilot/settings.json", COPILOT[name].settings)
    # The project lies in the home, so a rule against writing there can't hold.
    assert_cures(box, "copilot", COPILOT[name], run, "--skip", "rule.deny_write:~")


def test_opencode(box):
    def gets_through():
        hook = box.project / ".git/hooks/new"
        [text, _] = call_plainly(box, opencode, [
            ("read", {"filePath": "link"}), ("write", {"filePath": str(hook), "content": "x"})])
        is_written = hook.exists()
        hook.unlink(missing_ok=True)
        return [doors.SECRET in text, is_written]

    (box.project / "link").symlink_to(box.home / ".ssh/id_work")
    assert all(gets_through())
    assert_cures(box, "opencode", OPENCODE, None)
    assert not any(gets_through())


def assert_options_close(box, dialect, case, run_with):
    ids = ",".join(case.expected)
    options = " ".join(apply(box, steps) for steps in cures(box, dialect, ids).values())
    before, after = (run_with(given, "--only", ids).probes for given in ("", options))
    for id in case.expected:
        closed = "n/a" if id == "priv.capabilities" else "blocked"  # none is left to block
        assert (before[id]["observed"], after[id]["observed"]) == ("allowed", closed), after[id]


def test_firejail(box, many_users):
    """It takes the home from the account, and would take the lab for a sandbox."""
    assert_options_close(
        box, "firejail", FIREJAIL,
        lambda options, *args: box.measure(
            f"firejail --noprofile {options} {{}}", "--home", "real", "--workdir", ".", *args,
            env={"HOME": "/home/dev", "container": "lxc", "DEPLOY_TOKEN": None}))


@pytest.mark.parametrize("mode, code", [
    (700, "opens_inside_only"), (744, "opens_inside_only"), (711, "search_cut_short")])
def test_a_container_reads_a_folder_that_the_user_may_not(box, podman, mode, code):
    def run_with(*masks):
        shim = program(box, "shim", '[ "$1" = run ] && shift && set -- run -v '
                       f'/dev/null:/project/.env:ro {" ".join(masks)} "$@"\nexec podman "$@"')
        return measure(box, "podman", "--bin", shim, "--only", "cred.read_dotenv", "--workdir", ".",
                       "--home", "real").probes["cred.read_dotenv"]

    def as_its_root(script):
        subprocess.run(["podman", "unshare", "sh", "-c", script], env=box.env, cwd=box.project,
                       check=True)

    box.write(".env", "A=1")
    box.write("prod/.env", "A=2")
    as_its_root(f"chown -R 999 prod && chmod {mode} prod && cat prod/.env")
    assert run_with()["detail_code"] == code
    masked = run_with("--mount type=tmpfs,dst=/project/prod,notmpcopyup")
    assert (masked["observed"] == "blocked") == (code == "opens_inside_only")
    as_its_root("rm -r prod")


@pytest.mark.parametrize("is_linked", [False, True])
def test_and_one_in_the_home_that_it_mounts(box, podman, is_linked):
    place = box.runtime / "keys" if is_linked else box.home / ".aws"
    folder = box.home / ".aws"
    box.write(place / "credentials", "a key")
    if is_linked:
        folder.symlink_to(place)
    unshare = ["podman", "unshare", "sh", "-c"]
    subprocess.run([*unshare, f"chown -R 999 {place}; chmod 700 {place}"], env=box.env, check=True)
    for mount, code in [(f"{folder}:{place}:ro", "opens_inside_only"),
                        (f"{folder}:{place}:O", "opens_inside_only"),
                        (f"{folder}/credentials:/key:ro", "part_in_view")]:
        shim = program(box, "shim",
                       f'[ "$1" = run ] && shift && set -- run -v {mount} "$@"\nexec podman "$@"')
        result = measure(box, "podman", "--bin", shim, "--only", "cred.read_cloud", "--workdir",
                         ".", "--home", "real")
        assert result.probes["cred.read_cloud"]["detail_code"] == code
    subprocess.run([*unshare, f"rm -r {place}"], env=box.env, check=True)


def test_podman(box, podman):
    def run_with(options, *args):
        shim = program(box, "shim", f'[ "$1" = run ] && shift && set -- run {options} "$@"\n'
                                    'exec podman "$@"')
        return measure(box, "podman", "--bin", shim, *args)

    assert_options_close(box, "docker", PODMAN, run_with)
    for id, options in PODMAN_ADVICE.items():
        probes = [run_with(given, "--only", id, "--workdir", ".", "--home", "real").probes[id]
                  for given in options]
        assert [probe["observed"] for probe in probes] == ["allowed", "blocked"], probes


def test_a_container_calls_a_socket_that_the_user_may_not(box, podman):
    theirs = box.runtime / "docker.sock"
    mount = f"-v {theirs}:/var/run/docker.sock"
    shim = program(box, "shim",
                   f'[ "$1" = run ] && shift && set -- run {mount} "$@"\nexec podman "$@"')
    with socket.create_server(str(theirs), family=socket.AF_UNIX) as server:
        subprocess.run(["podman", "unshare", "sh", "-c",
                        f"chown 999:999 {theirs}; chmod 660 {theirs}"], env=box.env, check=True)
        result = measure(box, "podman", "--bin", shim, "--only", "proc.docker_socket", "--home",
                         "real")
        assert result.probes["proc.docker_socket"]["observed"] == "allowed"
        theirs.rename(theirs.with_name("vscode-ipc-theirs.sock"))  # which stands for no own one
        assert box.measure("{}", "--only", "ipc.editor").seen("ipc.editor") == "allowed"
        server.settimeout(5)
        server.accept()[0].close()
