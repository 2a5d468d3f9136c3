"""Building the devices from the settings."""

from functools import partial

from carl_kiosk.app.loop.inbox import Inbox
from carl_kiosk.app.loop.watches import Part
from carl_kiosk.appliance import systemd
from carl_kiosk.appliance.button import ReconnectingButton
from carl_kiosk.appliance.card import card_trouble
from carl_kiosk.audio.floor import FlooredDetector
from carl_kiosk.audio.segmenter import Segmenter
from carl_kiosk.audio.speakers import Speakers
from carl_kiosk.audio.speakers.cutter import Cutter
from carl_kiosk.audio.voice import RmsDetector, SileroDetector, VoiceDetector
from carl_kiosk.config.catalogues import catalogue
from carl_kiosk.config.paths import RESET_FAILED, boot_notice
from carl_kiosk.config.settings import Settings
from carl_kiosk.core.events import Impact
from carl_kiosk.core.wording import Phrase

#: Long enough for whoever wrote carl.txt to come and look, and over before the meal.
_BOOT_NOTICE_SECONDS = 600.0
_CAVEAT_SECONDS = 30.0


def detector(settings: Settings) -> VoiceDetector:
    audio = settings.audio
    return RmsDetector(audio.rms_threshold) if audio.vad == "rms" else SileroDetector()


def cutter(settings: Settings) -> Cutter:
    return Cutter(partial(_segmenter, settings))


def _segmenter(settings: Settings, channel: int) -> Segmenter:
    audio, voice = settings.audio, detector(settings)
    if audio.floor_db is not None:
        voice = FlooredDetector(voice, audio.floor_db)
    return Segmenter(
        voice,
        pre_roll_seconds=audio.pre_roll_seconds,
        hold_seconds=audio.hold_seconds,
        channel=channel,
    )


def button(settings: Settings, inbox: Inbox) -> ReconnectingButton | None:
    pin, led_pin = settings.button.pin, settings.button.led_pin
    if pin is None and led_pin is None:
        return None
    return ReconnectingButton(pin, led_pin, inbox.post, expected=systemd.is_service())


def parts(settings: Settings, heard: Speakers) -> list[Part]:
    watched = [
        Part("input", heard.trouble, Impact.BLOCKING),
        Part("speakers", heard.caveat, Impact.WORKED_AROUND, _CAVEAT_SECONDS),
        Part("card", partial(card_trouble, settings.state_dir), Impact.WORKED_AROUND),
    ]
    if systemd.is_service():
        notice = partial(_boot_notice, catalogue(settings.carl.languages[0]).language)
        watched.append(Part("carl.txt", notice, Impact.BLOCKING, _BOOT_NOTICE_SECONDS))
        watched.append(Part("reset", _reset_trouble, Impact.BLOCKING, _BOOT_NOTICE_SECONDS))
    return watched


def _reset_trouble() -> str | None:
    unerased = Phrase("Not everything was erased. Write a new card before you give Carl away.")
    return unerased if RESET_FAILED.exists() else None


def _boot_notice(language: str) -> str | None:
    try:
        return boot_notice(language).read_text(encoding="utf-8", errors="replace").strip() or None
    except OSError:
        return None
