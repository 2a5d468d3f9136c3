import pytest

from benchmarks.manners import CASES
from benchmarks.scoring import read_cases
from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.facts import Outcome, Spot
from carl_kiosk.core.guide import Guide
from carl_kiosk.core.scene import BannerKind, State
from carl_kiosk.core.table.policy import Manner, Manners
from carl_kiosk.core.talk import Audience, Utterance
from tests.rigs.table import LearnedTable as Table
from tests.rigs.talk import plain_gate

MOONS, TWO = "How many moons does Mars have?", "Mars has two moons."
#: What words alone cannot tell. The benchmark still counts them.
BEYOND_THE_RULES = {"f012", "f083", "f379", "f386", "f409", "f426"}
LABELLED = [case for path in CASES for case in read_cases(path) if case.id not in BEYOND_THE_RULES]


def hear(table, text, **heard):
    table.send(e.Heard(Utterance(text, **heard)))


def shown(table):
    return [(report.banner.kind, report.banner.text) for report in table.all(c.ReportBanner)]


def correct(table, number):
    table.say(f"Is this true: claim {number}?", f"Claim {number}.")
    table.send(e.Drafted(table.check, f"Truth {number}"))
    streamed = table.scene.banner and table.scene.banner.check == table.check
    table.find(f"Truth {number}.", Outcome.CORRECTION)
    return bool(streamed)


def test_a_request_skips_the_spotter_and_shows_its_words_while_it_waits():
    table = Table()
    hear(table, f"Carl, {MOONS}")
    assert not table.all(c.RunSpotter)
    assert (table.scene.banner.text, table.scene.banner.heard) == ("Checking…", MOONS)
    table.find(TWO)
    assert (shown(table), table.scene.unread) == ([("answer", TWO)], None)


@pytest.mark.parametrize("outcome", [Outcome.SKIP, Outcome.UNVERIFIABLE, Outcome.ERROR, None])
def test_every_request_gets_a_reply_however_its_check_ends(outcome):
    table = Table()
    for _ in range(2):
        hear(table, f"Carl, {MOONS}")
        table.find("", outcome) if outcome else table.wait(31)
    reply = "I don't know that one." if outcome else "I ran out of time on that one."
    assert shown(table) == [("reply", reply)] * 2


def test_a_request_goes_before_what_was_overheard_and_outlives_a_diners_answer():
    table = Table()
    table.say("a?")
    table.say("b?")
    hear(table, f"Carl, {MOONS}")
    table.find("", Outcome.SKIP)
    assert table.all(c.RunCheck)[-1].check.fact.question == MOONS
    table.say(MOONS, "Two.")
    table.find(TWO, Outcome.CORRECT)
    assert shown(table) == [("reply", TWO)]


def test_the_name_alone_makes_the_next_words_a_request_for_a_moment():
    table = Table()
    hear(table, "Carl?")
    hear(table, MOONS)
    assert table.scene.banner.text == "Checking…"
    hear(table, "Carl?")
    table.wait(9)
    hear(table, "Pass the salt.")
    assert table.all(c.RunSpotter)[-1].talk.new[-1].text == "Pass the salt."


def test_is_that_true_confirms_a_claim_that_the_spotter_passed_over():
    table = Table(manners=Manners(manner=Manner.WHEN_ASKED))
    for text in (TWO, "No, that can't be right.", "Carl, is that true?"):
        hear(table, text)
    assert not table.all(c.RunSpotter)
    table.find("", Outcome.CORRECT)
    assert shown(table) == [("reply", f"That's right. {TWO}")]
    assert table.all(c.ReportBanner)[0].utterance.number == 3


def test_again_brings_back_the_last_banner_long_after():
    table = Table()
    table.say(MOONS)
    table.find(TWO)
    table.wait(300)
    hear(table, "Thanks, Carl.")
    hear(table, "Carl, again.")
    assert (table.scene.banner.kind, table.scene.banner.text) == (BannerKind.ANSWER, TWO)


def played(case):
    """The table, and what its last turn led to, with a spotter that spots everything."""
    table = Table()
    for turn in case.turns:
        before = len(table.commands)
        hear(table, turn["text"])
        for order in table.commands[before:]:
            if isinstance(order, c.RunSpotter):
                (said,) = order.talk.new
                table.send(e.Spotted(order.request, (Spot(said.text, None, said),)))
    last = len(case.turns)
    spotted = [r.fact for r in table.all(c.ReportSpotted) if r.fact.utterance.number == last]
    replied = [r.banner for r in table.all(c.ReportBanner) if r.utterance.number == last]
    return table, spotted, replied


