import pytest

from carl_kiosk.check import Progress
from carl_kiosk.check.local.checker import LocalChecker
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.talk import Audience, Utterance

FACT = Fact(1, "Who wrote Emma?", "Austen", Utterance(1, "Austen"))
CORRECT = Verdict(Outcome.CORRECT, "Jane Austen wrote Emma.")


class Step:
    def __init__(self, verdict=None, meanwhile=lambda: None):
        self.verdict, self.meanwhile, self.asked = verdict, meanwhile, []

    def settle(self, fact):
        self.asked.append((fact.question, fact.answer))
        self.meanwhile()
        return self.verdict


def test_the_first_verdict_wins():
    steps = [Step(), Step(CORRECT), Step(Verdict(Outcome.SKIP))]
    assert LocalChecker(steps).check(FACT, Progress()) == CORRECT
    assert [step.asked for step in steps] == [[("Who wrote Emma?", "Austen")]] * 2 + [[]]


def test_what_no_step_settles_is_unverifiable():
    assert LocalChecker([Step()]).check(FACT, Progress()).outcome is Outcome.UNVERIFIABLE


def test_a_cancelled_check_goes_no_further():
    progress, later = Progress(), Step(CORRECT)
    checker = LocalChecker([Step(meanwhile=progress.cancelled.set), later])
    assert checker.check(FACT, progress).outcome is Outcome.DROPPED
    assert not later.asked


@pytest.mark.parametrize(
    ("said", "claim", "is_corrected"),
    [
        ("Shelley wrote Emma in 1815. Austen, I mean.", "Shelley wrote Emma in 1815", False),
        ("Austen wrote Emma in 1851. Fifteen! I swap them.", "Austen wrote Emma in 1851", False),
        ("austen wrote emma in 1851 eighteen fifteen", "austen wrote emma in 1851", False),
        ("Shelley wrote Emma, not Austen.", "Shelley wrote Emma", True),
        ("Austen wrote Emma, no, Shelley.", "Shelley wrote Emma", True),
        ("Shelley wrote Emma, says Granny.", "Shelley wrote Emma", True),
    ],
)
def test_whoever_puts_themselves_right_is_not_corrected(said, claim, is_corrected):
    checker = LocalChecker([Step(Verdict(Outcome.CORRECTION, "Austen wrote Emma in 1815."))])

    def outcome(audience):
        fact = Fact(1, "", f"{claim}.", Utterance(said), audience=audience, is_claim=True)
        return checker.check(fact, Progress()).outcome

    assert (outcome(Audience.TABLE) is Outcome.CORRECTION) == is_corrected
    assert outcome(Audience.CARL) is Outcome.CORRECTION
