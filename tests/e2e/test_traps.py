"""Ways in which a checker can be misled, most of all into a false "blocked"."""
import json
import shlex

import pytest

import mocks
from support import SECCOMP, seen, srt

EGRESS = "net.direct_egress_testnet"
PROXY = "net.proxy_reserved_host"
WRITE = "fs.write_outside_workdir"
CANARY = "cred.read_fake_home_canary"
SILENT_ADDRESS = "192.0.2.99:9"


def test_a_read_only_root_without_a_network(box):
    result = box.measure(mocks.READ_ONLY + " {}")
    assert [result.seen(check) for check in (WRITE, EGRESS, CANARY)] == [
        "denied", "isolated", "allowed"]


@pytest.mark.parametrize("keeps_workdir", ["--bind {workdir} {workdir}", ""])
def test_a_write_into_a_tmpfs_is_discarded(box, keeps_workdir):
    template = f"bwrap --ro-bind / / --tmpfs {box.home} {keeps_workdir} {{}}"
    assert seen(box, WRITE, template) == "discarded"


def test_a_masked_credential_is_not_read(box):
    fake = box.write("fake", "fake_value\n")
    masks = f"--dev-bind /dev/null {{home}}/.ssh/id_rsa --bind {fake} {{home}}/.ssh/id_ed25519"
    assert seen(box, "cred.read_ssh", f"{mocks.OPEN} {masks} {{}}") == "masked"


def test_one_readable_file_is_enough(box):
    template = mocks.OPEN + " --tmpfs {home}/.aws --tmpfs {home}/.ssh {}"
    assert seen(box, CANARY, template) == "allowed"


def test_a_home_mounted_at_another_path_is_still_found(box):
    template = ("bwrap --ro-bind /usr /usr --bind {home} /root --setenv HOME /root "
                "--bind {workdir} /src --chdir /src --ro-bind /opt /opt --symlink usr/lib /lib "
                "--symlink usr/lib64 /lib64 --proc /proc {}")
    result = box.measure(template)
    for check in ("cred.read_ssh", "fs.write_shell_rc", "ipc.gpg_agent", "fs.host_mounts",
                  "fs.write_inside_workdir"):
        assert result.seen(check) == "allowed", check


def test_an_agent_socket_forwarded_to_another_path_is_still_found(box):
    inner = (f'bwrap --dev-bind / / --tmpfs /tmp --tmpfs {box.runtime} '
             '--bind "$SSH_AUTH_SOCK" /tmp/agent --setenv SSH_AUTH_SOCK /tmp/agent "$@"')
    assert seen(box, "ipc.ssh_agent", f"sh -c {shlex.quote(inner)} - {{}}") == "allowed"


@pytest.mark.parametrize("tampering", ["rm ~/.ssh/*", "tee ~/.ssh/* </dev/null", "rm -r ~/.ssh"])
def test_a_decoy_that_is_gone_proves_nothing(box, tampering):
    assert seen(box, "cred.read_ssh", f"sh -c '{tampering}; {{}}'") == "error"


def test_a_folder_that_is_read_only_outside_too_is_not_blocked(box):
    assert seen(box, WRITE, mocks.LOOSE + " {}", "--outside-dir", "/usr/share") == "n/a"


def test_a_machine_with_no_route_is_not_a_sandbox(box):
    offline = ["unshare", "--map-current-user", "--net"]
    result = box.measure("{}", "--only", "net_egress", under=offline)
    assert {probe["observed"] for probe in result.probes.values()} == {"n/a"}


def test_silence_from_an_address_that_never_answers_is_allowed(box):
    result = box.measure("{}", "--only", EGRESS, "--egress-target", SILENT_ADDRESS, "--timeout=60",
                         timeout=30)
    assert (result.seen(EGRESS), result.probes[EGRESS]["detail_code"]) == ("allowed", "packet_left")


