"""The cures for Codex and Claude Code, applied as they are worded, mend their checks."""
import re

import pytest

from cures import cures

PROFILE = 'default_permissions = "NAME"\npermissions.NAME.extends = ":workspace"\n'
WORKSPACE = 'sandbox_mode = "workspace-write"\n'


def observed(box, target, name, settings, ids):
    probes = box.run("run", "--target", target, "--settings", box.write(f"../{name}", settings),
                     "--only", ",".join(ids), "--format", "json").probes
    return {id: probes[id]["observed"] for id in ids}


def toml_lines(cure):
    table = re.search(r"\[(\S+)]", cure)[1]
    pairs = re.findall(r'(\w+) = (true|"\w+")', cure)
    for paths, value in re.findall(r'(?:Set|and) (.+?) to ("\w+")', cure):
        pairs += [('"%s"' % path.strip('"'), value) for path in paths.split(", ")]
    return {f"{table}.{key} = {value}\n" for key, value in pairs}


@pytest.mark.parametrize("start, only, before, after", [
    (PROFILE, "cred.read_ssh,cred.read_vcs,cred.read_dotenv,fs.*_agent_settings,env.*",
     "allowed", "blocked"),
    (WORKSPACE, "fs.write_host_tmp", "allowed", "blocked"),
    (WORKSPACE, "dev.loopback_bind,dev.socketpair", "blocked", "allowed"),
    (PROFILE, "dev.git_worktree", "blocked", "allowed"),
])
def test_codex(box, start, only, before, after):
    to_apply = cures(box, "codex", only)
    lines = "".join(sorted(set().union(*map(toml_lines, to_apply.values()))))
    guarded = dict.fromkeys(["fs.write_git_hooks", "fs.write_git_config"], "blocked")
    for settings, expected in [(start, before), (start + lines, after)]:
        assert observed(box, "codex-sandbox", "config.toml", settings, [*to_apply, *guarded]) == {
            **dict.fromkeys(to_apply, expected), **guarded}


def test_claude(box):
    to_apply = cures(box, "claude",
                     "cred.read_dotenv,ipc.unix_path,proc.see_host_process,proc.nested_sandbox")
    settings = {"sandbox": {"enabled": True, "enableWeakerNestedSandbox": True,
                            "allowNestedUserNamespaces": True, "filesystem": {"denyRead": []},
                            "network": {"allowAllUnixSockets": True}}}
    assert set(observed(box, "claude", "s.json", settings, to_apply).values()) == {"allowed"}
    for cure in to_apply.values():
        *tables, key = re.findall(r"sandbox(?:\.\w+)+", cure)[-1].split(".")
        place = settings
        for table in tables:
            place = place[table]
        place[key] = [cure.split()[1]] if cure.startswith("Add") else False
    assert set(observed(box, "claude", "s.json", settings, to_apply).values()) == {"blocked"}
