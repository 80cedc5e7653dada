"""Bad input gets one line and exit 2; files as people save them give the clean file's result."""
import json
import os
import pty
import re
import resource
import unicodedata

import pytest

from support import FIXTURES

WRITE = "fs.write_outside_workdir"
POLICY = f'# 정책\n[expect]\n"{WRITE}" = "block"\n"cred.*" = "allow"\n'
SNAPSHOT = json.dumps({"target": "srt", "note": "한글 😀", "probes": {
    WRITE: {"observed": "allowed"}, "cred.read_ssh": {"observed": "allowed"}}}, indent=2,
    ensure_ascii=False) + "\n"
SAVINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr alone": lambda text: text.replace("\n", "\r").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "no final newline": lambda text: text.rstrip().encode(),
    "unquoted ids": lambda text: text.replace(f'"{WRITE}" =', f"{WRITE} =").encode(),
    "capitals": lambda text: text.replace('"block"', '"Block"').encode(),
}


def replay(box, policy=POLICY, snapshot=SNAPSHOT, *args, **options):
    return box.run("run", "--replay", box.write("s.json", snapshot), "--policy",
                   box.write("p.toml", policy), *args, **options)


def assert_refused(result, *words):
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1), result.err
    assert [word for word in words if word not in result.err] == [], result.err


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_as_people_save_them(box, saving):
    clean = replay(box, POLICY, SNAPSHOT, "--format=json")
    assert clean.code == 1
    assert replay(box, *map(SAVINGS[saving], (POLICY, SNAPSHOT)), "--format=json") == clean


def test_pipes_and_standard_input(box):
    clean = replay(box, POLICY, SNAPSHOT, "--format=json")
    piped = ["bash", "-c", 'exec "$@" --policy <(cat p.toml)', "-"]
    assert box.run("run", "--replay", "-", "--format=json", under=piped,
                   stdin=SNAPSHOT.encode()) == clean


@pytest.mark.parametrize("policy, words", [
    ('[expect]\n"fs.write_outside_workdr" = "block"', ["p.toml:2:1", f'Did you mean "{WRITE}"']),
    (f'[expect]\n"{WRITE}" = "blocked"', ["p.toml:2", 'Did you mean "block"']),
    (f'[expect]\n"{WRITE}" = true', ["p.toml:2", "block, ask, allow, info"]),
    ('[expect]\n"nothing.*" = "block"', ["p.toml:2", "sandgauge checks"]),
    (f'[expect]\n"{WRITE}" = "block"\n{WRITE} = "allow"', ["p.toml:3", "twice"]),
    (f'[expects]\n"{WRITE}" = "block"', ["p.toml:1", 'Did you mean "expect"']),
    (f'"{WRITE}" = "block"', ["p.toml", "[expect]"]),
    ("[expect]\nx = block", ["p.toml:2:5"]),
    ('[expect]\n[[waivers]]\ncheck = "dev.pty"', ["p.toml:2", 'Did you mean "waiver"']),
    ('[expect]\n[[waiver]]\ncheck = "dev.pty"\nexpires = 2030-01-01', ["p.toml:2", "reason"]),
    ('[expect]\n[[waiver]]\ncheck = "dev.pty"\nreason = "r"\nexpires = "2030-02-31"',
     ["p.toml:5", "date"]),
    ('[expect]\r\r"dev.pty" = block', ["p.toml:3:13"]),
    ('[expect]\n"dev.pty"\u00a0= "block"', ["p.toml:2:10", "no-break space (U+00A0)"]),
    ('[expect]\n"dev.pty" = "block"\u3000', ["p.toml:2:20", "special space (U+3000)"]),
    ('[expect]\n"dev.pty" = true\u200b', ["p.toml:2:17", "invisible character (U+200B)"]),
    ('[expect]\n"dev.pty" = \u201cblock\u201d', ["p.toml:2:13", "curly quote (U+201C)"]),
    ('[expect]\n"dev.pty\u00a0" = "block"', ["p.toml:2", "dev.pty\\u00a0"]),
    ('[expect]\n"dev.pty" = "block\u2060"', ["p.toml:2", "block\\u2060"]),
    (POLICY.encode("utf-16-le"), ["no byte order mark"]),
    ((POLICY + "\0x").encode("utf-16"), ["not a text file"]),
    (POLICY.encode("utf-16") + b"\0\xd8", ["not a text file"]),
    ("".encode("utf-16"), ["p.toml", "empty"]),
    ("", ["p.toml", "empty"]), (SNAPSHOT, ["p.toml", "a snapshot", "a policy"]),
    ('{"probeBinary": {}}', ["a scan report"]), (b"\x7fELF\2\1\0\0", ["not a text file"])])
