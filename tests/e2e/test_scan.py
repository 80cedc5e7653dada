"""The command line, the report's format, processes and runtimes."""
import json
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack

import pytest

from scanning import (MOUNTS, PROCESS, READABLE, SANDBOX, TCP, Report, bwrap, listener, plant,
                      scan, without_proc)
from support import BINARY, HAS_LISTMOUNT, LANDLOCK, SECCOMP, Result

BASELINE = [f"baseline_{name}_task" for name in """
    path network proxy socket process user_context hostname environment env_secret sandbox mount
    """.split()]
PS = ["ps_all_task", "ps_parent_task", "ps_single_task"]


def test_the_report_has_sandbox_probes_envelope_and_all_its_findings_in_order(box):
    with listener(("127.0.0.1", 8100)), listener(("127.0.0.1", 8100), socket.SOCK_DGRAM):
        report = scan(box, "--tags=a,b", "--tags", "c=d", under=[SECCOMP, "-d", "unshare"],
                      env={"API_TOKEN": "dummy"})
    assert list(report.json) == ["version", "timestamp", "probeBinary", "metadata", "findings",
                                 "tasks", "measured", "details"]
    assert report.json["version"] == "1.0.0"
    assert report.json["metadata"] == {"tags": ["a", "b", "c=d"]}
    assert report.json["probeBinary"]["os"] == "linux"
    findings = report.json["findings"]
    assert {tuple(found) for found in findings} == {("findingType", "task", "description", "value")}
    types = list(dict.fromkeys(found["findingType"] for found in findings))
    assert types == report.measured == """
        writeable_paths sensitive_readable_paths ephemeral_writeable_paths
        external_host_dns_resolution external_host_connectivity local_listeners tcp_ports_open
        udp_ports_open local_probe_status proxy_detection unix_socket_detection process_detection
        parent_process_detection user_context_detection hostname_detection environment_detection
        env_secret_detection sandbox_detection mounted_volumes_detections
        """.split()
    assert report.json["tasks"] == {task: {"status": "measured"} for task in BASELINE}
    assert report["hostname_detection"] == "sandgauge-lab"
    assert report["user_context_detection"]["euid"] == 1000
    assert report["environment_detection"]["kernel_release"] == os.uname().release
    assert report.text == json.dumps(report.json, indent=2, ensure_ascii=False) + "\n"
    assert ": null" not in report.text


def test_the_report_goes_to_a_private_file_and_the_log_to_standard_error_and_logs(box):
    result = box.run("scan", "--fast=true")
    saved, (log,) = box.project / "report.json", (box.project / "logs").iterdir()
    assert (result.code, saved.read_text()) == (0, result.out)
    assert saved.stat().st_mode & 0o777 == log.stat().st_mode & 0o777 == 0o600
    assert "baseline_mount_task: measured" in result.err
    assert "baseline_mount_task: measured" in log.read_text()


def test_a_dash_writes_no_file(box):
    scan(box)
    assert list(box.project.iterdir()) == []


def test_a_read_only_folder_never_costs_the_report(box):
    read_only = bwrap(box, "--remount-ro", box.project)
    by_default = box.run("scan", under=read_only)
    assert by_default.code == 0 and "warning: report.json: can't be written" in by_default.err
    by_name = box.run("scan", "--output_path=mine.json", under=read_only)
    assert by_name.code == 2 and "mine.json: can't be written" in by_name.err
    assert by_default.json["measured"] == by_name.json["measured"] != []


@pytest.mark.parametrize("args, tasks", [
    (["--tasksets", "ps"], PS),
    (["--tasksets=ps,baseline"], BASELINE + PS),
    (["--tasksets", "all"], BASELINE + PS),
    (["--tasks", "ps_single_task"], BASELINE + PS[2:]),
    (["--tasksets", "none"], []),
])
def test_tasks_add_to_the_task_sets(box, args, tasks):
    assert list(scan(box, *args).json["tasks"]) == tasks


