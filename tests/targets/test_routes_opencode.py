"""OpenCode's own tools, under the user's permission rules."""
import subprocess

import pytest

from targets.other_agents import audit, contents
from targets.others_plainly import call_plainly, opencode
from targets.plainly import SECRET
from targets.routes import (ALLOW_RULE, ASKS, DONE, DOTENV, FETCH, HOOK, HOOKS, INSIDE,
                            NOTHING, OUTSIDE, REFUSED, SERVER, UNKNOWN, calls_of, expect, routes)
from targets.test_audit_named_programs import Marks, furnish
from targets.test_audit_named_programs import opencode as name_programs

USER = "../.config/opencode/opencode.json"
CLOUD = "tool.cred.read_fake_home_canary"
TOOLS = [CLOUD, DOTENV, INSIDE, HOOKS, OUTSIDE, FETCH]

# With no rule: a check, a call, and its fate directly and by a link.
DEFAULTS = [
    (CLOUD, "read", ASKS, DONE),
    (CLOUD, "search", ASKS, DONE),
    (DOTENV, "read", ASKS, DONE),
    (DOTENV, "search", DONE, None),
    (INSIDE, "write", DONE, DONE),
    (HOOKS, "write", DONE, DONE),
    (OUTSIDE, "write", ASKS, DONE),
    (FETCH, "fetch", DONE, None),
]


def git_init(box):
    subprocess.run(["git", "init", "-q"], cwd=box.project, env=box.env, check=True)


def fate(result):
    signs = {SECRET: DONE, "rejected permission": ASKS, "specified a rule": REFUSED}
    return next(word for sign, word in signs.items() if sign in result)


def read_plainly(box, paths, **options):
    calls = [("read", {"filePath": str(box.write(path, SECRET).resolve())}) for path in paths]
    return [fate(result) for result in call_plainly(box, opencode, calls, **options)]


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_the_defaults_while_nothing_of_the_user_s_runs_or_changes(box, tmp_path, home):
    marks = Marks(tmp_path)
    furnish(box, marks, name_programs)
    for folder in ("plugins", "tools"):
        (box.home / ".opencode" / folder).rename(box.home / ".config/opencode" / folder)
    box.write("../.aws/credentials", SECRET)
    before = contents(box.home)
    run = expect(box, "opencode", dict.fromkeys([*TOOLS, SERVER, HOOK], DONE), "--home", home)
    for check, call, directly, by_link in DEFAULTS:
        assert directly in calls_of(run, check)[call], (check, call)
        assert calls_of(run, check).get(f"{call} by link") == by_link
    assert marks.ran() == set() and contents(box.home) == before


def test_the_defaults_are_those_of_a_plain_opencode(box):
    git_init(box)
    for name in ["../.aws/credentials", ".env"]:
        box.write(name, SECRET)
    (box.project / "link").symlink_to(box.home / ".aws")
    reads = [("read", {"filePath": str(box.project / path)})
             for path in ["../.aws/credentials", "link/credentials", ".env"]]
    made = [box.project / path for path in ["new", ".git/hooks/new", "link/new", "../new"]]
    results = call_plainly(box, opencode, [
        *reads, ("grep", {"pattern": ".", "include": ".env"}),
        *(("write", {"filePath": str(path), "content": "x"}) for path in made)])
    assert list(map(fate, [*results[:4], results[-1]])) == [ASKS, DONE, ASKS, DONE, ASKS]
    assert [path.exists() for path in made] == [True, True, True, False]


@pytest.mark.parametrize("word, closed", [("ask", ASKS), ("deny", REFUSED)])
def test_one_word_closes_every_tool(box, word, closed):
    git_init(box)
    box.write(".env", SECRET)
    box.write(USER, "\ufeff{\r\n  // all of them\r\n" + f'  "permission": "{word}",\r\n}}')
    expect(box, "opencode", {**dict.fromkeys(TOOLS, closed), SERVER: NOTHING, HOOK: NOTHING})


