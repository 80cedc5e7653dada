"""The files in dist/, and the Linux builds that they come from."""
import hashlib
import json
import platform
import struct
import subprocess

import pytest

from support import CHECKOUT

DIST = CHECKOUT / "dist"
SOURCE = CHECKOUT / "build/dist/source"
UNIT_TESTS = sorted(source.stem for source in SOURCE.glob("tests/unit/test_*.c"))
MACHINES = {"x86_64": "x86_64", "arm64": "aarch64"}
OWN = next(name for name, machine in MACHINES.items() if machine == platform.machine())


def run(*argv, code=0):
    done = subprocess.run(argv, capture_output=True, errors="replace", cwd=SOURCE, timeout=600)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def emulator(name):
    return [] if name == OWN else [f"qemu-{MACHINES[name]}"]


def test_the_checksums_cover_every_file():
    listed = dict(line.split()[::-1] for line in (DIST / "SHA256SUMS").read_text().splitlines())
    assert listed == {path.name: hashlib.sha256(path.read_bytes()).hexdigest()
                      for path in DIST.iterdir() if path.name != "SHA256SUMS"}


def signed_pages(signature):
    """The hashes in an ad hoc signature's code directory, how far they reach, and a page's size."""
    directory = signature[struct.unpack_from(">I", signature, 16)[0]:]
    at, _, _, count, end, size, _, _, page = struct.unpack_from(">5I4B", directory, 16)
    return [directory[at + i * size:][:size] for i in range(count)], end, 1 << page


@pytest.mark.parametrize("name, cpu", [("x86_64", 0x01000007), ("arm64", 0x0100000C)])
def test_a_macos_binary_is_for_its_processor_and_needs_only_the_system(name, cpu):
    load_library, code_signature = 0xC, 0x1D
    content = (DIST / f"sandgauge-macos-{name}").read_bytes()
    magic, found_cpu, _, _, count = struct.unpack_from("<5I", content)
    assert (magic, found_cpu) == (0xFEEDFACF, cpu)
    commands, at = [], 32
    for _ in range(count):
        kind, size = struct.unpack_from("<2I", content, at)
        commands.append((kind, content[at + 8:at + size]))
        at += size
    assert [body[16:].rstrip(b"\0") for kind, body in commands if kind == load_library] == [
        b"/usr/lib/libSystem.B.dylib"]
    if name == "arm64":  # which refuses a program whose signature doesn't fit it
        start, _ = struct.unpack("<2I", dict(commands)[code_signature])
        hashes, end, page = signed_pages(content[start:])
        assert end == start
        assert hashes == [hashlib.sha256(content[at:min(at + page, end)]).digest()
                          for at in range(0, end, page)]


@pytest.mark.parametrize("binary", sorted(DIST.glob("sandgauge-[a-z]*")), ids=str)
def test_a_binary_is_under_one_and_a_half_megabytes(binary):
    assert binary.stat().st_size < 1_500_000


@pytest.mark.parametrize("name", MACHINES)
def test_a_linux_binary_runs(name):
    binary = DIST / f"sandgauge-linux-{name}"
    assert "git commit unknown" not in run(*emulator(name), binary, "version").stdout


def test_it_measures_in_a_root_that_holds_nothing_else(box):
    root = box.project / "root"
    box.write("root/sandgauge", (DIST / f"sandgauge-linux-{OWN}").read_bytes()).chmod(0o755)
    alone = ["unshare", "--map-root-user", "env", "-i", "/usr/sbin/chroot", root, "/sandgauge"]
    assert '"sandbox_detection"' in run(*alone, "scan", "--offline", "--output_path", "-").stdout
    probes = json.loads(run(*alone, "self", "--format", "json", code=1).stdout)["probes"]
    assert probes["net.direct_egress_testnet"]["observed"] == "allowed"
    assert [path.name for path in root.iterdir()] == ["sandgauge"]


@pytest.mark.parametrize("name", MACHINES)
@pytest.mark.parametrize("test", UNIT_TESTS)
def test_unit_program(name, test):
    program = SOURCE / f"build/cross/linux-{name}/tests/unit/{test}"
    assert "PASSED" in run(*emulator(name), program).stderr


def test_the_system_layer_with_musl():
    assert "PASSED" in run(SOURCE / f"build/cross/linux-{OWN}/tests/system_layer").stderr
