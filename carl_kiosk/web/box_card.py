"""The card for the box: one page to print, true to this Carl's name and settings."""

from collections.abc import Iterable, Iterator
from html import escape
from string import Template

from carl_kiosk.appliance import systemd
from carl_kiosk.config.emergency import emergency_number
from carl_kiosk.config.keeping import kept
from carl_kiosk.config.loopback import is_loopback_host
from carl_kiosk.config.paths import ASSETS
from carl_kiosk.config.settings import Keep, Settings
from carl_kiosk.core.signs import Sign
from carl_kiosk.core.table.policy import Manner
from carl_kiosk.modes.registry import mode_of

#: What someone does or sees, and what comes of it.
_Row = tuple[str | tuple[Sign, str], str]

#: A longer name in every row would wrap them, and run onto a second page.
_SHORT_NAME = 12
_MANNERS = {
    Manner.ANSWERS_AND_CORRECTIONS: "When someone wonders about a fact, or gets one wrong, it "
    "shows one sentence and its source.",
    Manner.ANSWERS_ONLY: "When someone wonders about a fact, it shows one sentence and its source.",
    Manner.WHEN_ASKED: "Ask it about a fact, by name, and it shows one sentence and its source.",
}
_REQUESTS = (
    ("what’s the capital of Peru?", "Answers, or says that it does not know"),
    ("is that true?", "Checks what was just said"),
    ("who’s right?", "Gives the fact that settles it"),
    ("are you sure?", "Shows the source, its date and its own words"),
    ("tell me more.", "Goes on from the same source"),
    ("what time is it in Tokyo?", "Tells the time, day or date, here or elsewhere"),
    ("how do you spell necessary?", "Shows the word, very large"),
    ("what does frugal mean?", "Gives the everyday sense"),
    ("how old is Paul McCartney?", "Works it out, if a source has the date"),
    ("what’s 20% off 85?", "Does sums, and converts units"),
    ("what can you do?", "Tells you in a line"),
    ("again.", "Brings back the last answer"),
    ("stop listening.", "Closes the microphone"),
    ("forget that.", "Erases the last five minutes"),
)
_SIGNS = (
    ((Sign.MICROPHONE, "On red"), "The microphone is open"),
    ((Sign.MICROPHONE_OFF, "Crossed out"), "It is closed, as it is when the screen is dark"),
    ((Sign.HOUSE, "A house"), "Nothing is sent out"),
    ((Sign.TEXT_OUT, "Lines"), "Text is sent out"),
    ((Sign.SOUND_OUT, "Waves"), "Sound is sent out"),
)


def box_card(settings: Settings, privacy: str) -> str:
    """A whole HTML page that loads nothing. `privacy` says what is kept and who receives it."""
    mode, carl = mode_of(settings), settings.carl
    introduction = f"It listens to the table. {_MANNERS[carl.manner]}"
    return Template((ASSETS / "card.html").read_text(encoding="utf-8")).substitute(
        name=escape(carl.name),
        name_class="long" if len(carl.name) > _SHORT_NAME else "short",
        introduction=escape(introduction if mode.takes_requests else mode.about),
        requests=_requests(settings) if mode.takes_requests else "",
        controls_title="The controls" if settings.button.pin is None else "The button",
        controls=_table(_controls(settings)),
        signs=_table(_SIGNS),
        kept=escape(" ".join(_kept(settings, privacy))),
    )


def _requests(settings: Settings) -> str:
    name, number = settings.carl.name, emergency_number(settings.context.place)
    lead = f"{name}, " if len(name) <= _SHORT_NAME else "… "
    rows = _table((f"“{lead}{request}”", reply) for request, reply in _REQUESTS)
    limits = (
        "It has no music, timers, lights or calls, and <strong>it cannot call for help</strong>. "
        f"In an emergency, call {escape(number or 'your emergency number')}."
    )
    title = escape(f"Say “{name}”, and ask in your own words")
    return f"<section><h2>{title}</h2>{rows}<p>{limits}</p></section>"


def _controls(settings: Settings) -> Iterator[_Row]:
    has_button = settings.button.pin is not None
    yield "Tap" if has_button else "Tap the screen", "Starts or stops listening"
    yield "Tap twice", "Erases the last five minutes"
    can_pair = settings.web.bind and not is_loopback_host(settings.web.bind)
    if has_button and can_pair:
        yield "Hold for a second", "Shows a code to pair a phone"
    if has_button and (seconds := settings.button.power_off_seconds):
        yield f"Hold for {seconds:g} seconds", "Switches off. Unplug once the green light stays off"
    can_shut_down = systemd.is_appliance() and settings.button.power_off_seconds
    offers = {"pair a phone": can_pair, "shut down": can_shut_down}
    if offered := " or ".join(what for what, is_offered in offers.items() if is_offered):
        yield "Hold the screen", f"On a touch screen, lets you {offered}"


def _kept(settings: Settings, privacy: str) -> Iterator[str]:
    yield f"It never saves sound. {privacy}"
    if kept(settings) is not Keep.NOTHING:
        days = settings.history.retention_days
        until = f"for {days:,} day{'s' * (days > 1)}" if days else "until it is deleted"
        yield f"What is kept stays {until}."
    if minutes := settings.carl.pause_after_minutes:
        yield f"It stops listening after {minutes:g} minute{'s' * (minutes != 1)} of silence."


def _table(rows: Iterable[_Row]) -> str:
    cells = (f"<tr><th>{_head(head)}</th><td>{escape(text)}</td></tr>\n" for head, text in rows)
    return f"<table>\n{''.join(cells)}</table>"


def _head(head: str | tuple[Sign, str]) -> str:
    return escape(head) if isinstance(head, str) else head[0].svg("black") + escape(head[1])
