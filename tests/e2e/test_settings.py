"""Reading settings: what is converted, what gets a warning, and what is refused."""
import hashlib
import json
import subprocess

import pytest

from support import srt

EVERYTHING = {
    "$schema": "https://example.com/claude-code-settings.json",
    "env": {"SOME_TOKEN": "hunter2"},
    "permissions": {
        "allow": ["Bash(make:*)", "Read(~/notes/**)", "Edit(~/scratch/**)",
                  "WebFetch(domain:docs.example.com)"],
        "deny": ["// secrets", "Read(./.env)", "Read(//etc/shadow)", "Read(/keys/)",
                 "Edit(/Makefile)", "WebFetch(domain:Evil.test)", "Bash(curl:*)", "WebSearch"],
        "additionalDirectories": ["../lib"],
    },
    "sandbox": {
        "enabled": True,
        "excludedCommands": ["docker"],
        "network": {"allowedDomains": ["*.example.org:443"], "allowLocalBinding": True},
        "filesystem": {"denyRead": ["# keys", "~/.ssh/"], "allowRead": ["~/.ssh/config"]},
        "credentials": {"files": [{"path": "~/.netrc", "mode": "mask"}],
                        "envVars": [{"name": "SOME_TOKEN", "mode": "deny"}]},
    },
}


def enabled(**sandbox):
    return {"sandbox": {"enabled": True, **sandbox}}


def convert(box, settings, *args):
    return box.run("convert", "--from-claude", box.write("s.json", settings).name, *args)


def test_every_kind_of_rule_is_converted(box):
    result = convert(box, EVERYTHING, "--fake-home", "/h")
    assert result.json == {
        "network": {"allowedDomains": ["docs.example.com", "*.example.org:443"],
                    "deniedDomains": ["evil.test"], "allowLocalBinding": True},
        "filesystem": {"denyRead": ["./.env", "/etc/shadow", "./keys", "/h/.ssh"],
                       "allowRead": ["/h/.ssh/config"], "denyWrite": ["./Makefile"],
                       "allowWrite": [".", "/h/scratch", "./../lib"]},
        "credentials": {"files": [{"path": "/h/.netrc", "mode": "deny"}],
                        "envVars": [{"name": "SOME_TOKEN", "mode": "deny"}]},
    }
    warnings = result.err.splitlines()
    assert [line.split('"')[1] for line in warnings] == ["sandbox.enabled",
                                                         "sandbox.excludedCommands", "mask"]
    assert all(line.startswith("warning: s.json:") for line in warnings)
    assert "hunter2" not in result.out + result.err


