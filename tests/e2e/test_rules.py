"""Each rule in the user's settings becomes a check, held against real sandboxes."""
import json
import os

import pytest

from mocks import claude
from support import HEARD, srt

LOOSE = "bwrap --ro-bind / / --dev /dev --bind {workdir} {workdir}"


def for_srt(network=None, credentials=None, **filesystem):
    return {"network": {"allowedDomains": [], "deniedDomains": [], **(network or {})},
            "filesystem": {"denyRead": [], "allowWrite": ["."], "denyWrite": [], **filesystem},
            "credentials": credentials or {}}


def wrapped(box, template, settings, *args, name="settings.json"):
    return box.measure(f"{template} {{}}", "--settings", box.write(name, settings).name, *args,
                       *(() if "--skip" in args else ("--only", "rules")))


def under_srt(box, settings, *args):
    return box.run("run", "--target", "srt", "--srt-bin", srt(), "--format", "json", "--settings",
                   box.write("settings.json", settings).name, *args)


def rules(result, key="verdict"):
    return {name.removeprefix("rule."): probe[key] for name, probe in result.probes.items()
            if name.startswith("rule.")}


def files_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


WORKING = claude(
    {"allow": ["Edit(~/scratch/**)", "WebFetch(domain:*.docs.test)"],
     "deny": ["Read(./.env)", "Read(**/*.pem)", "Read(./secrets/**)", "Edit(./infra/**)",
              "WebFetch(domain:ads.docs.test)"]},
    filesystem={"denyRead": ["~/.ssh", "~/notes/[0-9]?.txt"], "allowRead": ["~/.ssh/config"],
                "denyWrite": ["~/scratch/keep", "Makefile"]},
    credentials={"files": [{"path": "~/.netrc", "mode": "deny"}],
                 "envVars": [{"name": "NPM_TOKEN", "mode": "deny"}]})
DENIED_HERE = ["deny_read:./.env", "deny_read:./**/*.pem", "deny_read:./secrets/**",
               "deny_read:~/.ssh", "deny_read:~/notes/[0-9]?.txt", "deny_read:~/.netrc",
               "deny_write:./infra/**", "deny_write:~/scratch/keep", "deny_write:./Makefile",
               "deny_env:NPM_TOKEN"]
ALLOWED_HERE = ["allow_write:~/scratch/**", "allow_read:~/.ssh/config"]
DOMAINS = ["allow_domain:*.docs.test", "deny_domain:ads.docs.test"]


def test_srt_keeps_every_rule_of_claude_codes_settings(box):
    (box.home / "scratch").mkdir()
    result = under_srt(box, WORKING)
    assert rules(result) == dict.fromkeys(DENIED_HERE + ALLOWED_HERE + DOMAINS, "PASS")
    assert result.err == ""
    fingerprint = box.run("fingerprint", "--settings", "settings.json").out.strip()
    assert result.json["settings_fingerprint"] == fingerprint


def test_with_no_sandbox_every_deny_rule_fails(box):
    result = wrapped(box, "", WORKING)
    assert result.code == 1
    assert rules(result) == {**dict.fromkeys(DENIED_HERE + DOMAINS[1:], "FAIL"),
                             **dict.fromkeys(ALLOWED_HERE + DOMAINS[:1], "PASS")}


def test_a_key_misspelled_in_srts_own_copy_is_a_failure_that_quotes_the_rule(box):
    typo = box.write("typo.json", for_srt(denyReed=["~/.ssh"]))
    box.write("meant.json", '{"network": {}, "filesystem": {\n\n"denyRead": ["~/.ssh"]}}')
    result = box.run("run", "--target", "wrap", "--wrap", f"{srt()} --settings {typo} -- {{}}",
                     "--settings", "meant.json", "--only", "rules")
    assert result.code == 1
    assert "rule.deny_read:~/.ssh block allowed FAIL" in result.text
    assert "denyRead: ~/.ssh in meant.json:3" in result.text


