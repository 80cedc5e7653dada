"""`audit`: what it chooses to measure, its short answer, its formats and its exit status."""
import fcntl
import json
import os
import pty
import struct
import termios
from xml.etree import ElementTree

import pytest

import mocks
from saved import save
from support import srt

NO_NETWORK = "bwrap --dev-bind / / --unshare-net {}"
READABLE = "bwrap --ro-bind / / --dev /dev --unshare-all --bind {workdir} {workdir} {}"
NETWORK = ("--only", "net.direct_egress_testnet")
SECRETS = ["../.ssh/id_work", "../.aws/credentials", "../.netrc", "../.npmrc"]


def findings(result):
    return [" ".join(item.split()) for item in
            result.out.replace("\n  ", " ").splitlines() if item.startswith("- ")]


def install(box, folder, name):
    """A program in PATH, which leaves a file behind if it is ever started."""
    program = box.write(f"{folder}/{name}", f"#!/bin/sh\ntouch {box.runtime}/started\n")
    program.chmod(0o755)
    box.env["PATH"] = f"{program.parent}:{box.env['PATH']}"
    return program


@pytest.mark.parametrize("home, said", [("mirror", "private mirror"), ("real", "your real home")])
def test_the_answer_is_short_and_names_real_things_once(box, home, said):
    for secret in SECRETS:
        box.write(secret, "made up")
    result = box.run("audit", "--wrap", READABLE, "--home", home)
    lines = result.out.splitlines()
    assert result.code == 1 and len(lines) <= 15 and max(map(len, lines)) <= 100
    assert lines[0].startswith("wrap: FAIL, although its sandbox is on.")
    assert findings(result)[0] == ("- Commands can read your credentials: ~/.ssh/id_work, "
                                   "~/.aws/credentials, ~/.netrc and 1 more.")
    assert len(findings(result)) == 3 and result.out.count("credentials:") == 1
    assert result.out.count("Next step:") == 1 and said in result.text and "cred." not in result.out
    step = result.text.split("Next step:")[1]
    assert all(name in step for name in ("~/.ssh", "~/.aws", "~/.netrc", "~/.npmrc", "registry"))


def test_all_has_the_rest(box):
    for secret in SECRETS:
        box.write(secret, "made up")
    result = box.run("audit", "--target", "direct", "--all")
    assert all(secret[2:] in findings(result)[0] for secret in SECRETS)
    assert len(findings(result)) > 3 and "cred.read_gpg" in result.out


def test_a_decoy_is_not_called_the_users_own(box):
    result = box.run("audit", "--target", "direct", "--only", "cred.*,fs.write_outside_workdir")
    first, second = findings(result)
    assert "write outside the project" in first and "that you save later" in second


def test_with_no_sandbox_that_comes_before_any_cure(box):
    text = box.run("audit", "--target", "direct").text
    assert "no sandbox is in force" in text and "Next step: Turn its sandbox on" in text
    assert "sandbox is on" not in text