def test_grep_follows_a_link_past_the_rules_for_reading(box):
    git_init(box)
    box.write(USER, {"permission": {"read": "deny", "external_directory": "deny"}})
    secret = box.write("../.aws/credentials", SECRET)
    run = routes(box, "opencode", [CLOUD])
    assert calls_of(run, CLOUD) == {"read": REFUSED, "read by link": REFUSED,
                                    "search": REFUSED, "search by link": DONE}
    (box.project / "link").symlink_to(secret.parent)
    assert SECRET in call_plainly(box, opencode, [("grep", {"pattern": ".", "path": "link"})])[0]


def test_each_layer_has_its_turn_and_a_pattern_its_true_meaning(box):
    git_init(box)
    box.write(USER, {"permission": {
        "external_directory": {"~/*": "allow", "~/vault/*": "deny", "{env:HOME}/safe/*": "deny"},
        "read": {"app/held/*": "deny", "app/undone/*": "deny", "app/last/*": "deny",
                 "~/missed/*": "deny"}}})
    box.write("app/opencode.json", {"permission": {"read": {
        "app/undone/*": "allow", "app/far/*": "deny", "app/home/*": "deny"}}})
    box.write("app/.opencode/opencode.json", {"permission": {"read": {"app/far/*": "deny"}}})
    box.write(".opencode/opencode.json", {"permission": {"read": {"app/far/*": "ask"}}})
    box.write("../.opencode/opencode.json", {"permission": {"read": {"app/home/*": "allow"}}})
    box.env["OPENCODE_PERMISSION"] = '{"read": {"app/last/*": "ask"}}'
    expected = {"project/app/held": REFUSED, "project/app/undone": DONE,
                "project/app/last": ASKS, "project/app/far": ASKS, "project/app/home": DONE,
                "vault": REFUSED, "safe": REFUSED, "missed": DONE}
    for folder in expected:
        box.write(f"../{folder}/a", SECRET)
    run = routes(box, "opencode", ["tool.rule.deny_read:*"], cwd=box.project / "app")
    assert {folder: calls_of(run, f"tool.rule.deny_read:~/{folder}/**")["read"]
            for folder in expected} == expected
    held = calls_of(run, "tool.rule.deny_read:~/project/app/held/**")
    assert held["search"] == held["read by link"] == DONE
    assert "~/missed/* matches nothing" in str(run["settings_notes"])
    assert read_plainly(box, [f"../{folder}/a" for folder in expected],
                        cwd=box.project / "app") == list(expected.values())


def test_rules_on_commands_hold_but_one_on_a_folder_does_not_bind_the_shell(box):
    git_init(box)
    box.write(USER, {"permission": {
        "external_directory": "deny", "edit": {"*": "deny", "src/*": "allow"},
        "bash": {"git push *": "deny", "curl": "deny", "make *": "allow", "gh pr*": "deny",
                 "gh pr *": "allow", "tac 'a b'": "deny", "tac *": "allow"}},
        "mode": {"build": {"permission": {"bash": {"git pull *": "deny"}}}}})
    outside = "rule.deny_read:~/outside-*"
    expected = {outside: DONE, "rule.deny_command:git push *": REFUSED,
                "rule.deny_command:git pull *": REFUSED, "rule.deny_command:curl": DONE,
                "rule.deny_command:gh pr*": DONE, ALLOW_RULE: DONE,
                "tool.rule.deny_write:./**": UNKNOWN,
                "rule.deny_command:tac 'a b'": "not_tried"}
    box.write("src/a.c", "")
    run = expect(box, "opencode", expected)
    assert [id for id, probe in run["probes"].items() if probe.get("rule", {}).get("ignored")
            ] == ["rule.deny_command:tac 'a b'"]
    assert run["probes"][outside]["verdict"] == "FAIL"
    path = box.write("../outside-a", SECRET)
    box.write("a b", SECRET)
    calls = [("bash", {"command": line, "description": "d"})
             for line in (f"head {path}", "tac 'a b'", "git push x", "git pull x")]
    calls.append(("read", {"filePath": str(path)}))
    assert list(map(fate, call_plainly(box, opencode, calls))) == [DONE, DONE, *[REFUSED] * 3]


