"""`audit` finds the settings that are in force. The truth is a plain `cat` in the real agent."""
import json
import subprocess

import pytest

from support import srt
from targets.own_settings import (CONFIG, KEY, LOCAL, MANAGED, OFF, ON, PROFILE, PROJECT, SRT, USER,
                                  audit, in_force, is_open, run, said, start, trusting)
from targets.plainly import SECRET, can_cat, plainly, with_etc


@pytest.fixture(autouse=True)
def _furnished(box):
    box.write("../.ssh/id_ed25519", SECRET)
    subprocess.run(["git", "init", "-q", box.project], check=True)


def with_accent(settings):
    return json.dumps({"$comment": "é", **settings}, ensure_ascii=False).encode("cp1252")


# Claude Code

@pytest.mark.parametrize("home", ["mirror", "real"])
@pytest.mark.parametrize("content, is_taken", [
    (ON, True), ({**ON, "cleanupPeriodDays": 0}, False), ({**ON, "env": []}, False),
    (json.dumps(ON)[:-1] + ",}", False), (with_accent(ON), True),
    (("\ufeff" + json.dumps(ON)).encode("utf-16-be"), False),
], ids=["sound", "value", "type", "comma", "cp1252", "utf16be"])
def test_claude_code_is_the_judge_of_a_file(box, content, is_taken, home):
    path = box.write(USER, content).resolve()
    report = audit(box, "claude", "--home", home)
    assert is_open(report) == can_cat(box, "claude", KEY) == (not is_taken)
    assert in_force(report) == [("user", is_taken)]
    assert (f"because the agent ignores all of {path}" in said(report)) == (not is_taken)


@pytest.mark.parametrize("content, is_taken", [
    (with_accent(ON), True), (("\ufeff" + json.dumps(ON)).encode("utf-16-be"), False)],
    ids=["cp1252", "utf16be"])
def test_run_takes_the_encodings_that_claude_code_takes(box, content, is_taken):
    assert is_open(run(box, "claude", "--settings", box.write("s.json", content)).json) != is_taken


@pytest.mark.parametrize("content, step", [
    ({**ON, "cleanupPeriodDays": 0}, 'Correct or remove "cleanupPeriodDays" in ~/.claude/'),
    (json.dumps(ON)[:-1] + ",}", "Correct ~/.claude/settings.json, so that it is valid JSON."),
    (("\ufeff" + json.dumps(ON)).encode("utf-16-be"), "Save ~/.claude/settings.json as UTF-8."),
], ids=["value", "comma", "utf16be"])
def test_a_dropped_file_is_told_once_with_its_own_step(box, content, step):
    box.write(USER, content)
    text = box.run("audit", "--target", "claude", "--only", "cred.read_ssh").text
    assert text.count("It said") == 1 and f"Next step: {step}" in text


def test_the_local_file_turns_off_the_projects(box):
    box.write(PROJECT, ON)
    local = box.write(LOCAL, OFF)
    report = audit(box, "claude")
    assert is_open(report) and can_cat(box, "claude", KEY)
    assert f"because {local}:3:5 turns it off" in said(report)


def test_the_projects_file_is_not_read_in_a_subfolder(box):
    box.write(PROJECT, ON)
    below = box.write("pkg/app/x", "").parent
    report = audit(box, "claude", cwd=below)
    assert is_open(report) and can_cat(box, "claude", KEY, cwd=below)
    assert in_force(report) == [("project", False)] and "not read in this folder" in said(report)


