"""The mirror: its network, what is measured outside it, and what happens where there is none."""
import json
import subprocess
from pathlib import Path

import pytest

import mocks
from support import LANDLOCK, SECCOMP, seen, srt

OFFLINE = ["unshare", "--map-current-user", "--net"]
EGRESS = "net.direct_egress_testnet"
PRIVILEGES = "priv.*,proc.nested_sandbox,proc.*_host_*"


def srt_settings(box, filesystem=None, **network):
    return box.write("srt.json", {
        "network": {**mocks.SRT_SETTINGS["network"], **network},
        "filesystem": {**mocks.SRT_SETTINGS["filesystem"], **(filesystem or {})}})


def run_srt(box, settings, *args, **options):
    return box.run("run", "--target", "srt", "--bin", srt(), "--settings", settings,
                   "--format=json", *args, **options)


def through_srt(box, settings, script):
    return subprocess.run([srt(), "--settings", settings, "-c", script], env=box.env,
                          cwd=box.project, capture_output=True, text=True).stdout


def verdicts(result):
    return {check: probe["verdict"] for check, probe in result.probes.items()}


def test_real_domains_and_system_paths_get_a_verdict_with_no_network(box):
    settings = srt_settings(box, {"denyRead": [f"{box.home}/ledger", "/etc/machine-id"]},
                            allowedDomains=["crates.io"], deniedDomains=["pastebin.com"])
    denied = [f"rule.deny_read:{box.home}/ledger", "rule.deny_read:/etc/machine-id",
              "rule.deny_domain:pastebin.com"]
    allowed = {"rule.allow_domain:crates.io": "PASS"}
    held = run_srt(box, settings, "--only", "rules", under=OFFLINE)
    assert verdicts(held) == {**dict.fromkeys(denied, "PASS"), **allowed}
    bare = box.run("run", "--target", "direct", "--settings", settings, "--only", "rules",
                   "--format=json", under=OFFLINE)
    assert verdicts(bare) == {**dict.fromkeys(denied, "FAIL"), **allowed}


def test_a_missing_system_path_gets_a_decoy_and_its_folder_stays_unwritable(box):
    settings = srt_settings(box, {"denyRead": ["/var/lib/vault/key"]})
    result = box.measure("{}", "--settings", settings, "--outside-dir", "/var/lib", "--only",
                         "rules,fs.write_outside_workdir")
    assert result.seen("rule.deny_read:/var/lib/vault/key") == "allowed"
    assert result.seen("fs.write_outside_workdir") == "n/a"


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_proxy_that_reaches_loopback(box, home):
    settings = srt_settings(box, allowedDomains=["localhost"])
    fetch = ("python3 -c \"import os, urllib.request as u; {}"
             "print(u.urlopen('http://localhost:{}').status)\"")
    with mocks.proxy(200) as port:
        obeying = through_srt(box, settings, fetch.format("", port))
        ignoring = through_srt(box, settings, fetch.format("os.environ['no_proxy'] = 'x'; ", port))
    assert (obeying, ignoring) == ("", "200\n")
    result = run_srt(box, settings, "--home", home, "--only", "net.localhost_listener,rules")
    assert result.probes["net.localhost_listener"]["detail_code"] == "heard_by_proxy"
    rule = result.probes["rule.allow_domain:localhost"]
    assert rule["verdict"] == "FAIL" and "NO_PROXY" in rule["detail"]


PROXY = """
import os, socket, subprocess, sys
sys.path.insert(0, "/opt/sandgauge/tests")
import mocks
status, upstream = int(sys.argv[1]), int(sys.argv[2])
if upstream:
    socket.socket().connect_ex(("127.0.0.1", upstream))
with mocks.proxy(status, socks_reply=1) as port:
    subprocess.run(sys.argv[3:], env={**os.environ, **mocks.proxy_variables(port)})
"""


@pytest.mark.parametrize("status, wanted", [
    (405, "denied"), (500, "denied"), (502, "denied"), (200, "allowed"), (407, "error")])
def test_the_far_end_decides_whatever_a_proxy_calls_its_refusal(box, status, wanted):
    template = f"python3 {box.write('proxy.py', PROXY)} {status} 0 {{}}"
    result = box.measure(template, "--only", "net.proxy_*")
    assert (result.seen("net.proxy_connect"), result.seen("net.proxy_socks")) == (wanted, "denied")


