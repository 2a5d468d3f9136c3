from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.scene import State
from tests.rigs.table import Table


def hold(table, seconds):
    table.send(e.ButtonDown())
    table.wait(seconds)
    table.send(e.ButtonUp())


def test_a_tap_toggles_as_the_button_comes_up():
    table = Table(listen=False)
    table.send(e.ButtonDown())
    assert table.scene.state is State.PAUSED
    table.send(e.ButtonUp())
    assert table.scene.state is State.LISTENING


def test_a_tip_keeps_out_of_a_meal_and_its_pauses():
    table = Table(listen=False)
    table.send(e.Tip("No encyclopedia yet."))
    seen = [table.scene.tip]
    for on in (True, False):
        table.send(e.Listen(on))
        table.wait(60)
        seen.append(table.scene.tip)
    table.wait(4 * 3600)
    table.send(e.ButtonDown())
    assert [*seen, table.scene.tip] == ["No encyclopedia yet.", None, None, "No encyclopedia yet."]


def test_a_button_that_was_down_at_boot_does_nothing():
    table = Table(listen=False)
    table.wait(60)
    table.send(e.ButtonUp())
    assert table.commands == []


def test_a_long_hold_counts_down_stops_listening_and_switches_off_once():
    table = Table()
    table.send(e.ButtonDown())
    seen = []
    for _ in range(7):
        table.wait(1)
        seen.append(table.scene.countdown)
    table.send(e.ButtonUp())
    table.send(e.Pressed())
    assert seen == [None, 3, 2, 1, 0, 0, 0]
    assert table.commands == [c.StartListening(), c.Invite(), c.PowerOff(), c.StopListening()]


def test_letting_go_during_the_countdown_changes_nothing():
    table = Table()
    hold(table, 4.9)
    table.wait(5)
    assert (table.scene.countdown, table.commands) == (None, [c.StartListening(), c.Invite()])


def test_a_refused_power_off_leaves_carl_usable():
    table = Table()
    hold(table, 5)
    table.send(e.StayedOn())
    hold(table, 0.1)
    assert (table.scene.countdown, table.scene.state) == (None, State.LISTENING)


def test_carl_listens_only_while_a_screen_or_led_can_show_it():
    table = Table()
    states = []
    for part, works in [("screen", False), ("LED", True), ("LED", False), ("screen", True)]:
        table.send(e.Indicating(part, works))
        states.append(table.scene.state)
    assert states == [State.PAUSED, State.LISTENING] * 2
    assert table.commands == [c.StartListening(), c.StopListening()] * 2 + [c.StartListening()]


def test_a_screen_that_comes_back_much_later_starts_nothing():
    table = Table(silence_seconds=900)
    table.send(e.Indicating("screen", works=False))
    table.wait(901)
    table.send(e.Indicating("screen", works=True))
    assert table.scene.state is State.PAUSED


def test_faults_that_matter_equally_take_turns():
    table = Table()
    table.send(e.Faulted("card", "Full.", e.Impact.WORKED_AROUND))
    for part in ("one", "two"):
        table.send(e.Faulted(part, f"{part}.", e.Impact.BLOCKING))
    seen = []
    for _ in range(3):
        seen.append(table.scene.notice)
        table.wait(8)
    assert seen == ["two.", "one.", "two."]


def test_a_hold_that_ends_between_two_ticks_is_not_lost():
    table = Table(listen=False)
    table.send(e.ButtonDown())
    table.wait(0.9)
    table.now += 0.2
    table.send(e.ButtonUp())
    assert table.commands == [c.Invite()]
