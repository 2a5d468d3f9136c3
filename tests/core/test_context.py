"""The turns before a fact go to its check, and nowhere else."""

from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.talk import Utterance
from tests.rigs.table import Table

QUESTION = "What is the capital of Georgia?"


def chat(table, *turns):
    for turn in turns:
        table.send(e.Heard(Utterance(turn)))
        table.send(e.Spotted(table.all(c.RunSpotter)[-1].request, ()))


def context(table):
    return [turn.text for turn in table.all(c.RunCheck)[-1].check.fact.context]


def test_only_the_check_gets_the_three_turns_before():
    table = Table()
    chat(table, "We flew.", "We landed.", "We drove.", "It was Florida.")
    table.say(QUESTION)
    assert context(table) == ["We landed.", "We drove.", "It was Florida."]
    assert "Florida" not in repr(table.all(c.RunCheck))
    table.find("Atlanta.")
    reports = table.all((c.ReportSpotted, c.ReportVerdict, c.ReportBanner))
    assert [report.fact.context for report in reports] == [(), (), ()]


def test_forgetting_erases_the_turns():
    table = Table()
    chat(table, "It was Florida.")
    table.send(e.Heard(Utterance("Carl, forget that.")))
    table.say(QUESTION)
    assert context(table) == []


def test_erasing_a_fact_takes_its_words_from_those_that_wait():
    table = Table()
    table.say("Where is Florida?")
    table.find("In America.")
    erased = table.check
    table.say("Who wrote Emma?")
    table.say(QUESTION)
    table.send(e.Forget(0, frozenset([erased])))
    table.find("Jane Austen.")
    assert context(table) == []