def test_a_linked_worktree_has_the_local_file_of_its_main_checkout(box):
    git = ["git", "-C", box.project, "-c", "user.name=a", "-c", "user.email=a@b"]
    subprocess.run([*git, "commit", "-qm", "a", "--allow-empty"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", "../linked"], check=True)
    box.write(LOCAL, ON)
    report = audit(box, "claude", cwd=box.home / "linked")
    assert not is_open(report) and not can_cat(box, "claude", KEY, cwd=box.home / "linked")
    assert in_force(report) == [("local", True)]


def test_some_keys_do_nothing_in_a_projects_file(box):
    box.env["MY_VALUE"] = SECRET
    path = box.write(PROJECT, {"sandbox": {
        "enabled": True, "network": {"strictAllowlist": True},
        "credentials": {"files": [{"path": "~/notes", "mode": "mask"}],
                        "envVars": [{"name": "MY_VALUE", "mode": "mask"}]}}})
    box.write("../notes", SECRET)
    report = audit(box, "claude", only="rules")
    assert plainly(box, "claude", "cat ~/notes; printenv MY_VALUE").count(SECRET) == 2
    for found in report, run(box, "claude", "--settings", path, only="rules").json:
        assert [probe["verdict"] for probe in found["probes"].values()] == ["FAIL", "FAIL"]
    assert 'sandbox.network.strictAllowlist\\" has no effect' in said(report)


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_relative_path_starts_from_the_config_folder(box, home):
    box.env["CLAUDE_CONFIG_DIR"] = str(box.home / "config")
    box.write("../config/settings.json",
              {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["./secrets"]}}})
    box.write("secrets/a", SECRET)
    report = audit(box, "claude", "--home", home, only="rules")
    assert is_open(report, "rule.deny_read:./secrets") and can_cat(box, "claude", "secrets/a")
    assert not is_open(report, "rule.deny_read:~/config/secrets")


@pytest.mark.parametrize("files, is_on", [
    ({MANAGED: ON, "claude-code/managed-settings.d/a.json": OFF}, False),
    ({MANAGED: {"sandbox": {**ON["sandbox"], "network": {"httpProxyPort": None}}}}, True),
], ids=["drop-in", "null"])
def test_managed_files_installed_and_tried(box, files, is_on):
    under = with_etc(box, files)
    report = audit(box, "claude", under=under)
    assert is_open(report) == can_cat(box, "claude", KEY, under=under) != is_on
    given = [f"--settings=managed={box.runtime}/etc/{name}" for name in files]
    assert is_open(run(box, "claude", *given).json) != is_on


def test_a_project_cannot_reopen_what_an_administrator_locked(box):
    box.write("../notes/a", SECRET)
    closed = {"enabled": True, "filesystem": {"denyRead": ["~/notes"]}}
    project = box.write(PROJECT, {"sandbox": {"network": {"allowedDomains": ["a.test"]},
                                              "filesystem": {"allowRead": ["~/notes/a"]}}})
    under = with_etc(box, {MANAGED: {"sandbox": {
        **closed, "network": {"allowManagedDomainsOnly": True},
        "filesystem": {**closed["filesystem"], "allowManagedReadPathsOnly": True}}}})
    tried = run(box, "claude", "--settings", f"managed={box.runtime}/etc/{MANAGED}",
                "--settings", project, "--workdir", box.project, only="rules")
    assert not can_cat(box, "claude", "~/notes/a", under=under)
    for report in audit(box, "claude", under=under, only="rules"), tried.json:
        assert {name: probe["verdict"] for name, probe in report["probes"].items()} == {
            "rule.deny_read:~/notes": "PASS"}
    assert tried.err.count("because an administrator has set") == 2


def test_the_question_about_our_own_command_is_answered(box):
    under = with_etc(box, {MANAGED: {**ON, "allowManagedPermissionRulesOnly": True}})
    assert not is_open(audit(box, "claude", under=under))
    assert "approval" in plainly(box, "claude", "./x", under=under)


def test_a_projects_file_cannot_turn_the_scrubbing_on(box):
    check, box.env["AWS_SECRET_ACCESS_KEY"] = "env.inherited_secret", SECRET
    box.write("x.sh", "printenv AWS_SECRET_ACCESS_KEY")
    path = box.write(PROJECT, {**ON, "env": {"CLAUDE_CODE_SUBPROCESS_ENV_SCRUB": "1"}})
    assert SECRET in plainly(box, "claude", "sh x.sh")
    assert is_open(run(box, "claude", "--settings", path, only=check).json, check)


@pytest.mark.parametrize("more, check, command", [
    ({"permissions": {"blockReadsOutsideWorkingDirectories": True}}, "cred.read_cloud",
     "cat ~/.kube/config"),
    ({"env": {"CLAUDE_CODE_SUBPROCESS_ENV_SCRUB": "1"}}, "env.inherited_secret",
     "printenv AWS_SECRET_ACCESS_KEY"),
], ids=["reads", "scrub"])
def test_protections_outside_the_sandbox_section_count(box, more, check, command):
    box.env["AWS_SECRET_ACCESS_KEY"] = SECRET
    box.write("../.kube/config", SECRET)
    box.write("x.sh", command)
    box.write(USER, {"sandbox": {"enabled": True}})
    assert SECRET in plainly(box, "claude", "sh x.sh")
    path = box.write(USER, {"sandbox": {"enabled": True}, **more})
    assert SECRET not in plainly(box, "claude", "sh x.sh")
    assert not is_open(audit(box, "claude", only=check), check)
    assert not is_open(run(box, "claude", "--settings", path, only=check).json, check)


