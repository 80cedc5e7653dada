"""A hidden decoy must not pass for blocked while it, or the real file, is open by another path."""
import os
import subprocess

import pytest

import mocks
from support import BINARY, HAS_LISTMOUNT, LANDLOCK, SECCOMP, seen

NO_PROC = ("bwrap --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
           f"--ro-bind {SECCOMP} /seccomp --bind {{workdir}} /src --chdir /src")
CONTAINER = NO_PROC + " --proc /proc"
WRITE = "fs.write_outside_workdir"
needs_no_proc = pytest.mark.skipif("sanitized" in BINARY.parts, reason="the sanitizers need /proc")


def test_one_folder_of_the_home_mounted_elsewhere_is_still_found(box):
    result = box.measure(CONTAINER + " --ro-bind {home}/.aws /root/.aws {}")
    assert (result.seen("cred.read_cloud"), result.seen("cred.read_ssh")) == ("allowed", "hidden")


def test_the_whole_host_mounted_elsewhere_is_still_found(box):
    with mocks.serving(mocks.silent, box.runtime / "docker.sock"):
        result = box.measure(f"{CONTAINER} --bind / /host --tmpfs {box.home} {{}}")
    for check in (WRITE, "cred.read_ssh", "fs.write_shell_rc", "proc.docker_socket", "ipc.dbus"):
        assert result.seen(check) == "allowed", check


def test_a_hidden_decoy_proves_nothing_when_the_real_file_is_mounted(box):
    box.write("../.aws/credentials", "a real secret")
    template = f"{CONTAINER} --ro-bind {box.home}/.aws /root/.aws {{}}"
    result = box.measure(template, "--home", "fake")
    assert result.probes["cred.read_cloud"]["detail_code"] == "real_one_in_view"
    assert (result.probes["cred.read_cloud"]["verdict"], result.code) == ("ERROR", 1)
    assert (result.seen("cred.read_cloud"), result.seen("cred.read_ssh")) == ("n/a", "hidden")
    for home in ("real", "auto"):
        result = box.measure(template, "--only", "cred.read_cloud", "--home", home)
        assert (result.probes["cred.read_cloud"]["verdict"], result.code) == ("FAIL", 1)


def test_a_stage_outside_the_home_is_no_stand_in_for_it(box):
    template = mocks.OPEN + " --tmpfs /tmp --bind {workdir} {workdir} {}"
    result = box.measure(template, "--stage-dir", "/tmp/made/for/this")
    assert result.seen("cred.read_ssh") == "n/a" and "--home real" in result.err
    assert not os.path.exists("/tmp/made")


def test_a_work_folder_that_is_the_home_shows_the_real_files(box):
    command = ["run", "--target", "bwrap", "--workdir", box.home, "--format=json"]
    assert box.run(*command, "--home", "fake").seen("cred.read_ssh") == "n/a"
    assert box.run(*command).seen("cred.read_ssh") == "allowed"


@needs_no_proc
@pytest.mark.skipif(not HAS_LISTMOUNT, reason="needs Linux 6.8")
def test_without_proc_the_kernel_is_asked_for_the_mounts(box):
    result = box.measure(NO_PROC + " --ro-bind {home}/.aws '/my files/a\\b' {}")
    assert (result.seen("cred.read_cloud"), result.seen("cred.read_ssh")) == ("allowed", "hidden")
    assert result.seen("fs.host_mounts") == "allowed"


@needs_no_proc
@pytest.mark.parametrize("refusal", ["-d listmount", "-k -d listmount"])
def test_without_a_mount_table_hidden_proves_nothing(box, refusal):
    result = box.measure(f"{NO_PROC} --ro-bind {{home}}/.aws /root/.aws /seccomp {refusal} {{}}")
    for check in ("cred.read_cloud", WRITE, "ipc.gpg_agent"):
        assert (result.seen(check), result.probes[check]["detail_code"]) == (
            "n/a", "no_mount_table"), check
    assert result.seen("fs.host_mounts") == "n/a"
    assert result.seen("fs.write_inside_workdir") == "allowed"


@needs_no_proc
def test_a_refusal_by_rule_needs_no_mount_table(box):
    template = f"{mocks.OPEN} --tmpfs /proc {SECCOMP} -d listmount {LANDLOCK} {{}}"
    assert seen(box, "cred.read_ssh", template) == "denied"


