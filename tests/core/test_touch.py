"""A finger on the screen, on a fake clock."""

import math

import pytest

from carl_kiosk.core import commands as c
from carl_kiosk.core import events as e
from carl_kiosk.core.flow import Flow
from carl_kiosk.core.guide import Guide
from carl_kiosk.core.policy import Limits
from carl_kiosk.core.scene import Choice, State
from carl_kiosk.core.switch import Timers
from carl_kiosk.core.table.policy import TablePolicy
from tests.rigs.table import Table


def touch(table, seconds=0.1, on=None, off=None):
    table.send(e.Touched(on))
    table.wait(seconds)
    table.send(e.Lifted(off or on))


@pytest.fixture
def held():
    table = Table()
    # The finger that opened the menu comes off one of its targets.
    touch(table, 6, off=Choice.SHUT_DOWN)
    return table


def test_a_tap_switches_and_two_forget():
    table = Table(listen=False)
    touch(table)
    assert table.scene.state is State.LISTENING
    table.wait(5)
    touch(table)
    touch(table)
    assert table.scene.state is State.LISTENING
    assert len(table.all(c.Erase)) == 1


def test_a_long_press_only_shows_the_menu_which_closes_by_itself(held):
    assert held.scene.menu == tuple(Choice)
    assert held.scene.countdown is None
    held.wait(16)
    assert not held.scene.menu
    assert held.commands == [c.StartListening()]


@pytest.mark.parametrize(
    ("on", "off", "commands"),
    [
        (Choice.PAIR, None, [c.Invite()]),
        (Choice.SHUT_DOWN, None, [c.PowerOff(), c.StopListening()]),
        (Choice.CANCEL, None, []),
        (None, None, []),
        (Choice.PAIR, Choice.SHUT_DOWN, []),
        (None, Choice.SHUT_DOWN, []),
    ],
)
@pytest.mark.parametrize("seconds", [0.1, 3])
def test_a_target_is_chosen_once_by_a_finger_that_stays_on_it(held, on, off, commands, seconds):
    touch(held, seconds, on, off)
    touch(held, 0.1, on, off)
    assert not held.scene.menu
    assert held.commands[1:] == commands


def test_the_button_puts_the_menu_away(held):
    held.send(e.Pressed())
    assert not held.scene.menu
    assert held.scene.state is State.LISTENING


def test_a_long_press_wakes_the_screen_and_leaves_the_microphone_shut():
    table = Table(listen=False)
    table.wait(601)
    assert table.scene.asleep
    touch(table, 1.5)
    assert table.scene.menu
    assert table.scene.state is State.PAUSED


def test_a_carl_with_no_button_speaks_only_of_tapping():
    flow = Flow(TablePolicy(Limits()), guide=Guide(welcome=True), has_button=False)
    flow.handle(e.Ready(), 0)
    assert flow.scene(0).message.lead.startswith("Tap the screen and ask")


@pytest.mark.parametrize(("is_appliance", "seconds"), [(False, 5), (True, math.inf)])
def test_a_desktop_or_a_carl_that_never_powers_off_offers_no_shutting_down(is_appliance, seconds):
    flow = Flow(TablePolicy(Limits()), Timers(power_off_seconds=seconds), is_appliance=is_appliance)
    flow.handle(e.Ready(), 0)
    flow.handle(e.Touched(), 1)
    flow.tick(3)
    assert flow.scene(3).menu == (Choice.PAIR, Choice.CANCEL)
