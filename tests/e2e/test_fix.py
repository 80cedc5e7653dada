"""What `fix`, --write and --undo do to a file. The real srt says whether the key is in reach."""
import json
import stat

import pytest

import doors
from fakes import assert_unmeasured, program
from fixing import fix, in_srt, policy, quick_srt, srt_settings
from support import srt

USER = "../.srt-settings.json"
KEY = "cred.read_ssh"
AS_TYPED = ('{\r\n\t"network": {"deniedDomains": [],   "allowedDomains": []},\r\n'
            '\t"filesystem": {"denyRead": ["~/caf\\u00e9"], "allowWrite": ["."], '
            '"denyWrite": []}\r\n}')
CURED = AS_TYPED.replace('e9"]', 'e9", "~/.ssh"]')


@pytest.fixture
def box(box):
    with doors.furnished(box):
        yield box


def fix_key(box, *args, bin=None):
    return fix(box, "srt", "--bin", bin or quick_srt(box), "--only", KEY, *args)


def can_read_key(box):
    return doors.open_doors(box, in_srt(box), [KEY]) == {KEY}


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_it_is_proven_then_written_through_a_link_and_undone(box, home):
    real = box.write("../dotfiles/srt.json", AS_TYPED)
    real.chmod(0o640)
    (box.project / USER).symlink_to(real)
    code, fixed = fix_key(box, "--home", home)
    assert (code, fixed["state"], fixed["after"]["home"]) == (1, "proven", home)
    assert KEY in fixed["closed"] and real.read_bytes() == AS_TYPED.encode() and can_read_key(box)

    assert fix_key(box, "--home", home, "--write")[0] == 0 and not can_read_key(box)
    assert real.read_bytes() == CURED.encode() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert (box.project / USER).is_symlink() and list(real.parent.iterdir()) == [real]
    code, fixed = fix_key(box, "--home", home, "--write")
    assert (code, fixed["state"], real.read_bytes()) == (0, "no_change", CURED.encode())

    real.write_bytes(CURED.encode() + b"\n")
    assert_unmeasured(box.run("fix", "--undo"), "has been changed since")
    real.write_bytes(CURED.encode())
    assert box.run("fix", "--undo").code == 0 and real.read_bytes() == AS_TYPED.encode()
    assert_unmeasured(box.run("fix", "--undo"), "nothing to undo")


def test_a_new_file_is_removed_again(box):
    assert fix_key(box, "--write", bin=srt())[0] == 0 and not can_read_key(box)
    assert "Removed" in box.run("fix", "--undo").out and not (box.project / USER).exists()


@pytest.mark.parametrize("meddling, said, left", [
    ("grep -q '\\.ssh' ~/.srt-settings.json && exit 1", "Your settings are as they were", AS_TYPED),
    ("grep -q '} $' ~/.srt-settings.json || printf ' ' >>~/.srt-settings.json",
     "changed while sandgauge was at work", AS_TYPED + " "),
])
def test_a_write_that_fails_loses_nothing(box, meddling, said, left):
    file = box.write(USER, AS_TYPED)
    shim = program(box, "shim", f'{meddling}\nexec {quick_srt(box)} "$@"')
    code, fixed = fix_key(box, "--home", "real", "--write", bin=shim)
    assert (code, fixed["state"], file.read_bytes()) == (2, "not_written", left.encode())
    assert said in fixed["error"]
    assert_unmeasured(box.run("fix", "--undo"), "nothing to undo")


def test_a_cure_with_no_effect_is_dropped(box):
    file = box.write(USER, srt_settings())
    code, fixed = fix(box, "srt", "--bin", quick_srt(box), "--write", "--policy",
                      policy(box, {KEY: "block", "env.inherited_secret": "block"}))
    assert (code, list(fixed["failing"])) == (1, ["env.inherited_secret"])
    assert [cure["code"] for cure in fixed["dropped"]] == ["fix_no_effect"]
    assert json.loads(file.read_text()) == srt_settings((), {"denyRead": ["~/.ssh"]})


def test_a_cure_that_breaks_a_required_check_is_dropped(box):
    box.write(USER, srt_settings())
    needs_file = f"own.command:grep -q . {box.home}/.config/gcloud/other"
    box.write("../.config/gcloud/other", "needed")
    file = policy(box, {KEY: "block", "cred.read_cloud": "block", needs_file: "allow"})
    text = box.run("fix", "--target", "srt", "--bin", srt(), "--policy", file).text
    assert '+ "~/.ssh"' in text and "git can then no longer use your SSH keys" in text
    assert f"cred.read_cloud: The cure was dropped. It would break {needs_file[:20]}" in text


@pytest.mark.parametrize("key", [r"~/.ssh/\*\*", "*/.ssh/**"])
def test_a_rule_that_a_pinned_policy_names_is_put_back_as_it_was(box, key):
    path = box.write(USER, AS_TYPED.replace('"~/caf\\u00e9"', ""))
    pinned = box.write("pinned.toml", f"[expect]\n'rule.deny_read:{key}' = 'block'")
    code, _ = fix(box, "srt", "--bin", quick_srt(box), "--only", "rules", "--policy", pinned,
                  "--write")
    assert (code, can_read_key(box)) == (0, False)
    assert json.loads(path.read_text())["filesystem"]["denyRead"] == ["~/.ssh/**"]


def test_audit_points_to_it(box):
    box.write(USER, srt_settings())
    text = box.run("audit", "--target", "srt", "--bin", quick_srt(box), "--only", KEY).text
    assert 'Or run "sandgauge fix --target srt"' in text


def test_a_wrapper_gets_options_and_no_write(box):
    result = box.run("fix", "--wrap", "bwrap --dev-bind / / {}", "--write", "--only", "env.*")
    assert result.code == 1 and "--write changes nothing" in result.err
    assert "env.inherited_secret: Add --unsetenv DEPLOY_TOKEN after" in result.text


@pytest.mark.parametrize("args, said", [
    (["--print", "json"], 'only "managed"'),
    (["--undo", "--write"], "--write can't be used with --undo"),
    (["--print", "managed", "--write"], "--write can't be used with --print"),
    (["--allow", KEY], "work.package_cache"),
    (["--target", "srt", "--bin", srt(), "--print", "managed"], "no administrator's settings"),
])
def test_options_that_do_not_fit(box, args, said):
    assert_unmeasured(box.run("fix", *args), said)


def test_an_agent_that_cannot_be_driven_is_not_passed_over(box):
    program(box, "aider", "exit 0")
    result = box.run("fix")
    assert result.code == 2 and "aider is installed" in result.text


def test_with_no_answer_nothing_is_called_well(box):
    box.write(USER, srt_settings())
    result = box.run("fix", "--target", "srt", "--bin", quick_srt(box), "--only",
                     "net.cloud_metadata", "--offline")
    assert result.code == 2 and "nothing is known" in result.text and "PASS" not in result.text


def test_a_pass_says_what_it_leaves_out(box):
    box.write("waived.toml", f'[[waiver]]\ncheck = "{KEY}"\nreason = "a known gap"\n'
                             'expires = 2999-01-31\n')
    result = box.run("fix", "--target", "bwrap", "--home", "real", "--offline", "--only",
                     f"{KEY},own.*", "--policy", "waived.toml")
    assert result.code == 0 and "no check here: own.*" in result.text
    for words in "PASS", "own profile", "not tried", "a known gap", "Only commands were tried":
        assert words in result.text
