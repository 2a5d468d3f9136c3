"""Settings that are each allowed, and cannot work together."""

import re
from collections.abc import Iterator

from carl_kiosk.config.keeping import hosts
from carl_kiosk.config.settings import POSTGRES_URL, VECTARA_KEY, Settings


def conflicts(settings: Settings) -> Iterator[str]:
    yield from _clashing_devices(settings)
    yield from _malformed_secrets(settings)
    if settings.online.vectara_corpus and not (settings.offline or VECTARA_KEY in settings.secrets):
        yield f"[online] vectara_corpus needs {VECTARA_KEY}, in .env or the environment."


def _clashing_devices(settings: Settings) -> Iterator[str]:
    if re.fullmatch(r"(?i)channel(?! +[12]$) *\d+", settings.assist.own_voice or ""):
        yield "[assist] own_voice must be a speaker's name, channel 1 or channel 2."
    if settings.button.led_pin is not None and settings.button.led_pin == settings.button.pin:
        yield "[button] led_pin must be another pin than [button] pin."
    if settings.audio.second_device and not settings.audio.device:
        yield "[audio] second_device needs the first microphone's name in [audio] device."


def _malformed_secrets(settings: Settings) -> Iterator[str]:
    for name, secret in settings.secrets.items():
        if not (secret.isascii() and secret.isprintable()) or " " in secret:
            yield f"{name} holds a space or a character that no key has: paste it again."
    if POSTGRES_URL in settings.secrets and not hosts(settings.secrets[POSTGRES_URL]):
        yield (
            f"{POSTGRES_URL} must be like postgresql://user:password@host/database,"
            " with any @ or / in the password written as %40 or %2F."
        )