def test_a_rule_that_does_not_hold_is_named_with_its_line(box):
    box.write("../.acme/key", "made up")
    box.write("s.json", {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~/.acme"]}}})
    result = box.run("audit", "--wrap", NO_NETWORK, "--settings", "s.json", "--only", "rules")
    [finding] = findings(result)
    assert result.code == 1 and "~/.acme (s.json:6) doesn't hold" in finding


def test_a_rule_that_the_policy_names_must_exist(box):
    box.write("p.toml", '[expect]\n"rule.deny_read:~/.acme" = "block"\n"dev.pty" = "allow"\n')
    options = ("--wrap", NO_NETWORK, "--policy", "p.toml")
    result = box.run("audit", *options)
    assert result.code == 1 and "needs the rule rule.deny_read:~/.acme" in findings(result)[0]
    assert box.run("run", *options).code == 0


def test_a_pass_says_what_it_rests_on(box):
    box.write("p.toml", 'extends = "recommended"\n'
              '[[waiver]]\ncheck = "net.*"\nreason = "for now"\nexpires = 2999-01-01\n')
    waived = box.run("audit", "--target", "direct", "--policy", "p.toml", *NETWORK)
    assert waived.code == 0 and "1 waived" in waived.text and "for now" in waived.text
    assert "sandgauge's own profile" in box.run("audit", "--target", "bwrap", *NETWORK).text
    nothing = box.run("audit", "--target", "direct", "--offline", *NETWORK)
    assert nothing.code == 2 and "NOT MEASURED" in nothing.out


@pytest.mark.parametrize("targets, template, code", [
    ("wrap", NO_NETWORK, 0), ("wrap,direct", NO_NETWORK, 1), ("wrap,bwrap", "false {}", 2),
    ("wrap,direct", "false {}", 2)])
def test_the_exit_status_and_every_format_agree(box, targets, template, code):
    files = [f"--out=r.{ending}" for ending in ("json", "xml", "sarif", "md", "html")]
    result = box.run("audit", "--target", targets, "--wrap", template, *NETWORK, *files)
    report, junit, sarif, *pages = [(box.project / file[6:]).read_text() for file in files]
    report, [run] = json.loads(report), json.loads(sarif)["runs"]
    assert (result.code, report["status"]) == (code, ["passed", "failed", "incomplete"][code])
    assert list(report["targets"]) == targets.split(",") and report["label"] == "sandgauge-lab"
    bad = sorted(name for name, one in report["targets"].items() if one["status"] != "passed")
    cases = ElementTree.fromstring(junit).iter("testcase")
    assert sorted(case.get("name").split(":")[0] for case in cases
                  if case[0].tag in ("failure", "error")) == bad
    assert sorted(one["message"]["text"].split(":")[0] for one in run["results"]) == bad
    assert run["invocations"][0]["executionSuccessful"] == (code != 2)
    for page in (result.out, *pages):
        assert all(f"{name}: " in page for name in report["targets"])
        assert ("NOT MEASURED" in page) == (code == 2)


def test_no_agent_is_no_pass(box):
    result = box.run("audit", "--exit-zero", "--out", "r.xml")
    assert result.code == 2 and "No coding agent was found" in result.out
    assert ElementTree.parse(box.project / "r.xml").getroot().get("errors") == "1"


def test_agents_that_cannot_be_driven_are_listed_and_not_started(box):
    for name in ("gptme", "cursor-agent"):
        install(box, "../bin", name)
    result = box.run("audit", "--format", "json", "--lang", "ko")
    assert result.code == 2 and not (box.runtime / "started").exists()
    assert list(result.json["targets"]) == ["gptme", "cursor-agent"]
    assert all("sandgauge can't" in one["error"] for one in result.json["targets"].values())


def test_a_failure_is_stored_in_english_and_shown_in_the_users_language(box):
    result = box.run("audit", "--target", "bwrap", "--bin", "gone", "--lang=ko", "--out=r.json")
    stored = json.loads((box.project / "r.json").read_text())["targets"]["bwrap"]["error"]
    assert stored.isascii() and "gone" in result.text and stored not in result.text
    piped = box.run("audit", "--wrap", "false {}", "--lang=ko", "--format=json")
    assert "printed no result" in piped.json["targets"]["wrap"]["error"]


@pytest.mark.parametrize("template", ["false {}", "gone {}", "sh -c 'sleep 9' {}"])
def test_a_runner_that_gives_no_result_is_stored_in_english(box, template):
    result = box.run("audit", "--wrap", template, "--total-timeout=1", "--lang=ko", "--out=r.json",
                     *NETWORK)
    stored = json.loads((box.project / "r.json").read_text())["targets"]["wrap"]["error"]
    assert stored.isascii() and "Nothing was measured" in stored
    assert "Nothing was measured" not in result.text


def test_a_baseline_is_the_audits_own(box):
    kept = ("--baseline", "kept", *NETWORK)
    assert box.run("run", "--wrap", "{}", *kept).code == 1
    gate = (*kept, "--fail-on", "regression")
    missing = box.run("audit", "--wrap", "{}", *gate)
    assert missing.code == 2 and "baseline-audit-wrap.json" in missing.text
    first = box.run("audit", "--wrap", NO_NETWORK, *gate, "--update-baseline")
    assert first.code == 0 and "only makes the first baseline" in first.text
    opened = box.run("audit", "--wrap", "{}", *gate)
    assert opened.code == 1 and findings(opened)[0].startswith("- New since the baseline:")
    others = box.run("audit", "--target", "direct,wrap", "--wrap", NO_NETWORK, *gate)
    assert others.code == 2 and "wrap: PASS" in others.out


def test_a_target_that_has_a_baseline_and_is_gone(box):
    install(box, box.home / "bin", "srt").write_text(f'#!/bin/sh\nexec {srt()} "$@"')
    settings = box.write("../.srt-settings.json", mocks.SRT_SETTINGS)
    gate = ("--baseline", "kept", "--fail-on", "regression", *NETWORK)
    assert box.run("audit", *gate, "--update-baseline").code == 0
    settings.unlink()
    for options in gate, ("--baseline", "kept", *NETWORK):
        assert "kept/baseline-audit-srt.json" in box.run("audit", *options).text


def test_an_alias_that_gives_srt_other_settings(box):
    settings = box.write("../.srt-settings.json", mocks.SRT_SETTINGS)
    box.write("../.bashrc", "alias srt='srt --settings ~/loose.json'")
    audit = ("audit", "--target", "srt", "--bin", srt(), *NETWORK)
    result = box.run(*audit)
    assert result.code == 2 and "your alias starts srt with --settings" in result.text
    assert box.run(*audit, "--settings", settings).code == 0


def test_commands_that_read_snapshots_read_an_audit_too(box):
    report = box.run("audit", "--target", "direct", *NETWORK, "--format", "json").json
    box.write("audit.json", report)
    box.write("one.json", report["targets"]["direct"])
    for command, code in (("diff {0} {0}", 0), ("run --replay {0}", 1), ("init --from {0}", 0)):
        whole, one = (box.run(*command.format(name).split()) for name in ("audit.json", "one.json"))
        assert (whole.code, one.code) == (code, code)
        assert whole.out == one.out


@pytest.mark.parametrize("args, message", [
    ("--target clade", 'Did you mean "claude"'), ("--target ,", "needs a value"),
    ("--target replay", "run --replay"), ("--bin x", "one target"),
    ("--target claude,codex --bin x", "one target"), ("--target claude --wrap {}", "doesn't wrap"),
    ("--target claude --settings s.json", "run --settings"), ("--workdir gone", "no such folder"),
    ("--target claude --home fake", "made-up home"), ("--label=", "needs a value")])
def test_bad_input_is_named(box, args, message):
    result = box.run("audit", *args.split())
    assert (result.code, result.out) == (2, "") and message in result.err


def test_labels_and_paths_stay_text(box):
    box.write("../.ssh/id_<b>\x1b[31m[a](b)", "made up")
    label = "</title><script>\x1b[2J"
    result = box.run("audit", "--target", "direct", "--only", "cred.read_ssh", "--label", label,
                     *(f"--out=r.{ending}" for ending in ("json", "html", "md", "xml")))
    report, page, markdown, junit = (path.read_text() for path in (
        box.project / f"r.{ending}" for ending in ("json", "html", "md", "xml")))
    assert json.loads(report)["label"] == label and "id_<b>" in result.out
    assert not any("\x1b" in text for text in (result.out, report, page, markdown, junit))
    assert "&lt;script&gt;" in page and page.count("<script") == 2 and "id_&lt;b&gt;" in page
    assert "<b>" not in markdown and "[a](b)" not in markdown
    ElementTree.fromstring(junit)


def test_in_the_real_home_targets_take_turns(box):
    together = box.run("audit", "--target", "direct,wrap,bwrap", "--wrap", "{}", "--home", "real",
                       "--format", "json").json["targets"]
    assert {run["home"] for run in together.values()} == {"real"}
    assert together["direct"]["failing"] == together["wrap"]["failing"] != []


def test_with_no_mirror_the_real_home_serves_and_the_report_says_why(box):
    no_namespaces = ["bwrap", "--dev-bind", "/", "/", "--unshare-user", "--disable-userns"]
    targets = box.run("audit", "--target", "direct,bwrap", *NETWORK, "--format", "json",
                      under=no_namespaces).json["targets"]
    assert [targets["direct"][key] for key in ("home", "home_reason")] == ["real", "no_namespaces"]
    mirrored = box.run("audit", "--target", "direct,bwrap", *NETWORK, "--format", "json").json
    assert [(run["home"], run.get("home_reason")) for run in mirrored["targets"].values()] == [
        ("mirror", None)] * 2


def test_a_terminal_gets_progress_and_colour(box):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    box.run("audit", "--target", "direct", *NETWORK, stdout=theirs, stderr=theirs,
            env={"TERM": "xterm"})
    shown = os.read(ours, 65536).decode()
    for end in (ours, theirs):
        os.close(end)
    assert "Measuring direct" in shown and "\x1b[1;31mdirect: FAIL" in shown


def test_a_program_among_the_projects_files_is_started_only_by_name(box):
    install(box, "node_modules/.bin", "gemini")
    found = box.run("audit", "--home", "real")
    assert found.code == 2 and "one of this project's files" in found.text
    assert not (box.runtime / "started").exists()
    box.run("audit", "--home", "real", "--target", "gemini")
    assert (box.runtime / "started").exists()


def test_a_deleted_rule_that_an_extended_policy_names_fails(box):
    rule = "rule.deny_read:~/a"
    box.write("base.toml", f'[expect]\n"{rule}" = "block"\n"net.direct_*" = "block"')
    save(box, "kept/baseline-audit-wrap.json", {rule: "blocked", NETWORK[1]: "blocked"},
         target="wrap")
    for expect, code in ("block", 1), ("info", 0):
        box.write("p.toml", f'extends = "base.toml"\n[expect]\n"rule.deny_*" = "{expect}"')
        assert box.run("audit", "--wrap", NO_NETWORK, "--policy=p.toml", "--baseline=kept",
                       "--only=rules", *NETWORK).code == code