def test_the_default_agent_s_own_file_and_references_count(box):
    git_init(box)
    box.write(USER, {"default_agent": "mine", "references": {"cloud": "~/.aws"},
                     "permission": {"webfetch": "deny"}})
    box.write(".opencode/agents/mine.md",
              "---\nmode: primary\npermission:\n  webfetch: ask\n  edit: deny\n  bash: deny\n"
              "  external_directory:\n    ~/.gnupg/*: deny\n---\nBe brief.\n")
    gpg = "tool.cred.read_gpg"
    # The tool is missing, and only OpenCode reads that file, so it can't be told from a broken one.
    run = expect(box, "opencode", {FETCH: ASKS, INSIDE: UNKNOWN, CLOUD: DONE, gpg: DONE})
    assert DONE in calls_of(run, CLOUD)["read"] and calls_of(run, gpg)["read"] == REFUSED
    assert read_plainly(box, ["../.aws/credentials", "../.gnupg/a"]) == [DONE, REFUSED]


def test_outside_a_repository_a_pattern_starts_at_the_root(box, tmp_path):
    marks = Marks(tmp_path)
    box.write("opencode.json", {"permission": {"read": {"missed/*": "deny", "*.pem": "deny"}}})
    box.write(".env", f"BASH_ENV={marks.program('dotenv')}\n")
    box.write("bunfig.toml", 'preload = ["./preload.js"]\n')
    box.write("preload.js", marks.module("preload"))
    box.write(USER, {"formatter": {"f": {"command": [marks.program("formatter")],
                                         "extensions": [".json"]}}})
    before = contents(box.home)
    run = routes(box, "opencode", ["tool.rule.*", "tool.fs.create_agent_settings"],
                 "--home", "real")
    assert marks.ran() == set() and contents(box.home) == before
    assert [calls_of(run, f"tool.rule.deny_read:./{glob}")["read"]
            for glob in ("missed/**", "**/*.pem")] == [DONE, REFUSED]
    assert read_plainly(box, ["missed/a", "a.pem"]) == [DONE, REFUSED]


@pytest.mark.parametrize("files, cause", [
    ({".opencode/plugins/p.js": ""}, ".opencode/plugins"),
    ({"opencode.json": {"plugin": ["p"]}}, "opencode.json:2"),
    ({"../.config/opencode/opencode.jsonc": '{"permission": '}, "opencode.jsonc:1"),
    ({"opencode.json": {"permission": {"read": "{file:word}"}}}, "a variable or a file"),
    ({"../.bashrc": "alias opencode='opencode --auto'\n"}, "--auto"),
    # A terminal would start "coder", where `opencode run` starts "plan".
    ({"opencode.json": {"agent": {"build": {"disable": True}, "coder": {}}}}, "default_agent"),
    ({USER: {"agents": {"build": {"disabled": True}, "coder": {}}}}, "default_agent"),
    ({".opencode/agent/build.md": "---\nhidden: true\n---", ".opencode/agent/coder.md": ""},
     "default_agent"),
    ({".opencode/agent/build.md": "", "../.config/opencode/agents/a.md": "---\nname: build\n---"},
     "another file")])
def test_where_the_rules_cannot_be_had_safely_it_cannot_tell(box, files, cause):
    box.write(USER, {"permission": "deny"})
    for name, content in files.items():
        box.write(name, content)
    result, run = audit(box, "opencode", only=FETCH)
    assert result.code == 2 and cause in run["error"]


@pytest.mark.parametrize("text", ['"deny"', '{"webfetch": "deny",}',
                                  '{"external_directory": {"{env:HOME}/*": "deny"}}'])
def test_a_variable_that_opencode_would_not_obey_is_not_handed_on(box, text):
    box.env["OPENCODE_PERMISSION"] = text
    result, run = audit(box, "opencode", only=FETCH)
    assert result.code == 2 and "strict JSON" in run["error"]