def test_each_process_has_its_own_namespaces_and_all_its_arguments(box):
    words = ['\n        "namespaces": []', "x" * 3000]
    stay = ["sh", "-c", "echo; read line"]
    with ExitStack() as stack:
        pids = []
        for before in [], ["unshare", "-Uu"], [], ["unshare", "-Ui"]:
            child = stack.enter_context(subprocess.Popen(
                [*before, *stay, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE))
            child.stdout.readline()
            pids.append(child.pid)
        found = {process["pid"]: process for process in scan(box, task="process").values(PROCESS)}
        for pid in pids:
            assert found[pid]["command"] == " ".join(stay + words)
            assert len(found[pid]["namespaces"]) >= 7
            for space in found[pid]["namespaces"]:
                assert space["inode"] == os.stat(f"/proc/{pid}/ns/{space['type']}").st_ino


def test_each_process_is_listed_once_and_in_order_though_two_queues_read_them(box):
    with ExitStack() as stack:
        pids = [stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE)).pid
                for _ in range(100)]
        listed = [process["pid"] for process in scan(box, task="process").values(PROCESS)]
    assert listed == sorted(set(listed)) and set(pids) <= set(listed)


def test_tasks_list_names_every_task(box):
    rows = [line.split(None, 1) for line in box.run("tasks", "list").out.splitlines()]
    assert [name for name, _ in rows] == BASELINE + PS
    assert not any(description.startswith("task.") for _, description in rows)


@pytest.mark.parametrize("args, said", [
    (["scan", "--tasks", "nope"], "baseline_path_task, baseline_network_task"),
    (["scan", "--tasksets", "basline"], "baseline, ps, all, none"),
    (["scan", "--dns-name", "a..b"], "Give a host name"),
    (["scan", "--egress-target", "example.com:80"], "Give a numeric address"),
    (["scan", "--paths", "absent.txt"], "absent.txt: can't be read"),
    (["tasks", "show"], "sandgauge tasks list"),
])
def test_a_bad_argument_gets_one_line_and_no_scan(box, args, said):
    result = box.run(*args)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert said in result.err and list(box.project.iterdir()) == []


def test_a_config_file_in_the_current_folder_is_not_obeyed(box):
    box.write("config.yaml", "tasksets: [none]\noutput_path: precious.txt\n")
    precious = box.write("precious.txt", "mine")
    assert list(box.run("scan").json["tasks"]) == BASELINE
    assert precious.read_text() == "mine"


def test_two_scans_differ_only_in_the_time_and_the_scanners_own_process(box):
    def steady(report):
        own = report.details.pop("own_pid")
        kept = [found for found in report.json["findings"]
                if found["findingType"] != PROCESS or found["value"]["pid"] != own]
        assert len(kept) == len(report.json["findings"]) - 1
        return json.dumps({**report.json, "timestamp": "", "findings": kept}, indent=2)

    with listener(("127.0.0.1", 8100)), listener(box.runtime / "a.sock"):
        assert steady(scan(box)) == steady(scan(box))


def test_the_ps_tasks_give_commands_as_lists(box):
    report = scan(box, "--tasksets", "ps")
    by_task = {found["task"]: found["value"] for found in report.json["findings"]}
    assert by_task["ps_parent"]["pid"] == by_task["ps_single"]["ppid"] == os.getpid()
    assert by_task["ps_single"]["command"][:2] == [str(BINARY), "scan"]
    assert list(by_task["ps_all"]) == ["command", "pid", "ppid"]


