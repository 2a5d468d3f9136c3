from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from carl_kiosk.core.counters import Counters
from carl_kiosk.core.facts import Spot
from carl_kiosk.core.ledger import Ledger
from carl_kiosk.core.policy import Limits
from carl_kiosk.core.table.policy import TablePolicy
from carl_kiosk.core.talk import Utterance

LIMITS = Limits(queue=3, stale_seconds=30)


def spot(question, answer=None, amends=None, **heard):
    return Spot(question, answer, Utterance(question, **heard), amends)


def ledger_of(*questions):
    ledger = Ledger(TablePolicy(LIMITS), Counters())
    for question in questions:
        ledger.note(spot(question), 0)
    return ledger


def queue(ledger):
    return [fact.number for fact in ledger.waiting]


def test_an_answer_moves_its_fact_to_the_head():
    ledger = ledger_of("a?", "b?", "c?")
    ledger.note(spot("C", "three"), 0)
    assert queue(ledger) == [3, 1, 2]


def test_an_answer_reopens_a_settled_fact():
    ledger = ledger_of("a?", "b?")
    ledger.settle(ledger.begin(0).fact.number, "found")
    fact = ledger.note(spot("a, reworded?", "one", amends=1), 0)
    assert (fact.number, fact.answer, fact.finding) == (1, "one", None)
    assert queue(ledger) == [1, 2]


def test_an_amendment_ends_the_check_in_flight():
    ledger = ledger_of("a?")
    first = ledger.begin(0)
    ledger.note(spot("a?", "one"), 0)
    second = ledger.begin(0)
    assert (second.id, second.fact.number, second.fact.answer) == (first.id + 1, 1, "one")


def test_a_repeat_is_ignored_while_open_and_is_a_new_fact_once_settled():
    ledger = ledger_of("a?")
    assert ledger.note(spot("A"), 0) is None
    ledger.settle(1)
    assert ledger.note(spot("a?", amends=1), 0) is None
    assert ledger.note(spot("a?"), 0).number == 2


def test_amending_an_unknown_number_makes_a_new_fact():
    assert ledger_of("a?").note(spot("b?", "two", amends=7), 0).number == 2


def test_doubt_about_the_question_outlives_a_clear_reply():
    ledger = ledger_of()
    ledger.note(spot("Capital of Austria?", doubtful=("Austria",)), 0)
    assert ledger.note(spot("Capital of Austria?", "Canberra"), 0).doubtful


def test_age_counts_from_the_end_of_speech():
    ledger = ledger_of()
    ledger.note(spot("late?", ended_at=0.0), 25)
    ledger.note(spot("fresh?"), 25)
    assert [fact.question for fact in ledger.drop_stale(31)] == ["late?"]


class AnyDinner(RuleBasedStateMachine):
    """Compares the ledger with a plain list under any order of talk, checks and time."""

    def __init__(self):
        super().__init__()
        self.ledger = ledger_of()
        self.now = 0.0
        self.queue, self.flying, self.since = [], None, {}
        self.last_number = self.last_check = 0

    def close(self, facts):
        for fact in facts:
            del self.since[fact.number]
            self.queue = [number for number in self.queue if number != fact.number]
            self.flying = None if self.flying == fact.number else self.flying

    @rule(
        question=st.sampled_from("abcdefgh"),
        answer=st.none() | st.sampled_from("xy"),
        amends=st.none() | st.integers(0, 12),
    )
    def say(self, question, answer, amends):
        fact = self.ledger.note(spot(question, answer, amends), self.now)
        if fact is None:
            assert any(known.question == question for known in self.ledger.facts)
            return
        assert (fact.question, fact.answer) == (question, answer)
        if fact.number > self.last_number:
            assert fact.number == self.last_number + 1
            self.last_number = fact.number
            self.queue.append(fact.number)
        else:
            self.close([fact] if fact.number in self.since else [])
            self.queue.insert(0, fact.number)
        self.since[fact.number] = self.now
        dropped = self.ledger.drop_excess()
        oldest = min(self.since[number] for number in self.queue)
        assert [self.since[each.number] for each in dropped] == [oldest] * (len(self.queue) - 3)
        self.close(dropped)

    @rule()
    def begin(self):
        check = self.ledger.begin(0)
        assert (check is not None) == (self.flying is None and bool(self.queue))
        if check:
            assert check.id > self.last_check
            self.last_check, self.flying = check.id, self.queue.pop(0)

    @precondition(lambda self: self.flying)
    @rule()
    def finish(self):
        self.close([self.ledger.settle(self.flying, "found")])

    @rule(seconds=st.floats(0, 25))
    def wait(self, seconds):
        self.now += seconds
        stale = {number for number, since in self.since.items() if self.now - since > 30}
        dropped = self.ledger.drop_stale(self.now)
        assert {fact.number for fact in dropped} == stale
        self.close(dropped)

    @rule()
    def stop(self):
        self.close(self.ledger.clear())
        assert not self.since
        assert self.ledger.facts == ()

    @invariant()
    def agrees(self):
        check = self.ledger.in_flight
        assert queue(self.ledger) == self.queue
        assert (check and check.fact.number) == self.flying
        assert check is None or check.fact in self.ledger.facts
        assert len(self.queue) <= LIMITS.queue
        assert self.ledger.is_settled == (not self.since)


TestAnyDinner = AnyDinner.TestCase


def test_a_long_sitting_is_held_in_bounded_memory():
    ledger = ledger_of()
    for number in range(500):
        ledger.settle(ledger.note(spot(f"{number}?"), 0).number)
    assert len(ledger.facts) == 20