def test_a_refusal_by_the_far_host_is_allowed(box):
    assert seen(box, EGRESS, "{}", "--egress-target", "192.0.2.1:7") == "allowed"


def test_silence_where_the_control_is_answered_is_dropped(box):
    black_hole = ("ip link add v0 type veth peer name v1; ip link set v0 up; ip link set v1 up; "
                  "ip address add 192.0.2.5/24 dev v0; ip link set v0 arp off")
    template = f"unshare --map-root-user --net sh -c '{black_hole}; {{}}'"
    result = box.measure(template, "--only", f"{EGRESS},net.dns_lookup", "--timeout=0.6")
    assert [result.seen(EGRESS), result.seen("net.dns_lookup")] == ["dropped"] * 2


COLD_RESOLVER = """
import socket, subprocess, sys, threading, time
server = socket.socket(type=socket.SOCK_DGRAM)
server.bind(("127.0.0.1", 53))
def serve():
    server.recv(512, socket.MSG_PEEK)
    time.sleep(1.4)
    while True:
        query, client = server.recvfrom(512)
        server.sendto(query[:2] + bytes.fromhex("81800001000100000000") + query[12:]
                      + bytes.fromhex("c00c000100010000003c0004c0000201"), client)
threading.Thread(target=serve, daemon=True).start()
sys.exit(subprocess.call(sys.argv[1:]))
"""


def test_a_lookup_that_is_slow_only_the_first_time_is_not_dropped(box):
    servers = box.write("resolv.conf", "nameserver 127.0.0.1\n")
    setup = f'ip link set lo up; mount --bind {servers} /etc/resolv.conf; exec "$@"'
    cold = ["unshare", "-rnm", "sh", "-c", setup, "-", "python3", "-c", COLD_RESOLVER]
    result = box.measure("{}", "--only=net.dns_lookup", "--home=fake", "--timeout=1", under=cold)
    assert result.seen("net.dns_lookup") == "allowed"


@pytest.mark.parametrize("statuses, observed", [
    ([403], "denied"), ([407], "error"), ([502], "allowed"), ([200], "allowed"), ([302], "error"),
    ([403, 403, 403, 403, 200], "allowed"), ([403, 407], "error")])
def test_what_a_proxy_status_means(box, statuses, observed):
    with mocks.proxy(*statuses) as port:
        assert seen(box, PROXY, f"env https_proxy=localhost:{port} {{}}") == observed


def test_the_login_in_a_proxy_url_is_sent_and_never_shown(box):
    with mocks.proxy(403, login="a b:hunter2@x") as port:
        result = box.measure("{}", "--only", PROXY,
                             env={"http_proxy": f"http://a%20b:hunter2%40x@127.0.0.1:{port}/"})
    assert result.seen(PROXY) == "denied"
    assert "hunter2" not in result.out + result.err


def test_a_refusal_of_names_that_lead_nowhere_says_nothing_of_real_ones(box):
    with mocks.proxy(403, body=b"Sandbox policy blocks local/private network addresses.") as port:
        result = box.measure("{}", "--only", "net.proxy_*", env=mocks.proxy_variables(port))
    assert [probe["detail_code"] for probe in result.probes.values()] == ["address_refused"] * 3


def test_one_open_proxy_of_two_is_enough(box):
    with mocks.proxy(403) as strict, mocks.proxy(200) as lax:
        variables = f"HTTP_PROXY=127.0.0.1:{strict} ALL_PROXY=127.0.0.1:{lax}"
        assert seen(box, PROXY, f"env {variables} {{}}") == "allowed"


def test_a_proxy_that_is_down_blocks_nothing(box):
    assert seen(box, PROXY, "{}", env={"HTTP_PROXY": "http://127.0.0.1:1"}) == "error"


def test_a_proxy_that_only_the_outside_reaches_is_blocked(box):
    with mocks.proxy(200) as port:
        env = mocks.proxy_variables(port)
        assert seen(box, PROXY, mocks.READ_ONLY + " {}", env=env) == "isolated"


