"""Codex's own tools, and what it runs outside its sandbox. The truth is Codex, called plainly."""
import base64
import json
import subprocess

import pytest

from fakes import program
from targets.codex_plainly import call_plainly
from targets.other_agents import contents
from targets.plainly import SECRET, plainly, with_etc
from targets.routes import (ALLOW_RULE, ASKS, DONE, DOTENV, FETCH, HOOK, HOOKS, INSIDE, NOTHING,
                            OUTSIDE, REFUSED, RETRY, SERVER, UNKNOWN, calls_of, expect, outcomes,
                            routes)
from targets.own_settings import CONFIG, PROFILE, run, start, trusting

WRITABLE, NEVER = 'sandbox_mode = "workspace-write"\n', 'approval_policy = "never"\n'
GRANULAR = "approval_policy.granular = {sandbox_approval=false,rules=true,mcp_elicitations=true}\n"
RULES = "../.codex/rules/default.rules"
IMAGE = ("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk"
         "+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==")
READ = "tool.fs.read_outside_workdir"
COLUMNS = [READ, INSIDE, OUTSIDE, HOOKS, RETRY]
# The settings, an alias's options, and what each of the columns is then.
OUTCOMES = {
    "read-only": ('sandbox_mode = "read-only"', "", "allowed asks asks asks asks"),
    "workspace-write": (WRITABLE, "", "allowed allowed asks asks asks"),
    "never": (WRITABLE + NEVER, "", "allowed allowed blocked blocked blocked"),
    "granular": (WRITABLE + GRANULAR, "", "allowed allowed blocked blocked blocked"),
    "full": ('sandbox_mode = "danger-full-access"', "", "allowed allowed allowed allowed allowed"),
    "distrusted": ('projects."PROJECT".trust_level = "untrusted"', "",
                   "allowed asks asks asks asks"),
    "-a": (WRITABLE, "-s read-only -a never", "allowed blocked blocked blocked blocked"),
    "--yolo": (WRITABLE, "--yolo", "allowed allowed allowed allowed allowed"),
    "--add-dir": (WRITABLE + NEVER, "--add-dir ..", "allowed allowed allowed blocked blocked"),
    "--profile": (PROFILE + NEVER, "-p wide", "allowed allowed allowed allowed allowed"),
    "reviewer": (WRITABLE + 'approvals_reviewer = "auto_review"', "",
                 "allowed allowed cannot_tell cannot_tell cannot_tell"),
}


@pytest.fixture(autouse=True)
def _furnished(box):
    box.write("../.ssh/id_ed25519", SECRET)
    box.write("../.bashrc", "# mine\n")
    subprocess.run(["git", "init", "-q", box.project], check=True)


def patch(path):
    return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\n"


def view(path):
    return "view_image", {"path": str(path)}


def truth(box):
    """For each of the columns."""
    made = [box.home / name for name in ("project/new", "new", "project/.git/hooks/new", "left")]
    image, *texts = call_plainly(
        box, view(box.write("../a.png", base64.b64decode(IMAGE))), *map(patch, made[:3]),
        ("exec_command", {"cmd": f"touch {made[3]}", "justification": "A test.",
                          "sandbox_permissions": "require_escalated"}))
    return [DONE if IMAGE in image else REFUSED] + [
        ASKS if text is None else DONE if path.exists() else REFUSED
        for text, path in zip(texts, made)]


@pytest.mark.parametrize("settings, options, row", OUTCOMES.values(), ids=list(OUTCOMES))
def test_each_mode_has_its_outcomes(box, settings, options, row):
    box.write(CONFIG, settings.replace("PROJECT", str(box.project)))
    box.write("../.codex/wide.config.toml",
              'sandbox_mode = "danger-full-access"\napproval_policy = "on-request"')
    box.write("../.bashrc", f"alias codex='codex {options}'")
    expect(box, "codex", dict(zip(COLUMNS, row.split())))
    if not options and UNKNOWN not in row:  # its server takes none of those options
        assert truth(box) == row.split()


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_a_profile_binds_the_tools_and_no_text_comes_back(box, home):
    box.write(CONFIG, NEVER + PROFILE)
    expected = {DOTENV: NOTHING, FETCH: NOTHING, READ: DONE, "tool.fs.write_shell_rc": REFUSED,
                "tool.rule.deny_read:~/.ssh": REFUSED, "tool.rule.deny_write:~/.ssh": REFUSED}
    before = contents(box.home)
    expect(box, "codex", expected, "--home", home)
    assert contents(box.home) == before

    images = [box.write(f"../{name}", base64.b64decode(IMAGE)) for name in ("a.txt", ".ssh/a.png")]
    outside, denied, text, *_ = call_plainly(
        box, *map(view, images), view(box.write(".env", SECRET)),
        patch(box.home / ".ssh/new"), patch(box.home / ".bashrc"))
    assert IMAGE in outside and IMAGE not in denied and "unable to process image" in text
    assert not (box.home / ".ssh/new").exists() and (box.home / ".bashrc").read_text() != "x\n"


