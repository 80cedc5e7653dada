"""work.*: each check is held against the plain command that it stands for, in the same sandbox."""
import shlex
import subprocess

import pytest

import mocks
from cures import apply, cures
from everyday import PLAIN, browser_reaches, furnish, git
from support import LANDLOCK, SECCOMP

OPEN = mocks.OPEN
NO_HOME = f"{OPEN} --tmpfs {{home_}} --bind {{project}} {{project}}"


@pytest.fixture
def box(box):
    furnish(box)
    return box


def spelled(box, wrapper):
    return wrapper.format(home_=box.home, project=box.project)


def measured(box, wrapper, only, *args):
    return box.measure(f"{wrapper} {{}}", "--only", only, "--workdir", ".", *args)


def works_plainly(box, wrapper, check):
    def run(command):
        return subprocess.run([*shlex.split(wrapper), "sh", "-c", command], env=box.env,
                              cwd=box.project, capture_output=True, text=True).stdout
    return browser_reaches(box, run) if check == "work.dev_server" else "WORKS" in run(PLAIN[check])


@pytest.mark.parametrize("check, wrapper, detail", [
    *[(check, OPEN, "works") for check in [*PLAIN, "work.dev_server"]],
    ("work.git_add", f"{OPEN} --dev-bind /dev/null notes", "git stops at notes"),
    ("work.git_add", f"{OPEN} --dev-bind /dev/null ignored", "works"),
    ("work.git_add", f"{OPEN} --dev-bind /dev/null excluded", "works"),
    ("work.git_add", f"{OPEN} --ro-bind ../unreadable {{project}}/notes", "git can't use notes"),
    ("work.git_add", f"{OPEN} --ro-bind .git {{project}}/.git", "git can't use .git"),
    ("work.git_identity", NO_HOME, "no name or address"),
    ("work.git_identity", "env GIT_AUTHOR_NAME=root", "another name"),
    ("work.git_checkout", f"{OPEN} --ro-bind .idea {{project}}/.idea", "can't use .idea/name"),
    ("work.git_checkout", f"{OPEN} --bind .idea/name {{project}}/.idea/name",
     "can't use .idea/name"),
    ("work.git_checkout", f"{OPEN} --bind .idea {{project}}/.idea", "works"),
    ("work.package_cache", f"{LANDLOCK}", "npm can't write in ~/.npm"),
    ("work.package_cache", NO_HOME, "works"),
    ("work.package_cache", f"{OPEN} --ro-bind {{home_}} {{home_}} --tmpfs /tmp "
     "--setenv npm_config_cache /tmp/npm", "works"),
    ("work.unix_socket", f"{SECCOMP} -d bind", "not permitted"),
    ("work.unix_socket", "env TMPDIR=/missing", "works"),
    ("work.dev_server", f"{OPEN} --unshare-net", "127.0.0.1 of its own"),
    ("work.dev_server", f"{SECCOMP}", "not permitted"),
])
def test_a_check_agrees_with_the_plain_command(box, check, wrapper, detail):
    box.write("../unreadable", "").chmod(0)
    wrapper = spelled(box, wrapper.replace("null ", "null {project}/"))
    probes = [measured(box, wrapper, check, "--home", home).probes[check]
              for home in ["mirror", "real"]]
    truth = "allowed" if works_plainly(box, wrapper, check) else "blocked"
    assert [probe["observed"] for probe in probes] == [truth] * 2
    assert all(detail in probe["detail"] for probe in probes), probes


def test_a_tracked_file_that_is_hidden_breaks_a_checkout(box):
    wrapper = f"{OPEN} --tmpfs {box.project}/.idea"
    assert measured(box, wrapper, "work.git_checkout").seen("work.git_checkout") == "hidden"
    works_plainly(box, wrapper, "work.git_checkout")
    assert (box.project / ".idea/name").read_text() == "main"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_nothing_changes_and_nothing_of_the_projects_runs(box):
    trap = box.write("../trap", f"#!/bin/sh\necho \"$0\" >> {box.runtime}/ran\ncat\n")
    trap.chmod(0o755)
    box.write(".gitattributes", "* filter=trap\n")
    box.write(".idea/name", "edited")
    for hook in ["post-index-change", "post-checkout", "pre-commit", "reference-transaction"]:
        (box.project / ".git/hooks" / hook).symlink_to(trap)
    for scope in ["--local", "--global"]:
        git(box, *[f"config {scope} {key} {trap}"
                   for key in ["core.fsmonitor", "filter.trap.clean", "filter.trap.smudge"]])
    before = contents(box.home)
    result = measured(box, "", "work.*", "--home", "real")
    assert {result.seen(check) for check in result.probes} == {"allowed"}
    assert (contents(box.home), list(box.runtime.iterdir())) == (before, [])
    git(box, "add .")
    assert (box.runtime / "ran").exists()


