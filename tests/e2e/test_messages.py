"""The two catalogues agree with each other and with the source."""
import re

import pytest

from support import CHECKOUT

SOURCE = "\n".join(path.read_text() for path in CHECKOUT.glob("src/**/*.[ch]"))


def catalogue(language):
    text = "".join(path.read_text() for path in CHECKOUT.glob(f"locale/{language}/*.txt"))
    entries = re.findall(r"^([^\s#]+) = (.*(?:\n    .*)*)", text, re.MULTILINE)
    assert len(entries) == len(dict(entries)), "a key stands twice"
    return dict(entries)


def placeholders(text):
    return set(re.findall(r"\{(\w+)\}", text))


def commands(box):
    listing = box.run("--help").out.split("Commands:\n")[1].split("\n\n")[0]
    return re.findall(r"^  (\S+)", listing, re.MULTILINE)


def test_both_languages_have_the_same_keys_and_placeholders():
    english, korean = catalogue("en"), catalogue("ko")
    assert set(english) ^ set(korean) == set()
    assert [key for key in english if placeholders(english[key]) != placeholders(korean[key])] == []


def test_every_key_that_the_source_names_exists():
    named = set(re.findall(r'\b(?:MSG\(|FAIL\([^,"]+,)\s*"([\w.-]+)"', SOURCE))
    named |= {f"detail.{code}" for code in re.findall(r'\bDETAIL\(\s*"(\w+)"', SOURCE)}
    assert len(named) > 10
    assert named - set(catalogue("en")) == set()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_command_has_all_of_its_help(box, language):
    for name in commands(box):
        result = box.run(name, "--help", "--lang", language)
        assert result.code == 0
        assert not re.search(r"\b(about|summary|option)\.[a-z]", result.out), name
        assert bool(re.search("[가-힣]", result.out)) == (language == "ko")
