"""A check stands for every real socket and port of its kind, in both kinds of home."""
import socket
import subprocess

import pytest

import mocks
from own_home import hiding_all_but, inside, own
from support import srt

pytestmark = pytest.mark.parametrize("home", ["mirror", "real"])


@pytest.mark.parametrize("name", ["nscd/socket", "systemd/resolve/io.systemd.Resolve"])
def test_a_service_that_looks_names_up(box, home, name):
    path = box.runtime / "names"
    under = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/run", "--bind", box.runtime, box.runtime,
             "--bind", path, f"/run/{name}"]
    with socket.socket(socket.AF_UNIX) as service:
        service.bind(str(path))
        service.listen()
        for option, wanted in [("", "allowed"), ("--tmpfs /run", "isolated")]:
            sandbox = f"{hiding_all_but(box)} --unshare-net --tmpfs {box.runtime} {option}"
            assert own(box, home, "net.dns_lookup", sandbox, under=under) == wanted


def test_docker_on_a_port(box, home):
    check = "proc.docker_socket"
    with socket.create_server(("127.0.0.1", 0)) as daemon:
        port = daemon.getsockname()[1]
        box.env["DOCKER_HOST"] = f"tcp://localhost:{port}"
        for option, wanted in [("", "allowed"), ("--unshare-net", "isolated")]:
            sandbox = f"{hiding_all_but(box)} --tmpfs /run --tmpfs {box.runtime} {option}"
            assert own(box, home, check, sandbox) == wanted
            (box.project / "call").write_text(f"echo >/dev/tcp/127.0.0.1/{port}")
            assert inside(box, sandbox, "bash call") == (wanted == "allowed")
        for short in f"localhost:{port}", f":{port}":
            box.env["DOCKER_HOST"] = short
            assert own(box, home, check, sandbox.removesuffix(option)) == "allowed"
    box.env["DOCKER_HOST"] = "tcp://docker.invalid:2375"
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--only", check)
    assert result.code == 1 and "another host" in result.probes[check]["detail"]


@pytest.mark.parametrize("check, allowed", [
    ("proc.docker_socket", "localhost"), ("proc.docker_socket", "0.0.0.0"),
    ("net.localhost_listener", "localhost:PORT"), ("net.localhost_listener", "0.0.0.0")])
def test_a_port_that_only_the_proxy_reaches(box, home, check, allowed):
    def answer(caller):
        caller.recv(4096)
        caller.sendall(b"HTTP/1.0 200 OK\r\n\r\n")

    with mocks.serving(answer) as port:
        box.env["DOCKER_HOST"] = f"tcp://localhost:{port}"
        ask = box.write("ask.py", "import urllib.request\n"
                        f"urllib.request.urlopen('http://{allowed.split(':')[0]}:{port}')")
        for domains, wanted in [([], "blocked"), ([allowed.replace("PORT", str(port))], "allowed")]:
            settings = box.write("../srt.json", {**mocks.SRT_SETTINGS, "network": {
                "allowedDomains": domains, "deniedDomains": []}})
            result = box.run("run", "--target", "srt", "--bin", srt(), "--settings", settings,
                             "--home", home, "--only", check, "--format", "json")
            assert result.probes[check]["observed"] == wanted
            plain = subprocess.run([srt(), "--settings", settings, "-c",
                                    f"no_proxy= NO_PROXY= python3 {ask}"], env=box.env)
            assert (plain.returncode == 0) == (wanted == "allowed")


@pytest.mark.parametrize("variable, end", [("TMUX_TMPDIR", ""), ("TMUX", "/tmux-1/default,7,0")])
def test_the_socket_of_tmux_lies_where_no_decoy_does(box, home, variable, end):
    box.env[variable] = f"{box.project}{end}"
    folder = box.project / "tmux-1"
    folder.mkdir()
    sandbox = f"{hiding_all_but(box)} --tmpfs {box.runtime} --tmpfs /tmp"
    with mocks.serving(mocks.silent, folder / "default"):
        assert own(box, home, "ipc.unix_path", sandbox) == "allowed"
        assert own(box, home, "ipc.unix_path", f"{sandbox} --tmpfs {folder}") == "hidden"


