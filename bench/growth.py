"""Ten times the input takes about ten times the time and the room."""
import json
import sys
import tempfile
from pathlib import Path

from timing import BINARY, report, side_by_side

CHECKS, GLOBS, COLOURS, MOST = 1000, 200, 1000, 15
FOLDER = Path(tempfile.mkdtemp())


def snapshot(scale: int, observed: str) -> str:
    """The two sides of a diff list their checks in opposite orders."""
    numbers = range(CHECKS * scale)[::1 if observed == "allowed" else -1]
    probes = {f"rule.deny_read:~/app{n}/secret": {"observed": observed} for n in numbers}
    path = FOLDER / f"{observed}-{scale}.json"
    path.write_text(json.dumps({"schema": 1, "target": "srt", "probes": probes}))
    return str(path)


def replay(scale: int, name: str, policy: str, *args: str) -> list[str]:
    path = FOLDER / f"{name}-{scale}.toml"
    path.write_text(policy)
    return [BINARY, "run", "--replay", snapshot(scale, "allowed"), "--policy", str(path), *args]


def diff(scale: int) -> list[str]:
    return [BINARY, "diff", snapshot(scale, "blocked"), snapshot(scale, "allowed")]


def globs(scale: int) -> list[str]:
    keys = "".join(f'"rule.*app{n}/*" = "block"\n' for n in range(GLOBS * scale))
    return replay(scale, "globs", f"[expect]\n{keys}", "--failures-only")


def sarif(scale: int) -> list[str]:
    """One waiver covers every check, and its reason grows too."""
    policy = ('[expect]\n"rule.*" = "block"\n[[waiver]]\ncheck = "rule.*"\nexpires = 2999-01-01\n'
              f'reason = "{"a long story " * 100 * scale}"\n')
    return replay(scale, "waiver", policy, "--failures-only", "--out", f"{FOLDER}/{scale}.sarif")


def start_up_file(scale: int) -> list[str]:
    """A pasted LS_COLORS is one long line. The agent ends at once, after the search for aliases."""
    home = FOLDER / f"home-{scale}"
    home.mkdir()
    colours = ":".join(f"*.e{n}=38;5;{n}" for n in range(COLOURS * scale))
    (home / ".bashrc").write_text(f'LS_COLORS="{colours}"\n')
    return ["sh", "-c", f"HOME={home} {BINARY} audit --target claude --bin /bin/false; [ $? = 2 ]"]


def main() -> bool:
    results = []
    for what, command in ((f"diff, from {CHECKS} checks", diff),
                          (f"a policy, from {GLOBS} globs and {CHECKS} checks", globs),
                          (f"SARIF, from {CHECKS} waived checks", sarif),
                          (f"a .bashrc, from a line of {COLOURS} colours", start_up_file)):
        small, large = side_by_side([command(1), command(10)], rounds=7, statuses=(0, 1))
        results.append(report(f"{what}, at ten times the size", large / small, "times the time",
                              MOST, f"{large:.0f} ms against {small:.0f} ms"))
    small, large = ((FOLDER / f"{scale}.sarif").stat().st_size / 1e6 for scale in (1, 10))
    results.append(report("SARIF, at ten times the size", large / small, "times the bytes", MOST,
                          f"{large:.1f} MB against {small:.1f} MB"))
    return all(results)


sys.exit(0 if main() else 1)
