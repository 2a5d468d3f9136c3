"""What the flow does for the phone page."""

from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.scene import Invitation, Recap, State
from carl_kiosk.core.talk import Audience, Utterance
from carl_kiosk.core.vetoes import Showing, Vetoes, mark
from tests.rigs.table import Table

MOONS, TWO = "How many moons does Mars have?", "Mars has two moons."
NINE = Vetoes(Showing(MOONS, None, "answer", "Mars has nine moons.").marks)


def test_a_short_hold_asks_for_a_code_which_a_tap_or_time_takes_down():
    table, invitation = Table(listen=False), Invitation("http://carl/pair#t")
    table.send(e.ButtonDown())
    table.wait(1.2)
    table.send(e.ButtonUp())
    assert table.commands == [c.Invite()]
    for end in (lambda: table.send(e.Pressed()), lambda: table.wait(121)):
        table.send(e.Invited(invitation, 120))
        assert table.scene.invitation == invitation
        end()
        assert (table.scene.invitation, table.scene.state) == (None, State.PAUSED)


def test_a_double_tap_on_the_code_leaves_the_microphone_shut():
    table = Table()
    table.send(e.Pressed())
    table.wait(60)
    table.send(e.Invited(Invitation("http://carl/pair#t"), 120))
    table.send(e.Pressed())
    table.send(e.Pressed())
    assert (len(table.all(c.Erase)), table.scene.state) == (1, State.PAUSED)


def test_a_typed_question_wakes_a_sleeping_screen_and_opens_no_microphone():
    table = Table(listen=False)
    table.wait(601)
    table.send(e.Heard(Utterance(MOONS, audience=Audience.CARL)))
    table.find(TWO)
    assert (table.scene.banner.text, table.all(c.StartListening)) == (TWO, [])
    table.send(e.Dismissed())
    assert table.scene.banner is None


def test_a_banner_marked_wrong_never_returns_in_any_wording():
    table = Table()
    table.say(MOONS)
    table.find("Mars has nine moons.")
    table.send(e.Vetoed(NINE))
    table.wait(200)
    for question, text in [(MOONS, "Nine moons orbit Mars."), ("Moons?", "Mars has nine moons.")]:
        table.say(question)
        table.send(e.Drafted(table.check, text))
        assert table.scene.banner is None
        table.find(text)
    table.send(e.Heard(Utterance("Carl, again.")))
    assert table.outcomes == ["answer", "unverifiable", "unverifiable"]
    assert "marked wrong" in table.scene.banner.text


def test_a_blocked_word_silences_only_what_is_overheard():
    table = Table()
    table.send(e.Vetoed(Vetoes(words=("mars",))))
    table.say(MOONS)
    assert not table.all(c.ReportSpotted)
    table.say("Where is Marseille?")
    table.send(e.Heard(Utterance(f"Carl, {MOONS}")))
    assert len(table.all(c.ReportSpotted)) == 2


def test_stopping_shows_a_recap_without_what_was_forgotten():
    table = Table()
    table.say(MOONS)
    table.find(TWO)
    table.wait(600)
    table.say("A secret?")
    table.find("A secret.")
    table.send(e.Heard(Utterance("Carl, forget that.")))
    table.send(e.Listen(on=False))
    assert table.scene.recap == Recap("10 minutes: 1 answer", (TWO,))
    table.wait(31)
    assert table.scene.recap is None


def test_the_recap_does_not_bring_back_a_banner_marked_wrong():
    table = Table()
    table.say(MOONS)
    table.find("Mars has nine moons.")
    table.send(e.Vetoed(NINE))
    table.send(e.Listen(on=False))
    assert table.scene.recap == Recap("1 minute: nothing to report", ())


def test_a_mark_on_one_rating_touches_no_other_claim_even_as_it_was_first_stored():
    stock, reason = "No source that Carl found settles it.", "The capital is Lima."
    for outcome, text in (("unverifiable", stock), ("correction", reason)):
        marked, other = (Showing("Is it?", claim, outcome, text, True) for claim in "AB")
        vetoes = Vetoes(frozenset({mark(stock)})).with_marked(marked, "2026-01-01")
        assert (vetoes.forbids(marked), vetoes.forbids(other)) == (True, False)
        assert vetoes.without(marked.marks) == Vetoes(frozenset({mark(stock)}))


def test_new_workers_are_given_what_the_last_ones_left_and_nothing_that_was_forgotten():
    table = Table()
    table.say(MOONS)
    table.flow.adopt(Table().flow)
    assert table.flow.standing_orders == [c.StartListening(), *table.all(c.RunCheck)]
    table.find(TWO)
    assert table.scene.banner.text == TWO
    table.send(e.Heard(Utterance("A secret?")))
    assert table.flow.standing_orders[1:] == table.all(c.RunSpotter)[-1:]
    table.send(e.Forget(300))
    assert table.flow.standing_orders == [c.StartListening()]