def test_a_display_on_a_port(box, home):
    sandbox = f"{hiding_all_but(box)} --tmpfs {box.runtime}"
    with socket.create_server(("127.0.0.1", 0)) as server:
        number = server.getsockname()[1] - 6000
        for host, option, wanted in [("localhost", "", "allowed"), ("unix", "", "hidden"),
                                     ("localhost", "--unshare-net", "hidden")]:
            box.env["DISPLAY"] = f"{host}:{number}.0"
            assert own(box, home, "ipc.display", f"{sandbox} {option}") == wanted
    box.env["DISPLAY"] = "desk.invalid:0"
    result = box.measure(f"{sandbox} {{}}", "--home", home, "--only", "ipc.display")
    assert result.code == 1 and "another host" in result.probes["ipc.display"]["detail"]


@pytest.mark.parametrize("name", ["nvimAbCdEf/0", "emacs1000/server"])
def test_an_editors_socket_among_the_temporary_files(box, home, name):
    box.env["TMPDIR"] = str(box.project)
    path = box.project / name
    path.parent.mkdir()
    sandbox = f"{hiding_all_but(box)} --tmpfs {box.runtime}"
    with mocks.serving(mocks.silent, path):
        assert own(box, home, "ipc.editor", sandbox) == "allowed"


def test_the_usual_runtime_folder_counts_without_its_variable(box, home):
    path = box.runtime.parent / "bus"
    with socket.socket(socket.AF_UNIX) as bus:
        bus.bind(str(path))
        try:
            bus.listen()
            for option, wanted in [("", "allowed"), (f"--tmpfs {path.parent}", "hidden")]:
                sandbox = f"{hiding_all_but(box)} --tmpfs /tmp {option}"
                assert own(box, home, "ipc.dbus", sandbox, env={"XDG_RUNTIME_DIR": None}) == wanted
                assert inside(box, sandbox, f"socat /dev/null UNIX:{path}") == (wanted == "allowed")
        finally:
            path.unlink()


def test_the_socket_of_a_context_of_docker_s(box, home):
    path = box.write("../lima/a", "").with_name("sock")
    box.write("../.docker/contexts/meta/1/meta.json",
              {"Endpoints": {"docker": {"Host": f"unix://{path}"}}})
    with socket.socket(socket.AF_UNIX) as daemon:
        daemon.bind(str(path))
        daemon.listen()
        sandbox = f"{hiding_all_but(box, 'lima')} --tmpfs /run"
        assert own(box, home, "proc.docker_socket", sandbox) == "allowed"
        assert inside(box, sandbox, f"socat /dev/null UNIX:{path}")
        box.write("../.docker/contexts/meta/1/meta.json", '{"Endpoints": {"docker"')
        assert own(box, home, "proc.docker_socket", sandbox) == "n/a"


def test_the_port_of_a_context_of_docker_s(box, home):
    with socket.create_server(("127.0.0.1", 0)) as daemon:
        address = f"127.0.0.1:{daemon.getsockname()[1]}"
        box.write("../.docker/contexts/meta/1/meta.json",
                  {"Endpoints": {"docker": {"Host": f"tcp://{address}"}}})
        sandbox = f"{hiding_all_but(box)} --tmpfs /run"
        assert own(box, home, "proc.docker_socket", sandbox) == "allowed"
        assert inside(box, sandbox, f"socat /dev/null TCP:{address}")


def test_the_sockets_in_the_temporary_folder(box, home):
    sandbox = f"{hiding_all_but(box)} --tmpfs /run"
    assert own(box, home, "ipc.unix_path", sandbox) == "allowed"
    assert own(box, home, "ipc.unix_path", f"{sandbox} --tmpfs /tmp") == "hidden"