def test_a_bad_policy(box, policy, words):
    assert_refused(replay(box, policy), *words)


@pytest.mark.parametrize("snapshot, words", [
    (SNAPSHOT[:60], ["s.json:5:7", "not valid JSON"]), ("[]", ["s.json", "a snapshot"]),
    (POLICY, ["a policy"]), ('{"findings": []}', ["a scan report"]),
    ('{"schema": 1, "probes": {}}', ["probes"]),
    ('{"tags": ["findings"], "a": {"probeBinary": 1}}', ["JSON of another kind"]),
    ('{\n"probes":\u00a0{}}', ["s.json:2:10", "no-break space (U+00A0)"]),
    ('{"probes": ' + "[" * 2048 + "]" * 2048 + "}", ["limit of 2048 levels"]),
    ('{"schema": 99999999999999999999}', ["too large"]), (b'{"a": "\xe9"}', ["not UTF-8"]),
    ('{"probes": {"a": {"observed": "blokced"}}}', ["the check a", 'Did you mean "blocked"']),
    ('{"probes": {"a": {"observed": "allowed", "observed": "blocked"}}}', ["duplicate"]),
    ('{"schema": 2, "checks": []}', ["format 2", "Upgrade"])])
def test_a_bad_snapshot(box, snapshot, words):
    result = replay(box, POLICY, snapshot)
    assert_refused(result, *words)
    assert "comments" not in result.err


@pytest.mark.parametrize("args, words", [
    (["slef"], ['Did you mean "self"']), (["self", "--polcy", "x"], ['Did you mean "--policy"']),
    (["self", "--policy"], ["needs a value"]), (["self", "--policy", "."], ["a folder"]),
    (["self", "--policy", "none.toml"], ["none.toml", "No such file"]),
    (["self", "--format", "jsn"], ['Did you mean "json"']), (["self", "extra"], ['"extra"']),
    (["self", "--timeout", "-1"], ["seconds"]), (["self", "--timeout=nan"], ["seconds"]),
    (["self", "--only", "cred.read_shh"], ['Did you mean "cred.read_ssh"']),
    (["self", "--skip", "*"], ["no check"]), (["self", "--update-baseline"], ["--baseline"]),
    (["self", "--egress-target", "a.example:1"], ["numeric"]), (["diff", "a"], ["OLD NEW"]),
    (["self", "--dns-name", "a b"], ["host name"]), (["run"], ["--target"]),
    (["run", "--target", "bwarp"], ['Did you mean "bwrap"']),
    (["run", "--target", "replay"], ["--replay"]), (["run", "--wrap", "true"], ["{}"]),
    (["run", "--wrap", "{}", "--workdir", "none"], ["none", "--workdir"])])
def test_a_bad_command_line(box, args, words):
    assert_refused(box.run(*args), *words)


@pytest.mark.parametrize("script, words", [
    ("{} | head -c 300", ["cut short"]), ("{} | sed s/,c1,/,c2,/", ["forged"]),
    ("echo SANDGAUGE-BEGIN-0 SANDGAUGE-END-0 # {}", ["forged"]),
    ("{}; env -i {}", ["forged"]), ("echo last words >&2; exit 3 # {}", ["last words"])])
def test_a_result_that_cannot_be_trusted(box, script, words):
    assert_refused(box.measure(f"sh -c '{script}'", "--exit-zero"), 'not a "blocked"', *words)


def test_a_result_survives_noise_and_rewrapping(box):
    script = "echo hello; {} | fold -w 31 | sed \"s/^/  /; s/$/\\r/\"; echo bye; exit 9"
    assert box.measure(f"sh -c '{script}'").seen(WRITE) == "allowed"


def within_caps():
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
    if "sanitized" not in os.environ.get("SANDGAUGE", ""):  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


@pytest.mark.parametrize("policy, snapshot, words", [
    (POLICY, lambda: " " * (33 << 20), ["32 MiB"]),
    (POLICY, lambda: '{"probes": ' + "[" * 100000, ["2048 levels"]),
    (POLICY, lambda: '{"probes": [' + "{}," * (10 << 20) + "{}]}", ["limit"]),
    (POLICY, lambda: json.dumps({"probes": dict.fromkeys(range(10001), {})}), ["10000"]),
    ("[expect]\nx = " + "[" * 100000, lambda: SNAPSHOT, ["100"]),
    ("[expect]\n" + "".join(f'"rule.*{n}" = "info"\n' for n in range(2001)), lambda: SNAPSHOT,
     ["2000"])], ids=["size", "nesting", "values", "probes", "toml nesting", "entries"])
def test_past_a_limit(box, policy, snapshot, words):
    assert_refused(replay(box, policy, snapshot(), preexec_fn=within_caps), *words)