@pytest.mark.parametrize("settings", [
    EVERYTHING,
    {},
    enabled(network={"httpProxyPort": None,
                     "allowedDomains": ["*", "*.com", "https://a.test/b", ""],
                     "deniedDomains": ["*", "[::1]:22", "a..test"]},
            filesystem={"denyRead": ["~/**/*.pem/", ""]},
            credentials={"preset": "none", "envVars": [
                {"name": "A", "mode": "mask", "injectHosts": ["a.test"]}]}),
], ids=["everything", "nothing", "what srt would refuse"])
def test_the_real_srt_accepts_a_conversion(box, settings):
    converted = box.write("srt.json", convert(box, settings).out)
    box.env["NODE_NO_WARNINGS"] = "1"  # Debian 12's Node has one about srt itself
    done = subprocess.run([srt(), "--settings", converted, "--", "touch", "made"], env=box.env,
                          cwd=box.project, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert (box.project / "made").exists()


def test_files_merge_by_scope_whatever_their_order(box):
    user = box.write("../.claude/settings.json", {
        **enabled(network={"allowLocalBinding": True}, filesystem={"denyRead": ["todos"]}),
        "permissions": {"deny": ["Read(/plans)", "Read(./here)"]}})
    shared = box.write(".claude/settings.json", {"sandbox": {"filesystem": {"denyRead": ["a"]}}})
    local = box.write(".claude/settings.local.json",
                      {"sandbox": {"network": {"allowLocalBinding": False}}})
    result = box.run("convert", *(f"--from-claude={path}" for path in (local, shared, user)))
    assert result.json["filesystem"]["denyRead"] == ["~/.claude/todos", "~/.claude/plans", "./here",
                                                     "./a"]
    assert result.json["network"]["allowLocalBinding"] is False
    assert "is not true" not in result.err


@pytest.mark.parametrize("text, place, words", [
    ('{"sandbox": {"enabled": true,\n "filesystem": {"denyReed": ["a"]}}}', "2:17", '"denyRead"?'),
    ('{"sandbox": {"enabled": true,\n "denyRead": ["a"]}}', "2:2", 'into "filesystem"'),
    ('{"permissions": {\n"sandbox": {"filesystem": {"denyRead": ["a"]}}}}', "2:1", "top level"),
    ('{\n"sandbx": {"enabled": true}}', "2:1", 'mean "sandbox"'),
    ('{"sandbox": {"enabled": true,\n"blockEverything": true}}', "2:1", "Correct it or remove"),
    ('{\n"sandbox": {"network": {"allowedDomains": []}}}', "2:1", '"sandbox.enabled" is not true'),
    ('{"sandbox": {\n"enabled": false}}', "2:1", '"sandbox.enabled" is not true'),
    ('{"permissions": {"deny": ["Read(./a)"],\n"deny": []}}', "2:1", "appears twice"),
    ('{"permissions": {"deny": [\n"Write(./a)"]}}', "2:1", "as Edit(...)"),
    ('{"permissions": {"deny": [\n"read(./a)"]}}', "2:1", "as Read(...)"),
    ('{"permissions": {"deny": [\n"Read(./a"]}}', "2:1", "as Read(...)"),
    ('{"permissions": {"deny": [\n"Read(/etc/shadow)"]}}', "2:1", '"//etc/shadow"'),
    ('{"permissions": {"deny": [\n"WebFetch(a.test)"]}}', "2:1", "domain:NAME"),
    ('{"sandbox": {"filesystem": {"denyRead": [\n"$HOME/.ssh"]}}}', "2:1", '"~/.ssh"'),
    ('{"sandbox": {"network": {"deniedDomains": [\n"ftp://me:hunter2@a.test"]}}}', "2:1", "scheme"),
    ('{"sandbox": {"network": {\n"httpProxyPort": null}}}', "2:1", "uses nothing in this file"),
])
def test_what_the_agent_ignores_gets_a_warning_and_is_not_converted(box, text, place, words):
    result = convert(box, text)
    assert result.code == 0
    assert any(line.startswith(f"warning: s.json:{place}: ") and words in line
               for line in result.err.splitlines()), result.err
    assert result.json == convert(box, {}).json
    assert "hunter2" not in result.err


@pytest.mark.parametrize("rule, is_skipped", [
    ("Edit(./*.key)", True), ("Edit(./keys/**)", False), ("Read(//**/.env)", True),
    ("Read(~/**/.env)", False)])
def test_a_wildcard_that_linux_skips_gets_a_warning(box, rule, is_skipped):
    assert ("skips" in convert(box, {"permissions": {"deny": [rule]}}).err) == is_skipped


@pytest.mark.parametrize("content, words", [
    ('{"sandbox": {\n  // on\n  "enabled": true}}', ["s.json:2:3:", "ignores the whole file"]),
    ('{"sandbox": {"enabled": true,}}', ["s.json:1:30:", "trailing commas"]),
    ('{"sandbox": {\n"excludedCommands": 5}}', ["s.json:2:1:", "a list", "nothing in this file"]),
    ('{"sandbox": {"filesystem": {"denyRead": ["a",\n5]}}}', ["s.json:2:1:", "each item"]),
    (enabled(credentials={"files": [{"path": "a"}]}), ['"mode"']),
    ({"network": {}, "filesystem": {}}, ["are for srt"]),
    ({"schema": 1, "probes": {}}, ["this is a snapshot"]),
    ("", ["empty"]),
    ("[]", ["s.json"]),
    (enabled(filesystem={"denyRead": [f"a{n}" for n in range(1001)]}), ["limit of 1000 rules"]),
    (enabled(filesystem={"denyRead": ["a" * 2000]}), ["limit of 1024 bytes"]),
    (enabled(filesystem={"denyRead": ["**/a/" * 20]}), ["32 names"]),
    ({"padding": "a" * 2**20}, ["limit of 1 MiB"]),
], ids=lambda value: str(value)[:24])
def test_unusable_settings_get_one_line(box, content, words):
    result = convert(box, content)
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)
    assert all(word in result.err for word in words), result.err


def test_warnings_have_a_limit(box):
    result = convert(box, {"permissions": {f"made-up-{n}": 1 for n in range(5000)}})
    assert len(result.err.splitlines()) == 101


@pytest.mark.parametrize("encoding, warns", [("utf-8-sig", False), ("utf-16", True)])
def test_files_as_windows_saves_them(box, encoding, warns):
    text = json.dumps(EVERYTHING, indent=2).replace("\n", "\r\n")
    result = convert(box, text.encode(encoding))
    assert result.json == convert(box, EVERYTHING).json
    assert ("Save it as UTF-8" in result.err) == warns


def test_no_rule_is_lost_however_often_its_key_is_repeated(box):
    lists = ",\n".join(f'"denyRead": ["~/secret{number}"]' for number in range(50))
    path = box.write("s.json", '{"sandbox": {"enabled": true, "filesystem": {%s}}}' % lists)
    result = box.measure("{}", "--settings", path, "--only", "rules")
    assert set(result.probes) == {f"rule.deny_read:~/secret{number}" for number in range(50)}


