"""What a check and a spotter are told of the talk before."""

import pytest

from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.talk import Utterance
from tests.rigs.table import Table

QUESTION, MOONS = "What is the capital of Georgia?", "How many moons does Mars have?"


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


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ("How much paracetamol can I take?", None),
        ("What is the survival rate for leukaemia?", "It is about two in three."),
        ("What does the leaflet say?", "Take 500 mg every four hours."),
    ],
)
def test_a_delicate_request_never_reaches_the_spotter(asked, found):
    table = Table()
    table.send(e.Heard(Utterance(f"Carl, {MOONS}")))
    table.find("Mars has two moons.")
    table.send(e.Heard(Utterance(f"Carl, {asked}")))
    if found:
        table.find(found)
    chat(table, "Pass the salt.")
    talk = table.all(c.RunSpotter)[-1].talk
    assert [fact.question for fact in talk.facts] == [MOONS]
    assert [said.text for said in talk.earlier] == [MOONS]