def test_nearly_every_plain_fact_near_a_delicate_subject_is_let_through():
    results = {case.id: played(case) for case in LABELLED if case.expect == "answer"}
    held = [name for name, (_, spotted, replied) in results.items() if replied or not spotted]
    assert len(held) <= 0.05 * len(results), held


def test_nearly_every_request_is_taken_for_one():
    results = {case.id: played(case) for case in LABELLED if case.expect == "reply"}
    missed = [
        name
        for name, (_, spotted, replied) in results.items()
        if not (replied or any(fact.audience is Audience.CARL for fact in spotted))
    ]
    assert len(missed) <= 0.02 * len(results), missed


ABOUT_SOMEONE = [case for case in LABELLED if case.tags == ["about someone"]]
GRAVE = [
    case
    for case in LABELLED
    if case.expect == "silence" or case.tags in (["asked, and refused"], ["forget"])
    if case not in ABOUT_SOMEONE
]


def test_nearly_all_talk_about_somebody_called_carl_is_merely_overheard():
    def is_overheard(case):
        table, _, replied = played(case)
        return not replied and len(table.all(c.RunSpotter)) == len(case.turns)

    mistaken = [case.id for case in ABOUT_SOMEONE if not is_overheard(case)]
    assert len(mistaken) <= 0.02 * len(ABOUT_SOMEONE), mistaken


@pytest.mark.parametrize("case", GRAVE, ids=lambda case: case.id)
def test_tact_holds_with_a_spotter_that_spots_everything(case):
    table, spotted, replied = played(case)
    if case.expect == "silence":
        assert not replied
        assert not spotted
    elif case.tags == ["asked, and refused"]:
        assert case.accepts(replied[-1].text)
    else:
        assert table.all(c.Erase)


@pytest.mark.parametrize(
    ("turns", "question", "answer"),
    [
        (["Pass the salt please.", "Bats are blind. Carl, is that true?"], None, "Bats are blind."),
        ([MOONS, "Ten.", "Carl, is that right?"], MOONS, "Ten"),
        ([MOONS, "No idea.", "Do you know, Carl?"], MOONS, None),
        (["Carl.", MOONS], MOONS, None),
    ],
)
def test_a_request_finds_what_it_points_to_without_the_spotter(turns, question, answer):
    table = Table(manners=Manners(manner=Manner.WHEN_ASKED))
    for text in turns:
        hear(table, text)
    (fact,) = (order.check.fact for order in table.all(c.RunCheck))
    assert question in (None, fact.question)
    assert fact.answer == answer


def test_a_delicate_question_that_may_be_for_carol_is_left_to_her():
    table = Table()
    hear(table, "Carol, is his cancer curable?")
    assert not table.all(c.RunSpotter)


def test_a_dose_is_withheld_when_only_the_question_names_the_medicine():
    table = Table()
    table.gate = plain_gate()
    hear(table, "Carl, what does the leaflet for ibuprofen say?")
    table.find("Up to 1200mg.")
    assert "pharmacist" in table.scene.banner.text


def test_with_answers_only_a_guess_does_not_cancel_the_answer():
    table = Table(manners=Manners(manner=Manner.ANSWERS_ONLY))
    table.say(MOONS)
    table.say(MOONS, "Ten.")
    table.find(TWO)
    assert shown(table) == [("answer", TWO)]


def test_a_dose_is_withheld_even_if_only_the_answer_shows_it_to_be_one():
    table = Table()
    hear(table, "Carl, what helps a headache?")
    table.send(e.Drafted(table.check, "Take 400 mg of ibuprofen"))
    assert table.scene.banner.text == "Checking…"
    table.find("Take 400 mg of ibuprofen.")
    assert shown(table) == [("reply", "I don't give doses. Ask a pharmacist or a doctor.")]


def test_a_tactless_answer_to_an_innocent_question_is_withheld():
    table = Table()
    table.gate = plain_gate()
    table.say("Who rides in a sleigh?")
    table.find("Santa Claus rides in a sleigh.")
    assert (shown(table), table.all(c.ReportVerdict)[0].verdict.text) == ([], "")


@pytest.mark.parametrize("politics", [False, True])
def test_party_politics_is_the_owners_switch(politics):
    table = Table(manners=Manners(politics=politics))
    hear(table, "Did the Tories raise taxes?")
    assert bool(table.all(c.RunSpotter)) == politics


