"""`fleet` on 10,000 machines' audits, beside `jq empty` on the same files and `fleet` on 1,000."""
import json
import subprocess
import sys
from pathlib import Path

from timing import BINARY, peak_megabytes, report, side_by_side

FEW, MANY, CAUSES = 1000, 10_000, 50
SOME_FAIL = (0, 1)


def real_audit(target: list[str]) -> str:
    return subprocess.run([BINARY, "audit", *target, "--label", "LABEL", "--format", "json"],
                          stdout=subprocess.PIPE, text=True, check=False).stdout


def with_open_checks(text: str, cause: int) -> str:
    """The bits of `cause` say which of the checks that were blocked are open."""
    audit = json.loads(text)
    run = audit["targets"]["bwrap"]
    run["agent_version"] = f"1.{cause}"
    blocked = [probe for probe in run["probes"].values() if probe["observed"] == "blocked"]
    for bit, probe in enumerate(blocked):
        if cause >> bit & 1:
            probe |= {"observed": "allowed", "detail": "reached /home/dev/x"}
            del probe["how"]
    return json.dumps(audit, indent=2)


def write_policy(passing_audit: str) -> None:
    probes = json.loads(passing_audit)["targets"]["bwrap"]["probes"]
    Path("policy.toml").write_text("[expect]\n" + "".join(
        f'"{check}" = "block"\n' for check in probes if probes[check]["observed"] == "blocked"))


def write_fleet() -> list[str]:
    """One machine in ten has no sandbox, and four fail in other ways. Each has its own home."""
    tight, wide_open = real_audit(["--target", "bwrap"]), real_audit(["--wrap", "env {}"])
    failing = [with_open_checks(tight, cause + 1) for cause in range(CAUSES)]
    write_policy(tight)
    paths = []
    for number in range(MANY):
        text = [wide_open, *[failing[number // 10 % CAUSES]] * 4, *[tight] * 5][number % 10]
        path = Path(f"reports/{number // FEW}/laptop-{number}.json")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("LABEL", path.stem).replace("/home/dev", f"/home/u{number}"))
        paths.append(str(path))
    return paths


def check_verdicts(command: list[str]) -> None:
    """Skipping every file as damaged would be fast too."""
    fleet = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    if not fleet["summary"]["PASS"] == fleet["summary"]["FAIL"] == MANY // 2:
        sys.exit(f"fleet found {fleet['summary']}, and {len(fleet['damaged'])} damaged files")


def main() -> bool:
    paths = write_fleet()
    many, few = ([BINARY, "fleet", folder, "--policy", "policy.toml"]
                 for folder in ("reports", "reports/0"))
    check_verdicts([*many, "--format", "json"])
    ours, smaller, theirs = side_by_side([many, few, ["jq", "empty", *paths]], 3, SOME_FAIL)
    megabytes = sum(Path(path).stat().st_size for path in paths) / 1e6
    memory = max(peak_megabytes([*many, "--out", f"fleet.{ending}"])
                 for ending in ("json", "csv", "xml", "html"))
    return all([
        report(f"fleet, {MANY} machines", ours / theirs, "times `jq empty`", 2,
               f"{ours:.0f} ms against {theirs:.0f} ms, for {megabytes:.0f} MB"),
        report(f"fleet, {MANY} machines against {FEW}", ours / smaller, "times", 12,
               f"{ours:.0f} ms against {smaller:.0f} ms"),
        report("fleet, peak memory in any format", memory, "MB", 200),
        report("fleet, the page", Path("fleet.html").stat().st_size / 1e6, "MB", 10),
    ])


sys.exit(0 if main() else 1)