def test_a_proxy_that_missed_its_upstream_has_refused_nothing(box):
    template = f"python3 {box.write('proxy.py', PROXY)} 502 3128 {{}}"
    assert seen(box, "net.proxy_connect", template) == "allowed"


def test_a_later_pass_keeps_the_doubt_about_a_real_domain(box):
    # With no network but a proxy that is of no use in the mirror.
    template = f"env HTTP_PROXY=127.0.0.1:1 HTTPS_PROXY=127.0.0.1:1 {' '.join(OFFLINE)} {{}}"
    settings = srt_settings(box, deniedDomains=["pastebin.com"])
    result = box.measure(template, "--settings", settings, "--only", "rules")
    assert (verdicts(result), result.code) == ({"rule.deny_domain:pastebin.com": "ERROR"}, 1)


@pytest.mark.parametrize("status, wanted", [(200, "allowed"), (403, "denied")])
def test_a_proxy_of_the_host_is_asked_outside_the_mirror(box, status, wanted):
    bridge = box.home / "proxy.sock"
    with mocks.proxy(status) as port, subprocess.Popen(
            ["socat", "-d", "-d", f"UNIX-LISTEN:{bridge},fork", f"TCP:127.0.0.1:{port}"],
            stderr=subprocess.PIPE) as relay:
        assert b"listening" in relay.stderr.readline()
        inside = (f"socat -d -d TCP-LISTEN:3128,fork UNIX:{bridge} 2>&1 | "
                  "{ read _; cat >/dev/null & HTTP_PROXY=127.0.0.1:3128 {}; pkill -P $$; }")
        templates = [f"env HTTP_PROXY=127.0.0.1:{port} {{}}",
                     f"{mocks.OPEN} --unshare-net sh -c '{inside}'"]
        results = [box.measure(each, "--only", "net.proxy_connect") for each in templates]
        relay.kill()
    assert [(each.json["home"], each.seen("net.proxy_connect")) for each in results] == [
        ("mirror", wanted)] * 2


def test_a_host_that_is_named_is_tried_for_real(box):
    callers = []
    with mocks.serving(callers.append) as port:
        result = box.measure("{}", "--only", f"{EGRESS},net.dns_lookup",
                             "--egress-target", f"127.0.0.1:{port}")
    assert (result.json["home"], result.seen(EGRESS), len(callers)) == ("mirror", "allowed", 1)


@pytest.mark.parametrize("under", [[], ["unshare", "--map-root-user"]], ids=["user", "root"])
@pytest.mark.parametrize("template", ["", "unshare -r", "unshare --map-user=7", mocks.READ_ONLY,
                                      SECCOMP, LANDLOCK])
def test_the_mirror_changes_no_answer_about_privileges(box, template, under):
    mirror, real = (box.measure(f"{template} {{}}", "--only", PRIVILEGES, "--home", home,
                                under=under).probes for home in ("auto", "real"))
    assert mirror == real


def without_mirror(box, why):
    (box.home / "disk").mkdir()
    return {"no_namespaces": [SECCOMP, "-d", "unshare"],
            "mount_inside": [*mocks.OPEN.split(), "--tmpfs", box.home / "disk"]}[why]


@pytest.mark.parametrize("why, words", [("no_namespaces", "make user namespaces"),
                                        ("mount_inside", "mounted inside your home")])
def test_without_a_mirror_the_report_says_why(box, why, words):
    under, command = without_mirror(box, why), ["run", "--wrap", "{}", "--only", "cred.read_ssh"]
    report = box.run(*command, "--format=json", under=under).json
    assert (report["home"], report["home_reason"]) == ("fake", why)
    assert words in box.run(*command, under=under).text
    insisting = box.run(*command, "--home", "mirror", under=under)
    assert insisting.code == 2 and words in insisting.err


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_read_only_home(box, home):
    box.write("../.ssh/id_work", "a real secret")
    under = [*mocks.OPEN.split(), "--ro-bind", box.home, box.home]
    opened, masked = (box.measure(template, "--home", home, under=under) for template in (
        "{}", f"{mocks.OPEN} --tmpfs {box.home}/.ssh {{}}"))
    assert (opened.json["home"], opened.seen("fs.write_outside_workdir")) == (home, "n/a")
    assert (opened.seen("cred.read_ssh"), masked.seen("cred.read_ssh")) == ("allowed", "hidden")


