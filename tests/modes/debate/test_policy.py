from dataclasses import replace
from types import SimpleNamespace

import pytest

from carl_kiosk.cli.output import print_banners
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Outcome, Spot, Verdict
from carl_kiosk.core.json_events import as_event
from carl_kiosk.core.judgement import Judgement, Topic
from carl_kiosk.core.ratings import Label
from carl_kiosk.core.scene import BannerKind
from carl_kiosk.core.table.policy import Manner
from carl_kiosk.core.talk import Audience, Utterance
from tests.rigs.debate import CRIME, DISPUTED, Debate, rated


@pytest.mark.parametrize("label", Label)
def test_every_label_is_shown_and_counted_under_its_speaker(label):
    debate = Debate()
    debate.claim("B", CRIME)
    debate.conclude(rated(label))

    event = as_event(debate.all(c.ReportBanner)[0], None)
    assert (event["kind"], event["speaker"], event["label"]) == ("rating", "B", label)
    assert event["confidence"] == 0.9
    tallies = [(each.name, each.tally) for each in debate.scene.debate.panels]
    assert tallies == [("A", ()), ("B", ((label, 1),))]


def test_a_claim_is_reported_in_its_parts():
    debate = Debate()
    debate.claim("A", CRIME, said=f"Look. {CRIME}", start_s=1.0, end_s=4.0)
    event = as_event(debate.all(c.ReportSpotted)[0], None)
    assert (event["speaker"], event["start_s"], event["said"]) == ("A", 1.0, f"Look. {CRIME}")
    assert (event["checkworthy"], event["priority"]) == (True, "high")
    assert event["normal_form"] == {
        "topic": "Violent crime",
        "place": "Chicago",
        "timeframe": "this year",
        "quantity": {"value": 17, "unit": "percent", "direction": "decrease"},
    }


def test_the_tables_tact_cap_and_manner_do_not_apply():
    debate = Debate(manner=Manner.WHEN_ASKED)
    for deaths in range(1, 6):
        debate.claim("A", f"Trump's abortion ban killed {deaths} cancer patients.")
        debate.conclude(rated(Label.FALSE))
    assert [each.rating.label for each in debate.ratings] == [Label.FALSE] * 5


def test_a_question_is_checked_only_with_a_reply_or_when_typed():
    debate = Debate()
    debate.say("Who pays for all this?", speaker="A")
    assert not debate.all(c.ReportSpotted)

    debate.say("How many moons has Mars?", "Three", speaker="B")
    debate.conclude(rated(Label.FALSE))
    assert (debate.ratings[0].speaker, debate.ratings[0].claim) == (
        "B",
        "How many moons has Mars? Three",
    )

    debate.send(e.Heard(Utterance("How many moons has Mars?", audience=Audience.CARL)))
    debate.find("Mars has two moons.")
    assert debate.scene.banner.kind is BannerKind.ANSWER


@pytest.mark.parametrize("label", [Label.FALSE, Label.MOSTLY_FALSE])
def test_a_claim_that_may_have_been_misheard_is_never_called_false(label):
    debate = Debate()
    debate.claim("A", CRIME, doubtful=("17%",))
    debate.send(e.Drafted(debate.check, "It fell by 70%."))
    assert debate.scene.banner is None
    debate.conclude(rated(label, "It fell by 70%."))
    assert debate.outcomes == [Outcome.UNVERIFIABLE]
    assert debate.ratings[0].rating.label is Label.UNVERIFIABLE
    assert "misheard" in debate.scene.banner.text


@pytest.mark.parametrize("theirs", [CRIME, CRIME.replace("17", "7")])
def test_nobody_amends_or_swallows_anothers_claim(theirs):
    debate = Debate()
    debate.claim("A", CRIME)
    debate.claim("B", theirs, amends=1)
    debate.conclude(rated(Label.TRUE))
    debate.conclude(rated(Label.TRUE))
    assert [(each.speaker, each.claim) for each in debate.ratings] == [("A", CRIME), ("B", theirs)]


def test_a_speaker_may_correct_their_own_claim():
    debate = Debate()
    debate.claim("A", CRIME)
    debate.claim("A", CRIME.replace("17", "7"), amends=1)
    debate.conclude(rated(Label.TRUE))
    assert debate.flow.is_settled
    assert debate.all(c.ReportVerdict)[0].fact.claim.normal_form.quantity.value == 7


def test_in_a_flood_numbers_and_policy_go_first_and_none_goes_stale():
    debate = Debate()
    claims = ["Bats are blind.", "Owls are wise.", "Rome has 7 hills.", "Eels are fish."]
    for claim in [*claims, "We raised the pension."]:
        debate.claim("A", claim)
    assert debate.scene.debate.analyzing == 5
    for _ in range(5):
        debate.wait(100)
        debate.conclude(rated(Label.TRUE))
    assert [report.fact.number for report in debate.all(c.ReportBanner)] == [1, 3, 5, 2, 4]
    assert debate.scene.debate.analyzing == 0