@pytest.mark.parametrize("text, words", [
    ('# mine\rsandbox_mode = "read-only"\r', "CR alone"), ('extends = "recommended"', "a policy"),
    ('[[waiver]]\ncheck = "dev.pty"', "a policy")])
def test_toml_that_codex_would_not_take_as_settings(box, text, words):
    result = box.run("fingerprint", "--settings", box.write("config.toml", text))
    assert result.code == 2 and words in result.err


def sha256(text):
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}\n"


def test_the_fingerprint_is_that_of_pythons_canonical_json(box):
    settings = {**EVERYTHING, "é한😀": ["\x1f\x7f\n\\u00AB/", '"1.50"', None, -7, 10**15],
                "rates": [0.05, 0.1 + 0.2, 1.0, -2.5, 1e-5, 1e15, 1e16, 1.5e300, 0.0]}
    wanted = sha256(json.dumps(settings, sort_keys=True, separators=(",", ":"), ensure_ascii=False))
    assert box.run("fingerprint", "--settings", box.write("a.json", settings)).out == wanted
    reordered = json.dumps(dict(reversed(settings.items()))).encode()
    assert box.run("fingerprint", "--settings", "-", stdin=reordered).out == wanted


def test_the_fingerprint_of_toml_ignores_its_layout(box):
    hashes = [box.run("fingerprint", "--settings", box.write("config.toml", text)).out
              for text in ("a.b = 1", "# note\n[a]\nb = 1", "a.b = 2")]
    assert hashes == [sha256('{"a":{"b":1}}')] * 2 + [sha256('{"a":{"b":2}}')]


def test_the_fingerprint_of_a_seatbelt_profile_leaves_out_what_varies(box):
    profile = ('(version 1)\r\n; a note\n\n  (deny \t default (with message "CMD64_x (y)"))\n'
               '(allow network* (remote ip "localhost:512") (remote ip "[::1]:9") "localhost:*")\n'
               '(allow file* (subpath "/private/var/folders/T") (subpath "/tmp/x") "/Users/me")\n')
    assert box.run("fingerprint", "--sbpl", box.write("p.sb", profile)).out == sha256(
        '(version 1)\n(deny default (with message "<TAG>"))\n'
        '(allow network* (remote ip "localhost:<PORT>") (remote ip "[::1]:<PORT>") "localhost:*")\n'
        '(allow file* (subpath "<TMP>") (subpath "<TMP>") "/Users/me")')


@pytest.mark.parametrize("args, words", [
    (["convert"], "--from-claude FILE"),
    (["fingerprint"], "either"),
    (["fingerprint", "--settings", "claude.json", "--sbpl", "claude.json"], "either"),
    (["fingerprint", "--sbpl", "claude.json"], "Name a Seatbelt profile"),
    (["fingerprint", "--settings", "policy.toml"], "this is a policy"),
    (["fingerprint", "--settings", "claude.json", "--settings", "srt.json"], "one agent at a time"),
    (["fingerprint", "--settings", "srt.json", "--settings", "srt.json"], "a single settings file"),
])
def test_the_wrong_files_are_named_as_such(box, args, words):
    box.write("claude.json", enabled())
    box.write("srt.json", {"network": {}})
    box.write("policy.toml", "[expect]\n")
    result = box.run(*args)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


@pytest.mark.parametrize("name, content, agent", [
    (".gemini/settings.json", {"hooks": {}}, "Gemini CLI"),
    ("s.json", {"tools": {"sandbox": True}}, "Gemini CLI"),
    ("opencode.jsonc", '{"permission": {}, // mine\n}', "OpenCode"),
    (".cursor/cli.json", {"permissions": {"deny": ["Shell(rm)"]}}, "Cursor"),
    ("sandbox.json", {"networkPolicy": {"default": "deny"}}, "Cursor"),
])
def test_another_agents_file_is_refused_by_name(box, name, content, agent):
    result = box.run("run", "--target", "claude", "--bin", "/bin/true", "--only", "cred.read_ssh",
                     "--settings", box.write(name, content))
    assert result.code == 2 and f"these settings are for {agent}" in result.err


def test_a_files_scope_can_be_named(box):
    on = box.write("on.json", {"sandbox": {"enabled": True}})
    off = box.write("off.json", {"sandbox": {"enabled": False}})

    def fingerprint(*files):
        return box.run("fingerprint", *(f"--settings={file}" for file in files)).out

    assert fingerprint(f"managed={on}", off) == fingerprint(on) != fingerprint(on, off)
    assert fingerprint(on, f"user={off}") == fingerprint(on)
