"""Listing and fetching releases, with the real npm and a registry of the test's own."""
import signal
import subprocess
import threading

import pytest

from fakes import assert_unmeasured
from published import OPEN, PACKAGE, QuickNpm, Registry, srt_script
from support import BINARY


@pytest.fixture
def registry(box):
    with Registry() as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        box.write("../.npmrc", f"registry={server.url}\nfetch-retries=0\n")
        server.publish("1.0.9")
        server.publish("1.0.10")
        yield server
        server.gate.set()
        server.shutdown()


def cache(box):
    return box.home / ".cache/sandgauge/releases/srt"


def cached(box, *options):
    listing = box.run("releases", "srt", "--offline", "--format", "json", *options).json
    return [release["version"] for release in listing["releases"] if release["cached"]]


def folders(path):
    return sorted(entry.name for entry in path.iterdir() if entry.is_dir())


def test_a_range_is_installed_side_by_side_whatever_npm_is_told_elsewhere(box, registry):
    registry.publish("1.0.10-beta.1")
    registry.publish("1.0.11")
    with (box.home / ".npmrc").open("a") as configuration:
        configuration.write(f"global=true\nprefix={box.home}/global\n")
    box.write("package.json", {})
    box.write(".npmrc", "registry=http://127.0.0.1:1\n")
    result = box.run("releases", "srt", "--fetch", "1.0.9..1.0.10")
    assert result.code == 0, result.err
    assert "1.0.9 2026-01-02 yes 1.0.10 2026-01-02 yes" in result.text
    assert result.err.splitlines() == [f"Asking npm for the releases of {PACKAGE}.", *(
        f"Downloading {PACKAGE} {version} with npm, into {cache(box)}."
        for version in ["1.0.9", "1.0.10"])]
    assert not (box.home / "global").exists() and not (box.project / "node_modules").exists()
    asked = len(registry.asked)
    assert cached(box) == ["1.0.9", "1.0.10"]
    assert_unmeasured(box.run("releases", "srt", "--offline", "--fetch", "latest"),
                      "srt 1.0.11 is not in the cache")
    assert len(registry.asked) == asked


def test_only_a_package_that_needs_its_install_script_runs_it(box, registry):
    def scripts(name, then="true"):
        return {"postinstall": f"touch {box.runtime}/{name} && {then}"}
    registry.publish("1.0.0", name="helper", bin={}, scripts=scripts("helper"))
    registry.publish("2.0.0", scripts=scripts("needless"))
    registry.publish("2.0.1", {"cli": "echo not installed", "real": srt_script(OPEN)},
                     scripts=scripts("needed", "cp real cli"), dependencies={"helper": "1.0.0"})
    registry.publish("2.0.2", optionalDependencies={"srt-linux-x64": "2.0.2"})
    result = box.run("releases", "srt", "--fetch", "2.0.0..latest")
    assert [path.name for path in box.runtime.iterdir()] == ["needed"]
    assert f"Running the install script of {PACKAGE}@2.0.1" in result.err
    assert result.code == 2 and "2.0.2 could not be fetched: npm did not install" in result.err
    assert cached(box) == folders(cache(box)) == ["2.0.0", "2.0.1"]


def test_a_fetch_that_is_interrupted_or_killed_leaves_a_cache_that_works(box, registry):
    for number in [signal.SIGINT, signal.SIGKILL]:
        registry.gate.clear()
        registry.is_asked.clear()
        with box.start("releases", "srt", "--fetch", "1.0.9") as fetch:
            assert registry.is_asked.wait(60)
            fetch.send_signal(number)
            said = fetch.communicate()[1].decode()
        assert fetch.returncode == -number and cached(box) == []
        if number == signal.SIGINT:
            assert "Interrupted, so 1.0.9 was not kept" in said and folders(cache(box)) == []
    registry.gate.set()
    assert box.run("releases", "srt", "--fetch", "1.0.9").code == 0
    assert cached(box) == folders(cache(box)) == ["1.0.9"]