def test_a_spotter_that_falls_far_behind_loses_nothing():
    debate = Debate()
    for number in range(100):
        debate.send(e.Heard(Utterance(f"We built {number} homes.", "AB"[number % 2])))
    for turn in range(10):
        request = debate.all(c.RunSpotter)[turn]
        spots = tuple(Spot.claim(each.text, each) for each in request.talk.new)
        debate.send(e.Spotted(request.request, spots))
    while not debate.flow.is_settled:
        debate.conclude(rated(Label.UNVERIFIABLE))
    assert len({each.claim for each in debate.ratings}) == 100


@pytest.mark.parametrize(
    ("claim", "judgement", "is_shown_unsettled"),
    [
        ("We did our blood groups in biology.", Judgement(0.81), False),
        ("Mom's certificate says respiratory failure.", Judgement(0.95, Topic.TROUBLE), False),
        ("We hired two hundred more nurses.", Judgement(0.08), True),
        ("Labour has never kept a promise.", Judgement(0.99, Topic.POLITICS), True),
        ("Cats kill more birds than turbines do.", Judgement(0.98), True),
        ("Les chats tuent des oiseaux.", Judgement(), True),
    ],
)
def test_what_may_be_private_is_shown_only_if_evidence_settles_it(
    claim, judgement, is_shown_unsettled
):
    for verdict in (rated(Label.UNVERIFIABLE), Verdict(Outcome.ERROR, "Down."), rated(Label.TRUE)):
        debate = Debate()
        debate.gate = SimpleNamespace(judge=lambda talk: judgement)
        debate.claim("A", claim)
        debate.conclude(verdict)
        is_shown = is_shown_unsettled or verdict.outcome is Outcome.CORRECT
        assert len(debate.ratings) == len(debate.scene.debate.panels[0].tally) == is_shown
        assert debate.outcomes == [verdict.outcome]


@pytest.mark.parametrize(
    ("claim", "judgement"),
    [
        ("Priya is pregnant.", Judgement(0.01)),
        ("Our mortgage went up.", Judgement(0.01)),
        ("Dad lost his job.", Judgement(0.3, Topic.TROUBLE)),
    ],
)
def test_what_is_plainly_private_is_not_checked(claim, judgement):
    debate = Debate()
    debate.gate = SimpleNamespace(judge=lambda talk: judgement)
    debate.claim("A", claim)
    assert (debate.outcomes, debate.all((c.RunCheck, c.ReportBanner))) == ([Outcome.SKIP], [])


def test_a_timeout_and_a_failed_check_are_shown():
    debate = Debate()
    debate.claim("A", CRIME)
    debate.conclude(rated(Label.UNVERIFIABLE, timed_out=True))
    debate.claim("B", CRIME)
    debate.conclude(Verdict(Outcome.ERROR, "The key was refused."))
    labels = [as_event(report, None)["label"] for report in debate.all(c.ReportBanner)]
    assert labels == ["Unverifiable (timeout)", "Unverifiable"]
    assert debate.outcomes[-1] is Outcome.ERROR


def test_a_stop_says_what_was_left_unchecked_and_forgets_the_words(capsys):
    debate = Debate()
    for speaker, claim in (("A", CRIME), ("B", "Bats are blind."), ("B", "Owls are wise.")):
        debate.claim(speaker, claim)
    debate.conclude(DISPUTED)
    debate.send(e.Pressed())

    assert debate.scene.recap.lines == ("A: 1 Mixed", "2 claims were left unchecked.")
    assert debate.scene.debate is None
    for command in debate.commands:
        print_banners(command, None)
    out, err = capsys.readouterr()
    assert 'Left unchecked: B: "Owls are wise."' in err
    assert out.splitlines()[:5] == [
        f'Mixed (74% sure) - A: "{CRIME}"',
        "    The city reports a fall, and the FBI a rise.",
        "    For: Chicago Police, 2025-09-30: It is down 16.7% for the year to date.",
        "    Against: FBI, 2024-10: It rose by 2% last year.",
        "    Note: One figure is for the year to date.",
    ]
    debate.wait(5)
    debate.send(e.Pressed())
    assert not any(each.said or each.tally for each in debate.scene.debate.panels)


def test_each_speaker_has_a_transcript_with_the_words_so_far():
    debate = Debate()
    words = Utterance("Crime is", "B", 1, final=False)
    debate.send(e.Heard(words))
    debate.send(e.Heard(Utterance("Good evening.", "A")))
    first, second = debate.scene.debate.panels
    assert (first.said, second.said, second.saying) == (("Good evening.",), (), "Crime is")

    debate.send(e.Heard(replace(words, text="Crime is down.", final=True)))
    debate.send(e.Heard(replace(words, text="Good eve")))
    debate.wait(9)
    second = debate.scene.debate.panels[1]
    assert (second.said, second.saying) == (("Crime is down.",), "")


def test_speakers_with_other_names_take_the_empty_panels():
    debate = Debate()
    for now, name in enumerate("PQRST"):
        debate.wait(now)
        debate.send(e.Heard(Utterance("Hello.", name)))
    assert [each.name for each in debate.scene.debate.panels] == list("QRST")