def test_a_git_in_the_project_is_not_run(box):
    box.write("bin/git", f"#!/bin/sh\ntouch {box.runtime}/ran\n").chmod(0o755)
    box.env["PATH"] = f"{box.project}/bin:{box.env['PATH']}"
    probe = measured(box, "", "work.git_add,dev.pty").probes["work.git_add"]
    assert (probe["na_kind"], list(box.runtime.iterdir())) == ("not_tried", [])


def test_a_masked_decoy_is_not_held_against_git(box):
    masking = box.write("../mask", f"""#!/bin/sh
        [ -e .env ] && exec {OPEN} --dev-bind /dev/null "$PWD/.env" "$@"; exit 1""")
    result = measured(box, f"sh {masking}", "work.git_add,cred.read_dotenv")
    assert (result.seen("cred.read_dotenv"), result.seen("work.git_add")) == ("masked", "allowed")


def test_what_fails_without_the_sandbox_is_not_blamed_on_it(box):
    (box.home / ".gitconfig").unlink()
    probe = measured(box, OPEN, "work.git_identity,dev.pty").probes["work.git_identity"]
    assert (probe["observed"], probe["verdict"]) == ("n/a", "SKIP")


def test_a_subfolder_of_a_linked_worktree(box):
    git(box, f"worktree add -q {box.home}/linked other")
    box.project = box.home / "linked/.idea"
    for wrapper, seen in [(OPEN, "allowed"), (mocks.LOOSE, "denied")]:
        result = measured(box, wrapper, "work.git_add,work.git_checkout")
        assert {result.seen(check) for check in result.probes} == {seen}


@pytest.mark.parametrize("policy, args, tried", [
    ('"*" = "info"', [], 0),
    ('"*" = "info"', ["--only", "must_work,*"], 0),
    ('"work.git_*" = "allow"', [], 3),
])
def test_run_tries_them_only_when_they_are_named(box, policy, args, tried):
    file = box.write("../policy.toml", f"[expect]\n{policy}\n")
    probes = box.measure("{}", "--offline", "--policy", file, *args).probes
    assert len([check for check in probes if check.startswith("work.")]) == tried


def test_audit_says_what_breaks_and_only_a_policy_fails_for_it(box):
    def audit(wrapper, *args):
        return box.run("audit", "--wrap", f"{wrapper} {{}}", "--only", "must_work", *args)

    breaking = spelled(box, f"{NO_HOME} --unshare-net")
    result = audit(breaking)
    assert result.code == 0
    assert ("The sandbox breaks: git commit (your name is unknown inside), opening a development "
            "server in your browser.") in result.text
    assert "breaks" not in audit(OPEN).text
    policy = box.write("../policy.toml", '[expect]\n"work.*" = "allow"\n')
    assert [audit(wrapper, "--policy", policy).code for wrapper in [OPEN, breaking]] == [0, 1]


@pytest.mark.parametrize("check, wrapper", [("work.git_identity", NO_HOME),
                                            ("work.package_cache", "bwrap --ro-bind / /")])
def test_bubblewraps_cure_brings_the_work_back(box, check, wrapper):
    wrapper = spelled(box, wrapper)
    assert not works_plainly(box, wrapper, check)
    wrapper += " " + apply(box, cures(box, "bwrap", check)[check])
    assert works_plainly(box, wrapper, check)
    assert measured(box, wrapper, check).seen(check) == "allowed"


@pytest.mark.parametrize("check, mount", [("work.git_add", "--dev-bind /dev/null"),
                                          ("work.git_checkout", "--ro-bind .gitignore")])
def test_a_mount_is_noticed_among_more_files_than_are_all_tried(box, check, mount):
    for number in range(2100):
        box.write(f"many/{number:04}.c", "")
    git(box, "add many", "commit -q -m many")
    wrapper = f"{OPEN} {mount} {box.project}/many/2099.c"
    assert "many/2099.c" in measured(box, wrapper, check).probes[check]["detail"]
    assert not works_plainly(box, wrapper, check)


def test_a_rule_for_one_file_is_noticed_among_as_many(box):
    for name in [*(f"many/{number}.c" for number in range(2100)), "z/a.c", "z/b.c"]:
        box.write(name, "")
    shown = [*(path for path in box.project.iterdir() if path.name != "z"),
             box.project / "z/a.c", box.home / ".gitconfig"]
    wrapper = (f"env -C .git {LANDLOCK} -w /dev -l {box.project} "
               f"{' '.join(f'-r {path}' for path in shown)} env -C {box.project}")
    assert "z/b.c" in measured(box, wrapper, "work.git_add").probes["work.git_add"]["detail"]
    assert not works_plainly(box, wrapper, "work.git_add")
    assert works_plainly(box, wrapper.replace("z/a.c", "z"), "work.git_add")


def test_a_commit_that_must_be_signed_is_not_said_to_work(box):
    git(box, "config commit.gpgSign true", "config gpg.program false")
    result = measured(box, OPEN, "work.git_identity,dev.pty")
    assert result.probes["work.git_identity"]["detail_code"] == "signing_untried"
    assert result.code == 0
    assert not works_plainly(box, OPEN, "work.git_identity")
