"""Counts the answers in the files that compare.py wrote, and fails if one is false."""
import fileinput
import json
import sys
from collections import Counter, defaultdict

RIGHT, FALSE_BLOCKED, FALSE_ALLOWED, NO_ANSWER = OUTCOMES = (
    "right", 'false "blocked"', 'false "allowed"', "no answer")
MOST_UNANSWERED = 0.02


def outcome(answer):
    if answer["observed"] == answer["truth"]:
        return RIGHT
    return {"blocked": FALSE_BLOCKED, "allowed": FALSE_ALLOWED}.get(answer["observed"], NO_ANSWER)


def lines(answers, wanted):
    return [f"{wanted}: seed {answer['seed']}, {answer['home']}, {answer['check']}: "
            f"{answer['detail']}" + "".join(f"; open at {name}" for name in answer["openings"][:1])
            for answer in answers if outcome(answer) == wanted]


def one_sided(answers):
    """Checks that weren't rightly seen both allowed and blocked in a home. Rules go by kind."""
    seen = defaultdict(set)
    for answer in answers:
        seen[answer["check"].split(":")[0], answer["home"]].update(
            [answer["truth"]] if outcome(answer) == RIGHT else [])
    return sorted(key for key, truths in seen.items() if len(truths) < 2)


def summarise(answers, home):
    """Prints a home's counts, and says whether they are good enough."""
    own = [answer for answer in answers if answer["home"] == home]
    counts = Counter(map(outcome, own))
    print(f"{home}: {len({answer['seed'] for answer in own})} set-ups,",
          ", ".join(f"{counts[name]} {name}" for name in OUTCOMES))
    return (counts[FALSE_BLOCKED] + counts[FALSE_ALLOWED] == 0
            and counts[NO_ANSWER] <= MOST_UNANSWERED * len(own))


def main():
    answers = sorted((answer for line in fileinput.input() for answer in json.loads(line)),
                     key=lambda answer: answer["seed"])
    for wanted in reversed(OUTCOMES[1:]):
        for line in lines(answers, wanted):
            print(line)
    return answers and all([summarise(answers, home) for home in ("mirror", "real")])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