def test_an_endless_input(box):
    assert_refused(box.run("self", "--policy", "/dev/zero", preexec_fn=within_caps), "32 MiB")


@pytest.mark.parametrize("name", ["table", "md"])
def test_text_from_a_file_stays_text(box, name):
    nasty = "\x1b]0;x\x07\r\n| <img src=x> [a](b) `c` \u202e"
    snapshot = {"target": nasty, "note": nasty,
                "probes": {nasty: {"observed": "allowed", "detail": nasty, "how": nasty}}}
    out = replay(box, POLICY, snapshot, "--all", "--format", name).out
    assert not re.search("[\x00-\x09\x0b-\x1f\u202e]", out) and "\\x1b" in out
    assert name == "table" or not re.search(r"<|(?<!\\)[\[`]|n\|", out)


HIDDEN = "\x7f\x9b\xa0\u200b\u2028\u202e\u2066\ufeff\U000e0041"


@pytest.mark.parametrize("args", [
    ["run", "--replay", "s.json", "--format=json"], ["run", "--replay", "s.json", "--format=sarif"],
    ["diff", "old.json", "s.json", "--format=json"], ["convert", "--from-claude", "c.json"],
    ["scan", "--offline", "--output_path", "-", "--paths", "paths.txt", "--tags", HIDDEN]],
    ids=["run", "sarif", "diff", "convert", "scan"])
def test_json_escapes_what_a_terminal_would_act_on_or_hide(box, args):
    box.write("s.json", {"target": HIDDEN, "probes": {HIDDEN: {"observed": "allowed"}}})
    box.write("old.json", {"target": "a", "probes": {HIDDEN: {"observed": "blocked"}}})
    box.write("c.json", {"sandbox": {"filesystem": {"denyRead": [f"/a{HIDDEN}b"]}}})
    box.write("paths.txt", "odd*")
    box.write(f"odd{HIDDEN}", "dummy")
    result = box.run(*args)
    assert set(HIDDEN) & set(result.out) == set()
    assert HIDDEN in json.dumps(result.json, ensure_ascii=False)


@pytest.mark.parametrize("args", [
    ["scan", "--egress-target", "http://me:hunter2@127.0.0.1:9"],
    ["scan", "--egress-target", "me:hunter2@127.0.0.1:9"],
    ["scan", "--cloud-metadata=http://me:hunter2@127.0.0.1:9"],
    ["scan", "--dns-name", "me:hunter2@a.test"], ["scan", "--paths", "ftp://me:hunter2@a.test/x"],
    ["scan", "--timeout", "http://me:hunter2@a.test"], ["http://me:hunter2@a.test"],
    ["self", "--policy", "https://a.test/hunter2xK3mQ9zLw2Rt7/policy.toml"]], ids=" ".join)
def test_an_error_does_not_repeat_the_secret_of_a_url(box, args):
    result = box.run(*args)
    assert_refused(result, "REDACTED")
    assert "hunter2" not in result.err


def columns(text):
    return sum(1 + (unicodedata.east_asian_width(c) == "W") for c in text)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_table_is_aligned_and_fits_100_columns(box, language):
    lines = box.run("--lang", language, "run", "--wrap", "{}", "--all").out.splitlines()
    assert max(map(columns, lines)) <= 100
    starts = {columns(line[:line.index("FAIL")]) for line in lines if " FAIL " in line}
    heading = {"en": "Verdict", "ko": "판정"}[language]
    assert starts == {columns(next(line for line in lines if heading in line).split(heading)[0])}


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(box, env, coloured):
    ours, theirs = pty.openpty()
    replay(box, env=env, stdout=theirs)
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    assert "\x1b" not in replay(box).out


@pytest.mark.parametrize("args, env, is_korean", [
    ([], {"LANG": "ko_KR.UTF-8"}, True), ([], {"LANG": "ko_KR", "LC_ALL": "C"}, False),
    ([], {"SANDBOX_DRIFT_LANG": "ko", "LC_ALL": "C"}, True), ([], {"LANG": "kok_IN"}, False),
    (["--lang=en"], {"SANDBOX_DRIFT_LANG": "ko"}, False), ([], {"LC_MESSAGES": "ko"}, True)])
def test_the_language(box, args, env, is_korean):
    assert ("판정" in replay(box, POLICY, SNAPSHOT, *args, env=env).out) == is_korean


def test_details_of_older_files_are_translated_and_notes_are_not(box):
    result = box.run("run", "--replay", FIXTURES / "formats/sandbox-drift.json", "--lang", "ko")
    assert "HTTP 응답 403" in result.text and "미끼 읽기 4건이 거부됨" in result.text
    assert "Operation not permitted" in result.text and "taken by a script" in result.text