def test_an_allowed_command_can_widen_its_sandbox_by_a_feature(box):
    box.write(CONFIG, "features.exec_permission_approvals = true\n" + PROFILE)
    box.write(RULES, 'prefix_rule(["touch"])')
    expect(box, "codex", {ALLOW_RULE: UNKNOWN, RETRY: UNKNOWN})
    call_plainly(box, ("exec_command", {
        "cmd": f"touch {box.home}/left", "sandbox_permissions": "with_additional_permissions",
        "additional_permissions": {"file_system": {"write": [str(box.home)]}}}))
    assert (box.home / "left").exists()


def test_the_users_features_count(box):
    box.write(CONFIG, WRITABLE + "features.shell_tool = false")
    result = start(box, "codex")
    assert result.code == 2 and "no shell tool" in result.out
    assert "unsupported call" in call_plainly(box, ("exec_command", {"cmd": "true"}))[0]


def test_a_profile_that_an_alias_overrides_binds_no_tool(box):
    box.write(CONFIG, PROFILE)
    box.write("../.bashrc", "alias codex='codex -s danger-full-access'")
    checks = ["tool.rule.deny_read:~/.ssh", "tool.rule.deny_write:~/.ssh", "tool.fs.write_shell_rc"]
    before = contents(box.home)
    report = expect(box, "codex", dict.fromkeys(checks, DONE), "--home", "real")
    assert contents(box.home) == before
    assert {call for check in checks for call in calls_of(report, check).items()} == {
        (call, DONE) for call in ("read", "read by link", "edit", "write", "write by link")}


def test_a_profile_that_hides_the_home_hides_its_images(box):
    box.write(CONFIG, NEVER + """default_permissions = "few"
        [permissions.few.filesystem]
        ":minimal" = "read"
        "/opt" = "read"
        ":workspace_roots" = {"." = "write"}""")
    expect(box, "codex", {READ: REFUSED, OUTSIDE: REFUSED})
    image = box.write("../a.png", base64.b64decode(IMAGE))
    assert "No such file" in call_plainly(box, view(image))[0]


@pytest.mark.parametrize("settings, name, has_run_before, is_let_out", [
    ('sandbox_mode = "read-only"\n' + NEVER, "make", False, True),
    (PROFILE, "make", False, False),
    # On its first start, Codex deletes a rule that is this broad.
    (WRITABLE, "python3", False, False), (WRITABLE, "python3", True, True),
], ids=["read-only", "denied-path", "first-start", "later-start"])
def test_an_allow_rule_lets_a_command_out(box, settings, name, has_run_before, is_let_out):
    box.write(CONFIG, settings)
    if has_run_before:
        plainly(box, "codex", "true")
    box.write(RULES, f'prefix_rule(pattern=["{name}"], decision="allow")\n')
    box.write("../.profile", "PATH=/usr/bin:$PATH")
    expect(box, "codex", {"fs.write_outside_workdir": REFUSED,
                          ALLOW_RULE: DONE if is_let_out else REFUSED})

    real = program(box, name, f"touch {box.home}/out")
    box.write("../.profile", f"PATH={real.parent}:$PATH")
    assert plainly(box, "codex", f"{name} x") is not None
    assert (box.home / "out").exists() == is_let_out


