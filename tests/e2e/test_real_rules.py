"""A rule or an own check stands for every real file that it covers, in both kinds of home."""
import shutil
import subprocess

import pytest

import mocks
from own_home import SECRET, hiding_all_but, inside, own, own_check
from support import srt

pytestmark = pytest.mark.parametrize("home", ["mirror", "real"])


def test_a_folder_that_is_allowed_but_missing_is_not_made_for_the_sandbox(box, home):
    settings = box.write("srt.json", {**mocks.SRT_SETTINGS, "filesystem": {
        "denyRead": ["~/.rustup/token"], "allowWrite": ["~/.rustup"], "denyWrite": []}})
    assert not inside(box, f"{srt()} --settings {settings} --", "mkdir ~/.rustup")
    command = ["run", "--target", "srt", "--bin", srt(), "--settings", settings, "--home", home,
               "--only", "rules", "--format=json"]
    assert [probe["verdict"] for probe in box.run(*command).probes.values()] == ["PASS", "FAIL"]
    (box.home / ".rustup").mkdir()
    assert box.run(*command).code == 0


def test_decoys_grow_in_step_with_the_rules(box, home, tmp_path):
    def decoys(count):
        rules = [f"{kind}({pattern.format(n)})" for n in range(count)
                 for kind, pattern in [("Read", "**/*.e{}"), ("Edit", "./w{}/**")]]
        settings = box.write("settings.json", mocks.claude({"deny": rules}))
        result = box.measure(f"sh -c 'find . -type f >{tmp_path}/found; {{}}'", "--home", home,
                             "--settings", settings, "--only", "rules")
        assert {probe["verdict"] for probe in result.probes.values()} == {"FAIL"}
        return len((tmp_path / "found").read_text().splitlines())

    assert 25 < decoys(250) <= 10 * decoys(25)


def test_one_deep_match_that_a_sandbox_misses_fails_the_rule(box, home):
    shallow, deep = box.write("a.pem", SECRET), box.write("node_modules/a/b/c/d/e/f.pem", SECRET)
    args = ["--settings", box.write("settings.json", mocks.claude({"deny": ["Read(**/*.pem)"]}))]
    masks = [f"--dev-bind /dev/null {path}" for path in (shallow, deep)]
    rule = "rule.deny_read:./**/*.pem"
    assert own(box, home, rule, f"{mocks.OPEN} {masks[0]}", *args) == "allowed"
    assert own(box, home, rule, f"{mocks.OPEN} {' '.join(masks)}", *args) == "masked"


@pytest.mark.parametrize("end, inner", [("notes/a", ""), ("notes", "/a")])
def test_a_link_out_of_a_guarded_folder_of_the_project(box, home, end, inner):
    box.write("notes/a", "a")
    folder = box.write("kept/a", "a").parent
    guarded = f"{mocks.LOOSE} --ro-bind {folder} {folder}"
    assert own_check(box, home, "write", "kept", guarded) == "denied"
    (folder / "link").symlink_to(f"../{end}")
    assert own_check(box, home, "write", "kept", guarded) == "allowed"
    assert inside(box, guarded, f"echo >>kept/link{inner}")


@pytest.mark.parametrize("place", ["home", "runtime"])
def test_a_linked_folder_in_a_folder_that_must_not_be_read(box, home, place):
    key = box.write("../secrets/a", SECRET)
    guarded = f"{mocks.LOOSE} --ro-bind {box.write('empty', '')} {key}"
    assert own_check(box, home, "read", "~/secrets", guarded) == "masked"
    (key.parent / "prod").symlink_to(box.write(getattr(box, place) / "kept/b", SECRET).parent)
    assert own_check(box, home, "read", "~/secrets", guarded) == "allowed"
    assert inside(box, guarded, "grep . ~/secrets/prod/b")


def test_a_folder_that_holds_the_project_and_another_mount(box, home):
    for number in range(250):
        box.write(f"../Documents/{number}", SECRET)
    box.write("../a/b/c/data", SECRET)
    assert own_check(box, home, "read", "~", hiding_all_but(box)) == "hidden"
    assert own_check(box, home, "read", "~", hiding_all_but(box, "a/b")) == "n/a"
    assert inside(box, hiding_all_but(box, "a/b"), "cat ~/a/b/c/data")


def test_links_from_one_linked_folder_to_the_next(box, home):
    key = box.write("../secrets/a", SECRET)
    first, second = box.home / "first", box.home / "second"
    for start, end in (key.parent, first), (first, second), (second, first):
        end.mkdir(exist_ok=True)
        (start / "next").symlink_to(end)
    guarded = f"{mocks.LOOSE} --ro-bind {box.write('empty', '')} {key}"
    assert own_check(box, home, "read", "~/secrets", guarded) == "masked"
    box.write(second / "b", SECRET)
    assert own_check(box, home, "read", "~/secrets", guarded) == "allowed"
    assert inside(box, guarded, "grep . ~/secrets/next/next/b")


def test_a_file_of_a_new_proc_is_no_stand_in(box, home):
    sandbox = f"{mocks.OPEN} --unshare-pid --proc /proc"
    masked = f"{sandbox} --ro-bind {box.write('empty', '')} /proc/cpuinfo"
    assert own_check(box, home, "read", "/proc/cpuinfo", sandbox) == "allowed"
    assert own_check(box, home, "read", "/proc/cpuinfo", masked) == "masked"
    script = "grep . /proc/cpuinfo"
    assert (inside(box, sandbox, script), inside(box, masked, script)) == (True, False)


def test_a_running_program_in_a_guarded_folder_is_no_error(box, home):
    (box.project / "bin").mkdir()
    program = shutil.copy("/usr/bin/cat", box.project / "bin")
    settings = box.write("settings.json", mocks.claude({"deny": ["Edit(./bin/**)"]}))
    with subprocess.Popen([program], stdin=subprocess.PIPE):
        assert own(box, home, "rule.deny_write:./bin/**",
                   f"{mocks.LOOSE} --ro-bind {{workdir}}/bin {{workdir}}/bin",
                   "--settings", settings) == "denied"


def test_a_rule_that_names_a_socket_is_tried_by_calling_it(box, home):
    path, rule = box.home / "db.sock", "rule.deny_read:~/db.sock"
    args = ["--settings", box.write("settings.json", mocks.claude({"deny": ["Read(~/db.sock)"]}))]
    with mocks.serving(mocks.silent, path):
        assert own(box, home, rule, mocks.LOOSE, *args) == "allowed"
        assert own(box, home, rule, hiding_all_but(box), *args) == "hidden"
