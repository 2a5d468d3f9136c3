"""What can go wrong at the table, up to the power-off. Run in the order written."""

from contextlib import contextmanager

import pytest

from tests.appliance.vm.diner import PRODUCT, SUM
from tests.appliance.vm.machine import wait_for

pytestmark = [pytest.mark.appliance, pytest.mark.timeout(3600)]

SOUND_DRIVER = "/sys/bus/platform/drivers/snd_aloop"
CONNECTOR = "/sys/class/drm/card*-Virtual-1/status"


@contextmanager
def in_one_process(machine):
    """Carl must heal by itself, rather than die and be restarted."""
    before = machine.service("InvocationID")
    yield
    assert machine.service("InvocationID") == before


def signal_and_wait_for_restart(machine, signal):
    before = machine.service("InvocationID")
    machine.run(f"systemctl kill --kill-whom=main --signal={signal} carl")
    wait_for(lambda: machine.service("InvocationID") != before, "a restart", every_s=5)
    wait_for(lambda: machine.service("ActiveState") == "active", "Carl to be ready", every_s=5)


def test_recovers_from_the_removal_of_the_sound_card(machine, diner):
    diner.starts_carl_listening()
    with in_one_process(machine):
        # The removal does not end until Carl has let go of the card.
        machine.run(f"echo snd_aloop.0 >{SOUND_DRIVER}/unbind")
        try:
            diner.reads("no microphone")
        finally:
            machine.run(f"echo snd_aloop.0 >{SOUND_DRIVER}/bind")
        diner.waits_for("the microphone is back", lambda sight: not sight.says("no microphone"))
        diner.asks(*PRODUCT)


def test_stops_listening_without_a_screen_and_draws_again_when_it_is_back(machine, diner):
    def is_recording():
        return "RUNNING" in machine.run("cat /proc/asound/Loopback/pcm?c/sub?/status")

    diner.starts_carl_listening()
    with in_one_process(machine):
        wait_for(is_recording, "the microphone to open", 120)
        machine.run(f"echo off | tee {CONNECTOR}")
        try:
            wait_for(lambda: not is_recording(), "the microphone to close", 120)
            diner.waits_for("Carl lets go of the screen", lambda sight: not sight.is_carl)
        finally:
            machine.run(f"echo detect | tee {CONNECTOR}")
        diner.sees_carl_listening()
        wait_for(is_recording, "the microphone to open again", 120)


def test_recovers_from_being_killed(machine, diner):
    diner.starts_carl_listening()
    signal_and_wait_for_restart(machine, "KILL")
    diner.reads("Paused")
    diner.asks(*SUM)


def test_the_watchdog_restarts_a_frozen_carl(machine, diner):
    diner.starts_carl_listening()
    signal_and_wait_for_restart(machine, "STOP")
    diner.reads("Paused")
    assert "Watchdog timeout" in machine.run("journalctl --boot --unit carl")


def test_recovers_from_a_hard_reset_and_shows_the_mistake_in_carl_txt(machine, diner):
    diner.starts_carl_listening()
    as_notepad_saves_it = "place = Leeds\r\ncolour = blue\r\n".encode("utf-8-sig")
    machine.run("cat >/boot/firmware/carl.txt; sync -f /boot/firmware", as_notepad_saves_it)
    machine.reset()
    diner.waits_for("Carl is gone", lambda sight: not sight.is_carl)
    diner.reads(r"carl\.txt")
    assert "colour = blue" in machine.run("cat /boot/firmware/carl.txt"), "it waits to be mended"
    diner.asks(*PRODUCT)


def test_carl_may_power_off_and_may_not_reboot(machine, diner):
    diner.sees_carl_ready()
    as_carl = "systemd-run --quiet --wait --pipe --uid=carl systemctl --no-ask-password"
    for forbidden in ("reboot", "stop dbus"):
        assert "Access denied" in machine.run(f"{as_carl} {forbidden}", check=False)
    # Later, so that the agent can still reply.
    machine.run("systemd-run --on-active=5 --uid=carl systemctl --no-ask-password poweroff")
    wait_for(lambda: not machine.is_on, "the power to go off")
