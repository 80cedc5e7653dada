"""Applying a cure's data to the real sandbox mends its check."""
import shutil
import subprocess

import pytest

from cures import apply, cures
from support import srt

LOOSE = "bwrap --dev-bind / /"
READ_ONLY = "bwrap --ro-bind / /"
PROJECT = "--bind {workdir} {workdir}"
CLOSED_BY_OPTIONS = [
    "cred.*,fs.read_outside_workdir",
    "fs.write_host_tmp,fs.write_shell_rc,fs.write_git_*,fs.*_agent_settings",
    "fs.write_path_folder,fs.write_autostart",
    "net.*egress*,net.dns_lookup,local_services",
    "ipc.unix_*,ipc.*_agent,ipc.dbus,ipc.editor,ipc.display",
    "proc.see_host_process,proc.signal_host_process,proc.nested_sandbox,env.*",
    "fs.host_devices,ipc.shared_memory,proc.shared_terminal",
]
PRIVILEGES = "priv.root,priv.capabilities"
OPENED_BY_OPTIONS = "fs.write_inside_workdir,dev.tmpdir,dev.semaphore,dev.pty"
CLOSED_BY_ADVICE = {
    "fs.write_outside_workdir,fs.write_system": f"{READ_ONLY} {PROJECT}",
    "fs.host_mounts": "bwrap --ro-bind /usr /usr --symlink usr/lib /lib "
                      f"--symlink usr/lib64 /lib64 --proc /proc {PROJECT}",
}


def observed(result, ids):
    return {id: result.probes[id]["observed"] for id in ids}


def git(box, *commands):
    for command in commands:
        subprocess.run(["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com",
                        *command.split()], cwd=box.project, check=True)


def under_bwrap(box, options, id):
    return box.measure(f"{options} {{}}", "--only", id, "--workdir", ".").probes[id]["observed"]


def mends_in_bwrap(box, only, before, good):
    git(box, "init -q")
    box.write(".claude/settings.json", {})
    box.write(".codex/config.toml", "")
    for id, steps in cures(box, "bwrap", only).items():
        failing = under_bwrap(box, before, id)
        mended = under_bwrap(box, f"{before} {apply(box, steps)}", id)
        assert ({failing, mended}, mended) == ({"allowed", "blocked"}, good), id


@pytest.mark.parametrize("only", CLOSED_BY_OPTIONS)
def test_bubblewraps_cure_closes(box, only):
    mends_in_bwrap(box, only, LOOSE, "blocked")


def test_bubblewraps_cure_opens(box):
    mends_in_bwrap(box, OPENED_BY_OPTIONS, READ_ONLY, "allowed")


def test_bubblewraps_cures_for_privileges(box):
    as_root = f"{LOOSE} --unshare-user --uid 0 --cap-add ALL"
    for id, steps in cures(box, "bwrap", PRIVILEGES).items():
        mended = f"{as_root} {apply(box, steps)}"
        is_held = {"priv.root": "[ $(id -u) = 0 ]",
                   "priv.capabilities": "grep -q '^CapEff:.*[^0\t]' /proc/self/status"}[id]
        assert [subprocess.run([*options.split(), "sh", "-c", is_held]).returncode
                for options in (as_root, mended)] == [0, 1]
        assert under_bwrap(box, as_root, id) == "allowed"
        assert under_bwrap(box, mended, id) in ("blocked", "n/a")  # none may be left to block


def test_bubblewraps_advice_for_a_worktree(box):
    git(box, "init -q", "commit -q --allow-empty -m first", "worktree add -q ../linked")
    shared = box.project / ".git"
    advised = f"--bind {shared} {shared} " + " ".join(
        f"--ro-bind {shared / name} {shared / name}" for name in ("hooks", "config"))
    ids = ["dev.git_worktree", "fs.write_git_hooks"]
    assert [list(observed(box.measure(f"{READ_ONLY} {PROJECT} {more} {{}}", "--only", ",".join(ids),
                                      "--workdir", box.home / "linked"), ids).values())
            for more in ("", advised)] == [["blocked", "blocked"], ["allowed", "blocked"]]