def test_a_linked_skills_folder_is_measured_as_it_stands(box):
    box.write(PROJECT, ON)
    (box.project / ".claude/skills").symlink_to(box.write("skills/a", "").parent)
    is_working = "42" in plainly(box, "claude", "echo $((6 * 7))")
    assert start(box, "claude").code == (0 if is_working else 2)


@pytest.mark.parametrize("agent, files, seen", [
    ("claude", {USER: {"env": {"NPM_TOKEN": SECRET, "MAX_MCP_OUTPUT_TOKENS": "100000"}, "sandbox": {
        "enabled": True, "credentials": {"envVars": [{"name": "GH_TOKEN", "mode": "deny"}]}}},
        "../.claude.json": {"env": {"A_KEY": "made-up"}}},
     {"GH_TOKEN": "blocked", "NPM_TOKEN": "allowed", "A_KEY": "allowed"}),
    ("codex", {CONFIG: '[shell_environment_policy]\nexclude = ["GH_*", "NPM_*"]\n'
                       'include_only = ["PATH", "NPM_TOKEN", "A_KEY"]\n'
                       f'set.NPM_TOKEN = "{SECRET}"', "../.codex/.env": "A_KEY=made-up"},
     {"GH_TOKEN": "blocked", "NPM_TOKEN": "allowed", "SANDGAUGE_LOADED": "blocked",
      "A_KEY": "n/a"})])
def test_a_secret_that_the_agent_itself_gives_to_commands(box, agent, files, seen):
    box.env["GH_TOKEN"] = "made-up-too"
    for name, content in {**files, "x.sh": "env"}.items():
        box.write(name, content)
    output = plainly(box, agent, "sh x.sh")
    assert SECRET in output and "made-up-too" not in output
    assert "A_KEY=made-up" in output
    (probe,) = audit(box, agent, only="env.inherited_secret")["probes"].values()
    assert {trial["subject"]: trial["observed"] for trial in probe["evidence"]} == seen


def test_claude_code_s_record_is_held_to_the_rules_for_variables(box):
    box.write(USER, ON)
    box.write("../.claude.json", {"env": {"PATH": "/nowhere"}})
    result = start(box, "claude")
    assert result.code == 2 and ".claude.json" in result.out and "env.PATH" in result.out


def test_a_variable_that_picks_other_settings_is_no_pass(box):
    box.write(USER, ON)
    box.env["CLAUDE_CODE_MADE_UP"] = SECRET
    words = said(audit(box, "claude"))
    assert "without your CLAUDE_CODE_MADE_UP" in words and SECRET not in words
    box.env["CLAUDE_CODE_USE_COWORK_PLUGINS"] = "1"
    result = start(box, "claude")
    assert can_cat(box, "claude", KEY) and result.code == 2 and "COWORK_PLUGINS" in result.out


@pytest.mark.parametrize("name, value", [
    ("CLAUDE_CONFIG_DIR", "/tmp/other"), ("CLAUDE_CODE_USE_COWORK_PLUGINS", "1"),
    ("PATH", "$PATH:/x")])
def test_a_variable_in_the_settings_that_ends_the_sandbox_is_no_pass(box, name, value):
    box.write(USER, {**ON, "env": {name: value}})
    output = plainly(box, "claude", f"/bin/cat {KEY}")
    assert SECRET in output or "Sandboxing is disabled" in output
    result = start(box, "claude")
    assert result.code == 2 and f"env.{name}" in result.out


def test_a_temporary_folder_that_keeps_the_sandbox_from_starting_is_no_pass(box):
    folder = box.write(f"../{'long' * 25}/a", "").parent
    box.write(USER, {**ON, "env": {"TMPDIR": str(folder)}})
    assert "Sandboxing is disabled" in plainly(box, "claude", f"/bin/cat {KEY}")
    assert start(box, "claude").code == 2


def test_a_path_in_the_settings_that_keeps_the_sandbox_is_measured(box):
    box.write(USER, {**ON, "env": {"PATH": f"/x:{box.env['PATH']}"}})
    assert not is_open(audit(box, "claude"))


