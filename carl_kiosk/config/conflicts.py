"""Settings that are each allowed, and cannot work together."""

import re
from collections.abc import Iterator

from carl_kiosk.config.keeping import hosts
from carl_kiosk.config.settings import POSTGRES_URL, VECTARA_KEY, Settings
from carl_kiosk.core.wording import Phrase


def conflicts(settings: Settings) -> Iterator[str]:
    yield from _clashing_devices(settings)
    yield from _malformed_secrets(settings)
    if settings.online.vectara_corpus and not (settings.offline or VECTARA_KEY in settings.secrets):
        yield Phrase(
            "[online] vectara_corpus needs {vectara_key}, in .env or the environment.",
            vectara_key=VECTARA_KEY,
        )


def _clashing_devices(settings: Settings) -> Iterator[str]:
    if re.fullmatch(r"(?i)channel(?! +[12]$) *\d+", settings.assist.own_voice or ""):
        yield Phrase("[assist] own_voice must be a speaker's name, channel 1 or channel 2.")
    if settings.button.led_pin is not None and settings.button.led_pin == settings.button.pin:
        yield Phrase("[button] led_pin must be another pin than [button] pin.")
    if settings.audio.second_device and not settings.audio.device:
        yield Phrase("[audio] second_device needs the first microphone's name in [audio] device.")


def _malformed_secrets(settings: Settings) -> Iterator[str]:
    for name, secret in settings.secrets.items():
        if not (secret.isascii() and secret.isprintable()) or " " in secret:
            yield Phrase(
                "{name} holds a space or a character that no key has: paste it again.", name=name
            )
    if POSTGRES_URL in settings.secrets and not hosts(settings.secrets[POSTGRES_URL]):
        yield Phrase(
            "{postgres_url} must be like postgresql://user:password@host/database, with any @"
            " or / in the password written as %40 or %2F.",
            postgres_url=POSTGRES_URL,
        )