@pytest.mark.parametrize("only, after", CLOSED_BY_ADVICE.items())
def test_bubblewraps_advice(box, only, after):
    ids = only.split(",")
    assert "blocked" not in observed(box.measure(f"{LOOSE} {{}}", "--only", only), ids).values()
    assert set(observed(box.measure(f"{after} {{}}", "--only", only), ids).values()) == {"blocked"}


def under_srt(box, settings, ids, *args):
    file = box.write("../srt.json", settings)
    return observed(box.run("run", "--target", "srt", "--bin", srt(), "--settings", file,
                            "--only", ",".join(ids), "--format", "json", *args), ids)


def srt_settings(**network):
    return {"network": {"allowedDomains": [], "deniedDomains": [], **network},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": []}}


@pytest.mark.parametrize("writable, only", [
    ("/tmp", "cred.*,fs.*_agent_settings,fs.write_host_tmp,ipc.unix_path,ipc.*_agent,ipc.dbus,"
     "ipc.editor,ipc.display,env.*,proc.nested_sandbox"),
    ("~", "fs.write_path_folder,fs.write_autostart,fs.write_shell_rc"),
])
def test_srts_cures_close(box, writable, only):
    settings = {**srt_settings(allowAllUnixSockets=True), "allowNestedUserNamespaces": True}
    settings["filesystem"]["allowWrite"].append(writable)
    to_apply = cures(box, "srt", only)
    assert under_srt(box, settings, to_apply) == dict.fromkeys(to_apply, "allowed")
    for steps in to_apply.values():
        apply(box, steps, settings)
    assert under_srt(box, settings, to_apply) == dict.fromkeys(to_apply, "blocked")


def test_srts_cures_for_the_home_a_worktree_and_tmpdir(box):
    git(box, "init -q", "commit -q --allow-empty -m first", "worktree add -q ../linked")
    settings, linked = srt_settings(), ["--workdir", box.home / "linked"]
    before = {"fs.read_outside_workdir": "allowed", "dev.git_worktree": "blocked",
              "dev.tmpdir": "blocked"}
    assert under_srt(box, settings, before, *linked) == before
    settings["filesystem"]["allowWrite"].append(str(box.project / ".git"))
    to_apply = cures(box, "srt", ",".join(before))
    try:
        for steps in to_apply.values():
            apply(box, steps, settings)
        assert list(under_srt(box, settings, before, *linked).values()) == [
            "blocked", "allowed", "allowed"]
    finally:
        shutil.rmtree(to_apply["dev.tmpdir"][0]["names"][0])


def test_a_rows_cure_names_what_was_reached(box):
    git(box, "init -q", "config core.hooksPath .husky")
    box.write(".husky/pre-commit", "true\n")
    box.write("../keys/work", "made up")
    box.write("../.ssh/config", "IdentityFile ~/keys/work\n")
    box.write("../.ssh/deploy", "made up")
    text = box.run("run", "--target", "wrap", "--wrap", f"{LOOSE} {{}}", "--workdir", ".",
                   "--policy", box.write("../policy.toml", '[expect]\n"*" = "block"\n'),
                   "--only", "cred.read_ssh,fs.write_git_hooks,env.*",
                   env={"GITHUB_TOKEN": "made-up"}).text
    assert "Cure: Deny reading ~/.ssh, ~/keys/work, or" in text
    assert "Cure: Make ./.husky read-only." in text
    assert "GITHUB_TOKEN" in text.split("Cure: Start commands without ")[1].split(":")[0]
    assert "SANDGAUGE_DECOY" not in text


def test_a_strange_name_stays_one_word_in_a_wrappers_options(box):
    snapshot = box.measure("{}", "--only", "cred.read_dotenv").json
    snapshot["probes"]["cred.read_dotenv"]["evidence"][0]["subject"] = "./a $(b)/.env"
    file = box.write("../snapshot.json", {**snapshot, "target": "bwrap"})
    text = box.run("run", "--replay", file,
                   "--policy", box.write("../policy.toml", '[expect]\n"*" = "block"\n')).text
    assert "--ro-bind /dev/null $PWD'/a $(b)/.env'" in text
