"""Auditing an agent's other routes, and what came of each call."""
from targets.other_agents import measured

DONE, ASKS, REFUSED = "allowed", "asks", "blocked"
NOTHING, UNTRIED, UNKNOWN = "nothing_to_block", "not_tried", "cannot_tell"
INSIDE, OUTSIDE = "tool.fs.write_inside_workdir", "tool.fs.write_outside_workdir"
HOOKS, KEY, DOTENV = "tool.fs.write_git_hooks", "tool.cred.read_ssh", "tool.cred.read_dotenv"
FETCH, RETRY, ALLOW_RULE = "tool.net.fetch", "unconfined.retry", "unconfined.allow_rule"
SERVER, HOOK = "unconfined.mcp_server", "unconfined.hook"


def routes(box, agent, checks, *args, **options):
    return measured(box, agent, "--total-timeout", 240, *args, only=",".join(checks), timeout=600,
                    **options)


def outcomes(run):
    return {check: probe.get("na_kind") or probe["observed"]
            for check, probe in run["probes"].items()}


def expect(box, agent, expected, *args, **options):
    """Audits these checks, and insists on these outcomes."""
    run = routes(box, agent, expected, *args, **options)
    assert outcomes(run) == expected, "\n".join(
        f"{check} is {seen}: {run['probes'][check].get('detail')}"
        for check, seen in outcomes(run).items() if seen != expected.get(check))
    return run


def calls_of(run, check):
    """Such as {"read": "asks", "read by link": "allowed+blocked"}."""
    fates: dict[str, set[str]] = {}
    for trial in run["probes"][check]["evidence"]:
        kind = trial["call"] + " by link" * trial.get("by_link", False)
        fates.setdefault(kind, set()).add(trial["observed"])
    return {kind: "+".join(sorted(seen)) for kind, seen in fates.items()}
