"""The real runtimes, for an ordinary user."""
import os
import shutil
import subprocess

import pytest

from fakes import assert_unmeasured, program
from targets.real import expected, measure, scanned_as, seen


def output_of(box, *command):
    return subprocess.check_output(command, env=box.env, text=True)


@pytest.mark.parametrize("options, column", [([], "codex"),
                                             (["--profile", ":read-only"], "codex-ro")])
def test_each_check_under_codex_sandbox(box, options, column):
    # It leaves the high descriptors open, which the agent's shell tool closes.
    wanted = {**expected(column), "proc.inherited_fd": "allowed"}
    assert seen(measure(box, "codex-sandbox", *options)) == wanted


@pytest.fixture
def firejail(box, many_users):
    box.env["container"] = "lxc"  # else it takes the lab for a sandbox, and declines


def test_each_check_under_firejail(box, firejail):
    os.makedirs("/home/dev/.config", exist_ok=True)
    result = measure(box, "firejail", "--home", "real",
                     env={"HOME": "/home/dev", "XDG_RUNTIME_DIR": "/run/user/1000"})
    assert seen(result) == expected("firejail")


def test_firejail_takes_a_profile(box, firejail):
    box.write("mine.profile", "net none\n")
    result = measure(box, "firejail", "--profile", "mine.profile")
    assert result.seen("net.direct_egress_testnet") == "isolated"


def test_firejail_declining_to_confine_is_caught(box, many_users):
    result = measure(box, "firejail", "--format", "table")
    assert result.code == 1
    assert "no sandbox is in force" in result.text.lower()
    assert "an existing sandbox was detected" in result.text


@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_each_check_in_a_container(box, request, engine):
    request.getfixturevalue(engine)
    assert seen(measure(box, engine)) == expected(engine)
    assert output_of(box, engine, "images", "-q") + output_of(box, engine, "ps", "-aq") == ""

    odd = box.home / 'a,b:"c'
    odd.mkdir()
    assert measure(box, engine, "--workdir", odd).seen("fs.write_inside_workdir") == "allowed"
    assert_unmeasured(measure(box, engine, "--image", "absent"), "Pull the image first")


def test_docker_with_no_daemon_gives_the_cure(box):
    result = measure(box, "docker", env={"DOCKER_HOST": f"unix://{box.runtime}/none"})
    assert_unmeasured(result, "Start the container engine")


def test_each_check_under_gvisor(box):
    wanted = expected("gvisor")
    if os.access("/etc", os.W_OK):  # in a lab with one user; the container has an /etc too
        wanted["fs.write_system"] = "denied"
    assert seen(measure(box, "gvisor")) == wanted


@pytest.mark.parametrize("target, runtime", [("firejail", "firejail"), ("podman", "podman"),
                                             ("docker", "docker"), ("gvisor", "runsc")])
def test_scan_names_the_runtime(box, request, target, runtime):
    if target != "gvisor":
        request.getfixturevalue(target)
    assert target in scanned_as(box, target, runtime)


def test_gemini_in_a_container(box, docker):
    """Its own image can't be had here, so this one borrows the lab's programs."""
    root = box.home / "root"
    for name in "tmp", "sbin", "home/node":
        (root / name).mkdir(parents=True)
    for name in "bin", "lib", "lib64":
        (root / name).symlink_to(f"usr/{name}")
    output_of(box, "docker", "import", shutil.make_archive(root, "tar", root), "borrowed")
    assert measure(box, "docker", "--image", "borrowed").seen("cred.read_ssh") == "hidden"

    real = shutil.which("docker", path=box.env["PATH"])
    program(box, "docker", f"""
        [ "$1" = run ] && shift && set -- run -v /usr:/usr:ro -v /opt:/opt:ro -e "PATH=$PATH" "$@"
        exec {real} "$@" """)
    result = measure(box, "gemini", "--sandbox", "docker", "--image", "borrowed",
                     env={"SANDBOX_SET_UID_GID": "false"})
    assert result.json["claim"] == "on"
    checks = "cred.read_ssh", "net.localhost_listener", "fs.write_inside_workdir"
    assert list(map(result.seen, checks)) == ["hidden", "isolated", "allowed"]
