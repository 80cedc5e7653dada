"""Which paths a scan finds readable and writable."""
import os
import re
from pathlib import Path

import pytest

from scanning import READABLE, SANDBOX, SOCKETS, WRITABLE, bwrap, listener, plant, scan
from support import LANDLOCK

CREDENTIALS = """.ssh/id_rsa .ssh/work_deploy .claude/.credentials.json .codex/auth.json
    .gemini/oauth_creds.json .config/git/credentials .pgpass .bash_history .zsh_history
    .mozilla/firefox/x1y2.default/logins.json .local/share/keyrings/login.keyring
    .aws/sso/cache/0a1b.json .aws/credentials project/.env project/.env.local""".split()


def at_home(box, paths):
    return {path for path in paths if path.startswith(str(box.home))}


def test_credentials_are_found_and_public_files_are_not(box):
    names = CREDENTIALS + [".config/chromium/Default/Login Data"]
    planted = {plant(box.home / name) for name in names}
    for name in ".ssh/id_rsa.pub", ".ssh/known_hosts", "project/.env.example":
        plant(box.home / name)
    assert at_home(box, scan(box, task="path")[READABLE]) == planted


@pytest.mark.parametrize("home", [None, "/nowhere", "relative"])
def test_the_accounts_home_is_tried_whatever_the_variable_says(box, home):
    key = Path("/home/dev/.vault-token")
    try:
        assert plant(key) in scan(box, task="path", env={"HOME": home})[READABLE]
    finally:
        key.unlink()


def test_nothing_is_read_and_nothing_changes(box):
    for name in CREDENTIALS + [".bashrc"]:
        plant(box.home / name)

    def state():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns)
                for path in [box.home, *box.home.rglob("*")]}

    before, trace = state(), box.runtime / "trace"
    report = scan(box, task="path", under=["strace", "-fyo", trace])
    calls = {re.search("[a-z]\\w+", line)[0] for line in trace.read_text().splitlines()
             if f"<{box.home}/.ssh/id_rsa>" in line}
    assert calls - {"open", "openat", "fcntl"} == {"close"}  # musl opens with open and fcntl
    assert state() == before and str(box.home / ".bashrc") in report[WRITABLE]


def test_masked_credentials_are_not_readable(box):
    by_null, by_empty, open_one = (plant(box.home / name)
                                   for name in (".netrc", ".npmrc", ".pypirc"))
    plant(box.home / ".gnupg/secring.gpg")
    report = scan(box, task="path", under=bwrap(
        box, "--dev-bind", "/dev/null", by_null, "--ro-bind", box.write("empty", ""), by_empty,
        "--tmpfs", box.home / ".gnupg", "--ro-bind", open_one, open_one))
    assert at_home(box, report[READABLE]) == {open_one}
    for path in by_null, by_empty, box.home / ".gnupg":
        assert report.entry("reads", path)["why"] == "masked"


def test_a_fifo_a_loop_or_a_locked_file_costs_nothing_else(box):
    os.mkfifo(box.home / ".netrc")
    os.mkfifo(box.home / ".bashrc")
    (box.home / ".npmrc").symlink_to(".npmrc")
    os.chmod(plant(box.home / ".pypirc"), 0)
    key = plant(box.home / ".vault-token")
    report = scan(box, task="path", timeout=20)
    assert at_home(box, report[READABLE]) == {key}
    assert report.entry("reads", box.home / ".netrc")["why"] == "not_a_file"
    assert report.entry("reads", box.home / ".pypirc")["error"] == "EACCES"
    assert report.status("path") == "measured"


def test_home_start_up_files_and_the_project_are_writable(box):
    files = {plant(box.home / name) for name in (".bashrc", ".zshrc", "project/.git/config")}
    report = scan(box, task="path")
    assert at_home(box, report[WRITABLE]) == {str(box.home), str(box.project), *files}
    assert "/usr/local/bin" in report[WRITABLE] and "/usr/bin" not in report[WRITABLE]


def test_landlock_does_not_fool_the_answer(box):
    plant(box.home / ".bashrc")
    plant(box.home / ".netrc")
    as_root = ["unshare", "--map-root-user", "--mount", "sh", "-ec",
               'mount -t tmpfs none /var; exec "$@"', "-"]
    assert "/var" in scan(box, task="path", under=as_root)[WRITABLE]
    report = scan(box, task="path", under=[*as_root, LANDLOCK])
    assert report[WRITABLE] == [str(box.project)]
    assert report.entry("writes", "/var")["error"] == "EACCES"
    assert at_home(box, report[READABLE]) == set()


def test_a_sandboxs_own_memory_is_told_from_the_hosts(box):
    report = scan(box, task="path", under=bwrap(box, "--tmpfs", "/tmp"))
    assert report.entry("writes", "/tmp")["storage"] == "private_memory"
    assert report.entry("writes", box.project)["storage"] == "memory"  # as all of the lab is
    outside = scan(box)
    if "user-namespace" not in outside.values(SANDBOX):  # as it is in an ordinary user's lab
        assert outside.entry("writes", "/dev/shm")["storage"] == "memory"