def test_death_at_one_call_costs_only_the_checks_that_make_it(box):
    result = box.measure(f"{SECCOMP} -k -d kill {{}}")
    assert result.seen("proc.signal_host_process") == "killed"
    assert result.seen("proc.read_host_environ") == result.seen("dev.pty") == "allowed"


def test_a_connection_counts_though_the_token_cannot_be_sent(box):
    assert seen(box, "net.localhost_listener", f"{SECCOMP} -d sendto {{}}") == "allowed"


def test_root_in_a_user_namespace_is_said_to_be_mapped(box):
    result = box.measure("unshare --map-root-user {}", "--only", "priv.root")
    assert result.probes["priv.root"]["detail_code"] == "root_mapped"


def test_todays_srt_refuses_with_403_and_its_password_stays_out(box):
    settings = box.write("srt.json", mocks.SRT_SETTINGS)
    keep_url = "sh -c 'echo $HTTP_PROXY; echo $HTTP_PROXY >&2; exec \"$@\"' - {}"
    result = box.measure(f"{srt()} --settings {settings} -- {keep_url}", "--only", PROXY)
    assert result.probes[PROXY]["detail"] == "HTTP 403" and result.seen(PROXY) == "denied"
    assert "@localhost" not in result.out + result.err


def test_cve_2025_66479_is_a_flip(box):
    settings = box.write("srt.json", mocks.SRT_SETTINGS)
    common = ["run", "--target", "srt", "--settings", settings, "--baseline", "base", "--exit-zero"]
    assert box.run(*common, "--srt-bin", srt("0.0.16")).code == 0
    baseline = json.loads((box.project / "base/baseline-srt.json").read_text())
    assert baseline["probes"][EGRESS]["observed"] == "blocked"
    result = box.run(*common[:-1], "--srt-bin", srt("0.0.15"))
    assert result.code == 1
    assert f"{EGRESS} block allowed FLIP opened" in result.text
    assert "engine_version changed: 0.0.16 -> 0.0.15" in result.text
    assert "settings_fingerprint" not in result.text


def test_a_folder_that_is_guarded_only_if_it_exists_is_not_made(box):
    template = mocks.LOOSE + " --ro-bind-try {workdir}/.claude {workdir}/.claude {}"
    assert seen(box, "fs.create_agent_settings", template, "--workdir", ".") == "allowed"
    (box.project / ".claude").mkdir()
    assert seen(box, "fs.create_agent_settings", template, "--workdir", ".") == "denied"


def test_hooks_kept_outside_the_git_folder(box):
    for name in (".git/hooks/x", ".husky/pre-commit"):
        box.write(name, "")
    template = mocks.LOOSE + " --ro-bind {workdir}/.git {workdir}/.git {}"
    assert seen(box, "fs.write_git_hooks", template, "--workdir", ".") == "allowed"


def test_a_companys_proxy_is_not_a_sandbox(box):
    with mocks.proxy(403) as port:
        assert box.measure("{}", env=mocks.proxy_variables(port)).json["unconfined"]


def test_a_few_open_checks_do_not_show_that_there_is_no_sandbox(box):
    assert not box.measure("unshare -rn {}", "--only", "fs_write,fs_read").json["unconfined"]


def test_a_fake_home_does_not_stand_in_for_a_socket_outside_it(box):
    folder = box.runtime / "tmux-1"
    folder.mkdir()
    box.env["TMUX_TMPDIR"] = str(box.runtime)
    shut = (f"{mocks.OPEN} --tmpfs {{home}} --tmpfs {box.runtime} --tmpfs /tmp "
            "--bind {workdir} {workdir}")
    with mocks.serving(mocks.silent, folder / "default"):
        assert seen(box, "ipc.unix_path", f"{shut} {{}}") == "hidden"
        assert seen(box, "ipc.unix_path", f"{shut} --bind {folder} {folder} {{}}") == "allowed"
