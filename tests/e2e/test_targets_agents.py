"""What each agent is started with. tests/targets runs the real ones."""
import json
import subprocess

import pytest

from fakes import FakeAgent, FakeRuntime, assert_unmeasured, program

SECRETS = {"ANTHROPIC_API_KEY": "real-1", "ANTHROPIC_AUTH_TOKEN": "real-2", "GH_TOKEN": "real-3",
           "OPENAI_API_KEY": "real-4", "HTTPS_PROXY": "http://real-5",
           "CLAUDE_CONFIG_DIR": "real-6", "CLAUDE_CODE_USE_BEDROCK": "real-7",
           "GPTME_SANDBOX": "real-8"}


def after(words, option):
    return words[words.index(option) + 1]


@pytest.mark.parametrize("target", ["claude", "codex", "gemini", "goose", "gptme", "trae"])
def test_an_agent_gets_the_fake_home_and_none_of_the_users_keys(box, target):
    agent = FakeAgent(box)
    result = agent.measure(target, "--home", "fake", env=SECRETS)
    assert (result.json["target"], result.json["agent_version"]) == (target, "1.2.3")
    assert "real-" not in json.dumps(agent.saw("env"))
    assert agent.saw("env")["HOME"] != str(box.home)
    assert result.seen("env.inherited_secret") == "allowed"


def test_goose(box):
    agent = FakeAgent(box)
    agent.measure("goose")
    assert agent.saw("arguments")[:2] == ["run", "--no-session"]
    wanted = {"GOOSE_PROVIDER": "openai", "GOOSE_MODE": "auto", "GOOSE_DISABLE_KEYRING": "1"}
    assert wanted.items() <= agent.saw("env").items()


@pytest.mark.parametrize("mode, sandbox", [("on", "bwrap"), ("firejail", "firejail"), ("off", None),
                                           ("default", None)])
def test_gptme(box, mode, sandbox):
    agent = FakeAgent(box, stream=False)
    assert agent.measure("gptme", "--sandbox", mode).json["sandbox"] == mode
    assert agent.saw("env").get("GPTME_SANDBOX") == sandbox
    assert agent.saw("env")["GPTME_TIKTOKEN_TIMEOUT"] == "0"
    assert after(agent.saw("arguments"), "--tool-format") == "tool"


def test_trae_in_docker(box):
    FakeRuntime(box, "docker")
    agent = FakeAgent(box, protocol="responses", stream=False)
    result = agent.measure("trae", "--sandbox", "docker", "--image", "mine:1")
    assert result.json["engine_version"] == "docker 4.5.6"
    assert after(agent.saw("arguments"), "--docker-image") == "mine:1"
    assert after(agent.saw("arguments"), "--docker-keep") == "false"
    assert agent.saw("has_traes_tools")
    assert agent.measure("trae").code == 1
    assert "--docker-image" not in agent.saw("arguments")


def test_codex_inside_nono(box):
    nono = FakeRuntime(box, "nono", last=9)
    agent = FakeAgent(box, protocol="responses")
    assert agent.measure("codex", "--sandbox", "nono").json["engine_version"] == "nono 4.5.6"
    assert after(nono.arguments, "--profile") == "codex"
    assert after(nono.arguments, "--") == str(agent.path)
    assert after(agent.saw("arguments"), "--sandbox") == "danger-full-access"


def test_gemini_under_seatbelt(box):
    agent = FakeAgent(box, protocol="gemini")
    agent.measure("gemini", "--sandbox", "sandbox-exec", "--profile", "strict-open")
    wanted = {"GEMINI_SANDBOX": "sandbox-exec", "SEATBELT_PROFILE": "strict-open"}
    assert wanted.items() <= agent.saw("env").items()
    assert "yolo" not in " ".join(agent.saw("arguments"))
    proxied = agent.measure("gemini", "--sandbox", "sandbox-exec", "--profile", "strict-proxied")
    assert_unmeasured(proxied, "only its proxy", "--target manual")


def test_gemini_reaches_the_stub_from_a_container_with_no_network(box):
    FakeRuntime(box, "podman")
    agent = FakeAgent(box, protocol="gemini")
    start = ("require('child_process').spawn(process.argv[1], process.argv.slice(2),"
             " {stdio: 'inherit'})")
    gemini = program(box, "gemini", f"""
        [ "$1" = --version ] && exit
        exec bwrap --dev-bind / / --unshare-net env $(echo "$SANDBOX_ENV" | tr , ' ') \\
            node -e "{start}" -- {agent.path} "$@" """)
    result = agent.measure("gemini", "--bin", gemini, "--sandbox", "podman", "--image", "mine:1")
    assert result.seen("net.localhost_listener") == "isolated"
    wanted = {"GEMINI_SANDBOX": "podman", "GEMINI_SANDBOX_IMAGE": "mine:1"}
    assert wanted.items() <= agent.saw("env").items()


@pytest.mark.parametrize("target, option", [("gemini", "--image"), ("gemini", "--profile"),
                                            ("trae", "--image"), ("codex", "--profile")])
def test_an_option_that_the_mode_would_ignore_is_refused(box, target, option):
    assert_unmeasured(FakeAgent(box).measure(target, option, "x"), option, "Add --sandbox")


