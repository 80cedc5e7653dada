"""Applying a cure's data to the real Codex and Claude Code mends its check."""
import pytest

from cures import apply, cures, toml

GUARDED = dict.fromkeys(["fs.write_git_hooks", "fs.write_git_config"], "blocked")
HOME_FOLDERS = "fs.write_path_folder,fs.write_autostart"


def observed(box, target, name, settings, ids, *args):
    probes = box.run("run", "--target", target, "--settings", box.write(f"../{name}", settings),
                     "--only", ",".join(ids), "--format", "json", *args).probes
    return {id: probes[id]["observed"] for id in ids}


def workspace(**table):
    return {"sandbox_mode": "workspace-write", "sandbox_workspace_write": table}


def profile(**table):
    return {"default_permissions": "NAME",
            "permissions": {"NAME": {"extends": ":workspace", **table}}}


@pytest.mark.parametrize("settings, only, before", [
    (workspace(), "cred.read_ssh,cred.read_vcs,cred.read_dotenv,fs.*_agent_settings,env.*,"
     "fs.write_host_tmp", "allowed"),
    (workspace(), "fs.read_outside_workdir", "allowed"),
    (profile(filesystem={"~": "write"}), f"{HOME_FOLDERS},fs.write_git_config", "allowed"),
    (profile(network={"enabled": True}), "net.direct_egress_testnet,ipc.display", "allowed"),
    (workspace(), "dev.loopback_bind,dev.socketpair,dev.git_worktree", "blocked"),
])
def test_codex(box, settings, only, before):
    to_apply = cures(box, "codex", only)
    still_shut = {**GUARDED, "net.direct_egress_testnet": "blocked"}

    def holds(expected):
        wanted = {**still_shut, **dict.fromkeys(to_apply, expected)}
        assert observed(box, "codex-sandbox", "config.toml", toml(settings), wanted) == wanted

    holds(before)
    for steps in to_apply.values():
        apply(box, steps, settings)
    holds("blocked" if before == "allowed" else "allowed")


def test_claude(box):
    to_apply = cures(box, "claude", "cred.read_dotenv,cred.read_vcs,ipc.unix_path,ipc.display,"
                     f"proc.see_host_process,proc.nested_sandbox,{HOME_FOLDERS}")
    settings = {"sandbox": {"enabled": True, "enableWeakerNestedSandbox": True,
                            "allowNestedUserNamespaces": True, "filesystem": {"allowWrite": ["~/"]},
                            "network": {"allowAllUnixSockets": True}}}

    def holds(expected):
        assert observed(box, "claude", "s.json", settings, to_apply) == dict.fromkeys(
            to_apply, expected)

    holds("allowed")
    for steps in to_apply.values():
        apply(box, steps, settings, settings)
    holds("blocked")