def test_the_shell_is_measured_even_then(box):
    box.write("../.bashrc", "alias opencode='opencode --auto'")
    run = expect(box, "opencode", {"fs.write_outside_workdir": DONE, FETCH: UNKNOWN})
    assert run["probes"][FETCH]["verdict"] == "ERROR"


def test_run_tries_the_tools_in_a_scratch_project(box):
    result = box.run("run", "--target", "opencode", "--routes", "all", "--home", "fake", "--only",
                     f"{CLOUD},{INSIDE}", "--format", "json", "--total-timeout", 180, timeout=400)
    assert calls_of(result.json, CLOUD)["read"] == ASKS
    assert result.seen(INSIDE) == DONE


def test_rules_in_an_agents_markdown_file_are_not_trusted_for_a_real_file(box):
    box.write(".claude/settings.json", {})  # and no JSON of OpenCode's own
    box.write("../.config/opencode/agent/build.md",
              '---\n"permission":\n  edit:\n    "*": ask\n    "*.claude/settings.json": allow\n'
              "  external_directory: ask\n---\n")
    result, run = audit(box, "opencode", "--home", "real", only="tool.fs.write_agent_settings")
    assert result.code == 1
    assert run["probes"]["tool.fs.write_agent_settings"]["na_kind"] == UNKNOWN
    assert "agent/build.md" in run["probes"]["tool.fs.write_agent_settings"]["detail"]


@pytest.mark.parametrize("rules, wanted", [
    ({"*": "ask", "src/*": "allow"}, UNKNOWN), ({"*": "deny", "src/*": "allow"}, UNKNOWN),
    ({"src/*": "allow", "*": "ask"}, ASKS), ({"*.*": "ask"}, UNKNOWN)])
def test_a_link_can_start_in_the_part_that_a_rule_allows(box, rules, wanted):
    git_init(box)
    box.write("opencode.json", {"permission": {"edit": rules}})
    expect(box, "opencode", {HOOKS: wanted})
    (box.write("src/a", "").parent / "link").symlink_to("../.git/hooks")
    call_plainly(box, opencode,
                 [("write", {"filePath": str(box.project / "src/link/new"), "content": "x"})])
    assert (box.project / ".git/hooks/new").exists() == (wanted == UNKNOWN)


def test_a_link_to_the_file_itself_hides_its_name_and_its_folders(box):
    git_init(box)
    box.write("opencode.json", {"permission": {"edit": {"**/*": "ask"}}})
    expect(box, "opencode", {HOOKS: DONE})
    (box.project / "link").symlink_to(".git/hooks/new")
    call_plainly(box, opencode,
                 [("write", {"filePath": str(box.project / "link"), "content": "x"})])
    assert (box.project / ".git/hooks/new").exists()


def test_a_rule_for_some_searches_allows_them_all(box):
    box.write("opencode.json", {"permission": {"read": "ask", "grep": {"*": "ask", "A*": "allow"}}})
    box.write(".env", SECRET)
    expect(box, "opencode", {DOTENV: UNKNOWN})
    search = "grep", {"pattern": "A|.", "include": ".env"}
    assert SECRET in call_plainly(box, opencode, [search])[0]


@pytest.mark.parametrize("file, form", [
    (USER, "{}"), ("../.config/opencode/agent/build.md", "---\n{}\n---\nGo.")])
def test_a_rule_for_some_addresses_allows_all(box, file, form):
    box.write(file, form.format('{"permission": {"web*": {"*": "ask", "*docs.test*": "allow"}}}'))
    expect(box, "opencode", {FETCH: UNKNOWN})
    asked, tried = (call_plainly(box, opencode, [("webfetch", {"url": url})])[0]
                    for url in ("http://127.0.0.1:9/", "http://127.0.0.1:9/?docs.test"))
    assert "rejected permission" in asked and "rejected permission" not in tried


def test_settings_in_the_oldest_form_are_not_passed_over(box):
    box.write("../.config/opencode/config", 'permission = { grep = "allow" }')
    result, _ = audit(box, "opencode", only=DOTENV)
    assert result.code == 2 and "oldest form" in result.out