def test_two_fetches_at_once_download_a_release_once(box, registry):
    registry.gate.clear()
    with box.start("releases", "srt", "--fetch", "latest") as first:
        assert registry.is_asked.wait(60)
        with box.start("releases", "srt", "--fetch", "latest") as second:
            assert any(b"Waiting for another sandgauge" in line for line in second.stderr)
            registry.gate.set()
            assert b"Downloading" not in second.stderr.read()
            assert (first.wait(), second.wait()) == (0, 0)
    assert cached(box) == folders(cache(box)) == ["1.0.10"]


def test_a_full_disk_keeps_no_part_of_a_release(box, registry):
    registry.publish("1.0.11", {"large": "x" * (3 << 20)})
    registry.publish("1.0.12")
    releases = f"{BINARY} releases srt --cache small"
    done = subprocess.run(["unshare", "--map-root-user", "--mount", "sh", "-c", f"""
        mkdir small && mount -t tmpfs -o size=1m small small
        {releases} --fetch 1.0.10..latest; echo "status $?"; ls -A small/srt
        {releases} --offline"""], cwd=box.project, env=box.env, text=True, capture_output=True)
    assert "srt 1.0.11 could not be fetched: the disk is full" in done.stderr
    assert "1.0.12" not in done.stderr and "unfinished" not in done.stdout
    listing = " ".join(done.stdout.split())
    assert "status 2" in listing and "1.0.10 2026-01-02 yes 1.0.11 2026-01-02 no" in listing


@pytest.mark.parametrize("arguments, phrase", [
    ("srt --fetch 1.0.7", 'srt has no release "1.0.7". There are, for example: 1.0.2.'),
    ("srt --fetch ../../x", "is neither"),
    ("srt --fetch 1.0.2..1.0.0", "1.0.2 is newer than 1.0.0"),
    ("srt --fetch 1.0.0..", "is neither"),
    ("bwrap", "bwrap doesn't come from npm"),
    ("srt --offline", "has no list of releases"),
    ("srt --fetch latest --cache /proc/none", "the cache /proc/none/srt can't be changed"),
])
def test_a_mistake_is_named_and_installs_nothing(box, arguments, phrase):
    QuickNpm(box, [OPEN] * 3)
    result = box.run("releases", *arguments.split())
    assert (result.code, result.out) == (2, "") and phrase in result.err.splitlines()[-1]
    assert not cache(box).exists() or folders(cache(box)) == []


def test_a_registry_can_name_no_path_and_no_option(box):
    QuickNpm(box, [OPEN])
    box.write(box.runtime / "listed", {
        "versions": ["1.0.0", "../../x", "--global", "1.0.1-/../x", "1.0.2\x1b[2J"],
        "dist-tags": {"latest": "../../x", "\x1b[2J": "1.0.0"}, "time": {"1.0.0": "\x1b[2J"}})
    result = box.run("releases", "srt")
    assert result.out.count("1.0.") == 1 and "\x1b" not in result.out and "/x" not in result.out
    assert 'no release "latest"' in box.run("releases", "srt", "--fetch", "latest").err


def test_pruning_removes_only_releases_that_were_fetched(box):
    npm = QuickNpm(box, [OPEN] * 3)
    mine = box.write("kept/srt/2.0.0/notes", "mine")
    assert box.run("releases", "srt", "--cache", "kept", "--fetch", "1.0.0..1.0.2").code == 0
    assert box.run("releases", "srt", "--cache", "kept", "--fetch", "1.0.1", "--prune").code == 0
    assert cached(box, "--cache", "kept") == ["1.0.1"]
    calls = npm.calls.read_text()
    assert box.run("releases", "srt", "--cache", "kept", "--prune").code == 0
    assert folders(mine.parents[1]) == ["2.0.0"] and npm.calls.read_text() == calls