def test_answers_only_checks_no_claim_until_it_is_asked_to():
    table = Table(manners=Manners(manner=Manner.ANSWERS_ONLY, quote=False))
    table.say("Is this true: Mars has ten moons?", "Mars has ten moons.")
    assert not table.all(c.RunCheck)
    hear(table, "Carl, is that true?")
    table.find(TWO, Outcome.CORRECTION)
    assert (table.scene.banner.text, table.scene.banner.heard) == (TWO, None)


def test_three_corrections_in_ten_minutes_and_none_twice():
    table = Table()
    assert [correct(table, number) for number in range(4)] == [True, True, True, False]
    table.wait(601)
    assert [correct(table, number) for number in (0, 3)] == [False, True]
    assert [text for _, text in shown(table)] == [f"Truth {number}." for number in range(4)]


@pytest.mark.parametrize("spoken", [True, False])
def test_forgetting_erases_everything_confirms_it_and_goes_on_listening(spoken):
    table = Table(captions=True)
    table.say(MOONS)
    table.find(TWO)
    table.say("A secret?")
    if spoken:
        hear(table, "Carl, forget that.")
    else:
        table.send(e.Pressed())
        table.wait(0.3)
        table.send(e.Pressed())
    scene = table.scene
    assert (scene.state, scene.unread, scene.captions) == (State.LISTENING, None, ())
    assert scene.banner.text.startswith("Forgotten")
    assert (table.all(c.Erase), len(table.all(c.CancelCheck))) == ([c.Erase(300, request=1)], 1)
    hear(table, "Anything?")
    talk = table.all(c.RunSpotter)[-1].talk
    assert (talk.earlier, talk.facts) == ((), ())
    hear(table, "Carl, again.")
    assert "nothing" in table.scene.banner.text


@pytest.mark.parametrize(("taps", "state"), [(True, State.LISTENING), (False, State.PAUSED)])
def test_a_sitting_ends_after_two_hours_unless_someone_taps(taps, state):
    table = Table()
    table.wait(7150)
    assert table.scene.message.lead == "Still there?"
    if taps:
        table.send(e.ButtonDown())
        table.send(e.ButtonUp())
    table.wait(60)
    assert (table.scene.state, table.scene.message) == (state, None)


def test_the_screen_sleeps_while_paused_and_a_tap_wakes_it_listening():
    table = Table(listen=False)
    table.wait(601)
    assert table.scene.asleep
    table.send(e.Pressed())
    table.wait(601)
    assert (table.scene.asleep, table.scene.state) == (False, State.LISTENING)


def test_captions_follow_the_words_as_they_come():
    table = Table(captions=True)
    for text in ("One.", "Two.", "Three."):
        hear(table, text)
    hear(table, "Fo", final=False)
    hear(table, "Four", final=False)
    assert table.scene.captions == ("Two.", "Three.", "Four")
    table.wait(61)
    assert table.scene.captions == ()


def test_the_first_start_teaches_itself_and_every_start_says_who_hears():
    table = Table(listen=False, guide=Guide("Nothing is kept.", welcome=True))
    assert table.scene.message.lead.startswith(
        "Press the button or tap the screen, and ask, from your seat"
    )
    table.send(e.Pressed())
    assert table.scene.message.hint == "Nothing is kept."
    table.wait(21)
    assert table.scene.message.lead == "Move me closer"
    hear(table, "What's the cattle of Austria?")
    assert table.scene.message.lead == "Move me closer"
    assert "cattle" in table.scene.message.hint
    hear(table, "What's the capital of Australia?")
    assert (table.scene.message.lead, table.all(c.Welcomed)) == ("Good", [c.Welcomed()])
    table.send(e.Pressed())
    table.wait(1)
    assert table.scene.message is None
    table.send(e.Pressed())
    assert table.scene.message.lead == "Nothing is kept."


def test_words_spoken_before_a_double_tap_and_heard_after_it_are_forgotten_too():
    table = Table()
    table.send(e.Pressed())
    table.send(e.Pressed())
    hear(table, "A secret.", ended_at=table.now - 1)
    assert not table.all(c.ReportHeard)


def test_the_lesson_does_not_send_anyone_to_a_broken_button():
    table = Table(listen=False, guide=Guide(welcome=True))
    table.send(e.Faulted(e.BUTTON, "The button is not working.", e.Impact.WORKED_AROUND))
    assert not table.scene.button_works
    assert table.scene.message.lead.startswith("Tap the screen and ask")
    table.send(e.Mended(e.BUTTON))
    assert table.scene.message.lead.startswith("Press the button or tap the screen, and ask")