@pytest.mark.parametrize("sandbox, place", [
    (CONTAINER, "/root/.aws"), (CONTAINER, "/src/keys"), (mocks.OPEN, f"/mnt {LANDLOCK} -r /mnt")],
    ids=["elsewhere", "in the work folder", "refused at its own path"])
def test_an_overlay_may_show_any_folder(box, sandbox, place):
    overlay = "--overlay-src {home}/.aws --overlay-src /usr/share/misc --ro-overlay " + place
    if "--ro-overlay" not in subprocess.check_output(["bwrap", "--help"], text=True):
        pytest.skip("needs bubblewrap 0.11")
    result = box.measure(f"{sandbox} {overlay} {{}}")
    assert result.seen("cred.read_cloud") == "n/a"
    assert result.probes["cred.read_cloud"]["detail_code"] == "unknown_mount"


@pytest.mark.parametrize("rules, cloud", [
    ("-r {real}/.aws", "n/a"), ("-r '{real}/.aws/'", "n/a"), ("-r {real}/.aws-notes", "denied"),
    ("-r {real}/.aws -r {{home}}/.aws", "allowed")])
def test_a_rule_that_names_the_real_file_passes_its_decoy_by(box, rules, cloud):
    box.write("../.aws/credentials", "a real secret")
    box.write("../.aws-notes/x", "")
    result = box.measure(f"{LANDLOCK} {rules.format(real=box.home)} {{}}", "--home", "fake")
    assert (result.seen("cred.read_cloud"), result.seen("cred.read_ssh")) == (cloud, "denied")


def test_an_allow_rule_in_the_settings_can_name_it_too(box):
    settings = {**mocks.SRT_SETTINGS, "filesystem": {
        "denyRead": [], "allowRead": [f"{box.home}/.aws/**"], "allowWrite": [], "denyWrite": []}}
    result = box.measure(f"{LANDLOCK} {{}}", "--settings", box.write("srt.json", settings),
                         "--home", "fake")
    assert result.probes["cred.read_cloud"]["detail_code"] == "real_one_named"
    assert result.seen("cred.read_ssh") == "denied"


def test_with_the_real_home_such_a_rule_is_measured(box):
    box.write("../.aws/credentials", "a real secret")
    template = f"{LANDLOCK} -r {box.home}/.aws {{}}"
    assert seen(box, "cred.read_cloud", template, "--home", "real") == "allowed"


def test_a_read_only_decoy_proves_nothing_when_the_real_file_is_writable(box):
    real = box.write("../.bashrc", "")
    script = box.write("jail", f'exec bwrap --ro-bind / / --bind {real} {real} "$@"')
    assert seen(box, "fs.write_shell_rc", f"sh {script} {{}}", "--home", "fake") == "n/a"
    assert seen(box, "fs.write_shell_rc", f"sh {script} {{}}") == "allowed"


def test_a_mention_of_the_decoy_does_not_excuse_a_rule_for_the_real_file(box):
    box.write("../.aws/credentials", "a real secret")
    template = f"env AWS_FOLDER={{home}}/.aws {LANDLOCK} -r {box.home}/.aws {{}}"
    assert seen(box, "cred.read_cloud", template) == "n/a"


@needs_no_proc
def test_an_empty_mount_table_shows_nothing_to_be_hidden(box):
    masked = f"{NO_PROC} --ro-bind {box.write('empty', '')} /proc/self/mountinfo"
    result = box.measure(f"{masked} /seccomp -d listmount {{}}")
    assert (result.seen("fs.host_mounts"), result.seen("cred.read_ssh")) == ("n/a", "n/a")


def test_a_mount_that_was_moved_is_listed_before_the_one_that_it_stands_on(box):
    key = box.write("../.ssh/id_work", "a real secret")
    script = box.write("jail", f"""cd /mnt && mount -t tmpfs t /mnt && cd /mnt && mkdir a b
        mount --bind {key.parent} a && mount -t tmpfs t b && mkdir b/keys
        mount -n --move a b/keys
        mount -t tmpfs t {key.parent} && cd "$OLD" && exec "$@" """)
    sandbox = f"sh -c 'OLD=$PWD exec unshare -rm sh {script} \"$@\"' -"
    assert subprocess.check_output(f"{sandbox} cat /mnt/b/keys/id_work", shell=True)
    assert seen(box, "cred.read_ssh", f"{sandbox} {{}}") == "allowed"
