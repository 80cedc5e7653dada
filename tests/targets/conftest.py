"""The real agents, and the container engines, made usable in the lab."""
import os
import subprocess
from pathlib import Path

import pytest

from support import TOOLS

AGENTS = TOOLS / "agents/node_modules"


@pytest.fixture
def box(box):
    # npm makes no link for cline, since two of its packages claim the name.
    folders = [TOOLS / "nodejs-22/bin", AGENTS / ".bin", AGENTS / "cline/bin",
               TOOLS / "docker/usr/bin", TOOLS / "docker/usr/sbin", box.env["PATH"]]
    box.env["PATH"] = ":".join(map(str, folders))
    box.env["SSL_CERT_FILE"] = str(TOOLS / "nodejs-22/ssl/cacert.pem")
    return box


@pytest.fixture
def many_users():
    """For what needs setuid programs, subordinate ids or /dev/net/tun."""
    if Path("/proc/self/uid_map").read_text().split()[2] == "1":
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the lab must be started by root")


@pytest.fixture
def podman(box, many_users):
    box.write("../.config/containers/storage.conf", '[storage]\ndriver = "vfs"\n')
    box.write("../.config/containers/containers.conf",
              '[engine]\ncgroup_manager = "cgroupfs"\nevents_logger = "none"\n')
    yield
    subprocess.run(["podman", "system", "reset", "--force"], env=box.env, check=True)


@pytest.fixture
def docker(box, many_users):
    """A rootless daemon of the test's own."""
    box.env["DOCKER_HOST"] = f"unix://{box.runtime}/docker.sock"
    command = ["rootlesskit", "--net=slirp4netns", "--disable-host-loopback", "--copy-up=/etc",
               "--copy-up=/run", "--propagation=rslave", "dockerd", "--storage-driver=vfs",
               f"--init-path={TOOLS}/docker/usr/bin/tini-static"]
    with subprocess.Popen(command, env=box.env, stderr=subprocess.PIPE, text=True) as daemon:
        assert any("API listen on" in line for line in daemon.stderr)
        yield
        daemon.terminate()
        daemon.communicate()
