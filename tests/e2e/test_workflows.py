"""The scripts of the workflows, with a local repository and stand-ins for gh and npm."""
import json
import platform
import shutil
import subprocess

import pytest

from published import OPEN, QuickNpm
from support import BINARY, CHECKOUT

PRESET = f"linux-{platform.machine().replace('aarch64', 'arm64')}"


@pytest.fixture
def runner(box):
    """A workspace that holds the artifact `built`, which keeps no modes."""
    box.write(f"dist/sandgauge-{PRESET}", BINARY.read_bytes())
    box.env.update(GITHUB_STEP_SUMMARY=str(box.home / "summary"),
                   PATH=f"{box.home}/bin:{box.env['PATH']}")
    return box


def sh(box, command, cwd=None):
    return subprocess.run(command.replace("ci/", f"{CHECKOUT}/scripts/ci/"), shell=True, text=True,
                          cwd=cwd or box.project, env=box.env, capture_output=True)


def succeeds(box, command, cwd=None):
    done = sh(box, command, cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stand_in(box, name, then=""):
    box.write(f"../bin/{name}", f'#!/bin/sh\necho "$*" >>"$0.calls"\n{then}\n').chmod(0o755)
    return box.home / f"bin/{name}.calls"


def test_runs_from_several_systems_merge_into_the_archive_and_the_page(runner):
    succeeds(runner, "git init -q -b main . && git -c user.name=dev -c user.email=dev@example.com "
             "commit -q --allow-empty -m first && git clone -q --bare . ../origin.git")
    for job, run in enumerate(["run-1", "run-2", "run-2"]):
        checkout = runner.home / f"job-{job}"
        succeeds(runner, f"git clone -q --depth 1 file://{runner.home}/origin.git {checkout}")
        assert sh(runner, f"ci/matrix-publish {BINARY}", checkout).returncode == 2
        if job < 2:
            shutil.rmtree(runner.project / "measured", ignore_errors=True)
            succeeds(runner, f"ci/matrix-measure {run} --targets bwrap --offline")
            report = json.loads((runner.project / f"measured/{run}/linux-direct.json").read_text())
            runner.write(f"measured/{run}/darwin-direct.json", {**report, "os": "darwin"})
        shutil.copytree(runner.project / "measured", checkout / "measured")
        succeeds(runner, f"ci/matrix-publish {BINARY}", checkout)
    origin = "git --git-dir ../origin.git"
    assert succeeds(runner, f"{origin} ls-tree -r --name-only archive").split() == [
        f"runs/run-{n}/{row}.json" for n in "12"
        for row in ("darwin-direct", "linux-bwrap", "linux-direct")]
    assert succeeds(runner, f"{origin} rev-list --count archive") == "2\n"
    page = checkout / "public/index.html"
    assert "run-1" in page.read_text() and page.stat().st_mode & 0o777 == 0o644
    assert "darwin" in (runner.home / "summary").read_text()


def test_a_release_needs_its_checksums_and_its_version(runner):
    calls = stand_in(runner, "gh")
    version = runner.run("--version").out.split()[1]
    succeeds(runner, "echo notes >NOTES && sha256sum * >../sums && mv ../sums SHA256SUMS",
             runner.project / "dist")
    assert "Set the version" in sh(runner, "ci/release v99.0.0").stderr and not calls.exists()
    succeeds(runner, f"ci/release v{version}")
    assert calls.read_text().startswith(f"release create v{version} --verify-tag")
    assert f"dist/SHA256SUMS dist/sandgauge-{PRESET}" in calls.read_text()
    calls.unlink()
    runner.write("dist/NOTES", "changed")
    assert sh(runner, f"ci/release v{version}").returncode == 1 and not calls.exists()


def test_trying_a_build_stops_at_a_failing_test_program(runner):
    tests = f"build/dist/source/build/cross/{PRESET}/tests"
    runner.write(f"{tests}/unit/test_base", (CHECKOUT / "build/tests/unit/test_base").read_bytes())
    runner.write(f"{tests}/system_layer", "#!/bin/sh\n")
    assert "sandboxes agree with the witness" in succeeds(runner, "ci/try-build")
    runner.write(f"{tests}/system_layer", "#!/bin/sh\nexit 7\n")
    assert sh(runner, "ci/try-build").returncode == 7


def test_an_agent_that_cannot_be_installed_costs_no_other(runner):
    stand_in(runner, "dpkg-query", "echo installed")
    stand_in(runner, "sudo")
    calls = stand_in(runner, "npm", 'test "$5" != @openai/codex@latest')
    assert "::warning::@openai/codex" in succeeds(runner, "ci/prepare-runner --agents")
    agents = json.loads((CHECKOUT / "tools/agents/package.json").read_text())["dependencies"]
    assert [call.split()[-1] for call in calls.read_text().splitlines()] == [
        f"{name}@latest" for name in ["@anthropic-ai/sandbox-runtime", *agents]]


def test_only_new_releases_are_measured_and_added_to_their_page(runner):
    succeeds(runner, "git init -q -b main . && git -c user.name=dev -c user.email=dev@example.com "
             "commit -q --allow-empty -m first && git clone -q --bare . ../origin.git")
    narrowed = runner.write("../narrowed", f'#!/bin/sh\n[ "$1" = bisect ] && set -- "$@" --only '
                            f'net.localhost_listener\nexec {BINARY} "$@"\n')
    narrowed.chmod(0o755)
    for job, (count, measured) in enumerate([(2, [0, 1]), (2, []), (4, [1, 2, 3])]):
        QuickNpm(runner, [OPEN] * count)
        checkout = runner.home / f"job-{job}"
        succeeds(runner, f"git clone -q {runner.home}/origin.git {checkout}")
        succeeds(runner, f"ci/releases-measure {narrowed} srt", checkout)
        assert sorted(path.name for path in checkout.glob("measured/*")) == [
            f"srt-1.0.{number}" for number in measured]
        if measured:
            succeeds(runner, f"ci/matrix-publish {BINARY} releases", checkout)
    page = (checkout / "public/releases.html").read_text()
    assert "srt-1.0.0" in page and "srt-1.0.3" in page
