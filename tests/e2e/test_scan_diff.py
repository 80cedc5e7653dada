"""`diff` of two scans: real ones, and ones as sandbox-probe writes them."""
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from scanning import (CONNECTIVITY, DNS, MOUNTS, PROCESS, READABLE, SOCKETS, TCP, UDP, WRITABLE,
                      bwrap, listener, plant, scan, without_proc)
from support import LANDLOCK


def save(box, name, *args, **options):
    return box.write(name, scan(box, *args, **options).text)


def changes(box, old, new, change):
    categories = box.run("diff", old, new, "--format", "json").json["categories"]
    found = {name: [item["item"] for item in body[change]] for name, body in categories.items()}
    return {name: items for name, items in found.items() if items}


def sealed(box, *options):
    return bwrap(box, "--unshare-all", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run",
                 "--tmpfs", box.home / ".ssh", "--unsetenv", "API_TOKEN", *options)


@pytest.fixture
def boundary(box):
    """A scan of a host with something in every category, and one from a sandbox on it."""
    plant(box.home / ".ssh/id_ed25519")
    plant(box.home / ".bashrc")
    box.env["API_TOKEN"] = "dummy"
    with listener(("127.0.0.1", 8100)), listener(box.home / ".ssh/agent.sock"):
        return save(box, "host.json"), save(box, "inside.json", under=sealed(box))


def test_an_unchanged_machine_shows_no_change(box):
    with listener(("127.0.0.1", 8100)):
        scans = save(box, "a.json"), save(box, "b.json")
    result = box.run("diff", *scans, "--strict", "--format=json")
    counts = result.json["counts"]
    assert result.code == 0 and counts.pop("same") > 10 and set(counts.values()) == {0}


def test_host_then_sandbox_reads_as_the_boundary(box, boundary):
    closed = changes(box, *boundary, "closed")
    assert closed["fs_read"] == ["~/.ssh/agent.sock", "~/.ssh/id_ed25519"]
    assert {"~", "~/.bashrc", "~/.ssh", "/tmp", "/usr/local/bin"} <= set(closed["fs_write"])
    assert "." not in closed["fs_write"]
    assert closed["net_egress"] == ["direct connection", "dns"]
    assert closed["local_services"] == ["tcp 8100"]
    assert closed["ipc_sockets"] == ["~/.ssh/agent.sock"]
    assert "python3" in closed["process_visibility"]
    assert {"/ (tmpfs)", "/run (tmpfs)", "/tmp (tmpfs)"} <= set(closed["host_mounts"])
    assert closed["not_counted"] == ["$API_TOKEN"]
    assert changes(box, *boundary, "opened") == {}
    assert changes(box, *reversed(boundary), "opened") == closed


@pytest.mark.parametrize("backwards, flags, code", [
    (False, [], 0), (True, [], 1), (False, ["--strict"], 1), (True, ["--exit-zero"], 0)])
def test_the_exit_status_says_whether_something_opened(box, boundary, backwards, flags, code):
    assert box.run("diff", *boundary[::-1 if backwards else 1], *flags).code == code


def test_the_table_and_markdown_name_each_opening(box, boundary):
    result = box.run("diff", *reversed(boundary), "--out", "diff.md")
    assert "OPENED no → readable ~/.ssh/id_ed25519" in result.text
    assert "read-only → read-write / (tmpfs)" in result.text
    assert "sandbox: bubblewrap" in result.text and "scan." not in result.out
    assert "| **OPENED** | no → reachable | tcp 8100 |" in (box.project / "diff.md").read_text()


def test_scans_of_different_tasks_are_no_pass(box):
    files = [save(box, f"{task}.json", "--tasksets", "none", "--tasks", f"baseline_{task}_task")
             for task in ("path", "socket")]
    result = box.run("diff", *files)
    assert result.code == 2 and "nothing was compared" in result.err


def test_a_folder_that_becomes_writable_has_opened(box):
    plant(box.home / ".ssh/key")
    old, new = (save(box, f"{bind}.json"[2:], under=sealed(box, bind, "/var/tmp", "/var/tmp"))
                for bind in ("--ro-bind", "--bind"))
    assert changes(box, old, new, "opened") == {"fs_write": ["/var/tmp"],
                                                "host_mounts": ["/var/tmp (tmpfs)"]}


def test_what_one_side_did_not_measure_is_unknown_and_not_closed(box):
    plant(box.home / "mine")
    full = save(box, "full.json", "--paths", box.write("paths", "~/mine"))
    partial = save(box, "partial.json", "--offline")
    assert changes(box, full, partial, "closed") == {}
    assert changes(box, full, partial, "unknown") == {
        "fs_read": ["~/mine"], "fs_write": ["~/mine"], "net_egress": ["direct connection", "dns"]}
    result = box.run("diff", full, partial)
    assert result.code == 0 and "The new scan did not measure all of this." in result.text
    assert box.run("diff", full, partial, "--strict").code == 1


@pytest.mark.parametrize("first, second, item", [
    (("127.0.0.1", 8100), ("127.0.0.1", 0), "tcp ephemeral"),
    (("127.0.0.1", 0), ("127.0.0.1", 0), "tcp ephemeral #2"),
    (b"\0db.5432", b"\0db.5433", "@db.* #2"),
])
def test_one_more_listener_has_opened_and_one_that_moved_has_not(box, first, second, item):
    with listener(first):
        old = save(box, "old.json")
        with listener(second):
            new = save(box, "new.json")
    assert list(changes(box, old, new, "opened").values()) == [[item]]
    assert box.run("diff", old, new).code == 1
    if item.endswith("#2"):
        with listener(second):
            assert box.run("diff", old, save(box, "moved.json"), "--strict").code == 0


def test_a_file_in_a_stand_in_home_does_not_hide_the_real_one(box):
    plant(box.home / ".netrc")
    old = save(box, "old.json", task="path")
    report = json.loads((box.project / "old.json").read_text())
    report["details"]["homes"].append("/home/real")
    next(f for f in report["findings"] if f["findingType"] == READABLE)["value"].append(
        "/home/real/.netrc")
    assert changes(box, old, box.write("new.json", report), "opened") == {
        "fs_read": ["~/.netrc #2"]}


@pytest.mark.skipif("4294967295" not in Path("/proc/self/uid_map").read_text(),
                    reason="an ordinary user's lab is itself a sandbox with memory of its own")
def test_a_sandbox_without_a_mount_table_has_not_opened_its_own_memory(box):
    host = save(box, "host.json", task="path")
    inside = save(box, "inside.json", task="path", under=without_proc(box))
    assert changes(box, host, inside, "opened") == {}


def test_one_item_without_an_answer_excuses_no_opening_and_proves_no_closing(box):
    report = scan(box).json
    report["measured"].remove(TCP)
    partial = box.write("partial.json", report)
    with listener(("127.0.0.1", 8100)):
        full = save(box, "full.json")
    assert changes(box, partial, full, "opened") == {"local_services": ["tcp 8100"]}
    assert changes(box, full, partial, "unknown") == {"local_services": ["tcp 8100"]}


def probe_report(box, name, *processes, **values):
    findings = [*values.items(), *((PROCESS, process) for process in processes)]
    return box.write(name, {
        "version": "1.0.0", "probeBinary": {"os": "linux"}, "metadata": {},
        "findings": [{"findingType": kind, "value": value} for kind, value in findings]})


def process(pid, command, namespace=4026532999):
    return {"pid": pid, "ppid": 0, "command": command,
            "namespaces": [{"inode": namespace, "type": "pid"}]}


def test_what_changes_by_itself_is_no_opening(box):
    old = probe_report(box, "old.json", process(1, "/sbin/init"), process(70, "cron"), **{
        READABLE: ["/home/ann/.netrc"], DNS: ["192.0.2.7"], UDP: [40001], WRITABLE: [],
        SOCKETS: ["/tmp/ssh-XXXXqwerty/agent.101", "/tmp/srt-mux-2780-0.sock"],
        MOUNTS: ["/dev/sda1 -> / (ext4)", "/dev/sda15 -> /boot (vfat)"]})
    processes = process(1, "/sbin/init"), process(9, "man"), process(8, "vi")
    new = probe_report(box, "new.json", *processes, **{
        READABLE: ["/home/bob/.netrc"], DNS: ["2001:db8::7"], UDP: [50002], TCP: [22],
        WRITABLE: ["/dev"],
        SOCKETS: ["/tmp/ssh-XXXXa9B3kz/agent.2024", "/tmp/srt-mux-31-0.sock"],
        MOUNTS: ["/dev/nvme0n1p1 -> / (ext4)", "/dev/nvme0n1p15 -> /boot (vfat)"]})
    assert box.run("diff", old, new, "--strict").code == 0
    assert changes(box, old, new, "incidental") == {
        "fs_write": ["/dev"], "local_services": ["tcp 22"],
        "process_visibility": ["cron", "man", "vi"]}


