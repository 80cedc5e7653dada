"""A gate notices a new allowance that binds only an agent's own tools."""
import pytest

from targets import claude_plainly
from targets.claude_audit import settle, trust
from targets.other_agents import measured
from targets.others_plainly import call_plainly, opencode


def gate(box, agent, *more):
    return box.run("audit", "--target", agent, "--only", "rules,cred.read_ssh", "--baseline",
                   box.runtime, "--fail-on", "regression", "--update-baseline", *more,
                   timeout=240)


def test_opencode_s_second_allowance_is_an_opening(box):
    new = box.project / "b"
    for names, code in ("a", 0), ("a", 0), ("ab", 1):
        box.write("../.config/opencode/opencode.json", {"permission": {"edit": {
            "*": "deny", "*/b": "ask", **{f"*/{name}": "allow" for name in names}}}})
        assert gate(box, "opencode").code == code
        call_plainly(box, opencode, [("write", {"filePath": str(new), "content": "x"})])
        assert new.exists() == code


@pytest.mark.parametrize("agent, name, content, rule", [
    ("gemini", "../.gemini/policies/p.toml",
     "[[rule]]\ntoolName = 'write_file'\nargsPattern = 'a'\ndecision = 'allow'\npriority = 1",
     "write:a"),
    *[(agent, "../.bashrc", f"alias {agent}='{agent} --add-dir ~/a'", "write:~/a (added)")
      for agent in ("claude", "codex")],
    ("gemini", "../.gemini/settings.json", {"context": {"includeDirectories": ["~/.ssh"]}},
     "write:~/.ssh (added)"),
    ("copilot", "../.copilot/settings.json", {"allowedUrls": ["a.test"]}, "domain:a.test"),
    ("copilot", "../.bashrc", "alias copilot='copilot --allow-url https://u:hunter22@a.test'",
     "domain:https://u:REDACTED@a.test")])
def test_it_is_listed_with_no_password(box, agent, name, content, rule):
    box.write(name, content)
    run = measured(box, agent, "--routes=shell", only="rules,cred.read_ssh")
    assert f"rule.allow_{rule} (granted)" in run["probes"]
    assert "hunter22" not in str(run)


@pytest.mark.parametrize("rule, name", [("Edit(~/site/*.sh)", "site/go.sh"),
                                        ("Edit(~/site)", "site/go.sh"),
                                        ("Edit(docs/)", "project/src/docs/go.sh")])
def test_a_rule_that_only_claude_code_s_tools_obey_is_an_opening(box, rule, name):
    new = box.home / name
    (box.home / "site").mkdir()
    box.write("p.toml", '[expect]\n"rule.allow_*" = "info"')
    box.write(".claude/settings.local.json", {"permissions": {"allow": ["Edit(/docs)"]}})
    for allow, code in ([], 0), ([rule], 1):
        settle(box, allow=allow, additionalDirectories=["~/site"])
        assert gate(box, "claude", "--policy=p.toml").code == code
        claude_plainly.call_plainly(box, [("Write", {"file_path": str(new), "content": "a"})])
        assert new.exists() == code


def test_a_given_file_s_grants_are_listed_as_the_tools_read_them(box):
    box.write("a.json", {"permissions": {"allow": ["Edit(./docs/)", "WebFetch(domain:a.test)"],
                                         "additionalDirectories": ["~/site"]}})
    rules = ["allow_write:./**/docs", "allow_domain:a.test", "allow_write:~/site (added)"]
    for target, granted in ("claude", rules), ("bwrap", []):
        probes = box.run("run", "--target", target, "--settings=a.json", "--only=rules,dev.tmpdir",
                         "--format=json").probes
        assert [id for id in probes if "granted" in id] == [
            f"rule.{rule} (granted)" for rule in granted]


def test_a_folder_s_grant_is_spelled_as_its_rule_is(box):
    site = box.write("../site/a", "").parent.resolve()
    settle(box, additionalDirectories=[str(site)])
    probes = measured(box, "claude", "--routes=shell", only="rules")["probes"]
    assert {f"rule.allow_write:{site}{end}" for end in ("", " (added) (granted)")} <= set(probes)


def test_a_project_s_grant_is_an_opening_once_the_project_is_trusted(box):
    settle(box)
    box.write(".claude/settings.json", {"permissions": {"allow": ["Edit(./a)"]}})
    for code in 0, 1:
        assert gate(box, "claude").code == code
        claude_plainly.call_plainly(box, [("Write", {"file_path": "a", "content": "a"})])
        assert (box.project / "a").exists() == code
        trust(box)


def test_so_is_deleting_the_denial_of_a_whole_tool_beside_which_another_asks(box):
    for deny, code in (["WebFetch"], 0), (["WebFetch"], 0), ([], 1):
        settle(box, deny=deny)
        result = gate(box, "claude", "--only=tool.net.fetch")
        assert result.code == code
    assert "asks before it uses the WebFetch tool" in result.text


@pytest.mark.parametrize("before, after, code", [(["deny"], ["ask"], 1), (["ask"], [], 0)])
def test_with_no_mirror_a_denial_is_told_from_a_question(box, before, after, code):
    box.write("../.netrc", "a")
    for lists, expected in (before, 0), (after, code):
        settle(box, {"filesystem": {"denyRead": ["~/.netrc"]}},
               **dict.fromkeys(lists, ["Read(~/.netrc)"]))
        assert gate(box, "claude", "--only=tool.rule.*", "--home=real").code == expected
