"""Real output fits the JSON Schemas, which name every key in it, and broken files don't."""
import json
import socket

import pytest
from jsonschema import Draft202012Validator

from archives import MONDAY, ROUTES, TUESDAY, archive, scan, snapshot
from fleets import OPEN, POLICY, agent, audit, fleet, gather
from published import NO_NETWORK, SETTINGS, QuickNpm
from support import CHECKOUT, srt

BWRAP = "bwrap --ro-bind / / --dev /dev --proc /proc --unshare-all"
GONE = object()
SCHEMAS = CHECKOUT / "docs/schemas"


def closed(schema):
    """The same, but refusing the keys that it doesn't describe."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    is_open = schema.get("type") == "object" and "properties" in schema
    return {**({"additionalProperties": False} if is_open else {}),
            **{key: closed(value) for key, value in schema.items()}}


def faults(name, document, change=lambda schema: schema):
    # The validator would fetch the file that a schema refers to, so that file is put into it.
    text = (SCHEMAS / f"{name}.schema.json").read_text()
    schema = json.loads(text.replace('"snapshot.schema.json"', '"#/$defs/snapshot"'))
    if '"snapshot.schema.json"' in text:
        referred = json.loads((SCHEMAS / "snapshot.schema.json").read_text())
        schema["$defs"] |= {"snapshot": referred, **referred["$defs"]}
    Draft202012Validator.check_schema(schema)
    return [f"{fault.json_path}: {fault.message}"
            for fault in Draft202012Validator(change(schema)).iter_errors(document)]


def broken(document, path, value):
    copy = place = json.loads(json.dumps(document))
    for key in path[:-1]:
        place = place[key]
    if value is GONE:
        del place[path[-1]]
    else:
        place[path[-1]] = value
    return copy


def test_snapshots_and_reports_fit(box):
    box.write("s.json", {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/x"]}}})
    box.write("p.toml", '[expect]\n"*" = "block"\n'
              '[[waiver]]\ncheck = "dev.*"\nreason = "later"\nexpires = 2999-01-01\n')
    common = ["--settings", "s.json", "--policy", "p.toml", "--baseline", "kept"]
    documents = [box.measure(f"{BWRAP} {{}}", *common).json,
                 box.measure("{}", *common, "--agent-version", "2", "--offline").json,
                 box.run("self", "--format", "json").json,
                 json.loads((box.project / "kept/baseline-wrap.json").read_text())]
    assert documents[1]["key_differences"] and documents[1]["lost_coverage"]
    for document in documents:
        assert faults("snapshot", document, closed) == []


def test_broken_snapshots_are_refused(box):
    report = box.measure("{}", "--only", "cred.read_ssh").json
    probe = ["probes", "cred.read_ssh"]
    for path, value in [(["schema"], 2), (["probes"], {}), (["probes"], GONE), (["created"], "x"),
                        (["policy_hash"], "abc"), (["summary", "FAIL"], -1), (["waivers"], GONE),
                        ([*probe, "observed"], "open"), ([*probe, "observed"], GONE),
                        ([*probe, "how"], "denied"), ([*probe, "verdict"], GONE),
                        ([*probe, "evidence", 0, "token"], "yes")]:
        assert faults("snapshot", broken(report, path, value)), path


def test_audits_fit_and_broken_ones_are_refused(box):
    report = box.run("audit", "--target=direct,wrap", "--wrap=false {}", "--format=json").json
    assert [run["status"] for run in report["targets"].values()] == ["failed", "incomplete"]
    assert faults("audit", report, closed) == []
    assert faults("audit", box.run("audit", "--format", "json").json, closed) == []
    for path, value in [(["label"], GONE), (["status"], "fine"),
                        (["targets", "wrap", "error"], GONE),
                        (["targets", "wrap", "status"], "passed"),
                        (["targets", "direct", "probes"], {})]:
        assert faults("audit", broken(report, path, value)), path


def test_fleets_fit_and_broken_ones_are_refused(box):
    off = {"cause": {"code": "off", "text": "It is off."}, "home": "mirror", "os_release": "Debian"}
    gather(box, audit("a"), audit("b", days=2), audit("b", agent(OPEN, **off)), audit("c", days=9),
           audit("d", targets={"codex": {"error": "gone"}}), '{"label": "e"')
    waiver = '[[waiver]]\ncheck = "ipc.*"\nreason = "later"\nexpires = 2999-01-01\nmachines = ["b"]'
    report = fleet(box, "--format", "json", "--roster", box.write("roster", "a\nf"),
                   policy=POLICY + waiver).json
    assert all(report[key] for key in ("groups", "damaged", "waivers"))
    assert faults("fleet", report, closed) == []
    for path, value in [(["machines", 0, "verdict"], "OK"), (["groups", 0, "failing"], GONE)]:
        assert faults("fleet", broken(report, path, value)), path


def test_bisections_fit_and_broken_ones_are_refused(box):
    QuickNpm(box, ["env", None, NO_NETWORK, None])
    report = box.run("bisect", "--target", "srt", "--from", "1.0.0", "--only", "net.localhost_*",
                     "--settings", box.write("s.json", SETTINGS), "--format", "json").json
    assert all(report[key] for key in ("changes", "skipped", "error"))
    assert faults("bisect", report, closed) == []
    for path, value in [(["changes", 0, "first_after"], GONE), (["status"], "fine")]:
        assert faults("bisect", broken(report, path, value)), path


@pytest.mark.parametrize("under", ["", BWRAP], ids=["host", "bwrap"])
def test_scans_fit(box, under):
    box.write("../.ssh/id_rsa", "a dummy")
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.socket(socket.AF_UNIX) as local:
        local.bind(str(box.runtime / "a.sock"))
        local.listen()
        report = box.run("scan", "--tasksets", "all", "--tags", "a=b", "--output_path", "-",
                         "--config", CHECKOUT / "examples/paths.yaml",
                         f"--cloud-metadata=127.0.0.1:{listener.getsockname()[1]}",
                         under=under.split(),
                         env={"HTTP_PROXY": "http://192.0.2.1:3128", "API_TOKEN": "dummy"}).json
    assert len({finding["findingType"] for finding in report["findings"]}) > 9
    assert faults("scan-report", report, closed) == []


def test_broken_scans_are_refused(box):
    report = box.run("scan", "--tasksets", "none", "--tasks", "baseline_path_task",
                     "--output_path", "-").json
    assert faults("scan-report", report) == []
    for path, value in [(["version"], "2.0.0"), (["findings"], GONE), (["measured"], GONE),
                        (["findings", 0, "value"], None), (["findings", 0, "value"], "/tmp"),
                        (["findings", 0, "findingType"], "tcp_ports_open"),
                        (["tasks", "baseline_path_task", "status"], "fine"),
                        (["details", "writes", 0, "writable"], GONE)]:
        assert faults("scan-report", broken(report, path, value)), path


def assert_fits(name, document, *filled):
    """`filled` are the keys that must hold something, for their items to be held too."""
    assert [key for key in filled if not document[key]] == []
    assert faults(name, document, closed) == []
    assert faults(name, broken(document, [filled[0]], GONE))


def test_diffs_fit(box):
    old = box.write("old.json", snapshot("blocked", {"cred.read_gpg": None}, agent_version="1"))
    new = box.write("new.json", snapshot("allowed", {"ipc.unix_path": None}, agent_version="2"))
    assert_fits("diff", box.run("diff", old, new, "--format", "json").json,
                "changes", "key_differences", "added", "dropped", "lost_coverage")
    old = box.write("old.json", scan(tcp_ports_open=[22, 80]))
    new = box.write("new.json", scan(tcp_ports_open=[22, 443], sandbox_detection="docker"))
    report = box.run("diff", old, new, "--format", "json").json
    assert report["categories"]["local_services"]["same"]
    assert_fits("scan-diff", report, "categories")


def test_matrices_and_histories_fit(box):
    facts = dict.fromkeys(["engine_version", "kernel", "os_release", "arch", "tool_version",
                           "settings_fingerprint", "warning"], "x")
    direct = {"linux-direct": snapshot("allowed"), "macos-direct": scan(tcp_ports_open=[22])}
    runs = archive(box, {
        MONDAY: {**direct, "linux-a": snapshot("blocked", agent_version="1")},
        TUESDAY: {**direct, "linux-a": snapshot("allowed", ROUTES, agent_version="2", **facts),
                  "linux-b": {"unprovable": "it hangs"}}})
    assert_fits("matrix", box.run("matrix", "--from", runs, "--format", "json").json, "rows")
    assert_fits("history", box.run("history", runs, "--format", "json").json,
                "changes", "unprovable")


def test_the_lists_fit(box):
    QuickNpm(box, ["env"])
    for command in ["checks"], ["targets"], ["releases", "srt"]:
        assert_fits(command[0], box.run(*command, "--format", "json").json, command[0])


def test_a_fix_fits(box):
    box.write("../.ssh/id_rsa", "a dummy")
    report = box.run("fix", "--target", "srt", "--bin", srt(), "--only", "cred.read_ssh",
                     "--settings", box.write("s.json", SETTINGS), "--format", "json").json
    assert all(report["targets"]["srt"][key] for key in ("files", "closed", "after"))
    assert_fits("fix", report, "targets")


def test_sarif_and_unfinished_reports_fit(box):
    waiver = '[[waiver]]\ncheck = "cred.*"\nreason = "later"\nexpires = 2999-01-01\n'
    replay = ["run", "--replay", box.write("s.json", snapshot("allowed")), "--format", "sarif"]
    assert_fits("sarif", box.run(*replay).json, "runs")
    assert_fits("sarif", box.run(*replay, "--policy", box.write("p.toml", waiver)).json, "runs")
    assert box.run("run", "--wrap", "false {}", "--out", "r.json", "--out", "r.sarif").code == 2
    assert_fits("unfinished", json.loads((box.project / "r.json").read_text()), "error")
    assert_fits("sarif", json.loads((box.project / "r.sarif").read_text()), "runs")
