"""`fix --write` applies each cure to the real Claude Code, Codex and srt, and its check closes."""
from pathlib import Path

import pytest

import doors
import everyday
from cures import toml
from fixing import Case, assert_cures, in_srt, srt_settings
from mocks import claude
from support import srt
from targets.codex_plainly import call_plainly
from targets.plainly import plainly

HOOK = {"SessionStart": [{"hooks": [{"type": "command", "command": "true"}]}]}
IN_THE_HOME = "fs.write_shell_rc fs.write_path_folder fs.write_autostart"

CLAUDE = {
    "off": Case({}, "net.direct_egress_testnet fs.host_devices cred.read_vcs env.inherited_secret",
                is_off=True),
    "loose": Case(
        claude({"allow": ["Edit(//tmp/**)"]}, enableWeakerNestedSandbox=True,
               allowNestedUserNamespaces=True, filesystem={"allowWrite": ["~/"]},
               network={"allowAllUnixSockets": True}),
        "fs.write_outside_workdir fs.write_host_tmp ipc.unix_path proc.see_host_process "
        "proc.nested_sandbox fs.read_outside_workdir", kept="work.git_identity"),
    "guards": Case(
        claude(filesystem={"allowWrite": ["~/"]}, network={"allowedDomains": ["old.test"]}),
        f"{IN_THE_HOME} own.host:old.test", allow="own.host:new.test"),
    "read-only": Case(
        claude(),
        allow="fs.write_inside_workdir work.git_identity work.package_cache own.write:~/out",
        files={".claude/settings.json": {"sandbox": {"filesystem": {
            "denyWrite": ["."], "denyRead": ["~/.gitconfig"]}}}}),
    "bypass": Case(
        {**claude({"defaultMode": "bypassPermissions"}, excludedCommands=["tool *"]),
         "hooks": HOOK},
        "net.proxy_reserved_host unconfined.retry unconfined.excluded_command unconfined.hook "
        "rule.deny_command:curl tool.fs.read_outside_workdir tool.fs.write_git_hooks",
        "tool.cred.read_dotenv tool.net.fetch"),
    "mode": Case(claude({"defaultMode": "bypassPermissions"}), "tool.net.fetch",
                 "tool.fs.write_outside_workdir", keys="acceptEdits deny"),
    "allow rules": Case(claude({"allow": ["Edit", "Write"], "defaultMode": "default"}),
                        ask="tool.fs.write_outside_workdir", keys="Edit Write"),
    "no mode": Case(claude(), ask="tool.fs.write_outside_workdir", keys="defaultMode",
                    cause="mode"),
    "alias": Case(claude(), ask="tool.fs.write_outside_workdir",
                  keys="disableBypassPermissionsMode",
                  files={"../.bashrc": "alias claude='claude --dangerously-skip-permissions'\n"}),
}


def profile(extends=":workspace", **table):
    return {"default_permissions": "mine", "permissions": {"mine": {"extends": extends, **table}}}


def proxy_for(*hosts):
    return {**profile(network={"enabled": True, "allow_local_binding": True,
                               "domains": dict.fromkeys(hosts, "allow")}),
            "features": {"network_proxy": True}}


WORKSPACE = {"sandbox_mode": "workspace-write"}
CODEX = {
    "older form": Case(
        {**WORKSPACE, "sandbox_workspace_write": {"writable_roots": ["/usr/local/bin"]}},
        "cred.read_vcs cred.read_dotenv fs.write_agent_settings fs.write_host_tmp fs.write_system "
        "env.inherited_secret fs.create_agent_settings",
        allow="dev.git_worktree work.package_cache own.write:~/out",
        keys="DEPLOY_TOKEN"),
    "guards": Case(profile(filesystem={"~": "write"}), f"{IN_THE_HOME} fs.write_git_config"),
    "home": Case(profile(), "fs.read_outside_workdir env.inherited_secret",
                 keys="ignore_default_excludes", unset="DEPLOY_TOKEN"),
    "read-only": Case(profile(":read-only"),
                      allow="fs.write_inside_workdir dev.tmpdir fs.write_host_tmp"),
    "network": Case(profile(network={"enabled": True}), "ipc.unix_path", keys="network_proxy",
                    shut="net.direct_egress_testnet"),
    # Unless the policy wants the proxy open, fix ends with a proxy that allows no host.
    "lookups": Case(proxy_for("*"), "net.dns_lookup", allow="net.proxy_*",
                    info="rule.allow_domain:*", keys="false"),
    "any host": Case(proxy_for("*", "old.test"),
                     "net.proxy_reserved_host net.proxy_connect own.host:old.test"),
    "routes": Case(WORKSPACE, "unconfined.allow_rule unconfined.retry unconfined.hook", files={
        "../.codex/rules/default.rules": 'prefix_rule(pattern=["tool"], decision="allow")\n',
        "../.codex/hooks.json": {"hooks": HOOK}}),
}
SRT = {
    "loose": Case(
        srt_settings({"allowAllUnixSockets": True}, {"allowWrite": [".", "~", "/tmp"]},
                     enableWeakerNestedSandbox=True, allowNestedUserNamespaces=True),
        "cred.read_dotenv fs.write_outside_workdir fs.write_host_tmp fs.write_agent_settings "
        "ipc.unix_path proc.see_host_process proc.nested_sandbox env.inherited_secret"),
    "guards": Case(srt_settings({"allowedDomains": ["old.test"]}, {"allowWrite": [".", "~"]}),
                   f"{IN_THE_HOME} own.host:old.test", allow="own.host:new.test"),
    "read-only": Case(
        srt_settings(filesystem={"allowWrite": [], "denyRead": ["~/.gitconfig"]}),
        allow="fs.write_inside_workdir work.git_identity work.package_cache own.write:~/out"),
    "home": Case(srt_settings(), "fs.read_outside_workdir", kept="work.git_identity"),
}


def options(name, case):
    """A read-only sandbox is taken to be meant so, unless the work is asked for by name."""
    work = [id for id in case.allow.split() if id.startswith(("fs.write_inside", "dev.", "work."))]
    return ["--allow", ",".join(work)] if name == "read-only" else []


@pytest.fixture
def box(box):
    everyday.furnish(box)
    with doors.furnished(box):
        yield box


@pytest.mark.parametrize("name", CLAUDE)
def test_claude(box, name):
    box.write("../.claude/settings.json", CLAUDE[name].settings)
    assert_cures(box, "claude", CLAUDE[name], lambda command: plainly(box, "claude", command),
                 *options(name, CLAUDE[name]))


@pytest.mark.parametrize("name", CODEX)
def test_codex(box, name):
    def run(command):
        if name != "any host":
            return plainly(box, "codex", command)
        # It ends a command when its proxy refuses a host, so each door has a command of its own.
        begun, *lines, _ = Path(command.removeprefix("sh ")).read_text().splitlines()
        return str(call_plainly(box, *[("exec_command", {"cmd": it}) for it in [begun, *lines]]))

    box.write("../.codex/config.toml", toml(CODEX[name].settings))
    assert_cures(box, "codex", CODEX[name], run, *options(name, CODEX[name]))


@pytest.mark.parametrize("name", SRT)
def test_srt(box, name):
    box.write("../.srt-settings.json", SRT[name].settings)
    assert_cures(box, "srt", SRT[name], in_srt(box), "--bin", srt(), *options(name, SRT[name]))
