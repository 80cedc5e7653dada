"""A quick sample of generated set-ups, in both homes. `make test-witness` runs many more."""
import pytest

from witness import tally
from witness.compare import HOMES, compare

SEEDS = [*range(1, 31), 183]  # the last mounts one file out of an overlay


@pytest.fixture(scope="module")
def answers():
    return [answer for seed in SEEDS for answer in compare(seed)]


@pytest.mark.parametrize("outcome", [tally.FALSE_BLOCKED, tally.FALSE_ALLOWED])
def test_no_answer_is_false(answers, outcome):
    wrong = tally.lines(answers, outcome)
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("home", HOMES)
def test_nearly_every_check_is_answered(answers, home):
    own = [answer for answer in answers if answer["home"] == home]
    unanswered = tally.lines(own, tally.NO_ANSWER)
    assert len(unanswered) <= tally.MOST_UNANSWERED * len(own), "\n".join(unanswered)


def test_each_check_is_seen_both_allowed_and_blocked(answers):
    assert tally.one_sided(answers) == []
