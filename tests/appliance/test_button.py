import gc
from pathlib import Path

import pytest
from gpiozero import Device
from gpiozero.pins.mock import MockFactory

from carl_kiosk.appliance.button import BOUNCE_SECONDS, Button, ReconnectingButton, header_chip
from carl_kiosk.core.commands import StartListening
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import ButtonDown, ButtonUp, Indicating


@pytest.fixture
def pins():
    factory = MockFactory()
    yield factory
    factory.reset()


def tap(pin):
    pin.drive_low()
    pin.drive_high()


def test_each_tap_is_one_press_until_closed(pins):
    presses = []
    button = Button(17, None, presses.append, pins)
    gc.collect()
    # The mock does not debounce, so all that can be seen is that the pin was asked to.
    assert pins.pin(17).bounce == BOUNCE_SECONDS
    tap(pins.pin(17))
    tap(pins.pin(17))
    button.light(True)
    button.close()
    tap(pins.pin(17))
    assert presses == [ButtonDown(), ButtonUp()] * 2


def test_the_led_follows_and_goes_out_at_the_end(pins):
    button = Button(17, 27, print, pins)
    for on in (True, False, True):
        button.light(on)
    button.close()
    button.light(True)
    pins.pin(27).assert_states([False, True, False, True, False])


@pytest.mark.parametrize(("led_pin", "cause"), [(99, "99"), (17, "already in use")])
def test_a_bad_pin_is_a_fault_and_frees_the_other(pins, led_pin, cause):
    with pytest.raises(Fault, match=cause):
        Button(17, led_pin, print, pins)
    Button(17, None, print, pins).close()


def test_the_environment_can_name_the_pins(monkeypatch):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", None)
    presses = []
    button = Button(17, None, presses.append)
    tap(Device.pin_factory.pin(17))
    button.close()
    assert presses == [ButtonDown(), ButtonUp()]


def test_pins_that_come_late_are_missed_and_then_taken_up(monkeypatch, pins):
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "mock")
    monkeypatch.setattr(Device, "pin_factory", pins)
    events = []
    squatter = Button(17, None, events.append)
    assert ReconnectingButton(17, 27, events.append, expected=False).trouble() is None
    button = ReconnectingButton(17, 27, events.append, expected=True)
    assert button.trouble().startswith("The button is not working")
    button.obey(StartListening())
    squatter.close()
    assert button.trouble() is None
    assert pins.pin(27).state
    tap(pins.pin(17))
    button.close()
    assert events == [Indicating("LED", works=True), ButtonDown(), ButtonUp()]


@pytest.mark.skipif(any(Path("/dev").glob("gpiochip*")), reason="this machine has GPIO")
@pytest.mark.filterwarnings("error")
def test_no_gpio_is_one_plain_fault(monkeypatch, capfd):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    with pytest.raises(Fault, match="no Raspberry Pi GPIO header"):
        Button(17, None, print)
    assert capfd.readouterr() == ("", "")


def test_the_header_is_found_whatever_its_number(tmp_path):
    for number, compatible in [(0, "brcm,brcmstb-gpio\0"), (15, "raspberrypi,rp1-gpio\0")]:
        node = tmp_path / f"gpiochip{number}" / "of_node"
        node.mkdir(parents=True)
        (node / "compatible").write_text(compatible)
    (tmp_path / "gpiochip1").mkdir()
    assert header_chip(tmp_path) == 15


def test_an_led_needs_no_button(pins):
    button = Button(None, 27, print, pins)
    button.light(True)
    assert pins.pin(27).state
    button.close()
