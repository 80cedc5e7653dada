"""The editors, against Python's parsers and `git apply`: an edited file parses, means the old one
plus the change, and differs nowhere else."""
import json
import re
import subprocess
import tomllib
from random import Random

import pytest

from documents import JsonWriter, TomlWriter, change, table
from support import BINARY

CASES = 1500
STRING = r'"(?:\\.|[^"\\])*"'


def loads_jsonc(text):
    for unwanted in [r"//[^\r\n]*|/\*.*?\*/", r",(?=\s*[]}])"]:
        text = re.sub(f"({STRING})|{unwanted}", lambda found: found[1] or "", text)
    return json.loads(text)


WRITERS = {"json": lambda random: JsonWriter(random, False),
           "jsonc": lambda random: JsonWriter(random, True), "toml": TomlWriter}
LOADS = {"json": json.loads, "jsonc": loads_jsonc, "toml": tomllib.loads}


def edited(syntax, *cases):
    asked = [{"text": text, "wanted": tree, "is_toml": syntax == "toml"} for text, tree in cases]
    return json.loads(subprocess.run([BINARY.parent / "tests/drivers/editor"], check=True,
                                     input=json.dumps(asked).encode(), capture_output=True).stdout)


def generated(syntax, seed, changes):
    random = Random(seed)
    tree = wanted = table(random, 3, syntax != "toml")
    writer = WRITERS[syntax](random)
    text = writer.document(tree)
    assert LOADS[syntax](text) == tree, "the generator is wrong"
    for _ in range(changes):
        wanted, kind, keys = change(random, wanted, syntax != "toml")
    return writer, text, wanted, kind, keys


def lies_within(part, whole):
    rest = iter(whole)
    return all(character in rest for character in part)


def is_apart(keys, other):
    return keys[:len(other)] != other[:len(keys)]


@pytest.mark.parametrize("syntax", LOADS)
def test_one_change_touches_nothing_else(syntax):
    cases = [generated(syntax, seed, 1) for seed in range(CASES)]
    answers = edited(syntax, *[case[1:3] for case in cases])
    for (writer, old, wanted, kind, keys), answer in zip(cases, answers, strict=True):
        new = answer.get("text")
        assert new is not None and LOADS[syntax](new) == wanted, (old, wanted, answer)
        assert all(text in new for place, text in writer.comments if place[:len(keys)] != keys), old
        assert all(text in new for place, text in writer.spelled.items() if is_apart(keys, place))
        assert kind != "add" or lies_within(old, new), (old, new)
        # In TOML, a table or a list that is left empty may have to be spelled out.
        assert kind != "remove" or syntax == "toml" or lies_within(new, old), (old, new)
        assert writer.newline not in old or "\n" not in new.replace(writer.newline, ""), (old, new)


@pytest.mark.parametrize("syntax", LOADS)
def test_many_changes_at_once_and_then_none(syntax):
    cases = [generated(syntax, seed, 6)[1:3] for seed in range(CASES // 3)]
    texts = [answer.get("text") for answer in edited(syntax, *cases)]
    for (old, wanted), new in zip(cases, texts, strict=True):
        assert new is not None and LOADS[syntax](new) == wanted, (old, wanted)
    again = edited(syntax, *[(new, wanted) for (_, wanted), new in zip(cases, texts)])
    assert [answer["text"] for answer in again] == texts


def test_the_diff_is_a_true_patch(tmp_path):
    cases = [generated("jsonc", seed, 4)[1:3] for seed in range(100)]
    answers = edited("jsonc", *cases)
    for number, (old, _) in enumerate(cases):
        (tmp_path / str(number)).write_bytes(old.encode())
    diff = "".join(f"--- a/{number}\n+++ b/{number}\n{answer['diff']}"
                   for number, answer in enumerate(answers) if answer["diff"])
    subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=tmp_path, input=diff.encode(),
                   check=True)
    assert [(tmp_path / str(number)).read_bytes().decode() for number in range(len(cases))] == [
        answer["text"] for answer in answers]


@pytest.mark.parametrize("syntax, old, wanted, new", [
    ("json", "", {"a": {"b": [1]}}, '{\n  "a": {\n    "b": [1]\n  }\n}\n'),
    ("json", '{"a":1,"b":2}', {"b": 2, "c": 3}, '{"b":2, "c": 3}'),
    ("json", '{"a": 1, "a": 2, "b": 3, "b": 4}', {"b": 5}, '{"b": 3, "b": 5}'),
    ("json", '{\n\t"a": [\n\t\t1,\n\t\t2\n\t]\n}', {"a": [1]}, '{\n\t"a": [\n\t\t1\n\t]\n}'),
    ("jsonc", '{\n  "a": 1 // one\n}', {"a": 1, "b": 2}, '{\n  "a": 1, // one\n  "b": 2\n}'),
    ("toml", "#:schema s\n# Mine\n[t]\n", {"a": 1, "t": {}}, "#:schema s\na = 1\n\n# Mine\n[t]\n"),
    ("toml", "a.b = 1\nz = 0", {"a": {"b": 1, "c": 2}, "z": 0}, "a.b = 1\na.c = 2\nz = 0"),
    ("toml", "a = 1 # why\nb = 2\nc = 3\n", {"c": 3}, "# why\nc = 3\n"),
    ("toml", "t = {\n  a = 1, # one\n}\nd = 1979-05-27 07:32:00\n",
     {"t": {"a": 1, "b": 2}, "d": "1979-05-27 07:32:00"},
     "t = {\n  a = 1, # one\n  b = 2,\n}\nd = 1979-05-27 07:32:00\n"),
])
def test_what_is_added_looks_like_the_rest(syntax, old, wanted, new):
    assert edited(syntax, (old, wanted))[0]["text"] == new


@pytest.mark.parametrize("syntax, text", [
    ("jsonc", '{"env": {"PLAIN": "hush"}, // TOKEN=hush\n"model": "opus", "apiKey": "hush",\n'
     '"mcp": {"s": {"url": "https://me:hush@a.example", "headers": {"X": "hush"}}}}'),
    ("toml", 'model = "opus"\n[mcp_servers.s]\nargs = ["hush"]\nenv.A = """\nhush\nhush"""\n'),
])
def test_masking_keeps_the_lines_and_no_secret(syntax, text):
    masked = edited(syntax, (text, LOADS[syntax](text)))[0]["masked"]
    assert ("hush" in masked, '"opus"' in masked) == (False, True)
    assert masked.count("\n") == text.count("\n")