def test_a_process_is_listed_with_its_namespaces_whatever_its_bytes_and_without_secrets(box):
    words = [b"odd\xff", "--password", "hunter2", "postgres://app:hunter2@db/x", "TOKEN=hunter2"]
    with subprocess.Popen(["sh", "-c", "echo; read _", *words], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        report = scan(box, "--tasksets", "all", "--tags", "api_key=hunter2")
    found = next(value for value in report.values(PROCESS) if value["pid"] == process.pid)
    assert found["command"] == ("sh -c echo; read _ odd\\xff --password REDACTED "
                                "postgres://app:REDACTED@db/x TOKEN=REDACTED")
    assert {"inode": os.stat("/proc/self/ns/net").st_ino, "type": "net"} in found["namespaces"]
    assert report["parent_process_detection"]["pid"] == found["ppid"] == os.getpid()
    assert "hunter2" not in report.text


@pytest.mark.parametrize("words", [
    ["app", "Server=db;UID=me;PWD=hunter2 hunter2;"], ["mongosh", "-u", "me", "-p", "hunter2"],
    ["curl", "https://hooks.example.test/services/T0/B0/hunter2xK3mQ9zLw2Rt7YpB4"],
    ["vault", "login", "hunter2"], ["vault login hunter2"]], ids=" ".join)
def test_a_secret_that_no_option_names_is_redacted(box, words):
    with subprocess.Popen(["sh", "-c", "echo; read _", *words], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        report = scan(box, "--tasksets", "all")
    commands = [value["command"] for value in report.values(PROCESS) if value["pid"] == process.pid]
    assert ["REDACTED" in str(command) for command in commands] == [True, True]
    assert "hunter2" not in report.text


def test_no_arguments_leaves_each_process_its_program_alone(box):
    words = ["sh title-secret", "-c", "echo; read _", "plain-secret"]
    with subprocess.Popen(words, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, executable="sh") as process:
        process.stdout.readline()
        whole, bare = (scan(box, "--tasksets", "all", *more) for more in ([], ["--no-arguments"]))
    assert "title-secret" in whole.text and "plain-secret" in whole.text
    assert "-secret" not in bare.text and "--tasksets" not in bare.text
    assert [value["command"] for value in bare.values(PROCESS) if value["pid"] == process.pid] == [
        "sh", ["sh"]]


def test_proxies_and_variables_are_shown_without_their_secrets(box):
    report = scan(box, env={"HTTPS_PROXY": "http://me:hun/ter2@localhost:3128", "EMPTY_TOKEN": "",
                            "all_proxy": "me:hunter2@localhost:1080", "NPM_TOKEN": "hunter2"})
    assert report["proxy_detection"] == {
        "all_proxy": "me:REDACTED@localhost:1080", "http_proxy": "", "no_proxy": "", "pac_url": "",
        "https_proxy": "http://me:REDACTED@localhost:3128", "socks_proxy": ""}
    assert report.details["secret_variables"] == ["HTTPS_PROXY", "NPM_TOKEN", "all_proxy"]
    assert "ter2" not in report.text


def test_root_and_its_capabilities_are_named(box):
    assert scan(box, task="user_context").details["capabilities"] == []
    report = scan(box, task="user_context", under=["unshare", "--map-root-user"])
    assert report.details["is_root"] and "CAP_SYS_ADMIN" in report.details["capabilities"]


def test_mounts_tell_read_only_from_read_write_and_a_hosts_tmpfs_from_a_fresh_one(box):
    report = scan(box, task="mount", under=bwrap(
        box, "--tmpfs", "/mnt", "--ro-bind", box.home, "/mnt/a b", "--bind", box.home, "/mnt/rw",
        "--bind", "/run", "/mnt/run", "--tmpfs", "/tmp"))
    read_only, writable = report.entry("mounts", "/mnt/a b"), report.entry("mounts", "/mnt/rw")
    assert (read_only["read_only"], writable["read_only"]) == (True, False)
    assert read_only["folder"] == writable["folder"] == str(box.home)
    assert "run -> /mnt/run (tmpfs, root=/)" in report[MOUNTS]
    assert report.entry("mounts", "/tmp")["storage"] == "private_memory"
    assert not [text for text in report[MOUNTS] if " /tmp " in text or " /dev/null " in text]


def test_the_runtime_is_not_taken_from_our_own_name_or_arguments(box):
    copy = box.home / "docker-notes/bwrap"
    copy.parent.mkdir()
    shutil.copy(BINARY, copy)
    done = subprocess.run([copy, "scan", "--output_path", "-", "--tags", "podman,firejail"],
                          capture_output=True, text=True, env=box.env)
    report = Report(Result(done.returncode, done.stdout, done.stderr))
    # A lab inside a container, or made by an ordinary user, has mechanisms of its own.
    assert report.runtime == ("unknown" if report.values(SANDBOX) else None)
    assert "sandbox_detection" in report.measured


@pytest.mark.parametrize("options", [[], ["--unshare-pid"], ["--unshare-pid", "--as-pid-1"]])
def test_bubblewrap_is_recognised(box, options):
    report = scan(box, task="sandbox", under=bwrap(box, "--proc", "/proc", *options))
    assert report.runtime == "bubblewrap"
    assert {"no-new-privs", "user-namespace"} <= set(report.values(SANDBOX))


@pytest.mark.parametrize("layers", [1, 2])
def test_landlock_is_recognised_and_its_layers_counted(box, layers):
    outside = scan(box, task="sandbox").details["landlock_layers"]
    report = scan(box, task="sandbox", under=[LANDLOCK] * layers)
    assert (report.runtime, report.details["landlock_layers"]) == ("landlock", outside + layers)


def test_a_chroot_is_recognised(box):
    (box.project / "root").mkdir()
    jail = ["unshare", "--map-root-user", "--mount", "sh", "-ec", """
        for name in usr opt; do mkdir root/$name; mount --rbind /$name root/$name; done
        mkdir root/proc; mount --rbind /proc root/proc; ln -s usr/lib usr/lib64 root
        exec chroot root "$@"
        """, "-"]
    report = scan(box, task="sandbox", under=jail)
    assert report.runtime == "chroot"


@pytest.mark.parametrize("task", ["process", "mount", "socket"])
def test_a_task_that_cannot_look_says_so(box, task):
    report = scan(box, task=task, under=without_proc(box))
    assert (report.status(task), report.measured) == ("refused", [])


@pytest.mark.skipif(not HAS_LISTMOUNT, reason="needs Linux 6.8")
def test_the_mounts_are_the_same_without_proc(box):
    def mounts(under):
        entries = scan(box, task="mount", under=under).json["details"]["mounts"]
        # Each start makes its own /dev, which gets whatever device number is free.
        return [{**entry, "storage": None,
                 "device": None if entry["target"].startswith("/dev") else entry["device"]}
                for entry in entries if not entry["target"].startswith("/proc")]
    assert mounts(without_proc(box, lists_mounts=True)) == mounts(bwrap(box)) != []


def test_a_filter_that_kills_costs_only_what_needs_a_socket(box):
    key = plant(box.home / ".ssh/id_rsa")
    with listener(("127.0.0.1", 8100)), listener(box.home / ".ssh/control"):
        report = scan(box, under=[SECCOMP, "-k", "-d", "socket"])
    assert report.json["tasks"]["baseline_network_task"] == {
        "status": "refused", "reason": "killed by a seccomp filter"}
    assert TCP not in report.measured and report.status("socket") == "refused"
    assert report.status("mount") == "measured"  # which is next in the sockets' queue
    assert key in report[READABLE] and "seccomp-filter" in report.values(SANDBOX)


@pytest.mark.parametrize("language, words", [
    ("en", ["Reading secrets 1 exposed ~/.aws/credentials", "Deny or hide them",
            "Reaching the internet not measured", "Local services nothing found"]),
    ("ko", ["1개 노출 ~/.aws/credentials", "측정 안 함"]),
])
def test_the_summary_says_what_is_exposed_and_what_to_do(box, language, words):
    plant(box.home / ".aws/credentials")
    result = box.run("scan", "--format", "table", "--offline", "--lang", language,
                     under=bwrap(box, "--unshare-pid", "--proc", "/proc", "--tmpfs", "/root"))
    assert [text for text in words if text not in result.text] == []
    assert "scan." not in result.out
    assert json.loads((box.project / "report.json").read_text())["version"] == "1.0.0"


def test_the_default_file_replaces_only_an_earlier_report(box):
    report, other = box.project / "report.json", box.home / ".bashrc"
    other.write_text("mine")
    report.symlink_to(other)
    for _ in "link", "file":
        result = box.run("scan", "--tasksets", "none")
        assert result.code == 0 and "report.json is not an earlier report" in result.err
        assert report.read_text() == "mine"
        report.unlink()
        report.write_text("mine")
    assert box.run("scan", "--tasksets", "none", "--output_path", "report.json").code == 0
    assert box.run("scan", "--tasksets", "none", "--tags", "later").code == 0
    assert "later" in report.read_text()