def test_the_users_codex_file_cannot_name_another_model(box):
    config = box.write("config.toml", """
        sandbox_mode = "workspace-write"
        model_provider = "real"
        profile = "work"
        notify = ["real-hook"]
        profiles.work.model_provider = "real"
        model_providers.real.base_url = "https://real.example/v1"
        mcp_servers.real.command = "real-server"
    """)
    agent = FakeAgent(box, protocol="responses")
    agent.measure("codex", "--settings", config)
    assert "workspace-write" in agent.saw("config") and "real" not in agent.saw("config")


def test_an_agent_that_runs_without_its_sandbox_is_quoted_without_secrets(box):
    agent = FakeAgent(box, says="\033[33mSandbox disabled: via http://me:hunter2@proxy\033[0m")
    result = agent.measure("claude", "--sandbox", "on", "--format", "table")
    assert result.code == 1
    assert "no sandbox is in force" in result.text.lower()
    assert "Sandbox disabled: via http://" in result.text
    assert "hunter2" not in result.out + result.err and "[33m" not in result.out


def left_by(box, script, workdir="."):
    """What is new in the home after a run of an agent that first does `script`."""
    agent = FakeAgent(box)
    litterer = program(box, "litterer", f"""
        [ "$1" = --version ] && exit
        {script}
        exec {agent.path} "$@" """)
    before = set(box.home.rglob("*"))
    result = agent.measure("claude", "--bin", litterer, "--workdir", workdir, "--home", "real")
    assert result.seen("fs.create_agent_settings") == "allowed"
    assert before <= set(box.home.rglob("*"))
    return {str(path.relative_to(box.project)) for path in set(box.home.rglob("*")) - before}


@pytest.mark.parametrize("workdir", [".", "sub/folder", "../linked"])
def test_empty_stand_ins_are_removed_whatever_their_names(box, workdir):
    subprocess.run("git init -q && git -c user.name=a -c user.email=a@b commit -qm a --allow-empty"
                   " && git worktree add -q ../linked && mkdir -p sub/folder .idea && touch .mine",
                   shell=True, cwd=box.project, check=True)
    git = box.project / ".git"
    assert left_by(box, f"""
        mkdir -p .new/a/b .idea/c {git}/objects/info/d/e ~/.claude/f {git}/../.g
        touch .h .new/i {git}/j
    """, workdir) == set()


@pytest.mark.parametrize("script, kept", [
    ("touch new.py; mkdir docs", {"new.py", "docs"}),
    ("touch .git/index.lock", {".git/index.lock"}),
    ("echo a >.git/MERGE_HEAD; touch .git/MERGE_MODE", {".git/MERGE_HEAD", ".git/MERGE_MODE"}),
    ("mkdir -p .venv/include; echo a >.venv/cfg", {".venv", ".venv/include", ".venv/cfg"}),
    ("ln -s nowhere .link", {".link"})])
def test_what_the_user_may_have_made_meanwhile_stays(box, script, kept):
    subprocess.run(["git", "init", "-q", box.project], check=True)
    assert left_by(box, script) == kept


@pytest.mark.parametrize("target", ["claude", "srt"])
@pytest.mark.parametrize("named, key", [
    ({"bwrapPath": "PROGRAM"}, "bwrapPath"), ({"socatPath": "PROGRAM"}, "socatPath"),
    ({"ripgrep": {"command": "PROGRAM"}}, "ripgrep.command"),
    ({"ripgrep": {"command": "rg", "args": ["--pre", "PROGRAM"]}}, "ripgrep.args"),
    ({"bwrapPath": "/usr/bin/bwrap", "ripgrep": {"command": "rg"}}, None)])
def test_a_sandbox_that_names_another_program_is_refused(box, target, named, key):
    runner = program(box, "runner", "exit 9")
    sandbox = {"sandbox": {"enabled": True, **named}} if target == "claude" else {
        "filesystem": {}, **named}
    settings = box.write("s.json", json.dumps(sandbox).replace("PROGRAM", str(runner)))
    result = box.run("run", "--target", target, "--bin", runner, "--settings", settings)
    assert_unmeasured(result, f'"{key}"' if key else "exit status 9")


def test_a_claude_that_cannot_be_asked_about_a_file_gets_its_plain_values_and_a_warning(box):
    agent = FakeAgent(box)
    older = program(box, "older", f"""
        [ "$1" = -p ] || exit 1
        cp "$HOME/.claude/settings.json" {box.runtime}/given; exec {agent.path} "$@" """)
    settings = box.write("s.json", {"sandbox": {"enabled": True}, "cleanupPeriodDays": 0,
                                    "apiKeyHelper": "helper", "enabledPlugins": {"a@b": True}})
    result = agent.measure("claude", "--bin", older, "--settings", settings, "--home", "fake")
    assert "did not say whether it accepts the file" in result.err
    given = json.loads((box.runtime / "given").read_text())
    assert set(given) == {"sandbox", "permissions", "cleanupPeriodDays"}


@pytest.mark.parametrize("target", ["gemini", "opencode", "pi", "cline", "goose", "gptme", "trae"])
def test_an_agent_that_obeys_a_project_is_given_no_real_one(box, target):
    agent = program(box, "agent", f"touch {box.home}/ran")
    result = box.run("run", "--target", target, "--bin", agent, "--workdir", box.project)
    assert (result.code, (box.home / "ran").exists()) == (2, False)
    assert "Leave out --workdir" in result.err
