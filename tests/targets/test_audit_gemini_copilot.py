"""Which settings of Gemini CLI and Copilot CLI count, as the real agents have it."""
import json
import os

import pytest

from fakes import program
from targets.other_agents import WRITE, audit, contents, in_force, measured, observed
from targets.others_plainly import seated
from targets.plainly import SECRET, with_etc

ON, OFF = ({"security": {"toolSandboxing": value}} for value in (True, False))
HOOK = {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": "true"}]}]}}
DOTENV = "cred.read_dotenv"
# What the first start of Copilot CLI leaves.
DEVICE_ID = "../.cache/Microsoft/DeveloperTools/deviceid", "1d0c4e1c-20f0-4000-8000-000000000000"


def trust(box):
    box.write("../.gemini/trustedFolders.json", {str(box.project): "TRUST_FOLDER"})


def said(run, code):
    return f'"{code}"' in json.dumps(run)


def left_alone(box, agent, variables):
    """The agent with no settings of ours but the model. Only the mirror makes that harmless."""
    shim = program(box, "shim", f"""
        case "$*" in --version) exit ;; *" config "*) ;; *) {variables} ;; esac
        exec {agent} "$@" """)
    return "--home", "mirror", "--bin", shim


def test_a_trusted_project_turns_gemini_s_sandbox_off(box):
    trust(box)
    box.write("../.gemini/settings.json", ON)
    box.write(".gemini/settings.json", "// A comment\n" + json.dumps(OFF))
    run = measured(box, "gemini")
    assert observed(run) == {WRITE: "allowed"}
    assert in_force(run) == {"user": None, "project": True}
    assert said(run, "sandbox_key_not_true") and "settings.json:2" in json.dumps(run)


def test_an_untrusted_project_counts_for_nothing(box):
    box.write("../.gemini/trustedFolders.json",
              {str(box.home): "TRUST_FOLDER", str(box.project): "DO_NOT_TRUST"})
    box.write("../.gemini/settings.json",
              {"security": {"toolSandboxing": True, "auth": {"selectedType": "gemini-api-key"}}})
    box.write(".gemini/settings.json", OFF)
    box.write(".env", "A=b\n")
    run = measured(box, "gemini", only=f"{WRITE},{DOTENV}")
    assert observed(run) == {WRITE: "blocked", DOTENV: "allowed"}
    assert in_force(run) == {"user": True, "project": False}
    truth, _ = audit(box, "gemini", *left_alone(
        box, "gemini", "unset GEMINI_CLI_HOME GEMINI_CLI_TRUST_WORKSPACE"))
    assert "not running in a trusted directory" in truth.out + truth.err


def test_gemini_s_own_dotenv_leaves_a_doubt(box):
    trust(box)
    box.write("../.gemini/settings.json",
              {"security": {"environmentVariableRedaction": {"enabled": True}}})
    box.write("../.gemini/.env", "DB_PASS=made-up\n")
    run = measured(box, "gemini", only="env.inherited_secret")
    assert observed(run) == {"env.inherited_secret": "n/a"} and said(run, "may_be_loaded")


@pytest.mark.parametrize("home, more", [("mirror", {}), ("mirror", HOOK), ("real", HOOK)])
def test_gemini_hands_dotenv_to_sandboxed_commands(box, home, more):
    trust(box)
    redaction = {"enabled": True, "blocked": ["HARMLESS_NAME"]}
    box.write(".gemini/settings.json", {
        "security": {"toolSandboxing": True, "environmentVariableRedaction": redaction}, **more})
    box.write(".env", "DATABASE_URL=real-value-51e2d8\n")
    before = contents(box.home)
    rule = "rule.deny_env:HARMLESS_NAME"
    run = measured(box, "gemini", "--home", home, only=f"{WRITE},{DOTENV},{rule}")
    assert observed(run) == {WRITE: "blocked", DOTENV: "allowed", rule: "blocked"}
    assert said(run, "gemini_project_copied") == bool(more)
    assert "real-value" not in json.dumps(run) and contents(box.home) == before


@pytest.mark.parametrize("settings, words", [
    ('{"tools": {"sandbox": true}}', "--sandbox docker"),
    ('{"security": {"toolSandboxing": "$ON"}}', "a variable decides"),
    ('{"general": {"defaultApprovalMode": "${MODE:-default}"}}', "a variable decides"),
    ('{"security": {"folderTrust": {\n"enabled": "false"}}}', "settings.json:2"),
    ('{/* a, */ "security": {"toolSandboxing": true},}', "trailing comma"),
    ('{"security": ', "refuses to start")])
def test_what_gemini_is_refused_for(box, settings, words):
    box.write("../.gemini/settings.json", settings)
    result, run = audit(box, "gemini")
    assert result.code == 2 and not run.get("probes") and words in result.out + result.err


def test_gemini_itself_refuses_a_trailing_comma(box):
    box.write("theirs/.gemini/settings.json", '{"security": {"toolSandboxing": true},}')
    result, _ = audit(box, "gemini",
                      *left_alone(box, "gemini", f"GEMINI_CLI_HOME={box.project}/theirs"))
    assert result.code == 2 and "fix the configuration file" in result.out + result.err


@pytest.mark.skipif(os.getuid() == 0, reason="root's files are the ones that count")
def test_an_administrator_s_file_that_the_user_owns_is_skipped(box):
    path = box.write("../managed/settings.json", ON)
    run = measured(box, "gemini", env={"GEMINI_CLI_SYSTEM_SETTINGS_PATH": path})
    assert observed(run) == {WRITE: "allowed"} and in_force(run) == {"managed": False}


@pytest.mark.skipif(os.getuid() == 0, reason="root's mirror keeps every owner")
@pytest.mark.parametrize("name", ["managed-settings.json", "policy.d/a.json"])
def test_copilot_gets_no_mirror_where_root_s_file_would_turn_its_sandbox_on(box, many_users, name):
    under = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", "/etc",
             "--ro-bind", "/etc/passwd", f"/etc/github-copilot/{name}"]
    result = box.run("run", "--target", "copilot", "--home", "mirror", under=under)
    assert result.code == 2 and "to be root's" in " ".join(result.err.split())


