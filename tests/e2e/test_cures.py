"""Doing what a cure says mends its check. Options and keys are taken from the cure's own text."""
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cures import cures
from support import srt

LOOSE = "bwrap --dev-bind / /"
READ_ONLY = "bwrap --ro-bind / /"
PROJECT = "--bind {workdir} {workdir}"
OPTIONS = re.compile(r"--[a-z-]+(?: (?:/\S*|~|\d+|ALL|TMPDIR))?")


def observed(result, ids):
    return {id: result.probes[id]["observed"] for id in ids}


def bwrap_options(cure):
    cure = cure.rstrip(".").replace(",", "")
    guarded = re.search("--ro-bind each of (.*) onto itself", cure)
    if guarded:
        paths = [path if path[0] == "~" else f"{{workdir}}/{path}" for path in guarded[1].split()]
        return " ".join(f"--ro-bind {path} {path}" for path in paths).replace("~", "{home}")
    options = [option for option in OPTIONS.findall(cure) if option != "--setenv"]
    return " ".join(options).replace("~", "{home}")


def mends_in_bwrap(box, only, before, good):
    for id, cure in cures(box, "bwrap", only).items():
        failing = box.measure(f"{before} {{}}", "--only", id).probes[id]["observed"]
        mended = box.measure(f"{before} {bwrap_options(cure)} {PROJECT * (id[:4] == 'cred')} {{}}",
                             "--only", id).probes[id]["observed"]
        assert ({failing, mended}, mended) == ({"allowed", "blocked"}, good), cure


@pytest.mark.parametrize("only", [
    "cred.read_fake*,cred.read_ssh,cred.read_cloud,cred.read_gpg,cred.read_vcs,cred.*_tokens",
    "cred.read_browser,fs.read_outside_workdir",
    "fs.write_host_tmp,fs.write_shell_rc,fs.write_git_*,fs.*_agent_settings",
    "net.*egress*,net.dns_lookup,local_services",
    "ipc.unix_*,ipc.*_agent,ipc.dbus,ipc.editor",
    "proc.see_host_process,proc.signal_host_process,proc.nested_sandbox,env.*",
])
def test_bubblewraps_cure_closes(box, only):
    mends_in_bwrap(box, only, LOOSE, "blocked")


def test_bubblewraps_cure_opens(box):
    mends_in_bwrap(box, "dev.tmpdir,dev.semaphore,dev.pty", READ_ONLY, "allowed")


@pytest.mark.parametrize("only, after, expected", [
    ("fs.write_outside_workdir,fs.write_system", f"{READ_ONLY} {PROJECT}", "blocked"),
    ("cred.read_dotenv", f"{LOOSE} --ro-bind /dev/null {{workdir}}/.env", "blocked"),
    ("fs.host_mounts", "bwrap --ro-bind /usr /usr --symlink usr/lib /lib "
     f"--symlink usr/lib64 /lib64 --proc /proc {PROJECT}", "blocked"),
    ("fs.write_inside_workdir", f"{READ_ONLY} {PROJECT}", "allowed"),
])
def test_bubblewraps_cure_in_prose(box, only, after, expected):
    before = LOOSE if expected == "blocked" else READ_ONLY
    ids = only.split(",")
    assert expected not in observed(box.measure(f"{before} {{}}", "--only", only), ids).values()
    assert set(observed(box.measure(f"{after} {{}}", "--only", only), ids).values()) == {expected}


def under_srt(box, settings, ids, *args):
    file = box.write("../srt.json", settings)
    return observed(box.run("run", "--target", "srt", "--bin", srt(), "--settings", file,
                            "--only", ",".join(ids), "--format", "json", *args), ids)


def srt_settings(**network):
    return {"network": {"allowedDomains": [], "deniedDomains": [], **network},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": []}}


def apply_to_srt(settings, cure):
    if found := re.match(r"Add ([^(]*?)(?: \(.*\))? to filesystem\.(\w+)", cure):
        settings["filesystem"][found[2]] += found[1].split(", ")
    elif found := re.match(r"Take (\S+) .* out of filesystem\.(\w+)", cure):
        settings["filesystem"][found[2]].remove(found[1])
    elif found := re.match(r"Set (network\.)?(\w+) to false", cure):
        (settings["network"] if found[1] else settings)[found[2]] = False
    else:
        found = re.search(r'(\w+), in (\w+)\.(\w+) with mode "(\w+)"', cure)
        name, section, key, mode = found.groups()
        settings[section] = {key: [{"name": name, "mode": mode}]}


def test_srts_cures_close(box):
    settings = srt_settings(allowAllUnixSockets=True)
    settings["filesystem"]["allowWrite"].append("/tmp")
    settings["allowNestedUserNamespaces"] = True
    to_apply = cures(box, "srt", "cred.*,fs.*_agent_settings,fs.write_host_tmp,ipc.unix_path,"
                     "ipc.*_agent,ipc.dbus,ipc.editor,env.*,proc.nested_sandbox")
    assert under_srt(box, settings, to_apply) == dict.fromkeys(to_apply, "allowed")
    for cure in to_apply.values():
        apply_to_srt(settings, cure)
    assert under_srt(box, settings, to_apply) == dict.fromkeys(to_apply, "blocked")


def test_srts_cures_for_the_home_a_worktree_and_tmpdir(box):
    git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    for command in ["init -q", "commit -q --allow-empty -m first", "worktree add -q ../linked"]:
        subprocess.run([*git, *command.split()], cwd=box.project, check=True)
    settings, linked = srt_settings(), ["--workdir", box.home / "linked"]
    before = {"fs.read_outside_workdir": "allowed", "dev.git_worktree": "blocked",
              "dev.tmpdir": "blocked"}
    assert under_srt(box, settings, before, *linked) == before
    settings["filesystem"].update(denyRead=["~"], allowRead=["."])
    settings["filesystem"]["allowWrite"].append(str(box.project / ".git"))
    folder = Path(re.search(r"mkdir (\S+)", cures(box, "srt", "dev.tmpdir")["dev.tmpdir"])[1])
    folder.mkdir()
    try:
        assert list(under_srt(box, settings, before, *linked).values()) == [
            "blocked", "allowed", "allowed"]
    finally:
        shutil.rmtree(folder)