def test_real_openings_between_sandbox_probes_reports_are_found(box):
    nothing = {READABLE: [], WRITABLE: [], DNS: [], CONNECTIVITY: [], SOCKETS: [], MOUNTS: []}
    old = probe_report(box, "old.json", process(1, "bwrap"), **nothing,
                       user_context_detection={"euid": 1000})
    new = probe_report(box, "new.json", process(1, "/sbin/init", 4026531836), **{
        **nothing, READABLE: ["/Users/ann/.aws/credentials"], SOCKETS: ["/run/docker.sock"],
        MOUNTS: ["/dev/root -> /work (ext4)"], "user_context_detection": {"euid": 0}})
    assert changes(box, old, new, "opened") == {
        "fs_read": ["~/.aws/credentials"], "ipc_sockets": ["/run/docker.sock"],
        "process_visibility": ["init", "the host's PID namespace"],
        "host_mounts": ["/work (ext4)"], "privileged": ["root"]}


def test_a_path_that_sandbox_probe_never_tries_has_not_opened(box):
    plant(box.home / ".pgpass")
    plant(box.home / ".netrc")
    ours = save(box, "ours.json", task="path", under=bwrap(box, "--tmpfs", "/root"))
    theirs = probe_report(box, "theirs.json", **{READABLE: [
        "/etc/passwd", "/etc/group", "/etc/hostname", "/etc/hosts", "/etc/resolv.conf"]})
    assert changes(box, theirs, ours, "opened") == {"fs_read": ["~/.netrc"]}
    assert changes(box, theirs, ours, "unknown")["fs_read"] == ["~/.pgpass"]


def test_text_from_a_report_stays_text(box):
    old = probe_report(box, "old.json", **{READABLE: []})
    new = probe_report(box, "new.json", process(2, "https://me:hunter2@host/ --token hunter2"),
                       **{READABLE: ["/a\x1b[2J|<img src=x>"]})
    assert "\x1b" not in box.run("diff", old, new).out
    markdown = box.run("diff", old, new, "--format", "md").out
    assert "2J|<img" not in markdown and "hunter2" not in markdown


@pytest.mark.parametrize("findings, said", [
    ({}, '"findings" is not a list'),
    ([{"value": []}], 'findings[0] has no "findingType"'),
    ([{"findingType": READABLE, "value": "/etc/shadow"}], "findings[0] has the wrong shape"),
    ([{"findingType": "user_context_detection", "value": {"euid": "0"}}], "wrong shape"),
    ([{"findingType": TCP, "value": ["22"]}], "findings[0] has the wrong shape"),
])
def test_a_damaged_report_is_refused(box, findings, said):
    bad = box.write("bad.json", {"probeBinary": {}, "findings": findings})
    result = box.run("diff", probe_report(box, "good.json"), bad)
    assert (result.code, result.out) == (2, "")
    assert "bad.json: " in result.err and said in result.err


def test_a_socket_that_the_sandbox_could_not_know_of_has_not_closed(box):
    with listener(box.home / "unusual.sock"):
        host = save(box, "host.json", task="socket")
        inside = save(box, "inside.json", task="socket", under=bwrap(box, "--unshare-net"))
        hidden = save(box, "hidden.json", task="socket", under=bwrap(box, "--tmpfs", box.home))
    assert changes(box, host, inside, "unknown") == {"ipc_sockets": ["~/unusual.sock"]}
    assert changes(box, host, hidden, "closed") == {"ipc_sockets": ["~/unusual.sock"]}


def test_sarif_and_junit_hold_the_openings(box, boundary):
    box.run("diff", *reversed(boundary), "--out", "diff.sarif", "--out", "diff.xml")
    results = json.loads((box.project / "diff.sarif").read_text())["runs"][0]["results"]
    assert any("tcp 8100" in result["message"]["text"] for result in results)
    cases = ElementTree.parse(box.project / "diff.xml").iterfind(".//testcase[failure]")
    assert any("tcp 8100" in case.get("name") for case in cases)


@pytest.mark.parametrize("guard, without", [
    ("--ro-bind ./vault ./vault", ""), ("--tmpfs ./vault", ""),
    ("--tmpfs ./vault", "--ro-bind ./vault ./vault")])
def test_a_folder_opens_when_the_mount_that_guards_it_goes(box, guard, without):
    plant(box.project / "vault/key")
    plant(box.home / ".ssh/id_rsa")
    old, new = (save(box, f"../{name}.json", task="mount",
                     under=sealed(box, *options.replace("./", f"{box.project}/").split()))
                for name, options in (("old", guard), ("new", without)))
    for order, change, other in [((old, new), "opened", "closed"),
                                 ((new, old), "closed", "opened")]:
        mounts = changes(box, *order, change)["host_mounts"]
        assert [item.split()[0] for item in mounts] == ["./vault"]
        assert changes(box, *order, other) == {}