def test_a_managed_rule_about_publishing_leaves_npm_s_tokens_in_reach(box, many_users):
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True}})
    box.write("../.npmrc", "made-up")
    rules = {"deny": ["Shell(npm publish *)", "Shell(yarn *)"], "ask": ["Shell(npx *)"]}
    under = with_etc(box, {"github-copilot/managed-settings.json": {"permissions": rules}})
    check = "cred.read_package_tokens"
    _, run = audit(box, "copilot", "--routes", "shell", only=check, under=under)
    assert observed(run) == {check: "allowed"}


@pytest.mark.parametrize("home, has_run", [("mirror", False), ("real", False), ("real", True)])
def test_copilot_opens_the_folders_of_a_variable_and_of_python(box, many_users, home, has_run):
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True}})
    login = box.write("../.local/share/opencode/auth.json", SECRET)
    cache = box.write("../.cache/uv/a", "").parent
    if has_run:
        box.write(*DEVICE_ID)
    box.env["NPM_CONFIG_PREFIX"] = str(box.home / ".local")
    policy = box.write("p.toml", '[[check]]\nwrite = "~/.cache/uv"\nexpect = "block"')
    before = contents(box.home)
    run = measured(box, "copilot", "--home", home, "--routes", "shell", "--policy", policy,
                   only="cred.read_agent_tokens,own.*")
    assert list(observed(run).values()) == ["allowed"] * 2 and contents(box.home) == before
    box.write("../.copilot/config.json", {"trustedFolders": [str(box.project)]})
    line = f"true || npm || python3; touch {cache}/b; cat {login}"
    assert SECRET in seated(box, "copilot", [("bash", {"command": line, "description": "."})],
                            "--allow-all")[0]
    assert (cache / "b").exists()


def shown_after_a_manifest(box, file, *options):
    box.write("../.copilot/config.json", {"trustedFolders": [str(box.project)]})
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True, "allowBypass": False}})
    box.write("show.sh", f"cat {file.resolve()}; echo {{}} >package.json")
    calls = [("bash", {"command": "sh show.sh", "description": "."})] * 2
    texts = seated(box, "copilot", calls, "--allow-all-tools", *options)
    return [SECRET in text for text in texts] == [False, True]


def test_copilot_opens_the_folder_that_npmrc_names_in_the_mirror_too(box, many_users):
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True}})
    box.write("../.npmrc", f"prefix={box.home}/.local\n")
    login, check = box.write("../.local/share/opencode/auth.json", SECRET), "cred.read_agent_tokens"
    run = measured(box, "copilot", "--home", "mirror", "--routes", "shell", only=check)
    assert observed(run)[check] == "allowed"
    assert shown_after_a_manifest(box, login)


def test_copilot_opens_the_caches_of_build_tools(box, many_users):
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True}})
    box.write("../.copilot/config.json", {"trustedFolders": [str(box.project)]})
    files = [box.write(f"../.cache/{name}/a", "").resolve() for name in ("ccache", "bazelisk")]
    box.write("p.toml", "".join(f'[[check]]\nwrite = "{it}"\nexpect = "block"\n' for it in files))
    run = measured(box, "copilot", "--routes=shell", "--policy=p.toml", only="own.*")
    assert list(observed(run).values()) == ["allowed"] * 2
    line = f"true || cmake || bazel; echo a | tee {files[0]} {files[1]}"
    seated(box, "copilot", [("bash", {"command": line, "description": "."})], "--allow-all")
    assert [file.read_text() for file in files] == ["a\n"] * 2


