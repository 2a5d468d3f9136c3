import threading
from dataclasses import replace

import pytest

from carl_kiosk.check import Progress
from carl_kiosk.core.errors import Broken, Fault
from carl_kiosk.core.facts import Outcome, Verdict
from carl_kiosk.core.ratings import Label
from carl_kiosk.modes.debate.check_state import Timing
from carl_kiosk.modes.debate.local_judge import LocalJudge
from carl_kiosk.modes.debate.rater import Rater
from tests.rigs.agents import Scripted, agent_pool, check, item

BRIDGE = "The bridge is 2,400 metres long."
FOR = item(BRIDGE, "supports")
SHORT = Timing(agent_seconds=0.3, check_seconds=20)


def rater(timing=None, **agents):
    return Rater(LocalJudge(agent_pool(**agents), 0.75), "local", None, timing or Timing())


@pytest.fixture
def stuck():
    released = threading.Event()
    yield released
    released.set()


@pytest.mark.parametrize(
    ("claim", "snippet", "side", "label"),
    [
        (BRIDGE, BRIDGE, "supports", Label.TRUE),
        (BRIDGE, "The bridge is 2,467 metres long.", "supports", Label.MOSTLY_TRUE),
        (
            "The bridge is about 2,400 m long.",
            "The bridge is 2,467 m long.",
            "supports",
            Label.TRUE,
        ),
        (BRIDGE, "The bridge is 2,850 metres long.", "contradicts", Label.MOSTLY_FALSE),
        (BRIDGE, "The bridge is 900 metres long.", "contradicts", Label.FALSE),
        ("The bridge opened in 1891.", "The bridge opened in 1890.", "contradicts", Label.FALSE),
        ("Rents rose 17%.", "Rents fell 15%.", "contradicts", Label.FALSE),
        ("A hexagon has 7 sides.", "A hexagon has 6 sides.", "contradicts", Label.FALSE),
        ("Crime fell 9%.", "Violent crime fell 9%.", "supports", Label.MOSTLY_TRUE),
        ("Crime fell 9%.", "Violent crime rose 2%.", "contradicts", Label.MIXED),
        (BRIDGE, BRIDGE, "neutral", Label.UNVERIFIABLE),
    ],
)
def test_the_whole_scale(claim, snippet, side, label):
    verdict = check(rater(corpus=Scripted(item(snippet, side))), claim)
    assert verdict.rating.label is label
    assert [each.snippet for each in verdict.rating.exhibits] == [snippet]
    assert bool(verdict.sources) == verdict.text.startswith(snippet) == (side != "neutral")
    outcomes = {"True": Outcome.CORRECT, "False": Outcome.CORRECTION}
    assert verdict.outcome is outcomes.get(label.split()[-1], Outcome.UNVERIFIABLE)


def test_weak_evidence_settles_nothing():
    verdict = check(rater(corpus=Scripted(item("It is 9 m long.", "contradicts", 0.7))), BRIDGE)
    assert (verdict.rating.label, verdict.sources) == (Label.UNVERIFIABLE, ())


@pytest.mark.parametrize(("score", "label"), [(0.85, Label.MIXED), (0.6, Label.MOSTLY_TRUE)])
def test_sources_that_disagree_are_both_shown(score, label):
    against = item("The bridge is 900 metres long.", "contradicts", score, "roads.gov")
    verdict = check(rater(corpus=Scripted(FOR), web=Scripted(against)), BRIDGE)
    assert verdict.rating.label is label
    assert verdict.sources == (FOR.source, against.source)
    assert "2,400" in verdict.text
    assert "roads.gov: The bridge is 900" in verdict.text
    assert verdict.confidence < FOR.exhibit.score


def test_the_agents_are_asked_side_by_side():
    all_there = threading.Barrier(3)
    corpus, web, context = (Scripted(until=all_there, later=[FOR]) for _ in range(3))
    assert check(rater(corpus=corpus, web=web, context=context), BRIDGE).rating.label is Label.TRUE


def test_a_stuck_agent_costs_only_its_own_evidence(stuck):
    verdict = check(rater(SHORT, corpus=Scripted(FOR), web=Scripted(until=stuck)), BRIDGE)
    assert (verdict.rating.label, verdict.rating.timed_out) == (Label.TRUE, False)


def test_a_timeout_comes_with_what_was_found_and_the_agent_then_rests(stuck):
    found = item("The bridge is long.", publisher="roads.gov")
    web = Scripted(found, until=stuck)
    checker = rater(SHORT, corpus=Scripted(), web=web)
    verdict = check(checker, BRIDGE)
    assert (verdict.rating.label, verdict.rating.timed_out) == (Label.UNVERIFIABLE, True)
    assert (verdict.sources, verdict.rating.exhibits) == ((found.source,), (found.exhibit,))
    assert check(checker, BRIDGE).rating.timed_out
    assert len(web.orders) == 1


def test_stuck_work_on_the_device_does_not_pile_up(stuck):
    corpus = Scripted(until=stuck, on_device=True)
    checker = rater(Timing(0.05, 0.1), corpus=corpus)
    assert all(check(checker, BRIDGE).rating.timed_out for _ in range(10))
    assert len(corpus.orders) <= 4


def test_a_stuck_judge_misses_no_deadline(stuck):
    class Stuck:
        def rate(self, state):
            stuck.wait(20)
            return Verdict(Outcome.SKIP)

    verdict = check(Rater(Stuck(), "gemini", None, Timing(0.05, 0.1)), BRIDGE)
    assert (verdict.rating.timed_out, verdict.engine) == (True, "gemini")


def test_a_slow_processor_gets_the_time_that_is_left_and_more_if_nobody_is_watching():
    def rating(timing):
        corpus = Scripted(until=0.9, later=[FOR], on_device=True)
        return check(rater(timing, corpus=corpus), BRIDGE).rating

    assert rating(Timing(0.1, 20)).label is Label.TRUE
    assert rating(Timing(0.1, 0.3)).timed_out
    assert rating(Timing(0.1, 0.65, patience_seconds=20)).label is Label.TRUE


def test_patience_is_not_for_the_network(stuck):
    checker = rater(replace(SHORT, patience_seconds=60), corpus=Scripted(until=stuck))
    assert check(checker, BRIDGE).rating.timed_out


def test_a_cancelled_check_is_dropped(stuck):
    progress = Progress()
    threading.Timer(0.05, progress.cancelled.set).start()
    assert check(rater(corpus=Scripted(until=stuck)), BRIDGE, progress).outcome is Outcome.DROPPED


def test_failing_agents():
    down = Scripted(error=Fault("The corpus is down."))
    assert check(rater(corpus=down, web=Scripted(FOR)), BRIDGE).rating.label is Label.TRUE
    verdict = check(rater(corpus=down), BRIDGE)
    assert (verdict.outcome, verdict.text) == (Outcome.ERROR, "The corpus is down.")
    with pytest.raises(Broken):
        check(rater(corpus=Scripted(error=Broken("Damaged."))), BRIDGE)
