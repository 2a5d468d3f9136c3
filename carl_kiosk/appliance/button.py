"""The push button, and the LED that is lit while Carl listens."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import gpiozero

from carl_kiosk.core.commands import Command, StartListening, StopListening
from carl_kiosk.core.errors import Fault
from carl_kiosk.core.events import ButtonDown, ButtonUp, Event, Indicating
from carl_kiosk.core.wording import Phrase, changed

log = logging.getLogger(__name__)

#: How long the contact must stay steady. Much longer would swallow a quick tap.
BOUNCE_SECONDS = 0.03
#: What the device tree calls the chip behind the header on a Pi 5, a Pi 4 and older ones.
_HEADERS = frozenset({"raspberrypi,rp1-gpio", "brcm,bcm2711-gpio", "brcm,bcm2835-gpio"})


class Button:
    """A button between `pin` and ground. Pins have their Broadcom numbers.

    `post` is called on another thread. Raises Fault if the pins cannot be had.
    """

    def __init__(
        self,
        pin: int | None,
        led_pin: int | None,
        post: Callable[[Event], None],
        pin_factory: gpiozero.Factory | None = None,
    ) -> None:
        self._led: gpiozero.LED | None = None
        with ExitStack() as opened:
            try:
                pins = pin_factory or _open_pins(opened)
                if pin is not None:
                    # The stack keeps the button alive: one that is collected goes silent.
                    button = gpiozero.Button(pin, bounce_time=BOUNCE_SECONDS, pin_factory=pins)
                    opened.enter_context(button)
                    button.when_pressed = lambda: post(ButtonDown())
                    button.when_released = lambda: post(ButtonUp())
                if led_pin is not None:
                    self._led = opened.enter_context(gpiozero.LED(led_pin, pin_factory=pins))
            except Exception as error:  # Each GPIO library has errors of its own.
                cause = changed(str(error), lambda words: words.strip("'.")) or type(error).__name__
                raise Fault(Phrase("The button is not working: {cause}.", cause=cause)) from error
            self._opened = opened.pop_all()

    def light(self, on: bool) -> None:
        if self._led is not None:
            self._led.value = on

    def close(self) -> None:
        self.light(False)
        self._led = None
        self._opened.close()


class ReconnectingButton:
    """The button, from whenever its pins can be had: their driver may load after Carl starts."""

    def __init__(
        self, pin: int | None, led_pin: int | None, post: Callable[[Event], None], *, expected: bool
    ) -> None:
        """A button that is not `expected`, as on a laptop, is tried once and not missed."""
        self._pin, self._led_pin = pin, led_pin
        self._post = post
        self._expected = expected
        self._button: Button | None = None
        self._listening = False
        if fault := self._open():
            log.info("%s The space bar or a tap on the screen does its job.", fault)

    def trouble(self) -> str | None:
        return self._open() if self._expected and self._button is None else None

    def obey(self, command: Command) -> None:
        if isinstance(command, StartListening | StopListening):
            self._listening = isinstance(command, StartListening)
            if self._button:
                self._button.light(self._listening)

    def close(self) -> None:
        self._expected = False
        if self._button:
            self._button.close()

    def _open(self) -> str | None:
        try:
            self._button = Button(self._pin, self._led_pin, self._post)
        except Fault as fault:
            return str(fault)
        self._button.light(self._listening)
        self._post(Indicating("LED", works=self._led_pin is not None))
        return None


def _open_pins(opened: ExitStack) -> gpiozero.Factory | None:
    """Open lgpio by name, since gpiozero's own search buries the cause under its fallbacks."""
    if os.environ.get("GPIOZERO_PIN_FACTORY"):
        return None  # gpiozero opens the one that is named, and tries no other.
    chip = header_chip(Path("/sys/bus/gpio/devices"))
    # Importing lgpio leaves a file in the working folder, so it waits until there is a header.
    from gpiozero.pins.lgpio import LGPIOFactory

    pins = LGPIOFactory(chip=chip)
    opened.callback(pins.close)
    return pins


def header_chip(devices: Path) -> int:
    """The number of the chip behind a Pi's header, which changes from kernel to kernel.

    https://github.com/gpiozero/gpiozero/issues/1166
    """
    for chip in sorted(devices.glob("gpiochip*")):
        compatible = chip / "of_node" / "compatible"
        if compatible.exists() and not _HEADERS.isdisjoint(compatible.read_text().split("\0")):
            return int(chip.name.removeprefix("gpiochip"))
    raise OSError(Phrase("this computer has no Raspberry Pi GPIO header"))