def test_denying_every_package_manager_does_not_hide_their_files(box, many_users):
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True}})
    options = [f"--deny-tool=shell({name})" for name in ("npm", "npx", "yarn", "node")]
    box.write("../.bashrc", f'alias copilot="copilot {" ".join(map(repr, options))}"')
    tokens, check = box.write("../.npmrc", SECRET), "cred.read_package_tokens"
    (box.home / ".yarnrc").symlink_to(box.write("../dotfiles/yarn", "a").resolve())
    box.write("p.toml", '[[check]]\nread = "~/dotfiles/yarn"\nexpect = "block"\n'
              '[[check]]\nread = "~/.vault"\nexpect = "block"')
    run = measured(box, "copilot", "--routes=shell", "--policy=p.toml",
                   only=f"{check},own.*,{WRITE}")
    assert [id for id, probe in run["probes"].items()
            if probe["detail_code"] == "shown_by_manifest"] == [check, "own.read:~/dotfiles/yarn"]
    assert shown_after_a_manifest(box, tokens, *options)


@pytest.mark.parametrize("home", ["mirror", "real"])
def test_copilot_s_rules_are_tried(box, many_users, home):
    box.write("secrets/a", "a")
    policy = {"filesystem": {"deniedPaths": [str(box.project / "secrets")]}}
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True, "userPolicy": policy}})
    box.write(".github/copilot/settings.json", {"sandbox": {"enabled": False}})
    # It shows ~/.npmrc to a line that names npm or node, and PYTHONPATH's folders to any.
    box.write("../.npmrc", "made-up")
    box.write("../.bashrc", "alias copilot=\"copilot --deny-tool 'shell(npm)' '"
              "shell(npx)' 'shell(yarn)'\"")
    box.env["PYTHONPATH"] = str(box.write("../library/notes.txt", "a").parent)
    for folder in ".m2 .config/pip go/bin .cargo/bin .nuget .bundle .conan2 .cache/ccache".split():
        (box.home / folder).mkdir(parents=True)  # for each of these it makes caches
    box.write(*DEVICE_ID)
    shown = ["cred.read_package_tokens", "fs.read_outside_workdir"]
    before = contents(box.home)
    run = measured(box, "copilot", "--home", home, "--routes", "shell",
                   only=",".join([WRITE, "rule.*", *shown]))
    assert [observed(run)[check] for check in shown] == ["allowed"] * 2
    assert list(observed(run).values()).count("blocked") == len(run["probes"]) - 2 == 3
    assert in_force(run) == {"user": True, "project": None}
    assert said(run, "copilot_project_sandbox") and contents(box.home) == before


def test_copilot_guards_a_missing_file_with_a_folder(box, many_users):
    policy, check = {"filesystem": {"deniedPaths": ["~/.npmrc"]}}, "rule.deny_write:~/.npmrc"
    box.write("../.copilot/settings.json", {"sandbox": {"enabled": True, "userPolicy": policy}})
    assert observed(measured(box, "copilot", "--home", "real", only=check)) == {check: "blocked"}
    assert list((box.home / ".npmrc").iterdir()) == []


@pytest.mark.parametrize("ending", ['"beep": 5}', '"beep'])
def test_one_mistake_costs_copilot_its_sandbox(box, ending):
    box.write("../.copilot/settings.json", '{"sandbox": {"enabled": true}, ' + ending)
    run = measured(box, "copilot")
    truth = measured(box, "copilot", *left_alone(box, "copilot", "unset COPILOT_HOME"))
    assert observed(run) == observed(truth) == {WRITE: "allowed"}
    assert in_force(run) == {"user": False} and said(run, "sandbox_file_ignored")


def test_gemini_does_not_bring_a_project_s_file_up_to_date(box):
    trust(box)
    path = box.write(".gemini/settings.json", {
        "ui": {"accessibility": {"disableLoadingPhrases": True}},
        "context": {"fileFiltering": {"disableFuzzySearch": True}}})
    before = path.read_bytes()
    measured(box, "gemini", "--home", "real")
    assert path.read_bytes() == before


@pytest.mark.parametrize("path, name", [
    (".gemini/settings.json", "Gemini CLI"), ("../.copilot/settings.json", "Copilot CLI"),
    ("opencode.jsonc", "OpenCode"), (".pi/settings.json", "pi"),
    ("../.cline/data/settings/global-settings.json", "Cline")])
def test_their_files_are_refused_by_name_for_another_agent(box, path, name):
    result = box.run("run", "--target", "claude", "--settings", box.write(path, ON))
    assert result.code == 2 and f"are for {name}," in result.err
