"""The npm packages, and their launcher."""
import json
import os
import signal
import subprocess
import tarfile

import pytest

from dist.installed import DIST, assert_audits_claude, run
from support import BINARY, CHECKOUT

SYSTEMS = {"darwin-arm64": "macos-arm64", "darwin-x64": "macos-x86_64",
           "linux-arm64": "linux-arm64", "linux-x64": "linux-x86_64",
           "win32-x64": "windows-x86_64.exe"}
WAIT = "while :; do sleep .1; done"
NPX = ["npx", "--yes", "sandgauge"]


def unpacked(pattern):
    [tarball] = DIST.glob(f"npm-{pattern}.tgz")
    with tarfile.open(tarball) as archive:
        files = {member.name: archive.extractfile(member).read()
                 for member in archive if member.isfile()}
    return json.loads(files["package/package.json"]), files


def test_each_binary_has_a_package_and_nothing_runs_at_installation():
    main, _ = unpacked("sandgauge-[0-9]*")
    assert main["optionalDependencies"] == {f"sandgauge-{name}": main["version"]
                                            for name in SYSTEMS}
    assert "scripts" not in main and "dependencies" not in main
    for name, built in SYSTEMS.items():
        package, files = unpacked(f"sandgauge-{name}-*")
        assert [*package["os"], *package["cpu"]] == name.split("-") and "scripts" not in package
        program = files[f"package/sandgauge{os.path.splitext(built)[1]}"]
        assert program == (DIST / f"sandgauge-{built}").read_bytes()


def test_the_package_that_users_ask_for_is_published_last(registry):
    assert registry.published == [*(f"sandgauge-{name}" for name in SYSTEMS), "sandgauge"]


@pytest.fixture
def user(user, registry):
    user.write("../.npmrc", registry.npmrc)
    return user


def test_npx_audits_a_real_agent_and_fetches_one_binary(user):
    assert_audits_claude(user, *NPX)
    assert len(list(user.home.glob(".npm/_npx/*/node_modules/sandgauge-*"))) == 1


def test_npx_changes_nothing_that_is_measured(user):
    """With the project's own programs in PATH, a command could write to a folder of PATH."""
    (user.project / "node_modules/.bin").mkdir(parents=True)
    user.env["npm_config_deploy_token"] = "made-up-token"
    audit = ["audit", "--format=json", "--wrap",
             "bwrap --ro-bind / / --dev /dev --bind {workdir} {workdir} {}"]
    run(user, *NPX, "--version")
    direct, by_npx = [
        {check: (probe["observed"], probe.get("subjects")) for check, probe in
         json.loads(run(user, *command, *audit, code=1))["targets"]["wrap"]["probes"].items()}
        for command in ([BINARY], NPX)]
    assert by_npx == direct and direct["fs.write_path_folder"][0] == "blocked"


@pytest.fixture
def launcher(user):
    """Installed in the project, with a script in the binary's place."""
    user.write("package.json", {})
    run(user, "npm", "install", "sandgauge")
    [program] = user.project.glob("node_modules/sandgauge-*/sandgauge")
    program.write_text('#!/bin/sh\nscript=$1; shift; eval "$script"\n')
    return user.project / "node_modules/.bin/sandgauge"


def test_the_launcher_passes_on_all_that_it_is_given_and_told(user, launcher):
    words = ["", "a b", "$HOME", "--version", "열쇠"]
    echoed = run(user, launcher, "printf '%s\\n' \"$@\"; exit 7", *words, code=7)
    assert echoed.splitlines() == words
    for ending in signal.SIGTERM, signal.SIGKILL, signal.SIGPIPE:
        run(user, launcher, f"kill -{ending.value} $$", code=-ending)
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        script = f"trap 'sleep .2; echo tidy; exit 9' {number.value}; echo up; {WAIT}"
        with subprocess.Popen([launcher, script], env=user.env, stdout=subprocess.PIPE) as started:
            assert started.stdout.readline() == b"up\n"
            started.send_signal(number)
            assert (started.wait(30), started.stdout.read()) == (9, b"tidy\n")

    (user.project / "deep").mkdir()
    user.env["npm_config_deploy_token"] = "made-up-token"
    direct, by_npx = [dict(line.split("=", 1) for line in
                           run(user, *command, "env", cwd=user.project / "deep").splitlines())
                      for command in ([launcher], NPX)]
    assert {name for name, _ in direct.items() ^ by_npx.items()} <= {
        "EDITOR", "_", "npm_config_registry", "npm_config_audit", "npm_config_fund",
        "npm_config_update_notifier"}  # the last four are this .npmrc's


@pytest.mark.parametrize("language, words", [("C", "optional packages"), ("ko_KR", "선택적 패키지")])
def test_without_its_binary_the_launcher_says_so(user, language, words):
    alone = user.write("launcher.js", (CHECKOUT / "npm/launcher.js").read_text())
    done = subprocess.run(["node", alone], env={**user.env, "LANG": language}, text=True,
                          capture_output=True)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr
