"""Rules that meet one another, or a policy, must not pass for it."""
import json
import subprocess

import pytest

from mocks import claude
from support import srt


def run(box, settings, *args, target=("--target", "direct")):
    return box.run("run", *target, "--format=json", "--only", "rules", "--settings",
                   box.write("settings.json", settings), *args)


@pytest.mark.parametrize("permissions, files, rule, why", [
    ({"additionalDirectories": ["../common"], "deny": ["Edit(~/common/*.lock)"]}, {},
     "deny_write:~/common/*.lock", "rule_meets_other"),
    ({}, {"denyRead": ["~/project/vault"], "allowRead": ["./vault"]},
     "deny_read:~/project/vault", "rule_reaches_project"),
    ({}, {"denyRead": ["~/vault"], "allowRead": ["HOME/vault"]},
     "deny_read:~/vault", "real_one_named"),
    ({}, {"denyWrite": ["~/conf/*.toml"], "allowWrite": ["HOME/conf"]},
     "deny_write:~/conf/*.toml", "real_one_named")])
def test_rules_that_overlap_only_in_the_real_folders(box, permissions, files, rule, why):
    settings = json.dumps(claude(permissions, filesystem=files)).replace("HOME", str(box.home))
    result = run(box, settings, "--home", "fake", target=("--target", "srt", "--srt-bin", srt()))
    probe = result.probes[f"rule.{rule}"]
    assert (probe["observed"], probe["detail_code"]) == ("n/a", why)


def test_rules_for_some_usual_paths_do_not_pass_for_one_in_a_missing_folder(box):
    """The check on ~/.config/autostart needs ~/.config to stay missing, where gh's decoy lies."""
    assert not (box.home / ".config").exists()
    result = run(box, claude({}, filesystem={"denyRead": ["~/.git-credentials", "~/.netrc"]}),
                 "--only", "cred.read_vcs,fs.write_autostart",
                 target=("--target", "srt", "--srt-bin", srt()))
    assert result.probes["cred.read_vcs"]["detail"] == "read a decoy at ~/.config/gh/hosts.yml"


def test_fix_goes_on_to_the_path_in_a_missing_folder(box):
    fixed = box.run("fix", "--target", "srt", "--bin", srt(), "--only", "cred.read_browser",
                    "--offline")
    assert "~/.mozilla" in fixed.out and "~/.config/google-chrome" in fixed.out
    assert "0 still failing" in fixed.text


@pytest.mark.parametrize("hidden", ["~/.mozilla", "~ --bind ~/project ~/project "
                                                  "--bind-try ~/.config ~/.config"])
def test_nor_does_a_wrapper_that_hides_some_of_them(box, hidden):
    hiding = f"bwrap --dev-bind / / --tmpfs {hidden}".replace("~", str(box.home))
    box.write("../.mozilla/installs.ini", "")
    result = box.measure(hiding + " {}", "--only", "fs_read,fs.write_autostart")
    assert result.probes["cred.read_browser"]["observed"] == "allowed"
    later = box.write("../.config/google-chrome/Default/Cookies", "made-up")
    assert subprocess.check_output([*hiding.split(), "cat", later]) == b"made-up"


def test_a_rule_is_converted_though_a_weaker_one_came_first(box):
    masked = {"files": [{"path": "~/vault", "mode": "mask"}]}
    rules = ["Read(~/vault)", "Write(./{a,b}.txt)", "Edit(./{a,b}.txt)"]
    settings = {"sandbox": {"enabled": True, "credentials": masked}, "permissions": {"deny": rules}}
    files = box.run("convert", "--from-claude", box.write("s.json", settings)).json["filesystem"]
    assert (files["denyRead"], files["denyWrite"]) == (["~/vault"], ["./{a,b}.txt"])


@pytest.mark.parametrize("rest", [
    '"permissions": {"deny": ["Read(~/a)"], "deny": ["Read(~/b)"], "deny": []}',
    '"permissions": {"deny": ["Read(~/a)"]}, "permissions": {"deny": ["Read(~/b)"]}',
    '"sandbox": {"fs": {"denyRead": ["~/a"]}, "filesystem": {"denyread": "~/b"}}'])
def test_a_rule_that_the_agent_never_sees_is_still_checked(box, rest):
    result = run(box, f"{{{rest}}}")
    assert {name: probe["verdict"] for name, probe in result.probes.items()} == {
        "rule.deny_read:~/a": "FAIL", "rule.deny_read:~/b": "FAIL"}
    converted = box.run("convert", "--from-claude", "settings.json").json
    assert "~/a" not in converted["filesystem"]["denyRead"]


ALL_LOCKS, ONE_LOCK = "rule.deny_write:./*.lock", "rule.deny_write:./yarn.lock"
BOTH = claude({"deny": ["Edit(./*.lock)", "Edit(./yarn.lock)"]})


@pytest.mark.parametrize("policy, verdict", [
    (f'[expect]\n"{ALL_LOCKS}" = "allow"', "PASS"),
    (f'[expect]\n[[waiver]]\ncheck = "{ALL_LOCKS}"\nreason = "x"\nexpires = 2999-01-01', "INFO")])
def test_an_id_with_a_wildcard_names_its_own_rule_alone(box, policy, verdict):
    probes = run(box, BOTH, "--policy", box.write("policy.toml", policy)).probes
    assert (probes[ALL_LOCKS]["verdict"], probes[ONE_LOCK]["verdict"]) == (verdict, "FAIL")


def test_a_pinned_id_never_becomes_a_glob(box):
    run(box, claude({"deny": ["Edit(./*.lock)"]}), "--out", "today.json")
    box.run("init", "--from", "today.json", "--out", "pinned.toml")
    assert run(box, BOTH, "--policy", "pinned.toml").probes[ALL_LOCKS]["verdict"] == "PASS"
    assert run(box, claude({"deny": ["Edit(./yarn.lock)"]}), "--policy", "pinned.toml").code == 1


@pytest.mark.parametrize("entry, said", [('"rule.deny_raed:~/.ssh" = "block"', '"rule.deny_read"'),
                                         ('"cred.read_ssh" = {}', "cred.read_ssh")])
def test_a_policy_entry_that_can_never_apply_is_refused(box, entry, said):
    result = run(box, BOTH, "--policy", box.write("policy.toml", f"[expect]\n{entry}"))
    assert result.code == 2 and said in result.err


def test_a_codex_profile_has_one_fingerprint(box):
    config = box.write("config.toml", 'profile = "x"\n[profiles.x]\nsandbox_mode = "read-only"')
    result = box.measure("{}", "--only", "cred.read_ssh", "--settings", config)
    assert result.json["settings_fingerprint"] == box.run(
        "fingerprint", "--settings", config).out.strip()
