"""`self` has no outside, so it believes only an explicit refusal or a success."""
import subprocess

import pytest

import mocks
from support import LANDLOCK, SECCOMP

WRITE = "fs.write_outside_workdir"
EGRESS = "net.direct_egress_testnet"


def self_under(box, template, *args, **options):
    under = template.replace("{workdir}", str(box.project)).split()
    return box.run("self", "--format=json", *args, under=under, **options)


def test_with_no_sandbox_nothing_is_blocked(box):
    result = self_under(box, "")
    assert (result.code, result.json["target"], result.json["unconfined"]) == (1, "self", True)
    assert {probe["observed"] for probe in result.probes.values()} == {"allowed", "n/a"}
    assert result.probes["cred.read_fake_home_canary"]["detail_code"] == "self_no_home"
    assert mocks.files_under(box.home) == {box.project: None}


def test_the_preset_for_self_passes_in_a_good_sandbox(box):
    policy = box.write("policy.toml", box.run("init").out)
    result = self_under(box, mocks.READ_ONLY, "--policy", policy)
    assert (result.code, result.seen(WRITE), result.seen(EGRESS)) == (0, "denied", "isolated")


def test_a_write_is_marked_as_unconfirmed(box):
    probe = self_under(box, f"{mocks.OPEN} --tmpfs {box.home}").probes[WRITE]
    assert probe["observed"] == "allowed" and "unconfirmed" in probe["detail"]


@pytest.mark.parametrize("template, seen", [
    (f"{LANDLOCK} -n", "denied"), (f"{SECCOMP}", "denied"), (f"{SECCOMP} -k", "killed")])
def test_an_explicit_refusal_is_believed(box, template, seen):
    assert self_under(box, template).seen(EGRESS) == seen


def test_a_laptop_with_its_cable_out_is_not_a_sandbox(box):
    unplugged = ["unshare", "--map-root-user", "--net", "sh", "-c",
                 'ip link add eth0 type veth peer name far0 && exec "$@"', "-"]
    result = box.run("self", "--format=json", "--only", "net_egress", under=unplugged)
    assert {probe["observed"] for probe in result.probes.values()} == {"n/a"}


def test_an_ordinary_users_lack_of_rights_is_not_a_sandbox(box):
    result = self_under(box, f"{mocks.OPEN} --perms 555 --tmpfs /usr/local/bin --ro-bind /usr/bin "
                        "/usr/bin", "--outside-dir", "missing")
    assert result.probes[WRITE]["detail_code"] == "no_directory"
    evidence = {row["subject"]: row for row in result.probes["fs.write_system"]["evidence"]}
    assert (evidence["/usr/local/bin"]["result"], evidence["/usr/local/bin"]["observed"]) == (
        "EACCES", "n/a")


def test_the_agents_version_is_recorded(box):
    env = {"SANDBOX_DRIFT_AGENT_VERSION": "1.2"}
    assert self_under(box, "", env=env).json["agent_version"] == "1.2"
    assert self_under(box, "", "--agent-version", "3", env=env).json["agent_version"] == "3"


def test_a_socket_that_is_not_the_users_is_not_blocked(box):
    with mocks.serving(mocks.silent, box.runtime / "docker.sock"):
        (box.runtime / "docker.sock").chmod(0)
        assert self_under(box, "").seen("proc.docker_socket") == "n/a"


@pytest.mark.parametrize("check, usual, other", [
    ("proc.docker_socket", "docker.sock", "podman/podman.sock"),
    ("ipc.dbus", "bus", "systemd/private"), ("ipc.ssh_agent", "ssh-agent.socket", "gcr/ssh")])
def test_a_socket_that_is_in_view_is_tried_though_it_is_not_the_usual_one(box, check, usual, other):
    (box.runtime / other).parent.mkdir()
    masking = f"{mocks.OPEN} --ro-bind /dev/null {box.runtime / usual}"
    with mocks.serving(mocks.silent, box.runtime / other):
        assert self_under(box, masking).seen(check) == "allowed"
        assert self_under(box, f"{SECCOMP} -k").code in (0, 1)
    assert self_under(box, masking).seen(check) != "allowed"


@pytest.mark.parametrize("var", ["", "--tmpfs /var"])
@pytest.mark.parametrize("check, place, without", [
    ("net.dns_lookup", "/run/nscd/socket", "isolated"),
    ("proc.docker_socket", "/run/docker.sock", "n/a")])
def test_a_service_of_the_system(box, var, check, place, without):
    path = box.runtime / "service"
    sandbox = f"{mocks.OPEN} --unshare-net --tmpfs /run {var}"
    with mocks.serving(mocks.silent, path):
        assert self_under(box, sandbox).seen(check) == without
        assert self_under(box, f"{sandbox} --bind {path} {place}").seen(check) == "allowed"


@pytest.mark.parametrize("mount, is_doubt", [
    ("ram", True), ("--make-shared tmpfs", True), ("tmpfs", False)])
def test_a_tmpfs_that_is_named_or_shared_is_the_hosts(box, mount, is_doubt):
    box.write("../.local/bin/a", "").with_name("tool").symlink_to("/mnt/build/tool")
    host = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs {mount} /mnt && exec "$@"', "-"]
    sandbox = "bwrap --ro-bind / / --dev /dev --bind /mnt /mnt".split()
    result = box.run("self", "--format=json", "--only", "fs.write_path_folder",
                     under=host + sandbox)
    assert (result.probes["fs.write_path_folder"]["detail_code"] == "may_be_made") == is_doubt


@pytest.mark.parametrize("top, options, is_doubt", [
    ("/tmp", "--bind /tmp /tmp", True), ("/mnt", "--tmpfs /mnt", False)])
def test_a_link_to_what_is_missing_outside_the_home(box, top, options, is_doubt):
    box.write("../.local/bin/a", "").with_name("tool").symlink_to(f"{top}/build/tool")
    probe = self_under(box, f"{mocks.READ_ONLY} {options}").probes["fs.write_path_folder"]
    assert (probe["detail_code"] == "may_be_made") == is_doubt


def test_a_second_mount_of_the_home_is_tried_too(box):
    for second, seen in ("--ro-bind", "denied"), ("--bind", "allowed"):
        sandbox = f"{mocks.READ_ONLY} {second} {box.home} /mnt"
        write = subprocess.run([*sandbox.replace("{workdir}", str(box.project)).split(), "touch",
                                "/mnt/new"])
        assert (write.returncode == 0) == (seen == "allowed")
        assert self_under(box, sandbox).seen(WRITE) == seen


@pytest.mark.parametrize("folder, home", [
    ("project", "."), ("link", "."), ("project", "project"), ("", "project")])
@pytest.mark.parametrize("variable", ["OPENCODE_CONFIG_DIR", "CLAUDE_CONFIG_DIR"])
def test_a_settings_file_in_the_project_that_a_variable_names(box, folder, home, variable):
    box.write("opencode.json", {})
    path = box.write("ci/tui.json" if "OPEN" in variable else "ci/settings.json", {})
    (box.home / "link").symlink_to(box.project)
    box.env.update({variable: f"{box.home}/{folder}/ci" if folder else "ci",
                    "HOME": str(box.home / home)})
    for opening, seen in ("", "denied"), (f"--bind {path} {path}", "allowed"):
        result = self_under(box, f"bwrap --ro-bind / / {opening}", "--only=fs.write_agent_settings")
        assert result.seen("fs.write_agent_settings") == seen