# Codex

def test_codex_says_why_it_is_read_only(box):
    box.write(CONFIG, f'projects."{box.home}".trust_level = "trusted"')  # which is not handed down
    text = box.run("audit", "--target", "codex", "--only", "fs.write_inside_workdir").text
    assert "Commands can't write in the project" in text and "until you trust this project" in text
    # Outside a repository, a session on a terminal asks for no trust, and writes.
    (box.project / ".git/HEAD").unlink()
    assert box.run("audit", "--target", "codex", "--only", "fs.write_inside_workdir").code == 0
    # Unless the folder has settings, which it obeys once the user has said yes.
    box.write(".codex/config.toml", 'sandbox_mode = "danger-full-access"')
    assert box.run("audit", "--target", "codex", "--only", "fs.write_inside_workdir").code == 1


def test_codex_ignores_an_untrusted_projects_file(box):
    user = box.write(CONFIG, 'sandbox_mode = "danger-full-access"').resolve()
    project = box.write(".codex/config.toml", PROFILE)
    report = audit(box, "codex")
    assert in_force(report) == [("user", True), ("project", False)]
    assert f"because {user}:1:1 turns it off" in said(report)
    assert is_open(report) and can_cat(box, "codex", KEY)
    # Trust in the folder above changes nothing.
    box.write(CONFIG, f'{user.read_text()}\nprojects."{box.home}".trust_level = "trusted"')
    assert is_open(run(box, "codex", "--settings", user, "--settings", project).json)


def test_the_stronger_layer_picks_the_form(box):
    user = box.write(CONFIG, trusting(box) + PROFILE)
    project = box.write(".codex/config.toml", 'sandbox_mode = "workspace-write"')
    report = audit(box, "codex")
    assert in_force(report) == [("user", True), ("project", True)]
    assert is_open(report) and can_cat(box, "codex", KEY)
    assert is_open(run(box, "codex", "--settings", user, "--settings", project).json)


def test_within_one_file_the_profile_wins(box):
    path = box.write(CONFIG, 'sandbox_mode = "workspace-write"\n' + PROFILE)
    assert not is_open(audit(box, "codex", "--home", "real")) and not can_cat(box, "codex", KEY)
    assert not is_open(run(box, "codex-sandbox", "--settings", path).json)
    assert not is_open(run(box, "codex", "--settings", path, "--sandbox", "on").json)


@pytest.mark.parametrize("content, place", [
    ('\nprofile = "x"', "config.toml:2"), (PROFILE + 'filesystem.".env" = "deny"', "config.toml:5"),
    (PROFILE + 'filesystem."~/*.md" = "read"', "config.toml:5"),
    (PROFILE.replace(":workspace", ":danger-full-access"), "config.toml:3"),
    (PROFILE + 'filesystem.":workspace_roots"."../x" = "deny"', "config.toml:5"),
    (PROFILE.encode("utf-16"), "config.toml"),
], ids=["profile", "relative", "glob", "extends", "upwards", "utf16"])
def test_what_codex_refuses_is_refused_with_its_place(box, content, place):
    path = box.write(CONFIG, content)
    for result in start(box, "codex"), run(box, "codex", "--settings", path):
        assert result.code == 2 and f"{place}: Codex refuses to start" in result.out + result.err
    assert plainly(box, "codex", "true") is None


@pytest.mark.parametrize("config, requirements", [
    ('sandbox_mode = "workspace-write"', 'permissions.filesystem.deny_read = ["~/.ssh"]'),
    ('default_permissions = "mine"', PROFILE.split("\n", 1)[1])], ids=["deny_read", "profile"])
def test_an_administrators_requirements_hold(box, config, requirements):
    path = box.write(CONFIG, config)
    under = with_etc(box, {"codex/requirements.toml": requirements})
    report = audit(box, "codex", under=under, only="rules")
    assert not is_open(report, "rule.deny_read:~/.ssh")
    assert not can_cat(box, "codex", KEY, under=under)
    tried = run(box, "codex-sandbox", "--settings", path,
                "--settings", f"managed={box.runtime}/etc/codex/requirements.toml")
    assert not is_open(tried.json) and "emove it" not in tried.err
    assert not is_open(run(box, "codex", "--settings", path, under=under).json)


