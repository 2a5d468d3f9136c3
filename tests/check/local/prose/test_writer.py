"""What code lets through, whatever the model writes."""

import pytest

from carl_kiosk.check.local.prose.writer import Kind, Reply, Writer
from carl_kiosk.models.t5 import Draft


class Scripted:
    def __init__(self, *lines, score=-0.01):
        self.drafts = [Draft(line, score) for line in lines]

    def write(self, text, count=1):
        return self.drafts[:count]


@pytest.mark.parametrize(
    "draft",
    [
        pytest.param("Ed White was the first American to swim in space.", id="a new word"),
        pytest.param("Ed White was the first to walk in space.", id="a name lost"),
        pytest.param("Ed White was the American to walk in space.", id="a qualifier lost"),
        pytest.param("Ed was the first American to walk in space.", id="half the answer"),
        pytest.param(
            "Ed White was the first American to walk in space in 1965.", id="a new figure"
        ),
        pytest.param("Ed White was the the first American to walk in space.", id="a stammer"),
        pytest.param("Ed White was not the first American to walk in space.", id="a denial"),
    ],
)
def test_an_unfaithful_statement_gives_way_to_the_next_draft(draft):
    good = "Ed White was the first American to walk in space."
    given = "Who was the first American to walk in space?", "Ed White"
    assert Writer(Scripted(draft)).statement(*given) is None
    assert Writer(Scripted(draft, good)).statement(*given) == good


def test_a_statement_has_the_sources_spelling():
    writer = Writer(Scripted("Dvorak composed Rusalka"))
    assert writer.statement("Who composed Rusalka?", "Dvořák") == "Dvořák composed Rusalka."


def test_a_claims_question_may_add_a_plain_word_but_no_name():
    line = "which country is Petra in? Egypt ; where in Jordan is Petra? Egypt"
    assert Writer(Scripted(line)).replies("Petra is in Egypt.") == [
        Reply("Which country is Petra in?", "Egypt")
    ]


def test_a_kind_that_the_model_doubts_is_only_a_doubt():
    sure, unsure = (Writer(Scripted("changes", score=x)).of_question("Who?") for x in (-0.01, -0.5))
    assert (sure.kind, unsure.kind) == (Kind.CHANGES, Kind.ONE)
    assert 0.5 < unsure.doubt < sure.doubt


@pytest.mark.parametrize(
    "line",
    ["what is the largest city in Australia? Melbourne", "which is the second largest? 1946"],
)
def test_a_question_that_changes_the_claim_does_not_test_it(line):
    assert Writer(Scripted(line)).replies("Melbourne is Australia's second largest city.") == []


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Is it true that penguins can't fly?", "claim: penguins can fly."),
        ("Are bats blind?", "claim: bats are not blind."),
        ("Not all birds can fly.", "not: birds can fly."),
        ("Bats are not blind.", "not: bats are not blind."),
    ],
)
def test_a_statement_whose_sense_may_have_turned_is_not_weighed(text, line):
    assert Writer(Scripted(line)).of_claim(text).words == ""


@pytest.mark.parametrize(
    ("question", "draft", "statement"),
    [
        ("When did the Vasa sink?", "The Vasa sink in 1628.", "The Vasa sank in 1628."),
        ("When did the Vasa sink?", "The Vasa sank in 1628.", "The Vasa sank in 1628."),
        ("When did the Vasa sink?", "The Vasa did sink in 1628.", "The Vasa did sink in 1628."),
    ],
)
def test_a_statement_has_its_questions_tense(question, draft, statement):
    assert Writer(Scripted(draft)).statement(question, "1628") == statement


def test_a_question_with_a_verb_of_its_own_is_loose():
    (reply,) = Writer(Scripted("who directed Shrek? Disney")).replies("Shrek is a Disney film.")
    assert reply.is_loose


def test_a_statement_keeps_the_preposition_that_its_question_ends_in():
    writer = Writer(Scripted("Ovid wrote Latin.", "Ovid wrote in Latin."))
    assert writer.statement("Which language did Ovid write in?", "Latin") == "Ovid wrote in Latin."


def test_a_statement_in_bad_english_gives_way_to_the_next_draft():
    drafts = Scripted("Thor the god of is thunder.", "Thor is the god of thunder.")
    writer = Writer(drafts, is_fluent=lambda text: "of is" not in text)
    assert writer.statement("What is Thor the god of?", "thunder") == "Thor is the god of thunder."