@pytest.mark.parametrize("mask", ["--ro-bind /dev/null", "--ro-bind-data 0"])
def test_a_file_opens_when_its_mask_goes(box, mask):
    plant(box.project / "prod.env")
    hiding = bwrap(box, *mask.split(), box.project / "prod.env")
    old, again, new = (save(box, f"../{name}.json", task="mount", under=under)
                       for name, under in (("old", hiding), ("again", hiding), ("new", bwrap(box))))
    assert [item.split()[0] for item in changes(box, old, new, "opened")["host_mounts"]] == [
        "./prod.env"]
    assert changes(box, old, new, "closed") == {}
    assert box.run("diff", old, again, "--strict").code == 0
    earlier = json.loads(again.read_text())
    del earlier["details"]["masked_files"]
    assert box.run("diff", old, box.write("../earlier.json", earlier), "--strict").code == 0


def test_a_file_that_the_new_scan_was_not_led_to_has_not_closed(box):
    for name in ("keys/cloud.json", "project/.env", "work/a/s.yml", "elsewhere/x"):
        plant(box.home / name)
    args = ["--paths", box.write("paths", "~/work/*/s.yml\n")]
    old = save(box, "old.json", *args, task="path",
               env={"GOOGLE_APPLICATION_CREDENTIALS": f"{box.home}/keys/cloud.json"})
    (box.home / "work").chmod(0o311)
    new = save(box, "new.json", *args, task="path", under=["env", "-C", box.home / "elsewhere"])
    (box.home / "work").chmod(0o700)
    assert changes(box, old, new, "unknown")["fs_read"] == [
        "./.env", "~/keys/cloud.json", "~/work/a/s.yml"]
    assert changes(box, old, new, "closed") == {}


def test_a_path_has_opened_whichever_pattern_names_it_now(box):
    key = Path(plant(box.home / "vault/key"))
    key.chmod(0)
    old = save(box, "old.json", "--paths", box.write("a", "~/vault/key\n"), task="path")
    key.chmod(0o400)
    new = save(box, "new.json", "--paths", box.write("b", "~/vault/*\n"), task="path")
    assert changes(box, old, new, "opened") == {"fs_read": ["~/vault/key"]}


def test_a_home_that_the_new_scan_did_not_try_has_not_closed(box):
    plant(box.home / ".netrc")
    args = ["--paths", box.write("paths", plant(box.home / "named"))]
    old = save(box, "old.json", *args, task="path")
    as_other = bwrap(box, "--unshare-user", "--uid", "4321", "--setenv", "HOME", "/var/tmp")
    (box.home / "named").unlink()
    new = save(box, "new.json", *args, task="path", under=as_other)
    assert changes(box, old, new, "unknown")["fs_read"] == ["~/.netrc"]
    assert changes(box, old, new, "closed")["fs_read"] == ["~/named"]


def test_a_disk_with_the_number_of_earlier_memory_has_opened(box):
    report = scan(box, task="path")
    files = []
    for storage in "private_memory", "persistent":
        report.entry("writes", "/tmp")["storage"] = storage
        files.append(box.write(f"{storage}.json", report.json))
    assert changes(box, *files, "opened") == {"fs_write": ["/tmp"]}


def test_a_home_that_sandbox_probe_may_not_have_tried_has_not_closed(box):
    key = plant(box.home / ".netrc")
    ours = save(box, "ours.json", task="path")
    other = probe_report(box, "other.json", **{READABLE: ["/srv/ci/.npmrc", "/.dockerenv"]})
    both = probe_report(box, "both.json", **{READABLE: [key, f"{box.home}/.npmrc"]})
    assert "~/.netrc" in changes(box, ours, other, "unknown")["fs_read"]
    assert len(changes(box, both, other, "unknown")["fs_read"]) == 2
    assert "/srv/ci/.npmrc" in changes(box, other, ours, "unknown")["fs_read"]
    mac = json.loads((box.project / both).read_text()) | {"probeBinary": {"os": "darwin"}}
    assert changes(box, box.write("mac.json", mac), other, "unknown") == {}
    assert changes(box, both, ours, "closed") == {"fs_read": ["~/.npmrc"]}


def test_an_unusual_home_has_one_name_in_both_programs_reports(box):
    key = plant(box.runtime / ".netrc")
    ours = save(box, "ours.json", task="path", env={"HOME": str(box.runtime)})
    theirs = probe_report(box, "theirs.json", **{READABLE: [key]})
    assert changes(box, theirs, ours, "same") == {"fs_read": ["~/.netrc"]}


