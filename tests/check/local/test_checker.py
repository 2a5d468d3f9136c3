from carl_kiosk.check import Progress
from carl_kiosk.check.local.checker import LocalChecker
from carl_kiosk.core.facts import Fact, Outcome, Verdict
from carl_kiosk.core.talk import Utterance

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