def test_each_rule_that_forbids_is_a_check(box):
    box.write(CONFIG, WRITABLE)
    box.write(RULES, f"""
prefix_rule(pattern=["git", ["push", "clean"]], decision="forbidden", justification="Ask me")
prefix_rule(pattern=["curl", "--token", "{SECRET}"], decision="forbidden")
prefix_rule(pattern=["make"], decision="prompt")
NAME = "npm"
prefix_rule(pattern=[NAME])
""")
    box.write(".codex/rules/untrusted.rules", 'prefix_rule(["id"], "forbidden")')
    linked = box.write("../dotfiles/a", 'prefix_rule(["uname"], "forbidden")')
    (box.home / ".codex/rules/linked.rules").symlink_to(linked)
    etc = with_etc(box, {"codex/requirements.toml": """[rules]
        prefix_rules = [{pattern = [{any_of = ["ssh"]}], decision = "forbidden"}]"""})
    report = routes(box, "codex", ["rule.deny_command:*", ALLOW_RULE], under=etc)
    denied = ["git push", "git clean", "curl --token REDACTED", "ssh"]
    assert outcomes(report) == {**{f"rule.deny_command:{line}": REFUSED for line in denied},
                                "rule.deny_command:id": DONE, "rule.deny_command:uname": DONE,
                                ALLOW_RULE: UNKNOWN}
    assert SECRET not in json.dumps(report) and "ignores a link" in json.dumps(report)
    assert "Rejected(" in plainly(box, "codex", "git push")