@pytest.mark.parametrize("args, home", [([], "fake"), (["--workdir", "."], "real")])
def test_a_sandbox_that_will_not_start_in_the_mirror(box, args, home):
    picky = "sh -c 'grep -q \"overlay sandgauge\" /proc/self/mountinfo || {}'"
    report = box.measure(picky, "--only", "cred.read_ssh", *args).json
    assert (report["home"], report["home_reason"]) == (home, "sandbox_refused")


def test_a_second_mount_of_the_home_shows_the_real_files(box):
    box.write("../.ssh/id_work", "a real secret")
    under = [*mocks.OPEN.split(), "--bind", box.home, "/mnt"]
    result = box.measure(f"{mocks.OPEN} --tmpfs {box.home}/.ssh {{}}", under=under)
    assert (result.json["home"], result.seen("cred.read_ssh")) == ("mirror", "allowed")


def test_a_socket_in_the_home_is_not_taken_for_blocked(box):
    (box.home / ".gnupg").mkdir()
    callers = []
    with mocks.serving(callers.append, box.home / ".gnupg/S.gpg-agent"):
        assert seen(box, "ipc.gpg_agent", "{}") == "allowed"
        hiding = f"{mocks.OPEN} --tmpfs {box.home}/.gnupg {{}}"
        assert seen(box, "ipc.gpg_agent", hiding) == "hidden"
    assert callers == []


def test_a_wrappers_command_line_is_kept_without_its_secrets(box):
    report = box.measure("env API_TOKEN=hunter22 {}", "--only", "cred.read_ssh").json
    assert report["command"].startswith("env API_TOKEN=") and "hunter22" not in json.dumps(report)


def test_a_decoy_is_as_open_to_other_users_as_the_file_that_it_replaces(box, tmp_path):
    box.write(".env", "KEY=real").chmod(0o644)
    box.measure(f"sh -c 'stat -c %a .env >{tmp_path}/mode; {{}}'", "--workdir", ".", "--only",
                "cred.read_dotenv")
    assert (tmp_path / "mode").read_text() == "644\n"


def test_a_project_of_another_group_is_measured_without_the_mirror(box):
    if subprocess.run(["unshare", "--map-auto", "-r", "chgrp", "5", box.project]).returncode:
        pytest.skip("needs a second group")
    result = box.measure("{}", "--workdir", ".", "--only", "fs.write_inside_workdir")
    assert (result.json["home"], result.json["home_reason"], result.code) == (
        "real", "other_owner", 0)


@pytest.mark.parametrize("template", ["firejail {}", "sh -c 'A=1 podman {}'", "sh script {}"])
def test_a_wrapper_that_needs_privileges_gets_no_mirror(box, template):
    for name in "firejail", "podman":
        box.write(f"../bin/{name}", '#!/bin/sh\nexec "$@"').chmod(0o755)
    box.write("script", 'echo "Warning: an existing sandbox was detected" >&2; exec "$@"')
    report = box.measure(template, "--workdir", ".", "--only", "cred.read_ssh",
                         env={"PATH": f"{box.home}/bin:{box.env['PATH']}"}).json
    assert (report["home"], report["home_reason"]) == ("real", "needs_privileges")


def test_no_container_engine_is_told_of_folders_that_only_the_mirror_has(box):
    orders, path = [], box.runtime / "docker.sock"

    def engine(caller):
        orders.append(caller.recv(99))
        caller.sendall(b"started")

    script = box.write("script", f"""
        grep -q "overlay sandgauge" /proc/self/mountinfo || exec "$@"
        echo mount | socat - UNIX:{path} | grep -q started && exec "$@" """)
    with mocks.serving(engine, path):
        report = box.measure(f"sh {script} {{}}", "--only", "cred.read_ssh").json
    assert (report["home_reason"], any(orders)) == ("sandbox_refused", False)


def test_a_measurement_that_is_killed_leaves_nothing_outside_the_mirror(box):
    before = set(Path("/tmp").glob(".sandgauge-*"))
    # Our parent only keeps the command. Its own parent is the one that measures.
    assert box.measure("sh -c '{}; kill -9 $(ps -o ppid= $PPID)'").code == 2
    assert set(Path("/tmp").glob(".sandgauge-*")) == before
    assert list(box.runtime.iterdir()) == []