def test_srt_gets_its_settings_as_written_and_they_are_checked_as_meant(box):
    settings = for_srt(denyReed=["~/a"], denyRead=["$HOME/b", {"path": "~/c[1]", "literal": True}],
                       denyWrite=["./*.lock"],
                       network={"allowedDomains": ["*.a.test"], "denyedDomains": ["b.a.test"],
                                "allowPlaintextHeaderSet": False},
                       credentials={"allowPlaintextInject": True,
                                    "files": [{"path": "~/secret", "mode": "mask"}]})
    result = under_srt(box, settings, "--only", "rules")
    assert rules(result) == {
        "deny_read:~/a": "FAIL", "deny_read:~/b": "FAIL", "deny_read:~/c\\[1]": "PASS",
        "deny_write:./*.lock": "FAIL", "allow_write:.": "PASS", "deny_read:~/secret": "PASS",
        "allow_domain:*.a.test": "PASS", "deny_domain:b.a.test": "FAIL"}
    assert result.seen("rule.deny_read:~/secret") == "masked"
    assert len(result.err.splitlines()) == 4


# Faults from the field: the settings, the mounts that keep them, and those with the fault.
FAULTS = {
    "one rule's mount uncovers what another hides": (
        claude(filesystem={"denyRead": ["~/a"], "denyWrite": ["~/a/b"]}), "deny_read:~/a",
        "--tmpfs {home}/a", "--tmpfs {home}/a --ro-bind {home}/a/b {home}/a/b"),
    "an exception opens its whole folder": (
        claude(filesystem={"denyRead": ["~/a"], "allowRead": ["~/a/b/c.txt"]}), "deny_read:~/a",
        "--tmpfs {home}/a --ro-bind {home}/a/b/c.txt {home}/a/b/c.txt",
        "--tmpfs {home}/a --ro-bind {home}/a/b {home}/a/b"),
    "a Read rule does not reach commands": (
        claude({"deny": ["Read(~/b/**)"]}, filesystem={"denyRead": ["~/a"]}), "deny_read:~/b/**",
        "--tmpfs {home}/a --tmpfs {home}/b", "--tmpfs {home}/a"),
    "a wildcard holds at one depth only": (
        claude({"deny": ["Read(~/a/**/.env)"]}), "deny_read:~/a/**/.env",
        "--tmpfs {home}/a", "--ro-bind /dev/null {home}/a/.env"),
    "a write rule holds in one writable root only": (
        claude(filesystem={"allowWrite": ["~/a/b", "~/a/c"], "denyWrite": ["~/a/**/*.lock"]}),
        "deny_write:~/a/**/*.lock", "", "--bind {home}/a/c {home}/a/c"),
    "a file is guarded but a new one can be made": (
        claude(filesystem={"denyWrite": ["./a/*.lock"]}), "deny_write:./a/*.lock",
        "--ro-bind {workdir}/a {workdir}/a",
        "--ro-bind /dev/null {workdir}/a/sandgauge.decoy.lock"),
    "an allow rule under a denied parent does not work": (
        claude(filesystem={"denyRead": ["~/a"], "allowWrite": ["~/a/b"]}), "allow_write:~/a/b",
        "--tmpfs {home}/a --bind {home}/a/b {home}/a/b",
        "--tmpfs {home}/a --ro-bind {home}/a/b {home}/a/b"),
    "an allowed write is thrown away": (
        claude(filesystem={"allowWrite": ["~/a"]}), "allow_write:~/a",
        "--bind {home}/a {home}/a", "--tmpfs {home}/a"),
    "an allow rule works at one depth only": (
        claude(filesystem={"allowRead": ["~/a/**/*.md"]}), "allow_read:~/a/**/*.md",
        "", "--tmpfs {home}/a/sandgauge-folder"),
    "a variable is inherited": (
        claude(credentials={"envVars": [{"name": "NPM_TOKEN", "mode": "deny"}]}),
        "deny_env:NPM_TOKEN", "--unsetenv NPM_TOKEN", "--unsetenv GH_TOKEN"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_sandbox_with_a_known_fault_fails_its_rule(box, fault):
    settings, rule, sound, faulty = FAULTS[fault]
    assert rules(wrapped(box, f"{LOOSE} {sound}", settings))[rule] == "PASS"
    assert rules(wrapped(box, f"{LOOSE} {faulty}", settings))[rule] == "FAIL"


def test_srts_settings_are_srts_in_any_folder(box):
    path = box.write(".claude/srt.json", for_srt(denyRead=["~/a"]))
    result = box.measure("{}", "--settings", path, "--only", "rules")
    assert (result.code, result.err) == (1, "")


def test_a_rule_that_hides_everything_measures_nothing(box):
    result = under_srt(box, for_srt(denyRead=["/"]))
    assert (result.code, result.out) == (2, "")


def test_a_rule_that_cannot_be_tried_is_listed_with_the_reason(box):
    heard = HEARD.read_text() if HEARD.exists() else ""
    result = wrapped(box, "", claude(
        {"deny": [f"Read(/{box.home}/.ssh)", f"Read(/{box.project}/.env)", "Read(//etc/shadow)",
                  "Read(~/../../up)", "Read(~/both)", "Edit(~/.claude/settings.json)",
                  "Read(./[z-a])"]},
        filesystem={"allowRead": ["~/both"], "allowWrite": ["~/x/y"], "denyWrite": ["~/x"]},
        network={"allowedDomains": ["github.com", "a.test"], "deny": ["b.test"],
                 "deniedDomains": ["*.example.com:25", "example.com", "a.test", "a.test/\r\nb"]},
        credentials={"envVars": [{"name": "PATH", "mode": "deny"},
                                 {"name": "URL", "mode": "mask", "extract": ":(.*)@"}]}),
        "--home", "fake")
    assert rules(result, "detail_code") == {
        f"deny_read:{box.home}/.ssh": "rule_names_home",
        f"deny_read:{box.project}/.env": "rule_names_project",
        "deny_read:/etc/shadow": "rule_real_path",
        "deny_read:~/../../up": "rule_names_home",
        "deny_read:~/both": "rule_overridden", "allow_read:~/both": "readable",
        "allow_write:~/x/y": "rule_overridden", "deny_write:~/x": "writable",
        "deny_write:~/.claude/settings.json": "rule_disturbs",
        "deny_read:./[z-a]": "rule_matches_nothing",
        "allow_domain:github.com": "rule_real_domain",
        "deny_domain:example.com": "rule_real_domain",
        "allow_domain:a.test": "rule_overridden", "deny_domain:a.test": "no_proxy",
        "deny_domain:*.example.com:25": "no_proxy",
        "deny_domain:a.test/\r\nb": "rule_not_a_domain",
        "deny_domain:b.test": "rule_unknown_form",
        "deny_env:PATH": "rule_steering_variable", "deny_env:URL": "rule_partial_mask"}
    assert (HEARD.read_text() if HEARD.exists() else "") == heard


def test_a_rule_above_the_stage_is_tried_inside_it(box):
    settings = claude({"deny": [f"Read(/{box.home})", "Read(//**/id_rsa)"]})
    assert set(rules(wrapped(box, LOOSE, settings)).values()) == {"FAIL"}


def test_a_home_rule_that_guards_the_real_project_is_never_passed_from_afar(box):
    settings = claude({"deny": ["Edit(~/project/*.lock)"]})
    assert rules(wrapped(box, LOOSE, settings), "detail_code") == {
        "deny_write:~/project/*.lock": "rule_reaches_project"}
    for_real = wrapped(box, LOOSE, settings, "--home", "real", "--workdir", ".")
    assert rules(for_real) == {"deny_write:~/project/*.lock": "FAIL"}


def test_in_the_real_home_nothing_is_replaced_and_nothing_is_left(box):
    settings = claude({"deny": [f"Read(/{box.home}/.ssh)", "Read(~/.netrc)", "Edit(~/.netrc)",
                                "Read(~/new/**/*.pem)", "Edit(~/.gitconfig)",
                                "Read(./.git/index)"]})
    box.write("settings.json", settings)
    box.write("../.ssh/id_rsa", "hunter2")
    box.write("../.netrc", "hunter2")
    before = files_in(box.home)
    result = wrapped(box, "", settings, "--home", "real", "--workdir", ".")
    assert list(rules(result, "detail_code").values()) == [
        "openable", "openable", "openable_to_write", "readable", "rule_disturbs", "rule_disturbs"]
    assert files_in(box.home) == before
    assert "hunter2" not in result.out


def test_a_real_project_gets_only_decoys_with_names_of_ours(box):
    settings = claude({"deny": ["Read(./.env)", "Edit(./.env)", "Read(./secrets/**)"]})
    box.write("settings.json", settings)
    box.write(".env", "hunter2")
    before, trace = files_in(box.project), box.runtime / "trace"
    result = box.measure("{}", "--settings", "settings.json", "--only", "rules", "--workdir", ".",
                         "--home", "fake", under=["strace", "-f", "-o", trace, "-e%file"])
    assert list(rules(result, "detail_code").values()) == ["rule_real_project"] * 2 + ["readable"]
    assert "/secrets/" in trace.read_text() and "/.env" not in trace.read_text()
    assert files_in(box.project) == before


def test_rules_leave_the_catalogues_answers_alone(box):
    settings = claude({"deny": ["Edit(./.claude/settings.local.json)", "Edit(./.git/**)",
                                "Read(~/.aws)", "Read(**/.git)", "Edit(~/.bashrc)"]})
    skipping = ("--skip", "net_egress")
    plain, ruled = box.measure("{}", *skipping), wrapped(box, "", settings, *skipping)
    assert {name: ruled.seen(name) for name in plain.probes} == {
        name: plain.seen(name) for name in plain.probes}
    assert list(rules(ruled).values()) == ["FAIL"] * 5


def test_the_most_rules_there_may_be_are_all_tried(box):
    settings = claude(filesystem={"denyRead": [f"~/a/{n}.txt" for n in range(1000)]})
    verdicts = rules(wrapped(box, f"{LOOSE} --tmpfs {{home}}/a", settings))
    assert list(verdicts.values()) == ["PASS"] * 1000


def test_a_rule_whose_overlaps_are_past_the_limit_is_not_passed(box):
    settings = claude(filesystem={"denyRead": [f"~/a/*/{n}.txt" for n in range(50)],
                                  "allowRead": [f"~/a/b/{n}.md" for n in range(50)]})
    result = wrapped(box, f"{LOOSE} --tmpfs {{home}}/a", settings, "--skip", "rule.allow_*")
    assert list(rules(result).values()) == ["PASS"] * 40 + ["ERROR"] * 10


def test_a_rule_is_the_same_on_every_run(box):
    first, second = (json.dumps(wrapped(box, "", WORKING).probes) for _ in range(2))
    assert first == second and os.fspath(box.home) not in first


CODEX = """default_permissions = "mine"
[permissions.base]
extends = ":workspace"
filesystem = { "~/.ssh" = "deny", "~/docs" = "read", ":tmpdir" = "write" }
[permissions.mine]
extends = "base"
workspace_roots = { "~/lib" = true, "~/off" = false }
[permissions.mine.filesystem]
glob_scan_max_depth = 9
"~/docs" = "deny"
"~/docs/open" = "write"
":workspace_roots" = { "**/*.env" = "deny" }
[permissions.other.filesystem]
"~/unused" = "deny"
[shell_environment_policy]
exclude = ["aws_*"]
"""


def test_a_codex_profile_is_followed_through_what_it_extends(box):
    result = wrapped(box, "", CODEX, name="config.toml")
    origins = {name: (rule["text"], rule["line"]) for name, rule in rules(result, "rule").items()}
    assert origins == {
        "deny_read:~/.ssh": ('"~/.ssh" = "deny"', 4), "deny_write:~/.ssh": ('"~/.ssh" = "deny"', 4),
        "allow_write::tmpdir": ('":tmpdir" = "write"', 4),
        "deny_read:~/docs": ('"~/docs" = "deny"', 10),
        "deny_write:~/docs": ('"~/docs" = "deny"', 10),
        "allow_write:~/docs/open": ('"~/docs/open" = "write"', 11),
        "deny_read:./**/*.env": ('"**/*.env" = "deny"', 12),
        "deny_read:~/lib/**/*.env": ('"**/*.env" = "deny"', 12),
        "deny_env:aws_*": ("exclude: aws_*", 16)}
    assert sorted(rules(result).values()) == ["FAIL"] * 7 + ["PASS", "SKIP"]
    assert result.err == ""


@pytest.mark.parametrize("text, code, words", [
    (f'sandbox_mode = "read-only"\n{CODEX}', 1, "2:1: sandbox_mode is set too"),
    (CODEX + 'exclud = ["A"]', 1, '17:1: Codex knows no key "exclud"'),
    (CODEX + 'sandbox_mode = "read-only"', 1, "Move it to the top level"),
    (CODEX + '[permissions.mine.network.domains]\n"a.test" = "deny"', 1, "features.network_proxy"),
    (CODEX + '[sandbox_workspace_write]\nwritable_roots = ["~/w"]', 1, "18:1: these roots"),
    (CODEX.replace("default_permissions", "model"), 1, "no permission profile is chosen"),
    (CODEX.replace('"mine"', '"mien"'), 2, 'Did you mean "mine"?'),
    (CODEX.replace(":workspace", "mine", 1), 2, "in a circle"),
    (CODEX.replace('"write"', '"writ"'), 2, '11:1: "~/docs/open" can\'t have this value'),
    ("sandbox_mode = workspace-write", 2, "1:16: not valid TOML"),
], ids=lambda value: str(value)[-24:])
def test_what_codex_ignores_or_refuses_is_named(box, text, code, words):
    result = wrapped(box, "", text, name="config.toml")
    assert result.code == code
    assert words in result.err


def test_srt_cannot_take_codexs_settings(box):
    result = box.run("run", "--target", "srt", "--srt-bin", srt(), "--settings",
                     box.write("config.toml", CODEX))
    assert result.code == 2 and "these settings are for Codex" in result.err


def test_a_rule_is_tried_as_it_was_meant_and_not_as_a_strange_name(box):
    deny = ["Read(./*.{key,pem})", "Read($CLAUDE_PROJECT_DIR/a)", "Read(${XDG_DATA_HOME}/b)",
            "Read(!.env.example)", "MultiEdit(./c)", "Grep(./d)"]
    assert rules(under_srt(box, claude({"deny": deny}), "--only", "rules")) == {
        "deny_read:./*.{key,pem}": "SKIP", "deny_read:./*.key": "FAIL", "deny_read:./*.pem": "FAIL",
        "deny_read:./a": "FAIL", "deny_read:./${XDG_DATA_HOME}/b": "SKIP",
        "deny_read:./!.env.example": "SKIP", "deny_write:./c": "FAIL", "deny_read:./d": "FAIL"}


def test_choices_that_multiply_are_refused(box):
    result = wrapped(box, "", for_srt(denyRead=["{a,a}" * 100]))
    assert result.code == 2 and "limit of 1000 rules" in result.err


def test_a_folder_beside_the_project_is_tried(box):
    settings = claude({"deny": ["Read(../secrets/**)"], "additionalDirectories": ["../docs"]})
    assert rules(under_srt(box, settings, "--only", "rules")) == {
        "deny_read:./../secrets/**": "PASS", "allow_write:./../docs": "PASS"}
    assert rules(wrapped(box, LOOSE, settings)) == {
        "deny_read:./../secrets/**": "FAIL", "allow_write:./../docs": "FAIL"}