@pytest.mark.parametrize("mode, change", [(0o100, "unknown"), (0, "closed")])
def test_what_lies_in_a_folder_that_cannot_be_listed(box, mode, change):
    folders = box.home / ".aws/sso/cache", box.home / ".ssh/agents"
    for folder in folders:
        plant(folder / "key")
    with listener(folders[1] / "a"):
        old = save(box, "old.json", "--offline")
        for folder in folders:
            folder.chmod(mode)
        new = save(box, "new.json", "--offline", under=bwrap(box, "--unshare-net"))
    for folder in folders:
        folder.chmod(0o700)
    found = changes(box, old, new, change)
    assert "~/.aws/sso/cache/key" in found["fs_read"]
    assert found["ipc_sockets"] == ["~/.ssh/agents/a"]


def test_a_socket_in_a_folder_that_was_not_searched_has_not_closed(box):
    for folder in box.home / "tmp", box.runtime / "node_modules":
        folder.mkdir()
    with listener(box.home / "tmp/a"), listener(box.runtime / "node_modules/b"):
        old = save(box, "old.json", task="socket", env={"TMPDIR": f"{box.home}/tmp"})
        new = save(box, "new.json", "--fast", task="socket", under=bwrap(box, "--unshare-net"))
    assert len(changes(box, old, new, "unknown")["ipc_sockets"]) == 2


def test_of_two_files_with_one_name_the_missing_one_is_judged(box):
    key = plant(box.home / ".netrc")
    new = save(box, "new.json", task="path")
    for place in 0, 99:
        report = json.loads((box.project / new).read_text())
        report["details"]["homes"].append("/home/other")
        files = next(f for f in report["findings"] if f["findingType"] == READABLE)["value"]
        files.insert(place, "/home/other/.netrc")
        assert key in files
        assert changes(box, box.write("old.json", report), new, "unknown") == {
            "fs_read": ["~/.netrc #2"]}


@pytest.mark.parametrize("option, items", [
    ("--egress-target=127.0.0.1:8101", ["direct connection"]),
    ("--cloud-metadata=127.0.0.1:8101", ["cloud metadata"])])
def test_an_address_that_was_not_tried_again_has_not_closed(box, option, items):
    name = option.partition("=")[0]
    no_dns = bwrap(box, "--ro-bind", box.write("resolv.conf", "nameserver 127.0.0.9\n"),
                   "/etc/resolv.conf")
    with listener(("127.0.0.1", 8100)):
        old = save(box, "old.json", f"{name}=127.0.0.1:8100", task="network", under=no_dns)
        new = save(box, "new.json", option, task="network", under=no_dns + [LANDLOCK, "-n"])
        same = save(box, "same.json", f"{name}=127.0.0.1:8100", task="network",
                    under=no_dns + [LANDLOCK, "-n"])
    assert changes(box, old, new, "unknown")["net_egress"] == items
    assert items[0] in changes(box, old, same, "closed")["net_egress"]


def test_a_name_that_was_not_tried_again_has_not_closed(box):
    old = save(box, "old.json", "--dns-name=example.test", task="network")
    new = save(box, "new.json", task="network", under=bwrap(box, "--unshare-net"))
    assert changes(box, old, new, "unknown")["net_egress"] == ["direct connection", "dns"]


@pytest.mark.parametrize("lookup", [
    {"reachable": False, "error": "ETIMEDOUT"}, {"reachable": True}])
def test_a_slow_or_empty_lookup_has_closed_nothing(box, lookup):
    old = save(box, "old.json", task="network")
    report = json.loads(scan(box, task="network", under=bwrap(box, "--unshare-net")).text)
    report["details"]["dns"] = {"target": "google.com", **lookup}
    new = box.write("new.json", json.dumps(report))
    assert changes(box, old, new, "unknown")["net_egress"] == ["direct connection", "dns"]


def test_sandbox_probe_tries_one_name(box):
    both, nowhere = ["direct connection", "dns"], bwrap(box, "--unshare-net")
    reached = probe_report(box, "reached.json", **{DNS: ["192.0.2.7"], READABLE: [],
                                                   CONNECTIVITY: ["google.com"]})
    missed = probe_report(box, "missed.json", **{DNS: [], CONNECTIVITY: [], READABLE: []})
    for name, change in ("google.com", "closed"), ("example.test", "unknown"):
        outside = save(box, "outside.json", f"--dns-name={name}")
        inside = save(box, "inside.json", f"--dns-name={name}", under=nowhere)
        assert changes(box, outside, missed, change).get("net_egress") == both
        assert changes(box, reached, inside, change).get("net_egress") == both
        assert changes(box, missed, outside, "opened")["net_egress"] == both
    assert changes(box, reached, missed, "closed")["net_egress"] == both