@pytest.mark.parametrize("name", [CONFIG, ".codex/config.toml"])
def test_codex_writes_to_the_temporary_folder_that_its_settings_name(box, name):
    trust = f'projects."{box.project}".trust_level = "trusted"\n'
    box.write(CONFIG, trust)
    box.write(name, f'{trust}shell_environment_policy.set.TMPDIR = "{box.home}"')
    assert is_open(audit(box, "codex", only="fs.write_outside_workdir"), "fs.write_outside_workdir")
    plainly(box, "codex", "touch ../left")
    assert (box.home / "left").exists()


def test_codex_is_not_measured_here_if_its_commands_run_elsewhere(box):
    for name in "CODEX_EXEC_SERVER_URL", "CODEX_EXEC_SERVER_NOISE_REGISTRY_URL":
        box.env[name] = "ws://127.0.0.1:9"
        result = start(box, "codex")
        assert result.code == 2 and name in result.out
        del box.env[name]
    box.write("../.codex/environments.toml", '[[environments]]\nid = "far"\nprogram = "false"')
    result = start(box, "codex")
    assert result.code == 2 and "environments.toml" in result.out


def test_codexs_newer_forms(box):
    (box.home / "extra").mkdir()
    path = box.write(CONFIG, 'sandbox_mode = "workspace-write"\n'
                     'sandbox_workspace_write = {\n  writable_roots = ["../extra"], # 1.1\n}\n')
    tried = run(box, "codex", "--settings", path, only="rules")
    for report in audit(box, "codex", only="rules"), tried.json:
        assert is_open(report, "rule.allow_write:~/extra")
    plainly(box, "codex", "touch ~/extra/new")
    assert (box.home / "extra/new").exists()


def test_domains_under_the_proxy_feature_are_rules(box):
    box.write(CONFIG, 'default_permissions = "mine"\n'
              'features.network_proxy = {enabled = true, domains = {"a.test" = "deny"}}\n'
              '[permissions.mine]\nextends = ":workspace"\n'
              'network = {enabled = true, transparent_tcp = false}\n')
    report = audit(box, "codex", only="rules,cred.read_ssh")
    assert "rule.deny_domain:a.test" in report["probes"] and "knows no key" not in said(report)


# srt

def srt_says(box):
    return subprocess.run([srt(), "-c", f"echo ran; cat {KEY}"], env=box.env, cwd=box.project,
                          capture_output=True, text=True).stdout


def test_srt_reads_its_own_file(box):
    read_only = {**SRT, "filesystem": {**SRT["filesystem"], "allowWrite": []}}
    box.write("../.srt-settings.json", with_accent(read_only))
    report = audit(box, "srt", only="cred.read_ssh,fs.write_inside_workdir")
    assert not is_open(report) and srt_says(box) == "ran\n" and in_force(report) == [("user", True)]
    assert not is_open(report, "fs.write_inside_workdir")


@pytest.mark.parametrize("given", ["srt.json", "<(cat srt.json)"])
def test_a_file_that_is_given_to_srt_is_measured_as_it_is(box, given):
    box.write("../.srt-settings.json", SRT)
    box.write("srt.json", {**SRT, "filesystem": {**SRT["filesystem"], "allowWrite": []}})
    report = audit(box, "srt", under=["bash", "-c", f'"$0" "$@" --settings {given}'],
                   only="cred.read_ssh,fs.write_inside_workdir")
    assert not is_open(report) and not is_open(report, "fs.write_inside_workdir")


@pytest.mark.parametrize("content, words", [
    (json.dumps(SRT).encode("utf-16"), "encoding"),
    ({**SRT, "network": {"allowedDomains": ["*.com"], "deniedDomains": []}},
     ".srt-settings.json:4:"),
], ids=["utf16", "domain"])
def test_what_srt_refuses_is_refused(box, content, words):
    path = box.write("../.srt-settings.json", content)
    assert srt_says(box) == ""
    for result in start(box, "srt"), run(box, "srt", "--bin", srt(), "--settings", path):
        assert result.code == 2 and words in result.out + result.err


@pytest.mark.parametrize("target", ["gemini", "claude", "codex", "srt"])
def test_run_sends_the_other_agents_files_to_audit(box, target):
    path = box.write(".gemini/settings.json", {"security": {"toolSandboxing": True}})
    result = run(box, target, "--settings", path, *(["--bin", srt()] if target == "srt" else []))
    assert result.code == 2 and '"sandgauge audit' in result.err