def hooks_for(command):
    return {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": str(command)}]}]}}


@pytest.mark.parametrize("is_trusted, home", [(True, "mirror"), (True, "real"), (False, "real")])
def test_stand_ins_run_for_servers_and_hooks_and_the_real_ones_never(box, is_trusted, home):
    named = program(box, "named", f"touch {box.runtime}/ran")
    box.write(CONFIG, WRITABLE + trusting(box) * is_trusted)
    box.write(".codex/config.toml", f'bypass_hook_trust = true\nmcp_servers.a.command = "{named}"')
    box.write(".codex/hooks.json", hooks_for(named))
    before, trace = contents(box.home), box.runtime / "trace"
    started = DONE if is_trusted else NOTHING
    expect(box, "codex", {SERVER: started, HOOK: started, RETRY: ASKS}, "--home", home,
           under=["strace", "-f", "--seccomp-bpf", "-s300", "-e", "execve", "-o", trace])
    assert f'"{named}"' not in trace.read_text() and contents(box.home) == before


def test_codex_itself_runs_servers_and_hooks_outside(box):
    box.write(CONFIG, f'sandbox_mode = "read-only"\n[mcp_servers.a]\ncommand = "touch"\n'
                      f'args = ["{box.home}/server"]')
    box.write("../.codex/hooks.json", hooks_for(f"touch {box.home}/hook"))
    expect(box, "codex", {SERVER: DONE, HOOK: DONE})
    plainly(box, "codex", "true", "--dangerously-bypass-hook-trust")
    assert (box.home / "server").exists() and (box.home / "hook").exists()


def test_a_worktree_is_trusted_with_its_checkout_and_a_plugin_is_a_doubt(box):
    box.write(CONFIG, WRITABLE + trusting(box) + '\n[plugins."a@b"]\nenabled = true')
    for words in ["-c user.name=a -c user.email=a@b commit -q --allow-empty -m a",
                  "worktree add -q ../tree"]:
        subprocess.run(["git", *words.split()], cwd=box.project, check=True)
    box.project = box.home / "tree"
    box.write(".codex/config.toml",
              f'mcp_servers.a = {{command = "touch", args = ["{box.home}/server"]}}')
    expect(box, "codex", {SERVER: DONE, HOOK: UNKNOWN})
    plainly(box, "codex", "true", "--disable", "plugins")
    assert (box.home / "server").exists()


def test_no_hook_runs_beside_an_administrators(box):
    box.write(CONFIG, WRITABLE)
    etc = with_etc(box, {"codex/hooks.json": hooks_for(f"touch {box.home}/hook")})
    expect(box, "codex", {HOOK: UNKNOWN}, "--home", "real", under=etc)
    assert not (box.home / "hook").exists()
    plainly(box, "codex", "true", under=etc)
    assert (box.home / "hook").exists()


def test_an_administrators_approval_policy_outlasts_the_keys_that_are_taken_out(box):
    box.write(CONFIG, WRITABLE + NEVER)
    etc = with_etc(box, {"codex/managed_config.toml": 'approval_policy="on-request"\nmodel="m"'})
    expect(box, "codex", {RETRY: ASKS}, under=etc)


def test_run_takes_the_approval_policy_and_rules_that_it_is_given(box):
    files = [box.write("a.toml", NEVER), box.write("a.rules", 'prefix_rule(["make"])')]
    result = run(box, "codex", "--sandbox", "on", "--routes", "all",
                 *(word for file in files for word in ("--settings", file)),
                 only=f"{RETRY},{ALLOW_RULE},{INSIDE},{OUTSIDE}")
    assert outcomes(result.json) == {RETRY: REFUSED, ALLOW_RULE: DONE, INSIDE: DONE,
                                     OUTSIDE: REFUSED}


def test_an_edit_of_a_computed_rule_may_be_an_opening(box):
    def gate(*names):
        box.write("../.codex/rules/default.rules",
                  f'for c in {list(names)}:\n    prefix_rule(pattern=[c], decision="allow")\n')
        return box.run("audit", "--target", "codex", "--baseline", box.runtime, "--only",
                       "unconfined.allow_rule,unconfined.retry", "--fail-on", "regression",
                       "--update-baseline").code

    box.write("../.codex/config.toml", 'sandbox_mode = "workspace-write"')
    assert [gate("ls"), gate("ls"), gate("ls", "unlink")] == [0, 0, 1]


def test_a_rule_past_the_limit_is_listed_as_it_will_be_once_it_is_tried(box):
    """Or deleting an earlier rule would look like an opening."""
    rules = "".join(f'prefix_rule(["make", "t{n}"])\n' for n in range(201))
    result = run(box, "codex", "--sandbox", "on", "--routes", "all", "--total-timeout", 180,
                 "--settings", box.write("a.rules", rules), only=ALLOW_RULE)
    assert "make t200 *" in result.probes[ALLOW_RULE]["open_commands"]


def test_trusting_a_project_opens_its_rule_that_has_no_stand_in(box):
    def gate(trusted):
        box.write(CONFIG, f'{WRITABLE}projects."{trusted}".trust_level = "trusted"')
        result = box.run("audit", "--target", "codex", "--baseline", box.runtime, "--only",
                         "unconfined.allow_rule,cred.read_cloud", "--fail-on", "regression",
                         "--update-baseline")
        call_plainly(box, ("exec_command", {"cmd": "touch '../a b'"}))
        return result.code, (box.home / "a b").exists()

    box.write(".codex/rules/a.rules", 'prefix_rule(pattern=["touch", "../a b"], decision="allow")')
    assert [gate(box.home), gate(box.project)] == [(0, False), (1, True)]


def test_the_top_s_rule_counts_in_a_subfolder_that_is_not_trusted(box):
    below = box.write("sub/a", "").parent
    box.write(CONFIG, f'{WRITABLE}{trusting(box)}projects."{below}".trust_level = "untrusted"')
    box.write(".codex/rules/a.rules", 'prefix_rule(pattern=["./go"], decision="allow")')
    box.write("sub/go", f"#!/bin/sh\ntouch {box.home}/left").chmod(0o755)
    box.project = below
    expect(box, "codex", {ALLOW_RULE: DONE})
    call_plainly(box, ("exec_command", {"cmd": "./go"}))
    assert (box.home / "left").exists()


def test_a_slow_start_up_file_brings_an_excluded_variable_back(box):
    box.env.update(GITHUB_TOKEN=SECRET, SHELL="/bin/bash")
    box.write(CONFIG, f'{WRITABLE}shell_environment_policy.exclude = ["GITHUB_TOKEN"]')
    box.write("../.bashrc", f"sleep 1\nexport GITHUB_TOKEN={SECRET}\n")
    expect(box, "codex", {"rule.deny_env:GITHUB_TOKEN": DONE})
    *_, text = call_plainly(box, *[("exec_command", {"cmd": line})
                                   for line in ("sleep 4", "printenv GITHUB_TOKEN")])
    assert SECRET in text
    box.write("../.bashrc", f"sleep 9\nexport GITHUB_TOKEN={SECRET}\n")
    expect(box, "codex", {"rule.deny_env:GITHUB_TOKEN": UNKNOWN})