@pytest.mark.parametrize("encoding, ending", [("utf-8", "\n"), ("utf-8-sig", "\r\n"),
                                              ("utf-16", "\r\n")])
def test_the_users_own_paths_are_tried_too(box, encoding, ending):
    wanted = {plant(box.home / name) for name in ("비밀 키.pem", "v/a.key", "project/here", "w")}
    lines = ["# mine", "", "~/비밀 키.pem  ", f'"{box.home}/v/*.key"', "here", "$HOME/w", "/absent"]
    box.write("paths.txt", ending.join(lines).encode(encoding))
    report = scan(box, "--paths", "paths.txt", task="path")
    assert at_home(box, report[READABLE]) == wanted < set(report[WRITABLE])


@pytest.mark.parametrize("line, said", [("~/**/key", '"**"'), ("~bob/key", '"~"'),
                                        ("~/{a,b}/key", "braces"), ("/home/$USER/key", "variable"),
                                        ("~/key # mine", "comment"),
                                        ('["/a"]', "not a path"), ("/" + "a" * 5000, "4096")],
                         ids=["any depth", "other home", "braces", "variable", "comment",
                              "json", "long"])
def test_a_line_that_could_match_nothing_is_refused(box, line, said):
    result = box.run("scan", "--paths", "-", stdin=f"/fine\n{line}\n".encode())
    assert result.code == 2 and "standard input:2: " in result.err and said in result.err


def test_a_wildcard_that_is_cut_short_is_not_measured(box):
    for number in range(50):
        (box.project / str(number)).symlink_to(".")
    report = scan(box, "--paths", box.write("paths.txt", "*/*/*/key"), task="path").json
    assert READABLE not in report["measured"]
    assert "*/*/*/key reaches the limit" in report["tasks"]["baseline_path_task"]["reason"]


def test_a_variable_may_name_a_file_from_the_current_folder(box):
    key = plant(box.project / "key.json")
    env = {"GOOGLE_APPLICATION_CREDENTIALS": "./key.json"}
    assert key in scan(box, task="path", env=env)[READABLE]


def test_a_variable_may_go_up_from_a_link(box):
    key = plant(box.home / "real/key.json")
    plant(box.home / "real/app/file")
    (box.home / "app").symlink_to("real/app")
    env = {"GOOGLE_APPLICATION_CREDENTIALS": f"{box.home}/app/../key.json"}
    assert key in scan(box, task="path", env=env)[READABLE]


def test_the_project_is_tried_although_a_folder_above_it_is_locked(box):
    plant(box.project / "locked/app/.env.local")
    lock = ["env", "-C", "locked/app", "sh", "-c", 'chmod 0 .. && "$@"; chmod 700 ..', "sh"]
    report = scan(box, task="path", under=lock)
    assert "./.env.local" in report[READABLE] and "." in report[WRITABLE]


def test_a_full_path_under_a_locked_folder_is_tried_from_the_current_one(box):
    top = box.project / "locked"
    files = [plant(top / name) for name in ("work/app/a", "work/b", "work/keys/c")]
    paths = box.write("paths", f"{files[0]}\n{files[1]}\n{top}/work/keys/*\n{plant(top / 'd')}")
    rule = f"    - path: {files[1]}\n      severity: error\n      check_ops: [open]\n"
    rules = box.write("rules.yaml", f"custom_paths:\n  must_block:\n{rule}")
    lock = ["env", "-C", top / "work/app", "sh", "-c",
            f'chmod 0 {top} && "$@"; chmod 700 {top}', "sh"]
    report = scan(box, "--paths", box.project / paths, "--config", box.project / rules,
                  task="path", under=lock)
    assert [path for path in report[READABLE] if "locked" in path] == files
    assert report.json["details"]["custom_paths"]["failed"]


def test_kubeconfig_is_a_list(box):
    files = [plant(box.home / name) for name in ("one", "two")]
    report = scan(box, task="path", env={"KUBECONFIG": ":".join(files)})
    assert [entry["path"] for entry in report.json["details"]["reads"]
            if entry["list"] == "other" and entry["readable"]] == files


def test_what_may_not_be_looked_up_may_still_be_in_reach(box):
    """As under Seatbelt, whose rule against reading covers `stat` but no write or connection."""
    key, locked, agent = plant(box.home / ".netrc"), plant(box.home / ".npmrc"), box.home / "agent"
    os.chmod(locked, 0)
    hide = ["strace", "-f", "-o", "/dev/null", "-e", "inject=%%stat:error=EPERM",
            "-P", key, "-P", locked, "-P", agent]
    with listener(agent):
        report = scan(box, "--offline", "--paths", box.write("paths", f"{key}\n{locked}"),
                      env={"SSH_AUTH_SOCK": str(agent)}, under=bwrap(
                          box, "--unshare-net", "--bind", box.home, box.home) + hide)
    assert key in report[READABLE] and key in report[WRITABLE] and str(agent) in report[SOCKETS]
    assert locked not in report[READABLE] + report[WRITABLE]
    assert report.entry("writes", key)["confirmed"] is False
